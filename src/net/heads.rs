//! The policy and value heads. Their sums are whole numbers or run in a fixed order, so that every
//! instruction set gives the same bits.

use super::kernels::{ChannelGroup, GROUP, Grid, MAX_ACTIVATION};

/// The activation that the trainer sees where the engine has [`MAX_ACTIVATION`].
const ACTIVATION_RANGE: f32 = 6.0;

pub(super) struct Heads {
    /// A 1x1 convolution.
    pub policy_weights: Vec<i16>,
    pub policy_scale: f32,
    /// For the mean of each channel and then its maximum, a row with a weight for each hidden unit.
    pub hidden_weights: Vec<f32>,
    pub hidden_biases: Vec<f32>,
    pub value_weights: Vec<f32>,
    pub value_bias: f32,
}

impl Heads {
    /// Adds each cell's weighted channels to `sums`, and returns the logit of the mover's win.
    #[inline(always)]
    pub fn apply(
        &self,
        grid: &Grid,
        trunk: &[ChannelGroup],
        sums: &mut [i32],
        hidden: &mut [f32],
    ) -> f32 {
        let unit = ACTIVATION_RANGE / f32::from(MAX_ACTIVATION);
        let (mean_weights, max_weights) =
            self.hidden_weights.split_at(self.hidden_weights.len() / 2);
        hidden.copy_from_slice(&self.hidden_biases);
        sums.fill(0);

        for (group, (plane, weights)) in
            trunk.chunks(grid.area()).zip(self.policy_weights.as_chunks::<GROUP>().0).enumerate()
        {
            let (mut totals, mut maxima) = ([0u32; GROUP], [0u8; GROUP]);
            for (row, sums) in grid.rows(plane).zip(sums.chunks_mut(grid.width)) {
                for (cell, sum) in row.iter().zip(sums) {
                    *sum += dot(cell, weights);
                    totals =
                        std::array::from_fn(|channel| totals[channel] + u32::from(cell[channel]));
                    maxima = std::array::from_fn(|channel| maxima[channel].max(cell[channel]));
                    // Or the compiler vectorises across cells, at a third of the speed.
                    std::hint::black_box(());
                }
            }
            for channel in 0..GROUP {
                let mean = totals[channel] as f32 * (unit / sums.len() as f32);
                let max = f32::from(maxima[channel]) * unit;
                let row = (group * GROUP + channel) * hidden.len();
                for ((sum, by_mean), by_max) in
                    hidden.iter_mut().zip(&mean_weights[row..]).zip(&max_weights[row..])
                {
                    *sum += mean * by_mean + max * by_max;
                }
            }
        }
        hidden
            .iter()
            .zip(&self.value_weights)
            .map(|(unit, weight)| unit.max(0.0) * weight)
            .sum::<f32>()
            + self.value_bias
    }
}

#[inline(always)]
fn dot(cell: &ChannelGroup, weights: &[i16; GROUP]) -> i32 {
    cell.iter().zip(weights).map(|(&channel, &weight)| i32::from(channel) * i32::from(weight)).sum()
}
