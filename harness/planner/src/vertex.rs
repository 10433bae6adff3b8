//! Vertex declarations, and the vertices that go with them.

use std::ops::Range;

use fogcheck_oracle::Scene;
use fogcheck_oracle::scene::{Geometry, Topology, Vertex, VertexType};

use crate::{Constant, Value};

pub(crate) const POSITION: Constant = Constant("D3DDECLUSAGE_POSITION", 0);
pub(crate) const TEXCOORD: Constant = Constant("D3DDECLUSAGE_TEXCOORD", 5);
pub(crate) const COLOR: Constant = Constant("D3DDECLUSAGE_COLOR", 10);
pub(crate) const FOG: Constant = Constant("D3DDECLUSAGE_FOG", 11);

/// The types of 1 to 4 floats.
const FLOATS: [Constant; 4] = [
    Constant("D3DDECLTYPE_FLOAT1", 0),
    Constant("D3DDECLTYPE_FLOAT2", 1),
    Constant("D3DDECLTYPE_FLOAT3", 2),
    Constant("D3DDECLTYPE_FLOAT4", 3),
];

/// A `D3DVERTEXELEMENT9` of stream 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Element {
    pub offset: u32,
    pub kind: Constant,
    pub usage: Constant,
    pub usage_index: u8,
}

/// A vertex declaration.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Layout(pub Vec<Element>);

impl Layout {
    pub(crate) fn of(scene: &Scene) -> Self {
        let (mut elements, mut offset) = (Vec::new(), 0);
        let first = scene.geometry.vertices.first().copied().unwrap_or_default();
        visit(scene, &first, |_, usage, usage_index, values| {
            let is_color = matches!(values, [Value::Color(_)]);
            let kind = if is_color { Constant("D3DDECLTYPE_D3DCOLOR", 4) } else { FLOATS[values.len() - 1] };
            elements.push(Element { offset, kind, usage, usage_index });
            offset += 4 * values.len() as u32;
        });
        Self(elements)
    }

    /// As it lies in memory, with `D3DDECL_END()`.
    pub fn words(&self) -> Vec<u32> {
        let words = |it: &Element| [it.offset << 16, it.kind.1 | it.usage.1 << 16 | u32::from(it.usage_index) << 24];
        self.0.iter().flat_map(words).chain([0xff, 17]).collect()
    }
}

/// A point, a line or a triangle.
#[derive(Clone, Debug, PartialEq)]
pub struct Primitive {
    /// The `D3DPRIMITIVETYPE`.
    pub kind: Constant,
    /// A vertex's elements in the declaration's order: their names, and which of its values they hold.
    pub elements: Vec<(&'static str, Range<usize>)>,
    /// One vertex after another. An allocation for each would cost more under Wine than the draw.
    values: Vec<Value>,
}

impl Primitive {
    pub(crate) fn of(scene: &Scene) -> Self {
        let Geometry { topology, vertex_type: _, vertices } = &scene.geometry;
        let kind = match topology {
            Topology::PointList => Constant("D3DPT_POINTLIST", 1),
            Topology::LineList => Constant("D3DPT_LINELIST", 2),
            Topology::TriangleList => Constant("D3DPT_TRIANGLELIST", 4),
        };
        let (mut elements, mut values) = (Vec::new(), Vec::with_capacity(32));
        for (index, vertex) in vertices.iter().enumerate() {
            visit(scene, vertex, |name, _, _, own| {
                if index == 0 {
                    elements.push((name, values.len()..values.len() + own.len()));
                }
                values.extend(own);
            });
        }
        Self { kind, elements, values }
    }

    /// Each vertex's values.
    pub fn vertices(&self) -> impl ExactSizeIterator<Item = &[Value]> {
        self.values.chunks(self.stride() as usize / 4)
    }

    /// The size of a vertex in bytes.
    pub fn stride(&self) -> u32 {
        self.elements.iter().map(|(_, values)| 4 * values.len() as u32).sum()
    }
}

/// Passes each element of a vertex in order: its name, usage, usage index and values.
///
/// The order is an FVF's, and texture coordinates are numbered without gaps, as old drivers require.
fn visit(scene: &Scene, vertex: &Vertex, mut element: impl FnMut(&'static str, Constant, u8, &[Value])) {
    let Vertex { position: [x, y, z], w, normal, diffuse, specular, weight, fog_element, o_fog, o_d1 } = *vertex;
    let position = [x, y, z, w].map(Value::float);
    match scene.geometry.vertex_type {
        VertexType::Xyz => element("position", POSITION, 0, &position[..3]),
        VertexType::Xyzw => element("position", POSITION, 0, &position),
        VertexType::XyzRhw => element("position", Constant("D3DDECLUSAGE_POSITIONT", 9), 0, &position),
    }
    if let Some(weight) = weight {
        element("weight", Constant("D3DDECLUSAGE_BLENDWEIGHT", 1), 0, &[Value::float(weight)]);
    }
    if let Some(normal) = normal {
        element("normal", Constant("D3DDECLUSAGE_NORMAL", 3), 0, &normal.map(Value::float));
    }
    if let Some(diffuse) = diffuse {
        element("diffuse", COLOR, 0, &[Value::Color(diffuse)]);
    }
    if let Some(specular) = specular {
        element("specular", COLOR, 1, &[Value::Color(specular)]);
    }
    let mut next_index = 0;
    let mut texcoord = |name, values: &[Value]| {
        element(name, TEXCOORD, next_index, values);
        next_index += 1;
    };
    if scene.state.blend.texture.is_some() {
        texcoord("texcoord", &[Value::float(0.5); 2]);
    }
    if let Some(o_fog) = o_fog {
        texcoord("o_fog", &[Value::float(o_fog)]);
    }
    if let Some(o_d1) = o_d1 {
        texcoord("o_d1", &o_d1.map(Value::float));
    }
    if let Some(fog) = fog_element {
        element("fog", FOG, 0, &[Value::float(fog)]);
    }
}

/// A flexible vertex format, with the size of a vertex in bytes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fvf(pub Constant, pub u32);

impl Fvf {
    /// What `ProcessVertices` writes, by the rules in Microsoft's "Fixed Function Vertex Processing".
    pub(crate) fn of_processed(scene: &Scene) -> Self {
        // A diffuse colour that is neither lit nor copied would be set to 0. Left out, it is white.
        let has_diffuse = scene.state.lighting.enable || scene.geometry.vertices[0].diffuse.is_some();
        let (name, flags, size) = match (has_diffuse, scene.state.blend.texture.is_some()) {
            (false, false) => ("D3DFVF_XYZRHW | D3DFVF_SPECULAR", 0x84, 20),
            (true, false) => ("D3DFVF_XYZRHW | D3DFVF_DIFFUSE | D3DFVF_SPECULAR", 0xc4, 24),
            (false, true) => ("D3DFVF_XYZRHW | D3DFVF_SPECULAR | D3DFVF_TEX1", 0x184, 28),
            (true, true) => ("D3DFVF_XYZRHW | D3DFVF_DIFFUSE | D3DFVF_SPECULAR | D3DFVF_TEX1", 0x1c4, 32),
        };
        Self(Constant(name, flags), size)
    }
}
