use std::fmt;
use std::str::FromStr;

use super::{RuleError, Size};

/// A cell, whatever the board: `a1` is column 0, row 0, an acute corner. Cells sort in row order.
///
/// ```
/// let cell: hein::Cell = "B4".parse()?;
/// assert_eq!((cell.column(), cell.row()), (1, 3));
/// assert_eq!(cell.mirrored().to_string(), "d2");
/// # Ok::<(), hein::RuleError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Cell {
    row: u8,
    column: u8,
}

impl Cell {
    /// The column and row steps to the six neighbours, in order round the cell.
    pub(crate) const STEPS: [(isize, isize); 6] =
        [(1, 0), (1, -1), (0, -1), (-1, 0), (-1, 1), (0, 1)];

    /// The cell at a column and row counted from 0, or `None` beyond the largest board.
    pub fn new(column: usize, row: usize) -> Option<Cell> {
        (column < Size::MAX_SIDE && row < Size::MAX_SIDE).then(|| Cell::at(column, row))
    }

    /// [`Cell::new`] for coordinates that are known to be in range.
    pub(crate) const fn at(column: usize, row: usize) -> Cell {
        debug_assert!(column < Size::MAX_SIDE && row < Size::MAX_SIDE);
        Cell { row: row as u8, column: column as u8 }
    }

    /// The column, counted from 0.
    pub const fn column(self) -> usize {
        self.column as usize
    }

    /// The row, counted from 0.
    pub const fn row(self) -> usize {
        self.row as usize
    }

    /// The cell with column and row exchanged, where a swap puts the first stone.
    pub const fn mirrored(self) -> Cell {
        Cell { row: self.column, column: self.row }
    }

    /// The cell's column and row on KataHex's doubled grid, where a row is two lines and each lies
    /// half a cell to the right of the one above.
    pub(crate) const fn doubled(self) -> (usize, usize) {
        (2 * self.column() + self.row() + 1, 2 * self.row() + 1)
    }

    pub(crate) fn from_doubled((x, y): (usize, usize)) -> Option<Cell> {
        Cell::new(x.checked_sub(y / 2 + 1)? / 2, y / 2).filter(|cell| cell.doubled() == (x, y))
    }

    /// The letters of a column: `a` to `z`, then `aa`, `ab`.
    pub(crate) fn column_name(column: usize) -> String {
        let prefix = if column < 26 { "" } else { "a" };
        format!("{prefix}{}", char::from(b'a' + (column % 26) as u8))
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}{}", Cell::column_name(self.column()), self.row + 1))
    }
}

impl fmt::Debug for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Cell {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Cell, RuleError> {
        let (letters, digits) =
            text.split_at(text.bytes().take_while(u8::is_ascii_alphabetic).count());
        if !(1..=2).contains(&letters.len())
            || digits.is_empty()
            || !digits.bytes().all(|byte| byte.is_ascii_digit())
        {
            return Err(RuleError::unreadable(text, "a cell (such as c4)"));
        }
        let column = letters
            .bytes()
            .fold(0, |sum, letter| sum * 26 + usize::from(letter.to_ascii_lowercase() - b'a') + 1);
        let row = digits.parse::<usize>().ok().and_then(|row| row.checked_sub(1));
        row.and_then(|row| Cell::new(column - 1, row)).ok_or_else(|| {
            RuleError::unreadable(text, "a cell: it is off the board, which is 32x32 at most")
        })
    }
}
