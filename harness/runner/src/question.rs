//! Records a driver's answer to an unsettled question.

use fogcheck_cases::Part;
use fogcheck_oracle::bounds::CANDIDATE_RESEMBLANCE;
use fogcheck_oracle::{Expectation, Member, Pixel, Profile, Quirk, Quirks, Range, Scene, Setting};
use fogcheck_protocol::pixels_by_scene;
use fogcheck_reports::Status;

use crate::{Evidence, Judgement, Observation, Remark, Seen, Undecided};

/// The largest difference in a colour channel.
pub fn distance(scene: &Scene, pixel: Pixel, reference: Pixel) -> f32 {
    let [actual, reference] = [pixel, reference].map(|pixel| scene.state.target.decode(pixel));
    (0..3).map(|i| Range::exactly(reference[i]).excess(actual[i])).fold(0.0, f32::max)
}

/// The first pixel that does not resemble the reference under `setting`, and that reference.
fn first_misfit(drawn: &[(&Scene, &[Pixel])], repeated: usize, setting: Setting) -> Option<(Observation, Pixel)> {
    for (index, &(scene, pixels)) in drawn.iter().enumerate().skip(repeated) {
        let expectation = Expectation::new(scene, setting);
        for (at, &pixel) in scene.sample_area().pixels().zip(pixels) {
            let reference = expectation.sample(at).reference;
            if distance(scene, pixel, reference) > CANDIDATE_RESEMBLANCE {
                return Some((Observation { scene: index, at, pixel }, reference));
            }
        }
    }
    None
}

pub fn record(Part { case, repeated, .. }: Part, scenes: &[Scene], pixels: &[Pixel], setting: Setting) -> Judgement {
    let drawn: Vec<_> = pixels_by_scene(scenes, pixels).collect();
    let mut candidates = Quirk::ALL.iter().copied().filter(|quirk| quirk.rule == case.rule);
    let quirks: Quirks = setting.quirks.iter().filter(|quirk| quirk.rule != case.rule).collect();
    let usual = Setting { profile: Profile::Exact, quirks, ..setting };
    let fits =
        |&quirk: &Quirk| first_misfit(&drawn, repeated, Setting { quirks: quirks.with(quirk), ..usual }).is_none();
    let red = |scene: usize, pixel| scenes[scene].state.target.decode(pixel)[0];

    let misfit = first_misfit(&drawn, repeated, usual);
    let seen = match misfit {
        None => candidates.next().map_or(Seen::Reference { red: red(repeated, drawn[repeated].1[0]) }, Seen::Without),
        Some((Observation { scene, pixel, .. }, reference)) => match candidates.find(fits) {
            Some(quirk) => Seen::With(quirk),
            None if pixel == scenes[scene].state.target.background() => Seen::NothingDrawn,
            None => Seen::Other { red: red(scene, pixel), reference: red(scene, reference) },
        },
    };
    let mut judgement = Judgement::new(Status::Info, Some(Remark::Seen(seen)));
    judgement.undecided_samples = drawn[repeated..].iter().map(|(_, pixels)| pixels.len() as u64).sum();
    judgement.evidence = misfit.map(|(observation, _)| Evidence::Unusual(observation, usual));
    if judgement.status.is_unjudged_file(&case.name) {
        let (first, area) = (Expectation::new(&scenes[repeated], usual), scenes[repeated].sample_area());
        judgement.undecided = Some(Undecided::Scene(repeated, first.why_undecided([area.x, area.y])));
    }
    judgement
}
