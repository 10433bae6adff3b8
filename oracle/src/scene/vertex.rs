//! A scene's vertices.

use serde::{Deserialize, Serialize};

use super::{Argb, float_text};

/// What a vertex's position means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum VertexType {
    /// Three floats; `w` is not sent.
    Xyz,
    /// Four floats.
    Xyzw,
    /// Pre-transformed: the target's x and y, device depth, and 1/w in `w`.
    XyzRhw,
}

/// One vertex. An element that is `None` is left out of the vertex declaration.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Vertex {
    /// x, y and z.
    #[serde(with = "float_text")]
    pub position: [f32; 3],
    /// The position's fourth component: w, or rhw.
    #[serde(with = "float_text")]
    pub w: f32,
    /// The normal.
    #[serde(with = "float_text", skip_serializing_if = "Option::is_none")]
    pub normal: Option<[f32; 3]>,
    /// The diffuse colour. Without it an unlit vertex is opaque white.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diffuse: Option<Argb>,
    /// The specular colour.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub specular: Option<Argb>,
    /// The share of [`Scene::world`](super::Scene::world) in vertex blending.
    #[serde(with = "float_text", skip_serializing_if = "Option::is_none")]
    pub weight: Option<f32>,
    /// A `D3DDECLUSAGE_FOG` element.
    #[serde(with = "float_text", skip_serializing_if = "Option::is_none")]
    pub fog_element: Option<f32>,
    /// What the vertex shader writes to `oFog`.
    #[serde(with = "float_text", skip_serializing_if = "Option::is_none")]
    pub o_fog: Option<f32>,
    /// What the vertex shader writes to `oD1`, as red, green, blue and alpha.
    #[serde(with = "float_text", skip_serializing_if = "Option::is_none")]
    pub o_d1: Option<[f32; 4]>,
}

impl Default for Vertex {
    fn default() -> Self {
        Self {
            position: [0.0; 3],
            w: 1.0,
            normal: None,
            diffuse: None,
            specular: None,
            weight: None,
            fog_element: None,
            o_fog: None,
            o_d1: None,
        }
    }
}
