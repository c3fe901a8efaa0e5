//! Brute force, and random positions small enough for it.

use std::collections::HashMap;

use rand::RngExt;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::board::{Bits, Board, Geometry};
use crate::game::{Color, Position, Size, mix};

/// A position without a winner and with at most `most_empty` empty cells, on a board up to 7x7.
/// The stones are scattered, and their counts need not be even.
pub fn random_position(random: &mut Xoshiro256PlusPlus, most_empty: usize) -> Position {
    loop {
        let [width, height] = [(); 2].map(|()| match random.random_range(0..10) {
            0 => random.random_range(1..=7),
            _ => random.random_range(3..=6),
        });
        let mut position = Position::new(Size::new(width, height).unwrap());
        let mut cells: Vec<_> = position.size().cells().collect();
        cells.shuffle(random);
        let empty = random.random_range(most_empty - 3..=most_empty);
        for cell in cells.into_iter().skip(empty) {
            position.put(cell, Some(Color::BOTH[random.random_range(0..2)]));
        }
        position.set_to_move(Color::BOTH[random.random_range(0..2)]);
        // Most scattered positions are over in a move, and would test little.
        let is_plain = position.empty_cells().any(|cell| {
            Color::BOTH.map(|c| position.with_to_move(c).after(cell).winner()) != [None; 2]
        });
        if position.winner().is_none() && (!is_plain || random.random_range(0..16) == 0) {
            return position;
        }
    }
}

/// Whether `stones` join two ends, each some cells or the number of an edge. A way may run along
/// the colour's own edges.
pub fn joins(
    geometry: &Geometry<2>,
    color: Color,
    stones: Bits<2>,
    [x, y]: [(Bits<2>, Option<usize>); 2],
) -> bool {
    let (stones, edges) = (stones | x.0 | y.0, geometry.edges[color]);
    let mut on_edge = [0, 1].map(|edge| x.1 == Some(edge));
    let mut reached = x.0;
    for _ in 0..3 {
        let starts = (0..2).filter(|&edge| on_edge[edge]).map(|edge| edges[edge]);
        reached = geometry.flood(starts.fold(reached, |all, edge| all | edge), stones);
        on_edge = [0, 1].map(|edge| on_edge[edge] || reached.intersects(edges[edge]));
    }
    y.1.map_or(reached.intersects(y.0), |edge| on_edge[edge])
}

/// Plain minimax over every empty cell.
pub struct Oracle {
    pub geometry: Geometry<2>,
    known: HashMap<(Bits<2>, Bits<2>, Color, u16), bool>,
}

impl Oracle {
    pub fn new(size: Size) -> Self {
        Oracle { geometry: Geometry::new(size), known: HashMap::new() }
    }

    pub fn winner(&mut self, board: &Board<2>) -> Color {
        if self.wins_within(board, Color::Black, u16::MAX) { Color::Black } else { Color::White }
    }

    pub fn winning_moves(&mut self, board: &Board<2>) -> Bits<2> {
        let moves = board.empty(&self.geometry).into_iter();
        moves.filter(|&cell| self.winner(&board.after(cell)) == board.to_move).collect()
    }

    /// Whether `color` wins when its opponent is given every empty cell outside `carrier`.
    pub fn carries(&mut self, board: &Board<2>, color: Color, carrier: Bits<2>) -> bool {
        let mut worst = *board;
        worst.stones[color.opponent()] |= board.empty(&self.geometry) - carrier;
        self.winner(&worst) == color
    }

    /// Whether `color` can complete its chain in at most `plies` moves of both players.
    pub fn wins_within(&mut self, board: &Board<2>, color: Color, plies: u16) -> bool {
        let empty = board.empty(&self.geometry);
        if self.geometry.joins_edges(board.stones[color], color) {
            return true;
        } else if plies == 0 || !self.geometry.joins_edges(board.stones[color] | empty, color) {
            return false;
        }
        let plies = plies.min(empty.len() as u16);
        let key = (board.stones[color], empty, board.to_move, 2 * plies + color as u16);
        if let Some(&wins) = self.known.get(&key) {
            return wins;
        }
        let mut outcomes =
            empty.into_iter().map(|cell| self.wins_within(&board.after(cell), color, plies - 1));
        let wins =
            if board.to_move == color { outcomes.any(|won| won) } else { outcomes.all(|won| won) };
        self.known.insert(key, wins);
        wins
    }
}

/// A search for one connection. It knows nothing of Hex, only that a move outside the cells of a
/// winning strategy does not stop it. That takes it to about 25 empty cells.
pub struct LinkOracle<F> {
    is_joined: F,
    known: HashMap<(Bits<2>, Bits<2>, bool), (bool, Bits<2>)>,
}

impl<F: Fn(Bits<2>) -> bool> LinkOracle<F> {
    /// `is_joined` tells whether a set of new stones makes the connection.
    pub fn new(is_joined: F) -> Self {
        LinkOracle { is_joined, known: HashMap::new() }
    }

    /// Whether `stones` get connected within `room` when the opponent moves first.
    pub fn holds(&mut self, stones: Bits<2>, room: Bits<2>) -> bool {
        self.search(stones, room, false).0
    }

    /// Whether the connection is made, and the cells that the side that has its way needs.
    fn search(&mut self, stones: Bits<2>, room: Bits<2>, joiner_moves: bool) -> (bool, Bits<2>) {
        if (self.is_joined)(stones) || !(self.is_joined)(stones | room) {
            return ((self.is_joined)(stones), Bits::EMPTY);
        } else if let Some(&known) = self.known.get(&(stones, room, joiner_moves)) {
            return known;
        }
        let (mut untried, mut outcome) = (room, (!joiner_moves, Bits::EMPTY));
        for cell in self.by_promise(stones, room).into_iter().map(Bits::single) {
            if !untried.intersects(cell) {
                continue;
            }
            let next = if joiner_moves { stones | cell } else { stones };
            let (joined, needed) = self.search(next, room - cell, !joiner_moves);
            if joined == joiner_moves {
                outcome = (joined, needed | cell);
                break;
            }
            untried &= needed;
            outcome.1 |= needed;
        }
        self.known.insert((stones, room, joiner_moves), outcome);
        outcome
    }

    /// The cells of `room`, those first whose owner has its way most often in random fillings.
    fn by_promise(&self, stones: Bits<2>, room: Bits<2>) -> Vec<usize> {
        let fillings: Vec<Bits<2>> = (0..2 * room.len() as u64)
            .map(|seed| room & Bits([mix(seed ^ room.0[0] << 8), mix(!seed)]))
            .flat_map(|filling| [filling, room - filling])
            .map(|own| if (self.is_joined)(stones | own) { own } else { room - own })
            .collect();
        let mut cells: Vec<usize> = room.into_iter().collect();
        cells.sort_by_cached_key(|&cell| fillings.iter().filter(|set| !set.contains(cell)).count());
        cells
    }
}
