//! `fog.edge.*`: the boundaries and special cases of the formulas.

use fogcheck_oracle::{FogMode, Rule};

use super::builder::Suite;
use crate::dice::Dice;
use crate::stage::{Camera, Feed, Recipe, Stage};

const LINEAR: FogMode = FogMode::Linear;

pub fn add(suite: &mut Suite) {
    let z_fog = |mode| Recipe::table(mode).seen(Camera::Identity);
    for (kind, recipe) in [("table.z", z_fog as fn(_) -> _), ("table.w", Recipe::table), ("vertex", Recipe::vertex)] {
        linear(suite, kind, recipe(LINEAR));
        exponential(suite, kind, recipe(FogMode::Exp), Rule::Exp);
        exponential(suite, kind, recipe(FogMode::Exp2), Rule::Exp2);
    }
    linear(suite, "processed", Recipe::vertex(LINEAR).fed(Feed::Processed));
    let reversed = "Start lies beyond end, so the fog clears with distance.";
    suite.add("fog.edge.vertex.reversed", Rule::ReversedVertex, reversed, Recipe::vertex(LINEAR), reverse);
    let negative_depth = z_fog(LINEAR).fed(Feed::Rhw);
    let description = "The depth is below 0.";
    suite.add("fog.edge.table.z.negative-depth", Rule::NegativeDepth, description, negative_depth, |stage, dice| {
        below_zero(stage);
        stage.set_bounds(dice.between(-1.5, -0.5), dice.between(0.1, 1.0));
    });
}

/// Mirrors pre-transformed vertices in the near plane, with the states under which Windows draws them.
pub fn below_zero(stage: &mut Stage) {
    stage.each_vertex(|vertex| vertex.position[2] *= -1.0);
    (stage.scene.state.raster.clipping, stage.scene.state.raster.z_enable) = (false, false);
}

pub fn reverse(stage: &mut Stage, _: &mut Dice) {
    let fog = stage.fog();
    (fog.start, fog.end) = (fog.end, fog.start);
}

fn set_step(stage: &mut Stage, at: f32) {
    stage.set_bounds(at, at);
}

/// A hair more or less than 1.
fn nearly_one(dice: &mut Dice) -> f32 {
    1.0 + dice.sign() * dice.magnitude(2e-4, 2e-3)
}

fn linear(suite: &mut Suite, kind: &str, recipe: Recipe) {
    let name = |what: &str| format!("fog.edge.{kind}.{what}");
    let equal = match recipe {
        Recipe { table: Some(_), .. } => Rule::EqualTable,
        Recipe { feed: Feed::Processed, .. } => Rule::EqualOnCpu,
        _ => Rule::EqualVertex,
    };
    suite.add(&name("equal"), equal, "Start equals end, with samples on both sides.", recipe, |stage, dice| {
        set_step(stage, stage.distance() * (1.0 + dice.sign() * dice.between(0.02, 0.3)));
    });
    suite.add(&name("equal.close"), equal, "Start equals end, within 0.2% of the samples.", recipe, |stage, dice| {
        set_step(stage, stage.distance() * nearly_one(dice));
    });
    suite.add(&name("equal.zero"), equal, "Start and end are both 0.", recipe, |stage, _| set_step(stage, 0.0));
    suite.add(&name("at-start"), Rule::Linear, "The samples lie at and around start.", recipe, |stage, dice| {
        stage.fog().start = stage.distance() * if dice.one_in(3) { 1.0 } else { nearly_one(dice) };
    });
    suite.add(&name("at-end"), Rule::Linear, "The samples lie at and around end.", recipe, |stage, dice| {
        stage.fog().end = stage.distance() * if dice.one_in(3) { 1.0 } else { nearly_one(dice) };
    });
    suite.add(&name("narrow"), Rule::Linear, "Start and end are 0.3% to 5% apart.", recipe, |stage, dice| {
        let (distance, width, factor) = (stage.distance(), dice.magnitude(0.003, 0.05), dice.between(0.1, 0.9));
        stage.fog().start = distance * (1.0 - width * (1.0 - factor));
        stage.fog().end = distance * (1.0 + width * factor);
    });
    suite.add(&name("outside"), Rule::Clamp, "The samples lie before start or beyond end.", recipe, |stage, dice| {
        let (distance, is_before) = (stage.distance(), dice.one_in(2));
        let start = distance * if is_before { dice.between(1.05, 1.5) } else { dice.between(0.1, 0.5) };
        stage.set_bounds(start, start * dice.between(1.2, 1.9));
    });
    suite.add(&name("negative-start"), Rule::NegativeBounds, "Start is negative.", recipe, |stage, dice| {
        stage.fog().start *= -dice.between(0.5, 4.0);
    });
    let description = "Start is 0 and end is 1.";
    suite.add(&name("unit"), Rule::Linear, description, Recipe { size: [1.0, 1.0], ..recipe }, |stage, _| {
        stage.set_bounds(0.0, 1.0);
    });
}

fn exponential(suite: &mut Suite, kind: &str, recipe: Recipe, rule: Rule) {
    let name = |what: &str| format!("fog.edge.{kind}.{}.{what}", if rule == Rule::Exp { "exp" } else { "exp2" });
    suite.add(&name("thin"), rule, "The density is 0, or nearly so.", recipe, |stage, dice| {
        stage.fog().density *= if dice.one_in(5) { 0.0 } else { dice.magnitude(1e-4, 0.2) };
    });
    suite.add(&name("thick"), rule, "The density leaves little of the surface, or nothing.", recipe, |stage, dice| {
        stage.fog().density *= if dice.one_in(5) { dice.magnitude(50.0, 1e6) } else { dice.between(1.5, 4.0) };
    });
    suite.add(&name("equal-bounds"), rule, "Start equals end, which only linear fog heeds.", recipe, |stage, _| {
        set_step(stage, stage.scene.state.fog.start);
    });
}
