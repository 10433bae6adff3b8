//! Branches that rounding can send either way: the computation is run once for each way, and nothing between counts.

/// A computation with more outcomes than this is not worth judging.
const MAX_OUTCOMES: usize = 256;

/// The way that one run takes at each doubtful branch.
#[derive(Default)]
pub(crate) struct Forks {
    ways: Vec<bool>,
    passed: usize,
}

impl Forks {
    /// Whether a value in the range `a` is above one in the range `b`.
    pub fn is_above(&mut self, [a_low, a_high]: [f64; 2], [b_low, b_high]: [f64; 2]) -> bool {
        let (surely, possibly) = (a_low > b_high, a_high > b_low);
        if surely == possibly {
            return surely;
        }
        if self.passed == self.ways.len() {
            self.ways.push(false);
        }
        self.passed += 1;
        self.ways[self.passed - 1]
    }

    /// Every outcome of `compute`, or `None` if there are too many.
    pub fn outcomes<T>(mut compute: impl FnMut(&mut Self) -> T) -> Option<Vec<T>> {
        let mut forks = Self::default();
        let mut outcomes = Vec::with_capacity(1);
        for _ in 0..MAX_OUTCOMES {
            outcomes.push(compute(&mut forks));
            let Some(last_untried) = forks.ways.iter().rposition(|&way| !way) else { return Some(outcomes) };
            forks.ways.truncate(last_untried);
            forks.ways.push(true);
            forks.passed = 0;
        }
        None
    }
}
