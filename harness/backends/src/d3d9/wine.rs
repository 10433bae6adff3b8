//! Running the probe under Wine.

use std::env;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use fogcheck_exec::process::{Process, SpawnOptions};
use fogcheck_exec::{printable, tell};
use fogcheck_protocol::TEMP_VARIABLE;

use super::display::VirtualDisplay;
use super::dll::Bits;
use super::prefix::{Prefix, Template};

const VERSION_TIME: Duration = Duration::from_secs(10);
const PREFIX_TIME: Duration = Duration::from_secs(600);

/// Mono and Gecko would ask to be installed, the menu builder would write to the user's desktop, and the debugger
/// would wait for a click after a crash.
const DISABLED: &str = "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=";

/// Windows' services, which would add a fifth to a run of one case.
const UNNEEDED: &str = "services.exe=";

/// Without this, Wine swaps any file named d3d9.dll for its own. The system's copy still loads as the built-in one.
const PREFER_THE_FILE: &str = "d3d9,*d3d9=n,b";

pub struct System {
    wine: PathBuf,
    template: Template,
    display: Option<VirtualDisplay>,
}

impl System {
    pub fn prepare(wine: Option<&Path>, bits: Bits) -> Result<Self> {
        let (wine, version) = find(wine)?;
        let display = VirtualDisplay::start_if_needed()?;
        let template = Template::open(&version, bits, |folder, lock| create_prefix(&wine, folder, lock))?;
        Ok(Self { wine, template, display })
    }

    /// A place for one probe to run in.
    pub fn claim(&self) -> Result<Prefix> {
        Prefix::claim(&self.template)
    }

    /// The name of an absolute path inside Wine.
    pub fn windows_path(path: &Path) -> OsString {
        let mut name = OsString::from("Z:");
        for part in path.iter().skip(1) {
            name.extend(["\\".as_ref(), part]);
        }
        name
    }

    pub fn command(&self, prefix: &Prefix, program: &Path, has_dll: bool) -> Command {
        // A later entry wins.
        let users = env::var("WINEDLLOVERRIDES").unwrap_or_default();
        let overrides = [DISABLED, UNNEEDED, &users, if has_dll { PREFER_THE_FILE } else { "" }];
        let mut command = wine_command(&self.wine, &prefix.folder);
        command.arg(program).env("WINEDLLOVERRIDES", overrides.join(";"));
        command.env(TEMP_VARIABLE, Self::windows_path(&prefix.temp()));
        command.envs(self.display.iter().map(|display| ("DISPLAY", &display.name)));
        command
    }

    pub fn spawn(prefix: &Prefix, command: Command, log: Option<&File>) -> io::Result<Process> {
        prefix.reset()?;
        Process::spawn(command, SpawnOptions { ends_daemons: true, lock: Some(&prefix.lock), log })
    }
}

fn wine_command(wine: &Path, prefix: &Path) -> Command {
    let mut command = Command::new(wine);
    command.env("WINEPREFIX", prefix).env_remove("WINEARCH");
    if env::var_os("WINEDEBUG").is_none() {
        // At each start, these two complain of what was switched off.
        command.env("WINEDEBUG", "fixme-all,err-wineboot,err-ole");
    }
    // Wine decodes file names by the locale, and the C locale that CI jobs have knows only ASCII.
    command.env("LC_ALL", if cfg!(target_os = "macos") { "en_US.UTF-8" } else { "C.UTF-8" });
    command
}

/// The Wine to use, and its version.
fn find(given: Option<&Path>) -> Result<(PathBuf, String)> {
    let is_on_path = |name: &&str| {
        env::split_paths(&env::var_os("PATH").unwrap_or_default()).any(|folder| folder.join(name).is_file())
    };
    let wine = given.or_else(|| ["wine", "wine64"].into_iter().find(is_on_path).map(Path::new)).context(
        "Wine is not on the PATH: install it (on Debian, `apt install wine wine64`), or give its place with --wine",
    )?;
    let version = version(wine).map_err(|cause| {
        anyhow!("can't run {} as Wine: {cause}; give --wine the path of a `wine` program", wine.display())
    })?;
    Ok((wine.into(), version))
}

fn version(wine: &Path) -> Result<String> {
    let mut command = Command::new(wine);
    command.arg("--version").env_remove("WINEPREFIX");
    let mut process = Process::spawn(command, SpawnOptions::default())?;
    let (_, stdout) = process.take_pipes();
    if !process.exit_within(VERSION_TIME).is_some_and(|status| status.success()) {
        bail!(process.stop_and_explain("`--version` failed"));
    }
    process.stop();
    let mut text = String::new();
    stdout.take(100).read_to_string(&mut text)?;
    Some(printable(&text)).filter(|text| text.starts_with("wine")).context("`--version` names no version of Wine")
}

fn create_prefix(wine: &Path, folder: &Path, lock: &File) -> Result<()> {
    tell(format!("Creating a Wine prefix in {}. This happens once.", folder.display()));
    let mut command = wine_command(wine, folder);
    // With a display, Wine would show a window meanwhile.
    command.args(["wineboot", "--update"]).env("WINEDLLOVERRIDES", DISABLED);
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    let mut process = Process::spawn(command, SpawnOptions { ends_daemons: true, lock: Some(lock), log: None })?;
    // The server writes the registry as it ends, a few seconds after wineboot.
    let succeeded = process.exit_within(PREFIX_TIME).is_some_and(|status| status.success());
    if !(succeeded && process.all_end_within(PREFIX_TIME)) {
        bail!(process.stop_and_explain("wineboot failed"));
    }
    Ok(())
}
