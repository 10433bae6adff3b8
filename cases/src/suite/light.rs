//! `light.*`: attenuation, range and cone, through to the lit colour.

use fogcheck_oracle::scene::LightType::{self, Directional, Point, Spot};
use fogcheck_oracle::scene::{Argb, ColorSource};
use fogcheck_oracle::{FogMode, Rule};

use super::builder::{Alter, Suite, unaltered};
use crate::dice::Dice;
use crate::geometry::{half_cosine, scaled, tilted};
use crate::stage::{Camera, Feed, Recipe, Stage};

pub fn add(suite: &mut Suite) {
    for (name, kind) in [("point", Point), ("spot", Spot)] {
        attenuation(&mut Lights { suite, prefix: format!("light.{name}"), kind });
    }
    cone(&mut Lights { suite, prefix: "light.spot.cone".into(), kind: Spot });
    for (name, kind) in [("point", Point), ("spot", Spot), ("directional", Directional)] {
        let lights = &mut Lights { suite, prefix: format!("light.{name}"), kind };
        terms(lights);
        spaces(lights);
    }
    let directional = &mut Lights { suite, prefix: "light.directional".into(), kind: Directional };
    directional.add("unfaded", Rule::Directional, "Its range, attenuation and cone have no effect.", |stage, _| {
        stage.light().range *= 0.01;
    });
    let description = "The world matrix has no inverse, and the surface is lit all the same.";
    directional.add_with("singular", Rule::Singular, description, Recipe::PLAIN.seen(Camera::Identity), flatten);
    let any = &mut Lights { suite, prefix: "light".into(), kind: Point };
    materials(any);
    several(any);
}

/// Adds cases whose scenes start with one light of a kind, and without fog unless the recipe has a mode.
struct Lights<'a> {
    suite: &'a mut Suite,
    prefix: String,
    kind: LightType,
}

impl Lights<'_> {
    fn add(&mut self, name: &str, rule: Rule, description: &str, alter: impl Alter) {
        self.add_with(name, rule, description, Recipe::PLAIN, alter);
    }

    fn add_with(&mut self, name: &str, rule: Rule, description: &str, recipe: Recipe, alter: impl Alter) {
        let kind = self.kind;
        self.suite.add(&format!("{}.{name}", self.prefix), rule, description, recipe, move |stage, dice| {
            stage.fog().enable = recipe.table.or(recipe.vertex).is_some();
            stage.enable_lighting(dice);
            stage.add_light(kind, dice);
            alter(stage, dice);
        });
    }
}

fn attenuation(lights: &mut Lights) {
    let terms =
        [("constant", [2.5, 0.0, 0.0]), ("linear", [0.0, 2.5, 0.0]), ("quadratic", [0.0, 0.0, 2.5]), ("all", [1.0; 3])];
    for (name, [att0, att1, att2]) in terms {
        let description = format!("The light fades by these terms: {name}.");
        lights.add(&format!("attenuation.{name}"), Rule::Attenuation, &description, move |stage, _| {
            let light = stage.light();
            (light.att0, light.att1, light.att2) = (light.att0 * att0, light.att1 * att1, light.att2 * att2);
        });
    }
    lights.add("attenuation.above-one", Rule::Attenuation, "The attenuation brightens a dim light.", |stage, dice| {
        let (light, dimming) = (stage.light(), dice.magnitude(0.003, 0.3));
        light.diffuse = light.diffuse.map(|channel| channel * dimming);
        (light.att0, light.att1, light.att2) = (light.att0 * dimming, light.att1 * dimming, light.att2 * dimming);
    });
    for (band, size) in [("tiny", [1e-4, 0.1]), ("huge", [1e4, 1e8])] {
        let description = format!("The light is {:e} to {:e} away.", size[0], size[1]);
        let recipe = Recipe { size, ..Recipe::PLAIN };
        lights.add_with(&format!("attenuation.size.{band}"), Rule::Attenuation, &description, recipe, unaltered);
    }
    lights.add("range.across", Rule::LightRange, "The range ends before or after a vertex.", |stage, dice| {
        stage.light().range = stage.light_distance() * dice.between(0.6, 1.5);
    });
    lights.add("range.close", Rule::LightRange, "The range ends within 0.1% of a vertex.", |stage, dice| {
        stage.light().range = stage.light_distance() * (1.0 + dice.sign() * dice.magnitude(1e-4, 9e-4));
    });
    let identity = Recipe::PLAIN.seen(Camera::Identity);
    lights.add_with("range.exact", Rule::LightRange, "A vertex lies exactly at the range.", identity, |stage, _| {
        // Only at a distance of 1 is a square root known to be exact.
        stage.scene.geometry.vertices[0].position[2] = 0.5;
        let ([x, y, _], light) = (stage.scene.geometry.vertices[0].position, stage.light());
        (light.position, light.direction, light.range) = ([x, y, -0.5], [0.0, 0.0, 1.0], 1.0);
        (light.att0, light.att1, light.att2) = (0.5, 0.25, 0.5);
    });
}

fn cone(lights: &mut Lights) {
    lights.add("inside", Rule::Cone, "The vertex is within the inner cone.", |stage, dice| {
        let inner = half_cosine(stage.light().theta);
        stage.aim_spot_at(dice.between(inner, 1.0), dice);
    });
    lights.add("outside", Rule::Cone, "The vertex is outside the outer cone, or behind the light.", |stage, dice| {
        let outer = half_cosine(stage.light().phi);
        stage.aim_spot_at(dice.between(outer, -1.0), dice);
        stage.lighting().material.emissive = dice.channels(0.1, 0.3);
    });
    lights.add("edges", Rule::Cone, "The vertex is at the edge of a cone.", |stage, dice| {
        stage.aim_spot(dice.pick(&[0.0, 1.0]) + dice.sign() * dice.magnitude(1e-4, 0.03), dice);
    });
    for (name, low, high) in [("zero", 0.0, 0.0), ("soft", 0.05, 0.9), ("one", 1.0, 1.0), ("hard", 2.0, 40.0)] {
        let description = format!("The vertex is on the ramp, with a falloff of {low} to {high}.");
        lights.add(&format!("falloff.{name}"), Rule::Cone, &description, move |stage, dice| {
            let falloff = dice.between(low, high);
            stage.light().falloff = falloff;
            stage.aim_spot(1.0 - dice.between(0.1, 0.9) / falloff.max(1.0), dice);
        });
    }
    let cones =
        [("narrow", [0.02, 0.1], [0.15, 0.4]), ("wide", [1.5, 2.5], [2.8, 3.13]), ("no-core", [0.0; 2], [0.5, 3.0])];
    for (name, theta, phi) in cones {
        let description = format!("Theta is {} to {}, and phi {} to {}.", theta[0], theta[1], phi[0], phi[1]);
        lights.add(name, Rule::Cone, &description, move |stage, dice| {
            let light = stage.light();
            (light.theta, light.phi) = (dice.between(theta[0], theta[1]), dice.between(phi[0], phi[1]));
            stage.aim_spot(dice.between(0.2, 0.9), dice);
        });
    }
    lights.add("equal", Rule::Cone, "Theta equals phi, which gives a hard edge.", |stage, dice| {
        let light = stage.light();
        light.theta = light.phi;
        let edge = half_cosine(light.phi);
        stage.aim_spot_at(edge + dice.sign() * dice.magnitude(1e-4, 0.05), dice);
    });
}

fn terms(lights: &mut Lights) {
    lights
        .add("ambient", Rule::LightAmbient, "The light has an ambient colour.", |stage, dice| stage.add_ambient(dice));
    let description = "The surface faces away, so only ambient light counts.";
    lights.add("facing-away", Rule::LitColor, description, |stage, dice| {
        stage.add_ambient(dice);
        stage.each_vertex(|vertex| vertex.normal = vertex.normal.map(|normal| scaled(normal, -1.0)));
    });
    lights.add("no-normal", Rule::LitColor, "The vertices have no normal.", |stage, dice| {
        stage.add_ambient(dice);
        stage.each_vertex(|vertex| vertex.normal = None);
    });
    lights.add("specular.local", Rule::Specular, "A highlight, with a local viewer.", |stage, dice| {
        stage.add_highlight(dice)
    });
    lights.add("specular.distant", Rule::Specular, "A highlight, with a distant viewer.", |stage, dice| {
        stage.add_highlight(dice);
        stage.lighting().local_viewer = false;
    });
    lights.add("specular.disabled", Rule::LitColor, "Without SPECULARENABLE there is no highlight.", |stage, dice| {
        stage.add_highlight(dice);
        stage.scene.state.blend.specular_enable = false;
    });
    let description = "The normals lean until some face away from the light.";
    lights.add("specular.grazing", Rule::Specular, description, |stage, dice| {
        stage.add_highlight(dice);
        stage.lighting().material.power = dice.between(0.5, 2.0);
        let normal = tilted([0.0, 0.0, -1.0], dice.between(0.2, 0.5), dice);
        let normal = stage.world.normal_before(stage.view.normal_before(normal));
        stage.each_vertex(|vertex| vertex.normal = Some(normal));
    });
    for (name, recipe) in [("table-fog", Recipe::table(FogMode::Exp)), ("vertex-fog", Recipe::vertex(FogMode::Linear))]
    {
        lights.add_with(name, Rule::Blend, "The lit colour is fogged.", recipe, unaltered);
    }
}

fn spaces(lights: &mut Lights) {
    if lights.kind != Point {
        lights.add("long-direction", Rule::LightSpace, "The direction is not of unit length.", |stage, dice| {
            let light = stage.light();
            light.direction = scaled(light.direction, dice.magnitude(0.2, 5.0));
        });
    }
    for (name, normalize) in [("stretched", false), ("normalized", true)] {
        let description = "The world matrix stretches unevenly, which bends normals and leaves the light alone.";
        let kind = lights.kind;
        lights.add(name, Rule::LightSpace, description, move |stage, dice| {
            stage.world.stretch = [(); 3].map(|()| dice.magnitude(0.4, 2.5));
            stage.feed(Feed::Fixed, dice);
            stage.enable_lighting(dice);
            stage.add_light(kind, dice);
            let length = dice.between(0.5, 1.3);
            stage.each_vertex(|vertex| vertex.normal = vertex.normal.map(|normal| scaled(normal, length)));
            stage.lighting().normalize_normals = normalize;
        });
    }
    let blended = Recipe::PLAIN.fed(Feed::Blended);
    lights.add_with("blended", Rule::VertexBlend, "The light sees the blended position.", blended, unaltered);
    let processed = Recipe::PLAIN.fed(Feed::Processed);
    let description = "ProcessVertices works out the lighting.";
    lights.add_with("processed", Rule::ProcessVertices, description, processed, unaltered);
}

/// Gives the scene the one world matrix without an inverse for which Windows' result is known.
fn flatten(stage: &mut Stage, _: &mut Dice) {
    stage.transforms().world = [[1.0, 0.0, 1.0, 0.0], [0.0, 1.0, 0.0, 0.0], [1.0, 0.0, 1.0, 0.0], [0.0, 0.0, 0.5, 1.0]];
    // The matrix makes the depth x + 0.5, which the projection brings within 0..1.
    (stage.transforms().projection[2][2], stage.transforms().projection[3][2]) = (0.25, 0.375);
    stage.each_vertex(|vertex| (vertex.position[2], vertex.normal) = (0.0, Some([0.0, 0.0, -1.0])));
    stage.light().direction = [0.0, 0.0, 1.0];
}

fn add_glow(stage: &mut Stage, dice: &mut Dice) {
    stage.add_ambient(dice);
    stage.lighting().ambient = Argb(dice.color().0 & 0x7f7f_7f7f);
    stage.lighting().material.emissive = dice.channels(0.02, 0.2);
}

fn materials(lights: &mut Lights) {
    lights.add("sum.all-terms", Rule::LitColor, "Emissive, global ambient, ambient and diffuse add up.", add_glow);
    let description = "Without a light, emissive and global ambient remain.";
    lights.add("sum.no-light", Rule::LitColor, description, |stage, dice| {
        add_glow(stage, dice);
        stage.lighting().lights.clear();
    });
    let description = "A bright or a negative light is clamped at each vertex.";
    lights.add("sum.clamped", Rule::LitColor, description, |stage, dice| {
        add_glow(stage, dice);
        stage.light().diffuse = dice.channels(-1.5, 6.0);
    });
    let sources =
        [("material", ColorSource::Material), ("color1", ColorSource::Color1), ("color2", ColorSource::Color2)];
    for (index, (name, source)) in sources.into_iter().enumerate() {
        let use_sources = move |stage: &mut Stage, dice: &mut Dice| {
            add_glow(stage, dice);
            stage.each_vertex(|vertex| vertex.specular = vertex.specular.map(|color| Argb(color.0 & 0x7f7f_7f7f)));
            let lighting = stage.lighting();
            (lighting.diffuse_source, lighting.ambient_source) = (source, sources[(index + 1) % 3].1);
            lighting.emissive_source = sources[(index + 2) % 3].1;
        };
        let description = format!("The diffuse source is {name}; ambient and emissive take the other two.");
        lights.add(&format!("source.{name}"), Rule::ColorSource, &description, use_sources);
        let description = "The vertices lack the colours that the sources name, or COLORVERTEX is off.";
        lights.add(&format!("source.{name}.absent"), Rule::ColorSource, description, move |stage, dice| {
            use_sources(stage, dice);
            if dice.one_in(2) {
                stage.lighting().color_vertex = false;
            } else {
                stage.each_vertex(|vertex| (vertex.diffuse, vertex.specular) = (None, None));
            }
        });
        let description = "The vertices have one of the two colours that the sources name.";
        lights.add(&format!("source.{name}.one-color"), Rule::ColorSource, description, move |stage, dice| {
            use_sources(stage, dice);
            let has_diffuse = dice.one_in(2);
            stage.each_vertex(|vertex| *if has_diffuse { &mut vertex.specular } else { &mut vertex.diffuse } = None);
        });
    }
}

fn several(lights: &mut Lights) {
    for count in 2..=8u8 {
        let description = format!("{count} lights of mixed kinds add up.");
        lights.add(&format!("several.{count}"), Rule::LitColor, &description, move |stage, dice| {
            for index in 1..count {
                stage.add_light([Point, Spot, Directional][usize::from(index % 3)], dice);
            }
            for light in &mut stage.lighting().lights {
                light.diffuse = light.diffuse.map(|channel| channel * 1.8 / f32::from(count));
            }
        });
    }
}
