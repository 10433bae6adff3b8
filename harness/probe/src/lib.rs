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
