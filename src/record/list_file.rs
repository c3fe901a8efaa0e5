//! A file of typed moves: its title, its move numbers, and whether its lines are one game.

use super::error::Cause;
use super::move_list::{Written, is_separator, looks_like_moves, read_move_list, scan_list};
use super::prose::holds_moves;
use super::{Record, RecordError, foreign};
use crate::game::{Cell, Size};

/// Where the moves begin, below any lines of prose.
pub(super) fn title_length(text: &str) -> usize {
    let title = text.split_inclusive('\n').take_while(|line| !looks_like_moves(line));
    Some(title.map(str::len).sum()).filter(|&end| end < text.len()).unwrap_or(0)
}

/// The board that a title names, as in `13x13` or `size 13`.
pub(super) fn size_in(title: &str) -> Option<Size> {
    let words = title.split(|letter: char| !letter.is_ascii_alphanumeric());
    let words: Vec<String> = words.filter(|it| !it.is_empty()).map(str::to_lowercase).collect();
    let is_named = |place: usize| place > 0 && words[place - 1].ends_with("size");
    let sizes = (0..words.len()).filter(|&place| words[place].contains('x') || is_named(place));
    sizes.into_iter().find_map(|place| words[place].parse().ok())
}

/// Refuses what is no list of moves, and a title that may hold the first of them.
pub(super) fn check_start(text: &str, size: Option<Size>) -> Result<(), RecordError> {
    let start = text.trim_start();
    let has_moves = || text.lines().any(looks_like_moves);
    let cause = if start.is_empty() {
        Cause::Empty
    } else if start.bytes().take(1024).any(|byte| byte < b'\t') {
        Cause::Malformed("this is not a text file; if it is packed, unpack it")
    } else if start.starts_with('<') {
        foreign::without_moves("a web page", text)
    } else if foreign::is_json(text) {
        foreign::other_json()
    } else if foreign::has_address(text) && !has_moves() {
        foreign::without_moves("this link", text)
    } else {
        return check_title(&text[..title_length(text)], size.unwrap_or_default());
    };
    Err(cause.into())
}

fn check_title(title: &str, size: Size) -> Result<(), RecordError> {
    let mut offset = 0;
    for line in title.split_inclusive('\n') {
        let is_move = |word: &str| {
            let cell =
                word.split(['/', '\\', '_', '.']).next().and_then(|it| it.parse::<Cell>().ok());
            !word.contains(char::is_uppercase) && cell.is_some_and(|cell| size.contains(cell))
        };
        let mut words = line.split_whitespace();
        let has_move_at_end = words.next().into_iter().chain(words.next_back()).any(is_move);
        if holds_moves(line) || has_move_at_end && !line.trim_start().starts_with('#') {
            let mixed = "this line mixes words and moves: start it with # if it is only a remark";
            return Err(Cause::Malformed(mixed).at(offset));
        }
        offset += line.len();
    }
    Ok(())
}

/// Reads all the lines as one game.
pub(super) fn read_whole(text: &str, size: Option<Size>) -> Result<Record, RecordError> {
    let read = || {
        let moves = scan_list(text)?;
        if moves.is_empty() {
            return Err(Cause::NoGame.into());
        }
        check_numbers(text, &moves)?;
        read_move_list(text, size).map(|game| Record::from_game(&game))
    };
    read().map_err(|error| if may_be_several(text) { error.in_several_lines() } else { error })
}

/// Whether the lines could each be a game: two or more are unnumbered, or start again at 1.
pub(super) fn may_be_several(text: &str) -> bool {
    let starts_game =
        |line: &&str| matches!(number_ending(&line[..first_move(line)]), None | Some("1"));
    let lines = || text.lines().filter(|line| looks_like_moves(line)).filter(starts_game);
    lines().nth(1).is_some() && lines().any(|line| scan_list(line).is_ok_and(|it| it.len() > 1))
}

fn first_move(line: &str) -> usize {
    line.find(|letter: char| letter.is_ascii_alphabetic()).unwrap_or(line.len())
}

/// The move number that a text ends in.
fn number_ending(text: &str) -> Option<&str> {
    let text = text.trim_end_matches(|last| is_separator(last) || ".):".contains(last));
    let before = text.trim_end_matches(|last: char| last.is_ascii_digit());
    let is_row = before.ends_with(|last: char| last.is_ascii_alphabetic());
    Some(&text[before.len()..]).filter(|number| !number.is_empty() && !is_row)
}

/// Numbers count moves or pairs of them, so they never run ahead of the moves or start again.
fn check_numbers(text: &str, moves: &[Written]) -> Result<(), RecordError> {
    let mut last = 0;
    for (index, written) in moves.iter().enumerate() {
        let Some(digits) = number_ending(&text[..written.offset]) else { continue };
        let number = digits.parse().unwrap_or(usize::MAX);
        if number > index + 1 || number < last || number == 1 && index > 1 {
            return Err(Cause::MoveNumber(digits.chars().take(20).collect()).at(written.offset));
        }
        last = number;
    }
    Ok(())
}

/// Reads the next line that is neither blank nor a remark as a game, and moves `offset` past it.
pub(super) fn read_line(
    text: &str,
    offset: &mut usize,
    size: Option<Size>,
) -> Option<Result<Record, RecordError>> {
    for line in text[*offset..].split_inclusive('\n') {
        let start = *offset;
        *offset += line.len();
        if !line.chars().all(is_separator) && !line.trim_start().starts_with('#') {
            let game = read_move_list(line, size).map_err(|error| error.shifted(start));
            return Some(game.map(|game| Record::from_game(&game)));
        }
    }
    None
}
