//! Normals on their way to eye space.

use std::array::from_fn;

use super::Trail;
use super::transform::{Chain, Vector, blended, dot, normalize, worlds};
use crate::number::Number;
use crate::scene::{IDENTITY, Matrix, Vertex};
use crate::{Quirk, Rule, Scene};

type NormalMatrix<N> = [Vector<N>; 3];

/// The matrix for the normals under each of the scene's world matrices.
pub fn matrices<N: Number>(scene: &Scene, trail: &mut Trail) -> Vec<NormalMatrix<N>> {
    worlds(scene).map(|world| matrix(scene, world, trail)).collect()
}

fn matrix<N: Number>(scene: &Scene, world: Matrix, trail: &mut Trail) -> NormalMatrix<N> {
    let unit = trail.bounds.transform;
    let (chain, reference) =
        (Chain::<N>::new(&[world, scene.view], unit), Chain::<f32>::new(&[world, scene.view], unit));
    let upper = |matrix: [[N; 4]; 4]| from_fn(|row| from_fn(|column| matrix[row][column]));
    if scene.second_world.is_some() && !is_rigid(&reference.product) && trail.has(Quirk::PlainBlend) {
        return upper(chain.product);
    }
    let (cofactors, determinant) = chain.cofactors();
    if reference.cofactors().1 != 0.0 {
        let inverse = determinant.recip();
        return cofactors.map(|row| row.map(|cofactor| cofactor * inverse));
    }

    trail.meet(Rule::Singular);
    if !has_exact_determinant(&reference.product) {
        trail.give_up("world * view", "has an inverse or none, depending on the rounding");
    }
    if trail.is_on_cpu && trail.has(Quirk::DarkSingular) {
        [[determinant.like(0.0); 3]; 3]
    } else if trail.has(Quirk::PlainSingular) {
        upper(chain.product)
    } else if trail.has(Quirk::TransposedSingular) {
        from_fn(|row| from_fn(|column| chain.product[column][row]))
    } else if trail.has(Quirk::UnmovedSingular) {
        upper(Chain::new(&[IDENTITY], unit).product)
    } else {
        cofactors
    }
}

/// Whether every order of evaluation gives the same determinant: a row is zero, or no product needs rounding.
fn has_exact_determinant(matrix: &Matrix) -> bool {
    let is_short = |entry: &f32| entry.abs() <= 4.0 && (entry * 4.0).fract() == 0.0;
    matrix.contains(&[0.0; 4]) || matrix.as_flattened().iter().all(is_short)
}

/// Whether the matrix only turns, mirrors and shifts, but for its rounding to binary32.
pub fn is_rigid(matrix: &Matrix) -> bool {
    let axis = |row: usize| [matrix[row][0], matrix[row][1], matrix[row][2]];
    (0..3).all(|a| (0..3).all(|b| (dot(axis(a), axis(b)) - f32::from(a == b)).abs() < 2e-6))
}

/// The vertex's normal in eye space, or `None` if it is to be normalised and has no direction.
pub fn in_eye_space<N: Number>(
    scene: &Scene,
    vertex: &Vertex,
    matrices: &[NormalMatrix<N>],
    trail: &mut Trail,
) -> Option<Vector<N>> {
    let bounds = trail.bounds;
    let Some(given) = vertex.normal else { return Some([N::new(0.0, bounds.vertex); 3]) };
    if scene.lighting.normalize_normals && given == [0.0; 3] {
        return None;
    }
    let given = given.map(|part| N::new(part, bounds.transform));
    let transform = |matrix: &NormalMatrix<N>| from_fn(|column| dot(given, matrix.map(|row| row[column])));
    let mut normal = blended(vertex, matrices, transform).map(|part| part.on(bounds.vertex));
    if scene.lighting.normalize_normals {
        normal = normalize(normal);
    }
    trail.expect_finite(&normal, "a normal", "overflows in eye space, or has no direction there");
    Some(normal)
}
