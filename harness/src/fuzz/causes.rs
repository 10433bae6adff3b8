//! Counts random scenes by their status, and the failing ones by their cause.

use std::collections::BTreeMap;

use fogcheck_backends::software::Fault;
use fogcheck_oracle::{Rule, Scene};
use fogcheck_reports::Status;
use fogcheck_runner::{Judgement, Remark};

#[derive(Default)]
pub struct Causes {
    pub statuses: BTreeMap<Status, u64>,
    pub groups: BTreeMap<Cause, Group>,
    /// For crashes and for hangs that no single scene causes: how many there were, and the first.
    pub sequences: BTreeMap<Status, (u64, Sequence)>,
    /// Why a scene was skipped, if one was.
    pub skip_reason: String,
    pub has_judged_fog_or_light: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    /// A crash or a hang.
    NoAnswer(Status),
    /// With the rule that the scene is about.
    Unexplained(Rule),
    Fault(Fault),
}

/// The scenes that fail for one cause.
pub struct Group {
    pub scenes: u64,
    /// The number of the first of them that has the fewest other causes, and why it got no answer, if it got none.
    pub example: u32,
    pub reason: String,
    example_causes: usize,
}

/// Scenes that crashed or hung the driver when they were drawn together, although neither half of them did.
pub struct Sequence {
    pub scenes: Vec<Scene>,
    pub status: Status,
    pub reason: String,
}

impl Causes {
    pub(super) fn add(&mut self, example: u32, judgement: &Judgement, causes: &[Cause]) {
        *self.statuses.entry(judgement.status).or_default() += 1;
        let reason = if let Some(Remark::NoAnswer(reason)) = &judgement.remark { reason } else { "" };
        for &cause in causes {
            let this = || Group { scenes: 0, example, reason: reason.into(), example_causes: causes.len() };
            let group = self.groups.entry(cause).or_insert_with(this);
            if causes.len() < group.example_causes {
                *group = Group { scenes: group.scenes, ..this() };
            }
            group.scenes += 1;
        }
    }
}
