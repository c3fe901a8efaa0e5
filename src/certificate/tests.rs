//! Each rule against brute force: from true premises it must accept no false fact.

use std::collections::HashMap;

use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

use super::graph::{Graph, Set};
use super::reader::Reader;
use super::rules::Fact;
use super::{Fill, Refusal, Rule};
use crate::game::{Color, Position, Size};
use crate::store::ByteReader;

struct Trial {
    graph: Graph<2>,
    random: Random,
    known: HashMap<([usize; 2], [u64; 2]), bool>,
}

impl Trial {
    fn is_true(&mut self, fact: Fact<2>) -> bool {
        let joins = |through| self.graph.reach(Set::of([fact.ends[0]]), through).has(fact.ends[1]);
        if joins(fact.stones) || !joins(fact.vertices()) {
            return joins(fact.stones);
        }
        let key = (fact.ends, [fact.stones.0[0], fact.carrier.0[0]]);
        if let Some(&known) = self.known.get(&key) {
            return known;
        }
        let holds = fact.carrier.iter().all(|taken| {
            let left = fact.carrier - Set::of([taken]);
            left.iter().map(|reply| Set::of([reply])).any(|reply| {
                self.is_true(Fact { stones: fact.stones | reply, carrier: left - reply, ..fact })
            })
        });
        self.known.insert(key, holds);
        holds
    }

    fn some_of(&mut self, set: Set<2>, share: f64) -> Set<2> {
        Set::of(set.iter().filter(|_| self.random.random_bool(share)))
    }

    fn one_of(&mut self, set: Set<2>) -> usize {
        set.iter().choose(&mut self.random).unwrap_or(0)
    }

    fn with_any_ends(&mut self, fact: Fact<2>) -> Fact<2> {
        let first = self.one_of(fact.stones);
        let second = self.one_of(fact.stones - Set::of([first]));
        Fact { ends: [first.min(second), first.max(second)], ..fact }
    }

    /// A game like this one, with a few cells dropped, made stones or added.
    fn near(&mut self, fact: Fact<2>) -> Fact<2> {
        let share = *[0.0, 0.1, 0.3].choose(&mut self.random).unwrap();
        let stones = fact.stones | self.some_of(self.graph.cells, share);
        let (more, fewer) =
            (self.some_of(self.graph.cells, share), self.some_of(fact.carrier, 0.2));
        Fact { stones, carrier: (fact.carrier | more) - fewer - stones, ..fact }
    }

    /// A step that may or may not fit its rule.
    fn step(&mut self, kind: usize, fact: Fact<2>) -> (Rule<Set<2>>, Vec<Fact<2>>) {
        let mut premise = self.near(fact);
        let rule = match kind {
            0 | 1 => {
                let mut premises: Vec<_> = (0..6).map(|_| self.near(fact)).collect();
                for premise in &mut premises {
                    let key = self.some_of(fact.carrier, 0.15 * kind as f64);
                    premise.stones = fact.stones | key;
                    premise.carrier = self.some_of(fact.carrier, 0.6) - key;
                    *premise = if kind == 0 { self.with_any_ends(*premise) } else { *premise };
                }
                premises.retain(|&premise| self.is_true(premise));
                premises.truncate(self.random.random_range(1..4));
                return ([Rule::Join, Rule::Split][kind].clone(), premises);
            }
            2..=4 => {
                let a = self.one_of(self.graph.cells - fact.stones);
                let b = self.one_of((self.graph.neighbors[a] | Set::of([a])) & self.graph.cells);
                let cells = Set::of([a, if kind == 2 { a } else { b }]);
                let stones = if kind == 4 { fact.stones } else { fact.stones | cells };
                premise = Fact { stones, carrier: (fact.carrier | cells) - stones, ..fact };
                Rule::Fill(vec![
                    [Fill::Dead(a), Fill::Captured(a, b), Fill::Useless(a, b)][kind - 2],
                ])
            }
            5 => {
                premise = self.with_any_ends(premise);
                Rule::Part(fact.ends.map(|end| Set::of([end]) | self.some_of(fact.stones, 0.2)))
            }
            _ => {
                let turned = |set: Set<2>| Set::of(set.iter().map(|it| self.graph.turned(it)));
                let (stones, carrier) = (turned(premise.stones), turned(premise.carrier));
                premise = self.with_any_ends(Fact { stones, carrier, ..premise });
                Rule::Turn
            }
        };
        (rule, vec![premise])
    }
}

#[test]
fn no_rule_leads_from_true_premises_to_a_false_fact() {
    let mut accepted = [0; 7];
    for (seed, (width, height)) in (0..).zip([(3, 3), (4, 3), (3, 4), (2, 4), (5, 2)]) {
        let graph = Graph::new(Size::new(width, height).unwrap(), Color::BOTH[seed as usize % 2]);
        let mut trial = Trial { graph, random: Random::seed_from_u64(seed), known: HashMap::new() };
        for kind in (0..7).cycle().take(35_000) {
            let (cells, ends) = (trial.graph.cells, trial.graph.edges);
            let stones = trial.some_of(cells, 0.2) | Set::of(ends);
            let carrier = trial.some_of(cells, 0.75) - stones;
            let fact = trial.with_any_ends(Fact { ends, stones, carrier });
            let (rule, premises) = trial.step(kind, fact);
            if trial.graph.check(fact, &rule, &premises).is_ok()
                && premises.iter().all(|&premise| trial.is_true(premise))
            {
                assert!(trial.is_true(fact), "{fact:?} by {rule:?} from {premises:?}");
                accepted[kind] += usize::from(trial.graph.check(fact, &Rule::Join, &[]).is_err());
            }
        }
    }
    assert!(accepted.iter().all(|&count| count >= 20), "too few real cases: {accepted:?}");
}

#[test]
fn the_graph_agrees_with_the_rules_of_the_game() {
    let random = &mut Random::seed_from_u64(1);
    for _ in 0..2000 {
        let size = Size::new(random.random_range(1..=8), random.random_range(1..=8)).unwrap();
        let mut position = Position::new(size);
        size.cells().for_each(|cell| position.put(cell, Color::BOTH.choose(random).copied()));
        for color in Color::BOTH {
            let graph = Graph::<2>::new(size, color);
            let stones = Set::of(position.stones(color).map(|cell| size.index(cell)));
            let is_joined = graph.reach(Set::of([graph.edges[0]]), stones).has(graph.edges[1]);
            assert_eq!(is_joined, position.winner() == Some(color), "{position:?}");
        }
    }
}

/// Whatever is accepted after a change must have true steps alone.
#[test]
fn a_changed_or_removed_step_is_refused_unless_it_still_follows() {
    let sound = include_bytes!("../../tests/inputs/certificate/1.proof");
    let (body, size) = (&sound[..sound.len() - 4], Size::square(4).unwrap());
    let graph = || Graph::<2>::new(size, Color::White);
    let mut trial =
        Trial { graph: graph(), random: Random::seed_from_u64(0), known: HashMap::new() };
    // Each fact, and where its step starts. The header and the position take 22 bytes.
    let steps = |body: &[u8]| {
        let mut reader = Reader { bytes: ByteReader(&body[22..]), graph: &graph() };
        let (mut facts, mut starts) = (Vec::new(), vec![22]);
        while !reader.bytes.0.is_empty() {
            facts.push(reader.step(&facts).unwrap().0);
            starts.push(body.len() - reader.bytes.0.len());
        }
        (facts, starts)
    };
    let (facts, starts) = steps(body);
    let (mut changes, mut refusals) = (0, 0);
    for (number, &[start, end]) in (1..).zip(starts.array_windows()) {
        let flips = (8 * start..8 * end).map(|bit| {
            let mut changed = body.to_vec();
            changed[bit / 8] ^= 1 << (bit % 8);
            changed
        });
        for changed in flips.chain([[&body[..start], &body[end..]].concat()]) {
            changes += 1;
            match super::check(&[&changed[..], &crc32fast::hash(&changed).to_le_bytes()].concat()) {
                Ok(_) => assert!(steps(&changed).0.into_iter().all(|fact| trial.is_true(fact))),
                Err(Refusal::Step { step, .. }) if step >= number.min(facts.len() - 1) => {
                    refusals += 1
                }
                Err(other) => panic!("{other} after a change to step {number}"),
            }
        }
    }
    assert!(facts.len() > 10 && 10 * refusals > 9 * changes, "{refusals} of {changes}");
}
