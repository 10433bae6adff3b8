//! The combinations of state that a scene may not have, because Direct3D forbids them or the oracle doesn't model them.

use super::{IDENTITY, PixelShader, Programs, Scene, Topology, Vertex, VertexShader, VertexType};
use crate::TargetFormat;

/// The largest width and height of a target.
pub const MAX_TARGET_SIZE: u32 = 1024;
/// The most lights that a scene may enable.
const MAX_LIGHTS: usize = 32;

/// Why a scene can't be drawn or judged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SceneError(&'static str);

fn elements(vertex: &Vertex) -> [bool; 7] {
    let Vertex { position: _, w: _, normal, diffuse, specular, weight, fog_element, o_fog, o_d1 } = vertex;
    let [diffuse, specular] = [diffuse, specular].map(Option::is_some);
    [normal.is_some(), diffuse, specular, weight.is_some(), fog_element.is_some(), o_fog.is_some(), o_d1.is_some()]
}

pub(crate) fn require(holds: bool, message: &'static str) -> Result<(), SceneError> {
    if holds { Ok(()) } else { Err(SceneError(message)) }
}

impl Scene {
    /// Checks that a backend can draw the scene.
    pub fn validate(&self) -> Result<(), SceneError> {
        self.validate_place()?;
        self.validate_vertices()?;
        self.validate_pixel_stage()
    }

    fn validate_place(&self) -> Result<(), SceneError> {
        let viewport = self.state.viewport;
        require(viewport.right().max(viewport.bottom()) <= MAX_TARGET_SIZE, "the viewport must fit in 1024 x 1024")?;
        let samples = self.sample_area();
        let starts_inside = samples.x >= viewport.x && samples.y >= viewport.y;
        let ends_inside = samples.right() <= viewport.right() && samples.bottom() <= viewport.bottom();
        require(starts_inside && ends_inside, "the samples must lie inside the viewport")?;
        require(samples.area() != 0, "the samples must hold at least one pixel")
    }

    fn validate_vertices(&self) -> Result<(), SceneError> {
        let (vertices, transforms) = (&self.geometry.vertices, &self.state.transforms);
        let (is_xyz, has_shader) =
            (self.geometry.vertex_type == VertexType::Xyz, self.programs.vertex_shader.is_some());
        require((1..=3).contains(&vertices.len()), "a scene has 1, 2 or 3 vertices")?;
        let is_one_primitive = self.geometry.topology == Topology::of_one_primitive(vertices.len());
        require(is_one_primitive, "the vertices must make one primitive of the topology")?;
        let first = &vertices[0];
        let alike = vertices.iter().all(|vertex| elements(vertex) == elements(first));
        require(alike, "all vertices must have the same elements")?;
        let uses_w = vertices.iter().any(|vertex| vertex.w != 1.0);
        require(!uses_w || !is_xyz, "a vertex with w needs vertex_type xyzw or xyzrhw")?;
        require((first.o_fog.is_none() && first.o_d1.is_none()) || has_shader, "o_fog and o_d1 need a vertex_shader")?;
        require(first.weight.is_some() == transforms.second_world.is_some(), "weight and second_world go together")?;
        require(
            (is_xyz && !has_shader) || (transforms.second_world.is_none() && !self.programs.process_vertices),
            "second_world and process_vertices need xyz vertices and no vertex_shader",
        )?;
        let has_projection = transforms.projection != IDENTITY;
        require(!(transforms.projection_never_set && has_projection), "projection_never_set allows no projection")?;
        require(self.state.lighting.lights.len() <= MAX_LIGHTS, "a scene has at most 32 lights")
    }

    fn validate_pixel_stage(&self) -> Result<(), SceneError> {
        let Programs { vertex_shader, process_vertices: _, pixel_shader, show_specular_alpha, o_depth } = self.programs;
        let (state, blend) = (&self.state, self.state.blend);
        let runs_vs_3_0 = vertex_shader == Some(VertexShader::Vs30) && self.geometry.vertex_type != VertexType::XyzRhw;
        require(
            runs_vs_3_0 == (pixel_shader == Some(PixelShader::Ps30)),
            "vs_3_0 and ps_3_0 go together, and not with xyzrhw vertices",
        )?;
        require(
            pixel_shader.is_none() || !blend.specular_enable,
            "specular_enable needs the fixed-function pixel stage: remove pixel_shader",
        )?;
        require(
            pixel_shader >= Some(PixelShader::Ps20) || (o_depth.is_none() && !state.second_target),
            "o_depth and second_target need ps_2_0 or ps_3_0",
        )?;
        require(pixel_shader == Some(PixelShader::Ps20) || !show_specular_alpha, "show_specular_alpha needs ps_2_0")?;
        require(
            !blend.srgb_write || (state.target == TargetFormat::A8R8G8B8 && blend.alpha_blend.is_none()),
            "srgb_write needs an A8R8G8B8 target and no alpha_blend",
        )
    }
}
