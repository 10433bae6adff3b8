//! Intervals, ranges, forks and sets at their edges.

use crate::bounds::Unit;
use crate::forks::Forks;
use crate::interval::Interval;
use crate::number::Number;
use crate::{Encoding, Profile, Quirk, Quirks, Range};

const INFINITY: f64 = f64::INFINITY;
const ANYTHING: [f64; 2] = [-INFINITY, INFINITY];

fn unit(profile: Profile) -> &'static Unit {
    profile.bounds().unwrap().pixel
}

fn single(low: f64, high: f64) -> Interval {
    Interval::between(low, high, unit(Profile::Fp32))
}

#[test]
fn ends_are_rounded_outwards_to_the_unit() {
    let half = |value| Interval::between(value, value, unit(Profile::Fp16)).ends();
    let least_normal = 1.0 / 16384.0;
    assert_eq!(half(2049.0), [2048.0, 2050.0]);
    assert_eq!(half(-2049.0), [-2050.0, -2048.0]);
    assert_eq!(half(65504.0), [65504.0; 2]);
    assert_eq!(half(1e5), [65504.0, INFINITY]);
    assert_eq!(half(least_normal), [least_normal; 2]);
    assert_eq!(half(1e-6), [0.0, least_normal]);
    assert_eq!(half(0.0), [0.0; 2]);
    assert_eq!(half(f64::NAN), ANYTHING);

    let period = Interval::between(1e-30, 1e30, unit(Profile::Legacy));
    assert_eq!((period.ends(), (-period.span(1e-30, 1e-30)).low), ([0.0, INFINITY], -1.0 / (1u64 << 62) as f64));
}

#[test]
fn a_term_too_small_for_binary64_still_moves_a_sum() {
    let (one, tiny) = (single(1.0, 1.0), single(1e-30, 1e-30));
    assert_eq!([(one + tiny).ends(), (tiny + one).ends()], [[1.0, 1f32.next_up().into()]; 2]);
    assert_eq!((one - tiny).ends(), [1f32.next_down().into(), 1.0]);
    assert_eq!((one + one).ends(), [2.0; 2]);
}

#[test]
fn operations_take_the_extremes_of_their_operands() {
    let (a, b) = (single(-3.0, 2.0), single(5.0, 7.0));
    assert_eq!([a * b, b * a, a * a].map(Number::ends), [[-21.0, 14.0], [-21.0, 14.0], [-6.0, 9.0]]);
    assert_eq!([a - b, a.squared(), (-b).absolute()].map(Number::ends), [[-10.0, -3.0], [0.0, 9.0], [5.0, 7.0]]);
    assert_eq!([a.hull(b), b.hull(a)].map(Number::ends), [[-3.0, 7.0]; 2]);
    assert_eq!((single(0.0, 1.0) * single(1.0, INFINITY)).ends(), ANYTHING);
}

#[test]
fn a_reciprocal_is_exact_at_one_and_unbounded_at_zero() {
    assert_eq!(single(1.0, 1.0).reciprocal().ends(), [1.0; 2]);
    for (low, high) in [(1.0, 2.0), (0.5, 1.0), (-4.0, -2.0)] {
        let result = single(low, high).reciprocal();
        let margins = [1.0 / high - result.low, result.high - 1.0 / low];
        assert!(margins.iter().all(|margin| (1e-7..1e-6).contains(margin)), "{margins:?}");
    }
    for (low, high) in [(0.0, 1.0), (-1.0, 0.0), (-1.0, 1.0), (0.0, 0.0)] {
        assert_eq!(single(low, high).reciprocal().ends(), ANYTHING);
        assert_eq!((-single(low, high)).reciprocal().ends(), ANYTHING);
    }
}

#[test]
fn the_reference_clamps_to_a_positive_zero() {
    assert_eq!([-0.0, f32::NAN, -1.0].map(|value| value.saturate().to_bits()), [0; 3]);
    let range = Range::of(-single(0.0, 0.0));
    assert_eq!([range.low, range.high].map(f32::to_bits), [0; 2]);
}

#[test]
fn a_range_measures_how_far_a_value_is_outside() {
    let range = Range { low: 2.0, high: 3.0 };
    assert_eq!([1.5, 2.0, 3.0, 7.0, f32::NAN].map(|value| range.excess(value)), [0.5, 0.0, 0.0, 4.0, f32::INFINITY]);
    assert!([f32::NEG_INFINITY, f32::INFINITY, f32::NAN].iter().all(|&value| Range::ANYTHING.contains(value)));
    assert!(Range::exactly(f32::NAN).contains(f32::NAN) && !Range::exactly(f32::NAN).contains(0.0));
    let covers = |(low, high)| Range { low, high }.covers_all_colors();
    assert_eq!([(0.0, 1.0), (0.1, 1.0), (0.0, 0.9)].map(covers), [true, false, false]);
}

#[test]
fn a_stored_value_may_take_either_neighbour() {
    let stored = |value, encoding| Range::stored(single(value, value), encoding, 0.6);
    assert_eq!(stored(0.33, Encoding::Unorm(10)), Range::exactly(0.3));
    assert_eq!(stored(0.35, Encoding::Unorm(10)), Range { low: 0.3, high: 0.4 });
    assert_eq!(stored(7.0, Encoding::Unorm(10)), Range::ONE);
    for value in [2048.5, 2049.5] {
        assert_eq!(stored(value, Encoding::Half), Range { low: 2048.0, high: 2050.0 });
    }
    assert_eq!(stored(2048.0, Encoding::Half), Range::exactly(2048.0));
}

#[test]
fn only_a_comparison_in_doubt_is_run_both_ways() {
    let above_one_to_two = |range| Forks::outcomes(|forks| forks.is_above(range, [1.0, 2.0])).unwrap();
    assert_eq!(above_one_to_two([2.5, 3.0]), [true]);
    assert_eq!(above_one_to_two([2.0, 3.0]), [false, true]);
    assert_eq!(above_one_to_two([0.0, 1.0]), [false]);
}

#[test]
fn forks_are_followed_in_every_combination_up_to_a_limit() {
    let toss = |forks: &mut Forks| forks.is_above([0.0, 2.0], [1.0; 2]);
    let tosses = |count| Forks::outcomes(|forks| (0..count).map(|_| toss(forks)).collect::<Vec<_>>());
    assert_eq!(tosses(2).unwrap(), [[false, false], [false, true], [true, false], [true, true]]);
    assert_eq!([8, 9].map(|count| tosses(count).is_some()), [true, false]);
}

#[test]
fn a_set_holds_each_member_once() {
    let set: Quirks = [Quirk::LitAlpha, Quirk::ClipZ, Quirk::LitAlpha].into_iter().collect();
    assert_eq!(set.iter().collect::<Vec<_>>(), [Quirk::ClipZ, Quirk::LitAlpha]);
    let toggled = set.toggled(Quirk::LitAlpha).toggled(Quirk::ZeroInV1);
    assert_eq!(toggled.iter().collect::<Vec<_>>(), [Quirk::ClipZ, Quirk::ZeroInV1]);
}
