//! The JSON service of docs/api.md, and what it shares with the command line.

mod chosen;
mod fields;
mod jobs;
mod knowledge;
mod queue;
mod results;
mod server;
mod tree;

pub(crate) use chosen::{Chosen, Place, only_game};
pub(crate) use results::{Analysed, Reviewed, Shown, Solved};
pub(crate) use server::serve;
