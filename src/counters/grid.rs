//! Cells in axial coordinates, and the counters on them.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::{Add, Mul};

/// A cell of the grid, or a step between two cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(into = "[i64; 2]")]
pub(crate) struct Cell {
    pub x: i64,
    pub y: i64,
}

/// The two cells of a move of A.
pub(crate) type Pair = [Cell; 2];

/// The steps to a cell's neighbours, in order round it.
pub(super) const STEPS: [Cell; 6] = [
    Cell::new(1, 0),
    Cell::new(0, 1),
    Cell::new(-1, 1),
    Cell::new(-1, 0),
    Cell::new(0, -1),
    Cell::new(1, -1),
];

/// The directions of a line; the other three steps are their opposites.
pub(super) const DIRECTIONS: [Cell; 3] = [STEPS[0], STEPS[1], STEPS[2]];

impl Cell {
    /// The largest coordinate that a user may name. It leaves room to add and subtract cells.
    pub const LIMIT: i64 = 10_i64.pow(18);

    pub const fn new(x: i64, y: i64) -> Cell {
        Cell { x, y }
    }

    pub(super) fn neighbours(self) -> [Cell; 6] {
        STEPS.map(|step| self + step)
    }

    /// The endless line of cells that starts here.
    pub(super) fn ray(self, step: Cell) -> impl Iterator<Item = Cell> {
        (0..).map(move |distance| self + step * distance)
    }
}

impl Add for Cell {
    type Output = Cell;

    fn add(self, step: Cell) -> Cell {
        Cell::new(self.x + step.x, self.y + step.y)
    }
}

impl Mul<i64> for Cell {
    type Output = Cell;

    fn mul(self, times: i64) -> Cell {
        Cell::new(self.x * times, self.y * times)
    }
}

impl From<Cell> for [i64; 2] {
    fn from(cell: Cell) -> [i64; 2] {
        [cell.x, cell.y]
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{},{}", self.x, self.y)
    }
}

/// The cells that hold a counter.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Grid(BTreeSet<Cell>);

impl Grid {
    pub fn holds(&self, cell: Cell) -> bool {
        self.0.contains(&cell)
    }

    pub fn counters(&self) -> impl Iterator<Item = Cell> {
        self.0.iter().copied()
    }

    pub(super) fn put(&mut self, cell: Cell) {
        self.0.insert(cell);
    }

    pub(super) fn take(&mut self, cell: Cell) {
        self.0.remove(&cell);
    }

    /// The number of counters that follow `cell` without a gap.
    pub(super) fn run_after(&self, cell: Cell, step: Cell) -> usize {
        cell.ray(step).skip(1).take_while(|&next| self.holds(next)).count()
    }

    /// The length of the longest line through the counter on `cell`.
    pub(super) fn line_through(&self, cell: Cell) -> usize {
        let length = |step| self.run_after(cell, step * -1) + 1 + self.run_after(cell, step);
        DIRECTIONS.into_iter().map(length).fold(0, usize::max)
    }
}
