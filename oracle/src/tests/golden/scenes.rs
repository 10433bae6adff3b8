//! Scenes with nothing round or symmetrical about them, so that every term of every bound counts.

use crate::FogMode::{Exp, Exp2, Linear};
use crate::scene::{
    AlphaBlend, Argb, ColorSource, FillMode, Geometry, Light, LightType, Lighting, Material, Matrix, Path, PixelShader,
    Rect, Topology, Vertex, VertexShader, VertexType,
};
use crate::tests::lights::{lamp, lit};
use crate::tests::{primitive, wall};
use crate::{Scene, TargetFormat};

const WORLD: Matrix = [[0.9, 0.2, -0.1, 0.0], [-0.3, 1.1, 0.2, 0.0], [0.1, -0.1, 1.3, 0.0], [0.2, -0.3, 0.4, 1.0]];
const VIEW: Matrix = [[1.1, -0.1, 0.2, 0.0], [0.2, 0.9, -0.1, 0.0], [-0.1, 0.1, 0.8, 0.0], [-0.1, 0.2, 0.7, 1.0]];
const FLATTENING: Matrix = [WORLD[0], [0.0; 4], WORLD[2], WORLD[3]];
const PROJECTIVE: Matrix =
    [[0.9, 0.2, -0.1, 0.03], [-0.3, 1.1, 0.2, -0.02], [0.1, -0.1, 1.3, 0.05], [0.2, -0.3, 0.4, 1.2]];

/// Gives a scene an odd place, and colours that differ in every channel and at every vertex.
fn painted(scene: Scene) -> Scene {
    let scene = scene.each(|vertex, index| {
        vertex.diffuse = Some(Argb([0xe1c3_7a15, 0x9b47_d2a9, 0x5df1_0e6b][index]));
        vertex.specular = Some(Argb([0x3571_2c9e, 0xc98d_53e7, 0x7f5b_b319][index]));
    });
    scene
        .with(|it| it.state.viewport = Rect { x: 7, y: 13, width: 75, height: 51 })
        .with(|s| s.state.fog.color = Argb(0x4f29_b56d))
}

/// A triangle that leans through depths from 0.2 to 0.9.
fn near() -> Scene {
    painted(primitive(&[[-0.9, -0.7, 0.21], [0.2, 0.8, 0.87], [0.7, -0.4, 0.43]])).between(0.3, 0.8).density(1.3)
}

/// A triangle that leans through distances from 3 to 9, in perspective.
fn far() -> Scene {
    let scene = painted(primitive(&[[-2.3, -1.9, 3.1], [1.3, 6.1, 8.7], [3.7, -1.3, 5.3]]));
    scene.in_perspective().between(3.7, 9.3).density(0.17)
}

fn moved() -> Scene {
    far().with(|it| {
        it.state.transforms.world = WORLD;
        it.state.transforms.view = VIEW;
    })
}

/// A triangle with a w of its own at each vertex.
fn shaded() -> Scene {
    near().through_shader().each(|vertex, index| vertex.w = [0.9, 2.3, 1.4][index])
}

fn on_screen(rhw: [f32; 3]) -> Scene {
    let scene = painted(primitive(&[[11.3, 17.9, 0.21], [79.1, 29.3, 0.87], [37.7, 61.1, 0.43]]));
    scene.pretransformed().each(|vertex, index| vertex.w = rhw[index]).density(0.7)
}

/// The first vertices of a scene, as a point or a line.
fn first(count: usize, scene: Scene) -> Scene {
    let geometry =
        Geometry { vertex_type: scene.geometry.vertex_type, ..Geometry::of(&scene.geometry.vertices[..count]) };
    Scene { geometry, ..scene }
}

/// Lights the scene's first vertex alone, which costs a third of a triangle.
fn under(kinds: &[LightType], scene: Scene) -> Scene {
    let light = |&kind| Light {
        diffuse: [0.31, 0.17, 0.23, 0.2],
        specular: [0.13, 0.27, 0.19, 0.6],
        ambient: [0.11, 0.07, 0.19, 0.3],
        position: [-0.2, -0.4, -0.6],
        direction: [0.3, 0.2, 1.7],
        att1: 0.13,
        att2: 0.03,
        falloff: 1.7,
        ..lamp(kind)
    };
    let material = Material {
        diffuse: [0.9, 0.5, 0.7, 0.8],
        ambient: [0.3, 0.6, 0.2, 0.1],
        specular: [0.7, 0.4, 0.9, 0.5],
        emissive: [0.03, 0.09, 0.05, 0.7],
        power: 3.3,
    };
    let lights = kinds.iter().map(light).collect();
    let lighting = Lighting { lights, material, ambient: Argb(0x1123_170b), ..Lighting::default() };
    first(1, scene.with(|it| it.state.lighting = lighting)).each(|vertex, _| vertex.normal = Some([0.3, 0.2, -0.9]))
}

fn sources() -> Vec<(&'static str, Scene)> {
    let third = |s: &mut Scene| {
        (s.programs.vertex_shader, s.programs.pixel_shader) = (Some(VertexShader::Vs30), Some(PixelShader::Ps30))
    };
    vec![
        ("no fog", far().with(|scene| scene.state.fog.enable = false)),
        ("shader model 3", shaded().table_fog(Exp).with(third)),
        (
            "specular alpha",
            far().with(|it| {
                it.state.raster.flat_shading = true;
                it.route = it.route.with(Path::RecordedBlock);
            }),
        ),
        ("no specular colour", near().each(|vertex, _| vertex.specular = None)),
        ("pre-transformed", on_screen([0.9, 0.2, 0.6])),
        ("pre-transformed, no rhw", on_screen([0.0; 3])),
        ("oFog", shaded().each(|vertex, index| vertex.o_fog = Some([1.7, -0.2, 0.43][index]))),
        ("oD1", shaded().each(|vertex, index| vertex.o_d1 = Some([0.3, 1.2, 0.1, [0.9, 1.3, 0.17][index]]))),
        ("nothing written", shaded().with(|it| it.programs.pixel_shader = Some(PixelShader::Ps14))),
        ("a fog element", near().vertex_fog(Exp).each(|v, index| v.fog_element = Some([0.9, 0.3, 0.6][index]))),
    ]
}

fn table_fog() -> Vec<(&'static str, Scene)> {
    let second_model = |scene: Scene| scene.with(|it| it.programs.pixel_shader = Some(PixelShader::Ps20));
    vec![
        ("w", far().table_fog(Linear)),
        ("w, pre-transformed", on_screen([0.9, 0.2, 0.6]).in_perspective().table_fog(Exp2)),
        ("w, an odd projection", near().with(|it| it.state.transforms.projection = PROJECTIVE).table_fog(Exp)),
        ("z, biased", shaded().with(|it| it.state.raster.depth_bias = 0.07).table_fog(Linear)),
        ("z, biased below 0", near().with(|it| it.state.raster.depth_bias = -0.7).table_fog(Linear).between(-0.6, 1.3)),
        ("z, a biased line", first(2, near().with(|it| it.state.raster.depth_bias = 0.07)).table_fog(Linear)),
        ("z, from 0", wall(0.0).table_fog(Linear)),
        ("z, negative", wall(-0.3).table_fog(Exp2).between(-1.0, 2.0)),
        ("z, at a step", wall(0.3).table_fog(Linear).between(0.3, 0.3)),
        ("z, reversed", near().table_fog(Linear).between(0.9, 0.2)),
        ("z, no density", near().table_fog(Exp).density(0.0).between(0.9, 0.2)),
        ("z, a negative density", near().table_fog(Exp).density(-0.7)),
        (
            "z, processed",
            near()
                .with(|it| {
                    it.programs.process_vertices = true;
                    it.state.transforms.world = PROJECTIVE;
                })
                .table_fog(Exp),
        ),
        ("no projection set", shaded().with(|it| it.state.transforms.projection_never_set = true).table_fog(Exp)),
        (
            "oDepth",
            second_model(near())
                .with(|it| {
                    it.programs.o_depth = Some(0.13);
                    it.state.second_target = true;
                })
                .table_fog(Exp),
        ),
        ("v1.w", second_model(near()).with(|it| it.programs.show_specular_alpha = true).table_fog(Exp)),
        ("an infinite end", near().table_fog(Linear).between(0.0, f32::INFINITY)),
    ]
}

fn vertex_fog() -> Vec<(&'static str, Scene)> {
    let ranged = |scene: Scene| scene.vertex_fog(Exp2).with(|scene| scene.state.fog.range = true);
    let blended = far()
        .with(|it| {
            it.state.transforms.second_world = Some(VIEW);
            it.state.transforms.world = WORLD;
        })
        .each(|v, _| v.weight = Some(0.3));
    vec![
        ("vertex linear", moved().vertex_fog(Linear)),
        ("vertex linear, reversed", near().vertex_fog(Linear).between(0.9, -0.2)),
        ("vertex linear, start = end", near().vertex_fog(Linear).between(0.5, 0.5)),
        ("vertex exp, no density", near().vertex_fog(Exp).density(0.0)),
        ("vertex exp, a negative density", near().vertex_fog(Exp).density(-0.7)),
        ("vertex exp, xyzw", far().with(|it| it.geometry.vertex_type = VertexType::Xyzw).vertex_fog(Exp)),
        ("vertex exp, processed", near().with(|it| it.programs.process_vertices = true).vertex_fog(Exp)),
        ("range, a line", first(2, ranged(far()))),
        ("range, a projective world", first(1, ranged(far().with(|it| it.state.transforms.world = PROJECTIVE)))),
        ("range, blended", first(1, ranged(blended))),
        ("vertex exp, behind the eye", first(1, wall(-0.3)).vertex_fog(Exp)),
        ("a sprite", first(1, near().with(|it| it.state.raster.point_sprite = true)).vertex_fog(Exp)),
    ]
}

fn pixel_stage() -> Vec<(&'static str, Scene)> {
    let on = |target| near().table_fog(Exp).with(|it| it.state.target = target);
    let blended = |target, mode| on(target).with(|it| it.state.blend.alpha_blend = Some(mode));
    vec![
        ("textured", on(TargetFormat::R5G6B5).with(|it| it.state.blend.texture = Some(Argb(0xd3a7_5ce9)))),
        (
            "specular",
            near().table_fog(Exp).with(|it| {
                it.state.blend.specular_enable = true;
                it.state.raster.flat_shading = true;
            }),
        ),
        ("sRGB", on(TargetFormat::A8R8G8B8).with(|it| it.state.blend.srgb_write = true)),
        ("blended over", blended(TargetFormat::A2R10G10B10, AlphaBlend::Over)),
        ("blended over, half", blended(TargetFormat::A16B16G16R16F, AlphaBlend::Over)),
        ("multiplied", blended(TargetFormat::A32B32G32R32F, AlphaBlend::Multiply)),
        ("added", blended(TargetFormat::A32B32G32R32F, AlphaBlend::Add)),
        ("no alpha", on(TargetFormat::X8R8G8B8)),
    ]
}

fn lights() -> Vec<(&'static str, Scene)> {
    use LightType::{Directional, Invalid, Point, Spot};
    let shiny = |scene: Scene| {
        scene.with(|it| it.state.blend.specular_enable = true).with(|scene| scene.state.fog.enable = false)
    };
    let other_states = |scene: &mut Scene| {
        let lighting = &mut scene.state.lighting;
        (lighting.local_viewer, lighting.normalize_normals) = (false, true);
        (lighting.diffuse_source, lighting.ambient_source) = (ColorSource::Material, ColorSource::Color1);
        lighting.specular_source = ColorSource::Material;
    };
    let no_vertex_colors = |scene: &mut Scene| {
        let lighting = &mut scene.state.lighting;
        (lighting.diffuse_source, lighting.specular_source) = (ColorSource::Material, ColorSource::Material);
    };
    let blended = near()
        .with(|it| {
            it.state.transforms.second_world = Some(VIEW);
            it.state.transforms.world = WORLD;
        })
        .table_fog(Exp);
    vec![
        (
            "a spot",
            under(
                &[Spot],
                shiny(near().with(|it| {
                    it.state.transforms.world = WORLD;
                    it.state.transforms.view = VIEW;
                })),
            ),
        ),
        ("two lights", under(&[Point, Directional], shiny(near())).with(other_states)),
        (
            "lit, a projective world",
            under(&[Point], near().with(|it| it.state.transforms.world = PROJECTIVE).table_fog(Exp)),
        ),
        (
            "lit, processed",
            under(&[Directional], near().with(|it| it.programs.process_vertices = true)).with(no_vertex_colors),
        ),
        ("lit from behind", under(&[Directional], shiny(near())).each(|v, _| v.normal = Some([0.1, 0.2, 0.9]))),
        ("an invalid light, no normal", under(&[Invalid], near()).each(|vertex, _| vertex.normal = None)),
        ("at a light's range", lit(0.0, Light { range: 2.0, ..lamp(Point) })),
        ("the largest range", lit(20.0, Light { range: f32::MAX, att1: 0.7, ..lamp(Point) })),
        ("a flattened world", under(&[Point], near().with(|it| it.state.transforms.world = FLATTENING).table_fog(Exp))),
        ("lit, blended", under(&[Point], blended).each(|vertex, _| vertex.weight = Some(0.3))),
        ("a long normal", under(&[Directional], shiny(near())).each(|v, _| v.normal = Some([0.3, 0.2, -1.9]))),
        ("a zero normal", under(&[Point], shiny(near())).with(other_states).each(|v, _| v.normal = Some([0.0; 3]))),
        (
            "a power of 200",
            under(&[Directional], shiny(near())).with(|scene| scene.state.lighting.material.power = 200.0),
        ),
        ("a power of 0", under(&[Directional], shiny(near())).with(|scene| scene.state.lighting.material.power = 0.0)),
    ]
}

/// The last corner lies behind the eye.
fn ground() -> Scene {
    far().each(|vertex, index| vertex.position = [[-7.3, 1.9, 8.1], [6.1, 2.3, 8.7], [0.7, -4.3, -5.3]][index])
}

fn strip() -> Scene {
    far().vertex_fog(Exp).with(|it| {
        it.geometry.vertices.push(Vertex { position: [4.1, 5.3, 7.7], ..it.geometry.vertices[0] });
        it.geometry.topology = Topology::TriangleStrip;
    })
}

fn geometry() -> Vec<(&'static str, Scene)> {
    let in_range = |scene: Scene| scene.table_fog(Linear).with(|it| it.state.raster.depth_range = [0.13, 0.91]);
    let tweened =
        far().vertex_fog(Exp).each(|vertex, _| vertex.second_position = Some(vertex.position.map(|it| it * 1.3)));
    let weighed =
        moved().vertex_fog(Exp).each(|vertex, _| (vertex.weight, vertex.second_weight) = (Some(0.3), Some(0.45)));
    let vertices = "dcl_position v0|dcl_color v1|dcl_color1 v2|mul r0, v1, c0";
    let second = format!(
        "vs_2_0|def c0, 1.3, 0.7, 0.9, 0.6|{vertices}|mov oPos, v0|mov oD0, r0|mov oD1, v2|mov oT0, v0|dp3 oFog, v0, c0"
    );
    let third = format!(
        "vs_3_0|def c0, 1.9, 0.7, 0.9, 0.6|dcl_position o0|dcl_color o1|dcl_color2 o2|{vertices}|mov o0, v0|mov o1, r0|mov o2, v2"
    );
    let branching = "ps_3_0|dcl_color v0|dcl_color2 v1|mov r0, v1|if_gt r0.x, v0.y|mul r0, r0, v0|endif|mov oC0, r0";
    vec![
        ("a strip", strip()),
        ("a wireframe", strip().with(|it| it.state.raster.fill_mode = FillMode::Wireframe)),
        ("behind the eye, w", ground().table_fog(Exp)),
        ("behind the eye, a factor", ground().vertex_fog(Exp)),
        ("z, in a range", in_range(near())),
        ("z, in a range, with w", in_range(shaded())),
        ("tweened", tweened.with(|it| it.state.transforms.tween_factor = Some(0.37))),
        (
            "three worlds",
            weighed.with(|it| {
                (it.state.transforms.second_world, it.state.transforms.more_worlds) = (Some(VIEW), vec![WORLD])
            }),
        ),
        ("in software", far().vertex_fog(Exp).with(|it| it.programs.software_processing = true)),
        ("a large target", near().table_fog(Exp).with(|it| it.state.viewport.x = 1001)),
        ("a vertex program", shaded().running(&second).with(|it| it.state.blend.specular_enable = true)),
        ("ps_1_1, too bright", shaded().running(&second).running("ps_1_1|add_x2 r0.rgb, v0, v1|+mov r0.a, v0")),
        (
            "ps_2_0, too bright",
            shaded().running(&second).running("ps_2_0|dcl t0|dcl v0|add r0, v0, v0|add r0, r0, t0|mov oC0, r0"),
        ),
        ("model 3", shaded().running(&third).running(branching)),
        ("model 3, flat", shaded().running(&third).running(branching).with(|it| it.state.raster.flat_shading = true)),
    ]
}

pub fn all() -> Vec<(&'static str, Scene)> {
    [sources(), table_fog(), vertex_fog(), pixel_stage(), lights(), geometry()].concat()
}
