//! Cuts a row's cells and a layer's outputs into runs whose sums fit the registers.

use super::{ChannelGroup, GROUP, Job, Simd};

/// Work on some cells of a row from `column` on, for the output groups from `group` on.
pub(super) trait RunWork {
    /// The counts are constants, so that the sums can live in registers.
    fn run<S: Simd, const CELLS: usize, const GROUPS: usize>(
        &mut self,
        simd: S,
        group: usize,
        column: usize,
    );
}

/// Does `work` for every run of a row of `width` cells with `groups` output groups.
pub(super) fn for_each_run<S: Simd>(simd: S, width: usize, groups: usize, work: &mut impl RunWork) {
    let runs = width.div_ceil(S::CELLS);
    for group in (0..groups).step_by(S::GROUPS) {
        let mut column = 0;
        for run in 0..runs {
            let cells = (width - column) / (runs - run);
            macro_rules! by_shape {
                ($($cells:literal)*) => {
                    match cells {
                        $($cells if const { $cells <= S::CELLS } => {
                            if const { S::GROUPS == 2 } && group + 1 < groups {
                                simd.run(Run::<_, $cells, 2> { work, group, column })
                            } else {
                                simd.run(Run::<_, $cells, 1> { work, group, column })
                            }
                        })*
                        _ => unreachable!("no kernel keeps {cells} cells in registers"),
                    }
                };
            }
            by_shape!(1 2 3 4 5 6 7 8 9 10 11 12 13);
            column += cells;
        }
    }
}

struct Run<'a, W, const CELLS: usize, const GROUPS: usize> {
    work: &'a mut W,
    group: usize,
    column: usize,
}

impl<W: RunWork, const CELLS: usize, const GROUPS: usize> Job for Run<'_, W, CELLS, GROUPS> {
    type Result = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        self.work.run::<S, CELLS, GROUPS>(simd, self.group, self.column);
    }
}

/// A run's sums before any product, from the first groups of `biases`.
#[inline(always)]
pub(super) fn start_run<S: Simd, const CELLS: usize, const GROUPS: usize>(
    simd: S,
    biases: &[[i32; GROUP]],
) -> [[S::Sums; CELLS]; GROUPS] {
    let mut sums = [[simd.start(&biases[0]); CELLS]; GROUPS];
    for group in 1..GROUPS {
        sums[group] = [simd.start(&biases[group]); CELLS];
    }
    sums
}

/// The planes that a layer writes.
pub(super) struct Outputs<'a> {
    pub planes: &'a mut [ChannelGroup],
    pub plane_length: usize,
    pub scales: &'a [[f32; GROUP]],
    /// Whether what the planes hold is added before the activation is clamped.
    pub residual: bool,
}

impl Outputs<'_> {
    /// Turns a run's sums into activations, from `place` on in the planes from `first_group` on.
    #[inline(always)]
    #[allow(
        clippy::needless_range_loop,
        reason = "plain loops over constants unroll into registers"
    )]
    pub fn finish_run<S: Simd, const CELLS: usize, const GROUPS: usize>(
        &mut self,
        simd: S,
        sums: &[[S::Sums; CELLS]; GROUPS],
        first_group: usize,
        place: usize,
    ) {
        let residual = self.residual;
        for group in 0..GROUPS {
            let scales = self.scales[first_group + group];
            let cells =
                &mut self.planes[(first_group + group) * self.plane_length + place..][..CELLS];
            for cell in 0..CELLS {
                let added = if residual { cells[cell] } else { ChannelGroup::default() };
                cells[cell] = simd.finish(sums[group][cell], &scales, &added);
            }
        }
    }
}
