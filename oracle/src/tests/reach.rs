//! A rule fails a driver only as far as its evidence reaches.

use super::lights::{lamp, lit};
use super::{CENTRE, assert_red, wall, with_quirks};
use crate::FogMode::{Exp, Linear};
use crate::scene::{Argb, IDENTITY, Light, LightType};
use crate::{Expectation, Limitation, Member, Outcome, Quirk, Rule, Scene, Set, Setting};

/// Those of the `greys` that pass.
fn passing(scene: &Scene, setting: Setting, greys: &[f32]) -> Vec<f32> {
    let expected = Expectation::new(scene, setting);
    let passes = |&grey: &f32| expected.judge(CENTRE, scene.state.target.encode([grey, grey, grey, 1.0])).outcome;
    greys.iter().copied().filter(|grey| passes(grey) == Outcome::Pass).collect()
}

fn limited(limitation: Limitation) -> Setting {
    Setting { limitations: Set::EMPTY.with(limitation), ..Setting::default() }
}

fn on_cpu() -> Setting {
    limited(Limitation::SoftwareVertexProcessing)
}

fn sun() -> Scene {
    lit(0.0, Light { diffuse: [0.25; 4], ..lamp(LightType::Directional) })
}

#[test]
fn every_rule_links_its_sources() {
    for rule in Rule::ALL {
        assert!(!rule.sources.is_empty(), "{}", rule.id);
        assert!(rule.sources.iter().all(|source| source.url.starts_with("https://")), "{}", rule.id);
        assert!(rule.grade.is_settled() || rule.contrary.is_none(), "{}", rule.id);
    }
}

/// The matrix and the result are those of Wine's `lighting_test`.
#[test]
fn a_surface_is_lit_although_its_world_matrix_has_no_inverse() {
    let mut scene = lit(0.0, lamp(LightType::Directional)).each(|vertex, _| {
        (vertex.position, vertex.diffuse) = ([0.0; 3], Some(Argb(0xff00_00ff)));
    });
    scene.state.transforms.world =
        [[1.0, 0.0, 1.0, 0.0], [0.0, 1.0, 0.0, 0.0], [1.0, 0.0, 1.0, 0.0], [0.0, 0.0, 0.5, 1.0]];
    let expected = Expectation::new(&scene, Setting::default());
    let [blue, black] = [[0.0, 0.0, 1.0, 1.0], [0.0, 0.0, 0.0, 1.0]].map(|color| scene.state.target.encode(color));
    assert_eq!(expected.sample(CENTRE).reference, blue);
    assert_eq!([blue, black].map(|pixel| expected.judge(CENTRE, pixel).outcome), [Outcome::Pass, Outcome::Fail]);
    assert_eq!(Expectation::new(&scene, on_cpu()).judge(CENTRE, black).outcome, Outcome::Pass);
    scene.geometry.vertices[0].normal = None;
    assert!(!Expectation::new(&scene, Setting::default()).rules().has(Rule::Singular));
}

#[test]
fn where_rounding_decides_on_an_inverse_only_the_light_that_needs_a_normal_is_left_open() {
    let with_rows = |first: [f32; 4], second, normalize_normals| {
        let mut scene = sun().each(|vertex, _| vertex.position = [0.0; 3]);
        (scene.state.transforms.world[0], scene.state.transforms.world[1], scene.state.transforms.world[3][2]) =
            (first, second, 0.3);
        (scene.state.lighting.material.emissive, scene.state.lighting.normalize_normals) =
            ([0.5; 4], normalize_normals);
        passing(&scene, Setting::default(), &[0.25, 0.5, 0.6, 0.75, 1.0])
    };
    let (round, odd) = ([1.0, 1.0, 0.0, 0.0], [0.1, 0.3, 0.0, 0.0]);
    assert_eq!(with_rows(round, round, false), [0.5, 0.75]);
    assert_eq!(with_rows([4.0, 0.25, 0.0, 0.0], [4.0, 0.25, 0.0, 0.0], false), [0.5, 0.75]);
    assert_eq!(with_rows(odd, [0.0; 4], false), [0.5, 0.75]);
    for second in [odd, [0.1, 0.3_f32.next_up(), 0.0, 0.0], [5.0, 5.0, 0.0, 0.0]] {
        let first = if second[0] > 1.0 { round } else { odd };
        assert_eq!(with_rows(first, second, false), [0.5, 0.6, 0.75, 1.0]);
        assert_eq!(with_rows(first, second, true), [0.5, 0.6, 0.75]);
    }
}

#[test]
fn the_edges_of_vertex_fog_are_known_only_under_hardware_vertex_processing() {
    let equal = wall(0.25).vertex_fog(Linear).between(0.5, 0.5);
    let reversed = wall(0.2).vertex_fog(Linear).between(1.0, 0.0);
    for (scene, in_hardware, elsewhere) in [(equal, [0.0], &[0.0, 1.0][..]), (reversed, [0.2], &[0.0, 0.2, 1.0])] {
        let (greys, processed) = ([0.0, 0.2, 0.6, 1.0], scene.clone().with(|it| it.programs.process_vertices = true));
        assert_eq!(passing(&scene, Setting::default(), &greys), in_hardware);
        assert_eq!(passing(&scene, on_cpu(), &greys), elsewhere);
        assert_eq!(passing(&processed, Setting::default(), &greys), elsewhere);
    }
    let processed = wall(0.25).vertex_fog(Linear).between(0.5, 0.5).with(|it| it.programs.process_vertices = true);
    assert_red(&processed, &[Quirk::EqualStep], 1.0);
}

#[test]
fn software_vertex_processing_may_hand_on_bytes() {
    let byte = 64.0 / 255.0;
    let shaded = wall(0.5).through_shader().each(|vertex, _| vertex.o_fog = Some(0.25));
    for scene in [sun(), wall(0.75).vertex_fog(Linear), shaded] {
        let greys = [0.25, byte, 66.0 / 255.0];
        assert_eq!(passing(&scene, Setting::default(), &greys), [0.25]);
        assert_eq!(passing(&scene, on_cpu(), &greys), [0.25, byte]);
    }
}

#[test]
fn a_long_normal_may_be_capped() {
    let scene = sun().each(|vertex, _| vertex.normal = Some([0.0, 0.0, -2.0]));
    assert_eq!(passing(&scene, Setting::default(), &[0.25, 0.375, 0.5]), [0.25, 0.5]);
}

#[test]
fn a_blended_normal_may_take_the_plain_matrix() {
    let mut scaled = sun().each(|vertex, _| vertex.normal = Some([0.0, 0.0, -0.5]));
    scaled.state.transforms.world[2][2] = 2.0;
    let blended = scaled
        .clone()
        .with(|it| it.state.transforms.second_world = Some(IDENTITY))
        .each(|vertex, _| vertex.weight = Some(1.0));
    let greys = [0.0625, 0.125, 0.25];
    assert_eq!(passing(&scaled, Setting::default(), &greys), [0.0625]);
    assert_eq!(passing(&blended, Setting::default(), &greys), [0.0625, 0.25]);
}

#[test]
fn a_zero_normal_keeps_the_terms_that_need_none() {
    let mut scene = sun().each(|vertex, _| vertex.normal = Some([0.0; 3]));
    (scene.state.lighting.normalize_normals, scene.state.lighting.material.emissive) = (true, [0.5; 4]);
    assert_eq!(passing(&scene, Setting::default(), &[0.0, 0.5, 0.75, 1.0]), [0.5, 0.75]);
}

#[test]
fn a_specular_power_of_0_gives_any_highlight_on_the_cpu() {
    let light = Light { diffuse: [0.0; 4], specular: [0.5; 4], ..lamp(LightType::Directional) };
    let (scene, greys) = (lit(0.0, light).with(|it| it.state.blend.specular_enable = true), [0.0, 0.25, 0.5, 0.75]);
    assert_eq!(passing(&scene, Setting::default(), &greys), [0.5]);
    assert_eq!(passing(&scene, on_cpu(), &greys), [0.0, 0.25, 0.5]);
}

#[test]
fn a_scaled_view_may_or_may_not_scale_a_lights_distance() {
    let mut scene = lit(0.0, Light { att0: 0.0, att1: 1.0, ..lamp(LightType::Point) });
    (scene.state.transforms.view[2][2], scene.state.lighting.normalize_normals) = (2.0, true);
    assert_eq!(passing(&scene, Setting::default(), &[0.25, 0.375, 0.5]), [0.25, 0.5]);
}

#[test]
fn an_unwritten_factor_may_be_0_or_1() {
    assert_eq!(passing(&wall(0.5).through_shader(), Setting::default(), &[0.0, 0.5, 1.0]), [0.0, 1.0]);
}

#[test]
fn the_bias_is_required_only_where_it_was_tested() {
    let scene = wall(0.25).table_fog(Linear).with(|it| it.state.raster.depth_bias = 0.25);
    let greys = [0.25, 0.5, 0.75];
    assert_eq!(passing(&scene, Setting::default(), &greys), [0.5]);
    assert_eq!(
        passing(&scene.clone().with(|it| it.state.raster.z_enable = false), Setting::default(), &greys),
        [0.5, 0.75]
    );
    for setting in [on_cpu(), limited(Limitation::NoShaderModel3)] {
        assert_eq!(passing(&scene, setting, &greys), [0.5, 0.75]);
    }
}

#[test]
fn an_older_driver_may_keep_the_sign_of_eye_z() {
    let scene = wall(-0.25).vertex_fog(Linear).with(|scene| scene.state.transforms.projection[2][2] = -1.0);
    assert_eq!(passing(&scene, Setting::default(), &[0.75, 1.0]), [0.75]);
    assert_eq!(passing(&scene, limited(Limitation::OlderDriver), &[0.75, 1.0]), [0.75, 1.0]);
    let at_the_eye = wall(0.0).vertex_fog(Linear);
    assert!(!Expectation::new(&at_the_eye, limited(Limitation::OlderDriver)).rules().has(Rule::OlderEyeZ));
}

#[test]
fn a_variant_changes_nothing_beyond_what_calibration_saw() {
    let raises_bounds = with_quirks(&[Quirk::ClampedBounds]);
    let below_zero = wall(0.5).table_fog(Linear).between(-1.0, 1.0);
    assert_eq!(passing(&below_zero, raises_bounds, &[0.25, 0.5]), [0.5]);
    let above_one = wall(0.5).table_fog(Linear).between(0.0, 2.0);
    assert_eq!(passing(&above_one, raises_bounds, &[0.5, 0.6, 0.75]), [0.5, 0.75]);
    let in_w = wall(4.0).in_perspective().table_fog(Linear);
    assert_eq!(passing(&in_w.clone().between(-8.0, 8.0), raises_bounds, &[0.0, 0.25, 0.5]), [0.25, 0.5]);
    assert_red(&in_w.between(0.0, 8.0), &[Quirk::ClampedBounds], 0.5);
    assert_red(&wall(0.0).table_fog(Exp).between(-1.0, 2.0), &[Quirk::ClampedBounds], 1.0);
}
