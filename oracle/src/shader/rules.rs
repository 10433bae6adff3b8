//! The rules of Microsoft's shader reference that bear on one instruction by itself. Windows enforces them.

use std::collections::BTreeSet;

use super::error::require;
use super::instruction::{Destination, Immediate, Instruction, Mask, Modifier, Relative, Source, XYZW};
use super::opcode::{Opcode, OpcodeKind};
use super::register::{Register, RegisterKind as Kind};
use super::version::Version::{self, Ps11, Ps14, Ps20, Ps30, Vs11, Vs30};

pub fn check(instruction: &Instruction, version: Version) -> Result<(), String> {
    let (opcode, name) = (instruction.opcode, instruction.opcode.name);
    if let Some(predicate) = &instruction.predicate {
        let computes = matches!(opcode.kind, OpcodeKind::Arithmetic | OpcodeKind::Texture);
        require!(computes, "{name} can't have a predicate");
        require!(predicate.register.kind == Kind::Predicate, "{} is not a predicate", predicate.register);
        check_condition(predicate)?;
        require!(predicate.swizzle == XYZW || predicate.is_replicated(), "a predicate takes only a replicate swizzle");
    }
    if let Some(destination) = &instruction.destination {
        let register = destination.register;
        require!(can_write(instruction, register.kind, version), "{name} can't have {register} as its destination");
        check_relative(register, destination.relative, opcode != Opcode::Dcl && register.kind == Kind::Output)?;
        check_result_modifiers(opcode, destination, version)?;
        check_mask(opcode, destination, version)?;
        check_operands_together(instruction, destination, version)?;
    }
    for (place, source) in instruction.sources.iter().enumerate() {
        check_source(instruction, place, source, version)?;
    }
    check_read_ports(instruction, version)
}

fn can_write(instruction: &Instruction, kind: Kind, version: Version) -> bool {
    match instruction.opcode {
        Opcode::Dcl => match instruction.immediate {
            Some(Immediate::Sampler2d) => kind == Kind::Sampler,
            Some(_) => version != Ps20 && matches!(kind, Kind::Input | Kind::Output),
            None => version == Ps20 && matches!(kind, Kind::Input | Kind::Texture),
        },
        Opcode::Def => kind == Kind::Float,
        Opcode::Defi => kind == Kind::Int,
        Opcode::Defb => kind == Kind::Bool,
        Opcode::Mova => kind == Kind::Address,
        Opcode::Setp => kind == Kind::Predicate,
        Opcode::Tex | Opcode::Texcoord => kind == Kind::Texture,
        Opcode::Crs | Opcode::Nrm | Opcode::Pow | Opcode::Sincos => kind == Kind::Temp,
        opcode => match kind {
            Kind::Temp => true,
            Kind::Address => opcode == Opcode::Mov && version == Vs11,
            Kind::Texture => version.is_before_ps_1_4(),
            _ => kind.is_output() && (version != Ps20 || opcode == Opcode::Mov),
        },
    }
}

fn check_relative(register: Register, relative: Option<Relative>, is_allowed: bool) -> Result<(), String> {
    let needs_loop = register.kind == Kind::Output;
    require!(relative.is_none() || is_allowed, "{register} can't have a relative address here");
    require!(!needs_loop || !matches!(relative, Some(Relative::Address(_))), "only aL can address {register}");
    Ok(())
}

fn check_result_modifiers(opcode: Opcode, destination: &Destination, version: Version) -> Result<(), String> {
    let Destination { shift, saturate, partial_precision, centroid, .. } = *destination;
    let is_arithmetic = opcode.kind == OpcodeKind::Arithmetic;
    let interpolates = opcode == Opcode::Dcl || opcode.kind == OpcodeKind::Texture;
    let can_saturate =
        if opcode.kind == OpcodeKind::Texture { version == Ps30 } else { is_arithmetic && version >= Vs30 };
    let shifts = match version {
        Ps14 if is_arithmetic => -3..=3,
        _ if is_arithmetic && version.is_ps_1_x() => -1..=2,
        _ => 0..=0,
    };
    let modifiers = [
        (!shifts.contains(&shift), "that scale"),
        (saturate && !can_saturate, "_sat"),
        (partial_precision && !(version >= Ps20 && (is_arithmetic || interpolates)), "_pp"),
        (centroid && !(version >= Ps20 && interpolates), "_centroid"),
    ];
    for (is_wrong, modifier) in modifiers {
        require!(!is_wrong, "{} can't take {modifier} in {version}", opcode.name);
    }
    Ok(())
}

fn check_mask(opcode: Opcode, destination: &Destination, version: Version) -> Result<(), String> {
    let (kind, mask) = (destination.register.kind, destination.mask);
    let is_allowed = match opcode {
        Opcode::Dcl => mask == Mask::ALL || kind == Kind::Output || (version.is_pixel() && kind != Kind::Sampler),
        Opcode::Def | Opcode::Defi | Opcode::Defb => mask == Mask::ALL,
        Opcode::Texcrd => [Mask::XY, Mask::XYZ].contains(&mask),
        _ if opcode.kind == OpcodeKind::Texture => mask == Mask::ALL || version == Ps30,
        Opcode::Crs => !mask.overlaps(Mask::W),
        Opcode::Sincos => [Mask::X, Mask::Y, Mask::XY].contains(&mask),
        Opcode::Frc if version == Vs11 => [Mask::Y, Mask::XY].contains(&mask),
        Opcode::Mov if kind == Kind::Address => mask == Mask::X,
        Opcode::Mov if kind == Kind::OC && version == Ps20 => mask == Mask::ALL,
        Opcode::Dp3 if version.is_before_ps_1_4() => [Mask::XYZ, Mask::ALL].contains(&mask),
        _ if version.is_before_ps_1_4() => [Mask::XYZ, Mask::W, Mask::ALL].contains(&mask),
        _ => opcode.matrix().is_none_or(|(_, rows)| mask == Mask::first(rows)),
    };
    require!(is_allowed, "{} can't take the mask {mask} on {} in {version}", opcode.name, destination.register);
    Ok(())
}

fn check_operands_together(instruction: &Instruction, written: &Destination, version: Version) -> Result<(), String> {
    let (opcode, name, sources) = (instruction.opcode, instruction.opcode.name, &instruction.sources[..]);
    // A macro may write a part of its result before it has read these.
    let read_late = match opcode {
        Opcode::Crs | Opcode::Nrm => sources,
        Opcode::Cmp if version.is_before_ps_1_4() => sources,
        Opcode::Pow => &sources[1..],
        Opcode::Sincos if version.major() == 2 => sources,
        _ if opcode.matrix().is_some() => &sources[..1],
        _ => &[],
    };
    for source in read_late {
        require!(source.register != written.register, "{name} can't both read and write {}", source.register);
    }
    if let (Opcode::Sgn | Opcode::Sincos, [_, second, third]) = (opcode, sources) {
        require!(second.register != third.register, "{name}'s last two registers must differ");
    }
    if opcode == Opcode::Cnd && version.is_before_ps_1_4() {
        let is_r0 = sources[0].register == Register { kind: Kind::Temp, index: 0 };
        require!(is_r0 && sources[0].swizzle == [3; 4], "cnd can test only r0.a in {version}");
    }
    if opcode == Opcode::Texcrd {
        let divides = sources[0].modifier.is_some();
        require!(!divides || written.mask == Mask::XY, "texcrd with _dw needs the mask .xy");
    }
    if written.register.kind == Kind::OC && version == Ps20 {
        let is_copy = sources[0].is_plain() && !written.saturate;
        require!(is_copy, "ps_2_0 writes {} without a swizzle, a negation or _sat", written.register);
    }
    Ok(())
}

fn check_source(instruction: &Instruction, place: usize, source: &Source, version: Version) -> Result<(), String> {
    let (opcode, name, register) = (instruction.opcode, instruction.opcode.name, source.register);
    require!(readable(opcode, place, version).contains(&register.kind), "{name} can't read {register} there");
    let is_addressable = match register.kind {
        Kind::Float => !version.is_pixel(),
        Kind::Input => version.major() == 3,
        _ => false,
    };
    check_relative(register, source.relative, is_addressable)?;
    require!(version != Vs11 || source.relative.is_none_or(|it| it == Relative::Address(0)), "vs_1_1 has only a0.x");

    if matches!(register.kind, Kind::Bool | Kind::Predicate) {
        check_condition(source)?;
    } else if let Some(modifier) = source.modifier {
        let is_allowed = can_modify(opcode, modifier, source, version);
        require!(is_allowed, "{name} can't take {} on {register} in {version}", modifier.name());
    }
    let rows = opcode.row_count(place);
    register.plus(rows - 1).check(version)?;
    let is_fetch = opcode.kind == OpcodeKind::Texture;
    let must_be_plain = match register.kind {
        Kind::Int | Kind::Loop | Kind::Label => true,
        _ => rows > 1 || (is_fetch && version == Ps20),
    };
    require!(source.is_plain() || !must_be_plain, "{name} takes no swizzle or modifier on {register}");
    let takes_no_sign =
        register.kind == Kind::Sampler || (version == Ps14 && (is_fetch || register.kind == Kind::Float));
    require!(!(source.negate && takes_no_sign), "{name} can't negate {register} in {version}");

    let is_scalar = opcode.takes_scalars()
        || register.kind == Kind::Predicate
        || matches!((opcode, place), (Opcode::Sincos, 0) | (Opcode::Dp2add, 2));
    require!(source.is_replicated() || !is_scalar, "{name} needs a replicate swizzle on {register}, such as .x");
    require!(can_swizzle(instruction, source, version), "{name} can't take that swizzle on {register} in {version}");
    Ok(())
}

/// The registers that may be an instruction's source at `place`.
fn readable(opcode: Opcode, place: usize, version: Version) -> &'static [Kind] {
    let is_fetch = opcode.kind == OpcodeKind::Texture;
    match (opcode, place) {
        (Opcode::Call | Opcode::Callnz | Opcode::Label, 0) => &[Kind::Label],
        (Opcode::Callnz | Opcode::If, _) => &[Kind::Bool, Kind::Predicate],
        (Opcode::Breakp, _) => &[Kind::Predicate],
        (Opcode::Loop, 0) => &[Kind::Loop],
        (Opcode::Loop | Opcode::Rep, _) => &[Kind::Int],
        (Opcode::Sgn, 1..) => &[Kind::Temp],
        (Opcode::Sincos, 1..) => &[Kind::Float],
        (Opcode::Texcrd, _) => &[Kind::Texture],
        (_, 1) if is_fetch => &[Kind::Sampler],
        _ if is_fetch && version != Ps30 => &[Kind::Temp, Kind::Texture],
        _ if version == Ps14 => &[Kind::Temp, Kind::Input, Kind::Float],
        _ => &[Kind::Temp, Kind::Input, Kind::Float, Kind::Texture],
    }
}

fn check_condition(source: &Source) -> Result<(), String> {
    let is_allowed = !source.negate && source.modifier.is_none_or(|modifier| modifier == Modifier::Not);
    require!(is_allowed && source.relative.is_none(), "the condition {} takes only !", source.register);
    Ok(())
}

fn can_modify(opcode: Opcode, modifier: Modifier, source: &Source, version: Version) -> bool {
    let kind = source.register.kind;
    let is_combiner = version.is_ps_1_x() && opcode.kind == OpcodeKind::Arithmetic;
    match modifier {
        _ if version == Ps14 && kind == Kind::Float => false,
        Modifier::Bias | Modifier::SignedScale | Modifier::Invert => is_combiner,
        Modifier::Double => is_combiner && version == Ps14,
        Modifier::DivideByZ => version == Ps14 && opcode == Opcode::Texld && kind == Kind::Temp,
        Modifier::DivideByW => version == Ps14 && kind == Kind::Texture,
        Modifier::Abs => version.major() == 3 && kind != Kind::Sampler,
        Modifier::Not => false,
    }
}

fn can_swizzle(instruction: &Instruction, source: &Source, version: Version) -> bool {
    let writes_alpha_alone = instruction.destination.is_some_and(|destination| destination.mask == Mask::W);
    match source.swizzle {
        XYZW => true,
        _ if instruction.opcode == Opcode::Crs || source.register.kind == Kind::Bool => false,
        swizzle if version.is_before_ps_1_4() => swizzle == [3; 4] || (swizzle == [2; 4] && writes_alpha_alone),
        swizzle if version == Ps14 && instruction.opcode.kind == OpcodeKind::Texture => {
            matches!(swizzle, [0, 1, 2, 2] | [0, 1, 3, 3])
        }
        [1, 2, 0, 3] | [2, 0, 1, 3] | [3, 2, 1, 0] if version == Ps20 => true,
        _ => source.is_replicated() || !matches!(version, Ps14 | Ps20),
    }
}

/// An instruction can read only so many different registers of one kind.
fn check_read_ports(instruction: &Instruction, version: Version) -> Result<(), String> {
    // The two constants of sincos are read one after the other.
    let sources = if instruction.opcode == Opcode::Sincos { &instruction.sources[..1] } else { &instruction.sources };
    let read = BTreeSet::from_iter(sources.iter().map(|source| (source.register, source.relative)));
    for (Register { kind, .. }, _) in &read {
        let ports = match kind {
            Kind::Temp => 3,
            Kind::Texture if version.is_before_ps_1_4() && version != Ps11 => 3,
            _ if version.is_ps_1_x() => 2,
            _ => 1,
        };
        let count = read.iter().filter(|(register, _)| register.kind == *kind).count();
        require!(count <= ports, "an instruction of {version} can read only {ports} of the {}# registers", kind.name);
    }
    Ok(())
}
