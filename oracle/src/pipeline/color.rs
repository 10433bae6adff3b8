//! The diffuse and specular colours that leave the vertex stage.

use super::lighting;
use super::program::{self, Written};
use super::trail::Trail;
use super::transform::Placed;
use crate::forks::Forks;
use crate::number::Number;
use crate::scene::{Argb, Draw, Vertex};
use crate::shader::Semantic;

const WHITE: Argb = Argb(0xffff_ffff);

#[derive(Clone, Copy)]
pub struct Colors<N> {
    pub diffuse: [N; 4],
    pub specular: [N; 4],
}

/// The colours of each vertex.
pub fn colors<N: Number>(
    draw: Draw,
    written: &[Written<N>],
    placed: &[Placed<N>],
    trail: &mut Trail,
    forks: &mut Forks,
) -> Vec<Colors<N>> {
    if draw.is_lit() {
        let lit = lighting::light(draw, placed, trail, forks);
        let mut hand_on =
            |value: N| if draw.programs.process_vertices { value.to_byte() } else { trail.handed_on(value) };
        let lit = lit.into_iter().map(|colors| colors.map(|color| color.map(&mut hand_on)));
        return lit.map(|[diffuse, specular]| Colors { diffuse, specular }).collect();
    }
    let zero = N::new(0.0, trail.bounds.vertex);
    if draw.programs.vertex_program.is_some() {
        let mut color = |vertex: &Written<N>, output| {
            vertex.get(output).map(|value| trail.handed_on(program::handed_on(draw, value)))
        };
        let colors = |vertex: &Written<N>| Colors {
            diffuse: color(vertex, Semantic::DIFFUSE),
            specular: if vertex.has(Semantic::SPECULAR) { color(vertex, Semantic::SPECULAR) } else { [zero; 4] },
        };
        return written.iter().map(colors).collect();
    }
    let unlit = |vertex: &Vertex| {
        let specular = if draw.runs_vertex_shader() {
            vertex.o_d1.unwrap_or_default().map(|value| trail.handed_on(zero.like(value).saturate()))
        } else {
            zero.unpack(vertex.specular.unwrap_or_default())
        };
        Colors { diffuse: zero.unpack(vertex.diffuse.unwrap_or(WHITE)), specular }
    };
    draw.geometry.vertices.iter().map(unlit).collect()
}
