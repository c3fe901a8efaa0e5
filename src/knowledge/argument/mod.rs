//! The knowledge again, with every finding argued in the steps of a certificate.
//!
//! It proves things for one colour, the winner. A *threat* is a fact that lacks one stone at most.

mod derivation;
mod facts;
mod filling;
mod lemmas;

use std::collections::HashMap;
use std::sync::atomic::AtomicBool;

use super::connections::{Circuit, Connections, Effort, Found, Goal};
use super::half_turn;
use super::rings::Patterns;
use super::templates::Placement;
use crate::board::{Bits, Board, Geometry};
use crate::certificate::{Rule, Writer};
use crate::game::{Color, Position};
use derivation::Derivations;
pub(crate) use facts::FactId;
use facts::{Fact, Facts};

static NO_STOP: AtomicBool = AtomicBool::new(false);
const LONG: Effort = Effort::new(1_000_000, 12, 8_000_000, &NO_STOP);
const SHORT: Effort = Effort { span: 1, ..LONG };

pub(crate) struct Arguer<const N: usize> {
    pub patterns: Patterns<N>,
    winner: Color,
    facts: Facts<N>,
    connections: Connections<N>,
    templates: HashMap<Placement<N>, FactId>,
}

impl<const N: usize> Arguer<N> {
    pub fn new(geometry: Geometry<N>, winner: Color) -> Self {
        let (facts, connections, templates) =
            (Facts::default(), Connections::traced(), HashMap::new());
        Arguer { patterns: Patterns::new(geometry), winner, facts, connections, templates }
    }

    pub fn certificate(&self, position: &Position, last: FactId) -> Vec<u8> {
        let mut writer = Writer::new(position, self.winner);
        self.facts.write(last, &mut writer);
        writer.finish()
    }

    /// The winner's chain or connection between the edges, if it wins a filled board. Otherwise,
    /// where the loser is to move, the threats.
    pub fn connect(&mut self, board: &Board<N>) -> Result<FactId, Vec<FactId>> {
        let (own, edges) = (board.stones[self.winner], self.geometry().edges[self.winner]);
        let chain = self.geometry().flood(edges[0], own);
        if chain.intersects(edges[1]) {
            return Ok(self.join(self.edges(), chain, &[], own, Bits::EMPTY));
        }
        let is_moving = board.to_move == self.winner;
        let (goal, effort) = if is_moving { (Goal::Semi, SHORT) } else { (Goal::Full, LONG) };
        self.connections.search(&self.patterns, board, self.winner, goal, effort);
        let (full, mut semis) = self.connections.winning_connections();
        let win = full.or(semis.first().copied().filter(|_| is_moving));
        if win.is_none() && semis.is_empty() {
            return Err(Vec::new());
        }
        let ends = self.edges();
        let search = &mut Derivations::take(&mut self.connections, own, ends);
        let mut explain = |found| {
            let id = self.explain(search, found);
            self.tighten(id)
        };
        if let Some(win) = win {
            return Ok(explain(win));
        }
        let mut mustplay = Bits([u64::MAX; N]);
        semis.retain(|Found { carrier, .. }| {
            let narrows = !mustplay.is_subset(*carrier);
            mustplay &= *carrier;
            narrows
        });
        Err(semis.into_iter().map(explain).collect())
    }

    /// By cell, how much the connections of the last [`Arguer::connect`] depend on it.
    pub fn currents(&self) -> Vec<f32> {
        let mut currents = vec![0.0; self.geometry().size.area()];
        Circuit::default().measure(&self.connections, &mut currents);
        currents
    }

    /// The fact that the threats answer every move, or else the moves that they do not.
    pub fn unite(&mut self, board: &Board<N>, threats: &[FactId]) -> Result<FactId, Bits<N>> {
        let (own, empty) = (board.stones[self.winner], board.empty(self.geometry()));
        let choices = self.patterns.choices(board);
        let (mut mustplay, mut union, mut cases) = (empty, Bits::EMPTY, Vec::new());
        let mut outcome = Err(empty);
        while outcome.is_err() {
            let open = mustplay - choices.vulnerable;
            let areas = threats.iter().map(|&id| (id, self.facts.get(id).cells() & empty));
            let helpful = areas.filter(|&(_, area)| cases.is_empty() || !open.is_subset(area));
            let price = |&(_, area): &(_, Bits<N>)| {
                ((area - union).len() * 256 + 128) * 16 / (16 * (open - area).len() + 1)
            };
            let Some((id, area)) = helpful.min_by_key(price) else { break };
            (mustplay, union) = (mustplay & area, union | area);
            cases.push(id);
            outcome =
                self.split(own, &cases, self.patterns.with_killers(&choices, mustplay, union));
        }
        outcome
            .map_err(|open| Some(open & choices.moves).filter(|it| !it.is_empty()).unwrap_or(open))
    }

    /// Tightens a fact that the loser cannot break, and keeps its parts for later searches.
    pub fn learn(&mut self, id: FactId) -> FactId {
        let id = self.tighten(id);
        let Fact { stones, carrier, .. } = self.facts.get(id);
        let board = self.board_of(stones, carrier);
        self.connections.learned.learn(&self.patterns.geometry, &board, self.winner, carrier, id);
        id
    }

    /// The half turn of a fact about the edges.
    pub fn turned(&mut self, id: FactId) -> FactId {
        let fact = self.facts.get(id);
        let [stones, carrier] =
            [fact.stones, fact.carrier].map(|it| half_turn(self.geometry(), it));
        self.facts.add(Fact { stones, carrier, ..fact }, Rule::Turn, &[id])
    }

    /// The moves that meet every case must be filled or vulnerable, given `own` and `room`. The
    /// error has those that are not.
    fn split(&mut self, own: Bits<N>, cases: &[FactId], room: Bits<N>) -> Result<FactId, Bits<N>> {
        let ends = self.facts.get(cases[0]).ends;
        let (mut shared, mut cells) = (room - own, Bits::EMPTY);
        for case in cases.iter().map(|&id| self.facts.get(id).cells()) {
            (shared, cells) = (shared & case, cells | case);
        }
        if shared.is_empty() {
            return Ok(self.facts.add(Fact::new(ends, cells & own, cells), Rule::Split, cases));
        }
        let (filled, filling) = self.fill_room(own, room);
        let (taken, choices) = (filled.stones[self.winner], self.patterns.choices(&filled));
        let left = shared - taken;
        if !left.is_subset(choices.vulnerable) {
            return Err(left - choices.vulnerable);
        }
        let stones = cells & own | (shared | self.geometry().spread(left)) & taken;
        let fact = Fact::new(ends, stones, self.patterns.with_killers(&choices, left, cells));
        let id = self.facts.add(fact, Rule::Split, cases);
        Ok(self.unfill(id, &filled, &filling))
    }

    fn geometry(&self) -> &Geometry<N> {
        &self.patterns.geometry
    }

    fn edges(&self) -> [u16; 2] {
        [0, 1].map(|edge| self.geometry().size.area() as u16 + edge)
    }

    /// The loser has every other cell, and is to move.
    fn board_of(&self, own: Bits<N>, room: Bits<N>) -> Board<N> {
        let mut board = Board { stones: Default::default(), to_move: self.winner.opponent() };
        board.stones[self.winner] = own;
        board.stones[board.to_move] = self.geometry().all - own - room;
        board
    }
}
