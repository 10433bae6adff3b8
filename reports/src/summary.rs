//! The short account of a run that a terminal shows: causes first, counts last.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::store::number;
use crate::text::{counted, plain_lines, some_of};
use crate::{FailedSample, Finding, Kind, Row, RuleNote, Run, Status, Unexplained, findings};

/// How many groups of unexplained failures, crashes or skips are spelt out. Diagnosed faults always are.
const GROUPS_SHOWN: usize = 8;

/// The summary of a run, safe to print whatever the driver said.
pub fn summary(run: &Run) -> String {
    let found = findings(run);
    let (unsettled, faults): (Vec<_>, Vec<_>) = found.diagnosed.iter().partition(|finding| finding.is_unsettled());
    let mut lines = Vec::new();
    let mut section = |title: &str, body: Vec<String>| {
        if !body.is_empty() {
            lines.push(title.to_owned());
            lines.extend(body.into_iter().map(|line| format!("  {line}")));
            lines.push(String::new());
        }
    };

    section(
        "Diagnosed faults",
        faults.iter().zip(1..).flat_map(|(finding, rank)| fault_lines(finding, rank)).collect(),
    );
    section("Unexplained failures", first_groups(found.unexplained.iter().map(unexplained_lines)));
    section("Unsettled behaviour, which fails nobody", unsettled.into_iter().flat_map(unsettled_lines).collect());
    section("Crashed", by_detail(run, Status::Crash));
    section("Timed out", by_detail(run, Status::Timeout));
    section("Flaky", by_detail(run, Status::Flaky));
    section("Skipped", by_detail(run, Status::Skip));
    let is_partly_open =
        |row: &&Row| row.is_unjudged_file() || (row.status == Status::Pass && row.undecided_samples > 0);
    let open: Vec<_> = run.rows.iter().filter(is_partly_open).collect();
    section("Not judged", first_groups(open.iter().map(|row| vec![format!("{}: {}", row.case, row.detail)])));

    if !run.setup.variants.is_empty() {
        lines.push(format!("Variants: {}", run.setup.variant_list()));
    }
    if !run.is_bare() {
        lines.push(format!("{}, profile {}", run.label(), run.setup.profile));
    }
    if let Some((dll, hash)) = run.setup.dll.as_ref().zip(run.setup.dll_sha256.as_ref()) {
        lines.push(format!("DLL: {dll}, SHA-256 {hash}"));
    }
    if !run.setup.configuration.is_empty() {
        lines.push(format!("Configuration: {}", run.setup.configuration_list()));
    }
    let with_caveat = run.rows.iter().filter(|row| row.status == Status::Pass && !row.detail.is_empty()).count();
    if with_caveat > 0 {
        lines.push(format!("Passes that leave a point open, which results.csv names: {with_caveat}"));
    }
    lines.push(counts(run));
    plain_lines(&lines)
}

/// A sample's place, its value and what was accepted.
pub(crate) fn describe_sample(sample: &FailedSample) -> String {
    let FailedSample { scene, x, y, channel, .. } = sample;
    let place = format!("scene {scene}, pixel ({x}, {y})");
    let [reference, low, high] = [sample.reference, sample.low, sample.high].map(number);
    match sample.actual {
        Some(actual) => format!("{place}: {channel} is {}, expected {reference} ({low} to {high})", number(actual)),
        None => format!("{place}: not drawn"),
    }
}

fn fault_lines(finding: &Finding, rank: usize) -> Vec<String> {
    let mut body = cause_lines(finding);
    let lead = match finding.cause_beneath {
        Some(cause) => format!("The cause may lie beneath the Direct3D layer: {cause}. Checked under"),
        None => "Breaks rule".to_owned(),
    };
    body.push(rule_line(&lead, finding.rule, finding.rule_note, finding.kind));
    body.extend(example_lines(finding.example, finding.sample));
    under(format!("{rank}. {}: explains {}", finding.faults.join(" or "), counted(finding.cases.len(), "case")), body)
}

fn unsettled_lines(finding: &Finding) -> Vec<String> {
    let (faults, cases) = (finding.faults.join(" or "), counted(finding.cases.len(), "case"));
    under(
        format!("{faults} (rule {}): seen in {cases}, such as {}", finding.rule, finding.example.case),
        cause_lines(finding),
    )
}

fn unexplained_lines(group: &Unexplained) -> Vec<String> {
    // The cause is unknown, so the rule that the cases are about need not be the one that is broken.
    let mut body =
        vec![rule_line("No profile accepts the result. Checked under", group.rule, group.rule_note, Some(group.kind))];
    let resembles = group.resembles.iter().take(3);
    body.extend(resembles.map(|(fault, case)| format!("It resembles {fault}, which would also fail {case}")));
    body.extend(example_lines(group.example, group.sample));
    under(format!("{}: {}", group.rule, counted(group.cases.len(), "case")), body)
}

fn cause_lines(finding: &Finding) -> Vec<String> {
    if let [cause] = finding.causes[..] {
        return vec![cause.to_owned()];
    }
    let each = finding.faults.iter().zip(&finding.causes).map(|(fault, cause)| format!("- {fault}: {cause}"));
    ["This run cannot tell them apart.".to_owned()].into_iter().chain(each).collect()
}

fn rule_line(lead: &str, id: &str, note: Option<&RuleNote>, kind: Option<Kind>) -> String {
    let lead = match kind {
        Some(Kind::Precision) => {
            "Exceeds this project's precision policy, and breaks no rule of Direct3D. Checked under"
        }
        _ => lead,
    };
    note.map_or(format!("{lead} {id}"), |note| format!("{lead} {id} ({}): {}", note.grade, note.with_contrary()))
}

fn example_lines(example: &Row, sample: Option<&FailedSample>) -> Vec<String> {
    let sample = sample.into_iter().flat_map(|sample| [describe_sample(sample), sample.inputs.clone()]);
    under(format!("Example: {}", example.case), sample.chain([example.detail.clone()]).collect())
}

fn under(heading: String, body: Vec<String>) -> Vec<String> {
    let body = body.into_iter().filter(|line| !line.is_empty()).map(|line| format!("   {line}"));
    [heading].into_iter().chain(body).collect()
}

fn first_groups(groups: impl ExactSizeIterator<Item = Vec<String>>) -> Vec<String> {
    let more = groups.len().saturating_sub(GROUPS_SHOWN);
    let rest = (more > 0).then(|| format!("and {} in results.csv", counted(more, "more group")));
    groups.take(GROUPS_SHOWN).flatten().chain(rest).collect()
}

/// The cases that have this status, grouped by their reason.
fn by_detail(run: &Run, status: Status) -> Vec<String> {
    let mut groups: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for row in run.rows.iter().filter(|row| row.status == status) {
        groups.entry(&row.detail).or_default().push(&row.case);
    }
    let mut groups = Vec::from_iter(groups);
    groups.sort_by_key(|(_, cases)| Reverse(cases.len()));
    first_groups(groups.into_iter().map(|(detail, cases)| {
        let heading = format!("{}: {detail}", counted(cases.len(), "case"));
        under(heading, Vec::from_iter(status.is_failure().then(|| some_of(cases.into_iter()))))
    }))
}

fn counts(run: &Run) -> String {
    let statuses = Status::ALL.into_iter().map(|status| (status, run.count(status)));
    let statuses: Vec<_> = statuses
        .filter(|&(status, count)| count > 0 || matches!(status, Status::Pass | Status::Fail))
        .map(|(status, count)| format!("{count} {}", status.name()))
        .collect();
    let total = |field: fn(&Row) -> u64| run.rows.iter().map(field).fold(0, u64::saturating_add);
    format!(
        "{}: {}. Samples: {} checked, {} failed, {} undecided.",
        counted(run.rows.len(), "case"),
        statuses.join(", "),
        total(|row| row.samples),
        total(|row| if row.status.is_failure() { row.failed_samples } else { 0 }),
        total(|row| row.undecided_samples),
    )
}
