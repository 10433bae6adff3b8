//! The vertex stage.

use std::array::from_fn;

use fogcheck_oracle::scene::{IDENTITY, Matrix, Path, Transforms, Vertex, VertexType};
use fogcheck_oracle::shader::{Semantic, Usage};
use fogcheck_oracle::{FogMode, FogStage, Quirk, Scene};

use super::fogging::{Fogging, Measure};
use super::math::{self, Vec3, Vec4, dot, floats, mix, product, saturate, times, to_byte, with_w, xyz};
use super::shader::Outputs;
use super::{Driver, Fault};

/// What leaves the vertex stage.
#[derive(Clone, Copy)]
pub struct Output {
    pub x: f32,
    pub y: f32,
    pub depth: f32,
    pub rhw: f32,
    pub diffuse: Vec4,
    pub specular: Vec4,
    /// A factor or a distance, as [`Fogging`] says.
    pub fog: f32,
    /// Which of the scene's vertices it is.
    pub index: usize,
}

impl Driver {
    pub(super) fn shade_vertex(&self, scene: &Scene, vertex: &Vertex, fogging: Fogging) -> Output {
        #[rustfmt::skip]
        let Vertex { position, w, normal: _, diffuse, specular, weight: _, second_weight: _, third_weight: _, indices: _,
            second_position: _, second_normal: _, texcoord: _, fog_element: _, o_fog: _, o_d1 } = *vertex;
        let given = with_w(position, w);
        let (diffuse, specular) = (diffuse.map_or([1.0; 4], floats), specular.map_or([0.0; 4], floats));
        if scene.geometry.vertex_type == VertexType::XyzRhw {
            let [x, y, z, rhw] = given;
            let is_tested = scene.state.raster.z_enable && !scene.route.has(Path::NoDepthBuffer);
            let depth = if !is_tested && self.has(Fault::RhwZDropped) { 0.0 } else { z };
            let fog = match (fogging, scene.state.fog.vertex_mode) {
                (Fogging::Distance(..), _) => depth,
                (_, Some(mode)) if self.has(Fault::RhwVertexFormula) => self.vertex_factor(scene, mode, depth),
                _ => self.specular_factor(vertex),
            };
            Output { x, y, depth, rhw, diffuse, specular, fog, index: 0 }
        } else if scene.programs.vertex_shader.is_some() {
            let specular = o_d1.unwrap_or_default().map(saturate);
            let fog = if let Fogging::Distance(..) = fogging { given[2] } else { self.shader_factor(scene, vertex) };
            project(scene, given, [diffuse, specular], fog)
        } else {
            self.fixed_function(scene, vertex, [diffuse, specular], fogging)
        }
    }

    /// The same for a vertex that a program has shaded.
    pub(super) fn take_outputs(&self, scene: &Scene, outputs: &Outputs, fogging: Fogging) -> Output {
        let get = |output| outputs.get(&output).copied();
        let clip = get(Semantic::POSITION).unwrap_or_default();
        let written =
            Vertex { o_fog: get(Semantic::FOG).map(|fog| fog[0]), o_d1: get(Semantic::SPECULAR), ..Vertex::default() };
        let fog = if let Fogging::Distance(..) = fogging { clip[2] } else { self.shader_factor(scene, &written) };
        let colors = [Semantic::DIFFUSE, Semantic::SPECULAR].map(|color| get(color).unwrap_or_default().map(saturate));
        project(scene, clip, colors, fog)
    }

    fn fixed_function(&self, scene: &Scene, vertex: &Vertex, unlit: [Vec4; 2], fogging: Fogging) -> Output {
        #[rustfmt::skip]
        let transforms @ Transforms { world: _, second_world: _, more_worlds: _, tween_factor, view, projection,
            projection_never_set: _ } = &scene.state.transforms;
        let w = if vertex.w != 1.0 && self.has(Fault::InputWUsed) { vertex.w } else { 1.0 };
        let tween =
            |first, second: Option<Vec3>| second.zip(*tween_factor).map_or(first, |(to, by)| mix(first, to, by));
        let to_eye = |slot: usize| {
            let index = vertex.indices.map_or(slot, |indices| indices[slot].into());
            product(&transforms.worlds().nth(index).expect("a valid scene has the matrix"), view)
        };
        let blend = |transform: &dyn Fn(&Matrix) -> Vec4| {
            let (mut sum, mut rest, last) = ([0.0; 4], 1.0, vertex.weights().count());
            for (slot, weight) in vertex.weights().enumerate() {
                let part = transform(&to_eye(slot));
                (sum, rest) = (from_fn(|i| sum[i] + part[i] * weight), rest - weight);
            }
            let part = transform(&to_eye(last));
            if last == 0 { part } else { from_fn(|i| sum[i] + part[i] * rest) }
        };
        let position = with_w(tween(vertex.position, vertex.second_position), w);
        let mut eye = blend(&|matrix| times(position, matrix));
        let clip = times(eye, projection);
        if vertex.weight.is_some() && self.has(Fault::VertexBlendIgnored) {
            eye = times(position, &to_eye(0));
        }

        let eye_z = (eye[2] / eye[3]).abs();
        if eye[3] != 1.0 && self.has(Fault::VertexDividedByW) {
            eye = eye.map(|part| part / eye[3]);
        }

        let mut colors = unlit;
        if scene.state.lighting.enable {
            let normal = vertex.normal.map_or([0.0; 3], |normal| {
                let normal = tween(normal, vertex.second_normal);
                let normal = xyz(blend(&|matrix| self.transform_normal(normal, matrix)));
                if scene.state.lighting.normalize_normals { math::normalized(normal) } else { normal }
            });
            colors = self.light(scene, vertex, xyz(eye), normal);
        }
        let mut fog = match (fogging, scene.state.fog.vertex_mode) {
            (Fogging::Distance(_, Measure::Eye), _) => self.fog_distance(scene, eye, clip),
            (Fogging::Distance(_, Measure::EyeZ), _) => eye_z,
            (Fogging::Distance(_, Measure::ClipZ), _) => {
                clip[2] / if scene.programs.process_vertices { clip[3] } else { 1.0 }
            }
            (Fogging::Distance(_, Measure::GlDepth), _) => (2.0 * clip[2] - clip[3]) * 0.5 + 0.5,
            (Fogging::Factor(_), Some(mode))
                if !(scene.programs.process_vertices && self.has(Fault::ProcessedUnfogged)) =>
            {
                self.vertex_factor(scene, mode, self.fog_distance(scene, eye, clip))
            }
            _ => self.specular_factor(vertex),
        };
        if scene.programs.process_vertices {
            colors = colors.map(|color| color.map(to_byte));
            if let Fogging::Factor(_) = fogging {
                fog = to_byte(fog);
            }
        }
        project(scene, clip, colors, fog)
    }

    fn transform_normal(&self, normal: Vec3, matrix: &Matrix) -> Vec4 {
        let matrix = match math::inverse_transpose(matrix) {
            _ if self.has(Fault::NormalLikePosition) => *matrix,
            Some(inverse_transpose) => inverse_transpose,
            None if self.has(Fault::SingularUnlit) => [[f32::NAN; 4]; 4],
            None => IDENTITY,
        };
        times(with_w(normal, 0.0), &matrix)
    }

    fn fog_distance(&self, scene: &Scene, eye: Vec4, clip: Vec4) -> f32 {
        if scene.state.fog.range && !self.has(Fault::RangeIgnored) {
            dot(xyz(eye), xyz(eye)).sqrt()
        } else {
            let z = if self.has(Fault::VertexClipSpace) { clip[2] } else { eye[2] };
            if z < 0.0 && self.has(Fault::VertexSignedZ) { z } else { z.abs() }
        }
    }

    fn vertex_factor(&self, scene: &Scene, mode: FogMode, distance: f32) -> f32 {
        let fog = scene.state.fog.formula(FogStage::Vertex, mode);
        let is_equal = scene.programs.process_vertices && mode == FogMode::Linear && fog.start == fog.end;
        let factor = match is_equal && self.has(Fault::ProcessedEqualStep) {
            true => f32::from(distance < fog.end),
            false => self.fog_curve(&fog, distance),
        };
        match factor {
            _ if self.quirks.has(Quirk::ByteVertexFactor) => to_byte(factor),
            _ if self.quirks.has(Quirk::LateFactorClamp) => factor,
            _ => self.clamp_factor(mode, factor),
        }
    }

    fn specular_factor(&self, vertex: &Vertex) -> f32 {
        match vertex.specular {
            Some(_) if self.has(Fault::SpecularIgnored) => 1.0,
            Some(specular) => floats(specular)[3],
            None => f32::from(self.has(Fault::NoSpecularUnfogged)),
        }
    }

    fn shader_factor(&self, scene: &Scene, vertex: &Vertex) -> f32 {
        let factor = match (vertex.o_fog, vertex.o_d1, scene.state.fog.vertex_mode) {
            (Some(o_fog), _, Some(mode)) if self.has(Fault::OFogThroughFormula) => {
                self.vertex_factor(scene, mode, o_fog)
            }
            (Some(o_fog), _, _) if !o_fog.is_finite() && self.has(Fault::NonFinite) => 1.0,
            (Some(o_fog), _, _) if o_fog < 0.0 && self.has(Fault::ExtraAbs) => saturate(-o_fog),
            (Some(o_fog), _, _) if self.quirks.has(Quirk::LateOFogClamp) || self.has(Fault::ClampOrder) => o_fog,
            (Some(o_fog), _, _) => saturate(o_fog),
            (None, Some(o_d1), _) if !self.has(Fault::OD1AlphaIgnored) => saturate(o_d1[3]),
            (None, _, _) => f32::from(self.has(Fault::NoOFogUnfogged)),
        };
        if self.quirks.has(Quirk::ByteShaderFactor) { to_byte(factor) } else { factor }
    }
}

/// What the input assembler hands a vertex program.
pub fn fetch(vertex: &Vertex, input: Semantic) -> Vec4 {
    let point = |given: Option<Vec3>| given.map(|given| with_w(given, 1.0));
    let weights = [vertex.weight, vertex.second_weight, vertex.third_weight].map(Option::unwrap_or_default);
    let element = match (input.usage, input.index) {
        (Usage::Position, 0) => Some(with_w(vertex.position, vertex.w)),
        (Usage::Position, 1) => point(vertex.second_position),
        (Usage::Normal, 0) => point(vertex.normal),
        (Usage::Normal, 1) => point(vertex.second_normal),
        (Usage::BlendWeight, 0) => point(Some(weights)),
        (Usage::BlendIndices, 0) => vertex.indices.map(|indices| indices.map(f32::from)),
        (Usage::Color, 0) => vertex.diffuse.map(floats),
        (Usage::Color, 1) => vertex.specular.map(floats),
        (Usage::TexCoord, 0) => vertex.texcoord,
        (Usage::Fog, 0) => point(vertex.fog_element.map(|fog| [fog, 0.0, 0.0])),
        _ => None,
    };
    element.unwrap_or([0.0, 0.0, 0.0, 1.0])
}

fn project(scene: &Scene, [x, y, z, w]: Vec4, [diffuse, specular]: [Vec4; 2], fog: f32) -> Output {
    let (rhw, viewport) = (1.0 / w, scene.state.viewport);
    Output {
        x: viewport.x as f32 + (1.0 + x * rhw) * viewport.width as f32 / 2.0,
        y: viewport.y as f32 + (1.0 - y * rhw) * viewport.height as f32 / 2.0,
        depth: z * rhw,
        rhw,
        diffuse,
        specular,
        fog,
        index: 0,
    }
}
