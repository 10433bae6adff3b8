//! The `d3d9` backend: the probe, run directly on Windows and under Wine elsewhere.

#[cfg(unix)]
mod display;
mod dll;
#[cfg(unix)]
mod prefix;
#[cfg_attr(unix, path = "d3d9/wine.rs")]
#[cfg_attr(windows, path = "d3d9/windows.rs")]
mod system;

use std::env;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use fogcheck_exec::{Exec, LEAST_START_TIME, Launcher};

use dll::{Bits, Dll};
use system::System;

/// Which Direct3D 9 to test, and how.
pub struct Settings {
    /// The DLL to test in place of the system's.
    pub dll: Option<PathBuf>,
    pub wine: Option<PathBuf>,
    /// The probe, or a folder that holds both probes.
    pub probe: Option<PathBuf>,
    pub adapter: Option<u32>,
    pub software_vertex_processing: bool,
    pub timeout: Duration,
    /// A file that gets the driver's standard error.
    pub log: Option<File>,
}

/// Readies the chosen Direct3D 9, and returns the function that starts a probe on it.
pub fn prepare(settings: Settings) -> Result<impl Fn() -> Result<Exec> + Sync> {
    let dll = settings.dll.as_deref().map(Dll::open).transpose()?;
    let probe = find_probe(settings.probe.as_deref(), dll.as_ref().map_or(Bits::SixtyFour, |dll| dll.bits))?;
    let bits = dll::program_bits(&probe)?;
    if let Some(dll) = &dll {
        let (dll_bits, dll, probe) = (dll.bits, dll.path.display(), probe.display());
        ensure!(dll_bits == bits, "{dll} is {dll_bits}-bit and {probe} is {bits}-bit: give the probe's folder instead");
    }
    let system = Arc::new(System::prepare(settings.wine.as_deref(), bits)?);
    let mut args = Vec::new();
    if let Some(dll) = &dll {
        args.extend(["--dll".into(), System::windows_path(&dll.path)]);
    }
    if let Some(adapter) = settings.adapter {
        args.extend(["--adapter".into(), adapter.to_string().into()]);
    }
    if settings.software_vertex_processing {
        args.push("--software-vertex-processing".into());
    }
    let dxvk_config = dll.as_ref().and_then(dxvk_config_beside);
    let has_dll = dll.is_some();
    let (start_timeout, timeout) = (settings.timeout.max(LEAST_START_TIME), settings.timeout);
    let spawn_in = Arc::new({
        let system = Arc::clone(&system);
        move |place: &_| {
            let mut command = system.command(place, &probe, has_dll);
            command.args(&args).envs(dxvk_config.iter().map(|file| ("DXVK_CONFIG_FILE", System::windows_path(file))));
            System::spawn(place, command, settings.log.as_ref())
                .with_context(|| format!("can't run {}", probe.display()))
        }
    });
    Ok(move || {
        let (place, spawn_in) = (system.claim()?, Arc::clone(&spawn_in));
        Exec::launch(Launcher { spawn: Box::new(move || spawn_in(&place)), start_timeout, timeout })
    })
}

/// How many cores one probe keeps busy. wined3d draws on a second thread unless `csmt` is 0, and waits for it by
/// spinning, so two probes on two cores take three times as long as one.
pub fn cores_for_a_probe() -> usize {
    let config = env::var("WINE_D3D_CONFIG").unwrap_or_default();
    let is_single = config.split([',', ';', ' ']).any(|setting| matches!(setting, "csmt=0" | "csmt=0x0"));
    if is_single { 1 } else { 2 }
}

/// DXVK looks for its config file only in the working directory, which for a game is also the DLL's folder.
fn dxvk_config_beside(dll: &Dll) -> Option<PathBuf> {
    const NAME: &str = "dxvk.conf";
    let has_another = env::var_os("DXVK_CONFIG_FILE").is_some() || Path::new(NAME).exists();
    Some(dll.path.with_file_name(NAME)).filter(|file| !has_another && file.exists())
}

fn find_probe(given: Option<&Path>, bits: Bits) -> Result<PathBuf> {
    const REMEDY: &str = "build it with `cargo xtask probe` in fogcheck's source or take it from a release archive, \
                          then put it beside fogcheck or give its place with --probe";
    let name = format!("fogcheck-probe{bits}.exe");
    let probe = match given {
        Some(path) => {
            let probe = if path.is_dir() { path.join(name) } else { path.into() };
            ensure!(probe.is_file(), "there is no probe at {}: {REMEDY}", probe.display());
            probe
        }
        None => {
            let program = env::current_exe().context("can't tell where fogcheck itself is")?;
            // In a checkout the program is in target/PROFILE, or one folder deeper, and the probes in target/probe.
            let in_checkout = program.ancestors().skip(2).take(2).map(|folder| folder.join("probe").join(&name));
            let mut places = std::iter::once(program.with_file_name(&name)).chain(in_checkout);
            places.find(|place| place.is_file()).with_context(|| format!("the probe {name} is missing: {REMEDY}"))?
        }
    };
    Ok(std::path::absolute(probe)?)
}
