//! The command line: one module a command.

mod diff;
mod eval;
mod explain;
mod export;
mod fuzz;
mod list;
mod report;
mod repro;
mod run;
mod serve;
mod sweep;
mod verify;

use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

/// Checks Direct3D 9 fog, fog blending and light attenuation.
#[derive(clap::Parser)]
#[command(name = "fogcheck", version)]
#[command(after_help = "Exit status: 0 clean, 1 failures or regressions, 2 could not run.")]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Run(Box<run::Args>),
    List(list::Args),
    Explain(explain::Args),
    Repro(Box<repro::Args>),
    Eval(eval::Args),
    Fuzz(Box<fuzz::Args>),
    Export(export::Args),
    Verify(verify::Args),
    Diff(diff::Args),
    Report(report::Args),
    Serve(serve::Args),
    Sweep(Box<sweep::Args>),
}

impl Cli {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self.command {
            Command::Run(args) => run::run(*args),
            Command::List(args) => list::run(args),
            Command::Explain(args) => explain::run(args),
            Command::Repro(args) => repro::run(*args),
            Command::Fuzz(args) => fuzz::run(*args),
            Command::Eval(args) => eval::run(args),
            Command::Export(args) => export::run(args),
            Command::Verify(args) => verify::run(args),
            Command::Diff(args) => diff::run(args),
            Command::Report(args) => report::run(args),
            Command::Serve(args) => serve::run(args),
            Command::Sweep(args) => sweep::run(*args),
        }
    }
}

/// Prints `text`. A reader that has seen enough, such as `head`, is no error.
fn print(text: &str) -> io::Result<()> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}
