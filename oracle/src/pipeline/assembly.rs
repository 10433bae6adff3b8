//! Primitive assembly: which vertices make each primitive's corners, and which of them flat shading takes its colours from.

use std::array::from_fn;

use super::color::Colors;
use super::factor::VertexFog;
use super::program::Written;
use super::raster::{Raster, is_clipped};
use super::trail::Trail;
use super::transform::Placed;
use crate::number::Number;
use crate::scene::{Draw, FULL_DEPTH, RasterState, Shape, Topology};
use crate::shader::{Semantic, Usage};
use crate::{Quirk, Rule};

/// The values that are interpolated, each at the three corners.
pub struct Primitive<N> {
    pub raster: Raster,
    pub depths: [N; 3],
    /// One for each channel.
    pub diffuse: [[N; 3]; 4],
    pub specular: [[N; 3]; 4],
    /// As in [`VertexFog`], if there is fog.
    pub fog: Option<[N; 3]>,
    pub distances: Option<[N; 3]>,
    /// What else a vertex program hands to a pixel program.
    pub varyings: Vec<(Semantic, [[N; 3]; 4])>,
}

impl<N: Number> Primitive<N> {
    /// A value that a driver interpolates on the screen, although it is linear in space.
    pub fn affine(&self, values: [N; 3], at: [u32; 2]) -> N {
        if self.raster.is_cut_in_perspective() {
            // Where the new corners lie is the clipper's choice.
            values.into_iter().fold(N::interpolate(values, &self.raster.corrected_weights(at)), N::or)
        } else {
            N::interpolate(values, &self.raster.screen_weights(at))
        }
    }
}

/// The vertices of each primitive that the rasteriser is given, in the order of drawing. The first is the one that flat
/// shading takes its colours from. A point or a line repeats its last.
pub fn primitives(draw: Draw) -> Vec<[usize; 3]> {
    let (topology, order) = (draw.geometry.topology, draw.geometry.order());
    let mut primitives = Vec::new();
    for i in 0..draw.geometry.primitive_count() {
        let places = match topology {
            Topology::PointList => [i; 3],
            Topology::LineList => [2 * i, 2 * i + 1, 2 * i + 1],
            Topology::LineStrip => [i, i + 1, i + 1],
            Topology::TriangleList => [3 * i, 3 * i + 1, 3 * i + 2],
            Topology::TriangleStrip => [i, i + 1, i + 2],
            Topology::TriangleFan => [i + 1, i + 2, 0],
        };
        let [a, b, c] = places.map(|place| order[place]);
        match (topology.shape(), draw.shape()) {
            (Shape::Triangle, Shape::Line) => primitives.extend([[a, b, b], [b, c, c], [c, a, a]]),
            (Shape::Triangle, Shape::Point) => primitives.extend([[a; 3], [b; 3], [c; 3]]),
            _ => primitives.push([a, b, c]),
        }
    }
    primitives
}

pub fn assemble<N: Number>(
    draw: Draw,
    written: &[Written<N>],
    placed: &[Placed<N>],
    colors: &[Colors<N>],
    fog: Option<&VertexFog<N>>,
    trail: &mut Trail,
) -> Vec<Primitive<N>> {
    // The others bear on the fog's distance, and on whether a pixel is drawn at all.
    #[rustfmt::skip]
    let RasterState { flat_shading, z_enable: _, depth_bias: _, clipping: _, point_sprite: _, fill_mode: _,
        depth_range } = draw.state.raster;
    trail.when(depth_range != FULL_DEPTH, Rule::DepthRange);
    trail.when(flat_shading, Rule::FlatShading);
    trail.when(!draw.geometry.is_plain(), Rule::Assembly);
    trail.when(placed.iter().any(|vertex| is_clipped(draw, vertex)), Rule::Clipping);
    let shows_specular = draw.state.blend.specular_enable || draw.programs.pixels_read(Semantic::SPECULAR);
    let is_specular_flat = flat_shading && shows_specular && !trail.has(Quirk::SmoothSpecular);
    let mut varyings = Vec::new();
    if let (Some(of_pixels), Some(first)) = (&draw.programs.pixel_program, written.first()) {
        let is_varying =
            |&input: &Semantic| first.has(input) && ![Semantic::DIFFUSE, Semantic::SPECULAR].contains(&input);
        varyings.extend(of_pixels.code.inputs().into_iter().filter(is_varying));
    }
    // Nothing says whether flat shading holds for further colours.
    let varying = |input: Semantic, corners: [usize; 3], component: usize| {
        let values = corners.map(|i| written[i].get(input)[component]);
        if flat_shading && input.usage == Usage::Color { values.map(|value| value.or(values[0])) } else { values }
    };
    let primitive = |corners: [usize; 3]| {
        let shaded = |is_flat| if is_flat { [colors[corners[0]]; 3] } else { corners.map(|i| colors[i]) };
        Primitive {
            raster: Raster::new(draw, corners.map(|i| placed[i]), trail.bounds),
            depths: corners.map(|i| placed[i].depth),
            diffuse: from_fn(|channel| shaded(flat_shading).map(|corner| corner.diffuse[channel])),
            specular: from_fn(|channel| shaded(is_specular_flat).map(|corner| corner.specular[channel])),
            fog: fog.map(|fog| corners.map(|i| fog.values[i])),
            distances: fog.and_then(|fog| fog.distances.as_ref()).map(|distances| corners.map(|i| distances[i])),
            varyings: varyings.iter().map(|&input| (input, from_fn(|i| varying(input, corners, i)))).collect(),
        }
    };
    primitives(draw).into_iter().map(primitive).collect()
}
