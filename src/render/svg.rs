//! A diagram as one SVG element. It has no ids, styles or links, so a page can hold many.

use super::diagram::Look;
use super::{Diagram, heat, printable};
use crate::game::{Cell, Color, Size};

/// From the centre of a cell to a corner, and between the centres of neighbours.
const RADIUS: f64 = 24.0;
const PITCH: f64 = RADIUS * 1.732_050_8;
/// From the picture's side to the centre of the nearest cell.
const MARGIN: f64 = 72.0;
const LINE_HEIGHT: f64 = 22.0;

const PAPER: &str = "#f4f1ea";
const BOARD: &str = "#e6cfa0";
const GRID: &str = "#8c7a58";
const INK: &str = "#1d1f24";
const FAINT_INK: &str = "#5d5a52";
const HIGHLIGHT: &str = "#00785a";
const LAST_MOVE: &str = "#e8590c";

type Point = (f64, f64);

/// Users' text, safe between tags and in a quoted attribute of SVG or HTML. Line ends stay.
fn escape_markup(text: &str) -> String {
    let lines: Vec<String> = text.split('\n').map(printable).collect();
    let entities = [('&', "&amp;"), ('<', "&lt;"), ('>', "&gt;"), ('"', "&quot;"), ('\'', "&#39;")];
    entities.iter().fold(lines.join("\n"), |text, &(from, to)| text.replace(from, to))
}

impl Diagram {
    /// A whole SVG document, which can also stand inside HTML.
    pub fn svg(&self) -> String {
        let size = self.position.size();
        let legend: Vec<&str> = self.legend.iter().flat_map(|text| text.lines()).collect();
        let board_width =
            (size.width() - 1) as f64 * PITCH + (size.height() - 1) as f64 * PITCH / 2.0;
        let has_words = self.title.is_some() || self.scale.is_some() || !legend.is_empty();
        let width = (board_width + 2.0 * MARGIN).max(if has_words { 420.0 } else { 0.0 }).ceil();
        let top = MARGIN + if self.title.is_some() { 34.0 } else { 0.0 };
        let mut canvas =
            Canvas { body: String::new(), origin: ((width - board_width) / 2.0, top), width };

        if let Some(title) = &self.title {
            canvas.centered_line(30.0, 20.0, "600", title);
        }
        canvas.sides(size);
        let looks: Vec<(Cell, Look)> = size.cells().map(|cell| (cell, self.look(cell))).collect();
        for (cell, look) in &looks {
            canvas.cell(*cell, look);
        }
        canvas.coordinates(size);

        let mut bottom = top + (size.height() - 1) as f64 * 1.5 * RADIUS + MARGIN;
        if let Some(ends) = &self.scale {
            canvas.scale(bottom + 4.0, ends);
            bottom += 32.0;
        }
        for line in &legend {
            canvas.centered_line(bottom + 4.0, 15.0, "400", line);
            bottom += LINE_HEIGHT;
        }
        let height = (bottom + if legend.is_empty() { 0.0 } else { 8.0 }).ceil();
        let name = self.title.as_deref().map_or(format!("A {size} Hex board"), escape_markup);
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {width} {height}\" \
             width=\"{width}\" height=\"{height}\" role=\"img\" text-anchor=\"middle\" \
             font-family=\"system-ui, Helvetica, Arial, sans-serif\" stroke-linejoin=\"round\">\n\
             <title>{name}</title>\n\
             <rect width=\"{width}\" height=\"{height}\" rx=\"10\" fill=\"{PAPER}\"/>\n{}</svg>\n",
            canvas.body
        )
    }
}

fn stone_fill(color: Color) -> &'static str {
    match color {
        Color::Black => INK,
        Color::White => "#ffffff",
    }
}

fn heat_fill(heat: f64) -> String {
    let [red, green, blue] = heat::color(heat);
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// A corner of a hexagon: 0 is the top, and the rest follow clockwise.
fn corner((x, y): Point, radius: f64, index: usize) -> Point {
    let (sine, cosine) = (index as f64 * std::f64::consts::FRAC_PI_3).sin_cos();
    (x + radius * sine, y - radius * cosine)
}

struct Canvas {
    body: String,
    /// The centre of a1.
    origin: Point,
    width: f64,
}

impl Canvas {
    fn center(&self, column: f64, row: f64) -> Point {
        (self.origin.0 + (column + row / 2.0) * PITCH, self.origin.1 + row * 1.5 * RADIUS)
    }

    fn polygon(&mut self, points: impl IntoIterator<Item = Point>, paint: &str) {
        let points: Vec<String> =
            points.into_iter().map(|(x, y)| format!("{x:.1},{y:.1}")).collect();
        self.body += &format!("<polygon points=\"{}\" {paint}/>\n", points.join(" "));
    }

    fn hexagon(&mut self, center: Point, radius: f64, paint: &str) {
        self.polygon((0..6).map(|index| corner(center, radius, index)), paint);
    }

    fn circle(&mut self, (x, y): Point, radius: f64, paint: &str) {
        self.body += &format!("<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"{radius:.1}\" {paint}/>\n");
    }

    /// Centres text on a point. Not every viewer knows `dominant-baseline`, so it is not used.
    fn text(&mut self, (x, y): Point, font_size: f64, paint: &str, text: &str) {
        self.body += &format!(
            "<text x=\"{x:.1}\" y=\"{:.1}\" font-size=\"{font_size:.1}\" {paint}>{}</text>\n",
            y + 0.35 * font_size,
            escape_markup(text)
        );
    }

    /// A long line shrinks to fit, and a very long one is cut.
    fn centered_line(&mut self, y: f64, font_size: f64, weight: &str, text: &str) {
        const SMALLEST: f64 = 10.0;
        let room = (self.width - 24.0) / 0.6;
        let mut fitting: String = text.chars().take((room / SMALLEST) as usize).collect();
        if fitting.len() < text.len() {
            fitting.push('…');
        }
        let font_size = font_size.min(room / fitting.chars().count() as f64);
        let paint = format!("fill=\"{INK}\" font-weight=\"{weight}\"");
        self.text((self.width / 2.0, y), font_size, &paint, &fitting);
    }

    /// Four wedges in the players' colours, of which the cells leave a frame to be seen.
    fn sides(&mut self, size: Size) {
        const REACH: f64 = 0.9;
        // Each corner is cut off, which keeps the acute ones from sticking far out.
        const CUTS: [f64; 4] = [0.75, 0.25, 0.75, 0.25];
        let (right, bottom) = ((size.width() - 1) as f64, (size.height() - 1) as f64);
        let cells = [(0.0, 0.0), (right, 0.0), (right, bottom), (0.0, bottom)];
        let outward = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];
        for side in 0..4 {
            let color = Color::BOTH[side % 2];
            let [from, to] = [side, (side + 1) % 4].map(|end| {
                let ((column, row), (across, down)) = (cells[end], outward[end]);
                let at = |columns: f64, rows: f64| {
                    self.center(column + across * columns, row + down * rows)
                };
                let (short, middle) = (REACH - CUTS[end], REACH - CUTS[end] / 2.0);
                let along = if color == Color::Black { at(short, REACH) } else { at(REACH, short) };
                [at(0.0, 0.0), at(middle, middle), along]
            });
            let paint = format!("fill=\"{}\" stroke=\"{INK}\"", stone_fill(color));
            self.polygon(from.into_iter().chain(to.into_iter().rev()), &paint);
        }
    }

    fn coordinates(&mut self, size: Size) {
        const AWAY: f64 = 1.27;
        let paint = format!("fill=\"{FAINT_INK}\"");
        for column in 0..size.width() {
            for row in [-AWAY, (size.height() - 1) as f64 + AWAY] {
                self.text(
                    self.center(column as f64, row),
                    14.0,
                    &paint,
                    &Cell::column_name(column),
                );
            }
        }
        for row in 0..size.height() {
            for column in [-AWAY, (size.width() - 1) as f64 + AWAY] {
                self.text(self.center(column, row as f64), 14.0, &paint, &(row + 1).to_string());
            }
        }
    }

    fn cell(&mut self, cell: Cell, look: &Look) {
        let center = self.center(cell.column() as f64, cell.row() as f64);
        let fill = look.heat.map_or(BOARD.to_owned(), heat_fill);
        self.hexagon(center, RADIUS, &format!("fill=\"{fill}\" stroke=\"{GRID}\""));
        if look.highlighted {
            let paint = format!(
                "fill=\"{HIGHLIGHT}\" fill-opacity=\".22\" stroke=\"{HIGHLIGHT}\" stroke-width=\"2.5\""
            );
            self.hexagon(center, RADIUS - 2.5, &paint);
        }
        if let Some(color) = look.stone {
            let (radius, extra) =
                if look.planned { (14.5, " opacity=\".78\"") } else { (16.5, "") };
            self.circle(
                center,
                radius,
                &format!("fill=\"{}\" stroke=\"{INK}\"{extra}", stone_fill(color)),
            );
        }
        if look.last {
            let ring = format!("fill=\"none\" stroke=\"{LAST_MOVE}\" stroke-width=\"3\"");
            match look.label {
                Some(_) => self.circle(center, 16.5, &ring),
                None => self.circle(center, 5.0, &format!("fill=\"{LAST_MOVE}\"")),
            }
        }
        if let Some(label) = &look.label {
            let ink = look.stone.map_or(INK, |color| stone_fill(color.opponent()));
            let room = if look.stone.is_some() { 38.0 } else { 42.0 };
            let font_size = (room / label.chars().count() as f64).min(15.0);
            self.text(center, font_size, &format!("fill=\"{ink}\" font-weight=\"600\""), label);
        }
    }

    fn scale(&mut self, y: f64, [low, high]: &[String; 2]) {
        const STEPS: usize = 11;
        const STEP: f64 = 14.0;
        let left = (self.width - STEPS as f64 * STEP) / 2.0;
        for step in 0..STEPS {
            self.body += &format!(
                "<rect x=\"{:.1}\" y=\"{:.1}\" width=\"{STEP}\" height=\"{STEP}\" fill=\"{}\" \
                 stroke=\"{GRID}\" stroke-width=\".5\"/>\n",
                left + step as f64 * STEP,
                y - STEP / 2.0,
                heat_fill(step as f64 / (STEPS - 1) as f64)
            );
        }
        for (x, anchor, text) in
            [(left - 8.0, "end", low), (self.width - left + 8.0, "start", high)]
        {
            self.text((x, y), 14.0, &format!("fill=\"{INK}\" text-anchor=\"{anchor}\""), text);
        }
    }
}
