//! The diffuse and specular colours that leave the vertex stage.

use std::array::from_fn;

use super::transform::Placed;
use super::{Trail, corners, lighting, unpack};
use crate::forks::Forks;
use crate::number::Number;
use crate::scene::{Argb, Vertex};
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
        let is_shaded = scene.runs_vertex_shader();
        let unlit = |vertex: &Vertex| {
            let specular = if is_shaded {
                vertex.o_d1.unwrap_or_default().map(|value| zero.like(value).saturate())
            } else {
                unpack(vertex.specular.unwrap_or_default(), zero)
            };
            [unpack(vertex.diffuse.unwrap_or(WHITE), zero), specular]
        };
        let mut per_vertex = if scene.is_lit() {
            lighting::light(scene, placed, trail, forks)
        } else {
            scene.vertices.iter().map(unlit).collect()
        };
        for [diffuse, specular] in &mut per_vertex {
            if scene.is_lit() {
                for value in diffuse.iter_mut().chain(specular) {
                    *value = if scene.process_vertices { value.to_byte() } else { trail.handed_on(*value) };
                }
            } else if is_shaded {
                *specular = specular.map(|value| trail.handed_on(value));
            }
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
