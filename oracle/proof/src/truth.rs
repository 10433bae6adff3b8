//! The formulas as the documentation states them, in MPFR. Nothing here comes from the oracle.

use std::cmp::Ordering;

use fogcheck_oracle::{Attenuation, Fog, FogMode, FogStage, Spot};
use rug::Float;
use rug::float::Round;
use rug::ops::{AssignRound, Pow};

use crate::curve::Curve;

/// Enough to hold every sum of products in these formulas exactly; the widest spans 833 bits.
const WIDE: u32 = 896;

/// The true values of `curve`, rounded to odd in binary64, so that a cast to binary32 rounds them correctly.
pub fn values(curve: &Curve, xs: &[f32]) -> Vec<f64> {
    let each = |value: &dyn Fn(f32) -> f64| xs.iter().map(|&x| if x.is_nan() { f64::NAN } else { value(x) }).collect();
    match *curve {
        Curve::Fog(fog) => each(&|d| fog_factor(&fog, d)),
        Curve::Attenuation(light) => each(&|d| attenuation(&light, d)),
        Curve::Spot(spot) => {
            let cosines = [spot.theta, spot.phi].map(|angle| (wide(angle) / 2u32).cos());
            each(&|rho| spot_factor(&spot, &cosines, rho))
        }
        Curve::Blend { color, fog_color } => each(&|f| to_odd(&(wide(f) * color + (1u32 - wide(f)) * fog_color))),
        Curve::Range { y, z } => each(&|x| to_odd((wide(x).square() + wide(y).square() + wide(z).square()).sqrt_ref())),
        Curve::Power { exponent } => each(&|base| power(base, exponent)),
    }
}

/// The bits that the reference must have.
pub fn expected_bits(truth: f64) -> u32 {
    if truth.is_nan() { 0x7fc0_0000 } else { (truth as f32).to_bits() }
}

/// The relative distance from `value` to the nearest point halfway between two binary32 numbers.
pub fn distance_to_tie(value: f64) -> f64 {
    let nearest = value as f32;
    let other = if value > f64::from(nearest) { nearest.next_up() } else { nearest.next_down() };
    ((f64::from(nearest) + f64::from(other)) / 2.0 - value).abs() / value.abs()
}

pub fn wide(value: impl Into<f64>) -> Float {
    Float::with_val(WIDE, value.into())
}

/// Does one last operation, rounding to odd. An exact zero is +0.
fn to_odd<Operation>(operation: Operation) -> f64
where
    Float: AssignRound<Operation, Round = Round, Ordering = Ordering>,
{
    let (value, order) = Float::with_val_round(53, operation, Round::Zero);
    let truncated = value.to_f64_round(Round::Zero);
    let exact = order == Ordering::Equal && value == truncated;
    if exact { truncated + 0.0 } else { f64::from_bits(truncated.to_bits() | 1) }
}

fn fog_factor(fog: &Fog, d: f32) -> f64 {
    // 96 bits hold the square of a product.
    let depth = || Float::with_val(96, d) * fog.density;
    let factor = match fog.mode {
        FogMode::Linear if fog.start == fog.end => f64::from(fog.stage == FogStage::Table && d < fog.end),
        FogMode::Linear => to_odd(&(wide(fog.end) - d) / &(wide(fog.end) - fog.start)),
        FogMode::Exp => to_odd((-depth()).exp_ref()),
        FogMode::Exp2 => to_odd((-depth().square()).exp_ref()),
    };
    factor.clamp(0.0, 1.0)
}

fn attenuation(&Attenuation { range, att0, att1, att2 }: &Attenuation, d: f32) -> f64 {
    let denominator = wide(att0) + wide(att1) * d + wide(d).square() * att2;
    if [range, att0, att1, att2].iter().any(|input| input.is_nan()) {
        f64::NAN
    } else if d > range {
        0.0
    } else if denominator.is_zero() {
        f64::INFINITY
    } else {
        to_odd(denominator.recip_ref())
    }
}

/// The only truth that is not exact, since its cosines have `WIDE` bits.
fn spot_factor(spot: &Spot, [inner, outer]: &[Float; 2], rho: f32) -> f64 {
    if inner.is_nan() || outer.is_nan() || spot.falloff.is_nan() {
        f64::NAN
    } else if rho > *inner {
        1.0
    } else if rho <= *outer {
        0.0
    } else {
        let ramp = (wide(rho) - outer) / (inner.clone() - outer);
        to_odd((&ramp).pow(&Float::with_val(24, spot.falloff)))
    }
}

fn power(base: f32, exponent: f32) -> f64 {
    if base < 0.0 || exponent.is_nan() {
        return f64::NAN;
    }
    to_odd((&Float::with_val(24, base.abs())).pow(&Float::with_val(24, exponent)))
}
