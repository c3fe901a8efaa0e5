//! The networks that are compiled in, and the choice of one for a board.

use std::sync::{Arc, LazyLock, OnceLock};

use super::Network;
use crate::game::Size;

/// Each with the longest side that it plays on, as in `training/bands.py`.
const BANDS: &[(usize, &[u8])] = &[
    (9, include_bytes!("shipped-9.net")),
    (11, include_bytes!("shipped-11.net")),
    (14, include_bytes!("shipped-13.net")),
    (usize::MAX, include_bytes!("shipped.net")),
];

#[derive(Clone)]
pub(crate) enum Networks {
    Shipped,
    /// One that is never trained again, on every board.
    OfLevels,
    /// For every board.
    One(Arc<Network>),
}

impl Networks {
    /// The levels keep their strength only while they keep the network that they were set with.
    pub fn for_levels(&self) -> Networks {
        match self {
            Networks::Shipped => Networks::OfLevels,
            named => named.clone(),
        }
    }

    /// The solver's own foretells which move has the smallest proof, and that proof's size.
    pub fn for_solver(&self) -> Arc<Network> {
        static DECODED: LazyLock<Arc<Network>> =
            LazyLock::new(|| decode(include_bytes!("solver.net")));
        if let Networks::One(network) = self { network.clone() } else { DECODED.clone() }
    }

    pub fn for_size(&self, size: Size) -> Arc<Network> {
        static DECODED: [OnceLock<Arc<Network>>; BANDS.len()] = [const { OnceLock::new() }; _];
        static OF_LEVELS: LazyLock<Arc<Network>> =
            LazyLock::new(|| decode(include_bytes!("levels.net")));
        match self {
            Networks::Shipped => {
                let side = size.width().max(size.height());
                let band = BANDS.partition_point(|&(most, _)| most < side);
                DECODED[band].get_or_init(|| decode(BANDS[band].1)).clone()
            }
            Networks::OfLevels => OF_LEVELS.clone(),
            Networks::One(network) => network.clone(),
        }
    }
}

fn decode(bytes: &[u8]) -> Arc<Network> {
    Arc::new(Network::decode(bytes).expect("the tests load it"))
}
