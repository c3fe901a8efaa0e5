//! Moves that leave a game near even: the first move under the swap rule, and fair openings.

use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{Engine, EngineError, Limits, Monitor, Options};
use crate::game::{Cell, Position, Size, mix};
use crate::search::{RootView, Search};

/// How many moves get a search after the first look; each round then drops half of them.
const FINALISTS: usize = 8;
/// The visits for one stone of an opening, times the board's area: about 0.05 s on any board.
const OPENING_WORK: u64 = 200_000;
const FIRST_STONE_CHOICES: usize = 16;
const LATER_STONE_CHOICES: usize = 32;
const MOST_OPENING_STONES: usize = 5;
/// As a distance of the value from 0: a win rate from 44% to 56%.
const EVEN_ENOUGH: f32 = 0.12;

/// The evaluator's view of an unfinished position, with no search.
pub(crate) fn first_look<'a>(search: &'a mut Search, position: &Position) -> RootView<'a> {
    search.clear();
    search.set_position(position);
    search.view()
}

/// A move drawn from the flattened policy, unless the position is proven at a glance.
pub(crate) fn plausible_move(
    search: &mut Search,
    position: &Position,
    random: &mut impl Rng,
) -> Option<Cell> {
    let moves: Vec<_> = first_look(search, position).moves().collect();
    moves.choose_weighted(random, |found| found.prior.sqrt()).ok().map(|found| found.cell)
}

impl Engine {
    /// The one of `cells`, which are not none, that leaves the value nearest 0, and how near.
    pub(super) fn evenest_move(
        &mut self,
        position: &Position,
        cells: &[Cell],
        limits: Limits,
        monitor: &mut Monitor,
    ) -> (Cell, f32) {
        let mut ranked: Vec<(Cell, f32)> = Vec::new();
        let glance_limits = limits.part(0.3);
        let mut goes_on = true;
        for &cell in cells {
            let next = position.after(cell);
            let view = next.winner().is_none().then(|| first_look(&mut self.search, &next));
            ranked.push((cell, view.as_ref().map_or(1.0, |view| view.first_value().abs())));
            goes_on = view.is_none_or(|view| monitor(&view));
            if !goes_on || glance_limits.is_out_of_time() {
                break;
            }
        }

        let rounds = FINALISTS.ilog2();
        for round in 0..=rounds {
            ranked.sort_by(|a, b| a.1.total_cmp(&b.1));
            ranked.truncate(FINALISTS >> round);
            let share = 0.7 / f64::from(rounds) / ranked.len() as f64;
            for (cell, imbalance) in &mut ranked {
                if goes_on && round < rounds && !limits.is_out_of_time() {
                    let report =
                        self.search(&position.after(*cell), limits.part(share), &mut |view| {
                            goes_on &= monitor(view);
                            goes_on
                        });
                    *imbalance = (2.0 * report.win_rate - 1.0).abs();
                }
            }
        }
        ranked[0]
    }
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
    let mut engine = Engine::new(Options { threads: 1, memory: 8, visits, ..Options::default() })?;
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(mix(seed) ^ index);
    let mut position = Position::new(size);
    let mut cells = Vec::new();
    // Too few stones for either colour to connect.
    while cells.len() < MOST_OPENING_STONES.min(2 * (size.width().min(size.height()) - 1)) {
        let reply =
            (cells.len() == 1).then(|| plausible_move(&mut engine.search, &position, random));
        let (cell, imbalance) = reply.flatten().map(|cell| (cell, 1.0)).unwrap_or_else(|| {
            let count = if cells.is_empty() { FIRST_STONE_CHOICES } else { LATER_STONE_CHOICES };
            let mut choices = position.empty_cells().sample(random, count);
            choices.extend(plausible_move(&mut engine.search, &position, random));
            engine.evenest_move(&position, &choices, Limits::of(&engine.options), &mut |_| true)
        });
        cells.push(cell);
        position = position.after(cell);
        if one_stone || cells.len() > 2 && imbalance < EVEN_ENOUGH {
            break;
        }
    }
    Ok(cells)
}
