//! Scene number N of a seed is always the same, so none need be stored.

use fogcheck_cases::random;
use fogcheck_oracle::Scene;
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use proptest::tuple::TupleValueTree;

/// So many scenes in a row share the states that cost a driver a new shader.
const SCENES_ALIKE: u32 = 32;

/// The choices that make a scene, which proptest can shrink.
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

pub fn current_scene(choices: &impl ValueTree<Value = (Vec<u16>, Vec<u16>)>) -> Scene {
    let (states, values) = choices.current();
    random::scene(states, values)
}
