//! What can be proved about a position without searching its moves: inferior cells, virtual
//! connections and the mustplay.
//!
//! The tree search asks [`Knowledge`]; the solver uses its parts; the functions on a
//! [`Position`](crate::Position) serve people.

mod argument;
mod connections;
mod fill;
mod finish;
mod inferior;
mod learned;
mod proof;
mod prover;
mod regions;
mod report;
mod rings;
mod symmetry;
mod templates;
#[cfg(test)]
pub(crate) mod tests;

use std::sync::atomic::AtomicBool;

use crate::board::{Bits, Board, Geometry};
pub(crate) use argument::{Arguer, FactId};
pub(crate) use connections::{Circuit, Descent, Effort};
pub(crate) use fill::Filled;
pub(crate) use proof::{Contest, Proof, Threats};
pub(crate) use prover::Prover;
pub(crate) use report::{
    End, Inferior, Strength, connected_ends, connections_between, inferior_cells, mustplay,
    winning_connection,
};
pub(crate) use rings::Patterns;
pub(crate) use symmetry::half_turn;

/// A work budget for [`Knowledge::examine`] that is seldom reached up to 13x13.
pub(crate) const DEFAULT_WORK_BUDGET: u32 = 200_000;

/// See [`Effort::span`].
const SPAN: u16 = 3;
/// See [`Effort::bytes`].
pub(crate) const CONNECTION_BYTES: usize = 1280 << 10;

/// What is known of a position, for the mover. `plies` bounds the moves left until the winner's
/// chain is whole, within the `carrier`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict<const N: usize> {
    /// `cell` wins on the real board; `plies` is 1 exactly if it completes the chain.
    Won {
        cell: usize,
        plies: u16,
        carrier: Bits<N>,
    },
    Lost {
        plies: u16,
        carrier: Bits<N>,
    },
    /// The moves worth trying: at least one, and a winning one if there is any. `threats` has the
    /// carriers that rule out others.
    Open {
        moves: Bits<N>,
        threats: Bits<N>,
    },
}

impl<const N: usize> Verdict<N> {
    /// That of a proof on the real board.
    pub fn of(geometry: &Geometry<N>, board: &Board<N>, proof: Proof<N>) -> Self {
        let carrier = proof.carrier;
        match proof.winning_move(geometry, board) {
            Some(cell) => {
                let plies = 1 + plies_to_answer(carrier - Bits::single(cell));
                Verdict::Won { cell, plies, carrier }
            }
            None => Verdict::Lost { plies: plies_to_answer(carrier), carrier },
        }
    }

    fn open(contest: &Contest<N>) -> Self {
        Verdict::Open { moves: contest.moves(), threats: contest.threats.union }
    }
}

/// One thread's scratch space for one board size. Its methods take boards without a winner.
pub(crate) struct Knowledge<const N: usize> {
    prover: Prover<N>,
}

impl<const N: usize> Knowledge<N> {
    pub fn new(geometry: Geometry<N>) -> Self {
        Knowledge { prover: Prover::new(geometry) }
    }

    /// What the rules alone say: an immediate win, or a forced block.
    pub fn tactics(&self, board: &Board<N>) -> Verdict<N> {
        let geometry = &self.prover.patterns.geometry;
        let joining = |color| proof::joining_cells(geometry, board, color).unwrap_or_default();
        if let Some(cell) = joining(board.to_move).first() {
            return Verdict::Won { cell, plies: 1, carrier: Bits::single(cell) };
        }
        let threats = joining(board.to_move.opponent());
        match threats.len() {
            0 => Verdict::Open { moves: board.empty(geometry), threats },
            1 => Verdict::Open { moves: threats, threats },
            _ => Verdict::Lost { plies: 2, carrier: threats },
        }
    }

    /// Immediate wins, forced blocks, fill-in and inferior cells.
    pub fn without_connections(&mut self, board: &Board<N>) -> Verdict<N> {
        let patterns = &self.prover.patterns;
        let filled = patterns.fill(*board);
        match patterns.contest(&filled.board) {
            Ok(contest) => Verdict::open(&contest),
            Err(proof) => {
                self.verdict(board, self.prover.patterns.real_proof(board, &filled, proof))
            }
        }
    }

    /// Adds the connections of both colours and the mustplay. Its open moves
    /// are among those of [`Knowledge::without_connections`].
    pub fn examine(&mut self, board: &Board<N>, work_budget: u32, stop: &AtomicBool) -> Verdict<N> {
        match self.prove(board, work_budget, stop) {
            Ok(contest) => Verdict::open(&contest),
            Err(proof) => self.verdict(board, proof),
        }
    }

    /// The carrier of a loss, once refutations within `threats` have ruled out every open move.
    pub fn losing_carrier(&self, board: &Board<N>, threats: Bits<N>) -> Bits<N> {
        let patterns = &self.prover.patterns;
        let filled = patterns.fill(*board);
        let threats = threats & filled.board.empty(&patterns.geometry);
        let carrier = patterns.with_killers(&patterns.choices(&filled.board), threats, threats);
        patterns.unfill(board, &filled, board.to_move.opponent(), carrier)
    }

    fn geometry(&self) -> &Geometry<N> {
        &self.prover.patterns.geometry
    }

    /// What is left of the game, or a proof on the real board.
    fn prove(
        &mut self,
        board: &Board<N>,
        work: u32,
        stop: &AtomicBool,
    ) -> Result<Contest<N>, Proof<N>> {
        let filled = self.prover.patterns.fill(*board);
        let outcome = self.prover.patterns.contest(&filled.board).and_then(|mut contest| {
            let effort = Effort::new(work / 2, SPAN, CONNECTION_BYTES, stop);
            let proof = self.prover.find_win(&filled.board, effort).or_else(|| {
                let work = work.saturating_sub(self.prover.connections.work());
                let effort = Effort { work, ..effort };
                self.prover.find_threats(&filled.board, &mut contest, effort)
            });
            proof.map_or(Ok(contest), Err)
        });
        outcome.map_err(|proof| self.prover.patterns.real_proof(board, &filled, proof))
    }

    fn verdict(&self, board: &Board<N>, proof: Proof<N>) -> Verdict<N> {
        Verdict::of(self.geometry(), board, proof)
    }
}

/// A bound on the plies that it takes to win within `carrier`, moving second. The winner needs half
/// its cells at most, since a move elsewhere can be answered as if it had been inside.
fn plies_to_answer<const N: usize>(carrier: Bits<N>) -> u16 {
    (carrier.len() / 2 * 2) as u16
}
