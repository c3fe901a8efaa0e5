//! The engine: owns a game, its options and a search tree.

mod error;
mod option_kinds;
mod options;

pub use error::EngineError;
pub use options::Options;

use crate::game::{Cell, Size, mix};

/// Opening number `index` of the series that `seed` names: cells played in turn from Black.
pub(crate) fn even_opening(size: Size, seed: u64, index: u64) -> Vec<Cell> {
    let first = size.cell((mix(mix(seed) ^ index) % size.area() as u64) as usize);
    if size.width().min(size.height()) > 1 { vec![first] } else { Vec::new() }
}

pub(crate) fn thread_pool(threads: usize) -> Result<rayon::ThreadPool, EngineError> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    pool.map_err(|cause| EngineError::new(format!("cannot start {threads} threads: {cause}")))
}
