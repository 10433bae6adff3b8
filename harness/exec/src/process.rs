//! Child processes that end with the harness, however it ends.

#[cfg_attr(unix, path = "process/guard_unix.rs")]
#[cfg_attr(windows, path = "process/guard_windows.rs")]
mod guard;
mod options;
mod stderr;

use std::fs::File;
use std::io;
use std::process::{Child, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::time::Duration;

use guard::Guard;
pub use options::SpawnOptions;
use stderr::Stderr;

use crate::poll;

/// How long a pipe may stay open after its writers were killed. One that outlasts this has a writer that got away.
pub const DRAIN_TIME: Duration = Duration::from_millis(500);

/// A running program with its descendants. Dropping it ends them all.
pub struct Process {
    child: Child,
    guard: Option<Guard>,
    stderr: Stderr,
}

impl Process {
    pub fn spawn(mut command: Command, options: SpawnOptions) -> io::Result<Self> {
        let log = options.log.map(File::try_clone).transpose()?;
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let (guard, mut child) = Guard::spawn(command, options)?;
        let stderr = Stderr::follow(child.stderr.take().expect("standard error is piped"), log);
        Ok(Self { child, guard: Some(guard), stderr })
    }

    /// The child's standard input and output. Call this once.
    pub fn take_pipes(&mut self) -> (ChildStdin, ChildStdout) {
        self.child.stdin.take().zip(self.child.stdout.take()).expect("the pipes are taken once")
    }

    /// The child's exit status, if it ends within `time`.
    pub fn exit_within(&mut self, time: Duration) -> Option<ExitStatus> {
        poll(time, || self.child.try_wait().ok().flatten())
    }

    /// Whether the child and every descendant that shares its standard error end within `time`.
    #[cfg(unix)]
    pub fn all_end_within(&self, time: Duration) -> bool {
        self.stderr.closes_within(time)
    }

    /// Ends the child and its descendants.
    pub fn stop(&mut self) {
        if self.guard.take().is_some() {
            // These fail only for a child that has ended already.
            _ = self.child.kill();
            _ = self.child.wait();
        }
    }

    /// Forgets what the child has written to standard error so far.
    pub fn forget_stderr(&self) {
        self.stderr.forget();
    }

    /// Ends the child, and returns `event` followed by the last lines of its standard error.
    pub fn stop_and_explain(&mut self, event: &str) -> String {
        self.stop();
        self.stderr.closes_within(DRAIN_TIME);
        match self.stderr.last_lines() {
            lines if lines.is_empty() => event.into(),
            lines => format!("{event}; its last output: {lines}"),
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.stop();
    }
}
