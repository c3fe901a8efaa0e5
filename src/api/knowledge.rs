//! What the knowledge says of a position, with no search of its moves.

use serde::Serialize;

use crate::game::{Cell, Color, Position};
use crate::knowledge::{End, Inferior, connections_between, inferior_cells, mustplay};
use crate::review::Connection;

const MOST_CONNECTIONS: usize = 8;

#[derive(Serialize)]
pub(super) struct Known {
    to_move: Color,
    inferior: Vec<InferiorCell>,
    mustplay: Vec<Cell>,
    connections: Vec<EdgeToEdge>,
    winning_connection: Option<Connection>,
}

#[derive(Serialize)]
struct InferiorCell {
    cell: Cell,
    #[serde(flatten)]
    reason: Reason,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Reason {
    Dead,
    Captured { color: Color },
    Vulnerable { killers: Vec<Cell> },
    Dominated { better: Cell },
}

#[derive(Serialize)]
struct EdgeToEdge {
    color: Color,
    carrier: Vec<Cell>,
    key: Option<Cell>,
}

impl Known {
    pub fn of(position: &Position) -> Known {
        let inferior = inferior_cells(position).into_iter().map(|(cell, kind)| {
            let reason = match kind {
                Inferior::Dead => Reason::Dead,
                Inferior::Captured(color) => Reason::Captured { color },
                Inferior::Vulnerable(killers) => Reason::Vulnerable { killers },
                Inferior::Dominated(better) => Reason::Dominated { better },
            };
            InferiorCell { cell, reason }
        });
        let connections = Color::BOTH.into_iter().flat_map(|color| {
            let [near, far] = End::edges(color);
            let found = connections_between(position, color, near, far).into_iter();
            found.take(MOST_CONNECTIONS).map(move |it| EdgeToEdge {
                color,
                carrier: it.carrier,
                key: it.key,
            })
        });
        Known {
            to_move: position.to_move(),
            inferior: inferior.collect(),
            mustplay: mustplay(position),
            connections: connections.collect(),
            winning_connection: Connection::of(position),
        }
    }
}
