//! The reader thread, and the lines that it has read ahead.

use std::io::{self, BufReader, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, TryRecvError, sync_channel};

use super::line::{Line, LineReader};

/// Bounds the memory that a flood of input can take.
const MOST_WAITING_LINES: usize = 256;

pub(super) struct Delivery {
    pub line: Line,
    /// Raised by an interrupt that follows this line's command.
    pub interrupted: Arc<AtomicBool>,
}

pub(crate) struct Inbox {
    lines: Receiver<Delivery>,
    next: Option<Delivery>,
}

impl Inbox {
    /// The thread is left to end with the input or the process: a read cannot be called off.
    pub fn open(input: impl Read + Send + 'static) -> io::Result<Inbox> {
        let (sender, lines) = sync_channel(MOST_WAITING_LINES);
        std::thread::Builder::new().spawn(move || {
            let mut reader = LineReader::new(BufReader::new(input));
            let mut interrupted = Arc::<AtomicBool>::default();
            while let Ok(Some(line)) =
                reader.read().inspect_err(|cause| log::error!("cannot read commands: {cause}"))
            {
                match line {
                    Line::Command(_) => interrupted = Arc::default(),
                    Line::Interrupt => interrupted.store(true, Relaxed),
                    Line::Blank => {}
                }
                if sender.send(Delivery { line, interrupted: interrupted.clone() }).is_err() {
                    break;
                }
            }
        })?;
        Ok(Inbox { lines, next: None })
    }

    /// Waits for the next line. `None` is the end of the input.
    pub(super) fn take(&mut self) -> Option<Delivery> {
        self.next.take().or_else(|| self.lines.recv().ok())
    }

    /// Waits for the next line, and gives its words or why it cannot be read.
    pub fn take_words(&mut self) -> Option<Result<Vec<String>, &'static str>> {
        Some(match self.take()?.line {
            Line::Command(request) => request.words,
            Line::Blank | Line::Interrupt => Ok(Vec::new()),
        })
    }

    /// Waits until [`Inbox::is_quiet`] is false.
    pub(super) fn wait(&mut self) {
        self.next = self.take();
    }

    /// Whether no line is waiting, and more may come.
    pub fn is_quiet(&mut self) -> bool {
        if self.next.is_some() {
            return false;
        }
        match self.lines.try_recv() {
            Ok(delivery) => self.next = Some(delivery),
            Err(reason) => return reason == TryRecvError::Empty,
        }
        false
    }
}
