//! Global pooling: a linear layer on each channel's mean and maximum over the board.

use std::array::from_fn;

use super::kernels::{GROUP, Grid, Lane, MAX_ACTIVATION};

/// What the trainer sees for one step of an activation.
const UNIT: f32 = 6.0 / MAX_ACTIVATION as f32;
/// The activations of this many cells fit a sum of 16 bits.
const RUN: usize = 512;

/// For the mean of each channel and then its maximum, a row with a weight for each output.
pub(super) struct Pooling(pub Vec<f32>);

impl Pooling {
    /// The sums run in a fixed order, so that every instruction set gives the same bits.
    #[inline(always)]
    pub fn add_to(&self, outputs: &mut [f32], grid: &Grid, trunk: &[Lane]) {
        let (mean_weights, max_weights) = self.0.split_at(self.0.len() / 2);
        for (group, plane) in trunk.chunks(grid.area()).enumerate() {
            // The ring is all zeros, and changes neither.
            let (mut totals, mut maxima) = ([0u32; GROUP], [0u8; GROUP]);
            for run in plane.chunks(RUN) {
                let mut sums = [0u16; GROUP];
                for cell in run {
                    sums = from_fn(|channel| sums[channel] + u16::from(cell[channel]));
                    maxima = from_fn(|channel| maxima[channel].max(cell[channel]));
                }
                totals = from_fn(|channel| totals[channel] + u32::from(sums[channel]));
            }
            for channel in 0..GROUP {
                let mean = totals[channel] as f32 * (UNIT / grid.cells() as f32);
                let max = f32::from(maxima[channel]) * UNIT;
                let row = (group * GROUP + channel) * outputs.len();
                let weights = mean_weights[row..].iter().zip(&max_weights[row..]);
                for (sum, (by_mean, by_max)) in outputs.iter_mut().zip(weights) {
                    *sum += mean * by_mean + max * by_max;
                }
            }
        }
    }
}
