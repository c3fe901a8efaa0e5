//! Finds through `/proc` the processes that leave an engine's group, as `timeout` and daemons do.

use nix::sys::signal::{Signal, kill};
use nix::sys::{prctl, wait};
use nix::unistd::Pid;

struct Process {
    id: Pid,
    parent: Pid,
    group: Pid,
}

fn processes() -> Vec<Process> {
    let read = |entry: std::fs::DirEntry| {
        let id = Pid::from_raw(entry.file_name().to_str()?.parse().ok()?);
        let stat = std::fs::read(entry.path().join("stat")).ok()?;
        // The line is "id (name) state parent group ...", and a name can hold anything.
        let stat = String::from_utf8_lossy(&stat);
        let mut fields = stat.rsplit_once(')')?.1.split_whitespace().skip(1);
        let mut next = || fields.next()?.parse().ok().map(Pid::from_raw);
        Some(Process { id, parent: next()?, group: next()? })
    };
    std::fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(read).collect()
}

/// The chosen processes and all their descendants.
fn with_descendants(chosen: impl Fn(&Process) -> bool) -> Vec<Pid> {
    let (mut found, mut rest): (Vec<_>, Vec<_>) = processes().into_iter().partition(chosen);
    let mut visited = 0;
    while let Some(&Process { id, .. }) = found.get(visited) {
        found.extend(rest.extract_if(.., |process| process.parent == id));
        visited += 1;
    }
    found.iter().map(|process| process.id).collect()
}

pub(super) fn group_and_descendants(group: Pid) -> Vec<Pid> {
    with_descendants(|process| process.group == group)
}

/// Returns whether any of them was ours to reap.
pub(super) fn kill_and_reap(ids: &[Pid]) -> bool {
    let killed: Vec<_> = ids.iter().filter(|&&id| kill(id, Signal::SIGKILL).is_ok()).collect();
    killed.into_iter().filter(|&&id| wait::waitpid(id, None).is_ok()).count() > 0
}

/// Makes this process the parent of its orphaned descendants, and kills them when dropped.
pub(in crate::tournament) struct Orphanage {
    /// What was there before, such as the `tee` of a shell's `> >(tee log)`.
    spared: Vec<Pid>,
}

impl Orphanage {
    pub fn open() -> Orphanage {
        let _ = prctl::set_child_subreaper(true);
        Orphanage { spared: with_descendants(|process| process.parent == Pid::this()) }
    }
}

impl Drop for Orphanage {
    fn drop(&mut self) {
        let adopted = |it: &Process| it.parent == Pid::this() && !self.spared.contains(&it.id);
        while kill_and_reap(&with_descendants(adopted)) {}
        let _ = prctl::set_child_subreaper(false);
    }
}
