//! A long case's one result, from those of its parts.

use fogcheck_cases::{Part, Work};
use fogcheck_oracle::{Range, Setting};
use fogcheck_reports::{FailedSample, Kind, Status};
use rayon::prelude::*;

use super::{Checked, FAILURES_KEPT};
use crate::backend::software::Faults;
use crate::diagnosis::faults_failing;

pub fn join(parts: &[Part], checked: Vec<Checked>, setting: Setting) -> Checked {
    let passed = parts.iter().zip(&checked).filter(|(_, checked)| checked.row.status == Status::Pass);
    let passed: Vec<_> = passed.map(|(part, _)| part).collect();
    let mut whole = checked.into_iter().reduce(both).expect("a case has at least one part");
    if !passed.is_empty() && !whole.diagnosis.is_empty() && !whole.is_stale {
        // The faults have to leave the right scenes passing, in whichever part those are.
        let suspects: Faults = whole.diagnosis.faults().collect();
        let refute = |part: &&Part| {
            faults_failing(&Work::Scenes(part.work().scenes()[part.repeated..].into()), setting, suspects)
        };
        let refuted: Vec<_> = passed.par_iter().map(refute).collect();
        whole.blame(whole.diagnosis.without(refuted.into_iter().flat_map(Faults::iter).collect()));
    }
    whole.add_caveats();
    whole
}

fn both(earlier: Checked, later: Checked) -> Checked {
    let (mut worse, other) = if gravity(&later) > gravity(&earlier) { (later, earlier) } else { (earlier, later) };
    if has_no_answer(&worse) {
        return worse;
    }
    worse.row.samples += other.row.samples;
    worse.row.failed_samples += other.row.failed_samples;
    worse.row.undecided_samples += other.row.undecided_samples;
    worse.leans_on = worse.leans_on.iter().chain(other.leans_on.iter()).collect();
    worse.undecided_cause = worse.undecided_cause.or(other.undecided_cause);
    if other.row.failed_samples > 0 {
        worse.row.max_error = worse.row.max_error.max(other.row.max_error);
        worse.row.kind = other.row.kind.filter(|&kind| kind == Kind::Rule).or(worse.row.kind);
        worse.is_stale |= other.is_stale;
        worse.failures.extend(other.failures);
        worse.failures.sort_by(|a, b| excess(b).total_cmp(&excess(a)));
        worse.failures.truncate(FAILURES_KEPT);
        worse.blame(worse.diagnosis.joined(&other.diagnosis));
    }
    worse
}

fn has_no_answer(checked: &Checked) -> bool {
    checked.row.samples + checked.row.undecided_samples == 0
}

/// The part with the most of this speaks for its case. One scene that can't be drawn skips them all.
fn gravity(checked: &Checked) -> (u8, f32) {
    let rank = match checked.row.status {
        Status::Skip if has_no_answer(checked) => 5,
        Status::Crash | Status::Timeout => 4,
        Status::Flaky => 3,
        Status::Fail => 2,
        Status::Info if checked.is_unusual => 2,
        Status::Pass | Status::Info => 1,
        Status::Skip => 0,
    };
    (rank, checked.failures.first().map_or(checked.row.max_error, excess))
}

fn excess(&FailedSample { low, high, actual, .. }: &FailedSample) -> f32 {
    actual.map_or(f32::INFINITY, |actual| Range { low, high }.excess(actual))
}
