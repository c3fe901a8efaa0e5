//! A record with its variations as a flat list of nodes, so that nothing recurses on its depth.

use std::collections::BTreeMap;

use anyhow::{Context, bail, ensure};
use serde::{Deserialize, Serialize};

use crate::game::{Cell, Color, Move, Setup, Size, Step};
use crate::record::{Node, NodeId, Record};

/// What other fields stand for, and what the writer adds itself.
const RESERVED: [&str; 11] = ["B", "W", "AB", "AW", "AE", "PL", "SZ", "FF", "GM", "CA", "AP"];

#[derive(Serialize)]
pub(crate) struct Tree {
    width: usize,
    height: usize,
    nodes: Vec<TreeNode>,
    /// The index of the node whose position was asked for.
    shown: usize,
    /// The record's own for each node.
    #[serde(skip)]
    pub ids: Vec<NodeId>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct TreeNode {
    parent: Option<usize>,
    color: Option<Color>,
    #[serde(rename = "move")]
    played: Option<Move>,
    setup: Option<TreeSetup>,
    properties: Vec<(String, String)>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct TreeSetup {
    #[serde(default)]
    stones: BTreeMap<Cell, Option<Color>>,
    to_move: Color,
}

impl Tree {
    pub fn of(record: &Record, shown: NodeId) -> Tree {
        let mut ids = Vec::new();
        let (mut nodes, mut waiting) = (Vec::new(), vec![(None, Record::ROOT)]);
        while let Some((parent, id)) = waiting.pop() {
            let index = Some(nodes.len());
            waiting.extend(record.children(id).iter().rev().map(|&child| (index, child)));
            let properties = record.node(id).properties().to_vec();
            let mut node = TreeNode { parent, properties, ..TreeNode::default() };
            match record.node(id).step() {
                Some(&Step::Move(color, played)) => {
                    (node.color, node.played) = (Some(color), Some(played));
                }
                Some(Step::Setup(Setup { stones, to_move })) => {
                    let stones = stones.iter().copied().collect();
                    node.setup = Some(TreeSetup { stones, to_move: *to_move });
                }
                None => {}
            }
            nodes.push(node);
            ids.push(id);
        }
        let shown = ids.iter().position(|&id| id == shown).unwrap_or(0);
        Tree { width: record.size().width(), height: record.size().height(), nodes, shown, ids }
    }
}

pub(super) fn record_of(size: Size, nodes: Vec<TreeNode>) -> anyhow::Result<Record> {
    let checked = nodes.into_iter().enumerate();
    let checked =
        checked.map(|(index, node)| node.checked(index).with_context(|| format!("node {index}")));
    let mut nodes = checked.collect::<anyhow::Result<Vec<_>>>()?.into_iter();
    let (_, root) = nodes.next().context("a record has at least its root")?;
    Ok(Record::from_nodes(size, root, nodes)?)
}

impl TreeNode {
    /// Its parent, and itself.
    fn checked(self, index: usize) -> anyhow::Result<(usize, Node)> {
        let is_placed = self.parent.map_or(index == 0, |parent| parent < index);
        ensure!(is_placed, "every node but the first needs an earlier one as its parent");
        for (name, _) in &self.properties {
            let is_name = !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_uppercase());
            ensure!(is_name && !RESERVED.contains(&name.as_str()), "{name:?} cannot be a property");
        }
        let step = match (self.color, self.played, self.setup) {
            (None, None, None) => None,
            (Some(color), Some(played), None) => Some(Step::Move(color, played)),
            (None, None, Some(TreeSetup { stones, to_move })) => {
                Some(Step::Setup(Setup { stones: stones.into_iter().collect(), to_move }))
            }
            _ => bail!("a node has a move with its color, or a setup, or neither"),
        };
        Ok((self.parent.unwrap_or(0), Node::new(step, self.properties)))
    }
}
