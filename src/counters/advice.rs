//! Chooses moves for either side in any position: the engine's own, and hints.

use std::cmp::Reverse;

use super::game::{Game, Move, Side};
use super::grid::{Cell, Grid, Pair, STEPS};
use super::marking::Marking;
use super::window::Window;

/// Why a move was chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reason {
    /// A wins in at most this many moves, this one included.
    WinsWithin(usize),
    /// A knows no forced win, and makes a line of this length.
    Extends(usize),
    /// B leaves no marked cell covered, and so can hold for ever.
    Holds,
    /// B leaves A no win on the next move.
    Delays,
    /// A wins on the next move whatever B takes.
    Lost,
}

/// What the searches know about one `k`.
pub(crate) struct Adviser {
    k: usize,
    marking: Option<Marking>,
    window: Option<Window>,
}

impl Adviser {
    pub fn new(k: usize) -> Adviser {
        let marking = Marking::find(k);
        let window = if marking.is_none() { Window::solve(k) } else { None };
        Adviser { k, marking, window }
    }

    /// A move for the side whose turn it is.
    pub fn advise(&self, game: &Game) -> (Move, Reason) {
        match game.to_move() {
            Side::A => self.attack(game.grid()),
            Side::B => self.defend(game.grid()),
        }
    }

    fn attack(&self, grid: &Grid) -> (Move, Reason) {
        let (length, pair) = longest_extension(grid);
        if length >= self.k {
            return (Move::Place(pair), Reason::WinsWithin(1));
        }
        match self.window.as_ref().map(|window| window.quickest_win(grid)) {
            Some(win) => (Move::Place(win.pair), Reason::WinsWithin(win.moves)),
            None => (Move::Place(pair), Reason::Extends(length)),
        }
    }

    fn defend(&self, grid: &Grid) -> (Move, Reason) {
        let marked = |cell| self.marking.as_ref().is_some_and(|marking| marking.marks(cell));
        let mut choices: Vec<Cell> = grid.counters().collect();
        choices.sort_by_cached_key(|&cell| {
            let company: usize = STEPS.iter().map(|&step| grid.run_after(cell, step)).sum();
            Reverse((marked(cell), company))
        });
        let mut rest = grid.clone();
        for &cell in &choices {
            // Taking a counter can also make room for a winning pair, so look at the whole grid.
            rest.take(cell);
            if longest_extension(&rest).0 < self.k {
                let holds = self.marking.is_some() && !rest.counters().any(marked);
                return (Move::Take(cell), if holds { Reason::Holds } else { Reason::Delays });
            }
            rest.put(cell);
        }
        (Move::Take(choices[0]), Reason::Lost)
    }
}

/// The longest line that one move of A can make, and that move.
fn longest_extension(grid: &Grid) -> (usize, Pair) {
    // Any counter on the grid's rim gives a line of three, so this stands only on the empty grid.
    let mut best = (2, [Cell::default(), STEPS[0]]);
    for (end, step) in grid.counters().flat_map(|end| STEPS.map(|step| (end, step))) {
        let gap = end + step;
        if grid.holds(gap) {
            continue;
        }
        let behind = grid.run_after(gap, step * -1);
        let (ahead, partner) = match grid.run_after(gap, step) {
            0 => (1 + grid.run_after(gap + step, step), Some(gap + step)),
            run => (run, gap.neighbours().into_iter().find(|&cell| !grid.holds(cell))),
        };
        let length = behind + 1 + ahead;
        if let Some(partner) = partner.filter(|_| length > best.0) {
            best = (length, [gap, partner]);
        }
    }
    best
}

#[cfg(test)]
mod tests;
