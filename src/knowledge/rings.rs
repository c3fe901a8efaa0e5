//! What the six neighbours of a cell say about it, for all cells at once.
//!
//! A cell is dead, so that its colour cannot change the winner, when its ring of neighbours holds
//! four alike in a row, three in a row with an enemy opposite the middle, or two facing two. Every
//! other pattern here is one of those three with a trial stone or two. They ask only for stones,
//! never for empty cells, so a match survives any later move.

use crate::board::{Bits, Board, Geometry};
use crate::game::{ByColor, Color};

/// One set of cells for each of the six directions.
pub(super) type ByDirection<const N: usize> = [Bits<N>; 6];

/// An array over the six directions, each as a constant, so that a step is one shift.
macro_rules! by_direction {
    (|$direction:ident| $cells:expr) => {
        by_direction!($direction, $cells, 0 1 2 3 4 5)
    };
    ($direction:ident, $cells:expr, $($value:literal)*) => {
        [$({
            let $direction: usize = $value;
            $cells
        }),*]
    };
}

pub(super) const fn opposite(direction: usize) -> usize {
    (direction + 3) % 6
}

/// A geometry with its edges seen as stones just off the board.
#[derive(Clone)]
pub(crate) struct Patterns<const N: usize> {
    pub geometry: Geometry<N>,
    /// The cells whose neighbour in a direction is an edge of a colour. Past an obtuse corner it is
    /// an edge of both, since either colouring gives the same game.
    borders: ByColor<ByDirection<N>>,
}

impl<const N: usize> Patterns<N> {
    pub fn new(geometry: Geometry<N>) -> Self {
        let ByColor([[top, bottom], [left, right]]) = geometry.edges;
        let none = Bits::EMPTY;
        let borders = ByColor([
            [none, top, top, none, bottom, bottom],
            [right, right, none, left, left, none],
        ]);
        Patterns { geometry, borders }
    }

    /// The cells whose neighbour in `direction` is one of `cells`.
    #[inline(always)]
    pub(super) fn facing(&self, cells: Bits<N>, direction: usize) -> Bits<N> {
        self.geometry.step(cells, opposite(direction))
    }

    /// A cell that `board` gives to both colours counts as whichever a pattern needs.
    pub(super) fn rings(&self, board: &Board<N>) -> Rings<'_, N> {
        let around = |color: Color| {
            by_direction!(|d| self.facing(board.stones[color], d) | self.borders[color][d])
        };
        let around = ByColor([around(Color::Black), around(Color::White)]);
        Rings { patterns: self, around, empty: board.empty(&self.geometry) }
    }
}

/// The neighbours of every cell of one position.
pub(super) struct Rings<'a, const N: usize> {
    patterns: &'a Patterns<N>,
    around: ByColor<ByDirection<N>>,
    pub empty: Bits<N>,
}

impl<const N: usize> Rings<'_, N> {
    /// The empty cells that fit `shape`, turned to start in each direction. It is given the rings
    /// as `color` and as its opponent fill them. Going a word at a time keeps the code small.
    #[inline(always)]
    fn matching(&self, color: Color, shape: impl Fn([u64; 6], [u64; 6]) -> u64) -> ByDirection<N> {
        let mut cells = [Bits::EMPTY; 6];
        for word in 0..N {
            let own = by_direction!(|d| self.around[color][d].0[word]);
            let other = by_direction!(|d| self.around[color.opponent()][d].0[word]);
            by_direction!(|start| {
                let turned = |ring: [u64; 6]| by_direction!(|d| ring[(start + d) % 6]);
                cells[start].0[word] = shape(turned(own), turned(other)) & self.empty.0[word];
            });
        }
        cells
    }

    pub fn dead(&self) -> Bits<N> {
        let shapes = self.matching(Color::Black, |a, b| {
            a[0] & a[1] & (a[2] & (a[3] | b[4]) | b[3] & b[4]) | b[0] & b[1] & b[2] & (b[3] | a[4])
        });
        shapes.into_iter().fold(Bits::EMPTY, |all, cells| all | cells)
    }

    /// The empty cells that die if `color` gets their neighbour in each direction, which need not
    /// be empty.
    pub fn kills(&self, color: Color) -> ByDirection<N> {
        self.matching(color, |a, b| {
            let with_next = a[2] & (a[3] | a[5] | b[4]) | b[3] & (a[5] | b[4]);
            let with_previous = a[4] & (a[3] | a[1] | b[2]) | b[3] & b[2];
            a[1] & with_next | a[5] & with_previous | b[2] & b[3] & b[4]
        })
    }

    /// What one more stone of `color` would take out of play.
    pub fn prospects(&self, color: Color) -> Prospects<N> {
        let kills = self.kills(color);
        let mut killed_by_two = self.matching(color, |a, b| {
            a[2] & (a[3] | a[5] | b[4]) | a[5] & (a[4] | b[3]) | b[3] & b[4]
        });
        for (direction, cells) in killed_by_two.iter_mut().enumerate() {
            *cells |= kills[direction] | kills[(direction + 1) % 6];
        }
        let [mut killers, mut captors] = [[Bits::EMPTY; 6]; 2];
        for d in 0..6 {
            let facing = |cells, direction| self.patterns.facing(cells, direction) & self.empty;
            killers[d] = facing(kills[opposite(d)], d);
            captors[d] = facing(killed_by_two[(d + 2) % 6], d)
                & facing(killed_by_two[(d + 4) % 6], (d + 1) % 6);
        }
        Prospects { killers, captors }
    }
}

/// The empty cells where a stone of one colour lets neighbours be filled in that colour.
pub(super) struct Prospects<const N: usize> {
    /// A stone here kills its neighbour in the direction.
    pub killers: ByDirection<N>,
    /// A stone here captures its neighbours in the direction and in the next one.
    pub captors: ByDirection<N>,
}

impl<const N: usize> Prospects<N> {
    /// The cells whose stone lets the neighbour in `direction` be filled.
    #[inline(always)]
    pub fn fillers(&self, direction: usize) -> Bits<N> {
        self.killers[direction] | self.captors[direction] | self.captors[(direction + 5) % 6]
    }
}

/// The index of the neighbour in `direction`, which must be on the board.
#[inline]
pub(super) fn neighbor<const N: usize>(
    geometry: &Geometry<N>,
    cell: usize,
    direction: usize,
) -> usize {
    let (columns, rows) = crate::game::Cell::STEPS[direction];
    cell.wrapping_add_signed(rows * geometry.size.width() as isize + columns)
}
