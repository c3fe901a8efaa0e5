//! The steps behind a connection that H-search has found.
//!
//! A fact's carrier may come out smaller than its connection's, and never larger.

use std::collections::HashMap;

use super::facts::Fact;
use super::{Arguer, FactId};
use crate::board::{Bits, Board};
use crate::certificate::Rule;
use crate::knowledge::connections::{Connections, EndId, Found, Reason};
use crate::knowledge::learned::{Anchor, LearnedTemplate};

/// What is left of one search once the next has begun.
pub(super) struct Derivations<const N: usize> {
    own: Bits<N>,
    /// For each end the vertex that stands for it, and its cells.
    ends: Vec<(u16, Bits<N>)>,
    reasons: HashMap<Found<N>, Reason<N>>,
    explained: HashMap<Found<N>, FactId>,
}

impl<const N: usize> Derivations<N> {
    /// `first_ends` are the vertices of the two that the search was between.
    pub fn take(search: &mut Connections<N>, own: Bits<N>, first_ends: [u16; 2]) -> Self {
        let cells = search.cells_of_ends();
        let vertex =
            |end: usize| first_ends.get(end).copied().or(cells[end].first().map(|it| it as u16));
        let ends =
            (0..cells.len()).map(|end| (vertex(end).unwrap_or_default(), cells[end])).collect();
        Derivations { own, ends, reasons: search.take_trace(), explained: HashMap::new() }
    }

    fn cells(&self, end: EndId) -> Bits<N> {
        self.ends[usize::from(end)].1
    }
}

impl<const N: usize> Arguer<N> {
    /// A semi's fact has its key among the stones.
    pub(super) fn explain(&mut self, search: &mut Derivations<N>, found: Found<N>) -> FactId {
        if let Some(&id) = search.explained.get(&found) {
            return id;
        }
        let ends = found.ends.map(|end| search.ends[usize::from(end)].0);
        let mut stones = search.cells(found.ends[0]) | search.cells(found.ends[1]);
        let own = search.own | stones;
        let id = match search.reasons.remove(&found).expect("a connection has its reason") {
            Reason::And { middle, links } => {
                stones |= search.cells(middle);
                // Adjacent ends have no reason, and need none.
                let has_reason = |search: &Derivations<N>, link| {
                    search.reasons.contains_key(&link) || search.explained.contains_key(&link)
                };
                let explain = |link| has_reason(search, link).then(|| self.explain(search, link));
                let links: Vec<FactId> = links.into_iter().filter_map(explain).collect();
                self.join(ends, stones, &links, own | stones, found.carrier)
            }
            Reason::Or(semis) => {
                let cases: Vec<FactId> =
                    semis.iter().map(|&semi| self.explain(search, semi)).collect();
                self.split(own, &cases, found.carrier)
                    .expect("the semis share captured cells alone")
            }
            Reason::Template(placement) => {
                let template = self.template(&placement);
                self.join(ends, stones, &[template], own, found.carrier)
            }
            Reason::Learned { template, first_end } => {
                let ends = if first_end == found.ends[0] { ends } else { [ends[1], ends[0]] };
                self.part(&template, ends, stones | template.stones | template.cells & own)
            }
        };
        search.explained.insert(found, id);
        id
    }

    /// Where the links overlap, the cells are captured or dead, given `own` and `room`.
    pub(super) fn join(
        &mut self,
        ends: [u16; 2],
        mut stones: Bits<N>,
        links: &[FactId],
        own: Bits<N>,
        room: Bits<N>,
    ) -> FactId {
        let (mut carrier, mut shared, mut premises) = (Bits::EMPTY, Bits::EMPTY, Vec::new());
        for &id in links {
            let link = self.facts.get(id);
            stones |= link.stones | link.carrier & own;
            shared |= (carrier & link.carrier) - own;
            carrier |= link.carrier;
            premises.extend(Some(id).filter(|_| !link.carrier.is_empty()));
        }
        let id = self.facts.add(Fact::new(ends, stones | shared, carrier), Rule::Join, &premises);
        if shared.is_empty() {
            return id;
        }
        let (filled, filling): (Board<N>, _) = self.fill_room(own, room);
        self.unfill(id, &filled, &filling)
    }

    /// `ends` are in the order of the template's.
    fn part(&mut self, template: &LearnedTemplate<N>, ends: [u16; 2], stones: Bits<N>) -> FactId {
        let whole = if template.is_turned { self.turned(template.source) } else { template.source };
        let edges = self.edges();
        let mut gates = template.ends.map(|Anchor { stones, edge }| {
            let edge = edge.map(|edge| usize::from(edges[usize::from(edge)]));
            stones.into_iter().chain(edge).collect()
        });
        if ends[0] > ends[1] {
            gates.reverse();
        }
        self.facts.add(Fact::new(ends, stones, template.cells), Rule::Part(gates), &[whole])
    }
}
