//! Vertex declarations, and the vertices that go with them.

use std::ops::Range;

use fogcheck_oracle::Scene;
use fogcheck_oracle::scene::{Geometry, Group, MISSING_INPUT, Path, Route, Topology, Vertex, VertexType};
use fogcheck_oracle::shader::{Semantic, Usage};

use crate::{Constant, Value};

/// `D3DDECLUSAGE`, in the order of [`Usage`].
#[rustfmt::skip]
const USAGES: [&str; 14] = [
    "D3DDECLUSAGE_POSITION", "D3DDECLUSAGE_BLENDWEIGHT", "D3DDECLUSAGE_BLENDINDICES", "D3DDECLUSAGE_NORMAL",
    "D3DDECLUSAGE_PSIZE", "D3DDECLUSAGE_TEXCOORD", "D3DDECLUSAGE_TANGENT", "D3DDECLUSAGE_BINORMAL",
    "D3DDECLUSAGE_TESSFACTOR", "D3DDECLUSAGE_POSITIONT", "D3DDECLUSAGE_COLOR", "D3DDECLUSAGE_FOG",
    "D3DDECLUSAGE_DEPTH", "D3DDECLUSAGE_SAMPLE",
];

/// How many a large buffer has.
const EMPTY_TRIANGLES: usize = 1500;

/// The types of 1 to 4 floats.
const FLOATS: [Constant; 4] = [
    Constant("D3DDECLTYPE_FLOAT1", 0),
    Constant("D3DDECLTYPE_FLOAT2", 1),
    Constant("D3DDECLTYPE_FLOAT3", 2),
    Constant("D3DDECLTYPE_FLOAT4", 3),
];

/// A `D3DVERTEXELEMENT9`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Element {
    pub stream: u32,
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
        let (mut elements, mut end) = (Vec::new(), (0, 0));
        for item in items(scene, &scene.geometry.vertices.first().copied().unwrap_or_default()) {
            let (stream, offset) = (item.stream, if item.stream == end.0 { end.1 } else { 0 });
            let kind = match item.values() {
                [Value::Color(_)] => Constant("D3DDECLTYPE_D3DCOLOR", 4),
                [Value::Number(_)] => Constant("D3DDECLTYPE_UBYTE4", 5),
                floats => FLOATS[floats.len() - 1],
            };
            if let Some(Semantic { usage, index }) = item.semantic {
                let usage = Constant(USAGES[usage as usize], usage as u32);
                elements.push(Element { stream, offset, kind, usage, usage_index: index });
            }
            end = (stream, offset + 4 * item.count as u32);
        }
        Self(elements)
    }

    /// As it lies in memory, with `D3DDECL_END()`.
    pub fn words(&self) -> Vec<u32> {
        let words = |it: &Element| {
            [it.stream | it.offset << 16, it.kind.1 | it.usage.1 << 16 | u32::from(it.usage_index) << 24]
        };
        self.0.iter().flat_map(words).chain([0xff, 17]).collect()
    }
}

/// The vertices of one stream.
#[derive(Clone, Debug, PartialEq)]
pub struct Stream {
    pub number: u32,
    /// A vertex's members in order: their names, and which of its values they hold.
    pub members: Vec<(&'static str, Range<usize>)>,
    /// One vertex after another. An allocation for each would cost more under Wine than the draw.
    values: Vec<Value>,
}

impl Stream {
    /// Each vertex's values.
    pub fn vertices(&self) -> impl ExactSizeIterator<Item = &[Value]> {
        self.values.chunks(self.stride() as usize / 4)
    }

    /// The size of a vertex in bytes.
    pub fn stride(&self) -> u32 {
        self.members.last().map_or(0, |(_, values)| 4 * values.end as u32)
    }

    /// Puts `count` vertices of zeros in front.
    pub(crate) fn pad(&mut self, count: u32) {
        let zero = |value: &Value| if let Value::Float(_) = value { Value::float(0.0) } else { Value::Number(0) };
        let zeros: Vec<_> = self.vertices().take(1).flatten().map(zero).collect();
        self.values.splice(..0, zeros.repeat(count as usize));
    }
}

/// One draw call's geometry, and the route that it takes.
#[derive(Clone, Debug, PartialEq)]
pub struct Draw {
    /// The `D3DPRIMITIVETYPE`.
    pub kind: Constant,
    pub primitives: u32,
    pub streams: Vec<Stream>,
    /// Empty if the draw is not indexed.
    pub indices: Vec<u32>,
    pub route: Route,
    pub is_in_software: bool,
}

impl Draw {
    pub(crate) fn of(scene: &Scene) -> Self {
        let geometry @ Geometry { topology, vertex_type: _, vertices, indices } = &scene.geometry;
        let kind = match topology {
            Topology::PointList => Constant("D3DPT_POINTLIST", 1),
            Topology::LineList => Constant("D3DPT_LINELIST", 2),
            Topology::LineStrip => Constant("D3DPT_LINESTRIP", 3),
            Topology::TriangleList => Constant("D3DPT_TRIANGLELIST", 4),
            Topology::TriangleStrip => Constant("D3DPT_TRIANGLESTRIP", 5),
            Topology::TriangleFan => Constant("D3DPT_TRIANGLEFAN", 6),
        };
        let (route, count) = (scene.route, vertices.len() as u32);
        let (mut stored, mut indices): (Vec<_>, Vec<_>) =
            if route.has(Path::VertexBuffer) || scene.programs.process_vertices {
                (geometry.order(), Vec::new())
            } else if indices.is_empty() && route.iter().any(Path::uses_indices) {
                // Backwards, so that the indices matter.
                ((0..vertices.len()).rev().collect(), (0..count).rev().collect())
            } else {
                ((0..vertices.len()).collect(), indices.iter().map(|&index| index.into()).collect())
            };
        let empty = if route.has(Path::LargeBuffer) { EMPTY_TRIANGLES } else { 0 };
        if indices.is_empty() {
            stored.splice(..0, vec![0; 3 * empty]);
        } else {
            indices.splice(..0, vec![0; 3 * empty]);
        }
        let mut streams: Vec<Stream> = Vec::new();
        for (position, &index) in stored.iter().enumerate() {
            for item in items(scene, &vertices[index]) {
                if streams.iter().all(|stream| stream.number != item.stream) {
                    streams.push(Stream { number: item.stream, members: Vec::new(), values: Vec::with_capacity(32) });
                }
                let stream = streams.iter_mut().find(|stream| stream.number == item.stream).expect("it was just added");
                if position == 0 {
                    stream.members.push((item.name, stream.values.len()..stream.values.len() + item.count));
                }
                stream.values.extend(item.values());
            }
        }
        let primitives = (empty + geometry.primitive_count()) as u32;
        Self { kind, primitives, streams, indices, route, is_in_software: scene.programs.software_processing }
    }
}

/// One element of one vertex, or a gap.
#[derive(Clone, Copy)]
struct Item {
    /// A C identifier, or empty for one that is made up.
    name: &'static str,
    stream: u32,
    semantic: Option<Semantic>,
    values: [Value; 4],
    count: usize,
}

impl Item {
    fn new(name: &'static str, usage: Usage, index: u8, given: &[Value]) -> Self {
        let values = std::array::from_fn(|i| given[i.min(given.len() - 1)]);
        Self { name, stream: 0, semantic: Some(Semantic { usage, index }), values, count: given.len() }
    }

    fn values(&self) -> &[Value] {
        &self.values[..self.count]
    }

    fn has_usage(&self, usages: &[Usage]) -> bool {
        self.semantic.is_some_and(|it| usages.contains(&it.usage))
    }
}

/// A vertex's elements as its route arranges them, by stream and then by offset.
fn items(scene: &Scene, vertex: &Vertex) -> Vec<Item> {
    let mut items = in_usual_order(scene, vertex);
    let spare = |name, usage, index| Item::new(name, usage, index, &[Value::float(0.75); 3]);
    match scene.route.of_group(Group::Layout) {
        Some(Path::Streams) => (0..).zip(&mut items).for_each(|(stream, item)| item.stream = stream),
        Some(Path::SparseStreams) => {
            (0..).zip(&mut items).for_each(|(i, item)| item.stream = if i == 0 { 3 } else { 7 })
        }
        Some(Path::Shuffled) => {
            let gap = Item { semantic: None, ..spare("", Usage::Tangent, 0) };
            items = items.into_iter().rev().flat_map(|item| [item, gap]).collect();
        }
        Some(Path::SpareElements) => {
            items.extend([spare("spare_texcoord", Usage::TexCoord, 7), spare("spare", Usage::Tangent, 7)])
        }
        Some(Path::WideFvf) => {
            let sets = items.iter().filter(|item| item.has_usage(&[Usage::TexCoord])).count() as u8;
            let place = items.partition_point(|item| !item.has_usage(&[Usage::Color, Usage::TexCoord]));
            items.insert(place, Item::new("size", Usage::PSize, 0, &[Value::float(1.0)]));
            items.extend([sets, sets + 1].map(|set| Item::new("", Usage::TexCoord, set, &[Value::float(0.75); 2])));
        }
        Some(Path::FloatColors) => {
            for item in &mut items {
                if let [Value::Color(color)] = *item.values() {
                    (item.values, item.count) = (color.rgba().map(|byte| Value::float(f32::from(byte) / 255.0)), 4);
                }
            }
        }
        Some(Path::IdleWeights)
            if items.iter().all(|item| !item.has_usage(&[Usage::BlendWeight, Usage::BlendIndices])) =>
        {
            let weights = Item::new("weights", Usage::BlendWeight, 0, &[Value::float(0.25); 2]);
            items.splice(1..1, [weights, Item::new("indices", Usage::BlendIndices, 0, &[0x0001_0203.into()])]);
        }
        Some(Path::LongNormals) => {
            items.iter_mut().filter(|item| item.has_usage(&[Usage::Normal])).for_each(|item| item.count = 4);
        }
        Some(Path::Instanced) => items.push(Item { stream: 1, ..spare("instance", Usage::Tangent, 7) }),
        _ => {}
    }
    items
}

/// The order is an FVF's, and texture coordinates are numbered without gaps, as old drivers require.
fn in_usual_order(scene: &Scene, vertex: &Vertex) -> Vec<Item> {
    #[rustfmt::skip]
    let Vertex { position: [x, y, z], w, normal, diffuse, specular, weight: _, second_weight: _, third_weight: _,
        indices, second_position, second_normal, texcoord, fog_element, o_fog, o_d1 } = *vertex;
    let floats = |name, usage, index, given: &[f32]| Item {
        count: given.len(),
        ..Item::new(name, usage, index, &[0, 1, 2, 3].map(|i| Value::float(given[i % given.len()])))
    };
    let mut items = Vec::with_capacity(8);
    items.push(match scene.geometry.vertex_type {
        VertexType::Xyz => floats("position", Usage::Position, 0, &[x, y, z]),
        VertexType::Xyzw => floats("position", Usage::Position, 0, &[x, y, z, w]),
        VertexType::XyzRhw => floats("position", Usage::PositionT, 0, &[x, y, z, w]),
    });
    items.extend(vertex.weight.map(|_| floats("weights", Usage::BlendWeight, 0, &Vec::from_iter(vertex.weights()))));
    items
        .extend(indices.map(|bytes| Item::new("indices", Usage::BlendIndices, 0, &[u32::from_le_bytes(bytes).into()])));
    items.extend(normal.map(|normal| floats("normal", Usage::Normal, 0, &normal)));
    items.extend(diffuse.map(|color| Item::new("diffuse", Usage::Color, 0, &[color.into()])));
    items.extend(specular.map(|color| Item::new("specular", Usage::Color, 1, &[color.into()])));
    let program = scene.programs.vertex_program.as_ref();
    let is_textured = scene.state.blend.texture.is_some() && program.is_none();
    let texcoords = [
        ("texcoord", if is_textured { &[0.5; 2] } else { texcoord.as_slice().as_flattened() }),
        ("o_fog", o_fog.as_slice()),
        ("o_d1", o_d1.as_slice().as_flattened()),
    ];
    for (index, (name, values)) in (0..).zip(texcoords.into_iter().filter(|(_, values)| !values.is_empty())) {
        items.push(floats(name, Usage::TexCoord, index, values));
    }
    items.extend(second_position.map(|position| floats("second_position", Usage::Position, 1, &position)));
    items.extend(second_normal.map(|normal| floats("second_normal", Usage::Normal, 1, &normal)));
    items.extend(fog_element.map(|fog| floats("fog", Usage::Fog, 0, &[fog])));
    // Direct3D fails a draw whose shader has an input that the declaration lacks.
    for input in program.iter().flat_map(|program| program.code.inputs()) {
        if items.iter().all(|item| item.semantic != Some(input)) {
            items.push(floats("", input.usage, input.index, &MISSING_INPUT));
        }
    }
    items
}
