//! What changed between two runs, or between a baseline and a run, grouped by cause.

mod render;

use std::collections::BTreeSet;

use crate::cause::Cause;
use crate::text::counted;
use crate::{Change, Outcome, Run, Status, Trend, number};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Comparison {
    /// What a reader should know before trusting the changes, such as a different profile.
    pub warnings: Vec<String>,
    /// Sorted by case.
    pub changes: Vec<CaseChange>,
    /// How many rows of a baseline the run's filters and shard left out.
    pub unchecked: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct CaseChange {
    pub case: String,
    pub change: Change,
    pub old: Option<Outcome>,
    pub new: Option<Outcome>,
    /// The old and the new answer to an unsettled question, if they differ.
    pub answers: Option<[String; 2]>,
    pub(crate) cause: Cause,
}

impl CaseChange {
    /// The case's change is put down to its cause now or, if it has none now, to the one it had.
    pub(crate) fn new(case: &str, change: Change, outcomes: [Option<Outcome>; 2], causes: [Option<&Cause>; 2]) -> Self {
        let ([old, new], [old_cause, new_cause]) = (outcomes, causes);
        let cause = new_cause.or(old_cause).filter(|_| !matches!(change, Change::Missing | Change::Added));
        let cause = cause.cloned().unwrap_or(Cause::labelled(change.name().to_owned()));
        Self { case: case.to_owned(), change, old, new, answers: None, cause }
    }

    /// Such as `grew: fail (rule, error 0.1, 2 samples) -> crash`.
    pub fn describe(&self) -> String {
        let [old, new] = self.answers.clone().unwrap_or([self.old, self.new].map(describe));
        format!("{}: {old} -> {new}", self.change.name())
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
        let (old_causes, new_causes) = (old.causes(), new.causes());
        let cases: BTreeSet<&str> = old.rows.iter().chain(&new.rows).map(|row| row.case.as_str()).collect();
        let changes = cases.into_iter().filter_map(|case| {
            let rows = [old.row(case), new.row(case)];
            let outcomes @ [before, now] = rows.map(|row| row.map(Outcome::from));
            let [old_answer, new_answer] =
                rows.map(|row| row.filter(|row| row.status == Status::Info).map(|row| (&row.fault, &row.detail)));
            let differs = before != now || old_answer != new_answer;
            let change =
                Change::between(case, before.map(Outcome::ceiling), now).or(differs.then_some(Change::Changed))?;
            Some(CaseChange::new(case, change, outcomes, [old_causes.get(case), new_causes.get(case)]))
        });
        Self { warnings: warnings(old, new), changes: changes.collect(), unchecked: 0 }
    }

    /// Whether anything got worse.
    pub fn has_regressions(&self) -> bool {
        self.with_trend(Trend::Regression).next().is_some()
    }

    pub fn with_trend(&self, trend: Trend) -> impl Iterator<Item = &CaseChange> {
        self.changes.iter().filter(move |change| change.change.trend() == trend)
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
            ("backend", setup.tested()),
            ("configuration", setup.configuration_list()),
            ("profile", setup.profile.clone()),
            ("suite version", setup.suite_version.clone()),
            ("seed", setup.seed.to_string()),
            ("filters", setup.filters.join(" ")),
            ("shard", setup.shard.map(|shard| shard.to_string()).unwrap_or_default()),
            ("variants", setup.variant_list()),
        ]
        .map(|(name, value)| (name, if value.is_empty() { "none".to_owned() } else { value }))
    };
    let differing = settings(old).into_iter().zip(settings(new)).filter(|(before, now)| before != now);
    differing
        .map(|((name, before), (_, now))| format!("the runs differ in {name}: {before} before, {now} now"))
        .collect()
}
