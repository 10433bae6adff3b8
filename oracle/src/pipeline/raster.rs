//! The rasteriser: where a primitive lies on the screen, and its corners' weights at each pixel.

use std::array::from_fn;

use super::transform::Placed;
use crate::bounds::{
    Bounds, CLEARANCE, CLIPPING_ERROR, GUARD_BAND, LINE_END_CLEARANCE, LINE_REACH, LINE_SLIDE, PLANE_REACH,
};
use crate::number::Number;
use crate::scene::{Draw, Shape};
use crate::weights::{Weights, dot, largest};

/// Whether a vertex lies beyond the near or the far plane, or behind the eye, so that its primitives are cut.
pub fn is_clipped<N: Number>(draw: Draw, vertex: &Placed<N>) -> bool {
    !draw.is_pretransformed() && (vertex.w.middle() < 0.0 || !(0.0..=1.0).contains(&vertex.depth.middle()))
}

/// A primitive on the screen. A corner behind the eye has its place there too, mirrored through the middle.
pub struct Raster {
    shape: Shape,
    corners: [[f64; 2]; 3],
    /// If the primitive is cut: how far rounding may move its new corners in clip space, in pixels times w.
    cut: Option<f64>,
    /// How each corner's share changes with x and with y. The first corner has the whole at its own place.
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
    pub fn new<N: Number>(draw: Draw, vertices: [Placed<N>; 3], bounds: &Bounds) -> Self {
        let [origin, second, third] = vertices.map(|vertex| vertex.screen.map(N::middle));
        let [[ux, uy], [vx, vy]] = [second, third].map(|[x, y]| [x - origin[0], y - origin[1]]);
        let (to_second, to_third, snap) = match draw.shape() {
            Shape::Point => ([0.0; 2], [0.0; 2], 0.0),
            Shape::Line => ([ux, uy].map(|part| part / (ux * ux + uy * uy)), [0.0; 2], LINE_SLIDE),
            Shape::Triangle => {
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
        let size = f64::from(draw.state.viewport.width.max(draw.state.viewport.height));
        let extent =
            |vertex: Placed<N>| (size + vertex.screen[0].middle().hypot(vertex.screen[1].middle())) * vertex.w.middle();
        let is_cut = vertices.iter().any(|vertex| is_clipped(draw, vertex));
        Self {
            shape: draw.shape(),
            corners: [origin, second, third],
            cut: is_cut.then(|| CLIPPING_ERROR * largest(vertices.map(extent))),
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

    /// How far inside the primitive a point of the screen lies, in pixels. A line or a point counts as being
    /// [`CLEARANCE`] deep where every rasteriser draws it, and less than that outside where none does.
    pub fn margin(&self, at: [f64; 2]) -> f64 {
        let (shares, steepness) = (self.shares(at), self.steepness());
        let inside = |i: usize| shares[i] * self.rhw[i].signum() / steepness[i];
        if self.shape == Shape::Triangle {
            // A triangle without area has NaN in all three.
            let least = inside(0).min(inside(1)).min(inside(2));
            return if least.is_nan() { f64::NEG_INFINITY } else { least };
        }
        let from_ends = if self.shape == Shape::Line { inside(0).min(inside(1)) } else { f64::INFINITY };
        let [x, y] = [0, 1].map(|axis| dot(shares, self.corners.map(|corner| corner[axis])) - at[axis]);
        match x.hypot(y) {
            beside if beside <= CLEARANCE && from_ends >= LINE_END_CLEARANCE => CLEARANCE,
            beside if beside <= LINE_REACH && from_ends >= -LINE_REACH => -CLEARANCE / 2.0,
            _ => f64::NEG_INFINITY,
        }
    }

    /// How far a point of the screen lies from where the near or the far plane cuts, on the side that is drawn.
    pub fn depth_margin(&self, at: [f64; 2], depths: [f64; 3]) -> f64 {
        let depth = dot(self.shares(at), depths);
        let slope = dot(self.slopes[0], depths).hypot(dot(self.slopes[1], depths));
        depth.min(1.0 - depth) / slope.max(f64::MIN_POSITIVE)
    }

    /// Whether a driver that interpolates on the screen starts from corners of its own, where it has cut.
    pub fn is_cut_in_perspective(&self) -> bool {
        self.cut.is_some() && self.rhw != [self.rhw[0]; 3]
    }

    /// The corners' shares of the screen at a pixel.
    fn shares(&self, at: [f64; 2]) -> [f64; 3] {
        let [x, y] = [0, 1].map(|axis| at[axis] - self.corners[0][axis]);
        from_fn(|i| f64::from(i == 0) + self.slopes[0][i] * x + self.slopes[1][i] * y)
    }

    /// How fast each corner's share changes, per pixel.
    fn steepness(&self) -> [f64; 3] {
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
        let on_screen = self.shares(at.map(f64::from));
        let here = dot(on_screen, rhw);
        let ratios = rhw.map(|rhw| rhw / here);
        let shares = from_fn(|i| on_screen[i] * ratios[i]);
        // Moving the vertices is the same as moving the pixel, by no more than they moved. The value is a ratio of
        // two planes, whose denominator may shrink on the way.
        let tilts = self.slopes.map(|slopes| dot(slopes, ratios));
        let tilt = tilts[0].abs() + tilts[1].abs();
        let (mut displacement, mut cut_error) = (self.displacement, 0.0);
        if let Some(cut) = self.cut {
            // The pixel may lie outside the triangle that the corners' places make, which magnifies their doubt.
            let magnified = self.doubt * (on_screen[0].abs() + on_screen[1].abs() + on_screen[2].abs() - 1.0);
            displacement += magnified + cut * dot(on_screen, self.rhw);
            cut_error = CLIPPING_ERROR;
        }
        let reach = displacement / (1.0 - displacement * tilt).max(0.0);
        let swing = |axis: usize| from_fn(|i| reach * (self.slopes[axis][i] * ratios[i] - shares[i] * tilts[axis]));
        let errors = ratios.map(|ratio| self.interpolation_error * (ratio.abs() + PLANE_REACH * tilt) + cut_error);
        Weights { shares, swings: [swing(0), swing(1)], errors, rhw_error }
    }
}
