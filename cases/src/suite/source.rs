//! `fog.source.*`: where the factor comes from, with every other source set to mislead.

use fogcheck_oracle::scene::Argb;
use fogcheck_oracle::scene::VertexShader::{Vs11, Vs20, Vs30};
use fogcheck_oracle::{FogMode, Rule};

use super::builder::{Suite, unaltered};
use crate::stage::{Camera, Feed, Recipe, Writes};

const LINEAR: FogMode = FogMode::Linear;

pub fn add(suite: &mut Suite) {
    no_fog(suite);
    table_wins(suite);
    specular_alpha(suite);
    shaders(suite);
}

fn no_fog(suite: &mut Suite) {
    let recipes = [
        ("table", Recipe::table(LINEAR)),
        ("vertex", Recipe::vertex(FogMode::Exp)),
        ("ofog", Recipe::PLAIN.fed(Feed::VS)),
        ("rhw", Recipe::PLAIN.fed(Feed::Rhw)),
    ];
    for (source, recipe) in recipes {
        let description = "All is set up for fog, but FOGENABLE is off.";
        suite.add(&format!("fog.source.disabled.{source}"), Rule::Disabled, description, recipe, |stage, _| {
            stage.fog().enable = false;
        });
    }
    for (source, recipe) in [("table", Recipe::table(LINEAR)), ("ofog", Recipe::vertex(LINEAR))] {
        let recipe = recipe.fed(Feed::Shader(Vs30, Writes::Both));
        let description = "Fog is on, but the shaders are of model 3.";
        suite.add(&format!("fog.source.shader-model-3.{source}"), Rule::ShaderModel3, description, recipe, unaltered);
    }
}

fn table_wins(suite: &mut Suite) {
    for table in FogMode::ALL {
        let name = |rival: &str| format!("fog.source.table-{}.over-{rival}", table.name());
        for vertex in FogMode::ALL {
            let recipe = Recipe { vertex: Some(vertex), ..Recipe::table(table) }.seen(Camera::Ortho);
            let description = "Both modes are set, and the table mode wins.";
            suite.add(&name(&format!("vertex-{}", vertex.name())), Rule::Table, description, recipe, unaltered);
        }
        let ranged = Recipe { range: true, ..Recipe::table(table) };
        suite.add(&name("range"), Rule::Table, "Table fog ignores RANGEFOGENABLE.", ranged, unaltered);
        let bare = Recipe::table(table).fed(Feed::Shader(Vs20, Writes::Nothing));
        suite.add(&name("bare-shader"), Rule::Table, "Table fog needs no oFog from a vertex shader.", bare, unaltered);
    }
}

fn specular_alpha(suite: &mut Suite) {
    for camera in [Camera::Identity, Camera::Perspective] {
        let plain = Recipe::PLAIN.seen(camera);
        let name = |source: &str| format!("fog.source.{source}.{}", camera.name());
        let description = "Neither mode is set, so the specular alpha is the factor.";
        suite.add(&name("specular-alpha"), Rule::SpecularAlpha, description, plain, unaltered);
        let description = "XYZRHW vertices bring the factor in their specular alpha.";
        suite.add(&name("rhw"), Rule::Pretransformed, description, plain.fed(Feed::Rhw), unaltered);
    }
    let description = "The specular alpha is the factor while its colour is added too.";
    suite.add("fog.source.specular-alpha.added", Rule::SpecularAlpha, description, Recipe::PLAIN, |stage, _| {
        stage.scene.state.blend.specular_enable = true;
    });
    let description = "The specular alpha is 0 or 255.";
    suite.add("fog.source.specular-alpha.ends", Rule::SpecularAlpha, description, Recipe::PLAIN, |stage, dice| {
        stage.each_vertex(|vertex| vertex.specular = Some(Argb(dice.pick(&[0, 0xff00_0000]))));
    });
    for mode in FogMode::ALL {
        let name = format!("fog.source.rhw.over-vertex-{}", mode.name());
        let recipe = Recipe::vertex(mode).seen(Camera::Identity).fed(Feed::Rhw);
        suite.add(&name, Rule::Pretransformed, "XYZRHW vertices ignore the vertex mode.", recipe, unaltered);
    }
    let (description, recipe) = ("XYZRHW vertices bypass a vertex shader.", Recipe::PLAIN.fed(Feed::RhwPastShader));
    suite.add("fog.source.rhw.over-shader", Rule::Pretransformed, description, recipe, unaltered);
}

fn shaders(suite: &mut Suite) {
    let outputs = [
        ("ofog", Writes::OFog, Rule::OFog, "The vertex shader writes oFog."),
        ("ofog-and-od1", Writes::Both, Rule::OFog, "The vertex shader writes oFog and oD1, and oFog wins."),
        ("od1", Writes::OD1, Rule::OD1, "The vertex shader writes oD1 and no oFog."),
        ("unwritten", Writes::Nothing, Rule::Unwritten, "The vertex shader writes neither oFog nor oD1."),
    ];
    for (model, model_name) in [(Vs11, "vs11"), (Vs20, "vs20")] {
        for (source, writes, rule, description) in outputs {
            let (name, feed) = (format!("fog.source.{source}.{model_name}"), Feed::Shader(model, writes));
            suite.add(&name, rule, description, Recipe::PLAIN.fed(feed), unaltered);
            let recipe = Recipe { range: true, ..Recipe::vertex(LINEAR).fed(feed) };
            let description = format!("{description} The vertex mode has no effect.");
            suite.add(&format!("{name}.over-vertex"), rule, &description, recipe, unaltered);
        }
        let recipe = Recipe::PLAIN.fed(Feed::Shader(model, Writes::OFog));
        let name = format!("fog.source.ofog.{model_name}.outside");
        suite.add(&name, Rule::Clamp, "oFog is below 0 or above 1 at every vertex.", recipe, |stage, dice| {
            let (edge, side) = dice.pick(&[(0.0, -1.0), (1.0, 1.0)]);
            stage.each_vertex(|vertex| vertex.o_fog = Some(edge + side * dice.magnitude(0.05, 20.0)));
        });
    }
}
