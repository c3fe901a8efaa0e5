//! A record as a tree of nodes, stored flat so that nothing recurses on its depth.

use std::iter::successors;

use super::error::Cause;
use super::{Node, RecordError};
use crate::game::{Color, Game, Move, RuleError, Size, Step};

/// The SGF property that marks the node to show.
pub(super) const SHOWN: &str = "IP";

/// The SGF property that says how many moves a match imposed as the opening.
pub(crate) const OPENING: &str = "XO";

/// A node of one [`Record`]. It stays valid while nodes are added.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct NodeId(usize);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Entry {
    node: Node,
    parent: Option<NodeId>,
    children: Vec<NodeId>,
}

/// A game with its variations and notes. Every line of it is legal.
///
/// ```
/// use hein::{Color, Game, Record, Size};
///
/// let mut game = Game::new(Size::square(7)?);
/// game.play(Color::Black, "d4".parse()?)?;
/// let record = Record::from_game(&game);
/// assert!(record.to_sgf().contains("B[d4]"));
/// assert_eq!(record.game(Some(0))?.position().stone_count(), 0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    size: Size,
    /// The root holds the names, the result and the like. A node's first child is the main line.
    entries: Vec<Entry>,
}

impl Record {
    pub(crate) const ROOT: NodeId = NodeId(0);

    pub(crate) fn new(size: Size) -> Record {
        Record { size, entries: vec![Entry::default()] }
    }

    /// A record of one line, with no notes.
    pub fn from_game(game: &Game) -> Record {
        let size = game.position().size();
        let mirrored = game.moves().any(|(_, played)| played == Move::SwapPieces);
        let mut record = Record::new(if mirrored { size.mirrored() } else { size });
        record.push_line(Record::ROOT, game.steps().cloned());
        record
    }

    /// From nodes that each come after their parent, whose index they give. The root is 0.
    pub(crate) fn from_nodes(
        size: Size,
        root: Node,
        others: impl IntoIterator<Item = (usize, Node)>,
    ) -> Result<Record, RecordError> {
        let mut unchecked = Record::new(size);
        *unchecked.root_mut() = root;
        others.into_iter().for_each(|(parent, node)| _ = unchecked.push(NodeId(parent), node));
        // The reader checks every line in one walk.
        super::sgf::read_next(&unchecked.to_sgf(), &mut 0).expect("the text holds a game")
    }

    /// The size before any swap, which mirrors a rectangle.
    pub fn size(&self) -> Size {
        self.size
    }

    pub(crate) fn node(&self, id: NodeId) -> &Node {
        &self.entries[id.0].node
    }

    pub(crate) fn node_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.entries[id.0].node
    }

    pub(crate) fn root(&self) -> &Node {
        self.node(Record::ROOT)
    }

    pub(crate) fn root_mut(&mut self) -> &mut Node {
        self.node_mut(Record::ROOT)
    }

    pub(crate) fn parent(&self, id: NodeId) -> Option<NodeId> {
        self.entries[id.0].parent
    }

    pub(crate) fn children(&self, id: NodeId) -> &[NodeId] {
        &self.entries[id.0].children
    }

    /// The name of the player of a colour.
    pub fn player(&self, color: Color) -> Option<&str> {
        self.root().get(&format!("P{}", color.letter())).filter(|name| !name.trim().is_empty())
    }

    /// The winner by the record's own result, or else by how the main line ends.
    pub fn winner(&self) -> Option<Color> {
        let stated = self.root().get("RE").and_then(|result| result.split('+').next());
        stated.and_then(|color| color.trim().parse().ok()).or_else(|| self.whole_game().winner())
    }

    /// The root and the first child of each node after it.
    pub(crate) fn main_line(&self) -> impl Iterator<Item = NodeId> + '_ {
        self.line_from(Record::ROOT)
    }

    pub(crate) fn line_from(&self, id: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        successors(Some(id), |&id| self.children(id).first().copied())
    }

    /// Takes a variation out of the record.
    pub(crate) fn cut_off(&mut self, id: NodeId) {
        if let Some(parent) = self.parent(id) {
            self.entries[parent.0].children.retain(|&child| child != id);
        }
    }

    /// The nodes of the main line that hold moves: one for each of [`Game::moves`].
    pub(crate) fn move_nodes(&self) -> impl Iterator<Item = NodeId> + '_ {
        self.main_line().filter(|&id| self.node(id).is_move())
    }

    /// The node after a number of moves of the main line, and after any setup that follows them.
    /// With no number, the node that the record marks to be shown, or else the last.
    pub(crate) fn node_after(&self, moves: Option<usize>) -> Result<NodeId, RecordError> {
        let Some(wanted) = moves else {
            return Ok(self.shown());
        };
        let length = self.move_nodes().count();
        if wanted > length {
            return Err(Cause::PastTheEnd { wanted, length }.into());
        }
        let next = self.move_nodes().nth(wanted);
        Ok(next.and_then(|next| self.parent(next)).unwrap_or_else(|| self.end()))
    }

    /// The game after a number of moves of the main line. With no number, up to the node that the
    /// record marks to be shown, or else to its end.
    pub fn game(&self, moves: Option<usize>) -> Result<Game, RecordError> {
        Ok(self.game_at(self.node_after(moves)?))
    }

    /// The main line to its end, whichever node is marked to be shown.
    pub fn whole_game(&self) -> Game {
        self.game_at(self.end())
    }

    /// The game up to and including a node.
    pub(crate) fn game_at(&self, id: NodeId) -> Game {
        let mut game = Game::new(self.size);
        for step in self.path(id).into_iter().filter_map(|id| self.node(id).step()) {
            game.apply(step.clone()).expect("a step is checked when it enters the record");
        }
        game
    }

    /// Adds a line below a node, after the children it has, and returns the new nodes.
    /// An illegal line leaves the record as it was.
    pub(crate) fn add_line(
        &mut self,
        from: NodeId,
        steps: impl IntoIterator<Item = Step>,
    ) -> Result<Vec<NodeId>, RuleError> {
        let steps: Vec<Step> = steps.into_iter().collect();
        let mut game = self.game_at(from);
        steps.iter().try_for_each(|step| game.apply(step.clone()))?;
        Ok(self.push_line(from, steps))
    }

    /// Only the line that ends at a node, with its notes. The result goes if the end does.
    pub(crate) fn line_to(&self, end: NodeId) -> Record {
        let mut line = Record::new(self.size);
        *line.root_mut() = self.root().clone();
        let mut last = Record::ROOT;
        for id in self.path(end).into_iter().skip(1) {
            last = line.push(last, self.node(id).clone());
        }
        line.remove_everywhere(SHOWN);
        if end != self.end() {
            line.root_mut().remove("RE");
        }
        line
    }

    /// Adds a node whose step the caller has checked.
    pub(super) fn push(&mut self, parent: NodeId, node: Node) -> NodeId {
        let id = NodeId(self.entries.len());
        self.entries.push(Entry { node, parent: Some(parent), children: Vec::new() });
        self.entries[parent.0].children.push(id);
        id
    }

    pub(super) fn remove_everywhere(&mut self, property: &str) {
        self.entries.iter_mut().for_each(|entry| entry.node.remove(property));
    }

    /// Makes the way to a node the main line.
    pub(super) fn promote(&mut self, end: NodeId) {
        for pair in self.path(end).windows(2) {
            self.entries[pair[0].0].children.sort_by_key(|&child| child != pair[1]);
        }
    }

    /// Moves the root's setup to a node of its own, above all the others.
    pub(super) fn split_root(&mut self) {
        let (step, children) =
            (self.root_mut().step.take(), std::mem::take(&mut self.entries[0].children));
        let setup = self.push(Record::ROOT, Node { step, ..Node::default() });
        children.iter().for_each(|child| self.entries[child.0].parent = Some(setup));
        self.entries[setup.0].children = children;
    }

    fn push_line(
        &mut self,
        mut last: NodeId,
        steps: impl IntoIterator<Item = Step>,
    ) -> Vec<NodeId> {
        let push = |step| {
            last = self.push(last, Node { step: Some(step), ..Node::default() });
            last
        };
        steps.into_iter().map(push).collect()
    }

    pub(super) fn shown(&self) -> NodeId {
        let marked = self.entries.iter().position(|entry| entry.node.get(SHOWN).is_some());
        marked.map_or_else(|| self.end(), NodeId)
    }

    pub(super) fn end(&self) -> NodeId {
        self.main_line().last().unwrap_or(Record::ROOT)
    }

    fn path(&self, end: NodeId) -> Vec<NodeId> {
        let mut path: Vec<NodeId> = successors(Some(end), |&id| self.parent(id)).collect();
        path.reverse();
        path
    }
}
