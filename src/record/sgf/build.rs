//! Plays every line of a parsed game, and so turns it into a checked record.

use std::collections::BTreeMap;

use super::dialect::{Dialect, exchange_players};
use super::origin::dialect_of;
use super::syntax::{MAX_PARTS, Tree, Value};
use crate::game::{Cell, Color, Game, Move, RuleError, Setup, Size, Step};
use crate::record::error::Cause;
use crate::record::{Node, NodeId, Record, RecordError};

pub(super) fn record(tree: &Tree) -> Result<Record, RecordError> {
    let dialect = dialect_of(tree)?;
    let size = match (dialect, tree.root_value("SZ")) {
        (Dialect::Lizzie(size), _) => size,
        (_, Some(size)) => {
            size.text.replace(':', "x").replace(' ', "").parse().map_err(at(size))?
        }
        (_, None) => Size::default(),
    };
    let mut builder = Builder {
        tree,
        dialect,
        record: Record::new(size),
        game: Game::new(size),
        setup_stones: 0,
    };
    let mut path: Vec<Reached> = Vec::new();
    for (index, node) in tree.nodes.iter().enumerate() {
        while path.pop_if(|reached| Some(reached.index) != node.parent).is_some() {}
        let reached = builder.add(index, path.last())?;
        // Only a node with variations is come back to.
        path.pop_if(|parent| builder.has_one_child(parent.index));
        path.push(reached);
    }
    let mut record = builder.record;
    if dialect == Dialect::Tournament
        && record.whole_game().moves().any(|(_, played)| played == Move::SwapSides)
    {
        exchange_players(record.root_mut());
    }
    Ok(record)
}

fn at<'a>(value: &'a Value) -> impl Fn(RuleError) -> RecordError + 'a {
    |error| Cause::from(error).at(value.offset)
}

/// A node of the file on the way to the current one, and the state after it.
struct Reached {
    index: usize,
    id: NodeId,
    steps: usize,
    moves: usize,
}

/// The values of one node, sorted by what they do.
#[derive(Default)]
struct Parts<'a> {
    stones: BTreeMap<Cell, Option<Color>>,
    to_move: Option<Color>,
    played: Option<&'a Value<'a>>,
    properties: Vec<(String, String)>,
}

struct Builder<'a> {
    tree: &'a Tree<'a>,
    dialect: Dialect,
    record: Record,
    game: Game,
    /// Counted apart from the values, since one range can name a whole board.
    setup_stones: usize,
}

impl<'a> Builder<'a> {
    /// A node of the file can hold setup, a move and a turn. Each becomes a node of its own.
    fn add(&mut self, index: usize, parent: Option<&Reached>) -> Result<Reached, RecordError> {
        let (mut id, steps, mut moves) =
            parent.map_or((Record::ROOT, 0, 0), |parent| (parent.id, parent.steps, parent.moves));
        while self.game.steps().len() > steps {
            self.game.undo();
        }
        let Parts { stones, to_move, played, mut properties } = self.sort(index)?;
        let is_root = parent.is_none();
        if is_root {
            self.record.root_mut().properties = std::mem::take(&mut properties);
        }
        if !stones.is_empty() || (played.is_none() && self.changes_turn(to_move)) {
            let stones = stones.into_iter().collect();
            let step = self.set_up(stones, to_move.unwrap_or(Color::Black))?;
            if is_root {
                self.record.root_mut().step = Some(step);
            } else {
                id = self.push(id, step);
            }
        } else if played.is_none()
            && !is_root
            && !(properties.is_empty() && self.has_one_child(index))
        {
            id = self.record.push(id, Node::default());
        }
        if let Some(value) = played {
            moves += 1;
            let step = self.play(index, value).map_err(|error| at(value)(error).in_move(moves))?;
            id = self.push(id, step);
        }
        if !properties.is_empty() {
            self.record.node_mut(id).properties = properties;
        }
        if let Some(color) = to_move.filter(|_| self.changes_turn(to_move)) {
            let step = self.set_up(Vec::new(), color)?;
            id = self.push(id, step);
        }
        Ok(Reached { index, id, steps: self.game.steps().len(), moves })
    }

    fn has_one_child(&self, index: usize) -> bool {
        self.tree.nodes[index].children == 1
    }

    fn changes_turn(&self, to_move: Option<Color>) -> bool {
        to_move.is_some_and(|color| color != self.game.position().to_move())
    }

    fn push(&mut self, parent: NodeId, step: Step) -> NodeId {
        self.record.push(parent, Node { step: Some(step), ..Node::default() })
    }

    fn set_up(
        &mut self,
        stones: Vec<(Cell, Option<Color>)>,
        to_move: Color,
    ) -> Result<Step, Cause> {
        let step = Step::Setup(Setup { stones, to_move });
        self.game.apply(step.clone())?;
        Ok(step)
    }

    fn play(&mut self, index: usize, value: &Value) -> Result<Step, RuleError> {
        let (color, played) = self.dialect.read_move(self.tree, index, value)?;
        self.game.play(color, played)?;
        Ok(Step::Move(color, played))
    }

    fn sort(&mut self, index: usize) -> Result<Parts<'a>, RecordError> {
        let mut parts = Parts::default();
        for value in self.tree.values(index) {
            match &*value.name {
                "B" | "W" if parts.played.is_some() => {
                    let cause = Cause::Malformed("two moves in one node: a \";\" is missing");
                    return Err(cause.at(value.offset));
                }
                "B" | "W" => parts.played = Some(value),
                "AB" | "AW" | "AE" => {
                    let stone = value.name[1..].parse().ok();
                    let cells = self.cells(&value.text).map_err(at(value))?;
                    self.setup_stones += cells.len();
                    if self.setup_stones > MAX_PARTS {
                        return Err(Cause::GameTooLarge(MAX_PARTS).at(value.offset));
                    }
                    parts.stones.extend(cells.into_iter().map(|cell| (cell, stone)));
                }
                "PL" => parts.to_move = Some(value.text.trim().parse().map_err(at(value))?),
                name @ ("GM" | "SZ")
                    if self.tree.root_value(name).is_none_or(|it| it.text != value.text) =>
                {
                    let cause = Cause::Malformed("GM and SZ stand once, in a game's first node");
                    return Err(cause.at(value.offset));
                }
                // These describe the file, and the writer gives its own.
                "FF" | "GM" | "SZ" | "AP" | "CA" => {}
                "KM" | "RU" if self.dialect.has_go_points() => {}
                name @ ("LB" | "CR" | "MA" | "SQ" | "TR") if self.dialect.has_go_points() => {
                    let (point, label) =
                        value.text.split_at(value.text.find(':').unwrap_or(value.text.len()));
                    let mark = self.dialect.read_cell(point).map(|cell| format!("{cell}{label}"));
                    parts.properties.extend(mark.ok().map(|mark| (name.to_owned(), mark)));
                }
                name => parts.properties.push((name.to_owned(), value.text.to_string())),
            }
        }
        parts.properties.shrink_to_fit();
        Ok(parts)
    }

    /// No cell, one, or all those between two corners.
    fn cells(&self, text: &str) -> Result<Vec<Cell>, RuleError> {
        if text.trim().is_empty() {
            return Ok(Vec::new());
        }
        let size = self.game.position().size();
        let corner = |text| match self.dialect.read_cell(text)? {
            cell if size.contains(cell) => Ok(cell),
            cell => Err(RuleError::OffBoard(cell, size)),
        };
        let (first, last) = text.split_once(':').unwrap_or((text, text));
        let (first, last) = (corner(first)?, corner(last)?);
        let span = |of: fn(Cell) -> usize| of(first).min(of(last))..=of(first).max(of(last));
        let row = |row| span(Cell::column).map(move |column| Cell::at(column, row));
        Ok(span(Cell::row).flat_map(row).collect())
    }
}
