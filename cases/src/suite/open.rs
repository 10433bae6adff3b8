//! `open.*`: the unsettled questions. These cases record what a driver does, and fail nobody.
//!
//! The surface is white and the fog black, so that a pixel reads as the factor.

use fogcheck_oracle::FogMode::{Exp, Linear};
use fogcheck_oracle::scene::{Argb, IDENTITY, PixelShader, VertexShader};
use fogcheck_oracle::{Rule, Scene, TargetFormat};

use super::builder::{Alter, Suite, unaltered};
use super::distance::scale_eye_w;
use super::edge::{below_zero, reverse};
use crate::dice::Dice;
use crate::stage::{Camera, Feed, Recipe, Shape, Stage, Writes};

const Z_FOG: Recipe = Recipe::table(Linear).seen(Camera::Identity);
const O_FOG: Recipe = Recipe::PLAIN.fed(Feed::Shader(VertexShader::Vs11, Writes::OFog));
const FLOAT: TargetFormat = TargetFormat::A32B32G32R32F;

pub fn add(suite: &mut Suite) {
    formulas(suite);
    sources(suite);
    distances(suite);
    later_stages(suite);
}

impl Suite {
    pub(super) fn ask(&mut self, name: &str, rule: Rule, recipe: Recipe, alter: impl Alter) {
        self.add_scenes(&format!("open.{name}"), rule, rule.statement, move |dice| question(recipe, alter, 4, dice));
    }
}

/// White scenes in black fog.
pub fn question(recipe: Recipe, alter: impl Alter, count: usize, dice: &mut Dice) -> Vec<Scene> {
    let scene = |_| {
        let mut stage = recipe.stage(dice);
        stage.each_vertex(|vertex| vertex.diffuse = Some(Argb(0xffff_ffff)));
        stage.fog().color = Argb(0);
        alter(&mut stage, dice);
        stage.scene
    };
    (0..count).map(scene).collect()
}

pub fn at_equal(stage: &mut Stage, _: &mut Dice) {
    stage.each_vertex(|vertex| vertex.position[2] = 0.5);
    stage.set_bounds(0.5, 0.5);
}

/// Puts one vertex far before start, and the others beyond end.
pub fn straddle_bounds(stage: &mut Stage, _: &mut Dice) {
    stage.scene.geometry.vertices.iter_mut().zip([0.1, 0.8, 0.9]).for_each(|(vertex, z)| vertex.position[2] = z);
    stage.set_bounds(0.35, 0.6);
}

pub fn vary_depth(stage: &mut Stage, dice: &mut Dice) {
    for (corner, (depth, o_fog)) in stage.corners.iter_mut().zip([(0.2, 0.9), (0.9, 0.1), (0.7, 0.2)]) {
        (corner.eye, corner.o_fog) = (corner.eye.map(|part| part * depth * stage.size / corner.eye[2]), o_fog);
    }
    stage.feed(O_FOG.feed, dice);
}

pub fn add_specular(stage: &mut Stage, _: &mut Dice) {
    let grey = Some(Argb(0x6464_6464));
    stage.each_vertex(|vertex| (vertex.diffuse, vertex.specular) = (grey, grey));
    stage.scene.state.blend.specular_enable = true;
}

pub fn overflow_specular(stage: &mut Stage, _: &mut Dice) {
    stage.each_vertex(|vertex| vertex.specular = Some(Argb(0x8080_8080)));
    stage.scene.state.blend.specular_enable = true;
}

fn formulas(suite: &mut Suite) {
    suite.ask("at-equal", Rule::AtEqual, Z_FOG, at_equal);
    suite.ask("reversed-table", Rule::ReversedTable, Z_FOG, reverse);
    suite.ask("reversed-cpu", Rule::ReversedOnCpu, Recipe::vertex(Linear).fed(Feed::Processed), reverse);
    suite.ask("ranged-clip-z", Rule::RangedClipZ, Z_FOG, |stage, _| stage.scene.state.raster.depth_range = [0.2, 0.6]);
    suite.ask("clamp-reach", Rule::ClampReach, Z_FOG, |stage, _| stage.fog().end = 1.5);
    suite.ask("degenerate.rhw-zero", Rule::Degenerate, Recipe::table(Exp).fed(Feed::Rhw), |stage, _| {
        stage.each_vertex(|vertex| vertex.w = 0.0);
        stage.scene.state.raster.clipping = false;
    });
    for (stage, recipe) in [("table", Recipe::table(Exp)), ("vertex", Recipe::vertex(Exp))] {
        let recipe = Recipe { target: FLOAT, ..recipe.seen(Camera::Identity) };
        suite.ask(&format!("negative-density.{stage}"), Rule::NegativeDensity, recipe, |stage, _| {
            stage.fog().density *= -0.5;
        });
    }
    for (name, value) in [("nan", f32::NAN), ("infinity", f32::INFINITY), ("minus-infinity", f32::NEG_INFINITY)] {
        let mut ask = |state: &str, recipe, set: fn(&mut Stage, f32)| {
            let recipe = Recipe { target: FLOAT, ..recipe };
            suite
                .ask(&format!("non-finite.{state}.{name}"), Rule::NonFinite, recipe, move |stage, _| set(stage, value));
        };
        ask("ofog", O_FOG, |stage, value| stage.each_vertex(|vertex| vertex.o_fog = Some(value)));
        ask("start", Z_FOG, |stage, value| stage.fog().start = value);
        ask("end", Z_FOG, |stage, value| stage.fog().end = value);
        ask("density", Recipe { table: Some(Exp), ..Z_FOG }, |stage, value| stage.fog().density = value);
    }
}

fn sources(suite: &mut Suite) {
    for (name, feed) in [("fixed", Feed::Fixed), ("rhw", Feed::Rhw)] {
        suite.ask(&format!("missing-specular.{name}"), Rule::MissingSpecular, Recipe::PLAIN.fed(feed), |stage, _| {
            stage.each_vertex(|vertex| vertex.specular = None);
        });
    }
    let od1 = Recipe::PLAIN.fed(Feed::Shader(VertexShader::Vs11, Writes::OD1));
    suite.ask("software-od1", Rule::SoftwareOD1, od1, unaltered);
    suite.ask("lit-specular-alpha", Rule::LitSpecularAlpha, Recipe::PLAIN, |stage, dice| {
        stage.enable_lighting(dice);
        stage.lighting().material.emissive = [1.0; 4];
    });
    for (name, recipe) in [("no-mode", Recipe::PLAIN), ("vertex-mode", Recipe::vertex(Linear))] {
        suite.ask(&format!("fog-element.{name}"), Rule::FogElement, recipe.seen(Camera::Identity), |stage, dice| {
            let value = dice.between(0.2, 0.8);
            stage.each_vertex(|vertex| vertex.fog_element = Some(value));
        });
    }
    for (name, recipe) in [("fixed", Recipe::vertex(Linear)), ("vs", Recipe::PLAIN.fed(Feed::VS))] {
        let recipe = Recipe { pixel_shader: Some(PixelShader::Ps20), ..recipe };
        suite.ask(&format!("v1-alpha.{name}"), Rule::SpecularInput, recipe, |stage, _| {
            stage.scene.programs.show_specular_alpha = true
        });
    }
}

fn distances(suite: &mut Suite) {
    let shaded = Recipe { size: [1.0, 2.0], ..Recipe::table(Linear).fed(Feed::VS) };
    let wide_bounds = |stage: &mut Stage| stage.set_bounds(0.0, 2.5);
    for (name, row, value) in [("14", 0, 0.5), ("24", 1, 0.5), ("34-half", 2, 0.5), ("34-negative", 2, -1.0)] {
        suite.ask(&format!("odd-projection.{name}"), Rule::OddProjection, shaded, move |stage, _| {
            wide_bounds(stage);
            stage.transforms().projection = IDENTITY;
            stage.transforms().projection[row][3] = value;
        });
    }
    let right_handed = Recipe { size: [5.0, 50.0], ..Recipe::table(Linear).seen(Camera::RightHanded) };
    suite.ask("odd-projection.right-handed", Rule::OddProjection, right_handed, unaltered);
    suite.ask("unset-projection", Rule::UnsetProjection, shaded.fed(Feed::Rhw), move |stage, _| {
        wide_bounds(stage);
        (stage.transforms().projection, stage.transforms().projection_never_set) = (IDENTITY, true);
    });
    suite.ask("line-bias", Rule::LineBias, Recipe { shape: Shape::Point, ..Z_FOG }, |stage, _| {
        stage.scene.state.raster.depth_bias = 0.04;
    });
    suite.ask("untested-bias", Rule::UntestedBias, Z_FOG, |stage, _| {
        (stage.scene.state.raster.depth_bias, stage.scene.state.raster.z_enable) = (0.04, false);
    });
    suite.ask("below-zero", Rule::BelowZero, Z_FOG.fed(Feed::Rhw), |stage, _| {
        below_zero(stage);
        stage.set_bounds(-1.0, 1.0);
    });
    let processed = Recipe { range: true, ..Recipe::vertex(Exp).fed(Feed::Processed) };
    suite.ask("range-cpu", Rule::RangeOnCpu, processed, unaltered);
    suite.ask("older-eye-z", Rule::OlderEyeZ, Recipe::vertex(Linear).seen(Camera::Mirrored), unaltered);
    suite.ask("odepth", Rule::DepthOutput, Recipe { pixel_shader: Some(PixelShader::Ps20), ..Z_FOG }, |stage, _| {
        stage.scene.programs.o_depth = Some(stage.distance() / 2.0);
    });
    let ranged = Recipe { range: true, ..Recipe::vertex(Exp).seen(Camera::Ortho) };
    suite.ask("projective-eye", Rule::ProjectiveEye, ranged, scale_eye_w);
}

fn later_stages(suite: &mut Suite) {
    let vertex_fog = Recipe::vertex(Linear).seen(Camera::Identity);
    suite.ask("factor-clamp", Rule::FactorClampOrder, vertex_fog, straddle_bounds);
    suite.ask("factor-perspective", Rule::FactorPerspective, O_FOG, vary_depth);
    suite.ask("point-sprite", Rule::PointSprite, Recipe { shape: Shape::Point, ..vertex_fog }, |stage, _| {
        stage.scene.state.raster.point_sprite = true;
    });
    suite.ask("flat-specular", Rule::FlatSpecular, Z_FOG, |stage, dice| {
        add_specular(stage, dice);
        stage.scene.geometry.vertices[0].specular = Some(Argb(0));
        stage.scene.state.raster.flat_shading = true;
    });
    suite.ask("specular-order", Rule::SpecularOrder, Z_FOG, add_specular);
    suite.ask("specular-overflow", Rule::SpecularOverflow, Z_FOG, overflow_specular);
    suite.ask("srgb-order", Rule::SrgbOrder, Z_FOG, |stage, _| stage.scene.state.blend.srgb_write = true);
}
