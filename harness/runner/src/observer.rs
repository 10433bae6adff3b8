//! Gets a backend's answers. A crash, a hang or a refusal costs one of them, and not the run.

use std::sync::{Arc, OnceLock};

use anyhow::Context;
use fogcheck_backends::{Backend, DriverError};
use fogcheck_cases::{Case, Curve, Work};
use fogcheck_exec::Hangs;
use fogcheck_oracle::{Pixel, Scene};
use fogcheck_reports::Status;

use crate::{Judgement, Remark};

/// Its clones may have other processes of the same driver, and share what they learn of its hangs.
#[derive(Clone)]
pub struct Observer<'a> {
    pub backend: &'a dyn Backend,
    /// Whether to draw even the like of what the driver has hung on.
    pub keeps_going: bool,
    hangs: Arc<Hangs>,
    /// Why the first case that was left out was not drawn.
    pub left_out: Arc<OnceLock<String>>,
}

/// What a backend gave for a case's work.
#[derive(PartialEq)]
pub enum Answer {
    /// With the reason of a refusal, the scenes that a driver may not refuse were drawn one by one, and the pixels of
    /// the others mean nothing.
    Pixels(Vec<Pixel>, Option<String>),
    /// For each curve, the bits of its values.
    Values(Vec<Vec<u32>>),
}

/// Why there is nothing to judge, and the status that this gives.
#[derive(Clone, PartialEq)]
pub struct NoAnswer {
    pub status: Status,
    pub reason: String,
}

impl NoAnswer {
    /// Keeps a crash or a hang for the case's row, and passes on what ends the run.
    pub(crate) fn survive<T>(result: Result<T, DriverError>) -> anyhow::Result<Result<T, Self>> {
        let (status, reason) = match result {
            Ok(value) => return Ok(Ok(value)),
            Err(DriverError::Fatal(error)) => return Err(error),
            Err(DriverError::Crash(reason) | DriverError::Refused(reason)) => (Status::Crash, reason),
            Err(DriverError::NotDrawn(reason)) => (Status::Skip, reason),
            Err(DriverError::Timeout(reason)) => (Status::Timeout, reason),
        };
        Ok(Err(Self { status, reason }))
    }
}

impl From<NoAnswer> for Judgement {
    fn from(NoAnswer { status, reason }: NoAnswer) -> Self {
        Self::new(status, Some(if status == Status::Info { Remark::Refused(reason) } else { Remark::NoAnswer(reason) }))
    }
}

impl<'a> Observer<'a> {
    pub fn new(backend: &'a dyn Backend) -> Self {
        Self { backend, keeps_going: false, hangs: Arc::default(), left_out: Arc::default() }
    }

    fn ask<T>(&self, scenes: &[Scene], call: impl FnOnce() -> Result<T, DriverError>) -> Result<T, DriverError> {
        // Only a process of its own can hang, and be stopped.
        if self.keeps_going || self.backend.is_parallel() { call() } else { self.hangs.guard(scenes, call) }
    }

    pub fn draw(&self, scenes: &[Scene]) -> Result<Vec<Pixel>, DriverError> {
        self.ask(scenes, || self.backend.draw(scenes))
    }

    /// As [`NoAnswer::survive`], for an answer without which the run is incomplete.
    pub fn require<T>(&self, result: Result<T, DriverError>) -> anyhow::Result<Result<T, NoAnswer>> {
        if let Err(DriverError::NotDrawn(reason)) = &result {
            _ = self.left_out.set(reason.clone());
        }
        NoAnswer::survive(result)
    }

    pub fn answer(&self, case: &Case, work: &Work) -> anyhow::Result<Result<Answer, NoAnswer>> {
        let evaluate = |curve: &Curve| {
            let values = self.ask(&[], || self.backend.evaluate(&curve.formula, &curve.inputs))?;
            Ok(values.into_iter().map(f32::to_bits).collect())
        };
        let (scenes, mut answer) = match work {
            Work::Scenes(scenes) => (&scenes[..], self.draw(scenes).map(|pixels| Answer::Pixels(pixels, None))),
            Work::Curves(curves) => {
                (&[][..], curves.iter().map(evaluate).collect::<Result<_, _>>().map(Answer::Values))
            }
        };
        if let Err(DriverError::Refused(reason)) = &answer {
            let refusable = scenes.iter().filter(|scene| scene.may_be_refused()).count();
            if !case.rule.grade.is_settled() || (refusable > 0 && refusable == scenes.len()) {
                return Ok(Err(NoAnswer { status: Status::Info, reason: reason.clone() }));
            } else if refusable > 0 {
                answer = self.draw_unrefusable(scenes).map(|pixels| Answer::Pixels(pixels, Some(reason.clone())));
            }
        }
        self.require(answer).with_context(|| format!("in case {}", case.name))
    }

    /// Draws alone each scene that a driver has to accept, so that one odd scene excuses no other.
    fn draw_unrefusable(&self, scenes: &[Scene]) -> Result<Vec<Pixel>, DriverError> {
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
}
