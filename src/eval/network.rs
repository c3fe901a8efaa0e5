//! Guesses with the network.

use super::Guesser;
use crate::board::{Board, Geometry};
use crate::net::{Inference, Output};

impl<const N: usize> Guesser<N> for Inference {
    /// Half of all positions are seen upside down, so that the network's errors do not line up.
    fn guess(&mut self, geometry: &Geometry<N>, board: &Board<N>, dice: u64) -> Output<'_> {
        self.evaluate_turned(geometry, board, dice & 1 == 1)
    }
}
