//! Takes each batch of random scenes through the runner and the diagnosis.

use std::slice;

use anyhow::Result;
use fogcheck_backends::software::{Fault, Faults};
use fogcheck_cases::{Case, lay_out, random, suite};
use fogcheck_diagnosis::suspects_of;
use fogcheck_oracle::{Expectation, Feature, Member, Rule, Scene};
use fogcheck_reports::{Setup, Status};
use fogcheck_runner::{Judgement, Runner};
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use proptest::tuple::TupleValueTree;
use rayon::prelude::*;

use super::causes::{Cause, Causes, Sequence};
use crate::check::check;

const BATCH: u32 = 256;
/// So many scenes in a row share the states that cost a driver a new shader.
const SCENES_ALIKE: u32 = 32;
/// Few scenes come under these, so they say more of an unexplained failure than its source of fog does.
const RARE_RULES: [Rule; 6] =
    [Rule::Tweening, Rule::MultiplyTransform, Rule::Reset, Rule::LightIndex, Rule::DepthRange, Rule::Shader];

pub struct Fuzzer<'a> {
    pub runner: Runner<'a>,
    pub seed: u64,
    pub count: u32,
    /// The faults that the suite finds in the driver, once a scene has failed. One scene fits many others by chance.
    pub known_faults: Option<Faults>,
}

/// Scenes at their places, with their numbers.
pub(super) struct Batch {
    pub numbers: Vec<u32>,
    pub scenes: Vec<Scene>,
    skip_reasons: Vec<String>,
}

impl Fuzzer<'_> {
    /// Calls `progress` with the number of scenes in each finished batch.
    pub fn run(&mut self, progress: impl Fn(u64)) -> Result<Causes> {
        let mut found = Causes::default();
        for first in (0..self.count).step_by(BATCH as usize) {
            let Batch { numbers, scenes, skip_reasons } = self.batch(first);
            let mut sequences = Vec::new();
            let judgements = self.judge_by_halves(&scenes, &mut sequences)?;
            if self.known_faults.is_none() && judgements.iter().any(|judgement| judgement.status == Status::Fail) {
                let run = check(&self.runner, Setup::default(), &Vec::from_iter(&suite()), || ())?;
                let failing = run.findings.iter().filter(|finding| finding.kind.is_some());
                let names: Vec<_> = failing.filter_map(|finding| finding.faults.first()).collect();
                let is_found = |fault: &Fault| names.iter().any(|name| *name == fault.name);
                self.known_faults = Some(Fault::ALL.iter().copied().filter(is_found).collect());
            }
            for (index, (judgement, causes)) in self.diagnose(&scenes, judgements)?.into_iter().enumerate() {
                found.has_judged_fog_or_light |= judgement.status != Status::Skip && scenes[index].has_fog_or_light();
                found.add(numbers[index], &judgement, &causes);
            }
            for sequence in sequences {
                found.sequences.entry(sequence.status).or_insert((0, sequence)).0 += 1;
            }
            progress((scenes.len() + skip_reasons.len()) as u64);
            for reason in skip_reasons {
                *found.statuses.entry(Status::Skip).or_default() += 1;
                found.skip_reason = reason;
            }
        }
        Ok(found)
    }

    /// The batch that holds scene `number`.
    pub(super) fn batch(&self, number: u32) -> Batch {
        let first = number / BATCH * BATCH;
        let numbered = |number| (number, self.current_scene(&choices(self.seed, number)));
        let mut all: Vec<_> =
            (first..self.count.min(first.saturating_add(BATCH))).into_par_iter().map(numbered).collect();
        let mut skip_reasons = Vec::new();
        all.retain(|(_, scene)| self.runner.skips.of_scene(scene).map(|reason| skip_reasons.push(reason)).is_none());
        // Scenes of one format share a readback.
        all.sort_by_key(|(_, scene)| scene.state.target);
        let (numbers, mut scenes): (Vec<_>, Vec<_>) = all.into_iter().unzip();
        lay_out(&mut scenes);
        Batch { numbers, scenes, skip_reasons }
    }

    /// A backend that takes no routes gets the scene without one, which has the same pixels.
    pub(super) fn current_scene(&self, choices: &impl ValueTree<Value = (Vec<u16>, Vec<u16>)>) -> Scene {
        let (states, values) = choices.current();
        let mut scene = random::scene(states, values);
        if !self.runner.device().capabilities.features.contains(&Feature::Routes) {
            scene.route = scene.route.iter().filter(|path| path.is_known_to_all()).collect();
        }
        scene
    }

    /// Draws `scenes`, and gives the last one's judgement and causes.
    pub(super) fn check_last(&self, scenes: &[Scene]) -> Result<(Judgement, Vec<Cause>)> {
        let judgements = self.judge_by_halves(scenes, &mut Vec::new())?;
        Ok(self.diagnose(scenes, judgements)?.remove(scenes.len() - 1))
    }

    /// A batch that crashes or hangs is halved until the scene at fault stands alone, or neither half does it.
    fn judge_by_halves(&self, scenes: &[Scene], sequences: &mut Vec<Sequence>) -> Result<Vec<Judgement>> {
        if scenes.is_empty() {
            return Ok(Vec::new());
        }
        let (status, reason) = match self.runner.judge_each(scenes)? {
            Ok(judgements) => return Ok(judgements),
            Err(no_answer) if scenes.len() == 1 => return Ok(vec![no_answer.into()]),
            Err(no_answer) => (no_answer.status, no_answer.reason),
        };
        let ((first, second), earlier) = (scenes.split_at(scenes.len() / 2), sequences.len());
        let mut judgements = self.judge_by_halves(first, sequences)?;
        judgements.extend(self.judge_by_halves(second, sequences)?);
        let did_it_again = judgements.iter().any(|judgement| judgement.status == status)
            || sequences[earlier..].iter().any(|sequence| sequence.status == status);
        if status.is_failure() && !did_it_again {
            sequences.push(Sequence { scenes: scenes.into(), status, reason });
        }
        Ok(judgements)
    }

    /// A scene whose failure is unexplained is drawn alone, to see whether the scenes before it were to blame.
    fn diagnose(&self, scenes: &[Scene], judgements: Vec<Judgement>) -> Result<Vec<(Judgement, Vec<Cause>)>> {
        let with_causes = |(scene, judgement)| (self.causes(scene, &judgement), judgement);
        let diagnosed: Vec<_> = scenes.par_iter().zip(judgements).map(with_causes).collect();
        let mut results = Vec::new();
        for (scene, (mut causes, mut judgement)) in scenes.iter().zip(diagnosed) {
            let is_unexplained = |causes: &[Cause]| matches!(causes, [Cause::Unexplained(_)]);
            if is_unexplained(&causes) && !results.is_empty() {
                let is_known = |alone: &Judgement| !is_unexplained(&self.causes(scene, alone));
                self.runner.look_for_stale_state(scene, &mut judgement, is_known)?;
                causes = self.causes(scene, &judgement);
            }
            results.push((judgement, causes));
        }
        Ok(results)
    }

    /// What a scene's failure is put down to; nothing if it did not fail.
    fn causes(&self, scene: &Scene, judgement: &Judgement) -> Vec<Cause> {
        if judgement.status != Status::Fail {
            return Vec::from_iter(judgement.status.is_failure().then_some(Cause::NoAnswer(judgement.status)));
        }
        let suspects = suspects_of(slice::from_ref(scene), judgement, self.runner.setting, self.known_faults);
        if suspects.is_empty() {
            return vec![Cause::Unexplained(self.rule_of(scene))];
        }
        suspects.faults().map(Cause::Fault).collect()
    }

    fn rule_of(&self, scene: &Scene) -> Rule {
        let rules = Expectation::new(scene, self.runner.setting).rules();
        let rare = RARE_RULES.into_iter().find(|&rule| rules.has(rule));
        rare.unwrap_or_else(|| Case::of_scenes(String::new(), String::new(), vec![scene.clone()]).rule)
    }
}

/// The choices that make a scene, which proptest can shrink. Scene N of a seed is always the same.
pub fn choices(seed: u64, number: u32) -> impl ValueTree<Value = (Vec<u16>, Vec<u16>)> {
    let choose = |strategy: &dyn Strategy<Value = Vec<u16>, Tree = _>, stream: u8, number: u32| {
        let mut key = [stream; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        key[8..12].copy_from_slice(&number.to_le_bytes());
        let mut source = TestRunner::new_with_rng(Config::default(), TestRng::from_seed(RngAlgorithm::ChaCha, &key));
        strategy.new_tree(&mut source).expect("no list of choices is rejected")
    };
    let [states, values] = random::choices();
    TupleValueTree::new((choose(&states, 0, number / SCENES_ALIKE), choose(&values, 1, number)))
}
