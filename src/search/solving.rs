//! The seam between the tree and the solver, and how a thread's time is shared between them.

use std::sync::atomic::AtomicBool;

use super::{Finding, Proven};

/// One thread's way to the solver and its table. Paths are as for an
/// [`Evaluator`](super::Evaluator), and end at unfinished positions.
pub(crate) trait SolverLink: Send + Sync {
    /// What the table knows, if it proves the position or refutes some of its moves.
    fn recall(&self, path: &[u16]) -> Option<Finding>;

    /// Takes a proof of the tree's.
    fn record(&self, path: &[u16], proven: Proven, visits: u64);

    fn begin(&mut self, path: &[u16]);

    /// Moves by one node, or back out once it `must_end`. Returns what that cost, in visits, or
    /// `None` when it has ended.
    fn advance(&mut self, must_end: bool, stop: &AtomicBool) -> Option<f32>;
}

/// How much of a search goes to the solver.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SolverUse {
    /// Of the time, and below 1.
    pub share: f64,
    /// How far from 0 a node's value must be to get all of that share.
    pub least_imbalance: f32,
}

/// A node's share grows from nothing at this part of the least imbalance.
const FIRST_TILT: f32 = 0.6;

impl SolverUse {
    pub const NONE: SolverUse = SolverUse { share: 0.0, least_imbalance: 1.0 };

    /// The solver's time, in visits, that one visit through a node of this value earns.
    pub(super) fn earnings(self, value: f32) -> f32 {
        let tilt = if value.abs() < self.least_imbalance {
            value.abs() / self.least_imbalance
        } else {
            1.0
        };
        let share = self.share as f32 * ((tilt - FIRST_TILT) / (1.0 - FIRST_TILT)).max(0.0).powi(2);
        share / (1.0 - share)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_share_grows_with_the_tilt_to_either_side() {
        let solver = SolverUse { share: 0.5, least_imbalance: 0.9 };
        let earnings = [0.5, -0.7, 0.8, -0.9, 1.0].map(|value| solver.earnings(value));
        assert!(earnings[..4].is_sorted_by(|a, b| a < b), "{earnings:?}");
        assert_eq!([earnings[0], earnings[3], earnings[4]], [0.0, 1.0, 1.0]);
        assert_eq!(SolverUse { least_imbalance: 0.0, ..solver }.earnings(0.0), 1.0);
    }
}
