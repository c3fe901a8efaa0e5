//! The levels below full strength. They search little and see no connections, and the weakest draw
//! their moves from the policy, so that a mistake is a move that looks right.

use rand::Rng;
use rand::seq::IndexedRandom;

use crate::game::Cell;
use crate::search::Report;

pub(super) struct Level {
    pub visits: u64,
    /// Flattens the policy that a move is drawn from; `None` plays the search's best.
    temperature: Option<f32>,
}

/// A move is drawn from no more than this many of the likeliest.
const PLAUSIBLE_MOVES: usize = 12;

const LEVELS: [Level; 7] = [
    Level { visits: 1, temperature: Some(10.0) },
    Level { visits: 1, temperature: Some(3.6) },
    Level { visits: 1, temperature: Some(2.0) },
    Level { visits: 1, temperature: Some(1.15) },
    Level { visits: 1, temperature: Some(0.2) },
    Level { visits: 50, temperature: None },
    Level { visits: 700, temperature: None },
];

impl Level {
    /// `None` at full strength.
    pub fn numbered(level: u8) -> Option<&'static Level> {
        LEVELS.get(usize::from(level) - 1)
    }

    pub fn pick(&self, report: &Report, random: &mut impl Rng) -> Option<Cell> {
        let Some(temperature) = self.temperature.filter(|_| report.proven != Some(report.to_move))
        else {
            return report.moves.first().map(|best| best.cell);
        };
        let plausible = &report.moves[..report.moves.len().min(PLAUSIBLE_MOVES)];
        let drawn = plausible.choose_weighted(random, |found| {
            libm::powf(found.prior.unwrap_or(1.0), 1.0 / temperature)
        });
        drawn.ok().map(|found| found.cell)
    }
}
