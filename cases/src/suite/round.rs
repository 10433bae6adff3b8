//! `*.round.*`: the values that games really set, and for which drivers take shortcuts: black, white, 0, 1 and twins.

use fogcheck_oracle::scene::LightType::{Directional, Point, Spot};
use fogcheck_oracle::scene::{Argb, Light, Material};
use fogcheck_oracle::{FogMode, Rule};

use super::builder::{Alter, Suite};
use crate::dice::Dice;
use crate::stage::{Camera, Feed, Recipe, Stage};
use crate::subjects::lit;

const BLACK: [f32; 4] = [0.0; 4];
const COLORS: [u32; 8] = [0, 0xff00_0000, 0x00ff_ffff, 0xffff_ffff, 0xff80_8080, 0xffff_0000, 0xff00_ff00, 0xff00_00ff];

pub fn add(suite: &mut Suite) {
    let modes = [("linear", FogMode::Linear), ("exp", FogMode::Exp), ("exp2", FogMode::Exp2)];
    for (name, mode) in modes {
        for (stage, recipe) in [("table", Recipe::table(mode)), ("vertex", Recipe::vertex(mode))] {
            let description = "The colours are pure, and start, end and density are often 0 or 1.";
            let name = format!("fog.round.{stage}.{name}");
            suite.add_one(&name, Rule::Blend, description, recipe.seen(Camera::Identity), round_fog);
        }
    }
    let shaded = Recipe::PLAIN.seen(Camera::Identity).fed(Feed::VS);
    suite.add_one("fog.round.ofog", Rule::Blend, "The colours are pure.", shaded, round_fog);

    for (name, kind) in [("point", Point), ("spot", Spot), ("directional", Directional)] {
        let description = "The colours of the light and the material are often black, white or grey.";
        add_lit(suite, &format!("{name}.colors"), description, move |stage, dice| {
            lit(stage, &[kind], dice);
            add_every_term(stage, dice);
            round_light(stage, dice);
        });
        add_lit(suite, &format!("{name}.eight"), "All eight lights are of this type.", move |stage, dice| {
            lit(stage, &[kind; 8], dice);
            add_every_term(stage, dice);
            dim(stage, 0.15);
        });
        add_lit(
            suite,
            &format!("{name}.twins"),
            "Two lights are the same in all but the index.",
            move |stage, dice| {
                lit(stage, &[kind], dice);
                add_every_term(stage, dice);
                dim(stage, 0.5);
                let twin = *stage.light();
                stage.lighting().lights.push(twin);
            },
        );
    }
    add_lit(
        suite,
        "one-term-each",
        "Of four lights one is black, and the others have one colour each.",
        |stage, dice| {
            let kinds = [(); 4].map(|()| dice.pick(&[Point, Spot, Directional]));
            lit(stage, &kinds, dice);
            add_every_term(stage, dice);
            let first = dice.pick(&[0, 1, 2, 3]);
            for (number, Light { diffuse, specular, ambient, .. }) in (first..).zip(&mut stage.lighting().lights) {
                for (term, color) in [diffuse, specular, ambient].into_iter().enumerate() {
                    *color = if term == number % 4 { *color } else { BLACK };
                }
            }
        },
    );
}

fn add_lit(suite: &mut Suite, name: &str, description: &str, alter: impl Alter) {
    suite.add_one(&format!("light.round.{name}"), Rule::LitColor, description, Recipe::PLAIN, alter);
}

fn round_fog(stage: &mut Stage, dice: &mut Dice) {
    let color = Argb(dice.pick(&COLORS));
    if dice.one_in(2) {
        stage.each_vertex(|vertex| vertex.diffuse = Some(Argb(!color.0)));
    }
    let fog = stage.fog();
    fog.color = color;
    (fog.start, fog.end) = dice.pick(&[(0.0, 1.0), (0.0, fog.end.max(0.5)), (fog.start.min(0.5), 1.0)]);
    fog.density = dice.pick(&[1.0, 0.5, fog.density]);
}

fn add_every_term(stage: &mut Stage, dice: &mut Dice) {
    stage.add_highlight(dice);
    stage.add_ambient(dice);
}

fn dim(stage: &mut Stage, share: f32) {
    for Light { diffuse, specular, ambient, .. } in &mut stage.lighting().lights {
        [diffuse, specular, ambient].into_iter().flatten().for_each(|channel| *channel *= share);
    }
}

fn round_light(stage: &mut Stage, dice: &mut Dice) {
    let lighting = stage.lighting();
    lighting.ambient = Argb(dice.pick(&[0, 0xff00_0000, 0xff20_2020, 0xffff_ffff]));
    let (light, Material { diffuse, ambient, specular, emissive, power }) =
        (&mut lighting.lights[0], &mut lighting.material);
    *emissive = dice.pick(&[BLACK, [0.125; 4]]);
    *power = dice.pick(&[1.0, 2.0, 16.0]);
    // White on both sides would only saturate.
    for pair in [[diffuse, &mut light.diffuse], [specular, &mut light.specular], [ambient, &mut light.ambient]] {
        let side = usize::from(dice.one_in(2));
        *pair[side] = dice.pick(&[BLACK, [1.0; 4], [0.5, 0.5, 0.5, 1.0], [0.0, 0.0, 1.0, 0.0], *pair[side]]);
        *pair[1 - side] = pair[1 - side].map(|channel| channel / 2.0);
    }
    if dice.one_in(2) {
        (light.att0, light.att1, light.att2, light.falloff, light.range) = (1.0, 0.0, 0.0, 1.0, 1e19);
    }
}
