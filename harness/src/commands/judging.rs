//! What `run` and `verify` share: judging the selected cases, storing the results and gating on a baseline.

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{bail, ensure};
use fogcheck_cases::Case;
use fogcheck_oracle::Profile;
use fogcheck_reports::{Baseline, Run, Setup, Status, plain, prepare_output, summary};
use rayon::prelude::*;

use super::{DEFAULT_OUT, print, progress_bar};
use crate::backend::Backend;
use crate::backend::software::Faults;
use crate::poll::poll;
use crate::runner::Runner;
use crate::selection::Selection;

/// How many cases the comparison with a baseline names for each cause.
const CASES_SHOWN: usize = 5;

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

impl Judging {
    /// Runs the selected ones of the `known` cases, stores the results and prints their summary. `setup` names the backend
    /// and the command. `open` is told how many parts there are to check, and gives the backend and its twins.
    pub fn check(
        &self,
        known: &[Case],
        selection: &Selection,
        setup: Setup,
        open: impl FnOnce(usize) -> anyhow::Result<Vec<Box<dyn Backend>>>,
    ) -> anyhow::Result<ExitCode> {
        // Whatever can be wrong with the arguments is found before a driver starts.
        let cases = selection.pick(known)?;
        let baseline = self.read_baseline()?;
        prepare_output(&self.out)?;

        let parts = cases.iter().map(|case| case.parts().len()).sum();
        let backends = open(parts)?;
        let mut runner = Runner::start(&*backends[0], self.profile)?;
        runner.twins = &backends[1..];
        runner.known_faults = self.no_diagnosis.then_some(Faults::EMPTY);
        let bar = progress_bar(parts as u64);
        let setup = Setup { filters: selection.filters.clone(), shard: selection.shard.map(Into::into), ..setup };
        let run = runner.run(setup, &cases, || bar.inc(1));
        bar.finish_and_clear();
        let run = run?;
        backends.into_par_iter().for_each(drop);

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
        if let Some(path) = self.baseline.as_ref().filter(|_| self.update_baseline) {
            // The file may have been edited meanwhile, or by another shard.
            let _turn = take_turn(folder_of(path));
            let mut baseline = self.read_baseline()?.unwrap_or_default();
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
                ensure!(folder_of(path).is_dir(), "the folder of the baseline {} does not exist", path.display());
                Some(Baseline::default())
            }
            Some(path) => bail!("the baseline {} does not exist: add --update-baseline to create it", path.display()),
            None => None,
        })
    }
}

/// Locks a folder, where the system can. An update takes a moment, so a lock that lasts is the user's own, around this run.
fn take_turn(folder: &Path) -> Option<File> {
    let folder = File::open(folder).ok()?;
    let is_held = || matches!(folder.try_lock(), Err(TryLockError::WouldBlock));
    poll(Duration::from_secs(2), || (!is_held()).then_some(()));
    Some(folder)
}

fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(".".as_ref())
}

/// A run that skipped everything has checked nothing, and must not look like a pass. One shard may well do so.
fn require_a_result(run: &Run) -> anyhow::Result<()> {
    if run.setup.shard.is_none() && run.count(Status::Skip) == run.rows.len() {
        bail!("nothing was checked, as every selected case was skipped: {}", plain(&run.rows[0].detail));
    }
    Ok(())
}
