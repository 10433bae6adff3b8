//! Whether every rasteriser draws a scene's samples.

use super::assembly::corners;
use super::raster::Raster;
use super::trail::Trail;
use super::transform::{self, Placed};
use crate::bounds::{CLEARANCE, FP32, LINE_END_CLEARANCE};
use crate::scene::{SceneError, Topology, require};
use crate::{Scene, Setting};

impl Scene {
    /// Checks that the scene is valid and that its samples lie clear inside its primitive, where all rasterisers
    /// agree that they are drawn.
    pub fn check(&self) -> Result<(), SceneError> {
        self.validate()?;
        let placed = self.placed();
        let is_in_front = placed.iter().all(|vertex| vertex.rhw > 0.0 && vertex.rhw.is_finite());
        let has_no_rhw = self.draw().is_pretransformed() && placed.iter().all(|vertex| vertex.rhw == 0.0);
        require(is_in_front || has_no_rhw, "every vertex must have a positive w")?;

        let (topology, area) = (self.geometry.topology, self.sample_area());
        let corners = corners(topology, &placed);
        let raster = Raster::new(topology, corners, &FP32);
        // The tests are convex, so the corners speak for all samples.
        for at in [area.x, area.right() - 1].into_iter().flat_map(|x| [[x, area.y], [x, area.bottom() - 1]]) {
            let (shares, steepness) = (raster.shares(at), raster.steepness());
            let weights = raster.screen_weights(at);
            let miss =
                |axis: usize| weights.mix(corners.map(|vertex| vertex.screen[axis].into())) - f64::from(at[axis]);
            let clearance = if topology == Topology::LineList { LINE_END_CLEARANCE } else { CLEARANCE };
            let is_inside = (0..placed.len()).all(|i| shares[i] >= clearance * steepness[i]);
            require(
                is_inside && miss(0).hypot(miss(1)) <= CLEARANCE,
                "the samples must lie inside the primitive, clear of its edges: move it, or set samples",
            )?;
            let depth = weights.mix(corners.map(|vertex| vertex.depth.into()));
            require(
                self.draw().escapes_clipping() || (0.0..=1.0).contains(&depth),
                "the samples must lie between the near and the far plane",
            )?;
        }
        Ok(())
    }

    /// An rhw of 0 stands for no w at all.
    pub(crate) fn largest_w(&self) -> f32 {
        self.placed().iter().map(|vertex| vertex.w).filter(|w| w.is_finite()).fold(0.0, f32::max)
    }

    fn placed(&self) -> Vec<Placed<f32>> {
        transform::place(self.draw(), &mut Trail::new(&FP32, Setting::PLAIN))
    }
}
