//! Makes a certificate: follows the winner's strategy in the table, and argues every step of it.
//!
//! Where the solver has pruned by a rule that the checker lacks, the move is solved after all.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::judge::long_effort;
use super::key::Reduced;
use super::shared::{Counters, Shared};
use super::table::Table;
use super::worker::Worker;
use crate::board::{Bits, Board, Geometry};
use crate::game::{Color, Position};
use crate::knowledge::{Arguer, FactId, Proof, half_turn};
use crate::net::Network;

/// Is told the nodes so far, and answers whether to go on.
pub(crate) type GoesOn<'a> = dyn FnMut(u64) -> bool + 'a;

/// A position as the solve has reached it. Its fill-in differs from the argument's.
#[derive(Clone, Copy)]
struct Trail<const N: usize> {
    position: Reduced<N>,
    /// Whether its real board is the half turn of the argument's.
    is_turned: bool,
}

pub(super) struct Certifier<'a, const N: usize> {
    arguer: Arguer<N>,
    winner: Color,
    /// By the stones of filled boards on which the loser is to move.
    known: HashMap<[Bits<N>; 2], FactId>,
    table: &'a Table<N>,
    worker: Worker<N>,
    counters: Counters,
    goes_on: &'a mut GoesOn<'a>,
}

impl<'a, const N: usize> Certifier<'a, N> {
    /// `None` if it was stopped.
    pub fn run(
        position: &Position,
        winner: Color,
        (table, network): (&'a Table<N>, Arc<Network>),
        goes_on: &'a mut GoesOn<'a>,
    ) -> Option<Vec<u8>> {
        let (geometry, board) = (Geometry::new(position.size()), Board::from_position(position));
        let (worker, counters) = (Worker::new(&geometry, network), Counters::new(None));
        let (arguer, known) = (Arguer::new(geometry, winner), HashMap::new());
        let mut certifier = Certifier { arguer, winner, known, table, worker, counters, goes_on };
        let last = certifier.prove(board, certifier.trail_at(board))?;
        Some(certifier.arguer.certificate(position, last))
    }

    fn geometry(&self) -> &Geometry<N> {
        &self.arguer.patterns.geometry
    }

    fn prove(&mut self, board: Board<N>, trail: Trail<N>) -> Option<FactId> {
        (self.goes_on)(self.counters.nodes.fetch_add(1, Relaxed)).then_some(())?;
        let (filled, filling) = self.arguer.fill(board);
        let id = if board.to_move == self.winner {
            self.win_by_a_move(filled, trail)?
        } else {
            self.win_against_all(filled, trail)?
        };
        Some(self.arguer.unfill(id, &filled, &filling))
    }

    fn win_by_a_move(&mut self, board: Board<N>, mut trail: Trail<N>) -> Option<FactId> {
        if let Ok(id) = self.arguer.connect(&board) {
            return Some(id);
        }
        let key = self.solve(trail.position)?.key.map(|key| self.cell_on(trail, key));
        let cell = match key.filter(|&cell| !board.is_taken(cell)) {
            Some(cell) => cell,
            None => {
                trail = self.trail_at(board);
                let proof = self.solve(trail.position)?;
                let proof = trail.position.real_proof(&self.arguer.patterns, proof);
                proof.winning_move(self.geometry(), &board)?
            }
        };
        self.prove(board.after(cell), self.follow(trail, board, cell))
    }

    fn win_against_all(&mut self, board: Board<N>, trail: Trail<N>) -> Option<FactId> {
        let turned = board.stones.0.map(|cells| half_turn(self.geometry(), cells));
        if let Some(&id) = self.known.get(&board.stones.0) {
            return Some(id);
        } else if let Some(&id) = self.known.get(&turned) {
            return Some(self.arguer.turned(id));
        }
        let mut threats = match self.arguer.connect(&board) {
            Ok(id) => return Some(self.keep(board, id)),
            Err(threats) => threats,
        };
        let currents = self.arguer.currents();
        loop {
            let open = match self.arguer.unite(&board, &threats) {
                Ok(id) => return Some(self.keep(board, id)),
                Err(open) => open,
            };
            // A move that the solver has refuted comes first, and of those the one that leaves least.
            let leaves = |cell| {
                let child = self.follow(trail, board, cell);
                let carrier = child
                    .position
                    .real_carrier(&self.arguer.patterns, self.recall(&child.position)?);
                let carrier =
                    if child.is_turned { half_turn(self.geometry(), carrier) } else { carrier };
                Some(((carrier & open).len(), cell))
            };
            let refuted = open.into_iter().filter_map(leaves).min().map(|(_, cell)| cell);
            let busiest = || open.into_iter().max_by(|&a, &b| currents[a].total_cmp(&currents[b]));
            let cell = refuted.or_else(busiest)?;
            threats.push(self.prove(board.after(cell), self.follow(trail, board, cell))?);
        }
    }

    fn keep(&mut self, board: Board<N>, id: FactId) -> FactId {
        let id = self.arguer.learn(id);
        self.known.insert(board.stones.0, id);
        id
    }

    fn trail_at(&self, board: Board<N>) -> Trail<N> {
        Trail { position: Reduced::new(&self.arguer.patterns, board), is_turned: false }
    }

    /// Takes a cell from the board of the trail's key to the argument's, or back.
    fn cell_on(&self, trail: Trail<N>, cell: usize) -> usize {
        let is_turned = trail.is_turned != trail.position.is_turned;
        if is_turned { self.geometry().size.area() - 1 - cell } else { cell }
    }

    fn follow(&self, trail: Trail<N>, board: Board<N>, cell: usize) -> Trail<N> {
        let (key, own_cell) = (trail.position.key, self.cell_on(trail, cell));
        if key.is_taken(own_cell) {
            return self.trail_at(board.after(cell));
        }
        let position = Reduced::new(&self.arguer.patterns, key.after(own_cell));
        Trail { position, is_turned: trail.is_turned != trail.position.is_turned }
    }

    fn recall(&self, position: &Reduced<N>) -> Option<Proof<N>> {
        self.table.get(position, self.geometry().size)?.state.proof(position.key.to_move)
    }

    fn solve(&mut self, position: Reduced<N>) -> Option<Proof<N>> {
        let (is_done, stop, size) =
            (&AtomicBool::new(false), &AtomicBool::new(false), self.geometry().size);
        let effort = long_effort(super::MOST_LIST_BYTES, stop);
        let shared = Shared { table: self.table, size, counters: &self.counters, is_done, effort };
        let goes_on = || (self.goes_on)(self.counters.nodes.load(Relaxed));
        self.worker.run_alone(shared, position, goes_on)?.proof(position.key.to_move)
    }
}
