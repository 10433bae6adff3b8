//! Where a point, a line or a triangle lies on the screen.

use fogcheck_oracle::scene::Shape;

use super::math::{Vec3, dot};
use super::vertex::Output;

pub struct Primitive {
    pub shape: Shape,
    /// A point or a line repeats its last.
    pub corners: [Output; 3],
}

impl Primitive {
    pub fn covers(&self, at: [f32; 2], is_clipping: bool) -> bool {
        let shares = self.shares(at);
        let is_clipped = is_clipping && !(0.0..=1.0).contains(&self.interpolate(shares, |corner| corner.depth));
        // A line or a point covers what lies within half a pixel of it.
        let is_near = self.shape == Shape::Triangle || self.offset(at).iter().all(|part| part.abs() < 0.5);
        // A corner behind the eye is seen from the other side.
        let is_inside = (0..3).all(|i| if self.corners[i].rhw < 0.0 { shares[i] <= 0.0 } else { shares[i] >= 0.0 });
        is_inside && is_near && !is_clipped
    }

    /// Grows with a point's distance from the primitive.
    pub fn remoteness(&self, at: [f32; 2]) -> f32 {
        let [x, y] = self.offset(at);
        let beyond = self.shares(at).into_iter().map(|share| if share.is_nan() { f32::MAX } else { -share });
        x.hypot(y).min(f32::MAX) + beyond.fold(0.0, f32::max)
    }

    /// From a point to the nearest one of a line or a point.
    fn offset(&self, at: [f32; 2]) -> [f32; 2] {
        let shares = self.shares(at);
        [self.interpolate(shares, |corner| corner.x) - at[0], self.interpolate(shares, |corner| corner.y) - at[1]]
    }

    /// Barycentric coordinates on the screen. Binary64 stands in for a clipper, as a large triangle's area overflows.
    pub fn shares(&self, at: [f32; 2]) -> Vec3 {
        let [a, b, c] = self.corners.each_ref().map(|corner| [corner.x, corner.y].map(f64::from));
        let [[bx, by], [cx, cy], [x, y]] = [b, c, at.map(f64::from)].map(|[x, y]| [x - a[0], y - a[1]]);
        let [to_b, to_c] = match self.shape {
            Shape::Point => [0.0; 2],
            Shape::Line => [(x * bx + y * by) / (bx * bx + by * by), 0.0],
            Shape::Triangle => [x * cy - y * cx, bx * y - by * x].map(|area| area / (bx * cy - by * cx)),
        };
        [1.0 - to_b - to_c, to_b, to_c].map(|share| share as f32)
    }

    pub fn interpolate(&self, shares: Vec3, value: impl Fn(&Output) -> f32) -> f32 {
        let [a, b, c] = self.corners.each_ref().map(value);
        if a == b && a == c { a } else { dot(shares, [a, b, c]) }
    }
}
