//! What came of one case, which may have been drawn in several parts.

use fogcheck_cases::{Case, Part};
use fogcheck_reports::Status;

use crate::{Evidence, Judgement};

pub struct CaseResult<'a> {
    pub case: &'a Case,
    /// The one that speaks for the case comes first.
    pub parts: Vec<(Part<'a>, Judgement)>,
}

impl<'a> CaseResult<'a> {
    pub(crate) fn new(case: &'a Case, mut parts: Vec<(Part<'a>, Judgement)>) -> Self {
        parts.sort_by(|(_, a), (_, b)| rank(b).cmp(&rank(a)).then(size(b).total_cmp(&size(a))));
        if has_no_answer(&parts[0].1) {
            parts.truncate(1);
        }
        Self { case, parts }
    }

    pub fn gravest(&self) -> &Judgement {
        &self.parts[0].1
    }
}

fn has_no_answer(judgement: &Judgement) -> bool {
    judgement.samples + judgement.undecided_samples == 0
}

/// One scene that can't be drawn skips them all.
fn rank(judgement: &Judgement) -> u8 {
    match judgement.status {
        Status::Skip if has_no_answer(judgement) => 5,
        Status::Crash | Status::Timeout => 4,
        Status::Flaky => 3,
        Status::Fail => 2,
        Status::Info if matches!(judgement.evidence, Some(Evidence::Unusual(..))) => 2,
        Status::Pass | Status::Info => 1,
        Status::Skip => 0,
    }
}

fn size(judgement: &Judgement) -> f32 {
    judgement.failures.first().map_or(judgement.max_error, |worst| worst.excess())
}
