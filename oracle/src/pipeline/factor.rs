//! The fog factor: from its source, through the distance and the formula, to a pixel.

use super::color::Colors;
use super::raster::Weights;
use super::transform::Placed;
use super::{Trail, corners, unpack};
use crate::number::Number;
use crate::profile::Bounds;
use crate::scene::Vertex;
use crate::{Fog, FogMode, FogStage, Quirk, Quirks, Rule, Scene, Source};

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
        if scene.point_sprite && trail.has(Quirk::ClearSprite) {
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
                if trail.has(Quirk::ByteShaderFactor) { clamped.map(N::to_byte) } else { clamped }
            }
            Source::OD1 if trail.has(Quirk::ByteShaderFactor) => colors.smooth_specular_alpha.map(N::to_byte),
            Source::OD1 => colors.smooth_specular_alpha,
            Source::Unwritten => [zero; 3],
            _ if elements.is_some() && trail.has(Quirk::ElementFactor) => elements?,
            Source::Vertex(mode) => {
                let from_elements = elements.filter(|_| trail.has(Quirk::ElementDistance));
                let at_corners = from_elements.unwrap_or(corners(placed).map(|vertex| distance(scene, &vertex, trail)));
                distances = Some(at_corners);
                let fog = scene.fog.formula(FogStage::Vertex, mode);
                let factors = at_corners.map(|distance| vertex_factor(&fog, distance, trail));
                let is_byte = scene.process_vertices || trail.has(Quirk::ByteVertexFactor);
                if is_byte { factors.map(N::to_byte) } else { factors }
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
            (placed.map(|vertex| vertex.w), Measure::Space)
        } else {
            let is_within = [fog.start, fog.end].iter().all(|bound| (0.0..=1.0).contains(bound));
            if mode == FogMode::Linear && !is_within && trail.has(Quirk::ClampedBounds) {
                (fog.start, fog.end) = (fog.start.saturate(), fog.end.saturate());
            }
            trail.when(scene.depth_bias != 0.0, Rule::DepthBias);
            if trail.has(Quirk::ClipZ) {
                // Such a driver hands z over as it would a factor, so the same question about perspective comes up.
                let measure =
                    if trail.has(Quirk::AffineFactor) { Measure::Screen { bias: zero } } else { Measure::Space };
                (placed.map(|vertex| if scene.process_vertices { vertex.depth } else { vertex.clip_z }), measure)
            } else {
                let is_biased = scene.depth_bias != 0.0 && (scene.vertices.len() == 3 || trail.has(Quirk::BiasedLines));
                let bias = if is_biased { zero.like(scene.depth_bias) } else { zero };
                (placed.map(|vertex| vertex.depth), Measure::Screen { bias })
            }
        };
        if scene.depth_bias < 0.0 || distances.iter().any(|distance| distance.middle() < 0.0) {
            trail.has(Quirk::AbsoluteDepth);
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
                let distance = if quirks.has(Quirk::AbsoluteDepth) { signed.abs() } else { signed }.on(bounds.pixel);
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
    } else if scene.has_affine_projection() || !trail.has_w_fog {
        false
    } else if m34 == 1.0 || (m34 == 0.0 && m44 != 1.0) {
        true
    } else {
        !trail.has(Quirk::OddProjectionZ)
    }
}

/// The distance that vertex fog measures.
fn distance<N: Number>(scene: &Scene, vertex: &Placed<N>, trail: &mut Trail) -> N {
    let unit = trail.bounds.vertex;
    if trail.when(scene.fog.range, Rule::RangeDistance) {
        N::length(vertex.eye_point(trail).map(|part| part.on(unit)))
    } else {
        trail.meet(Rule::EyeDistance);
        vertex.eye[2].abs().on(unit)
    }
}

/// Notes the rules, and asks about the quirks, that bear on a formula with these parameters.
pub fn note_formula(fog: &Fog, trail: &mut Trail) {
    trail.meet(Rule::Clamp);
    trail.meet(match fog.mode {
        FogMode::Linear => Rule::Linear,
        FogMode::Exp => Rule::Exp,
        FogMode::Exp2 => Rule::Exp2,
    });
    let is_linear = fog.mode == FogMode::Linear;
    let (is_equal, is_reversed) = (is_linear && fog.start == fog.end, is_linear && fog.start > fog.end);
    trail.when(is_linear && fog.start.min(fog.end) < 0.0, Rule::NegativeBounds);
    if !is_linear && fog.density < 0.0 {
        trail.has(Quirk::UnclampedFactor);
    }
    if fog.stage == FogStage::Vertex {
        trail.when(is_equal, Rule::EqualVertex);
        trail.when(is_reversed, Rule::ReversedVertex);
    } else if trail.when(is_equal, Rule::EqualTable) || (is_reversed && trail.has(Quirk::ReversedStep)) {
        trail.has(Quirk::ClearAtEqual);
    }
}

/// The factor at a vertex, which may still be unclamped.
pub fn vertex_factor<N: Number>(fog: &Fog, distance: N, trail: &mut Trail) -> N {
    note_formula(fog, trail);
    match fog.mode {
        FogMode::Linear if fog.start == fog.end => distance.like(0.0),
        FogMode::Linear if trail.has(Quirk::LateFactorClamp) => distance.fog_curve(fog),
        FogMode::Exp if fog.density < 0.0 && trail.has(Quirk::UnclampedFactor) => distance.fog_curve(fog),
        _ => distance.fog_factor(fog),
    }
}

/// The factor at a pixel. `quirks` holds only those that [`note_formula`] asked about.
pub fn table_factor<N: Number>(fog: &Fog, distance: N, bounds: &Bounds, quirks: Quirks) -> N {
    let distance = distance.give_or_take(bounds.table_spacing * distance.middle().abs().min(f64::MAX));
    let factor = if fog.mode == FogMode::Linear && (fog.start == fog.end || quirks.has(Quirk::ReversedStep)) {
        // Where rounding could put the distance on either side, the two candidates take one side each.
        let ([near, far], [first, last]) = (distance.ends(), distance.like(fog.end).ends());
        let [surely_clear, maybe_clear] = [far < first, near <= last].map(|clear| distance.like(f32::from(clear)));
        let factor = if quirks.has(Quirk::ClearAtEqual) { maybe_clear } else { surely_clear };
        if bounds.table_spacing == 0.0 { factor } else { factor.or(maybe_clear) }
    } else if quirks.has(Quirk::UnclampedFactor) {
        return distance.fog_curve(fog);
    } else {
        distance.fog_factor(fog)
    };
    factor.give_or_take(bounds.factor).saturate()
}
