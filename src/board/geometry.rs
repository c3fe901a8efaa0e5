use super::Bits;
use crate::game::{ByColor, Cell, Color, Size};

/// The masks of one board size, and the steps between neighbouring cells.
#[derive(Clone, Debug)]
pub(crate) struct Geometry<const N: usize> {
    pub size: Size,
    /// Every cell of the board.
    pub all: Bits<N>,
    /// The cells along each colour's edges: top and bottom for Black, left and right for White.
    pub edges: ByColor<[Bits<N>; 2]>,
}

impl<const N: usize> Geometry<N> {
    pub fn new(size: Size) -> Self {
        assert!(size.area() <= 64 * N, "{size} does not fit {N} words");
        let cells = |wanted: &dyn Fn(Cell) -> bool| {
            size.cells().filter(|&cell| wanted(cell)).map(|cell| size.index(cell)).collect()
        };
        let rows = [0, size.height() - 1].map(|row| cells(&|cell| cell.row() == row));
        let columns = [0, size.width() - 1].map(|column| cells(&|cell| cell.column() == column));
        Geometry { size, all: cells(&|_| true), edges: ByColor([rows, columns]) }
    }

    /// Moves every cell one step along `Cell::STEPS[direction]`; those that leave the board are lost.
    #[inline(always)]
    pub fn step(&self, cells: Bits<N>, direction: usize) -> Bits<N> {
        // Callers take dozens of steps: with many words, inlining them all bloats code and build.
        if const { N > 3 } {
            self.step_by_call(cells, direction)
        } else {
            self.step_inline(cells, direction)
        }
    }

    #[inline(never)]
    fn step_by_call(&self, cells: Bits<N>, direction: usize) -> Bits<N> {
        self.step_inline(cells, direction)
    }

    #[inline(always)]
    fn step_inline(&self, cells: Bits<N>, direction: usize) -> Bits<N> {
        let width = self.size.width();
        let [left, right] = self.edges[Color::White];
        match direction {
            0 => (cells - right).shifted_up(1),
            1 => (cells - right).shifted_down(width - 1),
            2 => cells.shifted_down(width),
            3 => (cells - left).shifted_down(1),
            4 => (cells - left).shifted_up(width - 1) & self.all,
            _ => cells.shifted_up(width) & self.all,
        }
    }

    /// The cells together with all their neighbours.
    #[inline]
    pub fn spread(&self, cells: Bits<N>) -> Bits<N> {
        let and_right = cells | self.step(cells, 0);
        let and_left = cells | self.step(cells, 3);
        and_right | and_left | self.step(and_right, 2) | self.step(and_left, 5)
    }

    /// The cells of `within` that can be reached from `seeds` without leaving it.
    #[inline]
    pub fn flood(&self, seeds: Bits<N>, within: Bits<N>) -> Bits<N> {
        let mut reached = seeds & within;
        loop {
            let next = self.spread(reached) & within;
            if next == reached {
                return reached;
            }
            reached = next;
        }
    }

    /// Whether `cells` hold a chain between the two edges of `color`.
    #[inline]
    pub fn joins_edges(&self, cells: Bits<N>, color: Color) -> bool {
        let [near, far] = self.edges[color];
        self.flood(near, cells).intersects(far)
    }

    /// The set as cells, in row order.
    pub fn cells(&self, set: Bits<N>) -> impl Iterator<Item = Cell> + use<N> {
        let size = self.size;
        set.into_iter().map(move |index| size.cell(index))
    }
}
