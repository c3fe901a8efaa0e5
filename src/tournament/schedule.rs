//! Which games a match has. A game's number depends neither on the shard nor on the match's
//! length, so folders can be merged and matches made longer.

use super::Settings;
use crate::game::ByColor;
use crate::store::Shard;

/// A game's place in the match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Fixture {
    /// Counted from 1.
    pub number: u64,
    /// Counted from 0. In a round, each pairing plays one opening with both colours.
    pub round: u64,
    /// An index into [`Schedule::pairings`].
    pub pairing: usize,
    /// Which engine of the pairing has Black: 0 or 1.
    pub leg: usize,
    /// Indices into [`Settings::engines`].
    pub engines: ByColor<usize>,
}

pub(super) struct Schedule {
    /// The engines that meet, the earlier one first.
    pub pairings: Vec<[usize; 2]>,
    games: u64,
}

impl Schedule {
    pub fn new(settings: &Settings) -> Schedule {
        Schedule::of(settings.engines.len(), settings.gauntlet, settings.games)
    }

    fn of(engines: usize, gauntlet: bool, games: u64) -> Schedule {
        let pairings = (0..if gauntlet { 1 } else { engines })
            .flat_map(|first| (first + 1..engines).map(move |second| [first, second]));
        Schedule { pairings: pairings.collect(), games }
    }

    pub fn fixture(&self, number: u64) -> Fixture {
        let (pair, leg) = ((number - 1) / 2, (number - 1) as usize % 2);
        let count = self.pairings.len() as u64;
        let pairing = (pair % count) as usize;
        let engines = ByColor([leg, 1 - leg].map(|side| self.pairings[pairing][side]));
        Fixture { number, round: pair / count, pairing, leg, engines }
    }

    /// A shard's games, in order. Both games of a pair fall to the same shard.
    pub fn fixtures(&self, shard: Shard) -> impl Iterator<Item = Fixture> {
        shard
            .jobs(self.games.div_ceil(2) * self.pairings.len() as u64)
            .flat_map(|pair| [1, 2].map(|game| self.fixture(2 * pair + game)))
            .filter(|fixture| 2 * fixture.round + (fixture.leg as u64) < self.games)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn colours(schedule: &Schedule, shard: &str) -> Vec<[usize; 2]> {
        schedule.fixtures(shard.parse().unwrap()).map(|fixture| fixture.engines.0).collect()
    }

    #[test]
    fn all_meet_all_or_the_first_meets_the_rest() {
        let all = [[0, 1], [1, 0], [0, 2], [2, 0], [1, 2], [2, 1]];
        assert_eq!(colours(&Schedule::of(3, false, 2), "1/1"), all);
        assert_eq!(colours(&Schedule::of(3, true, 2), "1/1"), all[..4]);
        assert_eq!(colours(&Schedule::of(3, false, 2), "2/3"), all[2..4]);
    }

    #[test]
    fn a_longer_match_keeps_the_games_of_a_shorter_one() {
        let games = |count| Schedule::of(4, false, count).fixtures(Shard::WHOLE).collect();
        let (short, long): (Vec<_>, Vec<_>) = (games(3), games(8));
        assert_eq!((short.len(), long.len()), (18, 48));
        assert!(short.iter().all(|fixture| long.contains(fixture)));
    }
}
