//! The fog that leaves the vertex stage: from the factor's source to a factor or a distance at each vertex.

use super::color::Colors;
use super::curve::{note_formula, vertex_factor};
use super::program::Written;
use super::trail::Trail;
use super::transform::Placed;
use crate::number::Number;
use crate::scene::{Draw, FULL_DEPTH, FogState, Shape, Transforms, Vertex};
use crate::shader::Semantic;
use crate::{Fog, FogMode, FogStage, Limitation, Quirk, Rule, Source};

pub struct VertexFog<N> {
    /// The formula that runs at each pixel, if one does.
    pub table: Option<TableFog<N>>,
    /// For each vertex, the distance for that formula, or else the factor itself.
    pub values: Vec<N>,
    /// Those that vertex fog made its factors from. They only explain it.
    pub distances: Option<Vec<N>>,
}

#[derive(Clone, Copy)]
pub struct TableFog<N> {
    pub fog: Fog,
    pub measure: Measure<N>,
}

/// How a table fog distance is interpolated.
#[derive(Clone, Copy)]
pub enum Measure<N> {
    /// Linear in space: w, or clip z.
    Space,
    /// Clip z, on a driver that interpolates it on the screen.
    Affine,
    /// Linear on the screen: the device depth.
    Screen { bias: N },
}

fn each<T, N>(items: &[T], value: impl FnMut(&T) -> N) -> Vec<N> {
    items.iter().map(value).collect()
}

impl<N: Number> VertexFog<N> {
    /// `None` if the draw is not fogged.
    pub fn new(
        draw: Draw,
        written: &[Written<N>],
        placed: &[Placed<N>],
        colors: &[Colors<N>],
        trail: &mut Trail,
    ) -> Option<Self> {
        let (source, vertices) = (draw.source(), &draw.geometry.vertices);
        trail.meet(source.rule());
        let is_sprite = draw.state.raster.point_sprite && draw.shape() == Shape::Point;
        if is_sprite && source.is_fogged() && trail.has(Quirk::ClearSprite) {
            return None;
        }
        let zero = N::new(0.0, trail.bounds.vertex);
        let given =
            |value: fn(&Vertex) -> Option<f32>| each(vertices, |vertex| zero.like(value(vertex).unwrap_or(0.0)));
        let elements = vertices[0].fog_element.map(|_| given(|vertex| vertex.fog_element));
        let specular_alphas = || each(colors, |colors| colors.specular[3]);
        let o_fogs = || match draw.programs.vertex_program {
            Some(_) => each(written, |vertex| vertex.get(Semantic::FOG)[0].on(trail.bounds.vertex)),
            None => given(|vertex| vertex.o_fog),
        };
        let mut distances = None;
        let values = match source {
            Source::Disabled | Source::ShaderModel3 => return None,
            Source::Table(mode) => return Some(Self::table(draw, mode, placed, trail)),
            Source::OFog => each(&o_fogs(), |&o_fog| {
                let clamped = if trail.has(Quirk::LateOFogClamp) { o_fog } else { o_fog.saturate() };
                if trail.has(Quirk::ByteShaderFactor) { clamped.to_byte() } else { trail.handed_on(clamped) }
            }),
            Source::OD1 if trail.is_on_cpu && trail.has(Quirk::DroppedOD1) => vec![zero; vertices.len()],
            Source::OD1 if trail.has(Quirk::ByteShaderFactor) => each(colors, |colors| colors.specular[3].to_byte()),
            Source::OD1 => specular_alphas(),
            Source::Unwritten => vec![zero.like(f32::from(trail.has(Quirk::ClearUnwritten))); vertices.len()],
            _ if elements.is_some() && trail.has(Quirk::ElementFactor) => elements?,
            Source::Vertex(mode) => {
                let from_elements = elements.filter(|_| trail.has(Quirk::ElementDistance));
                let measured = each(placed, |vertex| distance(&draw.state.fog, vertex, trail));
                let distances = distances.insert(from_elements.unwrap_or(measured));
                trail.expect_finite(distances, "a vertex's distance", "overflows");
                let fog = draw.state.fog.formula(FogStage::Vertex, mode);
                each(distances, |&distance| {
                    let factor = vertex_factor(&fog, distance, trail);
                    let is_byte = draw.programs.process_vertices || trail.has(Quirk::ByteVertexFactor);
                    if is_byte { factor.to_byte() } else { trail.handed_on(factor) }
                })
            }
            Source::SpecularAlpha if draw.is_lit() && trail.has(Quirk::LitAlpha) => specular_alphas(),
            Source::SpecularAlpha | Source::Pretransformed => each(vertices, |vertex| match vertex.specular {
                Some(specular) => zero.unpack(specular)[3],
                None => zero.like(f32::from(trail.has(Quirk::ClearWithoutSpecular))),
            }),
        };
        trail.meet(Rule::Clamp);
        trail.meet(Rule::InterpolateFactor);
        trail.has(Quirk::AffineFactor);
        Some(Self { table: None, values, distances })
    }

    fn table(draw: Draw, mode: FogMode, placed: &[Placed<N>], trail: &mut Trail) -> Self {
        let (transforms, depth_bias) = (&draw.state.transforms, draw.state.raster.depth_bias);
        let mut fog = draw.state.fog.formula(FogStage::Table, mode);
        let zero = N::new(0.0, trail.bounds.transform);
        trail.when(draw.programs.programs().any(|program| program.code.writes(Semantic::DEPTH)), Rule::DepthOutput);
        let (values, measure) = if transforms.projection_never_set && trail.has(Quirk::UnsetProjectionOne) {
            (vec![zero.like(1.0); placed.len()], Measure::Space)
        } else if let Some(depth) = draw.programs.o_depth.filter(|_| trail.has(Quirk::WrittenDepth)) {
            (vec![zero.like(depth); placed.len()], Measure::Space)
        } else if takes_w(transforms, trail) {
            let w = each(placed, |vertex| vertex.w);
            trail.meet(Rule::WDistance);
            trail.expect_finite(&w, "w", "is 0 as an rhw, so W fog has no distance");
            clamp_bounds(&mut fog, true, trail);
            (w, Measure::Space)
        } else {
            clamp_bounds(&mut fog, false, trail);
            trail.when(depth_bias != 0.0, Rule::DepthBias);
            if trail.has(Quirk::ClipZ) {
                // Such a driver hands z over as it would a factor, so the same question about perspective comes up.
                let measure = if trail.has(Quirk::AffineFactor) { Measure::Affine } else { Measure::Space };
                let is_processed = draw.programs.process_vertices;
                let [near, far] = draw.state.raster.depth_range.map(|end| zero.like(end));
                let is_ranged = draw.state.raster.depth_range != FULL_DEPTH && trail.has(Quirk::RangedClipZ);
                let z = |vertex: &Placed<N>| match (is_ranged, is_processed) {
                    (_, true) => device_depth(draw, vertex),
                    (true, _) if draw.is_pretransformed() => vertex.depth * (far - near) + near,
                    (true, _) => vertex.clip_z * (far - near) + near * vertex.w,
                    (false, _) => vertex.clip_z,
                };
                (each(placed, z), measure)
            } else {
                let bias = if is_biased(draw, trail) { zero.like(depth_bias) } else { zero };
                (each(placed, |vertex| device_depth(draw, vertex)), Measure::Screen { bias })
            }
        };
        let bias = if let Measure::Screen { bias } = measure { bias } else { zero };
        let is_clipped_at_zero =
            !draw.is_pretransformed() && draw.state.raster.clipping && !draw.programs.process_vertices;
        if bias.middle() < 0.0 || (values.iter().any(|distance| distance.middle() < 0.0) && !is_clipped_at_zero) {
            trail.has(Quirk::AbsoluteDepth);
            trail.has(Quirk::RaisedDepth);
            if mode == FogMode::Exp {
                trail.has(Quirk::UnclampedExp);
            }
        }
        note_formula(&fog, trail);
        Self { table: Some(TableFog { fog, measure }), values, distances: None }
    }
}

/// A vertex's depth within the viewport's range. A pre-transformed vertex has it already.
fn device_depth<N: Number>(draw: Draw, vertex: &Placed<N>) -> N {
    let range = draw.state.raster.depth_range;
    if range == FULL_DEPTH {
        return vertex.depth;
    }
    let [near, far] = range.map(|end| vertex.depth.like(end));
    // A layer takes a pre-transformed depth out of the range, for the viewport to put it back.
    let unscaled = if draw.is_pretransformed() { (vertex.depth - near) * (far - near).recip() } else { vertex.depth };
    let scaled = unscaled * (far - near) + near;
    if draw.is_pretransformed() { vertex.depth.or(scaled) } else { scaled }
}

/// Whether table fog measures W rather than Z.
fn takes_w(transforms: &Transforms, trail: &mut Trail) -> bool {
    let [.., m34, m44] = transforms.projection.map(|row| row[3]);
    if transforms.projection_never_set {
        trail.has(Quirk::UnsetProjectionW)
    } else if transforms.has_affine_projection() || !trail.has_w_fog() {
        false
    } else if m34 == 1.0 || (m34 == 0.0 && m44 != 1.0) {
        true
    } else {
        !trail.has(Quirk::OddProjectionZ)
    }
}

/// Limits table fog's start and end as a driver of the variant `clamped-bounds` may.
fn clamp_bounds(fog: &mut Fog, takes_w: bool, trail: &mut Trail) {
    if fog.mode != FogMode::Linear {
        return;
    }
    for bound in [&mut fog.start, &mut fog.end] {
        if *bound < 0.0 && trail.has(Quirk::ClampedBounds) && (!takes_w || trail.has(Quirk::RaisedWBounds)) {
            *bound = 0.0;
        } else if *bound > 1.0 && !takes_w && trail.has(Quirk::ClampedBounds) && trail.has(Quirk::LoweredBounds) {
            *bound = 1.0;
        }
    }
}

/// Whether Z fog on the device depth includes the depth bias.
fn is_biased(draw: Draw, trail: &mut Trail) -> bool {
    let is_triangle = draw.shape() == Shape::Triangle;
    if draw.state.raster.depth_bias == 0.0 || (!is_triangle && !trail.has(Quirk::BiasedLines)) {
        return false;
    }
    let is_tested = draw.state.raster.z_enable
        && !trail.is_limited(Limitation::SoftwareVertexProcessing)
        && !trail.is_limited(Limitation::NoShaderModel3);
    if !is_tested {
        trail.has(Quirk::CappedBias);
    }
    is_tested || !trail.has(Quirk::DroppedBias)
}

/// The distance that vertex fog measures.
fn distance<N: Number>(fog: &FogState, vertex: &Placed<N>, trail: &mut Trail) -> N {
    let unit = trail.bounds.vertex;
    if trail.when(fog.range, Rule::RangeDistance) && !(trail.is_on_cpu && trail.has(Quirk::RangeUnheeded)) {
        return N::length(vertex.eye_point(trail).map(|part| part.on(unit)));
    }
    trail.meet(Rule::EyeDistance);
    let z = vertex.eye[2].on(unit);
    let may_keep_sign = z.middle() < 0.0 && trail.is_limited(Limitation::OlderDriver) && !trail.is_on_cpu;
    if may_keep_sign && trail.has(Quirk::SignedEyeZ) { z } else { z.abs() }
}
