//! Tells which program or site wrote a game, and whether it is Hex at all.

use super::dialect::{APPLICATION, Dialect, is_move};
use super::syntax::Tree;
use crate::game::Size;
use crate::record::RecordError;
use crate::record::error::Cause;
use crate::record::text::{find_word, leading, starts_with_word};

/// Programs that write `swap-pieces` or `SWAP` and leave the stone where it is.
const OLD_PROGRAMS: [&str; 2] = ["HexGui:1.0.", "Hex-benzene:"];

/// How the events of Little Golem's other games begin.
const OTHER_EVENTS: [(&str, &str); 13] = [
    ("havannah", "Havannah"),
    ("twixt", "TwixT"),
    ("go", "Go"),
    ("gomoku", "Gomoku"),
    ("connect", "Connect6"),
    ("rev", "Reversi"),
    ("reversi", "Reversi"),
    ("amazons", "Amazons"),
    ("breakthrough", "Breakthrough"),
    ("dots", "Dots and Boxes"),
    ("dvonn", "DVONN"),
    ("loa", "Lines of Action"),
    ("chess", "Chess"),
];

/// Refuses a game that is not Hex.
pub(super) fn dialect_of(tree: &Tree) -> Result<Dialect, RecordError> {
    let text = |name| root_text(tree, name);
    let is_from_golem = find_word(text("SO"), "littlegolem").is_some() || text("RU") == "LG";
    if let Some(size) = lizzie_size(tree).filter(|_| matches!(text("GM"), "" | "1")) {
        return Ok(Dialect::Lizzie(size));
    }
    match (tree.root_value("GM"), text("GM")) {
        (Some(_), "11") => {}
        (Some(_), "1") if is_from_katahex(tree) => return Ok(Dialect::KataHex),
        (None, _) if is_from_golem => check_golem_game(tree)?,
        (Some(game), "1") => return Err(Cause::Go.at(game.offset)),
        (Some(game), other) => {
            return Err(Cause::OtherGame(other.chars().take(20).collect()).at(game.offset));
        }
        // Without GM a file is Go by the standard, but some Hex has none either.
        (None, _) => {
            if let Some(rule) = tree.root_value("KM").or(tree.root_value("RU")) {
                return Err(Cause::Go.at(rule.offset));
            }
        }
    }
    let first = tree.values_down_from(0).find(|value| is_move(value));
    let reversed = first
        .filter(|first| first.name == "W")
        .is_some_and(|first| is_from_golem || text("GM").is_empty() && is_two_letters(&first.text));
    let program = text("AP");
    Ok(if starts_with_word(program, APPLICATION) {
        Dialect::Own
    } else if reversed {
        Dialect::LittleGolem
    } else if program.is_empty() && starts_with_word(text("US"), "twogtp") {
        Dialect::Tournament
    } else if is_old_program(program) {
        Dialect::Old
    } else {
        Dialect::Standard
    })
}

fn root_text<'a>(tree: &'a Tree, name: &str) -> &'a str {
    tree.root_value(name).map_or("", |value| value.text.trim())
}

fn is_two_letters(text: &str) -> bool {
    text.len() == 2 && text.bytes().all(|byte| byte.is_ascii_alphabetic())
}

/// The site writes all its games alike. A tournament's name starts with its game; a friendly game
/// has none, and only its moves can tell.
fn check_golem_game(tree: &Tree) -> Result<(), RecordError> {
    if let Some(event) = tree.root_value("EV") {
        let name = event.text.trim().to_lowercase();
        let game = &name[..leading(&name, u8::is_ascii_alphabetic)];
        let known = OTHER_EVENTS.iter().find(|(start, _)| *start == game).map(|&(_, name)| name);
        // A user's own tournament is "ut", whatever its game.
        let is_series = name.contains('.') && !name.contains(' ') && !matches!(game, "" | "ut");
        let is_hex = name.split(|it: char| !it.is_ascii_alphabetic()).any(|word| word == "hex");
        if let Some(other) = known.or(is_series.then_some(game)).filter(|_| !is_hex) {
            return Err(Cause::NamedGame(other.chars().take(20).collect()).at(event.offset));
        }
    }
    let other = tree.values_down_from(0).find_map(|value| {
        let cell = value.text.trim();
        let game = match &*value.name {
            "R" => "TwixT",
            "KM" => "Go",
            "B" | "W" if cell.contains(|it: char| it.is_ascii_digit()) => "Havannah or the like",
            _ => return None,
        };
        Some(Cause::NamedGame(game.to_owned()).at(value.offset))
    });
    other.map_or(Ok(()), Err)
}

/// KataHex says that its games are Go, but with rules that KataGo never writes.
fn is_from_katahex(tree: &Tree) -> bool {
    let (rules, has) = (root_text(tree, "RU"), |name| tree.root_value(name).is_some());
    let is_own = ["scoreAREAmaxmoves", "tax"].iter().any(|start| starts_with_word(rules, start));
    !has("AP") && (is_own || rules == "default" || rules == "TrompTaylor" && !has("KM"))
}

/// LizzieYzy keeps a Hex board as a Go board of twice the cells: see [`Cell::doubled`].
///
/// [`Cell::doubled`]: crate::game::Cell::doubled
fn lizzie_size(tree: &Tree) -> Option<Size> {
    let is_lizzies =
        starts_with_word(root_text(tree, "AP"), "Lizzie") || tree.root_value("KM").is_some();
    let (columns, rows) = root_text(tree, "SZ").split_once(':').filter(|_| is_lizzies)?;
    let (columns, rows): (usize, usize) = (columns.trim().parse().ok()?, rows.trim().parse().ok()?);
    let size = Size::new(columns.checked_sub(rows / 2)? / 2, rows / 2).ok()?;
    Some(size).filter(|size| size.doubled() == (columns, rows) && columns != rows)
}

fn is_old_program(program: &str) -> bool {
    const HEXGUI_0: &str = "HexGui:0.";
    // From 0.10 on, HexGui follows the standard.
    let before_ten = starts_with_word(program, HEXGUI_0)
        && !program.as_bytes().get(HEXGUI_0.len() + 1).is_some_and(u8::is_ascii_digit);
    before_ten || OLD_PROGRAMS.iter().any(|old| starts_with_word(program, old))
}
