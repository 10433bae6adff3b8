//! Seeded binary32 numbers of several kinds.

use std::f32::consts::{PI, TAU};
use std::ops::Range;

use fastrand::Rng;

const SPECIAL: [f32; 14] = [
    0.0,
    1e-45,
    f32::MIN_POSITIVE,
    0.5,
    0.999_999_94,
    1.0,
    1.000_000_1,
    2.0,
    3.0,
    PI,
    TAU,
    f32::MAX,
    f32::INFINITY,
    f32::NAN,
];

pub struct Draw(pub Rng);

impl Draw {
    pub fn one_in(&mut self, chances: u32) -> bool {
        self.0.u32(..chances) == 0
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.0.usize(..choices.len())]
    }

    pub fn uniform(&mut self, low: f32, high: f32) -> f32 {
        (f64::from(low) + self.0.f64() * (f64::from(high) - f64::from(low))) as f32
    }

    /// A positive number with a random significand and one of the given binary exponents.
    pub fn scaled(&mut self, exponents: Range<i32>) -> f32 {
        ((1.0 + self.0.f64()) * 2f64.powi(self.0.i32(exponents))) as f32
    }

    /// Like `scaled`, with a significand of random length. Short numbers make exact ties.
    pub fn short(&mut self, exponents: Range<i32>) -> f32 {
        f32::from_bits(self.scaled(exponents).to_bits() & (u32::MAX << self.0.u32(..24)))
    }

    pub fn signed(&mut self, value: f32) -> f32 {
        if self.0.bool() { value } else { -value }
    }

    /// Zero, or a number of either sign far too small to show in a binary64 sum with 1.
    pub fn speck(&mut self) -> f32 {
        let size = if self.one_in(3) { 0.0 } else { self.scaled(-149..-50) };
        self.signed(size)
    }

    /// `value` or one of its three neighbours on either side.
    pub fn near(&mut self, value: f32) -> f32 {
        let steps = self.0.i32(-3..=3);
        (0..steps.abs()).fold(value, |value, _| if steps > 0 { value.next_up() } else { value.next_down() })
    }

    /// Any bit pattern, with special, subnormal and short numbers favoured.
    pub fn wild(&mut self) -> f32 {
        let size = match self.0.u32(..6) {
            0 => self.pick(&SPECIAL),
            1 => self.scaled(-149..-120),
            2 => self.short(-8..8),
            3 => self.short(-149..128),
            _ => f32::from_bits(self.0.u32(..)),
        };
        self.signed(size)
    }

    /// `usual`, or now and then a wild number.
    pub fn mostly(&mut self, usual: f32) -> f32 {
        if self.one_in(12) { self.wild() } else { usual }
    }
}

/// What inputs are drawn for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Formula {
    Linear,
    Exp,
    Exp2,
    Attenuation,
    Spot,
    Blend,
    Range,
    Power,
}

impl Formula {
    pub const ALL: [Self; 8] =
        [Self::Linear, Self::Exp, Self::Exp2, Self::Attenuation, Self::Spot, Self::Blend, Self::Range, Self::Power];
}
