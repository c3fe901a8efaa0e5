//! The books that are compiled in.

use std::sync::{Arc, Mutex, PoisonError, Weak};

use super::Book;
use crate::game::Size;

impl Book {
    /// Each takes megabytes, so engines share it, and it is freed with the last of them.
    pub fn shipped(size: Size) -> Option<Arc<Book>> {
        static DECODED: Mutex<[Weak<Book>; 3]> = Mutex::new([const { Weak::new() }; 3]);
        // They would add a quarter to the page's download.
        if cfg!(target_family = "wasm") {
            return None;
        }
        let (place, bytes): (usize, &[u8]) = match (size.width(), size.height()) {
            (9, 9) => (0, include_bytes!("shipped/9.book")),
            (11, 11) => (1, include_bytes!("shipped/11.book")),
            (13, 13) => (2, include_bytes!("shipped/13.book")),
            _ => return None,
        };
        let decoded = &mut DECODED.lock().unwrap_or_else(PoisonError::into_inner)[place];
        let decode = || Arc::new(Book::decode(bytes).expect("the tests load it"));
        let book = decoded.upgrade().unwrap_or_else(decode);
        *decoded = Arc::downgrade(&book);
        Some(book)
    }
}
