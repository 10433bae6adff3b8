//! What `run` and `verify` share: judging the selected cases, storing the results and gating on a baseline.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail};
use fogcheck_backends::Backend;
use fogcheck_files::output::check_apart;
use fogcheck_oracle::Profile;
use fogcheck_reports::{RUN_FILES, check_room_for_run, mark_unfinished, plain_path, prepare_output, summary};
use rayon::prelude::*;

use super::terminal::{print, progress_bar};
use crate::check::Job;
use crate::gate::Gate;

pub const DEFAULT_OUT: &str = "fogcheck-out";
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
    /// The folder for the results
    #[arg(long, value_name = "DIR", default_value = DEFAULT_OUT)]
    pub out: PathBuf,
}

impl Judging {
    /// The first step of a command. From here on, an earlier run in the output folder can't pass for this one.
    pub fn begin(&self) -> Result<()> {
        mark_unfinished(&self.out)?;
        Ok(check_room_for_run(&self.out)?)
    }

    /// The files that the results go to.
    pub fn outputs(&self) -> [PathBuf; 4] {
        RUN_FILES.map(|name| self.out.join(name))
    }

    /// Runs the job's cases, stores the results and prints their summary. `open` is told how many parts there are to
    /// check, and gives one or more processes of the backend.
    pub fn check(&self, job: Job, open: impl FnOnce(usize) -> Result<Vec<Box<dyn Backend>>>) -> Result<ExitCode> {
        // Whatever can be wrong with the arguments is found before a driver starts.
        prepare_output(&self.out)?;
        if let Some(path) = &self.baseline {
            check_apart("--baseline", path, self.outputs().iter().map(PathBuf::as_path))?;
        }
        let gate = self.baseline.as_ref().map(|path| Gate::open(path, self.update_baseline)).transpose()?;

        let parts = job.cases.iter().map(|case| case.parts().len()).sum();
        let (backends, bar) = (open(parts)?, progress_bar(parts as u64));
        let run = job.run(&backends, self.profile, gate.as_ref(), || bar.inc(1));
        bar.finish_and_clear();
        backends.into_par_iter().for_each(drop);
        let run = run?;

        let comparison = gate.as_ref().filter(|_| !self.update_baseline).map(|gate| gate.compare(&run, job.known));
        // The folder may have been written to meanwhile.
        check_room_for_run(&self.out)?;
        run.write(&self.out, comparison.as_ref())?;
        print(format!("{}Results are in {}\n", summary(&run), plain_path(&self.out)))?;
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
        if let Some(gate) = gate.filter(|_| self.update_baseline) {
            gate.update(&run, job.known)?;
            print(format!("Updated {}\n", plain_path(gate.path)))?;
        }
        Ok(ExitCode::SUCCESS)
    }
}
