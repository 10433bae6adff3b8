//! The fogcheck program.

use std::process::ExitCode;

use fogcheck::commands::Cli;
use fogcheck_exec::tell;
use fogcheck_reports::plain;

fn main() -> ExitCode {
    Cli::from_arguments().run().unwrap_or_else(|error| {
        tell(format!("fogcheck: {}", plain(&format!("{error:#}"))));
        ExitCode::from(2)
    })
}
