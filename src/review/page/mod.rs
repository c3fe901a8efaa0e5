//! A review as one web page that needs no network. Its script draws it from the frames below.

use serde::Serialize;

use super::connection::Connection;
use super::{Review, ReviewedMove, outlook, summary, verdict};
use crate::game::{Cell, Color, Move, Position};
use crate::record::Record;
use crate::render::escape_markup;

#[derive(Serialize)]
struct Page<'a> {
    black: &'a str,
    white: &'a str,
    summary: String,
    proven_from: Option<usize>,
    /// The start, and then the position after each move.
    frames: Vec<Frame<'a>>,
}

#[derive(Serialize)]
struct Frame<'a> {
    /// A row of `B`, `W` and `.` for each row of the board.
    rows: Vec<String>,
    black_win_rate: f32,
    proven: Option<Color>,
    outlook: String,
    connection: Option<Connection>,
    #[serde(rename = "move")]
    judged: Option<Judged<'a>>,
}

#[derive(Serialize)]
struct Judged<'a> {
    #[serde(flatten)]
    judged: &'a ReviewedMove,
    verdict: Option<String>,
    better: Option<Move>,
    better_line: Vec<(Color, Cell)>,
    /// The board that the better line starts from.
    rows_before: Vec<String>,
}

pub(crate) fn review_page(record: &Record, review: &Review) -> serde_json::Result<String> {
    let first = review.moves.first();
    let start = Frame::new(
        &review.start,
        first.map_or(0.5, |first| first.black_win_rate_before),
        first.and_then(|first| first.proven_before),
    );
    let start = Frame {
        outlook: if first.is_some() { start.outlook.clone() } else { String::new() },
        ..start
    };
    let frames = review.moves.iter().map(|judged| Frame {
        judged: Some(Judged {
            judged,
            verdict: verdict(judged),
            better: judged.better(),
            better_line: judged.better_line(),
            rows_before: rows(&judged.before),
        }),
        ..Frame::new(&judged.after, judged.black_win_rate, judged.proven)
    });
    let [black, white] = Color::BOTH.map(|color| record.player(color).unwrap_or(color.title()));
    let page = Page {
        black,
        white,
        summary: summary(review),
        proven_from: review.proven_from,
        frames: [start].into_iter().chain(frames).collect(),
    };
    // Without a bare `<`, no name can end the element that holds the data.
    let data = serde_json::to_string(&page)?.replace('<', "\\u003c");
    Ok(format!(
        include_str!("page.html"),
        title = escape_markup(&format!("{black} v {white}")),
        style = include_str!("page.css"),
        script = include_str!("page.js"),
        data = data,
    ))
}

impl Frame<'_> {
    fn new(position: &Position, black_win_rate: f32, proven: Option<Color>) -> Self {
        let connection = proven
            .and_then(|winner| Connection::of(position).filter(|found| found.color == winner));
        Frame {
            rows: rows(position),
            black_win_rate,
            proven,
            outlook: outlook(black_win_rate, proven),
            connection,
            judged: None,
        }
    }
}

fn rows(position: &Position) -> Vec<String> {
    let letters: Vec<char> = position
        .size()
        .cells()
        .map(|cell| position.stone(cell).map_or('.', Color::letter))
        .collect();
    letters.chunks(position.size().width()).map(String::from_iter).collect()
}
