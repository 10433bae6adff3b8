//! Weighs what each case suggests against the whole run: the fewest faults that explain the most cases.
//!
//! This needs only what a run stores, since merged shards rule out more faults than each did.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::{FaultNames, Finding, Kind, Notes, Row, Run, Status};

/// These cases repeat others in a special way, on which a reader would blame a fault that has nothing to do with it.
const DETOURS: [&str; 3] = ["alone.", "geometry.", "route."];

/// A case that needs any one of `faults`, perhaps among other needs.
struct Need<'a> {
    row: &'a Row,
    faults: Vec<String>,
}

impl Run {
    /// Gives each row the faults that are not ruled out and the rule that follows from them, and the run its findings.
    pub fn rank_faults(&mut self) {
        let notes = &self.notes;
        for row in &mut self.rows {
            if let Some(suspects) = notes.suspects.get(&row.case) {
                row.fault = notes.standing(&suspects.faults);
                row.rule = notes.broken_rule(&row.fault, &suspects.rule).to_owned();
                row.grade = notes.rules.get(&row.rule).map_or(String::new(), |rule| rule.grade.clone());
            }
        }

        let (mut failing, mut unsettled) = (Vec::new(), Vec::new());
        let mut unexplained: BTreeMap<&str, Vec<&Row>> = BTreeMap::new();
        for row in &self.rows {
            let needs = notes.standing(notes.suspects_of(row)).0.into_iter().map(|faults| Need { row, faults });
            match row.status {
                Status::Fail if needs.len() == 0 => unexplained.entry(&row.rule).or_default().push(row),
                Status::Fail => failing.extend(needs),
                Status::Info => unsettled.extend(needs),
                _ => {}
            }
        }
        let mut findings = notes.cover(failing);
        // A fault that fails cases may show in `info` cases too, and is one finding all the same.
        unsettled.retain(|need| !findings.iter().flat_map(|it| &it.faults).any(|fault| need.faults.contains(fault)));
        findings.extend(notes.cover(unsettled));
        let mut unexplained = Vec::from_iter(unexplained.into_values());
        unexplained.sort_by_key(|rows| Reverse(rows.len()));
        findings.extend(unexplained.iter().map(|rows| notes.unexplained(rows)));
        self.findings = findings;
    }
}

impl Notes {
    /// Results without their notes, and those of format 1, have the suspects only in their rows.
    fn suspects_of<'a>(&'a self, row: &'a Row) -> &'a FaultNames {
        self.suspects.get(&row.case).map_or(&row.fault, |suspects| &suspects.faults)
    }

    fn refuted_by(&self, fault: &str) -> Option<&String> {
        self.faults.get(fault)?.refuted_by.as_ref()
    }

    /// The suspects that are not ruled out. If one that is had no alternative, nothing is explained.
    fn standing(&self, suspects: &FaultNames) -> FaultNames {
        let mut standing = suspects.clone();
        for alternatives in &mut standing.0 {
            alternatives.retain(|fault| self.refuted_by(fault).is_none());
        }
        if standing.0.iter().any(Vec::is_empty) { FaultNames::default() } else { standing }
    }

    /// The rule that some alternatives agree on breaking, unless one of the faults breaks the case's own.
    fn broken_rule<'a>(&'a self, faults: &FaultNames, own: &'a str) -> &'a str {
        let rule_of = |fault: &String| self.faults.get(fault).map_or(own, |note| &note.rule);
        let agreed = faults.0.iter().find(|names| names.iter().all(|fault| rule_of(fault) == rule_of(&names[0])));
        agreed.filter(|_| faults.iter().all(|fault| rule_of(fault) != own)).map_or(own, |names| rule_of(&names[0]))
    }

    /// Takes the fault that meets the most needs, until none is left.
    fn cover(&self, mut open: Vec<Need>) -> Vec<Finding> {
        let mut found = Vec::new();
        loop {
            let mut meets: BTreeMap<&String, Vec<usize>> = BTreeMap::new();
            for (index, need) in open.iter().enumerate() {
                need.faults.iter().for_each(|fault| meets.entry(fault).or_default().push(index));
            }
            let Some(most) = meets.values().min_by_key(|needs| Reverse(needs.len())) else { return found };
            let faults: Vec<_> = meets.iter().filter(|(_, needs)| *needs == most).map(|(&it, _)| it.clone()).collect();
            let met = open.extract_if(.., |need| need.faults.contains(&faults[0]));
            let mut rows: Vec<_> = met.map(|need| need.row).collect();
            rows.dedup_by_key(|row| &row.case);
            found.push(self.diagnosed(faults, &rows));
        }
    }

    fn diagnosed(&self, faults: Vec<String>, rows: &[&Row]) -> Finding {
        // A broken rule is a plainer example than a matter of precision, and a name grows with each state of its case.
        let complexity = |row: &&&Row| {
            let is_of_precision = row.kind == Some(Kind::Precision);
            let is_detour = DETOURS.iter().any(|group| row.case.starts_with(group));
            (self.suspects_of(row).iter().count(), is_of_precision, is_detour, row.case.split('.').count(), row.samples)
        };
        let mut finding = finding(faults, rows, rows.iter().min_by_key(complexity).expect("a fault has a case"));
        if let Some(note) = self.faults.get(&finding.faults[0]) {
            finding.rule.clone_from(&note.rule);
            finding.kind = finding.kind.map(|kind| if note.is_of_precision { Kind::Precision } else { kind });
        }
        finding
    }

    fn unexplained(&self, rows: &[&Row]) -> Finding {
        // A larger error is likely to hold a known fault's share too.
        let example = rows.iter().min_by(|a, b| a.max_error.total_cmp(&b.max_error)).expect("a group has a case");
        let suspects = rows.iter().flat_map(|row| self.suspects_of(row).iter());
        let resembles = suspects.filter_map(|fault| Some((fault.clone(), self.refuted_by(fault)?.clone()))).collect();
        Finding { resembles, ..finding(Vec::new(), rows, example) }
    }
}

fn finding(faults: Vec<String>, rows: &[&Row], example: &Row) -> Finding {
    Finding {
        faults,
        rule: example.rule.clone(),
        kind: rows.iter().filter(|row| row.status == Status::Fail).map(|row| row.kind.unwrap_or(Kind::Rule)).max(),
        cases: rows.iter().map(|row| row.case.clone()).collect(),
        example: example.case.clone(),
        resembles: BTreeMap::new(),
    }
}
