//! Scenes as the calls of a Direct3D API. The probe makes these calls, and [`Repro`] prints them as C.
//!
//! A [`Script`] decides what is set when, alike for every API. An [`Api`] has the commands and their calls.

#![forbid(unsafe_code)]

mod api;
mod call;
mod command;
mod d3d9;
pub mod decoy;
mod device_state;
mod fvf;
mod recorder;
mod repro;
mod script;
mod shader;
mod surface;
mod value;
mod vertex;

pub use api::Api;
pub use call::{Argument, Call, Data, Interface, Method, Object, SCRATCH_WORDS};
pub use command::{Bank, BlockType, Command, Rows, Texture};
pub use d3d9::{D3D9, inventory};
pub use fvf::Fvf;
pub use recorder::Recorder;
pub use repro::Repro;
pub use script::Script;
pub use shader::{PixelProgram, VertexProgram};
pub use surface::{Storage, Target};
pub use value::{Constant, Fields, Float, Value};
pub use vertex::{Draw, Element, Layout, Stream};
