//! Many games in flight on one thread. Each is a future that waits at its leaves, so that a network
//! elsewhere gets one leaf of every game in a batch.

use std::cell::Cell;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

use super::{Player, TrainingGame};
use crate::game::Position;
use crate::net::Output;
use crate::search::Search;

/// A network's answer for one position: see [`Output`].
pub(crate) struct Evaluation {
    pub value: f32,
    pub logits: Vec<f32>,
}

impl Evaluation {
    pub(super) fn output(&self) -> Output<'_> {
        Output { value: self.value, logits: &self.logits }
    }
}

/// Where one game leaves its leaf, and finds the answer.
#[derive(Default)]
pub(super) struct Mailbox {
    leaf: Cell<Option<Position>>,
    answer: Cell<Option<Evaluation>>,
}

/// The answer for the leaf that waits in a search. With no mailbox the search is to find its own.
pub(super) async fn ask(search: &Search, mailbox: Option<&Mailbox>) -> Option<Evaluation> {
    let Mailbox { leaf, answer } = mailbox?;
    leaf.set(Some(search.leaf()));
    Some(std::future::poll_fn(|_| answer.take().map_or(Poll::Pending, Poll::Ready)).await)
}

/// Leaves an unfinished position's evaluation in the search's cache, and drops its tree.
pub(super) async fn look_up(search: &mut Search, mailbox: Option<&Mailbox>, position: &Position) {
    if search.open_root(position) {
        let answer = ask(search, mailbox).await;
        search.take_root_evaluation(answer.as_ref().map(Evaluation::output));
    }
}

pub(super) fn poll<T>(future: Pin<&mut (impl Future<Output = T> + ?Sized)>) -> Option<T> {
    match future.poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(result) => Some(result),
        Poll::Pending => None,
    }
}

/// Each player takes numbers and plays their games until none is left. `evaluate` answers every
/// position of a batch, in order.
pub(crate) fn play_in_flight<E>(
    players: Vec<Player>,
    next_number: &dyn Fn() -> Option<u64>,
    finish: &dyn Fn(TrainingGame) -> Result<(), E>,
    evaluate: &mut impl FnMut(&[Position]) -> Result<Vec<Evaluation>, E>,
) -> Result<(), E> {
    let start = |mut player: Player| {
        let mailbox = Rc::new(Mailbox::default());
        let own = mailbox.clone();
        let games = async move {
            while let Some(number) = next_number() {
                finish(player.play_by(number, Some(&own)).await)?;
            }
            Ok(())
        };
        (Box::pin(games), mailbox)
    };
    let mut flying: Vec<_> = players.into_iter().map(start).collect();
    loop {
        let mut outcome = Ok(());
        flying.retain_mut(|(games, _)| match poll(games.as_mut()) {
            None => true,
            Some(ended) => {
                outcome = std::mem::replace(&mut outcome, Ok(())).and(ended);
                false
            }
        });
        if outcome.is_err() || flying.is_empty() {
            return outcome;
        }
        let leaves: Vec<_> = flying.iter().filter_map(|(_, mailbox)| mailbox.leaf.take()).collect();
        for ((_, mailbox), answer) in flying.iter().zip(evaluate(&leaves)?) {
            mailbox.answer.set(Some(answer));
        }
    }
}
