//! The levels below full strength. They search little and see no connections, and the weakest draw
//! their moves from the policy, so that a mistake is a move that looks right.

use rand::Rng;
use rand::seq::IndexedRandom;

use super::Options;
use crate::game::Cell;
use crate::net::Networks;
use crate::search::{Report, Search, Settings};

/// Enough for the visits of the strongest level.
const SEARCH_BYTES: usize = 1 << 20;

/// The levels' own search, which stays as it is when the engine's is tuned or gets a new network.
pub(super) fn weak_search(options: &Options, networks: &Networks) -> Search {
    let settings = Settings { exploration: 0.65, spread_weight: 0.0, ..options.search_settings() };
    Search::new(options.recipe(&networks.for_levels()).into_factory(), settings, SEARCH_BYTES)
}

pub(super) struct Level {
    pub visits: u64,
    /// Flattens the policy that a move is drawn from; `None` plays the search's best.
    temperature: Option<f32>,
    /// It takes a win in one move, but blocks nothing and may play anywhere.
    pub is_careless: bool,
}

/// A move is drawn from no more than this many of the likeliest.
const PLAUSIBLE_MOVES: usize = 12;

const fn drawing(temperature: f32) -> Level {
    Level { visits: 1, temperature: Some(temperature), is_careless: false }
}

const fn searching(visits: u64) -> Level {
    Level { visits, temperature: None, is_careless: false }
}

const LEVELS: [Level; 8] = [
    Level { is_careless: true, ..drawing(25.0) },
    drawing(10.0),
    drawing(3.6),
    drawing(2.0),
    drawing(1.15),
    drawing(0.2),
    searching(50),
    searching(700),
];

impl Level {
    /// `None` at full strength.
    pub fn numbered(level: u8) -> Option<&'static Level> {
        LEVELS.get(usize::from(level))
    }

    pub fn pick(&self, report: &Report, random: &mut impl Rng) -> Option<Cell> {
        let Some(temperature) = self.temperature.filter(|_| report.proven != Some(report.to_move))
        else {
            return report.moves.first().map(|best| best.cell);
        };
        let most = if self.is_careless { usize::MAX } else { PLAUSIBLE_MOVES };
        let plausible = &report.moves[..report.moves.len().min(most)];
        let drawn = plausible.choose_weighted(random, |found| {
            libm::powf(found.prior.unwrap_or(1.0), 1.0 / temperature)
        });
        drawn.ok().map(|found| found.cell)
    }
}
