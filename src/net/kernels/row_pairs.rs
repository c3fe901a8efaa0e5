//! A convolution of two rows at once, with ten products for two cells in place of fourteen.
//!
//! It is Winograd's minimal filtering down each column, on the input rows `a` to `d` round the
//! output rows `b` and `c`. With the weights named by their places:
//!
//! ```text
//!       up    up'      both  = (up + own + down)(b + c) + (up' + right) 2b + (left + down') 2c
//!   left  own  right   apart = (up - own + down)(c - b)
//!      down' down      upper = (both + apart) / 2 + up (a - c) + up' (a - b) - left (c - b)
//!                      lower = (both - apart) / 2 + down (d - b) + right (c - b) + down' (d - c)
//! ```
//!
//! Sums and differences of two 7-bit activations fit a byte, so every result is exact.

use std::array::from_fn;
use std::hint::black_box;

use super::runs::{Outputs, RunWork, for_each_run, start_run};
use super::weights::{Term, Weights};
use super::{ChannelGroup, GROUP, Grid, Job, Simd, TAPS};

/// What a weight multiplies. Each is a row of bytes.
#[derive(Clone, Copy)]
enum Mix {
    BPlusC,
    TwiceB,
    TwiceC,
    CLessB,
    ALessC,
    ALessB,
    DLessB,
    DLessC,
}

const MIXES: usize = 8;
/// A difference is stored this much higher, and the biases take that back.
const LIFT: u8 = 128;
/// Cells are mixed in blocks of this many, which fill the widest register.
const BLOCK: usize = 4;
// Columns from the one before a cell's.
const LEFT: usize = 0;
const OWN: usize = 1;
const RIGHT: usize = 2;

/// A layer's weights for the four sums.
pub(super) struct RowPairs {
    both: Weights<3>,
    apart: Weights<1>,
    upper: Weights<3>,
    lower: Weights<3>,
    both_biases: Vec<[i32; GROUP]>,
    apart_biases: Vec<[i32; GROUP]>,
}

impl RowPairs {
    /// `None` if a sum of weights does not fit a byte.
    pub fn new(taps: &Weights<{ TAPS.len() }>, biases: &[[i32; GROUP]]) -> Option<RowPairs> {
        // By tap: up, up', left, own, right, down', down.
        let both = [[1, 0, 0, 1, 0, 0, 1], [0, 1, 0, 0, 1, 0, 0], [0, 0, 1, 0, 0, 1, 0]];
        let apart = [[1, 0, 0, -1, 0, 0, 1]];
        let upper = [[1, 0, 0, 0, 0, 0, 0], [0, 1, 0, 0, 0, 0, 0], [0, 0, -1, 0, 0, 0, 0]];
        let lower = [[0, 0, 0, 0, 0, 0, 1], [0, 0, 0, 0, 1, 0, 0], [0, 0, 0, 0, 0, 1, 0]];
        let (both, apart) = (combine(taps, both)?, combine(taps, apart)?);
        let (upper, lower) = (combine(taps, upper)?, combine(taps, lower)?);
        let (both_biases, apart_biases) = (0..biases.len())
            .map(|group| {
                let (upper, lower) = (lifts(&upper, group), lifts(&lower, group));
                let apart = lifts(&apart, group);
                (
                    from_fn(|it| 2 * biases[group][it] - upper[it] - lower[it]),
                    from_fn(|it| lower[it] - upper[it] - apart[it]),
                )
            })
            .unzip();
        Some(RowPairs { both, apart, upper, lower, both_biases, apart_biases })
    }

    /// Whether a row with its ring has a whole block.
    pub fn suits(grid: &Grid) -> bool {
        grid.stride() >= BLOCK
    }

    pub fn apply<S: Simd>(
        &self,
        simd: S,
        grid: &Grid,
        input: &[ChannelGroup],
        outputs: &mut Outputs,
        mixes: &mut Vec<ChannelGroup>,
    ) {
        mixes.resize(self.both.input_groups * MIXES * grid.stride(), ChannelGroup::default());
        for row in (0..grid.height).step_by(2) {
            simd.run(MixRows { grid, row, input, mixes });
            let mut pair = Pair { layer: self, grid, row, mixes, outputs };
            for_each_run(simd, grid.width, self.both_biases.len(), &mut pair);
        }
    }
}

/// Each new term is the sum of the taps, times its factors.
fn combine<const TERMS: usize>(
    taps: &Weights<{ TAPS.len() }>,
    factors: [[i16; TAPS.len()]; TERMS],
) -> Option<Weights<TERMS>> {
    let mut terms = vec![[Term::default(); TERMS]; taps.terms.len()];
    for (terms, taps) in terms.iter_mut().zip(&taps.terms) {
        for (term, factors) in terms.iter_mut().zip(factors) {
            for (quad, tile) in term.iter_mut().enumerate() {
                let mut sums = [0; 4 * GROUP];
                for (tap, factor) in taps.iter().zip(factors) {
                    for (sum, &weight) in sums.iter_mut().zip(tap[quad].0.as_flattened()) {
                        *sum += factor * i16::from(weight);
                    }
                }
                for (weight, sum) in tile.0.as_flattened_mut().iter_mut().zip(sums) {
                    *weight = sum.try_into().ok()?;
                }
            }
        }
    }
    Some(Weights { input_groups: taps.input_groups, terms })
}

/// What [`LIFT`] adds to each sum of an output group.
fn lifts<const TERMS: usize>(weights: &Weights<TERMS>, group: usize) -> [i32; GROUP] {
    let terms = &weights.terms[group * weights.input_groups..][..weights.input_groups];
    from_fn(|output| {
        let own = terms.as_flattened().as_flattened().iter().flat_map(|tile| tile.0[output]);
        i32::from(LIFT) * own.map(i32::from).sum::<i32>()
    })
}

/// Writes the mixes of the input rows round `row` and the next, by input group and then by mix.
struct MixRows<'a> {
    grid: &'a Grid,
    row: usize,
    input: &'a [ChannelGroup],
    mixes: &'a mut [ChannelGroup],
}

impl Job for MixRows<'_> {
    type Result = ();

    #[inline(always)]
    fn run<S: Simd>(self, _simd: S) {
        type Block = [u8; BLOCK * GROUP];
        let MixRows { grid, row, input, mixes } = self;
        let stride = grid.stride();
        // A last row with no partner has no `d`, and needs none.
        let d_row = (row + 3).min(grid.height + 1);
        for (plane, mixes) in input.chunks(grid.area()).zip(mixes.chunks_mut(MIXES * stride)) {
            for column in (0..stride).step_by(BLOCK) {
                let column = column.min(stride - BLOCK);
                let read = |row: usize| -> Block {
                    plane[row * stride + column..].as_flattened().as_chunks().0[0]
                };
                let (a, b, c, d) = (read(row), read(row + 1), read(row + 2), read(d_row));
                macro_rules! write {
                    ($mix:ident, $one:ident $operation:ident $other:ident, $lift:expr) => {
                        let cells = &mut mixes[Mix::$mix as usize * stride + column..][..BLOCK];
                        for (it, byte) in cells.as_flattened_mut().iter_mut().enumerate() {
                            *byte = $one[it].$operation($other[it]).wrapping_add($lift);
                        }
                    };
                }
                write!(BPlusC, b wrapping_add c, 0);
                write!(TwiceB, b wrapping_add b, 0);
                write!(TwiceC, c wrapping_add c, 0);
                write!(CLessB, c wrapping_sub b, LIFT);
                write!(ALessC, a wrapping_sub c, LIFT);
                write!(ALessB, a wrapping_sub b, LIFT);
                write!(DLessB, d wrapping_sub b, LIFT);
                write!(DLessC, d wrapping_sub c, LIFT);
            }
        }
    }
}

/// The output rows `row` and the next.
struct Pair<'a, 'b> {
    layer: &'a RowPairs,
    grid: &'a Grid,
    row: usize,
    mixes: &'a [ChannelGroup],
    outputs: &'a mut Outputs<'b>,
}

impl RunWork for Pair<'_, '_> {
    #[inline(always)]
    fn run<S: Simd, const CELLS: usize, const GROUPS: usize>(
        &mut self,
        simd: S,
        group: usize,
        column: usize,
    ) {
        let Pair { layer, grid, row, mixes, .. } = *self;
        let (stride, length) = (grid.stride(), MIXES * grid.stride());
        let at = |mix: Mix, side: usize| mix as usize * stride + column + side;

        // Sums that wait are put in memory by hand, or the compiler spills those that are in use.
        let both = start_run::<S, CELLS, GROUPS>(simd, &layer.both_biases[group..]);
        let places = [at(Mix::BPlusC, OWN), at(Mix::TwiceB, RIGHT), at(Mix::TwiceC, LEFT)];
        let mut waiting = layer.both.add_products(simd, both, group, mixes, length, places);
        black_box(&mut waiting);
        let apart = start_run::<S, CELLS, GROUPS>(simd, &layer.apart_biases[group..]);
        let places = [at(Mix::CLessB, OWN)];
        let mut upper = layer.apart.add_products(simd, apart, group, mixes, length, places);
        for group in 0..GROUPS {
            for cell in 0..CELLS {
                [upper[group][cell], waiting[group][cell]] =
                    simd.half_sum_and_difference(waiting[group][cell], upper[group][cell]);
            }
        }
        black_box(&mut waiting);

        let places = [at(Mix::ALessC, OWN), at(Mix::ALessB, RIGHT), at(Mix::CLessB, LEFT)];
        let upper = layer.upper.add_products(simd, upper, group, mixes, length, places);
        self.outputs.finish_run(simd, &upper, group, (row + 1) * stride + column + 1);
        if row + 1 < grid.height {
            let places = [at(Mix::DLessB, OWN), at(Mix::CLessB, RIGHT), at(Mix::DLessC, LEFT)];
            let lower = layer.lower.add_products(simd, waiting, group, mixes, length, places);
            self.outputs.finish_run(simd, &lower, group, (row + 2) * stride + column + 1);
        }
    }
}
