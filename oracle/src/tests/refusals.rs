//! The scenes that are refused, each beside a near one that is not.

use super::{PERSPECTIVE, point, primitive, wall};
use crate::scene::{AlphaBlend, Argb, IDENTITY, Light, PixelShader, Rect, VertexShader, VertexType};
use crate::{Scene, TargetFormat};

pub type Change = fn(&mut Scene);

/// Asserts that `scene` passes, and that each change alone is refused with these words.
#[track_caller]
pub fn assert_refused(scene: Scene, words: &str, changes: &[Change]) {
    assert_eq!(scene.check(), Ok(()));
    for (index, change) in changes.iter().enumerate() {
        let message = scene.clone().with(change).check().map_err(|error| error.to_string());
        assert!(message.as_ref().is_err_and(|message| message.contains(words)), "change {index} gave {message:?}");
    }
}

fn samples(scene: &mut Scene) -> &mut Rect {
    scene.samples.as_mut().unwrap()
}

#[test]
fn the_samples_lie_in_the_viewport_and_that_on_the_target() {
    let corner = Rect { x: 4092, y: 4093, width: 4, height: 3 };
    let scene = wall(0.5).with(|it| {
        it.state.viewport = corner;
        it.samples = Some(corner);
    });
    let scene = scene.each(|vertex, _| vertex.position = [vertex.position[0] * 4.0, vertex.position[1] * 4.0, 0.5]);
    assert_refused(scene.clone(), "must fit", &[|s| s.state.viewport.x += 1, |s| s.state.viewport.height = u32::MAX]);
    let moves: [Change; 4] =
        [|s| samples(s).x -= 1, |s| samples(s).y -= 1, |s| samples(s).x += 1, |s| samples(s).y += 1];
    assert_refused(scene.clone(), "inside the viewport", &moves);
    assert_refused(scene, "at least one pixel", &[|s| samples(s).width = 0, |s| samples(s).height = 0]);
}

#[test]
fn the_vertices_fit_each_other_and_the_states() {
    assert_refused(
        wall(0.5),
        "whole primitives",
        &[|s| s.geometry.vertices.truncate(2), |s| s.geometry.vertices.push(s.geometry.vertices[0])],
    );
    assert_refused(
        wall(0.5),
        "1 to 256",
        &[|s| s.geometry.vertices.clear(), |s| s.geometry.vertices = vec![s.geometry.vertices[0]; 258]],
    );
    assert_refused(wall(0.5), "same elements", &[|s| s.geometry.vertices[2].specular = Some(Argb(0))]);
    let near = || point([0.0, 0.0, 0.5]);
    let shaded = near().through_shader().each(|vertex, _| vertex.w = 2.0);
    assert_refused(shaded, "with w needs", &[|s| s.geometry.vertex_type = VertexType::Xyz]);
    let outputs: [Change; 2] =
        [|s| s.geometry.vertices[0].o_fog = Some(0.0), |s| s.geometry.vertices[0].o_d1 = Some([0.0; 4])];
    assert_refused(near(), "need a vertex_shader", &outputs);

    let blended =
        near().each(|vertex, _| vertex.weight = Some(0.5)).with(|it| it.state.transforms.second_world = Some(IDENTITY));
    assert_refused(
        blended.clone(),
        "go together",
        &[|s| s.state.transforms.second_world = None, |s| s.geometry.vertices[0].weight = None],
    );
    for scene in [blended, near().with(|it| it.programs.process_vertices = true)] {
        let changes: [Change; 2] =
            [|s| s.geometry.vertex_type = VertexType::Xyzw, |s| s.programs.vertex_shader = Some(VertexShader::Vs11)];
        assert_refused(scene, "need xyz vertices", &changes);
    }
    assert_refused(
        near().with(|it| it.state.transforms.projection_never_set = true),
        "no projection",
        &[|s| s.state.transforms.projection = PERSPECTIVE],
    );
    let bright = near().with(|scene| scene.state.lighting.lights = vec![Light::default(); 32]);
    assert_refused(bright, "at most 32", &[|s| s.state.lighting.lights.push(Light::default())]);
}

#[test]
fn the_pixel_stage_fits_its_shader_model() {
    let shaded = |model| wall(0.5).with(|it| it.programs.pixel_shader = Some(model));
    let third = shaded(PixelShader::Ps30).with(|it| it.programs.vertex_shader = Some(VertexShader::Vs30));
    let changes: [Change; 3] = [
        |s| s.programs.vertex_shader = None,
        |s| s.programs.pixel_shader = None,
        |s| s.geometry.vertex_type = VertexType::XyzRhw,
    ];
    assert_refused(third, "vs_3_0 and ps_3_0", &changes);
    let specular = wall(0.5).with(|it| it.state.blend.specular_enable = true);
    assert_refused(specular, "specular_enable needs", &[|s| s.programs.pixel_shader = Some(PixelShader::Ps11)]);
    let second = || shaded(PixelShader::Ps20);
    for scene in [
        second().with(|it| it.programs.o_depth = Some(0.5)),
        second().with(|it| it.state.second_target = true),
        second().with(|it| it.programs.show_specular_alpha = true),
    ] {
        assert_refused(scene, "ps_2_0", &[|s| s.programs.pixel_shader = Some(PixelShader::Ps14)]);
    }
    let srgb = wall(0.5).with(|it| {
        it.state.blend.srgb_write = true;
        it.state.target = TargetFormat::A8R8G8B8;
    });
    let changes: [Change; 2] =
        [|s| s.state.target = TargetFormat::R5G6B5, |s| s.state.blend.alpha_blend = Some(AlphaBlend::Over)];
    assert_refused(srgb, "srgb_write needs", &changes);
}

#[test]
fn a_vertex_lies_in_front_of_the_eye_unless_none_has_an_rhw() {
    let changes: [Change; 3] = [
        |s| (s.geometry.vertices[1].w, s.state.raster.clipping) = (-1.0, false),
        |s| s.geometry.vertices[1].w = 0.0,
        |s| s.geometry.vertices.iter_mut().for_each(|v| v.w = f32::INFINITY),
    ];
    assert_refused(wall(0.5).through_shader(), "positive w", &changes);
    let without_rhw = point([32.0, 32.0, 0.5]).pretransformed().each(|vertex, _| vertex.w = 0.0);
    assert_refused(without_rhw, "positive w", &[|s| s.geometry.vertices[0].w = -1.0]);
}

#[test]
fn the_samples_keep_clear_of_edges_and_ends() {
    let triangle = primitive(&[[9.7, 19.7, 0.5], [16.5, 19.7, 0.5], [9.7, 26.5, 0.5]]).pretransformed();
    let triangle = Scene { samples: Some(Rect { x: 10, y: 20, width: 4, height: 3 }), ..triangle };
    let changes: [Change; 4] = [
        |s| samples(s).width += 1,
        |s| samples(s).height += 1,
        |s| s.geometry.vertices[0].position[0] += 0.1,
        |s| s.geometry.vertices[0].position[1] += 0.1,
    ];
    assert_refused(triangle, "clear of its edges", &changes);

    let line = primitive(&[[30.4, 32.2, 0.5], [40.0, 32.2, 0.5]]).pretransformed();
    let changes: [Change; 2] =
        [|s| s.geometry.vertices[0].position[0] += 0.2, |s| s.geometry.vertices[0].position[1] += 0.1];
    assert_refused(line, "clear of its edges", &changes);
    let dot = point([32.25, 32.0, 0.5]).pretransformed();
    assert_refused(dot, "clear of its edges", &[|s| s.geometry.vertices[0].position[1] += 0.1]);
}

#[test]
fn the_samples_are_not_clipped_away() {
    assert_refused(wall(1.0), "near and the far plane", &[|s| *s = wall(1.01), |s| *s = wall(-0.01)]);
    let unclipped = point([32.0, 32.0, 2.0]).pretransformed().with(|it| {
        it.state.raster.clipping = false;
        it.state.raster.z_enable = false;
    });
    let changes: [Change; 3] = [
        |s| s.state.raster.clipping = true,
        |s| s.state.raster.z_enable = true,
        |s| {
            *s = wall(2.0).with(|it| {
                it.state.raster.clipping = false;
                it.state.raster.z_enable = false;
            })
        },
    ];
    assert_refused(unclipped, "near and the far plane", &changes);
}
