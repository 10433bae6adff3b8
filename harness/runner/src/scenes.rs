//! Judges the pixels of scenes whose rule is settled.

use std::cell::LazyCell;

use fogcheck_oracle::scene::Rect;
use fogcheck_oracle::{Expectation, Outcome, Pixel, Profile, Scene, Setting, Verdict};
use fogcheck_protocol::pixels_by_scene;
use fogcheck_reports::{Kind, Status};

use crate::{Evidence, FAILURES_KEPT, Failure, Judgement, Observation, Patch, Remark, Undecided};

/// A patch has at most this many samples each way.
const PATCH_SIDE: u32 = 32;

pub fn is_rejected(expectation: &Expectation, at: [u32; 2], pixel: Pixel) -> bool {
    matches!(expectation.judge(at, pixel).outcome, Outcome::Fail | Outcome::NotDrawn)
}

/// The first scenes, which are to `skip`, were judged before. With a `refusal`, those that a driver may refuse were not drawn.
pub fn judge(scenes: &[Scene], skip: usize, pixels: &[Pixel], refusal: Option<&str>, setting: Setting) -> Judgement {
    let mut judgement = Judgement::new(Status::Skip, None);
    let (mut worst, mut middling, mut right) = (Vec::new(), Vec::new(), Vec::new());
    let drawn: Vec<_> = pixels_by_scene(scenes, pixels).collect();
    for (index, &(scene, pixels)) in drawn.iter().enumerate().skip(skip) {
        if let Some(reason) = refusal.filter(|_| scene.may_be_refused()) {
            judgement.undecided_samples += pixels.len() as u64;
            judgement.undecided.get_or_insert_with(|| Undecided::Refused(index, reason.into()));
            continue;
        }
        let (expectation, mut failed, mut last_right) = (Expectation::new(scene, setting), Vec::new(), None);
        for (at, &pixel) in scene.sample_area().pixels().zip(pixels) {
            let (observation, verdict) = (Observation { scene: index, at, pixel }, expectation.judge(at, pixel));
            judgement.count(verdict.outcome, verdict.error);
            match verdict.outcome {
                Outcome::Undecided => {
                    judgement.undecided.get_or_insert_with(|| Undecided::Scene(index, expectation.why_undecided(at)));
                }
                Outcome::Pass => last_right = Some(observation),
                Outcome::Fail | Outcome::NotDrawn => failed.push((observation, verdict)),
            }
        }
        right.extend(last_right);
        failed.sort_by(|(_, a), (_, b)| b.excess.total_cmp(&a.excess));
        if let [first, rest @ ..] = &failed[..] {
            worst.push(*first);
            middling.extend(rest.get(rest.len() / 2).map(|&(observation, _)| observation));
            if judgement.kind != Some(Kind::Rule) {
                judgement.kind = Some(kind(scene, setting, &failed));
            }
        } else if worst.is_empty() && last_right.is_some() {
            judgement.leans_on = judgement.leans_on.iter().chain(expectation.leans_on().iter()).collect();
        }
    }

    worst.sort_by(|(_, a), (_, b)| b.excess.total_cmp(&a.excess));
    // The failing scene with the most samples shows the most.
    let Some(&(shown, _)) = worst.iter().rev().max_by_key(|(it, _)| drawn[it.scene].1.len()) else { return judgement };
    judgement.failures =
        worst.iter().take(FAILURES_KEPT).map(|&it| failure(&scenes[it.0.scene], setting, it)).collect();
    let is_undrawn = worst.iter().any(|(_, verdict)| verdict.outcome == Outcome::NotDrawn);
    judgement.remark = is_undrawn.then_some(Remark::PixelsNotDrawn);
    let worst = worst.into_iter().map(|(observation, _)| observation).collect();
    judgement.evidence = Some(Evidence::Pixels { worst, middling, right, patch: patch(shown, drawn[shown.scene]) });
    judgement
}

/// `Rule` if one of the samples is rejected by every profile.
fn kind(scene: &Scene, setting: Setting, failed: &[(Observation, Verdict)]) -> Kind {
    let mut others = Vec::new();
    for profile in [Profile::Legacy, Profile::Fp16, Profile::Fp32].into_iter().filter(|&it| it != setting.profile) {
        others.push(LazyCell::new(move || Expectation::new(scene, Setting { profile, ..setting })));
    }
    let breaks_rule = failed.iter().any(|(it, _)| others.iter().all(|other| is_rejected(other, it.at, it.pixel)));
    if breaks_rule { Kind::Rule } else { Kind::Precision }
}

fn failure(scene: &Scene, setting: Setting, failed @ (observation, verdict): (Observation, Verdict)) -> Failure {
    let value = |pixel| scene.state.target.decode(pixel)[verdict.channel];
    Failure {
        scene: observation.scene,
        at: observation.at,
        channel: verdict.channel,
        reference: value(verdict.sample.reference),
        accepted: verdict.sample.accepted[verdict.channel],
        actual: (verdict.outcome != Outcome::NotDrawn).then(|| value(observation.pixel)),
        kind: kind(scene, setting, &[failed]),
    }
}

fn patch(worst: Observation, (scene, pixels): (&Scene, &[Pixel])) -> Patch {
    let all = scene.sample_area();
    let [width, height] = [all.width, all.height].map(|side| side.min(PATCH_SIDE));
    let x = worst.at[0].saturating_sub(width / 2).clamp(all.x, all.right() - width);
    let y = worst.at[1].saturating_sub(height / 2).clamp(all.y, all.bottom() - height);
    let area = Rect { x, y, width, height };
    let pixels = area.pixels().map(|[x, y]| pixels[((y - all.y) * all.width + x - all.x) as usize]).collect();
    Patch { worst, area, pixels }
}
