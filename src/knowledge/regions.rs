//! Regions that matter to a colour only as a link between two of its groups.
//!
//! If the link is a full connection, the region is captured as a whole.

use super::connections::{Connections, Effort, Goal};
use super::rings::Patterns;
use crate::board::{Bits, Board};
use crate::game::{Color, mix};

/// In empty cells. A larger region is seldom more than the rest of the game.
const LARGEST_REGION: usize = 24;
const CACHE_BYTES: usize = 256 << 10;

/// All that decides whether a link holds.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Link<const N: usize> {
    color: Color,
    room: Bits<N>,
    /// The colour's stones inside the region and beside it.
    stones: Bits<N>,
    /// The two ends: each an edge with its stones, or the stones of a group.
    ends: [Bits<N>; 2],
}

pub(super) struct Regions<const N: usize> {
    connections: Connections<N>,
    groups: Vec<Bits<N>>,
    cache: Vec<Option<(Link<N>, bool)>>,
}

impl<const N: usize> Regions<N> {
    pub fn new() -> Self {
        Regions { connections: Connections::new(), groups: Vec::new(), cache: Vec::new() }
    }

    /// The empty cells of the regions that `color` has captured and that meet `of_interest`.
    pub fn captured(
        &mut self,
        patterns: &Patterns<N>,
        board: &Board<N>,
        color: Color,
        of_interest: Bits<N>,
        effort: Effort,
    ) -> Bits<N> {
        let geometry = &patterns.geometry;
        let (own, empty) = (board.stones[color], board.empty(geometry));
        let edges = geometry.edges[color];
        self.groups.clear();
        self.groups.extend(edges.map(|edge| geometry.flood(edge, own)));
        let mut loose = (own & geometry.spread(empty)) - self.groups[0] - self.groups[1];
        while let Some(stone) = loose.first() {
            let group = geometry.flood(Bits::single(stone), own);
            loose -= group;
            self.groups.push(group);
        }

        let mut captured = Bits::EMPTY;
        for second in 2..self.groups.len() {
            for first in 0..second {
                let [x, y] = [self.groups[first], self.groups[second]];
                let rest = (own | empty) - x - y;
                let [near, far] =
                    [0, 1].map(|edge| if first == edge { Bits::EMPTY } else { edges[edge] });
                let inside = rest - geometry.flood(near | far, rest);
                let inside = geometry.flood(geometry.spread(y), inside);
                let room = inside & empty;
                if !room.intersects(of_interest - captured) || room.len() > LARGEST_REGION {
                    continue;
                }
                let stones = own & geometry.spread(inside);
                let ends = match first {
                    0 => [edges[0] | x & stones, y & stones],
                    1 => [y & stones, edges[1] | x & stones],
                    _ => [x & stones, y & stones],
                };
                if self.holds(patterns, Link { color, room, stones, ends }, effort) {
                    captured |= room;
                }
            }
        }
        captured
    }

    fn holds(&mut self, patterns: &Patterns<N>, link: Link<N>, effort: Effort) -> bool {
        if self.cache.is_empty() {
            self.cache.resize(CACHE_BYTES / size_of::<(Link<N>, bool)>(), None);
        }
        let words = [link.room, link.ends[0], link.ends[1]].into_iter().flat_map(|set| set.0);
        let slot = words.fold(0, |hash, word| mix(hash ^ word)) as usize % self.cache.len();
        if let Some((_, holds)) = self.cache[slot].filter(|(known, _)| *known == link) {
            return holds;
        }
        let mut board = Board { stones: Default::default(), to_move: link.color };
        board.stones[link.color] = link.stones;
        board.stones[link.color.opponent()] = patterns.geometry.all - link.stones - link.room;
        self.connections.search_between(
            patterns,
            &board,
            link.color,
            link.ends,
            Goal::Full,
            effort,
        );
        let holds = !self.connections.winning_fulls().is_empty();
        self.cache[slot] = Some((link, holds));
        holds
    }
}
