//! Judges every move of a game. It works backwards, so that later proofs serve earlier positions.

use std::collections::HashMap;

use serde::Serialize;

use super::{Budget, Progress};
use crate::engine::{Engine, Request, SolverUse};
use crate::game::{Cell, Color, Game, Move, Position, Step};
use crate::record::Record;

/// A move that loses this much of the win rate is a mistake.
const MISTAKE_LOSS: f32 = 0.1;
/// The position just before a proven one is the likeliest to be proven next, so it gets this many
/// times the time, and most of it goes to the solver.
const FRONTIER_WEIGHT: f64 = 4.0;
const FRONTIER: SolverUse = SolverUse { share: 0.75, least_imbalance: 0.0 };
const ELSEWHERE: SolverUse = SolverUse { share: 0.4, least_imbalance: 0.95 };

#[derive(Serialize)]
pub(crate) struct Review {
    pub moves: Vec<ReviewedMove>,
    /// The number of the move after which every position is proven.
    pub proven_from: Option<usize>,
    pub swap_rule: bool,
    /// The position before the first move.
    #[serde(skip)]
    pub start: Position,
}

#[derive(Serialize)]
pub(crate) struct ReviewedMove {
    pub number: usize,
    pub color: Color,
    #[serde(rename = "move")]
    pub played: Move,
    /// After the move.
    pub black_win_rate: f32,
    /// The move played, if that is proven to win.
    pub best: Option<Move>,
    /// The win rate that the move cost its player.
    pub loss: f32,
    /// The winner after the move, if that is proven.
    pub proven: Option<Color>,
    pub threw_win: bool,
    /// Whether it threw a win away, or is estimated to have lost much.
    pub mistake: bool,
    /// The expected line from the best move on.
    pub pv: Vec<Cell>,
    #[serde(skip)]
    pub before: Position,
    #[serde(skip)]
    pub black_win_rate_before: f32,
    #[serde(skip)]
    pub proven_before: Option<Color>,
    #[serde(skip)]
    pub after: Position,
}

impl ReviewedMove {
    /// The best move, where the one played fell short of it.
    pub fn better(&self) -> Option<Move> {
        self.best.filter(|&best| best != self.played && self.loss > 0.0)
    }

    /// The line that starts with the better move, with each stone's colour.
    pub fn better_line(&self) -> Vec<(Color, Cell)> {
        let colors = [self.color, self.color.opponent()].into_iter().cycle();
        let line = colors.zip(self.pv.iter().copied());
        line.filter(|_| self.better().is_some()).collect()
    }
}

/// What is known of one position.
#[derive(Clone)]
struct Judgement {
    black_win_rate: f32,
    proven: Option<Color>,
    best: Option<Move>,
    pv: Vec<Cell>,
}

impl Judgement {
    fn rate_of(&self, color: Color) -> f32 {
        if color == Color::Black { self.black_win_rate } else { 1.0 - self.black_win_rate }
    }

    /// The same position when White may still swap, and so takes whichever side is better.
    fn with_swap_open(self) -> Judgement {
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
struct Turn {
    color: Color,
    played: Move,
    before: Position,
    after: Position,
}

/// Whether a record shows that its game had the swap rule: by a swap, or by a site that has it.
pub(crate) fn implies_swap_rule(record: &Record, game: &Game) -> bool {
    let says =
        |name, site| record.root().get(name).is_some_and(|text| text.to_lowercase().contains(site));
    game.moves().any(|(_, played)| played.is_swap())
        || says("SO", "littlegolem")
        || says("AP", "playhex") && record.root().get("HA").is_none_or(|handicap| handicap == "0")
}

pub(crate) fn review_game(
    engine: &mut Engine,
    game: &Game,
    swap_rule: bool,
    progress: &mut Progress,
) -> Review {
    let turns = turns_of(game);
    let judgements = judge_backwards(engine, &turns, progress);
    let swap_rule = swap_rule
        && turns.first().is_some_and(|first| {
            first.before.stone_count() == 0
                && first.color == Color::Black
                && first.played.cell().is_some()
        });

    let mut moves = Vec::new();
    for (number, Turn { color, played, before, after }) in (1..).zip(turns) {
        let (mut earlier, mut later) = (judgements[&before].clone(), judgements[&after].clone());
        if swap_rule && number == 1 {
            // No first move does better than to leave the choice even.
            earlier = Judgement { black_win_rate: 0.5, proven: None, best: None, pv: Vec::new() };
            later = later.with_swap_open();
        } else if swap_rule && number == 2 && color == Color::White {
            earlier = earlier.with_swap_open();
        }

        // After a swap of sides the player has the other colour.
        let side = if played == Move::SwapSides { color.opponent() } else { color };
        let is_best =
            earlier.best.is_some_and(|best| best == played || best.is_swap() && played.is_swap());
        let keeps_win = later.proven == Some(side);
        let threw_win = earlier.proven == Some(color) && later.proven == Some(side.opponent());
        let loss =
            if is_best { 0.0 } else { (earlier.rate_of(color) - later.rate_of(side)).max(0.0) };
        if is_best || keeps_win && played.cell().is_some() {
            earlier.pv.truncate(if is_best { usize::MAX } else { 0 });
            earlier.best = Some(played);
        }
        // A weak first move is the usual choice under a swap rule that the record does not mention.
        let is_opening = number == 1 && before.stone_count() == 0;
        moves.push(ReviewedMove {
            number,
            color,
            played,
            black_win_rate: later.black_win_rate,
            best: earlier.best,
            loss,
            proven: later.proven,
            threw_win,
            mistake: threw_win || loss >= MISTAKE_LOSS && !is_opening,
            pv: earlier.pv,
            before,
            black_win_rate_before: earlier.black_win_rate,
            proven_before: earlier.proven,
            after,
        });
    }
    let proven_from = moves
        .iter()
        .rev()
        .take_while(|judged| judged.proven.is_some())
        .last()
        .map(|judged| judged.number);
    let start = moves.first().map_or(game.position(), |first| &first.before).clone();
    Review { moves, proven_from, swap_rule, start }
}

fn turns_of(game: &Game) -> Vec<Turn> {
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

fn judge_backwards(
    engine: &mut Engine,
    turns: &[Turn],
    progress: &mut Progress,
) -> HashMap<Position, Judgement> {
    let budget = Budget::new();
    let mut judgements: HashMap<Position, Judgement> = HashMap::new();
    let mut follows_proof = true;
    for (index, turn) in turns.iter().enumerate().rev() {
        progress(turns.len() - 1 - index, turns.len());
        for position in [&turn.after, &turn.before] {
            if judgements.contains_key(position) {
                continue;
            }
            let (weight, solver) =
                if follows_proof { (FRONTIER_WEIGHT, FRONTIER) } else { (1.0, ELSEWHERE) };
            let limits = budget.limits(
                engine.options(),
                weight,
                index + 1 + usize::from(position == &turn.after),
            );
            let report = engine.run(&Request::search(position, solver).within(limits), |_| true);
            follows_proof = report.proven.is_some();
            let (best, pv) =
                report.moves.first().map(|best| (best.cell.into(), best.pv.clone())).unzip();
            let black_win_rate = report.win_rate_of(Color::Black);
            judgements.insert(
                position.clone(),
                Judgement {
                    black_win_rate,
                    proven: report.proven,
                    best,
                    pv: pv.unwrap_or_default(),
                },
            );
        }
    }
    judgements
}
