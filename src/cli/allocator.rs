//! Makes freed memory go back to the system, so that `--memory` holds.
#![allow(unsafe_code)]

/// By default glibc keeps freed blocks of up to 32 MiB, in a pool for each thread. Scratch space
/// that one thread frees and another takes would then count several times.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub fn return_freed_memory() {
    use nix::libc::{M_ARENA_MAX, M_MMAP_THRESHOLD, mallopt};
    // SAFETY: it takes no pointers, and no other thread runs yet.
    unsafe {
        mallopt(M_MMAP_THRESHOLD, 128 << 10);
        mallopt(M_ARENA_MAX, 1);
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub fn return_freed_memory() {}
