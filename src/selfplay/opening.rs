//! Random openings for self-play. Left alone it narrows to a few lines; but most random positions
//! are decided already and teach little, so the last stones are chosen to even the game out.

use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{Rng, RngExt};

use super::flight::{Mailbox, look_up};
use crate::engine::{plausible_move, raw_imbalance};
use crate::game::{Cell, Position, Size};
use crate::search::Search;

/// The share of games that open with one stone anywhere: the swap needs to know all of those.
const SINGLE_STONE_SHARE: f64 = 0.15;
/// The cells that are tried for a balancing stone.
const TRIES: usize = 16;
const MOST_BALANCING_STONES: usize = 3;
const EVEN_ENOUGH: f32 = 0.3;
/// The share of the other games that the policy alone plays on, until up to this much of the board
/// is full. A search finds most of the network's errors late in a game.
const LATE_START_SHARE: f64 = 0.75;
const LATEST_START: f64 = 0.3;
/// The policy hands over to the search once the value is this far from 0.
const UNEVEN: f32 = 0.55;

pub(super) async fn random_opening(
    search: &mut Search,
    mailbox: Option<&Mailbox>,
    size: Size,
    random: &mut impl Rng,
) -> Vec<Cell> {
    // Too few stones for either colour to connect.
    let most_stones = 2 * (size.width().min(size.height()) - 1);
    let (free_stones, balancing_stones) = if random.random_bool(SINGLE_STONE_SHARE) {
        (1, 0)
    } else {
        let most = random.random_range(1..=2 + size.area() as u32 / 16);
        (random.random_range(0..=most) as usize, MOST_BALANCING_STONES)
    };

    let mut position = Position::new(size);
    let mut cells = Vec::new();
    while cells.len() < most_stones.min(free_stones + balancing_stones) {
        let choice = if cells.len() >= free_stones {
            balancing_move(search, mailbox, &position, random).await
        } else if cells.is_empty() || random.random_bool(0.4) {
            position.empty_cells().choose(random).map(|cell| (cell, 1.0))
        } else {
            look_up(search, mailbox, &position).await;
            plausible_move(search, &position, random).map(|cell| (cell, 1.0))
        };
        let Some((cell, imbalance)) = choice else { break };
        cells.push(cell);
        position = position.after(cell);
        if imbalance < EVEN_ENOUGH {
            break;
        }
    }

    if balancing_stones > 0 && random.random_bool(LATE_START_SHARE) {
        let stones = (random.random_range(0.0..LATEST_START) * size.area() as f64) as usize;
        while cells.len() < stones {
            look_up(search, mailbox, &position).await;
            let Some(cell) = levelling_move(search, &position, random) else { break };
            position = position.after(cell);
            if position.winner().is_some() {
                break;
            }
            cells.push(cell);
        }
    }
    cells
}

/// The likeliest move for a side that is behind, and one drawn from the policy for the leader.
fn levelling_move(search: &mut Search, position: &Position, random: &mut impl Rng) -> Option<Cell> {
    let view = search.evaluate(position);
    let moves: Vec<_> = view.moves().collect();
    let chosen = match view.first_value() {
        value if value.abs() > UNEVEN => None,
        ..0.0 => moves.first(),
        _ => moves.choose_weighted(random, |found| found.prior).ok(),
    };
    chosen.map(|found| found.cell)
}

/// The move that leaves the value nearest 0, among a few, and how near.
async fn balancing_move(
    search: &mut Search,
    mailbox: Option<&Mailbox>,
    position: &Position,
    random: &mut impl Rng,
) -> Option<(Cell, f32)> {
    let mut cells = position.empty_cells().sample(random, TRIES);
    look_up(search, mailbox, position).await;
    cells.extend(plausible_move(search, position, random));
    let mut imbalances = Vec::new();
    for cell in cells {
        let next = position.after(cell);
        if next.winner().is_none() {
            look_up(search, mailbox, &next).await;
        }
        imbalances.push((cell, raw_imbalance(search, &next)));
    }
    imbalances.into_iter().min_by(|a, b| a.1.total_cmp(&b.1))
}
