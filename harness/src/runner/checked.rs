//! What came of one case.

use fogcheck_cases::Case;
use fogcheck_oracle::{Outcome, Rule, Set};
use fogcheck_reports::{FailedSample, Row, SceneNote, Status};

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
    /// Whether the answer to an unsettled question is not the reference's.
    pub is_unusual: bool,
    /// The unsettled questions on which a pass depends.
    pub leans_on: Set<Rule>,
    /// Where the first undecided sample is, and which field makes it accept anything.
    pub undecided_cause: Option<String>,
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
            is_unusual: false,
            leans_on: Set::EMPTY,
            undecided_cause: None,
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

    /// Says in the row of a finished case what its verdict leaves open.
    pub(super) fn add_caveats(&mut self) {
        let row = &mut self.row;
        let mut parts = Vec::from_iter((!row.detail.is_empty()).then(|| row.detail.clone()));
        if let Some(cause) = self.undecided_cause.as_ref().filter(|_| !row.status.is_failure()) {
            let samples = if row.samples == 0 { "every sample" } else { "some samples" };
            parts.insert(0, format!("{samples} would accept anything: {cause}"));
        }
        if row.status == Status::Pass && self.leans_on != Set::EMPTY {
            let ids: Vec<_> = self.leans_on.iter().map(|rule| rule.id).collect();
            parts.push(format!("leans on the unsettled {}", ids.join(", ")));
        }
        row.detail = parts.join("; ");
    }

    pub(super) fn blame(&mut self, diagnosis: Diagnosis) {
        let rule = diagnosis.broken_rule(self.rule);
        (self.row.rule, self.row.grade) = (rule.id.into(), rule.grade.name().into());
        self.row.fault = diagnosis.to_string();
        self.diagnosis = diagnosis;
    }
}
