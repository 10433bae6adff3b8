//! Finds the scenes and the pixel that show a case's failure, for a C program.

use anyhow::Context;
use fogcheck_backends::Backend;
use fogcheck_cases::Case;
use fogcheck_oracle::{Expectation, Limitation, Outcome, Profile, Range, Scene, Setting};
use fogcheck_planner::Repro;
use fogcheck_reports::{Run, Setup, Status};
use fogcheck_runner::Runner;

use crate::check::check;
use crate::fuzz::shortest_sequence;
use crate::report::{rule_note, stored_setting};

/// What a run showed of a case.
#[derive(Default)]
pub struct Evidence {
    pub setting: Setting,
    adapter: Option<u32>,
    pub failure: Option<Failure>,
}

/// What to draw and where to look.
pub struct Failure {
    /// The pixel belongs to the last.
    scenes: Vec<Scene>,
    pixel: [u32; 2],
    /// A line for the program's comment.
    remark: Option<String>,
}

impl Failure {
    fn at_first_sample(scenes: &[Scene], remark: Option<String>) -> Self {
        let area = scenes[scenes.len() - 1].sample_area();
        Self { scenes: scenes.into(), pixel: [area.x, area.y], remark }
    }
}

impl Evidence {
    pub fn stored(case: &Case, run: &Run) -> anyhow::Result<Self> {
        Self::of_run(case, run, run.notes.stale.contains(&case.name))
    }

    /// Runs the case, and keeps as few of the scenes before the failing one as will do.
    pub fn live(case: &Case, backend: &dyn Backend, setup: Setup, profile: Profile) -> anyhow::Result<Self> {
        let runner = Runner::start(backend, profile)?;
        let run = check(&runner, setup, &[case], || ())?;
        let mut evidence = Self { setting: runner.setting, ..Self::of_run(case, &run, true)? };
        if let Some(failure) = evidence.failure.as_mut().filter(|_| !run.failures.is_empty()) {
            let last_fails = |scenes: &[Scene]| match runner.judge_each(scenes)? {
                Ok(judgements) => Ok(judgements[scenes.len() - 1].status == Status::Fail),
                Err(no_answer) => anyhow::bail!(no_answer.reason),
            };
            failure.scenes = shortest_sequence(&failure.scenes, last_fails)?.into();
        }
        Ok(evidence)
    }

    /// With `needs_earlier_scenes`, the failure begins where the run last reset every state.
    fn of_run(case: &Case, run: &Run, needs_earlier_scenes: bool) -> anyhow::Result<Self> {
        let Some(row) = run.row(&case.name).filter(|row| row.status != Status::Skip) else {
            return Ok(Self::default());
        };
        let scenes = case.scenes();
        let failure = if let Some(worst) = run.worst_samples(&case.name).first() {
            let pixel = [worst.x, worst.y];
            let is_sampled = |scene: &&Scene| scene.sample_area().pixels().any(|at| at == pixel);
            scenes.get(worst.scene).filter(is_sampled).context("the case has changed since that run: run it again")?;
            let part = case.parts().into_iter().rfind(|part| part.first_scene + part.repeated <= worst.scene);
            let first = if needs_earlier_scenes { part.map_or(0, |part| part.first_scene) } else { worst.scene };
            let remark = (!row.fault.is_empty()).then(|| format!("Faults that would give this result: {}", row.fault));
            Some(Failure { scenes: scenes[first..=worst.scene].into(), pixel, remark })
        } else {
            // A crash or a hang has no sample, and may come from any of the scenes.
            let remark = format!("The case ended in a {}, so all of its scenes are drawn.", row.status.name());
            matches!(row.status, Status::Crash | Status::Timeout)
                .then(|| Failure::at_first_sample(&scenes, Some(remark)))
        };
        let setting = if run.is_bare() { Setting::default() } else { stored_setting(&run.setup)? };
        Ok(Self { setting, adapter: run.setup.adapter, failure })
    }

    /// The program for the failure or, without one, for the case's first scene.
    pub fn to_c(&self, case: &Case) -> String {
        let first = Failure::at_first_sample(&case.scenes()[..1], None);
        let &Failure { ref scenes, pixel, ref remark } = self.failure.as_ref().unwrap_or(&first);
        let Case { name, description, rule, .. } = case;
        let mut comment = format!("fogcheck case {name}\n{description}\n");
        comment += &format!("Rule {} ({}): {}", rule.id, rule.grade.name(), rule_note(*rule).with_contrary());
        comment.extend(remark.iter().map(|remark| format!("\n{remark}")));

        let expectation = Expectation::new(&scenes[scenes.len() - 1], self.setting);
        let mut expected: Vec<_> = expectation.samples(pixel).collect();
        if !is_judged(case, &expectation, pixel) {
            expected.iter_mut().for_each(|sample| sample.accepted = [Range::ANYTHING; 4]);
            comment += "\nA run does not judge this pixel, so the program accepts any value.";
        }
        let adapter = self.adapter.unwrap_or(0);
        let software_vertex_processing = self.setting.limitations.has(Limitation::SoftwareVertexProcessing);
        Repro { comment: &comment, scenes, pixel, expected: &expected, adapter, software_vertex_processing }.to_c()
    }
}

/// Whether a run could fail the case for this pixel.
pub fn is_judged(case: &Case, expectation: &Expectation, at: [u32; 2]) -> bool {
    case.rule.grade.is_settled()
        && expectation.judge(at, expectation.sample(at).reference).outcome != Outcome::Undecided
}
