//! What runs on a scene's vertices and pixels in place of a plain fixed-function draw.

use crate::shader::{Model, PixelShader, Program, Semantic, VertexShader};

/// The shaders of a scene. By default there are none.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Programs {
    /// The vertex shader's model. Without a `vertex_program`, the shader copies the position and the diffuse colour,
    /// and `o_fog` and `o_d1` if the vertices have them.
    pub vertex_shader: Option<VertexShader>,
    /// The vertex shader's code and constants. [`Self::bind`] sets it with its model.
    pub vertex_program: Option<Program>,
    /// The vertices go through `ProcessVertices` into an XYZRHW, diffuse and specular buffer, which is then drawn.
    /// This is no route, as it turns colours and factors into bytes.
    pub process_vertices: bool,
    /// The device is a mixed one, with `SetSoftwareVertexProcessing` on. For the same reason this is no route.
    pub software_processing: bool,
    /// The pixel shader's model. Without a `pixel_program`, the shader outputs the diffuse colour, times the texture
    /// if there is one.
    pub pixel_shader: Option<PixelShader>,
    /// The pixel shader's code and constants. Each of its samplers has the scene's texture.
    pub pixel_program: Option<Program>,
    /// The pixel shader outputs `v1.w` in every channel instead.
    pub show_specular_alpha: bool,
    /// The pixel shader also writes this constant to `oDepth`.
    pub o_depth: Option<f32>,
}

impl Programs {
    /// Binds a shader of either stage, in place of the one that copies.
    pub fn bind(&mut self, program: Program) {
        match program.code.model() {
            Model::Vertex(model) => (self.vertex_shader, self.vertex_program) = (Some(model), Some(program)),
            Model::Pixel(model) => (self.pixel_shader, self.pixel_program) = (Some(model), Some(program)),
        }
    }

    /// Those of the two programs that there are.
    pub fn programs(&self) -> impl Iterator<Item = &Program> {
        self.vertex_program.iter().chain(&self.pixel_program)
    }

    /// Whether there is a pixel program, and it has this input.
    pub(crate) fn pixels_read(&self, semantic: Semantic) -> bool {
        self.pixel_program.as_ref().is_some_and(|program| program.code.input_bindings().contains_key(&semantic))
    }
}
