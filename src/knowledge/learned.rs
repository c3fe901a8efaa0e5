//! Connections that a search has proved, kept as templates for later positions.
//!
//! A proof is often a chain of parts that meet only in groups of the winner. Each part is then a
//! full connection by itself. Knowing them spares the search from proving one part again for every
//! variation in another.

use super::half_turn;
use crate::board::{Bits, Board, Geometry};
use crate::game::{ByColor, Color};

/// The newest so many templates of each colour are kept, since every search tries them all.
const MOST_TEMPLATES: usize = 2048;

/// H-search finds connections in less room by itself.
const SMALLEST_ROOM: usize = 7;

/// One end of a template.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Anchor<const N: usize> {
    /// Stones that must be joined to each other, and to the edge if there is one.
    pub stones: Bits<N>,
    pub edge: Option<u8>,
}

/// A full connection.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct LearnedTemplate<const N: usize> {
    /// The cells that must be free of the opponent: the room and the stones.
    pub cells: Bits<N>,
    /// The stones that it relies on, those of its ends included.
    pub stones: Bits<N>,
    pub ends: [Anchor<N>; 2],
    /// The learner's number for the proof that it, or its half turn, is a part of.
    pub source: u32,
    pub is_turned: bool,
}

#[derive(Default)]
pub(crate) struct LearnedTemplates<const N: usize> {
    lists: ByColor<Vec<LearnedTemplate<N>>>,
    /// The next to be replaced.
    oldest: ByColor<usize>,
}

impl<const N: usize> LearnedTemplates<N> {
    pub(super) fn of(&self, color: Color) -> &[LearnedTemplate<N>] {
        &self.lists[color]
    }

    /// Learns from a proof that `winner` wins within `carrier`, moving second.
    pub fn learn(
        &mut self,
        geometry: &Geometry<N>,
        board: &Board<N>,
        winner: Color,
        carrier: Bits<N>,
        source: u32,
    ) {
        let own = board.stones[winner] - board.stones[winner.opponent()];
        let edges = geometry.edges[winner];
        let [near, far] = edges.map(|edge| geometry.flood(edge, own));
        let usable = own | carrier;

        // The groups that every way must pass, each with the cells that lie before it.
        let mut stages = vec![(usable - far, far)];
        let mut loose = (own & geometry.spread(carrier)) - near - far;
        while let Some(stone) = loose.first() {
            let group = geometry.flood(Bits::single(stone), own);
            loose -= group;
            let before = geometry.flood(edges[0], usable - group);
            if !before.intersects(edges[1]) {
                stages.push((before, group));
            }
        }
        stages.sort_by_key(|(before, _)| before.len());

        let (mut passed, mut start) = (near, Anchor { stones: near, edge: Some(0) });
        for (index, &(before, group)) in stages.iter().enumerate() {
            let end = Anchor { stones: group, edge: (index + 1 == stages.len()).then_some(1) };
            let room = (before - passed) & carrier;
            let beside = geometry.spread(room);
            let inner = geometry.flood(beside, own - start.stones - group);
            let stones = inner | beside & (start.stones | group);
            let ends = [start, end].map(|end| Anchor { stones: end.stones & stones, ..end });
            let template =
                LearnedTemplate { cells: room | stones, stones, ends, source, is_turned: false };
            if room.len() >= SMALLEST_ROOM {
                self.add(winner, template);
                self.add(winner, template.turned(geometry));
            }
            (passed, start) = (before | group, end);
        }
    }

    fn add(&mut self, color: Color, template: LearnedTemplate<N>) {
        let list = &mut self.lists[color];
        let covers = |known: &LearnedTemplate<N>| {
            known.cells.is_subset(template.cells)
                && known.stones.is_subset(template.stones)
                && known.ends == template.ends
        };
        if list.iter().any(covers) {
            return;
        }
        if list.len() < MOST_TEMPLATES {
            list.push(template);
        } else {
            list[self.oldest[color]] = template;
            self.oldest[color] = (self.oldest[color] + 1) % MOST_TEMPLATES;
        }
    }
}

impl<const N: usize> LearnedTemplate<N> {
    fn turned(self, geometry: &Geometry<N>) -> Self {
        let turn = |cells| half_turn(geometry, cells);
        let turn_end = |Anchor { stones, edge }| Anchor {
            stones: turn(stones),
            edge: edge.map(|edge| 1 - edge),
        };
        LearnedTemplate {
            cells: turn(self.cells),
            stones: turn(self.stones),
            ends: [self.ends[1], self.ends[0]].map(turn_end),
            is_turned: true,
            ..self
        }
    }
}
