//! The searches of the positions that led to this one, which a new search starts from.
//!
//! Their lists lie at the start of the arenas, oldest first, and are only read.

use super::{Connections, Effort, End, EndId, Goal, MOST_PAIRS};
use crate::board::{Bits, Board, Geometry};
use crate::game::{ByColor, Color};
use crate::knowledge::{Patterns, half_turn};

/// What a search has to do with those before and after it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Descent {
    /// It starts from nothing, and is forgotten.
    Apart,
    /// It starts from nothing, and later ones start from it.
    Founder,
    /// It starts from the last search of an earlier position, and later ones start from it.
    Heir,
}

pub(super) struct Ancestor<const N: usize> {
    board: Board<N>,
    color: Color,
    pub ends: Vec<End<N>>,
    pub first_vacant: EndId,
    pub matrix: Vec<u16>,
    marks: Marks,
}

/// How much is in use once an ancestor is complete.
#[derive(Clone, Copy, Default)]
struct Marks {
    pairs: usize,
    fulls: usize,
    semis: usize,
    links: usize,
    ancestor_bytes: usize,
}

impl<const N: usize> Ancestor<N> {
    fn leads_to(&self, board: &Board<N>) -> bool {
        Color::BOTH.iter().all(|&color| self.board.stones[color].is_subset(board.stones[color]))
    }
}

impl<const N: usize> Connections<N> {
    /// Finds the connections of `color`. Every call must pass the same `patterns`.
    ///
    /// It works on the half turn of `board` if more ancestors lead there: see
    /// [`Connections::orient`].
    pub(in crate::knowledge) fn search(
        &mut self,
        patterns: &Patterns<N>,
        board: &Board<N>,
        color: Color,
        goal: Goal,
        effort: Effort,
    ) {
        let board = &self.back_up_to(&patterns.geometry, board, effort);
        let mut ancestors = std::mem::take(&mut self.ancestors);
        let parent = ancestors.iter().rfind(|ancestor| ancestor.color == color);
        let parent = parent.filter(|_| effort.descent == Descent::Heir);
        self.seed(patterns, board, color, patterns.geometry.edges[color], effort, parent);
        self.apply_rules(goal, effort);
        if effort.descent != Descent::Apart && !self.has_reached(goal) {
            ancestors.push(self.bequeath(*board, color));
        }
        self.ancestors = ancestors;
    }

    /// Takes cells from the last search's board to the one that it was given.
    pub(in crate::knowledge) fn orient(&self, geometry: &Geometry<N>, cells: Bits<N>) -> Bits<N> {
        if self.is_turned { half_turn(geometry, cells) } else { cells }
    }

    /// Drops the ancestors that do not lead to `board`, and returns it as the others face.
    fn back_up_to(&mut self, geometry: &Geometry<N>, board: &Board<N>, effort: Effort) -> Board<N> {
        let stones = ByColor(board.stones.0.map(|cells| half_turn(geometry, cells)));
        let turned = Board { stones, ..*board };
        let [depth, turned_depth] = [board, &turned]
            .map(|board| self.ancestors.iter().take_while(|it| it.leads_to(board)).count());
        self.is_turned = turned_depth > depth;
        self.keep_ancestors(depth.max(turned_depth));
        // An heir may begin by copying all that there is.
        if 2 * self.list_bytes() > effort.bytes || 2 * self.pairs.len() > MOST_PAIRS {
            self.keep_ancestors(0);
        }
        if self.is_turned { turned } else { *board }
    }

    pub(super) fn keep_ancestors(&mut self, count: usize) {
        self.ancestors.truncate(count);
        let marks = self.ancestors.last().map(|ancestor| ancestor.marks).unwrap_or_default();
        self.pairs.truncate(marks.pairs);
        self.fulls.items.truncate(marks.fulls);
        self.semis.items.truncate(marks.semis);
        self.links.items.truncate(marks.links);
        self.ancestor_bytes = marks.ancestor_bytes;
    }

    fn bequeath(&self, board: Board<N>, color: Color) -> Ancestor<N> {
        let (ends, matrix) = (self.ends.clone(), self.matrix.clone());
        let marks = Marks {
            pairs: self.pairs.len(),
            fulls: self.fulls.items.len(),
            semis: self.semis.items.len(),
            links: self.links.items.len(),
            ancestor_bytes: self.ancestor_bytes + size_of_val(&*ends) + size_of_val(&*matrix),
        };
        Ancestor { board, color, ends, first_vacant: self.first_vacant, matrix, marks }
    }
}
