//! A node and its edges, as words of the tree's arena.
//!
//! A node is a header, a set of cells, and its *head*: edges for its few likeliest moves. Most nodes
//! never need more. The rest, the *tail*, is a block of its own that is added on demand. The cells
//! are the carrier of its proof, and until then those of the threats that rule out its moves.
//!
//! A node is written in full before its address is published, a tail before its node points at it,
//! and the cells before the proof or the refutation that rests on them, all with release and
//! acquire. Counts and values race freely, which is harmless.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::{Carrier, Outcome, Proven};

/// Finished visits in the low 48 bits, and visits under way above them.
const COUNTS: usize = 0;
/// The mean of the values at and below it, and the mean of their squares.
const VALUE: usize = 1;
/// The packed proof in the low half, then the length of the head, the [`Flag`]s, and the number of
/// words of cells.
const STATE: usize = 2;
/// The tail's address, its length, and the best score that has no edge yet.
pub(super) const TAIL: usize = 3;
/// The factor that makes the priors sum to 1, and the evaluator's own value.
const ESTIMATE: usize = 4;
/// What the tree's index knows it by.
pub(super) const KEY: usize = 5;
const HEADER_WORDS: usize = 6;
/// An edge's contents, and its visits.
pub(super) const EDGE_WORDS: usize = 2;

const UNDER_WAY: u64 = 1 << 48;
const LOW_HALF: u64 = u32::MAX as u64;

pub(super) type EdgeWords = [AtomicU64; EDGE_WORDS];

/// The first three are work that only one thread does for a node.
#[derive(Clone, Copy)]
#[repr(u64)]
pub(super) enum Flag {
    Examine = 1 << 48,
    Widen = 1 << 49,
    Prove = 1 << 50,
    HasRefutedMoves = 1 << 51,
}

/// What a new node starts with.
pub(super) struct Seed<'a> {
    pub value: f32,
    pub proof: Option<Outcome>,
    pub cells: &'a [u64],
    pub examined: bool,
    pub prior_scale: f32,
    pub head: &'a [EdgeData],
    pub next_score: u8,
}

impl Seed<'_> {
    pub fn words(&self) -> usize {
        HEADER_WORDS + self.cells.len() + EDGE_WORDS * self.head.len()
    }
}

#[derive(Clone, Copy)]
pub(super) struct Node<'tree> {
    pub arena: &'tree [AtomicU64],
    pub address: usize,
}

impl<'tree> Node<'tree> {
    pub fn word(self, offset: usize) -> &'tree AtomicU64 {
        &self.arena[self.address + offset]
    }

    /// Fills a fresh block. Its evaluation counts as the node's first visit.
    pub fn initialize(self, seed: &Seed) {
        let flag = |flag: Flag, is_set| if is_set { flag as u64 } else { 0 };
        let header = [
            1,
            pack_pair(seed.value, seed.value * seed.value),
            u64::from(seed.proof.map_or(0, Outcome::pack))
                | (seed.head.len() as u64) << 32
                | flag(Flag::Examine, seed.examined)
                | flag(Flag::Prove, seed.proof.is_some())
                | (seed.cells.len() as u64) << 56,
            u64::from(seed.next_score) << 48,
            pack_pair(seed.prior_scale, seed.value),
            0,
        ];
        let words = header.into_iter().chain(seed.cells.iter().copied());
        fill(&self.arena[self.address..], words.chain(edge_words(seed.head)));
    }

    pub fn visits(self) -> u64 {
        self.word(COUNTS).load(Relaxed) % UNDER_WAY
    }

    pub fn visits_under_way(self) -> u64 {
        self.word(COUNTS).load(Relaxed) / UNDER_WAY
    }

    /// The mean of the values and of their squares, whatever is proven.
    pub fn moments(self) -> (f32, f32) {
        unpack_pair(self.word(VALUE).load(Relaxed))
    }

    pub fn set_moments(self, mean: f32, mean_square: f32) {
        self.word(VALUE).store(pack_pair(mean, mean_square), Relaxed);
    }

    /// The proven value, or else the mean.
    pub fn value(self) -> f32 {
        self.proof().map_or(self.moments().0.clamp(-1.0, 1.0), Outcome::value)
    }

    pub fn begin_visit(self) {
        self.word(COUNTS).fetch_add(UNDER_WAY, Relaxed);
    }

    pub fn end_visit(self, counts: bool) {
        self.word(COUNTS).fetch_sub(UNDER_WAY - u64::from(counts), Relaxed);
    }

    pub fn proof(self) -> Option<Outcome> {
        Outcome::unpack(self.word(STATE).load(Acquire) as u32)
    }

    fn cell_words(self) -> &'tree [AtomicU64] {
        let length = (self.word(STATE).load(Relaxed) >> 56) as usize;
        &self.arena[self.address + HEADER_WORDS..][..length]
    }

    /// To be read after the proof or the edges that they belong to.
    pub fn cells(self) -> Carrier {
        let mut cells = Carrier::EMPTY;
        cells.0.iter_mut().zip(self.cell_words()).for_each(|(to, from)| *to = from.load(Relaxed));
        cells
    }

    /// More cells never make a carrier wrong, so this may race with a proof.
    pub fn add_cells(self, cells: &Carrier) {
        for (word, more) in self.cell_words().iter().zip(cells.0) {
            word.fetch_or(more, Relaxed);
        }
    }

    /// Records a proof, unless the node has a shorter one or another thread is recording the first.
    pub fn prove(self, Proven { outcome, carrier }: &Proven) {
        if self.claim(Flag::Prove) {
            fill(self.cell_words(), carrier.0);
        } else if self.proof().is_some_and(|known| outcome.plies() <= known.plies()) {
            self.add_cells(carrier);
        } else {
            return;
        }
        let with_proof = |state| Some(state & !LOW_HALF | u64::from(outcome.pack()));
        let _ = self.word(STATE).fetch_update(Release, Relaxed, with_proof);
    }

    pub fn has(self, flag: Flag) -> bool {
        self.word(STATE).load(Relaxed) & flag as u64 != 0
    }

    /// Sets a flag, and returns whether this thread was the first to.
    pub fn claim(self, flag: Flag) -> bool {
        !self.has(flag) && self.word(STATE).fetch_or(flag as u64, Relaxed) & flag as u64 == 0
    }

    pub fn give_up(self, flag: Flag) {
        self.word(STATE).fetch_and(!(flag as u64), Relaxed);
    }

    pub fn prior_scale(self) -> f32 {
        unpack_pair(self.word(ESTIMATE).load(Relaxed)).0
    }

    pub fn set_prior_scale(self, scale: f32) {
        self.word(ESTIMATE).store(pack_pair(scale, self.first_value()), Relaxed);
    }

    /// What the evaluator made of the node, before any search.
    pub fn first_value(self) -> f32 {
        unpack_pair(self.word(ESTIMATE).load(Relaxed)).1
    }

    /// The words before its head.
    pub fn front(self) -> &'tree [AtomicU64] {
        &self.arena[self.address..][..HEADER_WORDS + self.cell_words().len()]
    }

    pub fn head(self) -> &'tree [EdgeWords] {
        let length = (self.word(STATE).load(Relaxed) >> 32) as u16;
        self.edges_at(self.address + self.front().len(), length)
    }

    /// The tail, and the best score among the moves that have no edge: 0 if all have one.
    pub fn tail(self) -> (&'tree [EdgeWords], u8) {
        let word = self.word(TAIL).load(Acquire);
        (self.edges_at(word as u32 as usize, (word >> 32) as u16), (word >> 48) as u8)
    }

    fn edges_at(self, address: usize, length: u16) -> &'tree [EdgeWords] {
        self.arena[address..][..EDGE_WORDS * usize::from(length)].as_chunks().0
    }

    pub fn set_tail(self, address: usize, edges: &[EdgeData]) {
        fill(&self.arena[address..], edge_words(edges));
        self.word(TAIL).store(address as u64 | (edges.len() as u64) << 32, Release);
    }

    /// The edges that are not cut, likeliest first, and the best score that has no edge yet.
    pub fn moves(self) -> (impl Iterator<Item = Edge<'tree>>, u8) {
        let (tail, next_score) = self.tail();
        let edges = self.head().iter().chain(tail).map(Edge::read);
        (edges.filter(|edge| !edge.data.is_cut()), next_score)
    }

    pub fn edges(self) -> impl Iterator<Item = Edge<'tree>> {
        self.moves().0
    }

    pub fn child(self, edge: EdgeData) -> Option<Node<'tree>> {
        edge.address().map(|address| Node { address, ..self })
    }

    pub fn edge_to(self, cell: u16) -> Option<Edge<'tree>> {
        self.edges().find(|edge| edge.data.cell() == cell)
    }
}

fn fill(slots: &[AtomicU64], words: impl IntoIterator<Item = u64>) {
    words.into_iter().zip(slots).for_each(|(word, slot)| slot.store(word, Relaxed));
}

fn edge_words(edges: &[EdgeData]) -> impl Iterator<Item = u64> {
    edges.iter().flat_map(|edge| [edge.0, 0])
}

fn pack_pair(low: f32, high: f32) -> u64 {
    u64::from(low.to_bits()) | u64::from(high.to_bits()) << 32
}

fn unpack_pair(word: u64) -> (f32, f32) {
    (f32::from_bits(word as u32), f32::from_bits((word >> 32) as u32))
}

/// Replaces the address in the low half of an edge or of a node's `TAIL` word.
pub(super) fn with_address(word: u64, address: usize) -> u64 {
    word & !LOW_HALF | address as u64
}

/// An edge's contents: the child's address in the low half, then the cell, the score and two flags.
/// Unvisited edges sort by score.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct EdgeData(pub u64);

impl EdgeData {
    /// In place of an address: a thread is evaluating the child.
    const PENDING: u64 = 1;
    const CUT: u64 = 1 << 56;
    const REFUTED: u64 = 1 << 57;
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

    pub fn is_refuted(self) -> bool {
        self.0 & Self::REFUTED != 0
    }
}

/// An edge in the arena, with what it held when it was read.
#[derive(Clone, Copy)]
pub(super) struct Edge<'tree> {
    words: &'tree EdgeWords,
    pub data: EdgeData,
}

impl<'tree> Edge<'tree> {
    pub fn read(words: &'tree EdgeWords) -> Edge<'tree> {
        Edge { words, data: EdgeData(words[0].load(Acquire)) }
    }

    /// Where the edge lies, to find it again with [`Edge::at`].
    pub fn address(self, arena: &[AtomicU64]) -> usize {
        arena.element_offset(&self.words[0]).expect("an edge lies in its tree")
    }

    pub fn at(arena: &'tree [AtomicU64], address: usize) -> Edge<'tree> {
        Edge::read(arena[address..].first_chunk().expect("an edge lies in its tree"))
    }

    /// The child has more if other moves lead to it too.
    pub fn visits(self) -> u64 {
        self.words[1].load(Relaxed)
    }

    pub fn add_visit(self) {
        self.words[1].fetch_add(1, Relaxed);
    }

    /// Whether this thread is the one to make the child. If so, it must call `publish`.
    pub fn claim(self) -> bool {
        let vacant = with_address(self.data.0, 0);
        self.words[0].compare_exchange(vacant, vacant | EdgeData::PENDING, Relaxed, Relaxed).is_ok()
    }

    /// Ends a claim, with the child or without one. Only the address changes, so the flags are kept.
    pub fn publish(self, child: Option<Node>) {
        let address = child.map_or(0, |child| child.address as u64);
        self.words[0].fetch_xor(EdgeData::PENDING ^ address, Release);
    }

    /// Takes the move out of the search and its reports for good.
    pub fn cut(self) {
        self.words[0].fetch_or(EdgeData::CUT, Release);
    }

    /// Marks the move as proven to lose.
    pub fn refute(self) {
        self.words[0].fetch_or(EdgeData::REFUTED, Release);
    }
}
