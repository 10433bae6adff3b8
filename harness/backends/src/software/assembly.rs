//! From a scene's vertices to its primitives.

use fogcheck_oracle::Scene;
use fogcheck_oracle::scene::{FillMode, Geometry, PixelShader, RasterState, Shape, State, Topology};

use super::primitive::Primitive;
use super::vertex::{Output, fetch};
use super::{Draw, Driver, Fault, shader};

impl Driver {
    /// Runs the vertex stage for the scene at `index` of a sequence.
    pub fn prepare<'a>(&'a self, scenes: &'a [Scene], index: usize) -> Draw<'a> {
        let (scene, projection) = self.current_state(scenes, index);
        let fogging = self.fogging(&scene, projection);
        // No stage of this rasteriser has a use for a second target, point sprites or the depth that a shader writes.
        let State { target: _, second_target: _, viewport: _, transforms: _, fog: _, lighting: _, raster, blend: _ } =
            &scene.state;
        #[rustfmt::skip]
        let RasterState { flat_shading, z_enable: _, depth_bias: _, clipping: _, point_sprite: _, fill_mode,
            depth_range: _ } = *raster;
        let Geometry { topology, vertex_type: _, vertices, indices } = &scene.geometry;
        let (mut shaded, mut outputs) = (Vec::with_capacity(vertices.len()), Vec::new());
        for (index, vertex) in vertices.iter().enumerate() {
            let output = match &scene.programs.vertex_program {
                Some(program) => {
                    let written = outputs.push_mut(shader::run(self, program, |input| fetch(vertex, input), [0.0; 4]));
                    self.take_outputs(&scene, written, fogging)
                }
                None => self.shade_vertex(&scene, vertex, fogging),
            };
            shaded.push(Output { index, ..output });
        }
        if self.has(Fault::HalfPixelOff) {
            shaded.iter_mut().for_each(|vertex| (vertex.x, vertex.y) = (vertex.x - 0.5, vertex.y - 0.5));
        }
        if !indices.is_empty() {
            shaded = indices.iter().map(|&index| shaded[usize::from(index)]).collect();
        }
        let mut primitives = assemble(*topology, &shaded);
        let is_model_3 = scene.programs.pixel_shader == Some(PixelShader::Ps30);
        if flat_shading && !self.has(Fault::FlatIgnored) && !(is_model_3 && self.has(Fault::Sm3FlatIgnored)) {
            primitives.iter_mut().for_each(|primitive| self.flatten(&mut primitive.corners, *topology));
        }
        let outline = |Primitive { corners: [a, b, c], .. }| match fill_mode {
            FillMode::Wireframe => [line(a, b), line(b, c), line(c, a)],
            _ => [a, b, c].map(point),
        };
        if fill_mode != FillMode::Solid {
            primitives = primitives.into_iter().flat_map(outline).collect();
        }
        Draw { driver: self, scene, fogging, primitives, outputs }
    }

    fn flatten(&self, corners: &mut [Output; 3], topology: Topology) {
        // The hub of a fan never gives its colour.
        let usual = usize::from(topology == Topology::TriangleFan);
        let first = corners[if self.has(Fault::FlatLastVertex) { 2 } else { usual }];
        for corner in corners {
            (corner.diffuse, corner.specular) = (first.diffuse, first.specular);
            if self.has(Fault::FlatFog) {
                corner.fog = first.fog;
            }
        }
    }
}

fn assemble(topology: Topology, vertices: &[Output]) -> Vec<Primitive> {
    let triangle = |corners| Primitive { shape: Shape::Triangle, corners };
    match topology {
        Topology::PointList => vertices.iter().copied().map(point).collect(),
        Topology::LineList => vertices.as_chunks().0.iter().map(|&[a, b]| line(a, b)).collect(),
        Topology::LineStrip => vertices.array_windows().map(|&[a, b]| line(a, b)).collect(),
        Topology::TriangleList => vertices.as_chunks().0.iter().copied().map(triangle).collect(),
        Topology::TriangleStrip => vertices.array_windows().copied().map(triangle).collect(),
        Topology::TriangleFan => vertices[1..].array_windows().map(|&[b, c]| triangle([vertices[0], b, c])).collect(),
    }
}

fn point(at: Output) -> Primitive {
    Primitive { shape: Shape::Point, corners: [at; 3] }
}

fn line(from: Output, to: Output) -> Primitive {
    Primitive { shape: Shape::Line, corners: [from, to, to] }
}
