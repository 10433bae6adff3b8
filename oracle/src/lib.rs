//! What Direct3D 9 does with fog and light attenuation.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod capabilities;
mod format;
mod formula;
pub mod reference;
pub mod scene;

pub use capabilities::{Capabilities, Feature};
pub use format::{Encoding, Pixel, TargetFormat};
pub use formula::{Attenuation, Blend, Fog, FogMode, FogStage, Formula, Spot};
pub use scene::Scene;
