//! Typed move lists, such as `1. b1 2. swap 3. c3` or `b1swapc3`, and the runs of moves in links.

use super::RecordError;
use super::error::Cause;
use super::text::{leading, starts_with_word};
use crate::game::{Cell, Color, Game, Move, RuleError, Size, Step};

/// Passes can make a list of any length; this bounds its memory.
const MAX_MOVES: usize = 100_000;

/// A move as it was written, not yet checked against a board.
pub(super) struct Written {
    pub offset: usize,
    /// `None` for the colour whose turn it is.
    pub color: Option<Color>,
    pub played: Move,
}

impl Written {
    pub fn play_in(&self, game: &mut Game) -> Result<Step, RecordError> {
        let (color, number) = (self.color.unwrap_or(game.position().to_move()), game.steps().len());
        let refuse = |error| Cause::from(error).at(self.offset).in_move(number + 1);
        game.play(color, self.played).map(|()| Step::Move(color, self.played)).map_err(refuse)
    }
}

/// Reads one list. With no size the board is 11x11, or the smallest square that holds the cells.
/// An error names the move by its number; an empty list is an empty board.
pub(crate) fn read_move_list(text: &str, size: Option<Size>) -> Result<Game, RecordError> {
    let moves = scan_list(text)?;
    let needed = moves.iter().filter_map(|written| written.played.cell());
    let side = needed.map(|cell| cell.column().max(cell.row()) + 1);
    let fitting = Size::square(side.fold(Size::default().width(), usize::max));
    let mut game = Game::new(size.map_or(fitting, Ok).map_err(Cause::from)?);
    moves.iter().try_for_each(|written| written.play_in(&mut game).map(drop))?;
    Ok(game)
}

/// Plays a list on from a game's position.
pub(crate) fn play_move_list(game: &mut Game, text: &str) -> Result<(), RecordError> {
    scan_list(text)?.iter().try_for_each(|written| written.play_in(game).map(drop))
}

/// A list that is written as moves are, but holds cells alone.
pub(crate) fn read_cells(text: &str) -> Result<Vec<Cell>, RecordError> {
    let written = scan(text, skip_to_move, read_placement)?;
    Ok(written.iter().filter_map(|written| written.played.cell()).collect())
}

pub(super) fn scan_list(text: &str) -> Result<Vec<Written>, RecordError> {
    scan(text, skip_to_move, read_move)
}

/// Whether moves, right or wrong, make up at least half of the first words of a line.
pub(super) fn looks_like_moves(line: &str) -> bool {
    let (mut moves, mut others) = (0, 0);
    let words = line.split(is_separator).take(1000).map(|word| &word[skip_to_move(word)..]);
    for word in words.filter(|word| !word.is_empty()) {
        let letters = leading(word, u8::is_ascii_alphabetic);
        let like_cell = matches!(letters, 1 | 2) && cell_length(word) > letters;
        let like_file = word.contains(['/', '\\', '_'])
            || word.rsplit_once('.').is_some_and(|(_, extension)| {
                !extension.is_empty() && read_move(extension).is_err()
            });
        if !like_file && (like_cell || scan_list(word).is_ok()) {
            moves += 1;
        } else {
            others += 1;
        }
    }
    moves > 0 && moves >= others && !line.trim_start().starts_with('#')
}

pub(super) fn is_separator(character: char) -> bool {
    character.is_whitespace() || matches!(character, ',' | ';' | '"' | '\'' | '`' | '\u{200b}')
}

/// The length of the separators and the move number that stand before the next move.
fn skip_to_move(text: &str) -> usize {
    let mut rest = text.trim_start_matches(is_separator);
    let digits = leading(rest, u8::is_ascii_digit);
    let after = rest[digits..].trim_start_matches(['.', ')', ':']);
    let is_number =
        after.len() + digits < rest.len() || after.chars().next().is_none_or(is_separator);
    if digits > 0 && is_number {
        rest = after.trim_start_matches(is_separator);
    }
    text.len() - rest.len()
}

/// A move at the start of a text: who made it, if the text says, and its length.
pub(super) type Token = Result<(Option<Color>, Move, usize), RuleError>;

fn read_move(text: &str) -> Token {
    // Last, so that it does not hide the longer words.
    let mut words = Move::WORDS.into_iter().chain([("swap", Move::SwapPieces)]);
    match words.find(|(word, _)| starts_with_word(text, word)) {
        Some((word, played)) => Ok((None, played, word.len())),
        None => read_placement(text),
    }
}

pub(super) fn read_placement(text: &str) -> Token {
    let length = cell_length(text);
    if length == 0 {
        let word = text.split(is_separator).next().unwrap_or(text);
        return Err(RuleError::unreadable(word, "a move (such as c4)"));
    }
    Ok((None, Move::Place(text[..length].parse()?), length))
}

/// The length of the letters and digits that start a text, or 0 if either are missing.
fn cell_length(text: &str) -> usize {
    let letters = leading(text, u8::is_ascii_alphabetic);
    let digits = leading(&text[letters..], u8::is_ascii_digit);
    if letters > 0 && digits > 0 { letters + digits } else { 0 }
}

/// Splits a text into moves; `skip` measures what may stand before each.
pub(super) fn scan(
    text: &str,
    skip: fn(&str) -> usize,
    read: fn(&str) -> Token,
) -> Result<Vec<Written>, RecordError> {
    let mut moves = Vec::new();
    let mut offset = skip(text);
    while offset < text.len() {
        if moves.len() == MAX_MOVES {
            return Err(Cause::GameTooLarge(MAX_MOVES).at(offset));
        }
        let (color, played, length) = read(&text[offset..])
            .map_err(|error| Cause::from(error).at(offset).in_move(moves.len() + 1))?;
        moves.push(Written { offset, color, played });
        offset += length + skip(&text[offset + length..]);
    }
    Ok(moves)
}

/// The moves of a game, each with whether it came in turn, for a `format` that names no colours.
/// Only a resignation or a forfeit may come out of turn.
pub(super) fn alternating_moves(
    game: &Game,
    format: &'static str,
) -> Result<Vec<(Color, Move, bool)>, RecordError> {
    let mut replay = Game::new(super::Record::from_game(game).size());
    let mut moves = Vec::new();
    for step in game.steps() {
        let &Step::Move(color, played) = step else {
            return Err(Cause::CannotHold { format, what: "setup stones or a set turn" }.into());
        };
        let in_turn = color == replay.position().to_move();
        if !in_turn && !matches!(played, Move::Resign | Move::Forfeit) {
            let cause = Cause::CannotHold { format, what: "a move out of turn" };
            return Err(RecordError::from(cause).in_move(moves.len() + 1));
        }
        replay.play(color, played).map_err(Cause::from)?;
        moves.push((color, played, in_turn));
    }
    Ok(moves)
}

/// The moves with blanks between them. A resignation out of turn is left out, as a result is.
pub(crate) fn write_move_list(game: &Game) -> Result<String, RecordError> {
    let moves = alternating_moves(game, "a move list")?;
    let in_turn = moves.iter().filter(|(_, _, in_turn)| *in_turn);
    Ok(in_turn.map(|(_, played, _)| played.to_string()).collect::<Vec<_>>().join(" "))
}
