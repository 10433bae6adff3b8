//! Devices from before Direct3D 9, as changes to the single formulas.

use crate::{Blend, Fog, FogMode, FogStage, Formula, Profile, Range};

crate::named! {
    /// A kind of device that departs from Direct3D 9's formulas. What it doesn't change stays as in [`Formula`].
    ///
    /// ```
    /// use fogcheck_oracle::{Blend, Formula, OlderDevice};
    ///
    /// let white_fog = Formula::Blend(Blend { color: 0.5, fog_color: 1.0 });
    /// assert_eq!(white_fog.reference(0.25), 0.875);
    /// assert_eq!(OlderDevice::Ramp.reference(&white_fog, 0.25), 0.125);
    /// ```
    pub enum OlderDevice {
        /// The ramp device: the factor scales the colour, and the result is clamped to 0..1. All fog is black.
        Ramp = "ramp",
        /// DirectX 6 and 7, which allow EXP and EXP2 in table fog alone.
        LinearVertexFog = "linear-vertex-fog",
        /// The factor travels in the specular alpha byte. The reference takes the nearest byte; a device may take either
        /// neighbour.
        ByteFactor = "byte-factor",
    }
}

impl OlderDevice {
    /// Whether the device has this formula at all.
    pub fn supports(self, formula: &Formula) -> bool {
        let is_curved_at_vertices =
            matches!(formula, Formula::Fog(Fog { stage: FogStage::Vertex, mode: FogMode::Exp | FogMode::Exp2, .. }));
        !(self == Self::LinearVertexFog && is_curved_at_vertices)
    }

    /// Like [`Formula::reference`], for a formula that the device supports.
    pub fn reference(self, formula: &Formula, input: f32) -> f32 {
        let nearest_byte = |factor| to_byte(factor, f64::round_ties_even);
        match (self, formula) {
            (Self::Ramp, Formula::Blend(blend)) => with_black_fog(blend).reference(input).clamp(0.0, 1.0),
            (Self::ByteFactor, Formula::Fog(_)) => nearest_byte(formula.reference(input)),
            (Self::ByteFactor, Formula::Blend(_)) => formula.reference(nearest_byte(input)),
            _ => formula.reference(input),
        }
    }

    /// From the least to the greatest value that such a device may compute.
    pub fn accepted(self, formula: &Formula, input: f32, profile: Profile) -> Range {
        let usual = formula.accepted(input, profile);
        match (self, formula) {
            _ if profile == Profile::Exact => Range::exactly(self.reference(formula, input)),
            _ if usual.is_undecided() => Range::ANYTHING,
            (Self::Ramp, Formula::Blend(blend)) => {
                let Range { low, high } = with_black_fog(blend).accepted(input, profile).hull();
                Range { low: low.clamp(0.0, 1.0), high: high.clamp(0.0, 1.0) }
            }
            // The legacy profile allows for the byte already.
            (Self::ByteFactor, Formula::Fog(_)) if profile != Profile::Legacy => {
                Range { low: to_byte(usual.hull().low, f64::floor), high: to_byte(usual.hull().high, f64::ceil) }
            }
            (Self::ByteFactor, Formula::Blend(_)) => {
                let at_byte = |round| formula.accepted(to_byte(input, round), profile).hull();
                at_byte(f64::floor).hull(at_byte(f64::ceil))
            }
            _ => usual.hull(),
        }
    }
}

fn with_black_fog(blend: &Blend) -> Formula {
    Formula::Blend(Blend { fog_color: 0.0, ..*blend })
}

/// The multiple of 1/255 within 0..1 that `round` takes a factor to.
fn to_byte(factor: f32, round: fn(f64) -> f64) -> f32 {
    round(f64::from(factor.clamp(0.0, 1.0)) * 255.0) as f32 / 255.0
}

#[cfg(test)]
mod tests {
    use super::OlderDevice::{ByteFactor, LinearVertexFog, Ramp};
    use super::*;

    fn blend(color: f32, fog_color: f32) -> Formula {
        Formula::Blend(Blend { color, fog_color })
    }

    fn is_close(range: Range, low: f32, high: f32) -> bool {
        range.contains(low) && range.contains(high) && range.high - range.low < high - low + 1e-5
    }

    #[test]
    fn the_names_are_stable() {
        assert_eq!(OlderDevice::ALL.map(OlderDevice::name), ["ramp", "linear-vertex-fog", "byte-factor"]);
    }

    #[test]
    fn the_ramp_device_fades_to_black_and_clamps() {
        for (color, factor, expected) in [(0.5, 0.25, 0.125), (3.0, 0.5, 1.0), (0.5, -1.0, 0.0)] {
            assert_eq!(Ramp.reference(&blend(color, 1.0), factor), expected);
            assert!(is_close(Ramp.accepted(&blend(color, 1.0), factor, Profile::Fp32), expected, expected));
        }
        assert_eq!(Ramp.accepted(&blend(0.5, 1.0), f32::NAN, Profile::Fp32), Range::ANYTHING);
    }

    #[test]
    fn only_curved_vertex_fog_is_unsupported() {
        let fog = |stage, mode| Formula::Fog(Fog { stage, ..Fog::new(mode) });
        let modes = |device: OlderDevice, stage| FogMode::ALL.map(|mode| device.supports(&fog(stage, mode)));
        assert_eq!(modes(LinearVertexFog, FogStage::Vertex), [true, false, false]);
        assert_eq!(modes(LinearVertexFog, FogStage::Table), [true; 3]);
        assert_eq!(modes(Ramp, FogStage::Vertex), [true; 3]);
    }

    #[test]
    fn a_byte_factor_is_either_neighbour() {
        // A factor of 0.75 is 191.25 steps.
        let (fog, [below, above]) = (Formula::Fog(Fog::new(FogMode::Linear)), [191.0 / 255.0, 192.0 / 255.0]);
        assert_eq!(ByteFactor.reference(&fog, 0.25), below);
        assert_eq!(ByteFactor.accepted(&fog, 0.25, Profile::Exact), Range::exactly(below));
        assert_eq!(ByteFactor.accepted(&fog, 0.25, Profile::Fp32), Range { low: below, high: above });
        assert_eq!(ByteFactor.accepted(&fog, 0.25, Profile::Legacy), fog.accepted(0.25, Profile::Legacy).hull());

        assert_eq!(ByteFactor.reference(&blend(1.0, 0.0), 0.75), below);
        assert_eq!(ByteFactor.reference(&blend(1.0, 0.0), 7.0), 1.0);
        assert!(is_close(ByteFactor.accepted(&blend(1.0, 0.0), 0.75, Profile::Fp32), below, above));
    }
}
