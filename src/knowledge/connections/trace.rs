//! Why each connection holds, kept by the searches that a certificate is made from.

use std::collections::HashMap;

use super::{Connections, EndId, NO_END};
use crate::board::Bits;
use crate::knowledge::learned::LearnedTemplate;
use crate::knowledge::templates::Placement;

/// A connection. No search finds the same one twice.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::knowledge) struct Found<const N: usize> {
    /// The lower first.
    pub ends: [EndId; 2],
    pub carrier: Bits<N>,
    is_semi: bool,
}

impl<const N: usize> Found<N> {
    pub(super) fn new([x, y]: [EndId; 2], carrier: Bits<N>, is_semi: bool) -> Self {
        Found { ends: [x.min(y), x.max(y)], carrier, is_semi }
    }
}

pub(in crate::knowledge) enum Reason<const N: usize> {
    And { middle: EndId, links: [Found<N>; 2] },
    Or(Vec<Found<N>>),
    Template(Placement<N>),
    Learned { template: LearnedTemplate<N>, first_end: EndId },
}

impl<const N: usize> Connections<N> {
    pub(in crate::knowledge) fn traced() -> Self {
        Connections { trace: Some(Vec::new()), ..Connections::new() }
    }

    #[inline]
    pub(super) fn note(&mut self, step: impl FnOnce() -> (Found<N>, Reason<N>)) {
        if let Some(trace) = &mut self.trace {
            trace.push(step());
        }
    }

    pub(in crate::knowledge) fn take_trace(&mut self) -> HashMap<Found<N>, Reason<N>> {
        self.trace.as_mut().map(|trace| trace.drain(..).collect()).unwrap_or_default()
    }

    pub(in crate::knowledge) fn cells_of_ends(&self) -> Vec<Bits<N>> {
        let mut cells = vec![Bits::EMPTY; self.ends.len()];
        let numbered = self.end_of_cell.iter().enumerate().filter(|&(_, &end)| end != NO_END);
        numbered.for_each(|(cell, &end)| cells[usize::from(end)].insert(cell));
        cells
    }

    /// The smallest full between the edges, and their semis, the smallest first.
    pub(in crate::knowledge) fn winning_connections(&self) -> (Option<Found<N>>, Vec<Found<N>>) {
        let full = self.winning_fulls().iter().min_by_key(|carrier| carrier.len());
        let semis = self.winning_semis().iter().map(|semi| Found::new([0, 1], semi.carrier, true));
        let mut semis: Vec<_> = semis.collect();
        semis.sort_by_key(|semi| semi.carrier.len());
        (full.map(|&carrier| Found::new([0, 1], carrier, false)), semis)
    }
}
