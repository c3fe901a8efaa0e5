//! The one table of options. It yields the struct, `--set`, `param_hein` and docs/options.md.

use std::path::PathBuf;
use std::sync::Arc;

use super::option_kinds::{FileName, Kind, OneOf, Switch};
use super::{EngineError, SolverUse};
use crate::book::Book;
use crate::eval::Recipe;
use crate::knowledge::DEFAULT_WORK_BUDGET;
use crate::net::{Network, Networks};
use crate::search::{Scope, Search, Settings};
use crate::store::read_at_most;

/// The longest time that anything may be given, in seconds: about three years.
pub(crate) const MAX_SECONDS: f64 = 1e8;
pub(crate) const STRONGEST_LEVEL: u8 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum EvaluatorKind {
    Network,
    Playout,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ClockUse {
    Auto,
    On,
    Off,
}

/// One option, for listing.
pub(crate) struct OptionRow {
    pub name: &'static str,
    pub value: String,
    pub widget: String,
    pub allowed: String,
    pub description: &'static str,
}

macro_rules! options {
    ($($name:ident: $type:ty = $default:expr, $kind:expr, $description:literal;)*) => {
        /// An engine's settings, by the names that `--set` and `param_hein` use.
        ///
        /// ```
        /// let mut options = hein::Options::default();
        /// options.set("visits", "500")?;
        /// assert_eq!(options.get("visits").as_deref(), Some("500"));
        /// assert!(options.set("level", "9").is_err());
        /// # Ok::<(), hein::EngineError>(())
        /// ```
        #[derive(Clone, Debug, PartialEq)]
        pub struct Options {
            $(pub(crate) $name: $type,)*
        }

        impl Default for Options {
            fn default() -> Options {
                Options { $($name: $default,)* }
            }
        }

        impl Options {
            /// Sets one option. A value out of range is refused, and changes nothing.
            pub fn set(&mut self, name: &str, value: &str) -> Result<(), EngineError> {
                match name {
                    $(stringify!($name) => {
                        let read = $kind.read(value);
                        self.$name = read.ok_or_else(|| EngineError::bad_value(name, value, $kind.allowed()))?;
                    })*
                    _ => return Err(EngineError::unknown_option(name)),
                }
                Ok(())
            }

            pub(crate) fn rows(&self) -> Vec<OptionRow> {
                vec![$(OptionRow {
                    name: stringify!($name),
                    value: $kind.write(&self.$name),
                    widget: $kind.widget(),
                    allowed: $kind.allowed(),
                    description: $description,
                },)*]
            }
        }
    };
}

options! {
    time: f64 = 0.0, 0.0..=MAX_SECONDS,
        "Seconds for a move or a position; 0 for no limit. With no limit and no clock, a move gets 3 s.";
    visits: u64 = 0, 0..=1_000_000_000_000u64,
        "New visits for a move or a position; 0 for no limit.";
    threads: usize = 0, 0..=1024usize,
        "Threads that search; 0 for one on each core.";
    memory: usize = 256, 1..=1_048_576usize,
        "MiB for the tree, the caches and the tables together.";
    seed: u64 = 0, 0..=u64::MAX,
        "Decides every random choice. With one thread and a limit of visits, a search repeats exactly.";
    evaluator: EvaluatorKind = EvaluatorKind::Network,
        OneOf(&[("network", EvaluatorKind::Network), ("playout", EvaluatorKind::Playout)]),
        "What values a position: the network, or random playouts with no learned weights.";
    net: Option<PathBuf> = None, FileName,
        "A network file to use in place of those that are compiled in.";
    book: Option<PathBuf> = None, FileName,
        "An opening book, which answers for the positions that it holds.";
    own_book: bool = true, Switch,
        "Play, swap and make swap maps from the books that are compiled in.";
    level: u8 = STRONGEST_LEVEL, 0..=STRONGEST_LEVEL,
        "Playing strength, from a beginner's opponent to full strength.";
    swap: bool = false, Switch,
        "Play by the swap rule.";
    ponder: bool = false, Switch,
        "Think on the opponent's time.";
    resign: bool = false, Switch,
        "Resign a game that is proven lost or hopeless.";
    reuse_tree: bool = true, Switch,
        "Keep the tree from one move to the next.";
    clock: ClockUse = ClockUse::Auto,
        OneOf(&[("auto", ClockUse::Auto), ("on", ClockUse::On), ("off", ClockUse::Off)]),
        "auto obeys a clock once a client has set one; on always runs one, in place of `time`; off never does.";
    move_overhead: f64 = 0.03, 0.0..=60.0,
        "Seconds that each move is taken to lose on its way to the clock.";
    live_graphics: bool = false, Switch,
        "Send HexGui the candidate moves during `genmove`.";
    knowledge: bool = true, Switch,
        "Use inferior cells and virtual connections in the search.";
    examine_visits: u64 = 400, 1..=1_000_000_000u64,
        "The visits after which a node gets a search for connections.";
    connection_budget: u32 = DEFAULT_WORK_BUDGET, 0..=10_000_000u32,
        "The steps that one search for connections may take.";
    solver_share: f64 = 0.25, 0.0..=0.9,
        "The share of a move's time that goes to the solver once the game looks decided. It grows to this as the game tilts.";
    solver_win_rate: f32 = 0.95, 0.5..=1.0f32,
        "The leader's win rate from which a game looks decided.";
    exploration: f32 = 0.9, 0.0..=100.0f32,
        "The PUCT constant, for values from -1 to 1.";
    spread_weight: f32 = 0.7, 0.0..=1.0f32,
        "How far exploration grows and shrinks with the spread of the values below a node.";
    first_play_reduction: f32 = 0.1, 0.0..=10.0f32,
        "How far below its parent's value an untried move starts.";
    policy_temperature: f32 = 1.0, 0.1..=100.0f32,
        "Divides the policy's logits.";
}

/// The options that can change under a tree and leave it valid.
const KEEPING_THE_TREE: [&str; 12] = [
    "book",
    "own_book",
    "time",
    "visits",
    "level",
    "swap",
    "ponder",
    "resign",
    "reuse_tree",
    "clock",
    "move_overhead",
    "live_graphics",
];

impl Options {
    /// The value of an option as text, if there is one of that name.
    pub fn get(&self, name: &str) -> Option<String> {
        self.rows().into_iter().find(|row| row.name == name).map(|row| row.value)
    }

    pub(super) fn keeps_the_tree(name: &str) -> bool {
        KEEPING_THE_TREE.contains(&name)
    }

    pub(crate) fn thread_count(&self) -> usize {
        match self.threads {
            0 => std::thread::available_parallelism().map_or(1, usize::from),
            threads => threads,
        }
    }

    pub(crate) fn memory_bytes(&self) -> usize {
        self.memory.saturating_mul(1 << 20)
    }

    pub(crate) fn load_networks(&self) -> Result<Networks, EngineError> {
        let Some(path) = &self.net else {
            return Ok(Networks::Shipped);
        };
        let network =
            read_at_most(path, Network::MAX_BYTES, "read the network").and_then(|bytes| {
                Network::decode(&bytes).map_err(|cause| cause.in_file("use the network", path))
            });
        network.map(|network| Networks::One(Arc::new(network))).map_err(EngineError::new)
    }

    pub(super) fn load_book(&self) -> Result<Option<Book>, EngineError> {
        self.book.as_deref().map(Book::read).transpose().map_err(EngineError::new)
    }

    pub(crate) fn new_search(&self, networks: &Networks, bytes: usize) -> Search {
        Search::new(self.recipe(networks).into_factory(), self.search_settings(), bytes)
    }

    pub(crate) fn scope(&self) -> Scope {
        if self.knowledge { Scope::Pruned } else { Scope::Tactical }
    }

    pub(super) fn recipe(&self, networks: &Networks) -> Recipe {
        Recipe {
            networks: (self.evaluator == EvaluatorKind::Network).then(|| networks.clone()),
            connection_budget: self.connection_budget,
            seed: self.seed,
            is_turned: None,
        }
    }

    /// The solver's part in play.
    pub(super) fn solver_use(&self) -> SolverUse {
        let share = if self.knowledge { self.solver_share } else { 0.0 };
        SolverUse { share, least_imbalance: 2.0 * self.solver_win_rate - 1.0 }
    }

    pub(super) fn search_settings(&self) -> Settings {
        Settings {
            exploration: self.exploration,
            first_play_reduction: self.first_play_reduction,
            policy_temperature: self.policy_temperature,
            examine_visits: self.examine_visits,
            spread_weight: self.spread_weight,
        }
    }
}
