//! One run of the solver on one position: its limits, its progress, and the saves on the way.

use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use indicatif::ProgressBar;

use super::state::StateFolder;
use super::text::standing;
use crate::api::Solved;
use crate::cli::output::has_reader;
use crate::cli::{interrupt, progress};
use crate::engine::{Engine, Limits, Progress, Request};
use crate::game::{Color, Position};
use crate::search::Report;
use crate::store::Shard;

const REDRAW_INTERVAL: Duration = Duration::from_millis(100);
const SAVE_INTERVAL: Duration = Duration::from_secs(240);
/// A position above the shards' parts takes few nodes, unless the split guessed a wrong move.
const JOINT_NODES: u64 = 100;

pub struct Sitting<'a> {
    engine: &'a mut Engine,
    position: &'a Position,
    state: Option<StateFolder<'a>>,
    display: Display,
    saved: Instant,
    nodes: u64,
}

struct Display {
    began: Instant,
    drawn: Instant,
    text: ProgressBar,
    writes_a_file: bool,
}

impl Display {
    /// Returns whether the work is still wanted.
    fn show(&mut self, message: impl FnOnce() -> String) -> bool {
        if self.drawn.elapsed() >= REDRAW_INTERVAL && !self.text.is_hidden() {
            self.drawn = Instant::now();
            self.text.set_message(format!("{} s, {}", self.began.elapsed().as_secs(), message()));
        }
        self.is_wanted()
    }

    fn is_wanted(&self) -> bool {
        !interrupt::flag().load(Relaxed) && (self.writes_a_file || has_reader())
    }
}

impl<'a> Sitting<'a> {
    pub fn new(
        engine: &'a mut Engine,
        position: &'a Position,
        state: Option<StateFolder<'a>>,
        writes_a_file: bool,
    ) -> Self {
        let now = Instant::now();
        let display =
            Display { began: now, drawn: now, text: progress::live_text(), writes_a_file };
        Sitting { engine, position, state, display, saved: now, nodes: 0 }
    }

    pub fn solve(&mut self, all: bool) -> anyhow::Result<Solved> {
        let position = self.position;
        for (shards, all) in
            self.state.iter().flat_map(|it| it.splittings.clone()).collect::<Vec<_>>()
        {
            for route in self.split(all, shards).joints {
                self.run(&Request::part(position, &route), JOINT_NODES, "joining the shards")?;
            }
        }
        let request =
            if all { Request::winning_moves(position) } else { Request::winner(position) };
        let mut report = self.run(&request, u64::MAX, "")?;
        let (left, Sitting { engine, display, .. }) = (self.left(), &mut *self);
        let watch = |_: &Progress| display.show(|| "finding refutations".into());
        let refutations = all.then(|| engine.refute(position, &mut report, left, watch));
        self.nodes = report.nodes;
        Ok(Solved {
            refutations,
            ..Solved::of(position, report, all, self.display.began.elapsed())
        })
    }

    /// Solves a shard's parts. Returns how many it has solved, and of how many.
    pub fn solve_shard(&mut self, all: bool, shard: Shard) -> anyhow::Result<(Solved, [usize; 2])> {
        let parts = self.split(all, shard.count()).parts;
        let own: Vec<_> = shard.jobs(parts.len() as u64).map(|job| &parts[job as usize]).collect();
        let mut solved = 0;
        for route in &own {
            let stage = format!("part {} of {}", solved + 1, own.len());
            match self.run(&Request::part(self.position, route), u64::MAX, &stage)?.proven {
                Some(_) => solved += 1,
                None => break,
            }
        }
        let report = self.run(&Request::winner(self.position), 1, "")?;
        Ok((
            Solved::of(self.position, report, false, self.display.began.elapsed()),
            [solved, own.len()],
        ))
    }

    /// `None` if a signal or the limit of time came first.
    pub fn certify(&mut self, winner: Color) -> Option<Vec<u8>> {
        let (time, display) = (Limits::named_in(self.engine.options()).time, &mut self.display);
        self.engine.certify(self.position, winner, &mut |nodes| {
            display.show(|| format!("certifying, {nodes} nodes"))
                && time.is_none_or(|time| display.began.elapsed() < time)
        })
    }

    pub fn save(&mut self) -> anyhow::Result<()> {
        self.saved = Instant::now();
        Ok(self.state.as_ref().map_or(Ok(()), |state| state.save(self.engine))?)
    }

    fn left(&self) -> Limits {
        Limits::named_in(self.engine.options()).after(self.display.began.elapsed(), self.nodes)
    }

    fn split(&mut self, all: bool, shards: u64) -> crate::solver::Split {
        let is_open = self.position.winner().is_none();
        let goes_on = &mut |_| self.display.show(|| "splitting".into());
        is_open
            .then(|| self.engine.split(self.position, all, shards, goes_on))
            .flatten()
            .unwrap_or_default()
    }

    /// Runs a request, with a break for each save. The report counts all the sitting's nodes.
    fn run(&mut self, request: &Request, most_nodes: u64, stage: &str) -> anyhow::Result<Report> {
        loop {
            let mut limits = self.left();
            limits.visits = Some(limits.visits.unwrap_or(u64::MAX).min(most_nodes));
            let Sitting { engine, state, display, saved, nodes, .. } = self;
            let mut is_due = false;
            let mut report = engine.run(&request.clone().within(limits), |progress| {
                is_due = state.is_some() && saved.elapsed() >= SAVE_INTERVAL;
                let message = |report: Report| {
                    let moves = if stage.is_empty() { standing(&report) } else { stage.to_owned() };
                    format!("{} nodes\n{moves}", *nodes + report.nodes)
                };
                display.show(|| progress.report().map(message).unwrap_or_default()) && !is_due
            });
            self.nodes += report.nodes;
            report.nodes = self.nodes;
            if !is_due || !self.display.is_wanted() {
                return Ok(report);
            }
            self.save()?;
        }
    }
}
