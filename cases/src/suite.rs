//! The suite: one module a group of cases.

mod blend;
mod builder;
mod cross;
mod distance;
mod edge;
mod formula;
mod interpolation;
mod light;
mod open;
mod open_light;
mod source;
mod state;

use builder::Suite;

use crate::Case;

/// The parts of cases that calibration and fuzzing use too.
pub mod shared {
    pub use super::blend::PIXEL_SHADERS;
    pub use super::cross::FEEDS;
    pub use super::distance::scale_eye_w;
    pub use super::edge::{below_zero, reverse};
    pub use super::interpolation::straddle_clamp;
    pub use super::open::{add_specular, at_equal, overflow_specular, question, straddle_bounds, vary_depth};
}

/// Every case, sorted by name. A case builds its scenes only when asked.
pub fn suite() -> Vec<Case> {
    let mut suite = Suite(Vec::new());
    let of_fog = [blend::add, cross::add, distance::add, edge::add, interpolation::add, source::add];
    for add in of_fog.into_iter().chain([formula::add, light::add, open::add, open_light::add, state::add]) {
        add(&mut suite);
    }
    suite.0.sort_by(|a, b| a.name.cmp(&b.name));
    suite.0
}
