//! A shader with its constants.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::code::Shader;
use super::constants::Constants;
use super::register::{Register, RegisterKind};
use super::version::Version;

/// A run of more instructions than this has no defined result: a device need not execute more.
pub const MAX_EXECUTED: usize = 65_535;
/// How many float constants every device with vs_1_1 has. Nearly all have 256.
const VS_1_1_FLOATS: u32 = 96;

/// A shader, and the constants that are set for it. A `def` in the shader beats a constant that is set.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Program {
    /// The shader.
    pub code: Shader,
    /// The constants that are not 0.
    #[serde(default, skip_serializing_if = "Constants::is_empty")]
    pub constants: Constants,
}

/// A constant is set that the shader's version does not have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{version} has no register {register}")]
pub struct ConstantError {
    /// The shader's version.
    pub version: Version,
    /// The constant.
    pub register: Register,
}

/// The numbers of the constants that a shader can read from the device.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ConstantsRead {
    /// `c#`.
    pub floats: BTreeSet<u32>,
    /// `i#`.
    pub ints: BTreeSet<u32>,
    /// `b#`.
    pub bools: BTreeSet<u32>,
}

impl From<Shader> for Program {
    fn from(code: Shader) -> Self {
        Self { code, constants: Constants::default() }
    }
}

impl Program {
    /// Checks that the shader's version has each constant that is set.
    pub fn check(&self) -> Result<(), ConstantError> {
        let (Constants { floats, ints, bools }, version) = (&self.constants, self.code.version());
        let highest = [
            (RegisterKind::Float, floats.keys().next_back()),
            (RegisterKind::Int, ints.keys().next_back()),
            (RegisterKind::Bool, bools.keys().next_back()),
        ];
        for (kind, index) in highest {
            if let Some(&index) = index.filter(|&&index| index >= kind.count(version)) {
                return Err(ConstantError { version, register: Register { kind, index } });
            }
        }
        Ok(())
    }

    /// The constants that a device must be given, be they 0: all that the code can read and does not define.
    pub fn constants_read(&self) -> ConstantsRead {
        let (mut read, mut has_address) = (ConstantsRead::default(), false);
        for instruction in self.code.instructions() {
            for (place, source) in instruction.sources.iter().enumerate() {
                let Register { kind, index } = source.register;
                has_address |= kind == RegisterKind::Float && source.relative.is_some();
                match kind {
                    RegisterKind::Float => read.floats.extend(index..index + instruction.opcode.row_count(place)),
                    RegisterKind::Int => _ = read.ints.insert(index),
                    RegisterKind::Bool => _ = read.bools.insert(index),
                    _ => {}
                }
            }
        }
        if has_address {
            read.floats.extend(0..self.float_count());
        }
        let defined = self.code.defined();
        read.floats.retain(|index| !defined.floats.contains_key(index));
        read.ints.retain(|index| !defined.ints.contains_key(index));
        read.bools.retain(|index| !defined.bools.contains_key(index));
        read
    }

    /// How many float constants a device needs, and a relative address can reach. For vs_1_1 that is 96, unless the
    /// program names or sets a higher one.
    pub fn float_count(&self) -> u32 {
        let mut set = self.constants.floats.keys().chain(self.code.defined().floats.keys());
        let mut is_low = self.code.version() == Version::Vs11 && set.all(|&index| index < VS_1_1_FLOATS);
        for instruction in self.code.instructions() {
            for (place, source) in instruction.sources.iter().enumerate() {
                // No other register of vs_1_1 has so high a number.
                is_low &= source.register.index + instruction.opcode.row_count(place) <= VS_1_1_FLOATS;
            }
        }
        if is_low { VS_1_1_FLOATS } else { RegisterKind::Float.count(self.code.version()) }
    }

    pub(super) fn float(&self, index: u32) -> [f32; 4] {
        self.code.defined().floats.get(&index).or(self.constants.floats.get(&index)).copied().unwrap_or_default()
    }

    pub(super) fn int(&self, index: u32) -> [i32; 4] {
        self.code.defined().ints.get(&index).or(self.constants.ints.get(&index)).copied().unwrap_or_default()
    }

    pub(super) fn bool(&self, index: u32) -> bool {
        self.code.defined().bools.get(&index).or(self.constants.bools.get(&index)).copied().unwrap_or_default()
    }
}
