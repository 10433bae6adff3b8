//! The reference value of each instruction and modifier.

use super::*;

const INPUTS: [[f32; 4]; 3] = [[4.0, -2.5, 0.0, 0.25], [3.0, 0.5, 0.0, -7.0], [10.0, 20.0, 30.0, 40.0]];
pub const SINCOS: &str = "def c1, -1.55009923e-006, -2.17013894e-005, 0.00260416674, 0.00026041668\
                          |def c2, -0.020833334, -0.125, 1, 0.5";

#[track_caller]
fn check(version: &str, cases: &[(&str, [f32; 4])]) {
    for &(body, expected) in cases {
        assert_eq!(color(&around(version, body), &INPUTS), expected, "{body}");
    }
}

#[test]
fn each_component_by_itself() {
    check(
        "vs_3_0",
        &[
            ("nop|mov r0, r3", INPUTS[0]),
            ("mov r0.yw, -r3.wzyx", [0.0, 0.0, 0.0, -4.0]),
            ("mov r0, r3.gr", [-2.5, 4.0, 4.0, 4.0]),
            ("mov r0, -r3_abs", [-4.0, -2.5, 0.0, -0.25]),
            ("mov_sat r0, r3", [1.0, 0.0, 0.0, 0.25]),
            ("mov r3, r3.yxwz|mov r0, r3", [-2.5, 4.0, 0.25, 0.0]),
            ("abs r0, r3", [4.0, 2.5, 0.0, 0.25]),
            ("add r0, r3, r4", [7.0, -2.0, 0.0, -6.75]),
            ("sub r0, r3, r4", [1.0, -3.0, 0.0, 7.25]),
            ("mul r0, r3, r4", [12.0, -1.25, 0.0, -1.75]),
            ("mad r0, r3, r4, r5", [22.0, 18.75, 30.0, 38.25]),
            ("lrp r0, r3, r4, r5", [-18.0, 68.75, 30.0, 28.25]),
            ("max r0, r3, r4", [4.0, 0.5, 0.0, 0.25]),
            ("min r0, r3, r4", [3.0, -2.5, 0.0, -7.0]),
            ("frc r0, -r3", [0.0, 0.5, 0.0, 0.75]),
            ("slt r0, r3, r4", [0.0, 1.0, 0.0, 0.0]),
            ("sge r0, r3, r4", [1.0, 0.0, 1.0, 1.0]),
            ("sgn r0, r3, r1, r2", [1.0, -1.0, 0.0, 1.0]),
        ],
    );
    check("ps_2_0", &[("cmp r0, r3, r5, r4", [10.0, 0.5, 30.0, 40.0])]);
}

#[test]
fn products_of_vectors() {
    check(
        "vs_2_0",
        &[
            ("dp3 r0, r3, r5.wzyx", [85.0; 4]),
            ("dp3 r0, r5, r5", [1400.0; 4]),
            ("dp4 r0, r3, r4", [9.0; 4]),
            ("mov r1, r3.xywz|crs r0.xyz, r1, r5", [-80.0, -117.5, 105.0, 0.0]),
            ("dst r0, r5, r4", [1.0, 10.0, 30.0, -7.0]),
            ("def c0, 0, 0, -4, 2|nrm r0, c0", [0.0, 0.0, -1.0, 0.5]),
        ],
    );
    check("ps_2_0", &[("dp2add r0, r3, r4, r5.z", [40.75; 4])]);
}

#[test]
fn matrices() {
    let rows = "def c4, 1, 0, 0, 1|def c5, 0, 2, 0, 1|def c6, 0, 0, 3, 1|def c7, 1, 1, 1, 1";
    for (instruction, expected) in [
        ("m4x4 r0", [50.0, 80.0, 130.0, 100.0]),
        ("m4x3 r0.xyz", [50.0, 80.0, 130.0, 0.0]),
        ("m3x4 r0", [10.0, 40.0, 90.0, 60.0]),
        ("m3x3 r0", [10.0, 40.0, 90.0, 0.0]),
        ("m3x2 r0.xy", [10.0, 40.0, 0.0, 0.0]),
    ] {
        check("vs_1_1", &[(&format!("{rows}|{instruction}, r5, c4"), expected)]);
    }
}

#[test]
fn scalars() {
    check(
        "vs_3_0",
        &[
            ("rcp r0, -r3.x", [-0.25; 4]),
            ("rsq r0, -r3.x", [0.5; 4]),
            ("rsq r0, r3.z", [f32::INFINITY; 4]),
            ("exp r0, r4.x", [8.0; 4]),
            ("expp r0, r4.y", [std::f32::consts::SQRT_2; 4]),
            ("log r0, -r3.w", [-2.0; 4]),
            ("logp r0, -r3.x", [2.0; 4]),
            ("pow r0, -r3.x, r4.x", [64.0; 4]),
            ("mov r0, r5|sincos r0.xy, r4.y", [0.877_582_55, 0.479_425_55, 30.0, 40.0]),
        ],
    );
    check("vs_2_0", &[(&format!("{SINCOS}|sincos r1.y, r4.y, c1, c2|mov r0, r1.ywww"), [0.479_425_55, 0.0, 0.0, 0.0])]);
    check("vs_1_1", &[("expp r0, r3.y", [0.125, 0.5, 0.176_776_69, 1.0]), ("rcp r0, r3", [4.0; 4])]);
}

#[test]
fn lit_needs_two_positive_cosines_and_caps_its_exponent() {
    let lit = |input| color(&around("vs_1_1", "lit r0, r3"), &[input]);
    assert_eq!(lit([0.75, 0.5, 9.0, 3.0]), [1.0, 0.75, 0.125, 1.0]);
    assert_eq!(lit([0.75, 0.0, 9.0, 0.0]), [1.0, 0.75, 0.0, 1.0]);
    assert_eq!(lit([0.0, 0.5, 9.0, 3.0]), [1.0, 0.0, 0.0, 1.0]);
    assert_eq!(lit([-1.0, 0.5, 9.0, 3.0]), [1.0, 0.0, 0.0, 1.0]);
    for sign in [1.0, -1.0] {
        assert_eq!(lit([1.0, 0.75, 0.0, sign * 200.0])[2], crate::reference::power(0.75, sign * 128.0));
    }
}

#[test]
fn every_fetch_gives_the_texel() {
    for fetch in ["texld r0, r3, s0", "texldp r0, t0, s0", "texldb_pp r0, t0, s0"] {
        check("ps_2_0", &[(fetch, TEXEL)]);
    }
    check("ps_3_0", &[("texldl r0.xy, v0, s0.wzyx", [1.0, 0.75, 0.0, 0.0]), ("texldd r0, v0, s0, r1, r2", TEXEL)]);
}

#[test]
fn ps_1_x() {
    let inputs = [[0.75, 0.5, 0.125, 0.25], [2.0, -1.0, 0.5, 0.75]];
    for (lines, expected) in [
        ("ps_1_1|tex t1|mul r0, t1, v0", [0.1875, 0.25, 0.09375, 0.25]),
        ("ps_1_1|texcoord t1|mov r0, t1", [1.0, 0.0, 0.5, 1.0]),
        ("ps_1_1|mov r0, v1", [1.0, 0.0, 0.5, 0.75]),
        ("ps_1_1|def c0, 2, -2, 0.5, 0|mov r0, c0", [1.0, -1.0, 0.5, 0.0]),
        ("ps_1_1|mov r0, 1-v0", [0.25, 0.5, 0.875, 0.75]),
        ("ps_1_1|mov r0, v0_bias", [0.25, 0.0, -0.375, -0.25]),
        ("ps_1_1|mov r0, -v0_bx2", [-0.5, 0.0, 0.75, 0.5]),
        ("ps_1_4|mov r0, v0_x2", [1.5, 1.0, 0.25, 0.5]),
        ("ps_1_1|mov_x4_sat r0, v0", [1.0, 1.0, 0.5, 1.0]),
        ("ps_1_4|mov_d8 r0, v0", [0.09375, 0.0625, 0.015625, 0.03125]),
        ("ps_1_1|lrp r0, v0, v1, c0", [0.75, 0.0, 0.0625, 0.1875]),
        ("ps_1_4|cnd r0, v0, v1, c0", [1.0, 0.0, 0.0, 0.0]),
        ("ps_1_4|cnd r0, v1.b, v1, v0", inputs[0]),
        ("ps_1_1|mov r0, v0|mov r0.a, v1|+mov r0.rgb, r0.a", [0.25, 0.25, 0.25, 0.75]),
        ("ps_1_4|texld r0, t0", TEXEL),
        ("ps_1_4|texcrd r0.rgb, t1.xyw|mov r0.a, v0", [2.0, -1.0, 0.75, 0.25]),
        ("ps_1_4|texcrd r1.rg, t0_dw.xyw|mov r1.b, c0|phase|texld r0, r1_dz|mov r0.rg, r1", [3.0, 2.0, 0.75, 1.0]),
    ] {
        assert_eq!(color(&program(lines), &inputs), expected, "{lines}");
    }
}

#[test]
fn registers_map_to_semantics() {
    let outputs = |lines| {
        let outputs = run(&program(lines), &INPUTS, &mut Forks::default()).unwrap();
        let written = |values: &[Option<f32>; 4]| values.map(|it| it.map_or("_".into(), |it| it.to_string())).join(" ");
        Vec::from_iter(outputs.iter().map(|(name, values)| format!("{name} {}", written(values)))).join(", ")
    };
    assert_eq!(
        outputs("vs_1_1|dcl_normal2 v7|mov oPos, v7|mov oFog, v7.y|mov oPts, v7|mov oD1.w, v7|mov oT5.xy, v7"),
        "position0 10 20 30 40, psize0 10 _ _ _, texcoord5 10 20 _ _, color1 _ _ _ 40, fog0 20 _ _ _"
    );
    assert_eq!(
        outputs(
            "vs_3_0|dcl_fog2 v0|dcl_position o3|dcl_fog o1.x|dcl_texcoord o1.yzw|dcl_color o2|mov o3, v0|mov o1, v0"
        ),
        "position0 10 20 30 40, texcoord0 _ 20 30 40, fog0 10 _ _ _"
    );
    assert_eq!(
        outputs("ps_3_0|dcl_fog1 v9.x|dcl_normal2 v9.yzw|mov oC0, v9|mov oC2.y, v9|mov oDepth, v9.w"),
        "color0 3 20 30 40, color2 _ 20 _ _, depth0 40 _ _ _"
    );
    assert_eq!(outputs("vs_2_0|mov oPos, c0|if b0|mov oFog, c0.x|endif"), "position0 0 0 0 0, fog0 _ _ _ _");
}
