//! Edge templates: room in which a stone reaches its edge even if the opponent moves first.
//!
//! The tests prove each one by plain search.

use crate::board::{Bits, Geometry};
use crate::game::{Cell, Color};

/// The stone is `O`, its room `+`, and the edge lies under the last row. Each also holds mirrored.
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
];

/// A template on the board.
pub(super) struct Placement<const N: usize> {
    /// Which of the colour's two edges it reaches.
    pub edge: usize,
    pub stone: usize,
    pub room: Bits<N>,
}

/// The cells of a picture, the stone first: half columns right of the stone, and rows from the edge.
pub(super) fn cells_of(picture: &str) -> Vec<(isize, usize)> {
    let mut cells = Vec::new();
    for (row, line) in picture.lines().rev().enumerate() {
        for (place, mark) in line.char_indices() {
            match mark {
                'O' => cells.insert(0, (place as isize, row)),
                '+' => cells.push((place as isize, row)),
                _ => {}
            }
        }
    }
    let stone = cells[0].0;
    cells.into_iter().map(|(place, row)| (place - stone, row)).collect()
}

/// Every template wherever it fits along the edges of `color`.
pub(super) fn placements<const N: usize>(
    geometry: &Geometry<N>,
    color: Color,
) -> Vec<Placement<N>> {
    let size = geometry.size;
    let upright = if color == Color::Black { size } else { size.mirrored() };
    let mut placements = Vec::new();
    for picture in PICTURES {
        let shape = cells_of(picture);
        let stone_row = shape[0].1 as isize;
        for (mirror, edge) in [(1, 0), (1, 1), (-1, 0), (-1, 1)] {
            for stone_column in 0..upright.width() as isize {
                let index = |&(place, row): &(isize, usize)| {
                    let column = stone_column + (mirror * place + stone_row - row as isize) / 2;
                    let cell = Cell::new(usize::try_from(column).ok()?, row)?;
                    let cell = upright.contains(cell).then_some(cell)?;
                    let cell = if edge == 0 { cell } else { upright.half_turn(cell) };
                    Some(size.index(if color == Color::Black { cell } else { cell.mirrored() }))
                };
                let room = shape[1..].iter().map(index).collect::<Option<Bits<N>>>();
                if let (Some(stone), Some(room)) = (index(&shape[0]), room) {
                    placements.push(Placement { edge, stone, room });
                }
            }
        }
    }
    placements
}
