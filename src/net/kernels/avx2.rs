//! AVX2, with or without the 256-bit VNNI instruction: two registers hold the sums of a group.

use std::arch::asm;
use std::arch::x86_64::*;
use std::mem::transmute;

use super::{ChannelGroup, GROUP, Job, Simd, WeightTile};

/// One instruction multiplies and adds.
pub const VNNI: u8 = 0;
/// Three do, since every product is widened to 32 bits.
pub const WIDE: u8 = 1;
/// Two do, since only the sum over a group of inputs is widened. Exact only where that fits 16 bits.
pub const NARROW: u8 = 2;

#[derive(Clone, Copy, Debug)]
pub struct Avx2<const FORM: u8>(());

impl<const FORM: u8> Avx2<FORM> {
    pub fn detect() -> Option<Self> {
        (is_x86_feature_detected!("avx2") && (FORM != VNNI || is_x86_feature_detected!("avxvnni")))
            .then_some(Avx2(()))
    }

    pub fn narrowed(self) -> Avx2<NARROW> {
        Avx2(())
    }

    #[inline(always)]
    fn dot(self, sums: __m256i, activations: __m256i, weights: __m256i) -> __m256i {
        // SAFETY: `self` proves the features.
        unsafe {
            match FORM {
                VNNI => _mm256_dpbusd_avx_epi32(sums, activations, weights),
                WIDE => self.add_widened(sums, _mm256_maddubs_epi16(activations, weights)),
                _ => narrow_dot(sums, activations, weights),
            }
        }
    }

    #[inline(always)]
    fn add_widened(self, sums: __m256i, halves: __m256i) -> __m256i {
        // SAFETY: `self` proves the features.
        unsafe { _mm256_add_epi32(sums, _mm256_madd_epi16(halves, _mm256_set1_epi16(1))) }
    }
}

/// Given intrinsics, the compiler reorders the terms and spills the sums, which costs most of the gain.
#[inline]
#[target_feature(enable = "avx2")]
fn narrow_dot(mut sums: __m256i, activations: __m256i, weights: __m256i) -> __m256i {
    // SAFETY: the instructions touch only the registers that they name.
    unsafe {
        asm!(
            "vpmaddubsw {pairs}, {activations}, {weights}",
            "vpaddw {sums}, {sums}, {pairs}",
            sums = inout(ymm_reg) sums,
            pairs = out(ymm_reg) _,
            activations = in(ymm_reg) activations,
            weights = in(ymm_reg) weights,
            options(nomem, nostack, preserves_flags),
        );
    }
    sums
}

impl<const FORM: u8> Simd for Avx2<FORM> {
    type Sums = [__m256i; 2];
    type Weights = [__m256i; 2];
    const CELLS: usize = if FORM == WIDE { 4 } else { 6 };
    const GROUPS: usize = 1;
    const TAKES_WHOLE_BYTES: bool = FORM == VNNI;

    #[inline(always)]
    fn open(self, sums: Self::Sums) -> Self::Sums {
        if FORM == NARROW { self.start(&[0; GROUP]) } else { sums }
    }

    #[inline(always)]
    fn close(self, sums: Self::Sums, part: Self::Sums) -> Self::Sums {
        match FORM {
            NARROW => [self.add_widened(sums[0], part[0]), self.add_widened(sums[1], part[1])],
            _ => part,
        }
    }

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
        let activations = unsafe { _mm256_set1_epi32(i32::from_ne_bytes(activations)) };
        [self.dot(sums[0], activations, weights[0]), self.dot(sums[1], activations, weights[1])]
    }

    #[inline(always)]
    fn half_sum_and_difference(self, one: Self::Sums, other: Self::Sums) -> [Self::Sums; 2] {
        // SAFETY: `self` proves the features.
        unsafe {
            let low = _mm256_srai_epi32::<1>(_mm256_add_epi32(one[0], other[0]));
            let high = _mm256_srai_epi32::<1>(_mm256_add_epi32(one[1], other[1]));
            [[low, high], [_mm256_sub_epi32(one[0], low), _mm256_sub_epi32(one[1], high)]]
        }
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
            let low = _mm256_mul_ps(_mm256_cvtepi32_ps(sums[0]), _mm256_loadu_ps(scales.as_ptr()));
            let high =
                _mm256_mul_ps(_mm256_cvtepi32_ps(sums[1]), _mm256_loadu_ps(scales.as_ptr().add(8)));
            // Packing works within each half of a register, so the quarters need reordering.
            let words = _mm256_packs_epi32(_mm256_cvtps_epi32(low), _mm256_cvtps_epi32(high));
            let words = _mm256_permute4x64_epi64::<0b11_01_10_00>(words);
            let bytes = _mm_packs_epi16(
                _mm256_castsi256_si128(words),
                _mm256_extracti128_si256::<1>(words),
            );
            let total = _mm_adds_epi8(bytes, _mm_loadu_si128(residual.as_ptr().cast()));
            transmute(_mm_max_epi8(total, _mm_setzero_si128()))
        }
    }

    #[inline]
    fn run<J: Job>(self, job: J) -> J::Result {
        #[target_feature(enable = "avx2")]
        fn plain<J: Job>(simd: impl Simd, job: J) -> J::Result {
            job.run(simd)
        }
        #[target_feature(enable = "avx2,avxvnni")]
        fn with_vnni<J: Job>(simd: impl Simd, job: J) -> J::Result {
            job.run(simd)
        }
        // SAFETY: `self` proves the features.
        unsafe { if const { FORM == VNNI } { with_vnni(self, job) } else { plain(self, job) } }
    }
}
