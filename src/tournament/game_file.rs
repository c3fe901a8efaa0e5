//! A finished game as SGF. Standard properties serve viewers; the referee's own, which begin with
//! `X`, give the game back exactly. docs/matches.md lists both.

use super::played::{Thought, Usage};
use super::schedule::Schedule;
use super::{Ending, Played, Settings};
use crate::game::{ByColor, Color, Game, Move};
use crate::record::{Node, OPENING, Record, RecordReader};

const ENDING: &str = "XE";
const FAULT: &str = "XF";
const SECONDS: &str = "XT";
const WIN_RATES: &str = "XV";
const USAGE: ByColor<&str> = ByColor(["XB", "XW"]);

pub(super) fn write(settings: &Settings, played: &Played) -> String {
    let mut game = Game::new(settings.size);
    let resignation = (played.ending == Ending::Resignation).then_some(&Move::Resign);
    for &next in played.moves.iter().chain(resignation) {
        game.play(game.position().to_move(), next).expect("the referee has checked each move");
    }
    let mut record = Record::from_game(&game);
    let root = record.root_mut();
    root.set("GN", format!("game {}", played.number));
    root.set("PB", &played.names[Color::Black]);
    root.set("PW", &played.names[Color::White]);
    root.set("RE", result(played.winner, played.ending));
    let [black, white] = played.usage.0.map(|usage| usage.seconds);
    root.set("C", format!("{played}\nTime used: black {black:.3} s, white {white:.3} s"));
    root.set(ENDING, played.ending);
    if let Some(fault) = &played.fault {
        root.set(FAULT, fault);
    }
    root.set(OPENING, played.opening);
    for color in Color::BOTH {
        let Usage { seconds, moves, longest } = played.usage[color];
        root.set(USAGE[color], format!("{seconds} {moves} {longest}"));
    }
    let list = |word: fn(&Thought) -> String| {
        played.thoughts.iter().map(word).collect::<Vec<_>>().join(" ")
    };
    root.set(SECONDS, list(|it| it.seconds.to_string()));
    root.set(WIN_RATES, list(|it| it.win_rate.map_or("-".to_owned(), |rate| rate.to_string())));
    record.to_sgf()
}

fn result(winner: Color, ending: Ending) -> String {
    let how = match ending {
        Ending::Connection | Ending::Proof => "",
        Ending::Resignation => "Resign",
        Ending::Time => "Time",
        Ending::Illegal | Ending::Crash | Ending::Hang => "Forfeit",
    };
    format!("{}+{how}", winner.letter())
}

/// Reads game `number` of a match, or says why the bytes are not that game.
pub(super) fn read(settings: &Settings, number: u64, bytes: &[u8]) -> Result<Played, String> {
    let record = RecordReader::new(bytes, None).next().ok_or("it is empty")?;
    let record = record.map_err(|error| error.to_string())?;
    let (root, game) = (record.root(), record.whole_game());
    let engines = Schedule::new(settings).fixture(number).engines;
    let names = ByColor::from_fn(|color| settings.engines[engines[color]].name.clone());
    let moves: Vec<Move> =
        game.moves().map(|(_, played)| played).filter(|&played| played != Move::Resign).collect();
    let words = |name| root.get(name).unwrap_or("").split_whitespace();
    let thought = |(time, rate): (&str, &str)| {
        Some(Thought { seconds: time.parse().ok()?, win_rate: rate.parse().ok() })
    };
    let played = Played {
        thoughts: words(SECONDS).zip(words(WIN_RATES)).map_while(thought).collect(),
        number,
        names,
        ending: property(root, ENDING, |text| {
            Ending::ALL.into_iter().find(|ending| ending.to_string() == text)
        })?,
        winner: property(root, "RE", |text| text.split_once('+')?.0.parse().ok())?,
        opening: property(root, OPENING, |text| text.parse().ok().filter(|&it| it <= moves.len()))?,
        moves,
        fault: root.get(FAULT).map(str::to_owned),
        usage: ByColor([
            property(root, USAGE[Color::Black], read_usage)?,
            property(root, USAGE[Color::White], read_usage)?,
        ]),
    };
    let in_place = record.size() == settings.size
        && root.get("GN") == Some(&format!("game {number}"))
        && Color::BOTH.iter().all(|&color| record.player(color) == Some(&played.names[color]));
    if !in_place {
        return Err(format!("it is not game {number} of this match"));
    }
    let mut replay = Game::new(settings.size);
    let in_turn = |&next: &Move| {
        (next.cell().is_some() || next == Move::SwapPieces)
            && replay.play(replay.position().to_move(), next).is_ok()
    };
    let connected = (played.ending == Ending::Connection).then_some(played.winner);
    if !played.moves.iter().all(in_turn) || replay.position().winner() != connected {
        return Err("its moves do not lead to its result".to_owned());
    }
    Ok(played)
}

fn property<T>(root: &Node, name: &str, read: impl Fn(&str) -> Option<T>) -> Result<T, String> {
    root.get(name).and_then(read).ok_or_else(|| format!("its property {name} is missing or wrong"))
}

fn read_usage(text: &str) -> Option<Usage> {
    let mut words = text.split_whitespace();
    // The bound keeps the sum over a match finite.
    let time = |word: &str| word.parse().ok().filter(|it: &f64| (0.0..=1e15).contains(it));
    Some(Usage {
        seconds: time(words.next()?)?,
        moves: words.next()?.parse::<u32>().ok()?.into(),
        longest: time(words.next()?)?,
    })
}
