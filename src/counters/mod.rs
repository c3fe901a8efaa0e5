//! The counter game (USAJMO 2014, problem 5), on an unbounded grid of hexagons. A puts counters on
//! two adjacent empty cells, B takes any one away, and A wins with `k` counters in a line.
//!
//! The searches (`window`, `marking`) find proofs, and `check` verifies them by the rules alone.

mod advice;
mod check;
mod game;
mod grid;
mod marking;
mod window;

pub(crate) use advice::{Adviser, Reason};
pub(crate) use game::{Game, Move, Side};
pub(crate) use grid::{Cell, Grid};
pub(crate) use marking::Marking;

use check::{Flaw, Round};
use window::Window;

/// Who wins and why, as the checker has confirmed it.
pub(crate) enum Winner {
    /// A wins without leaving a window of these columns and rows.
    AWins { window: [i64; 2], games: usize, longest: Vec<Round> },
    /// B holds for ever by taking the marked counter.
    BHolds(Marking),
}

/// Why there is no proof.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ProofError {
    #[error("the search found neither a marking for B nor a strategy for A")]
    NotFound,
    #[error("the checker rejected the proof: {0}")]
    Rejected(#[from] Flaw),
}

/// Finds out who wins when A needs `k` in a line, and checks the proof.
pub(crate) fn prove(k: usize) -> Result<Winner, ProofError> {
    if let Some(marking) = Marking::find(k) {
        check::marking(&marking, k)?;
        return Ok(Winner::BHolds(marking));
    }
    let window = Window::solve(k).ok_or(ProofError::NotFound)?;
    let replay = check::strategy(&window.strategy(), &Grid::default(), k)?;
    Ok(Winner::AWins { window: window.size(), games: replay.games, longest: replay.longest })
}
