//! Commands that report on a search until the next line of input.

use std::time::Duration;

use anyhow::{Context, bail};

use super::{Arguments, Reply, Session};
use crate::engine::{MoveFilter, Request, read_switch};
use crate::game::{Cell, Color, Position};
use crate::gtp::graphics::{Dialect, InfoLines, Ticker, kata_block};
use crate::gtp::session::send;
use crate::search::Report;

const CENTISECOND: Duration = Duration::from_millis(10);
/// What KataGo can add to its lines, and hein has not.
const IDLE_SWITCHES: [&str; 6] = [
    "ownership",
    "ownershipStdev",
    "movesOwnership",
    "movesOwnershipStdev",
    "pvEdgeVisits",
    "rootInfo",
];

/// The arguments of `kata-analyze` and its kin.
pub(super) struct Stream {
    pub position: Position,
    pub interval: Duration,
    pub lines: InfoLines,
    pub moves: MoveFilter,
}

impl Stream {
    fn request(&self) -> anyhow::Result<Request> {
        Ok(self.moves.applied_to(Request::analysis(&self.position).unlimited())?)
    }

    /// Takes the key that starts `words` with its values, and returns the words that are left.
    fn read_key<'a>(&mut self, words: &'a [String]) -> anyhow::Result<&'a [String]> {
        let (key, values) = (words[0].as_str(), Arguments(&words[1..]));
        let value = || values.0.first().with_context(|| format!("{key} needs a value"));
        match key {
            "interval" => self.interval = CENTISECOND * values.count::<u32>(0)?.max(1),
            "minmoves" => self.lines.least_moves = values.count(0)?,
            "maxmoves" => self.lines.most_moves = values.count(0)?,
            "pvVisits" => self.lines.has_pv_visits = read_switch(key, value()?)?,
            "allow" | "avoid" => {
                let usage = || format!("{key} takes COLOR CELL,CELL... DEPTH");
                let [color, cells, _, ..] = values.0 else { bail!(usage()) };
                self.filter(
                    key == "allow",
                    color.parse()?,
                    cells,
                    values.count(2).with_context(usage)?,
                )?;
                return Ok(&words[4..]);
            }
            _ if IDLE_SWITCHES.contains(&key) => _ = read_switch(key, value()?)?,
            _ => bail!("{key:?} is not an interval or a key that an analysis takes"),
        }
        Ok(&words[2..])
    }

    /// Clients list whole regions, so what is not an empty cell is skipped.
    fn filter(&mut self, allows: bool, color: Color, list: &str, depth: u32) -> anyhow::Result<()> {
        let mut in_brackets = false;
        let words = list.split(|mark| {
            in_brackets = mark == '(' || in_brackets && mark != ')';
            mark == ',' && !in_brackets
        });
        let words = words.filter(|word| !word.is_empty() && !word.eq_ignore_ascii_case("pass"));
        let points = words.map(|word| self.lines.notation.read_point(word));
        let points = points.collect::<anyhow::Result<Vec<Option<Cell>>>>()?;
        let cells =
            points.into_iter().flatten().filter(|&cell| self.position.stone(cell).is_none());
        if depth > 1 {
            log::warn!("allow and avoid hold for the next move alone, not for {depth}");
        }
        if depth > 0 && color == self.position.to_move() && self.position.winner().is_none() {
            let moves = &mut self.moves;
            if allows { moves.only.get_or_insert_default() } else { &mut moves.avoided }
                .extend(cells);
        }
        Ok(())
    }
}

impl Session {
    pub(super) fn read_stream(
        &self,
        arguments: Arguments,
        dialect: Dialect,
    ) -> anyhow::Result<Stream> {
        let names_color = arguments.0.first().is_some_and(|word| word.parse::<Color>().is_ok());
        let (color, mut words) = arguments.0.split_at(names_color.into());
        let position = self.position_for(Arguments(color))?;
        let lines = InfoLines::new(dialect, self.notation_in(&position));
        let mut stream =
            Stream { position, interval: CENTISECOND * 50, lines, moves: MoveFilter::default() };
        if let Some(centiseconds) = words.first().and_then(|word| word.parse::<u32>().ok()) {
            (stream.interval, words) = (CENTISECOND * centiseconds.max(1), &words[1..]);
        }
        while !words.is_empty() {
            words = stream.read_key(words)?;
        }
        stream.request().map(|_| stream)
    }

    /// Searches until the next line of input, and sends a picture at each interval.
    fn stream(&mut self, request: &Request, interval: Duration, draw: impl Fn(&Report) -> String) {
        let mut ticker = Ticker::new(interval);
        let report = self.engine.run(request, |progress| {
            let report = ticker.is_due().then(|| progress.report()).flatten();
            self.inbox.is_quiet()
                && report.is_none_or(|it| send(&mut self.output, &draw(&it)).is_ok())
        });
        // A proof ends the search, but the client expects the command to run until it speaks.
        if send(&mut self.output, &draw(&report)).is_ok() {
            self.inbox.wait();
        }
    }

    fn stream_lines(&mut self, arguments: Arguments, dialect: Dialect) -> Reply {
        let stream = self.read_stream(arguments, dialect)?;
        let request = stream.request()?;
        self.begin_reply()?;
        self.stream(&request, stream.interval, |report| stream.lines.draw(report));
        Ok(String::new())
    }
}

pub fn to_hexgui(session: &mut Session, arguments: Arguments) -> Reply {
    let position = session.position_for(arguments)?;
    let (request, notation) =
        (Request::analysis(&position).unlimited(), session.notation_in(&position));
    session.stream(&request, Ticker::HEXGUI_INTERVAL, |report| kata_block(report, notation));
    Ok("Interrupted".to_owned())
}

pub fn kata(session: &mut Session, arguments: Arguments) -> Reply {
    session.stream_lines(arguments, Dialect::Kata)
}

pub fn leela(session: &mut Session, arguments: Arguments) -> Reply {
    session.stream_lines(arguments, Dialect::Leela)
}
