//! Runs a network on boards of one size.

use std::sync::Arc;

use super::flood::flood;
use super::kernels::{ChannelGroup, GROUP, Grid, Job, Kernel, Simd};
use super::view::View;
use super::{Block, Network, features};
use crate::board::{Board, Geometry};
use crate::game::{Color, Size};

/// What the network makes of a position.
pub(crate) struct Output<'a> {
    /// The mover's expected result, from -1 to 1.
    pub value: f32,
    /// A logit for each cell index. Those of occupied cells mean nothing.
    pub logits: &'a [f32],
}

/// A network with one thread's buffers.
pub(crate) struct Inference {
    network: Arc<Network>,
    kernel: Kernel,
    size: Size,
    encoded: Vec<ChannelGroup>,
    logits: Vec<f32>,
    /// The buffers above lie as the board does, and those below as the network last saw it.
    grid: Grid,
    input: Vec<ChannelGroup>,
    /// In these two the ring is never written, and pads the convolutions with zeros.
    trunk: Vec<ChannelGroup>,
    inner: Vec<ChannelGroup>,
    scratch: Vec<ChannelGroup>,
    hidden: Vec<f32>,
    policy_sums: Vec<i32>,
    seen_logits: Vec<f32>,
}

impl Inference {
    pub fn new(network: Arc<Network>, size: Size) -> Inference {
        Inference::with_kernel(network, size, Kernel::fastest())
    }

    pub fn with_kernel(network: Arc<Network>, size: Size, kernel: Kernel) -> Inference {
        let planes = |groups| vec![ChannelGroup::default(); groups * features::grid_area(size)];
        let groups = network.heads.policy_weights.len() / GROUP;
        Inference {
            kernel: network.form_of(kernel),
            size,
            encoded: planes(1),
            logits: vec![0.0; size.area()],
            grid: Grid::new(size),
            input: planes(1),
            trunk: planes(groups),
            inner: planes(groups),
            scratch: Vec::new(),
            hidden: vec![0.0; network.heads.hidden_biases.len()],
            policy_sums: vec![0; size.area()],
            seen_logits: vec![0.0; size.area()],
            network,
        }
    }

    pub fn evaluate<const N: usize>(
        &mut self,
        geometry: &Geometry<N>,
        board: &Board<N>,
    ) -> Output<'_> {
        self.evaluate_turned(geometry, board, false)
    }

    /// With `half_turn` the network sees the board upside down: an equally good second opinion.
    pub fn evaluate_turned<const N: usize>(
        &mut self,
        geometry: &Geometry<N>,
        board: &Board<N>,
        half_turn: bool,
    ) -> Output<'_> {
        assert_eq!(geometry.size, self.size);
        features::encode(geometry, board, half_turn, &mut self.encoded);
        let view = View { mirrored: board.to_move == Color::White, half_turn };
        let grid = Grid::new(if view.mirrored { self.size.mirrored() } else { self.size });
        if grid != self.grid {
            // The ring has moved.
            self.grid = grid;
            self.trunk.fill(ChannelGroup::default());
            self.inner.fill(ChannelGroup::default());
        }
        view.copy(&self.encoded, Grid::new(self.size).stride(), &mut self.input);
        let logit = self.kernel.run(Forward(self));
        view.copy(&self.seen_logits, grid.width, &mut self.logits);
        Output { value: tanh(logit / 2.0), logits: &self.logits }
    }
}

struct Forward<'a>(&'a mut Inference);

impl Job for Forward<'_> {
    type Result = f32;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> f32 {
        let Inference { network, grid, input, trunk, inner, scratch, .. } = self.0;
        network.stem.apply(simd, grid, input, trunk, false, scratch);
        for Block { layers: [first, second], has_flood } in &network.tower {
            first.apply(simd, grid, trunk, inner, false, scratch);
            if *has_flood {
                let (levels, costs) = inner.split_at_mut(grid.area());
                flood(levels, costs, grid.stride());
            }
            second.apply(simd, grid, inner, trunk, true, scratch);
        }
        let value = network.heads.apply(grid, trunk, &mut self.0.policy_sums, &mut self.0.hidden);
        for (logit, &sum) in self.0.seen_logits.iter_mut().zip(&self.0.policy_sums) {
            *logit = sum as f32 * network.heads.policy_scale;
        }
        value
    }
}

/// A continued fraction, good to 1e-4, because the library's `tanh` differs between systems.
fn tanh(x: f32) -> f32 {
    let x = x.clamp(-4.8, 4.8);
    let square = x * x;
    x * (135_135.0 + square * (17_325.0 + square * (378.0 + square)))
        / (135_135.0 + square * (62_370.0 + square * (3_150.0 + square * 28.0)))
}
