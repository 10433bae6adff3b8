//! From binary64 to binary32 without rounding twice.

/// The relative error of one binary64 operation, 2^-53. Error bounds count in this unit, written u.
pub const U: f64 = f64::EPSILON / 2.0;

/// The fast path's answer when it has none. Any NaN serves.
pub const UNDECIDED: f32 = f32::NAN;

/// The rounding of a value between `a` and `b`, if they round alike.
#[inline(always)]
pub fn between(a: f64, b: f64) -> f32 {
    let (a, b) = (a as f32, b as f32);
    if a.to_bits() == b.to_bits() { a } else { UNDECIDED }
}

/// The rounding of a value within the relative `error` of `estimate`, if that is enough to tell.
#[inline(always)]
pub fn within(estimate: f64, error: f64) -> f32 {
    let margin = estimate * error;
    between(estimate - margin, estimate + margin)
}

/// The rounding of a value within 6 u of `estimate`, which is not negative.
///
/// `excess` has the exact sign of the value minus its argument, a number of at most 25 bits.
#[inline(always)]
pub fn by_midpoint(estimate: f64, excess: impl FnOnce(f64) -> f64) -> f32 {
    /// 2^128: where rounding is concerned, the place of infinity.
    const OVERFLOW: f64 = 3.402_823_669_209_385e38;
    let (below, above) = ((estimate * (1.0 - 8.0 * U)) as f32, (estimate * (1.0 + 8.0 * U)) as f32);
    if below == above {
        return below;
    }
    let midpoint = (f64::from(below) + f64::from(above).clamp(0.0, OVERFLOW)) / 2.0;
    let excess = excess(midpoint);
    let unless_above = if excess < 0.0 { below } else { midpoint as f32 };
    if excess > 0.0 { above } else { unless_above }
}

/// The sum of two numbers, held exactly.
#[derive(Clone, Copy)]
pub struct Sum {
    /// The binary64 sum.
    pub rounded: f64,
    /// What its rounding lost.
    lost: f64,
}

impl Sum {
    /// Knuth's two-sum.
    #[inline(always)]
    pub fn new(a: f64, b: f64) -> Self {
        let rounded = a + b;
        let b_kept = rounded - a;
        Self { rounded, lost: (a - (rounded - b_kept)) + (b - b_kept) }
    }

    /// A number with the exact sign of `self - other`.
    #[inline(always)]
    pub fn excess_over(self, other: Self) -> f64 {
        if self.rounded == other.rounded { self.lost - other.lost } else { self.rounded - other.rounded }
    }

    /// The sum itself if binary64 holds it, else the neighbour whose last bit is 1.
    #[inline(always)]
    fn to_odd(self) -> f64 {
        let bits = self.rounded.to_bits();
        let truncated = bits.wrapping_sub((bits ^ self.lost.to_bits()) >> 63);
        if self.lost == 0.0 { self.rounded } else { f64::from_bits(truncated | 1) }
    }
}

/// a + b + c rounded to odd, which compares with any number of at most 52 bits as the exact sum does.
#[inline(always)]
pub fn sum_to_odd([a, b, c]: [f64; 3]) -> f64 {
    let first = Sum::new(b, c);
    let second = Sum::new(a, first.rounded);
    // Unless one of the two losses is zero, both lie far below the last bit that counts.
    Sum::new(second.rounded, Sum::new(first.lost, second.lost).to_odd()).to_odd()
}

/// The only NaN that these functions return: `0x7fc00000`.
///
/// ```
/// use fogcheck_oracle::reference;
///
/// assert_eq!(reference::blend(0.5, -f32::NAN, 1.0).to_bits(), reference::NAN.to_bits());
/// ```
pub const NAN: f32 = f32::from_bits(0x7fc0_0000);

/// The fast path's answer or, where it has none, the slow path's.
#[inline(always)]
pub fn or_else(fast: f32, slow: impl FnOnce() -> f32) -> f32 {
    if fast.is_nan() { slow() } else { fast }
}
