//! The part of a HexWorld or trmph link after its `#`, and Hexata's form of it with variations.

use super::error::Cause;
use super::move_list::{Token, Written, alternating_moves, read_placement, scan};
use super::text::{leading, starts_with_word};
use super::tree::SHOWN;
use super::{Node, NodeId, Record, RecordError};
use crate::game::{Color, Game, Move, RuleError, Size};

pub(super) const HEXWORLD: &str = "hexworld.org/board";
const MARKS: [char; 3] = [',', '(', ')'];

/// HexWorld's spelling of the moves that place no stone. Case tells the two swaps apart.
const CODES: [(&str, Option<Color>, Move); 7] = [
    (":s", None, Move::SwapPieces),
    (":S", None, Move::SwapSides),
    (":p", None, Move::Pass),
    (":rb", Some(Color::Black), Move::Resign),
    (":rw", Some(Color::White), Move::Resign),
    (":fb", Some(Color::Black), Move::Forfeit),
    (":fw", Some(Color::White), Move::Forfeit),
];

/// Reads `SIZE OPTIONS,MOVES`. Among the moves a comma marks the position shown, and brackets hold
/// an alternative to the move before them. trmph's form is a part of that, but for its swap.
pub(super) fn read_fragment(fragment: &str, may_be_trmph: bool) -> Result<Record, RecordError> {
    let (head, moves) = fragment.split_once(',').unwrap_or((fragment, ""));
    let size = read_size(head, fragment.contains(','))?;
    let read = || {
        let moves = moves.trim_end_matches(',');
        let mut written = scan_moves(moves)?;
        if may_be_trmph {
            convert_trmph_swap(&mut written);
        }
        if let Some(swap) = written.iter().find(|found| found.played == Move::SwapSides)
            && moves.starts_with(|first: char| first.is_ascii_uppercase())
        {
            let doubt = "the link is in upper case, which hides its swap: \
                         write it in lower case, with :s if the stone is mirrored or :S if it stays";
            return Err(Cause::Malformed(doubt).at(swap.offset));
        }
        build(size, moves, &written)
    };
    read().map_err(|error| error.shifted(head.len() + 1))
}

pub(super) fn scan_moves(text: &str) -> Result<Vec<Written>, RecordError> {
    scan(text, |rest| rest.len() - rest.trim_start_matches(MARKS).len(), read_move)
}

/// An option that is not known could be a move whose comma was lost, unless a comma follows.
fn read_size(head: &str, has_comma: bool) -> Result<Size, Cause> {
    let (size, options) = head.split_at(leading(head, |byte| b"0123456789xX".contains(byte)));
    let is_option = |byte: u8| match byte.to_ascii_lowercase() {
        b'r' | b'm' | b'n' | b'c' | b'0'..=b'9' => true,
        other => other.is_ascii_alphabetic() && has_comma && !size.is_empty(),
    };
    if !options.bytes().all(is_option) {
        return Err(RuleError::unreadable(head, "a board size with HexWorld's options").into());
    }
    Ok(if size.is_empty() { Size::default() } else { size.parse()? })
}

fn build(size: Size, text: &str, moves: &[Written]) -> Result<Record, RecordError> {
    let mut builder = Builder {
        record: Record::new(size),
        game: Game::new(size),
        node: Record::ROOT,
        has_move: false,
        branches: Vec::new(),
        shown: None,
    };
    let mut marks = text.match_indices(MARKS).peekable();
    for written in moves.iter().map(Some).chain([None]) {
        let next = written.map_or(text.len(), |written| written.offset);
        while let Some((offset, mark)) = marks.next_if(|&(offset, _)| offset < next) {
            builder.mark(mark).map_err(|cause| Cause::Malformed(cause).at(offset))?;
        }
        written.map(|written| builder.play(written)).transpose()?;
    }
    let Builder { mut record, branches, shown, .. } = builder;
    if !branches.is_empty() {
        return Err(Cause::CutOff("inside a variation, before its \")\"").at(text.len()));
    }
    if let Some(shown) = shown.filter(|&shown| shown != record.shown()) {
        record.node_mut(shown).set(SHOWN, "");
    }
    Ok(record)
}

struct Builder {
    record: Record,
    game: Game,
    node: NodeId,
    /// Whether the current line has a move yet.
    has_move: bool,
    /// For each open variation, the node that it is an alternative to and the steps before that.
    branches: Vec<(NodeId, usize)>,
    shown: Option<NodeId>,
}

impl Builder {
    fn play(&mut self, written: &Written) -> Result<(), RecordError> {
        let step = written.play_in(&mut self.game)?;
        self.node = self.record.push(self.node, Node { step: Some(step), ..Node::default() });
        self.has_move = true;
        Ok(())
    }

    fn mark(&mut self, mark: &str) -> Result<(), &'static str> {
        if mark == "," {
            let second = "a second comma: moves run together, and a comma marks the position shown";
            return self.shown.replace(self.node).map_or(Ok(()), |_| Err(second));
        }
        let parent = self.record.parent(self.node).filter(|_| self.has_move);
        let parent = parent.ok_or("a variation needs a move before it, and one inside it")?;
        if mark == "(" {
            self.game.undo();
            self.branches.push((self.node, self.game.steps().len()));
            (self.node, self.has_move) = (parent, false);
            return Ok(());
        }
        let (node, steps) = self.branches.pop().ok_or("a \")\" closes no variation")?;
        while self.game.steps().len() > steps {
            self.game.undo();
        }
        let step = self.record.node(node).step().cloned();
        self.game.apply(step.expect("it is a move")).expect("it was played here before");
        self.node = node;
        Ok(())
    }
}

fn read_move(text: &str) -> Token {
    let exact = CODES.iter().find(|(code, ..)| text.starts_with(code));
    match exact.or_else(|| CODES.iter().find(|(code, ..)| starts_with_word(text, code))) {
        Some(&(code, color, played)) => Ok((color, played, code.len())),
        None => read_placement(text),
    }
}

/// trmph writes the first cell twice and turns that stone white in place, which is what a
/// mirroring swap does to the mirrored cell.
fn convert_trmph_swap(moves: &mut [Written]) {
    if let [first, second, ..] = moves
        && let Some(cell) = first.played.cell()
        && first.played == second.played
    {
        first.played = Move::Place(cell.mirrored());
        second.played = Move::SwapPieces;
    }
}

/// A link to the main line, which opens at the node that the record marks to be shown.
pub(crate) fn write_hexworld(record: &Record) -> Result<String, RecordError> {
    let format = "a HexWorld link";
    let moves = alternating_moves(&record.whole_game(), format)?;
    let shown = record.shown();
    let played =
        record.main_line().any(|id| id == shown).then(|| record.game_at(shown).moves().count());
    let size = record.size();
    let size = if size.is_square() { size.width().to_string() } else { size.to_string() };
    let mut link = format!("https://{HEXWORLD}/#{size},");
    for (index, &(color, step, _)) in moves.iter().enumerate() {
        if step.is_swap() && index != 1 {
            return Err(Cause::CannotHold { format, what: "a swap that is not move 2" }.into());
        }
        if Some(index) == played {
            link.push(',');
        }
        let code =
            CODES.iter().find(|&&(_, by, known)| known == step && by.unwrap_or(color) == color);
        link += &code.map_or_else(|| step.to_string(), |(code, ..)| (*code).to_owned());
    }
    Ok(link.trim_end_matches(',').to_owned())
}
