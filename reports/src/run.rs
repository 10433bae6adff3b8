//! One run's results, as plain data.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize};

/// How the name of a case from a user's scene file begins.
pub const USERS_PREFIX: &str = "file.";

/// The variant of a device that transforms and lights on the CPU, and is judged more loosely for it.
pub(crate) const SOFTWARE_VERTEX_PROCESSING: &str = "software-vertex-processing";

/// Everything that a run stores in its output folder.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Run {
    pub setup: Setup,
    /// One row a case, sorted by name.
    pub rows: Vec<Row>,
    /// The worst samples of each failing case, sorted by case and then worst first.
    pub failures: Vec<FailedSample>,
    pub notes: Notes,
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

    /// What was tested, in a few words.
    pub fn label(&self) -> String {
        let mut words = vec![self.setup.backend.as_str(), &self.setup.device, &self.setup.driver];
        words.retain(|word| !word.is_empty());
        words.dedup();
        if words.is_empty() { "unknown driver".to_owned() } else { words.join(", ") }
    }
}

/// What was tested, and how.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    pub suite_version: String,
    pub backend: String,
    pub device: String,
    pub driver: String,
    pub dll_sha256: Option<String>,
    /// The path of the DLL that was loaded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dll: Option<String>,
    /// The path of the user's shader that was under test.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shader: Option<String>,
    /// The settings that reached the driver, such as environment variables, by name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub configuration: BTreeMap<String, String>,
    /// Why the run is no pass even if nothing in it fails.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shortfall: Option<String>,
    pub profile: String,
    /// The variant that the driver follows, for each point on which Windows drivers differ.
    pub variants: BTreeMap<String, String>,
    /// The seed of the suite's parameter sweeps.
    pub seed: u64,
    /// The globs that selected the cases; empty for all of them.
    pub filters: Vec<String>,
    /// K and N of `--shard K/N`, with K from 1 to N.
    pub shard: Option<(u32, u32)>,
    /// The words of a command that repeats the run, without its filters, shard, baseline and output folder.
    pub command: Vec<String>,
}

/// What happened to a case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Pass,
    Fail,
    /// The case asks an unsettled question, and records the driver's answer.
    Info,
    Skip,
    /// The case failed, and gave another result when it was drawn again.
    Flaky,
    Crash,
    Timeout,
}

impl Status {
    pub const ALL: [Self; 7] =
        [Self::Pass, Self::Fail, Self::Info, Self::Skip, Self::Flaky, Self::Crash, Self::Timeout];

    pub fn name(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Fail => "fail",
            Self::Info => "info",
            Self::Skip => "skip",
            Self::Flaky => "flaky",
            Self::Crash => "crash",
            Self::Timeout => "timeout",
        }
    }

    /// Whether this status makes a run without a baseline exit with 1.
    pub fn is_failure(self) -> bool {
        matches!(self, Self::Fail | Self::Flaky | Self::Crash | Self::Timeout)
    }
}

/// How serious a failure is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// A looser profile accepts the result: it exceeds this project's policy, and breaks no rule of Direct3D.
    Precision,
    /// No profile accepts the result.
    Rule,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Precision => "precision",
            Self::Rule => "rule",
        }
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
    /// The catalogued faults that reproduce the case's pixels: `a|b+c` is a or b, together with c.
    pub fault: String,
    /// The rule's grade: `documented`, `observed` or `unsettled`.
    pub grade: String,
    /// Samples that would accept anything.
    pub undecided_samples: u64,
    /// Why a case was skipped, how it crashed, what an `info` case saw, or what a pass leaves open.
    pub detail: String,
}

impl Row {
    /// Whether the case is a user's scene file that would accept any result. In the suite that is done on purpose.
    pub fn is_unjudged_file(&self) -> bool {
        self.status == Status::Info && self.case.starts_with(USERS_PREFIX)
    }
}

/// A line of `failures.csv`: the worst channel of one sample.
#[derive(Clone, Debug, PartialEq)]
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
    pub actual: Option<f32>,
    pub kind: Kind,
}

/// What a reader needs beside the rows, stored so that a report needs no other source.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Notes {
    /// What each case checks, by name.
    pub cases: BTreeMap<String, String>,
    /// The rules that the rows name, by id.
    pub rules: BTreeMap<String, RuleNote>,
    /// The faults that the rows name.
    pub faults: BTreeMap<String, FaultNote>,
    /// The worst scene of each failing case, by the case's name.
    pub scenes: BTreeMap<String, SceneNote>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RuleNote {
    pub statement: String,
    pub grade: String,
    pub evidence: String,
    /// The title and the address of each source.
    #[serde(default)]
    pub sources: Vec<(String, String)>,
    /// What speaks against the rule.
    #[serde(default)]
    pub contrary: Option<String>,
}

impl RuleNote {
    /// The statement, and after it any evidence to the contrary.
    pub fn with_contrary(&self) -> String {
        match &self.contrary {
            Some(contrary) => format!("{} Against it: {contrary}", self.statement),
            None => self.statement.clone(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FaultNote {
    /// A sentence on the cause.
    pub cause: String,
    /// The id of the rule that the fault breaks.
    pub rule: String,
    /// Whether it only exceeds the precision policy, even where it meets a graver fault in one case.
    #[serde(default)]
    pub is_of_precision: bool,
    /// What is known to cause it from beneath a Direct3D layer, which is then not accused of breaking the rule.
    #[serde(default)]
    pub cause_beneath: Option<String>,
    /// Where the fault was reported in public.
    pub source: Option<String>,
    /// A case that the driver passes and that this fault would fail. Such a fault is no diagnosis.
    pub refuted_by: Option<String>,
}

/// Pictures of a scene's samples, and a plot of its case.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SceneNote {
    pub width: u32,
    pub height: u32,
    /// 0xRRGGBB for each sample, row by row.
    pub expected: Vec<u32>,
    pub actual: Vec<u32>,
    /// For each sample, how far its worst channel lies outside the accepted interval; finite, and 0 where it passes.
    #[serde(deserialize_with = "numbers")]
    pub excess: Vec<f32>,
    pub plot: Plot,
}

/// The accepted band and the driver's values, usually as fog factor against distance.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plot {
    pub x_label: String,
    pub y_label: String,
    /// Finite `[x, low, high, actual]`, sorted by x.
    #[serde(deserialize_with = "points")]
    pub points: Vec<[f32; 4]>,
}

/// JSON stores a number that is not finite as `null`. One stray such number must not cost the whole run.
fn numbers<'de, D: Deserializer<'de>>(source: D) -> Result<Vec<f32>, D::Error> {
    Ok(Vec::<Option<f32>>::deserialize(source)?.into_iter().map(|number| number.unwrap_or(f32::MAX)).collect())
}

/// Leaves out the points that have a `null`, for the same reason.
fn points<'de, D: Deserializer<'de>>(source: D) -> Result<Vec<[f32; 4]>, D::Error> {
    let whole = |[x, low, high, actual]: [Option<f32>; 4]| Some([x?, low?, high?, actual?]);
    Ok(Vec::deserialize(source)?.into_iter().filter_map(whole).collect())
}
