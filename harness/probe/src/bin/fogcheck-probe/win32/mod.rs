//! The command line and its two modes: answering fogcheck on a pipe, and drawing a scenes file.

mod adapter;
mod device;
mod library;
mod process;
mod renderer;
mod resources;
mod wine;

use std::env;
use std::fs::File;
use std::io::{self, BufReader, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow, bail};
use fogcheck_protocol::{
    CAPTURE_FILE_NAME, Reply, Request, SCENES_FILE_NAME, VERSION, capture_file, read_message, write_message,
};
use lexopt::prelude::*;

use self::adapter::Adapter;
use self::renderer::Renderer;

const USAGE: &str = "\
Usage: fogcheck-probe [OPTIONS] [SCENES_FILE [CAPTURE_FILE]]

Draws the scenes that `fogcheck export` wrote, and writes a capture for `fogcheck verify`.
Started by hand with no files, it draws fogcheck-scenes.jsonl from its own folder.
Started on a pipe, it answers fogcheck's requests.

  --dll PATH                     Test this d3d9.dll in place of the system's
  --adapter N                    Use this display adapter [default: 0]
  --software-vertex-processing   Transform and light on the CPU";

/// Large enough for a pipe's whole content, since each read is slow under Wine.
const READ_BUFFER_BYTES: usize = 1 << 20;

#[derive(Default)]
struct Options {
    dll: Option<PathBuf>,
    adapter: u32,
    software_vertex_processing: bool,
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
                Short('h') | Long("help") => options.help = true,
                Value(path) if options.scenes.is_none() => options.scenes = Some(path.into()),
                Value(path) if options.capture.is_none() => options.capture = Some(path.into()),
                _ => return Err(argument.unexpected()),
            }
        }
        Ok(options)
    }

    fn open(&self) -> Result<Renderer> {
        wine::prefer_one_thread();
        let library = library::load(self.dll.as_deref())?;
        Renderer::new(Adapter::new(library, self.adapter, self.software_vertex_processing)?)
    }
}

pub fn main() -> ExitCode {
    process::exit_on_crash();
    let outcome = run();
    if let Err(error) = &outcome {
        eprintln!("fogcheck-probe: {error:#}");
    }
    if env::args_os().len() == 1 && process::has_own_console() {
        eprintln!("Press Enter to close this window.");
        _ = io::stdin().read_line(&mut String::new());
    }
    outcome.unwrap_or(ExitCode::from(2))
}

fn run() -> Result<ExitCode> {
    let options = Options::parse().map_err(|error| anyhow!("{error}\n\n{USAGE}"))?;
    let beside = env::current_exe()?.with_file_name(SCENES_FILE_NAME);
    if options.help {
        println!("{USAGE}");
    } else if let Some(scenes) = &options.scenes {
        draw_file(&options, scenes)?;
    } else if process::has_no_input() && beside.exists() {
        draw_file(&options, &beside)?;
    } else if io::stdin().is_terminal() {
        bail!("there is no {}\n\n{USAGE}", beside.display());
    } else {
        let mut replies = process::take_stdout().context("can't write to standard output")?;
        if let Err(error) = serve(&options, &mut replies) {
            write_message(&mut replies, &Reply::Error(format!("{error:#}"))).context(error)?;
            return Ok(ExitCode::from(2));
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn serve(options: &Options, replies: &mut File) -> Result<()> {
    let mut renderer = options.open()?;
    write_message(replies, &Reply::Hello { protocol: VERSION, device: renderer.describe()? })?;
    let mut requests = BufReader::with_capacity(READ_BUFFER_BYTES, io::stdin().lock());
    while let Some(request) = read_message(&mut requests).context("can't read the request")? {
        let Request::Draw(scenes) = request else { bail!("the probe only draws scenes") };
        write_message(replies, &Reply::Pixels(renderer.draw(&scenes)?))?;
    }
    Ok(())
}

fn draw_file(options: &Options, scenes: &Path) -> Result<()> {
    let capture = options.capture.clone().unwrap_or_else(|| scenes.with_file_name(CAPTURE_FILE_NAME));
    let mut renderer = options.open()?;
    let device = renderer.describe()?;
    eprintln!("Drawing {} on {}. This can take a few minutes.", scenes.display(), device.name);
    let tally = capture_file(scenes, &capture, &device, |scenes| renderer.draw(scenes).map_err(|e| format!("{e:#}")))?;
    eprintln!("Drew {} of {} requests.", tally.requests - tally.errors, tally.requests);
    eprintln!("Send back, or give to `fogcheck verify`: {}", capture.display());
    Ok(())
}
