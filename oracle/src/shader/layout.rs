//! The order of a shader's instructions, and how many slots they may take.

use super::error::{ShaderError, on_line, require};
use super::instruction::{Instruction, Mask};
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
        check_order(instruction, &slots, version).map_err(&on_line)?;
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

fn check_order(instruction: &Instruction, slots: &Slots, version: Version) -> Result<(), String> {
    let opcode = instruction.opcode;
    if opcode == Opcode::Dcl || (opcode == Opcode::Def && version.is_ps_1_x()) {
        require!(slots.texture == 0 && slots.others == 0, "{} must come before the instructions", opcode.name);
    }
    if opcode.kind == OpcodeKind::Texture && version.is_ps_1_x() {
        require!(slots.others == 0, "{} must come before the arithmetic in {version}", opcode.name);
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
    Ok(())
}
