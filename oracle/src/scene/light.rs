//! The lighting states of a scene. Colours are red, green, blue and alpha.

use serde::{Deserialize, Serialize};

use super::file_form::{self, is_default};
use super::{Argb, Vertex};
use crate::{Attenuation, Spot};

/// The lighting render states, the lights and the material.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Lighting {
    /// `D3DRS_LIGHTING`.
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
    pub local_viewer: bool,
    /// `D3DRS_NORMALIZENORMALS`.
    #[serde(skip_serializing_if = "is_default")]
    pub normalize_normals: bool,
    /// `D3DRS_COLORVERTEX`.
    pub color_vertex: bool,
    /// `D3DRS_DIFFUSEMATERIALSOURCE`.
    pub diffuse_source: ColorSource,
    /// `D3DRS_SPECULARMATERIALSOURCE`.
    pub specular_source: ColorSource,
    /// `D3DRS_AMBIENTMATERIALSOURCE`.
    pub ambient_source: ColorSource,
    /// `D3DRS_EMISSIVEMATERIALSOURCE`.
    pub emissive_source: ColorSource,
}

impl Default for Lighting {
    fn default() -> Self {
        Self {
            enable: true,
            lights: Vec::new(),
            material: Material::default(),
            ambient: Argb(0),
            local_viewer: true,
            normalize_normals: false,
            color_vertex: true,
            diffuse_source: ColorSource::Color1,
            specular_source: ColorSource::Color2,
            ambient_source: ColorSource::Material,
            emissive_source: ColorSource::Material,
        }
    }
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ColorSource {
    /// The material's colour.
    Material,
    /// The vertex's diffuse colour.
    Color1,
    /// The vertex's specular colour.
    Color2,
}

/// A `D3DMATERIAL9`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[expect(missing_docs, reason = "the fields are Direct3D's")]
pub struct Material {
    #[serde(with = "file_form")]
    pub diffuse: [f32; 4],
    #[serde(with = "file_form")]
    pub ambient: [f32; 4],
    #[serde(with = "file_form")]
    pub specular: [f32; 4],
    #[serde(with = "file_form")]
    pub emissive: [f32; 4],
    #[serde(with = "file_form")]
    pub power: f32,
}

/// A `D3DLIGHTTYPE`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LightType {
    /// `D3DLIGHT_POINT`.
    Point,
    /// `D3DLIGHT_SPOT`.
    Spot,
    /// `D3DLIGHT_DIRECTIONAL`.
    Directional,
    /// The value 4, which names no type.
    Invalid,
}

/// A `D3DLIGHT9`, in world space. The default is the light that `LightEnable` makes for an unset index.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[expect(missing_docs, reason = "the fields are Direct3D's")]
pub struct Light {
    #[serde(rename = "type")]
    pub kind: LightType,
    #[serde(with = "file_form")]
    pub diffuse: [f32; 4],
    #[serde(with = "file_form")]
    pub specular: [f32; 4],
    #[serde(with = "file_form")]
    pub ambient: [f32; 4],
    #[serde(with = "file_form")]
    pub position: [f32; 3],
    #[serde(with = "file_form")]
    pub direction: [f32; 3],
    #[serde(with = "file_form")]
    pub range: f32,
    #[serde(with = "file_form")]
    pub falloff: f32,
    #[serde(with = "file_form")]
    pub att0: f32,
    #[serde(with = "file_form")]
    pub att1: f32,
    #[serde(with = "file_form")]
    pub att2: f32,
    #[serde(with = "file_form")]
    pub theta: f32,
    #[serde(with = "file_form")]
    pub phi: f32,
}

impl Default for Light {
    fn default() -> Self {
        Self {
            kind: LightType::Directional,
            diffuse: [1.0, 1.0, 1.0, 0.0],
            specular: [0.0; 4],
            ambient: [0.0; 4],
            position: [0.0; 3],
            direction: [0.0, 0.0, 1.0],
            range: 0.0,
            falloff: 0.0,
            att0: 0.0,
            att1: 0.0,
            att2: 0.0,
            theta: 0.0,
            phi: 0.0,
        }
    }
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
