//! Game records: SGF in its dialects, links, HexWiki's diagrams, and typed move lists.
//!
//! Every format reads into one [`Record`], in our own terms: Black moves first, and each swap has
//! its true meaning. docs/records.md lists what is read and written.

mod diagram;
mod encoding;
mod error;
mod foreign;
mod graft;
mod link;
mod list_file;
mod move_list;
mod node;
mod prose;
mod reader;
mod sgf;
#[cfg(test)]
mod tests;
mod text;
mod tree;

pub use error::RecordError;
pub(crate) use link::write_hexworld;
pub(crate) use move_list::{play_move_list, read_cells, read_move_list, write_move_list};
pub(crate) use node::Node;
pub use reader::RecordReader;
pub use tree::Record;
pub(crate) use tree::{NodeId, OPENING};
