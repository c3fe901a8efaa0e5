//! Statistics on pairs of games.
//!
//! The two games of an opening are not independent, so the unit is the pair, which the first
//! engine loses, splits or wins. Both the interval and the sequential test ask which distribution
//! over those three is likeliest among the ones with a given mean score. That needs no estimate
//! of the variance, so it holds for few games and for sweeps.

mod sprt;

pub(crate) use sprt::{Hypotheses, Sprt, Verdict};

/// The 97.5% point of the normal distribution.
const Z: f64 = 1.959_964;

/// How many pairs the first engine lost, split and won.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub(crate) struct Pairs(pub [u64; 3]);

impl Pairs {
    pub fn count(self) -> u64 {
        self.0.iter().sum()
    }

    /// The first engine's lead in Elo, and its 95% interval; `None` without a pair.
    ///
    /// A sweep has no finite estimate, and no bound on one side. It counts as half a game short,
    /// and its open end is the 97.5% point under a uniform prior on the score.
    pub(super) fn elo(self) -> Option<(f64, [f64; 2])> {
        let pairs = self.count() as f64;
        let score = (self.0[2] as f64 + self.0[1] as f64 / 2.0) / pairs;
        let finite = |score: f64, games_short: f64| {
            let gap = games_short / (2.0 * pairs + 1.0);
            elo_of(score.clamp(gap, 1.0 - gap))
        };
        let bound = |extreme| finite(self.score_bound(score, extreme), 0.025);
        (pairs > 0.0).then(|| (finite(score, 0.5), [bound(0.0), bound(1.0)]))
    }

    /// The mean nearest `extreme` that a score test does not reject, like Wilson's bound.
    fn score_bound(self, score: f64, extreme: f64) -> f64 {
        let (mut accepted, mut rejected) = (score, extreme);
        for _ in 0..50 {
            let mean = (accepted + rejected) / 2.0;
            let variance = mean * (1.0 - mean) - self.likeliest(mean)[1] / 4.0;
            if self.count() as f64 * (score - mean).powi(2) <= Z * Z * variance {
                accepted = mean;
            } else {
                rejected = mean;
            }
        }
        accepted
    }

    /// The likeliest chances to lose, split and win a pair, given the mean score.
    fn likeliest(self, mean: f64) -> [f64; 3] {
        let [lost, split, won] = self.0.map(|count| count as f64 / self.count() as f64);
        // The likelihood's slope in the chance of a split is zero at a quadratic's smaller root.
        let half_sum = split + lost * mean + won * (1.0 - mean);
        let product = 4.0 * split * mean * (1.0 - mean);
        let chance = half_sum - (half_sum * half_sum - product).max(0.0).sqrt();
        [1.0 - mean - chance / 2.0, chance, mean - chance / 2.0]
    }

    fn log_likelihood(self, mean: f64) -> f64 {
        let seen = self.0.into_iter().zip(self.likeliest(mean)).filter(|&(count, _)| count > 0);
        seen.map(|(count, chance)| count as f64 * chance.ln()).sum()
    }
}

fn elo_of(score: f64) -> f64 {
    400.0 * (score / (1.0 - score)).log10()
}

fn score_of(elo: f64) -> f64 {
    1.0 / (1.0 + 10f64.powf(-elo / 400.0))
}

#[cfg(test)]
mod tests;
