//! What Direct3D 9 does with fog and light attenuation.

#![forbid(unsafe_code)]

mod formula;

pub use formula::{Attenuation, Fog, FogMode, FogStage, Spot};
