//! Single formulas on the wire: a name and a fixed list of 32-bit words, which `scanf` can read.

use fogcheck_oracle::{Attenuation, Blend, Fog, FogMode, FogStage, Formula, Spot};

use crate::Request;

/// The names that [`Device::formulas`](crate::Device::formulas) may hold.
pub const FORMULA_NAMES: [&str; 4] = ["fog", "attenuation", "spot", "blend"];

/// The formula's name, as a device lists it.
pub fn formula_name(formula: &Formula) -> &'static str {
    match formula {
        Formula::Fog(_) => "fog",
        Formula::Attenuation(_) => "attenuation",
        Formula::Spot(_) => "spot",
        Formula::Blend(_) => "blend",
    }
}

impl Request<'_> {
    /// The request for the value of `formula` at each input.
    pub fn evaluate(formula: &Formula, inputs: &[f32]) -> Self {
        let bits = |floats: &[f32]| floats.iter().map(|float| float.to_bits()).collect::<Vec<_>>();
        let parameters = match *formula {
            Formula::Fog(Fog { mode, stage, start, end, density }) => {
                [vec![mode_code(mode), stage_code(stage)], bits(&[start, end, density])].concat()
            }
            Formula::Attenuation(Attenuation { range, att0, att1, att2 }) => bits(&[range, att0, att1, att2]),
            Formula::Spot(Spot { theta, phi, falloff }) => bits(&[theta, phi, falloff]),
            Formula::Blend(Blend { color, fog_color }) => bits(&[color, fog_color]),
        };
        Self::Evaluate { formula: formula_name(formula).into(), parameters, inputs: bits(inputs) }
    }
}

/// The formula that a [`Request::Evaluate`] describes, if it describes one.
pub fn parse_formula(name: &str, parameters: &[u32]) -> Option<Formula> {
    let floats: Vec<_> = parameters.iter().map(|&bits| f32::from_bits(bits)).collect();
    Some(match (name, &floats[..]) {
        ("fog", &[_, _, start, end, density]) => {
            let mode = FogMode::ALL.into_iter().find(|&mode| mode_code(mode) == parameters[0])?;
            let stage = FogStage::ALL.into_iter().find(|&stage| stage_code(stage) == parameters[1])?;
            Formula::Fog(Fog { mode, stage, start, end, density })
        }
        ("attenuation", &[range, att0, att1, att2]) => Formula::Attenuation(Attenuation { range, att0, att1, att2 }),
        ("spot", &[theta, phi, falloff]) => Formula::Spot(Spot { theta, phi, falloff }),
        ("blend", &[color, fog_color]) => Formula::Blend(Blend { color, fog_color }),
        _ => return None,
    })
}

/// The mode's `D3DFOGMODE`.
fn mode_code(mode: FogMode) -> u32 {
    match mode {
        FogMode::Exp => 1,
        FogMode::Exp2 => 2,
        FogMode::Linear => 3,
    }
}

fn stage_code(stage: FogStage) -> u32 {
    match stage {
        FogStage::Table => 0,
        FogStage::Vertex => 1,
    }
}
