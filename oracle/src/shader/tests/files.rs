//! Programs in files, and what they tell a device.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, RandomState};

use super::*;
use crate::scene::PixelShader;
use crate::shader::Model;

fn read(json: &str) -> Result<Program, String> {
    serde_json::from_str(json).map_err(|error| error.to_string().rsplit_once(" at line").unwrap().0.to_owned())
}

#[test]
fn a_program_is_read_and_written() {
    let constants =
        r#""constants":{"c2":[1.0,0.1,"0x7f800000",0.0],"c10":[0.0,0.0,0.0,0.0],"i0":[4,0,-1,0],"b1":true}"#;
    let whole = format!(r#"{{"code":"vs_2_0\nmov oPos, c0",{constants}}}"#);
    for json in [&whole[..], r#"{"code":"vs_2_0\nmov oPos, c0"}"#] {
        assert_eq!(serde_json::to_string(&read(json).unwrap()).unwrap(), json);
    }
    assert_eq!(read(&format!(r#"{{"code":["vs_2_0","mov oPos, c0"],{constants}}}"#)), read(&whole));
}

#[test]
fn a_bad_program_is_explained() {
    assert_eq!(
        read(r#"{"code":["ps_1_1","bem"]}"#).unwrap_err(),
        "the shader's line 2: bem is not supported in ps_1_1"
    );
    assert!(read(r#"{"code":1}"#).unwrap_err().ends_with("as a string or an array of lines"));
    assert!(read(r#"{"constant":{}}"#).unwrap_err().starts_with("unknown field `constant`"));
    for (constants, problem) in [
        (r#"{"r0":[0,0,0,0]}"#, r#""r0" is not a constant register, such as c0, i0 or b0"#),
        (r#"{"c1":[0,0,0]}"#, "c1 needs 4 numbers, not 3"),
        (r#"{"b1":true,"b01":true}"#, "b01 is set twice"),
        ("[]", "expected constants by register"),
    ] {
        let error = read(&format!(r#"{{"constants":{constants}}}"#)).unwrap_err();
        assert!(error.contains(problem), "{error}");
    }
}

#[test]
fn constants_must_fit_the_version() {
    let check = |code, constants| {
        let program = read(&format!(r#"{{"code":"{code}","constants":{{{constants}}}}}"#)).unwrap();
        program.check().map_err(|error| error.to_string())
    };
    let (ps, vs) = (r"ps_1_1\nmov r0, c0", r"vs_2_0\nmov oPos, c0");
    assert_eq!(check(ps, r#""c7":[0,0,0,0]"#), Ok(()));
    assert_eq!(check(ps, r#""c0":[0,0,0,0],"c8":[0,0,0,0]"#).unwrap_err(), "ps_1_1 has no register c8");
    assert_eq!(check(ps, r#""i0":[0,0,0,0]"#).unwrap_err(), "ps_1_1 has no register i0");
    assert_eq!(check(vs, r#""b16":false"#).unwrap_err(), "vs_2_0 has no register b16");
}

#[test]
fn the_constants_read_leave_out_those_defined() {
    let defined = "def c5, 0, 0, 0, 0|defi i1, 0, 0, 0, 0|defb b1, true";
    let flow = "rep i1|endrep|loop aL, i2|mov r0, v0[aL]|endloop|if b1|endif|if b3|endif";
    let read = around("vs_3_0", &format!("{defined}|{flow}|m4x3 r0.xyz, r1, c4")).constants_read();
    assert_eq!([read.floats, read.ints, read.bools], [[4, 6, 31].into(), [2].into(), [3].into()]);
}

#[test]
fn an_address_can_reach_every_constant() {
    let count = |program: &Program| program.constants_read().floats.len();
    let with = |line| around("vs_1_1", &format!("mov a0.x, r0.x|mov r0, c[a0.x]|{line}"));
    let lines = ["m4x4 r0, r1, c92", "m4x4 r0, r1, c93", "def c95, 0, 0, 0, 0", "def c96, 0, 0, 0, 0"];
    assert_eq!(lines.map(|line| count(&with(line))), [96, 256, 95, 255]);
    let mut program = with("nop");
    program.constants.floats.insert(96, [0.0; 4]);
    assert_eq!(count(&program), 256);
    assert_eq!(count(&around("vs_2_0", "loop aL, i0|mov r0, c[aL]|endloop")), 256);
}

#[test]
fn inputs_and_samplers() {
    for (lines, inputs, samplers) in [
        ("vs_1_1|dcl_color1 v0|dcl_position v3|mov oPos, v3", "position0 color1", &[][..]),
        ("ps_1_1|tex t0|texcoord t1|tex t3|mul r0, t3, v1", "texcoord1 color1", &[0, 3]),
        ("ps_1_4|texld r2, t0|texcrd r1.xyz, t5|mov r0, r2", "texcoord5", &[2]),
        ("ps_2_0|dcl v1|dcl t7|dcl_2d s1|dcl_2d s9|texld r0, t7, s9|mov oC0, r0", "texcoord7 color1", &[9]),
    ] {
        let shader = program(lines).code;
        assert_eq!(Vec::from_iter(shader.inputs().iter().map(Semantic::to_string)).join(" "), inputs);
        assert_eq!(shader.samplers(), samplers);
    }
    let shader = program("ps_1_1|mov r0, v0").code;
    assert_eq!(["color0", "color1"].map(|name| shader.writes(semantic(name))), [true, false]);
    assert_eq!(shader.model(), Model::Pixel(PixelShader::Ps11));
}

#[test]
fn shaders_compare_by_their_text() {
    let [a, same, b] = ["ps_1_1|mov r0, v0", "ps_1_1|mov r0, v0", "ps_1_1|mov r0, v0 "].map(|it| program(it).code);
    assert!(a == same && a != b && a < b);
    let hasher = RandomState::new();
    assert_eq!(BTreeSet::from([&a, &same, &b].map(|shader| hasher.hash_one(shader))).len(), 2);
    assert_eq!(format!("{a:?}"), r#"Shader("ps_1_1\nmov r0, v0")"#);
}
