//! Searches every position of a game: backwards, so that later proofs serve earlier positions, and
//! then forwards from each proof.

use std::collections::HashMap;

use super::{Budget, Progress, run_watched};
use crate::engine::{Engine, Request, SolverUse};
use crate::game::{Cell, Color, Game, Move, Position, Step};
use crate::search::Report;

/// The position just before a proven one is the likeliest to be proven next, so it gets this many
/// times the time, and most of it goes to the solver.
const FRONTIER_WEIGHT: f64 = 4.0;
const FRONTIER: SolverUse = SolverUse { share: 0.75, least_imbalance: 0.0 };
const ELSEWHERE: SolverUse = SolverUse { share: 0.4, least_imbalance: 0.95 };
/// A solve on the way forward may take one part in this many of a review's default time.
const FORWARD_SHARES: usize = 30;

pub(super) type Judgements = HashMap<Position, Judgement>;

/// What is known of one position.
#[derive(Clone)]
pub(super) struct Judgement {
    pub black_win_rate: f32,
    pub proven: Option<Color>,
    pub best: Option<Move>,
    pub pv: Vec<Cell>,
}

impl Judgement {
    fn of(report: &Report) -> Judgement {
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

pub(super) fn judge(
    engine: &mut Engine,
    turns: &[Turn],
    progress: &mut Progress,
) -> Option<Judgements> {
    let mut judgements = judge_backwards(engine, turns, progress)?;
    if engine.options().solver_share > 0.0 {
        carry_proofs_forward(engine, turns, &mut judgements, progress)?;
    }
    Some(judgements)
}

fn judge_backwards(
    engine: &mut Engine,
    turns: &[Turn],
    progress: &mut Progress,
) -> Option<Judgements> {
    let budget = Budget::new();
    let mut judgements = Judgements::new();
    let mut follows_proof = true;
    for (index, turn) in turns.iter().enumerate().rev() {
        for position in [&turn.after, &turn.before] {
            if judgements.contains_key(position) {
                continue;
            }
            let (weight, solver) =
                if follows_proof { (FRONTIER_WEIGHT, FRONTIER) } else { (1.0, ELSEWHERE) };
            let solver =
                if engine.options().solver_share == 0.0 { SolverUse::NONE } else { solver };
            let limits = budget.limits(
                engine.options(),
                weight,
                index + 1 + usize::from(position == &turn.after),
            );
            let request = Request::search(position, solver).within(limits);
            let report =
                run_watched(engine, &request, || progress(turns.len() - 1 - index, turns.len()))?;
            follows_proof = report.proven.is_some();
            judgements.insert(position.clone(), Judgement::of(&report));
        }
    }
    Some(judgements)
}

/// A proof holds after every move of the loser's, and after the proof's own move. After another
/// move of the winner's the solver tries again, with what its table has of the proof before.
fn carry_proofs_forward(
    engine: &mut Engine,
    turns: &[Turn],
    judgements: &mut Judgements,
    progress: &mut Progress,
) -> Option<()> {
    let budget = Budget::new();
    for turn in turns.iter().filter(|turn| !turn.played.is_swap()) {
        let earlier = &judgements[&turn.before];
        let Some(winner) = earlier.proven.filter(|_| judgements[&turn.after].proven.is_none())
        else {
            continue;
        };
        let follows = winner != turn.color || earlier.best == Some(turn.played);
        let mut limits = budget.limits(engine.options(), 1.0, FORWARD_SHARES);
        limits.visits = limits.visits.map(|visits| visits.saturating_mul(FRONTIER_WEIGHT as u64));
        let request = Request::winner(&turn.after).within(limits);
        let solved = run_watched(engine, &request, || progress(turns.len(), turns.len()))?;
        let later = judgements.get_mut(&turn.after).expect("every position is judged");
        let Some(winner) = solved.proven.or(follows.then_some(winner)) else { continue };
        (later.proven, later.black_win_rate) = (Some(winner), f32::from(winner == Color::Black));
        if winner == turn.after.to_move() {
            // The search's move is only an estimate, and would now pass for a proven one.
            later.pv = solved.proof_line;
            later.best = later.pv.first().map(|&cell| cell.into());
        }
    }
    Some(())
}
