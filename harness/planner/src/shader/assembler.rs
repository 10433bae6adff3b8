//! Just enough of a shader assembler, after Microsoft's "Direct3D shader codes".

use crate::Constant;

/// One instruction, as an assembler's source and as tokens.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Instruction {
    pub text: String,
    pub tokens: Vec<u32>,
}

/// A register, with the components that are written or the one that is read.
#[derive(Clone, Copy)]
pub struct Register {
    name: &'static str,
    kind: u32,
    number: u32,
    components: &'static str,
}

impl Register {
    pub const fn new(name: &'static str, kind: u32, number: u32) -> Self {
        Self { name, kind, number, components: "" }
    }

    pub const fn only(self, components: &'static str) -> Self {
        Self { components, ..self }
    }

    fn token(self) -> u32 {
        1 << 31 | (self.kind & 7) << 28 | (self.kind & 0x18) << 8 | self.number
    }

    fn indices(self) -> impl Iterator<Item = u32> {
        self.components.chars().filter_map(|component| "xyzw".find(component)).map(|index| index as u32)
    }

    fn as_destination(self) -> u32 {
        self.token() | self.indices().map(|index| 1 << index).reduce(|a, b| a | b).unwrap_or(0xf) << 16
    }

    fn as_source(self) -> u32 {
        self.token() | self.indices().next().map_or(0xe4, |index| index * 0x55) << 16
    }

    /// A `#` in the name stands for the number.
    fn text(self) -> String {
        let dot = if self.components.is_empty() { "" } else { "." };
        format!("{}{dot}{}", self.name.replace('#', &self.number.to_string()), self.components)
    }
}

/// A shader being written.
pub struct Assembler {
    major: u32,
    instructions: Vec<Instruction>,
}

impl Assembler {
    pub fn vertex(major: u32, minor: u32) -> Self {
        Self::new("vs", 0xfffe, major, minor)
    }

    pub fn pixel(major: u32, minor: u32) -> Self {
        Self::new("ps", 0xffff, major, minor)
    }

    fn new(stage: &str, code: u32, major: u32, minor: u32) -> Self {
        let (text, tokens) = (format!("{stage}_{major}_{minor}"), vec![code << 16 | major << 8 | minor]);
        Self { major, instructions: vec![Instruction { text, tokens }] }
    }

    pub fn define_white(&mut self, register: Register) {
        let one = 1.0_f32.to_bits();
        self.push(format!("def {}, 1, 1, 1, 1", register.text()), 81, &[register.as_destination(), one, one, one, one]);
    }

    pub fn declare(&mut self, Constant(name, usage): Constant, index: u32, register: Register) {
        let name = name.trim_start_matches("D3DDECLUSAGE_").to_lowercase();
        self.declaration(&format!("dcl_{name}{index}"), index << 16 | usage, register);
    }

    /// An input of ps_2_0, which has no usage.
    pub fn declare_input(&mut self, register: Register) {
        self.declaration("dcl", 0, register);
    }

    pub fn declare_sampler(&mut self, register: Register) {
        self.declaration("dcl_2d", 2 << 27, register);
    }

    pub fn mov(&mut self, to: Register, from: Register) {
        self.operation("mov", 1, to, &[from]);
    }

    pub fn mul(&mut self, to: Register, a: Register, b: Register) {
        self.operation("mul", 5, to, &[a, b]);
    }

    /// `tex` or `texld`, whose operands depend on the shader model.
    pub fn sample(&mut self, to: Register, sources: &[Register]) {
        self.operation(if sources.is_empty() { "tex" } else { "texld" }, 66, to, sources);
    }

    pub fn finish(mut self) -> Vec<Instruction> {
        self.push("end".into(), 0xffff, &[]);
        self.instructions
    }

    fn declaration(&mut self, name: &str, usage: u32, register: Register) {
        self.push(format!("{name} {}", register.text()), 31, &[1 << 31 | usage, register.as_destination()]);
    }

    fn operation(&mut self, name: &str, opcode: u32, to: Register, sources: &[Register]) {
        let text = sources.iter().fold(format!("{name} {}", to.text()), |text, source| text + ", " + &source.text());
        let operands = [to.as_destination()].into_iter().chain(sources.iter().map(|source| source.as_source()));
        self.push(text, opcode, &operands.collect::<Vec<_>>());
    }

    fn push(&mut self, text: String, opcode: u32, operands: &[u32]) {
        // Before model 2 the length must be left 0.
        let length = if self.major >= 2 { operands.len() as u32 } else { 0 };
        self.instructions.push(Instruction { text, tokens: [&[length << 24 | opcode], operands].concat() });
    }
}
