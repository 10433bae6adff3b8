//! Ranks the faults that a run's rows name: the fewest faults that explain the most cases.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::{FailedSample, Kind, Row, RuleNote, Run, Status};

/// What a run's failures come down to.
#[derive(Clone, Debug, PartialEq)]
pub struct Findings<'a> {
    /// Most cases first, and the unsettled ones after all others.
    pub diagnosed: Vec<Finding<'a>>,
    /// Most cases first.
    pub unexplained: Vec<Unexplained<'a>>,
}

/// A diagnosed fault.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding<'a> {
    /// The fault's name, or the names of several that this run cannot tell apart.
    pub faults: Vec<&'a str>,
    /// A sentence on the cause of each of `faults`; empty where the run has no note.
    pub causes: Vec<&'a str>,
    /// The id of the rule that the first fault breaks.
    pub rule: &'a str,
    pub rule_note: Option<&'a RuleNote>,
    /// What is known to cause the first fault from beneath a Direct3D layer.
    pub cause_beneath: Option<&'a str>,
    /// The gravest kind among the cases. `None` for an unsettled finding, which shows in `info` cases and fails nobody.
    pub kind: Option<Kind>,
    /// The cases that it explains, wholly or with other faults.
    pub cases: Vec<&'a Row>,
    /// The case that names the fewest faults, then the one with the shortest name.
    pub example: &'a Row,
    /// The example's worst sample.
    pub sample: Option<&'a FailedSample>,
}

/// The failing cases of one rule that no catalogued fault explains.
#[derive(Clone, Debug, PartialEq)]
pub struct Unexplained<'a> {
    pub rule: &'a str,
    pub rule_note: Option<&'a RuleNote>,
    /// The gravest kind among the cases.
    pub kind: Kind,
    pub cases: Vec<&'a Row>,
    /// Faults that reproduce some of the cases, each with a passing case that it would fail too.
    pub resembles: BTreeMap<&'a str, &'a str>,
    pub example: &'a Row,
    pub sample: Option<&'a FailedSample>,
}

/// What a case's result is put down to.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Cause {
    pub label: String,
    pub sentence: String,
}

/// One `+` part of a row's `fault`: any of `faults` accounts for it.
struct Need<'a> {
    row: &'a Row,
    faults: Vec<&'a str>,
}

/// Diagnoses a run from its rows' `fault` column.
pub fn findings(run: &Run) -> Findings<'_> {
    let (mut failing, mut unsettled) = (Vec::new(), Vec::new());
    let mut unexplained: BTreeMap<&str, Vec<&Row>> = BTreeMap::new();
    for row in &run.rows {
        match (row.status, needs(run, row)) {
            (Status::Fail, Some(needs)) => failing.extend(needs),
            (Status::Fail, None) => unexplained.entry(&row.rule).or_default().push(row),
            (Status::Info, Some(needs)) => unsettled.extend(needs),
            _ => {}
        }
    }

    let mut diagnosed = cover(run, failing);
    // A fault that fails cases may show in `info` cases too, and is one finding all the same.
    let named: BTreeSet<&str> = diagnosed.iter().flat_map(|finding| finding.faults.iter().copied()).collect();
    unsettled.retain(|need| !need.faults.iter().any(|fault| named.contains(fault)));
    diagnosed.extend(cover(run, unsettled));

    let mut unexplained: Vec<_> =
        unexplained.into_iter().map(|(rule, cases)| Unexplained::new(run, rule, cases)).collect();
    unexplained.sort_by_key(|group| Reverse(group.cases.len()));
    Findings { diagnosed, unexplained }
}

fn parts(row: &Row) -> impl Iterator<Item = impl Iterator<Item = &str>> {
    row.fault.split('+').map(|part| part.split('|').map(str::trim).filter(|fault| !fault.is_empty()))
}

fn refuted_by<'a>(run: &'a Run, fault: &str) -> Option<&'a str> {
    run.notes.faults.get(fault)?.refuted_by.as_deref()
}

/// `None` unless every part of the row has a fault that stands.
fn needs<'a>(run: &Run, row: &'a Row) -> Option<Vec<Need<'a>>> {
    let need = |faults: Vec<_>| (!faults.is_empty()).then_some(Need { row, faults });
    parts(row).map(|part| need(part.filter(|fault| refuted_by(run, fault).is_none()).collect())).collect()
}

/// Takes the fault that meets the most needs, until none is left.
fn cover<'a>(run: &'a Run, mut open: Vec<Need<'a>>) -> Vec<Finding<'a>> {
    let mut found = Vec::new();
    loop {
        let mut meets: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        for (index, need) in open.iter().enumerate() {
            need.faults.iter().for_each(|fault| meets.entry(fault).or_default().push(index));
        }
        let Some(most) = meets.values().min_by_key(|needs| Reverse(needs.len())) else { return found };
        let faults: Vec<&str> = meets.iter().filter(|(_, needs)| *needs == most).map(|(fault, _)| *fault).collect();
        let mut cases: Vec<&Row> =
            open.extract_if(.., |need| need.faults.contains(&faults[0])).map(|need| need.row).collect();
        cases.dedup_by_key(|row| &row.case);
        found.push(Finding::new(run, faults, cases));
    }
}

fn simplest<'a>(run: &'a Run, cases: &[&'a Row]) -> (&'a Row, Option<&'a FailedSample>) {
    // Among equals in their number of faults, a broken rule is a plainer example than a matter of precision.
    let example = cases.iter().min_by_key(|row| {
        // A name grows with each state that a case adds.
        (parts(row).flatten().count(), row.kind == Some(Kind::Precision), row.case.split('.').count(), row.samples)
    });
    let example = example.expect("a group has a case");
    (example, run.worst_samples(&example.case).first())
}

fn gravest(cases: &[&Row]) -> Option<Kind> {
    cases.iter().filter(|row| row.status == Status::Fail).map(|row| row.kind.unwrap_or(Kind::Rule)).max()
}

impl<'a> Finding<'a> {
    fn new(run: &'a Run, faults: Vec<&'a str>, cases: Vec<&'a Row>) -> Self {
        let (example, sample) = simplest(run, &cases);
        let note = |fault: &str| run.notes.faults.get(fault);
        let causes = faults.iter().map(|fault| note(fault).map_or("", |note| &note.cause)).collect();
        let is_of_precision = note(faults[0]).is_some_and(|note| note.is_of_precision);
        let rule = note(faults[0]).map_or(&example.rule, |note| &note.rule);
        Self {
            cause_beneath: note(faults[0]).and_then(|note| note.cause_beneath.as_deref()),
            faults,
            causes,
            rule,
            rule_note: run.notes.rules.get(rule),
            kind: gravest(&cases).map(|kind| if is_of_precision { Kind::Precision } else { kind }),
            cases,
            example,
            sample,
        }
    }

    /// Whether it only answers an unsettled question.
    pub fn is_unsettled(&self) -> bool {
        self.kind.is_none()
    }
}

impl<'a> Unexplained<'a> {
    fn new(run: &'a Run, rule: &'a str, cases: Vec<&'a Row>) -> Self {
        // A larger error is likely to hold a known fault's share too.
        let example = cases.iter().min_by(|a, b| a.max_error.total_cmp(&b.max_error)).expect("a group has a case");
        let (example, sample) = simplest(run, &[example]);
        let named = cases.iter().flat_map(|row| parts(row).flatten());
        let resembles = named.filter_map(|fault| Some((fault, refuted_by(run, fault)?))).collect();
        let kind = gravest(&cases).unwrap_or(Kind::Rule);
        Self { rule, rule_note: run.notes.rules.get(rule), kind, cases, resembles, example, sample }
    }
}

impl<'a> Findings<'a> {
    /// The cause of each case that is part of a finding, by the case's name.
    pub(crate) fn causes(&self) -> BTreeMap<&'a str, Cause> {
        let mut causes: BTreeMap<&str, Cause> = BTreeMap::new();
        for finding in &self.diagnosed {
            for row in &finding.cases {
                let Cause { label, sentence } = causes.entry(&row.case).or_default();
                *label += if label.is_empty() { "diagnosed: " } else { "+" };
                *label += &finding.faults.join("|");
                *sentence = format!("{sentence} {}", finding.causes.join(" Or: ")).trim().to_owned();
            }
        }
        for group in &self.unexplained {
            let sentence = group.rule_note.map_or(String::new(), |note| format!("The rule: {}", note.with_contrary()));
            let cause = Cause { label: format!("unexplained: {}", group.rule), sentence };
            causes.extend(group.cases.iter().map(|row| (row.case.as_str(), cause.clone())));
        }
        causes
    }
}
