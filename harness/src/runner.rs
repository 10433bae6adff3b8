//! Puts cases to a backend and judges its answers. A case's row depends on that case alone.

mod calibration;
mod curves;
mod describe;
mod question;
mod results;
mod scenes;

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::mpsc;
use std::thread;

use anyhow::{Context, ensure};
pub use calibration::calibration_requests;
pub use describe::{CHANNELS, inputs as describe_inputs};
use fogcheck_cases::{Case, Curve, Work};
use fogcheck_oracle::{Expectation, Member, Outcome, Pixel, Profile, Rule, Scene, Set, Setting};
use fogcheck_reports::{FailedSample, Row, Run, SceneNote, Setup, Status};
use rayon::prelude::*;
pub use results::stored_setting;

use crate::backend::software::{Fault, Faults};
use crate::backend::{Backend, Mishap};
use crate::diagnosis::Diagnosis;

/// How many of a failing case's samples are reported.
const FAILURES_KEPT: usize = 5;
/// How many cases are made before a driver is ready for them.
const CASES_AHEAD: usize = 16;

/// The `detail` of a row whose failure needs the scenes before it.
pub const STALE_DETAIL: &str = "the worst scene is right when it is drawn alone, so state is stale";

pub struct Runner<'a> {
    backend: &'a dyn Backend,
    /// The profile, and the quirks that the driver was found to have.
    pub setting: Setting,
    /// The driver's faults, where they are known. A failure is then put down to those or to nothing.
    pub known_faults: Option<Faults>,
    departures: Set<Rule>,
}

/// What came of one case.
pub struct Checked {
    pub row: Row,
    /// The rule that the case is about.
    pub rule: Rule,
    pub diagnosis: Diagnosis,
    /// Worst first.
    pub failures: Vec<FailedSample>,
    pub picture: Option<SceneNote>,
    /// Whether the worst scene is right when it is drawn alone.
    pub is_stale: bool,
    answer_digest: u64,
}

/// What a backend gave for a case's work.
#[derive(Hash)]
enum Answer {
    Pixels(Vec<Pixel>),
    /// For each curve, the bits of its values.
    Values(Vec<Vec<u32>>),
}

impl Answer {
    fn digest(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.hash(&mut hasher);
        hasher.finish()
    }
}

/// Why a case has no answer to judge: its status, and the reason.
type NoAnswer = (Status, String);

/// Keeps a crash or a hang for the case's row, and passes on what ends the run.
pub(crate) fn survive<T>(result: Result<T, Mishap>) -> anyhow::Result<Result<T, NoAnswer>> {
    match result {
        Ok(value) => Ok(Ok(value)),
        Err(Mishap::Crash(reason)) => Ok(Err((Status::Crash, reason))),
        Err(Mishap::Timeout(reason)) => Ok(Err((Status::Timeout, reason))),
        Err(Mishap::Fatal(error)) => Err(error),
    }
}

/// A driver that swaps a quickly built shader for an optimised one changes the last bits, but not the result.
fn is_same_failure(first: &Row, second: &Row) -> bool {
    let is_close = |a: f64, b: f64| a == b || (a - b).abs() <= 1e-6 + 0.002 * a.min(b);
    first.status == second.status
        && is_close(first.max_error.into(), second.max_error.into())
        && is_close(first.failed_samples as f64, second.failed_samples as f64)
}

impl Checked {
    pub fn new(case: &Case, status: Status, detail: String) -> Self {
        let row = Row {
            case: case.name.clone(),
            status,
            samples: 0,
            failed_samples: 0,
            max_error: 0.0,
            kind: None,
            rule: case.rule.id.into(),
            fault: String::new(),
            grade: case.rule.grade.name().into(),
            undecided_samples: 0,
            detail,
        };
        Self {
            row,
            rule: case.rule,
            diagnosis: Diagnosis::default(),
            failures: Vec::new(),
            picture: None,
            is_stale: false,
            answer_digest: 0,
        }
    }

    /// Counts one sample, and settles the status as far as it is known.
    fn count(&mut self, outcome: Outcome, error: f32) {
        let row = &mut self.row;
        match outcome {
            Outcome::Undecided => return row.undecided_samples += 1,
            Outcome::Pass if row.status == Status::Fail => {}
            Outcome::Pass => (row.status, row.max_error) = (Status::Pass, row.max_error.max(error)),
            Outcome::Fail | Outcome::NotDrawn => {
                row.max_error = if row.status == Status::Fail { row.max_error.max(error) } else { error };
                row.status = Status::Fail;
                row.failed_samples += 1;
            }
        }
        row.samples += 1;
    }

    fn blame(&mut self, diagnosis: Diagnosis) {
        let rule = diagnosis.broken_rule(self.rule);
        (self.row.rule, self.row.grade) = (rule.id.into(), rule.grade.name().into());
        self.row.fault = diagnosis.to_string();
        self.diagnosis = diagnosis;
    }
}

impl<'a> Runner<'a> {
    /// Draws the scenes that show which variants the driver follows.
    pub fn start(backend: &'a dyn Backend, profile: Profile) -> anyhow::Result<Self> {
        let device = backend.device();
        ensure!(
            profile != Profile::Exact || !device.formulas.is_empty(),
            "the exact profile is for single formulas, and this backend evaluates none: use fp32, fp16 or legacy"
        );
        let find_rule = |id: &String| {
            let rule = Rule::ALL.iter().copied().find(|rule| rule.id == id);
            rule.with_context(|| {
                format!("the backend departs from {id:?}, which is no rule; see `fogcheck list --rules`")
            })
        };
        let departures = device.departs_from.iter().map(find_rule).collect::<anyhow::Result<_>>()?;
        let setting = calibration::calibrate(backend, Setting::new(profile, &device.capabilities))?;
        Ok(Self { backend, setting, known_faults: None, departures })
    }

    /// Checks each case, and calls `progress` after each. `setup` says how the run was started.
    pub fn run(&self, setup: Setup, cases: &[&Case], progress: impl Fn() + Sync) -> anyhow::Result<Run> {
        Ok(results::gather(setup, self.backend.device(), self.setting, cases, self.check_all(cases, progress)?))
    }

    fn check_all(&self, cases: &[&Case], progress: impl Fn() + Sync) -> anyhow::Result<Vec<Checked>> {
        if self.backend.is_parallel() {
            return cases.par_iter().map(|case| self.check(case).inspect(|_| progress())).collect();
        }
        // A driver gets its cases in order, and should not wait: one thread makes them, and others judge.
        let judged = thread::scope(|scope| {
            let (sender, made) = mpsc::sync_channel(CASES_AHEAD);
            scope.spawn(move || cases.iter().try_for_each(|case| sender.send(case.work()).ok()));
            let answered =
                made.into_iter().enumerate().map(|(index, work)| (index, self.answer(cases[index], &work), work));
            let judged = answered.par_bridge().map(|(index, answer, work)| {
                let checked = self.judge(cases[index], &work, answer?);
                progress();
                Ok((index, checked))
            });
            judged.collect::<anyhow::Result<BTreeMap<_, _>>>()
        });
        judged?.into_iter().map(|(index, checked)| self.confirm(cases[index], checked)).collect()
    }

    pub fn check(&self, case: &Case) -> anyhow::Result<Checked> {
        let work = case.work();
        self.confirm(case, self.judge(case, &work, self.answer(case, &work)?))
    }

    /// Judges each scene of a sequence as a case of its own. A crash or a hang is an error here.
    pub fn check_each(&self, scenes: &[Scene]) -> Result<Vec<Checked>, Mishap> {
        let pixels = self.backend.draw(scenes)?;
        let judge = |(scene, pixels): (&Scene, &[Pixel])| {
            let scenes = std::slice::from_ref(scene);
            scenes::judge(&Case::of_scenes("scene".into(), String::new(), scenes.into()), scenes, pixels, self)
        };
        Ok(scenes::split(scenes, &pixels).collect::<Vec<_>>().into_par_iter().map(judge).collect())
    }

    /// Why a scene can't be put to this backend.
    pub fn reason_to_skip(&self, scene: &Scene) -> Option<String> {
        let capabilities = &self.backend.device().capabilities;
        if self.setting.profile == Profile::Exact {
            Some("the exact profile is for single formulas, not for rasterised scenes".into())
        } else if capabilities.targets.is_empty() {
            Some("the backend draws no scenes".into())
        } else if let Some(missing) = scene.missing_capability(capabilities) {
            Some(format!("the device lacks {missing}"))
        } else if self.departures == Set::EMPTY {
            None
        } else {
            let rules = Expectation::new(scene, Setting { profile: Profile::Exact, ..self.setting }).rules();
            rules.iter().find_map(|rule| self.departure(rule))
        }
    }

    fn departure(&self, rule: Rule) -> Option<String> {
        self.departures.has(rule).then(|| format!("the backend departs from {} on purpose", rule.id))
    }

    fn answer(&self, case: &Case, work: &Work) -> anyhow::Result<Result<Answer, NoAnswer>> {
        let reason = self.departure(case.rule).or_else(|| match work {
            Work::Scenes(scenes) => scenes.iter().find_map(|scene| self.reason_to_skip(scene)),
            Work::Curves(curves) => {
                let (offered, name) = (&self.backend.device().formulas, curves[0].formula.kind().name());
                let what = if offered.is_empty() { "single formulas".into() } else { format!("the {name} formula") };
                offered.iter().all(|offered| offered != name).then(|| format!("the backend does not evaluate {what}"))
            }
        });
        if let Some(reason) = reason {
            return Ok(Err((Status::Skip, reason)));
        }
        let evaluate = |curve: &Curve| {
            Ok(self.backend.evaluate(&curve.formula, &curve.inputs)?.into_iter().map(f32::to_bits).collect())
        };
        let answer = match work {
            Work::Scenes(scenes) => self.backend.draw(scenes).map(Answer::Pixels),
            Work::Curves(curves) => curves.iter().map(evaluate).collect::<Result<_, _>>().map(Answer::Values),
        };
        survive(answer).with_context(|| format!("in case {}", case.name))
    }

    fn judge(&self, case: &Case, work: &Work, answer: Result<Answer, NoAnswer>) -> Checked {
        let answer = match answer {
            Ok(answer) => answer,
            Err((status, reason)) => return Checked::new(case, status, reason),
        };
        let mut checked = match (work, &answer) {
            (Work::Scenes(scenes), Answer::Pixels(pixels)) if case.rule.grade.is_settled() => {
                scenes::judge(case, scenes, pixels, self)
            }
            (Work::Scenes(scenes), Answer::Pixels(pixels)) => question::record(case, scenes, pixels, self.setting),
            (Work::Curves(curves), Answer::Values(values)) => curves::judge(case, curves, values, self.setting),
            _ => unreachable!("an answer is of the same kind as its work"),
        };
        match checked.row.status {
            Status::Skip => checked.row.detail = "every sample would accept anything".into(),
            Status::Fail => checked.answer_digest = answer.digest(),
            _ => {}
        }
        checked
    }

    /// Draws a failing case again, and then its worst scene alone.
    fn confirm(&self, case: &Case, mut checked: Checked) -> anyhow::Result<Checked> {
        if checked.row.status != Status::Fail {
            return Ok(checked);
        }
        let work = case.work();
        let change = match self.answer(case, &work)? {
            Ok(again) if again.digest() == checked.answer_digest => None,
            Ok(again) => (!is_same_failure(&checked.row, &self.judge(case, &work, Ok(again)).row))
                .then(|| "it failed, and gave another result when it was run again".into()),
            Err((_, reason)) => Some(format!("it failed, and gave no result when it was run again: {reason}")),
        };
        if let Some(change) = change {
            checked.blame(Diagnosis::default());
            (checked.row.status, checked.row.detail) = (Status::Flaky, change);
        } else if let Work::Scenes(scenes) = &work
            && scenes.len() > 1
            && let Ok(alone) = survive(self.check_each(&scenes[checked.failures[0].scene..][..1]))?
            && alone[0].row.status == Status::Pass
        {
            checked.row.detail = STALE_DETAIL.into();
            if checked.diagnosis.is_empty() {
                checked.is_stale = true;
                checked.blame(Diagnosis::of(Fault::StaleState));
            }
        }
        Ok(checked)
    }
}
