//! A flood carries what a layer sees across the whole board, along the paths that the layer picks.
//!
//! Of a block's inner channels, the first group holds *levels* and the second their *costs*. Each
//! level rises to its highest neighbour's less its own cell's cost, until none rises. The result
//! does not depend on the order, so it turns and mirrors with the board.

use std::array::from_fn;

use super::kernels::{ChannelGroup, GROUP};

/// The levels and the costs.
pub(super) const FLOOD_CHANNELS: usize = 2 * GROUP;

/// Takes two planes with a ring of zeros, whose rows are `stride` long.
#[inline(always)]
pub(super) fn flood(levels: &mut [ChannelGroup], costs: &[ChannelGroup], stride: usize) {
    let height = levels.len() / stride - 2;
    // A sweep leaves nothing to rise from the side that it came from.
    for sweep in 0.. {
        let mut risen = ChannelGroup::default();
        for step in 1..=height {
            let row = if sweep % 2 == 0 { step } else { height + 1 - step };
            let (above, rest) = levels.split_at_mut(row * stride);
            let (cells, below) = rest.split_at_mut(stride);
            let cells =
                cells[1..stride - 1].iter_mut().zip(&costs[row * stride + 1..][..stride - 2]);
            if sweep % 2 == 0 {
                let behind = above[(row - 1) * stride + 1..].windows(2);
                raise(cells.zip(behind), &mut risen);
            } else {
                raise(cells.zip(below[..stride].windows(2)).rev(), &mut risen);
            }
        }
        if sweep > 0 && risen == ChannelGroup::default() {
            break;
        }
    }
}

/// Raises each cell of a row from the one before it, and from its two neighbours in the last row.
#[inline(always)]
fn raise<'a>(
    cells: impl Iterator<Item = ((&'a mut ChannelGroup, &'a ChannelGroup), &'a [ChannelGroup])>,
    risen: &mut ChannelGroup,
) {
    let mut last = ChannelGroup::default();
    for ((level, cost), behind) in cells {
        let (old, cost, one, other) = (*level, *cost, behind[0], behind[1]);
        last = from_fn(|c| old[c].max(one[c].max(other[c]).max(last[c]).saturating_sub(cost[c])));
        *risen = from_fn(|c| risen[c] | (last[c] ^ old[c]));
        *level = last;
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    /// Raises one level at a time from all six neighbours, until none rises.
    fn slow_flood(
        levels: &mut [ChannelGroup],
        costs: &[ChannelGroup],
        cells: &[usize],
        stride: usize,
    ) {
        let mut before = Vec::new();
        while before != levels {
            before = levels.to_vec();
            for (&cell, channel) in cells.iter().flat_map(|cell| (0..GROUP).map(move |c| (cell, c)))
            {
                for other in
                    [1, stride - 1, stride].into_iter().flat_map(|by| [cell - by, cell + by])
                {
                    let offer = levels[other][channel].saturating_sub(costs[cell][channel]);
                    levels[cell][channel] = levels[cell][channel].max(offer);
                }
            }
        }
    }

    #[test]
    fn sweeps_give_what_raising_one_level_at_a_time_does() {
        let random = &mut Xoshiro256PlusPlus::seed_from_u64(1);
        for _ in 0..100 {
            let (stride, height) = (random.random_range(3..16), random.random_range(1..14));
            let cells: Vec<usize> =
                (1..=height).flat_map(|row| row * stride + 1..(row + 1) * stride - 1).collect();
            let mut levels = vec![ChannelGroup::default(); stride * (height + 2)];
            let mut costs = levels.clone();
            // Few sources among many walls make winding paths.
            for &cell in &cells {
                levels[cell] =
                    from_fn(|_| random.random_range(0..128) * u8::from(random.random_bool(0.05)));
                costs[cell] = from_fn(|_| [0, 1, 7, 127, 127][random.random_range(0..5)]);
            }
            let mut wanted = levels.clone();
            slow_flood(&mut wanted, &costs, &cells, stride);
            flood(&mut levels, &costs, stride);
            assert_eq!(levels, wanted);
        }
    }
}
