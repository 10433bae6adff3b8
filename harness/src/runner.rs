//! Puts cases to a backend and judges its answers. A case's row depends on that case alone.

mod calibration;
mod checked;
mod curves;
mod describe;
mod parts;
mod question;
mod results;
mod scenes;
mod schedule;
mod substance;

use std::sync::{Arc, Mutex, OnceLock};

use anyhow::{Context, ensure};
pub use calibration::{CALIBRATION_PREFIX, calibration_requests};
pub use checked::Checked;
use checked::FAILURES_KEPT;
pub use describe::{CHANNELS, inputs as describe_inputs};
use fogcheck_cases::{Case, Curve, Part, Work};
use fogcheck_exec::Hangs;
use fogcheck_oracle::{Expectation, FormulaKind, Member, Pixel, Profile, Rule, Scene, Set, Setting};
use fogcheck_protocol::pixels_by_scene;
use fogcheck_reports::{Row, Run, Setup, Status};
use rayon::prelude::*;
pub use results::{rule_note, stored_setting, variants};

use crate::backend::software::{Fault, Faults};
use crate::backend::{Backend, Mishap};
use crate::diagnosis::{Diagnosis, is_rejected};

/// The `detail` of a row whose failure needs the scenes before it.
pub const STALE_DETAIL: &str = "the worst scene is right when it is drawn alone, so state is stale";

#[derive(Clone)]
pub struct Runner<'a> {
    backend: &'a dyn Backend,
    /// Further processes of the same driver, which each take a share of a run.
    pub twins: &'a [Box<dyn Backend>],
    /// The profile, and the quirks that the driver was found to have.
    pub setting: Setting,
    /// The driver's faults, where they are known. A failure is then put down to those or to nothing.
    pub known_faults: Option<Faults>,
    /// Whether to draw even the like of what the driver has hung on.
    pub keeps_going: bool,
    departures: Set<Rule>,
    /// Shared with the twins.
    hangs: Arc<Mutex<Hangs>>,
    /// Why the first case that was left out was not drawn.
    left_out: Arc<OnceLock<String>>,
}

/// What a backend gave for a case's work.
#[derive(PartialEq)]
enum Answer {
    Pixels(Vec<Pixel>),
    /// The driver refused the scenes for this reason. Those that it may not refuse were then drawn one by one, and the
    /// pixels of the others mean nothing.
    PartlyRefused(Vec<Pixel>, String),
    /// For each curve, the bits of its values.
    Values(Vec<Vec<u32>>),
}

/// A part of a case, as a backend took it.
struct Attempt<'a> {
    part: Part<'a>,
    work: Work<'a>,
    answer: Result<Answer, NoAnswer>,
}

/// Why a case has no answer to judge: its status, and the reason.
type NoAnswer = (Status, String);

/// Keeps a crash or a hang for the case's row, and passes on what ends the run.
pub(crate) fn survive<T>(result: Result<T, Mishap>) -> anyhow::Result<Result<T, NoAnswer>> {
    match result {
        Ok(value) => Ok(Ok(value)),
        Err(Mishap::Crash(reason) | Mishap::Refused(reason)) => Ok(Err((Status::Crash, reason))),
        Err(Mishap::NotDrawn(reason)) => Ok(Err((Status::Skip, reason))),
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
        let mut runner = Self {
            backend,
            twins: &[],
            setting: Setting::new(profile, &device.capabilities),
            known_faults: None,
            keeps_going: false,
            departures,
            hangs: Arc::default(),
            left_out: Arc::default(),
        };
        runner.setting = calibration::calibrate(&runner)?;
        Ok(runner)
    }

    /// Why some cases were not drawn although the device supports them. Their rows are skips, and the run is incomplete.
    pub fn left_out(&self) -> Option<&str> {
        self.left_out.get().map(String::as_str)
    }

    fn note_left_out(&self, mishap: &Mishap) {
        if let Mishap::NotDrawn(reason) = mishap {
            _ = self.left_out.set(reason.clone());
        }
    }

    /// Makes a call on the backend that draws `scenes`, unless it is likely to hang.
    fn ask<T>(&self, scenes: &[Scene], call: impl FnOnce() -> Result<T, Mishap>) -> Result<T, Mishap> {
        // Only a process of its own can hang, and be stopped.
        if self.keeps_going || self.backend.is_parallel() {
            return call();
        }
        let hangs = || self.hangs.lock().expect("no holder panics");
        if let Some(reason) = hangs().reason_to_leave_out(scenes) {
            return Err(Mishap::NotDrawn(reason));
        }
        let answer = call();
        match answer {
            Ok(_) => hangs().note_answer(scenes),
            Err(Mishap::Timeout(_)) => hangs().note_hang(scenes),
            Err(_) => {}
        }
        answer
    }

    fn draw(&self, scenes: &[Scene]) -> Result<Vec<Pixel>, Mishap> {
        self.ask(scenes, || self.backend.draw(scenes))
    }

    /// Checks each case, and calls `progress` after each of its parts. `setup` says how the run was started.
    pub fn run(&self, setup: Setup, cases: &[&Case], progress: impl Fn() + Sync) -> anyhow::Result<Run> {
        Ok(results::gather(setup, self.backend.device(), self.setting, cases, self.check_all(cases, &progress)?))
    }

    pub fn check(&self, case: &Case) -> anyhow::Result<Checked> {
        Ok(self.check_all(&[case], &|| ())?.remove(0))
    }

    /// Judges each scene of a sequence as a case of its own. A crash or a hang is an error here.
    pub fn check_each(&self, scenes: &[Scene]) -> Result<Vec<Checked>, Mishap> {
        let pixels = self.draw(scenes).inspect_err(|mishap| self.note_left_out(mishap))?;
        let judge = |(scene, pixels): (&Scene, &[Pixel])| {
            let scenes = std::slice::from_ref(scene);
            scenes::judge(
                Case::of_scenes("scene".into(), String::new(), scenes.into()).parts()[0],
                scenes,
                pixels,
                None,
                self,
            )
        };
        Ok(pixels_by_scene(scenes, &pixels).collect::<Vec<_>>().into_par_iter().map(judge).collect())
    }

    /// Why these scenes can't be put to this backend, or would show nothing of it.
    pub fn reason_to_skip(&self, scenes: &[Scene]) -> Option<String> {
        scenes.iter().find_map(|scene| self.obstacle(scene)).or_else(|| self.misses_users_code(scenes))
    }

    /// With a user's functions in fogcheck's own pipeline, a scene that calls none of them would test only fogcheck.
    fn misses_users_code(&self, scenes: &[Scene]) -> Option<String> {
        let names = &self.backend.device().under_test;
        let is_called =
            |name: &String| FormulaKind::named(name).is_some_and(|kind| scenes.iter().any(|it| it.uses(kind)));
        let misses = !names.is_empty() && !names.iter().any(is_called);
        misses.then(|| format!("it calls none of your code, which has only these formulas: {}", names.join(", ")))
    }

    fn obstacle(&self, scene: &Scene) -> Option<String> {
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

    fn reason_to_skip_work(&self, part: Part, work: &Work) -> Option<String> {
        self.departure(part.case.rule).or_else(|| match work {
            // Another part of the case may call the user's code.
            Work::Scenes(scenes) if !part.is_whole() => scenes
                .iter()
                .find_map(|scene| self.obstacle(scene))
                .or_else(|| self.misses_users_code(&part.case.scenes())),
            Work::Scenes(scenes) => self.reason_to_skip(scenes),
            Work::Curves(curves) => {
                let (offered, name) = (&self.backend.device().formulas, curves[0].formula.kind().name());
                let what = if offered.is_empty() { "single formulas".into() } else { format!("the {name} formula") };
                offered.iter().all(|offered| offered != name).then(|| format!("the backend does not evaluate {what}"))
            }
        })
    }

    fn answer(&self, case: &Case, work: &Work) -> anyhow::Result<Result<Answer, NoAnswer>> {
        let evaluate = |curve: &Curve| {
            let values = self.ask(&[], || self.backend.evaluate(&curve.formula, &curve.inputs))?;
            Ok(values.into_iter().map(f32::to_bits).collect())
        };
        let mut answer = match work {
            Work::Scenes(scenes) => self.draw(scenes).map(Answer::Pixels),
            Work::Curves(curves) => curves.iter().map(evaluate).collect::<Result<_, _>>().map(Answer::Values),
        };
        if let Err(Mishap::Refused(reason)) = &answer {
            let scenes: &[Scene] = if let Work::Scenes(scenes) = work { scenes } else { &[] };
            let refusable = scenes.iter().filter(|scene| scene.may_be_refused()).count();
            if !case.rule.grade.is_settled() || (refusable > 0 && refusable == scenes.len()) {
                return Ok(Err((Status::Info, format!("seen: a refusal: {reason}"))));
            } else if refusable > 0 {
                answer = self.draw_unrefusable(scenes).map(|pixels| Answer::PartlyRefused(pixels, reason.clone()));
            }
        }
        survive(answer.inspect_err(|mishap| self.note_left_out(mishap)))
            .with_context(|| format!("in case {}", case.name))
    }

    /// Draws alone each scene that a driver has to accept, so that one odd scene excuses no other.
    fn draw_unrefusable(&self, scenes: &[Scene]) -> Result<Vec<Pixel>, Mishap> {
        let mut pixels = Vec::new();
        for scene in scenes {
            if scene.may_be_refused() {
                pixels.extend(scene.sample_area().pixels().map(|_| scene.state.target.background()));
            } else {
                pixels.extend(self.draw(std::slice::from_ref(scene))?);
            }
        }
        Ok(pixels)
    }

    /// If an `earlier` part of the case got no answer, the case has none, and a driver need not hang on it again.
    fn attempt<'p>(&self, part: Part<'p>, earlier: Option<NoAnswer>) -> anyhow::Result<Attempt<'p>> {
        let work = part.work();
        let skip = self.reason_to_skip_work(part, &work).map(|reason| (Status::Skip, reason));
        let answer = match skip.or(earlier) {
            Some(no_answer) => Err(no_answer),
            None => self.answer(part.case, &work)?,
        };
        Ok(Attempt { part, work, answer })
    }

    fn judge(&self, Attempt { part, work, answer }: &Attempt) -> Checked {
        let case = part.case;
        match (work, answer) {
            (_, Err((status, reason))) => Checked::new(case, *status, reason.clone()),
            (Work::Scenes(scenes), Ok(Answer::Pixels(pixels))) if case.rule.grade.is_settled() => {
                scenes::judge(*part, scenes, pixels, None, self)
            }
            (Work::Scenes(scenes), Ok(Answer::PartlyRefused(pixels, reason))) => {
                scenes::judge(*part, scenes, pixels, Some(reason), self)
            }
            (Work::Scenes(scenes), Ok(Answer::Pixels(pixels))) => question::record(*part, scenes, pixels, self.setting),
            (Work::Curves(curves), Ok(Answer::Values(values))) => curves::judge(case, curves, values, self.setting),
            _ => unreachable!("an answer is of the same kind as its work"),
        }
    }

    /// Draws a failing part again, and then its worst scene alone.
    fn confirm(&self, first: Attempt, mut checked: Checked) -> anyhow::Result<Checked> {
        if checked.row.status != Status::Fail {
            return Ok(checked);
        }
        let again = Attempt { answer: self.answer(first.part.case, &first.work)?, ..first };
        let change = match &again.answer {
            Err((Status::Skip, _)) => None,
            Err((_, reason)) => Some(format!("it failed, and gave no result when it was run again: {reason}")),
            answer if *answer == first.answer || is_same_failure(&checked.row, &self.judge(&again).row) => None,
            _ => Some("it failed, and gave another result when it was run again".into()),
        };
        if let Some(change) = change {
            checked.blame(Diagnosis::default());
            (checked.row.status, checked.row.detail) = (Status::Flaky, change);
        } else if let Work::Scenes(scenes) = &again.work
            && scenes.len() > 1
            && self.is_right_alone(&scenes[checked.failures[0].scene])?
        {
            checked.row.detail = STALE_DETAIL.into();
            if checked.diagnosis.is_empty() {
                checked.is_stale = true;
                checked.blame(Diagnosis::of(Fault::StaleState));
            }
        }
        checked.failures.iter_mut().for_each(|failure| failure.scene += again.part.first_scene);
        Ok(checked)
    }

    fn is_right_alone(&self, scene: &Scene) -> anyhow::Result<bool> {
        let Ok(pixels) = survive(self.draw(std::slice::from_ref(scene)))? else { return Ok(false) };
        let expectation = Expectation::new(scene, self.setting);
        Ok(!scene.sample_area().pixels().zip(pixels).any(|(at, pixel)| is_rejected(&expectation, at, pixel)))
    }
}
