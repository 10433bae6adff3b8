//! Which of a draw's primitives a pixel shows, and whether every rasteriser draws it.

use super::assembly::primitives;
use super::program;
use super::raster::Raster;
use super::trail::Trail;
use super::transform::{self, Placed};
use crate::bounds::{CLEARANCE, FP32, MULTISAMPLE_CLEARANCE};
use crate::forks::Forks;
use crate::scene::{Draw, FULL_DEPTH, Path, SceneError, Shape, require};
use crate::{Scene, Setting};

/// The primitives of a draw on the screen, in the order of drawing, each with its corners' depths.
pub struct Coverage(Vec<(Raster, [f64; 3])>);

impl Coverage {
    pub fn of(draw: Draw) -> Self {
        let placed = placed(draw);
        let on_screen = |corners: [usize; 3]| {
            let depths = corners.map(|i| if draw.escapes_clipping() { 0.5 } else { placed[i].depth.into() });
            (Raster::new(draw, corners.map(|i| placed[i]), &FP32), depths)
        };
        Self(primitives(draw).into_iter().map(on_screen).collect())
    }

    fn margins(&self, at: [f64; 2]) -> impl DoubleEndedIterator<Item = f64> + ExactSizeIterator {
        self.0.iter().map(move |(raster, depths)| raster.margin(at).min(raster.depth_margin(at, *depths)))
    }

    /// The primitives that a correct rasteriser may show at a pixel, the likeliest first. There is always one.
    pub fn shown(&self, at: [u32; 2]) -> Vec<usize> {
        let mut shown = Vec::new();
        for (index, margin) in self.margins(at.map(f64::from)).enumerate().rev() {
            if margin > -CLEARANCE {
                shown.push((margin < 0.0, index));
            }
            if margin >= CLEARANCE {
                break;
            }
        }
        shown.sort_by_key(|&(is_outside, _)| is_outside);
        if shown.is_empty() { vec![0] } else { shown.into_iter().map(|(_, index)| index).collect() }
    }

    /// Whether the pixel lies clear inside one primitive, as against on a seam, where a crack may open.
    pub fn is_sure(&self, at: [u32; 2]) -> bool {
        self.margins(at.map(f64::from)).any(|margin| margin >= CLEARANCE)
    }

    /// Whether the pixel lies clear inside one primitive, or several triangles together surround it.
    fn surrounds(&self, at: [u32; 2], clearance: f64) -> bool {
        let [x, y] = at.map(f64::from);
        let around = [[0.0, 0.0], [-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]];
        let is_inside =
            |[dx, dy]: [f64; 2]| self.margins([x + dx * clearance, y + dy * clearance]).any(|it| it > -1e-6);
        self.margins([x, y]).any(|margin| margin >= clearance) || around.into_iter().all(is_inside)
    }
}

const INSIDE: &str = "the samples must lie inside the primitive, clear of its edges: move it, or set samples";

impl Scene {
    /// Checks that the scene is valid and that its samples lie clear inside its primitives, where all rasterisers
    /// agree that they are drawn.
    pub fn check(&self) -> Result<(), SceneError> {
        self.validate()?;
        let (draw, placed) = (self.draw(), placed(self.draw()));
        let may_be_behind = self.shape() == Shape::Triangle && !draw.is_pretransformed() && self.is_clipped_by_device();
        let has_w =
            |vertex: &Placed<f32>| vertex.rhw.is_finite() && (vertex.rhw > 0.0 || (may_be_behind && vertex.rhw < 0.0));
        let has_no_rhw = draw.is_pretransformed() && placed.iter().all(|vertex| vertex.rhw == 0.0);
        require(
            placed.iter().all(has_w) || has_no_rhw,
            "every vertex must have a positive w, or a negative one in a triangle that the device clips",
        )?;
        let [near, far] = self.state.raster.depth_range;
        let is_in_range = placed.iter().all(|vertex| (near..=far).contains(&vertex.depth));
        require(
            [near, far] == FULL_DEPTH || !draw.is_pretransformed() || is_in_range,
            "xyzrhw vertices must lie within the depth_range",
        )?;

        let (coverage, area) = (Coverage::of(draw), self.sample_area());
        let clearance = if self.route.has(Path::Multisampled) { MULTISAMPLE_CLEARANCE } else { CLEARANCE };
        if let [(raster, depths)] = &coverage.0[..] {
            // The tests are convex, so the corners speak for all samples.
            for at in [area.x, area.right() - 1].into_iter().flat_map(|x| [[x, area.y], [x, area.bottom() - 1]]) {
                require(raster.margin(at.map(f64::from)) >= clearance, INSIDE)?;
                let depth = raster.screen_weights(at).mix(*depths);
                require((0.0..=1.0).contains(&depth), "the samples must lie between the near and the far plane")?;
            }
            return Ok(());
        }
        for at in area.pixels() {
            require(coverage.surrounds(at, clearance), INSIDE)?;
            let near_it = coverage.margins(at.map(f64::from)).filter(|&margin| margin > -clearance).count();
            let mixes = self.state.blend.alpha_blend.is_some() || self.route.has(Path::Multisampled);
            require(
                !mixes || near_it == 1,
                "with alpha_blend or multisampling, a sample must lie in one primitive alone",
            )?;
        }
        Ok(())
    }

    /// `ProcessVertices` hands on what it can't clip.
    fn is_clipped_by_device(&self) -> bool {
        self.state.raster.clipping && !self.programs.process_vertices
    }

    /// An rhw of 0 stands for no w at all.
    pub(crate) fn largest_w(&self) -> f32 {
        placed(self.draw()).iter().map(|vertex| vertex.w).filter(|w| w.is_finite()).fold(0.0, f32::max)
    }

    pub(crate) fn reaches_behind_eye(&self) -> bool {
        placed(self.draw()).iter().any(|vertex| vertex.w < 0.0)
    }

    pub(crate) fn has_positive_eye_w(&self) -> bool {
        self.draw().is_pretransformed() || placed(self.draw()).iter().all(|vertex| vertex.eye[3] > 0.0)
    }

    pub(crate) fn is_level(&self) -> bool {
        placed(self.draw()).array_windows().all(|[a, b]| (a.depth - b.depth).abs() < 1e-6)
    }

    pub(crate) fn stays_in_viewport(&self) -> bool {
        let viewport = self.state.viewport;
        let (across, down) =
            (viewport.x as f32..=viewport.right() as f32, viewport.y as f32..=viewport.bottom() as f32);
        placed(self.draw())
            .iter()
            .all(|it| it.w > 0.0 && across.contains(&it.screen[0]) && down.contains(&it.screen[1]))
    }

    /// Whether the first triangle of a valid scene winds clockwise on the screen, which is `D3DCULL_CW`.
    pub fn is_clockwise(&self) -> bool {
        let (placed, order) = (placed(self.draw()), self.geometry.order());
        let corners = [0, 1, 2].map(|i| placed[order[i.min(order.len() - 1)]]);
        let [[ax, ay], [bx, by], [cx, cy]] = corners.map(|corner| corner.screen.map(f64::from));
        let mirrorings = corners.iter().filter(|corner| corner.w < 0.0).count();
        ((bx - ax) * (cy - ay) > (by - ay) * (cx - ax)) == (mirrorings % 2 == 0)
    }
}

fn placed(draw: Draw) -> Vec<Placed<f32>> {
    let trail = &mut Trail::new(&FP32, Setting::PLAIN);
    transform::place(draw, &program::run_on_vertices(draw, trail, &mut Forks::default()), trail)
}
