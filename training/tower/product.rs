//! The one inner loop: a product of 16-bit matrices, which a CPU does at twice the rate of floats.

use std::mem::transmute;

pub const GROUP: usize = 16;
/// One group of channels.
pub type Lane<T> = [T; GROUP];
/// Two factors whose products are added in one instruction.
pub type Pair = [i16; 2];

#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub struct Tile(pub Lane<Pair>);

#[cfg(target_feature = "avx512vnni")]
mod vector {
    use std::arch::x86_64::*;

    pub type Vector = __m512i;
    pub const ROWS: usize = 11;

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

use vector::{ROWS, Vector, multiply_add};

/// For each row, hands `take` the sum over the steps of `left[row + step]` times that step's tile.
/// Rows and steps ascend.
#[inline(always)]
pub fn product(
    left: &[Pair],
    rows: &[usize],
    steps: &[usize],
    tiles: &[Tile],
    mut take: impl FnMut(usize, &Lane<i32>),
) {
    for (run, starts) in rows.chunks(ROWS).enumerate() {
        let starts = std::array::from_fn(|row| starts[row.min(starts.len() - 1)]);
        let sums = product_of_rows(left, starts, steps, tiles);
        for (row, sums) in (run * ROWS..rows.len()).zip(&sums) {
            take(row, sums);
        }
    }
}

/// Not inlined, so that the sums have the registers to themselves.
#[inline(never)]
fn product_of_rows(
    left: &[Pair],
    starts: [usize; ROWS],
    steps: &[usize],
    tiles: &[Tile],
) -> [Lane<i32>; ROWS] {
    assert!(starts[ROWS - 1] + steps[steps.len() - 1] < left.len());
    let rows = starts.map(|start| left[start..].as_ptr().cast::<i32>());
    // SAFETY: a vector is 64 plain bytes, and the check above covers every read.
    unsafe {
        let mut sums: [Vector; ROWS] = std::mem::zeroed();
        for (&step, &tile) in steps.iter().zip(tiles) {
            let tile = transmute::<Tile, Vector>(tile);
            for (sums, row) in sums.iter_mut().zip(rows) {
                *sums = multiply_add(*sums, row.add(step).read_unaligned(), tile);
            }
        }
        transmute(sums)
    }
}
