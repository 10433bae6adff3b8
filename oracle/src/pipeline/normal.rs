//! Normals on their way to eye space.

use std::array::from_fn;

use super::trail::Trail;
use super::transform::{Chain, Vector, blended, dot, normalize, tweened};
use crate::bounds::RIGID_ERROR;
use crate::number::Number;
use crate::scene::{Draw, IDENTITY, Matrix, Vertex};
use crate::{Quirk, Rule};

/// What transforms the normals.
#[derive(Clone, Copy)]
pub struct NormalMatrix<N> {
    rows: [Vector<N>; 3],
    /// Whether rounding decides if there is an inverse. Its entries may then have any size and either sign.
    is_in_doubt: bool,
}

/// A vertex's normal in eye space.
pub struct Normal<N> {
    pub vector: Vector<N>,
    /// The unsettled rule by which it may point anywhere.
    pub doubt: Option<Rule>,
}

/// The matrix for the normals under each of the scene's world matrices.
pub fn matrices<N: Number>(draw: Draw, trail: &mut Trail) -> Vec<NormalMatrix<N>> {
    draw.state.transforms.worlds().map(|world| matrix(draw, world, trail)).collect()
}

fn matrix<N: Number>(draw: Draw, world: Matrix, trail: &mut Trail) -> NormalMatrix<N> {
    let (unit, to_eye) = (trail.bounds.transform, [world, draw.state.transforms.view]);
    let (chain, reference) = (Chain::<N>::new(&to_eye, unit), Chain::<f32>::new(&to_eye, unit));
    let upper = |matrix: [[N; 4]; 4]| from_fn(|row| from_fn(|column| matrix[row][column]));
    let certain = |rows| NormalMatrix { rows, is_in_doubt: false };
    if draw.state.transforms.second_world.is_some() && !is_rigid(&reference.product) && trail.has(Quirk::PlainBlend) {
        return certain(upper(chain.product));
    }
    let (cofactors, determinant) = chain.cofactors();
    let [least, most] = determinant.ends();
    if !(least..=most).contains(&0.0) {
        let inverse = determinant.recip();
        return certain(cofactors.map(|row| row.map(|cofactor| cofactor * inverse)));
    }

    trail.meet(Rule::Singular);
    if reference.cofactors().1 != 0.0 || !has_exact_determinant(&reference.product) {
        NormalMatrix { rows: cofactors, is_in_doubt: true }
    } else if trail.is_on_cpu && trail.has(Quirk::DarkSingular) {
        certain([[determinant.like(0.0); 3]; 3])
    } else if trail.has(Quirk::PlainSingular) {
        certain(upper(chain.product))
    } else if trail.has(Quirk::TransposedSingular) {
        certain(from_fn(|row| from_fn(|column| chain.product[column][row])))
    } else if trail.has(Quirk::UnmovedSingular) {
        certain(upper(Chain::new(&[IDENTITY], unit).product))
    } else {
        certain(cofactors)
    }
}

/// Whether every order of evaluation gives the same determinant: a row is zero, or no product needs rounding. The
/// translation of an affine matrix has no part in it.
fn has_exact_determinant(matrix: &Matrix) -> bool {
    let is_short = |entry: &f32| entry.abs() <= 4.0 && (entry * 4.0).fract() == 0.0;
    let is_affine = matrix.map(|row| row[3]) == IDENTITY[3];
    let rows = if is_affine { &matrix[..3] } else { matrix };
    matrix.contains(&[0.0; 4]) || rows.as_flattened().iter().all(is_short)
}

/// Whether the matrix only turns, mirrors and shifts, but for its rounding to binary32.
pub fn is_rigid(matrix: &Matrix) -> bool {
    let axis = |row: usize| [matrix[row][0], matrix[row][1], matrix[row][2]];
    (0..3).all(|a| (0..3).all(|b| (dot(axis(a), axis(b)) - f32::from(a == b)).abs() < RIGID_ERROR))
}

pub fn in_eye_space<N: Number>(
    draw: Draw,
    vertex: &Vertex,
    matrices: &[NormalMatrix<N>],
    trail: &mut Trail,
) -> Normal<N> {
    let (bounds, zero) = (trail.bounds, [N::new(0.0, trail.bounds.vertex); 3]);
    let Some(given) = vertex.normal else { return Normal { vector: zero, doubt: None } };
    let given = tweened(draw, given, vertex.second_normal, bounds.transform);
    let transform = |matrix: &NormalMatrix<N>| from_fn(|column| dot(given, matrix.rows.map(|row| row[column])));
    let mut vector = blended(vertex, matrices, transform).map(|part| part.on(bounds.vertex));
    let mut doubt = matrices.iter().any(|matrix| matrix.is_in_doubt).then_some(Rule::SingularNormal);
    trail.expect_finite(&vector, "a normal", "overflows in eye space");
    if draw.state.lighting.normalize_normals {
        vector = normalize(vector);
        if !vector.iter().all(|part| part.middle().is_finite()) {
            (vector, doubt) = (zero, Some(Rule::ZeroNormal));
        }
    }
    Normal { vector, doubt }
}
