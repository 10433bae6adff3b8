//! Runs a shader in binary32, one instruction after another.

mod alu;

use std::array::from_fn;
use std::collections::BTreeMap;

use fogcheck_oracle::shader::{
    Destination, Instruction, MAX_EXECUTED, Modifier, Opcode, OpcodeKind, Program, Register, RegisterKind, Relative,
    Semantic, Source, Version,
};

use super::math::{Vec4, saturate};
use super::{Driver, Fault};

const A0: Register = Register { kind: RegisterKind::Address, index: 0 };

/// Each output that the shader has an instruction for. What the run leaves unwritten is 0, and a scalar is in x.
pub type Outputs = BTreeMap<Semantic, Vec4>;

pub fn run(driver: &Driver, program: &Program, input: impl Fn(Semantic) -> [f32; 4], texel: [f32; 4]) -> Outputs {
    let version = program.code.version();
    let mut unit =
        Unit { driver, program, version, texel, registers: BTreeMap::new(), loops: Vec::new(), calls: Vec::new() };
    for (&semantic, binding) in program.code.input_bindings() {
        let is_color = version.is_ps_1_x() && binding.register.kind == RegisterKind::Input;
        let values = if is_color { input(semantic).map(saturate) } else { input(semantic) };
        for i in binding.mask.components() {
            unit.registers.entry(binding.register).or_default()[i] = values[i];
        }
    }
    let mut next = 0;
    for _ in 0..MAX_EXECUTED {
        let Some(instruction) = program.code.instructions().get(next) else { break };
        next = match instruction.opcode.kind {
            OpcodeKind::Arithmetic | OpcodeKind::Texture => unit.issue(next),
            OpcodeKind::Flow => unit.branch(instruction, next),
            OpcodeKind::Setup | OpcodeKind::Other => next + 1,
        };
    }
    let mut outputs = BTreeMap::new();
    for (&semantic, binding) in program.code.output_bindings() {
        let values = unit.fetch(binding.register);
        outputs.insert(semantic, from_fn(|i| if binding.mask.has(i) { values[i] } else { 0.0 }));
    }
    outputs
}

/// Whether it writes oFog with the one instruction that may, although its result is a vector.
pub fn has_vector_for_fog(program: &Program) -> bool {
    let writes_fog = |it: &Instruction| it.destination.is_some_and(|to| to.register.kind == RegisterKind::OFog);
    let mut instructions = program.code.instructions().iter();
    program.code.version() == Version::Vs11 && instructions.any(|it| it.opcode == Opcode::Expp && writes_fog(it))
}

pub fn has_m4x4(program: &Program) -> bool {
    program.code.instructions().iter().any(|it| it.opcode == Opcode::M4x4)
}

struct Loop {
    exit: usize,
    remaining: i32,
    al: i32,
    step: i32,
}

struct Unit<'a> {
    driver: &'a Driver,
    program: &'a Program,
    version: Version,
    texel: Vec4,
    registers: BTreeMap<Register, Vec4>,
    loops: Vec<Loop>,
    calls: Vec<usize>,
}

impl Unit<'_> {
    /// Executes an instruction and any that is co-issued with it. Like `branch`, it gives the next one's place.
    fn issue(&mut self, at: usize) -> usize {
        let code = self.program.code.instructions();
        let count = if code.get(at + 1).is_some_and(|next| next.coissue) { 2 } else { 1 };
        let mut results = [[0.0; 4]; 2];
        for (result, instruction) in results.iter_mut().zip(&code[at..at + count]) {
            *result = self.compute(instruction);
        }
        for (result, instruction) in results.into_iter().zip(&code[at..at + count]) {
            if let Some(destination) = instruction.destination {
                self.write(destination, instruction.predicate, result);
            }
        }
        at + count
    }

    fn compute(&self, instruction: &Instruction) -> Vec4 {
        let source = |place: usize| instruction.sources.get(place).map_or([0.0; 4], |source| self.read(source, 0));
        match (instruction.opcode, instruction.destination) {
            (Opcode::Texcoord, Some(destination)) => {
                let [u, v, w, _] = self.fetch(destination.register).map(saturate);
                [u, v, w, 1.0]
            }
            (Opcode::Texcrd, _) => source(0),
            (opcode, _) if opcode.kind == OpcodeKind::Texture => {
                instruction.sources.get(1).map_or(self.texel, |sampler| sampler.swizzle.map(|i| self.texel[i]))
            }
            (opcode, _) => match opcode.matrix() {
                Some((length, _)) => {
                    from_fn(|row| alu::dot(source(0), self.read(&instruction.sources[1], row as i32), length))
                }
                None => alu::compute(instruction, self.version, source(0), source(1), source(2)),
            },
        }
    }

    fn branch(&mut self, instruction: &Instruction, at: usize) -> usize {
        let sources = &instruction.sources;
        let is_taken = match (instruction.opcode, instruction.comparison) {
            (_, Some(test)) => alu::compare(test, self.read(&sources[0], 0)[0], self.read(&sources[1], 0)[0]),
            (Opcode::If | Opcode::Breakp, _) => self.read(&sources[0], 0)[0] != 0.0,
            (Opcode::Callnz, _) => self.read(&sources[1], 0)[0] != 0.0,
            _ => true,
        };
        match instruction.opcode {
            Opcode::If | Opcode::Ifc if !is_taken => return instruction.target + 1,
            Opcode::Else => return instruction.target + 1,
            Opcode::Loop | Opcode::Rep => {
                let index = sources[sources.len() - 1].register.index;
                let [defined, set] =
                    [self.program.code.defined(), &self.program.constants].map(|it| it.ints.get(&index));
                let [remaining, start, step, _] = defined.or(set).copied().unwrap_or_default();
                let (al, step) = if instruction.opcode == Opcode::Loop { (start, step) } else { (self.al(), 0) };
                if remaining <= 0 {
                    return instruction.target + 1;
                }
                self.loops.push(Loop { exit: instruction.target + 1, remaining, al, step });
            }
            Opcode::Endloop | Opcode::Endrep => {
                if let Some(innermost) = self.loops.last_mut().filter(|innermost| innermost.remaining > 1) {
                    innermost.remaining -= 1;
                    innermost.al = innermost.al.wrapping_add(innermost.step);
                    return instruction.target + 1;
                }
                self.loops.pop();
            }
            Opcode::Break | Opcode::Breakc | Opcode::Breakp if is_taken => {
                return self.loops.pop().map_or(at + 1, |innermost| innermost.exit);
            }
            Opcode::Call | Opcode::Callnz | Opcode::Ret if self.driver.has(Fault::CallIgnored) => {}
            Opcode::Call | Opcode::Callnz if is_taken => {
                self.calls.push(at + 1);
                return instruction.target;
            }
            Opcode::Ret => return self.calls.pop().unwrap_or(usize::MAX),
            _ => {}
        }
        at + 1
    }

    fn al(&self) -> i32 {
        self.loops.last().map_or(0, |innermost| innermost.al)
    }

    /// An address out of range leads to a register that holds nothing, and so reads as 0.
    fn locate(&self, register: Register, relative: Option<Relative>, row: i32) -> Register {
        let offset = match relative {
            Some(Relative::Address(component)) => self.fetch(A0)[component] as i32,
            Some(Relative::Loop) => self.al(),
            None => 0,
        };
        Register { index: register.index.wrapping_add_signed(offset.wrapping_add(row)), ..register }
    }

    fn fetch(&self, register: Register) -> Vec4 {
        let (defined, set, index) = (self.program.code.defined(), &self.program.constants, &register.index);
        match register.kind {
            RegisterKind::Float => {
                let values = defined.floats.get(index).or(set.floats.get(index)).copied().unwrap_or_default();
                if self.version.is_ps_1_x() { values.map(|value| value.clamp(-1.0, 1.0)) } else { values }
            }
            RegisterKind::Bool => [f32::from(defined.bools.get(index).or(set.bools.get(index)) == Some(&true)); 4],
            _ => self.registers.get(&register).copied().unwrap_or_default(),
        }
    }

    fn read(&self, source: &Source, row: i32) -> Vec4 {
        let values = self.fetch(self.locate(source.register, source.relative, row));
        source.swizzle.map(|component| {
            let value = values[component];
            let value = match source.modifier {
                None => value,
                Some(Modifier::Bias) => value - 0.5,
                Some(Modifier::SignedScale) => (value - 0.5) * 2.0,
                Some(Modifier::Invert | Modifier::Not) => 1.0 - value,
                Some(Modifier::Double) => value * 2.0,
                Some(Modifier::DivideByZ) => value / values[source.swizzle[2]],
                Some(Modifier::DivideByW) => value / values[source.swizzle[3]],
                Some(Modifier::Abs) => value.abs(),
            };
            if source.negate { -value } else { value }
        })
    }

    fn write(&mut self, destination: Destination, predicate: Option<Source>, result: Vec4) {
        let predicate = predicate.filter(|_| !self.driver.has(Fault::PredicateIgnored));
        let enabled = predicate.map_or([1.0; 4], |predicate| self.read(&predicate, 0));
        let register = self.locate(destination.register, destination.relative, 0);
        let stored = self.registers.entry(register).or_default();
        for i in destination.mask.components().filter(|&i| enabled[i] != 0.0) {
            let value = result[i] * 2f32.powi(destination.shift);
            let value = if destination.saturate { saturate(value) } else { value };
            stored[i] = if register == A0 { value.floor() } else { value };
        }
    }
}

#[cfg(test)]
mod tests {
    use fogcheck_oracle::Set;
    use fogcheck_oracle::shader::Shader;

    use super::*;

    fn color(lines: &str) -> Vec4 {
        let program = Program::from(Shader::parse(&lines.replace('|', "\n")).unwrap());
        run(&Driver::new(Set::EMPTY, Set::EMPTY, true), &program, |_| [0.25, 0.5, 0.75, 1.0], [0.5; 4])
            [&Semantic::parse("color").unwrap()]
    }

    #[test]
    fn a_loop_addresses_constants() {
        let start = "vs_2_0|def c3, 1, 2, 3, 4|def c5, 8, 8, 8, 8|defi i0, 2, 1, 2, 0|dcl_position v0|mov oPos, v0";
        let body = "mov r0, c0|loop aL, i0|mad r0, v0, c2[aL], r0|endloop|mov oD0, r0";
        assert_eq!(color(&format!("{start}|{body}")), [2.25, 5.0, 8.25, 12.0]);
    }

    #[test]
    fn a_co_issued_pair_reads_before_it_writes() {
        assert_eq!(color("ps_1_1|tex t0|mul r0, t0, v0|mov r0.a, 1-v0|+mov_x2 r0.rgb, r0.a"), [1.0, 1.0, 1.0, 0.0]);
    }
}
