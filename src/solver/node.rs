//! A position on the line that a thread is searching.
//!
//! Every proof comes with its carrier. A refuted move thus refutes all moves outside the carrier
//! of its refutation, and a node is lost as soon as those carriers share no move.

use super::estimate::{Numbers, Ranking};
use super::judge::{Judge, short, usual};
use super::key::Reduced;
use super::table::{Entry, Open, State};
use crate::board::Bits;
use crate::knowledge::{Contest, Effort, Patterns, Proof, Threats};

/// With fewer moves than this in focus, the moves are ranked again.
const LEAST_FOCUS: usize = 2;

/// The log odds beyond which the likely loser's connections are not worth a search.
const SURE_ODDS: f32 = 2.0;
/// Below these log odds a loss is so near that the network cannot shorten its proof.
const HOPELESS_ODDS: f32 = -3.5;

#[derive(Clone, Copy)]
pub(super) struct Child<const N: usize> {
    pub cell: usize,
    pub position: Reduced<N>,
    /// For the parent's mover.
    pub numbers: Numbers,
}

/// Its cells are those of `position.key`.
pub(super) struct Node<const N: usize> {
    pub position: Reduced<N>,
    /// The moves in focus.
    pub children: Vec<Child<N>>,
    pub ranking: Ranking,
    /// Whether it has had the long search for connections.
    pub is_thorough: bool,
    contest: Contest<N>,
    /// The moves that need a search as things stand.
    moves: Bits<N>,
    /// The work of the hardest refutation so far, and its move.
    hardest: Option<(u32, u16)>,
}

impl<const N: usize> Node<N> {
    /// `children` is an old list, for its memory.
    pub fn new(position: Reduced<N>, contest: Contest<N>, children: Vec<Child<N>>) -> Self {
        let (moves, ranking) = (contest.moves(), Ranking::default());
        Node { position, children, ranking, is_thorough: false, contest, moves, hardest: None }
    }

    /// Examines and ranks the moves. Returns a proof if that settles the node.
    ///
    /// `expected` is the mover's log odds as its parent has them. With none, nothing is left out.
    pub fn expand(
        &mut self,
        judge: &mut Judge<N>,
        effort: Effort,
        expected: Option<f32>,
    ) -> Option<Proof<N>> {
        self.examine(judge, effort, expected).err()
    }

    /// A likely loser needs its mustplay, and a likely winner only the network's move.
    fn examine(
        &mut self,
        judge: &mut Judge<N>,
        effort: Effort,
        expected: Option<f32>,
    ) -> Result<(), Proof<N>> {
        let (board, seems_won) = (self.position.key, expected.is_some_and(|odds| odds >= 0.0));
        self.is_thorough = expected.is_none();
        judge.begin_node();
        if !seems_won {
            let search = if self.is_thorough { effort } else { usual(effort) };
            self.meet_threats(judge, search)?;
        }
        let hopeless = expected.filter(|&odds| odds < HOPELESS_ODDS);
        let odds = hopeless.unwrap_or_else(|| judge.odds(&board));
        if seems_won && odds < SURE_ODDS {
            self.meet_threats(judge, if odds < 0.0 { usual(effort) } else { short(effort) })?;
        }
        judge.measure(odds);
        if !seems_won && (self.is_thorough || odds > -SURE_ODDS) {
            judge.find_win(&board, effort).map_or(Ok(()), Err)?;
            judge.measure(odds);
        }
        self.ranking = Ranking::new(odds, judge.scores(self.moves, odds), self.moves);
        self.focus(&judge.prover.patterns);
        Ok(())
    }

    fn meet_threats(&mut self, judge: &mut Judge<N>, effort: Effort) -> Result<(), Proof<N>> {
        let proof = judge.find_threats(&self.position.key, &mut self.contest, effort);
        proof.or_else(|| self.narrow(judge, effort)).map_or(Ok(()), Err)
    }

    /// Goes on from where the table says that the search left off.
    pub fn resume(&mut self, patterns: &Patterns<N>, open: &Open<N>) {
        (self.contest.threats, self.moves, self.ranking) = (open.threats, open.moves, open.ranking);
        self.is_thorough = open.is_thorough;
        self.focus(patterns);
    }

    fn focus(&mut self, patterns: &Patterns<N>) {
        let ranked = self.ranking.moves().filter(|&(cell, _)| self.moves.contains(cell));
        self.children.clear();
        self.children.extend(ranked.map(|(cell, numbers)| Child {
            cell,
            position: Reduced::new(patterns, self.position.key.after(cell)),
            numbers,
        }));
    }

    pub fn mustplay(&self) -> Bits<N> {
        self.contest.threats.mustplay
    }

    /// Drops the children that need no search, and tells whether enough are left.
    pub fn keeps_focus(&mut self) -> bool {
        self.children.retain(|child| self.moves.contains(child.cell));
        self.children.len() >= self.moves.len().min(LEAST_FOCUS)
    }

    /// Takes in the entry of a child. Returns a proof if that settles the node.
    pub fn learn(
        &mut self,
        judge: &mut Judge<N>,
        effort: Effort,
        index: usize,
        entry: Entry<N>,
    ) -> Option<Proof<N>> {
        let (mover, child) = (self.position.key.to_move, &mut self.children[index]);
        if let State::Open(open) = entry.state {
            child.numbers = open.numbers.reversed();
        }
        let proof = entry.state.proof(mover.opponent())?;
        let carrier = child.position.real_carrier(&judge.prover.patterns, proof);
        if proof.winner == mover {
            let carrier = carrier | Bits::single(child.cell);
            return Some(Proof { winner: mover, carrier, key: Some(child.cell) });
        }
        self.hardest = self.hardest.max(Some((entry.work, child.cell as u16)));
        self.add_threats(judge, effort, Threats::one(carrier))
    }

    /// Returns the opponent's proof if no move is left.
    pub fn add_threats(
        &mut self,
        judge: &mut Judge<N>,
        effort: Effort,
        threats: Threats<N>,
    ) -> Option<Proof<N>> {
        if self.moves.is_subset(threats.mustplay) {
            return None;
        }
        self.contest.threats.add(threats);
        self.narrow(judge, effort)
    }

    fn narrow(&mut self, judge: &mut Judge<N>, effort: Effort) -> Option<Proof<N>> {
        let moves = judge.prover.pressing_moves(&self.position.key, &self.contest, usual(effort));
        moves.map(|moves| self.moves = moves).err()
    }

    /// A move out of focus is taken to be as easy to refute as the easiest in focus.
    pub fn numbers(&self) -> Numbers {
        let (mut least_win, mut least_loss, mut all_losses) = (f32::MAX, f32::MAX, 0.0);
        for Child { numbers, .. } in &self.children {
            least_win = least_win.min(numbers.win);
            least_loss = least_loss.min(numbers.loss);
            all_losses += numbers.loss;
        }
        let out_of_focus = self.moves.len().saturating_sub(self.children.len());
        Numbers::new(least_win, all_losses + out_of_focus as f32 * least_loss)
    }

    /// What the table keeps of the node.
    pub fn state(&self, proof: Option<Proof<N>>) -> State<N> {
        let Some(proof) = proof else {
            let Node { moves, ranking, is_thorough, .. } = *self;
            let threats = self.contest.threats;
            return State::Open(Open {
                numbers: self.numbers(),
                threats,
                moves,
                ranking,
                is_thorough,
            });
        };
        let is_lost = proof.winner != self.position.key.to_move;
        State::solved(proof, self.hardest.filter(|_| is_lost).map(|(_, cell)| cell))
    }
}
