//! Positions as the solver knows them: filled, and turned half round if that makes them sort first.

use crate::board::{Bits, Board, Geometry};
use crate::game::ByColor;
use crate::knowledge::{Filled, Patterns, Proof, half_turn};

/// A real board together with the one that stands for it in the search.
#[derive(Clone, Copy)]
pub(super) struct Reduced<const N: usize> {
    pub real: Board<N>,
    pub filled: Filled<N>,
    /// The filled board, or its half turn.
    pub key: Board<N>,
    pub hash: u64,
    pub is_turned: bool,
}

impl<const N: usize> Reduced<N> {
    pub fn new(patterns: &Patterns<N>, real: Board<N>) -> Self {
        let geometry = &patterns.geometry;
        let filled = patterns.fill(real);
        let stones = filled.board.stones;
        let turned = ByColor(stones.0.map(|cells| half_turn(geometry, cells)));
        let is_turned = turned.0.map(|cells| cells.0) < stones.0.map(|cells| cells.0);
        let key = Board { stones: if is_turned { turned } else { stones }, ..real };
        Reduced { real, filled, key, hash: key.key(geometry), is_turned }
    }

    /// Stands for a board that is a key already.
    pub fn of_key(geometry: &Geometry<N>, key: Board<N>) -> Self {
        let filled = Filled { board: key, captured: ByColor::default() };
        Reduced { real: key, filled, key, hash: key.key(geometry), is_turned: false }
    }

    /// Takes cells from the key's board to the real one, or back.
    pub fn orient(&self, geometry: &Geometry<N>, cells: Bits<N>) -> Bits<N> {
        if self.is_turned { half_turn(geometry, cells) } else { cells }
    }

    pub fn orient_cell(&self, geometry: &Geometry<N>, cell: usize) -> usize {
        if self.is_turned { geometry.size.area() - 1 - cell } else { cell }
    }

    /// Takes a proof from the key's board to the filled one, or back.
    pub fn orient_proof(&self, geometry: &Geometry<N>, proof: Proof<N>) -> Proof<N> {
        let key = proof.key.map(|cell| self.orient_cell(geometry, cell));
        Proof { carrier: self.orient(geometry, proof.carrier), key, ..proof }
    }

    /// Takes a proof from the key's board to the real one.
    pub fn real_proof(&self, patterns: &Patterns<N>, proof: Proof<N>) -> Proof<N> {
        patterns.real_proof(&self.real, &self.filled, self.orient_proof(&patterns.geometry, proof))
    }

    /// The carrier on the real board of a proof on the key's.
    pub fn real_carrier(&self, patterns: &Patterns<N>, proof: Proof<N>) -> Bits<N> {
        let carrier = self.orient(&patterns.geometry, proof.carrier);
        patterns.unfill(&self.real, &self.filled, proof.winner, carrier)
    }
}
