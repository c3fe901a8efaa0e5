//! Files that appear whole or not at all, files that only grow, version headers, and the shards that split up work.

mod binary;
mod file;
mod log;
mod shard;
#[cfg(feature = "cli")]
mod whole;

pub(crate) use binary::{ByteReader, Format, FormatError};
#[cfg(feature = "cli")]
pub(crate) use file::read_typed;
pub(crate) use file::{FileError, read_at_most};
pub(crate) use log::{Log, frame};
pub(crate) use shard::Shard;
#[cfg(feature = "cli")]
pub(crate) use whole::{check_writable, is_one_file, is_part_file, write_whole, write_whole_with};
