//! The five rules of inference.

use super::graph::{Graph, Set};
use super::{Fill, Rule};

/// The winner joins the two `ends`, even if the opponent moves first. The winner has the `stones`,
/// the `carrier` is empty, and every other cell is the opponent's.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fact<const N: usize> {
    /// Two of the stones, the lower first.
    pub ends: [usize; 2],
    /// They include both edges.
    pub stones: Set<N>,
    pub carrier: Set<N>,
}

impl<const N: usize> Fact<N> {
    pub fn vertices(self) -> Set<N> {
        self.stones | self.carrier
    }

    /// Whether this game has all that another needs. More room and more stones never harm.
    fn holds(self, other: Self) -> bool {
        other.stones.is_in(self.stones) && other.carrier.is_in(self.vertices())
    }

    fn with_stone(self, cell: usize) -> Self {
        let cell = Set::of([cell]);
        Fact { stones: self.stones | cell, carrier: self.carrier - cell, ..self }
    }
}

/// The error says what is amiss.
pub(super) type Checked<T = ()> = Result<T, &'static str>;

pub(super) fn require(is_met: bool, otherwise: &'static str) -> Checked {
    is_met.then_some(()).ok_or(otherwise)
}

const NEEDS_MORE: &str = "a premise needs more cells or stones";
const OTHER_ENDS: &str = "a premise has other ends";

impl<const N: usize> Graph<N> {
    pub fn check(&self, fact: Fact<N>, rule: &Rule<Set<N>>, premises: &[Fact<N>]) -> Checked {
        match (rule, premises) {
            (Rule::Join, _) => self.join(fact, premises),
            (Rule::Split, [_, ..]) => self.split(fact, premises),
            (Rule::Fill(fills), &[premise]) => {
                let filled = fills.iter().try_fold(fact, |game, &fill| self.fill(game, fill))?;
                require(premise.ends == fact.ends, OTHER_ENDS)?;
                require(filled.holds(premise), NEEDS_MORE)
            }
            (&Rule::Part(gates), &[premise]) => self.part(fact, gates, premise),
            (Rule::Turn, &[premise]) => {
                let turned = |set: Set<N>| Set::of(set.iter().map(|vertex| self.turned(vertex)));
                let (stones, carrier) = (turned(premise.stones), turned(premise.carrier));
                require(turned(Set::of(premise.ends)) == Set::of(fact.ends), OTHER_ENDS)?;
                require(fact.holds(Fact { stones, carrier, ..fact }), NEEDS_MORE)
            }
            _ => Err("its rule takes another number of premises"),
        }
    }

    /// The stones that are joined to `seeds`, which are stones too.
    fn chain(&self, game: Fact<N>, seeds: Set<N>) -> Set<N> {
        self.reach(seeds, game.stones) & game.stones
    }

    /// The winner plays each premise's game beside the others, and so joins the ends of each.
    fn join(&self, fact: Fact<N>, links: &[Fact<N>]) -> Checked {
        let mut unused = fact.carrier;
        for &link in links {
            require(fact.holds(link), NEEDS_MORE)?;
            require(
                (link.carrier - fact.stones).is_in(unused),
                "two premises share an empty cell",
            )?;
            unused = unused - link.carrier;
        }
        let mut joined = self.chain(fact, Set::of([fact.ends[0]]));
        while let Some(link) =
            links.iter().find(|link| joined.has(link.ends[0]) != joined.has(link.ends[1]))
        {
            joined = joined | self.chain(fact, Set::of(link.ends));
        }
        require(joined.has(fact.ends[1]), "its stones and premises do not join its ends")
    }

    /// Each premise lacks one stone at most. A move that misses it is answered by that stone, and a
    /// move that one reply would kill is no better than a pass.
    fn split(&self, fact: Fact<N>, cases: &[Fact<N>]) -> Checked {
        let mut unanswered = fact.carrier;
        for &case in cases {
            require(case.ends == fact.ends, OTHER_ENDS)?;
            let lacks = (case.stones - fact.stones).len();
            require(lacks <= 1 && case.vertices().is_in(fact.vertices()), NEEDS_MORE)?;
            unanswered = unanswered & case.vertices();
        }
        let is_vulnerable = |cell: usize| {
            let mut replies = (self.neighbors[cell] & fact.carrier).iter();
            replies.any(|reply| self.is_dead(fact.with_stone(reply), cell))
        };
        require(unanswered.iter().all(is_vulnerable), "a move of the opponent's has no answer")
    }

    fn fill(&self, game: Fact<N>, fill: Fill) -> Checked<Fact<N>> {
        match fill {
            Fill::Dead(cell) => {
                require(self.is_dead(game, cell), "a cell is not dead")?;
                Ok(game.with_stone(cell))
            }
            // If the opponent takes one, the winner takes the other and so kills it.
            Fill::Captured(a, b) => {
                let kills = |a, b| game.carrier.has(a) && self.is_dead(game.with_stone(a), b);
                require(kills(a, b) && kills(b, a), "a pair is not captured")?;
                Ok(game.with_stone(a).with_stone(b))
            }
            // The winner can get one of the two, and either is dead without the other.
            Fill::Useless(a, b) => {
                let is_useless = |cell| !game.carrier.has(cell) && self.is_dead(game, cell);
                require(is_useless(a) && is_useless(b), "a pair is not useless")?;
                Ok(Fact { carrier: game.carrier | Set::of([a, b]), ..game })
            }
        }
    }

    /// Whether a stone on `cell` would join no two empty cells or ends that are not joined without it.
    fn is_dead(&self, game: Fact<N>, cell: usize) -> bool {
        let others = (game.carrier | Set::of(game.ends)) - Set::of([cell]);
        let around = |vertex| self.reach(Set::of([vertex]), game.stones) & others;
        let touched = around(cell);
        !game.stones.has(cell) && touched.iter().all(|vertex| touched.is_in(around(vertex)))
    }

    /// Every way between the premise's ends passes both gates, so the winner joins the gates by what
    /// lies between them alone.
    fn part(&self, fact: Fact<N>, gates: [Set<N>; 2], whole: Fact<N>) -> Checked {
        for (gate, end) in gates.into_iter().zip(fact.ends) {
            require(
                gate.is_in(self.chain(fact, Set::of([end]))),
                "a gate is not joined to its end",
            )?;
            let open = whole.vertices() - gate;
            let passed = self.reach(Set::of([whole.ends[0]]) & open, open) & open;
            require(!passed.has(whole.ends[1]), "a way goes round a gate")?;
        }
        let inner = whole.vertices() - gates[0] - gates[1];
        let between = self.reach(gates[0], inner) & self.reach(gates[1], inner) & inner;
        let (stones, carrier) = (whole.stones & between, whole.carrier & between);
        require(fact.holds(Fact { stones, carrier, ..fact }), NEEDS_MORE)
    }
}
