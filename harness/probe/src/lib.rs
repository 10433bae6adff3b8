//! Scenes as Direct3D 9 calls. The probe makes these calls, and `fogcheck repro` prints them as C.

#![forbid(unsafe_code)]

mod call;
mod script;
mod shader;
mod state;
mod surface;
mod vertex;

pub use call::{Call, Constant, Fields, Float, Value};
pub use script::{SETUP, Script};
pub use shader::{Instruction, PixelProgram, VertexProgram};
pub use surface::{Storage, Target};
pub use vertex::{Element, Fvf, Layout, Primitive};

/// The environment variable that names a folder for the probe's temporary files, in place of the system's.
pub const TEMP_VARIABLE: &str = "FOGCHECK_TEMP";
