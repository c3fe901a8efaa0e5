//! Wald's sequential probability ratio test, with each hypothesis at its likeliest share of splits.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Pairs, score_of};

/// The chance of accepting either hypothesis when the other is true.
const ERROR_RATE: f64 = 0.05;

/// Two claims on the first engine's lead in Elo. It reads from `ELO0,ELO1`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Hypotheses {
    pub elo0: f64,
    pub elo1: f64,
}

impl FromStr for Hypotheses {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Hypotheses, Self::Err> {
        let elo = |text: &str| text.trim().parse().ok().filter(|elo: &f64| elo.abs() <= 2000.0);
        match text.split_once(',').map(|(elo0, elo1)| (elo(elo0), elo(elo1))) {
            Some((Some(elo0), Some(elo1))) if elo0 < elo1 => Ok(Hypotheses { elo0, elo1 }),
            _ => Err("write two numbers from -2000 to 2000, the smaller first, such as 0,20"),
        }
    }
}

/// The hypothesis that a test has accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) enum Verdict {
    H0,
    H1,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Sprt {
    #[serde(flatten)]
    pub hypotheses: Hypotheses,
    /// The pairs that it has weighed.
    pub pairs: Pairs,
    /// The logarithm of the likelihood ratio.
    pub llr: f64,
    pub bounds: [f64; 2],
    pub verdict: Option<Verdict>,
}

impl Sprt {
    pub fn new(hypotheses: Hypotheses) -> Sprt {
        let bound = ((1.0 - ERROR_RATE) / ERROR_RATE).ln();
        let pairs = Pairs::default();
        Sprt { hypotheses, pairs, llr: 0.0, bounds: [-bound, bound], verdict: None }
    }

    /// Weighs a pair in which the first engine won `wins` games. The caller stops at a verdict.
    pub fn add(&mut self, wins: usize) {
        self.pairs.0[wins] += 1;
        let likelihood = |elo| self.pairs.log_likelihood(score_of(elo));
        self.llr = likelihood(self.hypotheses.elo1) - likelihood(self.hypotheses.elo0);
        if self.llr <= self.bounds[0] {
            self.verdict = Some(Verdict::H0);
        } else if self.llr >= self.bounds[1] {
            self.verdict = Some(Verdict::H1);
        }
    }
}
