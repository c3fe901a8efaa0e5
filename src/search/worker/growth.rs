//! Evaluates positions, and gives them nodes and edges.

use super::{Shared, Worker};
use crate::net::Output;
use crate::search::cache::{Estimate, Known};
use crate::search::node::{EDGE_WORDS, Edge, EdgeData, Flag, Node, Seed};
use crate::search::{Carrier, Finding, Scope};

/// The moves that a new node gets edges for.
const HEAD_EDGES: usize = 7;

impl Worker {
    /// Finds or makes a node for the root position.
    pub fn make_root<'a>(&mut self, shared: Shared<'a>) -> Option<Node<'a>> {
        shared.tree.find(self.root_key).or_else(|| {
            let known = self.look_up(shared, 0, self.root_key);
            let root = self.make_node(shared, &known, true)?;
            shared.tree.share(root, self.root_key);
            Some(root)
        })
    }

    /// Makes a root with no proof, whose moves are the empty cells that are `allowed`.
    pub fn make_unpruned_root<'a>(
        &mut self,
        shared: Shared<'a>,
        allowed: impl Fn(usize) -> bool,
    ) -> Option<Node<'a>> {
        self.evaluator.open_leaf(&[], Scope::Everything);
        let value = self.evaluator.estimate(None, self.scores.as_flattened_mut());
        self.keep_scores(allowed);
        let estimate = Estimate { value, examined: true, threats: Carrier::EMPTY };
        self.make_node(shared, &Known::Estimate(estimate), true)
    }

    pub(super) fn keep_scores(&mut self, is_kept: impl Fn(usize) -> bool) {
        let scores = self.scores.as_flattened_mut().iter_mut().enumerate();
        scores.filter(|&(cell, _)| !is_kept(cell)).for_each(|(_, score)| *score = 0);
    }

    /// Whether the root's position waits for [`Worker::cache_evaluation`].
    pub fn open_root(&mut self, shared: Shared) -> bool {
        self.path.clear();
        self.waiting.0 = self.root_key;
        self.recall_or_prove(shared, 0, self.root_key).is_none()
    }

    pub fn cache_evaluation(&mut self, shared: Shared, given: Option<Output>) -> Known {
        self.estimate(shared, self.waiting.0, given)
    }

    /// Evaluates a position of the path, or recalls it, and leaves its policy in `scores`.
    pub(super) fn look_up(&mut self, shared: Shared, depth: usize, key: u64) -> Known {
        self.recall_or_prove(shared, depth, key).unwrap_or_else(|| self.estimate(shared, key, None))
    }

    pub(super) fn recall_or_prove(
        &mut self,
        shared: Shared,
        depth: usize,
        key: u64,
    ) -> Option<Known> {
        shared.cache.get(key, &mut self.scores).or_else(|| {
            match self.evaluator.open_leaf(&self.path[..depth], shared.scope) {
                Finding::Proven(proven) => Some(Known::Proven(proven)),
                Finding::Open { threats, .. } => {
                    self.waiting.1 = threats;
                    None
                }
            }
        })
    }

    fn estimate(&mut self, shared: Shared, key: u64, given: Option<Output>) -> Known {
        let value = self.evaluator.estimate(given, self.scores.as_flattened_mut());
        let known = Known::Estimate(Estimate { value, examined: false, threats: self.waiting.1 });
        shared.cache.put(key, &known, &self.scores);
        known
    }

    pub(super) fn make_node<'a>(
        &mut self,
        shared: Shared<'a>,
        known: &Known,
        lists_all: bool,
    ) -> Option<Node<'a>> {
        let cell_words = self.scores.len().div_ceil(8);
        let seed = match known {
            Known::Proven(proven) => Seed {
                value: proven.outcome.value(),
                proof: Some(proven.outcome),
                cells: &proven.carrier.0[..cell_words],
                examined: true,
                prior_scale: 0.0,
                head: &[],
                next_score: 0,
            },
            Known::Estimate(Estimate { value, examined, threats }) => {
                let most = if lists_all { usize::MAX } else { HEAD_EDGES };
                self.list_edges(most.saturating_add(1));
                let (head, rest) = self.edges.split_at(self.edges.len().min(most));
                Seed {
                    value: *value,
                    proof: None,
                    cells: &threats.0[..cell_words],
                    examined: *examined,
                    prior_scale: shared.selector.prior_scale(self.scores.as_flattened()),
                    head,
                    next_score: rest.first().map_or(0, |edge| edge.score()),
                }
            }
        };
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

    /// Gives a node of the line edges for the rest of its moves, or a proof. Moves outside the
    /// `mustplay` get none. Returns false if another thread is at it, or the tree is full.
    pub(super) fn widen(
        &mut self,
        shared: Shared,
        depth: usize,
        mustplay: Option<&Carrier>,
    ) -> bool {
        let node = self.node(shared, depth);
        if node.tail().1 == 0 {
            return true;
        }
        if !node.claim(Flag::Widen) {
            return false;
        }
        match self.look_up(shared, depth, self.line[depth].key) {
            Known::Proven(proven) => {
                node.prove(&proven);
                return true;
            }
            Known::Estimate(estimate) => node.add_cells(&estimate.threats),
        }
        if let Some(mustplay) = mustplay {
            self.keep_scores(|cell| mustplay.contains(cell));
        }
        for edge in node.head().iter().map(Edge::read) {
            self.scores.as_flattened_mut()[usize::from(edge.data.cell())] = 0;
        }
        self.list_edges(usize::MAX);
        let address = shared.tree.allocate(EDGE_WORDS * self.edges.len());
        match address {
            Some(address) => node.set_tail(address, &self.edges),
            None => node.give_up(Flag::Widen),
        }
        address.is_some()
    }
}
