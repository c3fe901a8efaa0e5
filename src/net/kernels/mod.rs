//! The 8-bit convolution, on whichever instruction set the CPU has.
//!
//! One loop ([`weights::Weights::add_products`]) serves every set; a set supplies the few vector steps of [`Simd`]. All
//! agree bit for bit: the sums are exact, since 7-bit activations keep AVX2's 16-bit pair sums from
//! saturating, and the one float product is rounded alike everywhere.
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod convolution;
mod grid;
#[cfg(target_arch = "aarch64")]
mod neon;
mod row_pairs;
mod runs;
mod scalar;
#[cfg(target_feature = "simd128")]
mod simd128;
mod weights;

use std::hint::black_box;

pub(super) use convolution::{Convolution, TAPS};
pub(super) use grid::Grid;

/// Channels are stored and computed in groups of this many.
pub(super) const GROUP: usize = 16;
pub(super) const MAX_ACTIVATION: u8 = 127;

/// One group of channels of one cell.
pub(super) type ChannelGroup = [u8; GROUP];

/// The weights from four input channels to each channel of a group.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(super) struct WeightTile([[i8; 4]; GROUP]);

/// The vector steps of one instruction set. A value of the type proves that the CPU has the set.
pub(super) trait Simd: Copy {
    /// The running sums of one group of channels.
    type Sums: Copy;
    type Weights: Copy;
    /// How many cells, and how many groups of each, fit the registers at once.
    const CELLS: usize;
    const GROUPS: usize;
    /// Whether [`Simd::multiply_add`] is as quick and exact for all eight bits of an activation,
    /// so that layers can go [two rows at once](row_pairs).
    const TAKES_WHOLE_BYTES: bool = false;

    fn start(self, biases: &[i32; GROUP]) -> Self::Sums;
    fn load(self, weights: &WeightTile) -> Self::Weights;
    /// Begins the part of the sums that one group of inputs gives. A set may hold that in less room.
    #[inline(always)]
    fn open(self, sums: Self::Sums) -> Self::Sums {
        sums
    }
    /// Ends a part that began from `_sums`.
    #[inline(always)]
    fn close(self, _sums: Self::Sums, part: Self::Sums) -> Self::Sums {
        part
    }
    /// Adds four activations times their weights to each sum.
    fn multiply_add(
        self,
        sums: Self::Sums,
        activations: [u8; 4],
        weights: Self::Weights,
    ) -> Self::Sums;
    /// For two sums that are both even or both odd. Only two rows at once need it.
    fn half_sum_and_difference(self, _one: Self::Sums, _other: Self::Sums) -> [Self::Sums; 2] {
        unreachable!("this set takes a row at a time")
    }
    /// Scales the sums, rounds them half to even, adds `residual`, and clamps them to activations.
    fn finish(
        self,
        sums: Self::Sums,
        scales: &[f32; GROUP],
        residual: &ChannelGroup,
    ) -> ChannelGroup;
    /// Runs a job in a function that is compiled for this set.
    fn run<J: Job>(self, job: J) -> J::Result;
}

/// Work that is written once for all instruction sets. `run` must be inlined to gain from one.
pub(super) trait Job {
    type Result;

    fn run<S: Simd>(self, simd: S) -> Self::Result;
}

/// An instruction set that this CPU has.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Kernel(Set);

#[derive(Clone, Copy, Debug)]
enum Set {
    #[cfg(target_arch = "x86_64")]
    Avx512(avx512::Avx512),
    #[cfg(target_arch = "x86_64")]
    AvxVnni(avx2::Avx2<{ avx2::VNNI }>),
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2<{ avx2::WIDE }>),
    #[cfg(target_arch = "x86_64")]
    NarrowAvx2(avx2::Avx2<{ avx2::NARROW }>),
    #[cfg(target_arch = "aarch64")]
    NeonDot(neon::Neon<true>),
    #[cfg(target_arch = "aarch64")]
    Neon(neon::Neon<false>),
    #[cfg(target_feature = "simd128")]
    Simd128,
    #[cfg(target_feature = "simd128")]
    NarrowSimd128,
    Scalar,
}

impl Kernel {
    /// The kernels that run here, fastest first. The last is the scalar one.
    pub fn available() -> impl Iterator<Item = Kernel> {
        let sets = [
            #[cfg(target_arch = "x86_64")]
            avx512::Avx512::detect().map(Set::Avx512),
            #[cfg(target_arch = "x86_64")]
            avx2::Avx2::detect().map(Set::AvxVnni),
            #[cfg(target_arch = "x86_64")]
            avx2::Avx2::detect().map(Set::Avx2),
            #[cfg(target_arch = "aarch64")]
            neon::Neon::detect().map(Set::NeonDot),
            #[cfg(target_arch = "aarch64")]
            neon::Neon::detect().map(Set::Neon),
            #[cfg(target_feature = "simd128")]
            Some(Set::Simd128),
            Some(Set::Scalar),
        ];
        sets.into_iter().flatten().map(Kernel)
    }

    pub fn fastest() -> Kernel {
        Kernel::available().next().unwrap_or(Kernel(Set::Scalar))
    }

    /// The form of this kernel for layers with [16-bit sums](Convolution::has_16_bit_sums).
    pub(super) fn narrowed(self) -> Kernel {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Set::Avx2(simd) => Kernel(Set::NarrowAvx2(simd.narrowed())),
            #[cfg(target_feature = "simd128")]
            Set::Simd128 if simd128::IS_RELAXED => Kernel(Set::NarrowSimd128),
            _ => self,
        }
    }

    pub fn name(self) -> &'static str {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Set::Avx512(_) => "avx512-vnni",
            #[cfg(target_arch = "x86_64")]
            Set::AvxVnni(_) => "avx-vnni",
            #[cfg(target_arch = "x86_64")]
            Set::Avx2(_) | Set::NarrowAvx2(_) => "avx2",
            #[cfg(target_arch = "aarch64")]
            Set::NeonDot(_) => "neon-dotprod",
            #[cfg(target_arch = "aarch64")]
            Set::Neon(_) => "neon",
            #[cfg(target_feature = "simd128")]
            Set::Simd128 | Set::NarrowSimd128 => "simd128",
            Set::Scalar => "scalar",
        }
    }

    pub(super) fn run<J: Job>(self, job: J) -> J::Result {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Set::Avx512(simd) => simd.run(job),
            #[cfg(target_arch = "x86_64")]
            Set::AvxVnni(simd) => simd.run(job),
            #[cfg(target_arch = "x86_64")]
            Set::Avx2(simd) => simd.run(job),
            #[cfg(target_arch = "x86_64")]
            Set::NarrowAvx2(simd) => simd.run(job),
            #[cfg(target_arch = "aarch64")]
            Set::NeonDot(simd) => simd.run(job),
            #[cfg(target_arch = "aarch64")]
            Set::Neon(simd) => simd.run(job),
            #[cfg(target_feature = "simd128")]
            Set::Simd128 => simd128::Simd128::<false>.run(job),
            #[cfg(target_feature = "simd128")]
            Set::NarrowSimd128 => simd128::Simd128::<{ simd128::IS_RELAXED }>.run(job),
            Set::Scalar => scalar::Scalar.run(job),
        }
    }

    /// Runs the kernel's multiply-add alone, on registers, as a yardstick for the trunk.
    /// Returns the number of multiply-adds done.
    pub fn bare_loop(self, rounds: usize) -> usize {
        self.run(BareLoop(rounds))
    }
}

struct BareLoop(usize);

impl Job for BareLoop {
    type Result = usize;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> usize {
        const MOST: usize = 16;
        let chains = MOST.min(S::CELLS * S::GROUPS);
        let mut sums = [simd.start(&[0; GROUP]); MOST];
        for sum in &mut sums {
            *sum = simd.start(black_box(&[0; GROUP]));
        }
        let weights = simd.load(black_box(&WeightTile::default()));
        // Fresh activations for every product, or the compiler would compute it only once.
        let activations = black_box([[[1; 4]; MOST]; 8]);
        for round in 0..self.0 {
            for chain in 0..chains {
                sums[chain] = simd.multiply_add(
                    sums[chain],
                    activations[round % 8][chain / S::GROUPS],
                    weights,
                );
            }
        }
        for sum in sums {
            black_box(simd.finish(sum, &[1.0; GROUP], &ChannelGroup::default()));
        }
        self.0 * chains * size_of::<WeightTile>()
    }
}
