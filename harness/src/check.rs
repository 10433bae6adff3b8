//! The one way through a run: observe, judge, diagnose, report. Each step hands the next a value, and none calls back.

use anyhow::Result;
use fogcheck_backends::Backend;
use fogcheck_cases::Case;
use fogcheck_diagnosis::diagnose;
use fogcheck_oracle::Profile;
use fogcheck_reports::{Run, Setup};
use fogcheck_runner::Runner;

use crate::gate::Gate;
use crate::nothing_judged::why_nothing_was_judged;
use crate::report::{describe_driver, report};
use crate::selection::Selection;

/// `setup` says how the run was started. `progress` is called after each part of a case.
pub fn check(runner: &Runner, setup: Setup, cases: &[&Case], progress: impl Fn() + Sync) -> Result<Run> {
    let results = runner.judge_cases(cases, &progress)?;
    let diagnosis = diagnose(&results, runner.setting, setup.shard.is_some());
    Ok(report(describe_driver(setup, runner.device(), runner.setting), &results, &diagnosis, runner.setting))
}

/// What a command has to judge.
pub(crate) struct Job<'a> {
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

impl Job<'_> {
    /// Checks the cases on one or more processes of a driver, and notes why the run is no pass, if it falls short.
    pub fn run(
        &self,
        backends: &[Box<dyn Backend>],
        profile: Profile,
        gate: Option<&Gate>,
        progress: impl Fn() + Sync,
    ) -> Result<Run> {
        let mut runner = Runner::start(&*backends[0], profile)?;
        runner.other_processes = &backends[1..];
        // Known hangs are no reason to leave other cases out.
        runner.keep_going(self.keeps_going || gate.is_some_and(|gate| gate.baseline.lists_timeouts()));
        let setup =
            Setup { filters: self.selection.filters.clone(), shard: self.selection.shard, ..self.setup.clone() };
        if let Some(Gate { baseline, path, .. }) = gate {
            baseline.check_subject(&describe_driver(setup.clone(), runner.device(), runner.setting), path)?;
        }
        let mut run = check(&runner, setup, &self.cases, progress)?;
        run.setup.shortfall = match runner.left_out() {
            _ if self.is_truncated => Some("the capture is truncated, so only its first cases were judged".into()),
            Some(reason) => {
                Some(format!("the run is incomplete, with cases that were skipped for this reason: {reason}"))
            }
            None => why_nothing_was_judged(&runner.skips, &run, &self.selection.of_all_shards(self.known))
                .map(|reason| format!("nothing was checked of fog or light. For example, {reason}")),
        };
        Ok(run)
    }
}
