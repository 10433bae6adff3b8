//! A scene as files and the protocol have it: one flat object. Captures hold digests of this text, so the order of the
//! fields is part of the format.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::*;
use crate::file_form::{self, is_default};
use crate::shader::{Model, Program};
use crate::{Member, TargetFormat};

#[serde_with::apply(Option => #[serde(skip_serializing_if = "Option::is_none")], Matrix => #[serde(with = "file_form", skip_serializing_if = "is_identity")])]
#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a scene")]
struct FlatScene {
    target: TargetFormat,
    viewport: Rect,
    samples: Option<Rect>,
    topology: Option<Topology>,
    vertex_type: VertexType,
    vertices: Vec<Vertex>,
    world: Matrix,
    #[serde(with = "file_form")]
    second_world: Option<Matrix>,
    view: Matrix,
    projection: Matrix,
    #[serde(skip_serializing_if = "is_default")]
    projection_never_set: bool,
    fog: FogState,
    #[serde(skip_serializing_if = "is_default")]
    lighting: Lighting,
    #[serde(skip_serializing_if = "is_default")]
    specular_enable: bool,
    #[serde(skip_serializing_if = "is_default")]
    flat_shading: bool,
    z_enable: bool,
    #[serde(with = "file_form", skip_serializing_if = "is_default")]
    depth_bias: f32,
    clipping: bool,
    vertex_shader: Option<VertexShader>,
    pixel_shader: Option<PixelShader>,
    #[serde(skip_serializing_if = "is_default")]
    show_specular_alpha: bool,
    #[serde(with = "file_form")]
    o_depth: Option<f32>,
    texture: Option<Argb>,
    alpha_blend: Option<AlphaBlend>,
    #[serde(skip_serializing_if = "is_default")]
    srgb_write: bool,
    #[serde(skip_serializing_if = "is_default")]
    point_sprite: bool,
    #[serde(skip_serializing_if = "is_default")]
    second_target: bool,
    #[serde(skip_serializing_if = "is_default")]
    process_vertices: bool,
    #[serde(skip_serializing_if = "is_default")]
    set_by: SetBy,
    #[serde(skip_serializing_if = "is_default")]
    indices: Vec<u16>,
    #[serde(with = "file_form", skip_serializing_if = "Vec::is_empty")]
    more_worlds: Vec<Matrix>,
    #[serde(with = "file_form")]
    tween_factor: Option<f32>,
    #[serde(skip_serializing_if = "is_default")]
    fill_mode: FillMode,
    #[serde(with = "file_form", skip_serializing_if = "is_full")]
    depth_range: [f32; 2],
    #[serde(skip_serializing_if = "is_default")]
    software_processing: bool,
    #[serde(skip_serializing_if = "is_default")]
    route: Vec<Path>,
    vertex_program: Option<Program>,
    pixel_program: Option<Program>,
}

/// Two paths have a key of their own, which every backend knows.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum SetBy {
    #[default]
    Calls,
    RecordedBlock,
    CapturedBlock,
}

const SET_BY: [(SetBy, Path); 2] =
    [(SetBy::RecordedBlock, Path::RecordedBlock), (SetBy::CapturedBlock, Path::CapturedBlock)];

impl Serialize for Path {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name)
    }
}

impl<'de> Deserialize<'de> for Path {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        let path = Self::ALL.iter().copied().find(|path| path.name == name);
        path.ok_or_else(|| D::Error::custom(format!("{name:?} is no path: `fogcheck list --paths` shows them")))
    }
}

/// Converts both ways. Each shape is a pattern in one direction and a value in the other, and has to name every field.
/// The statements after it turn its fields into those of the other shape.
macro_rules! convert {
    ($flat:tt then { $($gather:tt)* } <=> $parts:tt then { $($flatten:tt)* }) => {
        impl From<Scene> for FlatScene {
            fn from(Scene $parts: Scene) -> Self {
                $($flatten)*
                Self $flat
            }
        }

        impl From<FlatScene> for Scene {
            fn from(FlatScene $flat: FlatScene) -> Self {
                $($gather)*
                Self $parts
            }
        }
    };
}

convert! {
    {
        target, viewport, samples, topology, vertex_type, vertices, world, second_world, view, projection,
        projection_never_set, fog, lighting, specular_enable, flat_shading, z_enable, depth_bias, clipping,
        vertex_shader, pixel_shader, show_specular_alpha, o_depth, texture, alpha_blend, srgb_write, point_sprite,
        second_target, process_vertices, set_by, indices, more_worlds, tween_factor, fill_mode, depth_range,
        software_processing, route, vertex_program, pixel_program,
    } then {
        let (mut vertex_shader, mut pixel_shader) = (vertex_shader, pixel_shader);
        for program in vertex_program.iter().chain(&pixel_program) {
            match program.code.model() {
                Model::Vertex(model) => _ = vertex_shader.get_or_insert(model),
                Model::Pixel(model) => _ = pixel_shader.get_or_insert(model),
            }
        }
        let topology = topology.unwrap_or(Topology::usual(vertices.len()));
        let block = SET_BY.into_iter().find(|&(key, _)| key == set_by);
        let route = route.into_iter().chain(block.map(|(_, path)| path)).collect();
    } <=> {
        state: State {
            target, second_target, viewport, fog, lighting,
            transforms: Transforms { world, second_world, more_worlds, tween_factor, view, projection, projection_never_set },
            raster: RasterState { flat_shading, z_enable, depth_bias, clipping, point_sprite, fill_mode, depth_range },
            blend: BlendState { texture, specular_enable, alpha_blend, srgb_write },
        },
        programs: Programs {
            vertex_shader, vertex_program, process_vertices, software_processing, pixel_shader, pixel_program,
            show_specular_alpha, o_depth,
        },
        geometry: Geometry { topology, vertex_type, vertices, indices },
        route,
        samples,
    } then {
        let topology = Some(topology).filter(|&it| it != Topology::usual(vertices.len()));
        let block = SET_BY.into_iter().find(|&(_, path)| route.has(path));
        let set_by = block.map_or(SetBy::Calls, |(key, _)| key);
        let route = route.iter().filter(|&path| block.is_none_or(|(_, keyed)| keyed != path)).collect();
    }
}

impl Default for FlatScene {
    fn default() -> Self {
        Scene::default().into()
    }
}

impl Serialize for Scene {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        FlatScene::from(self.clone()).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Scene {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        FlatScene::deserialize(deserializer).map(Self::from)
    }
}

fn is_identity(matrix: &Matrix) -> bool {
    *matrix == IDENTITY
}

fn is_full(range: &[f32; 2]) -> bool {
    *range == FULL_DEPTH
}
