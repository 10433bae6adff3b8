//! What ps_1_x may do to a value: a device may hold it in fixed point, with few bits and a small range.

use super::instruction::Modifier;
use super::version::Version;
use crate::bounds::{FIXED_POINT_ERROR, PS_1_1_RANGE, PS_1_4_RANGE};
use crate::number::Number;

pub fn constant<N: Number>(value: N) -> N {
    value.give_or_take(FIXED_POINT_ERROR).limit(-1.0, 1.0)
}

/// The modifiers are meant for values in 0..1, and a device may clamp to that first.
pub fn modified<N: Number>(value: N, modifier: Modifier, version: Version) -> N {
    let apply = |x: N| match modifier {
        Modifier::Bias => x - x.like(0.5),
        Modifier::SignedScale => x + x - x.like(1.0),
        Modifier::Invert => x.like(1.0) - x,
        _ => x + x,
    };
    in_range(apply(value).or(apply(value.saturate())), version)
}

/// A device may round before the shift or after it.
pub fn result<N: Number>(value: N, shift: i32, version: Version) -> N {
    let scale = 2f32.powi(shift);
    let shifted = in_range(value, version) * value.like(scale);
    in_range(shifted.give_or_take(FIXED_POINT_ERROR * f64::from(scale.max(1.0))), version)
}

/// A device may wrap a coordinate that is out of its range.
pub fn coordinate<N: Number>(value: N) -> N {
    let fits = value.abs().ends()[1] <= PS_1_4_RANGE.into();
    if fits { value } else { value.or_anything() }
}

fn in_range<N: Number>(value: N, version: Version) -> N {
    let range = if version == Version::Ps14 { PS_1_4_RANGE } else { PS_1_1_RANGE };
    value.or(value.limit(-range, range))
}
