//! The short account of a run that a terminal shows: causes first, counts last.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::text::{counted, plain_lines, some_of};
use crate::{Finding, Kind, Row, Run, Status};

/// How many groups of unexplained failures, crashes or skips are spelt out. Diagnosed faults always are.
const GROUPS_SHOWN: usize = 8;

/// The summary of a run, safe to print whatever the driver said.
pub fn summary(run: &Run) -> String {
    let (unexplained, diagnosed): (Vec<_>, Vec<_>) = run.findings.iter().partition(|it| it.faults.is_empty());
    let (unsettled, faults): (Vec<_>, Vec<_>) = diagnosed.into_iter().partition(|finding| finding.kind.is_none());
    let mut lines = Vec::new();
    let mut section = |title: &str, body: Vec<String>| {
        if !body.is_empty() {
            lines.push(title.to_owned());
            lines.extend(body.into_iter().map(|line| format!("  {line}")));
            lines.push(String::new());
        }
    };

    section("Diagnosed faults", (1..).zip(faults).flat_map(|(rank, it)| fault_lines(run, it, rank)).collect());
    section("Unexplained failures", first_groups(unexplained.iter().map(|group| unexplained_lines(run, group))));
    let unsettled = unsettled.iter().flat_map(|finding| unsettled_lines(run, finding));
    section("Unsettled behaviour, which fails nobody", unsettled.collect());
    section("Crashed", by_detail(run, Status::Crash));
    section("Timed out", by_detail(run, Status::Timeout));
    section("Flaky", by_detail(run, Status::Flaky));
    section("Skipped", by_detail(run, Status::Skip));
    let is_partly_open = |row: &&Row| {
        row.status.is_unjudged_file(&row.case) || (row.status == Status::Pass && row.undecided_samples > 0)
    };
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

fn fault_lines(run: &Run, finding: &Finding, rank: usize) -> Vec<String> {
    let lead = match run.notes.faults.get(&finding.faults[0]).and_then(|note| note.cause_beneath.as_ref()) {
        Some(cause) => format!("The cause may lie beneath the Direct3D layer: {cause}. Checked under"),
        None => "Breaks rule".to_owned(),
    };
    let body = [cause_lines(run, finding), vec![rule_line(run, finding, &lead)], example_lines(run, finding)].concat();
    under(format!("{rank}. {}: explains {}", finding.faults.join(" or "), counted(finding.cases.len(), "case")), body)
}

fn unsettled_lines(run: &Run, finding: &Finding) -> Vec<String> {
    let (faults, cases) = (finding.faults.join(" or "), counted(finding.cases.len(), "case"));
    let heading = format!("{faults} (rule {}): seen in {cases}, such as {}", finding.rule, finding.example);
    under(heading, cause_lines(run, finding))
}

fn unexplained_lines(run: &Run, group: &Finding) -> Vec<String> {
    // The cause is unknown, so the rule that the cases are about need not be the one that is broken.
    let mut body = vec![rule_line(run, group, "No profile accepts the result. Checked under")];
    let resembles = group.resembles.iter().take(3);
    body.extend(resembles.map(|(fault, case)| format!("It resembles {fault}, which would also fail {case}")));
    body.extend(example_lines(run, group));
    under(format!("{}: {}", group.rule, counted(group.cases.len(), "case")), body)
}

fn cause_lines(run: &Run, finding: &Finding) -> Vec<String> {
    if let [fault] = &finding.faults[..] {
        return vec![run.cause_of(fault).to_owned()];
    }
    let each = finding.faults.iter().map(|fault| format!("- {fault}: {}", run.cause_of(fault)));
    ["This run cannot tell them apart.".to_owned()].into_iter().chain(each).collect()
}

fn rule_line(run: &Run, Finding { rule, kind, .. }: &Finding, lead: &str) -> String {
    const POLICY: &str = "Exceeds this project's precision policy, and breaks no rule of Direct3D. Checked under";
    let statement = run.notes.rules.get(rule).map(|note| format!(" ({}): {}", note.grade, note.with_contrary()));
    format!("{} {rule}{}", if *kind == Some(Kind::Precision) { POLICY } else { lead }, statement.unwrap_or_default())
}

fn example_lines(run: &Run, Finding { example, .. }: &Finding) -> Vec<String> {
    let sample = run.worst_samples(example).iter().take(1).flat_map(|it| [it.describe(), it.inputs.clone()]);
    under(format!("Example: {example}"), sample.chain(run.row(example).map(|row| row.detail.clone())).collect())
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
