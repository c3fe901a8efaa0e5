//! Proofs of the edge templates, each made when it is first needed.

use super::derivation::Derivations;
use super::{Arguer, FactId};
use crate::board::{Bits, Board};
use crate::knowledge::connections::{Connections, Goal};
use crate::knowledge::templates::Placement;

impl<const N: usize> Arguer<N> {
    pub(super) fn template(&mut self, placement: &Placement<N>) -> FactId {
        if let Some(&id) = self.templates.get(placement) {
            return id;
        }
        let board =
            self.board_of(placement.helpers | Bits::single(placement.stone), placement.room);
        let search = &mut Connections::traced();
        // With no search for connections at the start, which would find the template itself.
        let proof = (1..=placement.room.len())
            .find_map(|depth| self.answer_every_move(search, placement, &board, Vec::new(), depth));
        let id = proof.expect("every template holds");
        self.templates.insert(*placement, id);
        id
    }

    /// The loser is to move, and the winner may take `depth` moves before H-search sees the rest.
    fn hold(
        &mut self,
        search: &mut Connections<N>,
        placement: &Placement<N>,
        board: &Board<N>,
        depth: usize,
    ) -> Option<FactId> {
        let &Placement { edge, stone, .. } = placement;
        let (mut sides, mut ends) = ([Bits::single(stone); 2], [stone as u16; 2]);
        (sides[edge], ends[edge]) = (self.geometry().edges[self.winner][edge], self.edges()[edge]);
        let own = board.stones[self.winner];
        let chain = self.geometry().flood(Bits::single(stone), own);
        if chain.intersects(sides[edge]) {
            return Some(self.join(ends, chain, &[], own, Bits::EMPTY));
        }
        search.search_between(&self.patterns, board, self.winner, sides, Goal::Full, super::LONG);
        let (full, semis) = search.winning_connections();
        if full.is_none() && (depth == 0 || semis.is_empty()) {
            return None;
        }
        let derivations = &mut Derivations::take(search, own, ends);
        if let Some(full) = full {
            return Some(self.explain(derivations, full));
        }
        let threats = semis.into_iter().map(|semi| self.explain(derivations, semi)).collect();
        self.answer_every_move(search, placement, board, threats, depth)
    }

    fn answer_every_move(
        &mut self,
        search: &mut Connections<N>,
        placement: &Placement<N>,
        board: &Board<N>,
        mut threats: Vec<FactId>,
        depth: usize,
    ) -> Option<FactId> {
        loop {
            let after = match self.unite(board, &threats) {
                Ok(id) => return Some(id),
                Err(unanswered) => board.after(unanswered.first()?),
            };
            let mut replies = after.empty(self.geometry()).into_iter();
            let holds = |reply| self.hold(search, placement, &after.after(reply), depth - 1);
            threats.push(replies.find_map(holds)?);
        }
    }
}
