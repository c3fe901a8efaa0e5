//! Evaluates a node: the connections of both colours, and a score for each move.
//!
//! The network knows which moves win, but not which win soonest. The current through a cell, with
//! the connections as resistors, leans towards the moves that end the game.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use crate::board::{Bits, Board, Geometry};
use crate::knowledge::{Circuit, Contest, Effort, Proof, Prover};
use crate::net::{Inference, Network};

/// A move's score is its logit and the logarithm of its current, by these weights.
const POLICY_WEIGHT: f32 = 1.0;
const CURRENT_WEIGHT: f32 = 3.0;

const WORK_BUDGET: u32 = 1_000_000;

/// See [`Effort::span`]. The long one pays only for the threats against a mover who is lost: other
/// searches seldom prove anything, and serve to order the moves.
const LONG_SPAN: u16 = 12;
const SHORT_SPAN: u16 = 1;

/// The effort of a long search, whose lists may take `bytes`.
pub(super) fn long_effort(bytes: usize, stop: &AtomicBool) -> Effort<'_> {
    Effort { work: WORK_BUDGET, span: LONG_SPAN, bytes, stop }
}

pub(super) fn short(effort: Effort) -> Effort {
    Effort { span: SHORT_SPAN, ..effort }
}

pub(super) struct Judge<const N: usize> {
    pub prover: Prover<N>,
    /// That of all its searches for connections.
    pub work: u64,
    inference: Inference,
    circuit: Circuit,
    currents: Vec<f32>,
    /// By cell: first the logits, and then the scores.
    scores: Vec<f32>,
}

impl<const N: usize> Judge<N> {
    pub fn new(geometry: &Geometry<N>, network: Arc<Network>) -> Self {
        Judge {
            prover: Prover::new(geometry.clone()),
            work: 0,
            inference: Inference::new(network, geometry.size),
            circuit: Circuit::default(),
            currents: vec![0.0; geometry.size.area()],
            scores: vec![0.0; geometry.size.area()],
        }
    }

    /// The network's log odds that the mover wins. Its logits wait for [`Judge::scores`].
    pub fn odds(&mut self, board: &Board<N>) -> f32 {
        // The network cannot see a dead cell as both colours.
        let mut seen = *board;
        seen.stones[board.to_move] -= board.stones[board.to_move.opponent()];
        let output = self.inference.evaluate(&self.prover.patterns.geometry, &seen);
        self.scores.copy_from_slice(output.logits);
        let value = output.value.clamp(-0.9999, 0.9999);
        libm::logf((1.0 + value) / (1.0 - value))
    }

    /// Searches the mover's connections for a win.
    pub fn find_win(&mut self, board: &Board<N>, effort: Effort) -> Option<Proof<N>> {
        let proof = self.prover.find_win(board, short(effort));
        self.work += u64::from(self.prover.connections.work());
        proof
    }

    /// Searches the opponent's connections, and adds to the threats.
    pub fn find_threats(
        &mut self,
        board: &Board<N>,
        contest: &mut Contest<N>,
        effort: Effort,
    ) -> Option<Proof<N>> {
        let proof = self.prover.find_threats(board, contest, effort);
        self.work += u64::from(self.prover.connections.work());
        proof
    }

    /// Adds the currents of the last search, to those of the one before unless it `is_first`.
    pub fn measure(&mut self, is_first: bool) {
        if is_first {
            self.currents.fill(0.0);
        }
        self.circuit.measure(&self.prover.connections, &mut self.currents);
    }

    /// The scores of `moves`, by cell, on the board that was just valued and examined.
    pub fn scores(&mut self, moves: Bits<N>) -> &[f32] {
        for cell in moves {
            let current = libm::logf(self.currents[cell] + 1e-3);
            self.scores[cell] = POLICY_WEIGHT * self.scores[cell] + CURRENT_WEIGHT * current;
        }
        &self.scores
    }
}
