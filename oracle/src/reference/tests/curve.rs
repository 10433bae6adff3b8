//! A formula with all inputs fixed but one, and the pinned cases. The unit tests and the MPFR proof share this file.

use super::oracle::reference::{self, batch::Level};
use super::oracle::{Attenuation, Fog, FogMode, FogStage, Spot};

/// A formula as a function of one input, x: the distance, rho, the fog factor, the first coordinate or the base.
#[derive(Clone, Copy, Debug)]
pub enum Curve {
    Fog(Fog),
    Attenuation(Attenuation),
    Spot(Spot),
    Blend { color: f32, fog_color: f32 },
    Range { y: f32, z: f32 },
    Power { exponent: f32 },
}

impl Curve {
    pub fn single(&self, x: f32) -> f32 {
        match *self {
            Self::Fog(fog) => reference::fog_factor(&fog, x),
            Self::Attenuation(light) => reference::attenuation(&light, x),
            Self::Spot(spot) => reference::spot_factor(&spot, x),
            Self::Blend { color, fog_color } => reference::blend(x, color, fog_color),
            Self::Range { y, z } => reference::range_distance([x, y, z]),
            Self::Power { exponent } => reference::power(x, exponent),
        }
    }

    /// The batch function's results, if the formula has one.
    pub fn batch(&self, level: Level, xs: &[f32]) -> Option<Vec<f32>> {
        let mut out = vec![0.0; xs.len()];
        match *self {
            Self::Fog(fog) => level.fog_factors(&fog, xs, &mut out),
            Self::Attenuation(light) => level.attenuations(&light, xs, &mut out),
            Self::Spot(spot) => level.spot_factors(&spot, xs, &mut out),
            Self::Blend { color, fog_color } => level.blends(xs, &vec![color; xs.len()], fog_color, &mut out),
            Self::Range { y, z } => level.range_distances(&xs.iter().map(|&x| [x, y, z]).collect::<Vec<_>>(), &mut out),
            Self::Power { .. } => return None,
        }
        Some(out)
    }
}

/// Each line of `pinned.txt`: a curve, its x, and the result.
pub fn pinned() -> Vec<(Curve, f32, f32)> {
    let case = |line: &str| {
        let (name, numbers) = line.split_once(' ').expect(line);
        let numbers: Vec<f32> =
            numbers.split(' ').filter(|&word| word != "=").map(|n| n.parse().expect(line)).collect();
        let [x, ref parameters @ .., result] = numbers[..] else { panic!("too few numbers: {line}") };
        let linear = Fog::new(FogMode::Linear);
        let curve = match (name, parameters) {
            ("linear", &[start, end]) => Curve::Fog(Fog { start, end, ..linear }),
            ("vertex-linear", &[start, end]) => Curve::Fog(Fog { stage: FogStage::Vertex, start, end, ..linear }),
            ("exp", &[density]) => Curve::Fog(Fog { density, ..Fog::new(FogMode::Exp) }),
            ("exp2", &[density]) => Curve::Fog(Fog { density, ..Fog::new(FogMode::Exp2) }),
            ("attenuation", &[range, att0, att1, att2]) => Curve::Attenuation(Attenuation { range, att0, att1, att2 }),
            ("spot", &[theta, phi, falloff]) => Curve::Spot(Spot { theta, phi, falloff }),
            ("blend", &[color, fog_color]) => Curve::Blend { color, fog_color },
            ("range", &[y, z]) => Curve::Range { y, z },
            ("power", &[exponent]) => Curve::Power { exponent },
            _ => panic!("no such formula: {line}"),
        };
        (curve, x, result)
    };
    include_str!("pinned.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#')).map(case).collect()
}
