//! A draw's way to its pixels, written once over a [`Number`]: the vertex stage, primitive assembly, the pixel stage.

mod assembly;
mod color;
mod coverage;
mod curve;
mod factor;
mod lighting;
mod normal;
mod pixel;
mod program;
mod raster;
mod trail;
mod transform;

pub(crate) use coverage::Coverage;
pub(crate) use curve::{note_formula, table_factor, vertex_factor};
use factor::VertexFog;
pub(crate) use pixel::{PixelStage, Shaded};
pub(crate) use trail::Trail;

use crate::forks::Forks;
use crate::number::Number;
use crate::scene::{Draw, State};

/// Runs the stages that come before the first pixel.
pub(crate) fn prepare<'a, N: Number>(draw: Draw<'a>, trail: &mut Trail, forks: &mut Forks) -> PixelStage<'a, N> {
    // Each of these is taken apart by the stage that reads it, and a new one needs such a stage.
    let State { target: _, second_target: _, viewport: _, transforms: _, fog: _, lighting: _, raster: _, blend } =
        draw.state;
    trail.is_on_cpu |= draw.programs.process_vertices;
    let written = program::run_on_vertices::<N>(draw, trail, forks);
    let placed = transform::place(draw, &written, trail);
    let colors = color::colors(draw, &written, &placed, trail, forks);
    let fog = VertexFog::new(draw, &written, &placed, &colors, trail);
    let primitives = assembly::assemble(draw, &written, &placed, &colors, fog.as_ref(), trail);
    let table = fog.and_then(|fog| fog.table);

    if placed.iter().all(|vertex| vertex.rhw.middle() == 0.0) {
        let differ = |values: &[N; 3]| values.iter().any(|value| value.ends() != values[0].ends());
        let needs_w = |primitive: &assembly::Primitive<N>| {
            primitive.diffuse.iter().any(differ)
                || (blend.specular_enable && primitive.specular[..3].iter().any(differ))
                || (table.is_none() && primitive.fog.iter().any(differ))
        };
        if primitives.iter().any(needs_w) {
            trail.give_up("w", "is 0 at every vertex, so their colours or factors can't be interpolated");
        }
    }
    PixelStage::new(draw, primitives, table, trail)
}
