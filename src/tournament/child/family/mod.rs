//! A child process together with all that it starts, such as the engine behind a wrapper script.
//!
//! On Unix a family is a process group. Linux also shows who has left the group. On Windows it is
//! a job object.

#[cfg(target_os = "linux")]
mod linux;

use std::io;
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus};

#[cfg(target_os = "linux")]
pub(in crate::tournament) use linux::Orphanage;

/// Dropping it kills every member.
pub(super) struct Family {
    head: Child,
    /// Kills the group if this process ends with no chance to, as on `kill -9`.
    watchdog: Option<Child>,
    /// Its members die when its handle is closed, however this process ends.
    #[cfg(windows)]
    job: win32job::Job,
}

impl Family {
    #[cfg(unix)]
    pub fn spawn(mut command: Command) -> io::Result<Family> {
        use std::os::unix::process::CommandExt;
        use std::process::Stdio;

        // A group of its own also keeps the terminal's Ctrl-C from it, which would look like a crash.
        let head = command.process_group(0).spawn()?;
        // Nothing is written to the pipe, so `read` returns when this process is gone.
        let watchdog = Command::new("/bin/sh")
            .args(["-c", "read line; kill -s KILL 0"])
            .process_group(head.id().cast_signed())
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn();
        Ok(Family { head, watchdog: watchdog.ok() })
    }

    #[cfg(windows)]
    pub fn spawn(mut command: Command) -> io::Result<Family> {
        use std::os::windows::io::AsRawHandle;
        use win32job::{ExtendedLimitInfo, Job};

        let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
        let family = Family { head: command.spawn()?, watchdog: None, job };
        family.job.assign_process(family.head.as_raw_handle() as isize)?;
        Ok(family)
    }

    pub fn take_pipes(&mut self) -> Option<(ChildStdin, ChildStdout, ChildStderr)> {
        Some((self.head.stdin.take()?, self.head.stdout.take()?, self.head.stderr.take()?))
    }

    /// How the child ended, if it has.
    pub fn exit_status(&mut self) -> Option<ExitStatus> {
        self.head.try_wait().ok().flatten()
    }
}

impl Drop for Family {
    fn drop(&mut self) {
        #[cfg(unix)]
        let group = nix::unistd::Pid::from_raw(self.head.id().cast_signed());
        #[cfg(target_os = "linux")]
        let mut others = linux::group_and_descendants(group);
        #[cfg(unix)]
        let _ = nix::sys::signal::killpg(group, nix::sys::signal::Signal::SIGKILL);
        for child in std::iter::once(&mut self.head).chain(&mut self.watchdog) {
            if child.kill().is_ok() {
                let _ = child.wait();
            }
            #[cfg(target_os = "linux")]
            others.retain(|other| other.as_raw() != child.id().cast_signed());
        }
        #[cfg(target_os = "linux")]
        linux::kill_and_reap(&others);
    }
}

/// Only Linux lets a process adopt the orphans among its descendants.
#[cfg(not(target_os = "linux"))]
pub(in crate::tournament) struct Orphanage;

#[cfg(not(target_os = "linux"))]
impl Orphanage {
    pub fn open() -> Orphanage {
        Orphanage
    }
}
