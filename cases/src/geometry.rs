//! Enough vector algebra to put a vertex or a light where a case wants it in eye space.

use std::array::from_fn;

use fogcheck_oracle::scene::{IDENTITY, Matrix};

use crate::dice::Dice;

pub type Point = [f32; 3];

pub fn dot(a: Point, b: Point) -> f32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

pub fn scaled(point: Point, factor: f32) -> Point {
    point.map(|part| part * factor)
}

/// `from + times * step`.
pub fn along(from: Point, step: Point, times: f32) -> Point {
    from_fn(|i| from[i] + times * step[i])
}

pub fn length(point: Point) -> f32 {
    dot(point, point).sqrt()
}

pub fn unit(point: Point) -> Point {
    scaled(point, 1.0 / length(point))
}

/// A unit vector whose cosine with the unit vector `axis` is `cosine`.
pub fn tilted(axis: Point, cosine: f32, dice: &mut Dice) -> Point {
    let other = [dice.sign() * dice.between(0.2, 1.0), dice.sign() * dice.between(0.2, 1.0), 0.0];
    let across = unit(along(other, axis, -dot(other, axis)));
    along(scaled(axis, cosine), across, (1.0 - cosine * cosine).max(0.0).sqrt())
}

/// cos(angle / 2) for an angle up to pi, by its series: the platform's cosine differs between machines.
pub fn half_cosine(angle: f32) -> f32 {
    let square = f64::from(angle) * f64::from(angle) / 4.0;
    (1..10).rev().fold(1.0, |rest, n| 1.0 - rest * square / f64::from(2 * n * (2 * n - 1))) as f32
}

/// A point times a matrix.
pub fn transformed(point: Point, matrix: &Matrix) -> [f32; 4] {
    from_fn(|column| dot(point, from_fn(|row| matrix[row][column])) + matrix[3][column])
}

pub fn product(first: &Matrix, second: &Matrix) -> Matrix {
    first.map(|row| from_fn(|column| (0..4).map(|i| row[i] * second[i][column]).sum()))
}

fn cross(a: Point, b: Point) -> Point {
    from_fn(|i| a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3])
}

/// The point that an affine matrix takes to `point`, by Cramer's rule.
pub fn solved(matrix: &Matrix, point: Point) -> Point {
    let [a, b, c, shift] = matrix.map(|[x, y, z, _]| [x, y, z]);
    [cross(b, c), cross(c, a), cross(a, b)].map(|normal| dot(along(point, shift, -1.0), normal) / dot(a, cross(b, c)))
}

/// A rotation, then a stretch along the axes, then a shift.
#[derive(Clone, Copy)]
pub struct Pose {
    pub rotation: [Point; 3],
    pub stretch: Point,
    pub shift: Point,
}

impl Pose {
    pub const STILL: Self =
        Self { rotation: [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]], stretch: [1.0; 3], shift: [0.0; 3] };

    /// Any rotation, and a shift of up to `reach` along each axis.
    pub fn rigid(dice: &mut Dice, reach: f32) -> Self {
        let first = tilted([0.0, 0.0, 1.0], dice.between(-0.9, 0.9), dice);
        let level = unit(cross(first, [0.0, 0.0, 1.0]));
        let second = unit(along(level, cross(first, level), dice.between(-2.0, 2.0)));
        let shift = [(); 3].map(|()| dice.between(-reach, reach));
        Self { rotation: [first, second, cross(first, second)], stretch: [1.0; 3], shift }
    }

    /// A turn of 20 to 45 degrees about one of the axes, and a shift of up to `reach` along each.
    pub fn turned(dice: &mut Dice, reach: f32) -> Self {
        let (cosine, axis, mut pose) = (dice.between(0.7, 0.94), dice.pick(&[0, 1, 2]), Self::STILL);
        let (sine, i, j) = (dice.sign() * (1.0 - cosine * cosine).sqrt(), (axis + 1) % 3, (axis + 2) % 3);
        (pose.rotation[i][i], pose.rotation[i][j], pose.rotation[j][i], pose.rotation[j][j]) =
            (cosine, sine, -sine, cosine);
        Self { shift: [(); 3].map(|()| dice.between(-reach, reach)), ..pose }
    }

    pub fn matrix(&self) -> Matrix {
        let mut matrix = IDENTITY;
        for (row, axis) in matrix.iter_mut().zip(self.rotation) {
            row[..3].copy_from_slice(&from_fn::<_, 3, _>(|i| axis[i] * self.stretch[i]));
        }
        matrix[3][..3].copy_from_slice(&self.shift);
        matrix
    }

    /// The point that the pose takes to `point`.
    pub fn point_before(&self, point: Point) -> Point {
        self.direction_before(from_fn(|i| (point[i] - self.shift[i]) / self.stretch[i]))
    }

    /// The normal that the pose takes to `normal`.
    pub fn normal_before(&self, normal: Point) -> Point {
        self.direction_before(from_fn(|i| normal[i] * self.stretch[i]))
    }

    /// The direction that the rotation takes to `direction`.
    pub fn direction_before(&self, direction: Point) -> Point {
        self.rotation.map(|axis| dot(axis, direction))
    }
}
