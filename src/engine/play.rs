//! Decides on a move: the clock, the level, the swap, and when to resign.

use std::time::Duration;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::levels::Level;
use super::options::STRONGEST_LEVEL;
use super::{ClockUse, Engine, Limits, Monitor};
use crate::game::{Cell, Color, Move, Position};
use crate::search::Report;

/// A win rate below this is given up, if enough visits stand behind it.
const HOPELESS_RATE: f32 = 0.005;
const HOPELESS_VISITS: u64 = 5000;
/// Kept back from a move's time, for stopping the threads and answering.
const REPLY_TIME: Duration = Duration::from_micros(800);

impl Engine {
    /// The move that the engine would make for the colour to move. It is not played.
    /// In a finished game it is [`Move::Resign`].
    pub fn choose_move(&mut self) -> Move {
        let position = self.game.position().clone();
        self.decide(&position, self.game.can_swap(), &mut |_| true)
    }

    /// What [`Engine::choose_move`] gives at full strength.
    pub(crate) fn advice(&mut self) -> Move {
        let level = std::mem::replace(&mut self.options.level, STRONGEST_LEVEL);
        let chosen = self.choose_move();
        self.options.level = level;
        chosen
    }

    /// Chooses a move in any position. `swap_is_open` says that the history allows a swap.
    pub(crate) fn decide(
        &mut self,
        position: &Position,
        swap_is_open: bool,
        monitor: &mut Monitor,
    ) -> Move {
        if position.winner().is_some() {
            return Move::Resign;
        }
        let mut limits = self.move_limits(position);
        let level = Level::of(&self.options);
        let mut weakened = level.map(|level| {
            Engine::from_parts(
                level.restrict(&self.options),
                self.network.clone(),
                self.pool.clone(),
            )
        });
        if let Some(weakened) = &weakened {
            limits.visits = Some(limits.visits.unwrap_or(u64::MAX).min(weakened.options.visits));
        }
        let engine = weakened.as_mut().unwrap_or(self);
        let random = &mut Xoshiro256PlusPlus::seed_from_u64(engine.options.seed ^ position.key());

        let swap_rule = engine.options.swap && position.size().is_square();
        if swap_rule && position.stone_count() == 0 && position.to_move() == Color::Black {
            let size = position.size();
            let mut cells: Vec<Cell> = size.cells().collect();
            cells.shuffle(random);
            // Of two cells that a half turn exchanges, one is enough.
            let keep_upper = cells[0] <= size.half_turn(cells[0]);
            cells.retain(|&cell| {
                (cell <= size.half_turn(cell)) == keep_upper || cell == size.half_turn(cell)
            });
            return engine.evenest_move(position, &cells, limits, monitor).0.into();
        }

        let may_swap = swap_rule
            && swap_is_open
            && position.to_move() == Color::White
            && position.stones(Color::Black).count() == 1;
        // The swap turns on the position's value, so its search does not end with the best move.
        let search_limits = if may_swap { limits.part(1.0) } else { limits };
        let report = engine.think(position, search_limits, engine.options.solver_use(), monitor);
        log::info!(
            "{} has a win rate of {:.3} after {} visits in {:.3?}",
            report.to_move,
            report.win_rate,
            report.visits,
            limits.start.elapsed()
        );
        if may_swap && report.win_rate < 0.5 {
            return Move::SwapPieces;
        }
        if engine.options.resign && is_hopeless(&report) {
            return Move::Resign;
        }
        let chosen = match level {
            Some(level) => level.pick(&report, random),
            None => report.moves.first().map(|best| best.cell),
        };
        chosen.or_else(|| position.empty_cells().next()).map_or(Move::Resign, Move::Place)
    }

    /// Thinks about the game's position for as long as the monitor allows, at full strength only.
    pub(crate) fn ponder(&mut self, monitor: &mut Monitor) {
        if self.options.ponder && self.options.reuse_tree && Level::of(&self.options).is_none() {
            self.search(&self.game.position().clone(), Limits::none(), monitor);
        }
    }

    fn move_limits(&self, position: &Position) -> Limits {
        let clocks = self.clocks.as_ref().filter(|_| self.options.clock != ClockUse::Off);
        let Some(clocks) = clocks else {
            let limits = Limits::of(&self.options);
            let time = limits.time.map(|time| time.saturating_sub(REPLY_TIME));
            return Limits { time, usual_time: time, ..limits };
        };
        let named = Limits::named_in(&self.options);
        let cap =
            named.time.filter(|_| self.options.clock == ClockUse::Auto).unwrap_or(Duration::MAX);
        let capped =
            |seconds| Some(Duration::from_secs_f64(seconds).min(cap).saturating_sub(REPLY_TIME));
        let (usual, most) = clocks[position.to_move()].allot(position, self.options.move_overhead);
        Limits { time: capped(most), usual_time: capped(usual), ..named }
    }
}

fn is_hopeless(report: &Report) -> bool {
    report.proven == Some(report.to_move.opponent())
        || report.win_rate < HOPELESS_RATE && report.visits >= HOPELESS_VISITS
}
