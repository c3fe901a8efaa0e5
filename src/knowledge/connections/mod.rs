//! Virtual connections of one colour by H-search (Anshelevich, 2002), with captured sets.
//!
//! An *end* is an edge, a group or an empty cell, which counts as the colour's own. A *full*
//! connection joins two ends within its carrier even if the opponent moves first; a *semi* needs
//! its key played first. Everything found is true, so the search may stop at any point.

mod arena;
mod circuit;
mod inherit;
mod lineage;
mod rules;
mod seed;
#[cfg(test)]
mod tests;
mod trace;

use std::sync::atomic::{AtomicBool, Ordering};

use super::learned::LearnedTemplates;
use super::rings::Patterns;
use super::templates::Placement;
use crate::board::{Bits, Board};
use crate::game::{ByColor, Color};
use arena::{Arena, List};
pub(crate) use circuit::Circuit;
use lineage::Ancestor;
pub(crate) use lineage::Descent;
pub(super) use trace::{Found, Reason};

/// The number of an end. The colour's edges are 0 and 1, groups follow, and empty cells come last.
pub(super) type EndId = u16;
const NO_END: EndId = EndId::MAX;

/// Entries of the pair matrix whose [`Pair`] is a blank: no full yet, and none better to be had.
const UNRELATED: u16 = 0;
const ADJACENT: u16 = 1;
/// One more step makes fewer pairs than twice the ends, so their numbers always fit.
const MOST_PAIRS: usize = 60_000;

/// How far a search goes.
#[derive(Clone, Copy)]
pub(crate) struct Effort<'a> {
    /// Roughly the number of carriers that may be compared.
    pub work: u32,
    /// The largest carrier of a semi between two empty cells. Such pairs are most of all pairs, and
    /// their long connections seldom matter.
    pub span: u16,
    /// The search stops when its lists take this much.
    pub bytes: usize,
    pub descent: Descent,
    pub stop: &'a AtomicBool,
}

impl<'a> Effort<'a> {
    pub const fn new(work: u32, span: u16, bytes: usize, stop: &'a AtomicBool) -> Self {
        Effort { work, span, bytes, descent: Descent::Apart, stop }
    }
}

/// The connection between the edges that ends a search.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Goal {
    Semi,
    Full,
    /// None does.
    Everything,
}

#[derive(Clone, Copy)]
pub(crate) struct Semi<const N: usize> {
    /// It includes the key.
    pub carrier: Bits<N>,
    pub key: u16,
}

#[derive(Clone, Copy)]
struct End<const N: usize> {
    /// The cell itself if the end is an empty cell, and otherwise nothing.
    vacancy: Bits<N>,
    /// What a stone on that cell would capture or kill.
    captures: Bits<N>,
    /// One of its cells, unless it is an edge.
    cell: u16,
    /// The fulls that have been through the AND rule: to edges and groups, and to empty cells.
    links: [List; 2],
}

/// A full as one of its ends sees it.
#[derive(Clone, Copy)]
struct Link<const N: usize> {
    /// What no other full may use: the far end, and the carrier less the captures of both ends.
    core: Bits<N>,
    carrier: Bits<N>,
    to: EndId,
    size: u16,
}

impl<const N: usize> Link<N> {
    #[inline]
    fn new(ends: &[End<N>], [from, to]: [EndId; 2], carrier: Bits<N>, size: u16) -> Self {
        let (near, far) = (&ends[usize::from(from)], &ends[usize::from(to)]);
        Link { core: (carrier - near.captures - far.captures) | far.vacancy, carrier, to, size }
    }
}

#[derive(Clone, Copy)]
struct Pair<const N: usize> {
    /// The cells that all fulls share: everything if there is none.
    in_all_fulls: Bits<N>,
    in_all_semis: Bits<N>,
    /// The cells shared by the semis that came after the last use of the OR rule.
    in_new_semis: Bits<N>,
    fulls: List,
    semis: List,
    ends: [EndId; 2],
    awaits_or: bool,
}

/// The scratch space of the search, and its last result. It allocates on first use.
pub(crate) struct Connections<const N: usize> {
    /// Connections known from elsewhere, which every search starts with where they fit.
    pub learned: LearnedTemplates<N>,
    templates: ByColor<Option<Vec<Placement<N>>>>,
    end_of_cell: Vec<EndId>,
    ends: Vec<End<N>>,
    first_vacant: EndId,
    /// The index in `pairs` for every two ends.
    matrix: Vec<u16>,
    pairs: Vec<Pair<N>>,
    /// The pair of the two edges.
    across: u16,
    /// The pairs before it are the ancestors'.
    first_own_pair: u16,
    /// The colour's stones, and the cells that it cannot use.
    own: Bits<N>,
    lost: Bits<N>,
    ancestors: Vec<Ancestor<N>>,
    /// What the ancestors take outside the arenas.
    ancestor_bytes: usize,
    is_turned: bool,
    fulls: Arena<Bits<N>>,
    semis: Arena<Semi<N>>,
    links: Arena<Link<N>>,
    adjacent: Vec<[EndId; 2]>,
    and_queue: Vec<(u16, Bits<N>)>,
    or_queue: Vec<u16>,
    matches: Vec<u32>,
    span: u16,
    work: u32,
    trace: Option<Vec<(Found<N>, Reason<N>)>>,
}

impl<const N: usize> Connections<N> {
    pub fn new() -> Self {
        Connections {
            learned: LearnedTemplates::default(),
            templates: ByColor::default(),
            end_of_cell: Vec::new(),
            ends: Vec::new(),
            first_vacant: 0,
            matrix: Vec::new(),
            pairs: Vec::new(),
            across: 0,
            first_own_pair: 0,
            own: Bits::EMPTY,
            lost: Bits::EMPTY,
            ancestors: Vec::new(),
            ancestor_bytes: 0,
            is_turned: false,
            fulls: Arena::new(),
            semis: Arena::new(),
            links: Arena::new(),
            adjacent: Vec::new(),
            and_queue: Vec::new(),
            or_queue: Vec::new(),
            matches: Vec::new(),
            span: 0,
            work: 0,
            trace: None,
        }
    }

    /// A search with no ancestors, and two sets of cells in the place of the edges. A set that
    /// holds the whole of the edge in its place gets that edge's templates.
    pub(super) fn search_between(
        &mut self,
        patterns: &Patterns<N>,
        board: &Board<N>,
        color: Color,
        edges: [Bits<N>; 2],
        goal: Goal,
        effort: Effort,
    ) {
        self.keep_ancestors(0);
        self.is_turned = false;
        self.seed(patterns, board, color, edges, effort, None);
        self.apply_rules(goal, effort);
    }

    fn apply_rules(&mut self, goal: Goal, effort: Effort) {
        let (mut next_and, mut next_or) = (0, 0);
        while self.work < effort.work
            && self.has_room(effort)
            && !self.has_reached(goal)
            && !effort.stop.load(Ordering::Relaxed)
        {
            if let Some(&(pair, carrier)) = self.and_queue.get(next_and) {
                next_and += 1;
                let Pair { fulls, ends, .. } = self.pairs[usize::from(pair)];
                if self.fulls.get(fulls).contains(&carrier) {
                    self.and_rule(ends, carrier);
                }
            } else if let Some(&pair) = self.or_queue.get(next_or) {
                next_or += 1;
                self.and_queue.clear();
                next_and = 0;
                self.or_rule(pair);
            } else {
                break;
            }
        }
    }

    /// The work that the last search took.
    pub fn work(&self) -> u32 {
        self.work
    }

    /// The carriers of the fulls between the edges.
    pub fn winning_fulls(&self) -> &[Bits<N>] {
        self.fulls.get(self.pairs[usize::from(self.across)].fulls)
    }

    /// The semis between the edges.
    pub fn winning_semis(&self) -> &[Semi<N>] {
        self.semis.get(self.pairs[usize::from(self.across)].semis)
    }

    /// The end that a cell belongs to. A group on an edge is part of that edge.
    pub(super) fn end_of(&self, cell: usize) -> Option<EndId> {
        Some(self.end_of_cell[cell]).filter(|&end| end != NO_END)
    }

    /// The carriers of the fulls between two ends, and their semis.
    pub(super) fn between(&self, x: EndId, y: EndId) -> (&[Bits<N>], &[Semi<N>]) {
        match self.matrix[self.slot(x, y)] {
            UNRELATED => (&[], &[]),
            ADJACENT => (const { &[Bits::EMPTY] }, &[]),
            pair => {
                let pair = &self.pairs[usize::from(pair)];
                (self.fulls.get(pair.fulls), self.semis.get(pair.semis))
            }
        }
    }

    fn has_reached(&self, goal: Goal) -> bool {
        let Pair { fulls, semis, .. } = self.pairs[usize::from(self.across)];
        match goal {
            Goal::Semi => fulls.len() + semis.len() > 0,
            Goal::Full => fulls.len() > 0,
            Goal::Everything => false,
        }
    }

    fn has_room(&self, effort: Effort) -> bool {
        self.list_bytes() + size_of_val(self.and_queue.as_slice()) < effort.bytes
            && self.pairs.len() < MOST_PAIRS
    }

    fn list_bytes(&self) -> usize {
        let arenas = self.fulls.bytes() + self.semis.bytes() + self.links.bytes();
        arenas + size_of_val(self.pairs.as_slice()) + self.ancestor_bytes
    }

    #[inline]
    fn slot(&self, x: EndId, y: EndId) -> usize {
        usize::from(x) * self.ends.len() + usize::from(y)
    }
}
