//! What a report shows of a failing scene: its inputs, its pictures and its plot.

use std::fmt::Write;

use fogcheck_cases::Case;
use fogcheck_oracle::scene::{LightType, Rect};
use fogcheck_oracle::{Expectation, FogMode, Outcome, Pixel, Scene, Source, TargetFormat};
use fogcheck_reports::{FailedSample, Kind, Plot, SceneNote};

use super::scenes::Judged;

pub const CHANNELS: [&str; 4] = ["red", "green", "blue", "alpha"];
/// A picture shows at most this many samples each way, and a plot every few of them.
const PICTURE_SIDE: u32 = 32;
const PLOT_POINTS: usize = 64;

pub fn failed_sample(
    case: &Case,
    scene: &Scene,
    expectation: &Expectation,
    judged: &Judged,
    kind: Kind,
) -> FailedSample {
    let Judged { at: [x, y], verdict, .. } = *judged;
    let value = |pixel| scene.state.target.decode(pixel)[verdict.channel];
    FailedSample {
        case: case.name.clone(),
        scene: judged.scene,
        x,
        y,
        channel: CHANNELS[verdict.channel].into(),
        inputs: inputs(scene, expectation, judged.at, verdict.channel),
        reference: value(verdict.sample.reference),
        low: verdict.sample.accepted[verdict.channel].low,
        high: verdict.sample.accepted[verdict.channel].high,
        actual: (verdict.outcome != Outcome::NotDrawn).then(|| value(judged.pixel)),
        kind,
    }
}

/// Why a sample of the scene at `index` of its case accepts anything.
pub fn undecided(index: usize, expectation: &Expectation, at: [u32; 2]) -> String {
    format!("in scene {index}, {}", expectation.why_undecided(at))
}

/// The states and values that lead to one channel of a pixel, as `name=value` words.
pub fn inputs(scene: &Scene, expectation: &Expectation, at: [u32; 2], channel: usize) -> String {
    let (steps, fog) = (expectation.steps(at), &scene.state.fog);
    let mut words = format!("source={}", steps.source.rule().id.trim_start_matches("source."));
    let mut add = |name: &str, value: &dyn std::fmt::Display| _ = write!(words, " {name}={value}");
    if let Source::Table(mode) | Source::Vertex(mode) = steps.source {
        add("mode", &mode.name());
        match mode {
            FogMode::Linear => {
                [("start", fog.start), ("end", fog.end)].iter().for_each(|(name, value)| add(name, value))
            }
            FogMode::Exp | FogMode::Exp2 => add("density", &fog.density),
        }
    }
    for (name, step) in
        [("distance", steps.distance), ("factor", steps.factor), ("color", Some(steps.unfogged[channel]))]
    {
        step.inspect(|step| add(name, &step.reference));
    }
    if steps.factor.is_some() {
        add("fog_color", &(f32::from(fog.color.rgba()[channel]) / 255.0));
    }
    match &scene.state.lighting.lights[..] {
        _ if !scene.is_lit() => {}
        [light] if light.kind != LightType::Directional => {
            let fading = [("range", light.range), ("att0", light.att0), ("att1", light.att1), ("att2", light.att2)];
            let cone = [("theta", light.theta), ("phi", light.phi), ("falloff", light.falloff)];
            fading
                .iter()
                .chain(cone.iter().filter(|_| light.kind == LightType::Spot))
                .for_each(|(name, value)| add(name, value));
        }
        lights => add("lights", &lights.len()),
    }
    words
}

/// The failing scene with the most samples, or the worst of those.
pub fn picture(drawn: &[(&Scene, &[Pixel])], expectations: &[Expectation], worst: &[Judged]) -> SceneNote {
    let shown = worst.iter().rev().max_by_key(|judged| drawn[judged.scene].1.len()).expect("a scene failed");
    let (scene, pixels) = drawn[shown.scene];
    let area = scene.sample_area();
    let [width, height] = [area.width, area.height].map(|side| side.min(PICTURE_SIDE));
    let near_worst = |at: u32, start: u32, end: u32, side: u32| at.saturating_sub(side / 2).clamp(start, end - side);
    let (x, y) =
        (near_worst(shown.at[0], area.x, area.right(), width), near_worst(shown.at[1], area.y, area.bottom(), height));
    let judge = |at: [u32; 2]| {
        let pixel = pixels[((at[1] - area.y) * area.width + at[0] - area.x) as usize];
        Judged { at, pixel, verdict: expectations[shown.scene].judge(at, pixel), ..*shown }
    };
    let samples: Vec<_> = Rect { x, y, width, height }.pixels().map(judge).collect();
    let rgb = |pixel| {
        let [red, green, blue, _] = TargetFormat::A8R8G8B8.encode(scene.state.target.decode(pixel));
        red << 16 | green << 8 | blue
    };
    let channel = shown.verdict.channel;
    let some_samples: Vec<_> = samples.iter().copied().step_by(samples.len() / PLOT_POINTS + 1).collect();
    let plot =
        (samples.len() > 1).then(|| factor_plot(scene, &expectations[shown.scene], &some_samples, channel)).flatten();
    SceneNote {
        width,
        height,
        expected: samples.iter().map(|judged| rgb(judged.verdict.sample.reference)).collect(),
        actual: samples.iter().map(|judged| rgb(judged.pixel)).collect(),
        excess: samples.iter().map(|judged| judged.verdict.excess.min(1.0)).collect(),
        plot: plot
            .unwrap_or_else(|| channel_plot(drawn, if samples.len() > 1 { &some_samples } else { worst }, channel)),
    }
}

fn plot(x_label: String, y_label: String, mut points: Vec<[f32; 4]>) -> Plot {
    points.retain(|point| point.iter().all(|value| value.is_finite()));
    points.sort_by(|a, b| a[0].total_cmp(&b[0]));
    Plot { x_label, y_label, points }
}

/// The factor that each pixel implies, against the distance; `None` if the pixels imply none.
fn factor_plot(scene: &Scene, expectation: &Expectation, samples: &[Judged], channel: usize) -> Option<Plot> {
    if channel == 3 || scene.state.blend.alpha_blend.is_some() {
        return None;
    }
    let fog_color = scene.state.fog.color.rgba().map(|byte| f32::from(byte) / 255.0);
    let point = |judged: &Judged| {
        let steps = expectation.steps(judged.at);
        let contrast = |i: usize| steps.unfogged[i].reference - fog_color[i];
        let i = (0..3).max_by(|&a, &b| contrast(a).abs().total_cmp(&contrast(b).abs()))?;
        let accepted = judged.verdict.sample.accepted[i];
        let values = [accepted.low, accepted.high, scene.state.target.decode(judged.pixel)[i]];
        let [one_end, other_end, actual] = values.map(|value| (value - fog_color[i]) / contrast(i));
        Some([steps.distance?.reference, one_end.min(other_end), one_end.max(other_end), actual])
    };
    Some(plot("distance".into(), "fog factor".into(), samples.iter().map(point).collect::<Option<_>>()?))
}

/// One channel against its reference.
fn channel_plot(drawn: &[(&Scene, &[Pixel])], samples: &[Judged], channel: usize) -> Plot {
    let point = |judged: &Judged| {
        let (sample, value) =
            (judged.verdict.sample, |pixel| drawn[judged.scene].0.state.target.decode(pixel)[channel]);
        [value(sample.reference), sample.accepted[channel].low, sample.accepted[channel].high, value(judged.pixel)]
    };
    let points = samples.iter().take(PLOT_POINTS).map(point).collect();
    plot(format!("reference {}", CHANNELS[channel]), CHANNELS[channel].into(), points)
}
