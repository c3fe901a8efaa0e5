//! The tower's forward and backward passes for the trainer, which `cpu_tower.py` builds and calls.
//!
//! It is several times quicker than PyTorch's convolutions on a CPU: it multiplies 16-bit numbers,
//! has no unused taps, and takes two boards through all layers while they are in the cache.
//! Activations are rounded to seven bits as in the engine, and gradients pass straight through that.

mod flood;
mod layer;
mod product;
mod summary;

use std::array::from_fn;
use std::slice::from_raw_parts_mut;

use flood::Flood;
use layer::{Gradient, Grid, Ringed, TAPS, Weights, add_scaled, round};
use product::{ChannelGroup, GROUP};

const PLANES: usize = 16;
const MAX_ACTIVATION: u8 = 127;
/// What one step of an activation is worth.
const UNIT: f32 = 6.0 / MAX_ACTIVATION as f32;

#[repr(C)]
pub struct Batch {
    couples: usize,
    width: usize,
    height: usize,
    channels: usize,
    blocks: usize,
    /// A bit for each block that has a flood.
    floods: u64,
    /// A word for each cell of each board with its ring.
    planes: *mut u16,
    /// By couple and layer: the forward pass writes them, and the backward pass reads them.
    activations: *mut ChannelGroup<u8>,
}

/// The arrays of `Network.tower_weights` and of the tower's results, or the gradients of them all.
/// The gradients of `stem` and `tower` have the output last instead of first.
#[repr(C)]
pub struct Arrays([*mut f32; 5]);

struct Slices<'a> {
    stem: &'a mut [f32],
    tower: &'a mut [f32],
    biases: &'a mut [f32],
    trunk: &'a mut [f32],
    summaries: &'a mut [f32],
}

impl Batch {
    fn layers(&self) -> usize {
        1 + 2 * self.blocks
    }

    fn has_flood_before(&self, layer: usize) -> bool {
        layer.is_multiple_of(2) && self.floods >> (layer / 2 - 1) & 1 == 1
    }

    /// The values of one board at one layer.
    fn board_length(&self) -> usize {
        self.width * self.height * self.channels
    }

    unsafe fn slices<'a>(&self, arrays: &Arrays) -> Slices<'a> {
        let channels = self.channels;
        let lengths = [
            channels * TAPS * PLANES,
            2 * self.blocks * channels * TAPS * channels,
            self.layers() * channels,
            2 * self.couples * self.board_length(),
            2 * self.couples * 2 * channels,
        ];
        let [stem, tower, biases, trunk, summaries] = from_fn(|array| match lengths[array] {
            0 => &mut [][..],
            // SAFETY: the caller gives arrays of the batch's shape.
            length => unsafe { from_raw_parts_mut(arrays.0[array], length) },
        });
        Slices { stem, tower, biases, trunk, summaries }
    }

    /// Writes a couple's planes into `input`, and returns its activations by layer.
    unsafe fn couple(
        &self,
        couple: usize,
        input: &mut Ringed,
    ) -> Vec<&'static mut [ChannelGroup<u8>]> {
        let (words, per_layer) = (input.values.len(), 2 * self.board_length() / GROUP);
        let length = self.layers() * per_layer;
        // SAFETY: the caller gives arrays of the batch's shape.
        let (planes, activations) = unsafe {
            (
                from_raw_parts_mut(self.planes.add(couple * words), words),
                from_raw_parts_mut(self.activations.add(couple * length), length),
            )
        };
        for (inputs, &mut word) in input.values.iter_mut().zip(planes) {
            *inputs = from_fn(|plane| (word >> plane & 1) as i16);
        }
        activations.chunks_mut(per_layer).collect()
    }
}

/// Fills in the trunk, its summaries and the activations.
///
/// # Safety
/// Every array must have the length that the batch's shape implies.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn forward(batch: &Batch, arrays: &Arrays) {
    // SAFETY: passed on to the caller.
    let arrays = unsafe { batch.slices(arrays) };
    let (channels, groups) = (batch.channels, batch.channels / GROUP);
    let grid = Grid::new(batch.width, batch.height);
    let (mut planes, mut ringed) = (Ringed::new(&grid, PLANES), Ringed::new(&grid, channels));
    let tower = arrays.tower.chunks(channels * TAPS * channels);
    let layers: Vec<Weights> = std::iter::once(Weights::new(arrays.stem, PLANES))
        .chain(tower.map(|weights| Weights::new(weights, channels)))
        .collect();
    let mut flood = Flood::default();

    for couple in 0..batch.couples {
        // SAFETY: passed on to the caller.
        let mut activations = unsafe { batch.couple(couple, &mut planes) };
        for (layer, weights) in layers.iter().enumerate() {
            let (earlier, later) = activations.split_at_mut(layer);
            let biases = &arrays.biases[layer * channels..][..channels];
            let biases: Vec<f32> = biases.iter().map(|bias| bias / UNIT).collect();
            let (input, scale) = match earlier.last() {
                None => (&planes, weights.unit / UNIT),
                Some(input) => {
                    grid.spread(input, &mut ringed, i16::from);
                    if batch.has_flood_before(layer) {
                        flood.run(&grid, &mut ringed);
                    }
                    (&ringed, weights.unit)
                }
            };
            let residual = (layer > 0 && layer % 2 == 0).then(|| &*earlier[layer - 2]);
            let (biases, output) = (biases.as_chunks::<GROUP>().0, &mut *later[0]);
            weights.convolve(input, |cell, group, sums| {
                let at = cell * groups + group;
                let mut totals = biases[group];
                add_scaled(&mut totals, sums, scale);
                let added = residual.map_or(ChannelGroup::default(), |residual| residual[at]);
                output[at] = from_fn(|channel| {
                    let total = round(totals[channel]) + i16::from(added[channel]);
                    total.clamp(0, MAX_ACTIVATION.into()) as u8
                });
            });
        }
        let trunk = &activations[layers.len() - 1];
        let floats = &mut arrays.trunk[couple * 2 * batch.board_length()..];
        for (float, &steps) in floats.iter_mut().zip(trunk.as_flattened()) {
            *float = f32::from(steps) * UNIT;
        }
        summary::summarize(trunk, &mut arrays.summaries[couple * 4 * channels..][..4 * channels]);
    }
}

/// From the gradients of the trunk and its summaries, adds to those of the weights.
///
/// # Safety
/// As for [`forward`], which must have run on the same batch.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn backward(batch: &Batch, arrays: &Arrays, gradients: &Arrays) {
    // SAFETY: passed on to the caller.
    let (arrays, totals) = unsafe { (batch.slices(arrays), batch.slices(gradients)) };
    let (channels, groups) = (batch.channels, batch.channels / GROUP);
    let (layer_length, couple_length) = (channels * TAPS * channels, 2 * batch.board_length());
    let grid = Grid::new(batch.width, batch.height);
    let (mut planes, mut ringed) = (Ringed::new(&grid, PLANES), Ringed::new(&grid, channels));
    let tower = arrays.tower.chunks(layer_length);
    let reversed: Vec<_> = tower.map(|weights| Weights::reversed(weights, channels)).collect();
    let mut gradient = Gradient::new(&grid, channels);
    let mut trunk = vec![ChannelGroup::default(); couple_length / GROUP];
    let mut inner = trunk.clone();
    let mut flood = Flood::default();

    for couple in 0..batch.couples {
        // SAFETY: passed on to the caller.
        let activations = unsafe { batch.couple(couple, &mut planes) };
        trunk
            .as_flattened_mut()
            .copy_from_slice(&totals.trunk[couple * couple_length..][..couple_length]);
        let pulls = &totals.summaries[couple * 4 * channels..][..4 * channels];
        summary::add_gradient(activations[batch.layers() - 1], pulls, &mut trunk);

        for layer in (0..batch.layers()).rev() {
            let ends_block = layer % 2 == 0;
            let (after, before) =
                if ends_block { (&mut trunk, &mut inner) } else { (&mut inner, &mut trunk) };
            let for_biases = &mut totals.biases[layer * channels..][..channels];
            pass_clipping(activations[layer], after, for_biases.as_chunks_mut().0);
            gradient.set(&grid, after);
            if layer == 0 {
                gradient.add_for_weights(&grid, &mut planes, 1.0, totals.stem);
                break;
            }
            let input = &activations[layer - 1];
            grid.spread(input, &mut ringed, i16::from);
            if batch.has_flood_before(layer) {
                flood.run(&grid, &mut ringed);
            }
            let for_weights = &mut totals.tower[(layer - 1) * layer_length..];
            gradient.add_for_weights(&grid, &mut ringed, UNIT, for_weights);

            // A block's input already holds what came by the skip connection.
            if ends_block {
                before.fill(ChannelGroup::default());
            }
            let unit = gradient.unit * reversed[layer - 1].unit;
            reversed[layer - 1].convolve(&gradient.ringed, |cell, group, sums| {
                add_scaled(&mut before[cell * groups + group], sums, unit);
            });
            if batch.has_flood_before(layer) {
                flood.pass_back(&grid, before);
            }
        }
    }
}

/// Zeroes the gradient of clipped activations, and adds the rest to `totals` by channel.
fn pass_clipping(
    activations: &[ChannelGroup<u8>],
    gradient: &mut [ChannelGroup<f32>],
    totals: &mut [ChannelGroup<f32>],
) {
    let pairs = gradient.as_flattened_mut().iter_mut().zip(activations.as_flattened());
    for (value, &steps) in pairs {
        *value = if steps > 0 && steps < MAX_ACTIVATION { *value } else { 0.0 };
    }
    for cell in gradient.chunks(totals.len()) {
        for (total, inputs) in totals.iter_mut().zip(cell) {
            *total = from_fn(|channel| total[channel] + inputs[channel]);
        }
    }
}
