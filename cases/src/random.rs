//! Random scenes for fuzzing: any mix of the states whose result is settled.

use fogcheck_oracle::scene::{AlphaBlend, Argb, ColorSource, LightType, StateRoute};
use fogcheck_oracle::{FogMode, Scene, Source, TargetFormat};
use proptest::prelude::*;

use crate::dice::Dice;
use crate::stage::{Camera, Recipe, Shape, Stage};
use crate::suite::shared::{FEEDS, PIXEL_SHADERS, reverse, scale_eye_w};

/// More than any scene uses.
const CHOICES: usize = 320;

/// Valid scenes at the target's corner. They shrink towards identity matrices, default states and one sample.
pub fn scenes() -> impl Strategy<Value = Scene> {
    proptest::collection::vec(any::<u16>(), CHOICES)
        .prop_map(|choices| scene(&mut Dice::Scripted(choices.into_iter())))
        .prop_filter("a sample is not clear of the edges", |scene| scene.check().is_ok())
}

fn scene(dice: &mut Dice) -> Scene {
    use Camera::*;
    let modes = [None, Some(FogMode::Linear), Some(FogMode::Exp), Some(FogMode::Exp2)];
    let recipe = Recipe {
        target: dice.pick(
            &[[TargetFormat::A8R8G8B8, TargetFormat::A32B32G32R32F].repeat(4), TargetFormat::ALL.into()].concat(),
        ),
        feed: if dice.one_in(2) { dice.pick(&FEEDS).1 } else { FEEDS[0].1 },
        camera: dice.pick(&[Identity, Ortho, Mirrored, Scaled, Perspective, Perspective, Infinite, ReversedZ]),
        shape: dice.pick(&[
            Shape::Level,
            Shape::Level,
            Shape::Level,
            Shape::Slope,
            Shape::Slope,
            Shape::Line,
            Shape::Point,
        ]),
        table: dice.pick(&modes).filter(|_| dice.one_in(2)),
        vertex: dice.pick(&modes),
        range: dice.one_in(4),
        pixel_shader: dice.pick(&PIXEL_SHADERS).1.filter(|_| dice.one_in(4)),
        size: [1e-3, 1e6],
    };
    let stage = &mut recipe.stage(dice);
    stage.scene.set_by = dice
        .pick(&[[StateRoute::Calls; 8].as_slice(), &[StateRoute::RecordedBlock, StateRoute::CapturedBlock]].concat());
    stage.scene.flat_shading = dice.one_in(8);
    stage.scene.texture = dice.one_in(8).then(|| dice.color());
    stage.scene.alpha_blend = dice.one_in(16).then(|| dice.pick(&[AlphaBlend::Over, AlphaBlend::Multiply]));
    stage.scene.fog.enable = !dice.one_in(16);
    let is_lit = stage.scene.is_fixed_function() && dice.one_in(3);
    if is_lit {
        light(stage, dice);
    } else if !recipe.range && dice.one_in(16) {
        scale_eye_w(stage, dice);
    }
    upset_fog(stage, dice);
    stage.scene.clone()
}

/// Moves the fog's states away from the comfortable values that fit the scene.
fn upset_fog(stage: &mut Stage, dice: &mut Dice) {
    let fog = &mut stage.scene.fog;
    match dice.between(0.0, 16.0) as u8 {
        8 => fog.end = fog.start,
        9 => fog.start = fog.end,
        10 => fog.start *= -dice.magnitude(0.1, 100.0),
        11 => fog.end *= dice.magnitude(1.0, 1000.0),
        12 => fog.density *= dice.magnitude(1e-3, 1e3),
        13 => reverse(stage, dice),
        14 => stage.scene.depth_bias = dice.magnitude(1e-4, 0.05),
        15 => stage.each_vertex(|vertex| vertex.o_fog = vertex.o_fog.map(|_| dice.between(-1.0, 2.0))),
        _ => {}
    }
}

fn light(stage: &mut Stage, dice: &mut Dice) {
    // What the specular alpha gives under lighting is unsettled.
    stage.scene.fog.enable &= Source::of(&stage.scene) != Source::SpecularAlpha;
    stage.enable_lighting(dice);
    // A driver compiles a shader for each list of light types, so the lists are kept few.
    let kind = dice.pick(&[LightType::Point, LightType::Spot, LightType::Directional]);
    for _ in 0..dice.pick(&[1, 1, 1, 3]) {
        stage.add_light(kind, dice);
        stage.light().range = stage.light_distance() * dice.magnitude(5.0, 0.8);
        let light = stage.light();
        light.falloff *= dice.pick(&[1.0, 1.0, 1.0, 0.0, 10.0]);
        light.att0 *= dice.magnitude(1.0, 0.01);
        light.att1 *= dice.pick(&[1.0, 0.0]);
        light.att2 *= dice.pick(&[1.0, 0.0]);
        if kind == LightType::Spot {
            stage.aim_spot(dice.between(1.2, -0.2), dice);
        }
    }
    if dice.one_in(2) {
        stage.add_ambient(dice);
        stage.scene.lighting.ambient = Argb(dice.color().0 & 0x3f3f_3f3f);
    }
    if dice.one_in(4) && stage.scene.pixel_shader.is_none() {
        stage.add_highlight(dice);
        stage.scene.lighting.local_viewer = !dice.one_in(2);
    } else if dice.one_in(4) {
        stage.scene.lighting.diffuse_source = ColorSource::Color1;
    }
}
