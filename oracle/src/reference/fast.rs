//! The formulas in binary64. Each returns the correctly rounded value, or NaN where it cannot be sure of it.
//!
//! A product of two binary32 numbers is exact in binary64, and nothing here overflows it or comes near its subnormals.
//! Every `if` chooses between values that are cheap or already computed, so that a loop over a function vectorises.

use super::elementary::{Math, SATURATION};
use super::rounding::{Sum, U, UNDECIDED, between, by_midpoint, sum_to_odd, within};
use crate::{Attenuation, Fog, FogStage, Spot};

/// Linear fog with start = end. It decides every input but NaN.
#[inline(always)]
pub fn step_fog(fog: &Fog, distance: f32) -> f32 {
    let clear = fog.stage == FogStage::Table && distance < fog.end;
    if distance.is_nan() { UNDECIDED } else { f32::from(clear) }
}

/// Linear fog. Ties are common here, so it settles them itself, and decides every input that has a value.
#[inline(always)]
pub fn linear_fog(fog: &Fog, distance: f32) -> f32 {
    let (start, end) = (f64::from(fog.start), f64::from(fog.end));
    let (remaining, span) = (Sum::new(end, -f64::from(distance)), end - start);
    // Adding zero turns -0 into +0.
    let factor = (remaining.rounded * (1.0 / span)).clamp(0.0, 1.0) + 0.0;
    by_midpoint(
        factor,
        #[inline(always)]
        |midpoint| remaining.excess_over(Sum::new(midpoint * end, midpoint * -start)) * span.signum(),
    )
}

#[inline(always)]
pub fn exp_fog(math: Math, fog: &Fog, distance: f32) -> f32 {
    math.round_exp((f64::from(distance) * -f64::from(fog.density)).clamp(-SATURATION, 0.0), 0.0)
}

#[inline(always)]
pub fn exp2_fog(math: Math, fog: &Fog, distance: f32) -> f32 {
    let depth = f64::from(distance) * f64::from(fog.density);
    math.round_exp((depth * -depth).clamp(-SATURATION, f64::INFINITY), 0.0)
}

#[inline(always)]
pub fn attenuation(light: &Attenuation, distance: f32) -> f32 {
    let d = f64::from(distance);
    let (constant, linear, square) =
        (f64::from(light.att0), f64::from(light.att1) * d, f64::from(light.att2) * (d * d));
    let denominator = constant + linear + square;
    // The sum costs 3 u, and applying the margin and dividing 1 u each.
    let margin = (constant.abs() + linear.abs() + square.abs()) * (6.0 * U);
    let lit = between(1.0 / (denominator - margin), 1.0 / (denominator + margin));
    let unlit = if distance > light.range && !denominator.is_nan() { 0.0 } else { UNDECIDED };
    if distance <= light.range { lit } else { unlit }
}

/// It decides every finite input.
#[inline(always)]
pub fn blend(factor: f32, color: f32, fog_color: f32) -> f32 {
    let (factor, color, fog_color) = (f64::from(factor), f64::from(color), f64::from(fog_color));
    sum_to_odd([factor * color, fog_color, factor * -fog_color]) as f32
}

#[inline(always)]
pub fn squares([x, y, z]: [f32; 3]) -> [f64; 3] {
    let (x, y, z) = (f64::from(x), f64::from(y), f64::from(z));
    [x * x, y * y, z * z]
}

#[inline(always)]
pub fn range_distance(position: [f32; 3]) -> f32 {
    let [x, y, z] = squares(position);
    within((x + y + z).sqrt(), 4.0 * U)
}

#[inline(always)]
pub fn power(base: f32, exponent: f32) -> f32 {
    if base > 0.0 && base.is_finite() { Math::Plain.round_power(base.into(), 0.0, exponent.into()) } else { UNDECIDED }
}

/// One edge of a cone, as 1 - cos(angle / 2), which unlike the cosine stays accurate for a narrow cone.
#[derive(Clone, Copy)]
struct Edge {
    versine: f64,
    /// Covers 5 u for the versine, from a sine within 1 ULP, and the roundings of 1 - rho and of a difference.
    error: f64,
}

impl Edge {
    #[inline]
    fn new(angle: f32) -> Self {
        let sine = libm::sin(f64::from(angle) / 4.0);
        let versine = 2.0 * sine * sine;
        Self { versine, error: versine * (8.0 * U) }
    }
}

/// The part of the spot factor that does not depend on rho.
#[derive(Clone, Copy)]
pub struct Cone {
    inner: Edge,
    outer: Edge,
    slope: f64,
    /// The relative error of `slope` and of a product with it.
    slope_error: f64,
    falloff: f64,
}

impl Cone {
    #[inline]
    pub fn new(spot: &Spot) -> Self {
        // A NaN for the inner edge leaves every rho undecided.
        let has_value = spot.phi.is_finite() && !spot.falloff.is_nan();
        let (inner, outer) = (Edge::new(if has_value { spot.theta } else { f32::NAN }), Edge::new(spot.phi));
        let (width, error) = (outer.versine - inner.versine, outer.error + inner.error);
        let slope_error = error / (width - error).max(0.0) + 2.0 * U;
        Self { inner, outer, slope: 1.0 / width, slope_error, falloff: spot.falloff.into() }
    }

    #[inline(always)]
    pub fn factor(&self, math: Math, rho: f32) -> f32 {
        let (ramp, error) = self.ramp(rho);
        self.choose(rho, math.round_power(ramp, error, self.falloff))
    }

    /// The factor at the usual falloff of 1, which needs no power.
    #[inline(always)]
    pub fn linear_factor(&self, rho: f32) -> f32 {
        let (ramp, error) = self.ramp(rho);
        self.choose(rho, within(ramp, error + U))
    }

    /// The ramp and its relative error. They mean something only between the edges.
    #[inline(always)]
    fn ramp(&self, rho: f32) -> (f64, f64) {
        let height = self.outer.versine - (1.0 - f64::from(rho));
        (height * self.slope, self.outer.error / (height - self.outer.error) + self.slope_error)
    }

    #[inline(always)]
    fn choose(&self, rho: f32, on_ramp: f32) -> f32 {
        let versine = 1.0 - f64::from(rho);
        let (past_inner, past_outer) = (versine - self.inner.versine, versine - self.outer.versine);
        let unless_ramp = if past_outer >= self.outer.error { 0.0 } else { UNDECIDED };
        let outside_inner = if past_outer < -self.outer.error { on_ramp } else { unless_ramp };
        let unless_inside = if past_inner >= self.inner.error { outside_inner } else { UNDECIDED };
        if past_inner < -self.inner.error { 1.0 } else { unless_inside }
    }
}

/// Hardly any binary32 rho comes within a real edge's error, so these tests give the edges large ones.
#[cfg(test)]
mod tests {
    use super::*;

    const BLURRED: Cone = Cone {
        inner: Edge { versine: 0.25, error: 0.0625 },
        outer: Edge { versine: 0.75, error: 0.125 },
        slope: 2.0,
        slope_error: 0.25,
        falloff: 1.0,
    };

    #[test]
    fn rho_within_the_error_of_an_edge_is_left_undecided() {
        assert_eq!([0.85, 0.65, 0.4, 0.1].map(|rho| BLURRED.choose(rho, 0.5)), [1.0, 0.5, 0.5, 0.0]);
        for rho in [0.8125, 0.8, 0.7, 0.375, 0.3, 0.2] {
            assert!(BLURRED.choose(rho, 0.5).is_nan(), "at {rho}");
        }
    }

    #[test]
    fn the_ramp_admits_the_error_of_both_edges() {
        assert_eq!(BLURRED.ramp(0.625), (0.75, 0.125 / 0.25 + 0.25));
        let Cone { inner, outer, slope_error, .. } = Cone::new(&Spot { theta: 1.0, phi: 2.0, falloff: 1.0 });
        let worst = 5.0 * U * (outer.versine + inner.versine) / (outer.versine - inner.versine) + 3.0 * U;
        assert!((worst..2.0 * worst).contains(&slope_error));
    }

    #[test]
    fn a_linear_factor_allows_for_the_rounding_of_its_margin() {
        // The ramp is 2 u above a tie: its own error is u, and applying a margin costs another.
        let slope = 0.5f64.midpoint(0.5f32.next_up().into()).next_up();
        let sharp = |versine| Edge { versine, error: 0.0 };
        let cone = Cone { inner: sharp(0.0), outer: sharp(1.5), slope, slope_error: U, falloff: 1.0 };
        assert!(cone.linear_factor(0.5).is_nan());
    }
}
