//! `fogcheck repro`: a case's failing scene as a C program.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{bail, ensure};
use fogcheck_exec::tell;
use fogcheck_oracle::Profile;
use fogcheck_reports::{Run, check_replaceable, write_atomically};

use super::backend_flags::BackendFlags;
use super::judging::DEFAULT_OUT;
use super::terminal::print;
use crate::repro::Evidence;
use crate::selection::one_case;

/// Stands in every program's opening comment.
const PROGRAM_MARK: &str = " * Written by fogcheck.";

/// Write a small C program that draws a case's failing scene, and prints the expected and the actual pixel
///
/// The failing scene is taken from a stored run or, if a backend is named, found by running the case on it.
#[derive(clap::Args)]
pub struct Args {
    /// The name of a case, or a scene file
    case: String,
    /// The folder of the run that the case failed in [default: fogcheck-out]
    #[arg(long, value_name = "DIR")]
    from: Option<PathBuf>,
    /// Write the program here and not to standard output
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// The error to allow [default: the stored run's, or fp32]
    #[arg(long, value_name = "NAME")]
    profile: Option<Profile>,
    #[command(flatten)]
    backend: Option<BackendFlags>,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    if let Some(path) = &args.out {
        check_replaceable(path, PROGRAM_MARK)?;
    }
    if let Some(options) = &args.backend {
        options.check_log_apart_from([Path::new(&args.case)].into_iter().chain(args.out.as_deref()))?;
    }
    let case = one_case(&args.case)?;
    let draws = !case.scenes().is_empty();
    ensure!(draws, "{} draws nothing: its inputs are in failures.csv, for `fogcheck eval`", case.name);
    let mut evidence = match (&args.from, &args.backend) {
        (Some(_), Some(_)) => bail!("give --from or a backend, not both"),
        (Some(folder), None) => Evidence::stored(&case, &Run::read_merged(folder)?)?,
        (None, None) if Path::new(DEFAULT_OUT).is_dir() => {
            Evidence::stored(&case, &Run::read_merged(DEFAULT_OUT.as_ref())?)?
        }
        (None, None) => Evidence::default(),
        (None, Some(flags)) => Evidence::live(&case, &*flags.open()?, flags.setup(), args.profile.unwrap_or_default())?,
    };
    if evidence.failure.is_none() {
        tell(format!("fogcheck: no failure of {} is known, so this is its first scene", case.name));
    }
    evidence.setting.profile = args.profile.unwrap_or(evidence.setting.profile);
    let program = evidence.to_c(&case);
    match &args.out {
        Some(path) => write_atomically(path, program.as_bytes())?,
        None => print(program)?,
    }
    Ok(ExitCode::SUCCESS)
}
