//! Shares search results between *twins*: nodes that reach one position by different move orders.
//!
//! The tree stays a tree. A node whose twin has more visits takes its next value from the twin's
//! mean, which costs no evaluation (after Czech, Korus and Kersting 2021).

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::arena::zeroed_words;

/// An entry is one word, so it cannot tear: a check, the visits, and the mean in the low 16 bits.
const CHECK_SHIFT: u32 = 40;
const MOST_VISITS: u64 = (1 << 24) - 1;
const MEAN_STEPS: f32 = i16::MAX as f32;

/// The best-searched node of a position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Twin {
    pub visits: u64,
    pub mean: f32,
}

/// A wrong match only misleads an estimate: no proof rests on this table.
pub(super) struct Twins {
    words: Box<[AtomicU64]>,
    /// Enters every check, so that a change empties the table without touching it.
    generation: u64,
}

impl Twins {
    pub fn new(bytes: usize) -> Twins {
        Twins { words: zeroed_words(bytes / 8), generation: 0 }
    }

    pub fn clear(&mut self) {
        self.generation += 1;
    }

    /// The slot comes from a key's high bits, and the check from its low ones.
    fn slot_and_check(&self, key: u64) -> (&AtomicU64, u64) {
        let slot = (u128::from(key) * self.words.len() as u128) >> 64;
        (&self.words[slot as usize], key.wrapping_add(self.generation) << CHECK_SHIFT)
    }

    /// The position's best-searched node, if it has more than `visits`.
    pub fn ahead_of(&self, key: u64, visits: u64) -> Option<Twin> {
        let (slot, check) = self.slot_and_check(key);
        let word = slot.load(Relaxed) ^ check;
        let twin = Twin { visits: word >> 16, mean: f32::from(word as i16) / MEAN_STEPS };
        (visits < twin.visits && twin.visits <= MOST_VISITS).then_some(twin)
    }

    /// Keeps a node's result, unless a twin is ahead of it.
    pub fn offer(&self, key: u64, Twin { visits, mean }: Twin) {
        if self.ahead_of(key, visits).is_none() {
            let (slot, check) = self.slot_and_check(key);
            let mean = (mean * MEAN_STEPS) as i16 as u16;
            slot.store(check | visits.min(MOST_VISITS) << 16 | u64::from(mean), Relaxed);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gives_the_most_visited_twin_of_that_position_until_it_is_cleared() {
        let mut twins = Twins::new(4096);
        let leader = Twin { visits: 9, mean: -1.0 };
        for twin in [Twin { visits: 3, mean: 0.5 }, leader, Twin { visits: 8, mean: 0.5 }] {
            twins.offer(7, twin);
        }
        assert_eq!(twins.ahead_of(7, 8), Some(leader));
        assert_eq!((twins.ahead_of(7, 9), twins.ahead_of(8, 0)), (None, None));
        twins.clear();
        assert_eq!(twins.ahead_of(7, 0), None);
    }
}
