//! What is refused, and the nearest thing that is not.

use super::*;

/// Each line of `table` is a shader, `=>`, and its error. `ok` stands for an error about the output alone, or none.
#[track_caller]
fn check(table: &str) {
    let mut wrong = Vec::new();
    for (lines, expected) in table.lines().filter_map(|row| row.split_once(" => ")) {
        let problem = match parse(lines) {
            Err(error) if expected != "ok" => format!("{}: {}", error.line, error.problem),
            Err(error) if !error.problem.starts_with("the shader must write") => error.problem,
            _ => "ok".into(),
        };
        if problem != expected {
            wrong.push(format!("{} => {problem}", lines.trim()));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn text() {
    check(
        r#"
        // nothing => 1: the shader is empty
        |vs_2_x => 2: vs_2_x is not a supported version: start with one of vs_1_1, vs_2_0, vs_3_0, ps_1_1, ps_1_2, ps_1_3, ps_1_4, ps_2_0, ps_3_0
        vs_1_1|/* a|b => 2: /* has no */
        vs_1_1|/* a|b */|mov r0, é => 4: U+00E9 may stand only in a comment
        vs_1_1|preshader => 2: preshader is not supported in vs_1_1
        vs_1_1|a: nop => 2: a: is not supported in vs_1_1
        vs_1_1|add r0, c0 => 2: add takes 3 operands in vs_1_1, not 2
        vs_1_1|mov r0, => 2: "" is not a register
        vs_1_1|mov r0, q1 => 2: "q1" is not a register
        vs_1_1|mov r0, c => 2: "c" is not a register
        vs_1_1|mov r0, c99999999999 => 2: "c99999999999" is not a register
        vs_1_1|mov oPos0, c0 => 2: "opos0" is not a register
        vs_1_1|mov oPos[0], c0 => 2: "opos" is not a register
        vs_1_1|mov r0, c0.xg => 2: .xg is not a swizzle or a mask
        vs_1_1|mov r0, c0.xyzwx => 2: .xyzwx is not a swizzle or a mask
        vs_1_1|mov r0, c0. => 2: . is not a swizzle or a mask
        vs_1_1|mov r0, c0.x.x => 2: c0.x.x has two addresses, swizzles or modifiers
        vs_1_1|mov r0, c0_foo => 2: _foo is not a source's modifier
        vs_1_1|mov r0, c[1]! => 2: ! is not a source's modifier
        vs_1_1|mov r0, c[a0.x - 1] => 2: [a0.x-1] is not a sum of whole numbers and aL or a component of a0
        vs_2_0|mov r0, c[a0.x + aL] => 2: [a0.x+al] adds two registers
        vs_1_1|mov r0.yx, c0 => 2: the mask of r0.yx is not in the order xyzw
        vs_1_1|mov r0.xx, c0 => 2: the mask of r0.xx is not in the order xyzw
        vs_1_1|mov oFog.y, c0 => 2: oFog is a scalar, and takes no mask
        vs_3_0|mov r0_abs, c0 => 2: the destination r0_abs has a source's modifier
        ps_1_1|mov r0, 1-v0_bias => 2: 1-v0_bias has two modifiers
        ps_1_1|mov_x2_x2 r0, v0 => 2: mov can't take the modifier _x2
        ps_1_1|nop_sat => 2: nop can't take the modifier _sat
        vs_1_1|def c0, 1, 2, 3, x => 2: "x" is not a number
        vs_2_0|defi i0, 1, 2, 3, 0.5 => 2: "0.5" is not a whole number
        vs_2_0|defb b0, 1 => 2: "1" is neither true nor false"#,
    );
}

#[test]
fn sizes() {
    let padded = |length: usize| format!("ps_1_1|mov r0, v0;{}", " ".repeat(length - 18));
    assert!(parse(&padded(2 << 20)).is_ok());
    assert_eq!(parse(&padded((2 << 20) + 1)).unwrap_err().to_string(), "line 1: the text is longer than 2097152 bytes");
    let long = |length: usize| parse(&format!("ps_1_1|mov r0, v{}", "0".repeat(length - 9)));
    assert!(long(256).is_ok());
    assert_eq!(long(257).unwrap_err().problem, "the instruction is longer than 256 bytes");
}

#[test]
fn what_is_not_supported() {
    check(
        "
        ps_2_0|texkill t0 => 2: texkill is not supported in ps_2_0
        ps_3_0|dsx r0, v0 => 2: dsx is not supported in ps_3_0
        ps_3_0|dcl vPos.xy => 2: vPos is not supported
        ps_3_0|dcl vFace => 2: vFace is not supported
        ps_3_0|dcl_cube s0 => 2: dcl_cube is not supported
        vs_3_0|dcl_color16 v0 => 2: dcl_color16 is not supported
        vs_3_0|dcl_2d s0 => 2: s0: vertex textures are not supported
        vs_1_1|abs r0, c0 => 2: abs is not supported in vs_1_1
        vs_2_0|if_lt c0.x, c0.y => 2: if_comp is not supported in vs_2_0
        ps_1_1|cmp r0, c0, c0, c0 => 2: cmp is not supported in ps_1_1",
    );
}

#[test]
fn registers() {
    check(
        "
        vs_1_1|mov r11, c255 => ok
        vs_1_1|mov r12, c0 => 2: vs_1_1 has no register r12
        vs_1_1|dcl_position v0|m4x4 oPos, v0, c252 => ok
        vs_1_1|m4x4 oPos, c0, c253 => 2: vs_1_1 has no register c256
        vs_1_1|mov r0, c[aL] => 2: vs_1_1 has no register aL
        vs_1_1|mov r0, c[a0.y] => 2: vs_1_1 has only a0.x
        vs_3_0|mov oFog, c0 => 2: vs_3_0 has no register oFog
        vs_1_1|mov c0, c0 => 2: mov can't have c0 as its destination
        vs_1_1|add a0.x, c0, c0 => 2: add can't have a0 as its destination
        vs_2_0|mov a0.x, c0 => 2: mov can't have a0 as its destination
        vs_2_0|mova r0, c0 => 2: mova can't have r0 as its destination
        vs_2_0|nrm oT0, c0 => 2: nrm can't have oT0 as its destination
        vs_2_0|lrp oFog, r0.x, r1.x, r2.x => 2: lrp can't have oFog as its destination
        ps_3_0|nrm oC0, c0|pow oC0, c0.x, c0.y|crs oC0.xyz, c0, c0|lrp oC0, c0, c0, c0 => ok
        ps_3_0|sincos oC0.x, c0.x => 2: sincos can't have oC0 as its destination
        vs_3_0|mov r0, v0[a0.x] => 2: only aL can address v0
        vs_2_0|defi i0, 255, 255, -128, 0 => ok
        vs_2_0|defi i0, 256, 0, 0, 0 => 2: defi takes 0..255, 0..255, -128..127 and 0
        vs_2_0|defi i0, 0, -1, 0, 0 => 2: defi takes 0..255, 0..255, -128..127 and 0
        vs_2_0|defi i0, 0, 0, 128, 0 => 2: defi takes 0..255, 0..255, -128..127 and 0
        vs_2_0|defi i0, 0, 0, 0, 1 => 2: defi takes 0..255, 0..255, -128..127 and 0
        vs_2_0|def r0, 0, 0, 0, 0 => 2: def can't have r0 as its destination
        vs_2_0|dcl v0 => 2: dcl can't have v0 as its destination
        vs_2_0|dcl_color r0 => 2: dcl can't have r0 as its destination
        ps_2_0|dcl_color v0 => 2: dcl can't have v0 as its destination
        ps_2_0|dcl r0 => 2: dcl can't have r0 as its destination
        ps_2_0|add oC0, c0, c0 => 2: add can't have oC0 as its destination
        ps_3_0|add oC0, c0, c0 => ok
        ps_1_3|mov t0, c0 => ok
        ps_1_4|mov t0, c0 => 2: mov can't have t0 as its destination
        ps_1_1|tex r0 => 2: tex can't have r0 as its destination
        vs_1_1|mov r0, oPos => 2: mov can't read oPos there
        ps_1_4|mov r0, t0 => 2: mov can't read t0 there
        ps_1_4|texcrd r0.xyz, r1 => 2: texcrd can't read r1 there
        ps_2_0|texld r0, c0, s0 => 2: texld can't read c0 there
        ps_3_0|dcl_2d s0|texld r0, c0, s0 => ok
        ps_3_0|texld r0, c0, c0 => 2: texld can't read c0 there
        vs_2_0|sgn r0, r2, c0, r1 => 2: sgn can't read c0 there
        vs_2_0|sincos r0.x, c0.x, r1, r2 => 2: sincos can't read r1 there
        vs_2_0|if c0 => 2: if can't read c0 there
        vs_2_0|mov r0, v0[a0.x] => 2: v0 can't have a relative address here
        vs_3_0|mov r0[aL], c0 => 2: r0 can't have a relative address here
        vs_3_0|dcl_color o0[aL] => 2: o0 can't have a relative address here
        ps_3_0|mov r0, c0[aL] => 2: c0 can't have a relative address here
        vs_3_0|mov o0[a0.x], c0 => 2: only aL can address o0",
    );
}

#[test]
fn read_ports() {
    check(
        "
        vs_1_1|mad r0, c0, c0.x, -c0 => ok
        vs_1_1|add r0, c0, c1 => 2: an instruction of vs_1_1 can read only 1 of the c# registers
        vs_2_0|add r0, c0, c0[a0.x] => 2: an instruction of vs_2_0 can read only 1 of the c# registers
        ps_3_0|add r0, v0, v1 => 2: an instruction of ps_3_0 can read only 1 of the v# registers
        ps_2_0|add r0, t0, t1 => 2: an instruction of ps_2_0 can read only 1 of the t# registers
        ps_2_0|add r0, t0, v0 => 2: an instruction of ps_2_0 can't read both v# and t#
        vs_2_0|mad r0, c0, c0, c0 => 2: an instruction of vs_2_0 can read a constant only twice
        ps_2_0|cmp r0, c0, c0, c0 => 2: an instruction of ps_2_0 can read a constant only twice
        vs_1_1|m4x4 r0, c0, c0 => 2: m4x4 can't read c0 twice
        vs_3_0|add r0, c0, c0_abs => 2: add needs _abs on all of its constants, or on none
        ps_1_1|mad r0, c0, c1, v0 => ok
        ps_1_3|mad r0, c0, c1, c2 => 2: an instruction of ps_1_3 can read only 2 of the c# registers
        ps_1_1|mad r0, t0, t1, t2 => 2: an instruction of ps_1_1 can read only 2 of the t# registers
        ps_1_2|tex t0|tex t1|tex t2|mad r0, t0, t1, t2 => ok",
    );
}

#[test]
fn scalar_outputs() {
    check(
        "
        vs_1_1|mov oFog, c0|mad oPts.x, c0, c0.y, c0.wzyx => ok
        vs_2_0|dp3 oFog, c0, c0|dp4 oPts, c0, c0|frc oFog, c0.x => ok
        vs_2_0|add oFog, c0.x, c0 => 2: add needs a replicate swizzle on c0 to write oFog
        vs_1_1|lit oFog, c0 => 2: lit can't write the scalar oFog
        vs_2_0|dst oPts, c0.x, c0.x => 2: dst can't write the scalar oPts
        vs_2_0|sgn oFog, c0.x, r0, r1 => 2: sgn can't write the scalar oFog
        vs_1_1|frc oFog, c0.x => 2: frc can't have oFog as its destination
        vs_1_1|m3x2 oFog, r0, c0 => 2: m3x2 can't take the mask .x on oFog in vs_1_1
        vs_3_0|dcl_psize o1|mov o1, c0.x => ok
        vs_3_0|dcl_psize o1|mov o1, c0 => 3: mov needs a replicate swizzle on c0 to write o1
        vs_3_0|dcl_psize o1|mov o1.x, c0.x => 3: o1 is a scalar, and takes no mask
        ps_2_0|mov oDepth, c0 => 2: mov needs a replicate swizzle on c0 to write oDepth
        ps_2_0|mov oDepth, -c0.x => 2: ps_2_0 writes oDepth without a negation or _sat
        ps_3_0|rsq oDepth, c0.x => 2: rsq can't have oDepth as its destination
        ps_3_0|texld oDepth, c0.x, s0.x => 2: texld can't write the scalar oDepth
        ps_3_0|(p0) mov oDepth, c0.x => 2: mov needs a replicate swizzle on p0 to write oDepth",
    );
}

#[test]
fn modifiers() {
    check(
        "
        vs_2_0|mov_sat r0, c0 => 2: mov can't take _sat in vs_2_0
        ps_2_0|texld_sat r0, t0, s0 => 2: texld can't take _sat in ps_2_0
        ps_3_0|texld_sat r0, c0, s0 => 2: texld can't take _sat in ps_3_0
        ps_3_0|frc_sat r0, c0 => 2: frc can't take _sat in ps_3_0
        ps_3_0|texld_centroid r0, c0, s0 => 2: texld can't take _centroid in ps_3_0
        ps_2_0|dcl_pp v0 => 2: dcl can't take _pp in ps_2_0
        ps_3_0|dcl_2d_pp s0 => 2: dcl can't take _pp in ps_3_0
        ps_3_0|dcl_color_pp_centroid v0|dcl_2d s0|texld_pp r0, v0, s0 => ok
        ps_3_0|dcl_color_sat v0 => 2: dcl can't take _sat in ps_3_0
        ps_1_4|mov_pp r0, c0 => 2: mov can't take _pp in ps_1_4
        ps_2_0|def_pp c0, 0, 0, 0, 0 => 2: def can't take _pp in ps_2_0
        ps_2_0|mov_centroid r0, c0 => 2: mov can't take _centroid in ps_2_0
        vs_3_0|dcl_color_centroid v0 => 2: dcl can't take _centroid in vs_3_0
        ps_1_3|mov_x8 r0, c0 => 2: mov can't take that scale in ps_1_3
        ps_1_3|mov_d4 r0, c0 => 2: mov can't take that scale in ps_1_3
        ps_1_1|tex_x2 t0 => 2: tex can't take that scale in ps_1_1
        ps_1_4|texld_x2 r0, t0 => 2: texld can't take that scale in ps_1_4
        ps_2_0|mov_x2 r0, c0 => 2: mov can't take that scale in ps_2_0
        vs_2_0|mov r0, c0_abs => 2: mov can't take _abs on c0 in vs_2_0
        ps_3_0|texld r0, v0, s0_abs => 2: texld can't take _abs on s0 in ps_3_0
        vs_1_1|mov r0, 1-c0 => 2: mov can't take 1- on c0 in vs_1_1
        vs_3_0|mov r0, !c0 => 2: mov can't take ! on c0 in vs_3_0
        ps_1_1|mov r0, 1-c0 => 2: mov can't take 1- on c0 in ps_1_1
        ps_1_1|mov r0, -c0 => 2: mov can't negate c0 in ps_1_1
        ps_1_1|lrp r0, 1-v0, -v0, v1_bias => ok
        ps_1_1|lrp r0, v0_bias, v0, v1 => 2: lrp's factor takes only 1- in ps_1_1
        ps_1_1|mov_sat r0, v0|mov r0, -r0 => 3: ps_1_1 can't negate r0 after _sat
        ps_1_1|mov_sat r0, v0|mov r0.a, v0|mov_sat r0.a, v0|+mov r0.rgb, -r0.a => ok
        ps_1_2|mov_sat r0, v0|mov r0, -r0 => ok
        ps_3_0|texld r0, -v0, s0 => 2: texld can't negate v0 in ps_3_0
        ps_3_0|texld r0, v0_abs, s0 => 2: texld can't take _abs on v0 in ps_3_0
        vs_2_0|sincos r0.x, c0.x, c1, -c2 => 2: sincos takes no swizzle or modifier on c2
        vs_2_0|sgn r0, c0, r1.x, r2 => 2: sgn takes no swizzle or modifier on r1
        vs_3_0|(p0) setp_lt p0, c0, c0 => 2: setp_comp can't have a predicate
        ps_1_3|mov r0, v0_x2 => 2: mov can't take _x2 on v0 in ps_1_3
        ps_1_4|mov r0, c0_bias => 2: mov can't take _bias on c0 in ps_1_4
        ps_1_4|texld r0, t0_bx2 => 2: texld can't take _bx2 on t0 in ps_1_4
        ps_1_4|texld r0, t0_dz => 2: texld can't take _dz on t0 in ps_1_4
        ps_1_4|mov r0, r0_dz => 2: mov can't take _dz on r0 in ps_1_4
        ps_1_4|texld r0, r0_dw => 2: texld can't take _dw on r0 in ps_1_4
        ps_1_4|mov r0, -c0 => 2: mov can't negate c0 in ps_1_4
        ps_1_4|texld r0, -t0 => 2: texld can't negate t0 in ps_1_4
        ps_3_0|texld r0, v0, -s0 => 2: texld can't negate s0 in ps_3_0
        ps_2_0|texld r0, -t0, s0 => 2: texld takes no swizzle or modifier on t0
        vs_1_1|m4x4 r0, -v0.x, -c0 => 2: m4x4 takes no swizzle or modifier on c0
        vs_2_0|rep i0.x => 2: rep takes no swizzle or modifier on i0
        vs_2_0|if -b0 => 2: the condition b0 takes only !
        vs_3_0|(p0_abs) mov r0, c0 => 2: the condition p0 takes only !
        vs_3_0|(p0[aL]) mov r0, c0 => 2: the condition p0 takes only !
        vs_3_0|(r0) mov r0, c0 => 2: r0 is not a predicate
        vs_3_0|(p0) ret => 2: ret can't have a predicate
        vs_3_0|(p0.xy) mov r0, c0 => 2: a predicate takes only a replicate swizzle",
    );
}

#[test]
fn masks_and_swizzles() {
    check(
        "
        vs_3_0|dcl_color v0.xy => 2: dcl can't take the mask .xy on v0 in vs_3_0
        ps_2_0|dcl_2d s0.x => 2: dcl can't take the mask .x on s0 in ps_2_0
        vs_1_1|def c0.x, 0, 0, 0, 0 => 2: def can't take the mask .x on c0 in vs_1_1
        vs_1_1|frc r0.x, c0 => 2: frc can't take the mask .x on r0 in vs_1_1
        vs_1_1|frc r0.y, c0|frc r0.xy, c0 => ok
        vs_1_1|mov a0, c0 => 2: mov can't take the mask .xyzw on a0 in vs_1_1
        vs_2_0|m3x3 r0, v0, c0 => 2: m3x3 can't take the mask .xyzw on r0 in vs_2_0
        vs_1_1|m3x3 r0.xy, v0, c0 => 2: m3x3 can't take the mask .xy on r0 in vs_1_1
        vs_2_0|crs r0, v0, c0 => 2: crs can't take the mask .xyzw on r0 in vs_2_0
        vs_3_0|sincos r0.z, c0.x => 2: sincos can't take the mask .z on r0 in vs_3_0
        ps_1_1|mov r0.rg, c0 => 2: mov can't take the mask .xy on r0 in ps_1_1
        ps_1_1|dp3 r0.a, c0, c0 => 2: dp3 can't take the mask .w on r0 in ps_1_1
        ps_1_4|dp3 r0.a, c0, c0 => ok
        ps_1_4|texcrd r0, t0 => 2: texcrd can't take the mask .xyzw on r0 in ps_1_4
        ps_1_4|texcrd r0.xyz, t0_dw.xyw => 2: texcrd needs the mask .xy with _dw, and .xyz without
        ps_1_4|texcrd r0.xy, t0 => 2: texcrd needs the mask .xy with _dw, and .xyz without
        ps_1_4|texld r0, t0_dw => 2: texld can't take that swizzle on t0 in ps_1_4
        ps_1_4|texld r0, r1.xyw => 2: texld can't take that swizzle on r1 in ps_1_4
        ps_1_2|dp4 r0.a, v0.b, c0 => 2: dp4 can't take that swizzle on v0 in ps_1_2
        ps_2_0|dcl t0.yz => 2: dcl can't take the mask .yz on t0 in ps_2_0
        vs_2_0|nrm r0.xy, c0 => 2: nrm can't take the mask .xy on r0 in vs_2_0
        ps_1_1|cnd r0, 1-r0.a, v0, v1 => 2: cnd can test only r0.a in ps_1_1
        ps_2_0|texld r0.x, t0, s0 => 2: texld can't take the mask .x on r0 in ps_2_0
        ps_2_0|mov oC0.xyz, c0 => 2: mov can't take the mask .xyz on oC0 in ps_2_0
        ps_2_0|mov oC0, c0.x => 2: ps_2_0 writes oC0 without a swizzle, a negation or _sat
        ps_2_0|mov_sat oC0, c0 => 2: ps_2_0 writes oC0 without a swizzle, a negation or _sat
        ps_2_0|mov_pp oC0, c0|mov oDepth, c0.x => ok
        vs_2_0|rcp r0, c0 => 2: rcp needs a replicate swizzle on c0, such as .x
        vs_1_1|rcp r0, c0.xy => 2: rcp needs a replicate swizzle on c0, such as .x
        vs_3_0|if p0 => 2: if needs a replicate swizzle on p0, such as .x
        ps_2_0|dp2add r0, r1, r1, c0 => 2: dp2add needs a replicate swizzle on c0, such as .x
        vs_2_0|if b0.x => 2: if can't take that swizzle on b0 in vs_2_0
        vs_2_0|crs r0.x, v0.x, c0 => 2: crs can't take that swizzle on v0 in vs_2_0
        ps_1_1|mov r0.a, v0.b => ok
        ps_1_1|mov r0, v0.b => 2: mov can't take that swizzle on v0 in ps_1_1
        ps_1_1|mov r0.a, v0.r => 2: mov can't take that swizzle on v0 in ps_1_1
        ps_1_4|mov r0, v0.wzyx => 2: mov can't take that swizzle on v0 in ps_1_4
        ps_1_4|texld r0, t0.x => 2: texld can't take that swizzle on t0 in ps_1_4
        ps_2_0|dcl v0|mad r0, c0.yzxw, c0.zxyw, v0.wzyx => ok
        ps_2_0|mov r0, c0.xy => 2: mov can't take that swizzle on c0 in ps_2_0
        ps_1_1|cnd r0, r1.a, v0, v1 => 2: cnd can test only r0.a in ps_1_1
        ps_1_1|cnd r0, r0, v0, v1 => 2: cnd can test only r0.a in ps_1_1",
    );
}

#[test]
fn macros_keep_their_registers_apart() {
    check(
        "
        vs_1_1|m4x4 r0, r0, c0 => 2: m4x4 can't both read and write r0
        vs_2_0|crs r0.x, c0, r0 => 2: crs can't both read and write r0
        vs_2_0|nrm r0, r0 => 2: nrm can't both read and write r0
        vs_2_0|pow r0, c0.x, r0.x => 2: pow can't both read and write r0
        vs_2_0|mov r0, c0|pow r0, r0.x, c0.x => ok
        vs_2_0|sincos r0.x, r0.x, c0, c1 => 2: sincos can't both read and write r0
        vs_3_0|sincos r0.x, r0.x => 2: sincos can't both read and write r0
        vs_1_1|m3x2 r1.xy, c0, r0 => 2: m3x2 can't both read and write r1
        vs_2_0|lrp r0, r0, c0, c0 => 2: lrp can't both read and write r0
        ps_3_0|lrp r0, c0, c0, r0 => 2: lrp can't both read and write r0
        ps_3_0|mov r0, c0|lrp r0, c0, r0, c0 => ok
        ps_1_4|mov r0, c0|lrp r0, r0, c0, r0 => ok
        vs_2_0|sgn r0, r1, r1, r2 => 2: sgn can't both read and write r1
        ps_1_2|dp4 r0, r0, c0 => 2: dp4 can't both read and write r0
        ps_1_2|cmp r0, c0, c1, r0 => 2: cmp can't both read and write r0
        ps_1_4|mov r0, c0|cmp r0, c0, c1, r0 => ok
        vs_2_0|sgn r0, c0, r1, r1 => 2: sgn's last two registers must differ
        vs_2_0|sincos r0.x, r1.x, c0, c0 => 2: sincos's last two registers must differ",
    );
}

#[test]
fn a_register_needs_a_value_before_it_is_read() {
    check(
        "
        vs_1_1|mov r0, v0 => 2: v0.xyzw is read before it is declared
        vs_1_1|mov r0, c[a0.x] => 2: a0.x is read before it is written
        vs_2_0|mova a0.x, c0|mov r0, c[a0.y] => 3: a0.y is read before it is written
        vs_1_1|mov r0.xz, r1.wzyx|mov r1, c0 => 2: r1.yw is read before it is written
        vs_1_1|dp3 r0.x, r1, c0 => 2: r1.xyz is read before it is written
        vs_1_1|dp4 r0.x, r1, c0 => 2: r1.xyzw is read before it is written
        vs_1_1|mov r1, c0|m3x2 r0.xy, c0, r1 => 3: r2.xyz is read before it is written
        vs_1_1|dst r0.x, r1, c0 => 2: r1.yz is read before it is written
        vs_1_1|dst r0, c0, r1 => 2: r1.yw is read before it is written
        vs_1_1|lit r0.z, r1 => 2: r1.xyw is read before it is written
        vs_1_1|lit r0.y, r1 => 2: r1.x is read before it is written
        vs_1_1|lit r0.xw, r1 => 2: r1.x is read before it is written
        vs_2_0|nrm r0.xyz, r1 => 2: r1.xyz is read before it is written
        vs_2_0|crs r0.z, r1, c0 => 2: r1.xyz is read before it is written
        ps_1_4|mov r1.xy, c0|phase|texld r0, r1 => 4: r1.z is read before it is written
        vs_2_0|sgn r0, c0, r1, r2 => ok
        vs_2_0|mov r2, c0|sgn r0, c0, r1, r2|mov r0, r2 => 4: r2.xyzw is read before it is written
        vs_2_0|mov r0, c0|sincos r0.x, c0.x, c1, c2|mov r1, r0 => 4: r0.yz is read before it is written
        vs_3_0|(p0) mov r0.y, c0 => 2: p0.y is read before it is written
        vs_3_0|if_lt r0.z, c0.x|endif => 2: r0.z is read before it is written
        vs_2_0|rep i0|mov r1, r0|mov r0, c0|endrep => ok
        ps_1_1|mov r0, t0 => 2: t0.xyzw is read before it is written
        ps_1_4|mov r5, c0|phase|mov r0, r5 => 4: r5.w is read before it is written
        ps_1_4|mov r1, c0|phase|texcrd r1.xy, t0_dw.xyw|mov r0.xyz, r1 => 5: r1.z is read before it is written
        ps_2_0|dp2add r0, r1, c0, c0.x => 2: r1.xy is read before it is written
        ps_2_0|dcl t0.xy|texld r0, t0, s0 => 3: s0.xy is read before it is declared
        ps_2_0|dcl t0.xy|dcl_2d s0|texldp r0, t0, s0 => 4: t0.w is read before it is declared",
    );
}

#[test]
fn declarations_and_outputs() {
    check(
        "
        vs_1_1|dcl_color v0|dcl_normal v0 => 3: v0 is declared or defined already
        vs_1_1|def c0, 0, 0, 0, 0|def c0, 0, 0, 0, 0 => 3: c0 is declared or defined already
        vs_1_1|dcl_color v0|dcl_color0 v1 => 3: color0 is declared already
        ps_3_0|dcl_position v0 => 2: ps_3_0 can't read position0 as v0.xyzw
        ps_3_0|dcl_sample v0 => 2: ps_3_0 can't read sample0 as v0.xyzw
        vs_1_1|dcl_positiont v0 => 2: vs_1_1 can't read positiont0 as v0.xyzw
        vs_2_0|dcl_tessfactor v0 => 2: vs_2_0 can't read tessfactor0 as v0.xyzw
        vs_3_0|dcl_psize o1.x => 2: vs_3_0 can't write psize0 as o1.x
        vs_1_1|mov oPos, c0|mov oT0.xz, c0 => 3: vs_1_1 must write oT0 from x on without a gap, not .xz
        vs_2_0|mov oPos, c0|mov oT0.xz, c0 => ok
        ps_2_0|mov oC0, c0|mov oC2, c0 => 3: ps_2_0 can't write oC2 without oC1
        vs_3_0|dcl_fog o1.x|mov o1.xy, c0 => 3: o1.y is written but not declared
        ps_2_0|mov oC0, c0|mov oC0, c0 => 3: ps_2_0 can write oC0 only once
        ps_3_0|mov oC0, c0|mov oC0, c0 => ok
        vs_1_1|mov oPos.xyz, c0 => 2: the shader must write all four components of oPos
        vs_3_0|dcl_position o0.xyz|dcl_fog o0.w|mov o0, c0 => 4: the shader must write all four components of a position
        ps_1_1|mov r0.rgb, c0 => 2: the shader must write all four components of r0
        ps_2_0 => 1: the shader must write all four components of oC0",
    );
}

#[test]
fn order() {
    check(
        "
        vs_1_1|mov r0, c0|dcl_color v0 => 3: dcl must come before the instructions
        ps_1_1|tex t0|def c0, 0, 0, 0, 0 => 3: def must come before the instructions
        ps_1_1|mov r0, c0|tex t0 => 3: tex must come before the arithmetic in ps_1_1
        vs_2_0|nop|defb b0, true => 3: defb must come before the instructions
        ps_1_1|tex t1|tex t0 => 3: tex can't write t0 after a texture instruction has written t1
        ps_1_4|texld r0, t0|texld r0, t1 => 3: texld can't write r0 after a texture instruction has written r0
        ps_1_4|phase|texld r1, t0|texld r0, r1 => 4: texld can read r1 only in the phase after its fetch
        ps_1_4|texld r0, t0|phase|texld r0, t0.xyw => 4: t0 can't be read as both .xyz and .xyw
        ps_1_4|phase|texld r0, r5_dz|texld r1, r5_dz|texld r2, r5_dz => 5: ps_1_4 can have only 2 of _dz
        ps_1_2|cmp r0, v0, v0, v0|cmp r0, v0, v0, v0|cmp r0, v0, v0, v0|cmp r0, v0, v0, v0 => 5: ps_1_2 can have only 3 of cmp
        ps_1_4|dp4 r0.rgb, c0, c0|+mov r0.a, c0 => 3: dp4 needs both colour and alpha, so + can't pair it
        ps_1_4|mov r0.rgb, c0|+dp3 r0.a, c0, c0 => 3: dp3 needs both colour and alpha, so + can't pair it
        ps_1_4|dp3 r0.rgb, c0, c0|+mov r0.a, c0 => ok
        ps_1_4|phase|phase => 3: a shader has only one phase marker
        ps_1_4|mov r0, v0|phase => 2: mov can read v0 only after phase
        ps_1_4|texld r0, r1 => 2: texld can read r1 only after phase
        ps_1_4|texld r0, r1|phase => 2: texld can read r1 only after phase
        ps_2_0|mov r0.xyz, c0|+mov r0.w, c0 => 3: ps_2_0 has no co-issue",
    );
    for lines in ["", "tex t0", "mov r0, c0", "mov r0.a, c0", "mov r1.a, c0|+mov r0.rgb, c0"] {
        let problem = parse(&format!("ps_1_1|{lines}|+mov r0.a, c0")).unwrap_err().problem;
        assert_eq!(problem, "+ must pair two arithmetic instructions, one for colour and one for alpha");
    }
}

#[test]
fn slots() {
    for (start, line, most, problem) in [
        ("vs_1_1", "lit r0, c0", 128, "128 slots for arithmetic and flow"),
        ("vs_1_1", "exp r0, c0.x", 12, "128 slots for arithmetic and flow"),
        ("vs_1_1", "frc r0.y, c0", 42, "128 slots for arithmetic and flow"),
        ("vs_2_0|dcl_color v0", "lrp r0, v0, c0, c0", 128, "256 slots for arithmetic and flow"),
        ("ps_1_1", "mov r0.rgb, c0|+mov r0.a, c0", 8, "8 slots for arithmetic and flow"),
        ("ps_1_2", "dp4 r0, c0, c0", 4, "8 slots for arithmetic and flow"),
        ("ps_1_4|mov r0, c0|phase", "mov r0, c0", 8, "8 slots for arithmetic and flow"),
        ("ps_2_0|dcl t0|dcl_2d s0", "texld r0, t0, s0", 32, "32 slots for texture instructions"),
        ("ps_2_0|dcl v0", "lrp r0, v0, c0, c0", 32, "64 slots for arithmetic and flow"),
        ("ps_2_0", "mov r0, c0", 64, "64 slots for arithmetic and flow"),
    ] {
        let with = |count| format!("{start}{}", format!("|{line}").repeat(count));
        check(&format!("{} => ok", with(most)));
        assert_eq!(parse(&with(most + 1)).unwrap_err().problem, format!("{} has only {problem}", &start[..6]));
    }
}

#[test]
fn flow() {
    check(
        "
        vs_2_0|else => 2: else has no if
        vs_2_0|if b0|else|else => 4: else has no if
        vs_2_0|rep i0|endloop => 3: endloop has no loop
        vs_2_0|if b0|rep i0|endif => 4: endif has no if
        vs_2_0|if b0|nop => 2: if has no end
        vs_2_0|call l0|ret|label l0|nop => 4: label has no end
        vs_2_0|ret|label l0|ret => 3: nothing calls l0
        vs_3_0|if b0|break => 3: break is outside a loop
        vs_2_0|if b0|ret => 3: ret is inside a branch or a loop
        vs_2_0|label l0 => 2: a label must follow ret, and nothing else may
        vs_2_0|ret|nop => 3: a label must follow ret, and nothing else may
        vs_2_0|ret|label l0|ret|label l0 => 5: l0 is a label already
        vs_2_0|call l0 => 2: no label l0 follows the call
        vs_3_0|call l0|ret|label l0|call l0|ret => 5: no label l0 follows the call
        vs_2_0|rep i0|mov r0, c[aL] => 3: aL is used outside a loop
        vs_3_0|mov o[aL], c0 => 2: aL is used outside a loop
        vs_2_0|rep i0|rep i0 => 3: loops nest only 1 deep in vs_2_0
        vs_2_0|rep i0|call l0|endrep|call l0|ret|label l0|rep i0 => 8: loops nest only 1 deep in vs_2_0
        vs_2_0|call l0|ret|label l0|call l1|ret|label l1|ret => 7: calls nest only 1 deep in vs_2_0
        vs_3_0|rep i0|rep i0|rep i0|rep i0|rep i0 => 6: loops nest only 4 deep in vs_3_0",
    );
    check(&format!("vs_3_0{} => 50: branches nest only 48 deep", "|if b0".repeat(50)));
    check(&format!("vs_2_0{} => 18: vs_2_0 has only 16 branches, loops and calls", "|if b0".repeat(20)));
}
