//! One solve, in rounds: each proves the root or the position after one of its moves.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::findings::Findings;
use super::judge::long_effort;
use super::key::Reduced;
use super::shared::{Counters, Shared};
use super::split::follow;
use super::table::Table;
use super::worker::Worker;
use super::{Standing, Task, Wanted};
use crate::board::{Bits, Board, Geometry};
use crate::knowledge::{Patterns, Proof, half_turn};
use crate::net::{Inference, Network};
use crate::search::{Job, Report};

pub(super) struct Run<const N: usize> {
    findings: Findings<N>,
    wanted: Wanted,
    network: Arc<Network>,
    counters: Counters,
    is_done: AtomicBool,
    workers: Vec<Worker<N>>,
    /// What each worker's lists of connections may take.
    list_bytes: usize,
    /// The position of this round, and the move that leads to it unless it is the root.
    target: (Reduced<N>, Option<usize>),
    /// The moves that are still to get a round, the likeliest last.
    waiting: Vec<usize>,
}

impl<const N: usize> Run<N> {
    pub fn new(task: &Task, network: &Arc<Network>, threads: usize, list_bytes: usize) -> Self {
        let size = task.position.size();
        let patterns = Patterns::new(Geometry::new(size));
        let board = follow(&patterns, Board::from_position(task.position), task.route);
        let geometry = &patterns.geometry;
        let listed = task.moves.map(|cells| cells.iter().map(|&cell| size.index(cell)).collect());
        let allowed = listed.unwrap_or(board.empty(geometry));
        let workers = (0..threads).map(|_| Worker::new(geometry, network.clone())).collect();
        let findings = Findings::new(patterns, board, allowed);
        let mut run = Run {
            target: (findings.root, None),
            findings,
            wanted: task.wanted,
            network: network.clone(),
            counters: Counters::new(task.most_nodes),
            is_done: AtomicBool::new(false),
            workers,
            list_bytes,
            waiting: Vec::new(),
        };
        if listed.is_some() {
            run.queue_moves();
            run.aim_at_next_move();
        } else {
            run.aim(run.findings.root, None);
        }
        run
    }

    pub fn jobs<'a>(&'a mut self, table: &'a Table<N>) -> (Standing<'a>, Vec<Job<'a>>) {
        let Run { findings, counters, is_done, workers, list_bytes, .. } = self;
        let (findings, counters, is_done, bytes) = (&*findings, &*counters, &*is_done, *list_bytes);
        let size = findings.patterns.geometry.size;
        let jobs = workers.iter_mut().map(|worker| -> Job {
            Box::new(move |stop| {
                worker.advance(Shared {
                    table,
                    size,
                    counters,
                    is_done,
                    effort: long_effort(bytes, stop),
                })
            })
        });
        (Box::new(|| findings.report(table, counters.nodes.load(Relaxed))), jobs.collect())
    }

    /// Returns false if all that is wanted is known, or a limit has cut the round short.
    pub fn end_round(&mut self, table: &Table<N>) -> bool {
        let (position, cell) = self.target;
        let proof_of = |worker: &Worker<N>| worker.root_state()?.proof(position.key.to_move);
        let Some(proof) = self.workers.iter().find_map(proof_of) else { return false };
        match cell {
            None => self.settle_root(table, proof),
            Some(cell) => self.settle_move(table, cell, proof),
        }
        (self.wanted == Wanted::EveryMove || self.findings.winner.is_none())
            && self.aim_at_next_move()
    }

    pub fn report(&self, table: &Table<N>) -> Report {
        self.findings.report(table, self.counters.nodes.load(Relaxed))
    }

    fn settle_root(&mut self, table: &Table<N>, proof: Proof<N>) {
        let findings = &mut self.findings;
        let (root, geometry) = (findings.root, &findings.patterns.geometry);
        let proof = root.real_proof(&findings.patterns, proof);
        let best = proof.winning_move(geometry, &root.real);
        findings.line = findings.principal_variation(table, root, best);
        (findings.winner, findings.won) = (Some(proof.winner), best.into_iter().collect());
        for mustplay in self.workers.iter().filter_map(|worker| worker.root_mustplay) {
            findings.lost |= findings.outside(mustplay);
        }
        if best.is_none() {
            findings.lost = findings.allowed;
        } else if self.wanted == Wanted::EveryMove {
            self.queue_moves();
        }
    }

    fn settle_move(&mut self, table: &Table<N>, cell: usize, proof: Proof<N>) {
        let (findings, child) = (&mut self.findings, self.target.0);
        let (board, geometry) = (findings.root.real, &findings.patterns.geometry);
        if proof.winner != board.to_move {
            findings.lost |= board.empty(geometry) - child.real_carrier(&findings.patterns, proof);
            return findings.add_reply(&child, proof);
        }
        findings.won.insert(cell);
        if findings.winner.replace(proof.winner).is_none() {
            let rest = findings.principal_variation(table, child, None);
            findings.line = [geometry.size.cell(cell)].into_iter().chain(rest).collect();
        }
    }

    /// The likeliest moves come first, so that a run that is cut short has found most wins.
    fn queue_moves(&mut self) {
        let (board, geometry) = (self.findings.root.real, &self.findings.patterns.geometry);
        let mut inference = Inference::new(self.network.clone(), geometry.size);
        let logits = inference.evaluate(geometry, &board).logits;
        self.waiting = self.findings.allowed.into_iter().collect();
        self.waiting.sort_by(|&a, &b| logits[b].total_cmp(&logits[a]));
        self.waiting.reverse();
        self.findings.skipped = Bits::EMPTY;
    }

    fn aim_at_next_move(&mut self) -> bool {
        let is_symmetric = self.findings.is_symmetric();
        let Findings { patterns, root, won, lost, .. } = &mut self.findings;
        let turned = |cells| half_turn(&patterns.geometry, cells);
        if is_symmetric {
            (*won, *lost) = (*won | turned(*won), *lost | turned(*lost));
        }
        self.waiting.retain(|&cell| !(*won | *lost).contains(cell));
        let Some(cell) = self.waiting.pop() else { return false };
        let child = Reduced::new(patterns, root.real.after(cell));
        self.aim(child, Some(cell));
        true
    }

    fn aim(&mut self, position: Reduced<N>, cell: Option<usize>) {
        self.target = (position, cell);
        *self.is_done.get_mut() = false;
        let is_alone = self.workers.len() == 1;
        self.workers.iter_mut().for_each(|worker| worker.begin(position, is_alone));
    }
}
