//! The engine: a player (clocks, levels, the swap) over an analyst, which answers requests.

mod analysis;
mod analyst;
mod books;
mod clock;
mod error;
mod even;
mod levels;
mod option_kinds;
mod options;
mod pace;
mod player;
mod progress;
mod proofs;
mod refutation;
mod request;
mod runner;
mod solution;
mod stopwatch;
mod swap;
mod tables;
#[cfg(test)]
mod tests;

pub(crate) use crate::search::SolverUse;
pub use analysis::Analysis;
pub(crate) use clock::{ClockOrder, Clocks};
pub use error::EngineError;
pub(crate) use even::{even_opening, plausible_move, raw_imbalance};
pub(crate) use option_kinds::read_switch;
pub use options::Options;
pub(crate) use options::{ClockUse, MAX_SECONDS, STRONGEST_LEVEL};
pub(crate) use player::{Timing, Turn};
pub use progress::Progress;
pub(crate) use progress::Watch;
pub use request::Request;
pub(crate) use request::{BookUse, Limits, MoveFilter};
#[cfg(feature = "threads")]
pub(crate) use runner::thread_pool;
pub use solution::Solution;
#[cfg(all(target_family = "wasm", target_os = "unknown"))]
pub use stopwatch::HOST_CLOCK;
pub(crate) use stopwatch::Stopwatch;

use crate::book::Book;
use crate::game::{Cell, Game, Move, Position, Size};
use crate::search::Report;
use analyst::Analyst;
use player::Player;

/// Plays and analyses one game at a time.
///
/// ```
/// use hein::{Color, Engine, Game, Options, Size};
///
/// let mut options = Options::default();
/// options.set("visits", "200")?;
/// let mut engine = Engine::new(options)?;
/// *engine.game_mut() = Game::new(Size::square(5)?);
/// while engine.game().winner().is_none() {
///     let (mover, chosen) = (engine.game().position().to_move(), engine.choose_move());
///     engine.game_mut().play(mover, chosen)?;
/// }
/// assert_eq!(engine.game().winner(), Some(Color::Black));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Engine {
    game: Game,
    analyst: Analyst,
    player: Player,
}

impl Engine {
    /// An engine with an empty 11x11 board. Its memory is taken only as it is used.
    pub fn new(options: Options) -> Result<Engine, EngineError> {
        let (game, player) = (Game::new(Size::default()), Player::default());
        Ok(Engine { game, analyst: Analyst::new(options)?, player })
    }

    /// The game that the engine works on.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The game, to play in or to replace. What the tree knows of the new position is kept.
    pub fn game_mut(&mut self) -> &mut Game {
        &mut self.game
    }

    /// The options in force.
    pub fn options(&self) -> &Options {
        &self.analyst.options
    }

    /// Changes one option. On an error nothing changes.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<(), EngineError> {
        self.analyst.set_option(name, value)
    }

    /// Answers a request. `watch` is shown the progress every few milliseconds, on the caller's
    /// thread:
    ///
    /// ```
    /// use hein::{Engine, Options, Position, Request, Size};
    ///
    /// let request = Request::analysis(&Position::new(Size::default())).visits(500);
    /// let report = Engine::new(Options::default())?.run(&request, |progress| {
    ///     if let Some(report) = progress.report() {
    ///         println!("{:?}: {} visits, {}", progress.elapsed(), report.visits, report.win_rate);
    ///     }
    ///     true
    /// });
    /// assert_eq!(report.visits, 500);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// When it answers false, the work stops and the report says what is known:
    ///
    /// ```
    /// use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
    /// use hein::{Engine, Options, Position, Request, Size};
    ///
    /// let mut engine = Engine::new(Options::default())?;
    /// let (request, stop) = (Request::winner(&Position::new(Size::default())), AtomicBool::new(false));
    /// let report = std::thread::scope(|scope| {
    ///     let solving = scope.spawn(|| engine.run(&request, |_| !stop.load(Relaxed)));
    ///     stop.store(true, Relaxed);
    ///     solving.join().unwrap()
    /// });
    /// assert_eq!(report.proven, None);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn run(&mut self, request: &Request, mut watch: impl FnMut(&Progress) -> bool) -> Report {
        self.analyst.run(request, &mut watch)
    }

    /// Begins a request that the caller works on step by step, with its own clock and no threads.
    ///
    /// ```
    /// use std::time::{Duration, Instant};
    /// use hein::{Engine, Options, Position, Request, Size};
    ///
    /// let mut engine = Engine::new(Options::default())?;
    /// let request = Request::analysis(&Position::new(Size::default())).time(Duration::from_millis(50));
    /// let (start, mut analysis) = (Instant::now(), engine.begin(&request));
    /// while analysis.step(start.elapsed()) {
    ///     // Draw, or answer events.
    /// }
    /// assert!(!analysis.finish().moves.is_empty());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn begin(&mut self, request: &Request) -> Analysis<'_> {
        let Analyst { tables, options, books, .. } = &mut self.analyst;
        Analysis::begin(tables, options, books.for_request(request, options, 1), request, 1)
    }

    /// Searches the game's position within the options `time` and `visits`, at full strength.
    pub fn analyze(&mut self) -> Report {
        self.run(&Request::analysis(self.game.position()), |_| true)
    }

    /// Searches some moves alone. One search ends at the first win that it proves, so the moves that
    /// it leaves untried get a search each.
    pub(crate) fn compare(
        &mut self,
        position: &Position,
        cells: &[Cell],
        mut watch: impl FnMut(&Progress) -> bool,
    ) -> Result<Report, EngineError> {
        let only = |cells: &[Cell]| Request::analysis(position).only(cells.iter().copied());
        let mut report = self.run(&only(cells)?, &mut watch);
        report.moves.retain(|found| found.win_rate.is_some());
        let tried = report.moves.len();
        for &cell in cells {
            if report.moves.iter().all(|found| found.cell != cell) {
                report.moves.extend(self.run(&only(&[cell])?, &mut watch).moves);
            }
        }
        report.moves[tried..]
            .sort_by(|a, b| b.win_rate.unwrap_or(0.0).total_cmp(&a.win_rate.unwrap_or(0.0)));
        Ok(report)
    }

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
        let report = self.run(&Request::winner(self.game.position()), |_| true);
        Solution::of(self.game.position(), report)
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
        let report = self.run(&Request::winning_moves(self.game.position()), |_| true);
        Solution::of(self.game.position(), report)
    }

    /// The move that the engine would make for the colour to move. It is not played.
    /// In a finished game it is [`Move::Resign`].
    pub fn choose_move(&mut self) -> Move {
        self.choose_move_watched(|_| true)
    }

    /// Like [`Engine::choose_move`], with progress and a stop as in [`Engine::run`]. A choice that
    /// is stopped gives its best move so far.
    pub fn choose_move_watched(&mut self, watch: impl FnMut(&Progress) -> bool) -> Move {
        self.choose(&Turn::next_in(&self.game), watch).0
    }

    /// The move, and the analysis behind it if there was one.
    pub(crate) fn choose(
        &mut self,
        turn: &Turn,
        mut watch: impl FnMut(&Progress) -> bool,
    ) -> (Move, Option<Report>) {
        self.player.choose(&mut self.analyst, turn, &mut watch)
    }

    /// Thinks about a position for as long as `watch` allows, if the options say so.
    pub(crate) fn ponder(&mut self, position: &Position, watch: impl FnMut(&Progress) -> bool) {
        let Options { ponder, reuse_tree, level, .. } = *self.options();
        if ponder && reuse_tree && level == STRONGEST_LEVEL {
            self.run(&Request::search(position, self.options().solver_use()).unlimited(), watch);
        }
    }

    pub(crate) fn book_size(&self) -> Option<Size> {
        self.analyst.books.named.as_ref().map(Book::size)
    }

    /// Refuses a book for another board.
    pub(crate) fn check_book(&self, size: Size) -> Result<(), EngineError> {
        match (self.book_size().filter(|&own| own != size), &self.options().book) {
            (Some(own), Some(path)) => {
                let path = path.display();
                Err(EngineError::new(format!("the book {path} is for {own}, not for {size}")))
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn clocks(&self) -> &Clocks {
        &self.player.clocks
    }

    pub(crate) fn tell_clocks(&mut self, order: ClockOrder) {
        self.player.clocks.obey(order);
    }

    /// Makes sure of the threads for [`Request::on_threads`].
    pub(crate) fn start_threads(&mut self, threads: usize) -> Result<(), EngineError> {
        self.analyst.start_threads(&Options { threads, ..self.options().clone() })
    }

    /// Empties the tree, the cache and the solver's table.
    pub(crate) fn forget(&mut self) {
        self.analyst.forget();
    }

    /// The evaluator's own view of a position, with a prior for every empty cell.
    pub(crate) fn raw_report(&self, position: &Position, is_turned: bool) -> Report {
        self.analyst.raw_report(position, is_turned)
    }
}
