//! The network's inputs: sixteen planes of one bit, on the board and on a ring round it.
//!
//! | Planes | Cells |
//! |---|---|
//! | 0 to 3 | the mover's stones, the opponent's, empty cells, the board |
//! | 4 to 7 | stones joined to the mover's near and far edge, then to the opponent's |
//! | 8 to 11 | cells linked to those edges by stones and bridges |
//! | 12 to 15 | cells that one more stone would link |
//!
//! The ring holds each edge as stones of its colour. Stored networks depend on all of this: a
//! change needs a new version of the network file.

use super::bridges::Bridges;
use crate::board::{Bits, Board, Geometry, with_words};
use crate::game::{Color, Position, Size};

pub(super) const PLANES: usize = 16;

/// The planes of one cell, a byte of 0 or 1 each.
pub(super) type CellInput = [u8; PLANES];

/// Writes the inputs of the board and its ring, in row order. `half_turn` exchanges each colour's
/// two edges; the caller turns the cells to match.
#[inline(always)]
pub(super) fn encode<const N: usize>(
    geometry: &Geometry<N>,
    board: &Board<N>,
    half_turn: bool,
    grid: &mut [CellInput],
) {
    let (width, height) = (geometry.size.width(), geometry.size.height());
    let stride = width + 2;
    let empty = board.empty(geometry);
    let bridges = Bridges::new(geometry, empty);
    let mut planes = [Bits::EMPTY; PLANES];
    (planes[2], planes[3]) = (empty, geometry.all);

    for (player, color) in [board.to_move, board.to_move.opponent()].into_iter().enumerate() {
        let stones = board.stones[color];
        planes[player] = stones;
        for (side, &edge) in geometry.edges[color].iter().enumerate() {
            let plane = 4 + 2 * player + (side ^ usize::from(half_turn));
            [planes[plane], planes[plane + 4], planes[plane + 8]] =
                links(geometry, &bridges, stones, empty, edge);

            let mut ring = CellInput::default();
            for lit in [player, plane, plane + 4, plane + 8] {
                ring[lit] = 1;
            }
            let (first, step, count) = match color {
                Color::Black => (side * (height + 1) * stride + 1, 1, width),
                Color::White => (stride + side * (width + 1), stride, height),
            };
            grid[first..].iter_mut().step_by(step).take(count).for_each(|cell| *cell = ring);
        }
    }

    // Eight cells at a time: one byte from each plane, and then one bit of each byte for a cell.
    let mut cells =
        grid[stride..].chunks_mut(stride).take(height).flat_map(|row| &mut row[1..=width]);
    for byte in 0..geometry.size.area().div_ceil(8) {
        let bytes = planes.map(|plane| (plane.0[byte / 8] >> (byte % 8 * 8)) as u8);
        for (bit, cell) in (0..8).zip(&mut cells) {
            *cell = bytes.map(|plane| plane >> bit & 1);
        }
    }
}

/// The stones joined to an edge, the cells linked to it, and those that one more stone would link.
/// Bridges may overlap: these are hints, not proofs.
#[inline(always)]
fn links<const N: usize>(
    geometry: &Geometry<N>,
    bridges: &Bridges<N>,
    stones: Bits<N>,
    empty: Bits<N>,
    edge: Bits<N>,
) -> [Bits<N>; 3] {
    let grow = |mut reach: Bits<N>, mut sources: Bits<N>| {
        while !sources.is_empty() {
            let next = (geometry.spread(sources) | bridges.far_ends(sources)) - reach;
            reach |= next;
            sources = next & stones;
        }
        reach & (stones | empty)
    };
    let open = edge & empty;
    let mut seeds = edge;
    for direction in 0..6 {
        seeds |= geometry.step(open, direction) & geometry.step(open, (direction + 1) % 6);
    }
    let linked = grow(seeds, seeds & stones);
    [geometry.flood(edge, stones), linked, grow(linked, linked & empty)]
}

/// The number of cells of a board with its ring.
pub(super) fn grid_area(size: Size) -> usize {
    (size.width() + 2) * (size.height() + 2)
}

/// Appends the trainer's inputs for positions of one size: a little-endian word a cell and a bit a
/// plane, ring included.
pub(crate) fn write_planes(size: Size, positions: &[Position], bytes: &mut Vec<u8>) {
    // Multiplying by this gathers the lowest bits of eight bytes in the highest byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let mut grid = vec![CellInput::default(); grid_area(size)];
    with_words!(size, N => {
        let geometry = Geometry::<N>::new(size);
        for position in positions {
            encode(&geometry, &Board::from_position(position), false, &mut grid);
            let halves = grid.as_flattened().as_chunks().0.iter();
            bytes.extend(halves.map(|&half| (u64::from_le_bytes(half).wrapping_mul(GATHER) >> 56) as u8));
        }
    });
}
