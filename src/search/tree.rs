//! The tree's memory: a fixed arena that is filled from the front, and pruned when it is full.

use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};

use super::arena::zeroed_words;
use super::node::{EdgeData, HEADER_WORDS, Node, Seed, TAIL, with_address};

/// One part in this many of the memory is where pruning gathers the nodes that it keeps.
const SPARE_SHARE: usize = 5;
/// Addresses have 32 bits.
const MAX_WORDS: usize = u32::MAX as usize;
/// Roughly what one visit adds to the tree.
const WORDS_PER_VISIT: u64 = 16;

pub(super) struct Tree {
    arena: Box<[AtomicU64]>,
    used: AtomicUsize,
    spare: Box<[AtomicU64]>,
    root: Option<usize>,
}

enum Gathered {
    Words(usize),
    TooMany,
    Abandoned,
}

impl Tree {
    pub fn new(bytes: usize) -> Tree {
        let words = (bytes / 8).min(MAX_WORDS);
        let arena = zeroed_words(words - words / SPARE_SHARE);
        let spare = zeroed_words(arena.len() / (SPARE_SHARE - 1));
        Tree { arena, used: AtomicUsize::new(EdgeData::FIRST_ADDRESS), spare, root: None }
    }

    pub fn root(&self) -> Option<Node<'_>> {
        self.root.map(|address| Node { arena: &self.arena, address })
    }

    /// What lies outside the new root's subtree stays in the arena until the next pruning.
    pub fn set_root(&mut self, address: usize) {
        self.root = Some(address);
    }

    pub fn clear(&mut self) {
        self.root = None;
        *self.used.get_mut() = EdgeData::FIRST_ADDRESS;
    }

    /// The address of a fresh block, or `None` if the arena is full.
    pub fn allocate(&self, words: usize) -> Option<usize> {
        let address = self.used.fetch_add(words, Relaxed);
        (address + words <= self.arena.len()).then_some(address)
    }

    pub fn add_node(&self, seed: &Seed) -> Option<Node<'_>> {
        let node =
            Node { arena: &self.arena, address: self.allocate(HEADER_WORDS + seed.head.len())? };
        node.initialize(seed);
        Some(node)
    }

    pub fn is_full(&self) -> bool {
        self.used.load(Relaxed) > self.arena.len()
    }

    /// The first half of pruning: copies the best visited part of the root's subtree to the spare
    /// space, and returns its length. This takes a while, so it gives up if `stop` is raised.
    pub fn gather_best(&self, stop: &AtomicBool) -> Option<usize> {
        let root = self.root()?;
        let mut least_visits = 1 + 4 * (root.visits() * WORDS_PER_VISIT / self.spare.len() as u64);
        loop {
            match self.gather(root, least_visits, stop) {
                Gathered::Words(words) => return Some(words),
                Gathered::TooMany => least_visits *= 2,
                Gathered::Abandoned => return None,
            }
        }
    }

    /// The second half: keeps what was gathered, and frees the rest.
    pub fn keep_gathered(&mut self, words: usize) {
        for (word, kept) in self.arena.iter_mut().zip(&mut self.spare[..words]) {
            *word.get_mut() = *kept.get_mut();
        }
        *self.used.get_mut() = words;
        self.root = Some(EdgeData::FIRST_ADDRESS);
    }

    /// Copies the nodes with enough visits to the spare space, at the addresses that they will have.
    fn gather(&self, root: Node, least_visits: u64, stop: &AtomicBool) -> Gathered {
        let mut end = EdgeData::FIRST_ADDRESS;
        // Nodes to copy, each with the word of the spare space that must point at it.
        let mut waiting = vec![(root, 0)];
        let mut copied = 0usize;
        while let Some((node, referrer)) = waiting.pop() {
            copied += 1;
            if stop.load(Relaxed) {
                return Gathered::Abandoned;
            }
            let (head, (tail, _)) = (node.head(), node.tail());
            let edges_start = end + HEADER_WORDS;
            let Some(block) = self.spare.get(end..edges_start + head.len() + tail.len()) else {
                return Gathered::TooMany;
            };
            let point = |word: &AtomicU64, address| {
                word.store(with_address(word.load(Relaxed), address), Relaxed)
            };
            point(&self.spare[referrer], end);
            let words = self.arena[node.address..][..HEADER_WORDS].iter().chain(head).chain(tail);
            block
                .iter()
                .zip(words)
                .for_each(|(copy, word)| copy.store(word.load(Relaxed), Relaxed));
            point(&block[TAIL], edges_start + head.len());

            for (slot, word) in (edges_start..).zip(&block[HEADER_WORDS..]) {
                let edge = EdgeData(word.load(Relaxed));
                point(word, 0);
                // The root's own moves stay whatever their visits: they are the search's result.
                let wanted = |child: &Node| copied == 1 || child.visits() >= least_visits;
                waiting.extend(
                    node.child(edge)
                        .filter(|child| !edge.is_cut() && wanted(child))
                        .map(|child| (child, slot)),
                );
            }
            end += block.len();
            if copied == 1 && least_visits > 2 * root.visits() {
                // Not even the root's moves fit.
                break;
            }
        }
        Gathered::Words(end)
    }
}
