//! A fog formula's way from a distance to a factor, with its special cases.

use super::trail::Trail;
use crate::bounds::Bounds;
use crate::number::Number;
use crate::{Fog, FogMode, FogStage, Quirk, Quirks, Rule};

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
        trail.when(is_equal && !trail.is_on_cpu, Rule::EqualVertex);
        trail.when(is_reversed && !trail.is_on_cpu, Rule::ReversedVertex);
    } else if trail.when(is_equal, Rule::EqualTable) || (is_reversed && trail.has(Quirk::ReversedStep)) {
        trail.has(Quirk::ClearAtEqual);
    }
}

/// The factor at a vertex, which may still be unclamped.
pub fn vertex_factor<N: Number>(fog: &Fog, distance: N, trail: &mut Trail) -> N {
    note_formula(fog, trail);
    let step_at = |edge| {
        let [surely_clear, maybe_clear] = step(distance, edge);
        surely_clear.or(maybe_clear)
    };
    let (is_equal, is_reversed) = (fog.start == fog.end, fog.start > fog.end);
    match fog.mode {
        FogMode::Linear if is_equal && trail.is_on_cpu && trail.has(Quirk::EqualStep) => step_at(fog.end),
        FogMode::Linear if is_equal => distance.like(f32::from(trail.is_on_cpu && trail.has(Quirk::EqualClear))),
        FogMode::Linear if is_reversed && trail.is_on_cpu && trail.has(Quirk::StepAtEnd) => step_at(fog.end),
        FogMode::Linear if is_reversed && trail.is_on_cpu && trail.has(Quirk::StepAtStart) => step_at(fog.start),
        FogMode::Linear if trail.has(Quirk::LateFactorClamp) => distance.fog_curve(fog),
        FogMode::Exp if fog.density < 0.0 && trail.has(Quirk::UnclampedFactor) => distance.fog_curve(fog),
        _ => distance.fog_factor(fog),
    }
}

/// The factor of a step that is clear below `edge`, if rounding goes against that, and if it goes for it.
fn step<N: Number>(distance: N, edge: f32) -> [N; 2] {
    let ([near, far], [first, last]) = (distance.ends(), distance.like(edge).ends());
    [far < first, near <= last].map(|is_clear| distance.like(f32::from(is_clear)))
}

/// The factor at a pixel. `quirks` holds only those that [`note_formula`] asked about.
pub fn table_factor<N: Number>(fog: &Fog, distance: N, bounds: &Bounds, quirks: Quirks) -> N {
    let distance = distance.give_or_take(bounds.table_spacing * distance.middle().abs().min(f64::MAX));
    let factor = if fog.mode == FogMode::Linear && (fog.start == fog.end || quirks.has(Quirk::ReversedStep)) {
        // Where rounding could put the distance on either side, the two candidates take one side each.
        let [surely_clear, maybe_clear] = step(distance, fog.end);
        let factor = if quirks.has(Quirk::ClearAtEqual) { maybe_clear } else { surely_clear };
        if bounds.table_spacing == 0.0 { factor } else { factor.or(maybe_clear) }
    } else if quirks.has(Quirk::UnclampedFactor) || quirks.has(Quirk::UnclampedExp) {
        return distance.fog_curve(fog);
    } else {
        distance.fog_factor(fog)
    };
    factor.give_or_take(bounds.factor).saturate()
}
