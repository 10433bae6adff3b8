//! The diffuse and specular colours that leave the vertex stage.

use std::array::from_fn;

use super::transform::Placed;
use super::{Trail, corners, lighting, unpack};
use crate::forks::Forks;
use crate::number::Number;
use crate::scene::{Argb, Vertex, VertexType};
use crate::{Quirk, Rule, Scene};

const WHITE: Argb = Argb(0xffff_ffff);

/// For each channel, its value at each corner.
pub struct Colors<N> {
    pub diffuse: [[N; 3]; 4],
    pub specular: [[N; 3]; 4],
    /// The specular alpha before flat shading.
    pub smooth_specular_alpha: [N; 3],
}

impl<N: Number> Colors<N> {
    pub fn new(scene: &Scene, placed: &[Placed<N>], trail: &mut Trail, forks: &mut Forks) -> Self {
        let zero = N::new(0.0, trail.bounds.vertex);
        let unlit = |vertex: &Vertex| {
            let specular = if scene.is_fixed_function() || scene.vertex_type == VertexType::XyzRhw {
                unpack(vertex.specular.unwrap_or_default(), zero)
            } else {
                vertex.o_d1.unwrap_or_default().map(|value| zero.like(value).saturate())
            };
            [unpack(vertex.diffuse.unwrap_or(WHITE), zero), specular]
        };
        let mut per_vertex = if scene.is_lit() {
            lighting::light(scene, placed, trail, forks)
        } else {
            scene.vertices.iter().map(unlit).collect()
        };
        if scene.process_vertices && scene.is_lit() {
            per_vertex.as_flattened_mut().as_flattened_mut().iter_mut().for_each(|value| *value = value.to_byte());
        }
        let smooth = corners(&per_vertex);
        let is_flat = trail.when(scene.flat_shading, Rule::FlatShading);
        let is_specular_flat = is_flat && scene.specular_enable && !trail.has(Quirk::SmoothSpecular);
        let [diffuse, specular] = [(0, is_flat), (1, is_specular_flat)].map(|(which, is_flat)| {
            let shaded = if is_flat { [smooth[0]; 3] } else { smooth };
            from_fn(|channel| shaded.map(|colors| colors[which][channel]))
        });
        Self { diffuse, specular, smooth_specular_alpha: smooth.map(|[_, specular]| specular[3]) }
    }
}
