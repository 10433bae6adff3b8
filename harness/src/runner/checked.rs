//! What came of one case.

use fogcheck_cases::Case;
use fogcheck_oracle::{Outcome, Rule};
use fogcheck_reports::{FailedSample, Kind, Row, SceneNote, Status};

use crate::diagnosis::Diagnosis;

/// How many of a failing case's samples are reported.
pub const FAILURES_KEPT: usize = 5;

pub struct Checked {
    pub row: Row,
    /// The rule that the case is about.
    pub rule: Rule,
    pub diagnosis: Diagnosis,
    /// Worst first.
    pub failures: Vec<FailedSample>,
    pub picture: Option<SceneNote>,
    /// Whether the worst scene is right when it is drawn alone.
    pub is_stale: bool,
}

impl Checked {
    pub fn new(case: &Case, status: Status, detail: String) -> Self {
        let row = Row {
            case: case.name.clone(),
            status,
            samples: 0,
            failed_samples: 0,
            max_error: 0.0,
            kind: None,
            rule: case.rule.id.into(),
            fault: String::new(),
            grade: case.rule.grade.name().into(),
            undecided_samples: 0,
            detail,
        };
        Self {
            row,
            rule: case.rule,
            diagnosis: Diagnosis::default(),
            failures: Vec::new(),
            picture: None,
            is_stale: false,
        }
    }

    /// Counts one sample, and settles the status as far as it is known.
    pub(super) fn count(&mut self, outcome: Outcome, error: f32) {
        let row = &mut self.row;
        match outcome {
            Outcome::Undecided => return row.undecided_samples += 1,
            Outcome::Pass if row.status == Status::Fail => {}
            Outcome::Pass => (row.status, row.max_error) = (Status::Pass, row.max_error.max(error)),
            Outcome::Fail | Outcome::NotDrawn => {
                row.max_error = if row.status == Status::Fail { row.max_error.max(error) } else { error };
                row.status = Status::Fail;
                row.failed_samples += 1;
            }
        }
        row.samples += 1;
    }

    pub(super) fn blame(&mut self, diagnosis: Diagnosis) {
        let rule = diagnosis.broken_rule(self.rule);
        (self.row.rule, self.row.grade) = (rule.id.into(), rule.grade.name().into());
        self.row.fault = diagnosis.to_string();
        self.diagnosis = diagnosis;
    }

    /// The result of a case, from those of its parts in order.
    pub(super) fn of_parts(parts: impl IntoIterator<Item = Self>) -> Self {
        parts.into_iter().reduce(Self::joined).expect("a case has at least one part")
    }

    fn joined(self, later: Self) -> Self {
        let (mut worse, other) = if later.gravity() > self.gravity() { (later, self) } else { (self, later) };
        if worse.has_no_answer() {
            return worse;
        }
        worse.row.samples += other.row.samples;
        worse.row.failed_samples += other.row.failed_samples;
        worse.row.undecided_samples += other.row.undecided_samples;
        if other.row.failed_samples > 0 {
            worse.row.max_error = worse.row.max_error.max(other.row.max_error);
            worse.row.kind = other.row.kind.filter(|&kind| kind == Kind::Rule).or(worse.row.kind);
            worse.is_stale |= other.is_stale;
            worse.failures.extend(other.failures);
            worse.failures.truncate(FAILURES_KEPT);
            worse.blame(worse.diagnosis.joined(&other.diagnosis));
        }
        worse
    }

    fn has_no_answer(&self) -> bool {
        self.row.samples + self.row.undecided_samples == 0
    }

    /// The part with the most of this speaks for its case. One scene that can't be drawn skips them all.
    fn gravity(&self) -> (u8, f32) {
        let rank = match self.row.status {
            Status::Skip if self.has_no_answer() => 5,
            Status::Crash | Status::Timeout => 4,
            Status::Flaky => 3,
            Status::Fail => 2,
            Status::Pass | Status::Info => 1,
            Status::Skip => 0,
        };
        (rank, self.row.max_error)
    }
}
