//! One thread of depth-first proof-number search (Nagai, 2002), on a stack of its own, since a line
//! can be a thousand moves long.
//!
//! Threads share the table and all start at the root. They part where the mover seems lost, since
//! every move there needs refuting.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::estimate::Numbers;
use super::judge::Judge;
use super::key::Reduced;
use super::node::{Child, Node};
use super::shared::Shared;
use super::table::{Entry, State};
use crate::board::{Bits, Geometry};
use crate::knowledge::Proof;
use crate::net::Network;
use crate::search::Step;

/// The search stays with a move until it looks this much dearer than the next best (the 1 + ε of
/// Pawlewicz and Lew, 2007).
const PATIENCE: f32 = 1.3;
/// The same below these log odds, where each refutation that is finished prunes other moves.
const LOSERS_PATIENCE: f32 = 10.0;
const LOSERS_ODDS: f32 = -1.0;

/// How much dearer a move looks for each other thread that is searching it.
const CROWDING: f32 = 100.0;

/// A node that has cost this many gets both colours' connections, and the long search for them.
const NODES_BEFORE_THOROUGH_LOOK: u32 = 60;

/// After this many nodes a thread looks whether another has made its line needless.
const NODES_BETWEEN_LOOKS: u32 = 4;

/// A node, and how the search stands in it.
struct Visit<const N: usize> {
    node: Node<N>,
    /// The search leaves when one of the node's numbers passes these.
    limits: Numbers,
    /// A node that comes from the table is searched once whatever its numbers, so that every
    /// descent makes progress.
    may_leave: bool,
    /// The child being searched.
    current: usize,
    /// The nodes searched below it, in earlier visits too, less the worker's count on entering.
    work_offset: i64,
}

/// Aligned so that no two threads write to one cache line.
#[repr(align(128))]
pub(super) struct Worker<const N: usize> {
    judge: Judge<N>,
    /// The position to solve, until the search has entered it.
    root: Option<Reduced<N>>,
    line: Vec<Visit<N>>,
    /// The entry of the node that was just left, if one was.
    left: Option<Entry<N>>,
    /// What the search of the root left of its mustplay, which the table drops with the proof.
    pub root_mustplay: Option<Bits<N>>,
    spare_lists: Vec<Vec<Child<N>>>,
    nodes: i64,
    next_look: i64,
}

impl<const N: usize> Worker<N> {
    pub fn new(geometry: &Geometry<N>, network: Arc<Network>) -> Self {
        Worker {
            judge: Judge::new(geometry, network),
            root: None,
            line: Vec::new(),
            left: None,
            root_mustplay: None,
            spare_lists: Vec::new(),
            nodes: 0,
            next_look: 0,
        }
    }

    pub fn begin(&mut self, root: Reduced<N>, is_alone: bool) {
        (self.root, self.left, self.root_mustplay) = (Some(root), None, None);
        self.next_look = if is_alone { i64::MAX } else { 0 };
    }

    /// Moves by one node. It is done once some thread has solved the root, or a limit is reached.
    pub fn advance(&mut self, shared: Shared<N>) -> Step {
        if let Some(root) = self.root.take() {
            self.left = self.enter(shared, root, Numbers::UNLIMITED);
        } else if let (Some(entry), Some(visit)) = (self.left, self.line.last_mut()) {
            let proof = visit.node.learn(&mut self.judge, shared.effort, visit.current, entry);
            self.left = proof.and_then(|proof| self.leave(shared, Some(proof)));
        } else if shared.should_stop() {
            self.left = self.leave(shared, None);
        } else if self.nodes >= self.next_look {
            self.next_look = self.nodes + i64::from(NODES_BETWEEN_LOOKS);
            self.drop_needless_line(shared);
        } else {
            self.left = self.descend(shared);
        }
        if !self.line.is_empty() {
            return Step::Worked;
        }
        if let Some(State::Solved { .. }) = self.root_state() {
            shared.is_done.store(true, Relaxed);
        }
        Step::Done
    }

    /// Searches a position with no other thread, until it is solved or a limit is reached. `None` if
    /// `goes_on` ends it first.
    pub fn run_alone(
        &mut self,
        shared: Shared<N>,
        position: Reduced<N>,
        mut goes_on: impl FnMut() -> bool,
    ) -> Option<State<N>> {
        self.begin(position, true);
        while self.advance(shared) != Step::Done {
            goes_on().then_some(())?;
        }
        self.root_state()
    }

    /// The nodes so far, and the work on their connections.
    pub fn spent(&self) -> (i64, u64) {
        (self.nodes, self.judge.work)
    }

    /// What this worker left the root with, once it is done.
    pub fn root_state(&self) -> Option<State<N>> {
        Some(self.left.filter(|_| self.line.is_empty())?.state)
    }

    /// Goes down to the most promising move of the last node, or leaves that node with its entry.
    fn descend(&mut self, shared: Shared<N>) -> Option<Entry<N>> {
        if let Some(proof) = self.refresh(shared) {
            return self.leave(shared, Some(proof));
        }
        let visit = self.line.last_mut()?;
        let (node, limits) = (&visit.node, visit.limits);
        let numbers = node.numbers();
        if visit.may_leave && (numbers.win > limits.win || numbers.loss > limits.loss) {
            return self.leave(shared, None);
        }
        visit.may_leave = true;

        let crowding = if numbers.loss < numbers.win { CROWDING } else { 0.0 };
        let (mut least, mut runner_up) = (f32::INFINITY, f32::INFINITY);
        for (index, child) in node.children.iter().enumerate() {
            let visitors = shared.visitors(&child.position).load(Relaxed);
            let cost = child.numbers.win * (1.0 + crowding * f32::from(visitors));
            runner_up = runner_up.min(cost.max(least));
            if cost < least {
                (least, visit.current) = (cost, index);
            }
        }
        let child = node.children[visit.current];
        let patience = if node.ranking.odds < LOSERS_ODDS { LOSERS_PATIENCE } else { PATIENCE };
        let limits = Numbers {
            win: (limits.win * (child.numbers.win / numbers.win)).min(runner_up * patience),
            loss: limits.loss - numbers.loss + child.numbers.loss,
        };
        self.store(shared, None);
        self.enter(shared, child.position, limits.reversed())
    }

    /// Puts a position on the line, or returns its entry if it is solved.
    fn enter(
        &mut self,
        shared: Shared<N>,
        position: Reduced<N>,
        limits: Numbers,
    ) -> Option<Entry<N>> {
        let known = shared.lookup(&position);
        let (open, work) = match known {
            Some(Entry { state: State::Solved { .. }, .. }) => return known,
            Some(Entry { state: State::Open(open), work }) => (Some(open), work),
            None => (None, 0),
        };
        let contest = match self.judge.prover.patterns.contest(&position.key) {
            Ok(contest) => contest,
            Err(proof) => return Some(Entry { state: State::solved(proof, None), work }),
        };
        shared.visitors(&position).fetch_add(1, Relaxed);
        let mut node = Node::new(position, contest, self.spare_lists.pop().unwrap_or_default());
        let work_offset = i64::from(work) - self.nodes;
        let proof = if let Some(open) = &open {
            node.resume(&self.judge.prover.patterns, open);
            None
        } else {
            self.nodes += 1;
            shared.counters.nodes.fetch_add(1, Relaxed);
            let expected = self.line.last().map(|parent| -parent.node.ranking.odds);
            node.expand(&mut self.judge, shared.effort, expected)
        };
        self.line.push(Visit { node, limits, may_leave: open.is_none(), current: 0, work_offset });
        proof.and_then(|proof| self.leave(shared, Some(proof)))
    }

    /// Brings the last node up to date with the table, and keeps enough moves in focus.
    fn refresh(&mut self, shared: Shared<N>) -> Option<Proof<N>> {
        let (Visit { node, work_offset, .. }, judge) = (self.line.last_mut()?, &mut self.judge);
        let is_costly = self.nodes + *work_offset > i64::from(NODES_BEFORE_THOROUGH_LOOK);
        let mut proof = shared.lookup(&node.position).and_then(|entry| match entry.state {
            State::Open(open) => node.add_threats(judge, shared.effort, open.threats),
            solved => solved.proof(node.position.key.to_move),
        });
        while proof.is_none() {
            proof = (0..node.children.len()).find_map(|index| {
                node.learn(
                    judge,
                    shared.effort,
                    index,
                    shared.lookup(&node.children[index].position)?,
                )
            });
            if proof.is_some() || (node.keeps_focus() && (node.is_thorough || !is_costly)) {
                break;
            }
            proof = node.expand(judge, shared.effort, None);
        }
        proof
    }

    fn store(&self, shared: Shared<N>, proof: Option<Proof<N>>) -> Option<Entry<N>> {
        let Visit { node, work_offset, .. } = self.line.last()?;
        let work = u32::try_from(self.nodes + work_offset).unwrap_or(u32::MAX);
        let entry = Entry { state: node.state(proof), work };
        shared.store(&node.position, entry);
        Some(entry)
    }

    /// Stores the last node and takes it off the line.
    fn leave(&mut self, shared: Shared<N>, proof: Option<Proof<N>>) -> Option<Entry<N>> {
        let entry = self.store(shared, proof);
        if let Some(proof) = proof {
            self.judge.prover.learn(&self.line.last()?.node.position.key, proof);
        }
        if let [root] = &self.line[..] {
            self.root_mustplay = Some(root.node.mustplay());
        }
        self.shorten_line(shared, self.line.len() - 1);
        entry
    }

    fn shorten_line(&mut self, shared: Shared<N>, length: usize) {
        for Visit { node, .. } in self.line.drain(length..) {
            shared.visitors(&node.position).fetch_sub(1, Relaxed);
            self.spare_lists.push(node.children);
        }
    }

    /// Backs up to the first node of the line that another thread has solved, or whose current move
    /// it has refuted.
    fn drop_needless_line(&mut self, shared: Shared<N>) {
        let is_needless = |Visit { node, current, .. }: &Visit<N>| {
            shared.lookup(&node.position).is_some_and(|entry| match entry.state {
                State::Open(open) => !open.threats.mustplay.contains(node.children[*current].cell),
                State::Solved { .. } => true,
            })
        };
        if let Some(depth) = self.line[..self.line.len() - 1].iter().position(is_needless) {
            self.shorten_line(shared, depth + 1);
        }
    }
}
