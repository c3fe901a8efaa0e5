//! The facts that are proven so far, each with its step.

use std::collections::HashMap;

use crate::board::Bits;
use crate::certificate::{Rule, Writer};

pub(crate) type FactId = u32;

/// See docs/certificates.md. An end is a cell, or the area plus the number of an edge.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Fact<const N: usize> {
    pub ends: [u16; 2],
    pub stones: Bits<N>,
    pub carrier: Bits<N>,
}

impl<const N: usize> Fact<N> {
    pub fn new([x, y]: [u16; 2], stones: Bits<N>, room: Bits<N>) -> Self {
        Fact { ends: [x.min(y), x.max(y)], stones, carrier: room - stones }
    }

    pub fn cells(self) -> Bits<N> {
        self.stones | self.carrier
    }
}

struct Step<const N: usize> {
    fact: Fact<N>,
    rule: Rule<Vec<usize>>,
    premises: Box<[FactId]>,
}

#[derive(Default)]
pub(super) struct Facts<const N: usize> {
    steps: Vec<Step<N>>,
    known: HashMap<Fact<N>, FactId>,
}

impl<const N: usize> Facts<N> {
    pub fn get(&self, id: FactId) -> Fact<N> {
        self.steps[id as usize].fact
    }

    pub fn add(&mut self, fact: Fact<N>, rule: Rule<Vec<usize>>, premises: &[FactId]) -> FactId {
        *self.known.entry(fact).or_insert_with(|| {
            self.steps.push(Step { fact, rule, premises: premises.into() });
            self.steps.len() as FactId - 1
        })
    }

    /// Writes the steps that `last` rests on.
    pub fn write(&self, last: FactId, writer: &mut Writer) {
        let steps = &self.steps[..=last as usize];
        let mut is_used = vec![false; steps.len()];
        is_used[last as usize] = true;
        for (id, step) in steps.iter().enumerate().rev() {
            if is_used[id] {
                step.premises.iter().for_each(|&premise| is_used[premise as usize] = true);
            }
        }
        let mut numbers = vec![0; steps.len()];
        for (number, (id, step)) in
            (1..).zip(steps.iter().enumerate().filter(|&(id, _)| is_used[id]))
        {
            numbers[id] = number;
            let premises: Vec<u32> = step.premises.iter().map(|&id| numbers[id as usize]).collect();
            let Fact { ends, stones, carrier } = step.fact;
            writer.step(ends.map(usize::from), [stones, carrier], &step.rule, &premises);
        }
    }
}
