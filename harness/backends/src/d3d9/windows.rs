//! Running the probe on Windows itself.

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::path::Path;
use std::process::Command;

use anyhow::ensure;
use fogcheck_exec::process::{Process, SpawnOptions};

use super::dll::Bits;

pub struct System;

/// Probes need nothing to keep them apart here.
pub struct Place;

impl System {
    pub fn prepare(wine: Option<&Path>, _: Bits) -> anyhow::Result<Self> {
        ensure!(wine.is_none(), "on Windows the probe runs directly: remove --wine");
        Ok(Self)
    }

    pub fn claim(&self) -> anyhow::Result<Place> {
        Ok(Place)
    }

    pub fn windows_path(path: &Path) -> OsString {
        path.into()
    }

    pub fn command(&self, _: &Place, program: &Path, _has_dll: bool) -> Command {
        Command::new(program)
    }

    pub fn spawn(_: &Place, command: Command, log: Option<&File>) -> io::Result<Process> {
        Process::spawn(command, SpawnOptions { log, ..SpawnOptions::default() })
    }
}
