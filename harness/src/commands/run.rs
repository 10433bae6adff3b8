//! `fogcheck run`: checks a backend against the suite.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{bail, ensure};
use fogcheck_oracle::Profile;
use fogcheck_reports::{Baseline, Run, Setup, Status, plain, prepare_output, summary};
use indicatif::{ProgressBar, ProgressStyle};

use super::print;
use crate::backend::software::Faults;
use crate::backend::{Backend, Options};
use crate::runner::Runner;
use crate::selection::Selection;

pub const DEFAULT_OUT: &str = "fogcheck-out";

/// How many cases the comparison with a baseline names for each cause.
const CASES_SHOWN: usize = 5;

/// Check a backend against the suite, and write the results as CSV
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    judging: Judging,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    backend: Options,
}

/// How a run is judged, and where its results go.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct Judging {
    /// The error to allow: exact, fp32, fp16 or legacy
    #[arg(long, value_name = "NAME", default_value = "fp32")]
    pub profile: Profile,
    /// Fail only on what is worse than in this list of known results
    #[arg(long, value_name = "FILE")]
    pub baseline: Option<PathBuf>,
    /// Write this run's results to the baseline, keeping its reasons
    #[arg(long, requires = "baseline")]
    pub update_baseline: bool,
    // With this, the benchmark measures what diagnosis costs.
    #[arg(long, hide = true)]
    no_diagnosis: bool,
    /// The folder for the results
    #[arg(long, value_name = "DIR", default_value = DEFAULT_OUT)]
    pub out: PathBuf,
}

pub fn run(Args { judging, selection, backend }: Args) -> anyhow::Result<ExitCode> {
    backend.check()?;
    let files = selection.files.iter().map(|path| path.display().to_string());
    let command = ["fogcheck", "run", "--profile", judging.profile.name()].map(String::from).into_iter();
    let command = command.chain(files).chain(backend.command_words()).collect();
    judging.check(&selection, Setup { backend: backend.name().into(), command, ..Setup::default() }, || backend.open())
}

pub fn progress_bar(length: u64) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} {elapsed}").expect("the template is valid");
    ProgressBar::new(length).with_style(style)
}

impl Judging {
    /// Runs the selected cases on the backend that `open` gives, stores the results and prints their summary.
    /// `setup` names the backend and the command.
    pub fn check(
        &self,
        selection: &Selection,
        setup: Setup,
        open: impl FnOnce() -> anyhow::Result<Box<dyn Backend>>,
    ) -> anyhow::Result<ExitCode> {
        // Whatever can be wrong with the arguments is found before a driver starts.
        let known = selection.known_cases()?;
        let cases = selection.pick(&known)?;
        let baseline = self.read_baseline()?;
        prepare_output(&self.out)?;

        let backend = open()?;
        let mut runner = Runner::start(&*backend, self.profile)?;
        runner.known_faults = self.no_diagnosis.then_some(Faults::EMPTY);
        let bar = progress_bar(cases.len() as u64);
        let setup = Setup { filters: selection.filters.clone(), shard: selection.shard.map(Into::into), ..setup };
        let run = runner.run(setup, &cases, || bar.inc(1));
        bar.finish_and_clear();
        let run = run?;
        drop(backend);

        let names = known.iter().map(|case| case.name.as_str()).collect();
        let compared = baseline.as_ref().filter(|_| !self.update_baseline);
        let comparison = compared.map(|baseline| baseline.check(&run, selection.matcher(), &names));
        run.write_judged(&self.out, comparison.as_ref())?;
        print(format!("{}Results are in {}\n", summary(&run), plain(&self.out.display().to_string())))?;
        if let Some(comparison) = &comparison {
            print(format!("\nAgainst the baseline:\n{}", comparison.text(CASES_SHOWN)))?;
            if comparison.has_regressions() {
                return Ok(ExitCode::FAILURE);
            }
        }
        require_a_result(&run)?;
        if let (Some(mut baseline), Some(path), true) = (baseline, &self.baseline, self.update_baseline) {
            baseline.update(&run, selection.matcher());
            baseline.write(path)?;
            print(format!("Updated {}\n", plain(&path.display().to_string())))?;
        }
        let has_failed = self.baseline.is_none() && run.rows.iter().any(|row| row.status.is_failure());
        Ok(ExitCode::from(u8::from(has_failed)))
    }

    fn read_baseline(&self) -> anyhow::Result<Option<Baseline>> {
        Ok(match &self.baseline {
            Some(path) if path.exists() => Some(Baseline::read(path)?),
            Some(path) if self.update_baseline => {
                let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
                ensure!(
                    folder.is_none_or(Path::is_dir),
                    "the folder of the baseline {} does not exist",
                    path.display()
                );
                Some(Baseline::default())
            }
            Some(path) => bail!("the baseline {} does not exist: add --update-baseline to create it", path.display()),
            None => None,
        })
    }
}

/// A run that skipped everything has checked nothing, and must not look like a pass. One shard may well do so.
fn require_a_result(run: &Run) -> anyhow::Result<()> {
    if run.setup.shard.is_none() && run.count(Status::Skip) == run.rows.len() {
        bail!("nothing was checked, as every selected case was skipped: {}", plain(&run.rows[0].detail));
    }
    Ok(())
}
