//! Compares the oracle with the truth, and counts.

use fogcheck_oracle::reference::batch::Level;

use crate::curve::Curve;
use crate::truth::{self, distance_to_tie, expected_bits};

/// How many mismatches of one check are shown.
const SHOWN: usize = 5;

#[derive(Default)]
pub struct Counts {
    pub inputs: u64,
    /// Inputs that MPFR evaluated.
    pub evaluated: u64,
    pub ties: u64,
    /// Values within a relative 2^-48 of a tie, but not on it.
    pub near_ties: u64,
    pub mismatches: u64,
    pub examples: Vec<String>,
}

impl Counts {
    pub fn merge(mut self, other: Self) -> Self {
        self.inputs += other.inputs;
        self.evaluated += other.evaluated;
        self.ties += other.ties;
        self.near_ties += other.near_ties;
        self.mismatches += other.mismatches;
        self.examples.extend(other.examples);
        self.examples.truncate(SHOWN);
        self
    }

    /// Checks the single-value function against MPFR, and every SIMD level against that function.
    pub fn of_each(curve: &Curve, xs: &[f32]) -> Self {
        let (mut counts, values) = Self::of_levels(curve, xs);
        counts.check_with_mpfr(curve, xs, &values);
        counts
    }

    /// Like `of_each`, where the true curve is monotonic along `xs`. A run of equal results that is right at both ends
    /// is then right throughout, so MPFR evaluates only the ends.
    pub fn of_monotonic(curve: &Curve, xs: &[f32]) -> Self {
        let (mut counts, values) = Self::of_levels(curve, xs);
        let (mut ends, mut end_values, mut first) = (Vec::new(), Vec::new(), 0);
        for run in values.chunk_by(|a, b| a.to_bits() == b.to_bits()) {
            ends.extend([xs[first], xs[first + run.len() - 1]].iter().take(run.len()));
            end_values.resize(ends.len(), run[0]);
            first += run.len();
        }
        counts.check_with_mpfr(curve, &ends, &end_values);
        counts
    }

    fn of_levels(curve: &Curve, xs: &[f32]) -> (Self, Vec<f32>) {
        let mut counts = Self { inputs: xs.len() as u64, ..Self::default() };
        let values: Vec<f32> = xs.iter().map(|&x| curve.single(x)).collect();
        for (name, level) in Level::available() {
            for ((&x, single), batch) in xs.iter().zip(&values).zip(curve.batch(level, xs).unwrap_or_default()) {
                counts.compare(curve, x, (name, batch), single.to_bits());
            }
        }
        (counts, values)
    }

    fn check_with_mpfr(&mut self, curve: &Curve, xs: &[f32], values: &[f32]) {
        for ((&x, &value), truth) in xs.iter().zip(values).zip(truth::values(curve, xs)) {
            let distance = distance_to_tie(truth);
            self.evaluated += 1;
            self.ties += u64::from(distance == 0.0);
            self.near_ties += u64::from(distance > 0.0 && distance < 2f64.powi(-48));
            self.compare(curve, x, ("the single-value function", value), expected_bits(truth));
        }
    }

    #[inline]
    pub fn compare(&mut self, curve: &Curve, x: f32, (source, value): (&str, f32), expected: u32) {
        if value.to_bits() != expected {
            self.mismatches += 1;
            if self.examples.len() < SHOWN {
                let bits = value.to_bits();
                self.examples.push(format!("{curve:?} at {x:?}: {source} gives {bits:#010x}, not {expected:#010x}"));
            }
        }
    }
}
