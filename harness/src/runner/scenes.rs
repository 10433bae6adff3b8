//! Judges the pixels of a case whose rule is settled.

use std::cell::LazyCell;

use fogcheck_cases::Part;
use fogcheck_oracle::{Expectation, Outcome, Pixel, Profile, Scene, Setting, Verdict};
use fogcheck_protocol::pixels_by_scene;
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

/// With a `refusal`, the scenes that a driver may refuse were not drawn.
pub fn judge(
    Part { case, first_scene, repeated, .. }: Part,
    scenes: &[Scene],
    pixels: &[Pixel],
    refusal: Option<&str>,
    &Runner { setting, known_faults, .. }: &Runner,
) -> Checked {
    let mut checked = Checked::new(case, Status::Skip, String::new());
    let expectations: Vec<_> = scenes.iter().map(|scene| Expectation::new(scene, setting)).collect();
    // For each scene, its worst failing sample, a middling one, and its last passing one.
    let (mut worst, mut middling, mut right) = (Vec::new(), Vec::new(), Vec::new());
    let drawn: Vec<_> = pixels_by_scene(scenes, pixels).collect();
    for (index, &(scene, pixels)) in drawn.iter().enumerate().skip(repeated) {
        if let Some(reason) = refusal.filter(|_| scene.may_be_refused()) {
            checked.row.undecided_samples += pixels.len() as u64;
            let cause =
                || format!("scene {} has an undocumented value, and a call was refused: {reason}", first_scene + index);
            checked.undecided_cause.get_or_insert_with(cause);
            continue;
        }
        let (mut failed, mut last_right) = (Vec::new(), None);
        for (at, &pixel) in scene.sample_area().pixels().zip(pixels) {
            let judged = Judged { scene: index, at, pixel, verdict: expectations[index].judge(at, pixel) };
            checked.count(judged.verdict.outcome, judged.verdict.error);
            match judged.verdict.outcome {
                Outcome::Undecided if checked.undecided_cause.is_none() => {
                    checked.undecided_cause = Some(describe::undecided(first_scene + index, &expectations[index], at));
                }
                Outcome::Undecided => {}
                Outcome::Pass => last_right = Some(judged.clue()),
                Outcome::Fail | Outcome::NotDrawn => failed.push(judged),
            }
        }
        right.extend(last_right);
        failed.sort_by(|a, b| b.verdict.excess.total_cmp(&a.verdict.excess));
        if let [first, rest @ ..] = &failed[..] {
            worst.push(*first);
            middling.extend(rest.get(rest.len() / 2).map(Judged::clue));
            if checked.row.kind != Some(Kind::Rule) {
                checked.row.kind = Some(kind(scene, setting, &failed));
            }
        }
    }
    if worst.is_empty() {
        checked.leans_on = right.iter().flat_map(|clue| expectations[clue.scene].leans_on().iter()).collect();
        return checked;
    }

    worst.sort_by(|a, b| b.verdict.excess.total_cmp(&a.verdict.excess));
    let sample = |judged: &Judged| {
        let scene = &scenes[judged.scene];
        describe::failed_sample(case, scene, &expectations[judged.scene], judged, kind(scene, setting, &[*judged]))
    };
    checked.failures = worst.iter().take(FAILURES_KEPT).map(sample).collect();
    if worst.iter().any(|judged| judged.verdict.outcome == Outcome::NotDrawn) {
        checked.row.detail = "some pixels were not drawn".into();
    }
    checked.picture = Some(describe::picture(&drawn, &expectations, &worst));
    let wrong: Vec<_> = worst.iter().map(Judged::clue).chain(middling).collect();
    checked.blame(diagnosis::of_pixels(scenes, &expectations, setting, known_faults, &wrong, &right).settled());
    checked
}

/// `Rule` if one of the samples is rejected by every profile.
fn kind(scene: &Scene, setting: Setting, failed: &[Judged]) -> Kind {
    let others =
        [Profile::Legacy, Profile::Fp16, Profile::Fp32].into_iter().filter(|&profile| profile != setting.profile);
    let others: Vec<_> =
        others.map(|profile| LazyCell::new(move || Expectation::new(scene, Setting { profile, ..setting }))).collect();
    let is_rejected =
        |judged: &Judged| others.iter().all(|other| diagnosis::is_rejected(other, judged.at, judged.pixel));
    if failed.iter().any(is_rejected) { Kind::Rule } else { Kind::Precision }
}
