//! The connections as a network of resistors between the edges (Shannon; Anshelevich, 2002).
//!
//! The current through an empty cell tells how much the colour's best ways depend on it. This
//! proves nothing, and only orders moves.

use std::ops::Range;

use super::{Connections, EndId};

/// The conductances of full connections. That of one between two empty cells is 1.
const BETWEEN_GROUPS: f32 = 30.0;
const TO_A_GROUP: f32 = 4.0;

/// Ties every end to the second edge, so that one which is cut off still has a voltage.
const LEAK: f32 = 1e-4;

/// Scratch space for measuring currents.
#[derive(Default)]
pub(crate) struct Circuit {
    wires: Vec<([usize; 2], f32)>,
    /// The lower triangle of the conductances between ends, a row for each.
    matrix: Vec<f32>,
    voltages: Vec<f32>,
}

impl Circuit {
    /// Adds to `currents`, by cell, the flow at one volt.
    pub fn measure<const N: usize>(&mut self, found: &Connections<N>, currents: &mut [f32]) {
        self.wire(found);
        self.find_voltages(found.ends.len());
        for &([x, y], conductance) in &self.wires {
            let flow = conductance * (self.voltages[x] - self.voltages[y]).abs();
            for end in [x, y] {
                if end >= usize::from(found.first_vacant) {
                    let cell = usize::from(found.ends[end].cell);
                    currents[if found.is_turned { currents.len() - 1 - cell } else { cell }] +=
                        flow;
                }
            }
        }
    }

    fn wire<const N: usize>(&mut self, found: &Connections<N>) {
        let conductance = |ends: [EndId; 2]| {
            [BETWEEN_GROUPS, TO_A_GROUP, 1.0]
                [ends.iter().filter(|&&end| end >= found.first_vacant).count()]
        };
        self.wires.clear();
        self.matrix.clear();
        self.matrix.resize(row(found.ends.len()).start, 0.0);
        for (from, end) in (0..).zip(&found.ends).skip(2) {
            let star = &mut self.matrix[row(from.into())];
            for link in end.links.iter().flat_map(|&list| found.links.get(list)) {
                if let Some(ray @ 0.0) = star.get_mut(usize::from(link.to)) {
                    *ray = conductance([from, link.to]);
                    self.wires.push(([from, link.to].map(usize::from), *ray));
                }
            }
        }
    }

    /// Takes out the ends one by one, last first, each replaced by wires between its neighbours.
    /// Then each voltage is the weighted mean of the voltages before it.
    fn find_voltages(&mut self, ends: usize) {
        for end in (2..ends).rev() {
            let (earlier, star) = self.matrix[..row(end).end].split_at_mut(row(end).start);
            star[1] += LEAK;
            let scale = star.iter().sum::<f32>().recip();
            for (other, &conductance) in star.iter().enumerate().skip(2) {
                if conductance > LEAK {
                    let share = conductance * scale;
                    for (mesh, &ray) in earlier[row(other)].iter_mut().zip(&*star) {
                        *mesh += share * ray;
                    }
                }
            }
            star.iter_mut().for_each(|ray| *ray *= scale);
        }
        self.voltages.clear();
        self.voltages.extend([1.0, 0.0]);
        for end in 2..ends {
            let weighted = self.matrix[row(end)].iter().zip(&self.voltages);
            self.voltages.push(weighted.map(|(weight, voltage)| weight * voltage).sum());
        }
    }
}

/// Where an end's conductances lie in the matrix.
fn row(end: usize) -> Range<usize> {
    end * (end - 1) / 2..end * (end + 1) / 2
}
