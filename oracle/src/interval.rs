//! Interval arithmetic: each operation encloses the exact result, and every result that its [`Unit`] may give.
//!
//! What runs for every channel of every sample is inlined, here and in its callers: passing the ends through memory
//! costs more than the arithmetic.

pub mod formulas;

use std::ops::{Add, Mul, Neg, Sub};

use crate::bounds::Unit;

/// The values that a computation may have reached. Its ends are numbers of its unit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Interval {
    pub low: f64,
    pub high: f64,
    pub unit: &'static Unit,
}

impl Unit {
    /// The relative size of the last place.
    pub fn last_place(&self) -> f64 {
        1.0 / f64::from(1 << self.fraction_bits)
    }

    /// The least result that is at or above `value`, rounded or flushed.
    fn round_up(&self, value: f64) -> f64 {
        let dropped = u64::MAX >> (12 + self.fraction_bits);
        if value > self.max {
            f64::INFINITY
        } else if value > 0.0 {
            f64::from_bits((value.to_bits() + dropped) & !dropped).max(self.min_normal)
        } else if value > -self.min_normal {
            0.0
        } else {
            f64::from_bits(value.max(-self.max).to_bits() & !dropped)
        }
    }
}

/// `a + b` rounded up, so that a term too small for binary64 still counts.
fn add_up(a: f64, b: f64) -> f64 {
    let sum = a + b;
    if sum - a < b || sum - b < a { sum.next_up() } else { sum }
}

impl Interval {
    /// Encloses `low..=high`. A NaN may turn into anything.
    pub fn between(low: f64, high: f64, unit: &'static Unit) -> Self {
        if low <= high {
            Self { low: 0.0 - unit.round_up(-low), high: unit.round_up(high), unit }
        } else {
            Self { low: f64::NEG_INFINITY, high: f64::INFINITY, unit }
        }
    }

    /// An interval on the same unit.
    pub fn span(self, low: f64, high: f64) -> Self {
        Self::between(low, high, self.unit)
    }

    pub fn constant(self, value: impl Into<f64> + Copy) -> Self {
        self.span(value.into(), value.into())
    }

    pub fn limits(self) -> [f64; 2] {
        [self.low, self.high]
    }

    pub fn anything(self) -> Self {
        self.constant(f64::NAN)
    }

    pub fn hull(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high), ..self }
    }

    pub fn magnitude(self) -> f64 {
        self.high.max(-self.low)
    }

    pub fn widened(self, error: f64) -> Self {
        self.span(self.low - error, self.high + error)
    }

    pub fn widened_by_share(self, share: f64) -> Self {
        self.span(self.low - self.low.abs() * share, self.high + self.high.abs() * share)
    }

    /// Allows for `roundings` more roundings of values whose sizes add up to `size`, or for their underflow.
    pub fn with_roundings(self, roundings: f64, size: f64) -> Self {
        self.widened(roundings * (size * self.unit.last_place() + self.unit.min_normal))
    }

    pub fn clamped(self, low: f64, high: f64) -> Self {
        Self { low: self.low.clamp(low, high), high: self.high.clamp(low, high), ..self }
    }

    pub fn absolute(self) -> Self {
        Self { low: self.low.max(-self.high).max(0.0), high: self.magnitude(), ..self }
    }

    pub fn squared(self) -> Self {
        self.absolute() * self.absolute()
    }

    /// The result of `count` approximating instructions, whose exact value lies in `low..=high`.
    fn approximated(self, low: f64, high: f64, count: f64) -> Self {
        let is_exact = self.unit.exact_at_one && self.low == 1.0 && self.high == 1.0;
        if is_exact { self } else { self.span(low, high).widened_by_share(count * self.unit.approximation) }
    }

    pub fn reciprocal(self) -> Self {
        if self.low > 0.0 || self.high < 0.0 {
            self.approximated(1.0 / self.high, 1.0 / self.low, 1.0)
        } else {
            self.anything()
        }
    }

    /// A square root, be it computed as `sqrt(s)`, `s * rsq(s)` or `rcp(rsq(s))`.
    pub fn square_root(self) -> Self {
        self.approximated(self.low.sqrt(), self.high.sqrt(), 2.0)
    }

    pub fn reciprocal_root(self) -> Self {
        // The root of -0 is -0.
        self.approximated(1.0 / self.high.sqrt().abs(), 1.0 / self.low.sqrt().abs(), 1.0)
    }

    pub fn exp2(self) -> Self {
        // Past these limits every unit has flushed or overflowed, but binary64 has not.
        let [low, high] = [self.low, self.high].map(|end| end.clamp(-256.0, 256.0).exp2());
        self.span(low, high).widened_by_share(self.unit.approximation)
    }

    pub fn log2(self) -> Self {
        let error = |log: f64| self.unit.approximation * log.abs().clamp(1.0, 256.0);
        let [low, high] = [self.low.log2(), self.high.log2()];
        self.span(low - error(low), high + error(high))
    }

    /// The sum of `terms`, added in any order.
    pub fn total(terms: &[Self]) -> Self {
        let nonzero = || terms.iter().copied().filter(|term| term.magnitude() != 0.0);
        let in_order = nonzero().reduce(Add::add).unwrap_or(terms[0]);
        match nonzero().count() {
            0..=2 => in_order,
            // Every partial sum is at most the sum of the sizes, and the last rounding is already allowed for.
            count => in_order
                .with_roundings((count - 2) as f64, nonzero().map(Self::magnitude).sum())
                .widened_by_share(in_order.unit.last_place()),
        }
    }
}

impl Neg for Interval {
    type Output = Self;

    fn neg(self) -> Self {
        Self { low: -self.high, high: -self.low, ..self }
    }
}

impl Add for Interval {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.span(-add_up(-self.low, -other.low), add_up(self.high, other.high))
    }
}

impl Sub for Interval {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Mul for Interval {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        let products = [self.low * other.low, self.low * other.high, self.high * other.low, self.high * other.high];
        if products.iter().any(|product| product.is_nan()) {
            return self.anything();
        }
        let [a, b, c, d] = products;
        self.span(a.min(b).min(c.min(d)), a.max(b).max(c.max(d)))
    }
}
