//! What each case's result is put down to, in the words of baselines, diffs and JUnit.

use std::collections::BTreeMap;

use crate::{Run, Status};

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Cause {
    pub label: String,
    pub sentence: String,
}

impl Cause {
    pub fn labelled(label: String) -> Self {
        Self { label, sentence: String::new() }
    }
}

impl Run {
    /// A sentence on the fault; empty where the run has no note.
    pub(crate) fn cause_of(&self, fault: &str) -> &str {
        self.notes.faults.get(fault).map_or("", |note| &note.cause)
    }

    /// The cause of each case that is part of a finding, by the case's name.
    pub(crate) fn found_causes(&self) -> BTreeMap<&str, Cause> {
        let mut causes: BTreeMap<&str, Cause> = BTreeMap::new();
        for finding in &self.findings {
            let sentences: Vec<_> = finding.faults.iter().map(|fault| self.cause_of(fault)).collect();
            for case in &finding.cases {
                let Cause { label, sentence } = causes.entry(case).or_default();
                if finding.faults.is_empty() {
                    *label = format!("unexplained: {}", finding.rule);
                    sentence.extend(
                        self.notes.rules.get(&finding.rule).map(|it| format!("The rule: {}", it.with_contrary())),
                    );
                } else {
                    *label += if label.is_empty() { "diagnosed: " } else { "+" };
                    *label += &finding.faults.join("|");
                    *sentence = format!("{sentence} {}", sentences.join(" Or: ")).trim().to_owned();
                }
            }
        }
        causes
    }

    /// A cause for each case that does not pass.
    pub(crate) fn causes(&self) -> BTreeMap<&str, Cause> {
        let mut causes = self.found_causes();
        for row in self.rows.iter().filter(|row| row.status != Status::Pass) {
            let colon = if row.detail.is_empty() { "" } else { ": " };
            causes.entry(&row.case).or_insert(Cause::labelled([row.status.name(), colon, &row.detail].concat()));
        }
        causes
    }
}
