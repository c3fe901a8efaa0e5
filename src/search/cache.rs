//! Remembers evaluations and proofs by position, for longer than the tree keeps their nodes. Proofs
//! have a table of their own, so no estimate ever evicts one.
//!
//! There are no locks. An entry's first word is a hash of its key and its contents, so one that
//! two threads wrote at once reads as missing.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::arena::zeroed_words;
use super::{Carrier, Outcome, Proven};

const EXAMINED: u64 = 1 << 32;
/// One part in this many of the memory holds the proofs.
const PROOF_SHARE: usize = 8;

/// An evaluation, without its scores.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Estimate {
    pub value: f32,
    /// Whether the scores have had the search for connections already.
    pub examined: bool,
    /// The carriers that rule out the moves with no score.
    pub threats: Carrier,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Known {
    Proven(Proven),
    Estimate(Estimate),
}

pub(super) struct Cache {
    estimates: Table,
    proofs: Table,
}

impl Cache {
    pub fn new(bytes: usize) -> Cache {
        let table = |bytes| Table(zeroed_words(bytes / 8));
        Cache { estimates: table(bytes - bytes / PROOF_SHARE), proofs: table(bytes / PROOF_SHARE) }
    }

    /// On a miss, or with a proof, `scores` is left holding nothing of use.
    pub fn get(&self, key: u64, scores: &mut [[u8; 8]]) -> Option<Known> {
        let mut cells = Carrier::EMPTY;
        let words = carrier_words(scores);
        if let Some(summary) = self.proofs.get(key, &mut cells.0[..words], &mut []) {
            let outcome = Outcome::unpack(summary as u32)?;
            return Some(Known::Proven(Proven { outcome, carrier: cells }));
        }
        let summary = self.estimates.get(key, &mut cells.0[..words], scores)?;
        let (value, examined) = (f32::from_bits(summary as u32), summary & EXAMINED != 0);
        Some(Known::Estimate(Estimate { value, examined, threats: cells }))
    }

    /// With a proof, `scores` gives only the board's size.
    pub fn put(&self, key: u64, known: &Known, scores: &[[u8; 8]]) {
        let words = carrier_words(scores);
        match known {
            Known::Proven(Proven { outcome, carrier }) => {
                self.proofs.put(key, outcome.pack().into(), &carrier.0[..words], &[]);
            }
            Known::Estimate(Estimate { value, examined, threats }) => {
                let summary = u64::from(value.to_bits()) | if *examined { EXAMINED } else { 0 };
                self.estimates.put(key, summary, &threats.0[..words], scores);
            }
        }
    }
}

/// A carrier has a bit for each byte of the scores.
fn carrier_words(scores: &[[u8; 8]]) -> usize {
    scores.len().div_ceil(8)
}

/// Entries of a checksum, a summary, a set of cells and scores.
struct Table(Box<[AtomicU64]>);

impl Table {
    fn entry(&self, key: u64, length: usize) -> &[AtomicU64] {
        let slot = (u128::from(key) * (self.0.len() / length) as u128) >> 64;
        &self.0[slot as usize * length..][..length]
    }

    fn get(&self, key: u64, cells: &mut [u64], scores: &mut [[u8; 8]]) -> Option<u64> {
        let entry = self.entry(key, 2 + cells.len() + scores.len());
        let mut check = key;
        let mut contents = entry[1..].iter().map(|word| word.load(Relaxed));
        let mut next = || contents.next().inspect(|&word| check = fold(check, word));
        let summary = next()?;
        cells.iter_mut().try_for_each(|cells| next().map(|word| *cells = word))?;
        scores.iter_mut().try_for_each(|bytes| next().map(|word| *bytes = word.to_le_bytes()))?;
        (check == entry[0].load(Relaxed)).then_some(summary)
    }

    fn put(&self, key: u64, summary: u64, cells: &[u64], scores: &[[u8; 8]]) {
        let entry = self.entry(key, 2 + cells.len() + scores.len());
        let scores = scores.iter().map(|&bytes| u64::from_le_bytes(bytes));
        let contents = [summary].into_iter().chain(cells.iter().copied()).chain(scores);
        let mut check = key;
        for (slot, word) in entry[1..].iter().zip(contents) {
            slot.store(word, Relaxed);
            check = fold(check, word);
        }
        entry[0].store(check, Relaxed);
    }
}

fn fold(check: u64, word: u64) -> u64 {
    (check ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::mix;

    fn estimate() -> Known {
        Known::Estimate(Estimate { value: 0.25, examined: true, threats: Carrier::single(9) })
    }

    #[test]
    fn gives_back_what_was_put_under_that_key_alone() {
        let cache = Cache::new(4096);
        let mut scores = [[0; 8]; 2];
        cache.put(7, &estimate(), &[[1; 8], [2; 8]]);
        assert_eq!(cache.get(7, &mut scores), Some(estimate()));
        assert_eq!(scores, [[1; 8], [2; 8]]);
        assert_eq!(cache.get(8, &mut scores), None);
    }

    #[test]
    fn a_proof_outlasts_any_number_of_estimates() {
        let (cache, mut scores) = (Cache::new(4096), [[0; 8]; 2]);
        let outcome = Outcome::Won { cell: 13, plies: 9 };
        let proven = Known::Proven(Proven { outcome, carrier: Carrier::single(13) });
        cache.put(mix(7), &proven, &scores);
        (0..10_000).for_each(|key| cache.put(mix(key), &estimate(), &scores));
        assert_eq!(cache.get(mix(7), &mut scores), Some(proven));
    }

    #[test]
    fn a_torn_entry_is_a_miss() {
        let cache = Cache::new(4096);
        cache.put(7, &estimate(), &[[1; 8], [2; 8]]);
        cache.estimates.entry(7, 5)[3].store(5, Relaxed);
        assert_eq!(cache.get(7, &mut [[0; 8]; 2]), None);
    }
}
