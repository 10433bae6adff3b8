//! A scene's vertices, and the primitive that they make.

use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use super::{Argb, file_form};

/// One primitive, never culled.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Geometry {
    /// How the vertices make primitives.
    pub topology: Topology,
    /// What a vertex's position means.
    pub vertex_type: VertexType,
    /// All carry the same elements.
    pub vertices: Vec<Vertex>,
}

impl Geometry {
    /// The point, the line or the triangle that one, two or three XYZ vertices make.
    pub fn of(vertices: impl Into<Vec<Vertex>>) -> Self {
        let vertices = vertices.into();
        Self { topology: Topology::of_one_primitive(vertices.len()), vertex_type: VertexType::Xyz, vertices }
    }
}

/// A `D3DPRIMITIVETYPE`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names are Direct3D's")]
pub enum Topology {
    PointList,
    LineList,
    #[default]
    TriangleList,
}

impl Topology {
    pub(super) fn of_one_primitive(vertex_count: usize) -> Self {
        match vertex_count {
            1 => Self::PointList,
            2 => Self::LineList,
            _ => Self::TriangleList,
        }
    }
}

/// What a vertex's position means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum VertexType {
    /// Three floats; `w` is not sent.
    #[default]
    Xyz,
    /// Four floats.
    Xyzw,
    /// Pre-transformed: the target's x and y, device depth, and 1/w in `w`.
    XyzRhw,
}

/// One vertex. An element that is `None` is left out of the vertex declaration.
#[serde_with::apply(Option => #[serde(skip_serializing_if = "Option::is_none")])]
#[derive(Clone, Copy, Debug, PartialEq, SmartDefault, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[expect(missing_docs, reason = "the names say it")]
pub struct Vertex {
    #[serde(with = "file_form")]
    pub position: [f32; 3],
    /// The position's fourth component: w, or rhw.
    #[serde(with = "file_form")]
    #[default(1.0)]
    pub w: f32,
    #[serde(with = "file_form")]
    pub normal: Option<[f32; 3]>,
    /// The diffuse colour. Without it an unlit vertex is opaque white.
    pub diffuse: Option<Argb>,
    pub specular: Option<Argb>,
    /// The share of the first world matrix in vertex blending.
    #[serde(with = "file_form")]
    pub weight: Option<f32>,
    /// A `D3DDECLUSAGE_FOG` element.
    #[serde(with = "file_form")]
    pub fog_element: Option<f32>,
    /// What the vertex shader writes to `oFog`.
    #[serde(with = "file_form")]
    pub o_fog: Option<f32>,
    /// What the vertex shader writes to `oD1`, as red, green, blue and alpha.
    #[serde(with = "file_form")]
    pub o_d1: Option<[f32; 4]>,
}
