//! The solver: parallel focused depth-first proof-number search, ordered by the network.
//!
//! The network only chooses where to look. Every answer is a proof, whatever its weights.

mod certify;
mod estimate;
mod findings;
mod judge;
mod key;
mod lessons;
mod link;
mod node;
mod run;
mod shared;
mod split;
mod stored;
mod table;
mod worker;

use std::sync::Arc;

use crate::board::with_words;
use crate::game::{Cell, Color, Position, Size};
use crate::net::{Network, Networks};
use crate::search::{Job, Report, SolverLink};
use crate::store::{ByteReader, FormatError};
use certify::Certifier;
pub(crate) use certify::GoesOn;
pub(crate) use lessons::{Lesson, read_lessons};
use link::{Help, visit_cost};
use run::Run;
pub(crate) use split::{Route, Split};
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
    /// Leads to the part of the position's [`Split`] to solve in its place, whose cells the report has.
    pub route: &'a [u16],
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
    help: Option<Box<Help<N>>>,
}

impl<const N: usize> State<N> {
    fn new() -> Self {
        State { table: Table::new(), run: None, help: None }
    }

    fn split(
        &self,
        task: &Task,
        net: Arc<Network>,
        shards: u64,
        goes_on: &mut GoesOn,
    ) -> Option<Split> {
        split::split::<N>(task, net, shards, goes_on)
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
        let (threads, lists) = self.prepare(task);
        let network = self.networks.for_solver();
        with_state!(&mut self.state, state => {
            state.run = Some(Box::new(Run::new(task, &network, threads, lists)));
        });
    }

    /// Begins to help a search of the task's position, through [`Solver::links`].
    pub fn begin_helping(&mut self, task: &Task, search_has_network: bool) {
        let (threads, lists) = self.prepare(task);
        // A named network is there to play, and would order a proof's moves worse.
        let network = Networks::Shipped.for_solver();
        let searching = search_has_network.then(|| self.networks.for_search());
        let visit_cost = searching.map_or(1.0, |searching| visit_cost(&searching, &network));
        with_state!(&mut self.state, state => {
            let help = Help::new(task.position, network, visit_cost, threads, lists);
            state.help = Some(Box::new(help));
        });
    }

    /// One for each thread that fits, or none if it is not helping.
    pub fn links(&mut self) -> Vec<Box<dyn SolverLink + '_>> {
        with_state!(&mut self.state, State { table, help, .. } => {
            help.as_mut().map(|help| help.links(table)).unwrap_or_default()
        })
    }

    /// Adds its nodes and the line of its proof to the report of the search that it has helped.
    pub fn add_to(&self, report: &mut Report) {
        with_state!(&self.state, State { table, help, .. } => if let Some(help) = help {
            report.nodes = help.nodes();
            if let Some(best) = report.moves.first_mut().filter(|_| report.proven.is_some()) {
                report.proof_line = help.proof_line(table, best.cell);
                if report.proof_line.len() > best.pv.len() {
                    (best.pv, best.pv_visits) = (report.proof_line.clone(), vec![best.visits]);
                }
            }
        });
    }

    /// The certificate that `winner` wins the task's position, unless it is stopped.
    pub fn certify(&mut self, task: &Task, winner: Color, goes_on: &mut GoesOn) -> Option<Vec<u8>> {
        self.prepare(task);
        let network = self.networks.for_solver();
        with_state!(&self.state, state => {
            Certifier::run(task.position, winner, (&state.table, network), &mut |nodes| goes_on(nodes))
        })
    }

    /// Enough parts for this many shards, unless it is stopped.
    pub fn split(&mut self, task: &Task, shards: u64, goes_on: &mut GoesOn) -> Option<Split> {
        self.prepare(task);
        let network = self.networks.for_solver();
        with_state!(&self.state, state => state.split(task, network, shards, goes_on))
    }

    /// Gives what the table has for a board size, in batches for [`Solver::load`].
    pub fn save<E>(
        &self,
        size: Size,
        take: &mut dyn FnMut(&[u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        with_state!(&self.state, state => state.table.save(size, take))
    }

    pub fn load(&mut self, task: &Task, batch: ByteReader) -> Result<(), FormatError> {
        self.prepare(task);
        with_state!(&self.state, state => state.table.load(task.position.size(), batch))
    }

    /// Readies the table. Returns the threads that fit, and what the lists of each may take.
    fn prepare(&mut self, task: &Task) -> (usize, usize) {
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
        (threads, lists.clamp(LEAST_LIST_BYTES, MOST_LIST_BYTES))
    }

    /// The jobs of this round, which may run side by side while the standing is read.
    pub fn jobs(&mut self) -> (Standing<'_>, Vec<Job<'_>>) {
        with_state!(&mut self.state, State { table, run, .. } => run.as_mut().expect(BEGUN).jobs(table))
    }

    /// Returns whether another round is needed.
    pub fn end_round(&mut self) -> bool {
        with_state!(&mut self.state, State { table, run, .. } => {
            run.as_mut().expect(BEGUN).end_round(table)
        })
    }

    /// Reports on the solve, if one is under way, and frees its scratch space.
    pub fn finish(&mut self) -> Option<Report> {
        with_state!(&mut self.state, State { table, run, help } => {
            *help = None;
            Some(run.take()?.report(table))
        })
    }
}

const BEGUN: &str = "a solve is begun before its rounds";
