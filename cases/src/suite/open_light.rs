//! `open.*`: the unsettled questions about lights. These cases record what a driver does, and fail nobody.

use fogcheck_oracle::Rule;
use fogcheck_oracle::scene::{Light, LightType};

use super::builder::{Alter, Suite};
use crate::geometry::scaled;
use crate::stage::{Camera, Feed, Recipe, Stage};

/// With no matrices, a case can put in those that it asks about.
const UNMOVED: Recipe = Recipe::PLAIN.seen(Camera::Identity);

pub fn add(suite: &mut Suite) {
    invalid_lights(suite);
    normals(suite);
    ask(suite, "far-range", Rule::FarRange, Recipe::PLAIN, LightType::Point, |stage, _| stage.light().range = f32::MAX);
    ask(suite, "degenerate.light-at-vertex", Rule::Degenerate, UNMOVED, LightType::Point, |stage, dice| {
        stage.add_ambient(dice);
        stage.light().position = stage.scene.geometry.vertices[0].position;
    });
    ask(suite, "scaled-view", Rule::ScaledView, UNMOVED, LightType::Point, |stage, _| {
        (0..3).for_each(|axis| {
            (stage.transforms().view[axis][axis], stage.transforms().projection[axis][axis]) = (2.0, 0.5)
        });
        stage.lighting().normalize_normals = true;
    });
    ask(suite, "odd-power", Rule::OddPower, UNMOVED, LightType::Directional, |stage, dice| {
        stage.add_highlight(dice);
        (stage.lighting().material.power, stage.lighting().local_viewer) = (400.0, false);
        stage.light().direction = [0.0, 0.0, 1.0];
    });
}

/// Asks about an unfogged scene with one light.
fn ask(suite: &mut Suite, name: &str, rule: Rule, recipe: Recipe, kind: LightType, alter: impl Alter) {
    suite.ask(name, rule, recipe, move |stage, dice| {
        stage.fog().enable = false;
        stage.enable_lighting(dice);
        stage.add_light(kind, dice);
        alter(stage, dice);
    });
}

fn invalid_lights(suite: &mut Suite) {
    type Spoil = fn(&mut Light);
    let faults: [(&str, Spoil); 6] = [
        ("zero-attenuation", |light| (light.att0, light.att1, light.att2) = (0.0, 0.0, 0.0)),
        ("negative-attenuation", |light| (light.att0, light.att1) = (2.0, -light.att1)),
        ("negative-falloff", |light| light.falloff = -0.5),
        ("negative-range", |light| light.range = -light.range),
        ("theta-above-phi", |light| light.theta = light.phi * 1.05),
        ("type", |light| light.kind = LightType::Invalid),
    ];
    for (name, spoil) in faults {
        let name = format!("invalid-light.{name}");
        ask(suite, &name, Rule::InvalidLight, Recipe::PLAIN, LightType::Spot, move |stage, _| spoil(stage.light()));
    }
}

fn normals(suite: &mut Suite) {
    let mut ask = |name, rule, recipe, alter: fn(&mut Stage)| {
        ask(suite, name, rule, recipe, LightType::Directional, move |stage, _| {
            stage.light().diffuse = [0.4; 4];
            alter(stage);
        });
    };
    ask("long-normal", Rule::LongNormal, UNMOVED, |stage| {
        stage.each_vertex(|vertex| vertex.normal = vertex.normal.map(|normal| scaled(normal, 2.4)));
    });
    ask("zero-normal", Rule::ZeroNormal, UNMOVED, |stage| {
        stage.each_vertex(|vertex| vertex.normal = Some([0.0; 3]));
        stage.lighting().normalize_normals = true;
        stage.lighting().material.emissive = [0.25; 4];
    });
    ask("singular-normal", Rule::SingularNormal, UNMOVED, |stage| {
        // It flattens z onto a slope, which sets all the candidates apart.
        (stage.transforms().world[0][2], stage.transforms().world[2][2], stage.transforms().world[3][2]) =
            (0.25, 0.0, 0.5);
        stage.each_vertex(|vertex| vertex.normal = Some([-0.6, 0.0, -0.8]));
        stage.light().direction = [0.8, 0.0, 0.6];
    });
    ask("blended-normal", Rule::BlendedNormal, UNMOVED.fed(Feed::Blended), |stage| {
        stage.transforms().world[2][2] = 0.5;
        stage.transforms().second_world = Some(stage.transforms().world);
        stage.each_vertex(|vertex| {
            (vertex.position[2], vertex.normal) = (1.0, vertex.normal.map(|normal| scaled(normal, 0.5)));
        });
    });
}
