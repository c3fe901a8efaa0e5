//! Plain Rust: the definition that the other kernels must match, and the fallback.

use std::array::from_fn;

use super::{ChannelGroup, GROUP, Job, MAX_ACTIVATION, Simd, WeightTile};

#[derive(Clone, Copy)]
pub struct Scalar;

impl Simd for Scalar {
    type Sums = [i32; GROUP];
    /// By input, so that the compiler can vectorise across the outputs.
    type Weights = [[i16; GROUP]; 4];
    const CELLS: usize = 5;
    const GROUPS: usize = 1;

    #[inline]
    fn start(self, biases: &[i32; GROUP]) -> Self::Sums {
        *biases
    }

    #[inline]
    fn load(self, weights: &WeightTile) -> Self::Weights {
        from_fn(|input| from_fn(|output| weights.0[output][input].into()))
    }

    #[inline]
    fn multiply_add(
        self,
        sums: Self::Sums,
        activations: [u8; 4],
        weights: Self::Weights,
    ) -> Self::Sums {
        from_fn(|output| {
            let products = (0..4)
                .map(|input| i32::from(i16::from(activations[input]) * weights[input][output]));
            products.fold(sums[output], i32::wrapping_add)
        })
    }

    fn half_sum_and_difference(self, one: Self::Sums, other: Self::Sums) -> [Self::Sums; 2] {
        [from_fn(|it| (one[it] + other[it]) / 2), from_fn(|it| (one[it] - other[it]) / 2)]
    }

    #[inline]
    fn finish(
        self,
        sums: Self::Sums,
        scales: &[f32; GROUP],
        residual: &ChannelGroup,
    ) -> ChannelGroup {
        from_fn(|channel| {
            let scaled = (sums[channel] as f32 * scales[channel]).round_ties_even() as i32;
            (scaled + i32::from(residual[channel])).clamp(0, MAX_ACTIVATION.into()) as u8
        })
    }

    fn run<J: Job>(self, job: J) -> J::Result {
        job.run(self)
    }
}
