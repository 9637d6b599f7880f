//! Another program that does not outlive our interest in it.

use std::io;
#[cfg(unix)]
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus};
use std::thread;
use std::time::{Duration, Instant};

use crate::search::Control;

const SHORTEST_NAP: Duration = Duration::from_micros(200);
const LONGEST_NAP: Duration = Duration::from_millis(20);

/// Dropping it kills the program, and on Unix whatever that has started.
pub(crate) struct Process(Child);

impl Process {
    pub fn start(mut command: Command) -> io::Result<Self> {
        #[cfg(unix)]
        command.process_group(0);
        // If we are killed, nothing is dropped. Linux can then end the program for us.
        #[cfg(target_os = "linux")]
        // SAFETY: the closure makes one system call, and neither allocates nor locks.
        unsafe {
            command.pre_exec(|| {
                libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
                Ok(())
            });
        }
        command.spawn().map(Self)
    }

    /// How the program ended, or `None` if the control stopped first.
    pub fn wait(&mut self, control: &Control) -> io::Result<Option<ExitStatus>> {
        let started = Instant::now();
        loop {
            let status = self.0.try_wait()?;
            if status.is_some() || control.stopped() {
                return Ok(status);
            }
            thread::sleep((started.elapsed() / 50).clamp(SHORTEST_NAP, LONGEST_NAP));
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        #[cfg(unix)]
        // SAFETY: the call takes no pointer, and the group is the one that `start` made.
        unsafe {
            libc::killpg(self.0.id() as libc::pid_t, libc::SIGKILL);
        }
        // These fail only if the program has already ended.
        _ = self.0.kill();
        _ = self.0.wait();
    }
}
