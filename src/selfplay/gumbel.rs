//! The root of a self-play search: Gumbel sampling with sequential halving (Danihelka et al. 2022),
//! which improves on the policy even with a few dozen visits.

use libm::{expf, logf};
use rand::{Rng, RngExt};

use super::Ply;
use super::flight::{Evaluation, Mailbox, ask};
use crate::search::{RootMove, RootView, Search};

/// Values count for more against logits as the visits grow, from this start and at this rate.
const VISIT_OFFSET: f32 = 50.0;
const VALUE_SCALE: f32 = 0.12;
/// Rarer moves are left out of the stored policy.
const LEAST_PROBABILITY: f32 = 0.0005;

/// Searches the prepared root with about `visits` visits, and picks a move.
pub(super) async fn search_root(
    search: &mut Search,
    mailbox: Option<&Mailbox>,
    visits: u64,
    random: &mut impl Rng,
) -> Ply {
    let moves: Vec<RootMove> = search.view().moves().collect();
    let noise: Vec<f32> =
        moves.iter().map(|_| -logf(-logf(random.random_range(1e-9..1.0f32)))).collect();
    let mut running: Vec<usize> = (0..moves.len()).collect();
    let keep_best = |running: &mut Vec<usize>, view: &RootView, count: usize| {
        let logits = improved_logits(view).0;
        running.sort_by(|&a, &b| (logits[b] + noise[b]).total_cmp(&(logits[a] + noise[a])));
        running.truncate(count);
    };

    keep_best(&mut running, &search.view(), if visits < 128 { 8 } else { 16 });
    let rounds = u64::from(running.len().next_power_of_two().ilog2()).max(1);
    while search.view().wins().is_none() {
        let each = (visits / rounds / running.len().max(2) as u64).max(1);
        for &index in &running {
            for _ in 0..each {
                if search.choose_leaf(moves[index].cell) {
                    let answer = ask(search, mailbox).await;
                    search.take_evaluation(answer.as_ref().map(Evaluation::output));
                }
            }
        }
        let half = running.len().div_ceil(2);
        keep_best(&mut running, &search.view(), half);
        if half == 1 {
            break;
        }
    }

    let view = search.view();
    if let (Some(wins), Some(cell)) = (view.wins(), view.best_move()) {
        let (value, policy) = if wins { (1.0, vec![(cell, 1.0)]) } else { (-1.0, Vec::new()) };
        return Ply { cell, value, is_sample: true, policy };
    }
    let (logits, values) = improved_logits(&view);
    let most = logits.iter().copied().fold(f32::MIN, f32::max);
    let total: f32 = logits.iter().map(|logit| expf(logit - most)).sum();
    let policy: Vec<f32> = logits.iter().map(|logit| expf(logit - most) / total).collect();
    let value: f32 =
        policy.iter().zip(values).map(|(probability, value)| probability * value).sum();
    let chosen = moves[running[0]].cell;
    let is_refuted = view.moves().any(|found| found.cell == chosen && found.wins.is_some());
    Ply {
        cell: view.best_move().filter(|_| is_refuted).unwrap_or(chosen),
        value: value.clamp(-0.999, 0.999),
        is_sample: true,
        policy: moves
            .iter()
            .map(|found| found.cell)
            .zip(policy)
            .filter(|&(_, probability)| probability >= LEAST_PROBABILITY)
            .collect(),
    }
}

/// Each move's logit with its value added in, and that value. Untried moves get a mean.
fn improved_logits(view: &RootView) -> (Vec<f32>, Vec<f32>) {
    let (mut visits, mut most_visits, mut weight, mut weighted) = (0.0, 0.0f32, 1e-20, 0.0);
    for found in view.moves().filter(|found| found.wins.is_none()) {
        let Some(value) = found.value else { continue };
        visits += found.visits as f32;
        most_visits = most_visits.max(found.visits as f32);
        weight += found.prior;
        weighted += found.prior * value;
    }
    let untried = (view.first_value() + visits * weighted / weight) / (1.0 + visits);
    let scale = VALUE_SCALE * (VISIT_OFFSET + most_visits);
    let improve = |found: RootMove| {
        let value = found.value.unwrap_or(untried);
        let penalty = if found.wins == Some(false) { 100.0 } else { 0.0 };
        (logf(found.prior) + scale * value - penalty, value)
    };
    view.moves().map(improve).unzip()
}
