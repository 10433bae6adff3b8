//! Single formulas on the wire: a name and a fixed list of 32-bit words, which `scanf` can read.

use fogcheck_oracle::{Attenuation, Blend, Fog, FogMode, FogStage, Formula, FormulaKind, Spot};

use crate::Request;

impl Request<'_> {
    /// The request for the value of `formula` at each input.
    pub fn evaluate(formula: &Formula, inputs: &[f32]) -> Self {
        let bits = |floats: &[f32]| floats.iter().map(|float| float.to_bits()).collect::<Vec<_>>();
        let parameters = match *formula {
            Formula::Fog(Fog { mode, stage, start, end, density }) => {
                [vec![mode.code(), stage_code(stage)], bits(&[start, end, density])].concat()
            }
            Formula::Attenuation(Attenuation { range, att0, att1, att2 }) => bits(&[range, att0, att1, att2]),
            Formula::Spot(Spot { theta, phi, falloff }) => bits(&[theta, phi, falloff]),
            Formula::Blend(Blend { color, fog_color }) => bits(&[color, fog_color]),
        };
        Self::Evaluate { formula: formula.kind().name().into(), parameters, inputs: bits(inputs) }
    }
}

/// The formula that a [`Request::Evaluate`] describes, if it describes one.
pub fn parse_formula(name: &str, parameters: &[u32]) -> Option<Formula> {
    let floats: Vec<_> = parameters.iter().map(|&bits| f32::from_bits(bits)).collect();
    Some(match (FormulaKind::named(name)?, &floats[..]) {
        (FormulaKind::Fog, &[_, _, start, end, density]) => {
            let mode = FogMode::from_code(parameters[0])?;
            let stage = FogStage::ALL.into_iter().find(|&stage| stage_code(stage) == parameters[1])?;
            Formula::Fog(Fog { mode, stage, start, end, density })
        }
        (FormulaKind::Attenuation, &[range, att0, att1, att2]) => {
            Formula::Attenuation(Attenuation { range, att0, att1, att2 })
        }
        (FormulaKind::Spot, &[theta, phi, falloff]) => Formula::Spot(Spot { theta, phi, falloff }),
        (FormulaKind::Blend, &[color, fog_color]) => Formula::Blend(Blend { color, fog_color }),
        _ => return None,
    })
}

fn stage_code(stage: FogStage) -> u32 {
    match stage {
        FogStage::Table => 0,
        FogStage::Vertex => 1,
    }
}
