//! The transposition table. It holds whole boards, so no collision can make a proof wrong.
//!
//! It grows a shard at a time up to its limit; after that a new entry replaces the one of its
//! bucket that cost least work.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::estimate::{Numbers, Ranking};
use super::key::Reduced;
use crate::board::{Bits, Board};
use crate::game::{Color, Size};
use crate::knowledge::{Proof, Threats};

const SHARDS: usize = 64;
const BUCKET: usize = 4;

/// What is known of a position, in the orientation of its key.
#[derive(Clone, Copy)]
pub(super) enum State<const N: usize> {
    Solved {
        winner: Color,
        carrier: Bits<N>,
        /// The winner's key, or the loser's most stubborn move.
        best: Option<u16>,
    },
    Open(Open<N>),
}

#[derive(Clone, Copy)]
pub(super) struct Open<const N: usize> {
    pub numbers: Numbers,
    pub threats: Threats<N>,
    /// The moves that need a search as things stand.
    pub moves: Bits<N>,
    pub ranking: Ranking,
    pub is_thorough: bool,
}

impl<const N: usize> State<N> {
    /// A proof without a key gets `stubborn` as its best move.
    pub fn solved(Proof { winner, carrier, key }: Proof<N>, stubborn: Option<u16>) -> Self {
        State::Solved { winner, carrier, best: key.map(|key| key as u16).or(stubborn) }
    }

    pub fn proof(&self, mover: Color) -> Option<Proof<N>> {
        let State::Solved { winner, carrier, best } = *self else { return None };
        Some(Proof { winner, carrier, key: best.filter(|_| winner == mover).map(usize::from) })
    }
}

#[derive(Clone, Copy)]
pub(super) struct Entry<const N: usize> {
    pub state: State<N>,
    /// The nodes searched below it.
    pub work: u32,
}

#[derive(Clone, Copy)]
struct Slot<const N: usize> {
    key: Board<N>,
    size: Size,
    /// The part of the hash that chooses the bucket.
    place: u32,
    entry: Entry<N>,
}

type Bucket<const N: usize> = [Option<Slot<N>>; BUCKET];

#[derive(Default)]
struct Shard<const N: usize> {
    buckets: Vec<Bucket<N>>,
    used: usize,
}

impl<const N: usize> Shard<N> {
    fn bucket(&mut self, place: u32) -> &mut Bucket<N> {
        let index = (u64::from(place) * self.buckets.len() as u64) >> 32;
        &mut self.buckets[index as usize]
    }

    fn find(&mut self, position: &Reduced<N>, size: Size) -> Option<&mut Entry<N>> {
        let mut slots = self.bucket(position.hash as u32).iter_mut().flatten();
        Some(&mut slots.find(|slot| slot.key == position.key && slot.size == size)?.entry)
    }

    fn insert(&mut self, new: Slot<N>) {
        let slots = self.bucket(new.place).iter_mut();
        let cheapest = slots.min_by_key(|slot| slot.as_ref().map(|slot| slot.entry.work));
        let replaced = cheapest.expect("a bucket has slots").replace(new);
        self.used += usize::from(replaced.is_none());
    }

    fn resize(&mut self, buckets: usize) {
        let old = std::mem::replace(&mut self.buckets, vec![[None; BUCKET]; buckets]);
        self.used = 0;
        let mut slots: Vec<_> = old.iter().flatten().flatten().collect();
        if buckets < old.len() {
            slots.sort_by_key(|slot| slot.entry.work);
        }
        slots.into_iter().for_each(|&slot| self.insert(slot));
    }
}

pub(super) struct Table<const N: usize> {
    shards: Vec<Mutex<Shard<N>>>,
    most_buckets: usize,
}

impl<const N: usize> Table<N> {
    pub fn new() -> Self {
        let shard = |_| Mutex::new(Shard { buckets: vec![[None; BUCKET]], used: 0 });
        Table { shards: (0..SHARDS).map(shard).collect(), most_buckets: 1 }
    }

    /// Sets the limit. A table that is over it keeps the entries that cost most work.
    pub fn set_bytes(&mut self, bytes: usize) {
        // One more shard's worth is in use while a shard grows.
        self.most_buckets = (bytes / (SHARDS + 1) / size_of::<Bucket<N>>()).max(1);
        for shard in &mut self.shards {
            let shard = shard.get_mut().unwrap_or_else(PoisonError::into_inner);
            if shard.buckets.len() > self.most_buckets {
                shard.resize(self.most_buckets);
            }
        }
    }

    pub fn get(&self, position: &Reduced<N>, size: Size) -> Option<Entry<N>> {
        self.shard(position).find(position, size).copied()
    }

    /// Stores an entry, unless another thread has solved the position meanwhile.
    pub fn put(&self, position: &Reduced<N>, size: Size, entry: Entry<N>) {
        let mut shard = self.shard(position);
        if let Some(known) = shard.find(position, size) {
            if matches!(known.state, State::Open(_)) {
                *known = entry;
            }
            return;
        }
        let buckets = shard.buckets.len();
        if 2 * shard.used >= BUCKET * buckets && buckets < self.most_buckets {
            shard.resize((2 * buckets).min(self.most_buckets));
        }
        shard.insert(Slot { key: position.key, size, place: position.hash as u32, entry });
    }

    pub fn try_for_each<E>(
        &self,
        size: Size,
        mut visit: impl FnMut(&Board<N>, &Entry<N>) -> Result<(), E>,
    ) -> Result<(), E> {
        self.shards.iter().try_for_each(|shard| {
            let shard = shard.lock().unwrap_or_else(PoisonError::into_inner);
            let mut slots =
                shard.buckets.iter().flatten().flatten().filter(|slot| slot.size == size);
            slots.try_for_each(|slot| visit(&slot.key, &slot.entry))
        })
    }

    fn shard(&self, position: &Reduced<N>) -> MutexGuard<'_, Shard<N>> {
        let shard = &self.shards[(position.hash >> 32) as usize % SHARDS];
        shard.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
