//! The tokens of each instruction. `harness/tests/shader_tokens` compares them with Wine's assembler.

use super::*;
use crate::shader::{Version, parse, statements, tokens};

fn hex(version: &str, line: &str) -> String {
    let version = Version::parse(version).unwrap();
    let instruction = parse::instruction(statements::split(line).unwrap().remove(0), version).unwrap();
    Vec::from_iter(tokens::encode(&instruction, version).iter().map(|token| format!("{token:08x}"))).join(" ")
}

#[test]
fn operands_and_modifiers() {
    for (version, line, expected) in [
        ("vs_1_1", "dcl_texcoord3 v7", "0000001f 80030005 900f0007"),
        ("vs_1_1", "def c95, 1.0f, -.5, 1e+010, -1.#INF", "00000051 a00f005f 3f800000 bf000000 501502f9 ff800000"),
        ("vs_1_1", "def c0, 1.#INF, 1.#QNAN, -1.#IND, 0", "00000051 a00f0000 7f800000 7fc00000 7fc00000 00000000"),
        ("vs_1_1", "mov oFog.x, -c10[a0.x].y", "00000001 c00f0001 a155200a"),
        ("vs_1_1", "mov oPts, r1.wzyx", "00000001 c00f0002 80ff0001"),
        ("vs_1_1", "mad oFog.x, r0, c1.y, -c1", "00000004 c00f0001 80000000 a0550001 a1000001"),
        ("vs_1_1", "dp4 oFog, r0, c1", "00000009 c00f0001 80e40000 a0e40001"),
        ("vs_1_1", "rcp oFog, r0", "00000006 c00f0001 80ff0000"),
        ("vs_1_1", "sub r0, r1, c0", "00000002 800f0000 80e40001 a1e40000"),
        ("ps_3_0", "sub r0, r1, -c0_abs", "03000002 800f0000 80e40001 abe40000"),
        ("ps_1_4", "sub r0, r1, c0", "00000003 800f0000 80e40001 a0e40000"),
        ("vs_1_1", "rsq oD1.xz, r1", "00000007 d0050001 80ff0001"),
        ("vs_1_1", "m3x3 oT2, v1, c4", "00000017 e0070002 90e40001 a0e40004"),
        ("vs_2_0", "mov oPos, c8[3 + a0.w + 1]", "03000001 c00f0000 a0e4200c b0ff0000"),
        ("vs_2_0", "defi i3, 4, 0, -1, 0", "05000030 f00f0003 00000004 00000000 ffffffff 00000000"),
        ("vs_2_0", "defb b2, TRUE", "0200002f e00f0802 00000001"),
        ("vs_2_0", "callnz l5, !b1", "0200001a a0e41005 ede40801"),
        ("vs_3_0", "(!p0.y) mov_sat o1[aL], -v0_abs", "14000001 e01f2001 f0e40800 bd551000 9ce40000"),
        ("vs_3_0", "if_le r0.x, r1.y", "02060029 80000000 80550001"),
        ("ps_1_4", "+mad_d4 r1.a, 1-r0, v0_bias, -r2_x2", "40000004 8e080001 86e40000 92e40000 88e40002"),
        ("ps_1_4", "mov_x8 r0, r0_bx2", "00000001 830f0000 84e40000"),
        ("ps_1_4", "mov_x2 r0, r0", "00000001 810f0000 80e40000"),
        ("ps_1_4", "mov_d8 r0, r0", "00000001 8d0f0000 80e40000"),
        ("ps_1_4", "texld r0, r1_db", "00000042 800f0000 89e40001"),
        ("ps_1_4", "texcrd r0.rg, t1_da.rga", "00000040 80030000 baf40001"),
        ("ps_2_0", "dcl_pp_centroid t1.xy", "0200001f 80000000 b0630001"),
        ("ps_2_0", "dcl_2d s3", "0200001f 90000000 a00f0803"),
        ("ps_2_0", "texldp r0, t0, s1", "03010042 800f0000 b0e40000 a0e40801"),
        ("ps_2_0", "mov oDepth, r0.x", "02000001 900f0800 80000000"),
    ] {
        assert_eq!(hex(version, line), expected, "{line}");
    }
}

#[test]
fn a_listing_runs_from_the_version_to_the_end() {
    let listing = program("// A comment|PS.1.1|mov  r0,\tv0 ; another").code.listing();
    let lines = Vec::from_iter(listing.iter().map(|line| (&line.text[..], &line.tokens[..])));
    let mov: &[u32] = &[1, 0x800f_0000, 0x90e4_0000];
    assert_eq!(lines, [("ps_1_1", &[0xffff_0101][..]), ("mov r0, v0", mov), ("end", &[0xffff])]);
}

#[test]
fn versions() {
    let described = Version::ALL.map(|version| format!("{:x} {:?}", version.token(), version.model()));
    assert_eq!(
        described.join(", "),
        "fffe0101 Vertex(Vs11), fffe0200 Vertex(Vs20), fffe0300 Vertex(Vs30), ffff0101 Pixel(Ps11), \
         ffff0102 Pixel(Ps14), ffff0103 Pixel(Ps14), ffff0104 Pixel(Ps14), ffff0200 Pixel(Ps20), ffff0300 Pixel(Ps30)"
    );
}

#[test]
fn every_spelling_gives_the_same_tokens() {
    let tokens =
        |text: &str| Vec::from_iter(Shader::parse(text).unwrap().listing().into_iter().flat_map(|it| it.tokens));
    let plain = tokens("vs_3_0\ndcl_position o0\nmova a0.x, c0.x\nmov o0, -c10_abs[a0.x].xyyy");
    for text in [
        "\u{feff}VS.3.0\r\nDCL_POSITION0 O0\r\nMOVA A0.R, C[0].R\r\nMOV O0.RGBA, - C[ A0.X + 10 ]_ABS.RG\r\n\0",
        "/* é * /\n*/vs_3_0 // /*\ndcl_position/**/o0;\n#line 3 \"c:\\a\"\n 0: mova a0.x,c0.x\n1: mov o0,-c4[6+a0.x].xy_abs",
        "preshader\nneg c0.x, (1)\n\nvs_3_0\ndcl_position o0\nmova a0.x, c0.x\nmov o0, -c10_abs[a0.x].xy",
    ] {
        assert_eq!(tokens(text), plain, "{text}");
    }
}
