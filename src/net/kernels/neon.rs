//! NEON, with or without the dot product instruction: four registers hold the sums of a group.
//! Activations have seven bits, so they can be taken as signed.

use std::arch::aarch64::*;
use std::arch::{asm, is_aarch64_feature_detected};
use std::array::from_fn;
use std::mem::transmute;

use super::{ChannelGroup, GROUP, Job, Simd, WeightTile};

#[derive(Clone, Copy, Debug)]
pub struct Neon<const DOT: bool>(());

impl<const DOT: bool> Neon<DOT> {
    pub fn detect() -> Option<Self> {
        (is_aarch64_feature_detected!("neon") && (!DOT || is_aarch64_feature_detected!("dotprod")))
            .then_some(Neon(()))
    }

    #[inline(always)]
    fn dot(self, sums: int32x4_t, activations: int8x16_t, weights: int8x16_t) -> int32x4_t {
        // SAFETY: `self` proves the features.
        unsafe {
            if DOT {
                return signed_dot(sums, activations, weights);
            }
            let low = vmull_s8(vget_low_s8(activations), vget_low_s8(weights));
            vpadalq_s16(sums, vpaddq_s16(low, vmull_high_s8(activations, weights)))
        }
    }
}

/// The intrinsic for `sdot` is not in stable Rust.
#[inline]
#[target_feature(enable = "neon,dotprod")]
fn signed_dot(mut sums: int32x4_t, activations: int8x16_t, weights: int8x16_t) -> int32x4_t {
    // SAFETY: the instruction touches only the registers that it names.
    unsafe {
        asm!(
            "sdot {0:v}.4s, {1:v}.16b, {2:v}.16b",
            inout(vreg) sums,
            in(vreg) activations,
            in(vreg) weights,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    sums
}

impl<const DOT: bool> Simd for Neon<DOT> {
    type Sums = [int32x4_t; 4];
    type Weights = [int8x16_t; 4];
    const CELLS: usize = 6;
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
    fn multiply_add(
        self,
        sums: Self::Sums,
        activations: [u8; 4],
        weights: Self::Weights,
    ) -> Self::Sums {
        // SAFETY: `self` proves the features.
        let activations =
            unsafe { vreinterpretq_s8_u32(vdupq_n_u32(u32::from_ne_bytes(activations))) };
        [
            self.dot(sums[0], activations, weights[0]),
            self.dot(sums[1], activations, weights[1]),
            self.dot(sums[2], activations, weights[2]),
            self.dot(sums[3], activations, weights[3]),
        ]
    }

    #[inline(always)]
    fn finish(
        self,
        sums: Self::Sums,
        scales: &[f32; GROUP],
        residual: &ChannelGroup,
    ) -> ChannelGroup {
        // SAFETY: `self` proves the features, and each load stays inside its array.
        unsafe {
            let words: [int16x4_t; 4] = from_fn(|quarter| {
                let scales = vld1q_f32(scales.as_ptr().add(4 * quarter));
                vqmovn_s32(vcvtnq_s32_f32(vmulq_f32(vcvtq_f32_s32(sums[quarter]), scales)))
            });
            let bytes = vcombine_s8(
                vqmovn_s16(vcombine_s16(words[0], words[1])),
                vqmovn_s16(vcombine_s16(words[2], words[3])),
            );
            transmute(vmaxq_s8(vqaddq_s8(bytes, vld1q_s8(residual.as_ptr().cast())), vdupq_n_s8(0)))
        }
    }

    #[inline]
    fn run<J: Job>(self, job: J) -> J::Result {
        #[target_feature(enable = "neon,dotprod")]
        fn with_dot<J: Job>(simd: impl Simd, job: J) -> J::Result {
            job.run(simd)
        }
        // SAFETY: `self` proves the features.
        if const { DOT } { unsafe { with_dot(self, job) } } else { job.run(self) }
    }
}
