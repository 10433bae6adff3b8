//! `fogcheck verify`: judges the results that came back for exported files.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::ensure;
use fogcheck_reports::Setup;

use super::judging::Judging;
use crate::check::Job;
use crate::selection::Selection;
use crate::verify::Answers;

/// Judge a capture, or vectors with your results in a column `actual`, as `run` would have
#[derive(clap::Args)]
pub struct Args {
    /// A capture, a .csv file of vectors, or a folder of such .csv files
    #[arg(value_name = "RESULTS")]
    results: PathBuf,
    #[command(flatten)]
    judging: Judging,
    #[command(flatten)]
    selection: Selection,
}

pub fn run(Args { results, judging, mut selection }: Args) -> anyhow::Result<ExitCode> {
    judging.begin()?;
    let mut known = selection.known_cases()?;
    let Answers { name, backend, is_truncated, absent } = Answers::open(&results, &mut known, &mut selection)?;
    // A capture that breaks off may lack the scene file that one of its filters names.
    let mut cases = if is_truncated { selection.matching(&known) } else { selection.pick(&known)? };
    cases.retain(|case| !absent.contains(&case.name));
    ensure!(!cases.is_empty(), "the capture was made without these scenes: it holds none of the selected cases");

    let files = std::iter::once(&results).chain(&selection.files).map(|path| path.display().to_string());
    let command = ["fogcheck", "verify", "--profile", judging.profile.name()].map(String::from);
    let setup = Setup { backend: name.into(), command: command.into_iter().chain(files).collect(), ..Setup::default() };
    // The probe has left out what was likely to hang, and its answers cost no time.
    let job = Job { known: &known, selection: &selection, cases, setup, keeps_going: true, is_truncated };
    judging.check(job, |_| Ok(vec![backend]))
}
