//! How much each corner of a primitive counts at a pixel, and how far an implementation's interpolation may stray.

use std::array::from_fn;

/// The corners' weights at one pixel.
#[derive(Clone, Copy)]
pub struct Weights {
    pub shares: [f64; 3],
    /// How far the shares change if the primitive is displaced in x and in y.
    pub swings: [[f64; 3]; 2],
    /// For each corner, the rounding error of its plane, relative to its value.
    pub errors: [f64; 3],
    pub rhw_error: f64,
}

pub fn dot(a: [f64; 3], b: [f64; 3]) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

pub fn largest(values: [f64; 3]) -> f64 {
    values.into_iter().fold(0.0, |largest, value| value.abs().max(largest))
}

impl Weights {
    /// The value at the pixel. Equal values give that value exactly.
    pub fn mix(&self, values: [f64; 3]) -> f64 {
        let [first, second, third] = values;
        if first == second && first == third { first } else { dot(self.shares, values) }
    }

    /// The relative error of a value that is the same at every corner.
    pub fn rounding(&self) -> f64 {
        largest(self.errors)
    }

    /// The least and the greatest value that an implementation may get at the pixel.
    #[inline(always)]
    pub fn spread(&self, values: [f64; 3]) -> [f64; 2] {
        let value = self.mix(values);
        let displaced = dot(self.swings[0], values).abs() + dot(self.swings[1], values).abs();
        let reweighted = 2.0 * self.rhw_error * dot(self.shares, values.map(|corner| (corner - value).abs())).abs();
        let rounded = largest(from_fn(|i| self.errors[i] * values[i].abs().max(value.abs())));
        let error = displaced + reweighted + rounded;
        [value - error, value + error]
    }
}
