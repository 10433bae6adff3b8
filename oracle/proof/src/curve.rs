//! A formula with all inputs fixed but one, and what the oracle says of it.

use fogcheck_oracle::reference::{self, batch::Level};
use fogcheck_oracle::{Attenuation, Fog, Spot};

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
