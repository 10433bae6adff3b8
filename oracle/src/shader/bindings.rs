//! Which register holds which semantic, and the rules on what a shader must declare and write.

use std::collections::{BTreeMap, BTreeSet};

use super::error::{ShaderError, on_line, require};
use super::instruction::{Destination, Immediate, Instruction, Mask};
use super::opcode::{Opcode, OpcodeKind};
use super::register::{Register, RegisterKind as Kind};
use super::rules;
use super::semantic::{Semantic, Usage};
use super::version::Version;

const R0: Register = Register { kind: Kind::Temp, index: 0 };
const POSITION: Semantic = Semantic { usage: Usage::Position, index: 0 };
const COLOR: Semantic = Semantic { usage: Usage::Color, index: 0 };

/// Components of a register that hold the same components of a semantic. Model 3 may pack several into one register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Binding {
    /// Where it is.
    pub register: Register,
    /// Which components.
    pub mask: Mask,
    /// Whether it is declared with `_pp`.
    pub partial_precision: bool,
}

#[derive(Default)]
pub struct Bindings {
    pub inputs: BTreeMap<Semantic, Binding>,
    /// Only those that an instruction writes.
    pub outputs: BTreeMap<Semantic, Binding>,
    pub samplers: BTreeSet<u32>,
}

/// The components of each register that have a value.
#[derive(Clone, Default)]
struct Known(BTreeMap<Register, Mask>);

impl Known {
    fn of(&self, register: Register) -> Mask {
        self.0.get(&register).copied().unwrap_or_default()
    }

    fn add(&mut self, register: Register, mask: Mask) {
        self.0.insert(register, self.of(register).with(mask));
    }
}

pub fn bind(instructions: &[Instruction], version: Version) -> Result<Bindings, ShaderError> {
    let mut binder =
        Binder { version, bindings: Bindings::default(), declared: Known::default(), written: Known::default() };
    // Where the flow can jump, a read is refused only if nothing at all writes it.
    let is_straight = instructions.iter().all(|instruction| instruction.opcode.kind != OpcodeKind::Flow);
    for instruction in instructions {
        if let Some(destination) = instruction.destination {
            if instruction.opcode.kind == OpcodeKind::Setup {
                binder.declare(instruction, destination).map_err(on_line(instruction.line))?;
            } else if !is_straight {
                binder.written.add(destination.register, destination.mask);
            }
        }
    }
    for instruction in instructions.iter().filter(|instruction| instruction.opcode.kind != OpcodeKind::Setup) {
        binder.read(instruction).map_err(on_line(instruction.line))?;
        for (register, mask) in instruction.spoils(version).into_iter().filter(|_| is_straight) {
            binder.written.0.insert(register, binder.written.of(register).without(mask));
        }
        if let Some(destination) = instruction.destination {
            binder.write(instruction, destination).map_err(on_line(instruction.line))?;
        }
    }
    binder.finish().map_err(on_line(instructions.last().map_or(1, |last| last.line)))
}

struct Binder {
    version: Version,
    bindings: Bindings,
    declared: Known,
    written: Known,
}

impl Binder {
    fn declare(&mut self, instruction: &Instruction, destination: Destination) -> Result<(), String> {
        let Destination { register, mask, partial_precision, .. } = destination;
        require!(!self.declared.of(register).overlaps(mask), "{register} is declared or defined already");
        self.declared.add(register, mask);
        let semantic = match instruction.immediate {
            Some(Immediate::Semantic(semantic)) => Some(semantic),
            _ => register.semantic(),
        };
        if let Some(semantic) = semantic {
            let (version, verb) = (self.version, if register.kind == Kind::Output { "write" } else { "read" });
            require!(
                can_declare(semantic, destination, version),
                "{version} can't {verb} {semantic} as {register}{mask}"
            );
            let Bindings { inputs, outputs, .. } = &mut self.bindings;
            let bindings = if register.kind == Kind::Output { outputs } else { inputs };
            let is_new = bindings.insert(semantic, Binding { register, mask, partial_precision }).is_none();
            require!(is_new, "{semantic} is declared already");
        }
        Ok(())
    }

    fn read(&mut self, instruction: &Instruction) -> Result<(), String> {
        for (register, mask) in instruction.reads() {
            let (known, verb) = match register.kind {
                Kind::Temp | Kind::Address | Kind::Predicate => (&self.written, "written"),
                Kind::Texture if self.version.is_before_ps_1_4() => (&self.written, "written"),
                Kind::Input | Kind::Texture if self.version.is_ps_1_x() => {
                    // No texel depends on its coordinates.
                    if instruction.opcode != Opcode::Texld {
                        bind_by_name(&mut self.bindings.inputs, register);
                    }
                    continue;
                }
                Kind::Input | Kind::Texture | Kind::Sampler => (&self.declared, "declared"),
                _ => continue,
            };
            let missing = mask.without(known.of(register));
            require!(missing == Mask::NONE, "{register}{missing} is read before it is {verb}");
            if register.kind == Kind::Sampler {
                self.bindings.samplers.insert(register.index);
            }
        }
        Ok(())
    }

    fn write(&mut self, instruction: &Instruction, destination: Destination) -> Result<(), String> {
        let Destination { register, mask, relative, .. } = destination;
        match (register.kind, instruction.opcode) {
            (Kind::Output, _) if relative.is_some() => {
                for binding in self.bindings.outputs.values() {
                    self.written.add(binding.register, mask);
                }
            }
            (Kind::Output, _) => {
                let missing = mask.without(self.declared.of(register));
                require!(missing == Mask::NONE, "{register}{missing} is written but not declared");
                if self.bindings.outputs.get(&Semantic::POINT_SIZE).is_some_and(|size| size.register == register) {
                    require!(mask == Mask::ALL, "{register} is a scalar, and takes no mask");
                    rules::check_scalar_output(instruction, register)?;
                }
            }
            (kind, _) if kind.is_output() => {
                let is_again = self.written.of(register) != Mask::NONE;
                require!(!is_again || self.version != Version::Ps20, "ps_2_0 can write {register} only once");
                bind_by_name(&mut self.bindings.outputs, register);
            }
            (_, Opcode::Texcoord) => bind_by_name(&mut self.bindings.inputs, register),
            (_, Opcode::Tex | Opcode::Texld) if self.version.is_ps_1_x() => {
                self.bindings.samplers.insert(register.index);
            }
            _ => {}
        }
        self.written.add(register, mask);
        Ok(())
    }

    fn finish(mut self) -> Result<Bindings, String> {
        let outputs = &mut self.bindings.outputs;
        outputs.retain(|_, binding| self.written.of(binding.register).overlaps(binding.mask));
        if self.version.is_ps_1_x() {
            outputs.insert(COLOR, Binding { register: R0, mask: Mask::ALL, partial_precision: false });
        }
        let (needed, name) = match self.version {
            Version::Vs11 | Version::Vs20 => (POSITION, "oPos"),
            Version::Vs30 => (POSITION, "a position"),
            Version::Ps20 | Version::Ps30 => (COLOR, "oC0"),
            _ => (COLOR, "r0"),
        };
        let is_whole = |it: &Binding| it.mask == Mask::ALL && self.written.of(it.register) == Mask::ALL;
        require!(outputs.get(&needed).is_some_and(is_whole), "the shader must write all four components of {name}");
        for (&register, &mask) in &self.written.0 {
            match (self.version, register.kind) {
                (Version::Vs11, Kind::OT) => {
                    require!(mask.has_no_gap(), "vs_1_1 must write {register} from x on without a gap, not {mask}");
                }
                (Version::Ps20, Kind::OC) => {
                    let lower = Register { index: register.index.saturating_sub(1), ..register };
                    require!(self.written.of(lower) != Mask::NONE, "ps_2_0 can't write {register} without {lower}");
                }
                _ => {}
            }
        }
        Ok(self.bindings)
    }
}

/// Some semantics belong to a fixed stage.
fn can_declare(semantic: Semantic, destination: Destination, version: Version) -> bool {
    let is_output = destination.register.kind == Kind::Output;
    match (semantic.usage, semantic.index) {
        (Usage::PositionT, 0) => false,
        (Usage::TessFactor, index) => is_output && index == 0 && destination.mask == Mask::X,
        (Usage::Sample, _) => !is_output && !version.is_pixel(),
        (Usage::PSize, 0) if is_output => destination.mask == Mask::ALL,
        (Usage::Position | Usage::PSize, 0) => !version.is_pixel(),
        _ => true,
    }
}

/// Binds a register whose name says what it stands for.
fn bind_by_name(bindings: &mut BTreeMap<Semantic, Binding>, register: Register) {
    let mask = if register.kind.is_scalar() { Mask::X } else { Mask::ALL };
    bindings.extend(register.semantic().map(|it| (it, Binding { register, mask, partial_precision: false })));
}
