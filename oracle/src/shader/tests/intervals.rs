//! How far an implementation may be from the reference.

use super::values::SINCOS;
use super::*;

const BYTE: f64 = 1.0 / 255.0;

/// The ends of the colour, for an input of `x` in every component, give or take `error`.
#[track_caller]
fn all_ends(program: &Program, x: f32, error: f64) -> [[f64; 2]; 4] {
    let [only] = outcomes(program, &[[x; 4]], error)[..] else { panic!("it forks") };
    only
}

#[track_caller]
fn ends(version: &str, body: &str, x: f32, error: f64) -> [f64; 2] {
    all_ends(&around(version, body), x, error)[0]
}

/// The ends are `value` less and plus `error`, to a tenth of that.
#[track_caller]
fn assert_off_by([low, high]: [f64; 2], value: f64, error: f64) {
    let is_near = |distance: f64| (0.999 * error..1.1 * error).contains(&distance);
    assert!(is_near(value - low) && is_near(high - value), "{low}..{high} is not {value} +- {error}");
}

fn bits(count: i32) -> f64 {
    2f64.powi(-count)
}

#[test]
fn exact_arithmetic_stays_exact() {
    assert_eq!(ends("vs_2_0", "mad r0, r3, r3, r3", 3.0, 0.0), [12.0; 2]);
    assert_eq!(ends("vs_2_0", "frc r0, r3", -3.25, 0.0), [0.75; 2]);
    assert_eq!(ends("vs_2_0", "rsq r0, r3.x", 1.0, 0.0), [1.0; 2]);
    assert_eq!(ends("vs_2_0", "max r0, r3, r1", 0.5, 1.0), [0.0, 1.5]);
    assert_eq!(ends("vs_2_0", "min r0, r3, r1", 0.5, 1.0), [-0.5, 0.0]);
}

#[test]
fn approximations_have_their_documented_errors() {
    for (body, x, value, error) in [
        ("rcp r0, r3.x", 4.0, 0.25, bits(23)),
        ("rsq r0, r3.x", 4.0, 0.5, bits(22)),
        ("exp r0, r3.x", 3.0, 8.0, bits(18)),
        ("log r0, r3.x", 16.0, 4.0, bits(19)),
        ("expp r0, r3.x", 3.0, 8.0, bits(7)),
        ("logp r0, r3.x", 1.0, 0.0, bits(10)),
        ("logp r0, r3.x", 16.0, 4.0, bits(8)),
        ("pow r0, r3.x, r3.x", 2.0, 4.0, bits(13)),
        ("sincos r0.x, r3.x", 0.0, 1.0, 0.002),
        ("lit r1, r3|mov r0, r1.y", 0.5, 0.5, BYTE),
        ("lit r1, r3|mov r0, r1.z", 1.0, 1.0, BYTE),
        ("lit r1, r3|mov r0, r1.z", 2.0, 4.0, 4.0 * (BYTE + 0.69 * bits(8))),
    ] {
        assert_off_by(ends("vs_3_0", body, x, 0.0), value, error);
    }
    assert_off_by(ends("vs_3_0", "sincos r0.x, r3.x", 1.5, 0.125), 1.5f64.cos(), 0.127);
}

#[test]
fn partial_precision_may_be_binary16() {
    let x = 1.0 + bits(12) as f32;
    assert_eq!(ends("ps_2_0", "mov r0, r3", x, 0.0), [f64::from(x); 2]);
    assert_eq!(ends("ps_2_0", "mov_pp r0, r3", x, 0.0), [1.0, 1.0 + bits(10)]);
    assert_eq!(all_ends(&program("ps_2_0|dcl_pp t0|mov oC0, t0"), x, 0.0)[3], [1.0, 1.0 + bits(10)]);
    assert_off_by(ends("ps_2_0", "rcp_pp r0, r3.x", 4.0, 0.0), 0.25, bits(11));
    // The next instruction has full precision again.
    assert_eq!(ends("ps_2_0", "frc_pp r1, r1|add r0, r1, r3", x, 0.0), [f64::from(x); 2]);
}

#[test]
fn a_doubtful_comparison_holds_both_results() {
    assert_eq!(ends("vs_2_0", "slt r0, r3, r1", 0.25, 0.5), [0.0, 1.0]);
    assert_eq!(ends("vs_2_0", "slt r0, r3, r1", 1.0, 0.25), [0.0; 2]);
    assert_eq!(ends("vs_2_0", "sge r0, r3, c0", 0.5, 0.5), [1.0; 2]);
    assert_eq!(ends("vs_2_0", "sge r0, r3, c0", -0.5, 0.5), [0.0, 1.0]);
    assert_eq!(ends("vs_2_0", "sgn r0, r3, r1, r2", 0.25, 0.5), [-1.0, 1.0]);
    assert_eq!(ends("vs_2_0", "frc r0, r3", 2.0, 0.125), [0.0, 1.0]);
    assert_eq!(ends("ps_2_0", "def c0, 3, 5, 0, 0|cmp r0, r3, c0.x, c0.y", 0.25, 0.5), [3.0, 5.0]);
    let equal = "def c0, 3, 0, 0, 0|setp_eq p0, r3, c1|(p0) mov r0, c0";
    let at = |x| ends("vs_3_0", equal, x, 0.5);
    assert_eq!([at(-1.0), at(-0.5), at(0.5), at(1.0)], [[0.0; 2], [0.0, 3.0], [0.0, 3.0], [0.0; 2]]);
}

#[test]
fn what_may_be_nan_may_be_anything_but_spoils_nothing_else() {
    let nan = "rcp r1, r3.x|mul r1, r1, r3";
    for rest in ["mov r0, r1", "abs r0, r1", "mov r0, r1_abs", "exp r0, r1.x", "log r0, r1.x", "rsq r0, r1.x"] {
        assert_eq!(ends("vs_3_0", &format!("{nan}|{rest}"), 0.0, 0.0), ANYTHING, "{rest}");
    }
    for rest in ["max r0, r1, r2", "min r0, r2, r1", "frc r0, r1", "pow r0, r1.x, r2.x", "nrm r0, r3"] {
        assert_eq!(ends("vs_3_0", &format!("{nan}|{rest}"), 0.0, 0.0), ANYTHING, "{rest}");
    }
    assert_eq!(ends("vs_3_0", &format!("{nan}|mov_sat r0, r1"), 0.0, 0.0), [0.0, 1.0]);
    assert_eq!(ends("vs_1_1", &format!("{nan}|slt oT0, r1, r2|mov a0.x, r1.x|mov oT1, c[a0.x]"), 0.0, 0.0), [0.0; 2]);
}

#[test]
fn infinity_may_be_the_largest_float() {
    assert_eq!(ends("vs_2_0", "rsq r0, r3.x", 0.0, 0.0)[1], f64::INFINITY);
    assert!(ends("vs_2_0", "rsq r0, r3.x", 0.0, 0.0)[0] > 3e38);
    assert_eq!(ends("vs_2_0", "log r0, r3.x", 0.0, 0.0), [f64::NEG_INFINITY, f32::MIN.into()]);
    assert!(ends("vs_2_0", "rsq r0, r3.x|rcp r0, r0.x|abs r0, r0", 0.0, 0.0)[1] < 1e-37);
}

#[test]
fn a_partial_sum_may_overflow() {
    let dot = |x| ends("ps_2_0", "def c0, 1, -1, 1, 0|dp3_pp r0, r3, c0", x, 0.0);
    assert_eq!([20_000.0, 40_000.0].map(|x| dot(x) == ANYTHING), [false, true]);
}

#[test]
fn some_results_are_undefined() {
    assert_ne!(ends("vs_3_0", "sincos r0.x, r3.x", -3.145, 0.0), ANYTHING);
    assert_eq!(ends("vs_3_0", "sincos r0.x, r3.x", -3.16, 0.0), ANYTHING);
    let sincos = |rest: &str| ends("vs_2_0", &format!("{SINCOS}|{rest}|mov r0, r1.x"), 0.0, 0.0);
    assert_off_by(sincos("sincos r1.x, r3.x, c1, c2"), 1.0, 0.002);
    for wrong in ["c2, c1", "c1, c3", "c1[a0.x], c2"] {
        assert_eq!(sincos(&format!("mova a0.x, r3.x|sincos r1.x, r3.x, {wrong}")), ANYTHING, "{wrong}");
    }
    assert_eq!(sincos("if b0|endif|sincos r1.y, r3.x, c1, c2"), ANYTHING);
    assert_eq!(ends("vs_2_0", "if b0|mov r6, r3|endif|mov r0, r6", 0.0, 0.0), ANYTHING);
    let logp = all_ends(&around("vs_1_1", "logp r0, r3.x"), 2.0, 0.0);
    assert_eq!(logp.map(|ends| ends == ANYTHING), [true, true, false, true]);
}

#[test]
fn ps_1_x_may_have_eight_fraction_bits() {
    let ends = |lines, x| all_ends(&program(lines), x, 0.0)[0];
    assert_off_by(ends("ps_1_1|mov r0, v0", 0.5), 0.5, BYTE);
    assert_off_by(ends("ps_1_1|mov r0, c0", 0.5), 0.0, 2.0 * BYTE);
    assert_off_by(ends("ps_1_1|mov_x4 r0, v0", 0.125), 0.5, 4.0 * BYTE);
    assert_off_by(ends("ps_1_1|mov_d2 r0, v0", 0.5), 0.25, BYTE);
}

#[test]
fn ps_1_x_may_clamp() {
    let ends = |lines, x| all_ends(&program(lines), x, 0.0)[0].map(|end| (end * 4.0).round() / 4.0);
    assert_eq!(ends("ps_1_3|add r0, v0, v0", 1.0), [1.0, 2.0]);
    assert_eq!(ends("ps_1_3|add_d2 r0, -v0, -v0", 1.0), [-1.0, -0.5]);
    assert_eq!(ends("ps_1_4|add r0, v0, v0", 1.0), [2.0; 2]);
    assert_eq!(ends("ps_1_4|add_x8 r0, v0, v0", 1.0), [8.0, 16.0]);
    assert_eq!(ends("ps_1_4|mov r1, -v0|mov r0, 1-r1", 0.5), [1.0, 1.5]);
    assert_eq!(ends("ps_1_4|lrp r0, -v0, v0, c0", 1.0), [-1.0, 0.0]);
    assert_eq!(ends("ps_1_4|texcrd r1.rgb, t0|mov r0, r1.r", -8.0), [-8.0; 2]);
    assert_eq!(ends("ps_1_4|texcrd r1.rgb, t0|mov r0, r1.r", -8.5), ANYTHING);
}

#[test]
fn a_co_issued_cnd_may_skip_the_test_of_its_colour() {
    let is_doubtful = |version, pair| {
        let ends = all_ends(&program(&format!("{version}|mov r0, c0|{pair}")), 1.0, 0.0);
        ends.map(|[low, high]| high - low > 0.5)
    };
    let color = "mov r0.a, c0|+cnd r0.rgb, r0.a, v0, c0";
    assert_eq!(is_doubtful("ps_1_1", color), [true, true, true, false]);
    assert_eq!(is_doubtful("ps_1_4", color), [false; 4]);
    assert_eq!(is_doubtful("ps_1_1", "mov r0.rgb, c0|+cnd r0.a, r0.a, v0, c0"), [false; 4]);
    assert_eq!(is_doubtful("ps_1_1", "cnd r0.rgb, r0.a, v0, c0"), [false; 4]);
}
