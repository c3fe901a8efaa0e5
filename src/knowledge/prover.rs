//! H-search put to use on a filled board: the mover's win, and the opponent's threats.

use super::connections::{Connections, Effort, Goal};
use super::proof::{Contest, Proof, Threats};
use super::regions::Regions;
use super::rings::Patterns;
use crate::board::{Bits, Board, Geometry};

pub(crate) struct Prover<const N: usize> {
    pub patterns: Patterns<N>,
    /// The result of the last search for a win or for threats.
    pub connections: Connections<N>,
    /// The semis that the last search for threats found.
    pub threats: Vec<Threats<N>>,
    regions: Regions<N>,
}

impl<const N: usize> Prover<N> {
    pub fn new(geometry: Geometry<N>) -> Self {
        Prover {
            patterns: Patterns::new(geometry),
            connections: Connections::new(),
            threats: Vec::new(),
            regions: Regions::new(),
        }
    }

    /// Keeps the parts of a proof that starts with a key for all later searches.
    pub fn learn(&mut self, board: &Board<N>, Proof { winner, carrier, key }: Proof<N>) {
        let Some(key) = key else { return };
        let board = board.after(key);
        let carrier = self.patterns.tighten(&board, winner, carrier - Bits::single(key));
        self.connections.learned.learn(&self.patterns.geometry, &board, winner, carrier, 0);
    }

    /// A connection of the mover between the edges.
    pub fn find_win(&mut self, board: &Board<N>, effort: Effort) -> Option<Proof<N>> {
        let winner = board.to_move;
        self.connections.search(&self.patterns, board, winner, Goal::Semi, effort);
        let fulls = self.connections.winning_fulls().iter().map(|&carrier| (carrier, None));
        let semis = self.connections.winning_semis().iter();
        let (carrier, key) = fulls
            .chain(semis.map(|semi| (semi.carrier, Some(usize::from(semi.key)))))
            .min_by_key(|(carrier, _)| carrier.len())?;
        let orient = |cells| self.connections.orient(&self.patterns.geometry, cells);
        let key = key.and_then(|key| orient(Bits::single(key)).first());
        Some(Proof { winner, carrier: orient(carrier), key })
    }

    /// Adds the opponent's connections to the threats, and returns a proof if they are enough.
    pub fn find_threats(
        &mut self,
        board: &Board<N>,
        contest: &mut Contest<N>,
        effort: Effort,
    ) -> Option<Proof<N>> {
        let opponent = board.to_move.opponent();
        self.connections.search(&self.patterns, board, opponent, Goal::Full, effort);
        let orient = |cells| self.connections.orient(&self.patterns.geometry, cells);
        let tighten = |carrier| self.patterns.tighten(board, opponent, orient(carrier));
        let fulls = self.connections.winning_fulls().iter();
        if let Some(carrier) = fulls.map(|&carrier| tighten(carrier)).min_by_key(|set| set.len()) {
            return Some(Proof::unconditional(opponent, carrier));
        }
        let semis = self.connections.winning_semis().iter();
        self.threats.clear();
        self.threats.extend(semis.map(|semi| Threats::one(tighten(semi.carrier))));
        contest.threats.add_best(&self.threats, contest.choices.moves);
        self.patterns.loss(board, contest)
    }

    /// The moves that need a search now, or the opponent's proof if there is none.
    ///
    /// Give the mover every cell outside the threats: if that position is lost, so is this one. The
    /// gift walls off much that is open on the real board, so a probe of a connection that all the
    /// threats use falls in a captured region. Such a move can wait, though later threats that pass
    /// beside it bring it back.
    pub fn pressing_moves(
        &mut self,
        board: &Board<N>,
        contest: &Contest<N>,
        effort: Effort,
    ) -> Result<Bits<N>, Proof<N>> {
        let (patterns, opponent) = (&self.patterns, board.to_move.opponent());
        let Threats { mustplay, union } = contest.threats;
        if let Some(proof) = patterns.loss(board, contest) {
            return Err(proof);
        } else if union.is_empty() {
            return Ok(contest.moves());
        }
        let carrier = patterns.with_killers(&contest.choices, mustplay, union);
        let mut conceded = patterns.fill_conceded(board, opponent, carrier);
        let regions =
            self.regions.captured(patterns, &conceded.board, opponent, contest.moves(), effort);
        let pressing = contest.moves() - regions;
        if !regions.is_empty() {
            conceded.board.stones[opponent] |= regions;
            conceded = patterns.fill(conceded.board);
        }
        let saving = mustplay & patterns.choices(&conceded.board).moves;
        if saving.is_empty() {
            return Err(Proof::unconditional(opponent, carrier));
        }
        Ok(if pressing.is_empty() { saving } else { pressing })
    }
}
