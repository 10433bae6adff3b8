//! Random scenes for fuzzing: any mix of the states whose result is settled.
//!
//! A scene is made from two lists of choices. One sets the states that make a driver compile a shader, and the other
//! all values. Compiling takes a thousand times longer than drawing, so a fuzzer does well to reuse the first.

use fogcheck_oracle::scene::{
    AlphaBlend, Argb, BlendState, ColorSource, LightType, Path, RasterState, State, Topology,
};
use fogcheck_oracle::{FogMode, Scene, Source, TargetFormat};
use proptest::prelude::*;

use crate::dice::Dice;
use crate::stage::{Camera, Feed, Recipe, Shape, Stage};
use crate::subjects::{FAMILIES, Subject};
use crate::suite::shared::{
    COLORS, CUTS, FACTORS, FEEDS, OWN_FACTORS, PIXEL_SHADERS, blend_vertices, clipped, mesh, reverse, scale_eye_w,
    shade_pixels, tween, with_random_paths,
};

/// The lists of choices for [`scene`], longer than any scene needs. They shrink towards identity matrices, default
/// states and one sample.
pub fn choices() -> [impl Strategy<Value = Vec<u16>>; 2] {
    [40, 400].map(|count| proptest::collection::vec(any::<u16>(), count))
}

/// A valid scene at the target's corner.
pub fn scene(states: Vec<u16>, values: Vec<u16>) -> Scene {
    use Camera::{Identity, Infinite, Mirrored, Ortho, Perspective, ReversedZ, Scaled};
    let [states, values] = &mut [states, values].map(|choices| Dice::Scripted(choices.into_iter()));
    let modes = [None, Some(FogMode::Linear), Some(FogMode::Exp), Some(FogMode::Exp2)];
    let usual_targets = [TargetFormat::A8R8G8B8, TargetFormat::A32B32G32R32F].repeat(3);
    let triangle = values.pick(&[Shape::Level, Shape::Level, Shape::Slope]);
    let recipe = Recipe {
        target: states.pick(&[usual_targets, TargetFormat::ALL.into()].concat()),
        feed: if states.one_in(2) { states.pick(&FEEDS).1 } else { FEEDS[0].1 },
        camera: values.pick(&[Identity, Ortho, Mirrored, Scaled, Perspective, Perspective, Infinite, ReversedZ]),
        shape: states.pick(&[[triangle; 8].as_slice(), &[Shape::Line, Shape::Point]].concat()),
        table: states.pick(&modes).filter(|_| states.one_in(2)),
        vertex: states.pick(&modes),
        range: states.one_in(4),
        pixel_shader: states.pick(&PIXEL_SHADERS).1.filter(|_| states.one_in(4)),
        size: [1.0, values.pick(&[1e6, 1e6, 1e-3])],
    };
    let scene = match states.between(0.0, 8.0) as u8 {
        6 => shaped(recipe, states, values),
        7 => programmed(recipe, states, values),
        _ => single(recipe, states, values),
    };
    // Some paths make a driver compile a shader, so they are among the states.
    let tries = states.pick(&[0, 0, 1, 4]);
    with_random_paths(scene, tries, states)
}

/// A mesh, or a triangle that is clipped.
fn shaped(recipe: Recipe, states: &mut Dice, values: &mut Dice) -> Scene {
    let family = states.pick(&FAMILIES);
    let Subject(of_family, finish) = states.pick(family.subjects);
    let subject = Subject(Recipe { target: recipe.target, ..of_family }, finish);
    let topology = states.pick(&Topology::ALL);
    let cut = values.one_in(3).then(|| clipped(subject, values.pick(&CUTS).2, values)).flatten();
    cut.unwrap_or_else(|| {
        mesh(subject, topology, topology != Topology::PointList && values.one_in(2), values).remove(1)
    })
}

/// Shaders that compute, under any fog states.
fn programmed(recipe: Recipe, states: &mut Dice, values: &mut Dice) -> Scene {
    let mut stage = Recipe { feed: Feed::Fixed, ..recipe }.stage(values);
    match states.pick(&[0, 0, 1, 2]) {
        0 => {
            let (_, models, body) = states.pick(&FACTORS);
            stage.vertex_program(states.pick(models), body, values);
        }
        1 => {
            let (_, version, body) = states.pick(&COLORS);
            shade_pixels(&mut stage, version, body, values);
        }
        _ => stage.own_fog(states.pick(&OWN_FACTORS).1, values),
    }
    stage.set_flow(values.pick(&[0, 1, 2, 5]), values.one_in(2));
    stage.scene.state.raster.flat_shading = states.one_in(8);
    stage.scene
}

/// One primitive under any states.
fn single(recipe: Recipe, states: &mut Dice, values: &mut Dice) -> Scene {
    let mut stage = recipe.stage(values);
    // A field that is passed over is varied by the recipe or further on, or is left to the suite.
    let Scene { state, programs: _, geometry: _, route, samples: _ } = &mut stage.scene;
    let State { target: _, second_target: _, viewport: _, transforms: _, fog, lighting: _, raster, blend } = state;
    let RasterState {
        flat_shading,
        z_enable: _,
        depth_bias: _,
        clipping: _,
        point_sprite: _,
        fill_mode: _,
        depth_range,
    } = raster;
    let BlendState { texture, specular_enable: _, alpha_blend, srgb_write: _ } = blend;
    *route = values.one_in(8).then(|| values.pick(&[Path::RecordedBlock, Path::CapturedBlock])).into_iter().collect();
    if recipe.feed != Feed::Rhw && recipe.feed != Feed::RhwPastShader && values.one_in(12) {
        *depth_range = [values.between(0.0, 0.4), values.between(1.0, 0.5)];
    }
    *flat_shading = states.one_in(8);
    *texture = states.one_in(8).then(|| values.color());
    *alpha_blend = states.one_in(16).then(|| states.pick(&[AlphaBlend::Over, AlphaBlend::Multiply, AlphaBlend::Add]));
    fog.enable = !states.one_in(16);
    if stage.scene.is_fixed_function() && states.one_in(3) {
        light(&mut stage, states, values);
    } else if !recipe.range && values.one_in(16) {
        scale_eye_w(&mut stage, values);
    }
    if recipe.feed == Feed::Fixed && recipe.shape == Shape::Level && states.one_in(6) {
        match states.pick(&[0, 1, 2, 3, 4]) {
            4 => tween(&mut stage, values),
            weights => blend_vertices(&mut stage, weights, weights == 0 || states.one_in(4), values),
        }
    }
    upset_fog(&mut stage, values);
    stage.scene
}

/// Half of the time, moves the fog's states away from the comfortable values that fit the scene.
fn upset_fog(stage: &mut Stage, dice: &mut Dice) {
    let fog = stage.fog();
    match dice.between(0.0, 16.0) as u8 {
        8 => fog.end = fog.start,
        9 => fog.start = fog.end,
        10 => fog.start *= -dice.magnitude(0.1, 100.0),
        11 => fog.end *= dice.magnitude(1.0, 1000.0),
        12 => fog.density *= dice.magnitude(1e-3, 1e3),
        13 => reverse(stage, dice),
        14 => stage.scene.state.raster.depth_bias = dice.magnitude(1e-4, 0.05),
        15 => stage.each_vertex(|vertex| vertex.o_fog = vertex.o_fog.map(|_| dice.between(-1.0, 2.0))),
        _ => {}
    }
}

fn light(stage: &mut Stage, states: &mut Dice, values: &mut Dice) {
    // What the specular alpha gives under lighting is unsettled.
    stage.fog().enable &= Source::of(&stage.scene) != Source::SpecularAlpha;
    stage.enable_lighting(values);
    for _ in 0..states.pick(&[1, 1, 1, 2, 4]) {
        let kind = states.pick(&[LightType::Point, LightType::Spot, LightType::Directional]);
        stage.add_light(kind, values);
        stage.light().range = stage.light_distance() * values.magnitude(5.0, 0.8);
        let light = stage.light();
        light.falloff *= values.pick(&[1.0, 1.0, 1.0, 0.0, 10.0]);
        light.att0 *= values.magnitude(1.0, 0.01);
        light.att1 *= values.pick(&[1.0, 0.0]);
        light.att2 *= values.pick(&[1.0, 0.0]);
        if kind == LightType::Spot {
            stage.aim_spot(values.between(1.2, -0.2), values);
        }
    }
    if values.one_in(2) {
        stage.add_ambient(values);
        stage.lighting().ambient = Argb(values.color().0 & 0x3f3f_3f3f);
    }
    if states.one_in(4) && stage.scene.programs.pixel_shader.is_none() {
        stage.add_highlight(values);
        stage.lighting().local_viewer = !states.one_in(2);
    } else if states.one_in(4) {
        stage.lighting().diffuse_source = ColorSource::Color1;
    }
}
