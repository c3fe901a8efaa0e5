//! What the programs that write SGF disagree on: whose moves the tags are, and what a swap does.

use super::syntax::{Tree, Value};
use crate::game::{Color, Move, RuleError};
use crate::record::error::Cause;
use crate::record::text::{find_word, starts_with_word};
use crate::record::{Node, RecordError};

/// Our name in `AP`. Our own files mean just what they say, whatever site their game came from.
pub(super) const APPLICATION: &str = "hein:";

/// Programs that write `swap-pieces` or `SWAP` and leave the stone where it is.
const OLD_PROGRAMS: [&str; 2] = ["HexGui:1.0.", "Hex-benzene:"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Dialect {
    Own,
    Standard,
    /// A swap leaves the stone, whatever it is called.
    Old,
    /// Benzene's tournaments: as `Old`, and names and result go by the colours before the swap.
    Tournament,
    /// The tags of the moves are reversed, but not those of the header.
    LittleGolem,
}

impl Dialect {
    /// Refuses a game that is not Hex.
    pub fn of(tree: &Tree) -> Result<Dialect, RecordError> {
        let text = |name| tree.root_value(name).map_or("", |value| value.text.trim());
        match (tree.root_value("GM"), text("GM")) {
            (Some(_), "11") => {}
            (Some(game), "1") => return Err(Cause::Go.at(game.offset)),
            (Some(game), other) => {
                return Err(Cause::OtherGame(other.chars().take(20).collect()).at(game.offset));
            }
            // Without GM a file is Go by the standard, but Little Golem's Hex has none either.
            (None, _) => {
                if let Some(rule) = tree.root_value("KM").or(tree.root_value("RU")) {
                    return Err(Cause::Go.at(rule.offset));
                }
            }
        }
        let first = tree.values_down_from(0).find(|value| is_move(value));
        let reversed = first.filter(|first| first.name == "W").is_some_and(|first| {
            let letters =
                first.text.len() == 2 && first.text.bytes().all(|byte| byte.is_ascii_alphabetic());
            find_word(text("SO"), "littlegolem").is_some() || (text("GM").is_empty() && letters)
        });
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

    /// Reads the `B` or `W` value of a node.
    pub fn read_move(
        self,
        tree: &Tree,
        node: usize,
        value: &Value,
    ) -> Result<(Color, Move), RuleError> {
        let black = (value.name == "B") != (self == Dialect::LittleGolem);
        let played = match value.text.trim() {
            "" => Move::Pass,
            cell if cell.len() <= 3 => Move::Place(super::read_cell(cell)?),
            word if word.eq_ignore_ascii_case("swap") => Move::SwapPieces,
            word => word.parse()?,
        };
        let played = if played.is_swap() { self.swap(tree, node, value, played) } else { played };
        Ok((if black { Color::Black } else { Color::White }, played))
    }

    /// The next move shows what a swap did: the same colour moves again only if the stone stayed.
    fn swap(self, tree: &Tree, node: usize, swap: &Value, written: Move) -> Move {
        let next = tree
            .values_down_from(node)
            .filter(|value| value.offset > swap.offset)
            .take_while(|value| !matches!(&*value.name, "AB" | "AW" | "AE" | "PL"))
            .find(|value| is_move(value))
            // Either player can give up at any time.
            .filter(|next| !matches!(next.text.trim().parse(), Ok(Move::Resign | Move::Forfeit)));
        match (self, next) {
            (Dialect::Own, _) => written,
            (_, Some(next)) if next.name == swap.name => Move::SwapSides,
            (_, Some(_)) | (Dialect::LittleGolem, None) => Move::SwapPieces,
            (Dialect::Old | Dialect::Tournament, None) => Move::SwapSides,
            (Dialect::Standard, None) => written,
        }
    }
}

fn is_move(value: &Value) -> bool {
    value.name == "B" || value.name == "W"
}

fn is_old_program(program: &str) -> bool {
    const HEXGUI_0: &str = "HexGui:0.";
    // From 0.10 on, HexGui follows the standard.
    let before_ten = starts_with_word(program, HEXGUI_0)
        && !program.as_bytes().get(HEXGUI_0.len() + 1).is_some_and(u8::is_ascii_digit);
    before_ten || OLD_PROGRAMS.iter().any(|old| starts_with_word(program, old))
}

/// Makes the names and the result go by the other colours.
pub(super) fn exchange_players(root: &mut Node) {
    for (name, value) in &mut root.properties {
        match (name.as_str(), value.get(..2)) {
            ("PB", _) => "PW".clone_into(name),
            ("PW", _) => "PB".clone_into(name),
            ("RE", Some("B+")) => value.replace_range(..1, "W"),
            ("RE", Some("W+")) => value.replace_range(..1, "B"),
            _ => {}
        }
    }
}
