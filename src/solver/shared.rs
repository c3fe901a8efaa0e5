//! What the threads of one solve share.

use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU64, Ordering::Relaxed};

use super::key::Reduced;
use super::table::{Entry, Table};
use crate::game::Size;
use crate::knowledge::Effort;

/// Every atomic here is a hint or a count: none publishes data.
pub(super) struct Counters {
    pub nodes: AtomicU64,
    most_nodes: Option<u64>,
    /// How many threads are at or below a position, by its hash.
    visitors: Vec<AtomicU8>,
}

impl Counters {
    pub fn new(most_nodes: Option<u64>) -> Counters {
        let visitors = (0..1 << 14).map(|_| AtomicU8::new(0)).collect();
        Counters { nodes: 0.into(), most_nodes, visitors }
    }
}

/// What a worker needs for one step.
#[derive(Clone, Copy)]
pub(super) struct Shared<'a, const N: usize> {
    pub table: &'a Table<N>,
    pub size: Size,
    pub counters: &'a Counters,
    /// Set when a thread has solved the root, or its time is up.
    pub is_done: &'a AtomicBool,
    /// For the long search for connections.
    pub effort: Effort<'a>,
}

impl<'a, const N: usize> Shared<'a, N> {
    pub fn lookup(self, position: &Reduced<N>) -> Option<Entry<N>> {
        self.table.get(position, self.size)
    }

    pub fn store(self, position: &Reduced<N>, entry: Entry<N>) {
        self.table.put(position, self.size, entry);
    }

    pub fn should_stop(self) -> bool {
        let Counters { nodes, most_nodes, .. } = self.counters;
        self.is_done.load(Relaxed)
            || self.effort.stop.load(Relaxed)
            || most_nodes.is_some_and(|most| nodes.load(Relaxed) >= most)
    }

    pub fn visitors(self, position: &Reduced<N>) -> &'a AtomicU8 {
        let visitors = &self.counters.visitors;
        &visitors[(position.hash >> 40) as usize % visitors.len()]
    }
}
