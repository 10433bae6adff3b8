//! The rasteriser: where a primitive lies on the screen, and its corners' weights at each pixel.

use std::array::from_fn;

use super::transform::Placed;
use crate::bounds::{Bounds, CLEARANCE, CLIPPING_ERROR, GUARD_BAND, LINE_SLIDE, PLANE_REACH};
use crate::number::Number;
use crate::scene::Topology;
use crate::weights::{Weights, dot, largest};

/// A primitive on the screen.
pub struct Raster {
    origin: [f64; 2],
    /// How each corner's share changes with x and with y. The first corner has the whole at the origin.
    slopes: [[f64; 3]; 2],
    rhw: [f64; 3],
    /// The relative doubt in `rhw`.
    rhw_error: f64,
    /// How far a vertex may be from its place, in pixels.
    displacement: f64,
    /// How much of that is not the rasteriser's snapping, but comes before it.
    doubt: f64,
    leaves_guard_band: bool,
    interpolation_error: f64,
}

impl Raster {
    pub fn new<N: Number>(topology: Topology, vertices: [Placed<N>; 3], bounds: &Bounds) -> Self {
        let [origin, second, third] = vertices.map(|vertex| vertex.screen.map(N::middle));
        let [[ux, uy], [vx, vy]] = [second, third].map(|[x, y]| [x - origin[0], y - origin[1]]);
        let (to_second, to_third, snap) = match topology {
            Topology::PointList => ([0.0; 2], [0.0; 2], 0.0),
            Topology::LineList => ([ux, uy].map(|part| part / (ux * ux + uy * uy)), [0.0; 2], LINE_SLIDE),
            Topology::TriangleList => {
                let area = ux * vy - uy * vx;
                ([vy / area, -vx / area], [-uy / area, ux / area], bounds.snap)
            }
        };
        let mut doubt = largest(vertices.map(|vertex| vertex.screen[0].radius().max(vertex.screen[1].radius())));
        let reach = largest([origin, second, third].map(|[x, y]| x.abs().max(y.abs())));
        let leaves_guard_band = reach > GUARD_BAND;
        if leaves_guard_band {
            doubt += reach * CLIPPING_ERROR;
        }
        let mut rhw = vertices.map(|vertex| vertex.rhw.middle());
        let mut rhw_error = largest(from_fn(|i| vertices[i].rhw.radius() / rhw[i]));
        if rhw == [0.0; 3] {
            (rhw, rhw_error) = ([1.0; 3], 0.0);
        }
        Self {
            origin,
            slopes: [0, 1].map(|axis| [-to_second[axis] - to_third[axis], to_second[axis], to_third[axis]]),
            rhw,
            rhw_error,
            displacement: snap + doubt,
            doubt,
            leaves_guard_band,
            interpolation_error: bounds.interpolation,
        }
    }

    /// Whether the primitive may miss a sample that lies [`CLEARANCE`] inside it. Direct3D does not clip pre-transformed
    /// vertices, so those have to stay within the guard band.
    pub fn may_miss(&self, is_pretransformed: bool) -> bool {
        self.doubt > CLEARANCE / 2.0 || (is_pretransformed && self.leaves_guard_band)
    }

    /// The corners' shares of the screen at a pixel.
    pub fn shares(&self, at: [u32; 2]) -> [f64; 3] {
        let [x, y] = [0, 1].map(|axis| f64::from(at[axis]) - self.origin[axis]);
        from_fn(|i| f64::from(i == 0) + self.slopes[0][i] * x + self.slopes[1][i] * y)
    }

    /// How fast each corner's share changes, per pixel.
    pub fn steepness(&self) -> [f64; 3] {
        from_fn(|i| self.slopes[0][i].hypot(self.slopes[1][i]))
    }

    /// For values that are linear on the screen.
    pub fn screen_weights(&self, at: [u32; 2]) -> Weights {
        self.weights(at, [1.0; 3], 0.0)
    }

    /// For values that are linear in space.
    #[inline(always)]
    pub fn corrected_weights(&self, at: [u32; 2]) -> Weights {
        self.weights(at, self.rhw, self.rhw_error)
    }

    #[inline(always)]
    fn weights(&self, at: [u32; 2], rhw: [f64; 3], rhw_error: f64) -> Weights {
        let on_screen = self.shares(at);
        let here = dot(on_screen, rhw);
        let ratios = rhw.map(|rhw| rhw / here);
        let shares = from_fn(|i| on_screen[i] * ratios[i]);
        // Moving the vertices is the same as moving the pixel, by no more than they moved. The value is a ratio of
        // two planes, whose denominator may shrink on the way.
        let tilts = self.slopes.map(|slopes| dot(slopes, ratios));
        let tilt = tilts[0].abs() + tilts[1].abs();
        let reach = self.displacement / (1.0 - self.displacement * tilt).max(0.0);
        let swing = |axis: usize| from_fn(|i| reach * (self.slopes[axis][i] * ratios[i] - shares[i] * tilts[axis]));
        let errors = ratios.map(|ratio| self.interpolation_error * (ratio + PLANE_REACH * tilt));
        Weights { shares, swings: [swing(0), swing(1)], errors, rhw_error }
    }
}
