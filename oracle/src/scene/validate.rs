//! The combinations of state that a scene may not have, because Direct3D forbids them or the oracle doesn't model them.

use super::{FillMode, IDENTITY, Path, PixelShader, Programs, Scene, Shape, Vertex, VertexShader, VertexType};
use crate::TargetFormat;
use crate::shader::{ConstantError, Model, Semantic};

/// The largest width and height of a target.
pub const MAX_TARGET_SIZE: u32 = 4096;
/// The most samples in a scene.
const MAX_SAMPLES: usize = 1 << 20;
/// The most vertices in a scene, and the most indices.
const MAX_VERTICES: usize = 256;
const MAX_INDICES: usize = 1024;
/// Each sample is held against each primitive, so this limits their product.
const MAX_SAMPLES_TIMES_PRIMITIVES: usize = 1 << 22;
/// The most samples under a pixel program, which runs for each.
const MAX_PROGRAM_SAMPLES: usize = 1 << 14;
/// The most lights that a scene may enable.
const MAX_LIGHTS: usize = 32;

/// Why a scene can't be drawn or judged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(transparent)]
pub struct SceneError(Problem);

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
enum Problem {
    #[error("{0}")]
    Broken(&'static str),
    #[error("the path {} needs {need}", path.name)]
    Obstacle { path: Path, need: &'static str },
    #[error("{0}, which is among the constants")]
    Constant(ConstantError),
    #[error("the pixel_program declares {0}, which in model 3 a vertex_program must write")]
    Unlinked(Semantic),
}

fn elements(vertex: &Vertex) -> [bool; 13] {
    #[rustfmt::skip]
    let Vertex { position: _, w: _, normal, diffuse, specular, weight, second_weight, third_weight, indices,
        second_position, second_normal, texcoord, fog_element, o_fog, o_d1 } = vertex;
    let [a, b, c] = [normal, second_position, second_normal].map(Option::is_some);
    let [d, e, f, g, h] = [weight, second_weight, third_weight, fog_element, o_fog].map(Option::is_some);
    [
        a,
        b,
        c,
        d,
        e,
        f,
        g,
        h,
        diffuse.is_some(),
        specular.is_some(),
        indices.is_some(),
        texcoord.is_some(),
        o_d1.is_some(),
    ]
}

pub(crate) fn require(holds: bool, message: &'static str) -> Result<(), SceneError> {
    if holds { Ok(()) } else { Err(SceneError(Problem::Broken(message))) }
}

impl Scene {
    /// Checks that a backend can draw the scene.
    pub fn validate(&self) -> Result<(), SceneError> {
        self.validate_place()?;
        self.validate_primitives()?;
        self.validate_vertices()?;
        self.validate_programs()?;
        self.validate_blending()?;
        self.validate_pixel_stage()?;
        let obstacle =
            self.route.iter().find_map(|path| Some(SceneError(Problem::Obstacle { path, need: path.obstacle(self)? })));
        obstacle.map_or(Ok(()), Err)
    }

    fn validate_place(&self) -> Result<(), SceneError> {
        let viewport = self.state.viewport;
        require(viewport.right().max(viewport.bottom()) <= MAX_TARGET_SIZE, "the viewport must fit in 4096 x 4096")?;
        let samples = self.sample_area();
        let starts_inside = samples.x >= viewport.x && samples.y >= viewport.y;
        let ends_inside = samples.right() <= viewport.right() && samples.bottom() <= viewport.bottom();
        require(starts_inside && ends_inside, "the samples must lie inside the viewport")?;
        require(samples.area() != 0, "the samples must hold at least one pixel")?;
        require(samples.area() <= MAX_SAMPLES, "a scene has at most 1,048,576 samples")?;
        let [near, far] = self.state.raster.depth_range;
        require(0.0 <= near && near < far && far <= 1.0, "depth_range must rise, within 0 to 1")
    }

    fn validate_primitives(&self) -> Result<(), SceneError> {
        let (geometry, raster) = (&self.geometry, self.state.raster);
        require((1..=MAX_VERTICES).contains(&geometry.vertices.len()), "a scene has 1 to 256 vertices")?;
        require(geometry.indices.len() <= MAX_INDICES, "a scene has at most 1,024 indices")?;
        let is_vertex = |&index: &u16| usize::from(index) < geometry.vertices.len();
        require(geometry.indices.iter().all(is_vertex), "each index must be that of a vertex, counted from 0")?;
        let (count, (first, each_further)) = (geometry.primitive_count(), geometry.topology.vertex_counts());
        let is_whole = count > 0 && geometry.order().len() == first + (count - 1) * each_further;
        require(is_whole, "the vertices must make whole primitives of the topology")?;
        let work = count * self.sample_area().area();
        require(work <= MAX_SAMPLES_TIMES_PRIMITIVES, "samples times primitives must be at most 4,194,304")?;
        let is_solid = raster.fill_mode == FillMode::Solid;
        require(is_solid || geometry.topology.shape() == Shape::Triangle, "fill_mode needs triangles")?;
        require(is_solid || !raster.flat_shading, "what flat_shading does with a fill_mode is not known")?;
        let has_indexed_points = geometry.topology.shape() == Shape::Point && !geometry.indices.is_empty();
        require(!has_indexed_points, "Direct3D has no indexed draw of points")
    }

    fn validate_blending(&self) -> Result<(), SceneError> {
        let (vertices, transforms) = (&self.geometry.vertices, &self.state.transforms);
        let (first, weights, worlds) = (&vertices[0], vertices[0].weights().count(), transforms.worlds().count());
        let is_in_order = (first.weight.is_some() || weights == 0) && (first.second_weight.is_some() || weights < 2);
        require(is_in_order, "second_weight needs weight, and third_weight needs second_weight")?;
        require(transforms.second_world.is_some() || worlds == 1, "more_worlds needs second_world")?;
        require(worlds <= 4, "a scene has at most four world matrices")?;
        if self.programs.vertex_program.is_some() {
            let is_fixed = worlds > 1 || transforms.tween_factor.is_some() || self.programs.process_vertices;
            return require(!is_fixed, "second_world, tween_factor and process_vertices need no vertex_program");
        }
        if first.indices.is_none() {
            require(weights + 1 == worlds, "weight and second_world go together, and each further weight and matrix")?;
        }
        let mut indices = vertices.iter().flat_map(|vertex| vertex.indices).flatten();
        require(indices.all(|index| usize::from(index) < worlds), "a vertex's indices must name world matrices")?;
        let (is_tweened, is_blended) = (transforms.tween_factor.is_some(), worlds > 1 || first.indices.is_some());
        require(is_tweened == first.second_position.is_some(), "tween_factor and second_position go together")?;
        let needs_normal = is_tweened && first.normal.is_some();
        require(needs_normal == first.second_normal.is_some(), "a tweened vertex has both normals, or neither")?;
        require(!(is_tweened && is_blended), "vertices are tweened or blended, not both")?;
        let is_fixed = self.geometry.vertex_type == VertexType::Xyz && self.programs.vertex_shader.is_none();
        require(
            is_fixed || !(is_tweened || is_blended || self.programs.process_vertices),
            "second_world, tween_factor and process_vertices need xyz vertices and no vertex_shader",
        )
    }

    fn validate_vertices(&self) -> Result<(), SceneError> {
        let (vertices, transforms) = (&self.geometry.vertices, &self.state.transforms);
        let (is_xyz, has_shader) =
            (self.geometry.vertex_type == VertexType::Xyz, self.programs.vertex_shader.is_some());
        let first = &vertices[0];
        let alike = vertices.iter().all(|vertex| elements(vertex) == elements(first));
        require(alike, "all vertices must have the same elements")?;
        let uses_w = vertices.iter().any(|vertex| vertex.w != 1.0);
        require(!uses_w || !is_xyz, "a vertex with w needs vertex_type xyzw or xyzrhw")?;
        require((first.o_fog.is_none() && first.o_d1.is_none()) || has_shader, "o_fog and o_d1 need a vertex_shader")?;
        let has_projection = transforms.projection != IDENTITY;
        require(!(transforms.projection_never_set && has_projection), "projection_never_set allows no projection")?;
        require(self.state.lighting.lights.len() <= MAX_LIGHTS, "a scene has at most 32 lights")
    }

    fn validate_programs(&self) -> Result<(), SceneError> {
        let (programs, vertex) = (&self.programs, &self.geometry.vertices[0]);
        for program in programs.programs() {
            program.check().map_err(|error| SceneError(Problem::Constant(error)))?;
        }
        require(vertex.texcoord.is_none() || programs.vertex_program.is_some(), "texcoord needs a vertex_program")?;
        if let Some(program) = &programs.vertex_program {
            let is_of_model = programs.vertex_shader.map(Model::Vertex) == Some(program.code.model());
            require(is_of_model, "a vertex_program must be a vertex shader, of the model that vertex_shader names")?;
            require(
                self.geometry.vertex_type != VertexType::XyzRhw,
                "xyzrhw vertices would bypass the vertex_program",
            )?;
            require(vertex.o_fog.is_none() && vertex.o_d1.is_none(), "a vertex_program takes no o_fog or o_d1")?;
        }
        let Some(program) = &programs.pixel_program else { return Ok(()) };
        let is_of_model = programs.pixel_shader.map(Model::Pixel) == Some(program.code.model());
        require(is_of_model, "a pixel_program must be a pixel shader, of the model that pixel_shader names")?;
        let has_extras = programs.show_specular_alpha || programs.o_depth.is_some() || self.state.second_target;
        require(!has_extras, "show_specular_alpha, o_depth and second_target need no pixel_program")?;
        let has_texels = program.code.samplers().is_empty() || self.state.blend.texture.is_some();
        require(has_texels, "the pixel_program fetches from a texture: set texture to the colour that it gets")?;
        require(self.sample_area().area() <= MAX_PROGRAM_SAMPLES, "a pixel_program allows at most 16,384 samples")?;
        let is_written = |&input: &Semantic| match &programs.vertex_program {
            Some(of_vertices) => of_vertices.code.writes(input),
            None => input == Semantic::DIFFUSE,
        };
        match program.code.inputs().into_iter().find(|input| !is_written(input)) {
            Some(input) if programs.pixel_shader == Some(PixelShader::Ps30) => {
                Err(SceneError(Problem::Unlinked(input)))
            }
            _ => Ok(()),
        }
    }

    fn validate_pixel_stage(&self) -> Result<(), SceneError> {
        let Programs { vertex_shader, pixel_shader, show_specular_alpha, o_depth, .. } = self.programs;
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
