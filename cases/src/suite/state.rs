//! `state.*`: one state changes between two draws, which a driver may fail to notice.

use fogcheck_oracle::scene::{FogState, LightType, Lighting, Path, PixelShader, Route, VertexShader};
use fogcheck_oracle::{FogMode, Rule, Scene};

use super::builder::Suite;
use crate::dice::Dice;
use crate::stage::{Camera, Feed, Recipe, Stage, Writes};

/// A state's name, and a way to change it.
type Change = (&'static str, fn(&mut Stage, &mut Dice));

fn next_mode(mode: Option<FogMode>, dice: &mut Dice) -> Option<FogMode> {
    let others: Vec<_> = FogMode::ALL.map(Some).into_iter().chain([None]).filter(|&other| other != mode).collect();
    dice.pick(&others)
}

const FOG_CHANGES: [Change; 11] = [
    ("enable", |stage, _| stage.fog().enable = false),
    ("color", |stage, dice| stage.fog().color = dice.color_unlike(stage.fog().color)),
    ("start", |stage, _| stage.fog().start = stage.fog().start.midpoint(stage.distance())),
    ("end", |stage, _| stage.fog().end *= 1.5),
    ("density", |stage, _| stage.fog().density *= 0.6),
    ("table-mode", |stage, dice| stage.fog().table_mode = next_mode(stage.fog().table_mode, dice)),
    ("vertex-mode", |stage, dice| stage.fog().vertex_mode = next_mode(stage.fog().vertex_mode, dice)),
    ("range", |stage, _| stage.fog().range = true),
    // This turns Z fog into W fog, and hardly moves the triangle.
    ("projection", |stage, _| stage.transforms().projection[3][3] = 1.01),
    ("vertex-stage", |stage, dice| {
        let feed = if stage.scene.is_fixed_function() { dice.pick(&[Feed::VS, Feed::Rhw]) } else { Feed::Fixed };
        stage.feed(feed, dice);
    }),
    ("pixel-stage", |stage, _| {
        stage.scene.programs.pixel_shader = stage.scene.programs.pixel_shader.xor(Some(PixelShader::Ps20))
    }),
];

const LIGHT_CHANGES: [Change; 8] = [
    ("attenuation", |stage, _| stage.light().att1 *= 3.0),
    ("range", |stage, _| stage.light().range *= 0.01),
    ("cone", |stage, _| stage.light().phi *= 0.85),
    ("position", |stage, _| stage.light().position[2] += stage.size / 2.0),
    ("type", |stage, dice| stage.light().kind = dice.pick(&[LightType::Point, LightType::Directional])),
    ("count", |stage, dice| _ = stage.add_light(LightType::Point, dice)),
    ("material", |stage, dice| stage.lighting().material.diffuse = dice.channels(0.1, 0.4)),
    // The vertices take the shift back, so only the light moves in eye space.
    ("view", |stage, dice| {
        let normals: Vec<_> = stage.scene.geometry.vertices.iter().map(|vertex| vertex.normal).collect();
        stage.view.shift[2] += stage.size / 2.0;
        stage.transforms().view = stage.view.matrix();
        stage.feed(Feed::Fixed, dice);
        stage.scene.geometry.vertices.iter_mut().zip(normals).for_each(|(vertex, normal)| vertex.normal = normal);
    }),
];

const ROUTES: [(&str, Option<Path>); 3] =
    [("", None), (".recorded-block", Some(Path::RecordedBlock)), (".captured-block", Some(Path::CapturedBlock))];

pub fn add(suite: &mut Suite) {
    defaults(suite);
    let pairings = [
        ("fixed", Feed::Fixed, None),
        ("vs-ps", Feed::VS, Some(PixelShader::Ps20)),
        ("fixed-ps", Feed::Fixed, Some(PixelShader::Ps20)),
        ("vs", Feed::VS, None),
        ("rhw", Feed::Rhw, None),
        ("rhw-ps", Feed::Rhw, Some(PixelShader::Ps20)),
    ];
    for (route_name, route) in ROUTES {
        let pairings = if route.is_none() { &pairings[..] } else { &pairings[..2] };
        for (state, change) in FOG_CHANGES {
            for &(pairing, feed, pixel_shader) in pairings {
                let description = format!("Only the {state} changes between fogged draws, with {pairing} stages.");
                let name = format!("state.fog.{state}.{pairing}{route_name}");
                suite.add_scenes(&name, Rule::CurrentState, &description, move |dice| {
                    let recipes = FogMode::ALL.into_iter().flat_map(|mode| [Recipe::table(mode), Recipe::vertex(mode)]);
                    let recipes = recipes.map(|recipe| Recipe { feed, pixel_shader, camera: Camera::Ortho, ..recipe });
                    recipes.flat_map(|recipe| there_and_back(recipe.stage(dice), change, route, dice)).collect()
                });
            }
        }
        let description = "Only the vertex type changes, so the same vertex shader is bypassed and then runs again.";
        suite.add_scenes(&format!("state.fog.vertex-type{route_name}"), Rule::CurrentState, description, move |dice| {
            let shaded = Feed::Shader(VertexShader::Vs11, Writes::OFog);
            let recipes = [Recipe::PLAIN, Recipe::table(FogMode::Linear), Recipe::vertex(FogMode::Exp)];
            let bypass = |stage: &mut Stage, dice: &mut Dice| stage.feed(Feed::RhwPastShader, dice);
            let round = |recipe: Recipe| {
                there_and_back(recipe.seen(Camera::Identity).fed(shaded).stage(dice), bypass, route, dice)
            };
            recipes.into_iter().flat_map(round).collect()
        });
        for (state, change) in LIGHT_CHANGES {
            let description = format!("Only the {state} changes between lit draws.");
            suite.add_scenes(
                &format!("state.light.{state}{route_name}"),
                Rule::CurrentState,
                &description,
                move |dice| {
                    let round = |_| {
                        let mut stage = Recipe::PLAIN.stage(dice);
                        stage.fog().enable = false;
                        stage.enable_lighting(dice);
                        stage.add_light(LightType::Spot, dice);
                        there_and_back(stage, change, route, dice)
                    };
                    (0..6).flat_map(round).collect()
                },
            );
        }
    }
}

/// On a new device, only the states that differ from Direct3D's defaults are ever set.
fn defaults(suite: &mut Suite) {
    let on_new_device = |recipe: Recipe, dice: &mut Dice| {
        let mut stage = recipe.seen(Camera::Identity).stage(dice);
        stage.transforms().projection_never_set = true;
        stage.scene.state.fog = FogState { enable: true, vertex_mode: recipe.vertex, ..FogState::default() };
        stage
    };
    let description = "A new device has the documented fog colour, modes, start, end, density and range fog.";
    suite.add_scenes("state.defaults.fog", Rule::CurrentState, description, move |dice| {
        let recipes = [Recipe::PLAIN, Recipe::vertex(FogMode::Linear), Recipe::vertex(FogMode::Exp)];
        recipes.map(|recipe| on_new_device(recipe, dice).scene).into()
    });
    let description =
        "A new device has fog and specular off, lighting and the local viewer on, and the documented sources.";
    suite.add_scenes("state.defaults.light", Rule::CurrentState, description, move |dice| {
        let scene = |specular_enable| {
            let mut stage = on_new_device(Recipe::PLAIN, dice);
            stage.enable_lighting(dice);
            stage.add_light(LightType::Point, dice);
            stage.add_highlight(dice);
            let Lighting { lights, material, .. } = stage.lighting().clone();
            *stage.lighting() = Lighting { lights, material, ..Lighting::default() };
            *stage.fog() = FogState::default();
            stage.scene.with(|scene| scene.state.blend.specular_enable = specular_enable)
        };
        [false, true].map(scene).into()
    });
}

/// A scene, the same with one change, and the first again.
fn there_and_back(stage: Stage, change: fn(&mut Stage, &mut Dice), path: Option<Path>, dice: &mut Dice) -> [Scene; 3] {
    let mut changed = stage.clone();
    change(&mut changed, dice);
    let route = Route::from_iter(path);
    [stage.scene.clone(), Scene { route, ..changed.scene }, Scene { route, ..stage.scene }]
}
