//! The single formulas, correctly rounded.
//!
//! Each function returns the exact real value of its whole formula on the given inputs, rounded once to binary32,
//! ties to even, subnormals kept. The bits are the same on every CPU. An exact zero is +0, and a NaN among the inputs
//! that a formula reads gives [`NAN`]. `docs/reference.md` tabulates the other special cases.
//!
//! A binary64 estimate with an error bound decides nearly every input; the rest are worked out exactly.

pub mod batch;
mod elementary;
mod fast;
mod rounding;
mod slow;
#[cfg(test)]
mod tests;

use crate::{Attenuation, Fog, FogMode, Spot};
use elementary::Math;
pub use rounding::NAN;
use rounding::or_else;

/// The fog factor at `distance`, clamped to 0..1. The distance keeps its sign.
///
/// Where linear fog has start = end, vertex fog gives 0, and table fog 1 below that distance and 0 from it on.
///
/// ```
/// use fogcheck_oracle::{Fog, FogMode, reference};
///
/// let fog = Fog { start: 10.0, end: 50.0, ..Fog::new(FogMode::Linear) };
/// assert_eq!(reference::fog_factor(&fog, 20.0), 0.75);
/// assert_eq!(reference::fog_factor(&Fog::new(FogMode::Exp), 1.0), 0.36787945);
/// ```
#[inline]
pub fn fog_factor(fog: &Fog, distance: f32) -> f32 {
    match fog.mode {
        FogMode::Linear if fog.start == fog.end => or_else(fast::step_fog(fog, distance), || NAN),
        FogMode::Linear => or_else(fast::linear_fog(fog, distance), || NAN),
        FogMode::Exp => or_else(fast::exp_fog(Math::Plain, fog, distance), || slow::exponential_fog(fog, distance)),
        FogMode::Exp2 => or_else(fast::exp2_fog(Math::Plain, fog, distance), || slow::exponential_fog(fog, distance)),
    }
}

/// 1 / (att0 + att1 * d + att2 * d^2), or 0 beyond the range. It is not capped, and a zero denominator gives +infinity.
///
/// ```
/// use fogcheck_oracle::{Attenuation, reference};
///
/// let light = Attenuation { range: 10.0, att0: 1.0, att1: 0.5, att2: 0.5 };
/// assert_eq!(reference::attenuation(&light, 2.0), 0.25);
/// assert_eq!(reference::attenuation(&light, 10.5), 0.0);
/// ```
#[inline]
pub fn attenuation(light: &Attenuation, distance: f32) -> f32 {
    or_else(fast::attenuation(light, distance), || slow::attenuation(light, distance))
}

/// 1 for rho > cos(theta/2); else 0 for rho <= cos(phi/2); else the ramp between the two, to the power of the falloff.
///
/// The cosines are part of the exact value: they are not rounded first.
///
/// ```
/// use fogcheck_oracle::{Spot, reference};
///
/// let spot = Spot { theta: 0.5, phi: 1.0, falloff: 2.0 };
/// assert_eq!([0.8, 0.97].map(|rho| reference::spot_factor(&spot, rho)), [0.0, 1.0]);
/// assert!((reference::spot_factor(&spot, 0.9) - 0.06025).abs() < 1e-5);
/// ```
pub fn spot_factor(spot: &Spot, rho: f32) -> f32 {
    let cone = fast::Cone::new(spot);
    let estimate = if spot.falloff == 1.0 { cone.linear_factor(rho) } else { cone.factor(Math::Plain, rho) };
    or_else(estimate, || slow::spot_factor(spot, rho))
}

/// factor * color + (1 - factor) * fog_color, for one channel. Nothing is clamped.
///
/// ```
/// use fogcheck_oracle::reference;
///
/// assert_eq!(reference::blend(0.25, 1.0, 0.5), 0.625);
/// ```
pub fn blend(factor: f32, color: f32, fog_color: f32) -> f32 {
    or_else(fast::blend(factor, color, fog_color), || slow::blend(factor, color, fog_color))
}

/// The distance of an eye-space position from the eye.
///
/// ```
/// use fogcheck_oracle::reference;
///
/// assert_eq!(reference::range_distance([2.0, -3.0, 6.0]), 7.0);
/// assert_eq!(reference::range_distance([0.0, 1e-40, 0.0]), 1e-40);
/// ```
pub fn range_distance(position: [f32; 3]) -> f32 {
    or_else(fast::range_distance(position), || slow::range_distance(position))
}

/// `base` to the power of `exponent`, for the specular term. 0^0 is 1, and a negative base gives [`NAN`].
///
/// ```
/// use fogcheck_oracle::reference;
///
/// assert_eq!(reference::power(0.25, 1.5), 0.125);
/// assert_eq!(reference::power(0.0, 0.0), 1.0);
/// ```
pub fn power(base: f32, exponent: f32) -> f32 {
    or_else(fast::power(base, exponent), || slow::power(base, exponent))
}
