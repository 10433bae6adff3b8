//! What the oracle says of one answer of a driver's. Its scenes count from the first of that request.

use fogcheck_cases::Curve;
use fogcheck_oracle::scene::Rect;
use fogcheck_oracle::{Formula, Outcome, Pixel, Quirk, Range, Rule, Set, Setting, Undefined};
use fogcheck_reports::{Kind, Status};

/// How many of a failing case's samples are reported.
pub const FAILURES_KEPT: usize = 5;

#[derive(Default)]
pub struct Judgement {
    pub status: Status,
    /// Samples checked, which leaves out the undecided ones.
    pub samples: u64,
    pub failed_samples: u64,
    pub undecided_samples: u64,
    /// Over the failed samples if there are any, else over all.
    pub max_error: f32,
    pub kind: Option<Kind>,
    pub remark: Option<Remark>,
    /// Why the first undecided sample accepts anything.
    pub undecided: Option<Undecided>,
    /// The unsettled questions on which a pass depends.
    pub leans_on: Set<Rule>,
    /// The worst sample of each of the worst scenes, worst first.
    pub failures: Vec<Failure>,
    pub evidence: Option<Evidence>,
}

/// What a status leaves unsaid.
#[derive(Clone, Debug, PartialEq)]
pub enum Remark {
    /// Why there is no answer to judge.
    NoAnswer(String),
    /// The driver refused what it may refuse, for this reason.
    Refused(String),
    Seen(Seen),
    PixelsNotDrawn,
    /// The worst scene does not fail so when it is drawn alone.
    StaleState,
    /// Drawn again, it gave another result.
    Changed,
    /// Drawn again, it gave none, for this reason.
    NotRepeated(String),
}

/// A driver's answer to an unsettled question.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Seen {
    Without(Quirk),
    With(Quirk),
    Reference { red: f32 },
    Other { red: f32, reference: f32 },
    NothingDrawn,
}

pub enum Undecided {
    Scene(usize, Undefined),
    /// The scene has an undocumented value, and the driver refused a call for this reason.
    Refused(usize, String),
    Formula(Undefined),
}

/// The worst channel of a sample that is not accepted. For a formula, `scene` is the curve and `at[0]` the input's place.
#[derive(Clone, Copy)]
pub struct Failure {
    pub scene: usize,
    pub at: [u32; 2],
    pub channel: usize,
    pub reference: f32,
    pub accepted: Range,
    /// `None` where the pixel was not drawn.
    pub actual: Option<f32>,
    pub kind: Kind,
}

/// What is kept of a wrong or unusual answer, to diagnose and to show it.
pub enum Evidence {
    /// Of each scene: its worst failing sample, worst first; a middling one; and its last passing one.
    Pixels { worst: Vec<Observation>, middling: Vec<Observation>, right: Vec<Observation>, patch: Patch },
    /// The wrong values come worst first. The curve that has the worst is kept with all of its values.
    Values { wrong: Vec<Reading>, right: Vec<Reading>, worst_curve: (Curve, Vec<f32>) },
    /// A pixel that is not the reference under this setting, in answer to an unsettled question.
    Unusual(Observation, Setting),
}

/// A driver's pixel.
#[derive(Clone, Copy)]
pub struct Observation {
    pub scene: usize,
    pub at: [u32; 2],
    pub pixel: Pixel,
}

/// A failing sample, and the pixels of an area around it.
pub struct Patch {
    pub worst: Observation,
    pub area: Rect,
    pub pixels: Vec<Pixel>,
}

/// A driver's value of a single formula.
#[derive(Clone, Copy)]
pub struct Reading {
    pub formula: Formula,
    pub input: f32,
    pub value: f32,
}

impl Failure {
    /// How far it lies outside what is accepted.
    pub fn excess(&self) -> f32 {
        self.actual.map_or(f32::INFINITY, |actual| self.accepted.excess(actual))
    }
}

impl Judgement {
    /// One that has no sample yet.
    pub fn new(status: Status, remark: Option<Remark>) -> Self {
        Self { status, remark, ..Self::default() }
    }

    pub fn is_stale(&self) -> bool {
        self.remark == Some(Remark::StaleState)
    }

    /// Counts one sample, and settles the status as far as it is known.
    pub(crate) fn count(&mut self, outcome: Outcome, error: f32) {
        match outcome {
            Outcome::Undecided => return self.undecided_samples += 1,
            Outcome::Pass if self.status == Status::Fail => {}
            Outcome::Pass => (self.status, self.max_error) = (Status::Pass, self.max_error.max(error)),
            Outcome::Fail | Outcome::NotDrawn => {
                self.max_error = if self.status == Status::Fail { self.max_error.max(error) } else { error };
                self.status = Status::Fail;
                self.failed_samples += 1;
            }
        }
        self.samples += 1;
    }
}
