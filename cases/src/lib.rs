//! The named cases of the fogcheck suite, and random scenes for fuzzing.
//!
//! A case holds inputs only. What they should give is the oracle's business.

mod calibration;
mod case;
mod dice;
mod geometry;
mod layout;
mod lights;
mod mesh;
mod part;
mod programs;
pub mod random;
mod stage;
mod subjects;
mod suite;

pub use calibration::{CALIBRATED, calibration_scenes};
pub use case::{Case, Curve, Work};
pub use dice::SEED;
pub use layout::lay_out;
pub use part::Part;
pub use suite::suite;

/// Changes whenever a case is added or judged differently, so that runs can be told apart.
///
/// A released case keeps its name and its scenes, and so does calibration: a capture of version 1 holds only the names.
pub const SUITE_VERSION: &str = "3";
