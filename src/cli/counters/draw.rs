//! Draws a part of the unbounded grid as text.

use std::ops::RangeInclusive;

use crate::counters::{Cell, Grid};

/// The largest view fits a terminal of 80 columns.
const MOST_COLUMNS: i64 = 13;
const MOST_ROWS: i64 = 9;
const MARGIN: i64 = 2;
/// How many counters outside the view are named.
const MOST_LISTED: usize = 8;

type Span = RangeInclusive<i64>;

/// Draws cells with x along the top and y down the side. Each row lies half a cell further right.
pub fn cells(columns: Span, rows: Span, symbol: impl Fn(Cell) -> char) -> String {
    let gutter = rows.clone().map(|y| y.to_string().len()).fold(0, usize::max);
    let shortened = columns.clone().any(|x| !(-99..=999).contains(&x));
    let label = |x: i64| if shortened { format!("'{:02}", x.abs() % 100) } else { x.to_string() };
    let header: String = columns.clone().map(|x| format!("{:>4}", label(x))).collect();
    let mut lines = vec![format!("{:gutter$}{header}", "")];
    for (index, y) in rows.enumerate() {
        let row: String =
            columns.clone().map(|x| format!("{:>4}", symbol(Cell::new(x, y)))).collect();
        lines.push(format!("{:indent$}{y:>gutter$}{row}", "", indent = 2 * index));
    }
    if shortened {
        lines.push(format!("x runs from {} to {}.", columns.start(), columns.end()));
    }
    lines.join("\n")
}

/// Draws the counters: all of them and `focus` if they fit, or else those around `focus`.
pub fn grid(grid: &Grid, focus: Cell) -> String {
    let columns = span(grid.counters().map(|cell| cell.x), focus.x, MOST_COLUMNS);
    let rows = span(grid.counters().map(|cell| cell.y), focus.y, MOST_ROWS);
    let mut text =
        cells(columns.clone(), rows.clone(), |cell| if grid.holds(cell) { 'O' } else { '.' });
    let hidden: Vec<Cell> = grid
        .counters()
        .filter(|cell| !(columns.contains(&cell.x) && rows.contains(&cell.y)))
        .collect();
    if !hidden.is_empty() {
        text += "\nOut of view:";
        text.extend(hidden.iter().take(MOST_LISTED).map(|cell| format!(" {cell}")));
        if hidden.len() > MOST_LISTED {
            text += &format!(" and {} more", hidden.len() - MOST_LISTED);
        }
    }
    text
}

/// At most `most` coordinates of one axis, as many of them `used` as will fit around `focus`.
fn span(used: impl Iterator<Item = i64>, focus: i64, most: i64) -> Span {
    let (low, high) = used.fold((focus, focus), |(low, high), at| (low.min(at), high.max(at)));
    let (low, high) = (low - MARGIN, high + MARGIN);
    let start = (focus - most / 2).min(high - most + 1).max(low);
    start..=high.min(start + most - 1)
}
