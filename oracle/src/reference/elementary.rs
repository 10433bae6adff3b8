//! The exponential and the power in binary64, with error bounds and without branches or tables, so that they vectorise.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

use super::rounding::{U, within};

/// Past this exponent, on either side, e^t rounds to 0 or to infinity in binary32, with room to spare.
pub const SATURATION: f64 = 110.0;

/// 1.5 * 2^52. A number added to it is rounded to an integer, which the low bits of the sum then hold.
const INTEGER_SHIFT: f64 = 6_755_399_441_055_744.0;

/// e^t for |t| <= `SATURATION`, to a relative error of (17 + 1.4 |t|) u.
///
/// The reduction costs (0.5 + 1.4 |t|) u, the approximant 8 u, and its evaluation under 8 u.
#[inline(always)]
pub fn exp(t: f64) -> f64 {
    let shifted = t * LOG2_E + (INTEGER_SHIFT + 1023.0);
    let r = t - (shifted - (INTEGER_SHIFT + 1023.0)) * LN_2;
    // The [5/5] Padé approximant, on |r| <= ln(2) / 2.
    let square = r * r;
    let even = (30.0 * square + 3360.0) * square + 30240.0;
    let odd = ((square + 420.0) * square + 15120.0) * r;
    (even + odd) / (even - odd) * f64::from_bits(shifted.to_bits() << 52)
}

/// ln x for a positive, normal x, to a relative error of 9 u.
#[inline(always)]
pub fn ln(x: f64) -> f64 {
    /// 2 atanh(s) / s as a series in s^2. The first term left out is worth 0.3 u.
    const SERIES: [f64; 10] = {
        let mut series = [0.0; 10];
        let mut n = 0;
        while n < series.len() {
            series[n] = 2.0 / (2 * n + 1) as f64;
            n += 1;
        }
        series
    };
    // x = m * 2^k, with m between sqrt(1/2) and sqrt(2).
    let biased_k = x.to_bits().wrapping_add(1f64.to_bits() - FRAC_1_SQRT_2.to_bits()) >> 52;
    let m = f64::from_bits(x.to_bits().wrapping_sub(biased_k << 52).wrapping_add(1f64.to_bits()));
    let k = f64::from_bits(INTEGER_SHIFT.to_bits() + biased_k) - (INTEGER_SHIFT + 1023.0);
    let s = (m - 1.0) / (m + 1.0);
    let [c0, c1, c2, c3, c4, c5, c6, c7, c8, c9] = SERIES;
    let s2 = s * s;
    let s4 = s2 * s2;
    let s8 = s4 * s4;
    let tail = (c1 + c2 * s2) + (c3 + c4 * s2) * s4 + ((c5 + c6 * s2) + (c7 + c8 * s2) * s4 + c9 * s8) * s8;
    k * LN_2 + s * (c0 + tail * s2)
}

/// The rounding of e^t, if that can be told. `t` has a relative error of 10 u at most, and an absolute `error` besides.
///
/// `error` is below 2^-10, or NaN.
#[inline(always)]
pub fn round_exp(t: f64, error: f64) -> f32 {
    let t = t.clamp(-SATURATION, SATURATION);
    within(exp(t), t.abs() * (12.0 * U) + (20.0 * U + 1.01 * error))
}

/// The rounding of `base` to the power of `exponent`, if that can be told. `base` has the relative `error`.
#[inline(always)]
pub fn round_power(base: f64, error: f64, exponent: f64) -> f32 {
    let t = exponent * ln(base);
    let error = exponent.abs() * error;
    let unless_saturated = if error < 1.0 / 1024.0 { error } else { f64::NAN };
    round_exp(t, if t.abs() > SATURATION + 2.0 * error { 0.0 } else { unless_saturated })
}
