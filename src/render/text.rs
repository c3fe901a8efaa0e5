//! A diagram as slanted lines of text, plain or with ANSI colours.

use super::diagram::Look;
use super::{Diagram, heat};
use crate::game::{Cell, Color};

/// Users' text on one line, with nothing in it that a terminal would obey.
pub(crate) fn printable(text: &str) -> String {
    text.replace(|found: char| found.is_control() || matches!(found, '\u{fffe}' | '\u{ffff}'), " ")
}

impl Diagram {
    /// The board, with no blank line and no line end after it. `B` and `W` are stones, the last
    /// move is in brackets, `*` is a highlighted cell, and heat without a label is a digit.
    /// In colour, Black's stones and coordinates are red and White's blue.
    pub fn text(&self, colored: bool) -> String {
        let size = self.position.size();
        let looks: Vec<Look> = size.cells().map(|cell| self.look(cell)).collect();
        let symbols: Vec<String> = looks.iter().map(symbol).collect();
        let names: Vec<String> = (0..size.width()).map(Cell::column_name).collect();
        let width =
            symbols.iter().chain(&names).map(|text| text.chars().count()).max().unwrap_or(1);
        let paint = |text: String, style: Option<String>| match style {
            Some(style) if colored => format!("\x1b[{style}m{text}\x1b[0m"),
            _ => text,
        };
        let indent = |row: usize| " ".repeat(row * (width + 1) / 2);
        let names: String = names.iter().map(|name| format!(" {name:>width$}")).collect();
        let letters = paint(names, Some(ink(Color::Black).to_owned()));

        let mut lines = vec![format!("  {letters}")];
        for row in 0..size.height() {
            let number =
                |width| paint(format!("{:>width$}", row + 1), Some(ink(Color::White).to_owned()));
            let mut line = indent(row) + &number(2) + " ";
            let mut gap = ' ';
            for index in row * size.width()..(row + 1) * size.width() {
                let (look, symbol) = (&looks[index], &symbols[index]);
                let padding = " ".repeat(width - symbol.chars().count());
                let symbol = paint(symbol.clone(), style(look));
                line += &if look.last {
                    format!("{padding}({symbol}")
                } else {
                    format!("{gap}{padding}{symbol}")
                };
                gap = if look.last { ')' } else { ' ' };
            }
            lines.push(format!("{line}{gap} {}", number(1)));
        }
        lines.push(format!("{}   {letters}", indent(size.height())));
        lines.join("\n")
    }
}

fn symbol(look: &Look) -> String {
    match (look.stone, &look.label, look.heat) {
        // Without colour, a label in its place would hide a stone.
        (Some(color), ..) if !look.planned => color.letter().to_string(),
        (_, Some(label), _) => label.clone(),
        (.., Some(heat)) => ((heat * 10.0) as u8).min(9).to_string(),
        _ => (if look.highlighted { "*" } else { "." }).to_owned(),
    }
}

fn ink(color: Color) -> &'static str {
    match color {
        Color::Black => "31",
        Color::White => "94",
    }
}

fn style(look: &Look) -> Option<String> {
    let underline = if look.highlighted { ";4" } else { "" };
    match (look.stone, look.heat) {
        (Some(color), _) if look.planned => Some(format!("7;{}", ink(color))),
        (Some(color), _) => Some(format!("1;{}{underline}", ink(color))),
        (None, Some(heat)) => {
            // The nearest of the 6x6x6 colours, which more terminals have than true colour.
            let [red, green, blue] = heat::color(heat).map(|part| part.saturating_sub(35) / 40);
            Some(format!("38;5;16;48;5;{}{underline}", 16 + 36 * red + 6 * green + blue))
        }
        (None, None) if look.highlighted => Some("1;33".to_owned()),
        (None, None) => look.label.as_ref().map(|_| "1".to_owned()),
    }
}
