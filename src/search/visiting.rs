//! One thread's job in a round of visits: they, and the solver's work that they earn.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::node::Node;
use super::worker::{Descent, Shared, Worker};
use super::{SolverLink, SolverUse, Step};

/// The solver is called once it has earned this many visits' time, since each call must find its
/// way down again.
const LEAST_CREDIT: f32 = 48.0;

pub(super) struct Visiting<'a> {
    pub worker: &'a mut Worker,
    pub shared: Shared<'a>,
    pub root: Node<'a>,
    /// Whether each of the root's moves gets a visit first.
    pub tries_each: bool,
    /// Visits are handed out before they are made, so that a limit is met exactly.
    pub begun: &'a AtomicU64,
    pub most_visits: u64,
    pub owes_visit: bool,
    pub link: Option<Box<dyn SolverLink + 'a>>,
    pub usage: SolverUse,
    pub solving: &'a mut Solving,
}

/// How a thread stands with the solver. It outlasts the job, which a caller may make anew for each step.
#[derive(Clone, Default)]
#[repr(align(128))]
pub(super) struct Solving {
    /// The solver's time that is earned and not spent, in visits.
    credit: f32,
    /// The node of the last visit that the solver is working on.
    depth: Option<usize>,
}

impl Visiting<'_> {
    pub fn step(&mut self, stop: &AtomicBool) -> Step {
        let Visiting { worker, root, solving, .. } = self;
        let shared = Shared { stop, ..self.shared };
        let is_over = stop.load(Relaxed) || root.proof().is_some() || shared.tree.is_full();
        if let Some((link, depth)) = self.link.as_mut().zip(solving.depth) {
            match link.advance(is_over || solving.credit <= 0.0, stop) {
                Some(cost) => solving.credit -= cost,
                None => {
                    worker.take_solution(Shared { solver: Some(&**link), ..shared }, depth);
                    solving.depth = None;
                }
            }
            return Step::Worked;
        }
        if is_over || !self.owes_visit && self.begun.fetch_add(1, Relaxed) >= self.most_visits {
            return Step::Done;
        }

        let solver = self.link.as_ref().map(|link| &**link as &dyn SolverLink);
        let linked = Shared { solver, ..shared };
        let untried = || root.edges().find(|edge| edge.data.address().is_none());
        let first = self.tries_each.then(untried).flatten();
        self.owes_visit = match worker.choose_leaf(linked, *root, first) {
            Descent::Leaf => !worker.take_evaluation(linked, None),
            Descent::Finished => false,
            Descent::Blocked => true,
        };
        if self.owes_visit {
            return Step::Blocked;
        }
        if let Some(link) = &mut self.link {
            let (depth, earnings) = worker.worth_solving(shared, self.usage);
            solving.credit += earnings;
            if solving.credit >= LEAST_CREDIT && earnings > 0.0 {
                link.begin(&worker.path()[..depth]);
                solving.depth = Some(depth);
            }
        }
        Step::Worked
    }
}
