//! Memory for the tree and the cache.
#![allow(unsafe_code)]

use std::alloc::{Layout, alloc_zeroed};
use std::sync::atomic::AtomicU64;

/// Zeroed words that cost nothing until they are touched, so that start-up stays quick.
/// If the system refuses that many, this takes fewer.
pub(super) fn zeroed_words(mut count: usize) -> Box<[AtomicU64]> {
    while count > 0 {
        if let Ok(layout) = Layout::array::<AtomicU64>(count) {
            // SAFETY: the layout is not empty.
            let words = unsafe { alloc_zeroed(layout) }.cast::<AtomicU64>();
            if !words.is_null() {
                // SAFETY: the global allocator gave `count` words, and zero is a valid `AtomicU64`.
                return unsafe { Box::from_raw(std::ptr::slice_from_raw_parts_mut(words, count)) };
            }
        }
        count /= 2;
        log::warn!("the system refused the memory asked for; trying with half");
    }
    Box::default()
}
