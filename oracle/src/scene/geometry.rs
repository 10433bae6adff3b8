//! A scene's vertices, and the primitive that they make.

use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use super::Argb;
use crate::file_form;
use crate::shader::{Semantic, Usage};

/// Primitives, never culled. Where they overlap, the later one is seen.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Geometry {
    /// How the vertices make primitives.
    pub topology: Topology,
    /// What a vertex's position means.
    pub vertex_type: VertexType,
    /// All carry the same elements.
    pub vertices: Vec<Vertex>,
    /// The vertices' order, counted from 0. Without indices each is taken once, in turn.
    pub indices: Vec<u16>,
}

impl Geometry {
    /// The point, the line or the list of triangles that one, two or more XYZ vertices make.
    pub fn of(vertices: impl Into<Vec<Vertex>>) -> Self {
        let vertices = vertices.into();
        Self { topology: Topology::usual(vertices.len()), vertices, ..Self::default() }
    }

    /// The position in `vertices` of each vertex that is drawn, in order.
    pub fn order(&self) -> Vec<usize> {
        if self.indices.is_empty() {
            (0..self.vertices.len()).collect()
        } else {
            self.indices.iter().map(|&index| index.into()).collect()
        }
    }

    /// How many whole primitives there are.
    pub fn primitive_count(&self) -> usize {
        let count = if self.indices.is_empty() { self.vertices.len() } else { self.indices.len() };
        let (first, each_further) = self.topology.vertex_counts();
        count.checked_sub(first).map_or(0, |rest| 1 + rest / each_further)
    }

    /// Whether it is what every backend can draw: one primitive, without indices.
    pub fn is_plain(&self) -> bool {
        self.indices.is_empty() && self.vertices.len() <= 3 && self.topology == Topology::usual(self.vertices.len())
    }
}

crate::named! {
    /// A `D3DPRIMITIVETYPE`.
    #[derive(Default)]
    #[expect(missing_docs, reason = "the names are Direct3D's")]
    pub enum Topology {
        PointList = "point_list",
        LineList = "line_list",
        LineStrip = "line_strip",
        #[default]
        TriangleList = "triangle_list",
        TriangleStrip = "triangle_strip",
        TriangleFan = "triangle_fan",
    }
}

/// A kind of primitive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it")]
pub enum Shape {
    Point,
    Line,
    Triangle,
}

impl Topology {
    /// What a scene file means if it names none.
    pub(super) fn usual(vertex_count: usize) -> Self {
        match vertex_count {
            1 => Self::PointList,
            2 => Self::LineList,
            _ => Self::TriangleList,
        }
    }

    /// The kind of its primitives.
    pub fn shape(self) -> Shape {
        match self {
            Self::PointList => Shape::Point,
            Self::LineList | Self::LineStrip => Shape::Line,
            Self::TriangleList | Self::TriangleStrip | Self::TriangleFan => Shape::Triangle,
        }
    }

    /// How many vertices the first primitive takes, and how many each further one.
    pub(crate) fn vertex_counts(self) -> (usize, usize) {
        match self {
            Self::PointList => (1, 1),
            Self::LineList => (2, 2),
            Self::LineStrip => (2, 1),
            Self::TriangleList => (3, 3),
            Self::TriangleStrip | Self::TriangleFan => (3, 1),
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
    /// The shares of the second and the third. The last matrix gets what is left of 1.
    #[serde(with = "file_form")]
    pub second_weight: Option<f32>,
    #[serde(with = "file_form")]
    pub third_weight: Option<f32>,
    /// Which world matrix each share belongs to. With them, `D3DRS_INDEXEDVERTEXBLENDENABLE` is on.
    pub indices: Option<[u8; 4]>,
    /// Where tweening takes the position and the normal.
    #[serde(with = "file_form")]
    pub second_position: Option<[f32; 3]>,
    #[serde(with = "file_form")]
    pub second_normal: Option<[f32; 3]>,
    /// The first set of texture coordinates, for a vertex program.
    #[serde(with = "file_form")]
    pub texcoord: Option<[f32; 4]>,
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

impl Vertex {
    /// The weights that it has, in order.
    pub fn weights(&self) -> impl Iterator<Item = f32> {
        [self.weight, self.second_weight, self.third_weight].into_iter().flatten()
    }

    /// The element that a shader declares by `semantic`, if the vertex has it.
    pub(crate) fn element(&self, Semantic { usage, index }: Semantic) -> Option<[f32; 4]> {
        let widened = |given: &[f32]| std::array::from_fn(|i| *given.get(i).unwrap_or(&MISSING_INPUT[i]));
        let color = |color: Argb| color.rgba().map(|byte| f32::from(byte) / 255.0);
        let [x, y, z] = self.position;
        match (usage, index) {
            (Usage::Position, 0) => Some([x, y, z, self.w]),
            (Usage::Position, 1) => self.second_position.map(|position| widened(&position)),
            (Usage::Normal, 0) => self.normal.map(|normal| widened(&normal)),
            (Usage::Normal, 1) => self.second_normal.map(|normal| widened(&normal)),
            (Usage::Color, 0) => self.diffuse.map(color),
            (Usage::Color, 1) => self.specular.map(color),
            (Usage::BlendWeight, 0) => self.weight.map(|_| widened(&Vec::from_iter(self.weights()))),
            (Usage::BlendIndices, 0) => self.indices.map(|indices| indices.map(f32::from)),
            (Usage::TexCoord, 0) => self.texcoord,
            (Usage::Fog, 0) => self.fog_element.map(|fog| widened(&[fog])),
            _ => None,
        }
    }
}

/// What a vertex program is given for an input that the scene's vertices lack.
pub const MISSING_INPUT: [f32; 4] = [0.0, 0.0, 0.0, 1.0];
