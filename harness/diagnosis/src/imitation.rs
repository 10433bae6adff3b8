//! Whether the software rasteriser, with some faults on, gives the result that a driver gave.

use std::array::from_fn;

use fogcheck_backends::software::{Draw, Faults};
use fogcheck_oracle::bounds::{IMITATION_SHIFT, WIDEST_ROUNDING};
use fogcheck_oracle::{Expectation, Range, Scene, Setting, Step};
use fogcheck_runner::{Observation, Reading, is_rejected};

use crate::Suspects;
use crate::prediction::{around, driver, leeway, predict, shift};
use crate::search::search;

/// Some channels of a pixel, with what is worked out once for all the faults that are tried on it.
struct Trial {
    seen: Observation,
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

/// The faults that reproduce the `wrong` pixels, and leave the `right` ones passing.
pub fn of_pixels(
    scenes: &[Scene],
    judged_under: Setting,
    setting: Setting,
    known: Option<Faults>,
    wrong: &[Observation],
    right: &[Observation],
) -> Suspects {
    let expectations: Vec<_> = scenes.iter().map(|scene| Expectation::new(scene, judged_under)).collect();
    let mut trials = Vec::new();
    for (index, &seen) in wrong.iter().chain(right).enumerate() {
        let (target, expectation) = (scenes[seen.scene].state.target, &expectations[seen.scene]);
        let faultless =
            shade(&driver(Faults::EMPTY, setting).prepare(scenes, seen.scene), &scenes[seen.scene], seen.at);
        let steps = expectation.steps(seen.at).color;
        let mut add = |channels| trials.push(Trial { seen, is_wrong: index < wrong.len(), channels, steps, faultless });
        // A wrong alpha beside a wrong colour is likely to have a cause of its own.
        let (accepted, actual) = (expectation.sample(seen.at).accepted, target.decode(seen.pixel));
        match from_fn(|i| accepted[i].contains(actual[i])) {
            [true, true, true, _] | [_, _, _, true] => add(0..target.channels().len()),
            _ => [3..4, 0..3].into_iter().for_each(add),
        }
    }
    search(setting, known, trials.len(), |driver, index| {
        let Trial { seen, is_wrong, channels, steps, faultless } = &trials[index];
        let (scene, draw) = (&scenes[seen.scene], driver.prepare(scenes, seen.scene));
        // A sample that barely fails is within the leeway of the right result, so any fault would seem to fit it.
        let is_untouched = shade(&draw, scene, seen.at)[channels.clone()] == faultless[channels.clone()];
        if is_untouched {
            return !is_wrong;
        }
        let is_reproduced = || {
            let (actual, predicted) = (scene.state.target.decode(seen.pixel), predict(&draw, scene, steps, seen.at));
            let has_that_color = channels.clone().all(|i| predicted[i].contains(actual[i]));
            let is_blank = seen.pixel == scene.state.target.background();
            around(seen.at, IMITATION_SHIFT)
                .into_iter()
                .any(|at| if draw.covers(at) { has_that_color } else { is_blank })
        };
        is_reproduced() || (!is_wrong && !is_rejected(&expectations[seen.scene], seen.at, draw.pixel(seen.at)))
    })
}

/// The faults that reproduce the `wrong` values, and leave the `right` ones passing.
pub fn of_values(setting: Setting, wrong: &[Reading], right: &[Reading]) -> Suspects {
    let faultless = driver(Faults::EMPTY, setting);
    search(setting, None, wrong.len() + right.len(), |driver, index| {
        let Reading { formula, input, value } = *wrong.get(index).unwrap_or_else(|| &right[index - wrong.len()]);
        let (imitated, usual) = (driver.evaluate(&formula, input), faultless.evaluate(&formula, input));
        if imitated == usual {
            return index >= wrong.len();
        }
        let accepted = formula.accepted(input, setting.profile);
        let noise = Some(accepted.hull())
            .filter(|range| range.high - range.low < WIDEST_ROUNDING)
            .unwrap_or(Range::exactly(0.0));
        (imitated - value).abs() <= leeway(imitated, usual, noise)
            || (index >= wrong.len() && accepted.contains(imitated))
    })
}
