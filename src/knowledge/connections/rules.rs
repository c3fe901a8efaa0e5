//! The AND and OR rules, and what is kept of their results.
//!
//! A pair keeps a new full only if it avoids a cell that all its fulls share, or replaces a larger
//! one. That loses little, and keeps the lists short.

use super::arena::List;
use super::{ADJACENT, Connections, End, EndId, Found, Link, Pair, Reason, Semi, UNRELATED};
use crate::board::Bits;

/// A pair with this many semis takes only those that shrink their intersection.
const MOST_SEMIS: usize = 128;

impl<const N: usize> Connections<N> {
    const EVERYTHING: Bits<N> = Bits([u64::MAX; N]);

    /// Joins a new full to the earlier ones at each of its ends. Edges are not midpoints.
    pub(super) fn and_rule(&mut self, [x, y]: [EndId; 2], carrier: Bits<N>) {
        let size = carrier.len() as u16;
        for (middle, to) in [(x, y), (y, x)] {
            if middle >= 2 {
                let link = Link::new(&self.ends, [middle, to], carrier, size);
                let count = self.sift(middle, link);
                self.join(middle, link, count);
                let kind = usize::from(link.to >= self.first_vacant);
                self.links.push(&mut self.ends[usize::from(middle)].links[kind], link);
            }
        }
    }

    /// Puts in `matches` the links of `middle` that can be joined to `first` to some purpose, and
    /// returns their number. Sifting without a branch beats one loop that mispredicts.
    #[inline]
    fn sift(&mut self, middle: EndId, first: Link<N>) -> usize {
        let End { vacancy, links: [to_stones, to_cells], .. } = self.ends[usize::from(middle)];
        if self.matches.len() < to_stones.len() + to_cells.len() {
            self.matches.resize(to_stones.len() + to_cells.len(), 0);
        }
        let is_limited = first.to.min(middle) >= self.first_vacant;
        let spare = if is_limited { self.span.saturating_sub(first.size) } else { u16::MAX };
        let to_cells = if spare == 0 { List::default() } else { to_cells };
        let pair_indices = &self.matrix[self.slot(first.to, 0)..][..self.ends.len()];
        let (matches, pairs) = (&mut self.matches[..], &self.pairs[..]);
        let used = first.carrier | vacancy;
        let mut count = 0;
        for (links, size_limit) in [(to_stones, u16::MAX), (to_cells, spare)] {
            for (index, second) in links.range().zip(self.links.get(links)) {
                let shared = pairs[usize::from(pair_indices[usize::from(second.to)])].in_all_fulls;
                let is_news = !shared.is_subset(used | second.carrier);
                let is_apart = !second.core.intersects(first.core);
                matches[count] = index as u32;
                count += usize::from(is_apart & is_news & (second.size < size_limit));
            }
        }
        self.work += ((to_stones.len() + to_cells.len()) / 4 + 2 * count + 2) as u32;
        count
    }

    #[inline]
    fn join(&mut self, middle: EndId, first: Link<N>, count: usize) {
        let End { vacancy: key_cell, cell: key, .. } = self.ends[usize::from(middle)];
        for place in 0..count {
            let second = self.links.items[self.matches[place] as usize];
            let ends = [first.to, second.to];
            let mut carrier = first.carrier | second.carrier | key_cell;
            let mut shared = first.carrier & second.carrier;
            if !shared.is_empty() {
                for end in [middle, first.to, second.to] {
                    let captures = self.ends[usize::from(end)].captures;
                    if captures.intersects(shared) {
                        carrier |= captures;
                        shared -= captures;
                    }
                }
            }
            carrier -= self.vacancies(ends);
            let is_semi = middle >= self.first_vacant;
            let is_new = if is_semi {
                self.add_semi(ends, Semi { carrier, key })
            } else {
                self.add_full(ends, carrier)
            };
            if is_new {
                self.note(|| {
                    let links =
                        [first, second].map(|it| Found::new([middle, it.to], it.carrier, false));
                    (Found::new(ends, carrier, is_semi), Reason::And { middle, links })
                });
            }
        }
    }

    /// Unites semis that share no cell, seeking a full that avoids each cell the known ones share.
    pub(super) fn or_rule(&mut self, index: u16) {
        let pair = &mut self.pairs[usize::from(index)];
        pair.awaits_or = false;
        let in_new_semis = std::mem::replace(&mut pair.in_new_semis, Self::EVERYTHING);
        let (ends, shared) = (pair.ends, pair.in_all_fulls);
        if pair.fulls.len() == 0 {
            self.unite(index, ends, Bits::EMPTY);
        } else {
            self.semis.retain(&mut pair.semis, |semi| !shared.is_subset(semi.carrier));
        }
        let mut untried = Self::EVERYTHING - in_new_semis;
        while self.pairs[usize::from(index)].fulls.len() > 0
            && let Some(cell) = (untried & self.pairs[usize::from(index)].in_all_fulls).first()
        {
            untried.remove(cell);
            self.unite(index, ends, Bits::single(cell));
        }
    }

    /// Makes a full of the semis that stay out of `avoided`, if they are enough.
    fn unite(&mut self, index: u16, ends: [EndId; 2], avoided: Bits<N>) {
        let captures = ends.map(|end| self.ends[usize::from(end)].captures);
        let captures = captures.map(|set| if set.intersects(avoided) { Bits::EMPTY } else { set });
        let excused = captures[0] | captures[1];
        let semis = self.semis.get(self.pairs[usize::from(index)].semis);
        self.work += (semis.len() / 2 + 1) as u32;
        let usable = || semis.iter().map(|semi| semi.carrier).filter(|c| !c.intersects(avoided));
        if !usable().fold(Self::EVERYTHING, |shared, carrier| shared & carrier).is_subset(excused) {
            return;
        }
        let (mut shared, mut union, mut cases) = (Self::EVERYTHING, Bits::EMPTY, Vec::new());
        for carrier in usable() {
            if !(shared - excused).is_subset(carrier) {
                shared &= carrier;
                union |= carrier;
                cases.extend(self.trace.as_ref().map(|_| Found::new(ends, carrier, true)));
            }
        }
        for set in captures.into_iter().filter(|set| set.intersects(shared)) {
            union |= set;
        }
        let carrier = union - self.vacancies(ends);
        if self.add_full(ends, carrier) {
            self.note(|| (Found::new(ends, carrier, false), Reason::Or(cases)));
        }
    }

    /// Returns whether it is kept, as does [`Connections::add_semi`].
    #[inline]
    pub(super) fn add_full(&mut self, ends: [EndId; 2], carrier: Bits<N>) -> bool {
        let Some(index) = self.pair_of(ends) else { return false };
        let pair = &mut self.pairs[usize::from(index)];
        let replaced = |full: &Bits<N>| carrier.is_subset(*full) & (carrier != *full);
        let replaces = self.fulls.get(pair.fulls).iter().fold(false, |any, c| any | replaced(c));
        if replaces {
            self.fulls.retain(&mut pair.fulls, |full| !replaced(full));
            for [from, to] in [ends, [ends[1], ends[0]]] {
                let kind = usize::from(to >= self.first_vacant);
                let links = &mut self.ends[usize::from(from)].links[kind];
                self.links.retain(links, |link| (link.to != to) | !replaced(&link.carrier));
            }
        } else if pair.in_all_fulls.is_subset(carrier) {
            return false;
        }
        self.work += 4;
        pair.in_all_fulls &= carrier;
        self.fulls.push(&mut pair.fulls, carrier);
        self.and_queue.push((index, carrier));
        true
    }

    #[inline]
    pub(super) fn add_semi(&mut self, ends: [EndId; 2], semi: Semi<N>) -> bool {
        let Some(index) = self.pair_of(ends) else { return false };
        let pair = &mut self.pairs[usize::from(index)];
        let carrier = semi.carrier;
        if pair.in_all_fulls.is_subset(carrier) {
            return false;
        }
        let (mut is_larger, mut is_smaller) = (false, false);
        for known in self.semis.get(pair.semis) {
            is_larger |= known.carrier.is_subset(carrier);
            is_smaller |= carrier.is_subset(known.carrier);
        }
        self.work += (pair.semis.len() / 4 + 1) as u32;
        if is_larger {
            return false;
        }
        if is_smaller {
            self.semis.retain(&mut pair.semis, |known| !carrier.is_subset(known.carrier));
        } else if pair.semis.len() >= MOST_SEMIS && pair.in_all_semis.is_subset(carrier) {
            return false;
        }
        self.semis.push(&mut pair.semis, semi);
        pair.in_all_semis &= carrier;
        pair.in_new_semis &= carrier;
        let [x, y] = ends.map(|end| self.ends[usize::from(end)].captures);
        if !pair.awaits_or && pair.in_all_semis.is_subset(x | y) {
            pair.awaits_or = true;
            if index == self.across {
                self.or_rule(index);
            } else {
                self.or_queue.push(index);
            }
        }
        true
    }

    #[inline]
    pub(super) fn vacancies(&self, [x, y]: [EndId; 2]) -> Bits<N> {
        self.ends[usize::from(x)].vacancy | self.ends[usize::from(y)].vacancy
    }

    /// The pair of two ends, made if need be. Adjacent ends have no use for one.
    #[inline]
    pub(super) fn pair_of(&mut self, ends: [EndId; 2]) -> Option<u16> {
        match self.matrix[self.slot(ends[0], ends[1])] {
            UNRELATED => Some(self.new_pair(ends)),
            ADJACENT => None,
            index if index < self.first_own_pair => Some(self.adopt(ends, index)),
            index => Some(index),
        }
    }

    pub(super) fn new_pair(&mut self, ends: [EndId; 2]) -> u16 {
        let index = self.pairs.len() as u16;
        self.pairs.push(Pair {
            in_all_fulls: Self::EVERYTHING,
            in_all_semis: Self::EVERYTHING,
            in_new_semis: Self::EVERYTHING,
            fulls: List::default(),
            semis: List::default(),
            ends,
            awaits_or: false,
        });
        self.set_pair(ends, index);
        index
    }

    #[inline]
    pub(super) fn set_pair(&mut self, [x, y]: [EndId; 2], index: u16) {
        for slot in [self.slot(x, y), self.slot(y, x)] {
            self.matrix[slot] = index;
        }
    }
}
