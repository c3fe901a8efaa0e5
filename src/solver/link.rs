//! The solver as the tree's threads use it: on the nodes that they choose, a little at a time.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::findings::Findings;
use super::judge::long_effort;
use super::key::Reduced;
use super::shared::{Counters, Shared};
use super::table::{Entry, State, Table};
use super::worker::Worker;
use crate::board::{Bits, Board, Geometry};
use crate::game::{Cell, Position};
use crate::knowledge::{Patterns, Proof, Verdict};
use crate::net::Network;
use crate::search::{Finding, Outcome, Proven, SolverLink, Step};

/// Costs are in visits of a search with the solver's own network. For each cell of the board, one
/// takes as long as this much work on connections.
const WORK_PER_VISIT_AND_CELL: f32 = 60.0;
/// What a node takes beside its connections, and what a step that makes none does.
const NODE_COST: f32 = 2.0;
const STEP_COST: f32 = 0.1;
/// A proof of the tree's counts as one node of work in the table for this many visits.
const VISITS_PER_NODE: u64 = 8;

/// What a visit with `searching` costs. It is counted and not timed, so that a search repeats.
pub(super) fn visit_cost(searching: &Network, own: &Network) -> f32 {
    // With a smaller network the tree's own work is most of a visit.
    (searching.multiply_adds_per_cell() as f32 / own.multiply_adds_per_cell() as f32).max(1.0)
}

/// What the solver keeps during one search.
pub(super) struct Help<const N: usize> {
    patterns: Patterns<N>,
    root: Board<N>,
    network: Arc<Network>,
    visit_cost: f32,
    counters: Counters,
    /// Each is made when its thread first solves.
    workers: Vec<Option<Worker<N>>>,
    list_bytes: usize,
}

impl<const N: usize> Help<N> {
    pub fn new(
        root: &Position,
        network: Arc<Network>,
        visit_cost: f32,
        threads: usize,
        list_bytes: usize,
    ) -> Self {
        Help {
            patterns: Patterns::new(Geometry::new(root.size())),
            root: Board::from_position(root),
            network,
            visit_cost,
            counters: Counters::new(None),
            workers: (0..threads).map(|_| None).collect(),
            list_bytes,
        }
    }

    pub fn links<'a>(&'a mut self, table: &'a Table<N>) -> Vec<Box<dyn SolverLink + 'a>> {
        let is_alone = self.workers.len() == 1;
        let Help { patterns, root, network, visit_cost, counters, workers, list_bytes } = self;
        let link = |worker| -> Box<dyn SolverLink> {
            let (root, visit_cost, list_bytes) = (*root, *visit_cost, *list_bytes);
            Box::new(Link {
                patterns,
                root,
                network,
                visit_cost,
                counters,
                table,
                worker,
                list_bytes,
                is_alone,
            })
        };
        workers.iter_mut().map(link).collect()
    }

    pub fn nodes(&self) -> u64 {
        self.counters.nodes.load(Relaxed)
    }

    /// The main line of the root's proof, as far as the table has it.
    pub fn proof_line(&self, table: &Table<N>, first: Cell) -> Vec<Cell> {
        let findings = Findings::new(self.patterns.clone(), self.root, Bits::EMPTY);
        let first = self.patterns.geometry.size.index(first);
        findings.principal_variation(table, findings.root, Some(first))
    }
}

struct Link<'a, const N: usize> {
    patterns: &'a Patterns<N>,
    root: Board<N>,
    network: &'a Arc<Network>,
    visit_cost: f32,
    counters: &'a Counters,
    table: &'a Table<N>,
    worker: &'a mut Option<Worker<N>>,
    list_bytes: usize,
    is_alone: bool,
}

impl<const N: usize> Link<'_, N> {
    fn position(&self, path: &[u16]) -> Reduced<N> {
        let board = path.iter().fold(self.root, |board, &cell| board.after(cell.into()));
        Reduced::new(self.patterns, board)
    }
}

impl<const N: usize> SolverLink for Link<'_, N> {
    fn recall(&self, path: &[u16]) -> Option<Finding> {
        let (position, geometry) = (self.position(path), &self.patterns.geometry);
        let verdict = match self.table.get(&position, geometry.size)?.state {
            State::Open(open) if open.threats.union.is_empty() => return None,
            State::Open(open) => {
                let refuted = position.key.empty(geometry) - open.threats.mustplay;
                let moves = geometry.all - position.orient(geometry, refuted);
                Verdict::Open { moves, threats: position.orient(geometry, open.threats.union) }
            }
            solved => {
                let proof = position.real_proof(self.patterns, solved.proof(position.key.to_move)?);
                Verdict::of(geometry, &position.real, proof)
            }
        };
        Some(verdict.into())
    }

    fn record(&self, path: &[u16], Proven { outcome, carrier }: Proven, visits: u64) {
        let (position, geometry) = (self.position(path), &self.patterns.geometry);
        let (mover, empty) = (position.real.to_move, position.filled.board.empty(geometry));
        let (winner, key) = match outcome {
            Outcome::Won { cell, .. } if !empty.contains(cell.into()) => return,
            Outcome::Won { cell, .. } => (mover, Some(cell.into())),
            Outcome::Lost { .. } => (mover.opponent(), None),
        };
        let proof = Proof { winner, carrier: carrier.resized() & empty, key };
        let state = State::solved(position.orient_proof(geometry, proof), None);
        let work = u32::try_from(visits / VISITS_PER_NODE).unwrap_or(u32::MAX);
        self.table.put(&position, geometry.size, Entry { state, work });
    }

    fn begin(&mut self, path: &[u16]) {
        let position = self.position(path);
        let new = || Worker::new(&self.patterns.geometry, self.network.clone());
        self.worker.get_or_insert_with(new).begin(position, self.is_alone);
    }

    fn advance(&mut self, must_end: bool, stop: &AtomicBool) -> Option<f32> {
        let (worker, size) = (self.worker.as_mut()?, self.patterns.geometry.size);
        let (table, counters) = (self.table, self.counters);
        let (is_done, effort) = (&AtomicBool::new(must_end), long_effort(self.list_bytes, stop));
        let (nodes, work) = worker.spent();
        let step = worker.advance(Shared { table, size, counters, is_done, effort });
        let (nodes, work) = ((worker.spent().0 - nodes) as f32, (worker.spent().1 - work) as f32);
        let cost = nodes * NODE_COST + work / (WORK_PER_VISIT_AND_CELL * size.area() as f32);
        (step != Step::Done).then_some((STEP_COST + cost) / self.visit_cost)
    }
}
