//! A closed range of accepted values.

use half::f16;

use crate::Encoding;
use crate::bounds::EXPORT_FRACTION_BITS;
use crate::interval::Interval;

/// The values from `low` to `high`, both included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    /// The least value.
    pub low: f32,
    /// The greatest value.
    pub high: f32,
}

impl Range {
    /// Accepts every value, NaN included.
    pub const ANYTHING: Self = Self { low: f32::NEG_INFINITY, high: f32::INFINITY };
    pub(crate) const ONE: Self = Self::exactly(1.0);

    /// Accepts one value.
    pub const fn exactly(value: f32) -> Self {
        Self { low: value, high: value }
    }

    /// Whether `value` is accepted.
    pub fn contains(self, value: f32) -> bool {
        self.excess(value) == 0.0
    }

    /// How far `value` lies outside; infinitely far for a NaN that is not expected.
    pub fn excess(self, value: f32) -> f32 {
        if value < self.low {
            self.low - value
        } else if value > self.high {
            value - self.high
        } else if value.is_nan() == self.low.is_nan() || self == Self::ANYTHING {
            0.0
        } else {
            f32::INFINITY
        }
    }

    /// The least range that holds both.
    #[must_use]
    pub fn hull(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub(crate) fn covers_all_colors(self) -> bool {
        self.low <= 0.0 && self.high >= 1.0
    }

    /// The ends of an interval are binary32 numbers on every unit, so nothing is lost.
    pub(crate) fn of(interval: Interval) -> Self {
        Self { low: interval.low as f32 + 0.0, high: interval.high as f32 + 0.0 }
    }

    /// What a channel may stand for after a value in `interval` was stored in it, with an error of
    /// `conversion` steps in an integer format.
    pub(crate) fn stored(interval: Interval, encoding: Encoding, conversion: f64) -> Self {
        let Self { low, high } = Self::of(interval);
        match encoding {
            Encoding::Unorm(max) => {
                let steps = |value: f32| f64::from(value.clamp(0.0, 1.0)) * f64::from(max);
                let exported = f32::from_bits(low.to_bits() & u32::MAX << (23 - EXPORT_FRACTION_BITS));
                let least = (steps(low) - conversion).min(steps(exported) - 0.5);
                let codes = [least.ceil(), (steps(high) + conversion).floor()];
                let [low, high] = codes.map(|code| encoding.decode(max.min(code as u32)));
                Self { low, high }
            }
            Encoding::Half => Self { low: 0.0 - half_at_or_above(-low), high: half_at_or_above(high) },
            Encoding::Single => Self { low, high },
        }
    }
}

/// Direct3D lets a conversion to binary16 round either way.
fn half_at_or_above(value: f32) -> f32 {
    let nearest = f16::from_f32(value);
    let next = if nearest.is_sign_positive() { nearest.to_bits() + 1 } else { nearest.to_bits() - 1 };
    if nearest.to_f32() >= value { nearest } else { f16::from_bits(next) }.to_f32()
}
