//! A's attack: backward analysis of every state of a small window of the grid.
//!
//! B may also pass here, which stands for taking a counter outside the window. So the results hold
//! for a window laid anywhere on any grid.

use super::check::Strategy;
use super::grid::{Cell, DIRECTIONS, Grid, Pair, STEPS};

const ROWS: i64 = 2;
/// Bounds the table, which has a state for each set of cells.
const MOST_CELLS: usize = 16;

/// A set of the window's cells, a bit for each.
type State = usize;

/// The first of at most `moves` moves with which A wins.
#[derive(Clone, Copy)]
pub(super) struct Win {
    pub moves: usize,
    pub pair: Pair,
}

/// A window in which A wins from the empty state.
pub(super) struct Window {
    k: usize,
    cells: Vec<Cell>,
    /// By state, with A to move.
    wins: Vec<Option<Win>>,
}

impl Window {
    /// Searches for the narrowest window in which A can force `k` in a line.
    pub fn solve(k: usize) -> Option<Window> {
        (k..=MOST_CELLS / ROWS as usize)
            .map(|columns| Window::analyse(k, columns as i64))
            .find(|window| window.wins[0].is_some())
    }

    fn analyse(k: usize, columns: i64) -> Window {
        let cells: Vec<Cell> =
            (0..ROWS).flat_map(|y| (0..columns).map(move |x| Cell::new(x, y))).collect();
        let mut window = Window { k, wins: vec![None; 1 << cells.len()], cells };
        let (pairs, lines) = (window.segments(2), window.segments(k));
        for moves in 1.. {
            let known = window.wins.clone();
            let b_loses = |state: State| {
                let mut removals = (0..window.cells.len()).map(|bit| state & !(1 << bit));
                lines.iter().any(|(_, line)| state & line == *line)
                    || known[state].is_some() && removals.all(|rest| known[rest].is_some())
            };
            let mut progress = false;
            for state in (0..known.len()).filter(|&state| known[state].is_none()) {
                let best =
                    pairs.iter().find(|(_, bits)| state & bits == 0 && b_loses(state | bits));
                window.wins[state] = best.map(|&(pair, _)| Win { moves, pair });
                progress |= best.is_some();
            }
            if !progress {
                break;
            }
        }
        window
    }

    /// Every `length` cells in a line inside the window: the first two, and the set of them all.
    fn segments(&self, length: usize) -> Vec<(Pair, State)> {
        let bit = |cell| Some(1 << self.cells.iter().position(|&own| own == cell)?);
        let segment = |start: Cell, step| {
            let bits = start.ray(step).take(length).map(bit).sum::<Option<State>>()?;
            Some(([start, start + step], bits))
        };
        let from = |&start| DIRECTIONS.into_iter().filter_map(move |step| segment(start, step));
        self.cells.iter().flat_map(from).collect()
    }

    /// Columns and rows.
    pub fn size(&self) -> [i64; 2] {
        [self.cells.len() as i64 / ROWS, ROWS]
    }

    /// A's whole strategy from the empty grid.
    pub fn strategy(&self) -> Strategy {
        self.strategy_from(Grid::default())
    }

    fn strategy_from(&self, mut grid: Grid) -> Strategy {
        let Win { pair, .. } = self.win_in(&grid, |cell| cell).expect("a won state stays won");
        pair.into_iter().for_each(|cell| grid.put(cell));
        let answer = |taken| {
            let mut rest = grid.clone();
            rest.take(taken);
            (taken, self.strategy_from(rest))
        };
        let over = grid.won_by(pair, self.k);
        Strategy { pair, answers: grid.counters().filter(|_| !over).map(answer).collect() }
    }

    /// A's quickest win over every way to lay the window on a counter, or on empty cells.
    pub fn quickest_win(&self, grid: &Grid) -> Win {
        let mut best = Cell::default()
            .ray(STEPS[0])
            .find_map(|corner| self.win_in(grid, |cell| corner + cell))
            .expect("the row leads to an empty window");
        // A half turn maps the window to itself, so three directions with two slants cover all.
        for (along, slant) in (0..3).flat_map(|along| [(along, 1), (along, 5)]) {
            let turn = |cell: Cell| STEPS[along] * cell.x + STEPS[(along + slant) % 6] * cell.y;
            for counter in grid.counters() {
                for &under in &self.cells {
                    let corner = counter + turn(under) * -1;
                    let win = self.win_in(grid, |cell| corner + turn(cell));
                    best = win.filter(|win| win.moves < best.moves).unwrap_or(best);
                }
            }
        }
        best
    }

    /// A's win in the window whose cells `lay` maps onto the grid.
    fn win_in(&self, grid: &Grid, lay: impl Fn(Cell) -> Cell) -> Option<Win> {
        let held = self.cells.iter().enumerate().filter(|&(_, &cell)| grid.holds(lay(cell)));
        let win = self.wins[held.map(|(bit, _)| 1 << bit).sum::<State>()]?;
        Some(Win { pair: win.pair.map(lay), ..win })
    }
}
