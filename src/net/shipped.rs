//! The networks that are compiled in, and the choice of one for a board.

use std::sync::{Arc, OnceLock};

use super::Network;
use crate::game::Size;

/// Each with the longest side that it plays on, as in `training/bands.py`.
const BANDS: &[(usize, &[u8])] = &[
    (9, include_bytes!("shipped-9.net")),
    (13, include_bytes!("shipped-11.net")),
    (usize::MAX, include_bytes!("shipped.net")),
];

#[derive(Clone)]
pub(crate) enum Networks {
    Shipped,
    /// For every board.
    One(Arc<Network>),
}

impl Networks {
    pub fn for_size(&self, size: Size) -> Arc<Network> {
        static DECODED: [OnceLock<Arc<Network>>; BANDS.len()] = [const { OnceLock::new() }; _];
        if let Networks::One(network) = self {
            return network.clone();
        }
        let band = BANDS.partition_point(|&(most, _)| most < size.width().max(size.height()));
        let decode = || Arc::new(Network::decode(BANDS[band].1).expect("the tests load it"));
        DECODED[band].get_or_init(decode).clone()
    }
}
