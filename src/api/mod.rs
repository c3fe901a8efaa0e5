//! The JSON service of docs/api.md, and what it shares with the command line.

mod chosen;
mod fields;
mod jobs;
mod knowledge;
#[cfg(feature = "cli")]
mod queue;
mod results;
#[cfg(feature = "cli")]
mod server;
mod service;
mod tree;

pub(crate) use chosen::{Chosen, Place, only_game};
pub(crate) use results::{Analysed, Reviewed, Shown, Solved};
#[cfg(feature = "cli")]
pub(crate) use server::serve;
pub(crate) use service::MOST_REQUEST_BYTES;
pub use service::Service;
pub(crate) use tree::Tree;
