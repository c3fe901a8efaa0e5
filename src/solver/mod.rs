//! The solver: parallel focused depth-first proof-number search, ordered by the network.
//!
//! The network only chooses where to look. Every answer is a proof, whatever its weights.

mod estimate;
mod findings;
mod judge;
mod key;
mod node;
mod run;
mod shared;
mod table;
mod worker;

use crate::board::with_words;
use crate::game::{Cell, Position, Size};
use crate::net::Networks;
use crate::search::{Job, Report};
use run::Run;
use table::Table;

/// What a thread's lists of connections take where memory is short, and where it is not.
const LEAST_LIST_BYTES: usize = 2_000_000;
const MOST_LIST_BYTES: usize = 8_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Wanted {
    /// The winner, and one winning move if that is the mover.
    Winner,
    /// The winner and every winning move, inferior ones included.
    EveryMove,
}

/// What to solve, and with how much.
pub(crate) struct Task<'a> {
    /// Unfinished.
    pub position: &'a Position,
    pub wanted: Wanted,
    /// The only moves to try: empty cells, and at least one.
    pub moves: Option<&'a [Cell]>,
    pub most_nodes: Option<u64>,
    /// Fewer search if their scratch space does not fit.
    pub threads: usize,
    pub table_bytes: usize,
    /// For all threads together.
    pub scratch_bytes: usize,
}

/// Reports on a solve while its jobs run.
pub(crate) type Standing<'a> = Box<dyn Fn() -> Report + 'a>;

/// A solver that keeps its proofs from one solve to the next. A solve is [`Solver::begin`], rounds
/// of [`Solver::jobs`] and [`Solver::end_round`], and [`Solver::finish`].
pub(crate) struct Solver {
    networks: Networks,
    /// A board that needs another word count replaces the state.
    words: usize,
    state: AnyState,
}

struct State<const N: usize> {
    table: Table<N>,
    run: Option<Box<Run<N>>>,
}

impl<const N: usize> State<N> {
    fn new() -> Self {
        State { table: Table::new(), run: None }
    }
}

enum AnyState {
    Words1(State<1>),
    Words2(State<2>),
    Words3(State<3>),
    Words6(State<6>),
    Words16(State<16>),
}

/// Evaluates `$body` with `$state` bound to the [`State`] inside.
macro_rules! with_state {
    ($any:expr, $state:pat => $body:expr) => {
        match $any {
            AnyState::Words1($state) => $body,
            AnyState::Words2($state) => $body,
            AnyState::Words3($state) => $body,
            AnyState::Words6($state) => $body,
            AnyState::Words16($state) => $body,
        }
    };
}

fn words_for(size: Size) -> usize {
    if size.area() <= 64 { 1 } else { with_words!(size, N => N) }
}

/// What a thread needs beside its lists: templates, caches, and the line that it is on.
fn fixed_bytes(size: Size) -> usize {
    (256 + 600 * words_for(size)) << 10
}

impl Solver {
    pub fn new(networks: Networks) -> Solver {
        Solver { networks, words: 1, state: AnyState::Words1(State::new()) }
    }

    /// The scratch space with which this many threads are quickest.
    pub fn wanted_scratch_bytes(size: Size, threads: usize) -> usize {
        threads * (fixed_bytes(size) + MOST_LIST_BYTES)
    }

    /// Shrinks the table if it is larger than this.
    pub fn set_table_bytes(&mut self, bytes: usize) {
        with_state!(&mut self.state, state => state.table.set_bytes(bytes));
    }

    pub fn begin(&mut self, task: &Task) {
        let size = task.position.size();
        if self.words != words_for(size) {
            self.words = words_for(size);
            self.state = match self.words {
                1 => AnyState::Words1(State::new()),
                2 => AnyState::Words2(State::new()),
                3 => AnyState::Words3(State::new()),
                6 => AnyState::Words6(State::new()),
                _ => AnyState::Words16(State::new()),
            };
        }
        self.set_table_bytes(task.table_bytes);
        let fixed = fixed_bytes(size);
        let threads = (task.scratch_bytes / (fixed + LEAST_LIST_BYTES)).clamp(1, task.threads);
        let lists = (task.scratch_bytes / threads).saturating_sub(fixed);
        let lists = lists.clamp(LEAST_LIST_BYTES, MOST_LIST_BYTES);
        with_state!(&mut self.state, state => {
            state.run = Some(Box::new(Run::new(task, &self.networks.for_size(size), threads, lists)));
        });
    }

    /// The jobs of this round, which may run side by side while the standing is read.
    pub fn jobs(&mut self) -> (Standing<'_>, Vec<Job<'_>>) {
        with_state!(&mut self.state, State { table, run } => run.as_mut().expect(BEGUN).jobs(table))
    }

    /// Returns whether another round is needed.
    pub fn end_round(&mut self) -> bool {
        with_state!(&mut self.state, State { table, run } => {
            run.as_mut().expect(BEGUN).end_round(table)
        })
    }

    /// Reports on the solve, if one is under way, and frees its scratch space.
    pub fn finish(&mut self) -> Option<Report> {
        with_state!(&mut self.state, State { table, run } => Some(run.take()?.report(table)))
    }
}

const BEGUN: &str = "a solve is begun before its rounds";
