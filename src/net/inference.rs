//! Runs a network on boards of one size.

use std::sync::Arc;

use super::flood::flood;
use super::kernels::{ChannelGroup, GROUP, Grid, Job, Kernel, Simd, convolve};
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
    input: Vec<ChannelGroup>,
    /// In these two the ring is never written, and pads the convolutions with zeros.
    trunk: Vec<ChannelGroup>,
    inner: Vec<ChannelGroup>,
    hidden: Vec<f32>,
    policy_sums: Vec<i32>,
    logits: Vec<f32>,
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
            input: planes(1),
            trunk: planes(groups),
            inner: planes(groups),
            hidden: vec![0.0; network.heads.hidden_biases.len()],
            policy_sums: vec![0; size.area()],
            logits: vec![0.0; size.area()],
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
        features::encode(geometry, board, half_turn, &mut self.input);
        let grid = Grid::new(self.size, board.to_move == Color::White, half_turn);
        let logit = self.kernel.run(Forward { inference: self, grid });
        Output { value: tanh(logit / 2.0), logits: &self.logits }
    }
}

struct Forward<'a> {
    inference: &'a mut Inference,
    grid: Grid,
}

impl Job for Forward<'_> {
    type Result = f32;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> f32 {
        let Inference { network, input, trunk, inner, hidden, policy_sums, logits, .. } =
            self.inference;
        convolve(simd, &network.stem, &self.grid, input, trunk, false);
        for Block { layers: [first, second], has_flood } in &network.tower {
            convolve(simd, first, &self.grid, trunk, inner, false);
            if *has_flood {
                let (levels, costs) = inner.split_at_mut(self.grid.area());
                flood(levels, costs, self.grid.stride());
            }
            convolve(simd, second, &self.grid, inner, trunk, true);
        }
        let value = network.heads.apply(&self.grid, trunk, policy_sums, hidden);
        for (logit, &sum) in logits.iter_mut().zip(&*policy_sums) {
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
