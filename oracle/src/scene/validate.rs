//! The combinations of state that a scene may not have, because Direct3D forbids them or the oracle doesn't model them.

use super::{MAX_TARGET_SIZE, PixelShader, Scene, Vertex, VertexShader, VertexType};
use crate::TargetFormat;

/// The most lights that a scene may enable.
const MAX_LIGHTS: usize = 32;

/// Why a scene can't be drawn or judged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SceneError(&'static str);

fn elements(vertex: &Vertex) -> [bool; 7] {
    [
        vertex.normal.is_some(),
        vertex.diffuse.is_some(),
        vertex.specular.is_some(),
        vertex.weight.is_some(),
        vertex.fog_element.is_some(),
        vertex.o_fog.is_some(),
        vertex.o_d1.is_some(),
    ]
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
        let viewport = self.viewport;
        require(viewport.right().max(viewport.bottom()) <= MAX_TARGET_SIZE, "the viewport must fit in 1024 x 1024")?;
        let samples = self.sample_area();
        let starts_inside = samples.x >= viewport.x && samples.y >= viewport.y;
        let ends_inside = samples.right() <= viewport.right() && samples.bottom() <= viewport.bottom();
        require(starts_inside && ends_inside, "the samples must lie inside the viewport")?;
        require(samples.area() != 0, "the samples must hold at least one pixel")
    }

    fn validate_vertices(&self) -> Result<(), SceneError> {
        require((1..=3).contains(&self.vertices.len()), "a scene has 1, 2 or 3 vertices")?;
        let first = &self.vertices[0];
        let alike = self.vertices.iter().all(|vertex| elements(vertex) == elements(first));
        require(alike, "all vertices must have the same elements")?;
        let uses_w = self.vertices.iter().any(|vertex| vertex.w != 1.0);
        require(!uses_w || self.vertex_type != VertexType::Xyz, "a vertex with w needs vertex_type xyzw or xyzrhw")?;
        let has_outputs = first.o_fog.is_some() || first.o_d1.is_some();
        require(!has_outputs || self.vertex_shader.is_some(), "o_fog and o_d1 need a vertex_shader")?;
        require(first.weight.is_some() == self.second_world.is_some(), "weight and second_world go together")?;
        let fixed_function = self.vertex_shader.is_none() && self.vertex_type == VertexType::Xyz;
        require(
            fixed_function || (self.second_world.is_none() && !self.process_vertices),
            "second_world and process_vertices need xyz vertices and no vertex_shader",
        )?;
        require(
            !self.projection_never_set || self.projection == super::IDENTITY,
            "projection_never_set allows no projection",
        )?;
        require(self.lighting.lights.len() <= MAX_LIGHTS, "a scene has at most 32 lights")
    }

    fn validate_pixel_stage(&self) -> Result<(), SceneError> {
        let runs_vs_3_0 = self.vertex_shader == Some(VertexShader::Vs30) && self.vertex_type != VertexType::XyzRhw;
        require(
            runs_vs_3_0 == (self.pixel_shader == Some(PixelShader::Ps30)),
            "vs_3_0 and ps_3_0 go together, and not with xyzrhw vertices",
        )?;
        require(
            self.pixel_shader.is_none() || !self.specular_enable,
            "specular_enable needs the fixed-function pixel stage: remove pixel_shader",
        )?;
        require(
            self.pixel_shader >= Some(PixelShader::Ps20) || (self.o_depth.is_none() && !self.second_target),
            "o_depth and second_target need ps_2_0 or ps_3_0",
        )?;
        require(
            self.pixel_shader == Some(PixelShader::Ps20) || !self.show_specular_alpha,
            "show_specular_alpha needs ps_2_0",
        )?;
        require(
            !self.srgb_write || (self.target == TargetFormat::A8R8G8B8 && self.alpha_blend.is_none()),
            "srgb_write needs an A8R8G8B8 target and no alpha_blend",
        )
    }
}
