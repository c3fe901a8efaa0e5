//! The one inner loop: a product of 16-bit matrices, which a CPU does at twice the rate of floats.

use std::array::from_fn;
use std::mem::{transmute, transmute_copy};

pub const GROUP: usize = 16;
/// One group of channels.
pub type ChannelGroup<T> = [T; GROUP];
/// Two factors whose products are added in one instruction.
pub type Pair = [i16; 2];

#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub struct Tile(pub ChannelGroup<Pair>);

#[cfg(target_feature = "avx512vnni")]
mod vector {
    use std::arch::x86_64::*;

    pub type Vector = __m512i;
    pub const ROWS: usize = 8;
    /// With one group the loop waits for its loads.
    pub const GROUPS: usize = 2;

    #[inline(always)]
    pub fn multiply_add(sums: Vector, pair: i32, tile: Vector) -> Vector {
        // SAFETY: this is compiled only for a CPU that has the instructions.
        unsafe { _mm512_dpwssd_epi32(sums, _mm512_set1_epi32(pair), tile) }
    }
}

#[cfg(all(target_feature = "avx2", not(target_feature = "avx512vnni")))]
mod vector {
    use std::arch::x86_64::*;

    pub type Vector = [__m256i; 2];
    pub const ROWS: usize = 6;
    pub const GROUPS: usize = 1;

    #[inline(always)]
    pub fn multiply_add(sums: Vector, pair: i32, tile: Vector) -> Vector {
        // SAFETY: this is compiled only for a CPU that has the instructions.
        unsafe {
            let pair = _mm256_set1_epi32(pair);
            [
                _mm256_add_epi32(sums[0], _mm256_madd_epi16(pair, tile[0])),
                _mm256_add_epi32(sums[1], _mm256_madd_epi16(pair, tile[1])),
            ]
        }
    }
}

use vector::{GROUPS, ROWS, Vector, multiply_add};

/// For each row and group, hands `take` the sum over the steps of `left[row + step]` times the
/// group's tile for that step. Rows and steps ascend, and tiles go by group and step.
#[inline(always)]
pub fn product(
    left: &[Pair],
    rows: &[usize],
    steps: &[usize],
    tiles: &[Tile],
    mut take: impl FnMut(usize, usize, &ChannelGroup<i32>),
) {
    for (first, tiles) in (0..).step_by(GROUPS).zip(tiles.chunks(GROUPS * steps.len())) {
        for (run, starts) in rows.chunks(ROWS).enumerate() {
            let starts = from_fn(|row| starts[row.min(starts.len() - 1)]);
            let sums: &[_] = if tiles.len() == steps.len() {
                &product_of_rows::<1>(left, starts, steps, tiles)
            } else {
                &product_of_rows::<GROUPS>(left, starts, steps, tiles)
            };
            for (group, sums) in (first..).zip(sums) {
                for (row, sums) in (run * ROWS..rows.len()).zip(sums) {
                    take(row, group, sums);
                }
            }
        }
    }
}

/// Not inlined, so that the sums have the registers to themselves.
#[inline(never)]
fn product_of_rows<const G: usize>(
    left: &[Pair],
    starts: [usize; ROWS],
    steps: &[usize],
    tiles: &[Tile],
) -> [[ChannelGroup<i32>; ROWS]; G] {
    assert!(starts[ROWS - 1] + steps[steps.len() - 1] < left.len());
    assert_eq!(tiles.len(), G * steps.len());
    let rows = starts.map(|start| left[start..].as_ptr().cast::<i32>());
    // SAFETY: a vector is 64 plain bytes, and the checks above cover every read.
    unsafe {
        let mut sums: [[Vector; ROWS]; G] = std::mem::zeroed();
        for (index, &step) in steps.iter().enumerate() {
            let tiles: [Vector; G] = from_fn(|group| {
                transmute::<Tile, Vector>(*tiles.get_unchecked(group * steps.len() + index))
            });
            for (row, start) in rows.into_iter().enumerate() {
                let pair = start.add(step).read_unaligned();
                for (sums, tile) in sums.iter_mut().zip(tiles) {
                    sums[row] = multiply_add(sums[row], pair, tile);
                }
            }
        }
        transmute_copy(&sums)
    }
}
