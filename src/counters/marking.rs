//! B's defence: a periodic marking in which no two marked cells touch and every `k` in a line hold
//! two. A move of A covers at most one mark and B takes that counter, so no line is ever full.

use super::grid::{Cell, DIRECTIONS};

/// A square tile of marks that repeats along both axes.
#[derive(Clone)]
pub(crate) struct Marking {
    pub(super) tile: Vec<Vec<bool>>,
}

impl Marking {
    /// Searches the lattices "x + slope * y is a multiple of the period", shortest period first.
    pub(super) fn find(k: usize) -> Option<Marking> {
        // A row has one mark a period, so a period longer than k / 2 cannot give it two.
        let longest = k as i64 / 2;
        let mut lattices = (2..=longest).flat_map(|period| (0..period).map(move |s| (period, s)));
        lattices.find_map(|(period, slope)| {
            let marked = |cell: Cell| (cell.x + slope * cell.y) % period == 0;
            // Marks a whole period apart along one line mean one mark a period on all its parallels.
            let spaced = |step: Cell| (1..period).all(|times| !marked(step * times));
            let row = |y| (0..period).map(|x| marked(Cell::new(x, y))).collect();
            let tile = || Marking { tile: (0..period).map(row).collect() };
            DIRECTIONS.into_iter().all(spaced).then(tile)
        })
    }

    pub fn period(&self) -> i64 {
        self.tile.len() as i64
    }

    pub fn marks(&self, cell: Cell) -> bool {
        let wrap = |coordinate: i64| coordinate.rem_euclid(self.period()) as usize;
        self.tile[wrap(cell.y)][wrap(cell.x)]
    }

    /// The cells of one tile, marked or not.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        (0..self.period()).flat_map(|y| (0..self.period()).map(move |x| Cell::new(x, y)))
    }
}
