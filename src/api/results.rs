//! The JSON that a command and the request of its name have in common.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::Serialize;

use super::Chosen;
use crate::engine::{Engine, Limits, Progress, Request, Solution, Stopwatch};
use crate::game::{Cell, Color, Game, Move, Position};
use crate::record::Record;
use crate::review::Review;
use crate::search::Report;

#[derive(Serialize)]
pub(crate) struct Shown<'a> {
    game: usize,
    width: usize,
    height: usize,
    black: Vec<Cell>,
    white: Vec<Cell>,
    to_move: Color,
    winner: Option<Color>,
    /// Whether the swap rule would let the mover swap.
    may_swap: bool,
    moves: Vec<Move>,
    black_player: Option<&'a str>,
    white_player: Option<&'a str>,
    /// Who won the whole game, in whatever way.
    result: Option<Color>,
    comment: Option<&'a str>,
}

impl Shown<'_> {
    pub fn of(chosen: &Chosen) -> Shown<'_> {
        let (record, position) = (&chosen.record, chosen.game.position());
        Shown {
            game: chosen.number,
            width: position.size().width(),
            height: position.size().height(),
            black: position.stones(Color::Black).collect(),
            white: position.stones(Color::White).collect(),
            to_move: position.to_move(),
            winner: position.winner(),
            may_swap: chosen.game.is_open_to_swap(),
            moves: chosen.game.moves().map(|(_, played)| played).collect(),
            black_player: record.player(Color::Black),
            white_player: record.player(Color::White),
            result: record.winner(),
            comment: record.node(chosen.node).comment(),
        }
    }
}

#[derive(Serialize)]
pub(crate) struct Analysed<'a> {
    #[serde(flatten)]
    report: &'a Report,
    /// Only under the swap rule, and then null where no swap is open.
    #[serde(skip_serializing_if = "Option::is_none")]
    swap: Option<Option<bool>>,
}

impl<'a> Analysed<'a> {
    pub fn of(game: &Game, report: &'a Report, swap_rule: bool) -> Self {
        let swap = game.is_open_to_swap().then_some(report.win_rate < 0.5);
        Analysed { report, swap: swap_rule.then_some(swap) }
    }
}

#[derive(Serialize)]
pub(crate) struct Reviewed<'a> {
    black_player: Option<&'a str>,
    white_player: Option<&'a str>,
    #[serde(flatten)]
    review: &'a Review,
}

impl<'a> Reviewed<'a> {
    pub fn of(record: &'a Record, review: &'a Review) -> Self {
        let [black_player, white_player] = Color::BOTH.map(|color| record.player(color));
        Reviewed { black_player, white_player, review }
    }
}

#[derive(Serialize)]
pub(crate) struct Solved {
    pub to_move: Color,
    pub winner: Option<Color>,
    pub winning_moves: Vec<Cell>,
    /// Only where every move is asked for, like the refutations.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unsettled_moves: Option<Vec<Cell>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub refutations: Option<BTreeMap<Cell, Cell>>,
    pub pv: Vec<Cell>,
    pub nodes: u64,
    pub seconds: f64,
}

impl Solved {
    /// `watch` is shown the solve's progress, and then `None` while the refutations are found.
    pub fn find(
        engine: &mut Engine,
        position: &Position,
        all: bool,
        mut watch: impl FnMut(Option<&Progress>) -> bool,
    ) -> Solved {
        let start = Stopwatch::start();
        let request =
            if all { Request::winning_moves(position) } else { Request::winner(position) };
        let mut report = engine.run(&request, |progress| watch(Some(progress)));
        let left = Limits::named_in(engine.options()).after(start.elapsed(), report.nodes);
        let refutations = all.then(|| engine.refute(position, &mut report, left, |_| watch(None)));
        Solved { refutations, ..Solved::of(position, report, all, start.elapsed()) }
    }

    pub fn of(position: &Position, report: Report, all: bool, elapsed: Duration) -> Solved {
        let Solution { winner, winning_moves, unsettled, pv, nodes } =
            Solution::of(position, report);
        Solved {
            to_move: position.to_move(),
            winner,
            winning_moves,
            unsettled_moves: all.then_some(unsettled),
            refutations: None,
            pv,
            nodes,
            seconds: elapsed.as_micros() as f64 / 1e6,
        }
    }
}
