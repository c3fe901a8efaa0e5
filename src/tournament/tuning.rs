//! Tunes an engine's options by SPSA (Spall 1992): it plays itself with each option a step up on one
//! side and a step down on the other, and every game moves the options towards its winner's.

use std::collections::BTreeMap;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::game::mix;

/// A shard's first games move an option by this share of its step.
const FIRST_GAIN: f64 = 0.05;
/// The gain falls with Spall's power of the pairs played, on this scale.
const GAIN_PAIRS: f64 = 200.0;
const GAIN_POWER: f64 = 0.602;
/// Moves are summed as whole numbers, so that the order of the games does not matter.
const UNIT: f64 = 1e-9;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tuning {
    pub options: Vec<Tuned>,
    /// What comes before an option's name and value.
    pub command: String,
    /// Each tunes by its own games alone.
    pub shards: std::num::NonZeroU64,
}

/// `NAME=START,LEAST,MOST[,STEP]`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct Tuned {
    text: String,
    name: String,
    start: f64,
    range: [f64; 2],
    step: f64,
    is_whole: bool,
}

impl FromStr for Tuned {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Tuned, &'static str> {
        const USAGE: &str = "write NAME=START,LEAST,MOST or NAME=START,LEAST,MOST,STEP";
        let is_word = |name: &str| !name.is_empty() && !name.contains(char::is_whitespace);
        let (name, values) = text.split_once('=').filter(|(name, _)| is_word(name)).ok_or(USAGE)?;
        let number = |word: &str| word.trim().parse().ok().filter(|it: &f64| it.abs() <= 1e12);
        let is_whole = values.split(',').all(|word| word.trim().parse::<i64>().is_ok());
        let (start, least, most, step) =
            match values.split(',').map(number).collect::<Option<Vec<_>>>().ok_or(USAGE)?[..] {
                [start, least, most] => {
                    (start, least, most, ((most - least) / 10.0).max(f64::from(is_whole)))
                }
                [start, least, most, step] => (start, least, most, step),
                _ => return Err(USAGE),
            };
        if !(least < most && (least..=most).contains(&start) && step > 0.0) {
            return Err("START must lie from LEAST to a higher MOST, and STEP be more than 0");
        }
        let (text, name) = (text.to_owned(), name.to_owned());
        Ok(Tuned { text, name, start, range: [least, most], step, is_whole })
    }
}

impl TryFrom<String> for Tuned {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Tuned, &'static str> {
        text.parse()
    }
}

impl From<Tuned> for String {
    fn from(option: Tuned) -> String {
        option.text
    }
}

impl Tuned {
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The value that lies so many steps from the start, or the nearest in range.
    fn at(&self, steps: f64) -> f64 {
        (self.start + steps * self.step).clamp(self.range[0], self.range[1])
    }

    /// To five digits, which an engine of any precision takes.
    fn rounded(&self, value: f64) -> f64 {
        let short = if self.is_whole { Ok(value.round()) } else { format!("{value:.4e}").parse() };
        // Adding 0 makes -0 plain.
        short.unwrap_or(value).clamp(self.range[0], self.range[1]) + 0.0
    }
}

/// Where the games so far have led.
pub(crate) struct Tuner {
    tuning: Tuning,
    seed: u64,
    /// For each shard its games, and how far each option has moved.
    shards: BTreeMap<u64, (u64, Vec<i64>)>,
}

impl Tuner {
    pub(super) fn new(tuning: &Tuning, seed: u64) -> Tuner {
        Tuner { tuning: tuning.clone(), seed, shards: BTreeMap::new() }
    }

    /// Whether the first engine has an option up or down in a round.
    fn sign(&self, round: u64, option: usize) -> f64 {
        if mix(mix(mix(self.seed) ^ round) ^ option as u64) & 1 == 0 { 1.0 } else { -1.0 }
    }

    pub(super) fn add(&mut self, round: u64, first_won: bool) {
        let (pairs, count) = (round / self.tuning.shards, self.tuning.options.len());
        let gain = FIRST_GAIN / libm::pow(1.0 + pairs as f64 / GAIN_PAIRS, GAIN_POWER);
        let gain = if first_won { gain } else { -gain };
        let moves: Vec<f64> = (0..count).map(|option| gain * self.sign(round, option)).collect();
        let shard = self.shards.entry(round % self.tuning.shards);
        let (games, sums) = shard.or_insert_with(|| (0, vec![0; count]));
        *games += 1;
        sums.iter_mut().zip(moves).for_each(|(sum, steps)| *sum += (steps / UNIT) as i64);
    }

    /// Over several shards it is their mean, by their games.
    fn centre(&self, place: usize) -> f64 {
        let option = &self.tuning.options[place];
        let all_games: u64 = self.shards.values().map(|(games, _)| games).sum();
        let moved = self.shards.values().map(|(games, sums)| {
            (option.at(sums[place] as f64 * UNIT) - option.start) * *games as f64 / all_games as f64
        });
        option.start + moved.sum::<f64>()
    }

    /// Each option's name and its best value so far.
    pub fn values(&self) -> impl Iterator<Item = (&str, f64)> {
        let options = self.tuning.options.iter().enumerate();
        options.map(|(place, option)| (option.name(), option.rounded(self.centre(place))))
    }

    /// The commands that set up the first or the second engine for a round.
    pub(super) fn commands(&self, round: u64, engine: usize) -> Vec<String> {
        let command = |(place, option): (usize, &Tuned)| {
            let step = option.step * self.sign(round, place) * [1.0, -1.0][engine];
            let value = option.rounded(self.centre(place) + step);
            format!("{} {} {value}", self.tuning.command, option.name)
        };
        self.tuning.options.iter().enumerate().map(command).collect()
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    fn tuner(shards: u64) -> Tuner {
        let options = ["x=0.2,0,1", "n=90,0,100"].map(|text| text.parse().unwrap()).into();
        Tuner::new(
            &Tuning { options, command: "set".into(), shards: shards.try_into().unwrap() },
            1,
        )
    }

    /// Plays a round of an engine that is best at 0.6 and 40, and loses 10 Elo a step from there.
    fn first_wins(tuner: &Tuner, round: u64, random: &mut Xoshiro256PlusPlus) -> bool {
        let elo = |engine| {
            let commands = tuner.commands(round, engine);
            let value = |place: usize| commands[place][6..].parse::<f64>().unwrap();
            -10.0 * (((value(0) - 0.6) / 0.1).powi(2) + ((value(1) - 40.0) / 10.0).powi(2))
        };
        random.random_bool(1.0 / (1.0 + 10f64.powf((elo(1) - elo(0)) / 400.0)))
    }

    #[test]
    fn shards_find_the_best_values_whatever_the_order_of_their_games() {
        let random = &mut Xoshiro256PlusPlus::seed_from_u64(1);
        let (mut shards, mut games) = ([tuner(2), tuner(2)], Vec::new());
        for round in (0..4000).map(|game| game / 2) {
            let shard = &mut shards[round as usize % 2];
            games.push((round, first_wins(shard, round, random)));
            shard.add(round, games[games.len() - 1].1);
        }
        let mut merged = tuner(2);
        games.iter().rev().for_each(|&(round, won)| merged.add(round, won));
        let values: Vec<f64> = merged.values().map(|(_, value)| value).collect();
        assert!((values[0] - 0.6).abs() < 0.07 && (values[1] - 40.0).abs() < 7.0, "{values:?}");
        assert!((2.0 * merged.centre(0) - shards[0].centre(0) - shards[1].centre(0)).abs() < 1e-9);
    }
}
