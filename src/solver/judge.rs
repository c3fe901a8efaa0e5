//! The first look at a node: the connections of both colours, and a score for each move.
//!
//! The network knows which moves win, but not which win soonest. The current through a cell, with
//! the connections as resistors, leans towards the moves that end the game.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::estimate::Ranking;
use crate::board::{Bits, Board, Geometry};
use crate::knowledge::{Circuit, Contest, Effort, Proof, Prover};
use crate::net::{Inference, Network};

/// A move's score is its logit and the logarithm of its current, by these weights.
const POLICY_WEIGHT: f32 = 1.0;
const CURRENT_WEIGHT: f32 = 4.0;

const WORK_BUDGET: u32 = 1_000_000;
/// See [`Effort::span`].
const SPAN: u16 = 8;

pub(super) struct Judge<'a, const N: usize> {
    pub prover: Prover<N>,
    pub effort: Effort<'a>,
    inference: Inference,
    circuit: Circuit,
    /// By cell: first the currents, and then the scores.
    scores: Vec<f32>,
}

impl<'a, const N: usize> Judge<'a, N> {
    pub fn new(geometry: &Geometry<N>, network: Arc<Network>, stop: &'a AtomicBool) -> Self {
        Judge {
            prover: Prover::new(geometry.clone()),
            effort: Effort { work: WORK_BUDGET, span: SPAN, stop },
            inference: Inference::new(network, geometry.size),
            circuit: Circuit::default(),
            scores: vec![0.0; geometry.size.area()],
        }
    }

    /// Searches the connections of both colours, the likely winner's first, and adds to the
    /// threats. Returns a proof if they settle the position.
    pub fn examine(
        &mut self,
        board: &Board<N>,
        contest: &mut Contest<N>,
        seems_won: bool,
    ) -> Option<Proof<N>> {
        self.scores.fill(0.0);
        [seems_won, !seems_won].into_iter().find_map(|is_mover| {
            let proof = if is_mover {
                self.prover.find_win(board, self.effort)
            } else {
                self.prover.find_threats(board, contest, self.effort)
            };
            if proof.is_none() {
                self.circuit.measure(&self.prover.connections, &mut self.scores);
            }
            proof
        })
    }

    /// Ranks `moves` on the board that was just examined.
    pub fn rank(&mut self, board: &Board<N>, moves: Bits<N>) -> Ranking {
        // The network cannot see a dead cell as both colours.
        let mut seen = *board;
        seen.stones[board.to_move] -= board.stones[board.to_move.opponent()];
        let output = self.inference.evaluate(&self.prover.frame.geometry, &seen);
        for cell in moves {
            let current = (self.scores[cell] + 1e-3).ln();
            self.scores[cell] = POLICY_WEIGHT * output.logits[cell] + CURRENT_WEIGHT * current;
        }
        let value = output.value.clamp(-0.9999, 0.9999);
        Ranking::new(((1.0 + value) / (1.0 - value)).ln(), &self.scores, moves)
    }
}
