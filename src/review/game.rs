//! Judges every move of a game by the positions before and after it.

use serde::Serialize;

use super::Progress;
use super::connection::Connection;
use super::judgement::{Judgement, Turn, judge, turns_of};
use crate::engine::Engine;
use crate::game::{Cell, Color, Game, Move, Position};
use crate::record::{OPENING, Record};

/// A move that loses this much of the win rate is a mistake.
const MISTAKE_LOSS: f32 = 0.1;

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
    /// Whether a match imposed it as part of the opening. Then it is never a mistake.
    pub imposed: bool,
    /// Only for a mistake.
    pub punishment: Option<Punishment>,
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

/// How the opponent exploits a mistake.
#[derive(Serialize)]
pub(crate) struct Punishment {
    pub pv: Vec<Move>,
    /// The connection that a proven line ends in, if one can be shown.
    pub connection: Option<Connection>,
}

impl Punishment {
    fn of(position: &Position, judgement: &Judgement) -> Punishment {
        if let Some(swap) = judgement.best.filter(|best| best.is_swap()) {
            return Punishment { pv: vec![swap], connection: None };
        }
        let end = judgement.pv.iter().fold(position.clone(), |before, &cell| before.after(cell));
        let connection = judgement
            .proven
            .and_then(|winner| Connection::of(&end).filter(|found| found.color == winner));
        Punishment { pv: judgement.pv.iter().map(|&cell| cell.into()).collect(), connection }
    }
}

/// What a review needs to know beside the moves.
pub(crate) struct Terms {
    pub swap_rule: bool,
    pub imposed_moves: usize,
    /// The number of the first move to judge.
    pub first: usize,
}

impl Terms {
    pub fn of(record: &Record) -> Terms {
        let imposed = record.root().get(OPENING).and_then(|count| count.parse().ok());
        let swap_rule = implies_swap_rule(record, &record.whole_game());
        Terms { swap_rule, imposed_moves: imposed.unwrap_or(0), first: 1 }
    }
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

/// Whether a record shows that its game had the swap rule: by a swap, or by a site that has it.
fn implies_swap_rule(record: &Record, game: &Game) -> bool {
    let says =
        |name, site| record.root().get(name).is_some_and(|text| text.to_lowercase().contains(site));
    game.moves().any(|(_, played)| played.is_swap())
        || says("SO", "littlegolem")
        || says("AP", "playhex") && record.root().get("HA").is_none_or(|handicap| handicap == "0")
}

pub(crate) fn review_game(
    engine: &mut Engine,
    game: &Game,
    terms: &Terms,
    progress: &mut Progress,
) -> Option<Review> {
    let mut turns = turns_of(game);
    let swap_rule = terms.swap_rule
        && turns.first().is_some_and(|first| {
            first.before.stone_count() == 0
                && first.color == Color::Black
                && first.played.cell().is_some()
        });
    turns.drain(..turns.len().min(terms.first - 1));
    let judgements = judge(engine, &turns, progress)?;

    let mut moves = Vec::new();
    for (number, Turn { color, played, before, after }) in (terms.first..).zip(turns) {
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
        let imposed = number <= terms.imposed_moves;
        let threw_win =
            !imposed && earlier.proven == Some(color) && later.proven == Some(side.opponent());
        let loss = if is_best || imposed {
            0.0
        } else {
            (earlier.rate_of(color) - later.rate_of(side)).max(0.0)
        };
        if is_best || keeps_win && played.cell().is_some() {
            earlier.pv.truncate(if is_best { usize::MAX } else { 0 });
            earlier.best = Some(played);
        }
        // A weak first move is the usual choice under a swap rule that the record does not mention.
        let is_opening = number == 1 && before.stone_count() == 0;
        let mistake = threw_win || loss >= MISTAKE_LOSS && !is_opening;
        moves.push(ReviewedMove {
            number,
            color,
            played,
            black_win_rate: later.black_win_rate,
            best: earlier.best,
            loss,
            proven: later.proven,
            threw_win,
            mistake,
            imposed,
            punishment: mistake.then(|| Punishment::of(&after, &later)),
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
    Some(Review { moves, proven_from, swap_rule, start })
}
