//! Puzzles: positions from a game with exactly one winning move, which the network does not see at once.

use std::collections::BTreeMap;

use serde::Serialize;

use super::judgement::turns_of;
use crate::engine::{Engine, Limits, Request, Solution};
use crate::game::{Cell, Game, Move, Position, RuleError, Setup, Step};
use crate::record::Record;

/// What a solve may take if the options name no limit.
const DEFAULT_NODES: u64 = 2000;
/// Going backwards, this many unsolved positions in a row end the hunt: earlier ones are harder.
const MOST_FAILURES: usize = 2;
/// Each of these that the solution's prior is below adds one to the difficulty.
const PRIOR_STEPS: [f32; 4] = [0.2, 0.08, 0.03, 0.01];
const TEMPTING_MOVES: usize = 3;

#[derive(Serialize)]
pub(crate) struct Puzzle {
    /// How many moves of the game come before it.
    #[serde(skip)]
    pub moves_before: usize,
    #[serde(skip)]
    pub position: Position,
    pub solution: Cell,
    /// From 1 to 5.
    pub difficulty: usize,
    /// From the solution on.
    pub pv: Vec<Cell>,
    /// Of the wrong moves that the network likes best.
    pub refutations: BTreeMap<Cell, Cell>,
}

/// In the order of the game.
pub(crate) fn find_puzzles(engine: &mut Engine, game: &Game) -> Vec<Puzzle> {
    let mut limits = Limits::named_in(engine.options());
    if limits.time.is_none() {
        limits.visits.get_or_insert(DEFAULT_NODES);
    }
    let (mut puzzles, mut failures) = (Vec::new(), 0);
    for (moves_before, turn) in turns_of(game).into_iter().enumerate().rev() {
        let position = turn.before;
        if position.winner().is_some() || puzzles.iter().any(|it: &Puzzle| it.position == position)
        {
            continue;
        }
        let solved = engine.run(&Request::winner(&position).within(limits), |_| true);
        failures = if solved.proven.is_some() { 0 } else { failures + 1 };
        if failures == MOST_FAILURES {
            break;
        }
        if solved.proven == Some(position.to_move()) {
            puzzles.extend(Puzzle::of(engine, position, moves_before, solved.proof_line, limits));
        }
    }
    puzzles.reverse();
    puzzles
}

impl Puzzle {
    fn of(
        engine: &mut Engine,
        position: Position,
        moves_before: usize,
        pv: Vec<Cell>,
        limits: Limits,
    ) -> Option<Puzzle> {
        let solution = *pv.first()?;
        let mut liked = engine.raw_report(&position, false).moves;
        liked.sort_by(|a, b| b.prior.unwrap_or(0.0).total_cmp(&a.prior.unwrap_or(0.0)));
        let rank =
            liked.iter().position(|found| found.cell == solution).filter(|&rank| rank > 0)?;
        let prior = liked.remove(rank).prior?;
        liked.truncate(TEMPTING_MOVES);

        let mut report = engine.run(&Request::winning_moves(&position).within(limits), |_| true);
        let Solution { winning_moves, unsettled, .. } = Solution::of(&position, report.clone());
        if winning_moves != [solution] || !unsettled.is_empty() {
            return None;
        }
        report.moves.retain(|found| liked.iter().any(|liked| liked.cell == found.cell));
        let refutations = engine.refute(&position, &mut report, limits, |_| true);
        let difficulty = 1 + PRIOR_STEPS.iter().filter(|&&step| prior < step).count();
        Some(Puzzle { moves_before, position, solution, difficulty, pv, refutations })
    }

    pub fn task(&self) -> String {
        let (mover, hardest) = (self.position.to_move().title(), PRIOR_STEPS.len() + 1);
        format!("{mover} to move and win. Difficulty {} of {hardest}.", self.difficulty)
    }

    /// It opens at the puzzle. The solution is the main line, and each tempting move a variation.
    pub fn to_record(&self) -> Result<Record, RuleError> {
        let (position, mover) = (&self.position, self.position.to_move());
        let stone = |cell| Some((cell, Some(position.stone(cell)?)));
        let stones = position.size().cells().filter_map(stone).collect();
        let mut record = Record::new(position.size());
        let start =
            record.add_line(Record::ROOT, [Step::Setup(Setup { stones, to_move: mover })])?[0];
        record.node_mut(start).add_comment(&self.task());
        let wrong = self.refutations.iter().map(|(&lost, &reply)| (vec![lost, reply], "Wrong."));
        for (line, verdict) in [(self.pv.clone(), "Right.")].into_iter().chain(wrong) {
            let colors = [mover, mover.opponent()].into_iter().cycle();
            let steps = colors.zip(line).map(|(color, cell)| Step::Move(color, Move::Place(cell)));
            let first = record.add_line(start, steps)?[0];
            record.node_mut(first).add_comment(verdict);
        }
        Ok(record.with_game(&record.game_at(start)))
    }
}
