//! The networks that are compiled in.

use std::sync::{Arc, LazyLock};

use super::Network;

#[derive(Clone)]
pub(crate) enum Networks {
    Shipped,
    /// One that is never trained again.
    OfLevels,
    /// The user's own, for every purpose.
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

    pub fn for_search(&self) -> Arc<Network> {
        static SHIPPED: LazyLock<Arc<Network>> =
            LazyLock::new(|| decode(include_bytes!("shipped.net")));
        static OF_LEVELS: LazyLock<Arc<Network>> =
            LazyLock::new(|| decode(include_bytes!("levels.net")));
        match self {
            Networks::Shipped => SHIPPED.clone(),
            Networks::OfLevels => OF_LEVELS.clone(),
            Networks::One(network) => network.clone(),
        }
    }
}

fn decode(bytes: &[u8]) -> Arc<Network> {
    Arc::new(Network::decode(bytes).expect("the tests load it"))
}
