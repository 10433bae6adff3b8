//! Judges the values of single formulas.

use fogcheck_cases::{Case, Curve};
use fogcheck_oracle::{Outcome, Profile, Range, Setting};
use fogcheck_reports::{FailedSample, Kind, Plot, SceneNote, Status};

use super::{Checked, FAILURES_KEPT};
use crate::diagnosis::{self, Reading};
use crate::formula_table;

pub fn judge(case: &Case, curves: &[Curve], values: &[Vec<u32>], setting: Setting) -> Checked {
    let mut checked = Checked::new(case, Status::Skip, String::new());
    let (mut wrong, mut right) = (Vec::new(), Vec::new());
    for (index, (Curve { formula, inputs }, values)) in curves.iter().zip(values).enumerate() {
        let mut references = vec![0.0; inputs.len()];
        formula.references(inputs, &mut references);
        for (position, ((&input, &bits), reference)) in inputs.iter().zip(values).zip(references).enumerate() {
            let reading = Reading { formula: *formula, input, value: f32::from_bits(bits) };
            let (accepted, error) =
                (formula.accepted(input, setting.profile), Range::exactly(reference).excess(reading.value));
            if accepted.is_undecided() {
                checked.count(Outcome::Undecided, error);
                checked.undecided_cause.get_or_insert_with(|| formula.why_undecided(input).to_string());
            } else if accepted.contains(reading.value) {
                checked.count(Outcome::Pass, error);
                checked.leans_on = formula.leans_on(input).map_or(checked.leans_on, |rule| checked.leans_on.with(rule));
                right.push(reading);
            } else {
                checked.count(Outcome::Fail, error);
                wrong.push((error, index, position, reading));
            }
        }
    }
    if wrong.is_empty() {
        return checked;
    }

    wrong.sort_by(|a, b| b.0.total_cmp(&a.0));
    let sample = |&(_, scene, position, reading): &(f32, usize, usize, Reading)| {
        let Reading { formula, input, value } = reading;
        let Range { low, high } = formula.accepted(input, setting.profile).hull();
        FailedSample {
            case: case.name.clone(),
            scene,
            x: position as u32,
            y: 0,
            channel: "value".into(),
            inputs: inputs(&reading),
            reference: formula.reference(input),
            low,
            high,
            actual: Some(value),
            kind: kind(&reading),
        }
    };
    checked.failures = wrong.iter().take(FAILURES_KEPT).map(sample).collect();
    checked.picture = Some(picture(&curves[wrong[0].1], &values[wrong[0].1], setting.profile));
    let wrong: Vec<_> = wrong.into_iter().map(|(.., reading)| reading).collect();
    checked.row.kind = wrong.iter().map(kind).max();
    checked.blame(diagnosis::of_values(setting, &wrong, &right));
    checked
}

fn kind(&Reading { formula, input, value }: &Reading) -> Kind {
    let is_accepted = Profile::ALL.into_iter().any(|profile| formula.accepted(input, profile).contains(value));
    if is_accepted { Kind::Precision } else { Kind::Rule }
}

/// `eval`'s columns with their values.
fn inputs(reading: &Reading) -> String {
    let mut cells = String::new();
    formula_table::push_inputs(&mut cells, &reading.formula, reading.input);
    let pairs = reading.formula.kind().columns().iter().zip(cells.split(','));
    pairs.map(|(column, cell)| format!("{column}={cell}")).collect::<Vec<_>>().join(" ")
}

/// The curve as a strip of greys, and as a plot.
fn picture(Curve { formula, inputs }: &Curve, values: &[u32], profile: Profile) -> SceneNote {
    let grey = |value: f32| (value.clamp(0.0, 1.0) * 255.0).round() as u32 * 0x01_0101;
    let point = |(&input, &bits): (&f32, &u32)| (input, formula.accepted(input, profile).hull(), f32::from_bits(bits));
    let points: Vec<_> = inputs.iter().zip(values).map(point).collect();
    let plotted = points.iter().map(|&(input, range, value)| [input, range.low, range.high, value]);
    SceneNote {
        width: inputs.len() as u32,
        height: 1,
        expected: inputs.iter().map(|&input| grey(formula.reference(input))).collect(),
        actual: points.iter().map(|&(.., value)| grey(value)).collect(),
        excess: points.iter().map(|&(_, range, value)| range.excess(value).min(1.0)).collect(),
        plot: Plot {
            x_label: "input".into(),
            y_label: "value".into(),
            points: plotted.filter(|point| point.iter().all(|value| value.is_finite())).collect(),
        },
    }
}
