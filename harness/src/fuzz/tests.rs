use fogcheck_backends::software::{Faults, Software};
use fogcheck_backends::{Backend, Device, DriverError};
use fogcheck_oracle::{Formula, Pixel, Profile, Quirks, Scene};
use fogcheck_reports::Status;
use fogcheck_runner::Runner;

use super::{Fuzzer, shortest_sequence};

/// Draws right, but crashes on more than 40 scenes at once.
struct Leaky(Software);

impl Backend for Leaky {
    fn device(&self) -> &Device {
        self.0.device()
    }

    fn draw(&self, scenes: &[Scene]) -> Result<Vec<Pixel>, DriverError> {
        if scenes.len() > 40 { Err(DriverError::Crash("out of memory".into())) } else { self.0.draw(scenes) }
    }

    fn evaluate(&self, formula: &Formula, inputs: &[f32]) -> Result<Vec<f32>, DriverError> {
        self.0.evaluate(formula, inputs)
    }
}

#[test]
fn a_crash_that_needs_many_scenes_is_put_down_to_none_of_them() {
    let backend = Leaky(Software::new(Faults::EMPTY, Quirks::EMPTY));
    let mut fuzzer =
        Fuzzer { runner: Runner::start(&backend, Profile::Fp32).unwrap(), seed: 7, count: 128, known_faults: None };
    let found = fuzzer.run(|_| ()).unwrap();
    assert_eq!(found.statuses, [(Status::Pass, 128)].into());
    let (count, first) = &found.sequences[&Status::Crash];
    assert_eq!((*count, first.scenes.len(), first.reason.as_str()), (2, 64, "out of memory"));
}

#[test]
fn predecessors_are_kept_only_as_far_as_needed() {
    let scenes = [0.1, 0.2, 0.3].map(|depth_bias| Scene::default().with(|it| it.state.raster.depth_bias = depth_bias));
    for needed in 1..=3 {
        let kept = shortest_sequence(&scenes, |scenes| Ok::<_, ()>(scenes.len() >= needed));
        assert_eq!(kept, Ok(&scenes[3 - needed..]));
    }
}
