use std::fmt;
use std::str::FromStr;

use super::{Cell, RuleError};

/// What a player can do on a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Move {
    /// Puts a stone on an empty cell.
    Place(Cell),
    /// Mirrors the only stone and changes its colour. A rectangle is mirrored with it.
    SwapPieces,
    /// The players exchange colours: the stone stays, and the same colour moves next.
    SwapSides,
    /// Leaves the turn to the other colour.
    Pass,
    /// Gives the game up.
    Resign,
    /// Loses by a ruling.
    Forfeit,
}

impl Move {
    pub(crate) const WORDS: [(&str, Move); 5] = [
        ("swap-pieces", Move::SwapPieces),
        ("swap-sides", Move::SwapSides),
        ("pass", Move::Pass),
        ("resign", Move::Resign),
        ("forfeit", Move::Forfeit),
    ];

    /// The cell, if the move places a stone.
    pub const fn cell(self) -> Option<Cell> {
        match self {
            Move::Place(cell) => Some(cell),
            _ => None,
        }
    }

    pub(crate) const fn is_swap(self) -> bool {
        matches!(self, Move::SwapPieces | Move::SwapSides)
    }
}

impl From<Cell> for Move {
    fn from(cell: Cell) -> Move {
        Move::Place(cell)
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Move::Place(cell) = self {
            return cell.fmt(f);
        }
        let (word, _) = Move::WORDS.iter().find(|(_, known)| known == self).ok_or(fmt::Error)?;
        f.pad(word)
    }
}

/// A bare `swap` is not read: programs disagree on which swap it means.
impl FromStr for Move {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Move, RuleError> {
        match Move::WORDS.iter().find(|(word, _)| word.eq_ignore_ascii_case(text)) {
            Some(&(_, known)) => Ok(known),
            None => text.parse().map(Move::Place),
        }
    }
}
