//! A run's output folder: `results.csv`, `failures.csv`, `run.json` and `junit.xml`.

use std::fs;
use std::io::{ErrorKind, Read};
use std::path::Path;

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use crate::files::{holds_data, write_together};
use crate::folder::UNFINISHED;
use crate::shard::stable_hash;
use crate::table::{Column, Record, Table, text_cell, to_csv};
use crate::{Comparison, Error, FailedSample, Kind, Notes, Result, Row, Run, Setup, Status, junit, plain};

pub(crate) const RESULTS: &str = "results.csv";
pub(crate) const FAILURES: &str = "failures.csv";
pub(crate) const MANIFEST: &str = "run.json";
pub(crate) const JUNIT: &str = "junit.xml";
const FORMAT: u32 = 1;
const MAX_FILE_BYTES: u64 = 1 << 30;
const NOT_DRAWN: &str = "not drawn";

const RESULT_COLUMNS: [&str; 11] = [
    "case",
    "status",
    "samples",
    "failed_samples",
    "max_error",
    "kind",
    "rule",
    "fault",
    "grade",
    "undecided_samples",
    "detail",
];
/// How many of the result columns, from the first, a file must have.
const REQUIRED_RESULT_COLUMNS: usize = 8;
const FAILURE_COLUMNS: [&str; 11] =
    ["case", "scene", "x", "y", "channel", "inputs", "reference", "low", "high", "actual", "kind"];

/// `run.json`. Its digests tie it to the two CSV files, since three files cannot be replaced in one step.
#[derive(Serialize, Deserialize)]
pub(crate) struct Manifest<N> {
    format: u32,
    /// Whether `report` wrote the files, from a run that is stored elsewhere.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_copy: bool,
    pub results_digest: String,
    pub failures_digest: String,
    pub setup: Setup,
    notes: N,
}

impl Manifest<IgnoredAny> {
    /// The manifest in `dir` without its notes, if there is one.
    pub fn head(dir: &Path) -> Option<Self> {
        let path = Some(dir.join(MANIFEST)).filter(|path| holds_data(path))?;
        serde_json::from_slice(&read_file(&path).ok()?).ok()
    }
}

impl Run {
    /// Writes the run's files into `dir`, which is created if need be.
    pub fn write(&self, dir: &Path) -> Result<()> {
        self.write_judged(dir, None)
    }

    /// Like [`Run::write`]. Given a baseline's check, `junit.xml` fails its regressions and skips known failures.
    pub fn write_judged(&self, dir: &Path, check: Option<&Comparison>) -> Result<()> {
        self.write_files(dir, check, false)
    }

    /// Like [`Run::write_judged`], for a report's copy of a stored run. A later report may replace it.
    pub fn write_copy(&self, dir: &Path, check: Option<&Comparison>) -> Result<()> {
        self.write_files(dir, check, true)
    }

    fn write_files(&self, dir: &Path, check: Option<&Comparison>, is_copy: bool) -> Result<()> {
        fs::create_dir_all(dir).map_err(|cause| Error::OutputFolder { path: dir.to_owned(), cause })?;
        let (results, failures) = (self.results_csv(), self.failures_csv());
        // The setup is laid out for reading. The notes stay on one line, or each pixel would get its own.
        let manifest = serde_json::value::to_raw_value(&self.notes).and_then(|notes| {
            let (results_digest, failures_digest, setup) = (digest(&results), digest(&failures), self.setup.clone());
            serde_json::to_string_pretty(&Manifest {
                format: FORMAT,
                is_copy,
                results_digest,
                failures_digest,
                setup,
                notes,
            })
        });
        let manifest = manifest.expect("every key is a string") + "\n";
        write_together(&[
            (dir.join(MANIFEST), manifest.as_bytes()),
            (dir.join(FAILURES), &failures),
            (dir.join(JUNIT), junit([self], check).as_bytes()),
            (dir.join(RESULTS), &results),
        ])?;
        let marker = dir.join(UNFINISHED);
        if marker.exists() { fs::remove_file(&marker).map_err(Error::writing(&marker)) } else { Ok(()) }
    }

    /// Reads a run's folder, or a results file.
    ///
    /// Results that were moved away from the other files, edited, or written by another run than those, are read on
    /// their own: see [`Run::is_bare`].
    pub fn read(path: &Path) -> Result<Run> {
        let results_path = if path.is_dir() { path.join(RESULTS) } else { path.to_owned() };
        let marker = results_path.with_file_name(UNFINISHED);
        if results_path.ends_with(RESULTS) && marker.exists() {
            return Err(Error::Unfinished { marker });
        }
        let results = read_file(&results_path)?;
        let mut run = Run { rows: parse_rows(&results, &results_path)?, ..Run::default() };

        let (manifest_path, failures_path) =
            (results_path.with_file_name(MANIFEST), results_path.with_file_name(FAILURES));
        let manifest =
            read_if_there(&manifest_path)?.map(|bytes| parse_manifest(&bytes, &manifest_path)).transpose()?;
        if let Some(manifest) = manifest.filter(|manifest| manifest.results_digest == digest(&results)) {
            (run.setup, run.notes) = (manifest.setup, manifest.notes);
            if let Some(failures) = read_if_there(&failures_path)? {
                if digest(&failures) != manifest.failures_digest {
                    let path = failures_path.display();
                    return Err(Error::Invalid(format!(
                        "{path} was edited, or is from another run than {RESULTS}. Run again, or move it away"
                    )));
                }
                run.failures = parse_failures(&failures, &failures_path)?;
            }
        }
        run.sort().map_err(|case| Error::Invalid(format!("{}: two rows for {case}", results_path.display())))?;
        Ok(run)
    }

    /// Whether only the rows are known, because no `run.json` belongs to them.
    pub fn is_bare(&self) -> bool {
        self.setup == Setup::default()
    }

    /// The contents of `results.csv`.
    pub fn results_csv(&self) -> Vec<u8> {
        let rows = self.rows.iter().map(|row| {
            [
                cell(&row.case),
                row.status.name().to_owned(),
                row.samples.to_string(),
                row.failed_samples.to_string(),
                number(row.max_error),
                row.kind.map_or("", Kind::name).to_owned(),
                cell(&row.rule),
                cell(&row.fault),
                cell(&row.grade),
                row.undecided_samples.to_string(),
                cell(&row.detail),
            ]
        });
        to_csv([RESULT_COLUMNS.map(String::from)].into_iter().chain(rows))
    }

    fn failures_csv(&self) -> Vec<u8> {
        let rows = self.failures.iter().map(|sample| {
            [
                cell(&sample.case),
                sample.scene.to_string(),
                sample.x.to_string(),
                sample.y.to_string(),
                cell(&sample.channel),
                cell(&sample.inputs),
                number(sample.reference),
                number(sample.low),
                number(sample.high),
                sample.actual_text(),
                sample.kind.name().to_owned(),
            ]
        });
        to_csv([FAILURE_COLUMNS.map(String::from)].into_iter().chain(rows))
    }
}

impl FailedSample {
    pub(crate) fn actual_text(&self) -> String {
        self.actual.map_or(NOT_DRAWN.to_owned(), number)
    }
}

/// Text as a cell on one line.
pub(crate) fn cell(text: &str) -> String {
    text_cell(&plain(text)).into_owned()
}

/// The fewest digits that read back as `value`, with an exponent if it is tiny or huge.
pub fn number(value: f32) -> String {
    let text = format!("{value:?}");
    text.strip_suffix(".0").unwrap_or(&text).to_owned()
}

/// Blind to carriage returns, which Git adds on Windows.
pub(crate) fn digest(contents: &[u8]) -> String {
    format!("{:016x}", stable_hash(contents.iter().copied().filter(|&byte| byte != b'\r')))
}

pub(crate) fn read_file(path: &Path) -> Result<Vec<u8>> {
    let file = fs::File::open(path).map_err(Error::reading(path))?;
    let too_large = || Error::Invalid(format!("{} is larger than {} GiB", path.display(), MAX_FILE_BYTES >> 30));
    if file.metadata().is_ok_and(|metadata| metadata.len() > MAX_FILE_BYTES) {
        return Err(too_large());
    }
    // A pipe has no length to go by.
    let mut contents = Vec::new();
    file.take(MAX_FILE_BYTES + 1).read_to_end(&mut contents).map_err(Error::reading(path))?;
    if contents.len() as u64 > MAX_FILE_BYTES { Err(too_large()) } else { Ok(contents) }
}

fn read_if_there(path: &Path) -> Result<Option<Vec<u8>>> {
    match read_file(path) {
        Err(Error::Read { cause, .. }) if cause.kind() == ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}

fn parse_manifest(contents: &[u8], path: &Path) -> Result<Manifest<Notes>> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u32,
    }
    let name = path.display();
    let parsed = serde_json::from_slice::<Manifest<Notes>>(contents);
    let format = parsed.as_ref().map(|manifest| manifest.format).ok();
    match format.or_else(|| serde_json::from_slice(contents).ok().map(|file: Versioned| file.format)) {
        Some(format) if format > FORMAT => Err(Error::Invalid(format!(
            "{name} has format {format}, and this fogcheck reads up to {FORMAT}; use a newer release"
        ))),
        _ => parsed.map_err(|error| Error::Invalid(format!("{name} is damaged: {error}"))),
    }
}

/// The position of each of `names`. A column that the file lacks gets one past every row's end, so it reads as empty.
pub(crate) fn columns<const N: usize>(table: &Table, names: [&str; N]) -> [Column; N] {
    names.map(|name| table.column(name).unwrap_or(Column(usize::MAX)))
}

/// `None` for an empty cell.
pub(crate) fn optional<'a, T>(
    record: &Record<'a>,
    column: Column,
    read: impl Fn(&Record<'a>, Column) -> Result<T>,
) -> Result<Option<T>> {
    (!record.get(column).is_empty()).then(|| read(record, column)).transpose()
}

pub(crate) fn parse_status(record: &Record, column: Column) -> Result<Status> {
    one_of(record, column, &Status::ALL, Status::name)
}

pub(crate) fn parse_kind(record: &Record, column: Column) -> Result<Kind> {
    one_of(record, column, &[Kind::Precision, Kind::Rule], Kind::name)
}

fn one_of<T: Copy>(record: &Record, column: Column, choices: &[T], name: fn(T) -> &'static str) -> Result<T> {
    let names = || choices.iter().copied().map(name).collect::<Vec<_>>().join(", ");
    let found = choices.iter().copied().find(|&choice| name(choice).eq_ignore_ascii_case(record.get(column)));
    found.ok_or_else(|| record.bad_cell(column, format!("is not one of {}", names())))
}

fn parse_rows(contents: &[u8], path: &Path) -> Result<Vec<Row>> {
    let mut table = Table::new(contents, &path.display().to_string(), &RESULT_COLUMNS[..REQUIRED_RESULT_COLUMNS])?;
    let [case, status, samples, failed_samples, max_error, kind, rule, fault, grade, undecided, detail] =
        columns(&table, RESULT_COLUMNS);
    table.expect_labels_unless_first(&RESULT_COLUMNS);
    let mut rows = Vec::new();
    while let Some(record) = table.next_row()? {
        rows.push(Row {
            case: record.text(case).to_owned(),
            status: parse_status(&record, status)?,
            samples: record.count(samples)?,
            failed_samples: record.count(failed_samples)?,
            max_error: record.number(max_error)?,
            kind: optional(&record, kind, parse_kind)?,
            rule: record.text(rule).to_owned(),
            fault: record.text(fault).to_owned(),
            grade: record.text(grade).to_owned(),
            undecided_samples: optional(&record, undecided, Record::count)?.unwrap_or(0),
            detail: record.text(detail).to_owned(),
        });
    }
    Ok(rows)
}

fn parse_failures(contents: &[u8], path: &Path) -> Result<Vec<FailedSample>> {
    let mut table = Table::new(contents, &path.display().to_string(), &FAILURE_COLUMNS)?;
    let [case, scene, x, y, channel, inputs, reference, low, high, actual, kind] = columns(&table, FAILURE_COLUMNS);
    let mut samples = Vec::new();
    while let Some(record) = table.next_row()? {
        samples.push(FailedSample {
            case: record.text(case).to_owned(),
            scene: record.count(scene)?,
            x: record.count(x)?,
            y: record.count(y)?,
            channel: record.text(channel).to_owned(),
            inputs: record.text(inputs).to_owned(),
            reference: record.number(reference)?,
            low: record.number(low)?,
            high: record.number(high)?,
            actual: (record.get(actual) != NOT_DRAWN).then(|| record.number(actual)).transpose()?,
            kind: parse_kind(&record, kind)?,
        });
    }
    Ok(samples)
}
