//! The fog, attenuation and spot formulas as a shader would compute them.

use std::f32::consts::LOG2_E;

use fogcheck_oracle::{Attenuation, Fog, FogMode, FogStage, Formula, Quirk, Spot};

use super::math::saturate;
use super::{Driver, Fault};

impl Driver {
    pub fn evaluate(&self, formula: &Formula, input: f32) -> f32 {
        match formula {
            Formula::Fog(fog) => self.clamp_factor(fog.mode, self.fog_curve(fog, input)),
            Formula::Attenuation(light) => self.attenuation(light, input),
            Formula::Spot(spot) => self.spot_factor(spot, input),
            Formula::Blend(blend) => self.fog_blend(input, blend.color, blend.fog_color),
        }
    }

    pub(super) fn clamp_factor(&self, mode: FogMode, factor: f32) -> f32 {
        if factor > 1.0 && mode != FogMode::Linear && self.has(Fault::NoClamp) { factor } else { saturate(factor) }
    }

    /// The fog factor before its clamp.
    pub(super) fn fog_curve(&self, fog: &Fog, d: f32) -> f32 {
        if fog.mode == FogMode::Linear || (fog.stage == FogStage::Vertex && self.has(Fault::ExpAsLinear)) {
            return self.linear_curve(fog, d);
        }
        let k = if fog.density > 1.0 && self.has(Fault::DensityCapped) { 1.0 } else { fog.density };
        let exponent = match fog.mode {
            FogMode::Exp2 if self.has(Fault::Exp2DistanceUnsquared) => d * k * k,
            FogMode::Exp2 if self.has(Fault::Exp2DensityUnsquared) => d * d * k,
            FogMode::Exp2 if self.has(Fault::Exp2ResultSquared) => 2.0 * d * k,
            FogMode::Exp2 => (d * k) * (d * k),
            _ => d * k,
        };
        let base_2 = if fog.mode == FogMode::Exp { Fault::ExpBase2 } else { Fault::Exp2Base2 };
        (exponent * if self.has(base_2) { -1.0 } else { -LOG2_E }).exp2()
    }

    fn linear_curve(&self, fog: &Fog, d: f32) -> f32 {
        let Fog { start, end, stage, .. } = *fog;
        let ramp = |start: f32, end: f32| (end - d) * (1.0 / (end - start));
        let step = || f32::from(d < end || (d == end && self.quirks.has(Quirk::ClearAtEqual)));
        match stage {
            FogStage::Table if start == end && self.has(Fault::EqualTableFull) => 0.0,
            FogStage::Table if start == end && self.has(Fault::EqualEpsilon) => ramp(start, end + 0.002 * end),
            FogStage::Table if start == end || (start > end && self.quirks.has(Quirk::ReversedStep)) => step(),
            FogStage::Vertex if start == end && self.has(Fault::EqualVertexStep) => step(),
            FogStage::Vertex if start == end => 0.0,
            FogStage::Vertex if start > end && self.has(Fault::BoundsSorted) => ramp(end, start),
            _ => ramp(start, end),
        }
    }

    pub(super) fn fog_blend(&self, factor: f32, color: f32, fog_color: f32) -> f32 {
        let (near, far) = if self.has(Fault::BlendInverted) { (fog_color, color) } else { (color, fog_color) };
        (near - far) * factor + far
    }

    pub(super) fn attenuation(&self, light: &Attenuation, d: f32) -> f32 {
        let is_beyond = d > light.range || (d == light.range && self.has(Fault::LightRangeExclusive));
        if is_beyond && !self.has(Fault::LightRangeIgnored) {
            return 0.0;
        }
        let Attenuation { att0, att1, att2, .. } = *light;
        let (att1, att2) = if self.has(Fault::AttenuationTermsSwapped) { (att2, att1) } else { (att1, att2) };
        let mut attenuation = 1.0 / (att0 + d * (att1 + d * att2));
        if self.has(Fault::CoarseReciprocal) {
            attenuation = f32::from_bits(attenuation.to_bits() & !0x7ff);
        }
        if attenuation > 1.0 && self.has(Fault::AttenuationCapped) { 1.0 } else { attenuation }
    }

    pub(super) fn spot_factor(&self, spot: &Spot, rho: f32) -> f32 {
        let share = if self.has(Fault::FullConeAngles) { 1.0 } else { 0.5 };
        let (inner, outer) = ((spot.theta * share).cos(), (spot.phi * share).cos());
        let falloff = if self.has(Fault::FalloffIgnored) { 1.0 } else { spot.falloff };
        if self.has(Fault::SpotAsPoint) {
            1.0
        } else if rho <= outer {
            0.0
        } else if self.has(Fault::SpotGlForm) {
            rho.powf(falloff)
        } else if rho > inner {
            1.0
        } else {
            ((rho - outer) / (inner - outer)).powf(falloff)
        }
    }
}
