//! `results.csv` and `failures.csv`.
//!
//! Results are also read after a spreadsheet has saved them. Failures are read only while their digest shows that they
//! are as they were written.

use std::path::Path;

use crate::table::{Record, Table, cell, to_csv, unguarded};
use crate::{Error, FailedSample, FaultNames, Kind, Result, Row, Run, number};

#[rustfmt::skip]
const RESULT_COLUMNS: [&str; 11] = ["case", "status", "samples", "failed_samples", "max_error", "kind", "rule", "fault",
    "grade", "undecided_samples", "detail"];
/// How many of the result columns, from the first, a file must have.
const REQUIRED_RESULT_COLUMNS: usize = 8;
const FAILURE_COLUMNS: [&str; 11] =
    ["case", "scene", "x", "y", "channel", "inputs", "reference", "low", "high", "actual", "kind"];

impl Run {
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
                cell(&row.fault.to_string()),
                cell(&row.grade),
                row.undecided_samples.to_string(),
                cell(&row.detail),
            ]
        });
        to_csv([RESULT_COLUMNS.map(String::from)].into_iter().chain(rows))
    }

    pub(crate) fn failures_csv(&self) -> Vec<u8> {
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

pub fn parse_rows(contents: &[u8], path: &Path) -> Result<Vec<Row>> {
    let mut table = Table::new(contents, &path.display().to_string(), &RESULT_COLUMNS[..REQUIRED_RESULT_COLUMNS])?;
    let [case, status, samples, failed_samples, max_error, kind, rule, fault, grade, undecided, detail] =
        table.columns(RESULT_COLUMNS);
    table.expect_labels_unless_first(&RESULT_COLUMNS);
    let mut rows = Vec::new();
    while let Some(record) = table.next_row()? {
        rows.push(Row {
            case: record.text(case).to_owned(),
            status: record.status(status)?,
            samples: record.count(samples)?,
            failed_samples: record.count(failed_samples)?,
            max_error: record.number(max_error)?,
            kind: record.optional(kind, Record::kind)?,
            rule: record.text(rule).to_owned(),
            fault: FaultNames::from_cell(record.text(fault)),
            grade: record.text(grade).to_owned(),
            undecided_samples: record.optional(undecided, Record::count)?.unwrap_or(0),
            detail: record.text(detail).to_owned(),
        });
    }
    Ok(rows)
}

pub fn parse_failures(contents: &[u8], path: &Path) -> Result<Vec<FailedSample>> {
    let mut samples = Vec::new();
    for sample in csv::Reader::from_reader(contents).deserialize() {
        let sample: FailedSample = sample.map_err(|error| Error::Invalid(format!("{}: {error}", path.display())))?;
        let [case, inputs] = [&sample.case, &sample.inputs].map(|cell| unguarded(cell).to_owned());
        samples.push(FailedSample { case, inputs, ..sample });
    }
    Ok(samples)
}
