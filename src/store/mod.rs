//! Files that appear whole or not at all, version headers, and the shards that split up work.

mod binary;
mod file;
mod shard;
#[cfg(feature = "cli")]
mod whole;

pub(crate) use binary::{ByteReader, Format, FormatError};
pub(crate) use file::{FileError, read_at_most};
pub(crate) use shard::Shard;
#[cfg(feature = "cli")]
pub(crate) use whole::{check_writable, write_whole};
