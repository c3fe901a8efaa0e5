//! One thread's part in the search: down the tree, a new leaf, and its value back up.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::cache::{Cache, Cached};
use super::node::{Edge, EdgeData, Node, Seed, Task};
use super::select::{Choice, Selector, proof_from_children};
use super::tree::Tree;
use super::{Evaluator, Examined, Leaf, Outcome, Scope};
use crate::game::{Color, Position, stone_key, turn_key};
use crate::net::Output;

/// The moves that a new node gets edges for.
const HEAD_EDGES: usize = 7;

/// What the workers share.
#[derive(Clone, Copy)]
pub(super) struct Shared<'a> {
    pub tree: &'a Tree,
    pub cache: &'a Cache,
    pub selector: &'a Selector,
    pub scope: Scope,
    /// The root lacks some of its moves, so a loss there proves nothing of its position.
    pub is_restricted: bool,
    pub stop: &'a AtomicBool,
}

/// How the first half of a visit ends.
pub(super) enum Descent {
    /// At a leaf that waits for [`Worker::take_evaluation`].
    Leaf,
    /// At a proof or a cached position, so the visit is over.
    Finished,
    /// At nothing, because another thread was in the way or the tree is full.
    Blocked,
}

/// Where a walk down the tree ends.
enum Reached {
    Leaf,
    /// For the last node of the line.
    Value(f32),
}

/// Aligned so that no two threads write to one cache line.
#[repr(align(128))]
pub(super) struct Worker {
    evaluator: Box<dyn Evaluator>,
    /// The cells from the root to the current node.
    path: Vec<u16>,
    /// The address and the key of each node on the way, the root's first.
    line: Vec<(usize, u64)>,
    /// The key of the leaf that waits for its evaluation, and the address of its edge.
    waiting: (u64, usize),
    root_key: u64,
    root_mover: Color,
    turn_change: u64,
    /// The current node's policy, padded with zeros to whole words.
    scores: Vec<[u8; 8]>,
    edges: Vec<EdgeData>,
}

impl Worker {
    pub fn new(evaluator: Box<dyn Evaluator>) -> Worker {
        Worker {
            evaluator,
            path: Vec::new(),
            line: Vec::new(),
            waiting: (0, 0),
            root_key: 0,
            root_mover: Color::Black,
            turn_change: 0,
            scores: Vec::new(),
            edges: Vec::new(),
        }
    }

    /// `salt` is mixed into every key.
    pub fn set_root(&mut self, position: &Position, salt: u64) {
        let size = position.size();
        self.evaluator.set_root(position);
        (self.root_key, self.root_mover) = (position.key() ^ salt, position.to_move());
        self.turn_change = turn_key(size, Color::Black) ^ turn_key(size, Color::White);
        self.scores.resize(size.area().div_ceil(8), [0; 8]);
    }

    /// The cells from the root to the leaf that waits.
    pub fn path(&self) -> &[u16] {
        &self.path
    }

    /// Makes a node for the root position.
    pub fn make_root<'a>(&mut self, shared: Shared<'a>) -> Option<Node<'a>> {
        self.path.clear();
        let cached = self.look_up(shared, self.root_key);
        self.make_node(shared, cached, usize::MAX)
    }

    /// Makes a root with no proof, whose moves are the empty cells that are `allowed`.
    pub fn make_unpruned_root<'a>(
        &mut self,
        shared: Shared<'a>,
        allowed: impl Fn(usize) -> bool,
    ) -> Option<Node<'a>> {
        self.path.clear();
        self.evaluator.open_leaf(&[], Scope::Everything);
        let scores = self.scores.as_flattened_mut();
        let leaf = Leaf::Estimate(self.evaluator.estimate(None, scores));
        (0..scores.len()).filter(|&cell| !allowed(cell)).for_each(|cell| scores[cell] = 0);
        self.make_node(shared, Cached { leaf, examined: true }, usize::MAX)
    }

    /// Whether the root's position waits for [`Worker::cache_evaluation`].
    pub fn open_root(&mut self, shared: Shared) -> bool {
        self.path.clear();
        self.waiting.0 = self.root_key;
        self.recall_or_prove(shared, self.root_key).is_none()
    }

    /// Gives the root all its edges and a search for connections, or if it is won seeks a quicker win.
    pub fn prepare_root(&mut self, shared: Shared, root: Node) {
        self.path.clear();
        match root.proof() {
            _ if shared.is_restricted => {}
            Some(Outcome::Lost { .. }) => {}
            None if !root.claim(Task::Examine) => {}
            _ => self.examine(shared, root, self.root_key),
        }
        if root.proof().is_none() {
            self.widen(shared, root, self.root_key);
        }
    }

    /// The first half of a visit, through the root's edge `first` if that is given.
    pub fn choose_leaf<'a>(
        &mut self,
        shared: Shared<'a>,
        root: Node<'a>,
        first: Option<Edge<'a>>,
    ) -> Descent {
        self.path.clear();
        self.line.clear();
        match self.descend(shared, root, first) {
            Some(Reached::Leaf) => Descent::Leaf,
            Some(Reached::Value(value)) => {
                self.back_up(shared, root, Some(value));
                Descent::Finished
            }
            None => {
                self.back_up(shared, root, None);
                Descent::Blocked
            }
        }
    }

    /// The second half: see [`Evaluator::estimate`]. Returns false if the tree is full.
    pub fn take_evaluation(&mut self, shared: Shared, root: Node, given: Option<Output>) -> bool {
        let cached = self.cache_evaluation(shared, given);
        let value = self.add_child(shared, Edge::at(root.arena, self.waiting.1), cached);
        self.back_up(shared, root, value);
        value.is_some()
    }

    pub fn cache_evaluation(&mut self, shared: Shared, given: Option<Output>) -> Cached {
        self.estimate(shared, self.waiting.0, given)
    }

    /// Ends the visit in every node of the line. With no value it does not count.
    fn back_up(&mut self, shared: Shared, root: Node, mut value: Option<f32>) {
        let mut child_is_proven = true;
        for &(address, key) in self.line.iter().rev() {
            let node = Node { address, ..root };
            if child_is_proven {
                if node.proof().is_none()
                    && let Some(proof) = proof_from_children(node)
                {
                    self.record_proof(shared, node, key, proof);
                }
                child_is_proven = node.proof().is_some();
            }
            node.end_visit(value);
            value = value.map(|value| -value);
        }
    }

    /// Walks down to a new leaf or a proof.
    fn descend<'a>(
        &mut self,
        shared: Shared<'a>,
        root: Node<'a>,
        mut forced: Option<Edge<'a>>,
    ) -> Option<Reached> {
        let (mut node, mut key, mut mover) = (root, self.root_key, self.root_mover);
        loop {
            node.begin_visit();
            self.line.push((node.address, key));
            if node.visits() >= shared.selector.settings.examine_visits
                && node.proof().is_none()
                && node.claim(Task::Examine)
            {
                self.examine(shared, node, key);
            }
            let edge = loop {
                if let Some(proof) = node.proof() {
                    return Some(Reached::Value(proof.value()));
                }
                match forced.take().map_or_else(|| shared.selector.choose(node), Choice::Edge) {
                    Choice::Edge(edge) => break edge,
                    Choice::Widen => self.widen(shared, node, key).then_some(())?,
                    Choice::Nothing => return Some(Reached::Value(-1.0)),
                }
            };

            let cell = edge.data.cell();
            self.path.push(cell);
            key ^= stone_key(mover, cell.into()) ^ self.turn_change;
            mover = mover.opponent();
            if let Some(child) = node.child(edge.data) {
                node = child;
                continue;
            }
            edge.claim().then_some(())?;
            self.waiting = (key, edge.address(root.arena));
            return match self.recall_or_prove(shared, key) {
                Some(cached) => self.add_child(shared, edge, cached).map(Reached::Value),
                None => Some(Reached::Leaf),
            };
        }
    }

    /// Makes the child of a claimed edge, and returns its value for the parent.
    fn add_child(&mut self, shared: Shared, edge: Edge, cached: Cached) -> Option<f32> {
        let child = self.make_node(shared, cached, HEAD_EDGES);
        edge.publish(child);
        child.map(|child| -child.first_value())
    }

    /// Evaluates the end of `path`, or recalls it, and leaves its policy in `scores`.
    fn look_up(&mut self, shared: Shared, key: u64) -> Cached {
        self.recall_or_prove(shared, key).unwrap_or_else(|| self.estimate(shared, key, None))
    }

    fn recall_or_prove(&mut self, shared: Shared, key: u64) -> Option<Cached> {
        shared.cache.get(key, &mut self.scores).or_else(|| {
            let leaf = Leaf::Proven(self.evaluator.open_leaf(&self.path, shared.scope)?);
            Some(self.cache_leaf(shared, key, leaf))
        })
    }

    fn estimate(&mut self, shared: Shared, key: u64, given: Option<Output>) -> Cached {
        let value = self.evaluator.estimate(given, self.scores.as_flattened_mut());
        self.cache_leaf(shared, key, Leaf::Estimate(value))
    }

    fn cache_leaf(&self, shared: Shared, key: u64, leaf: Leaf) -> Cached {
        let cached = Cached { leaf, examined: false };
        shared.cache.put(key, cached, &self.scores);
        cached
    }

    fn make_node<'a>(
        &mut self,
        shared: Shared<'a>,
        cached: Cached,
        most_edges: usize,
    ) -> Option<Node<'a>> {
        let mut seed = Seed {
            value: 0.0,
            proof: None,
            examined: cached.examined,
            prior_scale: 0.0,
            head: &[],
            next_score: 0,
        };
        match cached.leaf {
            Leaf::Proven(proof) => (seed.value, seed.proof) = (proof.value(), Some(proof)),
            Leaf::Estimate(value) => {
                self.list_edges(most_edges.saturating_add(1));
                let (head, rest) = self.edges.split_at(self.edges.len().min(most_edges));
                (seed.value, seed.head) = (value, head);
                seed.prior_scale = shared.selector.prior_scale(self.scores.as_flattened());
                seed.next_score = rest.first().map_or(0, |edge| edge.score());
            }
        }
        shared.tree.add_node(&seed)
    }

    /// Lists the likeliest moves of `scores` in `edges`, best first.
    fn list_edges(&mut self, most: usize) {
        let scores = self.scores.as_flattened().iter().enumerate();
        self.edges.clear();
        self.edges.extend(
            scores
                .filter(|&(_, &score)| score > 0)
                .map(|(cell, &score)| EdgeData::new(cell, score)),
        );
        if self.edges.len() > most {
            self.edges.select_nth_unstable_by(most, |a, b| b.cmp(a));
            self.edges.truncate(most);
        }
        self.edges.sort_unstable_by(|a, b| b.cmp(a));
    }

    /// Gives a node edges for the rest of its moves, or a proof. Returns whether it did.
    fn widen(&mut self, shared: Shared, node: Node, key: u64) -> bool {
        if node.tail().1 == 0 {
            return true;
        }
        if !node.claim(Task::Widen) {
            return false;
        }
        if let Leaf::Proven(proof) = self.look_up(shared, key).leaf {
            node.prove(proof);
            return true;
        }
        self.add_tail(shared, node)
    }

    /// Adds the moves of `scores` that the head lacks. The caller has claimed the task.
    fn add_tail(&mut self, shared: Shared, node: Node) -> bool {
        for slot in node.head() {
            self.scores.as_flattened_mut()[usize::from(EdgeData(slot.load(Relaxed)).cell())] = 0;
        }
        self.list_edges(usize::MAX);
        let address = shared.tree.allocate(self.edges.len());
        match address {
            Some(address) => node.set_tail(address, &self.edges),
            None => node.give_up(Task::Widen),
        }
        address.is_some()
    }

    /// Searches for connections, unless the cache has its result from another order of moves.
    fn examine(&mut self, shared: Shared, node: Node, key: u64) {
        let cached = self.look_up(shared, key);
        if let Leaf::Proven(proof) = cached.leaf {
            node.prove(proof);
            if !self.path.is_empty() {
                return;
            }
        }
        let examined = if cached.examined && node.proof().is_none() {
            Examined::Fewer
        } else if shared.scope == Scope::Tactical {
            Examined::Unchanged
        } else {
            self.evaluator.examine(&self.path, self.scores.as_flattened_mut(), shared.stop)
        };
        match examined {
            Examined::Proven(proof) => return self.record_proof(shared, node, key, proof),
            _ if node.proof().is_some() => return,
            // A search that was cut short is sound, but the node deserves a whole one.
            _ if shared.stop.load(Relaxed) => return node.give_up(Task::Examine),
            _ => shared.cache.put(key, Cached { examined: true, ..cached }, &self.scores),
        }
        if let Examined::Fewer = examined {
            let scores = self.scores.as_flattened();
            node.set_prior_scale(shared.selector.prior_scale(scores));
            node.edges()
                .filter(|edge| scores[usize::from(edge.data.cell())] == 0)
                .for_each(Edge::cut);
            if node.tail().1 > 0 && node.claim(Task::Widen) {
                self.add_tail(shared, node);
            }
        }
    }

    fn record_proof(&self, shared: Shared, node: Node, key: u64, proof: Outcome) {
        node.prove(proof);
        if key != self.root_key || !shared.is_restricted {
            self.remember(shared.cache, key, proof);
        }
    }

    pub fn remember_root(&self, cache: &Cache, proof: Outcome) {
        self.remember(cache, self.root_key, proof);
    }

    fn remember(&self, cache: &Cache, key: u64, proof: Outcome) {
        cache.put(key, Cached { leaf: Leaf::Proven(proof), examined: true }, &self.scores);
    }
}
