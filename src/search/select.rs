//! Chooses the move to try next: PUCT with virtual losses (Rosin 2011; Silver et al. 2017).

use super::evaluator::STEPS_PER_LOGIT;
use super::node::{Edge, Flag, Node};

/// The standard deviation of a node's values at which exploration is as its setting says. A node
/// starts with it, as if from a few visits.
const USUAL_SPREAD: f32 = 0.2;
const PRIOR_VISITS: f32 = 2.0;

/// The numbers that steer a search.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Settings {
    pub exploration: f32,
    /// How far below its parent's value an untried move starts.
    pub first_play_reduction: f32,
    pub policy_temperature: f32,
    /// A node gets its search for connections once it has this many visits.
    pub examine_visits: u64,
    /// From 0 to 1: how far exploration follows the spread of the values below a node.
    pub spread_weight: f32,
}

pub(super) enum Choice<'tree> {
    Edge(Edge<'tree>),
    /// The best move to try has no edge yet.
    Widen,
    /// The node has a child's proof to take in, or no move left.
    Settle,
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

    /// Like the node's own, but for the moves that are not refuted.
    fn open_prior_scale(&self, node: Node) -> f32 {
        if !node.has(Flag::HasRefutedMoves) || node.tail().1 > 0 {
            return node.prior_scale();
        }
        let open = node.edges().filter(|edge| !edge.data.is_refuted());
        1.0 / open.map(|edge| self.weight(edge.data.score())).sum::<f32>()
    }

    fn exploration(&self, node: Node) -> f32 {
        let (visits, (mean, mean_square)) = (node.visits() as f32, node.moments());
        let seen = (mean_square - mean * mean).max(0.0) * visits;
        let variance =
            (seen + PRIOR_VISITS * USUAL_SPREAD * USUAL_SPREAD) / (visits + PRIOR_VISITS);
        let scale = 1.0 + self.settings.spread_weight * (variance.sqrt() / USUAL_SPREAD - 1.0);
        self.settings.exploration * scale * visits.sqrt()
    }

    pub fn choose<'tree>(&self, node: Node<'tree>) -> Choice<'tree> {
        let prior_scale = self.open_prior_scale(node);
        let bonus = self.exploration(node) * prior_scale;
        let (edges, next_score) = node.moves();

        let mut best = (f32::NEG_INFINITY, Choice::Settle);
        let mut untried = None;
        let mut tried_weight = 0.0;
        for edge in edges.filter(|edge| !edge.data.is_refuted()) {
            let weight = self.weight(edge.data.score());
            let urgency = match node.child(edge.data) {
                Some(child) if child.proof().is_some() => return Choice::Settle,
                Some(child) => {
                    tried_weight += weight;
                    // Visits under way count as losses, which spreads the threads out.
                    let (visits, under_way) =
                        (edge.visits().max(1) as f32, child.visits_under_way() as f32);
                    let count = visits + under_way;
                    -(child.moments().0 * visits + under_way) / count
                        + bonus * weight / (1.0 + count)
                }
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
            if node.moments().0 - reduction + bonus * weight > best.0 {
                return choice;
            }
        }
        best.1
    }
}
