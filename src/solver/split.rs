//! Splits a solve into positions that can be solved apart.
//!
//! It follows the likeliest move where the mover seems to win, and every move where it seems to
//! lose. It uses one thread and a table of its own, so that every machine makes the same parts.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::judge::long_effort;
use super::key::Reduced;
use super::shared::{Counters, Shared};
use super::table::{State, Table};
use super::worker::Worker;
use super::{GoesOn, MOST_LIST_BYTES, Task, Wanted};
use crate::board::{Board, Geometry};
use crate::knowledge::Patterns;
use crate::net::Network;

/// Parts differ much in size, so a shard gets several.
const PARTS_PER_SHARD: u64 = 8;
const MOST_PARTS: u64 = 1 << 14;
/// The search of a position before it is split.
const PROBE_NODES: u64 = 200;
const TABLE_BYTES: usize = 8 << 20;

/// Moves from the root. Each is a cell of the key of the position before it.
pub(crate) type Route = Vec<u16>;

#[derive(Default)]
pub(crate) struct Split {
    pub parts: Vec<Route>,
    /// The positions above the parts, each before those that lead to it.
    pub joints: Vec<Route>,
}

pub(super) fn follow<const N: usize>(
    patterns: &Patterns<N>,
    root: Board<N>,
    route: &[u16],
) -> Board<N> {
    route.iter().fold(root, |board, &cell| Reduced::new(patterns, board).key.after(cell.into()))
}

/// `None` if it was stopped.
pub(super) fn split<const N: usize>(
    task: &Task,
    network: Arc<Network>,
    shards: u64,
    goes_on: &mut GoesOn,
) -> Option<Split> {
    let (size, root) = (task.position.size(), Board::<N>::from_position(task.position));
    let patterns = &Patterns::new(Geometry::new(size));
    let (mut table, mut worker) = (Table::new(), Worker::new(&patterns.geometry, network));
    table.set_bytes(TABLE_BYTES);
    let (mut waiting, mut joints) = (VecDeque::from([Route::new()]), Vec::new());
    let mut seen = HashSet::new();
    while (waiting.len() as u64) < shards.saturating_mul(PARTS_PER_SHARD).min(MOST_PARTS)
        && let Some(route) = waiting.pop_front()
    {
        let position = Reduced::new(patterns, follow(patterns, root, &route));
        let (counters, flag) = (&Counters::new(Some(PROBE_NODES)), || AtomicBool::new(false));
        let (is_done, stop) = (&flag(), &flag());
        let effort = long_effort(MOST_LIST_BYTES, stop);
        let shared = Shared { table: &table, size, counters, is_done, effort };
        let child = |cell| Reduced::new(patterns, position.key.after(cell));
        let moves = match worker.run_alone(shared, position, || goes_on(0))? {
            _ if route.is_empty() && task.wanted == Wanted::EveryMove => {
                position.key.empty(&patterns.geometry)
            }
            State::Open(open) if open.ranking.odds < 0.0 => open.moves,
            State::Open(open) => {
                let ranked = open.ranking.moves().filter(|&(cell, _)| open.moves.contains(cell));
                let costs = ranked.map(|(cell, first)| {
                    match shared.lookup(&child(cell)).map(|it| it.state) {
                        Some(State::Open(reply)) => (cell, reply.numbers.loss),
                        _ => (cell, first.win),
                    }
                });
                costs.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(cell, _)| cell).into_iter().collect()
            }
            State::Solved { .. } => continue,
        };
        let is_new = |&cell: &usize| {
            patterns.contest(&child(cell).key).is_ok() && seen.insert(child(cell).hash)
        };
        waiting.extend(
            moves.into_iter().filter(is_new).map(|cell| [&route[..], &[cell as u16]].concat()),
        );
        joints.push(route);
    }
    joints.reverse();
    Some(Split { parts: waiting.into(), joints })
}
