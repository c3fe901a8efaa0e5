//! Adds games up, one at a time and in any order.

use std::collections::{BTreeMap, HashSet};
use std::hash::BuildHasher;

use serde::Serialize;

use super::schedule::Schedule;
use super::stats::Pairs;
use super::{Ending, Played, Settings, Sprt, Tuner};
use crate::game::Color;

/// The result between two engines. Each array of two is in their order, and scores are the first's.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Standing {
    pub engines: [String; 2],
    pub games: u64,
    pub wins: [u64; 2],
    pub score: Option<f64>,
    /// From whole pairs only, like its interval.
    pub elo: Option<f64>,
    pub elo_interval: Option<[f64; 2]>,
    pub pairs: Pairs,
    pub wins_as_black: [u64; 2],
    pub wins_as_white: [u64; 2],
    pub endings: BTreeMap<Ending, u64>,
    /// Games lost by anything but a connection or a resignation.
    pub faults: [u64; 2],
    /// Games in which an engine swapped.
    pub swaps: u64,
    /// Games that repeat an earlier one move for move, and so are no new evidence.
    pub repeats: u64,
    pub seconds: [f64; 2],
    pub moves: [u64; 2],
    pub longest_move: [f64; 2],
    pub sprt: Option<Sprt>,
}

struct Pairing {
    standing: Standing,
    /// For each round, whether the first engine won each leg.
    rounds: BTreeMap<u64, [Option<bool>; 2]>,
    /// Hashes of the games.
    seen: HashSet<u64>,
}

pub(crate) struct Tally {
    schedule: Schedule,
    pairings: Vec<Pairing>,
    pub tuner: Option<Tuner>,
}

impl Tally {
    pub fn of(settings: &Settings, games: &[Played]) -> Tally {
        let schedule = Schedule::new(settings);
        let pairings = schedule.pairings.iter().map(|engines| Pairing {
            standing: Standing {
                engines: engines.map(|engine| settings.engines[engine].name.clone()),
                endings: Ending::ALL
                    .into_iter()
                    .filter(|&it| it != Ending::Proof || settings.adjudicate)
                    .map(|it| (it, 0))
                    .collect(),
                sprt: settings.sprt.map(Sprt::new),
                ..Standing::default()
            },
            rounds: BTreeMap::new(),
            seen: HashSet::new(),
        });
        let tuner = settings.tune.as_ref().map(|tuning| Tuner::new(tuning, settings.seed));
        let mut tally = Tally { pairings: pairings.collect(), schedule, tuner };
        games.iter().for_each(|game| tally.add(game));
        tally
    }

    pub(super) fn add(&mut self, game: &Played) {
        let fixture = self.schedule.fixture(game.number);
        let pairing = &mut self.pairings[fixture.pairing];
        pairing.count_game(fixture.leg, game);
        let first_won = side(fixture.leg, game.winner) == 0;
        pairing.count_pair(fixture.round, fixture.leg, first_won);
        if let Some(tuner) = &mut self.tuner {
            tuner.add(fixture.round, first_won);
        }
    }

    /// One standing for each two engines that meet.
    pub fn standings(&self) -> impl Iterator<Item = &Standing> {
        self.pairings.iter().map(|pairing| &pairing.standing)
    }

    pub fn games(&self) -> u64 {
        self.standings().map(|standing| standing.games).sum()
    }

    /// Whether a sequential test has ended the match.
    pub fn has_verdict(&self) -> bool {
        self.standings().all(|standing| standing.sprt.is_some_and(|test| test.verdict.is_some()))
    }
}

/// Which engine of a pairing has a colour in a leg.
fn side(leg: usize, color: Color) -> usize {
    leg ^ color as usize
}

impl Pairing {
    fn count_game(&mut self, leg: usize, game: &Played) {
        let (standing, winner) = (&mut self.standing, side(leg, game.winner));
        standing.games += 1;
        standing.wins[winner] += 1;
        standing.score = Some(standing.wins[0] as f64 / standing.games as f64);
        match game.winner {
            Color::Black => standing.wins_as_black[winner] += 1,
            Color::White => standing.wins_as_white[winner] += 1,
        }
        *standing.endings.entry(game.ending).or_default() += 1;
        standing.faults[1 - winner] += u64::from(game.ending.is_fault());
        standing.swaps += u64::from(game.moves[game.opening..].iter().any(|it| it.is_swap()));
        let hash = self.seen.hasher().hash_one((leg, &game.moves));
        standing.repeats += u64::from(!self.seen.insert(hash));
        for color in Color::BOTH {
            let (engine, usage) = (side(leg, color), game.usage[color]);
            standing.seconds[engine] += usage.seconds;
            standing.moves[engine] += usage.moves;
            standing.longest_move[engine] = standing.longest_move[engine].max(usage.longest);
        }
    }

    fn count_pair(&mut self, round: u64, leg: usize, first_won: bool) {
        self.rounds.entry(round).or_default()[leg] = Some(first_won);
        let wins_in = |round| -> Option<usize> {
            self.rounds.get(&round)?.iter().map(|won| won.map(usize::from)).sum()
        };
        let Some(wins) = wins_in(round) else { return };
        let standing = &mut self.standing;
        standing.pairs.0[wins] += 1;
        (standing.elo, standing.elo_interval) = standing.pairs.elo().unzip();
        // The test takes pairs in the schedule's order. In the order of finishing, short games
        // would weigh more, and a resumed match could come to another verdict.
        while let Some(test) = standing.sprt.as_mut().filter(|test| test.verdict.is_none())
            && let Some(wins) = wins_in(test.pairs.count())
        {
            test.add(wins);
        }
    }
}
