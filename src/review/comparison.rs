//! Compares each move with its best rival, and looks deeper where the verdict is in doubt.
//!
//! Two positions in a row differ in who is to move, and short searches of them disagree for that
//! reason alone. The positions after two rival moves do not.

use std::collections::HashMap;

use super::Budget;
use super::judgement::{ELSEWHERE, FIRST_LOOK, Findings, Judgement, Observer, Turn};
use super::severity::{MISTAKE, severity};
use crate::engine::{Engine, Limits};
use crate::game::{Cell, Color, Move, Position};
use crate::search::Report;

/// How much of a position's win rate comes from what the game went on to show.
const HINDSIGHT: f32 = 0.85;
/// For each round of deeper looks: its share of their budget, and the severities that get one again.
/// Any move from the lower on that has had none gets one too.
const ROUNDS: [(f64, f32, f32); 3] =
    [(0.55, 0.2 * MISTAKE, 0.0), (0.35, 0.5 * MISTAKE, 2.5 * MISTAKE), (0.1, MISTAKE, 0.0)];
/// A deeper look has three searches, and each gets at most this many times a first look's limits.
const MOST_DEPTH: f64 = 8.0;

/// The best move other than the one played.
pub(super) struct Rival {
    /// The mover's.
    win_rate: f32,
    pv: Vec<Cell>,
    /// Whether the position after it has had a search like the one after the move played.
    is_checked: bool,
}

impl Rival {
    pub fn of(report: &Report, played: Move) -> Option<Rival> {
        let played = played.cell()?;
        let (place, found) =
            report.moves.iter().enumerate().find(|(_, found)| found.cell != played)?;
        let win_rate = if place == 0 { found.win_rate } else { found.lower_bound() }?;
        Some(Rival { win_rate, pv: found.pv.clone(), is_checked: false })
    }
}

impl Findings {
    /// The judgements with later positions carried back to earlier ones, and the rival's win rate for
    /// each turn that has one. Where the move played beats its rival, it becomes the best.
    pub fn settled(&self) -> (HashMap<Position, Judgement>, Vec<Option<f32>>) {
        let (mut judgements, mut rates) = (self.judgements.clone(), vec![None; self.turns.len()]);
        for (index, Turn { color, played, before, after }) in self.turns.iter().enumerate().rev() {
            let Some((later, rival)) =
                judgements.get(after).cloned().zip(self.rivals[index].as_ref())
            else {
                continue;
            };
            let Some(earlier) = judgements.get_mut(before).filter(|it| it.proven.is_none()) else {
                continue;
            };
            let kept = later.rate_of(*color);
            earlier.pv = if rival.win_rate > kept {
                rival.pv.clone()
            } else {
                played.cell().into_iter().chain(later.pv).collect()
            };
            earlier.best = earlier.pv.first().map(|&cell| cell.into());
            let rate =
                HINDSIGHT * kept.max(rival.win_rate) + (1.0 - HINDSIGHT) * earlier.rate_of(*color);
            earlier.black_win_rate = if *color == Color::Black { rate } else { 1.0 - rate };
            rates[index] = Some(rival.win_rate);
        }
        (judgements, rates)
    }

    /// Whether a turn's verdict rests on a first look at its rival.
    pub fn is_unchecked(&self, index: usize) -> bool {
        self.rivals[index].as_ref().is_some_and(|rival| !rival.is_checked)
    }

    /// The first `exempt` turns cannot be mistakes.
    pub fn look_deeper(
        &mut self,
        engine: &mut Engine,
        exempt: usize,
        observer: &mut Observer,
    ) -> Option<()> {
        let mut done = FIRST_LOOK;
        for (share, least, most) in ROUNDS {
            let (judgements, rates) = self.settled();
            let is_doubtful = |&index: &usize| {
                let Turn { color, after, .. } = &self.turns[index];
                rates[index].is_some_and(|rate| {
                    let found =
                        severity(rate, judgements[after].rate_of(*color), self.stretches[index]);
                    found >= least && (found < most || self.is_unchecked(index))
                })
            };
            let doubtful: Vec<usize> =
                (exempt..self.turns.len()).rev().filter(is_doubtful).collect();
            let searches = 3.0 * doubtful.len() as f64;
            let depth = (share * self.turns.len() as f64 / searches).clamp(1.0, MOST_DEPTH);
            let (share, options) = (share * (1.0 - FIRST_LOOK), engine.options().clone());
            let mut limits = Budget::new(share).limits(&options, 1.0, 3 * doubtful.len().max(1));
            if options.time > 0.0 || options.visits > 0 {
                limits.time = limits.time.map(|time| time.mul_f64(depth));
                limits.visits = limits.visits.map(|visits| (visits as f64 * depth) as u64);
            }
            for (count, &index) in doubtful.iter().enumerate() {
                self.compare(
                    engine,
                    index,
                    limits,
                    done + share * count as f64 / doubtful.len() as f64,
                    observer,
                )?;
            }
            done += share;
        }
        Some(())
    }

    /// Searches after the move played, then before it in the same graph, and then after its rival.
    fn compare(
        &mut self,
        engine: &mut Engine,
        index: usize,
        limits: Limits,
        done: f64,
        observer: &mut Observer,
    ) -> Option<()> {
        let Turn { color, played, before, after } = &self.turns[index];
        let mut search =
            |position| self.search(engine, (position, ELSEWHERE, limits), done, observer);
        let (later, earlier) = (search(after)?, search(before)?);
        let mut rival = Rival::of(&earlier, *played);
        let answered = rival.as_ref().map(|rival| before.after(rival.pv[0]));
        let mut judgement = Judgement::of(&earlier);
        if let Some((rival, position)) =
            rival.as_mut().zip(answered.as_ref()).filter(|_| earlier.proven.is_none())
        {
            let answer = Judgement::of(&search(position)?);
            let pv: Vec<Cell> =
                [rival.pv[0]].into_iter().chain(answer.pv.iter().copied()).collect();
            if answer.proven == Some(*color) {
                judgement = Judgement { best: Some(pv[0].into()), pv: pv.clone(), ..answer };
            }
            *rival = Rival { win_rate: answer.rate_of(*color), pv, is_checked: true };
        }
        for (position, judgement) in [(after, Judgement::of(&later)), (before, judgement)] {
            if self.judgements[position].proven.is_none() {
                self.judgements.insert(position.clone(), judgement);
            }
        }
        self.rivals[index] = rival;
        Some(())
    }
}
