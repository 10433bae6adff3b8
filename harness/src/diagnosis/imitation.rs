//! Whether the software rasteriser, with some faults on, gives the result that a driver gave.

use std::array::from_fn;

use fogcheck_cases::Work;
use fogcheck_oracle::{Encoding, Expectation, Formula, Outcome, Pixel, Range, Scene, Setting, Step};

use super::Diagnosis;
use super::search::{driver, search};
use crate::backend::software::{Draw, Driver, Faults};

/// A driver's pixel.
#[derive(Clone, Copy)]
pub struct Clue {
    pub scene: usize,
    pub at: [u32; 2],
    pub pixel: Pixel,
}

/// A driver's value of a single formula.
#[derive(Clone, Copy)]
pub struct Reading {
    pub formula: Formula,
    pub input: f32,
    pub value: f32,
}

/// How far a driver may have moved a triangle, or slid along a line, in pixels.
const TRIANGLE_SHIFT: f32 = 1.0 / 64.0;
const LINE_SHIFT: f32 = 1.0;

/// How far two implementations of the same mistake may differ: rounding, and a little of the mistake's own size.
fn leeway(value: f32, reference: f32, accepted: Range) -> f32 {
    let width = Some(accepted.high - accepted.low).filter(|width| width.is_finite()).unwrap_or(0.0);
    width / 2.0 + 4e-6 + 0.004 * (value - reference).abs().min(1.0)
}

fn shift(scene: &Scene) -> f32 {
    if scene.geometry.vertices.len() == 2 { LINE_SHIFT } else { TRIANGLE_SHIFT }
}

/// The middle and the corners of the patch that a driver may have shown at a pixel.
fn around([x, y]: [u32; 2], shift: f32) -> [[f32; 2]; 5] {
    [[-shift, -shift], [-shift, shift], [0.0, 0.0], [shift, -shift], [shift, shift]]
        .map(|[dx, dy]| [x as f32 + dx, y as f32 + dy])
}

/// The values that each stored channel may have, were the driver's faults those of `draw`.
fn predict(draw: &Draw, scene: &Scene, steps: &[Step; 4], at: [u32; 2]) -> [Range; 4] {
    let colors = around(at, shift(scene)).map(|at| draw.color(at));
    let ranges: [Range; 4] = from_fn(|i| {
        let Range { low, high } =
            colors.iter().map(|color| Range::exactly(color[i])).fold(Range::exactly(colors[0][i]), Range::hull);
        let conversion = match scene.state.target.channels().get(i) {
            Some(&Encoding::Unorm(max)) => 0.1 / max as f32,
            Some(Encoding::Half) => high.abs() / 1024.0,
            _ => 0.0,
        };
        let leeway = conversion + leeway(low, steps[i].reference, steps[i].accepted);
        Range { low: low - leeway, high: high + leeway }
    });
    let [low, high] = [ranges.map(|range| range.low), ranges.map(|range| range.high)]
        .map(|end| scene.state.target.decode(draw.store(end)));
    from_fn(|i| Range { low: low[i], high: high[i] })
}

pub fn is_rejected(expectation: &Expectation, at: [u32; 2], pixel: Pixel) -> bool {
    matches!(expectation.judge(at, pixel).outcome, Outcome::Fail | Outcome::NotDrawn)
}

/// Some channels of a clue, with what is worked out once for all the faults that are tried on it.
struct Trial {
    clue: Clue,
    is_wrong: bool,
    channels: std::ops::Range<usize>,
    steps: [Step; 4],
    faultless: Shading,
}

/// For each channel, what shows that a fault touches a sample: over its patch, the colour's bits and the stored code.
type Shading = [[[u32; 2]; 5]; 4];

fn shade(draw: &Draw, scene: &Scene, at: [u32; 2]) -> Shading {
    let points = around(at, shift(scene)).map(|at| draw.color(at)).map(|color| (color, draw.store(color)));
    let is_drawn = draw.covers(at.map(|at| at as f32));
    from_fn(|i| points.map(|(color, pixel)| [color[i].to_bits(), if is_drawn { pixel[i] } else { u32::MAX }]))
}

/// The faults that reproduce the `wrong` pixels, and leave the `right` ones passing: any in the catalogue, or
/// those among the `known` that matter here.
pub fn of_pixels(
    scenes: &[Scene],
    expectations: &[Expectation],
    setting: Setting,
    known: Option<Faults>,
    wrong: &[Clue],
    right: &[Clue],
) -> Diagnosis {
    let mut trials = Vec::new();
    for (index, &clue) in wrong.iter().chain(right).enumerate() {
        let (target, expectation) = (scenes[clue.scene].state.target, &expectations[clue.scene]);
        let faultless =
            shade(&driver(Faults::EMPTY, setting).prepare(scenes, clue.scene), &scenes[clue.scene], clue.at);
        let steps = expectation.steps(clue.at).color;
        let mut add = |channels| trials.push(Trial { clue, is_wrong: index < wrong.len(), channels, steps, faultless });
        // A wrong alpha beside a wrong colour is likely to have a cause of its own.
        let (accepted, actual) = (expectation.sample(clue.at).accepted, target.decode(clue.pixel));
        match from_fn(|i| accepted[i].contains(actual[i])) {
            [true, true, true, _] | [_, _, _, true] => add(0..target.channels().len()),
            _ => [3..4, 0..3].into_iter().for_each(add),
        }
    }
    search(setting, known, trials.len(), |driver, index| {
        let Trial { clue, is_wrong, channels, steps, faultless } = &trials[index];
        let (scene, draw) = (&scenes[clue.scene], driver.prepare(scenes, clue.scene));
        // A sample that barely fails is within the leeway of the right result, so any fault would seem to fit it.
        let is_untouched = shade(&draw, scene, clue.at)[channels.clone()] == faultless[channels.clone()];
        if is_untouched {
            return !is_wrong;
        }
        let is_reproduced = || {
            let (actual, predicted) = (scene.state.target.decode(clue.pixel), predict(&draw, scene, steps, clue.at));
            let has_that_color = channels.clone().all(|i| predicted[i].contains(actual[i]));
            let is_blank = clue.pixel == scene.state.target.background();
            around(clue.at, TRIANGLE_SHIFT)
                .into_iter()
                .any(|at| if draw.covers(at) { has_that_color } else { is_blank })
        };
        is_reproduced() || (!is_wrong && !is_rejected(&expectations[clue.scene], clue.at, draw.pixel(clue.at)))
    })
}

/// The faults that reproduce the `wrong` values, and leave the `right` ones passing.
pub fn of_values(setting: Setting, wrong: &[Reading], right: &[Reading]) -> Diagnosis {
    let faultless = driver(Faults::EMPTY, setting);
    search(setting, None, wrong.len() + right.len(), |driver, index| {
        let Reading { formula, input, value } = *wrong.get(index).unwrap_or_else(|| &right[index - wrong.len()]);
        let (imitated, usual) = (driver.evaluate(&formula, input), faultless.evaluate(&formula, input));
        if imitated == usual {
            return index >= wrong.len();
        }
        let accepted = formula.accepted(input, setting.profile);
        let noise = Some(accepted.hull()).filter(|range| range.high - range.low < 0.01).unwrap_or(Range::exactly(0.0));
        (imitated - value).abs() <= leeway(imitated, usual, noise)
            || (index >= wrong.len() && accepted.contains(imitated))
    })
}

/// Those of `suspects` that would clearly fail this work. A driver that passed it can't have them.
pub fn faults_failing(work: &Work, setting: Setting, suspects: Faults) -> Faults {
    let mut failing = Faults::EMPTY;
    // `probe` is cheap, and spares `fails` the faults that change nothing.
    let mut try_suspects = |probe: &dyn Fn(&Driver) -> Pixel, fails: &dyn Fn(&Driver) -> bool| {
        let without = driver(Faults::EMPTY, setting);
        let usual = probe(&without);
        for fault in without.faults_in_question().iter().filter(|&fault| suspects.has(fault)) {
            let faulty = driver(Faults::EMPTY.with(fault), setting);
            if !failing.has(fault) && probe(&faulty) != usual && fails(&faulty) {
                failing = failing.with(fault);
            }
        }
    };
    match work {
        Work::Scenes(scenes) => {
            for (index, scene) in scenes.iter().enumerate() {
                let at = scene.sample_area().centre();
                let fails = |driver: &Driver| {
                    let expectation = Expectation::new(scene, setting);
                    let (draw, steps) = (driver.prepare(scenes, index), expectation.steps(at).color);
                    let predicted = predict(&draw, scene, &steps, at);
                    let is_lost = around(at, TRIANGLE_SHIFT).into_iter().all(|at| !draw.covers(at));
                    let is_apart = |a: Range, b: Range| a.high < b.low || b.high < a.low;
                    let mut ways = expectation.samples(at);
                    !expectation.is_open()
                        && ways.all(|way| is_lost || (0..4).any(|i| is_apart(way.accepted[i], predicted[i])))
                };
                try_suspects(&|driver| driver.prepare(scenes, index).pixel(at), &fails);
            }
        }
        Work::Curves(curves) => {
            for (formula, &input) in
                curves.iter().flat_map(|curve| curve.inputs.iter().map(|input| (&curve.formula, input)))
            {
                let fails = |driver: &Driver| {
                    !formula.accepted(input, setting.profile).contains(driver.evaluate(formula, input))
                };
                try_suspects(&|driver| [driver.evaluate(formula, input).to_bits(); 4], &fails);
            }
        }
    }
    failing
}
