//! `fog.interpolation.*`: how factors and colours get from the vertices to a pixel.

use fogcheck_oracle::{FogMode, Rule, TargetFormat};

use super::builder::{Suite, unaltered};
use crate::dice::Dice;
use crate::stage::{Camera, Feed, Recipe, Shape, Stage};

pub fn add(suite: &mut Suite) {
    let slope = |recipe| Recipe { shape: Shape::Slope, ..recipe };
    for mode in [FogMode::Exp, FogMode::Exp2] {
        let name = format!("fog.interpolation.factor.{}", mode.name());
        let description = "On a steep curve, interpolating the factor and interpolating the distance differ widely.";
        suite.add(
            &name,
            Rule::InterpolateFactor,
            description,
            slope(Recipe::vertex(mode).seen(Camera::Ortho)),
            |stage, _| {
                stage.fog().density *= 1.7;
            },
        );
    }
    let sources = [
        ("vertex", Recipe::vertex(FogMode::Linear)),
        ("table", Recipe::table(FogMode::Linear)),
        ("specular-alpha", Recipe::PLAIN),
        ("rhw", Recipe::PLAIN.fed(Feed::Rhw)),
        ("ofog", Recipe::PLAIN.fed(Feed::VS)),
    ];
    for (source, recipe) in sources {
        let name = |what: &str| format!("fog.interpolation.{what}.{source}");
        let description = "Flat shading holds the colour still, but not the factor.";
        suite.add(&name("flat"), Rule::FlatShading, description, slope(recipe), |stage, _| {
            stage.scene.state.raster.flat_shading = true
        });
        suite.add(&name("line"), Rule::Lines, "A line is fogged.", Recipe { shape: Shape::Line, ..recipe }, unaltered);
        let description = "A point is fogged.";
        suite.add(&name("point"), Rule::Lines, description, Recipe { shape: Shape::Point, ..recipe }, unaltered);
    }
    let shaded = slope(Recipe::PLAIN.seen(Camera::Ortho).fed(Feed::VS));
    let description = "oFog is far outside 0..1 at some vertices only.";
    suite.add("fog.interpolation.ofog-clamp", Rule::OFogClampOrder, description, shaded, straddle_clamp);
    let description = "Colours under perspective, without fog.";
    suite.add("fog.interpolation.color", Rule::ColorPerspective, description, slope(Recipe::PLAIN), |stage, _| {
        stage.fog().enable = false;
    });
    for (source, recipe) in [("vertex", Recipe::vertex(FogMode::Linear)), ("ofog", Recipe::PLAIN.fed(Feed::VS))] {
        let recipe = Recipe { target: TargetFormat::A32B32G32R32F, ..recipe.seen(Camera::Identity) };
        let description = "A float target shows whether the factor went through a byte.";
        let name = format!("fog.interpolation.bits.{source}.float");
        suite.add_one(&name, Rule::FactorBits, description, recipe, unaltered);
    }
}

/// Puts oFog above 1 at one vertex, and at or below 0 at the others.
pub fn straddle_clamp(stage: &mut Stage, dice: &mut Dice) {
    stage.each_vertex(|vertex| vertex.o_fog = Some(dice.between(0.0, -0.5)));
    stage.scene.geometry.vertices[0].o_fog = Some(dice.between(1.8, 2.5));
}
