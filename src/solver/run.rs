//! One call of the solver: it sets the threads to work, watches them, and reads off the answer.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use super::key::Reduced;
use super::shared::Shared;
use super::table::State;
use super::worker::Worker;
use super::{Progress, Solution, Wanted};
use crate::board::{Bits, Board, Geometry};
use crate::game::Cell;
use crate::knowledge::{Patterns, Proof, half_turn};
use crate::net::{Inference, Network};

/// Short, since a caller may answer a report by stopping the solver.
const REPORT_INTERVAL: Duration = Duration::from_millis(10);

pub(super) struct Run<'a, const N: usize> {
    shared: &'a Shared<'a, N>,
    workers: Vec<Worker<'a, N>>,
    network: &'a Arc<Network>,
    watch: Watch<'a, N>,
}

/// What the calling thread knows of the root's moves, and tells the caller.
struct Watch<'a, const N: usize> {
    shared: &'a Shared<'a, N>,
    patterns: Patterns<N>,
    root: Reduced<N>,
    won: Bits<N>,
    lost: Bits<N>,
    /// The moves that need no search, though they are not refuted.
    skipped: Bits<N>,
    next_report: Instant,
    report: &'a mut dyn FnMut(&Progress),
}

impl<'a, const N: usize> Run<'a, N> {
    pub fn new(
        shared: &'a Shared<'a, N>,
        network: &'a Arc<Network>,
        geometry: Geometry<N>,
        board: Board<N>,
        report: &'a mut dyn FnMut(&Progress),
    ) -> Self {
        let threads = shared.limits.pool.current_num_threads();
        let workers =
            (0..threads).map(|_| Worker::new(shared, &geometry, network.clone())).collect();
        let patterns = Patterns::new(geometry);
        let root = Reduced::new(&patterns, board);
        let skipped = board.empty(&patterns.geometry) - patterns.choices(&root.filled.board).moves;
        let (won, lost, next_report) = (Bits::EMPTY, Bits::EMPTY, Instant::now() + REPORT_INTERVAL);
        let watch = Watch { shared, patterns, root, won, lost, skipped, next_report, report };
        Run { shared, workers, network, watch }
    }

    pub fn solve(mut self, wanted: Wanted) -> Solution {
        let root = self.watch.root;
        let (geometry, mover) = (self.watch.patterns.geometry.clone(), root.real.to_move);
        let proof = self.prove(root).map(|proof| {
            let proof = root.orient_proof(&geometry, proof);
            self.watch.patterns.real_proof(&root.real, &root.filled, proof)
        });
        let best = proof.and_then(|proof| proof.winning_move(&geometry, &root.real));
        let pv = proof.map_or_else(Vec::new, |_| self.watch.principal_variation(best));
        self.watch.won = best.into_iter().collect();
        match proof {
            Some(proof) if proof.winner != mover => self.watch.lost = root.real.empty(&geometry),
            Some(_) if wanted == Wanted::EveryMove => self.solve_every_move(),
            _ => {}
        }
        self.watch.read_refutations();
        let Watch { won, lost, .. } = self.watch;
        Solution {
            winner: proof.map(|proof| proof.winner),
            winning_moves: geometry.cells(won).collect(),
            unsettled: geometry.cells(root.real.empty(&geometry) - won - lost).collect(),
            pv,
            nodes: self.shared.nodes.load(Relaxed),
        }
    }

    /// Takes the likeliest moves first, so that a run that is cut short has found most wins.
    fn solve_every_move(&mut self) {
        let (patterns, board) = (self.watch.patterns.clone(), self.watch.root.real);
        let geometry = &patterns.geometry;
        let mut inference = Inference::new(self.network.clone(), geometry.size);
        let logits = inference.evaluate(geometry, &board).logits;
        let mut moves: Vec<usize> = board.empty(geometry).into_iter().collect();
        moves.sort_by(|&a, &b| logits[b].total_cmp(&logits[a]));
        let is_symmetric = board.stones.0.iter().all(|&cells| half_turn(geometry, cells) == cells);
        let with_twins =
            |cells| if is_symmetric { cells | half_turn(geometry, cells) } else { cells };

        self.watch.skipped = Bits::EMPTY;
        self.watch.read_refutations();
        for cell in moves {
            (self.watch.won, self.watch.lost) =
                (with_twins(self.watch.won), with_twins(self.watch.lost));
            if (self.watch.won | self.watch.lost).contains(cell) {
                continue;
            }
            let child = Reduced::new(&patterns, board.after(cell));
            match self.prove(child) {
                Some(proof) if proof.winner == board.to_move => self.watch.won.insert(cell),
                Some(proof) => {
                    self.watch.lost |= board.empty(geometry) - child.real_carrier(&patterns, proof);
                }
                None => return,
            }
        }
    }

    /// A proof on the board of `position.key`, unless a limit is reached first.
    fn prove(&mut self, position: Reduced<N>) -> Option<Proof<N>> {
        let Run { shared, workers, watch, .. } = self;
        let shared = *shared;
        shared.is_done.store(false, Relaxed);
        shared.limits.pool.in_place_scope(|scope| {
            let (sender, receiver) = mpsc::channel();
            for worker in workers {
                let sender = sender.clone();
                scope.spawn(move |_| {
                    if let Some(proof) = worker.solve(position) {
                        shared.is_done.store(true, Relaxed);
                        let _ = sender.send(proof);
                    }
                });
            }
            drop(sender);
            loop {
                match receiver.recv_timeout(watch.report_if_due()) {
                    Err(RecvTimeoutError::Timeout) => {}
                    outcome => return outcome.ok(),
                }
            }
        })
    }
}

impl<const N: usize> Watch<'_, N> {
    fn state(&self, position: &Reduced<N>) -> Option<State<N>> {
        Some(self.shared.lookup(position)?.state)
    }

    /// Notes the moves that the search of the root has refuted so far.
    fn read_refutations(&mut self) {
        let (root, geometry) = (&self.root, &self.patterns.geometry);
        if let Some(State::Open(open)) = self.state(root) {
            self.lost |= root.orient(geometry, root.key.empty(geometry) - open.threats.mustplay);
        }
    }

    /// Returns the time until the next report.
    fn report_if_due(&mut self) -> Duration {
        let now = Instant::now();
        if now >= self.next_report {
            self.next_report = now + REPORT_INTERVAL;
            self.read_refutations();
            let geometry = &self.patterns.geometry;
            let open = self.root.real.empty(geometry) - self.won - self.lost - self.skipped;
            let [won, lost, open] =
                [self.won, self.lost, open].map(|set| geometry.cells(set).collect());
            (self.report)(&Progress { nodes: self.shared.nodes.load(Relaxed), won, lost, open });
        }
        self.next_report - now
    }

    /// The winner's moves against the hardest replies, as far as the table has them. It ends where
    /// the winner's connections need no more search.
    fn principal_variation(&self, winning_move: Option<usize>) -> Vec<Cell> {
        let geometry = &self.patterns.geometry;
        let best = |position: &Reduced<N>| match self.state(position)? {
            State::Solved { best, .. } => Some(position.orient_cell(geometry, best?.into())),
            State::Open(_) => None,
        };
        let (mut position, mut played) = (self.root, self.root.real);
        let mut line = Vec::new();
        let mut next = winning_move.or_else(|| best(&position));
        while let Some(cell) = next.filter(|_| played.winner(geometry).is_none()) {
            line.push(geometry.size.cell(cell));
            played.play(cell);
            position = Reduced::new(&self.patterns, position.filled.board.after(cell));
            next = best(&position);
        }
        line
    }
}
