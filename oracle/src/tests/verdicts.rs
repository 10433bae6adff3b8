//! What is accepted of a pixel, and of a single formula.

use super::lights::{lamp, lit};
use super::{CENTRE, point, primitive, translation, wall};
use crate::FogMode::{Exp, Linear};
use crate::scene::{Light, LightType};
use crate::{
    Attenuation, Blend, Expectation, Fog, Formula, Outcome, Profile, Range, Scene, Setting, Spot, TargetFormat, Verdict,
};

fn judge(scene: &Scene, color: [f32; 4]) -> Verdict {
    Expectation::new(scene, Setting::default()).judge(CENTRE, scene.state.target.encode(color))
}

fn grey(value: f32) -> [f32; 4] {
    [value, value, value, 1.0]
}

#[test]
fn a_pixel_passes_fails_or_was_not_drawn() {
    let scene = wall(0.25).table_fog(Linear);
    let outcomes = [grey(0.75), grey(0.7501), grey(f32::NAN), [1.0, 0.0, 1.0, 0.0]].map(|c| judge(&scene, c).outcome);
    assert_eq!(outcomes, [Outcome::Pass, Outcome::Fail, Outcome::Fail, Outcome::NotDrawn]);
}

#[test]
fn a_verdict_names_the_first_of_the_worst_channels() {
    let verdict = judge(&wall(0.25).table_fog(Linear), [0.625, 0.5, 0.5, 1.0]);
    assert_eq!((verdict.channel, verdict.error), (1, 0.25));
    assert_eq!(verdict.excess, verdict.sample.accepted[1].low - 0.5);
}

#[test]
fn each_candidate_passes_and_a_failure_is_measured_from_the_nearest() {
    let at_the_step = wall(0.5).table_fog(Linear).between(0.5, 0.5);
    let results = [0.0, 1.0, 0.25, 0.75, f32::NAN].map(|red| judge(&at_the_step, grey(red)));
    let (pass, fail) = (Outcome::Pass, Outcome::Fail);
    let expected = [(pass, 0.0), (pass, 1.0), (fail, 0.0), (fail, 1.0), (fail, 0.0)];
    assert_eq!(results.map(|verdict| (verdict.outcome, f32::from_bits(verdict.sample.reference[0]))), expected);
}

#[test]
fn a_variant_is_accepted_only_from_a_device_that_has_it() {
    let scene = wall(0.5).through_shader().each(|vertex, _| vertex.w = 2.0).table_fog(Linear);
    assert_eq!(judge(&scene, grey(0.5)).outcome, Outcome::Fail);
}

#[test]
fn a_pixel_is_undecided_where_anything_would_pass() {
    let mut too_many_branches = lit(0.0, Light { range: 2.0, diffuse: [0.1; 4], ..lamp(LightType::Point) });
    too_many_branches.state.lighting.lights = too_many_branches.state.lighting.lights.repeat(9);
    let too_steep = wall(0.5).table_fog(Linear).between(0.499_999_97, 0.500_000_06);
    let not_a_number = wall(0.5).table_fog(Exp).density(f32::NAN);
    for (scene, is_open) in [(too_many_branches, true), (too_steep, false), (not_a_number, true)] {
        let expected = Expectation::new(&scene, Setting::default());
        assert_eq!((expected.judge(CENTRE, [0; 4]).outcome, expected.is_open()), (Outcome::Undecided, is_open));
    }
}

/// AMD's GPUs hand a colour to these targets as binary16, rounded towards zero.
#[test]
fn a_colour_may_be_cut_to_binary16_on_its_way_to_the_target_and_two_bytes_at_most_are_right() {
    for target in [TargetFormat::R5G6B5, TargetFormat::A8R8G8B8, TargetFormat::A2R10G10B10] {
        for step in 1..1000 {
            let depth = step as f32 / 1000.0;
            let scene = wall(depth).table_fog(Linear).with(|it| it.state.target = target);
            let exported = f32::from_bits((1.0 - depth).to_bits() & !0x1fff);
            let verdict = judge(&scene, grey(exported));
            assert_eq!(verdict.outcome, Outcome::Pass, "{target:?} at {depth}");
            let Range { low, high } = verdict.sample.accepted[0];
            assert!(target != TargetFormat::A8R8G8B8 || (high - low) * 255.0 < 1.5, "{low}..{high}");
        }
    }
}

#[test]
fn a_triangle_far_beyond_any_guard_band_may_be_missed_but_not_drawn_wrongly() {
    let huge = primitive(&[[-1e8, -1e8, 0.25], [0.0, 1e8, 0.25], [1e8, -1e8, 0.25]]).table_fog(Linear);
    let outcomes = [grey(0.75), grey(0.5), [1.0, 0.0, 1.0, 0.0]].map(|color| judge(&huge, color).outcome);
    assert_eq!(outcomes, [Outcome::Pass, Outcome::Fail, Outcome::Undecided]);
}

#[test]
fn a_sample_may_be_missed_only_where_clipping_or_the_guard_band_puts_it_in_doubt() {
    let may_be_missed = |scene: &Scene| judge(scene, [1.0, 0.0, 1.0, 0.0]).outcome == Outcome::Undecided;
    let sloping = |[a, b]: [f32; 2]| primitive(&[[-2.0, -2.0, a], [0.0, 2.0, b], [2.0, -2.0, a]]).table_fog(Linear);
    assert_eq!([[-0.5, 0.5], [0.5, 1.5]].map(|depths| may_be_missed(&sloping(depths))), [true; 2]);
    assert_eq!([[-0.5, 0.9], [0.1, 1.5], [0.0, 0.0]].map(|depths| may_be_missed(&sloping(depths))), [false; 3]);

    let on_screen = |reach: f32, z| primitive(&[[0.0, 0.0, z], [reach, 0.0, z], [0.0, reach, z]]).pretransformed();
    assert_eq!([4096.0, 4097.0].map(|reach| may_be_missed(&on_screen(reach, 0.5).table_fog(Linear))), [false, true]);
    assert!(
        !may_be_missed(&on_screen(99.0, 1.0).table_fog(Linear))
            && !may_be_missed(&on_screen(99.0, 0.0).table_fog(Linear))
    );
    assert!(!may_be_missed(&on_screen(99.0, 1.5).table_fog(Linear).with(|it| {
        it.state.raster.clipping = false;
        it.state.raster.z_enable = false;
    })));
    let wide = |reach: f32| primitive(&[[-reach, -2.0, 0.5], [0.0, 2.0, 0.5], [reach, -2.0, 0.5]]).table_fog(Linear);
    assert_eq!([6000.0, 9000.0].map(|reach| may_be_missed(&wide(reach))), [false, true]);
}

#[test]
fn the_exact_profile_accepts_the_reference_alone() {
    let exact = Setting { profile: Profile::Exact, ..Setting::default() };
    let scene = wall(0.8).table_fog(Linear).with(|it| it.state.target = TargetFormat::X8R8G8B8);
    assert_eq!(Expectation::new(&scene, exact).sample(CENTRE).accepted, grey(0.2).map(Range::exactly));
    assert_eq!(Formula::Fog(Fog::new(Linear)).accepted(0.25, Profile::Exact).hull(), Range::exactly(0.75));
}

#[test]
fn a_formula_accepts_both_sides_of_a_step_and_nothing_between() {
    let accepted = Formula::Fog(Fog { start: 1.0, ..Fog::new(Linear) }).accepted(1.0, Profile::Fp32);
    assert_eq!([0.0, 0.5, 1.0].map(|factor| accepted.contains(factor)), [true, false, true]);
    assert_eq!(accepted.hull(), Range { low: 0.0, high: 1.0 });
}

#[test]
fn a_formula_is_undecided_outside_the_documented_values() {
    let light = Attenuation { range: 0.0, att0: 1.0, att1: 0.0, att2: 0.0 };
    let spot = Spot { theta: 1.0, phi: std::f32::consts::PI, falloff: 0.0 };
    let blend = Blend { color: 2.0, fog_color: -1.0 };
    let is_undecided = |formula: Formula, input| formula.accepted(input, Profile::Fp32).is_undecided();
    for formula in [
        Formula::Fog(Fog { density: -1.0, ..Fog::new(Linear) }),
        Formula::Fog(Fog { start: f32::NAN, density: 0.0, ..Fog::new(Exp) }),
        Formula::Attenuation(light),
        Formula::Spot(spot),
        Formula::Blend(blend),
    ] {
        assert!(!is_undecided(formula, 0.5) && is_undecided(formula, f32::INFINITY), "{formula:?}");
    }
    for formula in [
        Formula::Fog(Fog { start: f32::INFINITY, ..Fog::new(Linear) }),
        Formula::Fog(Fog { end: f32::NAN, ..Fog::new(Linear) }),
        Formula::Fog(Fog { density: -1.0, ..Fog::new(Exp) }),
        Formula::Attenuation(Attenuation { range: -1.0, ..light }),
        Formula::Attenuation(Attenuation { att0: 0.0, ..light }),
        Formula::Attenuation(Attenuation { att2: -0.1, ..light }),
        Formula::Spot(Spot { falloff: -1.0, ..spot }),
        Formula::Spot(Spot { phi: 0.5, ..spot }),
        Formula::Spot(Spot { phi: 3.2, ..spot }),
        Formula::Blend(Blend { color: f32::NAN, ..blend }),
        Formula::Blend(Blend { fog_color: f32::INFINITY, ..blend }),
    ] {
        assert!(formula.check().is_err() && is_undecided(formula, 0.5), "{formula:?}");
    }
}

#[test]
fn a_blend_whose_terms_overflow_is_undecided() {
    let blend = |color, factor| Formula::Blend(Blend { color, fog_color: color }).accepted(factor, Profile::Fp16);
    assert!(blend(40_000.0, 2.0).is_undecided());
    assert!(!blend(65_504.0, 1.0).is_undecided());
}

#[test]
fn a_driver_may_multiply_all_three_matrices_out_first() {
    let mut scene = point([0.0, 0.0, 4097.0]).in_perspective().table_fog(Linear);
    (scene.state.transforms.world, scene.state.transforms.view) =
        (translation([0.0, 0.0, -4096.0]), translation([0.0, 0.0, 1.0]));
    scene.state.transforms.projection[2][3] = 0.3;
    let w = Expectation::new(&scene, Setting::default()).steps(CENTRE).distance.unwrap();
    let multiplied_out = 4097.0 * 0.3 - 4095.0 * 0.3;
    assert!((multiplied_out - w.reference).abs() > 1e-5 && w.accepted.contains(multiplied_out));
}
