//! The virtual connection that shows a win.

use serde::Serialize;

use crate::board::{Board, Geometry, with_words};
use crate::game::{Cell, Color, Position};
use crate::knowledge::winning_connection;

#[derive(Serialize)]
pub(crate) struct Connection {
    pub color: Color,
    stones: Vec<Cell>,
    carrier: Vec<Cell>,
    key: Option<Cell>,
}

impl Connection {
    /// The winner's connection with the stones that it joins up, where one can be shown.
    pub fn of(position: &Position) -> Option<Connection> {
        let (color, found) = winning_connection(position)?;
        let size = position.size();
        let stones = with_words!(size, N => {
            let (geometry, stones) = (Geometry::<N>::new(size), Board::from_position(position).stones[color]);
            let within = stones | found.carrier.iter().map(|&cell| size.index(cell)).collect();
            let [near, far] = geometry.edges[color].map(|edge| geometry.flood(edge, within));
            geometry.cells(near & far & stones).collect()
        });
        Some(Connection { color, stones, carrier: found.carrier, key: found.key })
    }
}
