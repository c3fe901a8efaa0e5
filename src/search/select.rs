//! Chooses the move to try next: PUCT with virtual losses (Rosin 2011; Silver et al. 2017).

use super::Outcome;
use super::evaluator::STEPS_PER_LOGIT;
use super::node::{Edge, Node};

/// The numbers that steer a search.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Settings {
    pub exploration: f32,
    /// How far below its parent's value an untried move starts.
    pub first_play_reduction: f32,
    pub policy_temperature: f32,
    /// A node gets its search for connections once it has this many visits.
    pub examine_visits: u64,
}

pub(super) enum Choice<'tree> {
    Edge(Edge<'tree>),
    /// The best move to try has no edge yet.
    Widen,
    /// Every move is refuted.
    Nothing,
}

pub(super) struct Selector {
    pub settings: Settings,
    /// A prior before normalising, for each score.
    weights: [f32; 256],
}

impl Selector {
    pub fn new(settings: Settings) -> Selector {
        // Powers of (1 - x/n)^n, because the library's `exp` differs between systems.
        let step = 1.0 / f64::from(STEPS_PER_LOGIT * settings.policy_temperature);
        let ratio = (0..16).fold(1.0 - step / 65536.0, |power, _| power * power);
        let mut weights = [0.0; 256];
        let mut weight = 1.0;
        for slot in weights[1..].iter_mut().rev() {
            *slot = (weight as f32).max(1e-20);
            weight *= ratio;
        }
        Selector { settings, weights }
    }

    pub fn weight(&self, score: u8) -> f32 {
        self.weights[usize::from(score)]
    }

    /// The factor that turns the weights of these scores into priors.
    pub fn prior_scale(&self, scores: &[u8]) -> f32 {
        1.0 / scores.iter().map(|&score| self.weight(score)).sum::<f32>()
    }

    pub fn choose<'tree>(&self, node: Node<'tree>) -> Choice<'tree> {
        let (visits, _, sum) = node.statistics();
        let prior_scale = node.prior_scale();
        let bonus = self.settings.exploration * visits.sqrt() * prior_scale;
        let (edges, next_score) = node.moves();

        let mut best = (f32::NEG_INFINITY, Choice::Nothing);
        let mut untried = None;
        let mut tried_weight = 0.0;
        for edge in edges {
            let weight = self.weight(edge.data.score());
            let urgency = match node.child(edge.data) {
                Some(child) => match child.proof() {
                    Some(Outcome::Lost { .. }) => return Choice::Edge(edge),
                    Some(Outcome::Won { .. }) => continue,
                    None => {
                        tried_weight += weight;
                        // Visits under way count as losses, which spreads the threads out.
                        let (visits, under_way, sum) = child.statistics();
                        let count = visits + under_way;
                        -(sum + under_way) / count + bonus * weight / (1.0 + count)
                    }
                },
                // Waiting for another thread is the last resort.
                None if edge.data.is_pending() => -2.0 - self.settings.first_play_reduction,
                None => {
                    untried.get_or_insert((weight, Choice::Edge(edge)));
                    continue;
                }
            };
            if urgency > best.0 {
                best = (urgency, Choice::Edge(edge));
            }
        }

        let unlisted = (next_score > 0).then(|| (self.weight(next_score), Choice::Widen));
        if let Some((weight, choice)) = untried.or(unlisted) {
            let reduction =
                self.settings.first_play_reduction * (tried_weight * prior_scale).sqrt();
            if sum / visits - reduction + bonus * weight > best.0 {
                return choice;
            }
        }
        best.1
    }
}

/// The proof that a node's children give it, if they give one.
pub(super) fn proof_from_children(node: Node) -> Option<Outcome> {
    let (edges, next_score) = node.moves();
    let mut longest_loss = (next_score == 0).then_some(0);
    for edge in edges {
        match node.child(edge.data).and_then(Node::proof) {
            Some(Outcome::Lost { plies }) => {
                return Some(Outcome::Won { cell: edge.data.cell(), plies: plies + 1 });
            }
            Some(Outcome::Won { plies, .. }) => {
                longest_loss = longest_loss.map(|longest| plies.max(longest))
            }
            None => longest_loss = None,
        }
    }
    longest_loss.map(|plies| Outcome::Lost { plies: plies + 1 })
}
