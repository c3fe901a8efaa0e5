//! The bridges of a position, found once for all the sets of cells that the input planes grow.

use crate::board::{Bits, Geometry};

pub(super) struct Bridges<const N: usize> {
    /// For each of three directions, how far a bridge reaches in cell indices, and the lower ends
    /// of those whose two carrier cells are empty.
    directions: [(usize, Bits<N>); 3],
}

impl<const N: usize> Bridges<N> {
    #[inline(always)]
    pub fn new(geometry: &Geometry<N>, empty: Bits<N>) -> Self {
        let lower_ends = |one, other| {
            geometry.step(geometry.step(geometry.all, one) & empty, other)
                & geometry.step(geometry.step(geometry.all, other) & empty, one)
        };
        let width = geometry.size.width();
        let directions = [
            (2 * width - 1, lower_ends(1, 2)),
            (width + 1, lower_ends(2, 3)),
            // A narrower board has no such bridge.
            (width.saturating_sub(2), lower_ends(0, 1)),
        ];
        Bridges { directions }
    }

    /// The far ends of the bridges that start on `cells`.
    #[inline(always)]
    pub fn far_ends(&self, cells: Bits<N>) -> Bits<N> {
        let mut ends = Bits::EMPTY;
        for (reach, lower_ends) in self.directions {
            ends |= cells.shifted_down(reach) & lower_ends | (cells & lower_ends).shifted_up(reach);
        }
        ends
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;
    use crate::game::Size;

    #[test]
    fn a_far_end_is_a_cell_that_shares_two_empty_neighbours_and_is_no_neighbour() {
        let random = &mut Xoshiro256PlusPlus::seed_from_u64(1);
        for width in (1..=12).chain([31, 32]) {
            for height in [1, 2, 3, 8] {
                let size = Size::new(width, height).unwrap();
                let geometry = Geometry::<4>::new(size);
                let empty = (0..size.area()).filter(|_| random.random_bool(0.7)).collect();
                let bridges = Bridges::new(&geometry, empty);
                let around = |cell| geometry.spread(Bits::single(cell));
                for start in geometry.all {
                    let wanted: Bits<4> = (geometry.all - around(start))
                        .into_iter()
                        .filter(|&end| (around(start) & around(end) & empty).len() == 2)
                        .collect();
                    assert_eq!(bridges.far_ends(Bits::single(start)), wanted, "{start} of {size}");
                }
            }
        }
    }
}
