//! One layer, and the loop that applies it.
//!
//! Activations lie in planes, one for each group of channels, and a plane covers the board and a
//! ring round it. A run of cells in one row keeps its sums in registers while the weights pass by.

use std::hint::black_box;

use super::{ChannelGroup, GROUP, Job, MAX_ACTIVATION, Simd, WeightTile};
use crate::game::Size;

/// The row and column steps to a cell's neighbours and to itself, in the order of the weights.
pub(in crate::net) const TAPS: [(isize, isize); 7] =
    [(-1, 0), (-1, 1), (0, -1), (0, 0), (0, 1), (1, -1), (1, 0)];

const MAX_BIAS: i32 = 1 << 26;
/// A tile takes four inputs, so a group of inputs has this many.
const QUADS: usize = GROUP / 4;

/// The weights between a group of inputs and a group of outputs: by tap, then by four inputs.
type GroupWeights = [[WeightTile; QUADS]; TAPS.len()];

pub(in crate::net) struct Convolution {
    input_groups: usize,
    /// By output group, then by input group.
    weights: Vec<GroupWeights>,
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
        let inputs = weights.len() / biases.len() / TAPS.len();
        let input_groups = inputs / GROUP;
        let mut packed = vec![GroupWeights::default(); biases.len() / GROUP * input_groups];
        for (index, &weight) in weights.iter().enumerate() {
            let (output, tap, input) =
                (index / inputs / TAPS.len(), index / inputs % TAPS.len(), index % inputs);
            let tiles = &mut packed[output / GROUP * input_groups + input / GROUP][tap];
            tiles[input % GROUP / 4].0[output % GROUP][input % 4] = weight;
        }
        let has_16_bit_sums = packed.iter().all(sums_fit_16_bits);
        Some(Convolution { input_groups, weights: packed, biases, scales, has_16_bit_sums })
    }

    /// Whether AVX2 may keep this layer's sums over one group of inputs in 16 bits.
    pub fn has_16_bit_sums(&self) -> bool {
        self.has_16_bit_sums
    }

    pub fn weight_count(&self) -> usize {
        self.weights.len() * size_of::<GroupWeights>()
    }
}

/// Whether each half of a sum over one group of inputs fits, whatever the activations.
/// A half has the first two of every four inputs, or the last two.
fn sums_fit_16_bits(tiles: &GroupWeights) -> bool {
    let fits = |output: usize, half: usize| {
        let pairs = tiles.as_flattened().iter().map(|tile| &tile.0[output][2 * half..][..2]);
        let products = pairs.flatten().map(|&weight| i32::from(weight) * i32::from(MAX_ACTIVATION));
        let (least, most) =
            products.fold((0, 0), |(least, most), term| (least + term.min(0), most + term.max(0)));
        i16::try_from(least).is_ok() && i16::try_from(most).is_ok()
    };
    (0..GROUP).all(|output| fits(output, 0) && fits(output, 1))
}

/// The shape of the planes, and which way round the network looks at them.
pub(in crate::net) struct Grid {
    pub width: usize,
    height: usize,
    /// From a cell's upper left corner to each of its taps.
    taps: [usize; TAPS.len()],
}

impl Grid {
    /// Mirroring or turning the taps has the effect of doing so to the board, and moves no data.
    pub fn new(size: Size, mirrored: bool, half_turn: bool) -> Grid {
        let taps = TAPS.map(|(row, column)| {
            let (row, column) = if mirrored { (column, row) } else { (row, column) };
            let (row, column) = if half_turn { (-row, -column) } else { (row, column) };
            (row + 1) as usize * (size.width() + 2) + (column + 1) as usize
        });
        Grid { width: size.width(), height: size.height(), taps }
    }

    pub fn stride(&self) -> usize {
        self.width + 2
    }

    /// With the ring.
    pub fn area(&self) -> usize {
        self.stride() * (self.height + 2)
    }

    /// The rows of a plane, without the ring.
    #[inline(always)]
    pub fn rows<'a>(&self, plane: &'a [ChannelGroup]) -> impl Iterator<Item = &'a [ChannelGroup]> {
        plane.chunks(self.stride()).skip(1).take(self.height).map(|row| &row[1..=self.width])
    }
}

/// Applies a layer. With `residual`, what `output` holds is added before the activation is clamped.
pub(in crate::net) fn convolve<S: Simd>(
    simd: S,
    layer: &Convolution,
    grid: &Grid,
    input: &[ChannelGroup],
    output: &mut [ChannelGroup],
    residual: bool,
) {
    let groups = layer.biases.len() / GROUP;
    let runs = grid.width.div_ceil(S::CELLS);
    for group in (0..groups).step_by(S::GROUPS) {
        let mut column = 0;
        for run in 0..runs {
            let cells = (grid.width - column) / (runs - run);
            let strip = Strip { layer, grid, input, output, residual, group, column };
            macro_rules! by_shape {
                ($($cells:literal)*) => {
                    match cells {
                        $($cells if const { $cells <= S::CELLS } => {
                            if const { S::GROUPS == 2 } && group + 1 < groups {
                                simd.run(Shaped::<$cells, 2>(strip))
                            } else {
                                simd.run(Shaped::<$cells, 1>(strip))
                            }
                        })*
                        _ => unreachable!("no kernel keeps {cells} cells in registers"),
                    }
                };
            }
            by_shape!(1 2 3 4 5 6 7 8 9 10 11 12 13);
            column += cells;
        }
    }
}

/// Some columns of every row, and some groups of the output channels.
struct Strip<'a> {
    layer: &'a Convolution,
    grid: &'a Grid,
    input: &'a [ChannelGroup],
    output: &'a mut [ChannelGroup],
    residual: bool,
    group: usize,
    column: usize,
}

/// A strip whose counts are constants, so that its sums can live in registers.
struct Shaped<'a, const CELLS: usize, const GROUPS: usize>(Strip<'a>);

impl<const CELLS: usize, const GROUPS: usize> Job for Shaped<'_, CELLS, GROUPS> {
    type Result = ();

    #[inline(always)]
    #[allow(
        clippy::needless_range_loop,
        reason = "plain loops over constants unroll into registers"
    )]
    fn run<S: Simd>(self, simd: S) {
        let Strip { layer, grid, input, output, residual, group: first_group, column } = self.0;
        let biases = &layer.biases.as_chunks().0[first_group..][..GROUPS];
        let scales = &layer.scales.as_chunks().0[first_group..][..GROUPS];
        let weights = &layer.weights[first_group * layer.input_groups..];
        // For WebAssembly the compiler puts the loads of an unrolled loop first, and they spill.
        let quads = if cfg!(target_family = "wasm") { black_box(QUADS).min(QUADS) } else { QUADS };

        for row in 0..grid.height {
            let corner = row * grid.stride() + column;
            let mut sums = [[simd.start(&biases[0]); CELLS]; GROUPS];
            for group in 1..GROUPS {
                sums[group] = [simd.start(&biases[group]); CELLS];
            }
            for input_group in 0..layer.input_groups {
                let mut parts = sums;
                for group in 0..GROUPS {
                    for cell in 0..CELLS {
                        parts[group][cell] = simd.open(sums[group][cell]);
                    }
                }
                for tap in 0..TAPS.len() {
                    let cells =
                        &input[input_group * grid.area() + corner + grid.taps[tap]..][..CELLS];
                    for quad in 0..quads {
                        let mut tiles = [simd.load(&weights[input_group][tap][quad]); GROUPS];
                        for group in 1..GROUPS {
                            tiles[group] = simd.load(
                                &weights[group * layer.input_groups + input_group][tap][quad],
                            );
                        }
                        for cell in 0..CELLS {
                            let activations = cells[cell].as_chunks().0[quad];
                            for group in 0..GROUPS {
                                parts[group][cell] = simd.multiply_add(
                                    parts[group][cell],
                                    activations,
                                    tiles[group],
                                );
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
            for group in 0..GROUPS {
                let cells = &mut output
                    [(first_group + group) * grid.area() + corner + grid.stride() + 1..][..CELLS];
                for cell in 0..CELLS {
                    let added = if residual { cells[cell] } else { ChannelGroup::default() };
                    cells[cell] = simd.finish(sums[group][cell], &scales[group], &added);
                }
            }
        }
    }
}
