//! What the threads of one call share.

use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU64, Ordering::Relaxed};

use super::Limits;
use super::key::Reduced;
use super::table::{Entry, Table};
use crate::game::Size;

/// Every atomic here is a hint or a count: none publishes data.
pub(super) struct Shared<'a, const N: usize> {
    table: &'a Table<N>,
    size: Size,
    pub limits: &'a Limits<'a>,
    pub nodes: AtomicU64,
    /// Set when a thread has solved the root.
    pub is_done: AtomicBool,
    /// How many threads are at or below a position, by its hash.
    visitors: Vec<AtomicU8>,
}

impl<'a, const N: usize> Shared<'a, N> {
    pub fn new(table: &'a Table<N>, size: Size, limits: &'a Limits<'a>) -> Self {
        let visitors = (0..1 << 14).map(|_| AtomicU8::new(0)).collect();
        Shared { table, size, limits, nodes: 0.into(), is_done: false.into(), visitors }
    }

    pub fn lookup(&self, position: &Reduced<N>) -> Option<Entry<N>> {
        self.table.get(position, self.size)
    }

    pub fn store(&self, position: &Reduced<N>, entry: Entry<N>) {
        self.table.put(position, self.size, entry);
    }

    pub fn should_stop(&self) -> bool {
        self.is_done.load(Relaxed) || self.limits.are_reached(self.nodes.load(Relaxed))
    }

    pub fn visitors(&self, position: &Reduced<N>) -> &AtomicU8 {
        &self.visitors[(position.hash >> 40) as usize % self.visitors.len()]
    }
}
