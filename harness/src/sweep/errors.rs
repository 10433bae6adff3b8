//! Comparing a backend's values with the reference, and counting the differences.

use fogcheck_oracle::bounds::{LEAST_LINEAR_ULPS, LEAST_ULPS};
use fogcheck_oracle::{Fog, FogMode, Formula, Outcome, Profile};

/// How many values are compared at once. Most blocks have no difference at all.
const BLOCK: usize = 1024;

/// A value that is not the reference.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Miss {
    pub input: f32,
    pub value: f32,
    pub reference: f32,
}

impl Miss {
    /// How many floats apart the two are, with both zeros as one.
    pub fn ulps(&self) -> u32 {
        let place = |x: f32| x.abs().to_bits().cast_signed() * if x < 0.0 { -1 } else { 1 };
        place(self.value).abs_diff(place(self.reference))
    }

    pub fn absolute_error(&self) -> f64 {
        (f64::from(self.value) - f64::from(self.reference)).abs()
    }
}

/// Each input is counted once: in the histogram, or as exact, flushed, wrongly NaN or undecided.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Errors {
    pub exact: u64,
    /// Row n counts errors from 2^n up to 2^(n+1) - 1 ULP.
    pub histogram: [u64; 32],
    /// Zeros where the reference is subnormal. In ULP they would hide every other error.
    pub flushed: u64,
    /// A NaN on one side only.
    pub wrongly_nan: u64,
    /// Inputs at which the profile accepts anything.
    pub undecided: u64,
    pub rejected: u64,
    pub most_ulps: Option<Miss>,
    pub most_absolute: Option<Miss>,
    pub first_rejected: Option<Miss>,
    pub last_rejected: Option<Miss>,
}

impl Errors {
    /// These errors together with those of later inputs.
    pub fn then(mut self, later: Self) -> Self {
        self.histogram.iter_mut().zip(later.histogram).for_each(|(count, more)| *count += more);
        self.exact += later.exact;
        self.flushed += later.flushed;
        self.wrongly_nan += later.wrongly_nan;
        self.undecided += later.undecided;
        self.rejected += later.rejected;
        later.most_ulps.into_iter().chain(later.most_absolute).for_each(|miss| self.note_size(miss));
        self.first_rejected = self.first_rejected.or(later.first_rejected);
        self.last_rejected = later.last_rejected.or(self.last_rejected);
        self
    }

    /// Counts `first` and the same miss at the other `inputs`.
    fn add(&mut self, first: Miss, inputs: &[f32], verdict: Outcome) {
        let count = inputs.len() as u64;
        if verdict == Outcome::Undecided {
            self.undecided += count;
        } else if first.value.is_nan() || first.reference.is_nan() {
            self.wrongly_nan += count;
        } else if first.value == 0.0 && first.reference.is_subnormal() {
            self.flushed += count;
        } else {
            self.histogram[first.ulps().ilog2() as usize] += count;
            self.note_size(first);
        }
        if verdict == Outcome::Fail {
            self.rejected += count;
            self.first_rejected.get_or_insert(first);
            self.last_rejected = Some(Miss { input: inputs[inputs.len() - 1], ..first });
        }
    }

    fn note_size(&mut self, miss: Miss) {
        if self.most_ulps.is_none_or(|most| miss.ulps() > most.ulps()) {
            self.most_ulps = Some(miss);
        }
        if self.most_absolute.is_none_or(|most| miss.absolute_error() > most.absolute_error()) {
            self.most_absolute = Some(miss);
        }
    }
}

#[derive(Clone, Copy)]
pub struct Judge {
    pub formula: Formula,
    pub profile: Profile,
}

impl Judge {
    /// Whether the profile has an opinion on the formula with these parameters.
    pub fn can_reject(&self) -> bool {
        [0.0, 0.5, 1.0].into_iter().any(|input| !self.formula.accepted(input, self.profile).is_undecided())
    }

    /// Judges the values at consecutive inputs.
    pub fn errors(&self, inputs: &[f32], values: &[f32]) -> Errors {
        let mut errors = Errors::default();
        let decided = self.decided(inputs);
        errors.undecided = (inputs.len() - decided.len()) as u64;
        let mut references = [0.0; BLOCK];
        for (inputs, values) in inputs[decided.clone()].chunks(BLOCK).zip(values[decided].chunks(BLOCK)) {
            let references = &mut references[..inputs.len()];
            self.formula.references(inputs, references);
            // Without an early exit, this runs on SIMD.
            if values.iter().zip(&*references).fold(true, |is_exact, (value, truth)| is_exact & (value == truth)) {
                errors.exact += inputs.len() as u64;
            } else {
                self.add_block(inputs, values, references, &mut errors);
            }
        }
        errors
    }

    /// Direct3D says nothing of the infinities and NaNs, which lie at both ends of the order.
    fn decided(&self, inputs: &[f32]) -> std::ops::Range<usize> {
        if self.profile == Profile::Exact {
            return 0..inputs.len();
        }
        inputs.partition_point(|x| x.total_cmp(&f32::MIN).is_lt())
            ..inputs.partition_point(|x| x.total_cmp(&f32::MAX).is_le())
    }

    fn add_block(&self, inputs: &[f32], values: &[f32], references: &[f32], errors: &mut Errors) {
        let pair = |index: usize| [values[index].to_bits(), references[index].to_bits()];
        let mut start = 0;
        while start < inputs.len() {
            let (value, reference) = (values[start], references[start]);
            if value == reference || (value.is_nan() && reference.is_nan()) {
                errors.exact += 1;
                start += 1;
            } else {
                let end = (start + 1..inputs.len()).find(|&index| pair(index) != pair(start)).unwrap_or(inputs.len());
                self.add_run(&inputs[start..end], value, reference, errors);
                start = end;
            }
        }
    }

    /// Judges neighbouring inputs that share a value and a reference. A verdict costs as much as a hundred values.
    /// The accepted range only drifts along such a run, so a verdict that holds at both ends holds between them.
    fn add_run(&self, inputs: &[f32], value: f32, reference: f32, errors: &mut Errors) {
        let first = Miss { input: inputs[0], value, reference };
        let verdict = self.verdict(first);
        if inputs.len() == 1 || verdict == self.verdict(Miss { input: inputs[inputs.len() - 1], ..first }) {
            errors.add(first, inputs, verdict);
        } else {
            let (earlier, later) = inputs.split_at(inputs.len() / 2);
            self.add_run(earlier, value, reference, errors);
            self.add_run(later, value, reference, errors);
        }
    }

    fn verdict(&self, miss: Miss) -> Outcome {
        if self.profile == Profile::Exact {
            return Outcome::Fail;
        }
        if self.is_within_every_bound(miss) {
            return Outcome::Pass;
        }
        match self.formula.accepted(miss.input, self.profile) {
            accepted if accepted.is_undecided() => Outcome::Undecided,
            accepted if accepted.contains(miss.value) => Outcome::Pass,
            _ => Outcome::Fail,
        }
    }

    /// Whether a miss is too small for any profile but `exact` to reject, which spares nearly all the verdicts.
    ///
    /// The profiles allow each formula's last step at least this much. That says nothing where the result may be a
    /// constant or a clamp's, which are exact. A test holds this to the oracle.
    fn is_within_every_bound(&self, miss: Miss) -> bool {
        let is_linear = matches!(self.formula, Formula::Fog(Fog { mode: FogMode::Linear, .. }));
        let is_below_one = miss.value.max(miss.reference) < 1.0;
        miss.reference.is_normal()
            && (is_below_one || miss.value.min(miss.reference) > 1.0)
            && miss.ulps() <= if is_linear { LEAST_LINEAR_ULPS } else { LEAST_ULPS }
    }
}

#[cfg(test)]
mod tests;
