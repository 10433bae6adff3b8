//! `fog.cross.*`: the states that interact, crossed so that every pair of their values meets in some case.

use fogcheck_oracle::FogMode::{self, Exp, Exp2, Linear};
use fogcheck_oracle::TargetFormat;
use fogcheck_oracle::scene::VertexShader::{Vs11, Vs20, Vs30};

use super::blend::PIXEL_SHADERS;
use super::builder::Suite;
use crate::case::main_rule;
use crate::dice::Dice;
use crate::stage::{Camera, Feed, Recipe, Writes};

/// A prime no smaller than the longest axis, or than the number of axes.
const ORDER: usize = 11;

/// Table mode and vertex mode. `fog.source.table-*` has the remaining pairs.
const MODES: [(Option<FogMode>, Option<FogMode>); ORDER] = [
    (None, None),
    (None, Some(Linear)),
    (None, Some(Exp)),
    (None, Some(Exp2)),
    (Some(Linear), None),
    (Some(Exp), None),
    (Some(Exp2), None),
    (Some(Linear), Some(Exp)),
    (Some(Exp), Some(Exp2)),
    (Some(Exp2), Some(Linear)),
    (Some(Linear), Some(Linear)),
];

pub const FEEDS: [(&str, Feed); ORDER] = [
    ("fixed", Feed::Fixed),
    ("xyzw", Feed::Xyzw),
    ("blended", Feed::Blended),
    ("processed", Feed::Processed),
    ("rhw", Feed::Rhw),
    ("rhw-vs", Feed::RhwPastShader),
    ("vs11-ofog", Feed::Shader(Vs11, Writes::OFog)),
    ("vs11-od1", Feed::Shader(Vs11, Writes::OD1)),
    ("vs20-both", Feed::Shader(Vs20, Writes::Both)),
    ("vs20-bare", Feed::Shader(Vs20, Writes::Nothing)),
    ("vs30", Feed::Shader(Vs30, Writes::Both)),
];

const CAMERAS: [Camera; 5] = [Camera::Identity, Camera::Ortho, Camera::Scaled, Camera::Perspective, Camera::Infinite];

pub fn add(suite: &mut Suite) {
    for row in 0..ORDER * ORDER {
        // An orthogonal array: any two of these columns hold each pair of values once.
        let column = |number: usize, values: usize| (row / ORDER + number * row) % ORDER % values;
        let (table, vertex) = MODES[column(0, ORDER)];
        let (feed_name, feed) = FEEDS[column(1, ORDER)];
        let (shader_name, pixel_shader) = PIXEL_SHADERS[column(2, PIXEL_SHADERS.len())];
        let camera = CAMERAS[column(3, CAMERAS.len())];
        let target = TargetFormat::ALL[column(4, TargetFormat::ALL.len())];
        let [is_flat, range, is_textured] = [5, 6, 7].map(|number| column(number, 2) == 1);
        let recipe = Recipe { target, feed, camera, table, vertex, range, pixel_shader, ..Recipe::PLAIN };

        let [table, vertex] = [table, vertex].map(|mode| mode.map_or("none", FogMode::name));
        let shader_name = if feed_name == "vs30" { "ps30" } else { shader_name };
        let flags = [(is_flat, ".flat"), (range, ".range"), (is_textured, ".texture")];
        let flags: String = flags.into_iter().filter_map(|(is_set, word)| is_set.then_some(word)).collect();
        let (camera, format) = (camera.name(), format!("{target:?}").to_lowercase());
        suite.add_one(
            &format!("fog.cross.{table}-{vertex}.{feed_name}.{shader_name}.{camera}.{format}{flags}"),
            main_rule(&recipe.stage(&mut Dice::Seeded(0)).scene),
            &format!(
                "Table mode {table} and vertex mode {vertex}, with {feed_name} vertices, the {shader_name} pixel stage \
                 and projection {camera}, on {target:?}."
            ),
            recipe,
            move |stage, dice| {
                stage.scene.state.raster.flat_shading = is_flat;
                stage.scene.state.blend.texture = is_textured.then(|| dice.color());
            },
        );
    }
}
