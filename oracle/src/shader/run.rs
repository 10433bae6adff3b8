//! Runs a program once. With `f32` that gives the reference, and with intervals all that a correct device may give.
//!
//! A value that Direct3D leaves undefined is NaN, or an interval of everything. It spoils only what depends on it.

use std::array::from_fn;
use std::cell::OnceCell;
use std::collections::BTreeMap;

use super::arithmetic::{self, abs, compare, dot, not, select};
use super::fixed_point;
use super::instruction::{Destination, Instruction, Modifier, Relative, Source};
use super::opcode::{Opcode, OpcodeKind};
use super::program::{MAX_EXECUTED, Program};
use super::register::{Register, RegisterKind as Kind};
use super::semantic::Semantic;
use super::version::Version;
use crate::bounds::{PARTIAL_PRECISION, SINCOS_CONSTANT_ERROR, Unit};
use crate::forks::Forks;
use crate::number::Number;
use crate::undefined::Undefined;

/// `D3DSINCOSCONST1` and `D3DSINCOSCONST2`. Model 2 may expand `sincos` into a series with them.
const SINCOS_CONSTANTS: [[f32; 4]; 2] =
    [[-1.550_099_2e-6, -2.170_139e-5, 2.604_166_7e-3, 2.604_166_8e-4], [-2.083_333_4e-2, -0.125, 1.0, 0.5]];

/// Each output that the shader writes, with the components that this run wrote. A scalar is in x. Nothing is clamped.
pub(crate) type Outputs<N> = BTreeMap<Semantic, [Option<N>; 4]>;

impl Program {
    /// Every fetch from a texture gives `texel`. A branch or an address that rounding can send either way is a fork.
    pub(crate) fn run<N: Number>(
        &self,
        input: impl Fn(Semantic) -> [N; 4],
        texel: [N; 4],
        unit: &'static Unit,
        forks: &mut Forks,
    ) -> Result<Outputs<N>, Undefined> {
        let mut machine = Machine::new(self, texel, unit, forks);
        machine.load(input);
        let mut at = 0;
        for _ in 0..MAX_EXECUTED {
            at = machine.step(at)?;
            if at >= self.code.instructions().len() {
                return Ok(machine.outputs());
            }
        }
        Err(machine.undefined("executes more than 65,535 instructions"))
    }
}

/// A `loop` or a `rep` that has not ended.
struct Loop {
    /// The place of its last instruction.
    end: usize,
    rounds_left: i32,
    /// `aL`, which a `rep` leaves as it is.
    counter: Option<i32>,
    step: i32,
}

struct Machine<'a, N> {
    program: &'a Program,
    version: Version,
    unit: &'static Unit,
    forks: &'a mut Forks,
    unknown: N,
    texel: [N; 4],
    temps: [[N; 4]; 32],
    inputs: [[N; 4]; 16],
    textures: [[N; 4]; 8],
    predicate: [N; 4],
    address: [Option<i32>; 4],
    outputs: BTreeMap<Register, [Option<N>; 4]>,
    loops: Vec<Loop>,
    /// Where each call that has not returned goes on.
    returns: Vec<usize>,
    /// It takes a pass over the code, and only a relative address needs it.
    float_count: OnceCell<u32>,
}

impl<'a, N: Number> Machine<'a, N> {
    fn new(program: &'a Program, texel: [N; 4], unit: &'static Unit, forks: &'a mut Forks) -> Self {
        let unknown = N::new(f32::NAN, unit);
        Self {
            program,
            version: program.code.version(),
            unit,
            forks,
            unknown,
            texel: texel.map(|value| value.on(unit)),
            temps: [[unknown; 4]; 32],
            inputs: [[unknown; 4]; 16],
            textures: [[unknown; 4]; 8],
            predicate: [unknown; 4],
            address: [None; 4],
            outputs: BTreeMap::new(),
            loops: Vec::new(),
            returns: Vec::new(),
            float_count: OnceCell::new(),
        }
    }

    fn load(&mut self, input: impl Fn(Semantic) -> [N; 4]) {
        for (&semantic, binding) in self.program.code.input_bindings() {
            let values = input(semantic);
            let is_color = self.version.is_ps_1_x() && binding.register.kind == Kind::Input;
            for i in binding.mask.components() {
                let value = if binding.partial_precision { values[i].on(PARTIAL_PRECISION) } else { values[i] };
                let value = value.on(self.unit);
                self.register_mut(binding.register)[i] = if is_color { value.saturate() } else { value };
            }
        }
    }

    fn outputs(&self) -> Outputs<N> {
        let mut outputs = BTreeMap::new();
        for (&semantic, binding) in self.program.code.output_bindings() {
            let values = match binding.register.kind {
                Kind::Temp => self.temps[0].map(Some),
                _ => self.outputs.get(&binding.register).copied().unwrap_or_default(),
            };
            outputs.insert(semantic, from_fn(|i| values[i].filter(|_| binding.mask.has(i))));
        }
        outputs
    }

    fn undefined(&self, problem: &'static str) -> Undefined {
        Undefined::new(if self.version.is_pixel() { "pixel_program" } else { "vertex_program" }, problem)
    }

    /// Executes the instruction at `at`, and gives the place of the next one.
    fn step(&mut self, at: usize) -> Result<usize, Undefined> {
        let code = self.program.code.instructions();
        let instruction = &code[at];
        match (instruction.opcode.kind, &instruction.destination) {
            (OpcodeKind::Setup, _) => {}
            (OpcodeKind::Flow, _) => return self.jump(instruction, at),
            (_, None) => self.spoil(instruction),
            (_, Some(destination)) => {
                let result = self.result(instruction, destination);
                if let Some(paired @ Instruction { coissue: true, destination: Some(other), .. }) = code.get(at + 1) {
                    let other_result = self.result(paired, other);
                    self.store(instruction, destination, result)?;
                    self.store(paired, other, other_result)?;
                    return Ok(at + 2);
                }
                self.spoil(instruction);
                self.store(instruction, destination, result)?;
            }
        }
        Ok(at + 1)
    }

    fn jump(&mut self, instruction: &Instruction, at: usize) -> Result<usize, Undefined> {
        let past_target = instruction.target + 1;
        Ok(match instruction.opcode {
            Opcode::If | Opcode::Ifc if !self.holds(instruction) => past_target,
            Opcode::Else => past_target,
            Opcode::Loop | Opcode::Rep if !self.start_loop(instruction)? => past_target,
            Opcode::Endloop | Opcode::Endrep if self.repeat_loop() => past_target,
            Opcode::Break | Opcode::Breakc | Opcode::Breakp if self.holds(instruction) => {
                self.loops.pop().map_or(at, |left| left.end) + 1
            }
            Opcode::Call | Opcode::Callnz if self.holds(instruction) => {
                self.returns.push(at + 1);
                past_target
            }
            Opcode::Ret => self.returns.pop().unwrap_or(usize::MAX),
            _ => at + 1,
        })
    }

    /// Whether a flow instruction's condition holds, or it has none.
    fn holds(&mut self, instruction: &Instruction) -> bool {
        let condition = match (instruction.comparison, &instruction.sources[..]) {
            (Some(comparison), [a, b]) => compare(comparison, self.source(a, 0)[0], self.source(b, 0)[0]),
            (_, [.., last]) if last.register.kind != Kind::Label => self.source(last, 0)[0],
            _ => return true,
        };
        self.forks.is_above(condition.ends(), [0.5; 2])
    }

    /// Whether the loop has a first round.
    fn start_loop(&mut self, instruction: &Instruction) -> Result<bool, Undefined> {
        let is_rep = instruction.opcode == Opcode::Rep;
        let [count, start, step, _] = self.program.int(instruction.sources[usize::from(!is_rep)].register.index);
        let (counter, step) = if is_rep { (self.counter(), 0) } else { (Some(start), step) };
        if u8::try_from(count).is_err() || (!is_rep && u8::try_from(start).is_err()) || i8::try_from(step).is_err() {
            return Err(self.undefined("has a loop whose count, start or step is out of range"));
        }
        if count != 0 {
            self.loops.push(Loop { end: instruction.target, rounds_left: count, counter, step });
        }
        Ok(count != 0)
    }

    /// Whether the loop has another round.
    fn repeat_loop(&mut self) -> bool {
        let Some(Loop { end, rounds_left: rounds @ 2.., counter, step }) = self.loops.pop() else { return false };
        self.loops.push(Loop { end, rounds_left: rounds - 1, counter: counter.map(|counter| counter + step), step });
        true
    }

    fn counter(&self) -> Option<i32> {
        self.loops.last()?.counter
    }

    /// The register that a relative address leads to, if it is known and the device has it.
    fn resolve(&self, register: Register, relative: Option<Relative>) -> Option<Register> {
        let offset = match relative {
            None => return Some(register),
            Some(Relative::Address(component)) => self.address[component]?,
            Some(Relative::Loop) => self.counter()?,
        };
        let count = match register.kind {
            Kind::Float => *self.float_count.get_or_init(|| self.program.float_count()),
            kind => kind.count(self.version),
        };
        Some(Register { index: register.index.checked_add_signed(offset).filter(|&index| index < count)?, ..register })
    }

    fn register(&self, Register { kind, index }: Register) -> [N; 4] {
        let new = |value| N::new(value, self.unit);
        match kind {
            Kind::Float if self.version.is_ps_1_x() => self.program.float(index).map(new).map(fixed_point::constant),
            Kind::Float => self.program.float(index).map(new),
            Kind::Bool => [new(self.program.bool(index).into()); 4],
            Kind::Sampler => self.texel,
            Kind::Input => self.inputs[index as usize],
            Kind::Texture => self.textures[index as usize],
            Kind::Predicate => self.predicate,
            _ => self.temps[index as usize],
        }
    }

    fn register_mut(&mut self, Register { kind, index }: Register) -> &mut [N; 4] {
        match kind {
            Kind::Input => &mut self.inputs[index as usize],
            Kind::Texture => &mut self.textures[index as usize],
            Kind::Predicate => &mut self.predicate,
            _ => &mut self.temps[index as usize],
        }
    }

    /// The value of a source, or of the `row` after it in a matrix.
    fn source(&self, source: &Source, row: usize) -> [N; 4] {
        let Some(register) = self.resolve(source.register.plus(row as u32), source.relative) else {
            return [self.unknown; 4];
        };
        let stored = self.register(register);
        let values = source.swizzle.map(|component| stored[component]);
        let values = match source.modifier {
            None => values,
            Some(Modifier::Abs) => values.map(abs),
            Some(Modifier::Not) => values.map(not),
            Some(Modifier::DivideByW) => values.map(|value| value * values[3].recip()),
            Some(modifier) => values.map(|value| fixed_point::modified(value, modifier, self.version)),
        };
        if source.negate { values.map(|value| -value) } else { values }
    }

    /// What an instruction computes, with its modifiers.
    fn result(&self, instruction: &Instruction, destination: &Destination) -> [N; 4] {
        let Destination { mask, shift, saturate, partial_precision, .. } = *destination;
        let (opcode, sources) = (instruction.opcode, &instruction.sources);
        let read = |place: usize, row| match sources.get(place) {
            Some(source) if partial_precision => self.source(source, row).map(|value| value.on(PARTIAL_PRECISION)),
            Some(source) => self.source(source, row),
            None => [self.unknown; 4],
        };
        let mut result = match opcode {
            Opcode::Texcoord => {
                let [u, v, w, _] = self.register(destination.register);
                [u.saturate(), v.saturate(), w.saturate(), u.like(1.0)]
            }
            Opcode::Texcrd => read(0, 0).map(fixed_point::coordinate),
            Opcode::Tex | Opcode::Texld if self.version.is_ps_1_x() => self.texel,
            _ if opcode.kind == OpcodeKind::Texture => read(1, 0),
            _ if let Some((length, _)) = opcode.matrix() => {
                let vector = read(0, 0);
                from_fn(|row| if mask.has(row) { dot(vector, read(1, row), length) } else { self.unknown })
            }
            _ => arithmetic::evaluate(instruction, mask, from_fn(|place| read(place, 0)), self.version),
        };
        let is_undefined = opcode == Opcode::Sincos && !self.has_sincos_constants(&sources[1..]);
        for i in mask.components() {
            let mut value = if partial_precision { result[i].on(self.unit) } else { result[i] };
            if self.version.is_ps_1_x() {
                value = fixed_point::result(value, shift, self.version);
            }
            value = if is_undefined { value.or_anything() } else { value };
            result[i] = if saturate { value.saturate() } else { value };
        }
        result
    }

    fn has_sincos_constants(&self, sources: &[Source]) -> bool {
        let is_near = |(value, needed): (f32, f32)| (value / needed - 1.0).abs() <= SINCOS_CONSTANT_ERROR;
        sources.iter().zip(SINCOS_CONSTANTS).all(|(source, needed)| {
            let values = self.program.float(source.register.index);
            source.is_plain() && source.relative.is_none() && values.into_iter().zip(needed).all(is_near)
        })
    }

    fn spoil(&mut self, instruction: &Instruction) {
        for (register, mask) in instruction.spoils(self.version) {
            for i in mask.components() {
                self.register_mut(register)[i] = self.unknown;
            }
        }
    }

    fn store(&mut self, instruction: &Instruction, destination: &Destination, result: [N; 4]) -> Result<(), Undefined> {
        let register = self.resolve(destination.register, destination.relative);
        let register = register.ok_or_else(|| self.undefined("writes an output whose address is out of range"))?;
        let conditions = instruction.predicate.map(|predicate| self.source(&predicate, 0));
        let unknown = self.unknown;
        for i in destination.mask.components() {
            if conditions.is_some_and(|conditions| conditions[i].ends() == [0.0; 2]) {
                continue;
            }
            let after = |before| conditions.map_or(result[i], |conditions| select(conditions[i], result[i], before));
            if register.kind == Kind::Address {
                let before = self.address[i].map_or(unknown, |address| unknown.like(address as f32));
                self.address[i] = self.whole_number(after(before));
            } else if register.kind.is_output() {
                let output = &mut self.outputs.entry(register).or_default()[i];
                *output = Some(after(output.unwrap_or(unknown)));
            } else {
                let stored = &mut self.register_mut(register)[i];
                *stored = after(*stored);
            }
        }
        Ok(())
    }

    /// The floor, which is what `mov a0.x` takes; `mova` has rounded already. More than two candidates are too many.
    fn whole_number(&mut self, value: N) -> Option<i32> {
        let [low, high] = value.floor().ends();
        (high - low <= 1.0).then(|| if self.forks.is_above([low, high], [low; 2]) { high as i32 } else { low as i32 })
    }
}
