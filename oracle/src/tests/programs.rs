//! Scenes with shaders of their own.

use super::refusals::{Change, assert_refused};
use super::{CENTRE, assert_red, point, wall};
use crate::scene::{Argb, IDENTITY, PixelShader, Rect, VertexShader};
use crate::shader::Shader;
use crate::{Capabilities, Expectation, Feature, FogMode, Outcome, Profile, Scene, Setting, Source};

impl Scene {
    /// `|` parts the lines.
    pub(super) fn running(self, code: &str) -> Self {
        self.with(|it| it.programs.bind(Shader::parse(&code.replace('|', "\n")).unwrap().into()))
    }
}

/// A white wall whose shader has `declared` in v1, and runs `body`.
fn shaded(declared: &str, body: &str) -> Scene {
    let start = format!("vs_2_0|def c0, 1, 0.5, 0.25, 0|dcl_position v0|dcl_{declared} v1|mov oPos, v0|mov oD0, c0.x");
    wall(0.5).running(&format!("{start}|{body}"))
}

fn why_undecided(scene: &Scene, profile: Profile) -> String {
    let expected = Expectation::new(scene, Setting { profile, ..Setting::default() });
    assert_eq!(expected.judge(CENTRE, [0.3f32.to_bits(); 4]).outcome, Outcome::Undecided);
    expected.why_undecided(CENTRE).to_string()
}

#[test]
fn a_vertex_program_gets_each_element() {
    let elements = |scene: Scene| {
        scene.each(|vertex, _| {
            (vertex.normal, vertex.second_normal, vertex.second_position) =
                (Some([0.1; 3]), Some([0.2; 3]), Some([0.3; 3]));
            (vertex.diffuse, vertex.specular) = (Some(Argb(0x0066_0000)), Some(Argb(0x0099_0000)));
            (vertex.weight, vertex.second_weight, vertex.indices) = (Some(0.5), Some(0.7), Some([0, 0, 1, 0]));
            (vertex.texcoord, vertex.fog_element) = (Some([0.0, 0.0, 0.0, 0.8]), Some(0.9));
        })
    };
    #[rustfmt::skip]
    let inputs = [("normal", 'x', 0.1), ("normal", 'w', 1.0), ("normal1", 'z', 0.2), ("position1", 'y', 0.3), ("color", 'x', 0.4),
        ("color1", 'x', 0.6), ("blendweight", 'y', 0.7), ("blendweight", 'z', 0.0), ("blendindices", 'z', 1.0),
        ("texcoord", 'w', 0.8), ("fog", 'x', 0.9), ("tangent", 'z', 0.0), ("tangent", 'w', 1.0)];
    for (declared, component, value) in inputs {
        assert_red(&elements(shaded(declared, &format!("mov oFog, v1.{component}"))), &[], value);
    }
}

#[test]
fn what_a_program_writes_decides_the_source() {
    for (body, source, red) in
        [("mov oFog, c0.y", Source::OFog, 0.5), ("mov oD1, c0.z", Source::OD1, 0.25), ("", Source::Unwritten, 0.0)]
    {
        assert_eq!(Source::of(&shaded("fog", body)), source);
        assert_red(&shaded("fog", body), &[], red);
    }
    assert_red(&shaded("fog", "mov oFog, c0.z").table_fog(FogMode::Linear), &[], 0.5);
}

#[test]
fn a_pixel_program_is_fogged_unless_it_is_of_model_3() {
    let vertices = shaded("fog", "mov oFog, c0.y|mov oT0, c0.z|mov oD1, c0.y");
    assert_red(&vertices.clone().running("ps_2_0|dcl t0|mov oC0, t0"), &[], 0.125);
    assert_red(&vertices.clone().running("ps_2_0|dcl v1|mov r0, v1.x|mov oC0, r0"), &[], 0.25);
    let textured = vertices.with(|it| it.state.blend.texture = Some(Argb(0x00cc_0000)));
    assert_red(&textured.running("ps_1_1|tex t0|mov r0, t0"), &[], 0.4);
    let third = wall(0.5).running("vs_3_0|dcl_position v0|dcl_position o0|dcl_fog o1.x|mov o0, v0|mov o1.x, v0.z");
    assert_red(&third.running("ps_3_0|dcl_fog v0.x|mov oC0, v0.x"), &[], 0.5);
}

#[test]
fn what_a_program_leaves_undefined_is_not_judged() {
    let unwritten = "if b0|mov oFog, c0.y|endif";
    let specular = |scene: Scene| scene.with(|it| it.state.blend.specular_enable = true);
    let of_pixels = "pixel_program computes its colour from an input or a value that is undefined";
    let cases = [
        (shaded("fog", unwritten), "vertex_program gives a vertex no defined oFog"),
        (shaded("fog", "mov oD1.xyz, c0"), "vertex_program writes no oFog, and leaves oD1.w undefined"),
        (specular(shaded("fog", "mov oD1.xw, c0")), "vertex_program leaves some of oD1 undefined"),
        (wall(0.5).running("vs_1_1|dcl_position v0|mov oPos, v0"), "vertex_program leaves some of oD0 undefined"),
        (shaded("fog", "rcp oPos, c0.w"), "vertex_program gives a vertex no defined position"),
        (point([0.0; 3]).running("vs_1_1|mov oPos, c0|mov oPts, c0.x|mov oD0, c0"), "vertex_program writes the size"),
        (shaded("fog", "mov oFog, c0.x").running("ps_2_0|dcl t0|mov oC0, t0"), of_pixels),
        (shaded("fog", "mov oFog, c0.x").running("ps_2_0|dcl v1|mov oC0, v1"), of_pixels),
        (shaded("fog", "mov oFog, c0.x|mov oD1, c0").running("ps_2_0|dcl v1|mov r0, v1.w|mov oC0, r0"), of_pixels),
        (
            wall(0.5).table_fog(FogMode::Exp).running("ps_2_0|mov oC0, c0|mov oDepth, c0.x"),
            "pixel_program writes oDepth",
        ),
    ];
    for (scene, words) in cases {
        for profile in [Profile::Fp32, Profile::Exact] {
            let why = why_undecided(&scene, profile);
            assert!(why.starts_with(words), "{why}");
        }
    }
}

#[test]
fn a_program_fits_its_scene() {
    let scene = shaded("fog", "");
    assert_refused(scene.clone(), "of the model", &[|s| s.programs.vertex_shader = Some(VertexShader::Vs11)]);
    assert_refused(scene.clone(), "would bypass", &[|s| *s = s.clone().pretransformed()]);
    let outputs: [Change; 2] =
        [|s| *s = s.clone().each(|v, _| v.o_fog = Some(0.0)), |s| *s = s.clone().each(|v, _| v.o_d1 = Some([0.0; 4]))];
    assert_refused(scene.clone(), "takes no o_fog", &outputs);
    let fixed: [Change; 3] = [
        |s| s.state.transforms.second_world = Some(IDENTITY),
        |s| s.state.transforms.tween_factor = Some(0.0),
        |s| s.programs.process_vertices = true,
    ];
    assert_refused(scene.clone(), "need no vertex_program", &fixed);
    let constant =
        |s: &mut Scene| _ = s.programs.vertex_program.as_mut().unwrap().constants.floats.insert(256, [0.0; 4]);
    assert_refused(scene.clone(), "vs_2_0 has no register c256", &[constant]);
    assert_refused(
        scene.each(|v, _| v.texcoord = Some([0.0; 4])),
        "texcoord needs",
        &[|s| s.programs.vertex_program = None],
    );

    let textured = wall(0.5).running("ps_2_0|dcl t0|dcl_2d s0|texld r0, t0, s0|mov oC0, r0");
    let textured = textured.with(|it| it.state.blend.texture = Some(Argb(0)));
    assert_refused(textured.clone(), "set texture", &[|s| s.state.blend.texture = None]);
    assert_refused(textured.clone(), "of the model", &[|s| s.programs.pixel_shader = Some(PixelShader::Ps14)]);
    let extras: [Change; 3] = [
        |s| s.programs.show_specular_alpha = true,
        |s| s.programs.o_depth = Some(0.0),
        |s| s.state.second_target = true,
    ];
    assert_refused(textured.clone(), "need no pixel_program", &extras);
    let large = textured.with(|it| {
        (it.state.viewport.width, it.state.viewport.height, it.samples) =
            (1024, 1024, Some(Rect { x: 448, y: 448, width: 128, height: 128 }))
    });
    assert_refused(large, "16,384", &[|s| s.samples.as_mut().unwrap().width += 1]);
    let third = wall(0.5)
        .with(|it| it.programs.vertex_shader = Some(VertexShader::Vs30))
        .running("ps_3_0|dcl_color v0|mov oC0, v0");
    assert_refused(third, "declares fog0", &[|s| *s = s.clone().running("ps_3_0|dcl_fog v0|mov oC0, v0")]);
}

#[test]
fn a_program_needs_a_backend_that_declares_it() {
    let lacks = |scene: Scene, feature| {
        let mut device = Capabilities::full();
        device.features.remove(&feature);
        scene.missing_capability(&device).is_some()
    };
    assert!(
        lacks(shaded("fog", ""), Feature::Programs) && lacks(wall(0.5).running("ps_1_1|mov r0, v0"), Feature::Programs)
    );
    let reading = |register| wall(0.5).running(&format!("vs_1_1|dcl_position v0|mov oPos, v0|mov oD0, {register}"));
    assert!(lacks(reading("c96"), Feature::Vs20) && !lacks(reading("c95"), Feature::Vs20));
}

#[test]
fn a_file_need_not_name_a_programs_model() {
    let text =
        r#"{"vertex_program": {"code": ["vs_1_1", "mov oPos, c0"]}, "pixel_program": {"code": "ps_1_3\nmov r0, v0"}}"#;
    let programs = serde_json::from_str::<Scene>(text).unwrap().programs;
    assert_eq!((programs.vertex_shader, programs.pixel_shader), (Some(VertexShader::Vs11), Some(PixelShader::Ps14)));
}
