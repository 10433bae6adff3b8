//! The order of a shader's instructions, and how many slots they may take.

use super::error::{ShaderError, on_line, require};
use super::instruction::{Instruction, Mask, Modifier};
use super::opcode::{Opcode, OpcodeKind};
use super::register::RegisterKind;
use super::version::Version;

/// The slots that the instructions so far take. Each phase of ps_1_4 has its own.
#[derive(Default)]
struct Slots {
    texture: u32,
    others: u32,
}

/// The most that any device has.
fn most_slots(version: Version) -> Slots {
    let (texture, others) = match version {
        Version::Vs11 => (0, 128),
        Version::Vs20 => (0, 256),
        Version::Ps11 | Version::Ps12 | Version::Ps13 => (4, 8),
        Version::Ps14 => (6, 8),
        Version::Ps20 => (32, 64),
        Version::Vs30 | Version::Ps30 => (32768, 32768),
    };
    Slots { texture, others }
}

pub fn check(instructions: &[Instruction], version: Version) -> Result<(), ShaderError> {
    let phase = instructions.iter().position(|instruction| instruction.opcode == Opcode::Phase);
    let mut slots = Slots::default();
    for (at, instruction) in instructions.iter().enumerate() {
        let on_line = on_line(instruction.line);
        check_order(instructions[..at].last(), instruction, &slots, version).map_err(&on_line)?;
        if version.is_ps_1_x() {
            check_ps_1_x(&instructions[..at], instruction, version).map_err(&on_line)?;
        }
        if version == Version::Ps14 {
            check_phase(instruction, at, phase).map_err(&on_line)?;
        }
        if instruction.coissue {
            check_pair(instructions[..at].last(), instruction, version).map_err(&on_line)?;
        } else {
            slots.take(instruction.opcode, version).map_err(&on_line)?;
        }
    }
    Ok(())
}

impl Slots {
    fn take(&mut self, opcode: Opcode, version: Version) -> Result<(), String> {
        match opcode.kind {
            _ if opcode == Opcode::Phase => *self = Self::default(),
            OpcodeKind::Texture => self.texture += opcode.slot_count(version),
            _ => self.others += opcode.slot_count(version),
        }
        let most = most_slots(version);
        require!(self.texture <= most.texture, "{version} has only {} slots for texture instructions", most.texture);
        require!(self.others <= most.others, "{version} has only {} slots for arithmetic and flow", most.others);
        Ok(())
    }
}

fn check_order(
    previous: Option<&Instruction>,
    instruction: &Instruction,
    slots: &Slots,
    version: Version,
) -> Result<(), String> {
    let opcode = instruction.opcode;
    if opcode.kind == OpcodeKind::Setup {
        let is_first = previous.is_none_or(|previous| previous.opcode.kind == OpcodeKind::Setup);
        require!(is_first, "{} must come before the instructions", opcode.name);
    }
    if opcode.kind == OpcodeKind::Texture && version.is_ps_1_x() {
        require!(slots.others == 0, "{} must come before the arithmetic in {version}", opcode.name);
    }
    Ok(())
}

/// What the instructions `before` one rule out.
fn check_ps_1_x(before: &[Instruction], instruction: &Instruction, version: Version) -> Result<(), String> {
    let (opcode, name) = (instruction.opcode, instruction.opcode.name);
    let Some(written) = instruction.destination.map(|destination| destination.register) else { return Ok(()) };
    if opcode.kind == OpcodeKind::Texture {
        let this_phase = before.iter().rev().take_while(|earlier| earlier.opcode != Opcode::Phase);
        for earlier in this_phase.filter(|it| it.opcode.kind == OpcodeKind::Texture).filter_map(|it| it.destination) {
            let earlier = earlier.register;
            let is_in_order = if version == Version::Ps14 { earlier != written } else { earlier < written };
            require!(is_in_order, "{name} can't write {written} after a texture instruction has written {earlier}");
            let is_dependent = instruction.sources.iter().any(|source| source.register == earlier);
            require!(!is_dependent, "{name} can read {earlier} only in the phase after its fetch");
        }
    }
    if opcode == Opcode::Cmp && version.is_before_ps_1_4() {
        require!(before.iter().filter(|it| it.opcode == opcode).count() < 3, "{version} can have only 3 of cmp");
    }
    for source in &instruction.sources {
        let (register, mut earlier) = (source.register, before.iter().flat_map(|earlier| &earlier.sources));
        if source.modifier == Some(Modifier::DivideByZ) {
            require!(earlier.filter(|it| it.modifier == source.modifier).count() < 2, "ps_1_4 can have only 2 of _dz");
        } else if register.kind == RegisterKind::Texture && version == Version::Ps14 {
            let is_alike = earlier.all(|it| it.register != register || it.swizzle[2] == source.swizzle[2]);
            require!(is_alike, "{register} can't be read as both .xyz and .xyw");
        }
    }
    if version == Version::Ps11 {
        check_negations(&before[..before.len().saturating_sub(instruction.coissue.into())], instruction)?;
    }
    Ok(())
}

fn check_negations(before: &[Instruction], instruction: &Instruction) -> Result<(), String> {
    for (source, (register, read)) in instruction.sources.iter().zip(instruction.reads()) {
        let is_saturated = |component| {
            let mut writes = before.iter().filter_map(|earlier| earlier.destination);
            writes.rfind(|it| it.register == register && it.mask.has(component)).is_some_and(|last| last.saturate)
        };
        require!(!(source.negate && read.components().any(is_saturated)), "ps_1_1 can't negate {register} after _sat");
    }
    Ok(())
}

/// A shader without `phase` is all in its second phase, but has nothing to fetch by.
fn check_phase(instruction: &Instruction, at: usize, phase: Option<usize>) -> Result<(), String> {
    require!(instruction.opcode != Opcode::Phase || phase == Some(at), "a shader has only one phase marker");
    let is_before = phase.is_some_and(|phase| (0..phase).contains(&at));
    for source in &instruction.sources {
        let needs_phase = match source.register.kind {
            RegisterKind::Input => is_before,
            RegisterKind::Temp => instruction.opcode == Opcode::Texld && (is_before || phase.is_none()),
            _ => false,
        };
        require!(!needs_phase, "{} can read {} only after phase", instruction.opcode.name, source.register);
    }
    Ok(())
}

fn check_pair(first: Option<&Instruction>, second: &Instruction, version: Version) -> Result<(), String> {
    require!(version.is_ps_1_x(), "{version} has no co-issue");
    let mask = |instruction: &Instruction| {
        instruction.destination.filter(|_| instruction.opcode.kind == OpcodeKind::Arithmetic).map(|it| it.mask)
    };
    let is_pair = match (first.filter(|first| !first.coissue).and_then(mask), mask(second)) {
        (Some(Mask::W), Some(color)) | (Some(color), Some(Mask::W)) => !color.overlaps(Mask::W),
        _ => false,
    };
    require!(is_pair, "+ must pair two arithmetic instructions, one for colour and one for alpha");
    for half in first.into_iter().chain([second]) {
        let needs_both = half.opcode == Opcode::Dp4 || (half.opcode == Opcode::Dp3 && mask(half) == Some(Mask::W));
        require!(!needs_both, "{} needs both colour and alpha, so + can't pair it", half.opcode.name);
    }
    Ok(())
}
