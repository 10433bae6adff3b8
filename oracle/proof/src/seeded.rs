//! Seeded inputs: mostly what applications pass, some of them wild, and one curve in six wild throughout.

use std::f32::consts::PI;

use fogcheck_oracle::{Attenuation, Fog, FogMode, FogStage, Spot};

use crate::curve::Curve;
use crate::draw::{Draw, Formula};

/// Inputs for each curve: a few SIMD vectors and a remainder.
pub const INPUTS: usize = 83;

pub fn inputs(formula: Formula, draw: &mut Draw) -> (Curve, Vec<f32>) {
    let all_wild = draw.one_in(6);
    let spoil = |draw: &mut Draw, usual| if all_wild { draw.wild() } else { draw.mostly(usual) };
    let (usual, low, high) = usual_parameters(formula, draw);
    let [a, b, c, d] = usual.map(|usual| spoil(draw, usual));
    let stage = draw.pick(&FogStage::ALL);
    let curve = match formula {
        Formula::Linear => Curve::Fog(Fog { stage, start: a, end: b, ..Fog::new(FogMode::Linear) }),
        Formula::Exp => Curve::Fog(Fog { stage, density: a, ..Fog::new(FogMode::Exp) }),
        Formula::Exp2 => Curve::Fog(Fog { stage, density: a, ..Fog::new(FogMode::Exp2) }),
        Formula::Attenuation => Curve::Attenuation(Attenuation { range: a, att0: b, att1: c, att2: d }),
        Formula::Spot => Curve::Spot(Spot { theta: a, phi: b, falloff: c }),
        Formula::Blend => Curve::Blend { color: a, fog_color: b },
        Formula::Range => Curve::Range { y: a, z: b },
        Formula::Power => Curve::Power { exponent: a },
    };
    let xs = (0..INPUTS).map(|_| {
        let usual = match draw.0.u32(..32) {
            0 => draw.near(low),
            1 => draw.near(high),
            2..6 => low + (high - low) * draw.scaled(-24..1),
            _ => draw.uniform(low, high),
        };
        spoil(draw, usual)
    });
    (curve, xs.collect())
}

/// A curve's parameters, and the ends of the span of x where it does something.
fn usual_parameters(formula: Formula, draw: &mut Draw) -> ([f32; 4], f32, f32) {
    match formula {
        Formula::Linear => {
            let start = if draw.one_in(4) { 0.0 } else { draw.uniform(-1.0, 4.0) * draw.scaled(-8..10) };
            let end = if draw.one_in(16) { draw.near(start) } else { draw.short(-4..14) };
            ([start, end, 0.0, 0.0], start, end)
        }
        Formula::Exp | Formula::Exp2 => {
            let density = draw.short(-14..3);
            let deepest = draw.pick(&[1.0, 5.0, 11.0, if formula == Formula::Exp { 105.0 } else { 2.0 }]);
            ([density, 0.0, 0.0, 0.0], 0.0, deepest / density)
        }
        Formula::Attenuation => {
            let range = draw.scaled(-2..12);
            let [att0, att1, att2] = [(); 3].map(|()| draw.pick(&[0.0, 0.0, -1.0, 1.0, 1.0, 1.0]) * draw.short(-14..2));
            ([range, att0, att1, att2], 0.0, range)
        }
        Formula::Spot => {
            let phi = if draw.one_in(4) { draw.scaled(-9..0) } else { draw.uniform(0.0, PI) };
            let theta = match draw.0.u32(..16) {
                0 => draw.near(phi),
                1 | 2 => 0.0,
                _ => draw.uniform(0.0, phi),
            };
            let falloffs =
                [1.0, 1.0, 0.0, -draw.short(-3..3), draw.short(-3..8), draw.scaled(-3..4), draw.scaled(-3..4)];
            let [inner, outer] = [theta, phi].map(|angle| (f64::from(angle) / 2.0).cos() as f32);
            ([theta, phi, draw.pick(&falloffs), 0.0], outer, inner)
        }
        Formula::Blend => {
            let colors = [0.0, 1.0, f32::from(draw.0.u8(..)) / 255.0, draw.uniform(0.0, 1.0), draw.short(-8..4)];
            ([draw.pick(&colors), draw.pick(&colors), 0.0, 0.0], 0.0, 1.0)
        }
        Formula::Range => {
            let size = draw.scaled(-4..14);
            ([draw.uniform(-size, size), draw.short(-4..14), 0.0, 0.0], -size, size)
        }
        Formula::Power => ([draw.short(-4..8), 0.0, 0.0, 0.0], 0.0, 1.0),
    }
}
