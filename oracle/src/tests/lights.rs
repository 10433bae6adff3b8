//! Lit points whose colour can be worked out on paper.

use std::f32::consts::PI;

use super::{CENTRE, assert_red, point, translation};
use crate::scene::{Argb, ColorSource, Light, LightType, Lighting, Material};
use crate::{Expectation, Quirk, Scene, Setting};

/// A light at the origin that does not fade, with a cone of 60 and 120 degrees along z.
pub fn lamp(kind: LightType) -> Light {
    Light { kind, range: 100.0, att0: 1.0, theta: PI / 3.0, phi: PI / 1.5, falloff: 1.0, ..Light::default() }
}

/// A white point without fog, 2 from the origin and `degrees` off the z axis, that faces the origin.
pub fn lit(degrees: f32, light: Light) -> Scene {
    let (x, z) = libm::sincosf(degrees.to_radians());
    let mut scene = point([2.0 * x, 0.0, 2.0 * z]).each(|vertex, _| vertex.normal = Some([-x, 0.0, -z]));
    let material = Material { diffuse: [1.0; 4], ambient: [1.0; 4], specular: [1.0; 4], ..Material::default() };
    scene.state.lighting = Lighting { lights: vec![light], material, ..Lighting::default() };
    scene.state.fog.enable = false;
    scene
}

#[test]
fn a_point_light_fades_and_ends_at_its_range() {
    let fading = Light { att1: 0.5, att2: 0.5, ..lamp(LightType::Point) };
    assert_red(&lit(0.0, fading), &[], 0.25);
    assert_red(&lit(0.0, Light { range: 1.99, ..fading }), &[], 0.0);
    assert_red(&lit(0.0, Light { diffuse: [0.0; 4], ambient: [0.5; 4], ..fading }), &[], 0.125);
    assert_red(&lit(0.0, Light { diffuse: [0.1; 4], att0: 0.25, ..lamp(LightType::Point) }), &[], 0.4);
}

#[test]
fn a_directional_light_does_not_fade() {
    assert_red(&lit(60.0, Light { att0: 7.0, range: 0.0, ..lamp(LightType::Directional) }), &[], 0.5);
}

#[test]
fn a_spot_ramps_between_its_cones() {
    let spot = lamp(LightType::Spot);
    for (degrees, red) in [(20.0, 1.0), (45.0, 0.5658), (70.0, 0.0)] {
        assert_red(&lit(degrees, spot), &[], red);
    }
    assert_red(&lit(45.0, Light { falloff: 2.0, ..spot }), &[], 0.3202);
    let moved = lit(45.0, Light { direction: [0.0, 0.0, 3.0], ..spot });
    assert_red(&moved.with(|it| it.state.transforms.view = translation([1.0, 2.0, 3.0])), &[], 0.5658);
}

#[test]
fn normals_take_the_inverse_transpose_and_are_normalised_on_request() {
    let mut stretched = lit(0.0, lamp(LightType::Directional));
    stretched.state.transforms.world[2][2] = 4.0;
    assert_red(&stretched, &[], 0.25);
    stretched.state.lighting.normalize_normals = true;
    assert_red(&stretched, &[], 1.0);
}

#[test]
fn a_highlight_depends_on_the_viewer_and_on_specular_enable() {
    let mut scene = lit(60.0, Light { diffuse: [0.0; 4], specular: [1.0; 4], ..lamp(LightType::Directional) });
    scene.state.lighting.material.power = 2.0;
    assert_red(&scene, &[], 0.0);
    scene.state.blend.specular_enable = true;
    assert_red(&scene, &[], 0.75);
    scene.state.lighting.local_viewer = false;
    assert_red(&scene, &[], 0.25);
}

#[test]
fn a_vertex_colour_stands_in_for_the_material() {
    let mut scene = lit(0.0, lamp(LightType::Point));
    (scene.geometry.vertices[0].diffuse, scene.geometry.vertices[0].specular) =
        (Some(Argb(0x0033_0000)), Some(Argb(0x0066_0000)));
    assert_red(&scene, &[], 0.2);
    scene.state.lighting.diffuse_source = ColorSource::Color2;
    assert_red(&scene, &[], 0.4);
    scene.state.lighting.color_vertex = false;
    assert_red(&scene, &[], 1.0);
}

#[test]
fn a_light_outside_the_documented_values_leaves_the_scene_open() {
    let is_open = |light| Expectation::new(&lit(0.0, light), Setting::default()).is_open();
    let [bulb, spot, sun] = [LightType::Point, LightType::Spot, LightType::Directional].map(lamp);
    for light in [Light { direction: [0.0; 3], range: f32::MAX, ..bulb }, spot, Light { att0: 0.0, ..sun }] {
        assert!(!is_open(light), "{light:?}");
    }
    for light in [
        Light { att0: 0.0, ..bulb },
        Light { range: -1.0, ..bulb },
        Light { att1: -0.1, ..spot },
        Light { direction: [0.0; 3], ..spot },
        Light { falloff: -1.0, ..spot },
        Light { direction: [0.0; 3], ..sun },
        lamp(LightType::Invalid),
    ] {
        assert!(is_open(light), "{light:?}");
    }
    assert_red(&lit(0.0, lamp(LightType::Invalid)), &[Quirk::IgnoredLight], 0.0);
    assert_red(&lit(0.0, bulb), &[Quirk::IgnoredLight], 1.0);
}

#[test]
fn a_vertex_at_the_range_is_lit_or_dark_and_nothing_between() {
    let scene = lit(0.0, Light { range: 2.0, ..lamp(LightType::Point) });
    let expected = Expectation::new(&scene, Setting::default());
    let accepts = |red| expected.samples(CENTRE).any(|sample| sample.accepted[0].contains(red));
    assert_eq!([0.0, 0.5, 1.0].map(accepts), [true, false, true]);
}
