//! The formulas for the inputs that binary64 leaves undecided: special values, ties and near-ties.

use std::cell::RefCell;

use astro_float_num::{BigFloat, Consts, RoundingMode, WORD_BIT_SIZE};

use super::elementary::SATURATION;
use super::fast;
use super::rounding::{NAN, by_midpoint, or_else, sum_to_odd};
use crate::{Attenuation, Fog, FogMode, Spot};

#[cold]
pub fn exponential_fog(fog: &Fog, distance: f32) -> f32 {
    let depth = f64::from(distance) * f64::from(fog.density);
    if depth.is_nan() {
        return NAN;
    }
    let exponent = match fog.mode {
        FogMode::Exp2 => big(depth).mul_full_prec(&big(-depth)),
        _ => big(-depth.max(0.0)),
    };
    // e^t is transcendental for every rational t but 0, so it is never a tie.
    converge(|bound| bound.exp(&exponent))
}

#[cold]
pub fn attenuation(light: &Attenuation, distance: f32) -> f32 {
    let inputs = [light.att0, light.att1, light.att2, distance].map(f64::from);
    let [att0, att1, att2, d] = inputs;
    if light.range.is_nan() || inputs.iter().any(|input| input.is_nan()) {
        return NAN;
    }
    if distance > light.range {
        return 0.0;
    }
    let plain = att0 + att1 * d + att2 * (d * d);
    if !plain.is_finite() {
        return if plain.is_nan() { NAN } else { 0.0 };
    }
    // The terms span 833 bits at most, so these sums are exact. `add_full_prec` mishandles a zero operand.
    let add = |sum: BigFloat, term: f64| sum.add(&big(term), 896, RoundingMode::None);
    let denominator = add(add(big(att2).mul_full_prec(&big(d * d)), att0), att1 * d);
    if denominator.is_zero() {
        return f32::INFINITY;
    }
    // A tie is a short binary fraction, so both bounds hit it exactly.
    converge(|bound| big(1.0).div(&denominator, bound.precision, bound.direction))
}

/// Only for inputs that are not finite, whose result is an infinity or NaN.
#[cold]
pub fn blend(factor: f32, color: f32, fog_color: f32) -> f32 {
    let factor = f64::from(factor);
    or_else((factor * f64::from(color) + (1.0 - factor) * f64::from(fog_color)) as f32, || NAN)
}

#[cold]
pub fn range_distance(position: [f32; 3]) -> f32 {
    let squares = fast::squares(position);
    let estimate = squares.iter().sum::<f64>().sqrt();
    or_else(by_midpoint(estimate, |midpoint| sum_to_odd(squares) - midpoint * midpoint), || NAN)
}

#[cold]
pub fn spot_factor(spot: &Spot, rho: f32) -> f32 {
    if !spot.theta.is_finite() || !spot.phi.is_finite() || spot.falloff.is_nan() || rho.is_nan() {
        return NAN;
    }
    // By the Lindemann-Weierstrass theorem, rho can equal only the cosine of 0, which is computed exactly, and the ramp
    // is 1 or transcendental. So the bounds come to agree on the branch, and the power is 1 or no tie.
    let rho = big(rho.into());
    converge(|bound| {
        let ramp_bound = bound.for_base_of(spot.falloff);
        // The ramp falls as either cosine rises.
        let opposite = ramp_bound.opposite();
        let [inner, outer] = [spot.theta, spot.phi].map(|angle| opposite.cos(f64::from(angle) / 2.0));
        if rho > inner {
            big(1.0)
        } else if rho <= outer {
            big(0.0)
        } else {
            // Exact: nothing here exceeds 1, and the last bit of rho is 2^-149 or more.
            let [height, width] = [&rho, &inner].map(|top| top.sub(&outer, bound.precision + 192, RoundingMode::None));
            bound.power(&height.div(&width, bound.precision, ramp_bound.direction), spot.falloff)
        }
    })
}

#[cold]
pub fn power(base: f32, exponent: f32) -> f32 {
    if base.is_nan() || base < 0.0 || exponent.is_nan() {
        NAN
    } else if exponent == 0.0 || base == 1.0 {
        1.0
    } else if base == 0.0 || base.is_infinite() || exponent.is_infinite() {
        if (base > 1.0) == (exponent > 0.0) { f32::INFINITY } else { 0.0 }
    } else {
        short_power(base, exponent).unwrap_or_else(|| converge(|bound| bound.power(&big(base.into()), exponent)))
    }
}

/// The power, if it is a binary fraction short enough to be a tie. `base` is positive and not 1.
fn short_power(mut base: f32, mut exponent: f32) -> Option<f32> {
    // A rational result needs a perfect square for each binary place of the exponent.
    while exponent.fract() != 0.0 {
        let root = base.sqrt();
        if f64::from(root) * f64::from(root) != f64::from(base) {
            return None;
        }
        (base, exponent) = (root, exponent * 2.0);
    }
    // The reciprocal is short only for a power of two, and 2^-150 is the tie that takes the most factors.
    let factor = if exponent < 0.0 { 1.0 / f64::from(base) } else { f64::from(base) };
    let is_short = |number: &f64| number.to_bits().trailing_zeros() >= 53 - 25;
    if exponent.abs() > 150.0 {
        return None;
    }
    (0..exponent.abs() as u32).try_fold(1.0, |product, _| Some(product * factor).filter(is_short)).map(|x| x as f32)
}

/// Raises the precision until a lower and an upper bound round alike. They do, unless they close in on a tie.
fn converge(value: impl Fn(Bound) -> BigFloat) -> f32 {
    let mut precision = 64;
    loop {
        let [low, high] = [RoundingMode::Down, RoundingMode::Up].map(|direction| Bound { precision, direction });
        let (low, high) = (round(&value(low)), round(&value(high)));
        if low.to_bits() == high.to_bits() {
            return low;
        }
        precision *= 2;
    }
}

/// Arithmetic that errs in one direction only.
#[derive(Clone, Copy)]
struct Bound {
    precision: usize,
    direction: RoundingMode,
}

impl Bound {
    fn opposite(self) -> Self {
        let direction = if self.direction == RoundingMode::Up { RoundingMode::Down } else { RoundingMode::Up };
        Self { direction, ..self }
    }

    /// The bound of a base that gives this bound of its power.
    fn for_base_of(self, exponent: f32) -> Self {
        if exponent < 0.0 { self.opposite() } else { self }
    }

    fn cos(self, angle: f64) -> BigFloat {
        with_constants(|constants| big(angle).cos(self.precision, self.direction, constants))
    }

    fn exp(self, t: &BigFloat) -> BigFloat {
        let t = t.clamp(&big(-SATURATION), &big(SATURATION));
        with_constants(|constants| t.exp(self.precision, self.direction, constants))
    }

    fn power(self, base: &BigFloat, exponent: f32) -> BigFloat {
        if exponent == 1.0 || *base == big(1.0) {
            return base.clone();
        }
        let ln = with_constants(|constants| base.ln(self.precision, self.for_base_of(exponent).direction, constants));
        // Any finite stand-in for an infinite exponent saturates, once it is this large.
        self.exp(&ln.mul_full_prec(&big(f64::from(exponent).clamp(-f64::MAX, f64::MAX))))
    }
}

fn with_constants(function: impl FnOnce(&mut Consts) -> BigFloat) -> BigFloat {
    thread_local! {
        /// Pi, e and ln 2 cost more to compute than the functions that use them.
        static CONSTANTS: RefCell<Consts> = RefCell::new(Consts::new().expect("out of memory"));
    }
    CONSTANTS.with_borrow_mut(function)
}

fn big(value: f64) -> BigFloat {
    BigFloat::from_f64(value, 64)
}

/// Rounds to binary32, by way of 32 bits rounded to odd.
fn round(value: &BigFloat) -> f32 {
    let (words, _, sign, exponent, _) = value.as_raw_parts().expect("every bound is finite");
    let Some((&top, rest)) = words.split_last() else { return 0.0 };
    let kept = top >> (WORD_BIT_SIZE - 32);
    let exact = kept << (WORD_BIT_SIZE - 32) == top && rest.iter().all(|&word| word == 0);
    let odd = if exact { kept } else { kept | 1 };
    libm::ldexp(odd as f64 * f64::from(sign.to_int()), exponent - 32) as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bounds_enclose_a_power() {
        let low = Bound { precision: 64, direction: RoundingMode::Down };
        let (high, close) = (low.opposite(), Bound { precision: 256, ..low });
        for exponent in [-77.7, 77.7] {
            let [low, close, high] = [low, close, high].map(|bound| bound.power(&big(0.3), exponent));
            assert!(low < close && close < high, "to the power of {exponent}");
        }
    }

    #[test]
    fn a_first_power_is_exact() {
        assert_eq!(Bound { precision: 64, direction: RoundingMode::Down }.power(&big(0.3), 1.0), big(0.3));
    }

    #[test]
    fn only_short_powers_are_taken_for_exact() {
        assert_eq!(short_power(9.0, 1.5), Some(27.0));
        assert_eq!(short_power(0.25, -2.0), Some(16.0));
        assert_eq!([(2.0, 0.5), (3.0, -1.0), (3.0, 16.0), (2.0, 151.0)].map(|(x, y)| short_power(x, y)), [None; 4]);
    }

    #[test]
    fn every_bit_counts_in_rounding() {
        // 1 + 2^-24 is a tie that rounds down to even, and 1 + 3 * 2^-24 one that rounds up.
        let near = |tie: f64, offset| round(&big(1.0 + tie / 16_777_216.0).add(&big(offset), 256, RoundingMode::None));
        assert_eq!([0.0, 1e-12, 1e-60].map(|offset| near(1.0, offset)), [1.0, 1.000_000_1, 1.000_000_1]);
        assert_eq!([0.0, -1e-12, -1e-60].map(|offset| near(3.0, offset)), [1.000_000_2, 1.000_000_1, 1.000_000_1]);
        assert_eq!(near(1.0, 1.5 / 2_147_483_648.0), 1.000_000_1);
    }
}
