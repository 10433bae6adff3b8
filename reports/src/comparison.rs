//! What changed between two runs, or between a baseline and a run, grouped by cause.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::findings::Cause;
use crate::store::{cell, number};
use crate::table::to_csv;
use crate::text::{counted, plain_lines};
use crate::{Change, Outcome, Row, Run, Status, Verdict, findings, plain};

/// GitHub refuses a comment of more than 65,536 characters.
const MARKDOWN_BUDGET: usize = 60_000;
const MARKDOWN_CASES_SHOWN: usize = 20;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Comparison {
    /// What a reader should know before trusting the changes, such as a different profile.
    pub warnings: Vec<String>,
    /// Sorted by case.
    pub changes: Vec<CaseChange>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct CaseChange {
    pub case: String,
    pub change: Change,
    pub old: Option<Outcome>,
    pub new: Option<Outcome>,
    pub(crate) cause: Cause,
}

type Group<'a> = (&'a Cause, Vec<&'a CaseChange>);

/// A cause for each of a run's cases that does not pass.
pub(crate) fn causes(run: &Run) -> BTreeMap<&str, Cause> {
    let mut causes = findings(run).causes();
    for Row { case, status, detail, .. } in run.rows.iter().filter(|row| row.status != Status::Pass) {
        let label = if detail.is_empty() { status.name().to_owned() } else { format!("{}: {detail}", status.name()) };
        causes.entry(case).or_insert(Cause { label, sentence: String::new() });
    }
    causes
}

impl CaseChange {
    /// The case's change is put down to its cause now or, if it has none now, to the one it had.
    pub(crate) fn new(case: &str, change: Change, outcomes: [Option<Outcome>; 2], causes: [Option<&Cause>; 2]) -> Self {
        let ([old, new], [old_cause, new_cause]) = (outcomes, causes);
        let cause = new_cause.or(old_cause).filter(|_| !matches!(change, Change::Missing | Change::Added));
        let cause = cause.cloned().unwrap_or(Cause { label: change.name().to_owned(), sentence: String::new() });
        Self { case: case.to_owned(), change, old, new, cause }
    }

    /// Such as `grew: fail (rule, error 0.1, 2 samples) -> crash`.
    pub fn describe(&self) -> String {
        format!("{}: {} -> {}", self.change.name(), describe(self.old), describe(self.new))
    }
}

fn describe(outcome: Option<Outcome>) -> String {
    let Some(Outcome { status, kind, error, failed_samples }) = outcome else { return "absent".to_owned() };
    let figures = [
        kind.map(|kind| kind.name().to_owned()),
        error.map(|error| format!("error {}", number(error))),
        failed_samples.map(|count| counted(count as usize, "sample")),
    ];
    let figures = figures.into_iter().flatten().collect::<Vec<_>>().join(", ");
    if figures.is_empty() { status.name().to_owned() } else { format!("{} ({figures})", status.name()) }
}

impl Comparison {
    /// The changes from one run to another.
    pub fn between(old: &Run, new: &Run) -> Self {
        let (old_causes, new_causes) = (causes(old), causes(new));
        let cases: BTreeSet<&str> = old.rows.iter().chain(&new.rows).map(|row| row.case.as_str()).collect();
        let changes = cases.into_iter().filter_map(|case| {
            let rows = [old.row(case), new.row(case)];
            let outcomes @ [before, now] = rows.map(|row| row.map(Outcome::from));
            let [old_answer, new_answer] =
                rows.map(|row| row.filter(|row| row.status == Status::Info).map(|row| (&row.fault, &row.detail)));
            let differs = before != now || old_answer != new_answer;
            let change = Change::between(before.map(Outcome::ceiling), now).or(differs.then_some(Change::Changed))?;
            Some(CaseChange::new(case, change, outcomes, [old_causes.get(case), new_causes.get(case)]))
        });
        Self { warnings: warnings(old, new), changes: changes.collect() }
    }

    /// Whether anything got worse.
    pub fn has_regressions(&self) -> bool {
        self.with_verdict(Verdict::Regression).next().is_some()
    }

    pub fn with_verdict(&self, verdict: Verdict) -> impl Iterator<Item = &CaseChange> {
        self.changes.iter().filter(move |change| change.change.verdict() == verdict)
    }

    /// For a terminal, with at most `cases_shown` cases under each cause.
    pub fn text(&self, cases_shown: usize) -> String {
        let mut lines: Vec<_> = self.warnings.iter().map(|warning| format!("warning: {warning}")).collect();
        for (title, groups) in self.sections() {
            lines.push(title.to_owned());
            for (cause, changes) in groups {
                lines.push(format!("  {} ({})", cause.label, counted(changes.len(), "case")));
                lines.extend((!cause.sentence.is_empty()).then(|| format!("  {}", cause.sentence)));
                let shown = changes.iter().take(cases_shown);
                lines.extend(shown.map(|change| format!("    {}  {}", change.case, change.describe())));
                lines.extend(
                    (changes.len() > cases_shown).then(|| format!("    and {} more", changes.len() - cases_shown)),
                );
            }
            lines.push(String::new());
        }
        lines.push(self.headline());
        plain_lines(&lines)
    }

    /// For a pull request's comment, which it always fits.
    pub fn markdown(&self) -> String {
        let mut page = format!("## fogcheck: {}\n", self.headline());
        for warning in &self.warnings {
            page += &format!("\n> **Warning:** {}\n", code(warning));
        }
        for (title, groups) in self.sections() {
            page += &format!("\n### {title}\n");
            for (index, group) in groups.iter().enumerate() {
                let table = markdown_group(group);
                if page.len() + table.len() > MARKDOWN_BUDGET {
                    page += &format!("\n`--format csv` lists {}.\n", counted(groups.len() - index, "more cause"));
                    break;
                }
                page += &table;
            }
        }
        page
    }

    /// One row for each changed case, in the order of the other formats.
    pub fn csv(&self) -> Vec<u8> {
        let mut rows = vec![["case", "verdict", "change", "cause"].map(String::from).to_vec()];
        for side in ["old", "new"] {
            rows[0].extend(["status", "kind", "max_error", "failed_samples"].map(|name| format!("{side}_{name}")));
        }
        for change in self.sections().flat_map(|(_, groups)| groups).flat_map(|(_, changes)| changes) {
            let verdict = match change.change.verdict() {
                Verdict::Regression => "regression",
                Verdict::Fix => "fix",
                Verdict::Other => "other",
            };
            let mut row = [&change.case, verdict, change.change.name(), &change.cause.label].map(cell).to_vec();
            row.extend(
                [change.old, change.new].into_iter().flat_map(|side| side.map(Outcome::cells).unwrap_or_default()),
            );
            rows.push(row);
        }
        to_csv(rows)
    }

    fn headline(&self) -> String {
        let count = |verdict| self.with_verdict(verdict).count();
        let regressions = counted(count(Verdict::Regression), "regression");
        format!("{regressions}, {} fixed, {}", count(Verdict::Fix), counted(count(Verdict::Other), "other change"))
    }

    /// Each verdict's title and its changes by cause, most cases first.
    fn sections(&self) -> impl Iterator<Item = (&'static str, Vec<Group<'_>>)> {
        let titles = [(Verdict::Regression, "Regressions"), (Verdict::Fix, "Fixes"), (Verdict::Other, "Other changes")];
        titles.into_iter().filter_map(|(verdict, title)| {
            let mut groups: BTreeMap<&Cause, Vec<&CaseChange>> = BTreeMap::new();
            self.with_verdict(verdict).for_each(|change| groups.entry(&change.cause).or_default().push(change));
            let mut groups = Vec::from_iter(groups);
            // Known failures that grew bear their old cause, and are often the side effect of a new one.
            let only_grew = |changes: &[&CaseChange]| changes.iter().all(|change| change.change == Change::Grew);
            groups.sort_by_key(|(_, changes)| (only_grew(changes), Reverse(changes.len())));
            (!groups.is_empty()).then_some((title, groups))
        })
    }
}

impl Outcome {
    /// Status, kind, error and failed samples, as cells of a CSV file.
    pub(crate) fn cells(self) -> [String; 4] {
        [
            self.status.name().to_owned(),
            self.kind.map_or("", |kind| kind.name()).to_owned(),
            self.error.map(number).unwrap_or_default(),
            self.failed_samples.map(|count| count.to_string()).unwrap_or_default(),
        ]
    }
}

fn warnings(old: &Run, new: &Run) -> Vec<String> {
    let bare = [("old", old), ("new", new)].into_iter().filter(|(_, run)| run.is_bare());
    let unknown: Vec<_> = bare
        .map(|(side, _)| {
            format!("no run.json belongs to the {side} results, so their profile and suite version are unknown")
        })
        .collect();
    if !unknown.is_empty() {
        return unknown;
    }
    let settings = |Run { setup, .. }: &Run| {
        [
            ("profile", setup.profile.clone()),
            ("suite version", setup.suite_version.clone()),
            ("seed", setup.seed.to_string()),
            ("filters", setup.filters.join(" ")),
            ("shard", setup.shard.map(|(index, count)| format!("{index}/{count}")).unwrap_or_default()),
            ("variants", setup.variant_list()),
        ]
        .map(|(name, value)| (name, if value.is_empty() { "none".to_owned() } else { value }))
    };
    let differing = settings(old).into_iter().zip(settings(new)).filter(|(before, now)| before != now);
    differing
        .map(|((name, before), (_, now))| format!("the runs differ in {name}: {before} before, {now} now"))
        .collect()
}

fn markdown_group((cause, changes): &Group) -> String {
    let mut text = format!("\n**{}** {}\n", counted(changes.len(), "case"), code(&cause.label));
    if !cause.sentence.is_empty() {
        text += &format!("\n{}\n", prose(&cause.sentence));
    }
    text += "\n| case | change | before | now |\n|---|---|---|---|\n";
    for CaseChange { case, change, old, new, .. } in changes.iter().take(MARKDOWN_CASES_SHOWN) {
        let case = code(case).replace('|', "\\|");
        text += &format!("| {case} | {} | {} | {} |\n", change.name(), describe(*old), describe(*new));
    }
    if changes.len() > MARKDOWN_CASES_SHOWN {
        text += &format!("| and {} more | | | |\n", changes.len() - MARKDOWN_CASES_SHOWN);
    }
    text
}

/// A code span, in which nothing is markup, a link or a mention. Backticks and backslashes could end it or its cell.
fn code(text: &str) -> String {
    format!("`{}`", plain(text).replace('`', "'").replace("\\|", "\\ |"))
}

/// One of the suite's own sentences, with its punctuation kept from being markup.
fn prose(text: &str) -> String {
    plain(text).chars().flat_map(|c| "\\`*_[]<>&|~$#!@".contains(c).then_some('\\').into_iter().chain([c])).collect()
}
