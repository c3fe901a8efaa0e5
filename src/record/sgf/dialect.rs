//! What the programs that write SGF disagree on: whose moves the tags are, and what a swap does.

use super::syntax::{Tree, Value};
use crate::game::{Cell, Color, Move, RuleError, Size};
use crate::record::Node;

/// Our name in `AP`. Our own files mean just what they say, whatever site their game came from.
pub(super) const APPLICATION: &str = "hein:";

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
    /// A cell is two letters as in Go, with capitals after `z`.
    KataHex,
    /// The same on the doubled grid of a board of this size.
    Lizzie(Size),
}

impl Dialect {
    pub fn has_go_points(self) -> bool {
        matches!(self, Dialect::KataHex | Dialect::Lizzie(_))
    }

    pub fn read_cell(self, text: &str) -> Result<Cell, RuleError> {
        let cell = match self {
            Dialect::KataHex => go_point(text).and_then(|(column, row)| Cell::new(column, row)),
            Dialect::Lizzie(_) => go_point(text).and_then(Cell::from_doubled),
            _ => return super::read_cell(text),
        };
        cell.ok_or_else(|| RuleError::unreadable(text, "a Hex cell: this may be a game of Go"))
    }

    /// Go's pass is a point beyond the board.
    fn is_pass(self, text: &str) -> bool {
        let Dialect::Lizzie(size) = self else { return text.is_empty() };
        text.is_empty() || text == "tt" || go_point(text) == Some(size.doubled())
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
            pass if self.is_pass(pass) => Move::Pass,
            cell if cell.len() <= 3 || cell.contains('_') => Move::Place(self.read_cell(cell)?),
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
            (Dialect::Standard | Dialect::KataHex | Dialect::Lizzie(_), None) => written,
        }
    }
}

/// Two letters, or beyond 52 lines LizzieYzy's `COLUMN_ROW`.
fn go_point(text: &str) -> Option<(usize, usize)> {
    let index = |letter: u8| (b'a'..=b'z').chain(b'A'..=b'Z').position(|known| known == letter);
    match (text.trim().split_once('_'), text.trim().as_bytes()) {
        (Some((column, row)), _) => column.parse().ok().zip(row.parse().ok()),
        (None, &[column, row]) => index(column).zip(index(row)),
        _ => None,
    }
}

pub(super) fn is_move(value: &Value) -> bool {
    value.name == "B" || value.name == "W"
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
