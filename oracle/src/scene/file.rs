//! A scene as files and the protocol have it: one flat object. Captures hold digests of this text, so the order of the
//! fields is part of the format.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::file_form::{self, is_default};
use super::*;
use crate::TargetFormat;

#[serde_with::apply(Option => #[serde(skip_serializing_if = "Option::is_none")], Matrix => #[serde(with = "file_form", skip_serializing_if = "is_identity")])]
#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a scene")]
struct FlatScene {
    target: TargetFormat,
    viewport: Rect,
    samples: Option<Rect>,
    /// A file tells it by the number of vertices.
    #[serde(skip)]
    topology: Topology,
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
    set_by: StateRoute,
}

/// Converts both ways. Each shape is a pattern in one direction and a value in the other, and has to name every field.
macro_rules! convert {
    ($flat:tt <=> $parts:tt) => {
        impl From<Scene> for FlatScene {
            fn from(Scene $parts: Scene) -> Self {
                Self $flat
            }
        }

        impl From<FlatScene> for Scene {
            fn from(FlatScene $flat: FlatScene) -> Self {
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
        second_target, process_vertices, set_by,
    } <=> {
        state: State {
            target, second_target, viewport, fog, lighting,
            transforms: Transforms { world, second_world, view, projection, projection_never_set },
            raster: RasterState { flat_shading, z_enable, depth_bias, clipping, point_sprite },
            blend: BlendState { texture, specular_enable, alpha_blend, srgb_write },
        },
        programs: Programs { vertex_shader, process_vertices, pixel_shader, show_specular_alpha, o_depth },
        geometry: Geometry { topology, vertex_type, vertices },
        route: Route { set_by },
        samples,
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
        let flat = FlatScene::deserialize(deserializer)?;
        Ok(FlatScene { topology: Topology::of_one_primitive(flat.vertices.len()), ..flat }.into())
    }
}

fn is_identity(matrix: &Matrix) -> bool {
    *matrix == IDENTITY
}
