//! The rules that Windows enforces on one instruction by itself.

use std::collections::BTreeSet;

use super::error::require;
use super::instruction::{Destination, Immediate, Instruction, Mask, Modifier, Relative, Source, XYZW};
use super::opcode::{Opcode, OpcodeKind};
use super::register::{Register, RegisterKind as Kind};
use super::version::Version::{self, Ps11, Ps14, Ps20, Ps30, Vs11, Vs20, Vs30};

pub fn check(instruction: &Instruction, version: Version) -> Result<(), String> {
    let (opcode, name) = (instruction.opcode, instruction.opcode.name);
    if let Some(predicate) = &instruction.predicate {
        let computes = matches!(opcode.kind, OpcodeKind::Arithmetic | OpcodeKind::Texture);
        require!(computes && opcode != Opcode::Setp, "{name} can't have a predicate");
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
        if register.kind.is_scalar() {
            check_scalar_output(instruction, register)?;
        }
    }
    if let Some(Immediate::Ints([count, start, step, last])) = instruction.immediate {
        let is_in_range = u8::try_from(count).is_ok() && u8::try_from(start).is_ok() && i8::try_from(step).is_ok();
        require!(is_in_range && last == 0, "defi takes 0..255, 0..255, -128..127 and 0");
    }
    for (place, source) in instruction.sources.iter().enumerate() {
        check_source(instruction, place, source, version)?;
    }
    check_read_ports(instruction, version)?;
    check_repeated_reads(instruction, version)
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
        Opcode::Sincos => kind == Kind::Temp,
        Opcode::Crs | Opcode::Lrp | Opcode::Nrm | Opcode::Pow if !version.is_pixel() => kind == Kind::Temp,
        Opcode::Frc if version == Vs11 && kind.is_scalar() => false,
        Opcode::Rsq if kind == Kind::ODepth => false,
        opcode => match kind {
            Kind::Temp => true,
            Kind::Address => opcode == Opcode::Mov && version == Vs11,
            Kind::Texture => version.is_before_ps_1_4(),
            _ => kind.is_output() && (version != Ps20 || opcode == Opcode::Mov),
        },
    }
}

fn check_relative(register: Register, relative: Option<Relative>, is_allowed: bool) -> Result<(), String> {
    let needs_loop = register.kind != Kind::Float;
    require!(relative.is_none() || is_allowed, "{register} can't have a relative address here");
    require!(!needs_loop || !matches!(relative, Some(Relative::Address(_))), "only aL can address {register}");
    Ok(())
}

fn check_result_modifiers(opcode: Opcode, destination: &Destination, version: Version) -> Result<(), String> {
    let Destination { register, shift, saturate, partial_precision, centroid, .. } = *destination;
    let is_arithmetic = opcode.kind == OpcodeKind::Arithmetic;
    let interpolated = if version == Ps20 { Kind::Texture } else { Kind::Input };
    let interpolates = version >= Ps20 && opcode == Opcode::Dcl && register.kind == interpolated;
    let can_be_partial = interpolates || (version >= Ps20 && (is_arithmetic || opcode.kind == OpcodeKind::Texture));
    let can_saturate = is_arithmetic
        && version >= Vs30
        && !matches!(opcode, Opcode::Frc | Opcode::Mova | Opcode::Setp | Opcode::Sincos);
    let shifts = match version {
        Ps14 if is_arithmetic => -3..=3,
        _ if is_arithmetic && version.is_ps_1_x() => -1..=2,
        _ => 0..=0,
    };
    let modifiers = [
        (!shifts.contains(&shift), "that scale"),
        (saturate && !can_saturate, "_sat"),
        (partial_precision && !can_be_partial, "_pp"),
        (centroid && !interpolates, "_centroid"),
    ];
    for (is_wrong, modifier) in modifiers {
        require!(!is_wrong, "{} can't take {modifier} in {version}", opcode.name);
    }
    Ok(())
}

fn check_mask(opcode: Opcode, destination: &Destination, version: Version) -> Result<(), String> {
    let (kind, mask) = (destination.register.kind, destination.mask);
    let is_allowed = match opcode {
        Opcode::Dcl if kind == Kind::Texture => mask.has_no_gap(),
        Opcode::Dcl => mask == Mask::ALL || kind == Kind::Output || (version.is_pixel() && kind != Kind::Sampler),
        Opcode::Def | Opcode::Defi | Opcode::Defb => mask == Mask::ALL,
        Opcode::Texcrd => [Mask::XY, Mask::XYZ].contains(&mask),
        _ if opcode.kind == OpcodeKind::Texture => mask == Mask::ALL || version == Ps30,
        Opcode::Crs => !mask.overlaps(Mask::W),
        Opcode::Nrm => [Mask::XYZ, Mask::ALL].contains(&mask),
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
    let registers = Vec::from_iter(sources.iter().map(|source| source.register));
    // A macro may write a part of its result before it has read these.
    let read_late = match opcode {
        Opcode::Crs | Opcode::Nrm | Opcode::Sincos => registers,
        Opcode::Cmp | Opcode::Dp4 if version.is_before_ps_1_4() => registers,
        Opcode::Lrp if !version.is_ps_1_x() => vec![registers[0], registers[2]],
        Opcode::Pow => vec![registers[1]],
        _ if opcode.matrix().is_some() => {
            (1..opcode.row_count(1)).map(|row| registers[1].plus(row)).chain([registers[0]]).collect()
        }
        _ => Vec::new(),
    };
    require!(!read_late.contains(&written.register), "{name} can't both read and write {}", written.register);
    if let (Opcode::Sgn | Opcode::Sincos, [first, second, third]) = (opcode, sources) {
        require!(second.register != third.register, "{name}'s last two registers must differ");
        let is_scratch = opcode == Opcode::Sgn && [second.register, third.register].contains(&first.register);
        require!(!is_scratch, "{name} can't both read and write {}", first.register);
    }
    if opcode == Opcode::Cnd && version.is_before_ps_1_4() {
        let is_r0 = sources[0].register == Register { kind: Kind::Temp, index: 0 };
        let is_alpha = sources[0].swizzle == [3; 4] && !sources[0].is_modified();
        require!(is_r0 && is_alpha, "cnd can test only r0.a in {version}");
    }
    if opcode == Opcode::Lrp && version.is_before_ps_1_4() {
        let is_allowed = !sources[0].is_modified() || sources[0].modifier == Some(Modifier::Invert);
        require!(is_allowed, "lrp's factor takes only 1- in {version}");
    }
    if opcode == Opcode::Texcrd {
        let divides = sources[0].modifier.is_some();
        require!(divides == (written.mask == Mask::XY), "texcrd needs the mask .xy with _dw, and .xyz without");
    }
    if written.register.kind == Kind::OC && version == Ps20 {
        let is_copy = sources[0].is_plain() && !written.saturate;
        require!(is_copy, "ps_2_0 writes {} without a swizzle, a negation or _sat", written.register);
    }
    if written.register.kind == Kind::ODepth && version == Ps20 {
        require!(!sources[0].is_modified() && !written.saturate, "ps_2_0 writes oDepth without a negation or _sat");
    }
    Ok(())
}

/// A fog factor, a point size or a depth is one number, and the instruction must say which.
pub fn check_scalar_output(instruction: &Instruction, register: Register) -> Result<(), String> {
    use Opcode::{Crs, Dst, Lit, Nrm, Sgn};
    let (opcode, name) = (instruction.opcode, instruction.opcode.name);
    // The scratch registers of sgn can't take the swizzle that this would need.
    let gives_a_vector = matches!(opcode, Crs | Dst | Lit | Nrm | Sgn) || opcode.matrix().is_some();
    require!(!gives_a_vector && opcode.kind != OpcodeKind::Texture, "{name} can't write the scalar {register}");
    for source in instruction.sources.iter().filter(|_| !opcode.is_dot_product()).chain(&instruction.predicate) {
        require!(source.is_replicated(), "{name} needs a replicate swizzle on {} to write {register}", source.register);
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
        _ if matches!(opcode, Opcode::Sgn | Opcode::Sincos) => place > 0,
        _ => rows > 1 || (is_fetch && version == Ps20),
    };
    require!(source.is_plain() || !must_be_plain, "{name} takes no swizzle or modifier on {register}");
    let takes_no_sign = is_fetch || (version.is_ps_1_x() && register.kind == Kind::Float);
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
        _ if version.is_ps_1_x() && kind == Kind::Float => false,
        Modifier::Bias | Modifier::SignedScale | Modifier::Invert => is_combiner,
        Modifier::Double => is_combiner && version == Ps14,
        Modifier::DivideByZ => version == Ps14 && opcode == Opcode::Texld && kind == Kind::Temp,
        Modifier::DivideByW => version == Ps14 && kind == Kind::Texture,
        Modifier::Abs => version.major() == 3 && opcode.kind != OpcodeKind::Texture,
        Modifier::Not => false,
    }
}

fn can_swizzle(instruction: &Instruction, source: &Source, version: Version) -> bool {
    let writes_alpha_alone = instruction.destination.is_some_and(|destination| destination.mask == Mask::W)
        && !instruction.opcode.is_dot_product();
    match source.swizzle {
        swizzle if source.modifier == Some(Modifier::DivideByW) => swizzle == [0, 1, 3, 3],
        XYZW => true,
        _ if instruction.opcode == Opcode::Crs || source.register.kind == Kind::Bool => false,
        swizzle if version.is_before_ps_1_4() => swizzle == [3; 4] || (swizzle == [2; 4] && writes_alpha_alone),
        swizzle if version == Ps14 && instruction.opcode.kind == OpcodeKind::Texture => {
            swizzle == [0, 1, 2, 2] || (swizzle == [0, 1, 3, 3] && source.register.kind == Kind::Texture)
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
    let reads = |kind| sources.iter().any(|source| source.register.kind == kind);
    let shares_a_port = version == Ps20 && reads(Kind::Input) && reads(Kind::Texture);
    require!(!shares_a_port, "an instruction of ps_2_0 can't read both v# and t#");
    Ok(())
}

/// The limits on one register in several places.
fn check_repeated_reads(instruction: &Instruction, version: Version) -> Result<(), String> {
    let (opcode, name, sources) = (instruction.opcode, instruction.opcode.name, &instruction.sources[..]);
    if let (Some(_), [vector, matrix]) = (opcode.matrix(), sources) {
        let is_shared = vector.register == matrix.register && vector.register.kind != Kind::Temp;
        require!(!is_shared, "{name} can't read {} twice", vector.register);
    }
    let constants = Vec::from_iter(sources.iter().filter(|source| source.register.kind == Kind::Float));
    let is_limited = matches!(version, Vs20 | Ps20) && opcode != Opcode::Sincos;
    require!(constants.len() <= 2 || !is_limited, "an instruction of {version} can read a constant only twice");
    let is_alike = constants.iter().all(|source| source.modifier == constants[0].modifier);
    require!(is_alike, "{name} needs _abs on all of its constants, or on none");
    Ok(())
}
