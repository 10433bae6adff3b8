//! An instruction as the tokens that a device takes. The fields of a token don't overlap, so they are added.

use super::instruction::{Destination, Immediate, Instruction, Mask, Modifier, Relative, Source, XYZW};
use super::opcode::Opcode;
use super::register::{Register, RegisterKind};
use super::version::Version;

pub const END: u32 = 0xffff;
/// Marks every token of an operand.
const PARAMETER: u32 = 1 << 31;
/// `D3DSTT_2D`.
const SAMPLER_2D: u32 = 2 << 27;

pub fn encode(instruction: &Instruction, version: Version) -> Vec<u32> {
    // Windows has the token of sub only in ps_1_x. Elsewhere it is an assembler's shorthand.
    if instruction.opcode == Opcode::Sub && !version.is_ps_1_x() {
        let mut sum = Instruction { opcode: Opcode::Add, ..instruction.clone() };
        sum.sources[1].negate ^= true;
        return encode(&sum, version);
    }
    let mut tokens = vec![instruction.opcode.code];
    if instruction.opcode == Opcode::Dcl {
        tokens.push(match instruction.immediate {
            Some(Immediate::Semantic(semantic)) => {
                PARAMETER + (u32::from(semantic.index) << 16) + semantic.usage as u32
            }
            Some(_) => PARAMETER + SAMPLER_2D,
            None => PARAMETER,
        });
    }
    if let Some(destination) = &instruction.destination {
        tokens.push(destination_token(destination));
        tokens.extend(destination.relative.map(address_token));
    }
    for source in instruction.predicate.iter().chain(&instruction.sources) {
        tokens.push(source_token(source));
        // vs_1_1 has only a0.x, which goes without saying.
        tokens.extend(source.relative.filter(|_| version != Version::Vs11).map(address_token));
    }
    match instruction.immediate {
        Some(Immediate::Floats(values)) => tokens.extend(values.map(f32::to_bits)),
        Some(Immediate::Ints(values)) => tokens.extend(values.map(i32::cast_unsigned)),
        Some(Immediate::Bool(value)) => tokens.push(value.into()),
        _ => {}
    }
    let length = if version.major() == 1 { 0 } else { tokens.len() as u32 - 1 };
    tokens[0] += (instruction.comparison.map_or(0, |comparison| comparison as u32 + 1) << 16)
        + (length << 24)
        + (u32::from(instruction.predicate.is_some()) << 28)
        + (u32::from(instruction.coissue) << 30);
    tokens
}

fn register_token(Register { kind, index }: Register, relative: Option<Relative>) -> u32 {
    let number = match kind {
        RegisterKind::OFog => 1,
        RegisterKind::OPts => 2,
        _ => index,
    };
    PARAMETER + ((kind.code % 8) << 28) + ((kind.code / 8) << 11) + (u32::from(relative.is_some()) << 13) + number
}

fn destination_token(destination: &Destination) -> u32 {
    let Destination { register, relative, mask, shift, saturate, partial_precision, centroid } = *destination;
    // The reference allows no other mask on a scalar.
    let mask = if register.kind.is_scalar() { Mask::ALL } else { mask };
    register_token(register, relative)
        + (u32::from(mask.0) << 16)
        + (u32::from(saturate) << 20)
        + (u32::from(partial_precision) << 21)
        + (u32::from(centroid) << 22)
        + ((shift.cast_unsigned() % 16) << 24)
}

fn source_token(source: &Source) -> u32 {
    // `D3DSHADER_PARAM_SRCMOD_TYPE`, in which a negated modifier follows the plain one.
    let modifier = match source.modifier {
        None => 0,
        Some(Modifier::Bias) => 2,
        Some(Modifier::SignedScale) => 4,
        Some(Modifier::Invert) => 6,
        Some(Modifier::Double) => 7,
        Some(Modifier::DivideByZ) => 9,
        Some(Modifier::DivideByW) => 10,
        Some(Modifier::Abs) => 11,
        Some(Modifier::Not) => 13,
    };
    let modifier = modifier + u32::from(source.negate);
    register_token(source.register, source.relative) + swizzle_bits(source.swizzle) + (modifier << 24)
}

fn address_token(relative: Relative) -> u32 {
    let (kind, swizzle) = match relative {
        Relative::Address(component) => (RegisterKind::Address, [component; 4]),
        Relative::Loop => (RegisterKind::Loop, XYZW),
    };
    register_token(Register { kind, index: 0 }, None) + swizzle_bits(swizzle)
}

fn swizzle_bits([x, y, z, w]: [usize; 4]) -> u32 {
    ((x << 16) + (y << 18) + (z << 20) + (w << 22)) as u32
}
