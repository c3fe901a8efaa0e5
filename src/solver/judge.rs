//! Evaluates a node: the connections of both colours, and a score for each move.
//!
//! The network finds a winner's shortest way. A loser's moves are best refuted in the order of the
//! current through them, with the connections as resistors.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use crate::board::{Bits, Board, Geometry};
use crate::knowledge::{Circuit, Contest, Descent, Effort, Proof, Prover};
use crate::net::{Inference, Network};

/// A move scores its logit and the logarithm of its current. That counts this much for each unit of
/// log odds against the mover, up to a limit.
const CURRENT_WEIGHT: f32 = 1.5;
const MOST_CURRENT_WEIGHT: f32 = 6.0;

const WORK_BUDGET: u32 = 1_000_000;

/// See [`Effort::span`]. The long one pays only at costly nodes, and the usual one only for the
/// threats against a likely loser. Other searches seldom prove anything.
const LONG_SPAN: u16 = 14;
const USUAL_SPAN: u16 = 7;
const SHORT_SPAN: u16 = 1;

/// The effort of a long search, whose lists may take `bytes`.
pub(super) fn long_effort(bytes: usize, stop: &AtomicBool) -> Effort<'_> {
    Effort { work: WORK_BUDGET, span: LONG_SPAN, bytes, descent: Descent::Founder, stop }
}

pub(super) fn usual(effort: Effort) -> Effort {
    Effort { span: USUAL_SPAN, descent: Descent::Heir, ..effort }
}

pub(super) fn short(effort: Effort) -> Effort {
    Effort { span: SHORT_SPAN, descent: Descent::Apart, ..effort }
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

    pub fn begin_node(&mut self) {
        self.currents.fill(0.0);
        self.scores.fill(0.0);
    }

    /// The network's log odds that the mover wins, which are further from 0 the easier the proof.
    /// Its logits wait for [`Judge::scores`].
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

    /// Adds the currents of the last search, if they count at the mover's log odds.
    pub fn measure(&mut self, odds: f32) {
        if odds < 0.0 {
            self.circuit.measure(&self.prover.connections, &mut self.currents);
        }
    }

    /// The scores of `moves`, by cell, from all that was found of the node.
    pub fn scores(&mut self, moves: Bits<N>, odds: f32) -> &[f32] {
        if odds < 0.0 {
            let weight = (-odds * CURRENT_WEIGHT).min(MOST_CURRENT_WEIGHT);
            for cell in moves {
                self.scores[cell] += weight * libm::logf(self.currents[cell] + 1e-3);
            }
        }
        &self.scores
    }
}
