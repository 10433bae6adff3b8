//! One part of a case, from the request to a judgement that a second draw has confirmed.

use anyhow::ensure;
use fogcheck_backends::{Backend, Device};
use fogcheck_cases::{Part, Work};
use fogcheck_oracle::bounds::{RERUN_NOISE, RERUN_ONE_IN};
use fogcheck_oracle::{Pixel, Profile, Scene, Setting};
use fogcheck_protocol::pixels_by_scene;
use fogcheck_reports::Status;
use rayon::prelude::*;

use crate::calibration::calibrate;
use crate::observer::{Answer, Observer};
use crate::skips::Skips;
use crate::{Judgement, NoAnswer, Remark, curves, question, scenes};

#[derive(Clone)]
pub struct Runner<'a> {
    pub(crate) observer: Observer<'a>,
    /// Further processes of the same driver, which each take a share of a run.
    pub other_processes: &'a [Box<dyn Backend>],
    /// The profile, and the quirks that the driver was found to have.
    pub setting: Setting,
    pub skips: Skips<'a>,
}

/// A part of a case, as a backend took it.
pub(crate) struct Attempt<'a> {
    pub part: Part<'a>,
    pub work: Work<'a>,
    pub answer: Result<Answer, NoAnswer>,
}

fn is_same_failure(first: &Judgement, second: &Judgement) -> bool {
    let is_close = |a: f64, b: f64| a == b || (a - b).abs() <= RERUN_NOISE + a.min(b) / f64::from(RERUN_ONE_IN);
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
        let observer = Observer::new(backend);
        let setting = calibrate(&observer, Setting::new(profile, &device.capabilities))?;
        Ok(Self { observer, other_processes: &[], setting, skips: Skips::new(device, setting)? })
    }

    pub fn device(&self) -> &Device {
        self.observer.backend.device()
    }

    /// Sets whether to draw even the like of what the driver has hung on.
    pub fn keep_going(&mut self, keeps_going: bool) {
        self.observer.keeps_going = keeps_going;
    }

    /// Why some cases were not drawn although the device supports them. They are skips, and the run is incomplete.
    pub fn left_out(&self) -> Option<&str> {
        self.observer.left_out.get().map(String::as_str)
    }

    /// Draws a sequence once, and judges each of its scenes on its own.
    pub fn judge_each(&self, scenes: &[Scene]) -> anyhow::Result<Result<Vec<Judgement>, NoAnswer>> {
        Ok(self.observer.require(self.observer.draw(scenes))?.map(|pixels| {
            let drawn = Vec::from_iter(pixels_by_scene(scenes, &pixels));
            drawn.into_par_iter().map(|(scene, pixels)| self.judge_one(scene, pixels)).collect()
        }))
    }

    fn judge_one(&self, scene: &Scene, pixels: &[Pixel]) -> Judgement {
        scenes::judge(std::slice::from_ref(scene), 0, pixels, None, self.setting)
    }

    /// Draws alone a `scene` that failed after others. If it then passes, or fails only in a way that `is_known`, those
    /// others were to blame, and its `judgement` says so.
    pub fn look_for_stale_state(
        &self,
        scene: &Scene,
        judgement: &mut Judgement,
        is_known: impl Fn(&Judgement) -> bool,
    ) -> anyhow::Result<()> {
        if let Ok(pixels) = NoAnswer::survive(self.observer.draw(std::slice::from_ref(scene)))? {
            let alone = self.judge_one(scene, &pixels);
            if alone.status != Status::Fail || is_known(&alone) {
                judgement.remark = Some(Remark::StaleState);
            }
        }
        Ok(())
    }

    /// If an `earlier` part of the case got no answer, the case has none, and a driver need not hang on it again.
    pub(crate) fn attempt<'p>(&self, part: Part<'p>, earlier: Option<NoAnswer>) -> anyhow::Result<Attempt<'p>> {
        let work = part.work();
        let skip = self.skips.of_part(part, &work).map(|reason| NoAnswer { status: Status::Skip, reason });
        let answer = match skip.or(earlier) {
            Some(no_answer) => Err(no_answer),
            None => self.observer.answer(part.case, &work)?,
        };
        Ok(Attempt { part, work, answer })
    }

    pub(crate) fn judge(&self, Attempt { part, work, answer }: &Attempt) -> Judgement {
        match (work, answer) {
            (_, Err(no_answer)) => no_answer.clone().into(),
            (Work::Scenes(scenes), Ok(Answer::Pixels(pixels, refusal))) if part.case.rule.grade.is_settled() => {
                scenes::judge(scenes, part.repeated, pixels, refusal.as_deref(), self.setting)
            }
            (Work::Scenes(scenes), Ok(Answer::Pixels(pixels, _))) => {
                question::record(*part, scenes, pixels, self.setting)
            }
            (Work::Curves(curves), Ok(Answer::Values(values))) => curves::judge(curves, values, self.setting.profile),
            _ => unreachable!("an answer is of the same kind as its work"),
        }
    }

    /// Draws a failing part again, and then its worst scene alone.
    pub(crate) fn confirm(&self, first: Attempt, mut judgement: Judgement) -> anyhow::Result<Judgement> {
        if judgement.status != Status::Fail {
            return Ok(judgement);
        }
        let again = Attempt { answer: self.observer.answer(first.part.case, &first.work)?, ..first };
        let change = match &again.answer {
            Err(NoAnswer { status: Status::Skip, .. }) => None,
            Err(NoAnswer { reason, .. }) => Some(Remark::NotRepeated(reason.clone())),
            answer if *answer == first.answer || is_same_failure(&judgement, &self.judge(&again)) => None,
            _ => Some(Remark::Changed),
        };
        if change.is_some() {
            (judgement.status, judgement.remark) = (Status::Flaky, change);
        } else if let Work::Scenes(scenes) = &again.work
            && scenes.len() > 1
        {
            self.look_for_stale_state(&scenes[judgement.failures[0].scene], &mut judgement, |_| false)?;
        }
        Ok(judgement)
    }
}
