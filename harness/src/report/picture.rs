//! The pictures and the plot that a page shows of a failing case.

use fogcheck_cases::Curve;
use fogcheck_oracle::{Expectation, Pixel, Profile, Scene, Setting, TargetFormat, Verdict};
use fogcheck_reports::{Plot, SceneNote};
use fogcheck_runner::{CaseResult, Evidence, Observation, Patch};

use super::inputs::CHANNELS;

/// The most samples in a scene's plot.
const PLOT_POINTS: usize = 64;

pub fn of(result: &CaseResult, setting: Setting) -> Option<SceneNote> {
    let (part, gravest) = &result.parts[0];
    match gravest.evidence.as_ref()? {
        Evidence::Pixels { worst, patch, .. } => Some(of_patch(&part.work().scenes(), patch, worst, setting)),
        Evidence::Values { worst_curve: (curve, values), .. } => Some(of_curve(curve, values, setting.profile)),
        Evidence::Unusual(..) => None,
    }
}

/// A patch of one sample would make no plot, so then the `worst` sample of each scene is plotted.
fn of_patch(scenes: &[Scene], patch: &Patch, worst: &[Observation], setting: Setting) -> SceneNote {
    let scene = &scenes[patch.worst.scene];
    let expectation = Expectation::new(scene, setting);
    let judge =
        |(at, &pixel): ([u32; 2], &Pixel)| (Observation { at, pixel, ..patch.worst }, expectation.judge(at, pixel));
    let samples: Vec<_> = patch.area.pixels().zip(&patch.pixels).map(judge).collect();
    let channel = expectation.judge(patch.worst.at, patch.worst.pixel).channel;
    let plot = if samples.len() > 1 {
        let some: Vec<_> = samples.iter().copied().step_by(samples.len() / PLOT_POINTS + 1).collect();
        factor_plot(scene, &expectation, &some, channel).unwrap_or_else(|| channel_plot(scenes, &some, channel))
    } else {
        let judge = |&it: &Observation| (it, Expectation::new(&scenes[it.scene], setting).judge(it.at, it.pixel));
        channel_plot(scenes, &Vec::from_iter(worst.iter().take(PLOT_POINTS).map(judge)), channel)
    };
    let rgb = |pixel| {
        let [red, green, blue, _] = TargetFormat::A8R8G8B8.encode(scene.state.target.decode(pixel));
        red << 16 | green << 8 | blue
    };
    SceneNote {
        width: patch.area.width,
        height: patch.area.height,
        expected: samples.iter().map(|(_, verdict)| rgb(verdict.sample.reference)).collect(),
        actual: patch.pixels.iter().copied().map(rgb).collect(),
        excess: samples.iter().map(|(_, verdict)| verdict.excess.min(1.0)).collect(),
        plot,
    }
}

/// The curve as a strip of greys.
fn of_curve(Curve { formula, inputs }: &Curve, values: &[f32], profile: Profile) -> SceneNote {
    let grey = |value: f32| (value.clamp(0.0, 1.0) * 255.0).round() as u32 * 0x01_0101;
    let points =
        inputs.iter().zip(values).map(|(&input, &value)| (input, formula.accepted(input, profile).hull(), value));
    SceneNote {
        width: inputs.len() as u32,
        height: 1,
        expected: inputs.iter().map(|&input| grey(formula.reference(input))).collect(),
        actual: values.iter().copied().map(grey).collect(),
        excess: points.clone().map(|(_, range, value)| range.excess(value).min(1.0)).collect(),
        plot: plot("input", "value", points.map(|(x, range, value)| [x, range.low, range.high, value]).collect()),
    }
}

fn plot(x_label: &str, y_label: &str, mut points: Vec<[f32; 4]>) -> Plot {
    points.retain(|point| point.iter().all(|value| value.is_finite()));
    points.sort_by(|a, b| a[0].total_cmp(&b[0]));
    Plot { x_label: x_label.into(), y_label: y_label.into(), points }
}

type Judged = (Observation, Verdict);

/// The factor that each pixel implies, against the distance; `None` if the pixels imply none.
fn factor_plot(scene: &Scene, expectation: &Expectation, samples: &[Judged], channel: usize) -> Option<Plot> {
    if channel == 3 || scene.state.blend.alpha_blend.is_some() {
        return None;
    }
    let fog_color = scene.state.fog.color.rgba().map(|byte| f32::from(byte) / 255.0);
    let point = |(seen, verdict): &Judged| {
        let steps = expectation.steps(seen.at);
        let contrast = |i: usize| steps.unfogged[i].reference - fog_color[i];
        let i = (0..3).max_by(|&a, &b| contrast(a).abs().total_cmp(&contrast(b).abs()))?;
        let accepted = verdict.sample.accepted[i];
        let values = [accepted.low, accepted.high, scene.state.target.decode(seen.pixel)[i]];
        let [one_end, other_end, actual] = values.map(|value| (value - fog_color[i]) / contrast(i));
        Some([steps.distance?.reference, one_end.min(other_end), one_end.max(other_end), actual])
    };
    Some(plot("distance", "fog factor", samples.iter().map(point).collect::<Option<_>>()?))
}

/// One channel against its reference.
fn channel_plot(scenes: &[Scene], samples: &[Judged], channel: usize) -> Plot {
    let point = |&(seen, Verdict { sample, .. }): &Judged| {
        let value = |pixel| scenes[seen.scene].state.target.decode(pixel)[channel];
        [value(sample.reference), sample.accepted[channel].low, sample.accepted[channel].high, value(seen.pixel)]
    };
    plot(&format!("reference {}", CHANNELS[channel]), CHANNELS[channel], samples.iter().map(point).collect())
}
