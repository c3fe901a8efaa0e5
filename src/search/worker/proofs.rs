//! Proofs in the nodes of a line: from connections, from children, and to and from the solver.

use std::sync::atomic::Ordering::Relaxed;

use super::{Shared, Worker};
use crate::search::cache::{Estimate, Known};
use crate::search::node::{Edge, Flag, Node};
use crate::search::{Carrier, Finding, Outcome, Proven, Scope, SolverUse};

/// With fewer visits a node's value is too unsure to call for the solver.
const LEAST_VISITS_TO_SOLVE: u64 = 32;

impl Worker {
    /// What a node of the line has earned by its visits: a look in the solver's table whenever they
    /// have doubled, and one search for connections.
    pub(super) fn seek_proof(&mut self, shared: Shared, depth: usize) {
        let node = self.node(shared, depth);
        let visits = node.visits();
        if visits.is_power_of_two() && visits > 1 {
            self.consult_solver(shared, depth);
        }
        if visits >= shared.selector.settings.examine_visits
            && node.proof().is_none()
            && node.claim(Flag::Examine)
        {
            self.examine(shared, depth);
        }
    }

    /// Searches for connections, unless the cache has the result.
    pub(super) fn examine(&mut self, shared: Shared, depth: usize) {
        let (node, key) = (self.node(shared, depth), self.line[depth].key);
        let estimate = match self.look_up(shared, depth, key) {
            Known::Estimate(estimate) => Some(estimate).filter(|_| node.proof().is_none()),
            Known::Proven(proven) => {
                node.prove(&proven);
                None
            }
        };
        // A won root goes on, for a quicker win.
        if shared.scope == Scope::Tactical || estimate.is_none() && depth > 0 {
            return;
        }
        let mut threats = estimate.map_or(Carrier::EMPTY, |estimate| estimate.threats);
        if !estimate.is_some_and(|estimate| estimate.examined) {
            match self.evaluator.examine(&self.path[..depth], shared.stop) {
                Finding::Proven(proven) => return self.record_proof(shared, depth, proven),
                Finding::Open { moves, threats: more } => {
                    self.keep_scores(|cell| moves.contains(cell));
                    threats |= more;
                }
            }
            let Some(estimate) = estimate else { return };
            // A search that was cut short is sound, but the node deserves a whole one.
            if shared.stop.load(Relaxed) {
                return node.give_up(Flag::Examine);
            }
            let examined = Known::Estimate(Estimate { examined: true, threats, ..estimate });
            shared.cache.put(key, &examined, &self.scores);
        }
        let scores = self.scores.as_flattened();
        node.add_cells(&threats);
        node.set_prior_scale(shared.selector.prior_scale(scores));
        node.edges().filter(|edge| scores[usize::from(edge.data.cell())] == 0).for_each(Edge::cut);
        self.widen(shared, depth, None);
    }

    /// Takes in the proofs of a node's children, and proves it if they are enough.
    pub(super) fn settle(&mut self, shared: Shared, depth: usize) {
        let node = self.node(shared, depth);
        for edge in node.edges().filter(|edge| !edge.data.is_refuted()) {
            let Some(child) = node.child(edge.data) else { continue };
            match child.proof() {
                _ if node.proof().is_some() => return,
                Some(Outcome::Lost { plies }) => {
                    let outcome = Outcome::Won { cell: edge.data.cell(), plies: plies + 1 };
                    let carrier = child.cells() | Carrier::single(edge.data.cell().into());
                    return self.record_proof(shared, depth, Proven { outcome, carrier });
                }
                Some(Outcome::Won { .. }) => {
                    let carrier = child.cells();
                    self.narrow(shared, depth, &carrier, &carrier);
                    edge.refute();
                }
                None => {}
            }
        }
        let (mut edges, next_score) = node.moves();
        if next_score == 0 && edges.all(|edge| edge.data.is_refuted()) && node.proof().is_none() {
            let replies = node.edges().filter_map(|edge| node.child(edge.data)?.proof());
            let plies = 1 + replies.map(Outcome::plies).max().unwrap_or(1);
            let carrier = self.evaluator.losing_carrier(&self.path[..depth], node.cells());
            self.record_proof(shared, depth, Proven { outcome: Outcome::Lost { plies }, carrier });
        }
    }

    /// Refutes the moves outside a mustplay.
    fn narrow(&mut self, shared: Shared, depth: usize, mustplay: &Carrier, threats: &Carrier) {
        let node = self.node(shared, depth);
        node.add_cells(threats);
        node.claim(Flag::HasRefutedMoves);
        if shared.uses_carriers {
            self.widen(shared, depth, Some(mustplay));
            let misses = |edge: &Edge| !mustplay.contains(edge.data.cell().into());
            node.edges().filter(misses).for_each(Edge::refute);
        }
    }

    fn record_proof(&self, shared: Shared, depth: usize, proven: Proven) {
        let node = self.node(shared, depth);
        node.prove(&proven);
        if depth > 0 || !shared.is_restricted {
            shared.cache.put(self.line[depth].key, &Known::Proven(proven), &self.scores);
            if let Some(solver) = shared.solver {
                solver.record(&self.path[..depth], proven, node.visits());
            }
        }
    }

    /// Takes a proof of the root from elsewhere.
    pub fn prove_root(&mut self, shared: Shared, root: Node, proven: Proven) {
        self.stand_at(root);
        self.record_proof(shared, 0, proven);
    }

    pub(super) fn consult_solver(&mut self, shared: Shared, depth: usize) {
        let is_open = self.node(shared, depth).proof().is_none();
        let solver = shared.solver.filter(|_| is_open && (depth > 0 || !shared.is_restricted));
        match solver.and_then(|solver| solver.recall(&self.path[..depth])) {
            Some(Finding::Proven(proven)) => {
                self.record_proof(Shared { solver: None, ..shared }, depth, proven);
            }
            Some(Finding::Open { moves, threats }) => {
                self.narrow(shared, depth, &moves, &threats);
                self.settle(shared, depth);
            }
            None => {}
        }
    }

    /// The node of the last visit that calls most for the solver, as its depth, and the time that
    /// the visit has earned the solver. Of equals it is the nearest to the root.
    pub fn worth_solving(&self, shared: Shared, solver: SolverUse) -> (usize, f32) {
        let mut best = (0, 0.0);
        for depth in usize::from(shared.is_restricted)..self.line.len() {
            let node = self.node(shared, depth);
            if node.proof().is_some() || depth > 0 && node.visits() < LEAST_VISITS_TO_SOLVE {
                break;
            }
            let earnings = solver.earnings(node.value());
            if earnings > best.1 {
                best = (depth, earnings);
            }
        }
        best
    }

    /// Takes in what the solver has found of a node of the last visit, and passes it up the line.
    pub fn take_solution(&mut self, shared: Shared, depth: usize) {
        self.consult_solver(shared, depth);
        for depth in (0..depth).rev() {
            self.settle(shared, depth);
        }
    }
}
