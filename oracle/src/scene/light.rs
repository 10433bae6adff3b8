//! The lighting states of a scene. Colours are red, green, blue and alpha.

use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use super::{Argb, Vertex};
use crate::file_form::{self, is_default};
use crate::{Attenuation, Spot};

/// The lighting render states, the lights and the material.
#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Lighting {
    /// `D3DRS_LIGHTING`.
    #[default(true)]
    pub enable: bool,
    /// The enabled lights, from index 0.
    #[serde(skip_serializing_if = "is_default")]
    pub lights: Vec<Light>,
    /// The material.
    #[serde(skip_serializing_if = "is_default")]
    pub material: Material,
    /// `D3DRS_AMBIENT`.
    #[serde(skip_serializing_if = "is_default")]
    pub ambient: Argb,
    /// `D3DRS_LOCALVIEWER`.
    #[default(true)]
    pub local_viewer: bool,
    /// `D3DRS_NORMALIZENORMALS`.
    #[serde(skip_serializing_if = "is_default")]
    pub normalize_normals: bool,
    /// `D3DRS_COLORVERTEX`.
    #[default(true)]
    pub color_vertex: bool,
    /// `D3DRS_DIFFUSEMATERIALSOURCE`.
    #[default(ColorSource::Color1)]
    pub diffuse_source: ColorSource,
    /// `D3DRS_SPECULARMATERIALSOURCE`.
    #[default(ColorSource::Color2)]
    pub specular_source: ColorSource,
    /// `D3DRS_AMBIENTMATERIALSOURCE`.
    pub ambient_source: ColorSource,
    /// `D3DRS_EMISSIVEMATERIALSOURCE`.
    pub emissive_source: ColorSource,
}

impl Lighting {
    /// The default states, with lighting off.
    pub fn off() -> Self {
        Self { enable: false, ..Self::default() }
    }

    /// The colour of `vertex` that stands in for the material's, if `source` names one and the vertex has it.
    pub(crate) fn vertex_color(&self, source: ColorSource, vertex: &Vertex) -> Option<Argb> {
        let color = match source {
            ColorSource::Material => None,
            ColorSource::Color1 => vertex.diffuse,
            ColorSource::Color2 => vertex.specular,
        };
        color.filter(|_| self.color_vertex)
    }
}

/// A `D3DMATERIALCOLORSOURCE`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ColorSource {
    /// The material's colour.
    #[default]
    Material,
    /// The vertex's diffuse colour.
    Color1,
    /// The vertex's specular colour.
    Color2,
}

/// A `D3DMATERIAL9`.
#[serde_with::apply(_ => #[serde(with = "file_form")])]
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[expect(missing_docs, reason = "the fields are Direct3D's")]
pub struct Material {
    pub diffuse: [f32; 4],
    pub ambient: [f32; 4],
    pub specular: [f32; 4],
    pub emissive: [f32; 4],
    pub power: f32,
}

/// A `D3DLIGHTTYPE`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "the names say it")]
pub enum LightType {
    Point,
    Spot,
    Directional,
    /// The value 4, which names no type.
    Invalid,
}

/// A `D3DLIGHT9`, in world space. The default is the light that `LightEnable` makes for an unset index.
#[serde_with::apply(_ => #[serde(with = "file_form")])]
#[derive(Clone, Copy, Debug, PartialEq, SmartDefault, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[expect(missing_docs, reason = "the fields are Direct3D's")]
pub struct Light {
    #[serde(rename = "type")]
    #[serde_with(skip_apply)]
    #[default(LightType::Directional)]
    pub kind: LightType,
    #[default([1.0, 1.0, 1.0, 0.0])]
    pub diffuse: [f32; 4],
    pub specular: [f32; 4],
    pub ambient: [f32; 4],
    pub position: [f32; 3],
    #[default([0.0, 0.0, 1.0])]
    pub direction: [f32; 3],
    pub range: f32,
    pub falloff: f32,
    pub att0: f32,
    pub att1: f32,
    pub att2: f32,
    pub theta: f32,
    pub phi: f32,
}

impl Light {
    /// The light's attenuation formula.
    pub fn attenuation(&self) -> Attenuation {
        Attenuation { range: self.range, att0: self.att0, att1: self.att1, att2: self.att2 }
    }

    /// The light's cone.
    pub fn spot(&self) -> Spot {
        Spot { theta: self.theta, phi: self.phi, falloff: self.falloff }
    }
}
