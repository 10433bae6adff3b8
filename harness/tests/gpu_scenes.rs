//! Random scenes on the gpu backend, judged by the oracle.
#![cfg(feature = "gpu")]

use std::time::Duration;

use fogcheck::backend::Backend;
use fogcheck::backend::exec::Exec;
use fogcheck_cases::{lay_out, random};
use fogcheck_oracle::{Expectation, Outcome, Profile, Setting};
use fogcheck_protocol::pixels_by_scene;
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;

#[test]
#[ignore = "needs a GPU adapter, such as lavapipe"]
fn random_scenes_pass() {
    let args = ["serve", "--backend", "gpu"].map(Into::into);
    let gpu = Exec::start(env!("CARGO_BIN_EXE_fogcheck").as_ref(), &args, Duration::from_secs(300), None).unwrap();
    let capabilities = &gpu.device().capabilities;
    let (strategy, mut runner) = (random::scenes(), TestRunner::deterministic());
    let mut scenes: Vec<_> = (0..5000).map(|_| strategy.new_tree(&mut runner).unwrap().current()).collect();
    scenes.retain(|scene| scene.missing_capability(capabilities).is_none());
    scenes.sort_by_key(|scene| scene.target);
    lay_out(&mut scenes);

    let (mut passes, mut failures) = (0, Vec::new());
    let pixels: Vec<_> = scenes.chunks(500).flat_map(|scenes| gpu.draw(scenes).unwrap()).collect();
    for (scene, pixels) in pixels_by_scene(&scenes, &pixels) {
        let expectation = Expectation::new(scene, Setting::new(Profile::Fp32, capabilities));
        for (at, &pixel) in scene.sample_area().pixels().zip(pixels) {
            let verdict = expectation.judge(at, pixel);
            passes += usize::from(verdict.outcome == Outcome::Pass);
            if matches!(verdict.outcome, Outcome::Fail | Outcome::NotDrawn) {
                let (color, scene) = (scene.target.decode(pixel), serde_json::to_string(scene).unwrap());
                failures.push(format!("{color:?} at {at:?}: {verdict:?} in {scene}"));
                break;
            }
        }
    }
    assert!(
        failures.is_empty(),
        "{} scenes failed:\n{}",
        failures.len(),
        failures[..failures.len().min(8)].join("\n\n")
    );
    assert!(passes > scenes.len(), "only {passes} samples were checked");
}
