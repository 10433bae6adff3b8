//! One run's results, as plain data.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::{FaultNames, Notes, Setup, number};

/// How the name of a case from a user's scene file begins.
pub const USERS_PREFIX: &str = "file.";

/// Everything that a run stores in its output folder.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Run {
    pub setup: Setup,
    /// One row a case, sorted by name.
    pub rows: Vec<Row>,
    /// The worst samples of each failing case, sorted by case and then worst first.
    pub failures: Vec<FailedSample>,
    pub notes: Notes,
    /// What [`Run::rank_faults`] made of the rest: the faults that fail cases, those that only answer unsettled
    /// questions, and the unexplained failures. Each sort has the one with the most cases first.
    pub findings: Vec<Finding>,
}

impl Run {
    /// The row of a case.
    pub fn row(&self, case: &str) -> Option<&Row> {
        self.rows.binary_search_by(|row| row.case.as_str().cmp(case)).ok().map(|index| &self.rows[index])
    }

    /// A case's stored samples, worst first.
    pub fn worst_samples(&self, case: &str) -> &[FailedSample] {
        let from_case = &self.failures[self.failures.partition_point(|sample| sample.case.as_str() < case)..];
        &from_case[..from_case.partition_point(|sample| sample.case == case)]
    }

    /// How many cases have this status.
    pub fn count(&self, status: Status) -> usize {
        self.rows.iter().filter(|row| row.status == status).count()
    }

    /// Whether only the rows are known, because no `run.json` belongs to them.
    pub fn is_bare(&self) -> bool {
        self.setup == Setup::default()
    }

    /// Puts rows and failures in the order of their cases' names. The error is a case that has two rows.
    pub(crate) fn sort(&mut self) -> Result<(), String> {
        self.rows.sort_by(|a, b| a.case.cmp(&b.case));
        self.failures.sort_by(|a, b| a.case.cmp(&b.case));
        self.rows.windows(2).find(|pair| pair[0].case == pair[1].case).map_or(Ok(()), |pair| Err(pair[0].case.clone()))
    }

    /// What was tested, in a few words.
    pub fn label(&self) -> String {
        let mut words = vec![self.setup.backend.as_str(), &self.setup.device, &self.setup.driver];
        words.retain(|word| !word.is_empty());
        words.dedup();
        if words.is_empty() { "unknown driver".to_owned() } else { words.join(", ") }
    }
}

fogcheck_oracle::named! {
    /// What happened to a case.
    #[derive(Default)]
    pub enum Status {
        Pass = "pass",
        Fail = "fail",
        /// The case asks an unsettled question, and records the driver's answer.
        Info = "info",
        #[default]
        Skip = "skip",
        /// The case failed, and gave another result when it was drawn again.
        Flaky = "flaky",
        Crash = "crash",
        Timeout = "timeout",
    }
}

impl Status {
    /// Whether this status makes a run without a baseline exit with 1.
    pub fn is_failure(self) -> bool {
        matches!(self, Self::Fail | Self::Flaky | Self::Crash | Self::Timeout)
    }

    /// Whether it means that `case` is a user's scene file that would accept any result. The suite's do so on purpose.
    pub fn is_unjudged_file(self, case: &str) -> bool {
        self == Self::Info && case.starts_with(USERS_PREFIX)
    }
}

fogcheck_oracle::named! {
    /// How serious a failure is.
    pub enum Kind {
        /// A looser profile accepts the result: it exceeds this project's policy, and breaks no rule of Direct3D.
        Precision = "precision",
        /// No profile accepts the result.
        Rule = "rule",
    }
}

/// A line of `results.csv`.
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub case: String,
    pub status: Status,
    /// Samples checked, which leaves out the undecided ones.
    pub samples: u64,
    pub failed_samples: u64,
    /// The largest distance of a channel from the reference, on a scale of 0 to 1: over the failed samples if there
    /// are any, else over all of them. Infinite for a NaN.
    pub max_error: f32,
    pub kind: Option<Kind>,
    /// The id of the rule that the case checks or, where a fault explains its failure, that the fault breaks.
    pub rule: String,
    /// The catalogued faults that reproduce the case's pixels, and that the run does not rule out.
    pub fault: FaultNames,
    /// The rule's grade: `documented`, `observed` or `unsettled`.
    pub grade: String,
    /// Samples that would accept anything.
    pub undecided_samples: u64,
    /// Why a case was skipped, how it crashed, what an `info` case saw, or what a pass leaves open.
    pub detail: String,
}

/// A line of `failures.csv`: the worst channel of one sample.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct FailedSample {
    pub case: String,
    /// The scene's position in its case, from 0.
    pub scene: usize,
    pub x: u32,
    pub y: u32,
    pub channel: String,
    /// The states and values that lead to the pixel, as `name=value` words.
    pub inputs: String,
    pub reference: f32,
    pub low: f32,
    pub high: f32,
    /// `None` where the pixel was not drawn.
    #[serde(deserialize_with = "csv::invalid_option")]
    pub actual: Option<f32>,
    pub kind: Kind,
}

impl FailedSample {
    pub(crate) const NOT_DRAWN: &str = "not drawn";

    pub(crate) fn actual_text(&self) -> String {
        self.actual.map_or(Self::NOT_DRAWN.to_owned(), number)
    }

    /// Its place, its value and what was accepted.
    pub(crate) fn describe(&self) -> String {
        let Self { scene, x, y, channel, .. } = self;
        let [reference, low, high] = [self.reference, self.low, self.high].map(number);
        let value = |actual| format!("{channel} is {}, expected {reference} ({low} to {high})", number(actual));
        format!("scene {scene}, pixel ({x}, {y}): {}", self.actual.map_or(Self::NOT_DRAWN.to_owned(), value))
    }
}

/// A fault with the cases that it explains, or the failing cases of one rule that no catalogued fault explains.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    /// The fault's name, or the names of several that this run cannot tell apart; none for unexplained failures.
    pub faults: Vec<String>,
    /// The id of the rule that the first fault breaks, or that the unexplained cases check.
    pub rule: String,
    /// The gravest kind among the cases. `None` for a fault that shows only in `info` cases, and fails nobody.
    pub kind: Option<Kind>,
    /// A fault may explain a case together with others.
    pub cases: Vec<String>,
    pub example: String,
    /// Faults that reproduce some unexplained cases, each with a passing case that it would fail too.
    pub resembles: BTreeMap<String, String>,
}
