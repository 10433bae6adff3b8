//! Vertices and normals on their way to eye space and the screen.

use std::array::from_fn;

use super::program::Written;
use super::trail::Trail;
use crate::bounds::{EYE_W_ERROR, Unit};
use crate::number::Number;
use crate::scene::{self, Draw, IDENTITY, Rect, Transforms, Vertex, VertexType};
use crate::shader::Semantic;
use crate::{Quirk, Rule};

pub type Vector<N> = [N; 3];
type Matrix<N> = [[N; 4]; 4];

/// A transformed vertex.
#[derive(Clone, Copy)]
pub struct Placed<N> {
    /// Meaningful under fixed function only.
    pub eye: [N; 4],
    pub screen: [N; 2],
    pub depth: N,
    pub clip_z: N,
    pub w: N,
    pub rhw: N,
}

impl<N: Number> Placed<N> {
    /// The position that lights and range fog measure from.
    pub fn eye_point(&self, trail: &mut Trail) -> Vector<N> {
        let [x, y, z, w] = self.eye;
        let is_projective = (w.middle() - 1.0).abs() > EYE_W_ERROR;
        if is_projective && trail.has(Quirk::DividedEye) { scale([x, y, z], w.recip()) } else { [x, y, z] }
    }
}

pub fn dot<N: Number, const SIZE: usize>(a: [N; SIZE], b: [N; SIZE]) -> N {
    N::sum(&from_fn::<_, SIZE, _>(|i| a[i] * b[i]))
}

pub fn scale<N: Number, const SIZE: usize>(vector: [N; SIZE], factor: N) -> [N; SIZE] {
    vector.map(|part| part * factor)
}

pub fn add<N: Number, const SIZE: usize>(a: [N; SIZE], b: [N; SIZE]) -> [N; SIZE] {
    from_fn(|i| a[i] + b[i])
}

pub fn normalize<N: Number>(vector: Vector<N>) -> Vector<N> {
    scale(vector, N::length(vector).recip())
}

/// A product of matrices, which a driver may apply one by one or multiply out first.
pub struct Chain<N> {
    unit: &'static Unit,
    steps: Vec<Matrix<N>>,
    /// The product, grouped from the left and from the right.
    pub product: Matrix<N>,
}

fn apply<N: Number>(vector: [N; 4], matrix: &Matrix<N>) -> [N; 4] {
    from_fn(|column| dot(vector, matrix.map(|row| row[column])))
}

fn either<N: Number>(a: [N; 4], b: [N; 4]) -> [N; 4] {
    from_fn(|i| a[i].or(b[i]))
}

impl<N: Number> Chain<N> {
    pub fn new(matrices: &[scene::Matrix], unit: &'static Unit) -> Self {
        let convert = |matrix: &scene::Matrix| matrix.map(|row| row.map(|value| N::new(value, unit)));
        let steps: Vec<_> = matrices.iter().filter(|&&matrix| matrix != IDENTITY).map(convert).collect();
        let multiply = |a: Matrix<N>, b: Matrix<N>| a.map(|row| apply(row, &b));
        let mut product = steps.iter().copied().reduce(multiply).unwrap_or_else(|| convert(&IDENTITY));
        if let [first, second, third] = steps[..] {
            let from_right = multiply(first, multiply(second, third));
            product = from_fn(|row| either(product[row], from_right[row]));
        }
        Self { unit, steps, product }
    }

    /// Transforms a position, with `w` = 1, or a direction, with `w` = 0.
    pub fn apply(&self, [x, y, z]: Vector<N>, w: f32) -> [N; 4] {
        let vector = [x, y, z, N::new(w, self.unit)];
        let stepwise = self.steps.iter().fold(vector, apply);
        if self.steps.len() < 2 { stepwise } else { either(stepwise, apply(vector, &self.product)) }
    }

    /// The upper 3 x 3 of the cofactors of the whole 4 x 4 product, and its determinant.
    pub fn cofactors(&self) -> ([Vector<N>; 3], N) {
        let others = |left_out: usize| [1, 2, 3].map(|step| (left_out + step) % 4);
        let cofactor = |row: usize, column: usize| {
            let [a, b, c] = others(row).map(|row| others(column).map(|column| self.product[row][column]));
            let cross = from_fn(|i| b[(i + 1) % 3] * c[(i + 2) % 3] - b[(i + 2) % 3] * c[(i + 1) % 3]);
            if row % 2 == column % 2 { dot(a, cross) } else { -dot(a, cross) }
        };
        let determinant = dot(self.product[0], from_fn(|column| cofactor(0, column)));
        (from_fn(|row| from_fn(|column| cofactor(row, column))), determinant)
    }
}

/// What `transform` gives under the one world matrix, or its weighted mean under several.
pub fn blended<N: Number, T, const SIZE: usize>(
    vertex: &Vertex,
    per_world: &[T],
    transform: impl Fn(&T) -> [N; SIZE],
) -> [N; SIZE] {
    let under = |share: usize| transform(&per_world[vertex.indices.map_or(share, |indices| indices[share].into())]);
    let first = under(0);
    if vertex.weight.is_none() {
        return first;
    }
    let mut shares: Vec<_> = vertex.weights().map(|weight| first[0].like(weight)).collect();
    let taken = shares.iter().map(|&share| -share);
    shares.push(N::sum(&Vec::from_iter([first[0].like(1.0)].into_iter().chain(taken))));
    let parts: Vec<_> = shares.iter().enumerate().map(|(index, &share)| scale(under(index), share)).collect();
    from_fn(|i| N::sum(&Vec::from_iter(parts.iter().map(|part| part[i]))))
}

/// A position or a normal in model space: as it is given, or on its way to the `second`.
pub fn tweened<N: Number>(draw: Draw, first: [f32; 3], second: Option<[f32; 3]>, unit: &'static Unit) -> Vector<N> {
    let number = |value| N::new(value, unit);
    match second.zip(draw.state.transforms.tween_factor) {
        Some((second, factor)) => from_fn(|i| number(factor).blend(number(second[i]), number(first[i]))),
        None => first.map(number),
    }
}

pub fn place<N: Number>(draw: Draw, written: &[Written<N>], trail: &mut Trail) -> Vec<Placed<N>> {
    #[rustfmt::skip]
    let transforms @ &Transforms { world: _, second_world, more_worlds: _, tween_factor, view, projection,
        projection_never_set: _ } = &draw.state.transforms;
    let (unit, viewport) = (trail.bounds.transform, draw.state.viewport);
    let given = |vertex: &Vertex| {
        let [x, y, z] = vertex.position;
        [x, y, z, vertex.w].map(|value| N::new(value, unit))
    };
    let vertices = draw.geometry.vertices.iter();
    if draw.is_pretransformed() {
        let as_placed =
            |eye @ [x, y, z, rhw]: [N; 4]| Placed { eye, screen: [x, y], depth: z, clip_z: z, w: rhw.recip(), rhw };
        return vertices.map(given).map(as_placed).collect();
    }
    if draw.programs.vertex_program.is_some() {
        let positions = written.iter().map(|vertex| vertex.get(Semantic::POSITION));
        return positions.map(|clip| project(viewport, clip, clip)).collect();
    }
    if draw.programs.vertex_shader.is_some() {
        return vertices.map(given).map(|clip| project(viewport, clip, clip)).collect();
    }
    trail.when(draw.geometry.vertex_type == VertexType::Xyzw, Rule::InputW);
    trail.when(second_world.is_some(), Rule::VertexBlend);
    trail.when(tween_factor.is_some(), Rule::Tweening);
    trail.when(draw.programs.process_vertices, Rule::ProcessVertices);
    let to_eye: Vec<_> = transforms.worlds().map(|world| Chain::new(&[world, view], unit)).collect();
    let to_clip: Vec<_> = transforms.worlds().map(|world| Chain::new(&[world, view, projection], unit)).collect();
    let projection = Chain::new(&[projection], unit).product;
    let transformed = |vertex: &Vertex| {
        let position = tweened(draw, vertex.position, vertex.second_position, unit);
        let through = |chains| blended(vertex, chains, |chain: &Chain<N>| chain.apply(position, 1.0));
        let eye = through(&to_eye);
        project(viewport, eye, either(apply(eye, &projection), through(&to_clip)))
    };
    vertices.map(transformed).collect()
}

fn project<N: Number>(viewport: Rect, eye: [N; 4], [x, y, z, w]: [N; 4]) -> Placed<N> {
    let rhw = w.recip();
    let to_screen = |ndc: N, start: u32, size: u32| {
        let half = size as f32 / 2.0;
        ndc * w.like(half) + w.like(start as f32 + half)
    };
    let screen = [to_screen(x * rhw, viewport.x, viewport.width), to_screen(-y * rhw, viewport.y, viewport.height)];
    let depth = z * rhw;
    Placed { eye, screen, depth, clip_z: z, w, rhw }
}
