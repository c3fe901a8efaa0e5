//! The half turn, the one symmetry of every Hex board.

use std::array::from_fn;

use crate::board::{Bits, Geometry};

pub(crate) fn half_turn<const N: usize>(geometry: &Geometry<N>, cells: Bits<N>) -> Bits<N> {
    let spare = 64 * N - geometry.size.area();
    let reversed = |word: usize| if word < N { cells.0[N - 1 - word].reverse_bits() } else { 0 };
    Bits(from_fn(|word| reversed(word + spare / 64))).shifted_down(spare % 64)
}
