//! Draws seeded random scenes in batches. Scene number N of a seed is always the same, so none need be stored.

mod shrink;

use std::collections::BTreeMap;

use fogcheck_cases::{Case, lay_out, random, suite};
use fogcheck_oracle::{Member, Rule, Scene};
use fogcheck_reports::{Setup, Status, findings};
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use proptest::tuple::TupleValueTree;
use rayon::prelude::*;
pub use shrink::shortest_sequence;

use crate::backend::software::{Fault, Faults};
use crate::diagnosis::Diagnosis;
use crate::runner::{Checked, Runner, survive};

const BATCH: u32 = 256;
/// So many scenes in a row share the states that cost a driver a new shader.
const SCENES_ALIKE: u32 = 32;

pub struct Fuzzer<'a> {
    pub runner: Runner<'a>,
    pub seed: u64,
    pub count: u32,
}

#[derive(Default)]
pub struct Tally {
    pub statuses: BTreeMap<Status, u64>,
    pub causes: BTreeMap<Cause, Group>,
    /// For crashes and for hangs that no single scene causes: how many there were, and the first.
    pub sequences: BTreeMap<Status, (u64, Sequence)>,
    /// Why a scene was skipped, if one was.
    pub skip_reason: String,
    /// Whether a scene with fog or a light was judged.
    pub has_substance: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    Mishap(Status),
    /// With the rule that the scene is about.
    Unexplained(Rule),
    Fault(Fault),
}

/// The scenes that fail for one cause.
pub struct Group {
    pub scenes: u64,
    /// The number of the first of them that has the fewest other causes, and its row's detail.
    pub example: u32,
    pub detail: String,
    example_causes: usize,
}

/// Scenes that crashed or hung the driver when they were drawn together, although neither half of them did.
pub struct Sequence {
    pub scenes: Vec<Scene>,
    status: Status,
    pub detail: String,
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
    pub fn run(&mut self, progress: impl Fn(u64)) -> anyhow::Result<Tally> {
        let mut tally = Tally::default();
        let mut knows_faults = false;
        self.runner.known_faults = Some(Faults::EMPTY);
        for first in (0..self.count).step_by(BATCH as usize) {
            let Batch { numbers, scenes, skip_reasons } = self.batch(first);
            let mut sequences = Vec::new();
            let mut checked = self.check_by_halves(&scenes, &mut sequences)?;
            if !knows_faults && checked.iter().any(|checked| checked.row.status == Status::Fail) {
                self.learn_faults()?;
                knows_faults = true;
                checked = self.check(&scenes)?;
            }
            for sequence in sequences {
                tally.sequences.entry(sequence.status).or_insert((0, sequence)).0 += 1;
            }
            progress((scenes.len() + skip_reasons.len()) as u64);
            for reason in skip_reasons {
                *tally.statuses.entry(Status::Skip).or_default() += 1;
                tally.skip_reason = reason;
            }
            for ((number, scene), checked) in numbers.into_iter().zip(&scenes).zip(checked) {
                tally.has_substance |= checked.row.status != Status::Skip && scene.has_fog_or_light();
                tally.add(number, checked);
            }
        }
        Ok(tally)
    }

    /// One random scene fits many faults by chance, so the suite has to say which ones the driver has.
    fn learn_faults(&mut self) -> anyhow::Result<()> {
        self.runner.known_faults = None;
        let suite = suite();
        let run = self.runner.run(Setup::default(), &Vec::from_iter(&suite), || ())?;
        let found: Vec<_> = findings(&run).diagnosed.iter().map(|finding| finding.faults[0]).collect();
        self.runner.known_faults =
            Some(Fault::ALL.iter().copied().filter(|fault| found.contains(&fault.name)).collect());
        Ok(())
    }

    /// The batch that holds scene `number`.
    fn batch(&self, number: u32) -> Batch {
        let first = number / BATCH * BATCH;
        let numbered = |number| (number, current_scene(&choices(self.seed, number)));
        let mut all: Vec<_> =
            (first..self.count.min(first.saturating_add(BATCH))).into_par_iter().map(numbered).collect();
        let mut skip_reasons = Vec::new();
        all.retain(|(_, scene)| {
            self.runner.reason_to_skip(std::slice::from_ref(scene)).map(|reason| skip_reasons.push(reason)).is_none()
        });
        // Scenes of one format share a readback.
        all.sort_by_key(|(_, scene)| scene.state.target);
        let (numbers, mut scenes): (Vec<_>, Vec<_>) = all.into_iter().unzip();
        lay_out(&mut scenes);
        Batch { numbers, scenes, skip_reasons }
    }

    /// Draws each scene with an unexplained failure alone. If that has no such failure, the scenes before it were to blame.
    fn with_stale_state_named(&self, scenes: &[Scene], mut checked: Vec<Checked>) -> anyhow::Result<Vec<Checked>> {
        let is_unexplained = |checked: &Checked| checked.row.status == Status::Fail && checked.diagnosis.is_empty();
        for (scene, checked) in scenes.iter().zip(&mut checked).skip(1) {
            if is_unexplained(checked) && !self.check(std::slice::from_ref(scene))?.iter().any(is_unexplained) {
                checked.diagnosis = Diagnosis::of(Fault::StaleState);
            }
        }
        Ok(checked)
    }

    /// Each scene's own verdict.
    fn check(&self, scenes: &[Scene]) -> anyhow::Result<Vec<Checked>> {
        self.check_by_halves(scenes, &mut Vec::new())
    }

    /// A batch that crashes or hangs is halved until the scene at fault stands alone, or neither half does it.
    fn check_by_halves(&self, scenes: &[Scene], sequences: &mut Vec<Sequence>) -> anyhow::Result<Vec<Checked>> {
        if scenes.is_empty() {
            return Ok(Vec::new());
        }
        let (status, reason) = match survive(self.runner.check_each(scenes))? {
            Ok(checked) => return self.with_stale_state_named(scenes, checked),
            Err(mishap) => mishap,
        };
        if scenes.len() == 1 {
            let case = Case::of_scenes(String::new(), String::new(), scenes.into());
            return Ok(vec![Checked::new(&case, status, reason)]);
        }
        let ((first, second), earlier) = (scenes.split_at(scenes.len() / 2), sequences.len());
        let mut checked = self.check_by_halves(first, sequences)?;
        checked.extend(self.check_by_halves(second, sequences)?);
        let did_it_again = checked.iter().any(|checked| checked.row.status == status)
            || sequences[earlier..].iter().any(|sequence| sequence.status == status);
        if status.is_failure() && !did_it_again {
            sequences.push(Sequence { scenes: scenes.into(), status, detail: reason });
        }
        Ok(checked)
    }
}

/// What a scene's failure is put down to; nothing if it did not fail.
fn causes(checked: &Checked) -> Vec<Cause> {
    match checked.row.status {
        Status::Fail if checked.diagnosis.is_empty() => vec![Cause::Unexplained(checked.rule)],
        Status::Fail => checked.diagnosis.faults().map(Cause::Fault).collect(),
        status => Vec::from_iter(status.is_failure().then_some(Cause::Mishap(status))),
    }
}

impl Tally {
    fn add(&mut self, number: u32, checked: Checked) {
        *self.statuses.entry(checked.row.status).or_default() += 1;
        let causes = causes(&checked);
        for &cause in &causes {
            let this = || Group {
                scenes: 0,
                example: number,
                detail: checked.row.detail.clone(),
                example_causes: causes.len(),
            };
            let group = self.causes.entry(cause).or_insert_with(this);
            if causes.len() < group.example_causes {
                *group = Group { scenes: group.scenes, ..this() };
            }
            group.scenes += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use fogcheck_oracle::{Formula, Pixel, Profile, Quirks};

    use super::*;
    use crate::backend::software::Software;
    use crate::backend::{Backend, Device, Mishap};

    /// Draws right, but crashes on more than 40 scenes at once.
    struct Leaky(Software);

    impl Backend for Leaky {
        fn device(&self) -> &Device {
            self.0.device()
        }

        fn draw(&self, scenes: &[Scene]) -> Result<Vec<Pixel>, Mishap> {
            if scenes.len() > 40 { Err(Mishap::Crash("out of memory".into())) } else { self.0.draw(scenes) }
        }

        fn evaluate(&self, formula: &Formula, inputs: &[f32]) -> Result<Vec<f32>, Mishap> {
            self.0.evaluate(formula, inputs)
        }
    }

    #[test]
    fn a_crash_that_needs_many_scenes_is_put_down_to_none_of_them() {
        let backend = Leaky(Software::new(Faults::EMPTY, Quirks::EMPTY));
        let mut fuzzer = Fuzzer { runner: Runner::start(&backend, Profile::Fp32).unwrap(), seed: 7, count: 128 };
        let tally = fuzzer.run(|_| ()).unwrap();
        assert_eq!(tally.statuses, [(Status::Pass, 128)].into());
        let (count, first) = &tally.sequences[&Status::Crash];
        assert_eq!((*count, first.scenes.len(), first.detail.as_str()), (2, 64, "out of memory"));
    }
}
