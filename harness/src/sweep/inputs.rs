//! Ranges of consecutive binary32 numbers.

use std::fmt;

use rayon::prelude::*;

/// Enough to hide a round trip to a GPU or a program, and few enough to stay in the cache.
const BATCH_SIZE: u32 = 1 << 18;

/// Both ends are included, and given as places in the order of [`f32::total_cmp`].
#[derive(Clone, Copy, Debug)]
pub struct Inputs {
    first: i32,
    last: i32,
}

/// Turns a float's bits into its place, and back.
fn mirror_negatives(word: i32) -> i32 {
    word ^ ((word >> 31) & i32::MAX)
}

fn at_place(place: i32) -> f32 {
    f32::from_bits(mirror_negatives(place).cast_unsigned())
}

impl Inputs {
    pub const ALL: Self = Self { first: i32::MIN, last: i32::MAX };

    pub fn between(from: f32, to: f32) -> Option<Self> {
        let [first, last] = [from, to].map(|end| mirror_negatives(end.to_bits().cast_signed()));
        (first <= last).then_some(Self { first, last })
    }

    pub fn count(self) -> u64 {
        u64::from(self.last.abs_diff(self.first)) + 1
    }

    pub fn batches(self) -> impl IndexedParallelIterator<Item = Self> {
        (0..self.last.abs_diff(self.first) / BATCH_SIZE + 1).into_par_iter().map(move |index| {
            let first = self.first.wrapping_add_unsigned(index * BATCH_SIZE);
            Self { first, last: first.saturating_add_unsigned(BATCH_SIZE - 1).min(self.last) }
        })
    }

    /// The numbers of one batch, in rising order.
    pub fn values(self) -> Vec<f32> {
        (0..self.count() as u32).map(|offset| at_place(self.first.wrapping_add_unsigned(offset))).collect()
    }
}

impl fmt::Display for Inputs {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if self.count() == Self::ALL.count() {
            return formatter.write_str("every bit pattern");
        }
        write!(formatter, "{:?} to {:?}", at_place(self.first), at_place(self.last))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_crosses_both_zeros() {
        let values = Inputs::between(-1e-45, 3e-45).unwrap().values();
        assert_eq!(values.iter().map(|value| value.to_bits()).collect::<Vec<_>>(), [0x8000_0001, 0x8000_0000, 0, 1, 2]);
    }

    #[test]
    fn batches_cover_a_range_once() {
        for inputs in [Inputs::ALL, Inputs::between(-0.3, 77.0).unwrap(), Inputs::between(1.0, 1.0).unwrap()] {
            let batches: Vec<_> = inputs.batches().collect();
            assert_eq!((batches[0].first, batches[batches.len() - 1].last), (inputs.first, inputs.last));
            assert!(batches.windows(2).all(|pair| pair[0].last + 1 == pair[1].first));
        }
    }
}
