//! One thread's part in the search: down the tree, a new leaf, and its value back up.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::cache::{Cache, Cached};
use super::node::{Edge, EdgeData, Node, Seed, Task};
use super::select::{Choice, Selector, proof_from_children};
use super::tree::Tree;
use super::{Evaluator, Examined, Leaf, Outcome, Scope};
use crate::game::{Color, Position, stone_key, turn_key};

/// The moves that a new node gets edges for.
const HEAD_EDGES: usize = 7;

/// What the workers share.
#[derive(Clone, Copy)]
pub(super) struct Shared<'a> {
    pub tree: &'a Tree,
    pub cache: &'a Cache,
    pub selector: &'a Selector,
    pub stop: &'a AtomicBool,
}

/// Aligned so that no two threads write to one cache line.
#[repr(align(128))]
pub(super) struct Worker {
    evaluator: Box<dyn Evaluator>,
    /// The cells from the root to the current node.
    path: Vec<u16>,
    /// The address and the key of each node on the way, the root's first.
    line: Vec<(usize, u64)>,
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
            root_key: 0,
            root_mover: Color::Black,
            turn_change: 0,
            scores: Vec::new(),
            edges: Vec::new(),
        }
    }

    pub fn set_root(&mut self, position: &Position) {
        let size = position.size();
        self.evaluator.set_root(position);
        (self.root_key, self.root_mover) = (position.key(), position.to_move());
        self.turn_change = turn_key(size, Color::Black) ^ turn_key(size, Color::White);
        self.scores.resize(size.area().div_ceil(8), [0; 8]);
    }

    /// Makes a node for the root position.
    pub fn make_root<'a>(&mut self, shared: Shared<'a>, scope: Scope) -> Option<Node<'a>> {
        self.path.clear();
        let cached = match scope {
            Scope::Pruned => self.look_up(shared, self.root_key),
            Scope::Everything => Cached {
                leaf: self.evaluator.evaluate(&[], scope, self.scores.as_flattened_mut()),
                examined: true,
            },
        };
        self.make_node(shared, cached, usize::MAX)
    }

    /// Gives the root all its edges and the harder look, or if it is won seeks a quicker win.
    pub fn prepare_root(&mut self, shared: Shared, root: Node) {
        self.path.clear();
        match root.proof() {
            Some(Outcome::Lost { .. }) => {}
            None if !root.claim(Task::Examine) => {}
            _ => self.examine(shared, root, self.root_key),
        }
        if root.proof().is_none() {
            self.widen(shared, root, self.root_key);
        }
    }

    /// Makes one visit, through the root's edge `first` if that is given. Returns false if it came
    /// to nothing, because another thread was in the way or the tree is full.
    pub fn visit<'a>(
        &mut self,
        shared: Shared<'a>,
        root: Node<'a>,
        first: Option<Edge<'a>>,
    ) -> bool {
        self.path.clear();
        self.line.clear();
        let mut value = self.descend(shared, root, first);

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
        value.is_some()
    }

    /// Walks down to a new leaf or a proof. Returns the value for the last node of `line`.
    fn descend<'a>(
        &mut self,
        shared: Shared<'a>,
        root: Node<'a>,
        mut forced: Option<Edge<'a>>,
    ) -> Option<f32> {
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
                    return Some(proof.value());
                }
                match forced.take().map_or_else(|| shared.selector.choose(node), Choice::Edge) {
                    Choice::Edge(edge) => break edge,
                    Choice::Widen => self.widen(shared, node, key).then_some(())?,
                    Choice::Nothing => return Some(-1.0),
                }
            };

            let cell = edge.data.cell();
            self.path.push(cell);
            key ^= stone_key(mover, cell.into()) ^ self.turn_change;
            mover = mover.opponent();
            match node.child(edge.data) {
                Some(child) => node = child,
                None => return self.expand(shared, edge, key).map(|value| -value),
            }
        }
    }

    /// Makes the child of an edge, and returns its value.
    fn expand(&mut self, shared: Shared, edge: Edge, key: u64) -> Option<f32> {
        edge.claim().then_some(())?;
        let cached = self.look_up(shared, key);
        let child = self.make_node(shared, cached, HEAD_EDGES);
        edge.publish(child);
        child.map(Node::first_value)
    }

    /// Evaluates the end of `path`, or recalls it, and leaves its policy in `scores`.
    fn look_up(&mut self, shared: Shared, key: u64) -> Cached {
        shared.cache.get(key, &mut self.scores).unwrap_or_else(|| {
            let leaf =
                self.evaluator.evaluate(&self.path, Scope::Pruned, self.scores.as_flattened_mut());
            let cached = Cached { leaf, examined: false };
            shared.cache.put(key, cached, &self.scores);
            cached
        })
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

    /// Takes the harder look, unless the cache has its result from another order of moves.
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
        } else {
            self.evaluator.examine(&self.path, self.scores.as_flattened_mut(), shared.stop)
        };
        match examined {
            Examined::Proven(proof) => return self.record_proof(shared, node, key, proof),
            _ if node.proof().is_some() => return,
            // A look that was cut short is sound, but the node deserves a whole one.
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
        self.remember(shared.cache, key, proof);
    }

    pub fn remember_root(&self, cache: &Cache, proof: Outcome) {
        self.remember(cache, self.root_key, proof);
    }

    fn remember(&self, cache: &Cache, key: u64, proof: Outcome) {
        cache.put(key, Cached { leaf: Leaf::Proven(proof), examined: true }, &self.scores);
    }
}
