//! What a solve has found of the root's moves, and its report.

use super::key::Reduced;
use super::table::{State, Table};
use crate::board::{Bits, Board};
use crate::game::{Cell, Color};
use crate::knowledge::{Patterns, Proof, half_turn};
use crate::search::{Candidate, Report};

pub(super) struct Findings<const N: usize> {
    pub patterns: Patterns<N>,
    pub root: Reduced<N>,
    pub winner: Option<Color>,
    pub won: Bits<N>,
    pub lost: Bits<N>,
    /// The moves that are reported.
    pub allowed: Bits<N>,
    /// The moves that need no search, though they are not refuted.
    pub skipped: Bits<N>,
    pub line: Vec<Cell>,
    /// Lost moves, with one reply that beats them all.
    pub replies: Vec<(Bits<N>, usize)>,
}

impl<const N: usize> Findings<N> {
    pub fn new(patterns: Patterns<N>, board: Board<N>, allowed: Bits<N>) -> Self {
        let root = Reduced::new(&patterns, board);
        let skipped = allowed - patterns.choices(&root.filled.board).moves;
        let (won, lost) = (Bits::EMPTY, Bits::EMPTY);
        let (line, replies) = (Vec::new(), Vec::new());
        Findings { patterns, root, winner: None, won, lost, allowed, skipped, line, replies }
    }

    fn line_from(&self, cell: Cell) -> Vec<Cell> {
        if self.line.first() == Some(&cell) {
            return self.line.clone();
        }
        let size = self.patterns.geometry.size;
        let reply = self.replies.iter().find(|(beaten, _)| beaten.contains(size.index(cell)));
        [cell].into_iter().chain(reply.map(|&(_, reply)| size.cell(reply))).collect()
    }

    /// Whether the half turn leaves the root as it is.
    pub fn is_symmetric(&self) -> bool {
        let stones = self.root.real.stones.0;
        stones.iter().all(|&cells| half_turn(&self.patterns.geometry, cells) == cells)
    }

    /// Notes the reply that wins `child`, which beats every move outside its carrier too.
    pub fn add_reply(&mut self, child: &Reduced<N>, proof: Proof<N>) {
        let geometry = &self.patterns.geometry;
        let proof = child.real_proof(&self.patterns, proof);
        let Some(reply) = proof.winning_move(geometry, &child.real) else { return };
        let beaten = self.root.real.empty(geometry) - proof.carrier - Bits::single(reply);
        self.replies.push((beaten, reply));
        if self.is_symmetric() {
            self.replies.push((half_turn(geometry, beaten), geometry.size.area() - 1 - reply));
        }
    }

    fn state(&self, table: &Table<N>, position: &Reduced<N>) -> Option<State<N>> {
        Some(table.get(position, self.patterns.geometry.size)?.state)
    }

    /// The moves that are known to lose, with those that the search of the root has refuted so far.
    fn refuted(&self, table: &Table<N>) -> Bits<N> {
        let Some(State::Open(open)) = self.state(table, &self.root) else { return self.lost };
        self.lost | self.outside(open.threats.mustplay)
    }

    /// The root's moves that miss a mustplay on the board of its key.
    pub fn outside(&self, mustplay: Bits<N>) -> Bits<N> {
        let geometry = &self.patterns.geometry;
        self.root.orient(geometry, self.root.key.empty(geometry) - mustplay)
    }

    /// The proof's main line first, then the other wins, the moves that may still need a search,
    /// and the losses.
    pub fn report(&self, table: &Table<N>, nodes: u64) -> Report {
        let (geometry, mover) = (&self.patterns.geometry, self.root.real.to_move);
        let lost = self.refuted(table);
        let open = self.allowed - self.won - lost - self.skipped;
        let classes = [(self.won, Some(true)), (open, None), (lost, Some(false))];
        let candidates = classes.into_iter().flat_map(|(cells, wins)| {
            geometry.cells(cells & self.allowed).map(move |cell| Candidate {
                cell,
                visits: 0,
                win_rate: wins.map(f32::from),
                prior: None,
                proven: wins.map(|wins| if wins { mover } else { mover.opponent() }),
                pv: self.line_from(cell),
                pv_visits: Vec::new(),
            })
        });
        let mut moves: Vec<_> = candidates.collect();
        moves.sort_by_key(|found| self.line.first() != Some(&found.cell));
        let win_rate = match (self.winner, self.state(table, &self.root)) {
            (Some(winner), _) => f32::from(winner == mover),
            _ if open.is_empty() && self.skipped.is_empty() => 0.0,
            (None, Some(State::Open(open))) => 1.0 / (1.0 + libm::expf(-open.ranking.odds)),
            _ => 0.5,
        };
        let (proven, proof_line) = (self.winner, self.line.clone());
        Report { to_move: mover, visits: 0, win_rate, proven, moves, nodes, proof_line }
    }

    /// The winner's moves against the hardest replies, as far as the table has them. It ends where
    /// the winner's connections need no more search.
    pub fn principal_variation(
        &self,
        table: &Table<N>,
        mut position: Reduced<N>,
        winning_move: Option<usize>,
    ) -> Vec<Cell> {
        let geometry = &self.patterns.geometry;
        let best = |position: &Reduced<N>| match self.state(table, position)? {
            State::Solved { best, .. } => Some(position.orient_cell(geometry, best?.into())),
            State::Open(_) => None,
        };
        let (mut played, mut line) = (position.real, Vec::new());
        let mut next = winning_move.or_else(|| best(&position));
        while let Some(cell) = next.filter(|_| played.winner(geometry).is_none()) {
            line.push(geometry.size.cell(cell));
            played.play(cell);
            position = Reduced::new(&self.patterns, position.filled.board.after(cell));
            next = best(&position);
        }
        line
    }
}
