//! `alone.*`: each state that fog or lighting reads is the only one to change between two draws, by each way to set it.

use fogcheck_oracle::FogMode::{Exp, Exp2, Linear};
use fogcheck_oracle::scene::{Argb, ColorSource, LightType, Path, PixelShader, Route};
use fogcheck_oracle::{Rule, Scene};

use super::builder::Suite;
use crate::dice::Dice;
use crate::geometry::{along, scaled};
use crate::stage::{Camera, Feed, Recipe, Stage};
use crate::subjects::lit;

/// A state's name, and a way to change it that leaves the primitive in its place.
type Change = (&'static str, fn(&mut Stage, &mut Dice));

const FOG_CHANGES: [Change; 11] = [
    ("fog-enable", |stage, _| stage.fog().enable = false),
    ("fog-color", |stage, dice| stage.fog().color = dice.color_unlike(stage.fog().color)),
    ("fog-start", |stage, _| stage.fog().start = stage.fog().start.midpoint(stage.distance())),
    ("fog-end", |stage, _| stage.fog().end *= 1.5),
    ("fog-density", |stage, _| stage.fog().density *= 0.6),
    ("table-mode", |stage, _| {
        stage.fog().table_mode = if stage.fog().table_mode == Some(Exp) { None } else { Some(Exp) }
    }),
    ("vertex-mode", |stage, _| {
        stage.fog().vertex_mode = if stage.fog().vertex_mode == Some(Exp) { None } else { Some(Exp) }
    }),
    ("range-fog", |stage, _| stage.fog().range = true),
    ("depth-bias", |stage, _| stage.scene.state.raster.depth_bias = 0.08),
    ("pixel-shader", |stage, _| stage.scene.programs.pixel_shader = Some(PixelShader::Ps20)),
    ("shade-mode", |stage, _| stage.scene.state.raster.flat_shading = true),
];

const LIGHT_CHANGES: [Change; 29] = [
    ("lighting", |stage, _| stage.lighting().enable = false),
    ("ambient", |stage, _| stage.lighting().ambient = Argb(0x00a0_80c0)),
    ("color-vertex", |stage, _| stage.lighting().color_vertex = false),
    ("local-viewer", |stage, _| stage.lighting().local_viewer = false),
    ("normalize-normals", |stage, _| stage.lighting().normalize_normals = true),
    ("specular-enable", |stage, _| stage.scene.state.blend.specular_enable = false),
    ("diffuse-source", |stage, _| stage.lighting().diffuse_source = ColorSource::Color2),
    ("specular-source", |stage, _| stage.lighting().specular_source = ColorSource::Color1),
    ("ambient-source", |stage, _| stage.lighting().ambient_source = ColorSource::Material),
    ("emissive-source", |stage, _| stage.lighting().emissive_source = ColorSource::Color2),
    ("material-diffuse", |stage, _| stage.lighting().material.diffuse = [0.05, 0.6, 0.05, 0.9]),
    ("material-ambient", |stage, _| stage.lighting().material.ambient = [0.02, 0.9, 0.02, 1.0]),
    ("material-specular", |stage, _| stage.lighting().material.specular = [0.02, 0.9, 0.02, 1.0]),
    ("material-emissive", |stage, _| stage.lighting().material.emissive = [0.2, 0.0, 0.15, 1.0]),
    ("material-power", |stage, _| stage.lighting().material.power *= 6.0),
    ("light-type", |stage, _| stage.light().kind = LightType::Point),
    ("light-diffuse", |stage, _| stage.light().diffuse = [0.1, 0.1, 2.0, 1.0]),
    ("light-specular", |stage, _| stage.light().specular = [0.1, 0.1, 2.0, 1.0]),
    ("light-ambient", |stage, _| stage.light().ambient = [0.0, 0.0, 2.0, 1.0]),
    ("light-position", |stage, _| {
        let ray = stage.ray_from_light();
        stage.light().position = along(stage.light().position, ray, -0.7);
    }),
    ("light-direction", |stage, dice| stage.aim_spot(0.15, dice)),
    ("light-range", |stage, _| stage.light().range *= 0.01),
    ("light-falloff", |stage, _| stage.light().falloff *= 3.0),
    ("light-att0", |stage, _| stage.light().att0 *= 5.0),
    ("light-att1", |stage, _| stage.light().att1 *= 5.0),
    ("light-att2", |stage, _| stage.light().att2 *= 5.0),
    ("light-theta", |stage, _| stage.light().theta = stage.light().phi * 0.9),
    ("light-phi", |stage, _| stage.light().phi = stage.light().phi.midpoint(stage.light().theta) * 1.15),
    ("light-enable", |stage, _| _ = stage.lighting().lights.pop()),
];

/// Each moves the primitive along z alone, under a camera that looks straight along it.
const MATRIX_CHANGES: [(Change, Path); 4] = [
    (("world", |stage, _| stage.transforms().world[2][2] = 0.5), Path::MultipliedWorld),
    (("view", |stage, _| stage.transforms().view[2][2] = 0.5), Path::MultipliedView),
    (("projection", |stage, _| stage.transforms().projection[2][2] = 0.5), Path::MultipliedProjection),
    // This turns Z fog into W fog.
    (("projection-kind", |stage, _| stage.transforms().projection[3][3] = 1.01), Path::MultipliedProjection),
];

/// The calls themselves, and the blocks that change nothing but what differs from the draw before.
pub const WAYS: [Option<Path>; 4] = [None, Some(Path::RecordedBlock), Some(Path::CapturedBlock), Some(Path::BlockEach)];

pub fn add(suite: &mut Suite) {
    let describe = |state| format!("Only {state} changes between draws in one viewport, by calls and by state blocks.");
    for (state, change) in FOG_CHANGES {
        suite.add_scenes(&format!("alone.{state}"), Rule::CurrentState, &describe(state), move |dice| {
            let recipes =
                [Recipe::table(Linear), Recipe::table(Exp2).fed(Feed::VS), Recipe::vertex(Linear), Recipe::vertex(Exp)];
            let stages = recipes.map(|recipe| recipe.seen(Camera::Ortho).stage(dice));
            stages
                .into_iter()
                .flat_map(|stage| by_each_way(with_own_colors(stage, dice), change, &WAYS, dice))
                .collect()
        });
    }
    for (state, change) in LIGHT_CHANGES {
        suite.add_scenes(&format!("alone.{state}"), Rule::CurrentState, &describe(state), move |dice| {
            let stages = [ColorSource::Material, ColorSource::Color1]
                .map(|source| under_every_term(Camera::Ortho, source, dice));
            stages.into_iter().flat_map(|stage| by_each_way(stage, change, &WAYS, dice)).collect()
        });
    }
    for ((state, change), multiplied) in MATRIX_CHANGES {
        suite.add_scenes(&format!("alone.{state}"), Rule::CurrentState, &describe(state), move |dice| {
            let mut stages =
                Vec::from([Recipe::table(Linear), Recipe::vertex(Exp)].map(|it| it.seen(Camera::Identity).stage(dice)));
            stages.push(under_every_term(Camera::Identity, ColorSource::Material, dice));
            let ways = [&WAYS[..], &[Some(multiplied)]].concat();
            stages.into_iter().flat_map(|stage| by_each_way(stage, change, &ways, dice)).collect()
        });
    }
}

fn with_own_colors(mut stage: Stage, dice: &mut Dice) -> Stage {
    stage.each_vertex(|vertex| vertex.diffuse = Some(dice.color()));
    stage
}

/// A stage whose pixel every state of lighting bears on. The ambient colour comes from `ambient_source`.
fn under_every_term(camera: Camera, ambient_source: ColorSource, dice: &mut Dice) -> Stage {
    let mut stage = Recipe::PLAIN.seen(camera).stage(dice);
    lit(&mut stage, &[LightType::Directional, LightType::Spot], dice);
    stage.add_highlight(dice);
    stage.add_ambient(dice);
    stage.aim_spot(0.6, dice);
    stage.each_vertex(|vertex| vertex.normal = vertex.normal.map(|normal| scaled(normal, 0.85)));
    let lighting = stage.lighting();
    (lighting.ambient, lighting.ambient_source, lighting.material.power) = (Argb(0x0020_2020), ambient_source, 2.0);
    let first = &mut lighting.lights[0];
    (first.diffuse, first.specular, first.ambient) = ([0.3; 4], [0.3; 4], [0.1; 4]);
    stage
}

fn by_each_way(stage: Stage, change: fn(&mut Stage, &mut Dice), ways: &[Option<Path>], dice: &mut Dice) -> Vec<Scene> {
    let mut changed = stage.clone();
    change(&mut changed, dice);
    back_and_forth(&stage.scene, &changed.scene, ways)
}

/// The first scene, and then for each way the changed one and the first again.
pub fn back_and_forth(first: &Scene, changed: &Scene, ways: &[Option<Path>]) -> Vec<Scene> {
    let mut scenes = vec![first.clone()];
    for &way in ways {
        let route = Route::from_iter(way).with(Path::Alone);
        scenes.extend([changed, first].map(|scene| Scene { route, ..scene.clone() }));
    }
    scenes
}
