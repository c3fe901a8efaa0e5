//! Remembers evaluations and proofs by position, since Hex reaches most positions in many orders.
//!
//! There are no locks. An entry's first word is a hash of its key and its contents, so one that
//! two threads wrote at once reads as missing.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::arena::zeroed_words;
use super::{Leaf, Outcome};

const PROVEN: u64 = 1 << 32;
const EXAMINED: u64 = 1 << 33;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Cached {
    pub leaf: Leaf,
    /// Whether the scores have had the search for connections already.
    pub examined: bool,
}

pub(super) struct Cache {
    words: Box<[AtomicU64]>,
}

impl Cache {
    pub fn new(bytes: usize) -> Cache {
        Cache { words: zeroed_words(bytes / 8) }
    }

    fn entry(&self, key: u64, score_words: usize) -> &[AtomicU64] {
        let length = 2 + score_words;
        let slot = (u128::from(key) * (self.words.len() / length) as u128) >> 64;
        &self.words[slot as usize * length..][..length]
    }

    /// On a miss, or with a proof, `scores` is left holding nothing of use.
    pub fn get(&self, key: u64, scores: &mut [[u8; 8]]) -> Option<Cached> {
        let entry = self.entry(key, scores.len());
        let summary = entry[1].load(Relaxed);
        let mut check = fold(key, summary);
        let leaf = if summary & PROVEN != 0 {
            Leaf::Proven(Outcome::unpack(summary as u32)?)
        } else {
            for (bytes, word) in scores.iter_mut().zip(&entry[2..]) {
                let word = word.load(Relaxed);
                (*bytes, check) = (word.to_le_bytes(), fold(check, word));
            }
            Leaf::Estimate(f32::from_bits(summary as u32))
        };
        (check == entry[0].load(Relaxed))
            .then_some(Cached { leaf, examined: summary & EXAMINED != 0 })
    }

    pub fn put(&self, key: u64, cached: Cached, scores: &[[u8; 8]]) {
        let entry = self.entry(key, scores.len());
        let (summary, scores) = match cached.leaf {
            Leaf::Proven(proof) => (PROVEN | u64::from(proof.pack()), &[][..]),
            Leaf::Estimate(value) => (u64::from(value.to_bits()), scores),
        };
        let summary = summary | if cached.examined { EXAMINED } else { 0 };
        let contents =
            [summary].into_iter().chain(scores.iter().map(|&bytes| u64::from_le_bytes(bytes)));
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

    const ESTIMATE: Cached = Cached { leaf: Leaf::Estimate(0.25), examined: true };

    #[test]
    fn gives_back_what_was_put_under_that_key_alone() {
        let cache = Cache::new(4096);
        let mut scores = [[0; 8]; 2];
        cache.put(7, ESTIMATE, &[[1; 8], [2; 8]]);
        assert_eq!(cache.get(7, &mut scores), Some(ESTIMATE));
        assert_eq!(scores, [[1; 8], [2; 8]]);
        assert_eq!(cache.get(8, &mut scores), None);

        let proven =
            Cached { leaf: Leaf::Proven(Outcome::Won { cell: 1023, plies: 9 }), examined: false };
        cache.put(7, proven, &scores);
        assert_eq!(cache.get(7, &mut scores), Some(proven));
    }

    #[test]
    fn a_torn_entry_is_a_miss() {
        let cache = Cache::new(4096);
        cache.put(7, ESTIMATE, &[[1; 8], [2; 8]]);
        cache.entry(7, 2)[3].store(5, Relaxed);
        assert_eq!(cache.get(7, &mut [[0; 8]; 2]), None);
    }
}
