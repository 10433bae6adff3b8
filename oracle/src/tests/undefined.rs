//! What switches judging off, what doesn't, and how the cause is named.

use super::lights::{lamp, lit};
use super::{CENTRE, assert_red, wall};
use crate::FogMode::{Exp, Linear};
use crate::scene::{Light, LightType};
use crate::{Attenuation, Expectation, Fog, Formula, Outcome, Rule, Scene, Setting, Spot};

fn bulb() -> Scene {
    lit(0.0, lamp(LightType::Point))
}

fn with_light(change: impl FnOnce(&mut Light)) -> Scene {
    lit(0.0, lamp(LightType::Spot)).with(|scene| change(&mut scene.lighting.lights[0]))
}

#[track_caller]
fn assert_undecided(scene: &Scene, cause: &str) {
    let expected = Expectation::new(scene, Setting::default());
    assert_eq!(expected.judge(CENTRE, expected.sample(CENTRE).reference).outcome, Outcome::Undecided, "{cause}");
    let named = expected.why_undecided(CENTRE).to_string();
    assert!(named.starts_with(cause), "{named}");
}

#[test]
fn a_value_that_the_scene_does_not_use_may_be_anything() {
    let (linear, nan) = (|| wall(0.25).table_fog(Linear), f32::NAN);
    assert_red(&linear().density(f32::INFINITY), &[], 0.75);
    assert_red(&wall(0.0).table_fog(Exp).between(nan, nan), &[], 1.0);
    assert_red(&linear().with(|scene| scene.lighting.material.diffuse = [nan; 4]), &[], 0.75);
    assert_red(&linear().through_shader().with(|scene| scene.view[0][0] = nan), &[], 0.75);
    assert_red(&linear().through_shader().each(|vertex, _| vertex.o_fog = Some(nan)), &[], 0.75);
    assert_red(&bulb().between(nan, nan).with(|scene| scene.depth_bias = nan), &[], 1.0);
    let bare = Light { theta: nan, phi: nan, direction: [nan; 3], specular: [nan; 4], ..lamp(LightType::Point) };
    assert_red(&lit(0.0, bare), &[], 1.0);
    assert_red(&lit(0.0, Light { range: nan, position: [nan; 3], ..lamp(LightType::Directional) }), &[], 1.0);
}

#[test]
fn a_light_with_the_largest_range_is_judged() {
    let scene = lit(0.0, Light { range: f32::MAX, att0: 2.0, ..lamp(LightType::Point) });
    assert_red(&scene, &[], 0.5);
    let expected = Expectation::new(&scene, Setting::default());
    assert_eq!(expected.judge(CENTRE, scene.target.encode([1.0; 4])).outcome, Outcome::Fail);
}

#[test]
fn a_used_value_that_is_not_finite_is_named() {
    let nan = f32::NAN;
    let shaded = || wall(0.5).through_shader();
    let shiny = || Scene { specular_enable: true, ..bulb() };
    for (scene, field) in [
        (wall(0.5).table_fog(Linear).between(nan, 1.0), "fog.start"),
        (wall(0.5).vertex_fog(Linear).between(0.0, f32::INFINITY), "fog.end"),
        (wall(0.5).table_fog(Exp).density(f32::INFINITY), "fog.density"),
        (Scene { depth_bias: nan, ..wall(0.5).table_fog(Exp) }, "depth_bias"),
        (bulb().with(|scene| scene.world[3][1] = nan), "world"),
        (bulb().with(|scene| scene.view[3][1] = nan), "view"),
        (shaded().table_fog(Exp).with(|scene| scene.projection[2][3] = nan), "projection"),
        (wall(0.5).each(|vertex, index| vertex.position[0] = [0.0, nan, 0.0][index]), "vertices[1].position"),
        (shaded().each(|vertex, _| vertex.w = nan), "vertices[0].w"),
        (shaded().each(|vertex, _| vertex.o_fog = Some(nan)), "vertices[0].o_fog"),
        (shaded().each(|vertex, _| vertex.o_d1 = Some([0.0, 0.0, 0.0, nan])), "vertices[0].o_d1"),
        (bulb().each(|vertex, _| vertex.normal = Some([nan; 3])), "vertices[0].normal"),
        (bulb().with(|scene| scene.lighting.material.emissive[0] = nan), "lighting.material.emissive"),
        (shiny().with(|scene| scene.lighting.material.power = nan), "lighting.material.power"),
        (with_light(|light| light.diffuse[2] = nan), "lighting.lights[0].diffuse"),
        (with_light(|light| light.position[0] = nan), "lighting.lights[0].position"),
        (with_light(|light| light.phi = nan), "lighting.lights[0].phi"),
    ] {
        assert_undecided(&scene, &format!("{field} is not finite"));
    }
}

#[test]
fn a_value_outside_the_documented_ones_is_named() {
    for (scene, cause) in [
        (with_light(|light| (light.theta, light.phi) = (30.0, 60.0)), "lighting.lights[0].phi is above pi: angles are"),
        (with_light(|light| light.theta = 3.0), "lighting.lights[0].theta is above phi"),
        (with_light(|light| light.att0 = 0.0), "lighting.lights[0].att0 is 0, and so are"),
        (with_light(|light| light.direction = [0.0; 3]), "lighting.lights[0].direction is zero"),
        (wall(0.5).table_fog(Exp).density(-1.0), "fog.density is negative"),
        (Scene { srgb_write: true, ..wall(0.5).table_fog(Exp) }, "srgb_write is set"),
        (wall(0.5).table_fog(Linear).between(0.499_999_97, 0.500_000_06), "fog.end - fog.start lets rounding"),
    ] {
        assert_undecided(&scene, cause);
    }
}

#[test]
fn a_division_by_zero_or_an_overflow_gives_no_answer() {
    let at_the_eye = Scene { specular_enable: true, ..lit(0.0, lamp(LightType::Directional)) };
    let flattened =
        bulb().with(|scene| (scene.world[0], scene.world[1]) = ([0.1, 0.3, 0.0, 0.0], [0.1, 0.3, 0.0, 0.0]));
    let no_rhw = || wall(0.5).pretransformed().each(|vertex, _| vertex.w = 0.0);
    for (scene, cause) in [
        (with_light(|light| light.position = [0.0, 0.0, 2.0]), "a light's position is that of a vertex"),
        (at_the_eye.each(|vertex, _| vertex.position = [0.0; 3]), "a vertex lies at the eye"),
        (with_light(|light| (light.att0, light.diffuse) = (1e-30, [1e30; 4])), "a light's diffuse or ambient term"),
        (flattened, "world * view has an inverse or none"),
        (no_rhw().in_perspective().table_fog(Linear), "w is 0"),
    ] {
        assert_undecided(&scene, cause);
    }
}

#[test]
fn a_formula_names_the_column_that_leaves_it_undecided() {
    let light = Attenuation { range: 1.0, att0: 1.0, att1: -1.0, att2: 0.0 };
    for (formula, input, cause) in [
        (Formula::Fog(Fog { end: f32::NAN, ..Fog::new(Linear) }), 0.5, "end is not finite"),
        (Formula::Fog(Fog::new(Exp)), f32::NAN, "distance is not finite"),
        (Formula::Attenuation(light), 0.5, "att1 is negative"),
        (Formula::Spot(Spot { theta: 1.0, phi: 2.0, falloff: 1.0 }), f32::NAN, "rho is not finite"),
    ] {
        assert_eq!(formula.why_undecided(input).to_string(), cause);
    }
}

#[test]
fn a_scene_leans_on_a_question_only_if_the_answer_moves_its_pixel() {
    let leans_on = |scene: Scene| Vec::from_iter(Expectation::new(&scene, Setting::default()).leans_on().iter());
    let right_handed = wall(-4.0).in_perspective().with(|scene| scene.projection[2] = [0.0, 0.0, -1.25, -1.0]);
    assert_eq!(leans_on(right_handed.table_fog(Linear).between(0.0, 8.0)), [Rule::OddProjection]);
    assert_eq!(leans_on(wall(4.0).in_perspective().table_fog(Linear).between(0.0, 8.0)), []);
    assert_eq!(leans_on(wall(0.5).table_fog(Linear).between(1.0, 0.0)), [Rule::ReversedTable]);
    assert_eq!(leans_on(wall(0.5).vertex_fog(Linear)), []);
}
