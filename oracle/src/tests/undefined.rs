//! What switches judging off, what doesn't, and how the cause is named.

use super::lights::{lamp, lit};
use super::{CENTRE, assert_red, point, primitive, wall};
use crate::FogMode::{Exp, Linear};
use crate::scene::{Argb, Light, LightType, PixelShader, Rect};
use crate::undefined::ANY_FACTOR;
use crate::{Attenuation, Expectation, Fog, FogStage, Formula, Outcome, Profile, Rule, Scene, Setting, Spot};

fn bulb() -> Scene {
    lit(0.0, lamp(LightType::Point))
}

fn with_light(change: impl FnOnce(&mut Light)) -> Scene {
    lit(0.0, lamp(LightType::Spot)).with(|scene| change(&mut scene.state.lighting.lights[0]))
}

#[track_caller]
fn assert_judged(scene: &Scene, red: f32) {
    assert_red(scene, &[], red);
    assert!(!Expectation::new(scene, Setting::default()).is_open());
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
    assert_judged(&linear().density(f32::INFINITY), 0.75);
    assert_judged(&wall(0.0).table_fog(Exp).between(nan, nan), 1.0);
    assert_judged(&linear().with(|scene| scene.state.lighting.material.diffuse = [nan; 4]), 0.75);
    assert_judged(&linear().through_shader().with(|scene| scene.state.transforms.view[0][0] = nan), 0.75);
    assert_judged(&linear().through_shader().each(|vertex, _| vertex.o_fog = Some(nan)), 0.75);
    assert_judged(&bulb().between(nan, nan).with(|scene| scene.state.raster.depth_bias = nan), 1.0);
    let bare = Light { theta: nan, phi: nan, direction: [nan; 3], specular: [nan; 4], ..lamp(LightType::Point) };
    assert_judged(&lit(0.0, bare), 1.0);
    assert_judged(&linear().vertex_fog(Exp).each(|vertex, _| vertex.normal = Some([nan; 3])), 0.75);
    assert_judged(&linear().through_shader().each(|vertex, _| vertex.o_d1 = Some([nan; 4])), 0.75);
    assert_judged(&wall(0.0).vertex_fog(Linear).density(nan), 1.0);
    assert_judged(&wall(0.0).each(|vertex, _| vertex.specular = Some(Argb(!0))).density(nan), 1.0);
    assert_judged(
        &bulb().each(|vertex, _| vertex.normal = Some([nan; 3])).with(|s| s.state.lighting.lights.clear()),
        0.0,
    );
    let dull = |scene: &mut Scene| {
        (scene.state.lighting.material.specular, scene.state.lighting.material.power) = ([nan; 4], nan)
    };
    assert_judged(&bulb().with(dull), 1.0);
    assert_judged(
        &bulb()
            .with(dull)
            .with(|scene| (scene.state.blend.specular_enable, scene.state.lighting.lights) = (true, vec![])),
        0.0,
    );
    assert_judged(&lit(0.0, Light { range: nan, position: [nan; 3], ..lamp(LightType::Directional) }), 1.0);
}

#[test]
fn a_light_with_the_largest_range_is_judged() {
    let scene = lit(0.0, Light { range: f32::MAX, att0: 2.0, ..lamp(LightType::Point) });
    assert_judged(&scene, 0.5);
    let expected = Expectation::new(&scene, Setting::default());
    assert_eq!(expected.judge(CENTRE, scene.state.target.encode([1.0; 4])).outcome, Outcome::Fail);
}

#[test]
fn a_used_value_that_is_not_finite_is_named() {
    let nan = f32::NAN;
    let shaded = || wall(0.5).through_shader();
    let shiny = || bulb().with(|it| it.state.blend.specular_enable = true);
    for (scene, field) in [
        (wall(0.5).table_fog(Linear).between(nan, 1.0), "fog.start"),
        (wall(0.5).vertex_fog(Linear).between(0.0, f32::INFINITY), "fog.end"),
        (wall(0.5).table_fog(Exp).density(f32::INFINITY), "fog.density"),
        (wall(0.5).table_fog(Exp).with(|it| it.state.raster.depth_bias = nan), "depth_bias"),
        (bulb().with(|scene| scene.state.transforms.world[3][1] = nan), "world"),
        (bulb().with(|scene| scene.state.transforms.view[3][1] = nan), "view"),
        (shaded().table_fog(Exp).with(|scene| scene.state.transforms.projection[2][3] = nan), "projection"),
        (wall(0.5).each(|vertex, index| vertex.position[0] = [0.0, nan, 0.0][index]), "vertices[1].position"),
        (shaded().each(|vertex, _| vertex.w = nan), "vertices[0].w"),
        (shaded().each(|vertex, _| vertex.o_fog = Some(nan)), "vertices[0].o_fog"),
        (shaded().each(|vertex, _| vertex.o_d1 = Some([0.0, 0.0, 0.0, nan])), "vertices[0].o_d1"),
        (bulb().each(|vertex, _| vertex.normal = Some([nan; 3])), "vertices[0].normal"),
        (bulb().with(|scene| scene.state.lighting.material.emissive[0] = nan), "lighting.material.emissive"),
        (shiny().with(|scene| scene.state.lighting.material.power = nan), "lighting.material.power"),
        (with_light(|light| light.diffuse[2] = nan), "lighting.lights[0].diffuse"),
        (with_light(|light| light.position[0] = nan), "lighting.lights[0].position"),
        (with_light(|light| light.direction[0] = nan), "lighting.lights[0].direction"),
        (with_light(|light| light.phi = nan), "lighting.lights[0].phi"),
    ] {
        assert_undecided(&scene, &format!("{field} is not finite"));
    }
}

#[test]
fn a_value_outside_the_documented_ones_is_named() {
    let fogged = || wall(0.5).table_fog(Exp).with(|it| it.programs.pixel_shader = Some(PixelShader::Ps20));
    for (scene, cause) in [
        (with_light(|light| (light.theta, light.phi) = (30.0, 60.0)), "lighting.lights[0].phi is above pi: angles are"),
        (with_light(|light| light.theta = 3.0), "lighting.lights[0].theta is above phi"),
        (with_light(|light| light.att0 = 0.0), "lighting.lights[0].att0 is 0, and so are"),
        (with_light(|light| light.direction = [0.0; 3]), "lighting.lights[0].direction is zero"),
        (wall(0.5).table_fog(Exp).density(-1.0), "fog.density is negative"),
        (fogged().with(|it| it.state.blend.srgb_write = true), "srgb_write is set"),
        (fogged().with(|it| it.state.transforms.projection_never_set = true), "projection_never_set is set"),
        (fogged().with(|it| it.programs.o_depth = Some(0.5)), "o_depth is set"),
        (fogged().with(|it| it.programs.show_specular_alpha = true), "show_specular_alpha is set"),
        (point([0.0; 3]).with(|it| it.state.raster.point_sprite = true), "point_sprite is set"),
        (wall(0.5).each(|vertex, _| vertex.fog_element = Some(0.5)), "fog_element is set"),
        (bulb().with(|scene| scene.state.fog.enable = true), "lighting.enable is on"),
        (bulb().with(|scene| scene.state.transforms.world[3][3] = 2.0), "world * view gives a vertex a w"),
        (wall(0.5).table_fog(Linear).between(0.499_999_97, 0.500_000_06), "fog.end - fog.start lets rounding"),
    ] {
        assert_undecided(&scene, cause);
    }
}

#[test]
fn a_division_by_zero_or_an_overflow_gives_no_answer() {
    let at_the_eye = lit(0.0, lamp(LightType::Directional)).with(|it| it.state.blend.specular_enable = true);
    let no_rhw = || wall(0.5).pretransformed().each(|vertex, _| vertex.w = 0.0);
    for (scene, cause) in [
        (with_light(|light| light.position = [0.0, 0.0, 2.0]), "a light's position is that of a vertex"),
        (at_the_eye.each(|vertex, _| vertex.position = [0.0; 3]), "a vertex lies at the eye"),
        (with_light(|light| (light.att0, light.diffuse) = (1e-30, [1e30; 4])), "a light's diffuse or ambient term"),
        (
            bulb().each(|v, _| v.normal = Some([3e38; 3])).with(|s| s.state.transforms.world[0][0] = 0.1),
            "a normal overflows",
        ),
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
        (Formula::Fog(Fog { end: 1e38, ..Fog::new(Linear) }), 0.5, &format!("end - start {ANY_FACTOR}")),
        (Formula::Fog(Fog::new(Exp)), 0.5, &format!("density {ANY_FACTOR}")),
        (Formula::Attenuation(light), 0.5, "att1 is negative"),
        (Formula::Spot(Spot { theta: 1.0, phi: 2.0, falloff: 1.0 }), f32::NAN, "rho is not finite"),
    ] {
        assert_eq!(formula.why_undecided(input).to_string(), cause);
    }
}

#[test]
fn a_scene_leans_on_a_question_only_if_the_answer_moves_its_pixel() {
    let leans_on = |scene: Scene| Vec::from_iter(Expectation::new(&scene, Setting::default()).leans_on().iter());
    let right_handed =
        wall(-4.0).in_perspective().with(|scene| scene.state.transforms.projection[2] = [0.0, 0.0, -1.25, -1.0]);
    assert_eq!(leans_on(right_handed.table_fog(Linear).between(0.0, 8.0)), [Rule::OddProjection]);
    assert_eq!(leans_on(wall(4.0).in_perspective().table_fog(Linear).between(0.0, 8.0)), []);
    assert_eq!(leans_on(wall(0.5).table_fog(Linear).between(1.0, 0.0)), [Rule::ReversedTable]);
    assert_eq!(leans_on(wall(0.5).vertex_fog(Linear)), []);
}

#[test]
fn a_question_counts_if_it_moves_any_corner_of_the_samples_by_more_than_rounding() {
    let leans_on = |scene: &Scene| Vec::from_iter(Expectation::new(scene, Setting::default()).leans_on().iter());
    // The depth is below 0 only on one side of the screen, from the 40th pixel on.
    for axis in 0..2 {
        let corners = [[-99.0, -99.0], [300.0, -99.0], [-99.0, 300.0]]
            .map(|at: [f32; 2]| [at[0], at[1], (39.5 - at[axis]) / 8.0]);
        let mut scene = primitive(&corners).pretransformed().table_fog(Linear).between(-16.0, 16.0);
        (scene.state.raster.clipping, scene.state.raster.z_enable) = (false, false);
        for (size, expected) in [(8, &[][..]), (9, &[Rule::BelowZero])] {
            scene.samples = Some(Rect { x: 32, y: 32, width: size, height: size });
            assert_eq!(leans_on(&scene), expected);
        }
    }
    let barely_long = lit(0.0, Light { diffuse: [0.5; 4], ..lamp(LightType::Directional) });
    assert_eq!(leans_on(&barely_long.each(|vertex, _| vertex.normal = Some([0.0, 0.0, -1.000_000_1]))), []);
}

#[test]
fn a_formula_leans_on_a_question_only_in_reversed_table_fog_or_at_its_step() {
    let linear = |start, end| Fog { start, end, ..Fog::new(Linear) };
    let at_vertex = Fog { stage: FogStage::Vertex, ..linear(2.0, 1.0) };
    let rows = [
        (linear(2.0, 1.0), 1.0),
        (linear(1.0, 1.0), 1.0),
        (linear(1.0, 1.0), 2.0),
        (linear(0.0, 1.0), 1.0),
        (at_vertex, 1.0),
    ];
    let expected = [Some(Rule::ReversedTable), Some(Rule::AtEqual), None, None, None];
    assert_eq!(rows.map(|(fog, distance)| Formula::Fog(fog).leans_on(distance)), expected);
}

#[test]
fn rounding_that_swamps_a_pixel_is_put_down_to_its_place() {
    let mut many_edges = lit(0.0, Light { range: 2.0, diffuse: [0.1; 4], ..lamp(LightType::Point) });
    many_edges.state.lighting.lights = many_edges.state.lighting.lights.repeat(9);
    assert_undecided(&many_edges, "lighting.lights has too many");

    let grazing = Light { direction: [1.0, 0.0, -1.0], diffuse: [1e9; 4], ..lamp(LightType::Directional) };
    let cancelling = lit(0.0, grazing).each(|vertex, _| vertex.normal = Some([0.6, 0.0, 0.6]));
    assert_undecided(&cancelling, "lighting has values that let rounding");

    let sliver = primitive(&[[-1.0, -1e-5, 0.5], [0.0, 1e-5, 0.5], [1.0, -1e-5, 0.5]])
        .with(|scene| scene.state.fog.enable = false);
    assert_undecided(
        &sliver.each(|vertex, index| vertex.diffuse = Some(Argb([0, !0, 0][index]))),
        "vertices lie where",
    );

    let huge = primitive(&[[-1e8, -1e8, 0.25], [0.0, 1e8, 0.25], [1e8, -1e8, 0.25]]).table_fog(Linear);
    let setting = Setting { profile: Profile::Legacy, ..Setting::default() };
    assert_eq!(Expectation::new(&huge, setting).why_undecided(CENTRE).field, "vertices");
}

#[test]
fn an_rhw_of_0_matters_only_where_something_is_interpolated() {
    let is_open = |scene: Scene| Expectation::new(&scene, Setting::default()).is_open();
    let with = |diffuse: [u32; 3], specular: [u32; 3]| {
        let scene = wall(0.5).pretransformed();
        scene.each(|v, i| (v.w, v.diffuse, v.specular) = (0.0, Some(Argb(diffuse[i])), Some(Argb(specular[i]))))
    };
    let shiny = |scene: Scene| scene.with(|it| it.state.blend.specular_enable = true);
    let (same, reds, alphas) = ([0; 3], [0, 0, 0xff_0000], [0, 0, 0xff00_0000]);
    assert!(!is_open(shiny(with(same, same))) && !is_open(with(same, reds)));
    assert!(is_open(with(reds, same)) && is_open(shiny(with(same, reds))) && is_open(with(same, alphas)));
}

#[test]
fn a_driver_may_refuse_an_undocumented_value_even_if_the_scene_does_not_use_it() {
    let plain = || wall(0.5).table_fog(Linear);
    let unused = |light| plain().with(|scene| scene.state.lighting.lights = vec![light]);
    let bulb = lamp(LightType::Point);
    let sun = Light { range: f32::MAX, ..lamp(LightType::Directional) };
    assert!(
        [plain(), unused(Light { range: f32::MAX.sqrt(), ..bulb }), unused(sun)]
            .iter()
            .all(|scene| !scene.may_be_refused())
    );
    for scene in [
        unused(Light { range: f32::MAX, ..bulb }),
        unused(Light { att0: 0.0, ..bulb }),
        unused(Light { specular: [f32::NAN; 4], ..bulb }),
        plain().density(-1.0),
        wall(0.5).between(0.0, f32::INFINITY),
        plain().with(|it| it.state.blend.srgb_write = true),
    ] {
        assert!(scene.may_be_refused(), "{scene:?}");
    }
}
