//! The fogcheck program.

use std::process::ExitCode;

use clap::Parser;
use fogcheck::commands::Cli;

fn main() -> ExitCode {
    Cli::parse().run().unwrap_or_else(|error| {
        eprintln!("fogcheck: {error:#}");
        ExitCode::from(2)
    })
}
