//! The verdict on every move of a game.

use std::collections::HashMap;

use serde::Serialize;

use super::connection::Connection;
use super::judgement::{FIRST_LOOK, Findings, Judgement, Turn, turns_of};
use super::severity::{MISTAKE, severity, stretches};
use super::{caution, verdict};
use crate::engine::Engine;
use crate::game::{Cell, Color, Game, Move, Position};
use crate::record::{OPENING, Record};

/// Is told how far a review is, from 0 to 1, and can have the verdicts so far. Once it answers
/// false, the review gives up.
pub(crate) type Watch<'a> = dyn FnMut(f64, &dyn Fn() -> Review) -> bool + 'a;

#[derive(Serialize)]
pub(crate) struct Review {
    pub moves: Vec<ReviewedMove>,
    /// The number of the move after which every position is proven.
    pub proven_from: Option<usize>,
    pub swap_rule: bool,
    /// The number of the loser's mistake after which the loser was never ahead again.
    pub thrown_at: Option<usize>,
    /// How far to trust the estimates, where the network is known to be weak.
    pub caution: Option<&'static str>,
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
    /// The loss on a scale that is the same for all boards.
    pub severity: f32,
    /// What was wrong with a mistake, in words.
    pub verdict: Option<String>,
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
    pub winner: Option<Color>,
    /// The number of the first move to judge.
    pub first: usize,
}

impl Terms {
    pub fn of(record: &Record) -> Terms {
        let imposed = record.root().get(OPENING).and_then(|count| count.parse().ok());
        let swap_rule = implies_swap_rule(record, &record.whole_game());
        Terms { swap_rule, imposed_moves: imposed.unwrap_or(0), winner: record.winner(), first: 1 }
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
    watch: &mut Watch,
) -> Option<Review> {
    let mut turns = turns_of(game);
    let opens_with_a_stone = turns.first().is_some_and(|first| {
        first.before.stone_count() == 0
            && first.color == Color::Black
            && first.played.cell().is_some()
    });
    let terms = &Terms { swap_rule: terms.swap_rule && opens_with_a_stone, ..*terms };
    turns.drain(..turns.len().min(terms.first - 1));
    let stretches = stretches(engine, turns.iter().map(|turn| &turn.before));
    let rivals = turns.iter().map(|_| None).collect();
    let mut findings = Findings { turns, judgements: HashMap::new(), rivals, stretches };

    let observer = &mut |so_far: &Findings, done| watch(done, &|| verdicts(so_far, terms, false));
    let exempt = terms.imposed_moves.max(opens_with_a_stone.into()).saturating_sub(terms.first - 1);
    findings.judge_backwards(engine, observer)?;
    findings.carry_proofs_forward(engine, FIRST_LOOK, observer)?;
    let proofs =
        |findings: &Findings| findings.judgements.values().filter_map(|it| it.proven).count();
    let proofs_before = proofs(&findings);
    findings.look_deeper(engine, exempt, observer)?;
    if proofs(&findings) > proofs_before {
        findings.carry_proofs_forward(engine, 1.0, observer)?;
    }
    Some(verdicts(&findings, terms, true))
}

/// For the turns that are judged so far. Punishments take a search, and wait for the end.
fn verdicts(findings: &Findings, terms: &Terms, is_final: bool) -> Review {
    let ((judgements, rival_rates), swap_rule) = (findings.settled(), terms.swap_rule);
    let mut moves = Vec::new();
    for (index, &Turn { color, played, ref before, ref after }) in findings.turns.iter().enumerate()
    {
        let Some((earlier, later)) = judgements.get(before).zip(judgements.get(after)) else {
            continue;
        };
        let (number, mut earlier, mut later) =
            (terms.first + index, earlier.clone(), later.clone());
        let mut rival_rate = rival_rates[index];
        if swap_rule && number == 1 {
            // No first move does better than to leave the choice even.
            earlier = Judgement { black_win_rate: 0.5, proven: None, best: None, pv: Vec::new() };
            (later, rival_rate) = (later.with_swap_open(), None);
        } else if swap_rule && number == 2 && color == Color::White {
            earlier = earlier.with_swap_open();
            rival_rate = rival_rate.filter(|_| earlier.best != Some(Move::SwapPieces));
        }

        // After a swap of sides the player has the other colour.
        let side = if played == Move::SwapSides { color.opponent() } else { color };
        let is_best =
            earlier.best.is_some_and(|best| best == played || best.is_swap() && played.is_swap());
        let keeps_win = later.proven == Some(side);
        let imposed = number <= terms.imposed_moves;
        let threw_win =
            !imposed && earlier.proven == Some(color) && later.proven == Some(side.opponent());
        let kept = later.rate_of(side);
        let at_best =
            if is_best || imposed { kept } else { rival_rate.unwrap_or(earlier.rate_of(color)) };
        let (loss, severity) =
            ((at_best - kept).max(0.0), severity(at_best, kept, findings.stretches[index]));
        if is_best || keeps_win && played.cell().is_some() {
            earlier.pv.truncate(if is_best { usize::MAX } else { 0 });
            earlier.best = Some(played);
        }
        // A weak first move is the usual choice under a swap rule that the record does not mention.
        let is_opening = number == 1 && before.stone_count() == 0;
        let is_suspect = rival_rate.is_some() && findings.is_unchecked(index);
        let mistake = threw_win || severity >= MISTAKE && !is_opening && !is_suspect;
        let judged = ReviewedMove {
            number,
            color,
            played,
            black_win_rate: later.black_win_rate,
            best: earlier.best,
            loss,
            severity,
            verdict: None,
            proven: later.proven,
            threw_win,
            mistake,
            imposed,
            punishment: (mistake && is_final).then(|| Punishment::of(after, &later)),
            pv: earlier.pv,
            proven_before: earlier.proven,
            after: after.clone(),
        };
        moves.push(ReviewedMove { verdict: verdict(&judged), ..judged });
    }
    let proven = moves.iter().rev().take_while(|judged| judged.proven.is_some());
    let proven_from = proven.last().map(|judged| judged.number);
    let caution =
        moves.iter().find(|judged| judged.proven.is_none()).and_then(|it| caution(it.after.size()));
    let thrown_at = terms.winner.and_then(|winner| thrown_at(&moves, winner));
    Review { moves, proven_from, swap_rule, thrown_at, caution }
}

/// The loser's last proven mistake, or else its worst since it was last ahead.
fn thrown_at(moves: &[ReviewedMove], winner: Color) -> Option<usize> {
    let is_behind =
        |judged: &&ReviewedMove| (judged.black_win_rate >= 0.5) == (winner == Color::Black);
    let since =
        moves.iter().rev().take_while(is_behind).filter(|it| it.mistake && it.color != winner);
    since.max_by(|a, b| a.severity.total_cmp(&b.severity)).map(|judged| judged.number)
}
