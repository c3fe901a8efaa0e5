//! A position on the line that a thread is searching.
//!
//! Every proof comes with its carrier. A refuted move thus refutes all moves outside the carrier
//! of its refutation, and a node is lost as soon as those carriers share no move.

use super::estimate::{Numbers, Ranking};
use super::judge::{Judge, short};
use super::key::Reduced;
use super::table::{Entry, Open, State};
use crate::board::Bits;
use crate::knowledge::{Contest, Effort, Patterns, Proof, Threats};

/// With fewer moves than this in focus, the moves are ranked again.
const LEAST_FOCUS: usize = 2;

/// The network's log odds beyond which the likely loser's connections are not worth a search.
const SURELY_WON: f32 = 3.0;
const SURELY_LOST: f32 = -3.0;

/// What is expected of a node, for its mover, before the network sees it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Outlook {
    Won,
    Lost,
    Unsure,
}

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
    /// Whether the threats come from the long search for connections.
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
    /// The likely winner's connections come first, and often spare the network its work. The likely
    /// loser's are left out where the network agrees, until the node is expanded again.
    pub fn expand(
        &mut self,
        judge: &mut Judge<N>,
        effort: Effort,
        outlook: Outlook,
    ) -> Option<Proof<N>> {
        self.examine(judge, effort, outlook).err()
    }

    fn examine(
        &mut self,
        judge: &mut Judge<N>,
        effort: Effort,
        outlook: Outlook,
    ) -> Result<(), Proof<N>> {
        let (board, unless) =
            (self.position.key, |proof: Option<Proof<N>>| proof.map_or(Ok(()), Err));
        self.is_thorough = outlook != Outlook::Won;
        if self.is_thorough {
            unless(judge.find_threats(&board, &mut self.contest, effort))?;
            unless(self.narrow(judge, effort))?;
        } else {
            unless(judge.find_win(&board, effort))?;
        }
        judge.measure(true);

        let odds = judge.odds(&board);
        if outlook == Outlook::Won && odds < SURELY_WON {
            self.is_thorough = odds < 0.0;
            let span = if self.is_thorough { effort } else { short(effort) };
            unless(judge.find_threats(&board, &mut self.contest, span))?;
            unless(self.narrow(judge, effort))?;
            judge.measure(false);
        } else if outlook == Outlook::Unsure || outlook == Outlook::Lost && odds > SURELY_LOST {
            unless(judge.find_win(&board, effort))?;
            judge.measure(false);
        }
        self.ranking = Ranking::new(odds, judge.scores(self.moves), self.moves);
        self.focus(&judge.prover.patterns);
        Ok(())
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
        let moves = judge.prover.pressing_moves(&self.position.key, &self.contest, effort);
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
