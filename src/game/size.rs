use std::fmt;
use std::str::FromStr;

use super::{Cell, RuleError};

/// The columns and rows of a board. It reads from `11` or `9x7`, and is 11x11 by default.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Size {
    width: u8,
    height: u8,
}

impl Size {
    /// The most columns or rows that a board can have.
    pub const MAX_SIDE: usize = 32;
    pub(crate) const SMALLEST: Size = Size { width: 1, height: 1 };
    pub(crate) const LARGEST: Size = Size { width: 32, height: 32 };

    /// A board of `width` columns and `height` rows.
    pub fn new(width: usize, height: usize) -> Result<Size, RuleError> {
        let sides = 1..=Size::MAX_SIDE;
        if sides.contains(&width) && sides.contains(&height) {
            Ok(Size { width: width as u8, height: height as u8 })
        } else {
            Err(RuleError::SizeLimit(width, height))
        }
    }

    /// A board of `side` columns and as many rows.
    pub fn square(side: usize) -> Result<Size, RuleError> {
        Size::new(side, side)
    }

    /// The number of columns.
    pub const fn width(self) -> usize {
        self.width as usize
    }

    /// The number of rows.
    pub const fn height(self) -> usize {
        self.height as usize
    }

    /// The number of cells.
    pub const fn area(self) -> usize {
        self.width() * self.height()
    }

    /// Whether the cell is on the board.
    pub const fn contains(self, cell: Cell) -> bool {
        cell.column() < self.width() && cell.row() < self.height()
    }

    /// Every cell, in row order.
    pub fn cells(self) -> impl Iterator<Item = Cell> {
        (0..self.height())
            .flat_map(move |row| (0..self.width()).map(move |column| Cell::at(column, row)))
    }

    pub(crate) const fn is_square(self) -> bool {
        self.width == self.height
    }

    pub(crate) const fn mirrored(self) -> Size {
        Size { width: self.height, height: self.width }
    }

    /// The columns and rows of the grid of [`Cell::doubled`].
    pub(crate) const fn doubled(self) -> (usize, usize) {
        (2 * self.width() + self.height(), 2 * self.height() + 1)
    }

    /// The place of a cell in row order, which is also its bit in a bit set.
    pub(crate) const fn index(self, cell: Cell) -> usize {
        cell.row() * self.width() + cell.column()
    }

    /// The inverse of [`Size::index`].
    pub(crate) const fn cell(self, index: usize) -> Cell {
        Cell::at(index % self.width(), index / self.width())
    }

    /// Where a cell lands when the board is turned half round.
    pub(crate) const fn half_turn(self, cell: Cell) -> Cell {
        Cell::at(self.width() - 1 - cell.column(), self.height() - 1 - cell.row())
    }

    /// The cell one step away, if it is on the board.
    pub(crate) fn step(self, cell: Cell, (columns, rows): (isize, isize)) -> Option<Cell> {
        let next = Cell::new(
            cell.column().checked_add_signed(columns)?,
            cell.row().checked_add_signed(rows)?,
        )?;
        self.contains(next).then_some(next)
    }

    #[cfg(test)]
    pub(crate) fn neighbors(self, cell: Cell) -> impl Iterator<Item = Cell> {
        Cell::STEPS.into_iter().filter_map(move |step| self.step(cell, step))
    }
}

impl Default for Size {
    fn default() -> Size {
        Size { width: 11, height: 11 }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

impl FromStr for Size {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Size, RuleError> {
        let (width, height) = text.split_once(['x', 'X']).unwrap_or((text, text));
        match (width.parse(), height.parse()) {
            (Ok(width), Ok(height)) => Size::new(width, height),
            _ => Err(RuleError::unreadable(
                text,
                "a board size from 1x1 to 32x32 (such as 11 or 9x7)",
            )),
        }
    }
}
