//! Puts a game that has gone on from a record back into it.

use super::tree::SHOWN;
use super::{Node, NodeId, Record};
use crate::game::{Game, Step};

impl Record {
    /// The record with a game on its board as the main line, and shown at that game's end. Every
    /// note and variation stays; the result goes if the game has left the old main line.
    pub(crate) fn with_game(&self, game: &Game) -> Record {
        let (mut record, mut steps) = (self.clone(), game.steps().peekable());
        if record.root().step().is_some_and(|setup| steps.next_if_eq(&setup).is_none()) {
            record.split_root();
        }
        let (old_end, mut node) = (record.end(), Record::ROOT);
        for step in steps {
            node = record.find_below(node, step).unwrap_or_else(|| {
                let new = Node { step: Some(step.clone()), ..Node::default() };
                record.push(record.past_notes(node), new)
            });
        }
        let node = record.past_notes(node);
        record.promote(node);
        if record.main_line().all(|id| id != old_end) {
            record.root_mut().remove("RE");
        }
        record.remove_everywhere(SHOWN);
        if node != record.end() {
            record.node_mut(node).set(SHOWN, "");
        }
        record
    }

    /// The node of a step that follows a node, perhaps after nodes that hold only notes.
    fn find_below(&self, node: NodeId, step: &Step) -> Option<NodeId> {
        let mut waiting: Vec<NodeId> = self.children(node).iter().rev().copied().collect();
        while let Some(next) = waiting.pop() {
            match self.node(next).step() {
                Some(found) if found == step => return Some(next),
                Some(_) => {}
                None => waiting.extend(self.children(next).iter().rev()),
            }
        }
        None
    }

    fn past_notes(&self, node: NodeId) -> NodeId {
        let next = |&id: &NodeId| self.children(id).first().copied();
        let line = std::iter::successors(next(&node), next);
        line.take_while(|&id| self.node(id).step().is_none()).last().unwrap_or(node)
    }
}
