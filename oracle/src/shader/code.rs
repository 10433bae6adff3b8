//! A shader that has been parsed and found valid.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::bindings::{self, Binding, Bindings};
use super::constants::Constants;
use super::error::{ShaderError, on_line};
use super::instruction::{Immediate, Instruction};
use super::semantic::Semantic;
use super::version::{Model, Version};
use super::{flow, layout, parse, rules, statements, tokens};

/// A valid shader. It is cheap to clone, and compares by its text. A file holds it as a string or an array of lines.
#[derive(Clone)]
pub struct Shader(Arc<Parsed>);

struct Parsed {
    text: String,
    version: Version,
    instructions: Vec<Instruction>,
    bindings: Bindings,
    defined: Constants,
}

/// A statement and its tokens.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    /// Printable ASCII, without comments.
    pub text: String,
    /// What a device takes for it.
    pub tokens: Vec<u32>,
}

impl Shader {
    /// Reads assembly text, and checks it against the rules that Windows enforces.
    pub fn parse(text: &str) -> Result<Self, ShaderError> {
        let mut statements = statements::split(text)?.into_iter();
        let first = statements.next().ok_or_else(|| on_line(1)("the shader is empty".into()))?;
        let version = Version::parse(&first.text).map_err(on_line(first.line))?;
        let mut instructions = Vec::new();
        for statement in statements {
            let on_line = on_line(statement.line);
            let instruction = parse::instruction(statement, version).map_err(&on_line)?;
            rules::check(&instruction, version).map_err(&on_line)?;
            instructions.push(instruction);
        }
        layout::check(&instructions, version)?;
        flow::link(&mut instructions, version)?;
        let bindings = bindings::bind(&instructions, version)?;
        let defined = definitions(&instructions);
        Ok(Self(Arc::new(Parsed { text: text.to_owned(), version, instructions, bindings, defined })))
    }

    /// The text as it was given.
    pub fn text(&self) -> &str {
        &self.0.text
    }

    /// What its first line says.
    pub fn version(&self) -> Version {
        self.0.version
    }

    /// What a device must be capable of.
    pub fn model(&self) -> Model {
        self.version().model()
    }

    /// Every statement after the version.
    pub fn instructions(&self) -> &[Instruction] {
        &self.0.instructions
    }

    /// The semantics that it declares as inputs, in their own order. For ps_1_x, those whose values it uses.
    pub fn inputs(&self) -> Vec<Semantic> {
        self.input_bindings().keys().copied().collect()
    }

    /// Whether any instruction writes any component of the output, be it in a branch that is not taken.
    pub fn writes(&self, semantic: Semantic) -> bool {
        self.output_bindings().contains_key(&semantic)
    }

    /// The register of each input.
    pub fn input_bindings(&self) -> &BTreeMap<Semantic, Binding> {
        &self.0.bindings.inputs
    }

    /// The register of each output that it writes.
    pub fn output_bindings(&self) -> &BTreeMap<Semantic, Binding> {
        &self.0.bindings.outputs
    }

    /// The numbers of the samplers that it fetches from, in order. All are 2D.
    pub fn samplers(&self) -> Vec<u32> {
        self.0.bindings.samplers.iter().copied().collect()
    }

    /// The constants of its `def`, `defi` and `defb`.
    pub fn defined(&self) -> &Constants {
        &self.0.defined
    }

    /// Its tokens, from the version to the end token.
    pub fn listing(&self) -> Vec<Line> {
        let version = self.version();
        let mut lines = vec![Line { text: version.to_string(), tokens: vec![version.token()] }];
        for instruction in self.instructions() {
            lines.push(Line { text: instruction.text.clone(), tokens: tokens::encode(instruction, version) });
        }
        lines.push(Line { text: "end".into(), tokens: vec![tokens::END] });
        lines
    }
}

fn definitions(instructions: &[Instruction]) -> Constants {
    let mut defined = Constants::default();
    for instruction in instructions {
        let Some(destination) = instruction.destination else { continue };
        match instruction.immediate {
            Some(Immediate::Floats(values)) => _ = defined.floats.insert(destination.register.index, values),
            Some(Immediate::Ints(values)) => _ = defined.ints.insert(destination.register.index, values),
            Some(Immediate::Bool(value)) => _ = defined.bools.insert(destination.register.index, value),
            _ => {}
        }
    }
    defined
}

impl fmt::Debug for Shader {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_tuple("Shader").field(&self.text()).finish()
    }
}

impl PartialEq for Shader {
    fn eq(&self, other: &Self) -> bool {
        self.text() == other.text()
    }
}

impl Eq for Shader {}

impl PartialOrd for Shader {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Shader {
    fn cmp(&self, other: &Self) -> Ordering {
        self.text().cmp(other.text())
    }
}

impl Hash for Shader {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.text().hash(hasher);
    }
}

impl Serialize for Shader {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.text())
    }
}

impl<'de> Deserialize<'de> for Shader {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ShaderVisitor)
    }
}

struct ShaderVisitor;

impl<'de> Visitor<'de> for ShaderVisitor {
    type Value = Shader;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a shader's assembly text, as a string or an array of lines")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Shader, E> {
        Shader::parse(text).map_err(|error| E::custom(format_args!("the shader's {error}")))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut array: A) -> Result<Shader, A::Error> {
        let mut lines: Vec<String> = Vec::new();
        while let Some(line) = array.next_element()? {
            lines.push(line);
        }
        self.visit_str(&lines.join("\n"))
    }
}
