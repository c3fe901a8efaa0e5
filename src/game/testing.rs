//! Positions and slow oracles for the tests of every layer.

use std::collections::HashMap;

use rand::{Rng, RngExt};

use super::{Cell, Color, Position, Size};

/// A position with Black to move, from rows of `B`, `W` and `.` with `/` between them.
pub(crate) fn position_of(rows: &str) -> Position {
    let size = Size::new(rows.find('/').unwrap_or(rows.len()), rows.split('/').count()).unwrap();
    let mut position = Position::new(size);
    for (cell, letter) in size.cells().zip(rows.replace('/', "").chars()) {
        position.put(cell, letter.to_string().parse().ok());
    }
    position
}

/// Scattered stones of any density, with either colour to move.
pub(crate) fn random_position(size: Size, random: &mut impl Rng) -> Position {
    let density = random.random_range(0.0..1.0);
    random_position_with(size, density, random)
}

pub(crate) fn random_position_with(size: Size, density: f64, random: &mut impl Rng) -> Position {
    let mut position = Position::new(size);
    for cell in size.cells() {
        position
            .put(cell, random.random_bool(density).then(|| Color::BOTH[random.random_range(0..2)]));
    }
    position.with_to_move(Color::BOTH[random.random_range(0..2)])
}

/// Whether a colour has connected, by a flood fill from cell to cell.
pub(crate) fn naive_connects(position: &Position, color: Color) -> bool {
    let size = position.size();
    let depth = |cell: Cell| {
        if color == Color::Black {
            (cell.row(), size.height())
        } else {
            (cell.column(), size.width())
        }
    };
    let mut unseen = position.clone();
    let mut waiting: Vec<Cell> = size.cells().filter(|&cell| depth(cell).0 == 0).collect();
    while let Some(cell) = waiting.pop() {
        if unseen.stone(cell) == Some(color) {
            if depth(cell).0 + 1 == depth(cell).1 {
                return true;
            }
            unseen.put(cell, None);
            waiting.extend(size.neighbors(cell));
        }
    }
    false
}

/// The winner with best play, by trying every move.
pub(crate) fn true_winner(position: &Position, known: &mut HashMap<u64, Color>) -> Color {
    if let Some(winner) = known.get(&position.key()).copied().or_else(|| position.winner()) {
        return winner;
    }
    let mover = position.to_move();
    let wins =
        position.empty_cells().any(|cell| true_winner(&position.after(cell), known) == mover);
    let winner = if wins { mover } else { mover.opponent() };
    known.insert(position.key(), winner);
    winner
}

/// Strips, and boards on both sides of each boundary between word counts.
pub(crate) fn telling_sizes() -> impl Iterator<Item = Size> {
    let sides = [
        (1, 1),
        (1, 2),
        (1, 32),
        (2, 2),
        (5, 3),
        (8, 8),
        (11, 11),
        (16, 8),
        (13, 10),
        (13, 13),
        (32, 6),
        (14, 14),
        (19, 19),
        (24, 16),
        (20, 20),
        (32, 32),
    ];
    sides
        .into_iter()
        .map(|(width, height)| Size::new(width, height).unwrap())
        .flat_map(|size| [size, size.mirrored()])
}
