//! One convolution, forwards and backwards, on a *couple* of boards.
//!
//! Boards go in twos because the gradient of a weight sums over positions, and the inner loop wants
//! its terms in pairs. A couple's values are groups of channels, by board, cell and group.

use std::array::from_fn;

use crate::product::{ChannelGroup, GROUP, Pair, Tile, product};

pub const TAPS: usize = 7;
/// These leave room for the sums in 32 bits.
const MAX_WEIGHT: f32 = 1023.0;
const MAX_GRADIENT: f32 = 8191.0;

/// Where cells lie once each board has a ring round it.
pub struct Grid {
    width: usize,
    /// A board with its ring.
    pub area: usize,
    /// The upper left corner of each cell of a couple.
    pub corners: Vec<usize>,
    /// From there to each tap.
    pub taps: [usize; TAPS],
}

impl Grid {
    pub fn new(width: usize, height: usize) -> Grid {
        let stride = width + 2;
        let area = stride * (height + 2);
        let rows = (0..2).flat_map(|board| (0..height).map(move |row| board * area + row * stride));
        let corners = rows.flat_map(|start| start..start + width).collect();
        let taps = [1, 2, stride, stride + 1, stride + 2, 2 * stride, 2 * stride + 1];
        Grid { width, area, corners, taps }
    }

    /// Of one board.
    pub fn cells(&self) -> usize {
        self.corners.len() / 2
    }

    /// Copies a couple's values into `ringed`, and leaves its rings as they are.
    pub fn spread<T: Copy>(
        &self,
        values: &[ChannelGroup<T>],
        ringed: &mut Ringed,
        by: impl Fn(T) -> i16,
    ) {
        let groups = ringed.groups;
        let row_starts = self.corners.iter().step_by(self.width);
        for (corner, row) in row_starts.zip(values.chunks_exact(self.width * groups)) {
            let places = &mut ringed.values[(corner + self.taps[TAPS / 2]) * groups..][..row.len()];
            for (place, &value) in places.as_flattened_mut().iter_mut().zip(row.as_flattened()) {
                *place = by(value);
            }
        }
    }
}

/// A couple's values with their rings, and the ways that the inner loop walks over them.
pub struct Ringed {
    pub values: Vec<ChannelGroup<i16>>,
    pub groups: usize,
    cell_starts: Vec<usize>,
    tap_steps: Vec<usize>,
    /// The two boards side by side, and the same ways over that.
    paired: Vec<ChannelGroup<Pair>>,
    tap_starts: Vec<usize>,
    cell_steps: Vec<usize>,
}

impl Ringed {
    pub fn new(grid: &Grid, channels: usize) -> Ringed {
        let groups = channels / GROUP;
        let by_cell = |cells, width| grid.corners[..cells].iter().map(|at| at * width).collect();
        let by_tap = |width| grid.taps.iter().flat_map(|at| at * width..(at + 1) * width).collect();
        Ringed {
            values: vec![ChannelGroup::default(); 2 * grid.area * groups],
            groups,
            cell_starts: by_cell(2 * grid.cells(), channels / 2),
            tap_steps: by_tap(channels / 2),
            paired: vec![ChannelGroup::default(); grid.area * groups],
            tap_starts: by_tap(channels),
            cell_steps: by_cell(grid.cells(), channels),
        }
    }

    fn boards(&self) -> (&[ChannelGroup<i16>], &[ChannelGroup<i16>]) {
        self.values.split_at(self.values.len() / 2)
    }
}

/// A layer's weights in 16 bits.
pub struct Weights {
    /// By group of outputs, tap and pair of inputs.
    tiles: Vec<Tile>,
    /// What one step of a weight is worth.
    pub unit: f32,
}

impl Weights {
    /// Takes weights by output, tap and input.
    pub fn new(weights: &[f32], inputs: usize) -> Weights {
        Weights::pack(weights, inputs, |output, tap, input| (output * TAPS + tap) * inputs + input)
    }

    /// The layer that carries a gradient from the outputs back to as many inputs.
    pub fn reversed(weights: &[f32], channels: usize) -> Weights {
        Weights::pack(weights, channels, |input, tap, output| {
            (output * TAPS + TAPS - 1 - tap) * channels + input
        })
    }

    fn pack(weights: &[f32], inputs: usize, at: impl Fn(usize, usize, usize) -> usize) -> Weights {
        let unit = largest(weights.as_chunks().0) / MAX_WEIGHT;
        let mut tiles = Vec::new();
        for first in (0..weights.len() / TAPS / inputs).step_by(GROUP) {
            for (tap, input) in (0..TAPS).flat_map(|t| (0..inputs / 2).map(move |i| (t, 2 * i))) {
                tiles.push(Tile(from_fn(|output| {
                    from_fn(|half| round(weights[at(first + output, tap, input + half)] / unit))
                })));
            }
        }
        Weights { tiles, unit }
    }

    /// Hands `take` each cell of the couple and group of outputs, with its sums.
    #[inline(always)]
    pub fn convolve(&self, input: &Ringed, take: impl FnMut(usize, usize, &ChannelGroup<i32>)) {
        let pairs = input.values.as_flattened().as_chunks().0;
        product(pairs, &input.cell_starts, &input.tap_steps, &self.tiles, take);
    }
}

/// The gradient at a layer's outputs, in 16 bits.
pub struct Gradient {
    pub ringed: Ringed,
    pub unit: f32,
    tiles: Vec<Tile>,
}

impl Gradient {
    pub fn new(grid: &Grid, channels: usize) -> Gradient {
        let tiles = vec![Tile::default(); channels / GROUP * grid.cells()];
        Gradient { ringed: Ringed::new(grid, channels), unit: 0.0, tiles }
    }

    pub fn set(&mut self, grid: &Grid, values: &[ChannelGroup<f32>]) {
        self.unit = largest(values) / MAX_GRADIENT;
        let steps = 1.0 / self.unit;
        grid.spread(values, &mut self.ringed, |value| round(value * steps));
    }

    /// Adds the weights' gradient to `totals`, which go by tap, input and output.
    pub fn add_for_weights(
        &mut self,
        grid: &Grid,
        input: &mut Ringed,
        input_unit: f32,
        totals: &mut [f32],
    ) {
        let mut paired = std::mem::take(&mut input.paired);
        let (first, second) = input.boards();
        for ((pairs, first), second) in paired.iter_mut().zip(first).zip(second) {
            *pairs = side_by_side(first, second);
        }
        let (groups, unit) = (self.ringed.groups, self.unit * input_unit);
        let (totals, (first, second)) = (totals.as_chunks_mut().0, self.ringed.boards());
        for (group, tiles) in self.tiles.chunks_mut(grid.cells()).enumerate() {
            for (tile, corner) in tiles.iter_mut().zip(&grid.corners) {
                let at = (corner + grid.taps[TAPS / 2]) * groups + group;
                tile.0 = side_by_side(&first[at], &second[at]);
            }
        }
        let (left, rows) = (paired.as_flattened(), &input.tap_starts);
        product(left, rows, &input.cell_steps, &self.tiles, |row, group, sums| {
            add_scaled(&mut totals[row * groups + group], sums, unit);
        });
        input.paired = paired;
    }
}

#[inline(always)]
fn side_by_side(first: &ChannelGroup<i16>, second: &ChannelGroup<i16>) -> ChannelGroup<Pair> {
    from_fn(|channel| [first[channel], second[channel]])
}

#[inline(always)]
pub fn add_scaled(totals: &mut ChannelGroup<f32>, sums: &ChannelGroup<i32>, unit: f32) {
    *totals = from_fn(|channel| totals[channel] + sums[channel] as f32 * unit);
}

/// Adding 1.5 * 2^23 leaves the nearest whole number in the low bits. Unlike `as`, it vectorises.
#[inline(always)]
pub fn round(value: f32) -> i16 {
    (value + 12_582_912.0).to_bits() as i16
}

/// The largest magnitude, and never 0. Magnitudes sort as their bits do.
fn largest(values: &[ChannelGroup<f32>]) -> f32 {
    let bits = values.as_flattened().iter().map(|value| value.abs().to_bits());
    f32::from_bits(bits.fold(0, u32::max)).max(1e-20)
}
