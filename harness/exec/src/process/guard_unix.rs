//! A shell that kills a child's processes when its input closes, which even SIGKILL of the harness brings about.
//!
//! That takes a process that outlives the harness. Linux's parent-death signal would reach only the child itself, and
//! the crates for process groups act on `Drop`, which a killed program never gets to.

use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::SystemTime;

use super::SpawnOptions;

/// The variable by which a child's detached descendants are known.
const MARK: &str = "FOGCHECK_FAMILY";

pub struct Guard(Child);

impl Guard {
    pub fn spawn(mut command: Command, options: SpawnOptions) -> io::Result<(Self, Child)> {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", include_str!("guard.sh"), "fogcheck-guard"]).env("PATH", "/usr/bin:/bin").process_group(0);
        if options.ends_daemons {
            let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
            let family = format!("{}-{}", std::process::id(), now.as_nanos());
            shell.arg(format!("{MARK}={family}"));
            command.env(MARK, family);
        }
        // The shell writes nothing. Its standard output only serves to hold the lock.
        let lock = options.lock.map_or(Ok(Stdio::null()), |file| file.try_clone().map(Stdio::from))?;
        let mut guard = Self(shell.stdin(Stdio::piped()).stdout(lock).stderr(Stdio::null()).spawn()?);
        let child = command.process_group(guard.0.id().cast_signed()).spawn()?;
        guard.0.stdin.as_mut().expect("its input is piped").write_all(format!("{}\n", child.id()).as_bytes())?;
        Ok((guard, child))
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        // Waiting closes the shell's input.
        _ = self.0.wait();
    }
}
