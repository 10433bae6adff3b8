//! `fogcheck diff`: what got worse or better between two runs.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use fogcheck_exec::tell;
use fogcheck_reports::{Comparison, Run, plain};

/// List the regressions, fixes and changed errors between two runs, by cause
#[derive(clap::Args)]
pub struct Args {
    /// The earlier run: its folder, its results.csv, or a folder that holds its shards' folders
    old: PathBuf,
    /// The later run, in any of the same forms
    new: PathBuf,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Csv,
    /// For a pull request's comment
    #[value(alias = "md")]
    Markdown,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let comparison = Comparison::between(&Run::read_merged(&args.old)?, &Run::read_merged(&args.new)?);
    let output = match args.format {
        Format::Text => comparison.text(usize::MAX).into_bytes(),
        Format::Markdown => comparison.markdown().into_bytes(),
        Format::Csv => {
            comparison.warnings.iter().for_each(|warning| tell(format!("warning: {}", plain(warning))));
            comparison.csv()
        }
    };
    super::terminal::print(output).context("can't write the diff")?;
    Ok(ExitCode::from(u8::from(comparison.has_regressions())))
}
