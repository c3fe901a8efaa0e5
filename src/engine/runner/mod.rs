//! Runs an analysis to its end: on a pool of threads, or without that feature on the caller's.

#[cfg(feature = "threads")]
mod pool;
#[cfg(not(feature = "threads"))]
mod single;

#[cfg(feature = "threads")]
pub(super) use pool::Runner;
#[cfg(feature = "threads")]
pub(crate) use pool::thread_pool;
#[cfg(not(feature = "threads"))]
pub(super) use single::Runner;
