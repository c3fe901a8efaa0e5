//! The searches that wait or run, and which engine takes the next.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, MutexGuard};

use anyhow::ensure;
use serde_json::Value;

use super::jobs::Search;

/// So many searches run side by side, which lets a short one past a long one.
pub(super) const ENGINES: usize = 4;
const MOST_WAITING: usize = 256;

#[derive(Clone)]
pub(super) struct Ticket {
    pub id: Value,
    pub is_stopped: Arc<AtomicBool>,
}

#[derive(Default)]
pub(super) struct Queue {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    waiting: VecDeque<(Value, Search)>,
    running: [Option<Ticket>; ENGINES],
    is_closed: bool,
}

impl State {
    /// Those that are stopped are about to end.
    fn busy_before(&self, engine: usize) -> bool {
        let is_busy = |ticket: &Ticket| !ticket.is_stopped.load(Relaxed);
        self.running[..engine].iter().all(|running| running.as_ref().is_some_and(is_busy))
    }

    fn ticket(&self, id: &Value) -> Option<&Ticket> {
        self.running.iter().flatten().find(|ticket| ticket.id == *id)
    }
}

pub(super) enum Stopped {
    Running,
    /// It has left the queue, and is still to be answered.
    Waiting,
    Nothing,
}

impl Queue {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("nothing panics under the lock")
    }

    pub fn holds(&self, id: &Value) -> bool {
        let state = self.state();
        state.ticket(id).is_some() || state.waiting.iter().any(|(waiting, _)| waiting == id)
    }

    pub fn add(&self, id: Value, search: Search) -> anyhow::Result<()> {
        let mut state = self.state();
        ensure!(
            state.waiting.len() < MOST_WAITING,
            "the queue is full: {MOST_WAITING} requests wait"
        );
        state.waiting.push_back((id, search));
        self.changed.notify_all();
        Ok(())
    }

    pub fn stop(&self, id: &Value) -> Stopped {
        let mut state = self.state();
        if let Some(ticket) = state.ticket(id) {
            ticket.is_stopped.store(true, Relaxed);
            return Stopped::Running;
        }
        let place = state.waiting.iter().position(|(waiting, _)| waiting == id);
        place
            .and_then(|place| state.waiting.remove(place))
            .map_or(Stopped::Nothing, |_| Stopped::Waiting)
    }

    /// Waits for an engine's next search: `None` when no more will come. The first free engine gets
    /// it, so a client that asks one thing at a time keeps one tree.
    pub fn next(&self, engine: usize) -> Option<(Ticket, Search)> {
        let must_wait = |state: &mut State| match state.waiting.is_empty() {
            true => !state.is_closed,
            false => !state.busy_before(engine),
        };
        let mut state = self.changed.wait_while(self.state(), must_wait).ok()?;
        self.changed.notify_all();
        let (id, search) = state.waiting.pop_front()?;
        let ticket = Ticket { id, is_stopped: Arc::default() };
        state.running[engine] = Some(ticket.clone());
        Some((ticket, search))
    }

    pub fn finish(&self, engine: usize) {
        self.state().running[engine] = None;
    }

    pub fn close(&self) {
        self.state().is_closed = true;
        self.changed.notify_all();
    }
}
