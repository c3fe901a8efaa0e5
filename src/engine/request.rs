//! What is wanted of a position.

use std::time::Duration;

use super::{EngineError, Options};
use crate::game::{Cell, Position, Size};
use crate::search::{Restriction, SolverUse};
use crate::solver::{Route, Wanted};

/// For a search that is given no limit at all.
const DEFAULT_TIME: Duration = Duration::from_secs(3);
/// A quick core's visits a second, times the board's area.
const CELLS_PER_SECOND: f64 = 700_000.0;
const SOLVER_IN_ANALYSIS: SolverUse = SolverUse { share: 0.5, least_imbalance: 0.9 };

/// A position, what is wanted of it, and how much that may take. [`Engine::run`](super::Engine::run)
/// answers it.
///
/// Until it is given a limit of its own, the engine's options `time` and `visits` are its limits.
#[derive(Clone, Debug)]
pub struct Request {
    pub(super) position: Position,
    pub(super) goal: Goal,
    /// See [`Task::route`](crate::solver::Task::route).
    pub(super) route: Route,
    limits: Option<Limits>,
    pub(super) restriction: Option<Restriction>,
    /// In place of the engine's own number.
    pub(super) threads: Option<usize>,
    pub(super) own_book: BookUse,
}

/// Where a compiled-in book that holds the position answers a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BookUse {
    Never,
    /// Where it has a proof, or more visits than the limits allow.
    WhereDeeper,
    /// For a first move's value, which minimax finds with fewer visits than one search does.
    Always,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Goal {
    Search(SolverUse),
    /// A search that sees no connections and remembers nothing, for the lower levels.
    WeakSearch,
    Solve(Wanted),
}

impl Request {
    /// The best moves, with win rates and lines. The solver's share grows as the game tilts.
    pub fn analysis(position: &Position) -> Request {
        Request::search(position, SOLVER_IN_ANALYSIS)
    }

    /// A proof of who wins, and one winning move if that is the mover. Its visits are the solver's
    /// nodes.
    pub fn winner(position: &Position) -> Request {
        Request::new(position, Goal::Solve(Wanted::Winner))
    }

    /// Like [`Request::winner`], but with a proof for every move.
    pub fn winning_moves(position: &Position) -> Request {
        Request::new(position, Goal::Solve(Wanted::EveryMove))
    }

    /// A proof for one part of a position's split.
    pub(crate) fn part(position: &Position, route: &[u16]) -> Request {
        Request { route: route.to_vec(), ..Request::winner(position) }
    }

    pub(crate) fn search(position: &Position, solver: SolverUse) -> Request {
        Request::new(position, Goal::Search(solver))
    }

    pub(super) fn new(position: &Position, goal: Goal) -> Request {
        let (position, route) = (position.clone(), Route::new());
        Request {
            position,
            goal,
            route,
            limits: None,
            restriction: None,
            threads: None,
            own_book: BookUse::Never,
        }
    }

    /// Ends after this long.
    pub fn time(self, time: Duration) -> Request {
        let limits = Limits { time: Some(time), ..self.limits.unwrap_or_default() };
        self.within(limits)
    }

    /// Ends after this many new visits, and at least one.
    pub fn visits(self, visits: u64) -> Request {
        let limits = Limits { visits: Some(visits.max(1)), ..self.limits.unwrap_or_default() };
        self.within(limits)
    }

    /// Goes on until the position is proven or the caller stops it.
    pub fn unlimited(self) -> Request {
        self.within(Limits::default())
    }

    pub(crate) fn within(self, limits: Limits) -> Request {
        Request { limits: Some(limits), ..self }
    }

    pub(crate) fn on_threads(self, threads: usize) -> Request {
        Request { threads: Some(threads), ..self }
    }

    pub(crate) fn using_own_book(self, own_book: BookUse) -> Request {
        Request { own_book, ..self }
    }

    /// Tries these moves alone, each at least once unless another is proven to win. A cell that is
    /// not empty is refused. That all of them lose is no proof of who wins the position.
    ///
    /// ```
    /// use hein::{Engine, Options, Position, Request, Size};
    ///
    /// let corners = ["a1".parse()?, "i1".parse()?];
    /// let request = Request::analysis(&Position::new(Size::square(9)?)).visits(100).only(corners)?;
    /// let report = Engine::new(Options::default())?.run(&request, |_| true);
    /// assert_eq!(report.moves.len(), 2);
    /// assert_eq!(report.moves[0].cell.to_string(), "i1");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn only(self, cells: impl IntoIterator<Item = Cell>) -> Result<Request, EngineError> {
        let cells: Vec<Cell> = cells.into_iter().collect();
        for &cell in &cells {
            self.position.clone().place(self.position.to_move(), cell).map_err(EngineError::new)?;
        }
        self.restricted(true, |cell| cells.contains(cell))
    }

    /// Tries any move but these. It is refused if none is left.
    ///
    /// ```
    /// use hein::{Engine, Options, Position, Request, Size};
    ///
    /// let mut engine = Engine::new(Options::default())?;
    /// let request = Request::analysis(&Position::new(Size::square(9)?)).visits(100);
    /// let best = engine.run(&request, |_| true).moves[0].cell;
    /// let without = engine.run(&request.avoid([best])?, |_| true);
    /// assert!(without.moves.iter().all(|found| found.cell != best));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn avoid(self, cells: impl IntoIterator<Item = Cell>) -> Result<Request, EngineError> {
        let cells: Vec<Cell> = cells.into_iter().collect();
        self.restricted(false, |cell| !cells.contains(cell))
    }

    fn restricted(
        mut self,
        tries_each: bool,
        is_allowed: impl Fn(&Cell) -> bool,
    ) -> Result<Request, EngineError> {
        let all = || Restriction { cells: self.position.empty_cells().collect(), tries_each };
        let mut restriction = self.restriction.take().unwrap_or_else(all);
        restriction.cells.retain(is_allowed);
        restriction.tries_each |= tries_each;
        if restriction.cells.is_empty() {
            return Err(EngineError::new("no move is left to try"));
        }
        Ok(Request { restriction: Some(restriction), ..self })
    }

    pub(super) fn limits(&self, options: &Options) -> Limits {
        self.limits.unwrap_or_else(|| match self.goal {
            Goal::Solve(_) => Limits::named_in(options),
            _ => Limits::of(options),
        })
    }
}

/// A client's lists for [`Request::only`] and [`Request::avoid`].
#[derive(Clone, Default, PartialEq)]
pub(crate) struct MoveFilter {
    pub only: Option<Vec<Cell>>,
    pub avoided: Vec<Cell>,
}

impl MoveFilter {
    pub fn applied_to(&self, mut request: Request) -> Result<Request, EngineError> {
        if let Some(cells) = self.only.clone() {
            request = request.only(cells)?;
        }
        if self.avoided.is_empty() { Ok(request) } else { request.avoid(self.avoided.clone()) }
    }
}

/// What an analysis may use, counted from its start. The default is no limit.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Limits {
    /// New visits.
    pub visits: Option<u64>,
    /// Never overstepped.
    pub time: Option<Duration>,
    /// Set where only the best move matters, so the search ends once the leader cannot be caught.
    /// If it is less than `time`, the search takes a multiple of it that grows with its doubt.
    pub usual_time: Option<Duration>,
}

impl Limits {
    /// The limits that the options name, which may be none.
    pub fn named_in(options: &Options) -> Limits {
        Limits {
            visits: Some(options.visits).filter(|&visits| visits > 0),
            time: Some(Duration::from_secs_f64(options.time)).filter(|_| options.time > 0.0),
            usual_time: None,
        }
    }

    /// The limits that the options name, or else the default time.
    pub fn of(options: &Options) -> Limits {
        let named = Limits::named_in(options);
        Limits { time: named.time.or(named.visits.is_none().then_some(DEFAULT_TIME)), ..named }
    }

    /// A share of these limits, for a search whose value matters and that starts after `spent`.
    pub(super) fn part(&self, share: f64, spent: Duration) -> Limits {
        let time = self.usual_time.or(self.time);
        Limits {
            visits: self.visits.map(|visits| ((visits as f64 * share) as u64).max(1)),
            time: time.map(|time| time.mul_f64(share).min(time.saturating_sub(spent))),
            usual_time: None,
        }
    }

    /// The visits that quick cores would make within them.
    pub(super) fn expected_visits(&self, size: Size, threads: usize) -> u64 {
        let rate = CELLS_PER_SECOND * threads as f64 / size.area() as f64;
        let in_time = self.usual_time.or(self.time).map(|time| (time.as_secs_f64() * rate) as u64);
        in_time.into_iter().chain(self.visits).min().unwrap_or(u64::MAX)
    }

    /// What is left of them.
    pub fn after(&self, spent: Duration, visits: u64) -> Limits {
        let visits = self.visits.map(|most| most.saturating_sub(visits));
        Limits { visits, time: self.time.map(|time| time.saturating_sub(spent)), usual_time: None }
    }

    pub(super) fn is_spent(&self) -> bool {
        self.visits == Some(0) || self.time == Some(Duration::ZERO)
    }

    pub(super) fn is_out_of_time(&self, spent: Duration) -> bool {
        self.time.is_some_and(|time| spent >= time)
    }
}
