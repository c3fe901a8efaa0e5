//! The solver: parallel focused depth-first proof-number search, ordered by the network.
//!
//! The network only chooses where to look. Every answer is a proof, whatever its weights.

mod estimate;
mod judge;
mod key;
mod node;
mod run;
mod shared;
mod table;
#[cfg(test)]
mod tests;
mod worker;

use std::any::Any;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use rayon::ThreadPool;

use crate::board::{Board, Geometry, with_words};
use crate::game::{Cell, Color, Position};
use crate::net::Network;
use run::Run;
use shared::Shared;
use table::Table;

/// Where one call runs, and when it gives up.
#[derive(Clone, Copy)]
pub(crate) struct Limits<'a> {
    /// All its threads search. The calling thread must not be one of them.
    pub pool: &'a ThreadPool,
    pub stop: &'a AtomicBool,
    pub deadline: Option<Instant>,
    pub nodes: Option<u64>,
}

impl Limits<'_> {
    fn are_reached(&self, nodes: u64) -> bool {
        self.stop.load(Ordering::Relaxed)
            || self.nodes.is_some_and(|limit| nodes >= limit)
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Wanted {
    /// The winner, and one winning move if that is the mover.
    Winner,
    /// The winner and every winning move, inferior ones included.
    EveryMove,
}

/// The state of the mover's moves while the solver runs.
#[derive(Clone, Debug)]
pub(crate) struct Progress {
    pub nodes: u64,
    pub won: Vec<Cell>,
    pub lost: Vec<Cell>,
    /// The moves that may still need a search.
    pub open: Vec<Cell>,
}

/// What the solver has proved of a position.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Solution {
    /// The winner with best play: `None` if a limit came first.
    pub winner: Option<Color>,
    /// The moves proved to win, in row order. A finished game has none.
    pub winning_moves: Vec<Cell>,
    /// The moves proved neither to win nor to lose.
    pub unsettled: Vec<Cell>,
    /// Best play from both sides, up to where the winner's connections speak for themselves.
    pub pv: Vec<Cell>,
    /// The positions that were examined.
    pub nodes: u64,
}

/// A solver that keeps its proofs from call to call.
pub(crate) struct Solver {
    network: Arc<Network>,
    bytes: usize,
    /// The `Table<N>` of the last call. A board that needs another word count replaces it.
    table: Box<dyn Any + Send + Sync>,
}

impl Solver {
    /// Memory is taken as it is used, up to `bytes` for the table and the threads' scratch space.
    pub fn new(network: Arc<Network>, bytes: usize) -> Solver {
        Solver { network, bytes, table: Box::new(()) }
    }

    /// Solves a position as it stands. `report` runs on the calling thread every 10 ms.
    pub fn solve(
        &mut self,
        position: &Position,
        wanted: Wanted,
        limits: &Limits,
        report: &mut dyn FnMut(&Progress),
    ) -> Solution {
        if let Some(winner) = position.winner() {
            Solution { winner: Some(winner), ..Solution::default() }
        } else if position.size().area() <= 64 {
            self.solve_in::<1>(position, wanted, limits, report)
        } else {
            with_words!(position.size(), N => self.solve_in::<N>(position, wanted, limits, report))
        }
    }

    fn solve_in<const N: usize>(
        &mut self,
        position: &Position,
        wanted: Wanted,
        limits: &Limits,
        report: &mut dyn FnMut(&Progress),
    ) -> Solution {
        if !self.table.is::<Table<N>>() {
            let scratch = limits.pool.current_num_threads() * judge::SCRATCH_BYTES;
            self.table = Box::new(Table::<N>::new(self.bytes - scratch.min(self.bytes / 2)));
        }
        let shared = Shared::new(
            self.table.downcast_ref().expect("it was just made"),
            position.size(),
            limits,
        );
        let (geometry, board) = (Geometry::new(position.size()), Board::from_position(position));
        Run::<N>::new(&shared, &self.network, geometry, board, report).solve(wanted)
    }
}
