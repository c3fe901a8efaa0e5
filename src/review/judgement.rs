//! Searches every position of a game: backwards, so that later proofs serve earlier positions, and
//! then forwards from each proof.

use std::collections::HashMap;

use super::comparison::Rival;
use super::{Budget, run_watched};
use crate::engine::{Engine, Limits, Request, SolverUse};
use crate::game::{Cell, Color, Game, Move, Position, Step};
use crate::search::Report;

/// The position just before a proven one is the likeliest to be proven next, so it gets this many
/// times the time, and most of it goes to the solver.
const FRONTIER_WEIGHT: f64 = 4.0;
const FRONTIER: SolverUse = SolverUse { share: 0.75, least_imbalance: 0.0 };
pub(super) const ELSEWHERE: SolverUse = SolverUse { share: 0.4, least_imbalance: 0.95 };
/// A solve on the way forward may take one part in this many of a review's default time.
const FORWARD_SHARES: usize = 30;

/// The share of the default time that the first look at each position gets.
pub(super) const FIRST_LOOK: f64 = 0.45;

/// What the searches of a game have found so far.
pub(super) struct Findings {
    pub turns: Vec<Turn>,
    pub judgements: HashMap<Position, Judgement>,
    /// For each turn.
    pub rivals: Vec<Option<Rival>>,
    pub stretches: Vec<f32>,
}

/// Is told how far a review is, from 0 to 1. Once it answers false, the review gives up.
pub(super) type Observer<'a> = dyn FnMut(&Findings, f64) -> bool + 'a;

/// What is known of one position.
#[derive(Clone)]
pub(super) struct Judgement {
    pub black_win_rate: f32,
    pub proven: Option<Color>,
    pub best: Option<Move>,
    pub pv: Vec<Cell>,
}

impl Judgement {
    pub fn of(report: &Report) -> Judgement {
        let best = report.moves.first();
        Judgement {
            black_win_rate: report.win_rate_of(Color::Black),
            proven: report.proven,
            best: best.map(|best| best.cell.into()),
            pv: best.map(|best| best.pv.clone()).unwrap_or_default(),
        }
    }

    pub fn rate_of(&self, color: Color) -> f32 {
        if color == Color::Black { self.black_win_rate } else { 1.0 - self.black_win_rate }
    }

    /// The same position when White may still swap, and so takes whichever side is better.
    pub fn with_swap_open(self) -> Judgement {
        let proven = self.proven.map(|_| Color::White);
        if self.black_win_rate <= 0.5 {
            return Judgement { proven, ..self };
        }
        Judgement {
            black_win_rate: 1.0 - self.black_win_rate,
            proven,
            best: Some(Move::SwapPieces),
            pv: Vec::new(),
        }
    }
}

/// One move with the positions round it.
pub(super) struct Turn {
    pub color: Color,
    pub played: Move,
    pub before: Position,
    pub after: Position,
}

pub(super) fn turns_of(game: &Game) -> Vec<Turn> {
    let mut rewound = game.clone();
    let mut turns = Vec::new();
    for step in game.steps().rev() {
        let after = rewound.position().clone();
        rewound.undo();
        if let Step::Move(color, played) = *step {
            let before = rewound.position().with_to_move(color);
            // Giving up says nothing of the position, whoever was to move in it.
            let gives_up = matches!(played, Move::Resign | Move::Forfeit);
            turns.push(Turn {
                color,
                played,
                before: if gives_up { after.clone() } else { before },
                after,
            });
        }
    }
    turns.reverse();
    turns
}

/// An engine whose solver has no share in play reviews without it too.
fn uses_solver(engine: &Engine) -> bool {
    engine.options().solver_share > 0.0
}

impl Findings {
    pub fn search(
        &self,
        engine: &mut Engine,
        (position, solver, limits): (&Position, SolverUse, Limits),
        done: f64,
        observer: &mut Observer,
    ) -> Option<Report> {
        let solver = if uses_solver(engine) { solver } else { SolverUse::NONE };
        run_watched(engine, &Request::search(position, solver).within(limits), || {
            observer(self, done)
        })
    }

    pub fn judge_backwards(&mut self, engine: &mut Engine, observer: &mut Observer) -> Option<()> {
        let (budget, count) = (Budget::new(FIRST_LOOK), self.turns.len());
        let mut follows_proof = true;
        for index in (0..count).rev() {
            let Turn { before, after, played, .. } = &self.turns[index];
            for (position, waiting) in [(after, index + 2), (before, index + 1)] {
                if self.judgements.contains_key(position) {
                    continue;
                }
                let (weight, solver) =
                    if follows_proof { (FRONTIER_WEIGHT, FRONTIER) } else { (1.0, ELSEWHERE) };
                let mut limits = budget.limits(engine.options(), weight, waiting);
                if uses_solver(engine) {
                    limits.visits = limits.visits.map(|most| most.saturating_mul(weight as u64));
                }
                let done = FIRST_LOOK * (count - 1 - index) as f64 / count as f64;
                let report = self.search(engine, (position, solver, limits), done, observer)?;
                follows_proof = report.proven.is_some();
                self.judgements.insert(position.clone(), Judgement::of(&report));
                if position == before {
                    self.rivals[index] = Rival::of(&report, *played);
                }
            }
        }
        Some(())
    }

    /// A proof holds after every move of the loser's, and after the proof's own move. After another
    /// move of the winner's the solver tries again, with what its table has of the proof before.
    pub fn carry_proofs_forward(
        &mut self,
        engine: &mut Engine,
        done: f64,
        observer: &mut Observer,
    ) -> Option<()> {
        let budget = Budget::new(1.0);
        for turn in self.turns.iter().filter(|turn| !turn.played.is_swap()) {
            let earlier = &self.judgements[&turn.before];
            let is_open = self.judgements[&turn.after].proven.is_none();
            let Some(winner) = earlier.proven.filter(|_| is_open) else { continue };
            let follows = winner != turn.color || earlier.best == Some(turn.played);
            let mut limits = budget.limits(engine.options(), 1.0, FORWARD_SHARES);
            limits.visits =
                limits.visits.map(|visits| visits.saturating_mul(FRONTIER_WEIGHT as u64));
            let request = Request::winner(&turn.after).within(limits);
            let request = if uses_solver(engine) { request } else { request.visits(1) };
            let solved = run_watched(engine, &request, || observer(self, done))?;
            let later = self.judgements.get_mut(&turn.after).expect("every position is judged");
            let Some(winner) = solved.proven.or(follows.then_some(winner)) else { continue };
            (later.proven, later.black_win_rate) =
                (Some(winner), f32::from(winner == Color::Black));
            if winner == turn.after.to_move() {
                // The search's move is only an estimate, and would now pass for a proven one.
                later.pv = solved.proof_line;
                later.best = later.pv.first().map(|&cell| cell.into());
            }
        }
        Some(())
    }
}
