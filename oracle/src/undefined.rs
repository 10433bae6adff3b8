//! The values for which Direct3D defines no result, each by the name that users know it by.

use crate::scene::{ColorSource, Draw, Light, LightType, Matrix, Vertex};
use crate::{Attenuation, Fog, FogMode, Formula, Rule, Set, Source, Spot};

/// Why any result is accepted. It reads as a sentence: "phi is above pi".
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{field} {problem}")]
pub struct Undefined {
    /// A field of a scene file, or a column of a formula.
    pub field: String,
    /// What is wrong with it.
    pub problem: &'static str,
}

impl Undefined {
    pub(crate) fn new(field: impl Into<String>, problem: &'static str) -> Self {
        Self { field: field.into(), problem }
    }

    fn within(self, parent: &str) -> Self {
        Self { field: format!("{parent}.{}", self.field), ..self }
    }
}

const NOT_FINITE: &str = "is not finite";
pub(crate) const ANY_FACTOR: &str = "lets rounding give any factor at this distance";

fn finite(field: &str, values: &[f32]) -> Result<(), Undefined> {
    if values.iter().all(|value| value.is_finite()) { Ok(()) } else { Err(Undefined::new(field, NOT_FINITE)) }
}

fn size(field: &str, value: f32) -> Result<(), Undefined> {
    finite(field, &[value])?;
    require(value >= 0.0, field, "is negative")
}

fn require(holds: bool, field: &str, problem: &'static str) -> Result<(), Undefined> {
    if holds { Ok(()) } else { Err(Undefined::new(field, problem)) }
}

impl Formula {
    /// Checks that Direct3D defines the formula for the parameters that it uses.
    pub(crate) fn check(&self) -> Result<(), Undefined> {
        match *self {
            Self::Fog(Fog { mode: FogMode::Linear, start, end, .. }) => {
                finite("start", &[start]).and(finite("end", &[end]))
            }
            Self::Fog(fog) => size("density", fog.density),
            Self::Attenuation(Attenuation { range, att0, att1, att2 }) => {
                require(range >= 0.0, "range", "is negative or NaN")?;
                size("att0", att0).and(size("att1", att1)).and(size("att2", att2))?;
                require([att0, att1, att2] != [0.0; 3], "att0", "is 0, and so are att1 and att2")
            }
            Self::Spot(Spot { theta, phi, falloff }) => {
                size("theta", theta).and(size("phi", phi)).and(size("falloff", falloff))?;
                require(phi <= std::f32::consts::PI, "phi", "is above pi: angles are in radians, not degrees")?;
                require(theta <= phi, "theta", "is above phi")
            }
            Self::Blend(blend) => finite("color", &[blend.color]).and(finite("fog_color", &[blend.fog_color])),
        }
    }

    /// Checks the parameters, and `input` too.
    pub(crate) fn check_at(&self, input: f32) -> Result<(), Undefined> {
        self.check().and(finite(self.input_name(), &[input]))
    }

    /// What to change, if the formula accepts any value at `input`.
    pub fn why_undecided(&self, input: f32) -> Undefined {
        self.check_at(input).err().unwrap_or_else(|| match self {
            Self::Fog(Fog { mode: FogMode::Linear, .. }) => Undefined::new("end - start", ANY_FACTOR),
            Self::Fog(_) => Undefined::new("density", ANY_FACTOR),
            _ => Undefined::new(self.input_name(), "makes the formula overflow or divide by zero in this profile"),
        })
    }

    fn input_name(&self) -> &'static str {
        match self {
            Self::Fog(_) | Self::Attenuation(_) => "distance",
            Self::Spot(_) => "rho",
            Self::Blend(_) => "factor",
        }
    }
}

impl Light {
    /// Checks that the fields that the light's type uses have documented values.
    pub(crate) fn check(&self) -> Result<(), Undefined> {
        require(self.kind != LightType::Invalid, "type", "names no type of light")?;
        if self.kind != LightType::Point {
            require(self.direction != [0.0; 3], "direction", "is zero")?;
        }
        if self.kind != LightType::Directional {
            Formula::Attenuation(self.attenuation()).check()?;
        }
        if self.kind == LightType::Spot {
            Formula::Spot(self.spot()).check()?;
        }
        Ok(())
    }

    /// The documentation ends ranges at the square root of the largest float.
    pub(crate) fn has_far_range(&self) -> bool {
        self.kind != LightType::Directional && self.range > f32::MAX.sqrt()
    }

    pub(crate) fn check_finite(&self, has_highlight: bool) -> Result<(), Undefined> {
        finite("diffuse", &self.diffuse[..3])?;
        finite("ambient", &self.ambient[..3])?;
        finite("specular", used(has_highlight, &self.specular[..3]))?;
        finite("position", used(self.kind != LightType::Directional, &self.position))?;
        finite("direction", used(self.kind != LightType::Point, &self.direction))
    }
}

/// `values` if the scene uses them, else none.
fn used(is_used: bool, values: &[f32]) -> &[f32] {
    if is_used { values } else { &[] }
}

impl Draw<'_> {
    /// Checks that no NaN or infinity stands in a value that the scene uses. `rules` are those that bear on it.
    pub(crate) fn check_finite(&self, rules: Set<Rule>) -> Result<(), Undefined> {
        let (source, fog, transforms) = (self.source(), &self.state.fog, &self.state.transforms);
        let is_linear = source.mode() == Some(FogMode::Linear);
        finite("fog.start", used(is_linear, &[fog.start]))?;
        finite("fog.end", used(is_linear, &[fog.end]))?;
        finite("fog.density", used(source.mode().is_some() && !is_linear, &[fog.density]))?;
        finite("depth_bias", used(rules.has(Rule::DepthBias), &[self.state.raster.depth_bias]))?;

        let matrix = |field, matrix: &Matrix| finite(field, used(self.is_fixed_function(), matrix.as_flattened()));
        matrix("world", &transforms.world)?;
        matrix("second_world", &transforms.second_world.unwrap_or_default())?;
        transforms.more_worlds.iter().try_for_each(|world| matrix("more_worlds", world))?;
        finite("tween_factor", transforms.tween_factor.as_slice())?;
        matrix("view", &transforms.view)?;
        matrix("projection", &transforms.projection)?;
        finite("projection", used(matches!(source, Source::Table(_)), &transforms.projection.map(|row| row[3])))?;

        for index in 0..self.geometry.vertices.len() {
            self.check_vertex_finite(index).map_err(|cause| cause.within(&format!("vertices[{index}]")))?;
        }
        if self.is_lit() { self.check_lighting_finite().map_err(|cause| cause.within("lighting")) } else { Ok(()) }
    }

    fn check_vertex_finite(&self, index: usize) -> Result<(), Undefined> {
        #[rustfmt::skip]
        let Vertex { position, w, normal, diffuse: _, specular: _, weight, second_weight, third_weight, indices: _,
            second_position, second_normal, texcoord: _, fog_element: _, o_fog, o_d1 } = self.geometry.vertices[index];
        let (source, o_d1) = (self.source(), o_d1.unwrap_or_default());
        finite("position", &position)?;
        finite("w", used(!self.is_fixed_function(), &[w]))?;
        finite("weight", weight.as_slice())?;
        finite("second_weight", second_weight.as_slice())?;
        finite("third_weight", third_weight.as_slice())?;
        finite("second_position", &second_position.unwrap_or_default())?;
        let has_lights = self.is_lit() && !self.state.lighting.lights.is_empty();
        finite("normal", used(has_lights, &normal.unwrap_or_default()))?;
        finite("second_normal", used(has_lights, &second_normal.unwrap_or_default()))?;
        finite("o_fog", used(source == Source::OFog, o_fog.as_slice()))?;
        finite("o_d1", used(self.runs_vertex_shader() && self.state.blend.specular_enable, &o_d1[..3]))?;
        finite("o_d1", used(source == Source::OD1, &o_d1[3..]))
    }

    fn check_lighting_finite(&self) -> Result<(), Undefined> {
        let (states, material) = (&self.state.lighting, &self.state.lighting.material);
        let is_material = |source: ColorSource| states.vertex_color(source, &self.geometry.vertices[0]).is_none();
        let has_highlight = self.state.blend.specular_enable && !states.lights.is_empty();
        finite("material.diffuse", used(is_material(states.diffuse_source), &material.diffuse))?;
        finite("material.ambient", used(is_material(states.ambient_source), &material.ambient[..3]))?;
        finite("material.emissive", used(is_material(states.emissive_source), &material.emissive[..3]))?;
        finite(
            "material.specular",
            used(has_highlight && is_material(states.specular_source), &material.specular[..3]),
        )?;
        finite("material.power", used(has_highlight, &[material.power]))?;
        for (index, light) in states.lights.iter().enumerate() {
            light.check_finite(has_highlight).map_err(|cause| cause.within(&format!("lights[{index}]")))?;
        }
        Ok(())
    }

    /// The field by which the scene raises the open question `rule`.
    pub(crate) fn cause_of(&self, rule: Rule) -> Option<Undefined> {
        let unsettled = |field| Some(Undefined::new(field, "is set, and what Direct3D then does is unsettled"));
        match rule {
            Rule::InvalidLight => self.state.lighting.lights.iter().enumerate().find_map(|(index, light)| {
                light.check().err().map(|cause| cause.within(&format!("lighting.lights[{index}]")))
            }),
            Rule::NegativeDensity => Some(Undefined::new("fog.density", "is negative")),
            Rule::LitSpecularAlpha => {
                Some(Undefined::new("lighting.enable", "is on while the factor comes from the specular alpha"))
            }
            Rule::ProjectiveEye => Some(Undefined::new("world * view", "gives a vertex a w other than 1")),
            Rule::FogElement => unsettled("fog_element"),
            Rule::SpecularInput => unsettled("show_specular_alpha"),
            Rule::UnsetProjection => unsettled("projection_never_set"),
            Rule::DepthOutput if self.programs.o_depth.is_none() => {
                Some(Undefined::new("pixel_program", "writes oDepth, and whether table fog sees that is unsettled"))
            }
            Rule::DepthOutput => unsettled("o_depth"),
            Rule::PointSprite => unsettled("point_sprite"),
            Rule::OtherTruths => unsettled("the path other-truths"),
            Rule::SrgbOrder => unsettled("srgb_write"),
            _ => None,
        }
    }
}
