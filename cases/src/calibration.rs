//! The few fixed scenes that tell which quirks a driver has. Every process draws them before any case.

use fogcheck_oracle::FogMode::Linear;
use fogcheck_oracle::{Quirk, Scene, TargetFormat};

use crate::dice::Dice;
use crate::stage::{Camera, Feed, Recipe, Stage};
use crate::suite::shared::*;

/// Every variant, and the candidates that settled cases touch, which a diagnosis has to imitate. A quirk whose scene
/// could be upset by another comes after it.
pub const CALIBRATED: [Quirk; 13] = [
    Quirk::ClipZ,
    Quirk::AbsoluteDepth,
    Quirk::ClampedBounds,
    Quirk::ByteVertexFactor,
    Quirk::ByteShaderFactor,
    Quirk::LateOFogClamp,
    Quirk::AffineColor,
    Quirk::ClearAtEqual,
    Quirk::ReversedStep,
    Quirk::LateFactorClamp,
    Quirk::AffineFactor,
    Quirk::FogBeforeSpecular,
    Quirk::UnclampedSum,
];

/// A factor halfway between two bytes, so that rounding it to either shows.
const BETWEEN_BYTES: f32 = 100.5 / 255.0 + 0.0002;

/// Scenes, each to be drawn alone, whose one pixel differs with and without `quirk`; none unless it is [`CALIBRATED`].
pub fn calibration_scenes(quirk: Quirk, target: TargetFormat) -> Vec<Scene> {
    let plain = Recipe { target, camera: Camera::Identity, size: [2.0, 2.0], ..Recipe::PLAIN };
    let (z_fog, vertex_fog) = (Recipe { table: Some(Linear), ..plain }, Recipe { vertex: Some(Linear), ..plain });
    let (recipe, alter): (Recipe, fn(&mut Stage, &mut Dice)) = match quirk {
        Quirk::ClipZ => return clip_z_scenes(z_fog),
        Quirk::AbsoluteDepth => (z_fog.fed(Feed::Rhw), |stage, _| {
            set_depth_and_bounds(stage, 0.6, [0.0, 1.0]);
            below_zero(stage);
        }),
        Quirk::ClampedBounds => (z_fog, |stage, _| set_depth_and_bounds(stage, 0.3, [-1.5, 0.9])),
        Quirk::ByteVertexFactor => {
            (vertex_fog, |stage, _| set_depth_and_bounds(stage, 1.0 - BETWEEN_BYTES, [0.0, 1.0]))
        }
        Quirk::ByteShaderFactor => (plain.fed(Feed::VS), |stage, _| {
            stage.each_vertex(|vertex| vertex.o_fog = Some(BETWEEN_BYTES));
        }),
        Quirk::LateOFogClamp => (plain.fed(Feed::VS), straddle_clamp),
        Quirk::AffineColor => (plain.seen(Camera::Perspective), |stage, dice| {
            vary_depth(stage, dice);
            stage.feed(Feed::Fixed, dice);
            stage.fog().enable = false;
            stage.scene.geometry.vertices[0].diffuse = Some(dice.color_unlike(stage.corners[0].diffuse));
        }),
        Quirk::ClearAtEqual => (z_fog, at_equal),
        Quirk::ReversedStep => (z_fog, |stage, _| set_depth_and_bounds(stage, 0.6, [0.8, 0.2])),
        Quirk::LateFactorClamp => (vertex_fog, straddle_bounds),
        Quirk::AffineFactor => (plain.seen(Camera::Perspective), vary_depth),
        Quirk::FogBeforeSpecular => (z_fog, add_specular),
        Quirk::UnclampedSum => (z_fog, overflow_specular),
        _ => return Vec::new(),
    };
    question(recipe, alter, 1, &mut Dice::for_name(quirk.name))
}

/// The variant shows in three ways, and a driver with a fault in one of them still follows it in the others.
fn clip_z_scenes(z_fog: Recipe) -> Vec<Scene> {
    type Way = (Feed, fn(&mut Stage));
    let ways: [Way; 3] = [
        (Feed::Fixed, |stage| {
            stage.transforms().view = stage.transforms().view.map(|row| row.map(|value| value * 2.0))
        }),
        (Feed::VS, |stage| {
            stage.each_vertex(|vertex| (vertex.position, vertex.w) = (vertex.position.map(|part| part * 2.0), 2.0));
        }),
        (Feed::Fixed, |stage| stage.scene.state.raster.depth_bias = 0.125),
    ];
    let scenes = |(feed, way): Way| {
        let alter = move |stage: &mut Stage, _: &mut Dice| {
            set_depth_and_bounds(stage, 0.4, [0.0, 1.0]);
            way(stage);
        };
        question(z_fog.fed(feed), alter, 1, &mut Dice::for_name(Quirk::ClipZ.name))
    };
    ways.into_iter().flat_map(scenes).collect()
}

fn set_depth_and_bounds(stage: &mut Stage, depth: f32, [start, end]: [f32; 2]) {
    stage.each_vertex(|vertex| vertex.position[2] = depth);
    stage.set_bounds(start, end);
}
