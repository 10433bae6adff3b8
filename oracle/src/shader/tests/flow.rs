//! Branches, loops, calls, predicates and relative addresses.

use super::*;

/// c0 to c30 hold their own numbers, b1 is true, and `ints` start at i0.
fn numbered(version: &str, body: &str, ints: &[[i32; 4]]) -> Program {
    let mut program = around(version, body);
    program.constants.floats.extend((0..31).map(|index| (index, [index as f32; 4])));
    program.constants.ints.extend((0..).zip(ints.iter().copied()));
    program.constants.bools.insert(1, true);
    program
}

fn red(version: &str, body: &str, x: f32) -> f32 {
    color(&numbered(version, body, &[[3, 2, 4, 0], [2, 9, -1, 0]]), &[[x; 4]])[0]
}

#[test]
fn branches() {
    for (condition, x, expected) in
        [("if b0", 0.0, 2.0), ("if b1", 0.0, 1.0), ("if !b1", 0.0, 2.0), ("if_lt r3.x, c1.x", 0.5, 1.0)]
    {
        for version in ["vs_3_0", "ps_3_0"] {
            assert_eq!(red(version, &format!("{condition}|add r0, r0, c1|else|add r0, r0, c2|endif"), x), expected);
        }
    }
    assert_eq!(red("vs_2_0", "defb b1, false|if b1|mov r0, c1|endif|add r0, r0, c4", 0.0), 4.0);
    assert_eq!(red("vs_2_0", "if b1|if b0|mov r0, c1|else|mov r0, c2|endif|else|mov r0, c3|endif", 0.0), 2.0);
}

#[test]
fn comparisons_and_predicates() {
    let cases = [("gt", "001"), ("eq", "010"), ("ge", "011"), ("lt", "100"), ("ne", "101"), ("le", "110")];
    for (name, expected) in cases {
        let set = format!("setp_{name} p0, r3, c1");
        for body in [
            format!("if_{name} r3.x, c1.x|mov r0, c1|endif"),
            format!("{set}|(p0) mov r0, c1"),
            format!("{set}|mov r0, c1|(!p0.w) mov r0, c0"),
            format!("{set}|if p0.y|mov r0, c1|endif"),
            format!("{set}|callnz l0, p0.z|ret|label l0|mov r0, c1|ret"),
        ] {
            assert_eq!([0.0, 1.0, 2.0].map(|x| red("vs_3_0", &body, x).to_string()).concat(), expected, "{body}");
        }
    }
    let program = numbered("vs_3_0", "setp_gt p0, r3, c1|(p0) mov r0, c7", &[]);
    assert_eq!(color(&program, &[[2.0, 0.0, 0.0, 2.0]]), [7.0, 0.0, 0.0, 7.0]);
    assert_eq!(red("vs_3_0", "mova a0.x, c2.x|setp_gt p0, c0, c0|(p0) mova a0.x, c5.x|mov r0, c[a0.x]", 0.0), 2.0);
}

#[test]
fn loops() {
    for (body, expected) in [
        ("rep i0|add r0, r0, c1|endrep", 3.0),
        ("defi i0, 1, 0, 0, 0|rep i0|add r0, r0, c1|endrep", 1.0),
        ("rep i5|add r0, r0, c1|endrep|add r0, r0, c7", 7.0),
        ("loop aL, i0|add r0, r0, c1[aL]|endloop", 21.0),
        ("loop aL, i0|loop aL, i1|add r0, r0, c[aL]|endloop|add r0, r0, c[aL]|endloop", 69.0),
        ("loop aL, i0|rep i1|add r0, r0, c[aL]|endrep|endloop", 36.0),
        ("rep i0|rep i1|add r0, r0, c1|break|add r0, r0, c9|endrep|add r0, r0, c2|endrep", 9.0),
        ("rep i0|add r0, r0, c1|break_ge r0.x, c2.x|endrep", 2.0),
        ("rep i0|add r0, r0, c1|setp_lt p0.x, r0, c2|breakp !p0.x|endrep", 2.0),
        ("loop aL, i0|call l0|endloop|ret|label l0|add r0, r0, c[aL]|ret", 18.0),
    ] {
        assert_eq!(red("vs_3_0", body, 0.0), expected, "{body}");
    }
}

#[test]
fn calls() {
    let subroutines = "ret|label l3|add r0, r0, c1|call l1|add r0, r0, r0|ret|label l1|add r0, r0, c4|ret";
    assert_eq!(red("vs_3_0", &format!("call l3|callnz l1, b0|callnz l1, b1|{subroutines}"), 0.0), 14.0);
}

#[test]
fn mov_floors_an_address_and_mova_rounds_it() {
    let inputs = [-1.6, -0.4, 0.4, 1.6];
    assert_eq!(inputs.map(|x| red("vs_1_1", "mov a0.x, r3.x|mov r0, c10[a0.x]", x)), [8.0, 9.0, 10.0, 11.0]);
    assert_eq!(inputs.map(|x| red("vs_2_0", "mova a0.z, r3.x|mov r0, c[a0.z + 10]", x)), [8.0, 10.0, 10.0, 12.0]);
    assert_eq!(red("vs_2_0", "def c12, 99, 0, 0, 0|mova a0.x, r3.x|m4x4 r0, r3, c10[a0.x]", 2.0), 198.0);
    assert_eq!(red("vs_3_0", "defi i2, 1, 0, 0, 0|loop aL, i2|mov r0, v0[aL]|endloop", 2.0), 2.0);
}

#[test]
fn a_doubtful_branch_or_address_forks() {
    let reds = |version, body, x, error| {
        Vec::from_iter(outcomes(&numbered(version, body, &[]), &[[x; 4]], error).iter().map(|ends| ends[0]))
    };
    assert_eq!(reds("vs_3_0", "if_lt r3.x, c1.x|mov r0, c5|endif", 1.0, 0.01), [[0.0; 2], [5.0; 2]]);
    let (mov, mova) = ("mov a0.x, r3.x|mov r0, c10[a0.x]", "mova a0.x, r3.x|mov r0, c10[a0.x]");
    assert_eq!(reds("vs_1_1", mov, 2.0, 0.0), [[12.0; 2]]);
    assert_eq!(reds("vs_1_1", mov, 2.0, 0.01), [[11.0; 2], [12.0; 2]]);
    assert_eq!(reds("vs_2_0", mova, 2.0, 0.01), [[12.0; 2]]);
    assert_eq!(reds("vs_2_0", mova, 2.5, 0.0), [[12.0; 2], [13.0; 2]]);
    assert_eq!(reds("vs_2_0", mova, -2.5, 0.0), [[7.0; 2], [8.0; 2]]);
    assert_eq!(reds("vs_2_0", mova, 2.0, 1.0), [ANYTHING]);
    let at = |version, body, x| reds(version, body, x, 0.0)[0];
    assert_eq!([-11.0, -10.0, 85.0, 86.0].map(|x| at("vs_1_1", mov, x)), [ANYTHING, [0.0; 2], [0.0; 2], ANYTHING]);
    assert_eq!([245.0, 246.0, 3e38].map(|x| at("vs_2_0", mova, x)), [[0.0; 2], ANYTHING, ANYTHING]);
}

#[test]
fn outputs_may_be_addressed_or_skipped() {
    let start = "vs_3_0|def c0, 5, 5, 5, 5|dcl_position o0|dcl_fog o1";
    let outputs = |rest| run::<f32>(&program(&format!("{start}|{rest}")), &[], &mut Forks::default());
    let fog = |rest| outputs(rest).unwrap()[&semantic("fog")];
    assert_eq!(fog("defi i0, 2, 0, 1, 0|loop aL, i0|mov o[aL], c0|endloop"), [Some(5.0); 4]);
    assert_eq!(fog("mov o0, c0|setp_lt p0, c0, c0|(p0) mov o1, c0"), [None; 4]);
    assert_eq!(
        outputs("defi i0, 1, 12, 1, 0|loop aL, i0|mov o[aL], c0|endloop").unwrap_err().to_string(),
        "vertex_program writes an output whose address is out of range"
    );
}

#[test]
fn loops_have_limits() {
    let problem = |body, ints| {
        let outputs = run::<f32>(&numbered("ps_3_0", body, &[ints]), &[], &mut Forks::default());
        outputs.err().map(|undefined| undefined.to_string())
    };
    let out_of_range = Some("pixel_program has a loop whose count, start or step is out of range".to_owned());
    for ints in [[256, 0, 0, 0], [-1, 0, 0, 0], [1, 256, 0, 0], [1, -1, 0, 0], [1, 0, 128, 0], [1, 0, -129, 0]] {
        assert_eq!(problem("loop aL, i0|endloop", ints), out_of_range);
    }
    assert_eq!(problem("loop aL, i0|endloop", [255, 255, -128, 9]), None);
    assert_eq!(problem("rep i0|endrep", [255, 999, 999, 0]), None);
    let endless = problem("rep i0|rep i0|rep i0|endrep|endrep|endrep", [255, 0, 0, 0]);
    assert_eq!(endless.unwrap(), "pixel_program executes more than 65,535 instructions");
}
