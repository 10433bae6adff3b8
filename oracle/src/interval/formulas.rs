//! The single formulas over intervals. Each encloses every order of evaluation that implementations are known to ship.

use std::f64::consts::LOG2_E;

use super::Interval;
use crate::forks::Forks;
use crate::{Attenuation, Fog, FogMode, Spot};

/// How far `x` is along the way from `zero` to `one`: `(x - zero) * r`, or `x * r - zero * r`.
fn ramp(x: Interval, zero: Interval, one: Interval) -> Interval {
    let slope = (one - zero).reciprocal();
    // The second order has the first one's exact value, and rounds two more products. Written out, it would count
    // the slope's error twice.
    ((x - zero) * slope).with_roundings(1.0, (x * slope).magnitude() + (zero * slope).magnitude())
}

/// The fog factor before its clamp, where start and end differ.
pub fn fog_curve(fog: &Fog, d: Interval) -> Interval {
    let (k, minus_l) = (d.constant(fog.density), d.constant(-LOG2_E));
    match fog.mode {
        // Negated, so that the reciprocal is that of end - start: it is exact at 1, but need not be at -1.
        FogMode::Linear => ramp(-d, d.constant(-fog.end), d.constant(-fog.start)),
        FogMode::Exp => ((d * k) * minus_l).hull(d * (k * minus_l)).exp2(),
        FogMode::Exp2 => ((d * k).squared() * minus_l).hull(d.squared() * (k.squared() * minus_l)).exp2(),
    }
}

pub fn attenuation(light: &Attenuation, d: Interval, forks: &mut Forks) -> Interval {
    if forks.is_above(d.limits(), d.constant(light.range).limits()) {
        return d.constant(0.0);
    }
    let [att0, att1, att2] = [light.att0, light.att1, light.att2].map(|term| d.constant(term));
    let horner = att0 + d * (att1 + d * att2);
    let dot_product = Interval::total(&[att0, att1 * d, (att2 * d.squared()).hull(att2 * d * d)]);
    horner.hull(dot_product).reciprocal()
}

pub fn spot_factor(spot: &Spot, rho: Interval, forks: &mut Forks) -> Interval {
    let [inner, outer] = [spot.theta, spot.phi].map(|angle| half_angle_cosine(rho.constant(angle)));
    if forks.is_above(rho.limits(), inner.limits()) {
        rho.constant(1.0)
    } else if spot.theta == spot.phi || !forks.is_above(rho.limits(), outer.limits()) {
        rho.constant(0.0)
    } else {
        // A driver that got here has a ramp within 0..1, but for its division's error.
        power(ramp(rho, outer, inner).clamped(0.0, 1.0).widened_by_share(rho.unit.approximation), spot.falloff)
    }
}

/// Drivers take the cosine on the CPU, so it is good to the last place.
fn half_angle_cosine(angle: Interval) -> Interval {
    let [high, low] = angle.limits().map(|end| (end / 2.0).cos());
    angle.span(low, high).widened_by_share(angle.unit.last_place())
}

/// `2^(exponent * log2 base)`, for a base that is not negative.
pub fn power(base: Interval, exponent: f32) -> Interval {
    if exponent == 0.0 {
        return base.constant(1.0).widened_by_share(base.unit.approximation);
    }
    (base.constant(exponent) * base.log2()).exp2().widened_by_share(base.unit.power)
}

/// `(C - F) * f + F`, or `f * C + (1 - f) * F`.
#[inline(always)]
pub fn blend(f: Interval, color: Interval, fog_color: Interval) -> Interval {
    // As in `ramp`: the second order is the first one's exact value, and three roundings of its terms.
    let rest = (1.0 - f.low).max(f.high - 1.0);
    let size = f.magnitude() * color.magnitude() + rest * fog_color.magnitude();
    if size > f.unit.max {
        // Its terms may overflow where their sum does not, even to infinities that cancel to NaN.
        return f.anything();
    }
    ((color - fog_color) * f + fog_color).with_roundings(3.0, size)
}
