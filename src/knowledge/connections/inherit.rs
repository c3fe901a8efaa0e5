//! What is left of an ancestor's connections once more stones are played.
//!
//! A connection holds until the opponent plays in its carrier, and an own stone only shrinks it.
//! Links are copied at once. A pair is shared with the ancestor until it has to change.

use super::lineage::Ancestor;
use super::{ADJACENT, Connections, EndId, Link, NO_END, Semi, UNRELATED};
use crate::board::Bits;

/// How an ancestor's ends have become the present ones.
pub(super) struct Succession<'a, const N: usize> {
    ancestor: &'a Ancestor<N>,
    /// For each old end, the end that it is a part of now.
    heirs: Vec<EndId>,
    /// For each new end, the old one whose pairs and links it takes over.
    elders: Vec<EndId>,
    /// For each old end, its heir if it is the elder.
    successors: Vec<EndId>,
}

impl<const N: usize> Connections<N> {
    pub(super) fn succession<'a>(&self, ancestor: &'a Ancestor<N>) -> Succession<'a, N> {
        let of_cells = ancestor.ends[2..].iter().map(|end| self.end_of_cell[usize::from(end.cell)]);
        let heirs: Vec<EndId> = [0, 1].into_iter().chain(of_cells).collect();
        let mut elders = vec![NO_END; self.ends.len()];
        let mut successors = vec![NO_END; heirs.len()];
        for (old, &heir) in (0..).zip(&heirs) {
            // A new stone's links have yet to meet at it as a group.
            let is_same_kind = (old >= ancestor.first_vacant) == (heir >= self.first_vacant);
            if is_same_kind && let Some(elder @ &mut NO_END) = elders.get_mut(usize::from(heir)) {
                (*elder, successors[usize::from(old)]) = (old, heir);
            }
        }
        Succession { ancestor, heirs, elders, successors }
    }

    pub(super) fn inherit_pairs(&mut self, succession: &Succession<N>) {
        let Succession { ancestor, elders, .. } = succession;
        for (row, &elder) in self.matrix.chunks_mut(elders.len()).zip(elders) {
            if let Some(old_row) = ancestor.matrix.chunks(ancestor.ends.len()).nth(elder.into()) {
                for (pair, &elder) in row.iter_mut().zip(elders) {
                    *pair = old_row.get(usize::from(elder)).copied().unwrap_or(UNRELATED);
                }
            }
        }
    }

    /// The elders' links have been through the AND rule, and need not go through it again.
    pub(super) fn inherit_links(&mut self, succession: &Succession<N>) {
        let Succession { ancestor, elders, successors, .. } = succession;
        let (own, lost) = (self.own, self.lost);
        let (mut changed_pairs, mut count) = (Vec::new(), 0);
        for from in 2..self.ends.len() as EndId {
            let near = usize::from(from);
            let Some(elder) = ancestor.ends.get(usize::from(elders[near])) else { continue };
            changed_pairs.resize(count + elder.links[0].len() + elder.links[1].len(), [0; 2]);
            let (ends, row) = (&self.ends, &self.matrix[near * elders.len()..][..elders.len()]);
            let mut update = |old: Link<N>| {
                let successor = successors[usize::from(old.to)];
                let to = if successor == NO_END { from } else { successor };
                let is_needless = (row[usize::from(to)] == ADJACENT) & (old.size > 0);
                let is_kept = (successor != NO_END) & !is_needless & !old.carrier.intersects(lost);
                changed_pairs[count] = [from, to];
                count += usize::from(old.carrier.intersects(own | lost) & (to < from));
                (Link::new(ends, [from, to], old.carrier - own, old.size), is_kept)
            };
            self.ends[near].links = elder.links.map(|list| self.links.copy(list, &mut update));
        }
        for &ends in &changed_pairs[..count] {
            self.pair_of(ends);
        }
    }

    /// The fulls of the ends that have joined a group count as new ones of that group.
    pub(super) fn merge_links(&mut self, succession: &Succession<N>) {
        let Succession { ancestor, heirs, successors, .. } = succession;
        for ((end, &from), &successor) in ancestor.ends.iter().zip(heirs).zip(successors) {
            if from == successor {
                continue;
            }
            for index in end.links.into_iter().flat_map(|list| list.range()) {
                let Link { carrier, to, .. } = self.links.items[index];
                let to = heirs[usize::from(to)];
                if to != NO_END && !carrier.intersects(self.lost) {
                    self.add_full([from, to], carrier - self.own);
                }
            }
        }
    }

    /// Copies an ancestor's pair, with what is left of its connections.
    #[inline(never)]
    pub(super) fn adopt(&mut self, ends: [EndId; 2], old: u16) -> u16 {
        let (own, lost, old) = (self.own, self.lost, self.pairs[usize::from(old)]);
        let index = self.new_pair(ends);
        let pair = &mut self.pairs[usize::from(index)];
        let everything_unless = |is_kept: bool| Bits([u64::from(is_kept).wrapping_sub(1); N]);
        pair.fulls = self.fulls.copy(old.fulls, |carrier| {
            let is_kept = !carrier.intersects(lost);
            pair.in_all_fulls &= (carrier - own) | everything_unless(is_kept);
            (carrier - own, is_kept)
        });
        pair.semis = self.semis.copy(old.semis, |Semi { carrier, key }| {
            // The AND rule makes a full of a semi whose key is played.
            let is_kept = !carrier.intersects(lost) & !own.contains(key.into());
            pair.in_all_semis &= (carrier - own) | everything_unless(is_kept);
            (Semi { carrier: carrier - own, key }, is_kept)
        });
        let [x, y] = ends.map(|end| self.ends[usize::from(end)].captures);
        if pair.in_all_fulls != old.in_all_fulls && pair.in_all_semis.is_subset(x | y) {
            (pair.awaits_or, pair.in_new_semis) = (true, old.in_all_fulls);
            self.or_queue.push(index);
        }
        index
    }
}
