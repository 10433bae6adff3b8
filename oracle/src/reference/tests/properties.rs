//! What holds of the reference for all finite inputs.

use std::f32::consts::PI;

use proptest::num::f32::{NEGATIVE, NORMAL, POSITIVE, SUBNORMAL, ZERO};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::reference::{attenuation, blend, fog_factor, range_distance, spot_factor};
use crate::{Attenuation, Fog, FogMode, FogStage, Spot};

/// Mostly where the curves do something, and now and then anywhere.
fn finite() -> impl Strategy<Value = f32> {
    prop_oneof![4 => -1f32..4.0, 1 => POSITIVE | NEGATIVE | NORMAL | SUBNORMAL | ZERO]
}

fn size() -> impl Strategy<Value = f32> {
    finite().prop_map(f32::abs)
}

/// Three rising numbers, the first two of them as close as can be.
fn rising(a: f32, b: f32) -> [f32; 3] {
    [a.min(b), a.min(b).next_up().min(a.max(b)), a.max(b)]
}

fn rises_within_0_and_1([a, b, c]: [f32; 3]) -> bool {
    [0.0, a, b, c, 1.0].is_sorted()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Default::default() })]

    #[test]
    fn linear_fog_thickens_from_start_to_end(start in finite(), end in finite(), a in finite(), b in finite()) {
        for (stage, end) in [(FogStage::Table, end), (FogStage::Table, start), (FogStage::Vertex, start)] {
            let fog = Fog { stage, start, end, ..Fog::new(FogMode::Linear) };
            let [near, next, far] = rising(a, b).map(|distance| fog_factor(&fog, distance));
            let towards_start = if start > end { [near, next, far] } else { [far, next, near] };
            prop_assert!(rises_within_0_and_1(towards_start));
        }
    }

    #[test]
    fn exponential_fog_thickens_with_distance(density in size(), a in size(), b in size()) {
        for mode in [FogMode::Exp, FogMode::Exp2] {
            let [near, next, far] = rising(a, b).map(|d| fog_factor(&Fog { density, ..Fog::new(mode) }, d));
            prop_assert!(rises_within_0_and_1([far, next, near]));
        }
    }

    #[test]
    fn light_fades_with_distance(range in size(), att in [size(), size(), size()], a in size(), b in size()) {
        let light = Attenuation { range, att0: att[0], att1: att[1], att2: att[2] };
        let [near, next, far] = rising(a, b).map(|distance| attenuation(&light, distance));
        prop_assert!([0.0, far, next, near].is_sorted());
    }

    #[test]
    fn a_spot_brightens_towards_its_axis(angles in [0.0..PI, 0.0..PI], falloff in size(), rho in [0f32..1.0, 0f32..1.0]) {
        let [theta, _, phi] = rising(angles[0], angles[1]);
        let spot = Spot { theta, phi, falloff };
        prop_assert!(rises_within_0_and_1(rising(rho[0], rho[1]).map(|rho| spot_factor(&spot, rho))));
    }

    #[test]
    fn the_blend_runs_from_one_operand_to_the_other(color in finite(), fog in finite(), f in [0f32..1.0, 0f32..1.0]) {
        prop_assert_eq!((blend(1.0, color, fog), blend(0.0, color, fog)), (color, fog));
        let [a, b, c] = rising(f[0], f[1]).map(|factor| blend(factor, color, fog));
        prop_assert!([fog, a, b, c, color].is_sorted() || [color, c, b, a, fog].is_sorted());
    }

    #[test]
    fn range_ignores_the_order_and_signs_of_coordinates(x in finite(), y in finite(), z in finite()) {
        prop_assert_eq!(range_distance([x, y, z]), range_distance([-z, x, y]));
        prop_assert_eq!(range_distance([0.0, y, 0.0]), y.abs());
    }
}
