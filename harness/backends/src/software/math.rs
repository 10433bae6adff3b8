//! Vectors and matrices in binary32.

use std::array::from_fn;

use fogcheck_oracle::scene::{Argb, Matrix};

pub type Vec3 = [f32; 3];
pub type Vec4 = [f32; 4];

pub fn xyz([x, y, z, _]: Vec4) -> Vec3 {
    [x, y, z]
}

pub fn with_w([x, y, z]: Vec3, w: f32) -> Vec4 {
    [x, y, z, w]
}

pub fn dot(a: Vec3, b: Vec3) -> f32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

pub fn normalized(vector: Vec3) -> Vec3 {
    let scale = 1.0 / dot(vector, vector).sqrt();
    vector.map(|part| part * scale)
}

pub fn mix<const N: usize>(from: [f32; N], to: [f32; N], share: f32) -> [f32; N] {
    from_fn(|i| from[i] * (1.0 - share) + to[i] * share)
}

/// Clamps to 0..1, and turns NaN into 0 as a GPU does.
pub fn saturate(value: f32) -> f32 {
    if value > 0.0 { value.min(1.0) } else { 0.0 }
}

pub fn to_byte(value: f32) -> f32 {
    (saturate(value) * 255.0).round() / 255.0
}

pub fn floats(color: Argb) -> Vec4 {
    color.rgba().map(|byte| f32::from(byte) * (1.0 / 255.0))
}

pub fn times(vector: Vec4, matrix: &Matrix) -> Vec4 {
    from_fn(|column| (0..4).map(|row| vector[row] * matrix[row][column]).sum())
}

pub fn product(first: &Matrix, second: &Matrix) -> Matrix {
    first.map(|row| times(row, second))
}

/// By Gauss-Jordan elimination, in binary64 as a driver's CPU side would. `None` if there is no inverse.
pub fn inverse_transpose(matrix: &Matrix) -> Option<Matrix> {
    let mut rows: [[f64; 8]; 4] = from_fn(|row| {
        from_fn(|column| if column < 4 { matrix[row][column].into() } else { (column - 4 == row).into() })
    });
    for column in 0..4 {
        let largest = (column..4).max_by(|&a, &b| rows[a][column].abs().total_cmp(&rows[b][column].abs()));
        rows.swap(column, largest.unwrap_or(column));
        if rows[column][column] == 0.0 {
            return None;
        }
        let pivot = rows[column].map(|value| value / rows[column][column]);
        rows = rows.map(|row| from_fn(|i| row[i] - row[column] * pivot[i]));
        rows[column] = pivot;
    }
    Some(from_fn(|row| from_fn(|column| rows[column][4 + row] as f32)))
}
