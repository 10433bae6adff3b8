//! Draws seeded random scenes in batches. Scene number N of a seed is always the same, so none need be stored.

mod shrink;

use std::collections::BTreeMap;

use fogcheck_cases::{Case, lay_out, random};
use fogcheck_oracle::Scene;
use fogcheck_reports::Status;
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use proptest::tuple::TupleValueTree;
use rayon::prelude::*;

use crate::backend::Mishap;
use crate::runner::{Checked, Runner};

const BATCH: u32 = 256;
/// So many scenes in a row share the states that cost a driver a new shader.
const SCENES_ALIKE: u32 = 32;
/// So many passing scenes are kept, to refute wrong diagnoses, and so many failing ones. All are counted.
const PASSES_KEPT: u64 = 4096;
const FAILURES_KEPT: u64 = 100_000;

pub struct Fuzzer<'a> {
    pub runner: &'a Runner<'a>,
    pub seed: u64,
    pub count: u32,
}

/// The scenes that were kept, each as a case named by its number, and the statuses of all.
#[derive(Default)]
pub struct Tally {
    pub cases: Vec<Case>,
    pub checked: Vec<Checked>,
    pub counts: BTreeMap<Status, u64>,
    pub skip_reason: Option<String>,
}

/// Scenes at their places, with their numbers.
struct Batch {
    numbers: Vec<u32>,
    scenes: Vec<Scene>,
    skip_reasons: Vec<String>,
}

/// The choices that make a scene, which proptest can shrink.
fn choices(seed: u64, number: u32) -> impl ValueTree<Value = (Vec<u16>, Vec<u16>)> {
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

fn current_scene(choices: &impl ValueTree<Value = (Vec<u16>, Vec<u16>)>) -> Scene {
    let (states, values) = choices.current();
    random::scene(states, values)
}

impl Fuzzer<'_> {
    /// Calls `progress` with the number of scenes in each finished batch.
    pub fn run(&self, progress: impl Fn(u64)) -> anyhow::Result<Tally> {
        let mut tally = Tally::default();
        for first in (0..self.count).step_by(BATCH as usize) {
            let Batch { numbers, scenes, mut skip_reasons } = self.batch(first);
            progress((scenes.len() + skip_reasons.len()) as u64);
            if !skip_reasons.is_empty() {
                *tally.counts.entry(Status::Skip).or_default() += skip_reasons.len() as u64;
                tally.skip_reason = skip_reasons.pop();
            }
            let mut results: Vec<_> = numbers.into_iter().zip(self.check(&scenes)?).zip(scenes).collect();
            results.sort_by_key(|&((number, _), _)| number);
            for ((number, checked), scene) in results {
                tally.add(number, scene, checked);
            }
        }
        Ok(tally)
    }

    /// The batch that holds scene `number`.
    fn batch(&self, number: u32) -> Batch {
        let first = number / BATCH * BATCH;
        let numbered = |number| (number, current_scene(&choices(self.seed, number)));
        let mut all: Vec<_> =
            (first..self.count.min(first.saturating_add(BATCH))).into_par_iter().map(numbered).collect();
        let mut skip_reasons = Vec::new();
        all.retain(|(_, scene)| self.runner.reason_to_skip(scene).map(|reason| skip_reasons.push(reason)).is_none());
        // Scenes of one format share a readback.
        all.sort_by_key(|(_, scene)| scene.target);
        let (numbers, mut scenes): (Vec<_>, Vec<_>) = all.into_iter().unzip();
        lay_out(&mut scenes);
        Batch { numbers, scenes, skip_reasons }
    }

    /// A batch that crashes or hangs is halved until the scene at fault stands alone.
    fn check(&self, scenes: &[Scene]) -> anyhow::Result<Vec<Checked>> {
        if scenes.is_empty() {
            return Ok(Vec::new());
        }
        let (status, reason) = match self.runner.check_each(scenes) {
            Ok(checked) => return Ok(checked),
            Err(Mishap::Crash(reason)) => (Status::Crash, reason),
            Err(Mishap::Timeout(reason)) => (Status::Timeout, reason),
            Err(Mishap::Fatal(error)) => return Err(error),
        };
        let mut checked = Vec::new();
        if scenes.len() > 1 {
            let (first, second) = scenes.split_at(scenes.len() / 2);
            checked.extend(self.check(first)?.into_iter().chain(self.check(second)?));
        }
        // If neither half does it, the sequence did, and its last scene stands for it.
        if !checked.iter().any(|checked| checked.row.status == status) {
            checked.truncate(scenes.len() - 1);
            checked.push(Checked::new(&Case::of_scenes(String::new(), String::new(), scenes.into()), status, reason));
        }
        Ok(checked)
    }
}

impl Tally {
    fn add(&mut self, number: u32, scene: Scene, mut checked: Checked) {
        let status = checked.row.status;
        let count = self.counts.entry(status).or_default();
        *count += 1;
        if status != Status::Skip && *count <= if status.is_failure() { FAILURES_KEPT } else { PASSES_KEPT } {
            // Zeros in front keep the names in order.
            checked.row.case = format!("{number:010}");
            (checked.picture, checked.failures) = (None, Vec::new());
            let case = Case::of_scenes(checked.row.case.clone(), String::new(), vec![scene]);
            // One scene fits many faults by chance, so their rules say little.
            checked.row.rule = case.rule.id.into();
            self.cases.push(case);
            self.checked.push(checked);
        }
    }
}
