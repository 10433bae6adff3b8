//! The suite: one module a group of cases.

mod alone;
mod blend;
mod builder;
mod cross;
mod distance;
mod edge;
mod formula;
mod geometry;
mod interpolation;
mod light;
mod matrices;
mod open;
mod open_light;
mod round;
mod route;
mod shaders;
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
    pub use super::geometry::{CUTS, clipped, mesh};
    pub use super::interpolation::straddle_clamp;
    pub use super::matrices::{blend as blend_vertices, tween};
    pub use super::open::{add_specular, at_equal, overflow_specular, question, straddle_bounds, vary_depth};
    pub use super::route::with_random_paths;
    pub use super::shaders::{COLORS, FACTORS, OWN_FACTORS, shade_pixels};
}

/// Every case, sorted by name. A case builds its scenes only when asked.
pub fn suite() -> Vec<Case> {
    let mut suite = Suite(Vec::new());
    let of_fog = [blend::add, cross::add, distance::add, edge::add, interpolation::add, source::add];
    let of_draws = [alone::add, geometry::add, matrices::add, round::add, route::add, shaders::add, state::add];
    for add in of_fog.into_iter().chain(of_draws).chain([formula::add, light::add, open::add, open_light::add]) {
        add(&mut suite);
    }
    suite.0.sort_by(|a, b| a.name.cmp(&b.name));
    suite.0
}
