//! One request under way, a bounded step at a time. It has no clock and no threads. Its caller runs
//! the jobs of each round, and says what time it is.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::options::EvaluatorKind;
use super::pace::Pace;
use super::request::{Goal, Request};
use super::tables::Tables;
use super::{Options, Progress};
use crate::book::Book;
use crate::game::Position;
use crate::search::{Job, Report, RootView, SolverUse, Step};
use crate::solver::{self, Task};

/// A win that was proven earlier in the game must not be lost to an estimate, and the solver's table
/// has most of its proof.
const SOLVER_AFTER_A_WIN: SolverUse = SolverUse { share: 0.9, least_imbalance: 0.0 };

/// A request that its caller works on step by step, such as from an event loop.
/// [`Engine::begin`](super::Engine::begin) has an example.
pub struct Analysis<'a> {
    tables: &'a mut Tables,
    position: Position,
    /// Whether it solves another position, on a route from this one.
    is_part: bool,
    stage: Stage,
}

enum Stage {
    Solving { deadline: Option<Duration> },
    Searching(Pace, SolverUse),
    Done(Report),
}

/// Jobs that may run side by side, and what can be seen of them meanwhile.
pub(super) struct Round<'a> {
    pub jobs: Vec<Job<'a>>,
    pub standing: Standing<'a>,
}

pub(super) enum Standing<'a> {
    Searching(RootView<'a>, &'a Pace),
    Solving(solver::Standing<'a>, Option<Duration>),
}

impl Standing<'_> {
    /// How long the round may go on, or `None` if its stage is out of time.
    pub fn time_left(&self, now: Duration) -> Option<Duration> {
        match self {
            Standing::Searching(root, pace) => pace.time_left(root, now),
            Standing::Solving(_, deadline) => deadline.unwrap_or(Duration::MAX).checked_sub(now),
        }
    }

    pub fn show(&self, now: Duration, watch: &mut super::Watch) -> bool {
        let report = || self.report();
        watch(&Progress { report: Some(&report), elapsed: now })
    }

    fn report(&self) -> Report {
        match self {
            Standing::Searching(root, _) => root.report(),
            Standing::Solving(report, _) => report(),
        }
    }
}

impl<'a> Analysis<'a> {
    pub(super) fn begin(
        tables: &'a mut Tables,
        options: &Options,
        book: Option<&Book>,
        request: &Request,
        threads: usize,
    ) -> Analysis<'a> {
        let (position, limits) = (&request.position, request.limits(options));
        // A search that runs until it is stopped is wanted for its own sake.
        let is_limited = limits.time.is_some() || limits.visits.is_some();
        let is_plain = matches!(request.goal, Goal::Search(_)) && request.restriction.is_none();
        let finished = position.winner().map(|winner| Report::finished(position.to_move(), winner));
        let known = finished.or_else(|| book.filter(|_| is_limited && is_plain)?.advice(position));
        let stage = match (known, request.goal) {
            (Some(report), _) => Stage::Done(report),
            (None, Goal::Solve(wanted)) => {
                let most_nodes = limits.visits;
                tables.solver.begin(&Task { wanted, most_nodes, ..tables.task(request, threads) });
                Stage::Solving { deadline: limits.time }
            }
            (None, goal) => {
                tables.move_root(request, options.reuse_tree, threads);
                if let Some(cell) = tables.known_win(position).filter(|_| is_plain) {
                    tables.search.prove_root(cell);
                }
                let mut usage =
                    if let Goal::Search(usage) = goal { usage } else { SolverUse::NONE };
                if usage.share > 0.0 {
                    let has_network = options.evaluator == EvaluatorKind::Network;
                    tables.solver.begin_helping(&tables.task(request, threads), has_network);
                    if is_plain && tables.was_winning(position) {
                        usage = SOLVER_AFTER_A_WIN;
                    }
                }
                tables.search.begin();
                Stage::Searching(Pace::new(limits, &tables.search.view()), usage)
            }
        };
        Analysis { tables, position: position.clone(), is_part: !request.route.is_empty(), stage }
    }

    /// `None` once the analysis is done.
    pub(super) fn round(&mut self) -> Option<Round<'_>> {
        let Tables { search, solver, .. } = &mut *self.tables;
        match &self.stage {
            Stage::Searching(pace, usage) => {
                let (root, jobs) = search.jobs(pace.most_visits, *usage, solver.links());
                Some(Round { jobs, standing: Standing::Searching(root, pace) })
            }
            Stage::Solving { deadline } => {
                let (report, jobs) = solver.jobs();
                Some(Round { jobs, standing: Standing::Solving(report, *deadline) })
            }
            Stage::Done(_) => None,
        }
    }

    /// Takes in the work of a round whose jobs have all ended.
    pub(super) fn end_round(&mut self, is_cut_short: bool, now: Duration) {
        let Tables { search, solver, .. } = &mut *self.tables;
        let report = match &mut self.stage {
            Stage::Searching(pace, _) => {
                let visits = search.view().visits();
                if search.end_round() && !is_cut_short {
                    return pace.go_on_from(visits, &search.view(), now);
                }
                let mut report = search.view().report();
                solver.add_to(&mut report);
                report
            }
            Stage::Solving { .. } if solver.end_round() && !is_cut_short => return,
            Stage::Solving { .. } => solver.finish().expect("this stage began a solve"),
            Stage::Done(_) => return,
        };
        self.stage = Stage::Done(report);
    }

    /// Does a bounded piece of work: a visit, a node of the solver or one search for connections.
    /// `elapsed` is the time since the analysis began, which only a limit of time needs. Returns
    /// false once it is done.
    pub fn step(&mut self, elapsed: Duration) -> bool {
        let Some(Round { mut jobs, standing }) = self.round() else { return false };
        let is_over = jobs[0](&AtomicBool::new(false)) == Step::Done;
        let is_late = standing.time_left(elapsed).is_none();
        while is_late && !is_over && jobs[0](&AtomicBool::new(true)) != Step::Done {}
        drop((jobs, standing));
        if is_over || is_late {
            self.end_round(is_late, elapsed);
        }
        !matches!(self.stage, Stage::Done(_))
    }

    /// What is known so far.
    pub fn report(&mut self) -> Report {
        match &self.stage {
            Stage::Done(report) => report.clone(),
            _ => self.round().expect("only the last stage has no round").standing.report(),
        }
    }

    /// Ends the analysis, done or not, with what is known.
    pub fn finish(mut self) -> Report {
        self.end_round(true, Duration::ZERO);
        let report = self.report();
        if let Some(winner) = report.proven.filter(|_| !self.is_part) {
            self.tables.last_proof = Some((self.position.clone(), winner));
        }
        report
    }
}

impl Drop for Analysis<'_> {
    fn drop(&mut self) {
        self.tables.solver.finish();
    }
}
