//! One layer, and the choice of a way to apply it.

use std::sync::OnceLock;

use super::row_pairs::RowPairs;
use super::runs::{Outputs, RunWork, for_each_run, start_run};
use super::weights::{Term, Weights};
use super::{ChannelGroup, GROUP, Grid, MAX_ACTIVATION, Simd};

/// The row and column steps to a cell's neighbours and to itself, in the order of the weights.
pub(in crate::net) const TAPS: [(isize, isize); 7] =
    [(-1, 0), (-1, 1), (0, -1), (0, 0), (0, 1), (1, -1), (1, 0)];

const MAX_BIAS: i32 = 1 << 26;

pub(in crate::net) struct Convolution {
    weights: Weights<{ TAPS.len() }>,
    /// Made when a kernel first asks, since most cannot use it.
    row_pairs: OnceLock<Option<RowPairs>>,
    biases: Vec<i32>,
    scales: Vec<f32>,
    has_16_bit_sums: bool,
}

impl Convolution {
    /// Takes weights by output, tap and input. `None` if a scaled sum could overflow 32 bits, where
    /// the instruction sets would disagree.
    pub fn new(weights: &[i8], biases: Vec<i32>, scales: Vec<f32>) -> Option<Convolution> {
        if biases.iter().any(|bias| !(-MAX_BIAS..=MAX_BIAS).contains(bias))
            || scales.iter().any(|scale| scale.abs() > 16.0)
        {
            return None;
        }
        let weights = Weights::new(weights, biases.len());
        let has_16_bit_sums = weights.terms.iter().all(sums_fit_16_bits);
        Some(Convolution { weights, row_pairs: OnceLock::new(), biases, scales, has_16_bit_sums })
    }

    /// Whether AVX2 may keep this layer's sums over one group of inputs in 16 bits.
    pub fn has_16_bit_sums(&self) -> bool {
        self.has_16_bit_sums
    }

    pub fn weight_count(&self) -> usize {
        size_of_val(self.weights.terms.as_slice())
    }

    fn row_pairs(&self) -> Option<&RowPairs> {
        self.row_pairs
            .get_or_init(|| RowPairs::new(&self.weights, self.biases.as_chunks().0))
            .as_ref()
    }

    /// With `residual`, what `output` holds is added before the activation is clamped.
    pub fn apply<S: Simd>(
        &self,
        simd: S,
        grid: &Grid,
        input: &[ChannelGroup],
        output: &mut [ChannelGroup],
        residual: bool,
        scratch: &mut Vec<ChannelGroup>,
    ) {
        let scales = self.scales.as_chunks().0;
        let mut outputs = Outputs { planes: output, plane_length: grid.area(), scales, residual };
        if const { S::TAKES_WHOLE_BYTES }
            && RowPairs::suits(grid)
            && let Some(row_pairs) = self.row_pairs()
        {
            row_pairs.apply(simd, grid, input, &mut outputs, scratch);
        } else {
            let mut rows = SingleRows { layer: self, grid, input, outputs };
            for_each_run(simd, grid.width, scales.len(), &mut rows);
        }
    }
}

/// Whether each half of a sum over one group of inputs fits, whatever the activations.
/// A half has the first two of every four inputs, or the last two.
fn sums_fit_16_bits(tiles: &[Term; TAPS.len()]) -> bool {
    let fits = |output: usize, half: usize| {
        let pairs = tiles.as_flattened().iter().map(|tile| &tile.0[output][2 * half..][..2]);
        let products = pairs.flatten().map(|&weight| i32::from(weight) * i32::from(MAX_ACTIVATION));
        let (least, most) =
            products.fold((0, 0), |(least, most), term| (least + term.min(0), most + term.max(0)));
        i16::try_from(least).is_ok() && i16::try_from(most).is_ok()
    };
    (0..GROUP).all(|output| fits(output, 0) && fits(output, 1))
}

/// The plain way, with a product for each tap.
struct SingleRows<'a> {
    layer: &'a Convolution,
    grid: &'a Grid,
    input: &'a [ChannelGroup],
    outputs: Outputs<'a>,
}

impl RunWork for SingleRows<'_> {
    #[inline(always)]
    fn run<S: Simd, const CELLS: usize, const GROUPS: usize>(
        &mut self,
        simd: S,
        group: usize,
        column: usize,
    ) {
        let SingleRows { layer, grid, input, .. } = *self;
        let (stride, biases) = (grid.stride(), &layer.biases.as_chunks().0[group..]);
        let taps = TAPS.map(|(row, column)| (row + 1) as usize * stride + (column + 1) as usize);
        for row in 0..grid.height {
            let corner = row * stride + column;
            let sums = start_run::<S, CELLS, GROUPS>(simd, biases);
            let sums =
                layer.weights.add_products(simd, sums, group, &input[corner..], grid.area(), taps);
            self.outputs.finish_run(simd, &sums, group, corner + stride + 1);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::array::from_fn;

    use rand::{RngExt, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::super::scalar::Scalar;
    use super::*;

    #[test]
    fn two_rows_at_once_equal_single_rows() {
        let random = &mut Xoshiro256PlusPlus::seed_from_u64(1);
        for (width, height) in [(2, 1), (3, 2), (5, 3), (6, 6), (15, 5)] {
            let (grid, channels) = (Grid { width, height }, 2 * GROUP);
            // Three of these are the most that a byte holds.
            let weights: Vec<i8> = (0..channels * TAPS.len() * channels)
                .map(|_| [-42, 42, random.random_range(-42..42)][random.random_range(0..3)])
                .collect();
            let biases = (0..channels).map(|_| random.random_range(-9999..9999)).collect();
            let layer = Convolution::new(&weights, biases, vec![0.001; channels]).unwrap();
            let mut activation =
                |_| [0, 127, random.random_range(0..127)][random.random_range(0..3)];
            let input: Vec<_> = (0..2 * grid.area()).map(|_| from_fn(&mut activation)).collect();

            let (mut single, mut paired) = (input.clone(), input.clone());
            layer.apply(Scalar, &grid, &input, &mut single, true, &mut Vec::new());
            let (scales, plane_length) = (layer.scales.as_chunks().0, grid.area());
            let outputs =
                &mut Outputs { planes: &mut paired, plane_length, scales, residual: true };
            layer.row_pairs().unwrap().apply(Scalar, &grid, &input, outputs, &mut Vec::new());
            assert_ne!(single, input);
            assert_eq!(paired, single, "{width}x{height}");
        }
    }

    #[test]
    fn weights_whose_sums_overflow_a_byte_go_a_row_at_a_time() {
        let has_row_pairs = |weight| {
            let weights = [weight; GROUP * TAPS.len() * GROUP];
            let layer = Convolution::new(&weights, vec![0; GROUP], vec![1.0; GROUP]).unwrap();
            layer.row_pairs().is_some()
        };
        assert_eq!([-43, -42, 42, 43].map(has_row_pairs), [false, true, true, false]);
    }
}
