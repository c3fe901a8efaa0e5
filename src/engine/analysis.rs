//! One request under way: tree and solver in turn, a bounded step at a time. It has no clock and no
//! threads. Its caller runs the jobs of each round, and says what time it is.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::pace::Pace;
use super::request::{Goal, Limits, Request, SolverUse};
use super::tables::Tables;
use super::{Options, Progress};
use crate::book::Book;
use crate::search::{Job, Report, RootView, Step};
use crate::solver::{self, Wanted};

/// A node of the solver takes about as long as this many visits.
const VISITS_PER_NODE: f64 = 2.0;

/// A request that its caller works on step by step, such as from an event loop.
/// [`Engine::begin`](super::Engine::begin) has an example.
pub struct Analysis<'a> {
    tables: &'a mut Tables,
    request: Request,
    /// What the last search may use.
    limits: Limits,
    threads: usize,
    stage: Stage,
    solved: Option<Report>,
}

enum Stage {
    /// A search that shows whether the position is worth solving.
    Scouting(Pace, SolverUse),
    Solving {
        deadline: Option<Duration>,
    },
    Searching(Pace),
    Done(Report),
}

/// Jobs that may run side by side, and what can be seen of them meanwhile.
pub(super) struct Round<'a> {
    pub jobs: Vec<Job<'a>>,
    pub standing: Standing<'a>,
}

pub(super) enum Standing<'a> {
    Searching(RootView<'a>, &'a Pace),
    /// With the tree's root, if the solver only helps a search.
    Solving(solver::Standing<'a>, Option<RootView<'a>>, Option<Duration>),
}

impl Standing<'_> {
    /// How long the round may go on, or `None` if its stage is out of time.
    pub fn time_left(&self, now: Duration) -> Option<Duration> {
        match self {
            Standing::Searching(root, pace) => pace.time_left(root, now),
            Standing::Solving(_, _, deadline) => deadline.unwrap_or(Duration::MAX).checked_sub(now),
        }
    }

    pub fn show(&self, now: Duration, watch: &mut super::Watch) -> bool {
        let report = || self.report();
        watch(&Progress { report: Some(&report), elapsed: now })
    }

    fn report(&self) -> Report {
        match self {
            Standing::Searching(root, _) | Standing::Solving(_, Some(root), _) => root.report(),
            Standing::Solving(report, None, _) => report(),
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
                tables.begin_solving(request, wanted, limits.visits, threads);
                Stage::Solving { deadline: limits.time }
            }
            (None, _) => {
                tables.move_root(request, options.reuse_tree, threads);
                tables.search.begin();
                Stage::Searching(Pace::new(limits, &tables.search.view(), Duration::ZERO))
            }
        };
        let mut analysis =
            Analysis { tables, request: request.clone(), limits, threads, stage, solved: None };
        if let (Goal::Search(solver), Stage::Searching(_), None) =
            (request.goal, &analysis.stage, &request.restriction)
        {
            analysis.plan_proof(solver);
        }
        analysis
    }

    fn plan_proof(&mut self, solver: SolverUse) {
        if let Some(cell) = self.tables.known_win(&self.request.position) {
            self.tables.search.prove_root(Some(cell));
        }
        if solver.share == 0.0 || self.tables.search.view().wins().is_some() {
            return;
        }
        // Right after a win by the solver, its table most likely has this position too.
        self.stage = if self.tables.was_winning(&self.request.position) {
            self.solving(solver, Duration::ZERO)
        } else {
            let pace = self.pace(self.limits.scaled(1.0 - solver.share), Duration::ZERO);
            Stage::Scouting(pace, solver)
        };
    }

    fn pace(&mut self, limits: Limits, now: Duration) -> Pace {
        self.tables.search.begin();
        Pace::new(limits, &self.tables.search.view(), now)
    }

    fn solving(&mut self, solver: SolverUse, now: Duration) -> Stage {
        let nodes = |visits| (visits as f64 * solver.share / VISITS_PER_NODE) as u64;
        let most_nodes = self.limits.visits.map(nodes);
        self.tables.begin_solving(&self.request, Wanted::Winner, most_nodes, self.threads);
        Stage::Solving { deadline: self.limits.part(solver.share, now).time.map(|time| now + time) }
    }

    /// `None` once the analysis is done.
    pub(super) fn round(&mut self) -> Option<Round<'_>> {
        let Tables { search, solver, .. } = &mut *self.tables;
        match &self.stage {
            Stage::Scouting(pace, _) | Stage::Searching(pace) => {
                let (root, jobs) = search.jobs(pace.most_visits);
                Some(Round { jobs, standing: Standing::Searching(root, pace) })
            }
            Stage::Solving { deadline } => {
                let root = matches!(self.request.goal, Goal::Search(_)).then(|| search.view());
                let (report, jobs) = solver.jobs();
                Some(Round { jobs, standing: Standing::Solving(report, root, *deadline) })
            }
            Stage::Done(_) => None,
        }
    }

    /// Takes in the work of a round whose jobs have all ended.
    pub(super) fn end_round(&mut self, is_cut_short: bool, now: Duration) {
        let has_more = match self.stage {
            Stage::Scouting(..) | Stage::Searching(_) => self.tables.search.end_round(),
            Stage::Solving { .. } => self.tables.solver.end_round(),
            Stage::Done(_) => return,
        };
        if is_cut_short || !has_more {
            self.stage = self.next_stage(now);
        }
    }

    fn next_stage(&mut self, now: Duration) -> Stage {
        match self.stage {
            Stage::Scouting(_, solver) => {
                let root = self.tables.search.view();
                let imbalance = (2.0 * root.report().win_rate - 1.0).abs();
                let is_worth_solving = root.wins().is_none() && imbalance >= solver.least_imbalance;
                let solving = is_worth_solving.then(|| self.solving(solver, now));
                // The root's own first visit: so none more.
                self.limits.visits = self.limits.visits.map(|_| 1);
                solving.unwrap_or_else(|| Stage::Searching(self.pace(self.limits, now)))
            }
            Stage::Solving { .. } => {
                let solved = self.tables.solver.finish().expect("this stage began a solve");
                if let Goal::Solve(_) = self.request.goal {
                    return Stage::Done(solved);
                }
                if let Some(winner) = solved.proven {
                    let wins = winner == solved.to_move;
                    self.tables.search.prove_root(wins.then(|| solved.moves[0].cell));
                }
                self.solved = Some(solved);
                Stage::Searching(self.pace(self.limits, now))
            }
            _ => Stage::Done(self.search_report()),
        }
    }

    fn search_report(&mut self) -> Report {
        let mut report = self.tables.search.view().report();
        if let Some(Report { nodes, proof_line, .. }) = self.solved.take() {
            report.nodes = nodes;
            let best = report.moves.first_mut();
            if let Some(best) = best.filter(|best| proof_line.first() == Some(&best.cell)) {
                (best.pv, best.pv_visits) = (proof_line, vec![best.visits]);
            }
        }
        report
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
        if let Stage::Scouting(pace, _) = &self.stage {
            self.stage = Stage::Searching(*pace);
        }
        while !matches!(self.stage, Stage::Done(_)) {
            self.end_round(true, Duration::ZERO);
        }
        let report = self.report();
        if let Some(winner) = report.proven {
            self.tables.last_proof = Some((self.request.position.clone(), winner));
        }
        report
    }
}

impl Drop for Analysis<'_> {
    fn drop(&mut self) {
        self.tables.solver.finish();
    }
}
