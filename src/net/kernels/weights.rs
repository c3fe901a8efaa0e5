//! Weights in the order of the loop that multiplies by them, and that loop.
//!
//! A run of cells in one row keeps its sums in registers while the weights pass by.

use std::hint::black_box;

use super::{ChannelGroup, GROUP, Simd, WeightTile};

/// A tile takes four inputs, so a group of inputs has this many.
const QUADS: usize = GROUP / 4;

/// One term's weights between a group of inputs and a group of outputs.
pub(super) type Term = [WeightTile; QUADS];

/// The weights of a sum that reads each input channel in `TERMS` places.
pub(super) struct Weights<const TERMS: usize> {
    pub input_groups: usize,
    /// By output group, then by input group.
    pub terms: Vec<[Term; TERMS]>,
}

impl<const TERMS: usize> Weights<TERMS> {
    /// Takes weights by output, term and input.
    pub fn new(weights: &[i8], outputs: usize) -> Self {
        let input_groups = weights.len() / outputs / TERMS / GROUP;
        let mut terms = vec![[Term::default(); TERMS]; outputs / GROUP * input_groups];
        for (row, weights) in weights.as_chunks().0.chunks(input_groups * QUADS).enumerate() {
            let (output, term) = (row / TERMS, row % TERMS);
            for (quad, &four) in weights.iter().enumerate() {
                let tiles = &mut terms[output / GROUP * input_groups + quad / QUADS][term];
                tiles[quad % QUADS].0[output % GROUP] = four;
            }
        }
        Weights { input_groups, terms }
    }

    /// Adds the products for some cells, and for the output groups from `first_group` on. A term's
    /// cells lie at its place in each plane of `input`.
    #[inline(always)]
    #[allow(
        clippy::needless_range_loop,
        reason = "plain loops over constants unroll into registers"
    )]
    pub fn add_products<S: Simd, const CELLS: usize, const GROUPS: usize>(
        &self,
        simd: S,
        mut sums: [[S::Sums; CELLS]; GROUPS],
        first_group: usize,
        input: &[ChannelGroup],
        plane_length: usize,
        places: [usize; TERMS],
    ) -> [[S::Sums; CELLS]; GROUPS] {
        let weights = &self.terms[first_group * self.input_groups..];
        // For WebAssembly the compiler puts the loads of an unrolled loop first, and they spill.
        let quads = if cfg!(target_family = "wasm") { black_box(QUADS).min(QUADS) } else { QUADS };
        for input_group in 0..self.input_groups {
            let mut parts = sums;
            for group in 0..GROUPS {
                for cell in 0..CELLS {
                    parts[group][cell] = simd.open(sums[group][cell]);
                }
            }
            for term in 0..TERMS {
                let cells = &input[input_group * plane_length + places[term]..][..CELLS];
                for quad in 0..quads {
                    let mut tiles = [simd.load(&weights[input_group][term][quad]); GROUPS];
                    for group in 1..GROUPS {
                        tiles[group] = simd
                            .load(&weights[group * self.input_groups + input_group][term][quad]);
                    }
                    for cell in 0..CELLS {
                        let activations = cells[cell].as_chunks().0[quad];
                        for group in 0..GROUPS {
                            parts[group][cell] =
                                simd.multiply_add(parts[group][cell], activations, tiles[group]);
                        }
                    }
                }
            }
            for group in 0..GROUPS {
                for cell in 0..CELLS {
                    sums[group][cell] = simd.close(sums[group][cell], parts[group][cell]);
                }
            }
        }
        sums
    }
}
