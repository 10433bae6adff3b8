//! The command line: the flags and the printing of each command.

mod backend_flags;
mod deqp;
mod diff;
mod eval;
mod explain;
mod export;
mod formula_flags;
mod fuzz;
mod judging;
mod list;
mod report;
mod repro;
mod run;
mod serve;
mod sweep;
mod terminal;
mod verify;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use fogcheck_reports::mark_unfinished;

/// Checks Direct3D 9 fog, fog blending and light attenuation.
#[derive(Parser)]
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
    Sweep(Box<sweep::Args>),
    Export(export::Args),
    Verify(verify::Args),
    Diff(diff::Args),
    Report(report::Args),
    Serve(serve::Args),
    Deqp(deqp::Args),
    /// Print a completion script for a shell
    Completions {
        shell: clap_complete::Shell,
    },
}

impl Cli {
    /// Reads the process's arguments. On a mistake, or for help, it prints and exits.
    pub fn from_arguments() -> Self {
        let words = deqp::rearrange(std::env::args_os());
        Self::try_parse_from(&words).unwrap_or_else(|error| {
            if error.use_stderr() {
                // A mistyped run has not finished either.
                _ = intended_out(&words).map(mark_unfinished);
            }
            error.exit()
        })
    }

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
            Command::Deqp(args) => deqp::run(args),
            Command::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Self::command(), "fogcheck", &mut script);
                terminal::print(script)?;
                Ok(ExitCode::SUCCESS)
            }
            Command::Serve(args) => serve::run(args),
            Command::Sweep(args) => sweep::run(*args),
        }
    }
}

/// The folder that `run` or `verify` was to write to, in words that can't be parsed.
fn intended_out(words: &[OsString]) -> Option<&Path> {
    let mut words = words.iter().skip(1).filter_map(|word| word.to_str()).take_while(|&word| word != "--");
    words.next().filter(|command| ["run", "verify"].contains(command))?;
    let out = match words.find(|word| word.split('=').next() == Some("--out")) {
        Some(flag) => flag.strip_prefix("--out=").or(words.next())?,
        None => judging::DEFAULT_OUT,
    };
    Some(Path::new(out))
}
