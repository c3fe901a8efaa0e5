//! The knowledge of a [`Position`] as plain data, for people to look at.
//!
//! Each call searches afresh, which takes a few milliseconds.

use std::sync::atomic::AtomicBool;

use super::connections::{Connections, EndId, Goal};
use super::{Effort, Knowledge, Patterns, Proof};
use crate::board::{Bits, Board, Geometry, with_words};
use crate::game::{Cell, Color, Position};

const WORK_BUDGET: u32 = 4_000_000;
/// These searches lie outside `--memory`, in the part that the manual allows beside it.
const REPORT_BYTES: usize = 10 << 20;
static NO_STOP: AtomicBool = AtomicBool::new(false);

/// Why the mover need not try a cell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Inferior {
    Dead,
    Captured(Color),
    /// Any of these replies kills it.
    Vulnerable(Vec<Cell>),
    /// That move is at least as good.
    Dominated(Cell),
}

impl Inferior {
    /// Whether the cell is part of the fill-in.
    pub fn is_filled(&self) -> bool {
        matches!(self, Inferior::Dead | Inferior::Captured(_))
    }
}

/// One end of a connection. North is the edge along the first row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum End {
    Cell(Cell),
    North,
    South,
    West,
    East,
}

impl End {
    pub fn edges(color: Color) -> [End; 2] {
        match color {
            Color::Black => [End::North, End::South],
            Color::White => [End::West, End::East],
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Strength {
    Full,
    Semi,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Connection {
    /// The empty cells that it needs, the key among them.
    pub carrier: Vec<Cell>,
    /// The move that a semi connection needs first. A full one has none.
    pub key: Option<Cell>,
}

impl Connection {
    fn new<const N: usize>(geometry: &Geometry<N>, carrier: Bits<N>, key: Option<usize>) -> Self {
        let key = key.map(|key| geometry.size.cell(key));
        Connection { carrier: geometry.cells(carrier).collect(), key }
    }
}

/// The fill-in and the mover's other inferior cells, in row order.
pub(crate) fn inferior_cells(position: &Position) -> Vec<(Cell, Inferior)> {
    let size = position.size();
    with_words!(size, N => {
        let patterns = Patterns::<N>::new(Geometry::new(size));
        let filled = patterns.fill(Board::from_position(position));
        let choices = patterns.choices(&filled.board);
        let kind = |index| {
            if let Some(color) = Color::BOTH.into_iter().find(|&c| filled.captured[c].contains(index)) {
                Some(Inferior::Captured(color))
            } else if filled.board.stones[Color::Black].contains(index) {
                Some(Inferior::Dead)
            } else if choices.vulnerable.contains(index) {
                let killers = patterns.killers(&choices, index);
                Some(Inferior::Vulnerable(killers.map(|killer| size.cell(killer)).collect()))
            } else {
                patterns.dominator(&choices, index).map(|better| Inferior::Dominated(size.cell(better)))
            }
        };
        position.empty_cells().filter_map(|cell| Some((cell, kind(size.index(cell))?))).collect()
    })
}

/// The empty cells, inferior or not, where the mover must play to stop the opponent's connections.
/// None if the opponent has a proven win.
pub(crate) fn mustplay(position: &Position) -> Vec<Cell> {
    with_words!(position.size(), N => {
        let geometry = Geometry::<N>::new(position.size());
        let board = Board::from_position(position);
        let (opponent, empty) = (board.to_move.opponent(), board.empty(&geometry));
        let mut knowledge = Knowledge::new(geometry.clone());
        let cells = match knowledge.prove(&board, WORK_BUDGET, &NO_STOP) {
            Err(Proof { winner, .. }) if winner == opponent => Bits::EMPTY,
            _ => {
                let prover = &mut knowledge.prover;
                let filled = prover.patterns.fill(board);
                prover.connections.search(&prover.patterns, &filled.board, opponent, Goal::Everything, effort());
                let semis = prover.connections.winning_semis().iter();
                semis.fold(empty, |cells, semi| cells & (semi.carrier | filled.captured[opponent]))
            }
        };
        geometry.cells(cells).collect()
    })
}

/// The winner and a connection between its edges, if the knowledge alone proves a win. A finished
/// game has an empty carrier.
pub(crate) fn winning_connection(position: &Position) -> Option<(Color, Connection)> {
    if let Some(winner) = position.winner() {
        return Some((winner, Connection { carrier: Vec::new(), key: None }));
    }
    with_words!(position.size(), N => {
        let mut knowledge = Knowledge::<N>::new(Geometry::new(position.size()));
        let proof = knowledge.prove(&Board::from_position(position), WORK_BUDGET, &NO_STOP).err()?;
        Some((proof.winner, Connection::new(knowledge.geometry(), proof.carrier, proof.key)))
    })
}

/// The connections of `color` between two ends, smallest first. An empty cell counts as its stone;
/// the opponent's stones and edges have none.
pub(crate) fn connections_between(
    position: &Position,
    color: Color,
    from: End,
    to: End,
) -> Vec<Connection> {
    with_words!(position.size(), N => Survey::<N>::new(position, color).between(from, to))
}

/// The other ends that `color` connects to `from`, each with its strongest connection.
pub(crate) fn connected_ends(position: &Position, color: Color, from: End) -> Vec<(End, Strength)> {
    with_words!(position.size(), N => {
        let survey = Survey::<N>::new(position, color);
        let ends = End::edges(color).into_iter().chain(position.size().cells().map(End::Cell));
        let strength = |to| {
            let has_key = survey.between(from, to).iter().map(|found| found.key.is_some()).min()?;
            Some((to, if has_key { Strength::Semi } else { Strength::Full }))
        };
        ends.filter(|&to| to != from).filter_map(strength).collect()
    })
}

fn effort() -> Effort<'static> {
    Effort::new(WORK_BUDGET, 8, REPORT_BYTES, &NO_STOP)
}

/// One colour's connections on the real board.
struct Survey<const N: usize> {
    geometry: Geometry<N>,
    connections: Connections<N>,
    color: Color,
    has_won: bool,
}

impl<const N: usize> Survey<N> {
    fn new(position: &Position, color: Color) -> Self {
        let patterns = Patterns::new(Geometry::new(position.size()));
        let mut connections = Connections::new();
        connections.search(
            &patterns,
            &Board::from_position(position),
            color,
            Goal::Everything,
            effort(),
        );
        let has_won = position.winner() == Some(color);
        Survey { geometry: patterns.geometry, connections, color, has_won }
    }

    fn end_id(&self, end: End) -> Option<EndId> {
        let size = self.geometry.size;
        let id = match end {
            End::Cell(cell) if size.contains(cell) => self.connections.end_of(size.index(cell))?,
            _ => End::edges(self.color).iter().position(|&edge| edge == end)? as EndId,
        };
        Some(if self.has_won && id == 1 { 0 } else { id })
    }

    fn between(&self, from: End, to: End) -> Vec<Connection> {
        let (Some(x), Some(y)) = (self.end_id(from), self.end_id(to)) else { return Vec::new() };
        let (fulls, semis) =
            if x == y { (&[Bits::EMPTY][..], &[][..]) } else { self.connections.between(x, y) };
        let fulls = fulls.iter().map(|&carrier| (carrier, None));
        let semis = semis.iter().map(|semi| (semi.carrier, Some(usize::from(semi.key))));
        let mut found: Vec<_> = (fulls.chain(semis))
            .map(|(carrier, key)| Connection::new(&self.geometry, carrier, key))
            .collect();
        found.sort_by_key(|connection| connection.carrier.len());
        found
    }
}
