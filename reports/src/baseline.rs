//! The CSV file in which a driver's project records what each case is known to do.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::cause::Cause;
use crate::files::read_file;
use crate::subject::Subject;
use crate::table::{Column, Record, Table, cell, text_cell, to_csv};
use crate::text::{counted, single_spaced, some_of};
use crate::{
    CaseChange, Change, Comparison, Error, Outcome, Result, Row, Run, Setup, Status, USERS_PREFIX, write_atomically,
};

const COLUMNS: [&str; 7] =
    ["case", "status", "kind", "error_ceiling", "failed_samples_ceiling", "reason", "unsettled_answer"];

/// The known outcome of every case, passing ones too, so that one that is skipped or missing shows.
///
/// The default is empty: [`Baseline::update`] then makes a first baseline.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Baseline {
    subject: Subject,
    /// The user's titles and comments above the header.
    titles: Vec<String>,
    /// The names of the user's own columns.
    extra_columns: Vec<String>,
    entries: BTreeMap<String, Entry>,
    /// Comments below the last case.
    last_comments: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Entry {
    ceiling: Outcome,
    reason: String,
    /// What an `info` case saw, if that is known.
    answer: String,
    /// The cells of the user's own columns, as they were: a formula there is the user's own. Empty ones at the end are left out.
    extra: Vec<String>,
    /// The comments just above the row.
    comments: Vec<String>,
}

impl Baseline {
    pub fn read(path: &Path) -> Result<Self> {
        let contents = read_file(path)?;
        // Every column but the reason is required, or a misspelt one would silently lift a ceiling.
        let mut table = Table::new(&contents[..], &path.display().to_string(), &COLUMNS[..5])?;
        let own @ [case, status, kind, error, failed_samples, reason, answer] = table.columns(COLUMNS);
        table.expect_labels_unless_first(&COLUMNS);
        let extra: Vec<_> = (0..table.header().len()).map(Column).filter(|column| !own.contains(column)).collect();
        let mut baseline = Self {
            extra_columns: extra.iter().map(|column| table.header()[column.0].clone()).collect(),
            ..Self::default()
        };
        for title in table.titles() {
            // Excel's "sep=;" would be wrong for the file that is written back.
            if !title.starts_with("sep=") && !baseline.subject.read_line(title) {
                baseline.titles.push(title.clone());
            }
        }

        let mut lines = BTreeMap::new();
        while let Some(record) = table.next_row_or_comment()? {
            if let Some(comment) = record.comment() {
                baseline.last_comments.push(comment);
                continue;
            }
            if record.get(Column(0)).starts_with("<<<<<<<") {
                return Err(record.error("a merge conflict is left in the file"));
            }
            let name = record.text(case).to_owned();
            if name.is_empty() {
                return Err(record.error("the row names no case"));
            }
            if let Some(first) = lines.insert(name.clone(), record.line()) {
                return Err(record.error(format!("duplicate case {name}, which is on line {first} too; keep one")));
            }
            let ceiling = Outcome {
                status: record.status(status)?,
                kind: record.optional(kind, Record::kind)?,
                error: record.optional(error, parse_error_ceiling)?,
                failed_samples: record.optional(failed_samples, Record::count)?,
            };
            let has_ceilings = matches!(ceiling.status, Status::Fail | Status::Flaky);
            if has_ceilings && [kind, error, failed_samples].into_iter().any(|column| record.ends_before(column)) {
                return Err(record.error(
                    "the row ends before its ceilings: give them, or keep the commas of their empty cells for no limit",
                ));
            }
            let used = extra.iter().rposition(|&column| !record.get(column).is_empty()).map_or(0, |last| last + 1);
            let entry = Entry {
                ceiling,
                answer: single_spaced(record.text(answer)),
                reason: record.text(reason).to_owned(),
                extra: extra[..used].iter().map(|&column| record.get(column).to_owned()).collect(),
                comments: std::mem::take(&mut baseline.last_comments),
            };
            baseline.entries.insert(name, entry);
        }
        baseline.drop_blank_columns();
        Ok(baseline)
    }

    /// A spreadsheet may save columns with neither a name nor a value after the last one.
    fn drop_blank_columns(&mut self) {
        let named = self.extra_columns.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
        self.extra_columns.truncate(self.entries.values().map(|entry| entry.extra.len()).fold(named, usize::max));
    }

    /// Writes the file sorted by case, wholly or not at all.
    pub fn write(&self, path: &Path) -> Result<()> {
        let comment_rows = |comments: &[String]| Vec::from_iter(comments.iter().map(|comment| vec![comment.clone()]));
        let mut rows = vec![COLUMNS.map(String::from).into_iter().chain(self.extra_columns.clone()).collect()];
        for (case, entry) in &self.entries {
            let mut row = vec![cell(case)];
            row.extend(entry.ceiling.cells());
            row.push(text_cell(&entry.reason).into_owned());
            row.push(cell(&entry.answer));
            row.extend(entry.extra.clone());
            row.resize(COLUMNS.len() + self.extra_columns.len(), String::new());
            rows.extend(comment_rows(&entry.comments));
            rows.push(row);
        }
        rows.extend(comment_rows(&self.last_comments));
        let titles = [self.titles.clone(), self.subject.lines()].concat();
        let titles: String = titles.iter().flat_map(|title| [title, "\n"]).collect();
        write_atomically(path, &[titles.into_bytes(), to_csv(rows)].concat())
    }

    /// Refuses a run of another backend or profile. `path` is where the baseline was read from.
    pub fn check_subject(&self, setup: &Setup, path: &Path) -> Result<()> {
        let Some(mismatch) = self.subject.mismatch(setup) else { return Ok(()) };
        Err(Error::Invalid(format!(
            "the baseline {} is of another run: {mismatch}. Keep a baseline for each, or correct the lines above its header",
            path.display()
        )))
    }

    /// Whether the driver is known to hang on some cases.
    pub fn lists_timeouts(&self) -> bool {
        self.entries.values().any(|entry| entry.ceiling.status == Status::Timeout)
    }

    /// How `run` differs from the baseline.
    ///
    /// `selected` tells whether the run's filters and shard take in a name, and `known` holds every name in the suite.
    /// A selected case that has no row is missing, whether or not the suite knows it. Unknown cases get a warning.
    pub fn check(&self, run: &Run, selected: impl Fn(&str) -> bool, known: &BTreeSet<&str>) -> Comparison {
        let causes = run.causes();
        let expected = self.entries.keys().map(String::as_str).filter(|case| selected(case));
        let cases: BTreeSet<&str> = expected.chain(run.rows.iter().map(|row| row.case.as_str())).collect();
        let changes = cases.into_iter().filter_map(|case| {
            let entry = self.entries.get(case);
            let outcomes @ [old, new] = [entry.map(|entry| entry.ceiling), run.row(case).map(Outcome::from)];
            let answers = entry.zip(run.row(case)).map(|(entry, row)| [entry.answer.clone(), answer_of(row)]);
            let answers = answers.filter(|[then, now]| !then.is_empty() && !now.is_empty() && then != now);
            let change = Change::between(case, old, new).or(answers.is_some().then_some(Change::Changed))?;
            let reason = entry.map(|entry| entry.reason.clone()).filter(|reason| !reason.is_empty());
            let old_cause = reason.map(Cause::labelled);
            Some(CaseChange {
                answers,
                ..CaseChange::new(case, change, outcomes, [old_cause.as_ref(), causes.get(case)])
            })
        });

        let unknown: Vec<&str> = self.entries.keys().map(String::as_str).filter(|case| !known.contains(case)).collect();
        let warning = (!unknown.is_empty()).then(|| {
            let (count, names) = (counted(unknown.len(), "unknown case"), some_of(unknown.iter().copied()));
            format!("the baseline has {count}, misspelt or no longer in the suite: {names}")
        });
        let mut warnings = self.subject.warnings(&run.setup);
        warnings.extend(warning);
        let unchecked = self.entries.keys().filter(|case| !selected(case)).count();
        Comparison { warnings, changes: changes.collect(), unchecked }
    }

    /// Records `run`, and drops the selected cases that the suite no longer has. All that the user wrote about other
    /// cases is kept, and so are the rows of scene files that this run was not given.
    pub fn update(&mut self, run: &Run, selected: impl Fn(&str) -> bool, known: &BTreeSet<&str>) {
        self.subject = Subject::of(&run.setup);
        let causes = run.found_causes();
        for row in &run.rows {
            let mut ceiling = Outcome::from(row).ceiling();
            let entry = self.entries.entry(row.case.clone()).or_insert(Entry { ceiling, ..Entry::default() });
            if entry.ceiling.status == ceiling.status {
                // A ceiling that the user lifted stays lifted.
                ceiling.error = entry.ceiling.error.and(ceiling.error);
                ceiling.failed_samples = entry.ceiling.failed_samples.and(ceiling.failed_samples);
            }
            (entry.ceiling, entry.answer) = (ceiling, answer_of(row));
            if is_filled_in(&entry.reason) {
                entry.reason = match causes.get(row.case.as_str()) {
                    _ if !row.status.is_failure() => String::new(),
                    Some(cause) => cause.label.clone(),
                    None => format!("unexplained: {}", row.status.name()),
                };
            }
        }
        self.retain(|case| !selected(case) || known.contains(case) || case.starts_with(USERS_PREFIX));
    }

    /// The comments above a dropped case, which may head a section, go to the next case that stays.
    fn retain(&mut self, stays: impl Fn(&str) -> bool) {
        let mut comments = Vec::new();
        self.entries.retain(|case, entry| {
            comments.append(&mut entry.comments);
            let stays = stays(case);
            if stays {
                entry.comments = std::mem::take(&mut comments);
            }
            stays
        });
        self.last_comments.splice(..0, comments);
    }
}

/// What an `info` case saw, as it reads back from a file; nothing for any other.
fn answer_of(row: &Row) -> String {
    if row.status == Status::Info { single_spaced(&crate::plain(&row.detail)) } else { String::new() }
}

/// Whether a reason is empty or just as `update` wrote it, so that it may follow the diagnosis.
fn is_filled_in(reason: &str) -> bool {
    let words: Vec<_> = reason.split_whitespace().collect();
    matches!(words[..], [] | ["diagnosed:" | "unexplained:", _])
}

fn parse_error_ceiling(record: &Record, column: Column) -> Result<f32> {
    let ceiling: f32 = record.number(column)?;
    if ceiling >= 0.0 {
        Ok(ceiling)
    } else {
        Err(record.bad_cell(column, "is no ceiling; leave it empty for no limit"))
    }
}
