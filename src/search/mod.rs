//! Monte Carlo search with PUCT, on one graph of positions that all threads share.
//!
//! The search knows nothing of Hex beyond lists of cell indices: an [`Evaluator`] values its
//! leaves. Every value is that of the player to move at its node, from -1 to 1.

mod arena;
mod cache;
mod evaluator;
mod job;
mod node;
mod proof;
mod report;
mod root;
mod select;
mod solving;
mod tree;
mod value;
mod visiting;
mod worker;

pub(crate) use evaluator::{Evaluator, Scope, score_of};
pub(crate) use job::{Job, Step};
pub(crate) use proof::{Carrier, Finding, Outcome, Proven};
pub use report::{Candidate, Report};
pub(crate) use report::{RootMove, RootView, TRUSTED_SHARE, doubt};
pub(crate) use root::{EvaluatorFactory, Restriction, Search};
pub(crate) use select::Settings;
pub(crate) use solving::{SolverLink, SolverUse};
