//! The policy and value heads. Their sums are whole numbers or run in a fixed order, so that every
//! instruction set gives the same bits.

use super::kernels::{GROUP, Grid, Lane};
use super::pooling::Pooling;

pub(super) struct Heads {
    /// A 1x1 convolution.
    pub policy_weights: Vec<i16>,
    pub policy_scale: f32,
    pub hidden: Pooling,
    pub hidden_biases: Vec<f32>,
    pub value_weights: Vec<f32>,
    pub value_bias: f32,
}

impl Heads {
    /// Sets `sums` to each cell's weighted channels, and returns the logit of the mover's win.
    #[inline(always)]
    pub fn apply(&self, grid: &Grid, trunk: &[Lane], sums: &mut [i32], hidden: &mut [f32]) -> f32 {
        sums.fill(0);
        for (plane, weights) in trunk.chunks(grid.area()).zip(self.policy_weights.as_chunks().0) {
            for (row, sums) in grid.rows(plane).zip(sums.chunks_mut(grid.width)) {
                row.iter().zip(sums).for_each(|(cell, sum)| *sum += dot(cell, weights));
            }
        }

        hidden.copy_from_slice(&self.hidden_biases);
        self.hidden.add_to(hidden, grid, trunk);
        let units = hidden.iter().zip(&self.value_weights);
        units.map(|(unit, weight)| unit.max(0.0) * weight).sum::<f32>() + self.value_bias
    }
}

#[inline(always)]
fn dot(cell: &Lane, weights: &[i16; GROUP]) -> i32 {
    cell.iter().zip(weights).map(|(&channel, &weight)| i32::from(channel) * i32::from(weight)).sum()
}
