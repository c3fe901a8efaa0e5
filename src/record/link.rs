//! HexWorld and trmph links, which hold a game after their `#`.

use super::error::Cause;
use super::move_list::{Token, Written, alternating_moves, play, read_placement, scan};
use super::text::{find_word, leading, starts_with_word};
use super::tree::SHOWN;
use super::{Record, RecordError};
use crate::game::{Color, Move, RuleError, Size};

const HEXWORLD: &str = "hexworld.org/board";
const TRMPH: &str = "trmph.com/hex/board";

/// HexWorld's spelling of the moves that place no stone. Case tells the two swaps apart.
const CODES: [(&str, Option<Color>, Move); 7] = [
    (":s", None, Move::SwapPieces),
    (":S", None, Move::SwapSides),
    (":p", None, Move::Pass),
    (":rb", Some(Color::Black), Move::Resign),
    (":rw", Some(Color::White), Move::Resign),
    (":fb", Some(Color::Black), Move::Forfeit),
    (":fw", Some(Color::White), Move::Forfeit),
];

/// Sites whose game pages hold no moves, and what to export from each.
const PAGES: [(&str, &str); 3] = [
    ("playhex.org", "on PlayHex, download the game as SGF or copy its HexWorld link"),
    ("littlegolem.", "on Little Golem, download the game as an SGF (.hsgf) file"),
    ("trmph.com", "on trmph, copy the board's link, which has the moves after a #"),
];

/// Whether a line has a link to a board, or is just the part of one from `#` on.
pub(super) fn has_record(line: &str) -> bool {
    is_fragment(line) || [HEXWORLD, TRMPH].iter().any(|site| find_word(line, site).is_some())
}

fn is_fragment(line: &str) -> bool {
    line.trim().strip_prefix('#').is_some_and(|rest| {
        leading(rest, u8::is_ascii_digit) > 0
            && rest.contains(',')
            && !rest.contains(char::is_whitespace)
    })
}

pub(super) fn has_address(text: &str) -> bool {
    let sites = ["http://", "https://", "www.", "playhex.org/", "littlegolem.net/", "trmph.com/"];
    sites.iter().any(|site| find_word(text, site).is_some())
}

/// Says what to export in place of a link or page that holds no moves.
pub(super) fn without_moves(what: &'static str, text: &str) -> Cause {
    let known = PAGES.iter().find(|(site, _)| find_word(text, site).is_some());
    let general = "export the game as an SGF file or a HexWorld link";
    Cause::NoMoves(what, known.map_or(general, |&(_, advice)| advice))
}

/// Reads the next line that has a link, and moves `offset` past it.
pub(super) fn read_next(text: &str, offset: &mut usize) -> Option<Result<Record, RecordError>> {
    for line in text[*offset..].split_inclusive('\n') {
        let start = *offset;
        *offset += line.len();
        if has_record(line) {
            return Some(read_line(line).map_err(|error| error.shifted(start)));
        }
        let line = line.trim();
        if has_address(line) && !line.contains(char::is_whitespace) {
            return Some(Err(without_moves("this link", line).at(start)));
        }
    }
    None
}

fn read_line(line: &str) -> Result<Record, RecordError> {
    let (hexworld, trmph) = (find_word(line, HEXWORLD), find_word(line, TRMPH));
    let link_start = hexworld.or(trmph).or(line.find('#')).unwrap_or(0);
    let is_end = |found: char| found.is_whitespace() || "\"'`<>)]".contains(found);
    let link = line[link_start..].split(is_end).next().unwrap_or("").trim_end_matches(['.', ';']);
    let Some((address, fragment)) = link.split_once('#') else {
        return Err(Cause::NoMoves("this link", "copy all of it, with the part after the #").into());
    };
    // Mail and chat programs escape the punctuation.
    let escapes = [("%2C", ","), ("%2c", ","), ("%3A", ":"), ("%3a", ":")];
    let plain = escapes.iter().fold(fragment.to_owned(), |text, (from, to)| text.replace(from, to));
    let start = link_start + address.len() + 1;
    read_fragment(&plain, hexworld.is_none()).map_err(|error| {
        if plain.len() == fragment.len() { error.shifted(start) } else { error.placed(start) }
    })
}

/// Reads `SIZE OPTIONS,PLAYED,FUTURE`. trmph's form is a part of that, but for its swap.
fn read_fragment(fragment: &str, may_be_trmph: bool) -> Result<Record, RecordError> {
    let (head, moves) = fragment.split_once(',').unwrap_or((fragment, ""));
    let size = read_size(head)?;
    let start = head.len() + 1;
    let mut written = scan(moves, |rest| leading(rest, |&byte| byte == b','), read_move)
        .map_err(|error| error.shifted(start))?;
    if may_be_trmph {
        convert_trmph_swap(&mut written);
    }
    if let Some(swap) = written.iter().find(|found| found.played == Move::SwapSides)
        && moves.starts_with(|first: char| first.is_ascii_uppercase())
    {
        let doubt = "the link is in upper case, which hides its swap: \
                     write it in lower case, with :s if the stone is mirrored or :S if it stays";
        return Err(Cause::Malformed(doubt).at(start + swap.offset));
    }
    let mut record =
        Record::from_game(&play(size, &written).map_err(|error| error.shifted(start))?);
    let future = moves.find(',').unwrap_or(moves.len());
    let played = written.iter().take_while(|found| found.offset < future).count();
    if played < written.len() {
        let shown = record.node_after(Some(played))?;
        record.node_mut(shown).set(SHOWN, "");
    }
    Ok(record)
}

fn read_size(head: &str) -> Result<Size, Cause> {
    let (size, options) = head.split_at(leading(head, |byte| b"0123456789xX".contains(byte)));
    if !options.bytes().all(|byte| b"rmnc0123456789".contains(&byte.to_ascii_lowercase())) {
        return Err(RuleError::unreadable(head, "a board size with HexWorld's options").into());
    }
    Ok(if size.is_empty() { Size::default() } else { size.parse()? })
}

fn read_move(text: &str) -> Token {
    let exact = CODES.iter().find(|(code, ..)| text.starts_with(code));
    match exact.or_else(|| CODES.iter().find(|(code, ..)| starts_with_word(text, code))) {
        Some(&(code, color, played)) => Ok((color, played, code.len())),
        None => read_placement(text),
    }
}

/// trmph writes the first cell twice and turns that stone white in place, which is what a
/// mirroring swap does to the mirrored cell.
fn convert_trmph_swap(moves: &mut [Written]) {
    if let [first, second, ..] = moves
        && let Some(cell) = first.played.cell()
        && first.played == second.played
    {
        first.played = Move::Place(cell.mirrored());
        second.played = Move::SwapPieces;
    }
}

/// A link to the main line, which opens at the node that the record marks to be shown.
pub(crate) fn write_hexworld(record: &Record) -> Result<String, RecordError> {
    let format = "a HexWorld link";
    let moves = alternating_moves(&record.whole_game(), format)?;
    let shown = record.shown();
    let played =
        record.main_line().any(|id| id == shown).then(|| record.game_at(shown).moves().count());
    let size = record.size();
    let size = if size.is_square() { size.width().to_string() } else { size.to_string() };
    let mut link = format!("https://{HEXWORLD}/#{size},");
    for (index, &(color, step, _)) in moves.iter().enumerate() {
        if step.is_swap() && index != 1 {
            return Err(Cause::CannotHold { format, what: "a swap that is not move 2" }.into());
        }
        if Some(index) == played {
            link.push(',');
        }
        let code =
            CODES.iter().find(|&&(_, by, known)| known == step && by.unwrap_or(color) == color);
        link += &code.map_or_else(|| step.to_string(), |(code, ..)| (*code).to_owned());
    }
    Ok(link.trim_end_matches(',').to_owned())
}
