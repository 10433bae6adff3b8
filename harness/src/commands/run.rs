//! `fogcheck run`: checks a backend against the suite.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::ensure;
use fogcheck_reports::Setup;

use super::backend_flags::{BackendFlags, Kind};
use super::judging::Judging;
use crate::check::Job;
use crate::selection::Selection;

/// Check a backend against the suite, and write the results as CSV
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    judging: Judging,
    /// d3d9, gpu, exec: how many processes of the driver share the cases [default: 1; for d3d9 on a machine without a
    /// GPU, one for every two cores, up to 4]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// d3d9, gpu, exec: draw every case, even after the driver has hung on several like it
    #[arg(long)]
    keep_going: bool,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    backend: BackendFlags,
}

pub fn run(Args { judging, jobs, keep_going, selection, backend }: Args) -> anyhow::Result<ExitCode> {
    judging.begin()?;
    backend.check()?;
    let (scene_files, outputs) = (selection.scene_files(), judging.outputs());
    backend.check_log_apart_from(scene_files.iter().chain(&judging.baseline).chain(&outputs).map(PathBuf::as_path))?;
    let is_ignored = jobs.is_some() && backend.backend == Kind::Software;
    ensure!(!is_ignored, "the software backend would ignore `--jobs`: it uses every core");
    let would_muddle = jobs.is_some_and(|jobs| jobs.get() > 1) && backend.driver_log.is_some();
    ensure!(!would_muddle, "--driver-log takes the log of one process: give --jobs 1");
    let files = selection.files.iter().map(|path| path.display().to_string());
    let command = ["fogcheck", "run", "--profile", judging.profile.name()].map(String::from).into_iter();
    let command =
        command.chain(files).chain(jobs.map(|jobs| format!("--jobs={jobs}"))).chain(backend.command_words()).collect();
    let known = selection.known_cases()?;
    let (cases, setup) = (selection.pick(&known)?, Setup { command, ..backend.setup() });
    let job = Job { known: &known, selection: &selection, cases, setup, keeps_going: keep_going, is_truncated: false };
    judging.check(job, |parts| backend.open_pool(jobs, parts))
}
