//! First guesses at proof numbers, from a node's value and the scores of its moves.

use crate::board::Bits;

/// The most moves of a node that are in focus at a time.
pub(super) const FOCUS: usize = 8;

/// How fast the cost of a proof falls with the log odds that it exists.
const ODDS_WEIGHT: f32 = 0.5;
/// How fast the cost of winning by a move rises as its score falls short of the best.
const GAP_WEIGHT: f32 = 1.3;

/// Sums over transpositions can grow without bound, and must stay finite.
const LARGEST: f32 = 1e30;
/// Gaps are stored in steps of this size.
const GAP_STEP: f32 = 1.0 / 16.0;

/// The work that it would take to prove that the mover wins, and that the mover loses.
#[derive(Clone, Copy, Debug)]
pub(super) struct Numbers {
    pub win: f32,
    pub loss: f32,
}

impl Numbers {
    pub const UNLIMITED: Numbers = Numbers { win: f32::INFINITY, loss: f32::INFINITY };

    pub fn new(win: f32, loss: f32) -> Self {
        Numbers { win: win.min(LARGEST), loss: loss.min(LARGEST) }
    }

    /// The same numbers for the other player.
    pub fn reversed(self) -> Self {
        Numbers { win: self.loss, loss: self.win }
    }
}

/// A node's value and its best moves, small enough for the table.
#[derive(Clone, Copy, Default)]
pub(super) struct Ranking {
    /// The log odds that the mover wins.
    pub odds: f32,
    /// Best first.
    cells: [u16; FOCUS],
    /// How far the score of each is below the first.
    gaps: [u8; FOCUS],
    len: u8,
}

impl Ranking {
    pub fn new<const N: usize>(odds: f32, scores: &[f32], mut moves: Bits<N>) -> Self {
        let mut ranking = Ranking { odds, ..Self::default() };
        for place in 0..FOCUS {
            let best = moves.into_iter().max_by(|&a, &b| scores[a].total_cmp(&scores[b]));
            let Some(cell) = best else { break };
            moves.remove(cell);
            ranking.cells[place] = cell as u16;
            let gap = scores[usize::from(ranking.cells[0])] - scores[cell];
            ranking.gaps[place] = (gap / GAP_STEP) as u8;
            ranking.len += 1;
        }
        ranking
    }

    /// The ranked moves, each with its gap.
    pub fn gaps(&self) -> impl Iterator<Item = (u16, u8)> + use<> {
        self.cells.into_iter().zip(self.gaps).take(usize::from(self.len))
    }

    pub fn of_gaps(odds: f32, gaps: &[(u16, u8)]) -> Self {
        let mut ranking = Ranking { odds, len: gaps.len().min(FOCUS) as u8, ..Self::default() };
        for (place, &gap) in gaps.iter().enumerate().take(FOCUS) {
            (ranking.cells[place], ranking.gaps[place]) = gap;
        }
        ranking
    }

    /// The ranked moves, each with the mover's numbers before it is searched.
    pub fn moves(&self) -> impl Iterator<Item = (usize, Numbers)> + use<> {
        let loss = libm::expf(ODDS_WEIGHT * self.odds);
        self.gaps().map(move |(cell, gap)| {
            let win = libm::expf(GAP_WEIGHT * GAP_STEP * f32::from(gap)) / loss;
            (usize::from(cell), Numbers::new(win, loss))
        })
    }
}
