//! The state of one client's conversation.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::game::ClientGame;
use super::inbox::Inbox;
use super::notation::{Cells, Notation};
use crate::engine::Engine;

pub(crate) struct Session {
    pub(super) engine: Engine,
    pub(super) game: ClientGame,
    /// The file that was loaded last, if it holds more games than its first.
    pub(super) file_of_many: Option<PathBuf>,
    pub(super) name: String,
    pub(crate) cells: Cells,
    /// KataGo's parameters that mean nothing here, as a client has set them.
    pub(super) idle_parameters: BTreeMap<&'static str, String>,
    /// Whether anybody would get a reply.
    pub(crate) has_reader: fn() -> bool,
    pub(super) on_little_golem: bool,
    pub(super) solver: SolverSettings,
    pub(super) inbox: Inbox,
    pub(super) output: Box<dyn Write>,
    /// Raised when the running command should answer at once.
    pub(super) interrupted: Arc<AtomicBool>,
    /// The running command's id, until the first line of its reply is out.
    pub(super) pending_id: Option<String>,
    /// The key of the position that the engine's last move left, which is the one to ponder.
    pub(super) after_own_move: Option<u64>,
    /// The mover's, in the last choice of a move.
    pub(super) last_win_rate: Option<f32>,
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
    /// It starts on the board of the engine's game.
    pub fn new(engine: Engine, name: String, inbox: Inbox, output: Box<dyn Write>) -> Session {
        Session {
            game: ClientGame::new(engine.game().position().size()),
            file_of_many: None,
            engine,
            name,
            cells: Cells::default(),
            idle_parameters: BTreeMap::new(),
            has_reader: || true,
            on_little_golem: false,
            solver: SolverSettings::default(),
            inbox,
            output,
            interrupted: Arc::default(),
            pending_id: None,
            after_own_move: None,
            last_win_rate: None,
            has_quit: false,
        }
    }

    pub(super) fn has_just_moved(&self) -> bool {
        self.after_own_move == Some(self.game.position().key())
    }

    pub(super) fn notation(&self) -> Notation {
        Notation { cells: self.cells, size: self.game.position().size() }
    }

    /// Tells whether the running command should go on.
    pub(super) fn patience(&self) -> impl Fn() -> bool + use<> {
        let (interrupted, has_reader) = (self.interrupted.clone(), self.has_reader);
        move || !interrupted.load(Relaxed) && has_reader()
    }

    /// Sends the start of the running command's reply, so that lines can follow as they come.
    pub(super) fn begin_reply(&mut self) -> io::Result<()> {
        let id = self.pending_id.take().unwrap_or_default();
        send(&mut self.output, &format!("={id} \n"))
    }
}

pub(super) fn send(output: &mut dyn Write, text: &str) -> io::Result<()> {
    output.write_all(text.as_bytes())?;
    output.flush()
}
