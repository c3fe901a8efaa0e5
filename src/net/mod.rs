//! The network: a residual tower of seven-tap hex convolutions in 8 bits, for a board of any size.
//!
//! It sees a position as the mover's, who joins top to bottom, and gives a value and a logit for
//! each cell. `training/` makes its weights.

mod bridges;
mod features;
mod file;
mod flood;
mod heads;
mod inference;
mod kernels;
mod shipped;
#[cfg(test)]
mod tests;
mod view;

pub(crate) use features::write_planes;
pub(crate) use inference::{Inference, Output};
pub(crate) use kernels::Kernel;
pub(crate) use shipped::Networks;

/// The weights of one network.
pub(crate) struct Network {
    /// Reads the input planes.
    stem: kernels::Convolution,
    tower: Vec<Block>,
    heads: heads::Heads,
    /// That of its file.
    pub checksum: u32,
}

/// A residual block.
struct Block {
    layers: [kernels::Convolution; 2],
    /// Between the layers.
    has_flood: bool,
}

impl Network {
    /// The multiply-adds of the convolutions, for each cell of the board.
    pub fn multiply_adds_per_cell(&self) -> usize {
        self.tower_layers().chain([&self.stem]).map(kernels::Convolution::weight_count).sum()
    }

    /// The quickest form of `kernel` that is exact for this network.
    pub fn form_of(&self, kernel: Kernel) -> Kernel {
        if self.has_16_bit_sums() { kernel.narrowed() } else { kernel }
    }

    /// The stem's inputs are 0 or 1, so its sums are small whatever its weights.
    fn has_16_bit_sums(&self) -> bool {
        self.tower_layers().all(kernels::Convolution::has_16_bit_sums)
    }

    fn tower_layers(&self) -> impl Iterator<Item = &kernels::Convolution> {
        self.tower.iter().flat_map(|block| &block.layers)
    }
}
