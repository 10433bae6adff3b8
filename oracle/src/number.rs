//! The two number types that the pipeline is written over: `f32` gives the reference, [`Interval`] what is accepted.

use std::ops::{Add, Mul, Neg, Sub};

use crate::bounds::{BYTE, Unit};
use crate::forks::Forks;
use crate::interval::{Interval, formulas};
use crate::scene::Argb;
use crate::weights::Weights;
use crate::{Attenuation, Fog, FogMode, Spot, reference};

pub(crate) trait Number:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Neg<Output = Self>
{
    /// `value`, as `unit` holds it.
    fn new(value: f32, unit: &'static Unit) -> Self;
    /// `value`, on this number's unit.
    fn like(self, value: f32) -> Self;
    /// This number, handed to another unit.
    fn on(self, unit: &'static Unit) -> Self;
    /// The least and the greatest value that it may have.
    fn ends(self) -> [f64; 2];
    /// The reference is `self`; an implementation may also get `other`.
    fn or(self, other: Self) -> Self;
    /// The reference is `self`; an implementation may be off by `error`.
    fn give_or_take(self, error: f64) -> Self;
    /// The nearest multiple of 1/255; an implementation may round either way.
    fn to_byte(self) -> Self;
    /// Clamped to `low..=high`. NaN becomes `low`.
    fn limit(self, low: f32, high: f32) -> Self;
    fn abs(self) -> Self;
    fn recip(self) -> Self;
    fn pow(self, exponent: f32) -> Self;
    /// The same for an exponent that was computed.
    fn raised_to(self, exponent: Self) -> Self;
    /// 1 / sqrt.
    fn rsq(self) -> Self;
    /// To base 2.
    fn exponential(self) -> Self;
    /// To base 2.
    fn logarithm(self) -> Self;
    fn floor(self) -> Self;
    fn larger(self, other: Self) -> Self;
    /// The reference adds from left to right; an implementation in any order.
    fn sum(terms: &[Self]) -> Self;
    fn length(vector: [Self; 3]) -> Self;
    fn interpolate(values: [Self; 3], weights: &Weights) -> Self;
    /// The clamped fog factor at this distance, where start and end differ.
    fn fog_factor(self, fog: &Fog) -> Self;
    /// The same before its clamp.
    fn fog_curve(self, fog: &Fog) -> Self;
    fn attenuation(self, light: &Attenuation, forks: &mut Forks) -> Self;
    fn spot_factor(self, spot: &Spot, forks: &mut Forks) -> Self;
    fn blend(self, color: Self, fog_color: Self) -> Self;

    /// A `D3DCOLOR` on this number's unit, divided by 255 or multiplied by its reciprocal.
    fn unpack(self, color: Argb) -> [Self; 4] {
        color.rgba().map(|byte| {
            let byte = f32::from(byte);
            self.like(byte / 255.0).or(self.like(byte) * self.like(1.0 / 255.0)).saturate()
        })
    }

    fn saturate(self) -> Self {
        self.limit(0.0, 1.0)
    }

    /// The reference is `self`; an implementation may get any value, or NaN.
    fn or_anything(self) -> Self {
        self.or(self.like(f32::NAN))
    }

    /// `self`, which was computed from `input`. If that may be NaN, implementations differ on what comes of it.
    fn keeping_nan_of(self, input: Self) -> Self {
        if input.ends() == [f64::NEG_INFINITY, f64::INFINITY] { self.or_anything() } else { self }
    }

    fn middle(self) -> f64 {
        let [low, high] = self.ends();
        low.midpoint(high)
    }

    /// How far it may be from its middle.
    fn radius(self) -> f64 {
        self.ends()[1] - self.middle()
    }
}

impl Number for f32 {
    fn new(value: f32, _: &'static Unit) -> Self {
        value
    }

    fn like(self, value: f32) -> Self {
        value
    }

    fn on(self, _: &'static Unit) -> Self {
        self
    }

    fn ends(self) -> [f64; 2] {
        [self.into(); 2]
    }

    fn or(self, _: Self) -> Self {
        self
    }

    fn give_or_take(self, _: f64) -> Self {
        self
    }

    fn to_byte(self) -> Self {
        (self.saturate() * 255.0).round_ties_even() / 255.0
    }

    fn limit(self, low: f32, high: f32) -> Self {
        // `max` may return either zero, depending on the CPU.
        if self > low { self.min(high) } else { low }
    }

    fn abs(self) -> Self {
        f32::abs(self)
    }

    fn recip(self) -> Self {
        1.0 / self
    }

    fn pow(self, exponent: f32) -> Self {
        reference::power(self, exponent)
    }

    fn raised_to(self, exponent: Self) -> Self {
        reference::power(self, exponent)
    }

    fn rsq(self) -> Self {
        (1.0 / f64::from(self).sqrt()) as f32
    }

    fn exponential(self) -> Self {
        reference::power(2.0, self)
    }

    fn logarithm(self) -> Self {
        libm::log2(self.into()) as f32
    }

    fn floor(self) -> Self {
        f32::floor(self)
    }

    fn larger(self, other: Self) -> Self {
        if self >= other { self } else { other }
    }

    fn sum(terms: &[Self]) -> Self {
        terms.iter().sum()
    }

    fn length(vector: [Self; 3]) -> Self {
        reference::range_distance(vector)
    }

    fn interpolate(values: [Self; 3], weights: &Weights) -> Self {
        weights.mix(values.map(f64::from)) as f32
    }

    fn fog_factor(self, fog: &Fog) -> Self {
        reference::fog_factor(fog, self)
    }

    fn fog_curve(self, fog: &Fog) -> Self {
        match fog.mode {
            FogMode::Linear => (fog.end - self) / (fog.end - fog.start),
            FogMode::Exp if self.is_sign_negative() != fog.density.is_sign_negative() => 1.0 / (-self).fog_factor(fog),
            FogMode::Exp | FogMode::Exp2 => self.fog_factor(fog),
        }
    }

    fn attenuation(self, light: &Attenuation, _: &mut Forks) -> Self {
        reference::attenuation(light, self)
    }

    fn spot_factor(self, spot: &Spot, _: &mut Forks) -> Self {
        reference::spot_factor(spot, self)
    }

    fn blend(self, color: Self, fog_color: Self) -> Self {
        reference::blend(self, color, fog_color)
    }
}

impl Number for Interval {
    fn new(value: f32, unit: &'static Unit) -> Self {
        Self::between(value.into(), value.into(), unit)
    }

    fn like(self, value: f32) -> Self {
        self.constant(value)
    }

    fn on(self, unit: &'static Unit) -> Self {
        Self::between(self.low, self.high, unit)
    }

    fn ends(self) -> [f64; 2] {
        self.limits()
    }

    fn or(self, other: Self) -> Self {
        self.hull(other)
    }

    fn give_or_take(self, error: f64) -> Self {
        // Most such errors are 0 under `fp32`, and the ends are rounded already.
        if error == 0.0 { self } else { self.widened(error) }
    }

    fn to_byte(self) -> Self {
        self.widened(BYTE).saturate()
    }

    fn limit(self, low: f32, high: f32) -> Self {
        self.clamped(low.into(), high.into())
    }

    fn abs(self) -> Self {
        self.absolute()
    }

    fn recip(self) -> Self {
        self.reciprocal()
    }

    fn pow(self, exponent: f32) -> Self {
        formulas::power(self, exponent)
    }

    fn raised_to(self, exponent: Self) -> Self {
        (exponent * self.log2()).exponential()
    }

    fn rsq(self) -> Self {
        self.reciprocal_root()
    }

    fn exponential(self) -> Self {
        self.exp2().keeping_nan_of(self)
    }

    fn logarithm(self) -> Self {
        self.log2()
    }

    fn floor(self) -> Self {
        self.span(self.low.floor(), self.high.floor())
    }

    fn larger(self, other: Self) -> Self {
        self.span(self.low.max(other.low), self.high.max(other.high)).keeping_nan_of(self).keeping_nan_of(other)
    }

    fn sum(terms: &[Self]) -> Self {
        Self::total(terms)
    }

    fn length(vector: [Self; 3]) -> Self {
        Self::total(&vector.map(Self::squared)).limit(0.0, f32::INFINITY).square_root()
    }

    #[inline(always)]
    fn interpolate(values: [Self; 3], weights: &Weights) -> Self {
        let [low, _] = weights.spread(values.map(|value| value.low));
        let [_, high] = weights.spread(values.map(|value| value.high));
        values[0].span(low, high)
    }

    fn fog_factor(self, fog: &Fog) -> Self {
        self.fog_curve(fog).saturate()
    }

    fn fog_curve(self, fog: &Fog) -> Self {
        formulas::fog_curve(fog, self)
    }

    fn attenuation(self, light: &Attenuation, forks: &mut Forks) -> Self {
        formulas::attenuation(light, self, forks)
    }

    fn spot_factor(self, spot: &Spot, forks: &mut Forks) -> Self {
        formulas::spot_factor(spot, self, forks)
    }

    #[inline(always)]
    fn blend(self, color: Self, fog_color: Self) -> Self {
        formulas::blend(self, color, fog_color)
    }
}
