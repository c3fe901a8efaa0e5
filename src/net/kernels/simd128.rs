//! WebAssembly's SIMD128, with or without relaxed SIMD's dot product: four registers hold the sums
//! of a group. That product is exact for 7-bit activations. A module cannot detect either set, so
//! the build chooses.

use std::arch::wasm32::*;
use std::array::from_fn;
use std::mem::transmute;

use super::{ChannelGroup, GROUP, Job, Simd, WeightTile};

/// `NARROW` keeps a part's sums in 16 bits, which pays only with relaxed SIMD.
#[derive(Clone, Copy, Debug)]
pub struct Simd128<const NARROW: bool>;

pub const IS_RELAXED: bool = cfg!(target_feature = "relaxed-simd");

impl<const NARROW: bool> Simd for Simd128<NARROW> {
    type Sums = [v128; 4];
    type Weights = [v128; 4];
    const CELLS: usize = 2;
    const GROUPS: usize = 1;

    #[inline(always)]
    fn start(self, biases: &[i32; GROUP]) -> Self::Sums {
        // SAFETY: both types are 64 plain bytes.
        unsafe { transmute(*biases) }
    }

    #[inline(always)]
    fn load(self, weights: &WeightTile) -> Self::Weights {
        // SAFETY: both types are 64 plain bytes.
        unsafe { transmute(*weights) }
    }

    #[inline(always)]
    fn open(self, sums: Self::Sums) -> Self::Sums {
        if NARROW { [i16x8_splat(0); 4] } else { sums }
    }

    #[inline(always)]
    fn close(self, sums: Self::Sums, part: Self::Sums) -> Self::Sums {
        if NARROW {
            from_fn(|it| i32x4_add(sums[it], i32x4_extadd_pairwise_i16x8(part[it])))
        } else {
            part
        }
    }

    #[inline(always)]
    fn multiply_add(
        self,
        sums: Self::Sums,
        activations: [u8; 4],
        weights: Self::Weights,
    ) -> Self::Sums {
        let activations = u32x4_splat(u32::from_le_bytes(activations));
        from_fn(|quarter| add_products::<NARROW>(sums[quarter], activations, weights[quarter]))
    }

    #[inline(always)]
    fn finish(
        self,
        sums: Self::Sums,
        scales: &[f32; GROUP],
        residual: &ChannelGroup,
    ) -> ChannelGroup {
        // SAFETY: each pair of types is plain bytes of one length.
        let (scales, residual): ([v128; 4], v128) =
            unsafe { (transmute(*scales), transmute(*residual)) };
        let rounded = |it| round(f32x4_mul(f32x4_convert_i32x4(sums[it]), scales[it]));
        let words = |it| i16x8_narrow_i32x4(rounded(it), rounded(it + 1));
        let bytes = i8x16_add_sat(i8x16_narrow_i16x8(words(0), words(2)), residual);
        // SAFETY: both types are 16 plain bytes.
        unsafe { transmute(i8x16_max(bytes, i8x16_splat(0))) }
    }

    #[inline]
    fn run<J: Job>(self, job: J) -> J::Result {
        job.run(self)
    }
}

/// Rounds half to even, and is exact as far as a byte reaches. On x86 the proper conversion takes
/// many instructions.
#[inline(always)]
fn round(values: v128) -> v128 {
    // Near this number floats are 1 apart, so their bits count like integers.
    let shift = f32x4_splat(1.5 / f32::EPSILON);
    i32x4_sub(f32x4_add(f32x4_pmax(values, f32x4_splat(i8::MIN.into())), shift), shift)
}

#[cfg(target_feature = "relaxed-simd")]
#[inline(always)]
fn add_products<const NARROW: bool>(sums: v128, activations: v128, weights: v128) -> v128 {
    let pairs = i16x8_relaxed_dot_i8x16_i7x16(weights, activations);
    if NARROW {
        i16x8_add(sums, pairs)
    } else {
        i32x4_add(sums, i32x4_extadd_pairwise_i16x8(pairs))
    }
}

/// The even bytes and the odd ones, each widened where they lie.
#[cfg(not(target_feature = "relaxed-simd"))]
#[inline(always)]
fn add_products<const NARROW: bool>(sums: v128, activations: v128, weights: v128) -> v128 {
    let even = i32x4_dot_i16x8(
        v128_and(activations, u16x8_splat(0xff)),
        i16x8_shr(i16x8_shl(weights, 8), 8),
    );
    let odd = i32x4_dot_i16x8(u16x8_shr(activations, 8), i16x8_shr(weights, 8));
    i32x4_add(sums, i32x4_add(even, odd))
}
