//! Finds links, Hexata's games and HexWiki's diagrams among other text, and moves that belong to none.

use super::error::Cause;
use super::link::{self, HEXWORLD};
use super::move_list::{is_separator, looks_like_moves, scan_list};
use super::text::{leading, starts_with_word};
use super::{Record, RecordError, diagram, foreign};

const SITES: [&str; 2] = [HEXWORLD, "trmph.com/hex/board"];
const SCHEMES: [&str; 3] = ["https://", "http://", "www."];
/// Mail and chat programs escape the punctuation.
const ESCAPES: [(&str, &str); 6] =
    [("%2C", ","), ("%2c", ","), ("%3A", ":"), ("%3a", ":"), ("%28", "("), ("%29", ")")];

const STRAY: &str = "these moves belong to no game: give a move list a file of its own";
const BROKEN: &str = "a blank or a line end breaks the link: join these moves to it";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Link,
    /// A link from its `#` on.
    Fragment,
    /// The same without the `#`.
    Hexata,
    Diagram,
}

/// The length of the prose that starts a text, and the record that ends it unless its line does.
pub(super) fn find_in_line(text: &str) -> (usize, Option<Kind>) {
    let mut is_blank = true;
    for (offset, character) in text.char_indices() {
        let rest = &text[offset..];
        let kind = match character {
            '\n' => return (offset, None),
            '<' if starts_with_word(rest, diagram::TAG) => Some(Kind::Diagram),
            'h' | 'H' | 'w' | 'W' | 't' | 'T' if site_of(rest).is_some() => Some(Kind::Link),
            '#' if is_blank && is_fragment(&rest[1..]) => Some(Kind::Fragment),
            '0'..='9' if is_blank && is_fragment(rest) => Some(Kind::Hexata),
            _ => None,
        };
        if kind.is_some() {
            return (offset, kind);
        }
        is_blank &= is_separator(character);
    }
    (text.len(), None)
}

fn site_of(text: &str) -> Option<&'static str> {
    let skip =
        |text: &str, scheme: &str| if starts_with_word(text, scheme) { scheme.len() } else { 0 };
    let start = SCHEMES.iter().fold(0, |start, scheme| start + skip(&text[start..], scheme));
    SITES.into_iter().find(|site| starts_with_word(&text[start..], site))
}

/// Whether a text starts with a size and a comma, and what follows is moves or nothing.
fn is_fragment(text: &str) -> bool {
    let head = leading(text, u8::is_ascii_alphanumeric);
    let Some(moves) = text[head..].strip_prefix(',') else { return false };
    let follows = match moves.chars().next() {
        Some(first) if !first.is_whitespace() => {
            first.is_ascii_alphabetic() || ":,(".contains(first)
        }
        _ => line_start(moves).trim().is_empty() || holds_moves(line_start(moves)),
    };
    matches!(leading(text, u8::is_ascii_digit), 1 | 2) && follows
}

/// The start of a line: enough to tell what it is.
fn line_start(text: &str) -> &str {
    let line = &text[..text.floor_char_boundary(200)];
    line.split('\n').next().unwrap_or(line)
}

/// Whether text is more likely a part of a game than a remark that names a move or two.
pub(super) fn holds_moves(text: &str) -> bool {
    let (mut run, mut longest_run, mut moves, mut others) = (0, 0, 0, 0);
    for word in text.split(is_separator).take(1000) {
        // A line end may have cut a cell in two.
        let word = word.trim_start_matches(|first: char| first.is_ascii_digit() || first == '.');
        match scan_list(word).or_else(|_| link::scan_moves(word.trim_end_matches('.'))) {
            Ok(found) => (run, moves) = (run + found.len(), moves + found.len()),
            Err(_) => (run, others) = (0, others + 1),
        }
        longest_run = longest_run.max(run);
    }
    let is_comment = text.trim_start().starts_with('#');
    !is_comment
        && (moves > 0 && others == 0 || longest_run > 2 || moves > 1 && looks_like_moves(text))
}

/// Reads the next record of a text that holds no SGF, and moves `offset` past it. With
/// `refuses_pages`, a line that is only some other address is taken for a game that cannot be read.
pub(super) fn read_next(
    text: &str,
    offset: &mut usize,
    refuses_pages: bool,
) -> Option<Result<Record, RecordError>> {
    while *offset < text.len() {
        let start = *offset;
        let (length, kind) = find_in_line(&text[start..]);
        let before = text[start..][..length].trim();
        let is_line = kind.is_none() && (start == 0 || text[..start].ends_with('\n'));
        let is_page =
            is_line && foreign::has_address(before) && !before.contains(char::is_whitespace);
        *offset += length + usize::from(kind.is_none() && start + length < text.len());
        if holds_moves(before) {
            return Some(Err(Cause::Malformed(STRAY).at(start)));
        } else if is_page && refuses_pages {
            return Some(Err(foreign::without_moves("this link", before).at(start)));
        } else if let Some(kind) = kind {
            let start = *offset;
            let (length, record) = read_record(&text[start..], kind);
            *offset += length;
            return Some(record.map_err(|error| error.shifted(start)));
        }
    }
    None
}

/// Returns the length that was read too.
fn read_record(text: &str, kind: Kind) -> (usize, Result<Record, RecordError>) {
    if kind == Kind::Diagram {
        return diagram::read(text);
    }
    let length = link_length(text);
    let rest_of_line = &text[length..][..find_in_line(&text[length..]).0];
    let is_last =
        rest_of_line.trim().is_empty() && text[length + rest_of_line.len()..].starts_with('\n');
    let start = if is_last { length + rest_of_line.len() + 1 } else { length };
    let after = &text[start..][..find_in_line(&text[start..]).0];
    let first_word = after.split_whitespace().next().filter(|_| !is_last).unwrap_or_default();
    let is_open = text[..length].ends_with(',');
    if holds_moves(after) || is_open && holds_moves(first_word) {
        let blanks = after.len() - after.trim_start().len();
        return (start + after.len(), Err(Cause::Malformed(BROKEN).at(start + blanks)));
    }
    (length, read_link(text[..length].trim_end_matches(['.', ';']), kind))
}

/// A link ends at a blank, a quotation mark, a bracket that it has not opened, or the next link.
fn link_length(text: &str) -> usize {
    let (mut depth, mut in_fragment) = (0, !text.starts_with(char::is_alphabetic));
    let end = text.char_indices().find(|&(offset, character)| {
        in_fragment |= character == '#';
        depth += i32::from(character == '(') - i32::from(character == ')');
        let starts_link = in_fragment && site_of(&text[offset..]).is_some();
        character.is_whitespace() || "\"'`<>]|".contains(character) || depth < 0 || starts_link
    });
    end.map_or(text.len(), |(offset, _)| offset)
}

fn read_link(link: &str, kind: Kind) -> Result<Record, RecordError> {
    let start = match link.find('#') {
        _ if kind == Kind::Hexata => 0,
        Some(mark) => mark + 1,
        None => {
            return Err(
                Cause::NoMoves("this link", "copy all of it, with the part after the #").into()
            );
        }
    };
    let fragment = &link[start..];
    let plain = ESCAPES.iter().fold(fragment.to_owned(), |text, (from, to)| text.replace(from, to));
    let may_be_trmph = kind != Kind::Hexata && site_of(link) != Some(HEXWORLD);
    link::read_fragment(&plain, may_be_trmph).map_err(|error| {
        if plain.len() == fragment.len() { error.shifted(start) } else { error.placed(start) }
    })
}
