//! The state of one client's conversation.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::inbox::Inbox;
use crate::engine::Engine;

pub(crate) struct Session {
    pub(super) engine: Engine,
    pub(super) name: String,
    pub(super) on_little_golem: bool,
    pub(super) solver: SolverSettings,
    pub(super) inbox: Inbox,
    pub(super) output: Box<dyn Write>,
    /// Raised when the running command should answer at once.
    pub(super) interrupted: Arc<AtomicBool>,
    /// The running command's id, until the first line of its reply is out.
    pub(super) pending_id: Option<String>,
    /// The key of the position that the engine's last move left.
    pub(super) after_own_move: Option<u64>,
    pub(crate) has_quit: bool,
}

/// What `param_dfpn` sets.
#[derive(Default)]
pub(super) struct SolverSettings {
    pub shows_progress: bool,
    /// 0 for no limit.
    pub seconds: f64,
    /// 0 for as many as the search has.
    pub threads: usize,
}

impl Session {
    pub fn new(engine: Engine, name: String, inbox: Inbox, output: Box<dyn Write>) -> Session {
        Session {
            engine,
            name,
            on_little_golem: false,
            solver: SolverSettings::default(),
            inbox,
            output,
            interrupted: Arc::default(),
            pending_id: None,
            after_own_move: None,
            has_quit: false,
        }
    }

    pub(super) fn has_just_moved(&self) -> bool {
        self.after_own_move == Some(self.engine.game().position().key())
    }
}

pub(super) fn send(output: &mut dyn Write, text: &str) -> io::Result<()> {
    output.write_all(text.as_bytes())?;
    output.flush()
}
