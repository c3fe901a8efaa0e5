//! What an engine keeps from one analysis to the next, and how its memory is shared out.

use super::Options;
use super::levels::weak_search;
use super::request::{Goal, Request};
use crate::eval::Recipe;
use crate::game::{Cell, Color, Position, Size, mix};
use crate::net::Networks;
use crate::search::{Scope, Search};
use crate::solver::{Solver, Task, Wanted};

/// One part in this many of the memory is the solver's.
const SOLVER_SHARE: usize = 4;
/// Scratch space beside the option `memory`, so that a small engine can have its threads. The
/// search keeps its own, and the solver frees its own after each solve.
const FREE_SEARCH_BYTES: usize = 4 << 20;
const FREE_SOLVER_BYTES: usize = 10 << 20;

pub(super) struct Tables {
    /// The engine's own or the levels', whichever was last asked for.
    pub search: Search,
    other_search: Search,
    is_weak: bool,
    pub solver: Solver,
    /// The last position that was proven, and its winner.
    pub last_proof: Option<(Position, Color)>,
    scope: Scope,
    weak_searches: u64,
    /// What the search's threads may take.
    scratch_bytes: usize,
    solver_bytes: usize,
    /// All the memory, while the tree has not been used: the solver may have it until then.
    idle_bytes: Option<usize>,
}

/// The part of the memory that is set aside for the scratch space of the search's threads.
fn reserved_bytes(options: &Options) -> usize {
    let each = Recipe::scratch_bytes(Size::LARGEST);
    (options.thread_count() * each).min(options.memory_bytes() / 2)
}

impl Options {
    /// The threads whose scratch space for a board fits the memory.
    pub(crate) fn threads_that_fit(&self, size: Size) -> usize {
        let bytes = reserved_bytes(self) + FREE_SEARCH_BYTES;
        (bytes / Recipe::scratch_bytes(size)).clamp(1, self.thread_count())
    }

    /// The memory that is left for trees and tables.
    pub(crate) fn table_bytes(&self) -> usize {
        self.memory_bytes() - reserved_bytes(self)
    }
}

impl Tables {
    pub fn new(options: &Options, networks: &Networks) -> Tables {
        let solver_bytes = options.table_bytes() / SOLVER_SHARE;
        Tables {
            search: options.new_search(networks, options.table_bytes() - solver_bytes),
            other_search: weak_search(options, networks),
            is_weak: false,
            solver: Solver::new(networks.clone()),
            last_proof: None,
            scope: options.scope(),
            weak_searches: 0,
            scratch_bytes: reserved_bytes(options) + FREE_SEARCH_BYTES,
            solver_bytes,
            idle_bytes: Some(options.memory_bytes()),
        }
    }

    /// The search, ready for a goal.
    pub fn search_for(&mut self, goal: Goal) -> &mut Search {
        if self.idle_bytes.take().is_some() {
            self.solver.set_table_bytes(self.solver_bytes);
        }
        if self.is_weak != matches!(goal, Goal::WeakSearch) {
            self.is_weak = !self.is_weak;
            std::mem::swap(&mut self.search, &mut self.other_search);
        }
        if self.is_weak {
            self.weak_searches += 1;
            // Mixed once, a small number is the key of a stone.
            self.search.set_scope(Scope::Tactical, mix(mix(self.weak_searches)));
        } else {
            self.search.set_scope(self.scope, 0);
        }
        &mut self.search
    }

    pub fn move_root(&mut self, request: &Request, keeps_tree: bool, threads: usize) {
        let fitting = self.scratch_bytes / Recipe::scratch_bytes(request.position.size());
        let search = self.search_for(request.goal);
        if !keeps_tree {
            search.clear();
        }
        search.set_position(&request.position, request.restriction.as_ref());
        search.set_threads(fitting.clamp(1, threads));
    }

    /// A task for the solver, with the memory that it may have.
    pub fn task<'a>(&self, request: &'a Request, threads: usize) -> Task<'a> {
        let bytes = self.idle_bytes.unwrap_or(self.solver_bytes);
        let scratch = Solver::wanted_scratch_bytes(request.position.size(), threads);
        let reserved = scratch.saturating_sub(FREE_SOLVER_BYTES).min(bytes / 2);
        Task {
            position: &request.position,
            route: &request.route,
            wanted: Wanted::Winner,
            moves: request.restriction.as_ref().map(|only| &only.cells[..]),
            most_nodes: None,
            threads,
            table_bytes: bytes - reserved,
            scratch_bytes: reserved + FREE_SOLVER_BYTES,
        }
    }

    /// The move that leads to the last proof, if that is the mover's. A review works backwards, and
    /// so has its wins proven in a chain.
    pub fn known_win(&self, position: &Position) -> Option<Cell> {
        let (proven, winner) = self.last_proof.as_ref()?;
        let cell = proven.stones(*winner).find(|&cell| position.stone(cell).is_none())?;
        let fits = *winner == position.to_move() && proven.size() == position.size();
        Some(cell).filter(|&cell| fits && position.after(cell) == *proven)
    }

    /// Whether the mover was proven to win earlier in the same game.
    pub fn was_winning(&self, position: &Position) -> bool {
        self.last_proof.as_ref().is_some_and(|(proven, winner)| {
            *winner == position.to_move() && proven.is_part_of(position)
        })
    }
}
