//! Edge templates: room in which a stone reaches its edge even if the opponent moves first.
//!
//! They are those that H-search misses or is slow to find. The tests prove each by plain search.

use crate::board::{Bits, Geometry};
use crate::game::{Cell, Color};

/// The stone is `O`, its room `+`, a stone that must be there already `X`, and the edge lies under
/// the last row. Each also holds mirrored.
pub(super) const PICTURES: &[&str] = &[
    "
      O +
     + + +
    + + + +",
    "
      + O +
     + + + +
    + + . + +",
    "
         O +
      + + + + +
     + + + + + +
    + + + + + + +",
    "
         + O +
      + + + + + +
     + + + . + + +
    + + + + + + + +",
    // Ladder escapes, for a ladder that comes from the left.
    "
        X +
     + + + + +
    O + + + + +
     + + + + + +",
    "
        + X
     + + + + +
    O + + + + +
     + + + + + +",
    "
     + X
    O + + +
     + + + +
    + + + + +",
    "
     + + X
    O + + + +
     + + + + +
    + + + + + +",
    "
       + X +
    O + + + + +
     + + + + + +
    + + + + + + +",
    "
     + + X +
    O + + + + +
     + + . + + +
    + + + + + + +",
    "
     O + +
      + + X +
     + + + + +
    + + + + + +",
    "
     O + + +
      + + + X +
     + + + + + +
    + + + + + + +",
];

/// A template on the board.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Placement<const N: usize> {
    /// Which of the colour's two edges it reaches.
    pub edge: usize,
    pub stone: usize,
    pub helpers: Bits<N>,
    pub room: Bits<N>,
}

/// The cells of a picture that bear `mark`: half columns from the left, and rows from the edge.
fn marked(picture: &str, mark: char) -> Vec<(isize, usize)> {
    let rows = picture.lines().rev().enumerate();
    rows.flat_map(|(row, line)| line.match_indices(mark).map(move |(at, _)| (at as isize, row)))
        .collect()
}

/// Each of `pictures` wherever it fits along the edges of `color`.
pub(super) fn placements<const N: usize>(
    geometry: &Geometry<N>,
    color: Color,
    pictures: &[&str],
) -> Vec<Placement<N>> {
    let size = geometry.size;
    let upright = if color == Color::Black { size } else { size.mirrored() };
    let mut placements = Vec::new();
    for picture in pictures {
        let [stone, helpers, room] = ['O', 'X', '+'].map(|mark| marked(picture, mark));
        let (stone_place, stone_row) = (stone[0].0, stone[0].1 as isize);
        for (mirror, edge) in [(1, 0), (1, 1), (-1, 0), (-1, 1)] {
            for stone_column in 0..upright.width() as isize {
                let index = |&(place, row): &(isize, usize)| {
                    let column = stone_column
                        + (mirror * (place - stone_place) + stone_row - row as isize) / 2;
                    let cell = Cell::new(usize::try_from(column).ok()?, row)?;
                    let cell = upright.contains(cell).then_some(cell)?;
                    let cell = if edge == 0 { cell } else { upright.half_turn(cell) };
                    Some(size.index(if color == Color::Black { cell } else { cell.mirrored() }))
                };
                let cells = |shape: &[_]| shape.iter().map(index).collect::<Option<Bits<N>>>();
                if let (Some(stone), Some(helpers), Some(room)) =
                    (index(&stone[0]), cells(&helpers), cells(&room))
                {
                    placements.push(Placement { edge, stone, helpers, room });
                }
            }
        }
    }
    placements
}
