//! `hein show`: draws a position, or converts a record.

use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::output::{print_line, use_color};
use super::record_args::RecordArgs;
use crate::api::{Chosen, Shown};
use crate::game::{Color, Move};
use crate::record::{Record, read_move_list, write_hexworld, write_move_list};
use crate::render::{Diagram, printable};
use crate::store::write_whole;

/// Draw a position, or convert a record to SGF, a HexWorld link, a move list or SVG
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hein show \"a2 swap c3\" --size 5
  hein show game.hsgf --to hexworld
  hein show game.sgf --move 20 --numbers --output board.svg")]
pub struct Args {
    #[command(flatten)]
    record: RecordArgs,

    /// The format to write [default: text, or what the output's name ends in]
    #[arg(long, visible_alias = "format", value_name = "FORMAT")]
    to: Option<Format>,

    /// Print one JSON object a game, as --to json does
    #[arg(long, conflicts_with = "to")]
    json: bool,

    /// Write to this file instead of stdout
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Number the stones of an SVG in the order of play
    #[arg(long)]
    numbers: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    /// A diagram, in colour on a terminal
    Text,
    /// The stones and the state of the game
    Json,
    /// The whole record, with its variations and comments
    Sgf,
    /// A link to the main line
    #[value(alias = "link")]
    Hexworld,
    /// The moves on one line
    Moves,
    /// A picture of one position
    Svg,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let file = args.output.as_deref().filter(|&path| path != Path::new("-"));
    let by_name = file.and_then(|path| Format::from_str(path.extension()?.to_str()?, true).ok());
    let format = args.to.or(args.json.then_some(Format::Json)).or(by_name).unwrap_or(Format::Text);
    if let Some(path) = file {
        args.record.check_output(path)?;
    }
    let mut contents = String::new();
    let mut emit = |chosen: Chosen| {
        let text = args.convert(&chosen, format, file.is_none() && use_color())?;
        match file {
            Some(_) => contents.extend([&text, "\n"]),
            None => print_line(text)?,
        }
        Ok(())
    };
    let result = match format {
        Format::Svg => emit(args.record.one()?),
        _ => args.record.for_each(emit),
    };
    // The good games of a file are converted even if others were bad.
    if let Some(path) = file.filter(|_| !contents.is_empty()) {
        write_whole(path, contents.as_bytes())?;
    }
    result
}

impl Args {
    fn convert(&self, chosen: &Chosen, format: Format, colored: bool) -> anyhow::Result<String> {
        let record = chosen.cut_record();
        Ok(match format {
            Format::Text => text(chosen, colored),
            Format::Json => serde_json::to_string(&Shown::of(chosen))?,
            Format::Sgf => record.to_sgf().trim_end().to_owned(),
            Format::Hexworld => write_hexworld(&record)?,
            Format::Moves => move_list(chosen)?,
            Format::Svg => picture(chosen, self.numbers).svg().trim_end().to_owned(),
        })
    }
}

fn move_list(chosen: &Chosen) -> anyhow::Result<String> {
    let list = write_move_list(&chosen.game)?;
    let size = chosen.record.size();
    if !chosen.one_of_many && Record::from_game(&read_move_list(&list, None)?).size() != size {
        log::warn!("a move list holds no size: read this one with --size {size}");
    }
    Ok(list)
}

fn diagram(chosen: &Chosen) -> Diagram {
    let labels = chosen.record.node(chosen.node).labels();
    Diagram {
        labels: labels.map(|(cell, text)| (cell, text.to_owned())).collect(),
        ..Diagram::of_game(&chosen.game)
    }
}

fn text(chosen: &Chosen, colored: bool) -> String {
    let mut lines = Vec::new();
    lines.extend(players(&chosen.record));
    lines.extend([diagram(chosen).text(colored), status(chosen)]);
    let comment = chosen.record.node(chosen.node).comment();
    lines.extend(comment.into_iter().flat_map(str::lines).map(printable));
    chosen.headed(&lines.join("\n"))
}

fn picture(chosen: &Chosen, numbers: bool) -> Diagram {
    let mut diagram = diagram(chosen);
    if numbers {
        for (index, (_, played)) in chosen.game.moves().enumerate() {
            let cell = match played {
                Move::SwapPieces => {
                    chosen.game.moves().find_map(|(_, first)| first.cell()).map(|first| {
                        diagram.labels.remove(&first);
                        first.mirrored()
                    })
                }
                _ => played.cell(),
            };
            let cell = cell.filter(|&cell| diagram.position.stone(cell).is_some());
            diagram.labels.extend(cell.map(|cell| (cell, (index + 1).to_string())));
        }
    }
    Diagram { title: players(&chosen.record), legend: Some(status(chosen)), ..diagram }
}

pub fn players(record: &Record) -> Option<String> {
    let names = Color::BOTH.map(|color| record.player(color));
    let [black, white] = names.map(|name| printable(name.unwrap_or("?")));
    (names != [None, None]).then(|| format!("{black} (Black) against {white} (White)"))
}

fn status(chosen: &Chosen) -> String {
    let (record, game) = (&chosen.record, &chosen.game);
    let last = game.moves().enumerate().last().map_or(String::new(), |(index, (color, played))| {
        format!("Move {}: {played} by {}. ", index + 1, color.title())
    });
    let at_end = record.main_line().last() == Some(chosen.node);
    let to_move = game.position().to_move().title();
    match (game.winner(), record.winner().filter(|_| at_end)) {
        (Some(winner), _) => format!("{last}{} has won.", winner.title()),
        (None, Some(winner)) => format!("{last}{to_move} to move. Result: {} won.", winner.title()),
        (None, None) => format!("{last}{to_move} to move."),
    }
}
