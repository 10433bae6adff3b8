//! What every path and every kind of geometry is tried with: each source of the factor, each distance and each light.

use fogcheck_oracle::FogMode::{Exp, Exp2, Linear};
use fogcheck_oracle::scene::VertexShader::{Vs11, Vs20, Vs30};
use fogcheck_oracle::scene::{Argb, ColorSource, LightType, PixelShader, Rect};

use crate::dice::Dice;
use crate::programs;
use crate::stage::{Camera, Feed, Recipe, Shape, Stage, Writes};

/// A recipe, and what is done to its stage once that has its last vertices.
#[derive(Clone, Copy)]
pub struct Subject(pub Recipe, pub fn(&mut Stage, &mut Dice));

/// Subjects that share a case. A driver's known fault then fails one family, and leaves the others a clean pass.
pub struct Family {
    pub name: &'static str,
    /// Reads on from "with".
    pub words: &'static str,
    pub subjects: &'static [Subject],
}

const fn plain(recipe: Recipe) -> Subject {
    Subject(recipe, |_, _| ())
}

const fn sloped(recipe: Recipe) -> Recipe {
    Recipe { shape: Shape::Slope, ..recipe }
}

const fn shaded(recipe: Recipe, pixel_shader: PixelShader) -> Recipe {
    Recipe { pixel_shader: Some(pixel_shader), ..recipe }
}

const fn ranged(recipe: Recipe) -> Recipe {
    Recipe { range: true, ..recipe }
}

/// So near that a driver which takes the depth for W still shows some fog, and is not taken for one without any.
const fn near(recipe: Recipe) -> Recipe {
    Recipe { size: [1.5, 3.0], ..recipe }
}

const ORTHO: Camera = Camera::Ortho;

pub const Z_FOG: Family = Family {
    name: "z",
    words: "table fog on Z",
    subjects: &[
        plain(sloped(Recipe::table(Linear).seen(ORTHO))),
        plain(Recipe::table(Exp).seen(ORTHO).fed(Feed::Rhw)),
        plain(Recipe { vertex: Some(Linear), ..Recipe::table(Exp2).seen(ORTHO) }),
        plain(shaded(Recipe::table(Linear).seen(ORTHO).fed(Feed::VS), PixelShader::Ps20)),
        Subject(Recipe::table(Exp).seen(ORTHO), |stage, dice| stage.scene.state.blend.texture = Some(dice.color())),
    ],
};

pub const W_FOG: Family = Family {
    name: "w",
    words: "table fog on W",
    subjects: &[plain(Recipe::table(Linear)), plain(near(sloped(Recipe::table(Exp)))), plain(Recipe::table(Exp2))],
};

pub const GIVEN_W_FOG: Family = Family {
    name: "given-w",
    words: "table fog on the W of pre-transformed and shaded vertices, beside fixed function",
    subjects: &[
        plain(near(Recipe::table(Exp))),
        plain(Recipe::table(Exp2).fed(Feed::Rhw)),
        plain(Recipe::table(Linear).fed(Feed::VS)),
    ],
};

pub const FACTORS: Family = Family {
    name: "factor",
    words: "vertex fog, factors that the vertices bring, and no fog",
    subjects: &[
        plain(Recipe::vertex(Linear)),
        plain(shaded(Recipe::vertex(Exp), PixelShader::Ps11)),
        plain(Recipe::vertex(Exp2).seen(Camera::RightHanded)),
        plain(ranged(Recipe::vertex(Linear))),
        plain(ranged(Recipe::vertex(Exp2))),
        plain(Recipe { shape: Shape::Point, ..Recipe::vertex(Linear) }),
        plain(sloped(Recipe::PLAIN.seen(ORTHO))),
        plain(Recipe { shape: Shape::Line, ..Recipe::PLAIN.seen(ORTHO) }),
        plain(sloped(Recipe::PLAIN.seen(ORTHO).fed(Feed::Rhw))),
        plain(sloped(Recipe::PLAIN.seen(ORTHO).fed(Feed::Shader(Vs11, Writes::OFog)))),
        plain(shaded(Recipe::vertex(Linear).fed(Feed::Shader(Vs20, Writes::Both)), PixelShader::Ps20)),
        plain(Recipe::table(Linear).fed(Feed::Shader(Vs30, Writes::Both))),
        Subject(Recipe::table(Linear), |stage, _| stage.fog().enable = false),
        Subject(Recipe::vertex(Exp).fed(Feed::VS), |stage, _| stage.fog().enable = false),
        plain(Recipe::vertex(Exp).fed(Feed::Blended)),
    ],
};

pub const LIGHTS: Family = Family {
    name: "light",
    words: "lights of each type",
    subjects: &[
        Subject(sloped(Recipe::PLAIN.seen(ORTHO)), |stage, dice| lit(stage, &[LightType::Point], dice)),
        Subject(Recipe::PLAIN, |stage, dice| {
            lit(stage, &[LightType::Spot], dice);
            stage.add_highlight(dice);
        }),
        Subject(Recipe::vertex(Linear), |stage, dice| {
            lit(stage, &[LightType::Directional], dice);
            stage.add_highlight(dice);
            stage.lighting().local_viewer = false;
        }),
        Subject(Recipe::table(Exp).seen(ORTHO), |stage, dice| {
            lit(stage, &[LightType::Point, LightType::Spot, LightType::Directional], dice);
            stage.add_ambient(dice);
            stage.lighting().ambient = Argb(dice.color().0 & 0x3f3f_3f3f);
            stage.lighting().material.emissive = dice.channels(0.02, 0.1);
            stage.lighting().lights.iter_mut().for_each(|light| light.diffuse = dice.channels(0.2, 0.4));
        }),
        Subject(Recipe::PLAIN, |stage, dice| {
            lit(stage, &[LightType::Point, LightType::Point], dice);
            stage.light().range = stage.light_distance() / 2.0;
            stage.each_vertex(|vertex| vertex.normal = vertex.normal.map(|normal| normal.map(|part| part * 0.6)));
            stage.lighting().normalize_normals = true;
            stage.lighting().diffuse_source = ColorSource::Color1;
        }),
    ],
};

pub const PROGRAMS: Family = Family {
    name: "program",
    words: "shaders that compute from their constants",
    subjects: &[
        Subject(sloped(Recipe::vertex(Linear)), |stage, dice| stage.vertex_program(Vs11, programs::LINEAR, dice)),
        Subject(Recipe::vertex(Exp), |stage, dice| {
            stage.vertex_program(Vs20, programs::EXP, dice);
            stage.pixel_program("ps_2_0", programs::TINT, dice);
        }),
        Subject(Recipe::table(Linear), |stage, dice| stage.own_fog(programs::OWN_LINEAR, dice)),
    ],
};

/// The sources that drivers still disagree on. They would fail the case of every path, so they have cases of their own.
pub const RARE_SOURCES: [Subject; 2] = [
    plain(Recipe::PLAIN.fed(Feed::Shader(Vs11, Writes::OD1))),
    plain(Recipe::PLAIN.fed(Feed::Shader(Vs20, Writes::Nothing))),
];

pub const FAMILIES: [&Family; 6] = [&Z_FOG, &W_FOG, &GIVEN_W_FOG, &FACTORS, &LIGHTS, &PROGRAMS];

/// Without a mode there is no fog, as the specular alpha under lighting is unsettled.
pub fn lit(stage: &mut Stage, kinds: &[LightType], dice: &mut Dice) {
    stage.fog().enable = stage.fog().table_mode.or(stage.fog().vertex_mode).is_some();
    stage.enable_lighting(dice);
    for &kind in kinds {
        stage.add_light(kind, dice);
    }
}

impl Subject {
    /// Its stage, with a few samples where a slope has hundreds. Neighbouring pixels say little more.
    pub fn stage(self, dice: &mut Dice) -> Stage {
        let mut stage = self.0.stage(dice);
        if self.0.shape == Shape::Slope {
            stage.scene.samples = Some(Rect { x: 12, y: 12, width: 2, height: 2 });
        }
        self.1(&mut stage, dice);
        stage
    }
}
