//! Files that appear whole or not at all, and the shards that split work between machines.

mod shard;
mod whole;

pub(crate) use shard::Shard;
pub(crate) use whole::{FileError, write_whole};
