//! Decides on a move: the clock, the level, the swap, and when to resign.

use std::time::Duration;

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::analyst::Analyst;
use super::clock::Clock;
use super::levels::Level;
use super::request::Goal;
use super::stopwatch::Stopwatch;
use super::{BookUse, ClockUse, Clocks, Limits, MoveFilter, Options, Request, Watch, swap};
use crate::game::{Color, Game, Move, Position};
use crate::search::Report;

/// A win rate below this is given up, if enough visits stand behind it.
const HOPELESS_RATE: f32 = 0.005;
const HOPELESS_VISITS: u64 = 1000;
/// Kept back from a move's time, for stopping the threads and answering.
const REPLY_TIME: Duration = Duration::from_micros(800);

/// A move that is asked for.
pub(crate) struct Turn {
    pub position: Position,
    /// Whether the history allows a swap.
    pub swap_is_open: bool,
    /// In place of the engine's own.
    pub level: Option<u8>,
    pub timing: Timing,
    /// It must leave a move.
    pub moves: MoveFilter,
}

/// What the clocks have to do with a move.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Timing {
    Untimed,
    /// It takes the time that the mover's clock allows.
    Allotted,
    /// It is also charged to that clock.
    Charged,
}

impl Turn {
    pub fn next_in(game: &Game) -> Turn {
        let (position, swap_is_open) = (game.position().clone(), game.can_swap());
        Turn {
            position,
            swap_is_open,
            level: None,
            timing: Timing::Untimed,
            moves: MoveFilter::default(),
        }
    }
}

#[derive(Default)]
pub(super) struct Player {
    pub clocks: Clocks,
}

impl Player {
    pub fn choose(
        &mut self,
        analyst: &mut Analyst,
        turn: &Turn,
        watch: &mut Watch,
    ) -> (Move, Option<Report>) {
        let stopwatch = Stopwatch::start();
        let clock = self.clocks.running(turn.position.to_move(), analyst.options.clock);
        let clock = clock.filter(|_| turn.timing != Timing::Untimed);
        let limits = move_limits(&analyst.options, clock.as_deref(), &turn.position);
        let chosen = choose_within(analyst, turn, limits, watch);
        if let Some(clock) = clock.filter(|_| turn.timing == Timing::Charged) {
            clock.charge_move(stopwatch.elapsed().as_secs_f64());
        }
        chosen
    }
}

fn choose_within(
    analyst: &mut Analyst,
    turn: &Turn,
    mut limits: Limits,
    watch: &mut Watch,
) -> (Move, Option<Report>) {
    let (position, options) = (&turn.position, analyst.options.clone());
    if position.winner().is_some() {
        return (Move::Resign, None);
    }
    let level = Level::numbered(turn.level.unwrap_or(options.level));
    let mut request =
        Request::search(position, options.solver_use()).using_own_book(BookUse::WhereDeeper);
    if let Some(level) = level {
        limits.visits = Some(limits.visits.unwrap_or(u64::MAX).min(level.visits));
        request = Request::new(position, Goal::WeakSearch).on_threads(1);
    }
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(options.seed ^ position.key());

    let swap_rule = options.swap && position.size().is_square();
    let is_free = turn.moves == MoveFilter::default();
    if swap_rule && is_free && position.stone_count() == 0 && position.to_move() == Color::Black {
        return (swap::first_stone(analyst, &request.within(limits), random, watch).into(), None);
    }

    let mut may_swap = swap_rule
        && turn.swap_is_open
        && position.to_move() == Color::White
        && position.stones(Color::Black).count() == 1;
    if may_swap && is_free {
        match swap::book_verdict(analyst, &request) {
            Some(known) if known.win_rate < 0.5 => return (Move::SwapPieces, Some(known)),
            known => may_swap = known.is_none(),
        }
    }
    if may_swap {
        // The swap turns on the position's value, so its search does not end with the best move.
        limits = limits.part(1.0, Duration::ZERO);
    }
    let stopwatch = Stopwatch::start();
    let request = turn.moves.applied_to(request.clone()).unwrap_or(request);
    let mut report = analyst.run(&request.within(limits), watch);
    if level.is_some_and(|level| level.is_careless)
        && is_free
        && report.proven != Some(report.to_move)
    {
        report = analyst.raw_report(position, false);
    }
    log::info!(
        "{} has a win rate of {:.3} after {} visits in {:.3?}",
        report.to_move,
        report.win_rate,
        report.visits,
        stopwatch.elapsed()
    );
    let chosen = if may_swap && report.win_rate < 0.5 {
        Move::SwapPieces
    } else if options.resign && is_hopeless(&report) {
        Move::Resign
    } else {
        let best = report.moves.first().map(|best| best.cell);
        let cell = level.map_or(best, |level| level.pick(&report, random));
        cell.or_else(|| position.empty_cells().next()).map_or(Move::Resign, Move::Place)
    };
    (chosen, Some(report))
}

fn move_limits(options: &Options, clock: Option<&Clock>, position: &Position) -> Limits {
    let Some(clock) = clock.filter(|_| options.clock != ClockUse::Off) else {
        let limits = Limits::of(options);
        let time = limits.time.map(|time| time.saturating_sub(REPLY_TIME));
        return Limits { time, usual_time: time, ..limits };
    };
    let named = Limits::named_in(options);
    let cap = named.time.filter(|_| options.clock == ClockUse::Auto).unwrap_or(Duration::MAX);
    let capped =
        |seconds| Some(Duration::from_secs_f64(seconds).min(cap).saturating_sub(REPLY_TIME));
    let (usual, most) = clock.allot(position, options.move_overhead);
    Limits { time: capped(most), usual_time: capped(usual), ..named }
}

fn is_hopeless(report: &Report) -> bool {
    report.proven == Some(report.to_move.opponent())
        || report.win_rate < HOPELESS_RATE && report.visits >= HOPELESS_VISITS
}
