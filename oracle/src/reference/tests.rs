//! Quick checks of the reference. The long ones, against MPFR, are in `oracle/proof`.

mod curve;
mod properties;

use self::curve::{Curve, pinned};
use super::batch::{self, Level};
use super::elementary::{Math, SATURATION};
use super::rounding::{Sum, U, sum_to_odd};
use super::{NAN, fast, slow};
use crate::{self as oracle, Attenuation, Fog, FogMode, Spot};

const LIGHT: Attenuation = Attenuation { range: 0.9, att0: 0.3, att1: 0.7, att2: 1.9 };
const SPOT: Spot = Spot { theta: 0.9, phi: 2.8, falloff: 2.7 };

/// Numbers spread evenly over 0..1, with long significands.
fn spread(count: u32) -> impl Iterator<Item = f64> {
    (1..=count).map(|index| (f64::from(index) * 0.618_033_988_749_895).fract())
}

fn bits(values: &[f32]) -> Vec<u32> {
    values.iter().map(|value| value.to_bits()).collect()
}

#[test]
fn pinned_cases_have_their_bits_alone_and_at_every_level() {
    for (curve, x, result) in pinned() {
        let expected = if result.is_nan() { NAN } else { result };
        assert_eq!(curve.single(x).to_bits(), expected.to_bits(), "{curve:?} at {x:?}");
        for (name, level) in Level::available() {
            if let Some(values) = curve.batch(level, &[x]) {
                assert_eq!(bits(&values), [expected.to_bits()], "{curve:?} at {x:?} on {name}");
            }
        }
    }
}

#[test]
fn long_batches_equal_single_values_at_every_level() {
    // More than two blocks, with undecided values in the second and the last.
    let mut xs: Vec<f32> = spread(2101).map(|x| x as f32).collect();
    (xs[1030], xs[1500], xs[2100]) = (-f32::NAN, f32::INFINITY, -f32::NAN);
    let others = [
        Curve::Fog(Fog { start: 0.5, end: 0.5, ..Fog::new(FogMode::Linear) }),
        Curve::Attenuation(LIGHT),
        Curve::Spot(SPOT),
        Curve::Spot(Spot { falloff: 1.0, ..SPOT }),
        Curve::Blend { color: 0.1, fog_color: 1.0 },
        Curve::Range { y: 0.3, z: -0.1 },
    ];
    assert!(!Level::available().is_empty());
    for curve in FogMode::ALL.map(|mode| Curve::Fog(Fog { density: 7.0, ..Fog::new(mode) })).iter().chain(&others) {
        let singles: Vec<u32> = xs.iter().map(|&x| curve.single(x).to_bits()).collect();
        for (name, level) in Level::available() {
            assert!(bits(&curve.batch(level, &xs).unwrap()) == singles, "{curve:?} on {name}");
        }
    }
}

#[test]
fn batch_functions_choose_a_level_themselves() {
    let (fog, mut out) = (Fog::new(FogMode::Exp), [0.0]);
    batch::fog_factors(&fog, &[0.5], &mut out);
    assert_eq!(out, [super::fog_factor(&fog, 0.5)]);
    batch::attenuations(&LIGHT, &[0.5], &mut out);
    assert_eq!(out, [super::attenuation(&LIGHT, 0.5)]);
    batch::spot_factors(&SPOT, &[0.5], &mut out);
    assert_eq!(out, [super::spot_factor(&SPOT, 0.5)]);
    batch::blends(&[0.25], &[1.0], 0.5, &mut out);
    assert_eq!(out, [0.625]);
    batch::range_distances(&[[2.0, 3.0, 6.0]], &mut out);
    assert_eq!(out, [7.0]);
}

#[test]
#[should_panic(expected = "the slices differ in length")]
fn a_short_output_is_refused() {
    batch::fog_factors(&Fog::new(FogMode::Exp), &[1.0, 2.0], &mut [0.0]);
}

#[test]
#[should_panic(expected = "the slices differ in length")]
fn a_colour_too_many_is_refused() {
    batch::blends(&[1.0], &[1.0, 2.0], 0.0, &mut [0.0]);
}

#[test]
fn the_fast_path_decides_ordinary_inputs_and_the_slow_path_agrees() {
    let [exp, exp2] = [FogMode::Exp, FogMode::Exp2].map(|mode| Fog { density: 10.3, ..Fog::new(mode) });
    let linear_spot = Spot { falloff: 1.0, ..SPOT };
    for x in spread(24).map(|x| x as f32) {
        assert_eq!(fast::exp_fog(Math::Plain, &exp, x), slow::exponential_fog(&exp, x));
        assert_eq!(fast::exp2_fog(Math::Plain, &exp2, x), slow::exponential_fog(&exp2, x));
        assert_eq!(fast::attenuation(&LIGHT, x), slow::attenuation(&LIGHT, x));
        assert_eq!(fast::Cone::new(&SPOT).factor(Math::Plain, x), slow::spot_factor(&SPOT, x));
        assert_eq!(fast::Cone::new(&linear_spot).linear_factor(x), slow::spot_factor(&linear_spot, x));
        assert_eq!(fast::range_distance([x, 0.3, -0.1]), slow::range_distance([x, 0.3, -0.1]));
        assert_eq!(fast::power(3.0 * x, -17.3), slow::power(3.0 * x, -17.3));
    }
}

#[test]
fn the_fast_path_decides_saturated_factors() {
    assert_eq!(fast::exp_fog(Math::Plain, &Fog::new(FogMode::Exp), f32::MAX), 0.0);
    assert_eq!(fast::exp2_fog(Math::Plain, &Fog::new(FogMode::Exp2), 0.0), 1.0);
    assert_eq!(fast::attenuation(&Attenuation { att0: 0.0, ..LIGHT }, 0.0), f32::INFINITY);
    for (falloff, factor) in [(0.0, 1.0), (1e30, 0.0), (-1e30, f32::INFINITY)] {
        assert_eq!(fast::Cone::new(&Spot { falloff, ..SPOT }).factor(Math::Plain, 0.5), factor);
    }
    assert_eq!(fast::Cone::new(&Spot { theta: 0.0, ..SPOT }).factor(Math::Plain, 1.0), 1.0);
    assert_eq!(fast::Cone::new(&Spot { theta: 0.0, phi: 0.0, ..SPOT }).factor(Math::Plain, 1.0), 0.0);
    assert_eq!(slow::spot_factor(&Spot { theta: 0.0, phi: 0.0, ..SPOT }, 1.0), 0.0);
}

/// `libm` is within 2 u itself, so this shows the stated bounds less that.
#[test]
fn exp_and_ln_keep_their_error_bounds() {
    for math in [Math::Plain, Math::Fused] {
        for x in spread(4000) {
            for t in [x - 0.5, (2.0 * x - 1.0) * SATURATION] {
                assert!((math.exp(t) / libm::exp(t) - 1.0).abs() <= (15.0 + 1.4 * t.abs()) * U, "exp({t})");
            }
            for x in [0.5 + 1.5 * x, libm::exp2(400.0 * x - 200.0)] {
                assert!((math.ln(x) / libm::log(x) - 1.0).abs() <= 7.0 * U, "ln({x})");
            }
        }
    }
}

/// An error bound that is too small goes wrong on few inputs, so this tries the bound itself.
#[test]
fn an_exponential_within_its_error_of_a_tie_is_left_undecided() {
    for (below, error) in [(0.99, 0.0), (0.99, 1e-12), (0.5, 1e-14), (1e-30, 0.0), (1e30, 1e-13)] {
        let t = libm::log(f64::from(below).midpoint(f64::from(f32::next_up(below))));
        let reach = (12.0 + 9.0 * t.abs()) * U + error;
        for side in [-1.0, 1.0] {
            assert!(Math::Plain.round_exp(t + side * reach, error).is_nan(), "near {below}");
            assert!(!Math::Plain.round_exp(t + side * 4.0 * reach, error).is_nan(), "near {below}");
        }
    }
}

#[test]
fn an_attenuation_within_its_error_of_a_tie_is_left_undecided() {
    let tie = 1000f64.midpoint(1000f32.next_up().into());
    for offset in [-3.0 * U, 3.0 * U] {
        let denominator = (1.0 + offset) / tie;
        let large = denominator as f32;
        let small = (denominator - f64::from(large)) as f32;
        let tiny = (denominator - f64::from(large) - f64::from(small)) as f32;
        for [att0, att1, att2] in [[large, small, tiny], [tiny, large, small], [small, tiny, large]] {
            assert!(fast::attenuation(&Attenuation { range: 1.0, att0, att1, att2 }, 1.0).is_nan());
        }
    }
}

#[test]
fn an_error_too_large_to_linearise_leaves_a_power_undecided() {
    assert!(Math::Plain.round_power(0.5, 1e-3, 155.0).is_nan());
}

#[test]
fn a_sum_of_three_rounds_to_odd() {
    assert_eq!(sum_to_odd([1.0, 0.25, 0.5]), 1.75);
    assert_eq!(sum_to_odd([1.0, 1e-30, 1e-60]), 1f64.next_up());
    assert_eq!(sum_to_odd([-1.0, -1e-30, -1e-60]), -1f64.next_up());
    assert_eq!(sum_to_odd([-1e-30, 1.0, 1e-60]), 1f64.next_down());
    assert_eq!(sum_to_odd([1e-30, 1f64.next_up(), 0.0]), 1f64.next_up());
    assert_eq!(sum_to_odd([-1e30, 1e-30, 1e30]), 1e-30);
}

#[test]
fn sums_compare_exactly() {
    let is_above = |a, b| Sum::new(1.0, a).excess_over(Sum::new(1.0, b)) > 0.0;
    for (small, large) in [(1e-40, 1e-30), (0.0, f64::EPSILON)] {
        assert!(is_above(large, small) && !is_above(small, large), "{small} and {large}");
    }
}

#[test]
fn u_is_half_the_last_place_of_one() {
    assert_eq!(2.0 * U, 1f64.next_up() - 1.0);
}
