//! The one definition of "worse", for baselines and diffs alike.

use fogcheck_oracle::bounds::RERUN_ONE_IN;

use crate::{Kind, Row, Status};

/// What is compared of a case. In a baseline the figures are ceilings, and `None` sets no limit.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Outcome {
    pub status: Status,
    pub kind: Option<Kind>,
    pub error: Option<f32>,
    pub failed_samples: Option<u64>,
}

fogcheck_oracle::named! {
    /// How a case differs from before.
    pub enum Change {
        NewFailure = "new failure",
        /// A known failure has a graver status or kind, a larger error, or more failed samples.
        Grew = "grew",
        /// A case that passed or failed is no longer judged.
        Skipped = "now skipped",
        Missing = "missing",
        Fixed = "fixed",
        /// It still fails, but less.
        Shrank = "shrank",
        /// Neither better nor worse, such as a skip that is now a pass, or another answer to an unsettled question.
        Changed = "changed",
        /// A new case that does not fail.
        Added = "added",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trend {
    Regression,
    Fix,
    Other,
}

impl From<&Row> for Outcome {
    fn from(row: &Row) -> Self {
        let measured = matches!(row.status, Status::Fail | Status::Flaky);
        // A NaN would compare as no larger than any ceiling.
        let error = if row.max_error.is_nan() { f32::INFINITY } else { row.max_error };
        Self {
            status: row.status,
            kind: row.kind.filter(|_| measured),
            error: measured.then_some(error),
            failed_samples: measured.then_some(row.failed_samples),
        }
    }
}

impl Outcome {
    /// The outcome with its error as a baseline can store it.
    fn rounded(self) -> Self {
        Self { error: self.error.map(round_up), ..self }
    }

    /// What a baseline allows after this outcome.
    pub(crate) fn ceiling(self) -> Self {
        let failed_samples = self.failed_samples.map(|count| count.saturating_add(count / u64::from(RERUN_ONE_IN)));
        Self { failed_samples, ..self.rounded() }
    }

    /// Whether its kind or either figure lies above `other`'s.
    fn exceeds(self, other: Self) -> bool {
        fn above<T: PartialOrd>(a: Option<T>, b: Option<T>) -> bool {
            a.zip(b).is_some_and(|(a, b)| a > b)
        }
        above(self.kind, other.kind)
            || above(self.error, other.error)
            || above(self.failed_samples, other.failed_samples)
    }
}

impl Change {
    /// How `new` differs from `old`, where `None` is a case that is not there.
    pub fn between(case: &str, old: Option<Outcome>, new: Option<Outcome>) -> Option<Self> {
        let Some(new) = new else { return old.map(|_| Self::Missing) };
        let Some(old) = old else { return Some(if new.status.is_failure() { Self::NewFailure } else { Self::Added }) };
        let is_unjudged = new.status == Status::Skip || new.status.is_unjudged_file(case);
        match (old.status, new.status) {
            (before, now) if before.is_failure() && now.is_failure() => Self::between_failures(old, new),
            (_, now) if now.is_failure() => Some(Self::NewFailure),
            (before, _) if is_unjudged && (before == Status::Pass || before.is_failure()) => Some(Self::Skipped),
            (before, Status::Pass) if before.is_failure() => Some(Self::Fixed),
            (before, now) => (before != now).then_some(Self::Changed),
        }
    }

    fn between_failures(old: Outcome, new: Outcome) -> Option<Self> {
        let gravity = |outcome: Outcome| match outcome.status {
            Status::Crash | Status::Timeout => 2,
            Status::Flaky => 1,
            _ => 0,
        };
        if gravity(new) > gravity(old) || new.exceeds(old.rounded()) {
            Some(Self::Grew)
        } else if gravity(old) == 2 && gravity(new) < 2 || old.rounded().exceeds(new.ceiling()) {
            Some(Self::Shrank)
        } else {
            (old.status != new.status).then_some(Self::Changed)
        }
    }

    pub fn trend(self) -> Trend {
        match self {
            Self::NewFailure | Self::Grew | Self::Skipped | Self::Missing => Trend::Regression,
            Self::Fixed => Trend::Fix,
            Self::Shrank | Self::Changed | Self::Added => Trend::Other,
        }
    }
}

/// The least number of three significant digits that is not below `error`. A spreadsheet keeps that many.
fn round_up(error: f32) -> f32 {
    let parse = |text: &str| text.parse::<f32>().expect("a formatted number");
    let nearest = format!("{error:.2e}");
    match nearest.split_once('e') {
        Some((digits, exponent)) if parse(&nearest) < error => {
            parse(&format!("{:.2}e{exponent}", parse(digits) + 0.01))
        }
        _ => parse(&nearest),
    }
}
