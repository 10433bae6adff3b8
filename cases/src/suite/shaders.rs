//! `shader.*`: oFog by every instruction, fog after pixel shaders that compute, and model 3's own fog.
//!
//! [`crate::programs`] tells what the registers hold. c8 is (0.1, 0.5, 0.25, 0.95), c9 (0.3, 0.2, 0.4, 0.1) and c10
//! (0, 1, 2, 3), and c12 to c19 and c255 have numbers from 0.1 to 0.9.

use fogcheck_oracle::FogMode::{Exp, Linear};
use fogcheck_oracle::scene::Rect;
use fogcheck_oracle::scene::VertexShader::{self, Vs11, Vs20, Vs30};
use fogcheck_oracle::{Rule, Scene, TargetFormat};

use super::alone::{WAYS, back_and_forth};
use super::builder::Suite;
use crate::dice::Dice;
use crate::programs::{EXP, EXP2, LINEAR, OWN_EXP, OWN_LINEAR, RANGE, TINT};
use crate::stage::{Camera, Recipe, Shape, Stage};

const BOTH: &[VertexShader] = &[Vs11, Vs20];

/// A name, the models that have it, and the instructions that make oFog.
#[rustfmt::skip]
pub const FACTORS: [(&str, &[VertexShader], &str); 49] = [
    ("linear", BOTH, LINEAR),
    ("exp-fog", BOTH, EXP),
    ("exp2-fog", BOTH, EXP2),
    ("range-fog", BOTH, RANGE),
    // Each instruction that may write oFog.
    ("mov", BOTH, "mov oFog, v2.y"),
    ("add", BOTH, "add oFog, v2.x, c8.x"),
    ("sub", BOTH, "sub oFog, v2.z, c8.z"),
    ("mul", BOTH, "mul oFog, v2.x, v2.w"),
    ("mad", BOTH, "mad oFog, v2.y, -c8.y, c8.w"),
    ("min", BOTH, "min oFog, v2.x, v2.y"),
    ("max", BOTH, "max oFog, v2.z, v2.w"),
    ("dp3", BOTH, "dp3 oFog, v2, c9"),
    ("dp4", BOTH, "dp4 oFog, v2, c9"),
    ("rcp", BOTH, "add r0, v2, c8.w | rcp oFog, r0.y"),
    ("rsq", BOTH, "add r0, v2, c8.w | rsq oFog, -r0.z"),
    ("exp", BOTH, "exp oFog, -v2.y"),
    ("expp", BOTH, "expp oFog, -v2.w"),
    ("log", BOTH, "add r0, v2, c8.w | log oFog, r0.w"),
    ("slt", BOTH, "slt oFog, v2.x, c8.y"),
    ("sge", BOTH, "sge oFog, v2.x, c8.y"),
    ("logp", &[Vs20], "add r0, v2, c8.w | logp oFog, r0.w"),
    ("frc", &[Vs20], "add r0, v2, c8.w | frc oFog, r0.y"),
    ("abs", &[Vs20], "abs oFog, -v2.z"),
    // Those that Windows lets write only a temporary.
    ("frc-mov", BOTH, "add r0, v2, c8.w | frc r1.xy, r0 | mov oFog, r1.y"),
    ("expp-mov", BOTH, "expp r0, -v2.w | mov oFog, r0.z"),
    ("logp-mov", BOTH, "add r0, v2, c8.w | logp r1, r0.w | mov oFog, r1.z"),
    ("dst-mov", BOTH, "dst r0, v2, c8.wwyy | mul oFog, r0.y, r0.z"),
    ("lit-mov", BOTH, "lit r0, v2 | mul oFog, r0.y, r0.z"),
    ("m3x2-mov", BOTH, "m3x2 r0.xy, v2, c8 | mov oFog, r0.y"),
    ("m3x3-mov", BOTH, "m3x3 r0.xyz, v2, c12 | mul oFog, r0.z, c9.z"),
    ("m3x4-mov", BOTH, "m3x4 r0, v2, c12 | mul oFog, r0.w, c9.z"),
    ("lrp-mov", &[Vs20], "lrp r0.x, v2.x, c8.w, c8.x | mov oFog, r0.x"),
    ("sgn-mov", &[Vs20], "sub r0, v2, c8.y | sgn r3.x, r0.x, r1, r2 | mov oFog, r3.x"),
    ("pow-mov", &[Vs20], "pow r0.x, v2.x, c10.z | mov oFog, r0.x"),
    ("nrm-mov", &[Vs20], "nrm r0.xyz, v2 | mov oFog, r0.y"),
    ("crs-mov", &[Vs20], "crs r0.xyz, v2, c9 | add oFog, r0.y, c8.y"),
    ("sincos-mov", &[Vs20], "def c20, -1.5500992e-006, -2.1701389e-005, 0.0026041667, 0.00026041668 \
        | def c21, -0.020833334, -0.125, 1, 0.5 || sincos r0.xy, v2.x, c20, c21 | mul oFog, r0.x, r0.y"),
    // Where the write stands, and what it reads.
    ("rewritten", BOTH, "mov oFog, c8.x | mul oFog, v2.x, c8.w"),
    ("beside-od1", BOTH, "mul oFog, v2.y, c8.w | mov oD1, v2.wzxx"),
    ("defined", BOTH, "def c8, 0.9, 0.8, 0.7, 0.6 || mul oFog, v2.x, c8.y"),
    ("high-constant", &[Vs20], "mul oFog, v2.x, c255.z"),
    ("unclamped", BOTH, "mad r0.x, v2.x, c10.w, -c10.y | add oFog, r0.x, -c8.z"),
    ("relative", &[Vs11], "mad r0.x, v2.x, c10.w, c10.y | frc r1.xy, r0.x | sub r0.x, r0.x, r1.x | mov a0.x, r0.x \
        | mov oFog, c[a0.x + 12].y"),
    ("mova", &[Vs20], "mul r0, v2, c10.w | mova a0.xy, r0 | mov oFog, c12[a0.y].z"),
    ("if", &[Vs20], "if b0 | mul r0.x, v2.x, c8.y | else | mov r0.x, v2.y | endif | mov oFog, r0.x"),
    ("rep", &[Vs20], "mov r0.x, c8.w | rep i1 | mul r0.x, r0.x, v2.x | add r0.x, r0.x, c8.x | endrep | mov oFog, r0.x"),
    ("loop", &[Vs20], "mov r0.x, c10.x | loop aL, i0 | mad r0.x, c12[aL].x, v2.x, r0.x | endloop | mul oFog, r0.x, c9.z"),
    ("call", &[Vs20], "mov r0.x, v2.x | call l0 | callnz l1, b0 | mov oFog, r0.x | ret | label l0 | add r0.x, r0.x, c8.x \
        | ret | label l1 | mul r0.x, r0.x, v2.y | ret"),
    ("in-branch", &[Vs20], "if b0 | mov oFog, v2.x | else | mul oFog, v2.y, v2.z | endif"),
];

/// A name, a version, and a pixel shader after which Direct3D fogs. t0 is the vertices' four numbers.
#[rustfmt::skip]
pub const COLORS: [(&str, &str, &str); 12] = [
    ("ps11-tint", "ps_1_1", "mad r0, v0, c1, c2"),
    ("ps11-texture", "ps_1_1", "tex t0 | tex t1 | mul r1, t0, t1 | mul_x2 r0.rgb, r1, v0 | +mov r0.a, 1-v0.a"),
    ("ps11-specular", "ps_1_1", "lrp r0.rgb, c1, v0, v1 | +mov r0.a, v0.a"),
    ("ps11-bright", "ps_1_1", "add_x2 r0, v0, c2"),
    ("ps13-cmp", "ps_1_3", "dp4 r1, v0, c2 | cmp r0, v0_bias, r1, c3"),
    ("ps14-phase", "ps_1_4", "texcrd r1.rgb, t0 | mul r2.rgb, r1, c1 | phase | texld r0, t0 | mad r0.rgb, r0, r2, c2"),
    ("ps20-tint", "ps_2_0", TINT),
    ("ps20-texture", "ps_2_0", "dcl t0 | dcl v0 | dcl_2d s3 | texldp r0, t0, s3 | mul r0, r0, v0 | mov oC0, r0"),
    ("ps20-specular", "ps_2_0", "dcl v0 | dcl v1.xyz | mul r0, v0, c1 | mad r0.xyz, v1, c2, r0 | mov oC0, r0"),
    ("ps20-light", "ps_2_0", "dcl t0.xyz | dcl v0 | nrm r0.xyz, t0 | dp3_sat r0.w, r0, c1 | pow r1.x, r0.w, c3.x \
        | mul r0, v0, r1.x | mov oC0, r0"),
    ("ps20-partial", "ps_2_0", "dcl_pp t0 | dcl v0 | mov r1, v0 | lrp_pp r0, t0, r1, c4 | mov_pp oC0, r0"),
    ("ps20-constant", "ps_2_0", "mov oC0, c4"),
];

/// A name, and how a ps_3_0 shader comes by its own factor.
pub const OWN_FACTORS: [(&str, &str); 7] = [
    ("linear", OWN_LINEAR),
    ("exp", OWN_EXP),
    ("exp2", "mul r1.x, v1.x, c7.w | mul r1.x, r1.x, r1.x | exp_sat r1.x, -r1.x"),
    ("if", "if b0 | mad_sat r1.x, v1.x, c7.x, c7.y | else | mov r1.x, c1.x | endif"),
    ("rep", "mad_sat r1.x, v1.x, c7.x, c7.y | rep i1 | mul r1.x, r1.x, c3.x | add r1.x, r1.x, c2.x | endrep"),
    ("compare", "mad_sat r1.x, v1.x, c7.x, c7.y | if_gt r1.x, c1.x | mul r1.x, r1.x, c3.y | endif"),
    ("break", "mad_sat r1.x, v1.x, c7.x, c7.y | rep i0 | break_lt r1.x, c2.y | mul r1.x, r1.x, c3.z | endrep"),
];

/// The ways in which a vs_3_0 shader hands its own factor over, in place of the eye's z.
#[rustfmt::skip]
const HANDED_OVER: [(&str, &str, &str); 3] = [
    ("fog-output", "dcl_fog o3.x || mov o2, v2 | dp4 r0.z, v0, c6 | mad_sat o3.x, r0.z, c7.x, c7.y", "dcl_fog v1.x"),
    ("color-output", "dcl_color1 o3 || mov o2, v2 | dp4 r0.z, v0, c6 | mad_sat o3, r0.z, c7.x, c7.y", "dcl_color1 v1.x"),
    ("predicate", "mov r0, v2 | setp_lt p0, r0, c8.y | (p0) add r0, r0, c8.z | mov o2, r0_abs", "dcl_texcoord v1.x"),
];

pub fn add(suite: &mut Suite) {
    for (name, models, body) in FACTORS {
        for &model in models {
            let shown = body.split('|').map(str::trim).filter(|line| !line.is_empty()).collect::<Vec<_>>().join("; ");
            let (name, model_name) = (format!("shader.ofog.{name}.{}", model.name().replace('_', "")), model.name());
            let description = format!("A {model_name} shader computes oFog: {shown}.");
            suite.add_scenes(&name, Rule::Shader, &description, move |dice| {
                scenes(Recipe::vertex(Linear), dice, |stage, dice| stage.vertex_program(model, body, dice))
            });
        }
    }
    for (name, version, body) in COLORS {
        let description = format!("Vertex and table fog follow a {version} shader that computes its colour.");
        suite.add_scenes(&format!("shader.pixel.{name}"), Rule::AfterShader, &description, move |dice| {
            let shade = |stage: &mut Stage, dice: &mut Dice| shade_pixels(stage, version, body, dice);
            let recipes = [Recipe::vertex(Linear), Recipe::table(Exp).seen(Camera::Ortho)];
            recipes.map(|recipe| scenes(recipe, dice, shade)).concat()
        });
    }
    for (name, factor) in OWN_FACTORS {
        let description = "A ps_3_0 shader does its own fog, while the states ask for Direct3D's.";
        suite.add_scenes(&format!("shader.own-fog.{name}"), Rule::ShaderModel3, description, move |dice| {
            let shade = |stage: &mut Stage, dice: &mut Dice| stage.own_fog(factor, dice);
            [Recipe::vertex(Linear), Recipe::table(Exp)].map(|recipe| scenes(recipe, dice, shade)).concat()
        });
    }
    for (name, of_vertices, input) in HANDED_OVER {
        let description = "A vs_3_0 shader computes a factor, and a ps_3_0 shader blends by it.";
        let of_pixels = format!("dcl_color v0 | {input} | mov r1.x, v1.x | lrp r0, r1.x, v0, c4 | mov oC0, r0");
        suite.add_scenes(&format!("shader.own-fog.{name}"), Rule::ShaderModel3, description, move |dice| {
            scenes(Recipe::vertex(Linear), dice, |stage, dice| {
                stage.vertex_program(Vs30, of_vertices, dice);
                stage.pixel_program("ps_3_0", &of_pixels, dice);
            })
        });
    }
    for (name, camera, rule) in [("z", Camera::Ortho, Rule::Table), ("w", Camera::Perspective, Rule::WDistance)] {
        let description = "Table fog takes its distance from the position that a shader computes.";
        suite.add_scenes(&format!("shader.table.{name}"), rule, description, move |dice| {
            let recipe = Recipe::table(Linear).seen(camera);
            let with = |body| move |stage: &mut Stage, dice: &mut Dice| stage.vertex_program(Vs20, body, dice);
            [EXP, ""].map(|body| scenes(recipe, dice, with(body))).concat()
        });
    }
    let description = "A shader lights its vertices, and fogs them.";
    suite.add_scenes("shader.light", Rule::Shader, description, |dice| {
        let body =
            format!("dp3 r1.x, v2, c9 | dp3 r1.y, v2, c8 | mov r1.zw, c10.z | lit r2, r1 | mul oD1, r2.z, c9 | {EXP}");
        scenes(Recipe::vertex(Exp), dice, |stage, dice| {
            stage.vertex_program(Vs11, &body, dice);
            stage.scene.state.blend.specular_enable = true;
        })
    });
    constants_alone(suite);
}

/// Binds a pixel shader, after a vertex shader that writes all that it may read.
pub fn shade_pixels(stage: &mut Stage, version: &str, body: &str, dice: &mut Dice) {
    stage.vertex_program(Vs11, &format!("mov oT0, v2 | mov oT1, v2 | mov oD1, v2.yzxw | {LINEAR}"), dice);
    stage.pixel_program(version, body, dice);
}

/// Levels and slopes, on an 8-bit and a float target, with each way through the branches.
fn scenes(recipe: Recipe, dice: &mut Dice, shade: impl Fn(&mut Stage, &mut Dice)) -> Vec<Scene> {
    let mut scenes = Vec::new();
    for number in 0..8 {
        let target = if number < 4 { TargetFormat::A8R8G8B8 } else { TargetFormat::A32B32G32R32F };
        let shape = if number % 4 == 3 { Shape::Slope } else { Shape::Level };
        let mut stage = Recipe { target, shape, ..recipe }.stage(dice);
        if shape == Shape::Slope {
            stage.scene.samples = Some(Rect { x: 10, y: 10, width: 3, height: 3 });
        }
        shade(&mut stage, dice);
        stage.set_flow(number % 3, number % 2 == 0);
        scenes.push(stage.scene);
    }
    scenes
}

/// A bank of constants is the only thing to change between two draws.
fn constants_alone(suite: &mut Suite) {
    type Change = fn(&mut Stage);
    let changes: [(&str, Change); 3] = [
        ("floats", |stage| {
            let programs = &mut stage.scene.programs;
            let program = programs.pixel_program.as_mut().or(programs.vertex_program.as_mut());
            program.expect("the stage has a program").constants.floats.insert(7, [0.0, 0.03, 0.0, 0.0]);
        }),
        ("ints", |stage| stage.set_flow(2, true)),
        ("bools", |stage| stage.set_flow(1, false)),
    ];
    let flow = "mov r1.y, r1.x | rep i1 | mul r1.x, r1.x, r1.y | endrep | if b0 | add r1.x, r1.x, r1.x | endif";
    for (bank, change) in changes {
        for stage_name in ["vertex", "pixel"] {
            let description = format!("Only a {stage_name} shader's {bank} change between draws, by calls and blocks.");
            suite.add_scenes(&format!("alone.{stage_name}-{bank}"), Rule::CurrentState, &description, move |dice| {
                let mut stage = Recipe::vertex(Linear).stage(dice);
                let distance = stage.distance();
                stage.set_bounds(distance * 0.5, distance * 2.0);
                if stage_name == "vertex" {
                    let body = format!("dp4 r0.z, v0, c6 | mad r1.x, r0.z, c7.x, c7.y | {flow} | mov oFog, r1.x");
                    stage.vertex_program(Vs20, &body, dice);
                } else {
                    stage.own_fog(&format!("{OWN_LINEAR} | {flow}"), dice);
                }
                stage.set_flow(1, true);
                let mut changed = stage.clone();
                change(&mut changed);
                back_and_forth(&stage.scene, &changed.scene, &WAYS)
            });
        }
    }
}
