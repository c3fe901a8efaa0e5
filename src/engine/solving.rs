//! The solver's part in the engine. Its table lasts from one position to the next, and its proofs
//! go into the tree.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

use super::{Engine, Limits, Monitor, Options};
use crate::game::{Cell, Position};
use crate::search::{Report, RootView};
use crate::solver::{self, Progress, Solution, Wanted};

/// A node of the solver takes about as long as this many visits.
const VISITS_PER_NODE: f64 = 2.0;

/// When the solver joins a search.
#[derive(Clone, Copy)]
pub(crate) struct SolverUse {
    /// Of the time.
    pub share: f64,
    /// How far from 0 the search's value must be.
    pub least_imbalance: f32,
}

impl SolverUse {
    pub const ANALYSIS: SolverUse = SolverUse { share: 0.5, least_imbalance: 0.9 };
}

impl Options {
    /// The limits that `time` and `visits` set a solver that starts now.
    pub(crate) fn solver_limits<'a>(
        &self,
        pool: &'a rayon::ThreadPool,
        stop: &'a AtomicBool,
    ) -> solver::Limits<'a> {
        let Limits { start, time, visits, .. } = Limits::named_in(self);
        solver::Limits { pool, stop, deadline: time.map(|time| start + time), nodes: visits }
    }
}

impl Engine {
    /// Proves who wins the game's position as it stands, with no swap to come, and finds a winning
    /// move if that is the mover. The options `time` and `visits` (the solver's nodes) are its only
    /// limits, and an open board beyond 8x8 is out of reach. Proofs last from call to call.
    ///
    /// ```
    /// use hein::{Color, Engine, Game, Options, Size};
    ///
    /// let mut engine = Engine::new(Options::default())?;
    /// *engine.game_mut() = Game::new(Size::square(5)?);
    /// engine.game_mut().play(Color::Black, "a1".parse()?)?;
    /// let solution = engine.solve();
    /// assert_eq!(solution.winner, Some(Color::White));
    /// assert_eq!(solution.winning_moves[0], solution.pv[0]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn solve(&mut self) -> Solution {
        self.solve_game(Wanted::Winner)
    }

    /// Like [`Engine::solve`], but finds every winning move.
    ///
    /// ```
    /// use hein::{Engine, Game, Options, Size};
    ///
    /// let mut engine = Engine::new(Options::default())?;
    /// *engine.game_mut() = Game::new(Size::square(2)?);
    /// assert_eq!(engine.solve_all().winning_moves, ["b1".parse()?, "a2".parse()?]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn solve_all(&mut self) -> Solution {
        self.solve_game(Wanted::EveryMove)
    }

    fn solve_game(&mut self, wanted: Wanted) -> Solution {
        let never = AtomicBool::new(false);
        let limits = self.options.solver_limits(&self.pool, &never);
        self.solver.solve(self.game.position(), wanted, &limits, &mut |_| {})
    }

    /// Solves on the engine's threads, or on those of `pool`.
    pub(crate) fn solve_position(
        &mut self,
        position: &Position,
        wanted: Wanted,
        limits: SolverLimits,
        report: &mut dyn FnMut(&Progress),
    ) -> Solution {
        let SolverLimits { stop, deadline, pool } = limits;
        let limits =
            solver::Limits { pool: pool.unwrap_or(&self.pool), stop, deadline, nodes: None };
        self.solver.solve(position, wanted, &limits, report)
    }

    /// Searches, and tries the solver too if the position looks decided.
    pub(crate) fn think(
        &mut self,
        position: &Position,
        limits: Limits,
        solver: SolverUse,
        monitor: &mut Monitor,
    ) -> Report {
        if solver.share == 0.0 || position.winner().is_some() {
            return self.search(position, limits, monitor);
        }
        self.move_root(position);
        let mut goes_on = true;
        let mut monitor = |view: &RootView| {
            goes_on &= monitor(view);
            goes_on
        };
        let mut rest = limits;
        // Right after a win by the solver, its table most likely has this position too.
        let mut is_worth_solving = self.solved_winner == Some(position.to_move());
        if !is_worth_solving {
            let report = self.go_on(limits.scaled(1.0 - solver.share), &mut monitor);
            is_worth_solving = (2.0 * report.win_rate - 1.0).abs() >= solver.least_imbalance;
            // The root's own first visit: so none more.
            rest.visits = limits.visits.map(|_| 1);
        }

        let view = self.search.view();
        if !is_worth_solving || view.wins().is_some() || !monitor(&view) {
            return self.go_on(rest, &mut monitor);
        }
        let stop = AtomicBool::new(false);
        let solver_limits = solver::Limits {
            pool: &self.pool,
            stop: &stop,
            deadline: limits.part(solver.share).time.map(|time| Instant::now() + time),
            nodes: limits
                .visits
                .map(|visits| (visits as f64 * solver.share / VISITS_PER_NODE) as u64),
        };
        let solution = self.solver.solve(position, Wanted::Winner, &solver_limits, &mut |_| {
            stop.store(!monitor(&view), Relaxed)
        });
        self.solved_winner = solution.winner;
        if solution.winner.is_some() {
            self.search.prove_root(solution.winning_moves.first().copied());
        }
        let mut report = self.go_on(rest, &mut monitor);
        if let Some(best) =
            report.moves.first_mut().filter(|best| solution.pv.first() == Some(&best.cell))
        {
            best.pv = solution.pv;
        }
        report
    }

    /// Takes the caller's word that a move is proven to win.
    pub(crate) fn assume_win(&mut self, position: &Position, cell: Cell) {
        if position.winner().is_none() {
            self.move_root(position);
            self.search.prove_root(Some(cell));
        }
    }
}

pub(crate) struct SolverLimits<'a> {
    pub stop: &'a AtomicBool,
    pub deadline: Option<Instant>,
    /// Threads to use in place of the engine's own.
    pub pool: Option<&'a rayon::ThreadPool>,
}
