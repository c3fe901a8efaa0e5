//! One thread's part in the search: down the tree, a new leaf, and its value back up.

mod growth;
mod proofs;

use std::sync::atomic::AtomicBool;

use super::cache::{Cache, Known};
use super::node::{Edge, EdgeData, Flag, Node};
use super::select::{Choice, Selector};
use super::tree::Tree;
use super::value::revalue;
use super::{Carrier, Evaluator, Scope, SolverLink};
use crate::game::{Color, Position, stone_key, turn_key};
use crate::net::Output;

/// What a worker needs for one step.
#[derive(Clone, Copy)]
pub(super) struct Shared<'a> {
    pub tree: &'a Tree,
    pub cache: &'a Cache,
    pub selector: &'a Selector,
    pub scope: Scope,
    /// The root lacks some of its moves, so a loss there proves nothing of its position.
    pub is_restricted: bool,
    /// Whether a refutation rules out the moves outside its carrier.
    pub uses_carriers: bool,
    pub solver: Option<&'a dyn SolverLink>,
    pub stop: &'a AtomicBool,
}

/// How the first half of a visit ends.
pub(super) enum Descent {
    /// At a leaf that waits for [`Worker::take_evaluation`].
    Leaf,
    /// At a position that was known, so the visit is over.
    Finished,
    /// At nothing, because another thread was in the way or the tree is full.
    Blocked,
}

/// A node on the way from the root.
#[derive(Clone, Copy)]
struct Stop {
    address: usize,
    key: u64,
    /// The address of the edge that the visit went on by.
    edge: Option<usize>,
}

/// Aligned so that no two threads write to one cache line.
#[repr(align(128))]
pub(super) struct Worker {
    evaluator: Box<dyn Evaluator>,
    /// The cells from the root to the end of the last visit.
    path: Vec<u16>,
    /// Its nodes, the root first. Each has as many cells of the path before it as its place here.
    line: Vec<Stop>,
    /// The key of the leaf that waits for its evaluation, and the threats in it.
    waiting: (u64, Carrier),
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
            waiting: (0, Carrier::EMPTY),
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

    /// Starts a line at the root.
    fn stand_at(&mut self, root: Node) {
        self.path.clear();
        self.line.clear();
        self.line.push(Stop { address: root.address, key: self.root_key, edge: None });
    }

    fn node<'a>(&self, shared: Shared<'a>, depth: usize) -> Node<'a> {
        shared.tree.node(self.line[depth].address)
    }

    /// Gives the root all its edges and a search for connections, or if it is won seeks a quicker win.
    pub fn prepare_root(&mut self, shared: Shared, root: Node) {
        self.stand_at(root);
        if !shared.is_restricted {
            self.consult_solver(shared, 0);
            if root.proof().map_or_else(|| root.claim(Flag::Examine), |proof| proof.value() > 0.0) {
                self.examine(shared, 0);
            }
        }
        if root.proof().is_none() {
            self.widen(shared, 0, None);
        }
    }

    /// The first half of a visit, through the root's edge `first` if that is given.
    pub fn choose_leaf<'a>(
        &mut self,
        shared: Shared<'a>,
        root: Node<'a>,
        first: Option<Edge<'a>>,
    ) -> Descent {
        self.stand_at(root);
        let descent = self.descend(shared, root, first).unwrap_or(Descent::Blocked);
        if !matches!(descent, Descent::Leaf) {
            self.back_up(shared, matches!(descent, Descent::Finished));
        }
        descent
    }

    /// The second half: see [`Evaluator::estimate`]. Returns false if the tree is full.
    pub fn take_evaluation(&mut self, shared: Shared, given: Option<Output>) -> bool {
        let known = self.cache_evaluation(shared, given);
        let has_room = self.add_child(shared, &known).is_some();
        self.back_up(shared, has_room);
        has_room
    }

    /// Ends the visit in every node of the line.
    fn back_up(&mut self, shared: Shared, counts: bool) {
        for depth in (0..self.line.len()).rev() {
            let node = self.node(shared, depth);
            if let Some(edge) = self.line[depth].edge.filter(|_| counts) {
                let edge = Edge::at(node.arena, edge);
                edge.add_visit();
                if node.child(edge.data).and_then(Node::proof).is_some() {
                    self.settle(shared, depth);
                }
                revalue(node);
            }
            node.end_visit(counts);
        }
    }

    /// Walks down to a new leaf, a proof, or a node that other paths have searched more.
    fn descend<'a>(
        &mut self,
        shared: Shared<'a>,
        mut node: Node<'a>,
        mut forced: Option<Edge<'a>>,
    ) -> Option<Descent> {
        let (mut key, mut mover) = (self.root_key, self.root_mover);
        loop {
            let depth = self.path.len();
            node.begin_visit();
            self.seek_proof(shared, depth);
            let edge = loop {
                if node.proof().is_some() {
                    return Some(Descent::Finished);
                }
                match forced.take().map_or_else(|| shared.selector.choose(node), Choice::Edge) {
                    Choice::Edge(edge) => break edge,
                    Choice::Widen => self.widen(shared, depth, None).then_some(())?,
                    Choice::Settle => self.settle(shared, depth),
                }
            };

            let cell = edge.data.cell();
            self.path.push(cell);
            self.line[depth].edge = Some(edge.address(node.arena));
            key ^= stone_key(mover, cell.into()) ^ self.turn_change;
            mover = mover.opponent();
            node = match node.child(edge.data) {
                Some(child) if child.visits() > edge.visits() => return Some(Descent::Finished),
                Some(child) => child,
                None => {
                    edge.claim().then_some(())?;
                    if let Some(child) = shared.tree.find(key) {
                        edge.publish(Some(child));
                        return Some(Descent::Finished);
                    }
                    self.waiting.0 = key;
                    return match self.recall_or_prove(shared, depth + 1, key) {
                        Some(known) => self.add_child(shared, &known).map(|()| Descent::Finished),
                        None => Some(Descent::Leaf),
                    };
                }
            };
            self.line.push(Stop { address: node.address, key, edge: None });
        }
    }

    /// Makes the child of the line's last edge, which this thread has claimed.
    fn add_child(&mut self, shared: Shared, known: &Known) -> Option<()> {
        let child = self.make_node(shared, known, false);
        if let Some(child) = child {
            shared.tree.share(child, self.waiting.0);
        }
        let last = self.line.len() - 1;
        Edge::at(self.node(shared, last).arena, self.line[last].edge?).publish(child);
        child.map(drop)
    }
}
