//! The engine: it owns a game, the options, the threads and the tree, and decides on moves.

mod clock;
mod error;
mod even;
mod levels;
mod option_kinds;
mod options;
mod pace;
mod play;
mod solving;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::time::Duration;

use rayon::ThreadPool;

pub(crate) use clock::{Clock, TimeControl};
pub use error::EngineError;
pub(crate) use even::{even_opening, first_look, plausible_move};
pub(crate) use option_kinds::read_switch;
pub use options::Options;
pub(crate) use options::{ClockUse, MAX_SECONDS};
pub(crate) use pace::Limits;
pub(crate) use solving::{SolverLimits, SolverUse};

use crate::game::{ByColor, Color, Game, Position, Size};
use crate::net::Network;
use crate::search::{Report, RootView, Search};
use crate::solver::Solver;

/// Is shown a running search every few milliseconds, and answers whether it may go on.
pub(crate) type Monitor<'a> = dyn FnMut(&RootView) -> bool + 'a;

/// How often a monitor is asked.
const POLL: Duration = Duration::from_millis(2);
/// What a thread's evaluator and its connection search may take of the memory.
const THREAD_BYTES: usize = 2 << 20;
/// One part in this many of the memory is the solver's table.
const SOLVER_SHARE: usize = 4;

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
    options: Options,
    network: Arc<Network>,
    pool: Arc<ThreadPool>,
    search: Search,
    solver: Solver,
    /// Who won the position that the solver last tried during a search, if it finished.
    solved_winner: Option<Color>,
    /// Set once a client has named a time control.
    pub(crate) clocks: Option<ByColor<Clock>>,
}

impl Engine {
    /// An engine with an empty 11x11 board. Its memory is taken only as it is used.
    pub fn new(options: Options) -> Result<Engine, EngineError> {
        let (network, pool) = (options.load_network()?, thread_pool(options.thread_count())?);
        Ok(Engine::from_parts(options, network, Arc::new(pool)))
    }

    fn from_parts(options: Options, network: Arc<Network>, pool: Arc<ThreadPool>) -> Engine {
        let (search, solver) = new_tables(&options, &network);
        Engine {
            game: Game::new(Size::default()),
            options,
            network,
            pool,
            search,
            solver,
            solved_winner: None,
            clocks: None,
        }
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
        &self.options
    }

    /// Changes one option. On an error nothing changes.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<(), EngineError> {
        let mut options = self.options.clone();
        options.set(name, value)?;
        // The same name may stand for a newer file by now.
        let network = if name == "net" { options.load_network()? } else { self.network.clone() };
        if options.thread_count() != self.pool.current_num_threads() {
            self.pool = Arc::new(thread_pool(options.thread_count())?);
        }
        let outdates_search =
            name == "net" || options != self.options && !Options::keeps_the_tree(name);
        (self.options, self.network) = (options, network);
        if outdates_search {
            self.forget();
        }
        Ok(())
    }

    /// Searches the game's position within the options `time` and `visits`, at full strength.
    pub fn analyze(&mut self) -> Report {
        let position = self.game.position().clone();
        self.think(&position, Limits::of(&self.options), SolverUse::ANALYSIS, &mut |_| true)
    }

    /// Searches any position. The search also ends when its result is proven.
    pub(crate) fn search(
        &mut self,
        position: &Position,
        limits: Limits,
        monitor: &mut Monitor,
    ) -> Report {
        if let Some(winner) = position.winner() {
            return Report::finished(position.to_move(), winner);
        }
        self.move_root(position);
        self.go_on(limits, monitor)
    }

    fn move_root(&mut self, position: &Position) {
        if !self.options.reuse_tree {
            self.search.clear();
        }
        self.search.set_position(position);
    }

    /// Searches on from the root that the tree has.
    fn go_on(&mut self, limits: Limits, monitor: &mut Monitor) -> Report {
        let pace = limits.pace(&self.search.view());
        self.search.run(&self.pool, pace.most_visits, &mut |view| {
            pace.next_look(view).filter(|_| monitor(view))
        });
        self.search.view().report()
    }

    /// Empties the tree, the cache and the solver's table.
    pub(crate) fn forget(&mut self) {
        (self.search, self.solver) = new_tables(&self.options, &self.network);
    }

    /// The evaluator's own view of an unfinished position, with a prior for every empty cell.
    pub(crate) fn raw_view(&self, position: &Position) -> Report {
        let mut search = Search::new(
            self.options.recipe(&self.network).into_factory(),
            self.options.search_settings(),
            1,
            0,
        );
        search.set_unpruned_position(position);
        search.view().report()
    }
}

fn new_tables(options: &Options, network: &Arc<Network>) -> (Search, Solver) {
    let (threads, bytes) = (options.thread_count(), options.memory_bytes());
    let bytes = bytes - (threads * THREAD_BYTES).min(bytes / 2);
    let (factory, solver_bytes) = (options.recipe(network).into_factory(), bytes / SOLVER_SHARE);
    let search = Search::new(factory, options.search_settings(), threads, bytes - solver_bytes);
    (search, Solver::new(network.clone(), solver_bytes))
}

pub(crate) fn thread_pool(threads: usize) -> Result<ThreadPool, EngineError> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    pool.map_err(|cause| EngineError::new(format!("cannot start {threads} threads: {cause}")))
}
