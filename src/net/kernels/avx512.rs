//! AVX-512 with VNNI: one register holds the sums of a group.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::{ChannelGroup, GROUP, Job, Simd, WeightTile};

#[derive(Clone, Copy, Debug)]
pub struct Avx512(());

impl Avx512 {
    pub fn detect() -> Option<Avx512> {
        let present = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512vnni");
        present.then_some(Avx512(()))
    }
}

impl Simd for Avx512 {
    type Sums = __m512i;
    type Weights = __m512i;
    const CELLS: usize = 13;
    const GROUPS: usize = 2;
    const TAKES_WHOLE_BYTES: bool = true;

    #[inline(always)]
    fn start(self, biases: &[i32; GROUP]) -> __m512i {
        // SAFETY: both types are 64 plain bytes.
        unsafe { transmute(*biases) }
    }

    #[inline(always)]
    fn load(self, weights: &WeightTile) -> __m512i {
        // SAFETY: both types are 64 plain bytes.
        unsafe { transmute(*weights) }
    }

    #[inline(always)]
    fn multiply_add(self, sums: __m512i, activations: [u8; 4], weights: __m512i) -> __m512i {
        // SAFETY: `self` proves the features.
        unsafe {
            _mm512_dpbusd_epi32(sums, _mm512_set1_epi32(i32::from_ne_bytes(activations)), weights)
        }
    }

    #[inline(always)]
    fn half_sum_and_difference(self, one: __m512i, other: __m512i) -> [__m512i; 2] {
        // SAFETY: `self` proves the features.
        unsafe {
            let half_sum = _mm512_srai_epi32::<1>(_mm512_add_epi32(one, other));
            [half_sum, _mm512_sub_epi32(one, half_sum)]
        }
    }

    #[inline(always)]
    fn finish(self, sums: __m512i, scales: &[f32; GROUP], residual: &ChannelGroup) -> ChannelGroup {
        // SAFETY: `self` proves the features, and each load reads exactly its array.
        unsafe {
            let scaled = _mm512_mul_ps(_mm512_cvtepi32_ps(sums), _mm512_loadu_ps(scales.as_ptr()));
            // Saturation is harmless: below -128 or above 127 the result is at a limit anyway.
            let bytes = _mm512_cvtsepi32_epi8(_mm512_cvtps_epi32(scaled));
            let total = _mm_adds_epi8(bytes, _mm_loadu_si128(residual.as_ptr().cast()));
            transmute(_mm_max_epi8(total, _mm_setzero_si128()))
        }
    }

    #[inline]
    fn run<J: Job>(self, job: J) -> J::Result {
        #[target_feature(enable = "avx512f,avx512bw,avx512vl,avx512vnni")]
        fn enabled<J: Job>(simd: Avx512, job: J) -> J::Result {
            job.run(simd)
        }
        // SAFETY: `self` proves the features.
        unsafe { enabled(self, job) }
    }
}
