//! The states and values that lead to a sample, as `name=value` words.

use fogcheck_files::formula_table::input_cells;
use fogcheck_oracle::scene::LightType;
use fogcheck_oracle::{Expectation, FogMode, Formula, Scene};

pub const CHANNELS: [&str; 4] = ["red", "green", "blue", "alpha"];

pub fn scene_inputs(scene: &Scene, expectation: &Expectation, at: [u32; 2], channel: usize) -> String {
    let (steps, fog) = (expectation.steps(at), &scene.state.fog);
    let mut words = vec![format!("source={}", steps.source.rule().id.trim_start_matches("source."))];
    words.extend(steps.source.mode().map(|mode| format!("mode={}", mode.name())));
    let mut values = match steps.source.mode() {
        Some(FogMode::Linear) => vec![("start", fog.start), ("end", fog.end)],
        Some(FogMode::Exp | FogMode::Exp2) => vec![("density", fog.density)],
        None => Vec::new(),
    };
    values.extend(steps.distance.map(|step| ("distance", step.reference)));
    values.extend(steps.factor.map(|step| ("factor", step.reference)));
    values.push(("color", steps.unfogged[channel].reference));
    values.extend(steps.factor.map(|_| ("fog_color", f32::from(fog.color.rgba()[channel]) / 255.0)));
    match &scene.state.lighting.lights[..] {
        _ if !scene.is_lit() => {}
        [light] if light.kind != LightType::Directional => {
            values.extend([("range", light.range), ("att0", light.att0), ("att1", light.att1), ("att2", light.att2)]);
            if light.kind == LightType::Spot {
                values.extend([("theta", light.theta), ("phi", light.phi), ("falloff", light.falloff)]);
            }
        }
        lights => values.push(("lights", lights.len() as f32)),
    }
    words.extend(values.iter().map(|(name, value)| format!("{name}={value}")));
    words.join(" ")
}

/// The names are `eval`'s columns.
pub fn formula_inputs(formula: &Formula, input: f32) -> String {
    let pairs = formula.kind().columns().iter().zip(input_cells(formula, input));
    pairs.map(|(column, cell)| format!("{column}={cell}")).collect::<Vec<_>>().join(" ")
}
