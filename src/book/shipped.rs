//! The books that are compiled in.

use super::Book;
use crate::game::Size;

impl Book {
    pub fn shipped(size: Size) -> Option<Book> {
        // They would add a quarter to the page's download.
        if cfg!(target_family = "wasm") {
            return None;
        }
        let bytes: &[u8] = match (size.width(), size.height()) {
            (9, 9) => include_bytes!("shipped/9.book"),
            (11, 11) => include_bytes!("shipped/11.book"),
            (13, 13) => include_bytes!("shipped/13.book"),
            _ => return None,
        };
        Some(Book::decode(bytes).expect("the tests load it"))
    }
}
