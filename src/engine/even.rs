//! Moves that leave a game near even: the first move under the swap rule, and fair openings.

use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::analyst::Analyst;
use super::request::Goal;
use super::stopwatch::Stopwatch;
use super::{EngineError, Options, Progress, Request, SolverUse, Watch};
use crate::game::{Cell, Position, Size, mix};
use crate::search::Search;

/// How many moves get a search after their evaluation; each round then drops half of them.
const FINALISTS: usize = 8;
/// The visits for one stone of an opening, times the board's area: about 0.05 s on any board.
const OPENING_WORK: u64 = 30_000;
const FIRST_STONE_CHOICES: usize = 16;
const LATER_STONE_CHOICES: usize = 32;
const MOST_OPENING_STONES: usize = 5;
/// As a distance of the value from 0: a win rate from 44% to 56%.
const EVEN_ENOUGH: f32 = 0.12;

/// How far from 0 the evaluator puts a position's value, with no search.
pub(crate) fn raw_imbalance(search: &mut Search, position: &Position) -> f32 {
    if position.winner().is_some() { 1.0 } else { search.evaluate(position).first_value().abs() }
}

/// A move drawn from the flattened policy, unless the position is proven with no search.
pub(crate) fn plausible_move(
    search: &mut Search,
    position: &Position,
    random: &mut impl Rng,
) -> Option<Cell> {
    let moves: Vec<_> = search.evaluate(position).moves().collect();
    moves.choose_weighted(random, |found| found.prior.sqrt()).ok().map(|found| found.cell)
}

/// The one of `cells`, which are not none, that leaves the value nearest 0, and how near. `whole`
/// has the position before it, and the kind and the limits of all the searches together.
pub(super) fn evenest_move(
    analyst: &mut Analyst,
    whole: &Request,
    cells: &[Cell],
    watch: &mut Watch,
) -> (Cell, f32) {
    let (stopwatch, limits) = (Stopwatch::start(), whole.limits(&analyst.options));
    let mut goes_on = true;
    let mut is_wanted = || {
        goes_on = goes_on && watch(&Progress { report: None, elapsed: stopwatch.elapsed() });
        goes_on
    };
    let mut ranked: Vec<(Cell, f32)> = Vec::new();
    let evaluations = limits.part(0.3, stopwatch.elapsed());
    for &cell in cells {
        let search = analyst.tables.search_for(whole.goal);
        ranked.push((cell, raw_imbalance(search, &whole.position.after(cell))));
        if !is_wanted() || evaluations.is_out_of_time(stopwatch.elapsed()) {
            break;
        }
    }

    let goal =
        if let Goal::Search(_) = whole.goal { Goal::Search(SolverUse::NONE) } else { whole.goal };
    let rounds = FINALISTS.ilog2();
    for round in 0..=rounds {
        ranked.sort_by(|a, b| a.1.total_cmp(&b.1));
        ranked.truncate(FINALISTS >> round);
        let share = 0.7 / f64::from(rounds) / ranked.len() as f64;
        for (cell, imbalance) in &mut ranked {
            if round < rounds && is_wanted() && !limits.is_out_of_time(stopwatch.elapsed()) {
                let mut request = whole.clone().within(limits.part(share, stopwatch.elapsed()));
                (request.position, request.goal) = (whole.position.after(*cell), goal);
                let report = analyst.run(&request, &mut |_| is_wanted());
                *imbalance = (2.0 * report.win_rate - 1.0).abs();
            }
        }
    }
    ranked[0]
}

/// Opening number `index` of the series that `seed` names: cells played in turn from Black, which
/// leave the game unfinished and near even. The first stone is near even by itself, and with
/// `one_stone` it is all.
pub(crate) fn even_opening(
    size: Size,
    seed: u64,
    index: u64,
    one_stone: bool,
) -> Result<Vec<Cell>, EngineError> {
    let visits = OPENING_WORK / size.area().max(64) as u64;
    let mut analyst =
        Analyst::new(Options { threads: 1, memory: 8, visits, ..Options::default() })?;
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(mix(seed) ^ index);
    let mut position = Position::new(size);
    let mut cells = Vec::new();
    // Too few stones for either colour to connect.
    while cells.len() < MOST_OPENING_STONES.min(2 * (size.width().min(size.height()) - 1)) {
        let request = Request::search(&position, SolverUse::NONE);
        let reply = (cells.len() == 1)
            .then(|| plausible_move(analyst.tables.search_for(request.goal), &position, random));
        let (cell, imbalance) = reply.flatten().map(|cell| (cell, 1.0)).unwrap_or_else(|| {
            let count = if cells.is_empty() { FIRST_STONE_CHOICES } else { LATER_STONE_CHOICES };
            let mut choices = position.empty_cells().sample(random, count);
            choices.extend(plausible_move(
                analyst.tables.search_for(request.goal),
                &position,
                random,
            ));
            evenest_move(&mut analyst, &request, &choices, &mut |_| true)
        });
        cells.push(cell);
        position = position.after(cell);
        if one_stone || cells.len() > 2 && imbalance < EVEN_ENOUGH {
            break;
        }
    }
    Ok(cells)
}
