//! What each arithmetic instruction computes, and how far an implementation may be from that.
//!
//! A condition is a number: 0 or 1, or the interval of both where rounding leaves it in doubt. What depends on a
//! doubtful one is the hull of both results, so a doubt that reaches no output costs nothing.

use std::array::from_fn;

use super::instruction::{Comparison, Instruction, Mask};
use super::opcode::Opcode;
use super::version::Version;
use crate::bounds::{
    LARGEST_ANGLE, LARGEST_POWER, LIT_ERROR, LIT_EXPONENT_ERROR, PARTIAL_ERROR, POW_ERROR, SINCOS_ERROR,
};
use crate::number::Number;

/// The result in the components of `mask`. The others hold no particular value. A matrix macro is [`dot`]s instead.
pub fn evaluate<N: Number>(instruction: &Instruction, mask: Mask, [a, b, c]: [[N; 4]; 3], version: Version) -> [N; 4] {
    let each = |component: &dyn Fn(usize) -> N| from_fn(|i| if mask.has(i) { component(i) } else { a[i] });
    let (x, like) = (a[0], |value| a[0].like(value));
    let against = |comparison, value: N, other| compare(comparison, value, like(other));
    match instruction.opcode {
        Opcode::Abs => each(&|i| abs(a[i])),
        Opcode::Add => each(&|i| a[i] + b[i]),
        Opcode::Sub => each(&|i| a[i] - b[i]),
        Opcode::Mul => each(&|i| a[i] * b[i]),
        // The product's interval holds its exact value, so the sum may be fused.
        Opcode::Mad => each(&|i| a[i] * b[i] + c[i]),
        Opcode::Lrp if version.is_ps_1_x() => each(&|i| a[i].or(a[i].saturate()).blend(b[i], c[i])),
        Opcode::Lrp => each(&|i| a[i].blend(b[i], c[i])),
        Opcode::Max => each(&|i| a[i].larger(b[i])),
        Opcode::Min => each(&|i| -(-a[i]).larger(-b[i])),
        Opcode::Frc => each(&|i| fraction(a[i])),
        // A tie may go either way.
        Opcode::Mova => each(&|i| (a[i] + like(0.5)).floor().or(-(like(0.5) - a[i]).floor())),

        Opcode::Slt => each(&|i| compare(Comparison::Less, a[i], b[i])),
        Opcode::Sge => each(&|i| compare(Comparison::GreaterEqual, a[i], b[i])),
        Opcode::Sgn => each(&|i| against(Comparison::Greater, a[i], 0.0) - against(Comparison::Less, a[i], 0.0)),
        Opcode::Cmp => each(&|i| select(against(Comparison::GreaterEqual, a[i], 0.0), b[i], c[i])),
        Opcode::Cnd => each(&|i| {
            let chosen = select(against(Comparison::Greater, a[i], 0.5), b[i], c[i]);
            // Wine's tests find drivers on Windows that skip the test of a co-issued colour.
            if instruction.coissue && mask != Mask::W && version.is_before_ps_1_4() { chosen.or(b[i]) } else { chosen }
        }),
        _ if let Some(comparison) = instruction.comparison => each(&|i| compare(comparison, a[i], b[i])),

        Opcode::Dp2add => [sum(&[a[0] * b[0], a[1] * b[1], c[0]]); 4],
        Opcode::Dp3 => [dot(a, b, 3); 4],
        Opcode::Dp4 => [dot(a, b, 4); 4],
        Opcode::Crs => each(&|i| a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3]),
        Opcode::Dst => [like(1.0), a[1] * b[1], a[2], b[3]],
        Opcode::Nrm => {
            let scale = abs(dot(a, a, 3)).rsq();
            each(&|i| a[i] * scale)
        }
        Opcode::Lit => lit(a),

        Opcode::Rcp => [x.recip(); 4],
        Opcode::Rsq => [abs(x).rsq(); 4],
        Opcode::Exp => [x.exponential(); 4],
        Opcode::Log => [abs(x).logarithm(); 4],
        Opcode::Pow => [off_by_share(abs(x).raised_to(b[0]), POW_ERROR); 4],
        Opcode::Expp => {
            let power = off_by_share(x.exponential(), PARTIAL_ERROR);
            if version == Version::Vs11 { [x.floor().exponential(), fraction(x), power, like(1.0)] } else { [power; 4] }
        }
        Opcode::Logp => {
            let log = off_by(abs(x).logarithm(), PARTIAL_ERROR);
            // Direct3D 8 had the exponent, the mantissa and 1 in the other three, and its hardware still runs vs_1_1.
            let other = if version == Version::Vs11 { log.or_anything() } else { log };
            [other, other, log, other]
        }
        Opcode::Sincos => [wave(x, libm::cos), wave(x, libm::sin), x, x],
        _ => a,
    }
}

pub fn dot<N: Number>(a: [N; 4], b: [N; 4], length: usize) -> N {
    let products: [N; 4] = from_fn(|i| a[i] * b[i]);
    sum(&products[..length])
}

/// In some order of adding, a partial sum may overflow where the whole does not.
fn sum<N: Number>(terms: &[N]) -> N {
    let size: f64 = terms.iter().map(|term| term.abs().ends()[1]).sum();
    let total = N::sum(terms);
    if total.like(size as f32).ends()[1].is_finite() { total } else { total.or_anything() }
}

pub fn abs<N: Number>(value: N) -> N {
    value.abs().keeping_nan_of(value)
}

/// NaN is unequal to everything, and neither less nor greater.
pub fn compare<N: Number>(comparison: Comparison, a: N, b: N) -> N {
    let ([a_low, a_high], [b_low, b_high]) = (a.ends(), b.ends());
    let (surely, possibly) = match comparison {
        Comparison::Greater => (a_low > b_high, a_high > b_low),
        Comparison::GreaterEqual => (a_low >= b_high, a_high >= b_low),
        Comparison::Equal => (a_low >= b_high && b_low >= a_high, a_high >= b_low && b_high >= a_low),
        Comparison::Less => return compare(Comparison::Greater, b, a),
        Comparison::LessEqual => return compare(Comparison::GreaterEqual, b, a),
        Comparison::NotEqual => return not(compare(Comparison::Equal, a, b)),
    };
    a.like(surely.into()).or(a.like(possibly.into()))
}

pub fn not<N: Number>(condition: N) -> N {
    condition.like(1.0) - condition
}

pub fn select<N: Number>(condition: N, if_so: N, if_not: N) -> N {
    match condition.ends() {
        [1.0, 1.0] => if_so,
        [0.0, 0.0] => if_not,
        _ => if_so.or(if_not),
    }
}

/// Within rounding of a whole number, it is all of 0..1.
fn fraction<N: Number>(value: N) -> N {
    let rest = value - value.floor();
    rest.saturate().keeping_nan_of(rest)
}

fn off_by_share<N: Number>(value: N, share: f64) -> N {
    value * value.like(1.0).give_or_take(share)
}

/// The error is absolute below 1, else relative.
fn off_by<N: Number>(value: N, error: f64) -> N {
    value.give_or_take(error).or(off_by_share(value, error))
}

fn lit<N: Number>([diffuse, specular, _, exponent]: [N; 4]) -> [N; 4] {
    let (zero, one) = (diffuse.like(0.0), diffuse.like(1.0));
    let if_positive = |test, value| select(compare(Comparison::Greater, test, zero), value, zero);
    let capped = exponent.limit(-LARGEST_POWER, LARGEST_POWER).keeping_nan_of(exponent);
    let power = abs(specular).raised_to(capped.give_or_take(LIT_EXPONENT_ERROR));
    let highlight = if_positive(specular, off_by(power, LIT_ERROR));
    [one, if_positive(diffuse, off_by(diffuse, LIT_ERROR)), if_positive(diffuse, highlight), one]
}

/// A sine or a cosine, whose slope is at most 1.
fn wave<N: Number>(angle: N, function: fn(f64) -> f64) -> N {
    let value = angle.like(function(angle.middle()) as f32).give_or_take(angle.radius() + SINCOS_ERROR);
    if angle.abs().ends()[1] <= LARGEST_ANGLE { value } else { value.or_anything() }
}
