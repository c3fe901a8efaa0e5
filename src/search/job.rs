//! Work in bounded steps. Whoever takes the steps owns the time and the threads.

use std::sync::atomic::AtomicBool;

/// One thread's share of some work, a step for each call. A raised flag cuts a step short, and
/// the job then ends within a few more.
pub(crate) type Job<'a> = Box<dyn FnMut(&AtomicBool) -> Step + Send + 'a>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Step {
    Worked,
    /// Another job is in the way, and should get the processor.
    Blocked,
    Done,
}
