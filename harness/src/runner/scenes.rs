//! Judges the pixels of a case whose rule is settled.

use fogcheck_cases::Case;
use fogcheck_oracle::{Expectation, Outcome, Pixel, Profile, Scene, Setting, Verdict};
use fogcheck_reports::{Kind, Status};

use super::{Checked, FAILURES_KEPT, Runner, describe};
use crate::diagnosis::{self, Clue};

/// One judged pixel.
#[derive(Clone, Copy)]
pub struct Judged {
    pub scene: usize,
    pub at: [u32; 2],
    pub pixel: Pixel,
    pub verdict: Verdict,
}

impl Judged {
    fn clue(&self) -> Clue {
        Clue { scene: self.scene, at: self.at, pixel: self.pixel }
    }
}

/// Each scene with its own pixels.
pub fn split<'a>(scenes: &'a [Scene], mut pixels: &'a [Pixel]) -> impl Iterator<Item = (&'a Scene, &'a [Pixel])> {
    scenes.iter().map(move |scene| {
        (scene, pixels.split_off(..scene.sample_area().area()).expect("a backend returns a pixel for each sample"))
    })
}

pub fn judge(
    case: &Case,
    scenes: &[Scene],
    pixels: &[Pixel],
    &Runner { setting, known_faults, .. }: &Runner,
) -> Checked {
    let mut checked = Checked::new(case, Status::Skip, String::new());
    let expectations: Vec<_> = scenes.iter().map(|scene| Expectation::new(scene, setting)).collect();
    // For each scene, its worst and its last failing sample, and its last passing one.
    let (mut worst, mut last_wrong, mut right) = (Vec::<Judged>::new(), Vec::new(), Vec::new());
    for (index, (scene, pixels)) in split(scenes, pixels).enumerate() {
        let (mut worst_here, mut last_wrong_here, mut right_here) = (None::<Judged>, None, None);
        for (at, &pixel) in scene.sample_area().pixels().zip(pixels) {
            let verdict = expectations[index].judge(at, pixel);
            let judged = Judged { scene: index, at, pixel, verdict };
            checked.count(verdict.outcome, verdict.error);
            match verdict.outcome {
                Outcome::Undecided => {}
                Outcome::Pass => right_here = Some(judged.clue()),
                _ if worst_here.is_none_or(|worst| verdict.excess > worst.verdict.excess) => worst_here = Some(judged),
                _ => last_wrong_here = Some(judged.clue()),
            }
        }
        worst.extend(worst_here);
        last_wrong.extend(last_wrong_here);
        right.extend(right_here);
    }
    if worst.is_empty() {
        return checked;
    }

    worst.sort_by(|a, b| b.verdict.excess.total_cmp(&a.verdict.excess));
    let kind_of = |judged: &Judged| kind(&scenes[judged.scene], setting, [(judged.at, judged.pixel)]);
    let sample = |judged: &Judged| {
        describe::failed_sample(case, &scenes[judged.scene], &expectations[judged.scene], judged, kind_of(judged))
    };
    checked.failures = worst.iter().take(FAILURES_KEPT).map(sample).collect();
    let drawn: Vec<_> = split(scenes, pixels).collect();
    let breaks_a_rule = |judged: &Judged| {
        let (scene, pixels) = drawn[judged.scene];
        kind(scene, setting, scene.sample_area().pixels().zip(pixels.iter().copied())) == Kind::Rule
    };
    checked.row.kind = Some(if worst.iter().any(breaks_a_rule) { Kind::Rule } else { Kind::Precision });
    if worst.iter().any(|judged| judged.verdict.outcome == Outcome::NotDrawn) {
        checked.row.detail = "some pixels were not drawn".into();
    }
    checked.picture = Some(describe::picture(&drawn, &expectations, &worst));
    let wrong: Vec<_> = worst.iter().map(Judged::clue).chain(last_wrong).collect();
    checked.blame(diagnosis::of_pixels(scenes, &expectations, setting, known_faults, &wrong, &right));
    checked
}

/// `Rule` if one of the samples is rejected by every profile.
fn kind(scene: &Scene, setting: Setting, samples: impl IntoIterator<Item = ([u32; 2], Pixel)>) -> Kind {
    let expectations = [Profile::Legacy, Profile::Fp16, Profile::Fp32]
        .map(|profile| Expectation::new(scene, Setting { profile, ..setting }));
    let is_rejected = |(at, pixel)| {
        expectations
            .iter()
            .all(|expected| matches!(expected.judge(at, pixel).outcome, Outcome::Fail | Outcome::NotDrawn))
    };
    if samples.into_iter().any(is_rejected) { Kind::Rule } else { Kind::Precision }
}
