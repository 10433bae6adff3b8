//! The arithmetic instructions, as a compiler for a GPU of today expands them.

use std::array::from_fn;

use fogcheck_oracle::shader::{Comparison, Instruction, Opcode, Version};

use crate::software::math::Vec4;

pub fn compute(instruction: &Instruction, version: Version, a: Vec4, b: Vec4, c: Vec4) -> Vec4 {
    if let Some(comparison) = instruction.comparison {
        return from_fn(|i| compare(comparison, a[i], b[i]).into());
    }
    let x = a[0];
    match instruction.opcode {
        Opcode::Abs => a.map(f32::abs),
        Opcode::Add => from_fn(|i| a[i] + b[i]),
        Opcode::Cmp => from_fn(|i| if a[i] >= 0.0 { b[i] } else { c[i] }),
        Opcode::Cnd => from_fn(|i| if a[i] > 0.5 { b[i] } else { c[i] }),
        Opcode::Crs => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0], 0.0],
        Opcode::Dp2add => [dot(a, b, 2) + c[0]; 4],
        Opcode::Dp3 => [dot(a, b, 3); 4],
        Opcode::Dp4 => [dot(a, b, 4); 4],
        Opcode::Dst => [1.0, a[1] * b[1], a[2], b[3]],
        Opcode::Expp if version == Version::Vs11 => [x.floor().exp2(), x - x.floor(), x.exp2(), 1.0],
        Opcode::Exp | Opcode::Expp => [x.exp2(); 4],
        Opcode::Frc => a.map(|value| value - value.floor()),
        Opcode::Lit => {
            let highlight = if x > 0.0 && a[1] > 0.0 { power(a[1], a[3].clamp(-128.0, 128.0)) } else { 0.0 };
            [1.0, x.max(0.0), highlight, 1.0]
        }
        Opcode::Log | Opcode::Logp => [x.abs().log2(); 4],
        Opcode::Lrp => from_fn(|i| a[i] * (b[i] - c[i]) + c[i]),
        Opcode::Mad => from_fn(|i| a[i].mul_add(b[i], c[i])),
        Opcode::Max => from_fn(|i| a[i].max(b[i])),
        Opcode::Min => from_fn(|i| a[i].min(b[i])),
        Opcode::Mova => a.map(f32::round_ties_even),
        Opcode::Mul => from_fn(|i| a[i] * b[i]),
        Opcode::Nrm => {
            let scale = 1.0 / dot(a, a, 3).sqrt();
            a.map(|value| value * scale)
        }
        Opcode::Pow => [power(x.abs(), b[0]); 4],
        Opcode::Rcp => [1.0 / x; 4],
        Opcode::Rsq => [1.0 / x.abs().sqrt(); 4],
        Opcode::Sge => from_fn(|i| (a[i] >= b[i]).into()),
        Opcode::Sgn => a.map(|value| f32::from(value > 0.0) - f32::from(value < 0.0)),
        Opcode::Sincos => [x.cos(), x.sin(), 0.0, 0.0],
        Opcode::Slt => from_fn(|i| (a[i] < b[i]).into()),
        Opcode::Sub => from_fn(|i| a[i] - b[i]),
        _ => a,
    }
}

/// A chain of fused multiplications and additions, from the last component to the first.
pub fn dot(a: Vec4, b: Vec4, length: usize) -> f32 {
    (0..length).rev().fold(0.0, |sum, i| a[i].mul_add(b[i], sum))
}

pub fn compare(comparison: Comparison, a: f32, b: f32) -> bool {
    match comparison {
        Comparison::Greater => a > b,
        Comparison::Equal => a == b,
        Comparison::GreaterEqual => a >= b,
        Comparison::Less => a < b,
        Comparison::NotEqual => a != b,
        Comparison::LessEqual => a <= b,
    }
}

fn power(base: f32, exponent: f32) -> f32 {
    (exponent * base.log2()).exp2()
}
