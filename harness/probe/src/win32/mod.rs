//! The command line and its two modes: answering fogcheck on a pipe, and drawing a scenes file.

mod adapter;
mod configuration;
mod device;
mod error;
mod library;
mod process;
mod renderer;
mod wine;

use std::env;
use std::ffi::OsString;
use std::io::{self, BufReader, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use fogcheck_exec::process::{Process, SpawnOptions};
use fogcheck_exec::{DEFAULT_TIMEOUT, Exec, LEAST_START_TIME, Launcher, record_capture, tell};
use fogcheck_protocol::{CAPTURE_FILE_NAME, Reply, Request, SCENES_FILE_NAME, VERSION, read_message, write_message};
use lexopt::prelude::*;

use self::adapter::Adapter;
use self::error::Breakdown;
use self::process::Pipes;
use self::renderer::Renderer;

const USAGE: &str = "\
Usage: fogcheck-probe [OPTIONS] [SCENES_FILE [CAPTURE_FILE]]

Draws the scenes that `fogcheck export` wrote, and writes a capture for `fogcheck verify`.
Started by hand with no files, it draws fogcheck-scenes.jsonl from its own folder.
Started on a pipe, it answers fogcheck's requests.

  --dll PATH                     Test this d3d9.dll in place of the system's
  --adapter N                    Use this display adapter [default: 0]
  --software-vertex-processing   Transform and light on the CPU
  --timeout SECONDS              How long the driver may take over one case [default: 30]";

/// Large enough for a pipe's whole content, since each read is slow under Wine.
const READ_BUFFER_BYTES: usize = 1 << 20;

#[derive(Default)]
struct Options {
    dll: Option<PathBuf>,
    adapter: u32,
    software_vertex_processing: bool,
    timeout: Option<Duration>,
    help: bool,
    scenes: Option<PathBuf>,
    capture: Option<PathBuf>,
}

impl Options {
    fn parse() -> Result<Self, lexopt::Error> {
        let (mut options, mut parser) = (Self::default(), lexopt::Parser::from_env());
        while let Some(argument) = parser.next()? {
            match argument {
                Long("dll") => options.dll = Some(parser.value()?.into()),
                Long("adapter") => options.adapter = parser.value()?.parse()?,
                Long("software-vertex-processing") => options.software_vertex_processing = true,
                Long("timeout") => options.timeout = Some(Duration::from_secs(parser.value()?.parse()?)),
                Short('h') | Long("help") => options.help = true,
                Value(path) if options.scenes.is_none() => options.scenes = Some(path.into()),
                Value(path) if options.capture.is_none() => options.capture = Some(path.into()),
                _ => return Err(argument.unexpected()),
            }
        }
        Ok(options)
    }

    fn open(&self) -> Result<Renderer> {
        let library = library::load(self.dll.as_deref())?;
        Renderer::new(Adapter::new(library, self.adapter, self.software_vertex_processing)?)
    }

    /// The arguments with which another probe opens the same driver.
    fn driver_arguments(&self) -> Vec<OsString> {
        let mut arguments = vec!["--adapter".into(), self.adapter.to_string().into()];
        arguments.extend(self.dll.iter().flat_map(|dll| ["--dll".into(), dll.into()]));
        arguments.extend(self.software_vertex_processing.then(|| "--software-vertex-processing".into()));
        arguments
    }
}

pub fn main() -> ExitCode {
    process::exit_on_crash();
    let outcome = run();
    if let Err(error) = &outcome {
        process::report(&format!("fogcheck-probe: {error:#}"));
    }
    if env::args_os().len() == 1 && process::has_own_console() {
        tell("Press Enter to close this window.");
        _ = io::stdin().read_line(&mut String::new());
    }
    outcome.unwrap_or(ExitCode::from(2))
}

fn run() -> Result<ExitCode> {
    let options = Options::parse().map_err(|error| anyhow!("{error}\n\n{USAGE}"))?;
    let beside = env::current_exe()?.with_file_name(SCENES_FILE_NAME);
    if options.help {
        writeln!(io::stdout(), "{USAGE}")?;
    } else if let Some(scenes) = &options.scenes {
        draw_file(&options, scenes)?;
    } else if process::has_no_input() && beside.exists() {
        draw_file(&options, &beside)?;
    } else if io::stdin().is_terminal() {
        bail!("there is no {}\n\n{USAGE}", beside.display());
    } else {
        let mut pipes = process::take_pipes().context("can't use standard input and output")?;
        if let Err(error) = serve(&options, &mut pipes) {
            // An `error` reply says that the driver refused something. One that broke down has crashed.
            if error.is::<Breakdown>() {
                return Err(error);
            }
            write_message(&mut pipes.replies, &Reply::Error(format!("{error:#}"))).context(error)?;
            return Ok(ExitCode::from(2));
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn serve(options: &Options, Pipes { requests, replies }: &mut Pipes) -> Result<()> {
    let mut renderer = options.open()?;
    write_message(replies, &Reply::Hello { protocol: VERSION, device: renderer.describe()? })?;
    let mut requests = BufReader::with_capacity(READ_BUFFER_BYTES, requests);
    while let Some(request) = read_message(&mut requests).context("can't read the request")? {
        let Request::Draw(scenes) = request else { bail!("the probe only draws scenes") };
        write_message(replies, &Reply::Pixels(renderer.draw(&scenes)?))?;
    }
    Ok(())
}

/// The driver runs in a second probe, which is started again when it crashes or hangs.
fn draw_file(options: &Options, scenes: &Path) -> Result<()> {
    let capture = options.capture.clone().unwrap_or_else(|| scenes.with_file_name(CAPTURE_FILE_NAME));
    let (program, arguments) = (env::current_exe()?, options.driver_arguments());
    let spawn = Box::new(move || {
        let mut command = Command::new(&program);
        command.args(&arguments);
        Process::spawn(command, SpawnOptions::default()).context("can't start a second probe")
    });
    let timeout = options.timeout.unwrap_or(DEFAULT_TIMEOUT);
    let driver = Exec::launch(Launcher { spawn, start_timeout: timeout.max(LEAST_START_TIME), timeout })?;
    tell(format!("Drawing {} on {}. This can take a few minutes.", scenes.display(), driver.device().name));
    let recorded = record_capture(scenes, &capture, driver.device(), |scenes| driver.draw(scenes))?;
    if let Some(earlier) = recorded.earlier {
        tell(format!("The earlier capture is now {}.", earlier.display()));
    }
    tell(format!("Drew {} of {} requests.", recorded.requests - recorded.without_pixels, recorded.requests));
    tell(format!("Send back, or give to `fogcheck verify`: {}", capture.display()));
    Ok(())
}
