//! Monte Carlo tree search with PUCT, on one tree that all threads share.
//!
//! The search knows nothing of Hex beyond lists of cell indices: an [`Evaluator`] values its
//! leaves. Every value is that of the player to move at its node, from -1 to 1.

mod arena;
mod cache;
mod evaluator;
mod job;
mod node;
mod report;
mod root;
mod select;
mod tree;
mod worker;

pub(crate) use evaluator::{Evaluator, Examined, Leaf, Outcome, Scope, score_of};
pub(crate) use job::{Job, Step};
pub use report::{Candidate, Report};
pub(crate) use report::{RootMove, RootView, doubt};
pub(crate) use root::{EvaluatorFactory, Restriction, Search};
pub(crate) use select::Settings;
