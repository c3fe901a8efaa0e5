//! SGF: `syntax` finds the nodes, `origin` tells whose they are, `dialect` says how to take them,
//! `build` plays them into a record, and `write` goes the other way.

mod build;
mod dialect;
mod origin;
mod syntax;
mod write;

use super::{Record, RecordError};
use crate::game::{Cell, RuleError};

pub(super) use syntax::next_start;

/// Reads the next game, and moves `offset` past it even if it is bad.
pub(super) fn read_next(text: &str, offset: &mut usize) -> Option<Result<Record, RecordError>> {
    Some(syntax::next_tree(text, offset)?.and_then(|tree| build::record(&tree)))
}

/// Reads `c4`, or the same cell as two letters, `cd`.
pub(super) fn read_cell(text: &str) -> Result<Cell, RuleError> {
    let text = text.trim();
    match *text.as_bytes() {
        [column, row] if column.is_ascii_alphabetic() && row.is_ascii_alphabetic() => {
            let index = |letter: u8| usize::from(letter.to_ascii_lowercase() - b'a');
            Ok(Cell::at(index(column), index(row)))
        }
        _ => text.parse(),
    }
}
