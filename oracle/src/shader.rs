//! Direct3D 9 shaders, from their assembly text. `docs/shaders.md` lists what is accepted.
//!
//! ```
//! use fogcheck_oracle::shader::{Semantic, Shader, Usage};
//!
//! let shader = Shader::parse("vs_1_1 \n dcl_position v0 \n m4x4 oPos, v0, c0 \n mov oFog, v0.z").unwrap();
//! assert!(shader.writes(Semantic { usage: Usage::Fog, index: 0 }));
//!
//! let error = Shader::parse("ps_1_1 \n texkill t0").unwrap_err();
//! assert_eq!(error.to_string(), "line 2: texkill is not supported in ps_1_1");
//! ```

mod arithmetic;
mod bindings;
mod code;
mod constants;
mod error;
mod fixed_point;
mod flow;
mod instruction;
mod layout;
mod opcode;
mod operand;
mod parse;
mod program;
mod reads;
mod register;
mod rules;
mod run;
mod semantic;
mod statements;
#[cfg(test)]
mod tests;
mod tokens;
mod version;

pub use bindings::Binding;
pub use code::{Line, Shader};
pub use constants::Constants;
pub use error::ShaderError;
pub use instruction::{Comparison, Destination, Immediate, Instruction, Mask, Modifier, Relative, Source};
pub use opcode::{Opcode, OpcodeKind, OpcodeRow};
pub use program::{ConstantError, ConstantsRead, MAX_EXECUTED, Program};
pub use register::{Register, RegisterKind, RegisterRow};
pub(crate) use run::Outputs;
pub use semantic::{Semantic, Usage};
pub use version::{Model, PixelShader, Version, VertexShader};
