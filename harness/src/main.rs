//! The fogcheck program.

use std::process::ExitCode;

use fogcheck::commands::Cli;

fn main() -> ExitCode {
    Cli::from_arguments().run().unwrap_or_else(|error| {
        eprintln!("fogcheck: {error:#}");
        ExitCode::from(2)
    })
}
