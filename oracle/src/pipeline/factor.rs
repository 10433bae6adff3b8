//! The fog factor: from its source, through the distance, to a pixel.

use super::color::Colors;
use super::curve::{note_formula, table_factor, vertex_factor};
use super::raster::Weights;
use super::transform::Placed;
use super::{Trail, corners, unpack};
use crate::number::Number;
use crate::profile::Bounds;
use crate::scene::Vertex;
use crate::{Fog, FogMode, FogStage, Limitation, Quirk, Quirks, Rule, Scene, Source};

pub enum Factor<N> {
    /// The formula runs on an interpolated distance.
    PerPixel { fog: Fog, distances: [N; 3], measure: Measure<N> },
    /// The factor itself is interpolated. The distances only explain it.
    PerVertex { factors: [N; 3], distances: Option<[N; 3]> },
}

/// How a table fog distance is interpolated.
pub enum Measure<N> {
    /// Linear in space: w, or clip z.
    Space,
    /// Linear on the screen: the device depth.
    Screen { bias: N },
}

impl<N: Number> Factor<N> {
    /// `None` if the scene is not fogged.
    pub fn new(scene: &Scene, placed: &[Placed<N>], colors: &Colors<N>, trail: &mut Trail) -> Option<Self> {
        let source = Source::of(scene);
        trail.meet(source.rule());
        if scene.point_sprite && scene.vertices.len() == 1 && scene.is_fogged() && trail.has(Quirk::ClearSprite) {
            return None;
        }
        let zero = N::new(0.0, trail.bounds.vertex);
        let vertices = corners(&scene.vertices);
        let given = |value: fn(Vertex) -> Option<f32>| vertices.map(|vertex| zero.like(value(vertex).unwrap_or(0.0)));
        let elements = vertices[0].fog_element.map(|_| given(|vertex| vertex.fog_element));
        let mut distances = None;
        let factors = match source {
            Source::Disabled | Source::ShaderModel3 => return None,
            Source::Table(mode) => return Some(Self::table(scene, mode, corners(placed), trail)),
            Source::OFog => {
                let o_fog = given(|vertex| vertex.o_fog);
                let clamped = if trail.has(Quirk::LateOFogClamp) { o_fog } else { o_fog.map(N::saturate) };
                if trail.has(Quirk::ByteShaderFactor) {
                    clamped.map(N::to_byte)
                } else {
                    clamped.map(|factor| trail.handed_on(factor))
                }
            }
            Source::OD1 if trail.is_on_cpu && trail.has(Quirk::DroppedOD1) => [zero; 3],
            Source::OD1 if trail.has(Quirk::ByteShaderFactor) => colors.smooth_specular_alpha.map(N::to_byte),
            Source::OD1 => colors.smooth_specular_alpha,
            Source::Unwritten => [zero.like(f32::from(trail.has(Quirk::ClearUnwritten))); 3],
            _ if elements.is_some() && trail.has(Quirk::ElementFactor) => elements?,
            Source::Vertex(mode) => {
                let from_elements = elements.filter(|_| trail.has(Quirk::ElementDistance));
                let at_corners = from_elements.unwrap_or(corners(placed).map(|vertex| distance(scene, &vertex, trail)));
                trail.expect_finite(&at_corners, "a vertex's distance", "overflows");
                distances = Some(at_corners);
                let fog = scene.fog.formula(FogStage::Vertex, mode);
                let factors = at_corners.map(|distance| vertex_factor(&fog, distance, trail));
                let is_byte = scene.process_vertices || trail.has(Quirk::ByteVertexFactor);
                if is_byte { factors.map(N::to_byte) } else { factors.map(|factor| trail.handed_on(factor)) }
            }
            Source::SpecularAlpha if scene.is_lit() && trail.has(Quirk::LitAlpha) => colors.smooth_specular_alpha,
            Source::SpecularAlpha | Source::Pretransformed => vertices.map(|vertex| match vertex.specular {
                Some(specular) => unpack(specular, zero)[3],
                None => zero.like(f32::from(trail.has(Quirk::ClearWithoutSpecular))),
            }),
        };
        trail.meet(Rule::Clamp);
        trail.meet(Rule::InterpolateFactor);
        trail.has(Quirk::AffineFactor);
        Some(Self::PerVertex { factors, distances })
    }

    fn table(scene: &Scene, mode: FogMode, placed: [Placed<N>; 3], trail: &mut Trail) -> Self {
        let mut fog = scene.fog.formula(FogStage::Table, mode);
        let zero = N::new(0.0, trail.bounds.transform);
        let (distances, measure) = if scene.projection_never_set && trail.has(Quirk::UnsetProjectionOne) {
            ([zero.like(1.0); 3], Measure::Space)
        } else if let Some(depth) = scene.o_depth.filter(|_| trail.has(Quirk::WrittenDepth)) {
            ([zero.like(depth); 3], Measure::Space)
        } else if takes_w(scene, trail) {
            trail.meet(Rule::WDistance);
            trail.expect_finite(&placed.map(|vertex| vertex.w), "w", "is 0 as an rhw, so W fog has no distance");
            clamp_bounds(&mut fog, true, trail);
            (placed.map(|vertex| vertex.w), Measure::Space)
        } else {
            clamp_bounds(&mut fog, false, trail);
            trail.when(scene.depth_bias != 0.0, Rule::DepthBias);
            if trail.has(Quirk::ClipZ) {
                // Such a driver hands z over as it would a factor, so the same question about perspective comes up.
                let measure =
                    if trail.has(Quirk::AffineFactor) { Measure::Screen { bias: zero } } else { Measure::Space };
                (placed.map(|vertex| if scene.process_vertices { vertex.depth } else { vertex.clip_z }), measure)
            } else {
                let bias = if is_biased(scene, trail) { zero.like(scene.depth_bias) } else { zero };
                (placed.map(|vertex| vertex.depth), Measure::Screen { bias })
            }
        };
        let bias = if let Measure::Screen { bias } = measure { bias } else { zero };
        if bias.middle() < 0.0 || distances.iter().any(|distance| distance.middle() < 0.0) {
            trail.has(Quirk::AbsoluteDepth);
            trail.has(Quirk::RaisedDepth);
            if mode == FogMode::Exp {
                trail.has(Quirk::UnclampedExp);
            }
        }
        note_formula(&fog, trail);
        Self::PerPixel { fog, distances, measure }
    }

    /// The distance, if there is one, and the factor at a pixel.
    pub fn at(
        &self,
        corrected: &Weights,
        on_screen: impl Fn() -> Weights,
        bounds: &Bounds,
        quirks: Quirks,
    ) -> (Option<N>, N) {
        match self {
            Self::PerPixel { fog, distances, measure } => {
                let signed = match *measure {
                    Measure::Space => N::interpolate(*distances, corrected),
                    Measure::Screen { bias } => {
                        (N::interpolate(*distances, &on_screen()) + bias).give_or_take(bounds.depth)
                    }
                };
                let signed = if quirks.has(Quirk::CappedBias) { signed.limit(f32::MIN, 1.0) } else { signed };
                let distance = match signed {
                    _ if quirks.has(Quirk::RaisedDepth) => signed.limit(0.0, f32::INFINITY),
                    _ if quirks.has(Quirk::AbsoluteDepth) => signed.abs(),
                    _ => signed,
                };
                let distance = distance.on(bounds.pixel);
                (Some(distance), table_factor(fog, distance, bounds, quirks))
            }
            Self::PerVertex { factors, distances } => {
                let weights = if quirks.has(Quirk::AffineFactor) { &on_screen() } else { corrected };
                let factor = N::interpolate(*factors, weights).on(bounds.pixel).give_or_take(bounds.factor);
                let distance = distances.map(|distances| N::interpolate(distances, weights));
                (distance, if quirks.has(Quirk::UnclampedFactor) { factor } else { factor.saturate() })
            }
        }
    }
}

/// Whether table fog measures W rather than Z.
fn takes_w(scene: &Scene, trail: &mut Trail) -> bool {
    let [.., m34, m44] = scene.projection.map(|row| row[3]);
    if scene.projection_never_set {
        trail.has(Quirk::UnsetProjectionW)
    } else if scene.has_affine_projection() || !trail.has_w_fog() {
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

/// Whether Z fog on the device depth includes the scene's bias.
fn is_biased(scene: &Scene, trail: &mut Trail) -> bool {
    if scene.depth_bias == 0.0 || (scene.vertices.len() < 3 && !trail.has(Quirk::BiasedLines)) {
        return false;
    }
    let is_tested = scene.z_enable
        && !trail.is_limited(Limitation::SoftwareVertexProcessing)
        && !trail.is_limited(Limitation::NoShaderModel3);
    if !is_tested {
        trail.has(Quirk::CappedBias);
    }
    is_tested || !trail.has(Quirk::DroppedBias)
}

/// The distance that vertex fog measures.
fn distance<N: Number>(scene: &Scene, vertex: &Placed<N>, trail: &mut Trail) -> N {
    let unit = trail.bounds.vertex;
    if trail.when(scene.fog.range, Rule::RangeDistance) && !(trail.is_on_cpu && trail.has(Quirk::RangeUnheeded)) {
        return N::length(vertex.eye_point(trail).map(|part| part.on(unit)));
    }
    trail.meet(Rule::EyeDistance);
    let z = vertex.eye[2].on(unit);
    let may_keep_sign = z.middle() < 0.0 && trail.is_limited(Limitation::OlderDriver) && !trail.is_on_cpu;
    if may_keep_sign && trail.has(Quirk::SignedEyeZ) { z } else { z.abs() }
}
