//! AVX2, with or without the 256-bit VNNI instruction: two registers hold the sums of a group.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::{GROUP, Job, Lane, Lanes, WeightTile};

#[derive(Clone, Copy, Debug)]
pub struct Avx2<const VNNI: bool>(());

impl<const VNNI: bool> Avx2<VNNI> {
    pub fn detect() -> Option<Self> {
        (is_x86_feature_detected!("avx2") && (!VNNI || is_x86_feature_detected!("avxvnni")))
            .then_some(Avx2(()))
    }

    #[inline(always)]
    fn dot(self, sums: __m256i, activations: __m256i, weights: __m256i) -> __m256i {
        // SAFETY: `self` proves the features.
        unsafe {
            if VNNI {
                _mm256_dpbusd_avx_epi32(sums, activations, weights)
            } else {
                let pairs = _mm256_maddubs_epi16(activations, weights);
                _mm256_add_epi32(sums, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)))
            }
        }
    }
}

impl<const VNNI: bool> Lanes for Avx2<VNNI> {
    type Sums = [__m256i; 2];
    type Weights = [__m256i; 2];
    const CELLS: usize = if VNNI { 6 } else { 4 };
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
        let activations = unsafe { _mm256_set1_epi32(i32::from_ne_bytes(activations)) };
        [self.dot(sums[0], activations, weights[0]), self.dot(sums[1], activations, weights[1])]
    }

    #[inline(always)]
    fn finish(self, sums: Self::Sums, scales: &[f32; GROUP], residual: &Lane) -> Lane {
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
        fn plain<J: Job>(lanes: impl Lanes, job: J) -> J::Result {
            job.run(lanes)
        }
        #[target_feature(enable = "avx2,avxvnni")]
        fn with_vnni<J: Job>(lanes: impl Lanes, job: J) -> J::Result {
            job.run(lanes)
        }
        // SAFETY: `self` proves the features.
        unsafe { if const { VNNI } { with_vnni(self, job) } else { plain(self, job) } }
    }
}
