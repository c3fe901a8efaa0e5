//! Files that appear whole or not at all, version headers, and the shards that split up work.

mod binary;
mod shard;
mod whole;

pub(crate) use binary::{ByteReader, Format, FormatError};
pub(crate) use shard::Shard;
pub(crate) use whole::{FileError, check_writable, write_whole};
