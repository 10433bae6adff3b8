//! One draw as plain data. An omitted field takes Direct3D's default.
//!
//! Code that has to know of every state takes these structs apart without `..`. The compiler then names each such
//! place when a state is added.

mod color;
mod file;
mod fog;
mod geometry;
mod light;
mod programs;
mod rect;
mod route;
mod state;
mod validate;

pub use color::{Argb, BACKGROUND};
pub use fog::FogState;
pub use geometry::{Geometry, MISSING_INPUT, Shape, Topology, Vertex, VertexType};
pub use light::{ColorSource, Light, LightType, Lighting, Material};
pub use programs::Programs;
pub use rect::Rect;
pub use route::{BACK_BUFFER_SIZE, Group, LARGEST_SQUARE_TARGET, Path, PathRow, Route};
pub use state::{AlphaBlend, BlendState, FULL_DEPTH, FillMode, IDENTITY, Matrix, RasterState, State, Transforms};
pub(crate) use validate::require;
pub use validate::{MAX_TARGET_SIZE, SceneError};

pub use crate::shader::{PixelShader, VertexShader};

/// A draw in four parts, and the pixels to check.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    /// What is set on the device.
    pub state: State,
    /// The shaders.
    pub programs: Programs,
    /// What is drawn.
    pub geometry: Geometry,
    /// How all that reaches the device.
    pub route: Route,
    /// The pixels to check, in the target's coordinates. By default, the one at the viewport's centre.
    pub samples: Option<Rect>,
}

/// The parts of a scene that decide its pixels. The pipeline gets only these, so it can't depend on a route.
#[derive(Clone, Copy)]
pub(crate) struct Draw<'a> {
    pub state: &'a State,
    pub programs: &'a Programs,
    pub geometry: &'a Geometry,
}

impl Draw<'_> {
    pub fn shape(self) -> Shape {
        match (self.geometry.topology.shape(), self.state.raster.fill_mode) {
            (Shape::Triangle, FillMode::Wireframe) => Shape::Line,
            (Shape::Triangle, FillMode::Point) => Shape::Point,
            (shape, _) => shape,
        }
    }
}

impl Scene {
    /// The point, the line or the triangle that these XYZ vertices make, with every state at its default.
    pub fn of(vertices: impl Into<Vec<Vertex>>) -> Self {
        Self { geometry: Geometry::of(vertices), ..Self::default() }
    }

    /// The scene after a change.
    #[must_use]
    pub fn with(mut self, change: impl FnOnce(&mut Self)) -> Self {
        change(&mut self);
        self
    }

    pub(crate) fn draw(&self) -> Draw<'_> {
        Draw { state: &self.state, programs: &self.programs, geometry: &self.geometry }
    }

    /// What the rasteriser is given.
    pub fn shape(&self) -> Shape {
        self.draw().shape()
    }

    /// The pixels to check.
    pub fn sample_area(&self) -> Rect {
        let [x, y] = self.state.viewport.centre();
        self.samples.unwrap_or(Rect { x, y, width: 1, height: 1 })
    }

    /// Moves the scene right and down on its target, with its samples and any pre-transformed vertices.
    pub fn shift(&mut self, right: u32, down: u32) {
        let shifted = |rect: Rect| Rect { x: rect.x + right, y: rect.y + down, ..rect };
        self.samples = Some(shifted(self.sample_area()));
        self.state.viewport = shifted(self.state.viewport);
        if self.geometry.vertex_type == VertexType::XyzRhw {
            for vertex in &mut self.geometry.vertices {
                vertex.position[0] += right as f32;
                vertex.position[1] += down as f32;
            }
        }
    }
}
