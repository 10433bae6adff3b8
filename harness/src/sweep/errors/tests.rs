//! The shortcuts of a sweep against the oracle's own verdicts.

use fogcheck_oracle::{Attenuation, Blend, FogStage, Spot};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use super::super::inputs::Inputs;
use super::*;

fn fog(mode: FogMode) -> Formula {
    Formula::Fog(Fog { start: 0.25, end: 7.0, density: 0.66, ..Fog::new(mode) })
}

fn moved(value: f32, ulps: i32) -> f32 {
    f32::from_bits(value.to_bits().saturating_add_signed(ulps))
}

#[test]
fn rejections_are_those_of_judging_each_value_alone() {
    let others = [
        Formula::Attenuation(Attenuation { range: 2.0, att0: 1.0, att1: 0.3, att2: 0.07 }),
        Formula::Spot(Spot { theta: 1.0, phi: 3.1, falloff: 0.5 }),
        Formula::Blend(Blend { color: 0.8, fog_color: 0.3 }),
    ];
    let mut partly_rejected = 0;
    for formula in FogMode::ALL.map(fog).into_iter().chain(others) {
        for from in [1e-20, 1e-4, 0.003, 0.04, 0.2499, 0.9, 1.9999, 6.9999, 14.2, 132.4] {
            let inputs = Inputs::between(from, moved(from, 1500)).unwrap().values();
            for ulps in [-12, -9, -6, -3, -2, -1, 1, 2, 3, 6, 9, 12] {
                let values: Vec<_> = inputs.iter().map(|&input| moved(formula.reference(input), ulps)).collect();
                let is_rejected = |&(&input, &value): &_| !formula.accepted(input, Profile::Fp32).contains(value);
                let rejected = inputs.iter().zip(&values).filter(is_rejected).count();
                let errors = Judge { formula, profile: Profile::Fp32 }.errors(&inputs, &values);
                assert_eq!(errors.rejected, rejected as u64, "{formula:?} from {from}, {ulps} ULP off");
                partly_rejected += usize::from(0 < rejected && rejected < inputs.len());
            }
        }
    }
    assert!(partly_rejected > 20, "too few ranges straddle a bound: {partly_rejected}");
}

#[test]
fn no_profile_rejects_what_is_accepted_unasked() {
    let mut runner = TestRunner::deterministic();
    let size = || prop_oneof![Just(0f32), Just(1.0), 0f32..1.0, 0f32..300.0, (-30f32..30.0).prop_map(f32::exp2)];
    let cases = (0..6usize, [size(), size(), size(), size()], -1f32..1.0, any::<bool>(), -3..=3);
    let mut unasked = 0;
    for _ in 0..100_000 {
        let (which, [a, b, c, distance], rho, is_vertex, ulps) = cases.new_tree(&mut runner).unwrap().current();
        let stage = if is_vertex { FogStage::Vertex } else { FogStage::Table };
        let (formula, input) = match which {
            3 => (Formula::Attenuation(Attenuation { range: 200.0, att0: a, att1: b, att2: c }), distance),
            4 => (Formula::Spot(Spot { theta: a.min(b) % 3.0, phi: a.max(b) % 3.0, falloff: c }), rho),
            5 => (Formula::Blend(Blend { color: a, fog_color: b }), rho),
            _ => (Formula::Fog(Fog { mode: FogMode::ALL[which], stage, start: a, end: b, density: c }), distance),
        };
        let reference = formula.reference(input);
        let miss = Miss { input, value: moved(reference, ulps), reference };
        for profile in [Profile::Fp32, Profile::Fp16, Profile::Legacy] {
            if (Judge { formula, profile }).is_within_every_bound(miss) {
                assert!(formula.accepted(input, profile).contains(miss.value), "{formula:?} {profile:?} {miss:?}");
                unasked += 1;
            }
        }
    }
    assert!(unasked > 50_000, "{unasked}");
}

#[test]
fn each_kind_of_miss_is_counted_once() {
    let judge = Judge { formula: fog(FogMode::Exp), profile: Profile::Fp32 };
    let inputs = [1.0, 2.0, 3.0, 4.0, 140.0, f32::INFINITY];
    let truth = inputs.map(|input| judge.formula.reference(input));
    let values = [truth[0], moved(truth[1], -1), moved(truth[2], 1000), f32::NAN, 0.0, 0.5];
    let errors = judge.errors(&inputs[..3], &values[..3]).then(judge.errors(&inputs[3..], &values[3..]));
    assert_eq!([errors.exact, errors.histogram[0], errors.histogram[9]], [1; 3]);
    assert_eq!(errors.histogram.iter().sum::<u64>(), 2);
    assert_eq!((errors.wrongly_nan, errors.flushed, errors.undecided, errors.rejected), (1, 1, 1, 2));
    assert_eq!(errors.most_ulps.map(|miss| (miss.input, miss.ulps())), Some((3.0, 1000)));
    assert_eq!([errors.first_rejected, errors.last_rejected].map(|miss| miss.unwrap().input), [3.0, 4.0]);
}
