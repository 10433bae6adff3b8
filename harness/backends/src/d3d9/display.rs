//! A virtual display, for a machine that has none. Direct3D can't create a device without a window.

use std::io::{BufRead, BufReader};
use std::process::Command;
use std::sync::mpsc;
use std::time::Duration;
use std::{env, thread};

use anyhow::{Context, bail};
use fogcheck_exec::poll;
use fogcheck_exec::process::{Process, SpawnOptions};

const START_TIME: Duration = Duration::from_secs(30);

pub struct VirtualDisplay {
    /// The value for `DISPLAY`.
    pub name: String,
    _server: Process,
}

impl VirtualDisplay {
    pub fn start_if_needed() -> anyhow::Result<Option<Self>> {
        if cfg!(target_os = "macos") || env::var_os("DISPLAY").is_some_and(|name| !name.is_empty()) {
            return Ok(None);
        }
        let mut command = Command::new("Xvfb");
        // Xvfb picks a free number and prints it when it is ready.
        command.args(["-displayfd", "1", "-noreset", "-screen", "0", "640x480x24", "-nolisten", "tcp"]);
        if cfg!(target_os = "linux") {
            // That leaves the abstract socket, so a killed server leaves no file behind.
            command.args(["-nolisten", "unix"]);
        }
        let mut server = Process::spawn(command, SpawnOptions::default()).context(
            "there is no display, and Xvfb can't be run: install it (on Debian, `apt install xvfb`) or set DISPLAY",
        )?;
        let (_, stdout) = server.take_pipes();
        let (sender, first_line) = mpsc::channel();
        thread::spawn(move || sender.send(BufReader::new(stdout).lines().next()));
        let Some(Some(Ok(number))) = poll(START_TIME, || first_line.try_recv().ok()) else {
            bail!(server.stop_and_explain("there is no display, and Xvfb did not start: mend it or set DISPLAY"));
        };
        Ok(Some(Self { name: format!(":{number}"), _server: server }))
    }
}
