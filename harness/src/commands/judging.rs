//! What `run` and `verify` share: judging the selected cases, storing the results and gating on a baseline.

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{bail, ensure};
use fogcheck_cases::Case;
use fogcheck_exec::poll;
use fogcheck_oracle::Profile;
use fogcheck_reports::{
    Baseline, RUN_FILES, Run, Setup, check_room_for_run, mark_unfinished, plain, prepare_output, summary,
};
use rayon::prelude::*;

use super::{DEFAULT_OUT, print, progress_bar};
use crate::backend::Backend;
use crate::backend::software::Faults;
use crate::output::check_apart;
use crate::runner::{Runner, variants};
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

/// What a command has to judge.
pub struct Job<'a> {
    /// Every case that there is, selected or not.
    pub known: &'a [Case],
    pub selection: &'a Selection,
    /// The selected cases.
    pub cases: Vec<&'a Case>,
    /// Names the backend and the command.
    pub setup: Setup,
    /// Whether to draw even the like of what the driver has hung on.
    pub keeps_going: bool,
    /// Whether the answers come from a file that breaks off, so that nobody knows which cases it lacks.
    pub is_truncated: bool,
}

impl Judging {
    /// The first step of a command. From here on, an earlier run in the output folder can't pass for this one.
    pub fn begin(&self) -> anyhow::Result<()> {
        mark_unfinished(&self.out)?;
        Ok(check_room_for_run(&self.out)?)
    }

    /// The files that the results go to.
    pub fn outputs(&self) -> [PathBuf; 4] {
        RUN_FILES.map(|name| self.out.join(name))
    }

    /// Runs the job's cases, stores the results and prints their summary. `open` is told how many parts there are to
    /// check, and gives the backend and its twins.
    pub fn check(
        &self,
        job: Job,
        open: impl FnOnce(usize) -> anyhow::Result<Vec<Box<dyn Backend>>>,
    ) -> anyhow::Result<ExitCode> {
        // Whatever can be wrong with the arguments is found before a driver starts.
        prepare_output(&self.out)?;
        if let Some(path) = &self.baseline {
            check_apart("--baseline", path, self.outputs().iter().map(PathBuf::as_path))?;
        }
        let baseline = self.read_baseline()?;
        let run = self.judge(&job, baseline.as_ref(), open)?;

        let names = job.known.iter().map(|case| case.name.as_str()).collect();
        let compared = baseline.as_ref().filter(|_| !self.update_baseline);
        let comparison = compared.map(|baseline| baseline.check(&run, job.selection.matcher(), &names));
        // The folder may have been written to meanwhile.
        check_room_for_run(&self.out)?;
        run.write_judged(&self.out, comparison.as_ref())?;
        print(format!("{}Results are in {}\n", summary(&run), plain(&self.out.display().to_string())))?;
        if let Some(comparison) = &comparison {
            print(format!("\nAgainst the baseline:\n{}", comparison.text(CASES_SHOWN)))?;
        }
        let has_failed = match &comparison {
            Some(comparison) => comparison.has_regressions(),
            None => !self.update_baseline && run.rows.iter().any(|row| row.status.is_failure()),
        };
        if has_failed {
            return Ok(ExitCode::FAILURE);
        }
        if let Some(shortfall) = &run.setup.shortfall {
            bail!("{shortfall}");
        }
        if let Some(path) = self.baseline.as_ref().filter(|_| self.update_baseline) {
            // The file may have been edited meanwhile, or by another shard.
            let _turn = take_turn(folder_of(path));
            let mut baseline = self.read_baseline()?.unwrap_or_default();
            baseline.check_subject(&run.setup, path)?;
            baseline.update(&run, job.selection.matcher(), &names);
            baseline.write(path)?;
            print(format!("Updated {}\n", plain(&path.display().to_string())))?;
        }
        Ok(ExitCode::SUCCESS)
    }

    fn judge(
        &self,
        job: &Job,
        baseline: Option<&Baseline>,
        open: impl FnOnce(usize) -> anyhow::Result<Vec<Box<dyn Backend>>>,
    ) -> anyhow::Result<Run> {
        let parts = job.cases.iter().map(|case| case.parts().len()).sum();
        let backends = open(parts)?;
        let mut runner = Runner::start(&*backends[0], self.profile)?;
        runner.twins = &backends[1..];
        runner.known_faults = self.no_diagnosis.then_some(Faults::EMPTY);
        // Known hangs are no reason to leave other cases out.
        runner.keeps_going = job.keeps_going || baseline.is_some_and(Baseline::lists_timeouts);
        let setup = Setup {
            profile: self.profile.name().into(),
            variants: variants(backends[0].device(), runner.setting),
            filters: job.selection.filters.clone(),
            shard: job.selection.shard.map(Into::into),
            ..job.setup.clone()
        };
        if let Some((baseline, path)) = baseline.zip(self.baseline.as_ref()) {
            baseline.check_subject(&setup, path)?;
        }

        let bar = progress_bar(parts as u64);
        let run = runner.run(setup, &job.cases, || bar.inc(1));
        bar.finish_and_clear();
        let mut run = run?;
        run.setup.shortfall = match runner.left_out() {
            _ if job.is_truncated => Some("the capture is truncated, so only its first cases were judged".into()),
            Some(reason) => {
                Some(format!("the run is incomplete, with cases that were skipped for this reason: {reason}"))
            }
            None => runner
                .why_nothing_was_judged(&run, &job.selection.of_all_shards(job.known))
                .map(|reason| format!("nothing was checked of fog or light. For example, {reason}")),
        };
        backends.into_par_iter().for_each(drop);
        Ok(run)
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
