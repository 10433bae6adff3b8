//! The exponential and the power in binary64, with error bounds and without branches or tables, so that they vectorise.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

use super::rounding::{U, between};

/// Past this exponent, on either side, e^t rounds to 0 or to infinity in binary32, with room to spare.
pub const SATURATION: f64 = 110.0;

/// 1.5 * 2^52. A number added to it is rounded to an integer, which the low bits of the sum then hold.
const INTEGER: f64 = 6_755_399_441_055_744.0;

/// The same for an integer that is to become a binary64 exponent, whose bias it includes.
const EXPONENT: f64 = INTEGER + 1023.0;

/// How a * b + c is computed. The error bounds hold for both ways, so the choice affects speed and never a result.
#[derive(Clone, Copy, Debug)]
pub enum Math {
    Plain,
    /// For code compiled for a CPU that has the instruction. Elsewhere it is a slow library call.
    Fused,
}

impl Math {
    #[inline(always)]
    fn mul_add(self, a: f64, b: f64, c: f64) -> f64 {
        match self {
            Self::Plain => a * b + c,
            Self::Fused => a.mul_add(b, c),
        }
    }

    /// e^t for |t| <= `SATURATION`, to a relative error of (17 + 1.4 |t|) u.
    ///
    /// The reduction costs (0.5 + 1.4 |t|) u, the approximant under 8 u, and its evaluation under 8 u.
    #[inline(always)]
    pub fn exp(self, t: f64) -> f64 {
        let shifted = self.mul_add(t, LOG2_E, EXPONENT);
        let r = self.mul_add(EXPONENT - shifted, LN_2, t);
        // The [5/5] Padé approximant, on |r| <= ln(2) / 2.
        let square = r * r;
        let even = self.mul_add(self.mul_add(square, 30.0, 3360.0), square, 30240.0);
        let odd = self.mul_add(square + 420.0, square, 15120.0);
        self.mul_add(odd, r, even) / self.mul_add(odd, -r, even) * f64::from_bits(shifted.to_bits() << 52)
    }

    /// ln x for a positive, normal x, to a relative error of 9 u.
    #[inline(always)]
    pub fn ln(self, x: f64) -> f64 {
        // x = m * 2^k, with m between sqrt(1/2) and sqrt(2).
        let biased_k = x.to_bits().wrapping_add(1f64.to_bits() - FRAC_1_SQRT_2.to_bits()) >> 52;
        let m = f64::from_bits(x.to_bits().wrapping_sub(biased_k << 52).wrapping_add(1f64.to_bits()));
        let k = f64::from_bits(INTEGER.to_bits() + biased_k) - EXPONENT;
        // ln m = 2s + 2s^3/3 + ... + 2s^19/19. The first term left out is worth 0.3 u.
        let s = (m - 1.0) / (m + 1.0);
        let s2 = s * s;
        let s4 = s2 * s2;
        let s8 = s4 * s4;
        let low = self.mul_add(self.mul_add(s2, 2.0 / 9.0, 2.0 / 7.0), s4, self.mul_add(s2, 2.0 / 5.0, 2.0 / 3.0));
        let high = self.mul_add(self.mul_add(s2, 2.0 / 17.0, 2.0 / 15.0), s4, self.mul_add(s2, 2.0 / 13.0, 2.0 / 11.0));
        let tail = self.mul_add(self.mul_add(s8, 2.0 / 19.0, high), s8, low);
        self.mul_add(k, LN_2, s * self.mul_add(tail, s2, 2.0))
    }

    /// The rounding of e^t, if that can be told. |t| is at most `SATURATION`.
    ///
    /// `t` may have a relative error of 10 u, and besides it an absolute `error` below 2^-10.
    #[inline(always)]
    pub fn round_exp(self, t: f64, error: f64) -> f32 {
        let error = self.mul_add(t.abs(), 12.0 * U, self.mul_add(error, 1.01, 20.0 * U));
        let estimate = self.exp(t);
        between(self.mul_add(estimate, -error, estimate), self.mul_add(estimate, error, estimate))
    }

    /// The rounding of `base` to the power of `exponent`, if that can be told. `base` has the relative `error`.
    #[inline(always)]
    pub fn round_power(self, base: f64, error: f64, exponent: f64) -> f32 {
        let t = exponent * self.ln(base);
        let error = exponent.abs() * error;
        let if_small = if error < 1.0 / 1024.0 { error } else { f64::NAN };
        let saturated = t.abs() > self.mul_add(error, 2.0, SATURATION);
        self.round_exp(t.clamp(-SATURATION, SATURATION), if saturated { 0.0 } else { if_small })
    }
}
