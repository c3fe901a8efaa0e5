//! How cells are spelt: as in Hex, or as points of KataHex's doubled grid.

use anyhow::{Context, ensure};

use crate::game::{Cell, Move, RuleError, Size};

/// Go's letters, which skip I.
const LETTERS: &[u8; 25] = b"ABCDEFGHJKLMNOPQRSTUVWXYZ";

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Cells {
    /// a1 is an acute corner
    #[default]
    Hex,
    /// The doubled grid, for Hexata and LizzieYzy
    Katahex,
}

/// The spelling on one board.
#[derive(Clone, Copy)]
pub(super) struct Notation {
    pub cells: Cells,
    pub size: Size,
}

impl Notation {
    pub fn name(self, cell: Cell) -> String {
        if self.cells == Cells::Hex {
            return cell.to_string();
        }
        let ((x, y), base) = (cell.doubled(), LETTERS.len());
        let letters = (x / base).checked_sub(1).into_iter().chain([x % base]);
        let letters: String = letters.map(|index| char::from(LETTERS[index])).collect();
        format!("{letters}{}", self.size.doubled().1 - y)
    }

    pub fn names(self, cells: impl IntoIterator<Item = Cell>) -> String {
        cells.into_iter().map(|cell| self.name(cell)).collect::<Vec<_>>().join(" ")
    }

    pub fn move_name(self, played: Move) -> String {
        played.cell().map_or_else(|| played.to_string(), |cell| self.name(cell))
    }

    /// `None` for a point of the grid, or a cell, that is not on the board.
    pub fn read_point(self, word: &str) -> anyhow::Result<Option<Cell>> {
        let cell = if self.cells == Cells::Hex {
            let hint =
                "a cell in brackets is on KataHex's doubled grid: start hein with --cells katahex";
            ensure!(!word.starts_with('('), "{word:?}: {hint}");
            Some(word.parse()?)
        } else {
            let unreadable =
                || RuleError::unreadable(word, "a point of the doubled grid (such as B2 or (1,1))");
            self.doubled_point(word).ok_or_else(unreadable)?.and_then(Cell::from_doubled)
        };
        Ok(cell.filter(|&cell| self.size.contains(cell)))
    }

    pub fn read_cell(self, word: &str) -> anyhow::Result<Cell> {
        self.read_point(word)?.with_context(|| match self.cells {
            Cells::Hex => format!("{} is off the {} board", word.to_lowercase(), self.size),
            Cells::Katahex => {
                format!("{word} is no cell of the {} board's doubled grid", self.size)
            }
        })
    }

    /// A bare `swap` is the word that the engine itself uses on Little Golem.
    pub fn read_move(self, word: &str) -> anyhow::Result<Move> {
        let mut words = Move::WORDS.into_iter().chain([("swap", Move::SwapPieces)]);
        match words.find(|(known, _)| known.eq_ignore_ascii_case(word)) {
            Some((_, played)) => Ok(played),
            None => self.read_cell(word).map(Move::Place),
        }
    }

    /// The inner `None` is a row above the grid.
    fn doubled_point(self, word: &str) -> Option<Option<(usize, usize)>> {
        if let Some(inner) = word.strip_prefix('(') {
            let (x, y) = inner.strip_suffix(')')?.split_once(',')?;
            return x.parse().ok().zip(y.parse().ok()).map(Some);
        }
        let (letters, digits) = word.split_at(word.find(|first: char| first.is_ascii_digit())?);
        let index = |letter: &u8| LETTERS.iter().position(|it| it.eq_ignore_ascii_case(letter));
        let x = match letters.as_bytes() {
            [only] => index(only)?,
            [first, second] => (index(first)? + 1) * LETTERS.len() + index(second)?,
            _ => return None,
        };
        Some(self.size.doubled().1.checked_sub(digits.parse().ok()?).map(|y| (x, y)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::testing::telling_sizes;

    #[test]
    fn every_cell_reads_back_from_both_forms_and_no_other_point_is_a_cell() {
        for size in telling_sizes() {
            let notation = Notation { cells: Cells::Katahex, size };
            for cell in size.cells() {
                assert_eq!(notation.read_cell(&notation.name(cell).to_lowercase()).unwrap(), cell);
            }
            let points = (0..100).flat_map(|y| (0..100).map(move |x| format!("({x},{y})")));
            let cells = points.filter_map(|point| notation.read_point(&point).unwrap());
            assert!(cells.eq(size.cells()));
        }
    }
}
