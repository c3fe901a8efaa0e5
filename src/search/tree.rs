//! The tree's memory: a fixed arena that is filled from the front, and pruned when it is full. An
//! index finds a position's node, so that all orders of the same moves share it.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};

use super::arena::zeroed_words;
use super::node::{EDGE_WORDS, EdgeData, EdgeWords, KEY, Node, Seed, TAIL, with_address};
use crate::game::mix;

/// One part in this many of the memory is where pruning gathers the nodes that it keeps.
const SPARE_SHARE: usize = 5;
/// Addresses have 32 bits.
const MAX_WORDS: usize = u32::MAX as usize;
/// Roughly what one visit adds to the tree.
const WORDS_PER_VISIT: u64 = 28;

pub(super) struct Tree {
    arena: Box<[AtomicU64]>,
    used: AtomicUsize,
    spare: Box<[AtomicU64]>,
    /// The high half of a key, and the address of the newest node that chose the slot.
    index: Box<[AtomicU64]>,
    /// Mixed into the keys. A new one outdates the whole index.
    salt: u64,
    salts_drawn: AtomicU64,
    root: Option<usize>,
}

/// What pruning has copied to the spare space.
#[derive(Clone, Copy)]
pub(super) struct Gathered {
    words: usize,
    salt: u64,
}

enum Failure {
    TooMany,
    Abandoned,
}

impl Tree {
    pub fn new(bytes: usize) -> Tree {
        let words = (bytes / 8).min(MAX_WORDS);
        let index = zeroed_words(words / WORDS_PER_VISIT as usize);
        let arena = zeroed_words(words - index.len() - words / SPARE_SHARE);
        let spare = zeroed_words(arena.len() / (SPARE_SHARE - 1));
        let used = AtomicUsize::new(EdgeData::FIRST_ADDRESS);
        Tree { arena, used, spare, index, salt: 0, salts_drawn: AtomicU64::new(0), root: None }
    }

    fn draw_salt(&self) -> u64 {
        mix(self.salts_drawn.fetch_add(1, Relaxed) + 1)
    }

    pub fn root(&self) -> Option<Node<'_>> {
        self.root.map(|address| self.node(address))
    }

    pub fn node(&self, address: usize) -> Node<'_> {
        Node { arena: &self.arena, address }
    }

    /// What lies outside the new root's subtree stays in the arena until the next pruning.
    pub fn set_root(&mut self, address: usize) {
        self.root = Some(address);
    }

    pub fn clear(&mut self) {
        (self.root, self.salt) = (None, self.draw_salt());
        *self.used.get_mut() = EdgeData::FIRST_ADDRESS;
    }

    /// The address of a fresh block, or `None` if the arena is full.
    pub fn allocate(&self, words: usize) -> Option<usize> {
        let address = self.used.fetch_add(words, Relaxed);
        (address + words <= self.arena.len()).then_some(address)
    }

    pub fn add_node(&self, seed: &Seed) -> Option<Node<'_>> {
        let node = Node { arena: &self.arena, address: self.allocate(seed.words())? };
        node.initialize(seed);
        Some(node)
    }

    /// Lets every path to a node's position find it.
    pub fn share(&self, node: Node, key: u64) {
        self.list(node, key, self.salt);
    }

    pub fn find(&self, key: u64) -> Option<Node<'_>> {
        self.find_in(&self.arena, key, self.salt)
    }

    /// The slot does not depend on the salt, so neither does the search.
    fn slot(&self, key: u64) -> &AtomicU64 {
        &self.index[((u128::from(key.rotate_left(32)) * self.index.len() as u128) >> 64) as usize]
    }

    fn list(&self, node: Node, key: u64, salt: u64) {
        node.word(KEY).store(key, Relaxed);
        self.slot(key).store(with_address(key ^ salt, node.address), Release);
    }

    fn find_in<'a>(&self, arena: &'a [AtomicU64], key: u64, salt: u64) -> Option<Node<'a>> {
        let entry = self.slot(key).load(Acquire);
        let address = EdgeData(entry).address().filter(|_| (entry ^ key ^ salt) >> 32 == 0)?;
        (arena.get(address + KEY)?.load(Relaxed) == key).then_some(Node { arena, address })
    }

    pub fn is_full(&self) -> bool {
        self.used.load(Relaxed) > self.arena.len()
    }

    /// The first half of pruning: copies the best visited part of what lies below the root to the
    /// spare space. This takes a while, so it gives up if `stop` is raised.
    pub fn gather_best(&self, stop: &AtomicBool) -> Option<Gathered> {
        let root = self.root()?;
        let mut least_visits = 1 + 4 * (root.visits() * WORDS_PER_VISIT / self.spare.len() as u64);
        loop {
            match self.gather(root, least_visits, stop) {
                Ok(gathered) => return Some(gathered),
                Err(Failure::TooMany) => least_visits *= 2,
                Err(Failure::Abandoned) => return None,
            }
        }
    }

    /// The second half: keeps what was gathered, and frees the rest.
    pub fn keep_gathered(&mut self, Gathered { words, salt }: Gathered) {
        for (word, kept) in self.arena.iter_mut().zip(&mut self.spare[..words]) {
            *word.get_mut() = *kept.get_mut();
        }
        *self.used.get_mut() = words;
        (self.root, self.salt) = (Some(EdgeData::FIRST_ADDRESS), salt);
    }

    /// Copies the nodes with enough visits to the spare space, at the addresses that they will have.
    fn gather(
        &self,
        root: Node,
        least_visits: u64,
        stop: &AtomicBool,
    ) -> Result<Gathered, Failure> {
        let (salt, mut end) = (self.draw_salt(), EdgeData::FIRST_ADDRESS);
        let point = |word: &AtomicU64, address| {
            word.store(with_address(word.load(Relaxed), address), Relaxed)
        };
        // Nodes to copy, each with the word of the spare space that must point at it.
        let mut waiting = vec![(root, 0)];
        while let Some((node, referrer)) = waiting.pop() {
            if stop.load(Relaxed) {
                return Err(Failure::Abandoned);
            }
            let (key, is_root) = (node.word(KEY).load(Relaxed), node.address == root.address);
            if let Some(copy) = self.find_in(&self.spare, key, salt) {
                point(&self.spare[referrer], copy.address);
                continue;
            }
            let (front, head, (tail, _)) = (node.front(), node.head(), node.tail());
            let length = front.len() + EDGE_WORDS * (head.len() + tail.len());
            let block = self.spare.get(end..end + length).ok_or(Failure::TooMany)?;
            let words = front.iter().chain(head.as_flattened()).chain(tail.as_flattened());
            block
                .iter()
                .zip(words)
                .for_each(|(copy, word)| copy.store(word.load(Relaxed), Relaxed));
            point(&self.spare[referrer], end);
            point(&block[TAIL], end + length - EDGE_WORDS * tail.len());
            // A root that lacks some of its moves has no key.
            if key != 0 {
                self.list(Node { arena: &self.spare, address: end }, key, salt);
            }

            // The root's own moves stay whatever their visits, if they fit: they are the result.
            let keeps_all = is_root && least_visits <= 2 * root.visits();
            let edges: &[EdgeWords] = block[front.len()..].as_chunks().0;
            for (slot, [word, visits]) in (end + front.len()..).step_by(EDGE_WORDS).zip(edges) {
                let edge = EdgeData(word.load(Relaxed));
                point(word, 0);
                let is_wanted = |child: &Node| {
                    let is_useful = !edge.is_refuted() && child.visits() >= least_visits;
                    !edge.is_cut() && (keeps_all || is_useful)
                };
                match node.child(edge).filter(is_wanted) {
                    Some(child) => waiting.push((child, slot)),
                    None => visits.store(0, Relaxed),
                }
            }
            end += length;
        }
        Ok(Gathered { words: end, salt })
    }
}
