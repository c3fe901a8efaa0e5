//! What each request does. Nothing here knows of threads, lines or files.

use std::num::NonZeroUsize;
use std::time::Duration;

use anyhow::{Context, bail};
use serde_json::{json, to_string};

use super::fields::Fields;
use super::knowledge::Known;
use super::tree::Tree;
use super::{Analysed, Chosen, Reviewed, Shown, Solved};
use crate::book::Book;
use crate::engine::{Engine, Options, Progress, Request, Stopwatch};
use crate::game::Color;
use crate::record::{read_cells, write_hexworld, write_move_list};
use crate::review::{Review, Watch, review_game, swap_map};
use crate::search::Report;

const JOBS: &str = "show, analyze, review, solve, swap-map, move, book, knowledge, games, read-record, write-record and stop";
const STOPPED: &str = "it was stopped before it was done";

/// A result, as JSON.
pub(super) type Outcome = anyhow::Result<String>;

pub(super) enum Job {
    /// It needed no search.
    Answered(String),
    Search(Search),
}

pub(super) struct Search {
    /// Every option that a request can change, so that none lasts into the next.
    options: Options,
    work: Work,
}

type Work = Box<dyn FnOnce(&mut Engine, &mut Client) -> Outcome + Send>;

/// Whoever waits for a search.
pub(super) struct Client<'a> {
    pub is_waiting: &'a dyn Fn() -> bool,
    /// Takes a result that is not yet the last.
    pub report: &'a dyn Fn(String),
}

impl Job {
    pub fn read(
        name: &str,
        mut fields: Fields,
        base: &Options,
        book: Option<&Book>,
    ) -> anyhow::Result<Job> {
        let given = &mut fields;
        let job = match name {
            "show" => Job::Answered(show(given)?),
            "book" => Job::Answered(book_moves(given, book)?),
            "knowledge" => Job::Answered(to_string(&Known::of(given.chosen()?.game.position()))?),
            "read-record" => Job::Answered(read_record(given)?),
            "games" => Job::Answered(list_games(given)?),
            "write-record" => Job::Answered(write_record(given)?),
            _ => {
                let mut options = base.clone();
                let work = match name {
                    "analyze" => analyze(given)?,
                    "review" => review(given)?,
                    "solve" => solve(given)?,
                    "swap-map" => first_moves(given)?,
                    "move" => choose_move(given, &mut options)?,
                    _ => bail!("there is no job {name:?}: the jobs are {JOBS}"),
                };
                set_limits(given, &mut options)?;
                Job::Search(Search { options, work })
            }
        };
        fields.finish(name).map(|()| job)
    }
}

impl Search {
    pub fn run(self, engine: &mut Engine, client: &mut Client) -> Outcome {
        for name in ["time", "visits", "level", "swap", "resign", "seed"] {
            engine.set_option(name, &self.options.get(name).expect("it is an option"))?;
        }
        (self.work)(engine, client)
    }
}

/// A request that names a limit has only its own.
fn set_limits(fields: &mut Fields, options: &mut Options) -> anyhow::Result<()> {
    let limits = [("time", fields.word("time")?), ("visits", fields.word("visits")?)];
    if limits.iter().any(|(_, value)| value.is_some()) {
        for (name, value) in limits {
            options.set(name, value.as_deref().unwrap_or("0"))?;
        }
    }
    Ok(())
}

fn show(fields: &mut Fields) -> Outcome {
    let chosen = fields.chosen()?;
    let text = match fields.take::<String>("to")?.as_deref() {
        None | Some("json") => return Ok(to_string(&Shown::of(&chosen))?),
        Some("sgf") => chosen.cut_record().to_sgf(),
        Some("hexworld") => write_hexworld(&chosen.cut_record())?,
        Some("moves") => write_move_list(&chosen.game)?,
        Some(other) => bail!("\"to\" is json, sgf, hexworld or moves, not {other:?}"),
    };
    Ok(json!({ "text": text }).to_string())
}

fn list_games(fields: &mut Fields) -> Outcome {
    let games = fields.games()?.map(|game| match game {
        Ok(record) => json!({
            "black_player": record.player(Color::Black),
            "white_player": record.player(Color::White),
            "result": record.winner(),
            "width": record.size().width(),
            "height": record.size().height(),
            "move_count": record.move_nodes().count(),
        }),
        Err(cause) => json!({ "error": cause.to_string() }),
    });
    Ok(json!({ "games": games.collect::<Vec<_>>() }).to_string())
}

fn read_record(fields: &mut Fields) -> Outcome {
    let chosen = fields.chosen()?;
    Ok(to_string(&Tree::of(&chosen.record, chosen.node))?)
}

fn write_record(fields: &mut Fields) -> Outcome {
    Ok(json!({ "text": fields.tree()?.to_sgf() }).to_string())
}

fn book_moves(fields: &mut Fields, book: Option<&Book>) -> Outcome {
    let book = book.context("there is no book: start hein with --book FILE")?;
    if !fields.0.contains_key("nodes") {
        fields.0.entry("size").or_insert(book.size().to_string().into());
    }
    let (chosen, swap_rule) = (fields.chosen()?, fields.switch("swap")?);
    let report = book.report(chosen.game.position()).context("the position is not in the book")?;
    Ok(to_string(&chosen.numbered(Analysed::of(&chosen.game, &report, swap_rule)))?)
}

/// Sends a search's reports at the interval that the request asks for.
struct Stream {
    interval: Option<Duration>,
    last: Option<Stopwatch>,
}

impl Stream {
    fn of(fields: &mut Fields) -> anyhow::Result<Stream> {
        Ok(Stream { interval: fields.seconds("report_every")?, last: None })
    }

    /// Sends a report if one is due and there is one. Returns whether the client still waits.
    fn send(&mut self, client: &Client, result: impl FnOnce() -> Option<String>) -> bool {
        let waited = self.last.get_or_insert_with(Stopwatch::start).elapsed();
        if let Some(result) = self.interval.is_some_and(|it| waited >= it).then(result).flatten() {
            (client.report)(result);
            self.last = None;
        }
        (client.is_waiting)()
    }

    fn watch(
        &mut self,
        client: &Client,
        progress: Option<&Progress>,
        write: impl FnOnce(Report, Duration) -> serde_json::Result<String>,
    ) -> bool {
        self.send(client, || write(progress?.report()?, progress?.elapsed()).ok())
    }
}

fn analyze(fields: &mut Fields) -> anyhow::Result<Work> {
    let (chosen, swap_rule, mut stream) =
        (fields.chosen()?, fields.switch("swap")?, Stream::of(fields)?);
    let only = fields.take::<String>("only")?.as_deref().map(read_cells).transpose();
    let only = only.context("the field \"only\"")?;
    if swap_rule && only.is_some() {
        bail!("give \"swap\" or \"only\", not both");
    }
    Ok(Box::new(move |engine, client| {
        let position = chosen.game.position();
        let write = |report: Report, _| {
            to_string(&chosen.numbered(Analysed::of(&chosen.game, &report, swap_rule)))
        };
        let watch = |progress: &Progress| stream.watch(client, Some(progress), write);
        let report = match only {
            Some(cells) => engine.compare(position, &cells, watch)?,
            None => engine.run(&Request::analysis(position), watch),
        };
        Ok(write(report, Duration::ZERO)?)
    }))
}

fn solve(fields: &mut Fields) -> anyhow::Result<Work> {
    let (Chosen { game, .. }, all, mut stream) =
        (fields.chosen()?, fields.switch("all")?, Stream::of(fields)?);
    Ok(Box::new(move |engine, client| {
        let write = |report, elapsed| to_string(&Solved::of(game.position(), report, all, elapsed));
        let watch = |progress: Option<&Progress>| stream.watch(client, progress, write);
        Ok(to_string(&Solved::find(engine, game.position(), all, watch))?)
    }))
}

fn review(fields: &mut Fields) -> anyhow::Result<Work> {
    fields.rename("to", "move")?;
    let chosen = fields.chosen()?;
    let terms = chosen.terms(fields.switch("swap")?, fields.take::<NonZeroUsize>("from")?)?;
    let mut stream = Stream::of(fields)?;
    Ok(Box::new(move |engine, client| {
        let write = |review: Review| {
            serde_json::to_value(chosen.numbered(Reviewed::of(&chosen.record, &review)))
        };
        let watch: &mut Watch = &mut |progress, so_far| {
            stream.send(client, || {
                let mut result = write(so_far()).ok()?;
                result["progress"] = progress.into();
                Some(result.to_string())
            })
        };
        let review = review_game(engine, &chosen.whole_game(), &terms, watch).context(STOPPED)?;
        Ok(to_string(&chosen.numbered(Reviewed::of(&chosen.record, &review)))?)
    }))
}

fn first_moves(fields: &mut Fields) -> anyhow::Result<Work> {
    let size = fields.size()?.unwrap_or_default();
    Ok(Box::new(move |engine, client| {
        Ok(to_string(&swap_map(engine, size, &mut |_, _| (client.is_waiting)()).context(STOPPED)?)?)
    }))
}

fn choose_move(fields: &mut Fields, options: &mut Options) -> anyhow::Result<Work> {
    let Chosen { game, .. } = fields.chosen()?;
    fields.word("level")?.map_or(Ok(()), |level| options.set("level", &level))?;
    options.seed = fields.take("seed")?.unwrap_or(options.seed);
    options.swap = fields.take("swap")?.unwrap_or(options.swap);
    options.resign = fields.take("resign")?.unwrap_or(options.resign);
    Ok(Box::new(move |engine, client| {
        let color = game.position().to_move();
        *engine.game_mut() = game;
        let chosen = engine.choose_move_watched(|_| (client.is_waiting)());
        Ok(json!({ "color": color, "move": chosen }).to_string())
    }))
}
