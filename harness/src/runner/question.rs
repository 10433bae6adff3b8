//! Records a driver's answer to an unsettled question.

use fogcheck_cases::Part;
use fogcheck_oracle::{Expectation, Member, Pixel, Profile, Quirk, Quirks, Range, Scene, Setting};
use fogcheck_protocol::pixels_by_scene;
use fogcheck_reports::{Status, USERS_PREFIX};

use super::{Checked, describe};
use crate::diagnosis::{self, Clue};

/// The candidates are far apart, so a pixel this near to one shows it, even on hardware of the period.
const RESEMBLANCE: f32 = 0.012;

/// The largest difference in a colour channel.
pub fn distance(scene: &Scene, pixel: Pixel, reference: Pixel) -> f32 {
    let [actual, reference] = [pixel, reference].map(|pixel| scene.state.target.decode(pixel));
    (0..3).map(|i| Range::exactly(reference[i]).excess(actual[i])).fold(0.0, f32::max)
}

pub fn record(
    Part { case, first_scene, repeated, .. }: Part,
    scenes: &[Scene],
    pixels: &[Pixel],
    setting: Setting,
) -> Checked {
    let clues: Vec<_> = pixels_by_scene(scenes, pixels)
        .enumerate()
        .skip(repeated)
        .flat_map(|(scene, (drawn, pixels))| {
            drawn.sample_area().pixels().zip(pixels).map(move |(at, &pixel)| Clue { scene, at, pixel })
        })
        .collect();
    let own_quirks: Vec<_> = Quirk::ALL.iter().copied().filter(|quirk| quirk.rule == case.rule).collect();
    let usual: Quirks = setting.quirks.iter().filter(|quirk| quirk.rule != case.rule).collect();
    let expect = |quirks| -> Vec<_> {
        scenes
            .iter()
            .map(|scene| Expectation::new(scene, Setting { profile: Profile::Exact, quirks, ..setting }))
            .collect()
    };
    let find_misfit = |expectations: &[Expectation]| {
        let reference = |clue: &Clue| expectations[clue.scene].sample(clue.at).reference;
        clues.iter().find(|clue| distance(&scenes[clue.scene], clue.pixel, reference(clue)) > RESEMBLANCE)
    };
    let red = |clue: &Clue, pixel| scenes[clue.scene].state.target.decode(pixel)[0];

    let expectations = expect(usual);
    let misfit = find_misfit(&expectations);
    let seen = match (misfit, own_quirks.first()) {
        (None, Some(quirk)) => quirk.usual.into(),
        (None, None) => format!("red at {}, as the reference has it", red(&clues[0], clues[0].pixel)),
        (Some(clue), _) => match own_quirks.iter().find(|&&quirk| find_misfit(&expect(usual.with(quirk))).is_none()) {
            Some(quirk) => quirk.effect.into(),
            None if clue.pixel == scenes[clue.scene].state.target.background() => "nothing drawn".into(),
            None => {
                let reference = expectations[clue.scene].sample(clue.at).reference;
                format!("red at {}, where the reference has {}", red(clue, clue.pixel), red(clue, reference))
            }
        },
    };
    let mut checked = Checked::new(case, Status::Info, format!("seen: {seen}"));
    checked.row.undecided_samples = clues.len() as u64;
    if case.name.starts_with(USERS_PREFIX) {
        let Clue { scene, at, .. } = clues[0];
        checked.undecided_cause = Some(describe::undecided(first_scene + scene, &expectations[scene], at));
    }
    if let Some(&clue) = misfit {
        checked.is_unusual = true;
        let diagnosis = diagnosis::of_pixels(scenes, &expectations, setting, None, &[clue], &[]);
        checked.blame(diagnosis.about(case.rule));
    }
    checked
}
