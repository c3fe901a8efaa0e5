//! A node and its edges, as words of the tree's arena.
//!
//! A node is five words and then its *head*: edges for its few likeliest moves. Most nodes never
//! need more. The rest, the *tail*, is a block of its own that is added on demand.
//!
//! A node is written in full before an edge publishes its address, and a tail before its node
//! does, both with release and acquire. Counts and sums race freely: a reader may see one visit
//! more in one than in the other, which is harmless.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::Outcome;

/// Finished visits in the low 48 bits, and visits under way above them.
const COUNTS: usize = 0;
/// The sum of the visits' values, in fixed point.
const SUM: usize = 1;
/// The packed proof in the low half, then the length of the head, then the [`Task`] flags.
const STATE: usize = 2;
/// The tail's address, its length, and the best score that has no edge yet.
pub(super) const TAIL: usize = 3;
/// The factor that makes the priors sum to 1, and the evaluator's own value.
const ESTIMATE: usize = 4;
pub(super) const HEADER_WORDS: usize = 5;

const UNDER_WAY: u64 = 1 << 48;
const VALUE_SCALE: f32 = 16384.0;
const LOW_HALF: u64 = u32::MAX as u64;

/// Work that only one thread does for a node.
#[derive(Clone, Copy)]
#[repr(u64)]
pub(super) enum Task {
    Examine = 1 << 48,
    Widen = 1 << 49,
}

/// What a new node starts with.
pub(super) struct Seed<'a> {
    pub value: f32,
    pub proof: Option<Outcome>,
    pub examined: bool,
    pub prior_scale: f32,
    pub head: &'a [EdgeData],
    pub next_score: u8,
}

#[derive(Clone, Copy)]
pub(super) struct Node<'tree> {
    pub arena: &'tree [AtomicU64],
    pub address: usize,
}

impl<'tree> Node<'tree> {
    fn word(self, offset: usize) -> &'tree AtomicU64 {
        &self.arena[self.address + offset]
    }

    /// Fills a fresh block. Its evaluation counts as the node's first visit.
    pub fn initialize(self, seed: &Seed) {
        let examined = if seed.examined { Task::Examine as u64 } else { 0 };
        let header = [
            1,
            fixed_point(seed.value),
            u64::from(seed.proof.map_or(0, Outcome::pack))
                | (seed.head.len() as u64) << 32
                | examined,
            u64::from(seed.next_score) << 48,
            u64::from(seed.prior_scale.to_bits()) | u64::from(seed.value.to_bits()) << 32,
        ];
        for (offset, word) in
            header.into_iter().chain(seed.head.iter().map(|edge| edge.0)).enumerate()
        {
            self.word(offset).store(word, Relaxed);
        }
    }

    pub fn visits(self) -> u64 {
        self.word(COUNTS).load(Relaxed) % UNDER_WAY
    }

    /// The finished visits, the visits under way, and the sum of the values.
    pub fn statistics(self) -> (f32, f32, f32) {
        let counts = self.word(COUNTS).load(Relaxed);
        let sum = self.word(SUM).load(Relaxed) as i64 as f32 / VALUE_SCALE;
        ((counts % UNDER_WAY) as i64 as f32, (counts / UNDER_WAY) as i32 as f32, sum)
    }

    /// The proven value, or else the mean of the visits.
    pub fn value(self) -> f32 {
        let (visits, _, sum) = self.statistics();
        self.proof().map_or((sum / visits).clamp(-1.0, 1.0), Outcome::value)
    }

    pub fn begin_visit(self) {
        self.word(COUNTS).fetch_add(UNDER_WAY, Relaxed);
    }

    /// Ends a visit, which counts only if it reached a value.
    pub fn end_visit(self, value: Option<f32>) {
        if let Some(value) = value {
            self.word(SUM).fetch_add(fixed_point(value), Relaxed);
        }
        self.word(COUNTS).fetch_sub(UNDER_WAY - u64::from(value.is_some()), Relaxed);
    }

    pub fn proof(self) -> Option<Outcome> {
        Outcome::unpack(self.word(STATE).load(Relaxed) as u32)
    }

    /// Records a proof, unless the node has a shorter one.
    pub fn prove(self, proof: Outcome) {
        let _ = self.word(STATE).fetch_update(Relaxed, Relaxed, |state| {
            let as_short =
                Outcome::unpack(state as u32).is_none_or(|known| proof.plies() <= known.plies());
            as_short.then_some(state & !LOW_HALF | u64::from(proof.pack()))
        });
    }

    /// Whether this thread is the first to ask for the task.
    pub fn claim(self, task: Task) -> bool {
        let state = self.word(STATE);
        state.load(Relaxed) & task as u64 == 0
            && state.fetch_or(task as u64, Relaxed) & task as u64 == 0
    }

    pub fn give_up(self, task: Task) {
        self.word(STATE).fetch_and(!(task as u64), Relaxed);
    }

    pub fn prior_scale(self) -> f32 {
        f32::from_bits(self.word(ESTIMATE).load(Relaxed) as u32)
    }

    pub fn set_prior_scale(self, scale: f32) {
        self.word(ESTIMATE).store(
            u64::from(scale.to_bits()) | u64::from(self.first_value().to_bits()) << 32,
            Relaxed,
        );
    }

    /// What the evaluator made of the node, before any search.
    pub fn first_value(self) -> f32 {
        f32::from_bits((self.word(ESTIMATE).load(Relaxed) >> 32) as u32)
    }

    pub fn head(self) -> &'tree [AtomicU64] {
        let length = (self.word(STATE).load(Relaxed) >> 32) as u16;
        &self.arena[self.address + HEADER_WORDS..][..length.into()]
    }

    /// The tail, and the best score among the moves that have no edge: 0 if all have one.
    pub fn tail(self) -> (&'tree [AtomicU64], u8) {
        let word = self.word(TAIL).load(Acquire);
        (
            &self.arena[word as u32 as usize..][..usize::from((word >> 32) as u16)],
            (word >> 48) as u8,
        )
    }

    pub fn set_tail(self, address: usize, edges: &[EdgeData]) {
        for (slot, edge) in self.arena[address..].iter().zip(edges) {
            slot.store(edge.0, Relaxed);
        }
        self.word(TAIL).store(address as u64 | (edges.len() as u64) << 32, Release);
    }

    /// The edges that are not cut, likeliest first, and the best score that has no edge yet.
    pub fn moves(self) -> (impl Iterator<Item = Edge<'tree>>, u8) {
        let (tail, next_score) = self.tail();
        let edges = self
            .head()
            .iter()
            .chain(tail)
            .map(|slot| Edge { slot, data: EdgeData(slot.load(Acquire)) });
        (edges.filter(|edge| !edge.data.is_cut()), next_score)
    }

    pub fn edges(self) -> impl Iterator<Item = Edge<'tree>> {
        self.moves().0
    }

    pub fn child(self, edge: EdgeData) -> Option<Node<'tree>> {
        edge.address().map(|address| Node { address, ..self })
    }

    pub fn child_at(self, cell: u16) -> Option<Node<'tree>> {
        self.child(self.edges().find(|edge| edge.data.cell() == cell)?.data)
    }
}

fn fixed_point(value: f32) -> u64 {
    (value * VALUE_SCALE) as i64 as u64
}

/// Replaces the address in the low half of an edge or of a node's `TAIL` word.
pub(super) fn with_address(word: u64, address: usize) -> u64 {
    word & !LOW_HALF | address as u64
}

/// An edge's contents: the child's address in the low half, then the cell, the score and a flag.
/// Unvisited edges sort by score.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct EdgeData(pub u64);

impl EdgeData {
    /// In place of an address: a thread is evaluating the child.
    const PENDING: u64 = 1;
    const CUT: u64 = 1 << 56;
    /// Addresses below this are not children.
    pub const FIRST_ADDRESS: usize = 2;

    pub fn new(cell: usize, score: u8) -> EdgeData {
        EdgeData((cell as u64) << 32 | u64::from(score) << 48)
    }

    pub fn cell(self) -> u16 {
        (self.0 >> 32) as u16
    }

    pub fn score(self) -> u8 {
        (self.0 >> 48) as u8
    }

    pub fn address(self) -> Option<usize> {
        Some(self.0 as u32 as usize).filter(|&address| address >= Self::FIRST_ADDRESS)
    }

    pub fn is_pending(self) -> bool {
        self.0 & LOW_HALF == Self::PENDING
    }

    pub fn is_cut(self) -> bool {
        self.0 & Self::CUT != 0
    }
}

/// An edge in the arena, with what it held when it was read.
#[derive(Clone, Copy)]
pub(super) struct Edge<'tree> {
    slot: &'tree AtomicU64,
    pub data: EdgeData,
}

impl<'tree> Edge<'tree> {
    /// Whether this thread is the one to make the child. If so, it must call `publish`.
    pub fn claim(self) -> bool {
        let vacant = with_address(self.data.0, 0);
        self.slot.compare_exchange(vacant, vacant | EdgeData::PENDING, Relaxed, Relaxed).is_ok()
    }

    /// Where the edge lies, to find it again with [`Edge::at`].
    pub fn address(self, arena: &[AtomicU64]) -> usize {
        arena.element_offset(self.slot).expect("an edge lies in its tree")
    }

    pub fn at(arena: &'tree [AtomicU64], address: usize) -> Edge<'tree> {
        let slot = &arena[address];
        Edge { slot, data: EdgeData(slot.load(Acquire)) }
    }

    /// Ends a claim, with the child or without one. Only the address changes, so a cut is kept.
    pub fn publish(self, child: Option<Node>) {
        self.slot
            .fetch_xor(EdgeData::PENDING ^ child.map_or(0, |child| child.address as u64), Release);
    }

    /// Takes the move out of the search for good.
    pub fn cut(self) {
        self.slot.fetch_or(EdgeData::CUT, Relaxed);
    }
}
