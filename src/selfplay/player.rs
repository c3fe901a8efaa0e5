//! Plays one training game after another, on one thread.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::flight::{Mailbox, look_up, poll};
use super::gumbel::search_root;
use super::opening::random_opening;
use super::{Ply, TrainingGame};
use crate::game::{Position, Size, mix};
use crate::search::{Scope, Search};

/// Beyond this value a game is as good as decided, and its positions teach little.
const DECIDED: f32 = 0.9;
const DECIDED_SAMPLE_SHARE: f64 = 0.3;
/// A game is given up after this many decided plies in a row.
const DECIDED_PLIES: usize = 4;
/// The share of games that go on to the connection, since the search meets such positions too.
const PLAYED_OUT_SHARE: f64 = 0.1;

pub(crate) struct Player {
    pub search: Search,
    pub scope: Scope,
    /// Each game draws one of these.
    pub sizes: Vec<Size>,
    pub visits: u64,
    pub seed: u64,
}

impl Player {
    pub fn play(&mut self, number: u64) -> TrainingGame {
        poll(std::pin::pin!(self.play_by(number, None))).expect("only a mailbox is waited for")
    }

    pub(super) async fn play_by(&mut self, number: u64, mailbox: Option<&Mailbox>) -> TrainingGame {
        let random = &mut Xoshiro256PlusPlus::seed_from_u64(mix(self.seed) ^ number);
        let size = self.sizes.choose(random).copied().unwrap_or_default();
        let plays_out = random.random_bool(PLAYED_OUT_SHARE);
        // A game must not depend on where its run was stopped, or on which shard plays it.
        let salt = mix(mix(self.seed) ^ number);
        self.search.set_scope(self.scope, salt);
        let opening = random_opening(&mut self.search, mailbox, size, random).await;
        self.search.set_scope(self.scope, mix(salt));
        let mut position =
            opening.iter().fold(Position::new(size), |position, &cell| position.after(cell));
        let mut plies: Vec<_> = opening
            .into_iter()
            .map(|cell| Ply { cell, value: 0.0, is_sample: false, policy: Vec::new() })
            .collect();

        let mut decided_plies = 0;
        let winner = loop {
            look_up(&mut self.search, mailbox, &position).await;
            self.search.set_position(&position, None);
            self.search.prepare();
            let is_decided = decided_plies >= 2;
            let visits = if is_decided { self.visits / 3 } else { self.visits };
            let mut ply = search_root(&mut self.search, mailbox, visits, random).await;
            ply.is_sample = !is_decided || random.random_bool(DECIDED_SAMPLE_SHARE);

            let agrees = plies.last().is_some_and(|last| last.value * ply.value < 0.0);
            decided_plies = if ply.value.abs() < DECIDED {
                0
            } else if agrees {
                decided_plies + 1
            } else {
                1
            };
            let leader =
                if ply.value > 0.0 { position.to_move() } else { position.to_move().opponent() };
            let is_over = !plays_out && (ply.value.abs() == 1.0 || decided_plies >= DECIDED_PLIES);
            position = position.after(ply.cell);
            plies.push(ply);
            if let Some(winner) = position.winner().or(is_over.then_some(leader)) {
                break winner;
            }
        };
        TrainingGame { number, size, winner, plies }
    }
}
