//! Primitive assembly: which vertices make the primitive's corners, and which of them flat shading takes its colours from.

use std::array::from_fn;

use super::color::Colors;
use super::factor::VertexFog;
use super::raster::Raster;
use super::trail::Trail;
use super::transform::Placed;
use crate::number::Number;
use crate::scene::{Draw, RasterState, Topology};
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
}

/// A point or a line repeats its last vertex.
pub fn corners<T: Copy>(topology: Topology, per_vertex: &[T]) -> [T; 3] {
    let indices = match topology {
        Topology::PointList => [0, 0, 0],
        Topology::LineList => [0, 1, 1],
        Topology::TriangleList => [0, 1, 2],
    };
    indices.map(|index| per_vertex[index])
}

pub fn assemble<N: Number>(
    draw: Draw,
    placed: &[Placed<N>],
    colors: &[Colors<N>],
    fog: Option<&VertexFog<N>>,
    trail: &mut Trail,
) -> Primitive<N> {
    // The others bear on the fog's distance, and on whether a pixel is drawn at all.
    let RasterState { flat_shading, z_enable: _, depth_bias: _, clipping: _, point_sprite: _ } = draw.state.raster;
    let topology = draw.geometry.topology;
    let (placed, smooth) = (corners(topology, placed), corners(topology, colors));
    let shaded = |is_flat| if is_flat { [smooth[0]; 3] } else { smooth };
    trail.when(flat_shading, Rule::FlatShading);
    let is_specular_flat = flat_shading && draw.state.blend.specular_enable && !trail.has(Quirk::SmoothSpecular);
    Primitive {
        raster: Raster::new(topology, placed, trail.bounds),
        depths: placed.map(|corner| corner.depth),
        diffuse: from_fn(|channel| shaded(flat_shading).map(|corner| corner.diffuse[channel])),
        specular: from_fn(|channel| shaded(is_specular_flat).map(|corner| corner.specular[channel])),
        fog: fog.map(|fog| corners(topology, &fog.values)),
        distances: fog.and_then(|fog| fog.distances.as_ref()).map(|distances| corners(topology, distances)),
    }
}
