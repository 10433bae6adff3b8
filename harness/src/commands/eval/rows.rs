//! Evaluates rows of CSV as a stream: one thread reads the next rows while the others work out these.

use std::collections::BTreeMap;
use std::io::{self, IsTerminal, Write};
use std::path::Path;

use anyhow::{Context, bail, ensure};
use csv::{QuoteStyle, WriterBuilder};
use fogcheck_exec::tell;
use fogcheck_files::formula_table::{
    ANSWER_COLUMNS, Cells, Columns, TYPESET_MINUS, parse_number, parse_row, push_answer,
};
use fogcheck_oracle::{Formula, FormulaKind, OlderDevice, Profile, Range};
use fogcheck_reports::table::{Column, Record, Table, cell, same_name};
use rayon::prelude::*;

use crate::commands::formula_flags::{self, Flags, bad_flag, check_support, fill_in};

/// So many rows are read while as many earlier ones are answered.
const ROWS_AT_ONCE: usize = 16 << 10;

/// Whose answers are wanted.
#[derive(Clone, Copy)]
pub struct Oracle {
    pub profile: Profile,
    pub device: Option<OlderDevice>,
}

/// Prints a row for each row of `file`, or one for the `flags`, which are in the order of [`FormulaKind::columns`].
pub fn print(kind: FormulaKind, flags: &Flags, file: Option<&Path>, oracle: Oracle) -> anyhow::Result<()> {
    let has_flags = flags.iter().any(Option::is_some);
    match file {
        Some(file) => print_file(kind, flags, file, oracle),
        None if has_flags => {
            let mut cells = Cells::default();
            fill_in(&mut cells, flags);
            let (formula, input) = formula_flags::parse(kind, &cells, oracle.device)?;
            let shown =
                Shown { inputs: (0..flags.len()).filter(|&i| flags[i].is_some()).collect(), others: Vec::new() };
            let (line, caveat) = Row { text: shown.inputs(&cells, &formula), formula, input, line: 0 }.answered(oracle);
            write(&(shown.header(kind, &[]) + &line))?;
            caveat.iter().for_each(|caveat| tell(format!("note: this row {caveat}")));
            Ok(())
        }
        None if io::stdin().is_terminal() => {
            bail!(
                "give a CSV file with the columns {}, or one value by flags of those names",
                kind.columns().join(", ")
            )
        }
        None => print_file(kind, flags, Path::new("-"), oracle),
    }
}

fn print_file(kind: FormulaKind, flags: &Flags, file: &Path, oracle: Oracle) -> anyhow::Result<()> {
    let (mut table, layout) = Layout::open(kind, flags, file, oracle)?;
    write(&layout.shown.header(kind, table.header()))?;
    // What some rows' intervals leave open, with the first line that it holds for and a count of rows.
    let mut caveats = BTreeMap::new();
    let mut answer = |rows: Vec<Row>| {
        let answer = |row: Row| (row.line, row.answered(oracle));
        let mut text = String::new();
        for (line, (answer, caveat)) in rows.into_par_iter().map(answer).collect::<Vec<_>>() {
            text += &answer;
            caveat.into_iter().for_each(|caveat| caveats.entry(caveat).or_insert((line, 0)).1 += 1);
        }
        write(&text)
    };
    let (mut rows, mut has_more) = (Vec::new(), Ok(true));
    while matches!(has_more, Ok(true)) {
        let earlier = std::mem::take(&mut rows);
        let (read, written) = rayon::join(|| layout.read(&mut table, &mut rows), || answer(earlier));
        has_more = written.and(Ok(read))?;
    }
    // The rows above a bad one are printed first, so that the output doesn't depend on how many are read at once.
    answer(rows)?;
    for (caveat, (line, count)) in caveats {
        let more = if count > 1 { format!(" (and so do {} more)", count - 1) } else { String::new() };
        tell(format!("note: the row on line {line} {caveat}{more}"));
    }
    has_more.map(drop)
}

fn write(text: &str) -> anyhow::Result<()> {
    io::stdout().write_all(text.as_bytes()).context("can't write the output")
}

/// The columns that are printed before the answer.
struct Shown {
    /// Places in [`FormulaKind::columns`].
    inputs: Vec<usize>,
    /// The file's own columns, such as a row's name.
    others: Vec<Column>,
}

impl Shown {
    fn header(&self, kind: FormulaKind, file_header: &[String]) -> String {
        let mut line: String = self.inputs.iter().flat_map(|&index| [kind.columns()[index], ","]).collect();
        for column in &self.others {
            let mut name = file_header[column.0].clone();
            // The user's own `value` gets another name, as no reader could tell it from ours.
            if ANSWER_COLUMNS.iter().any(|ours| same_name(ours, &name)) {
                while file_header.iter().any(|taken| same_name(taken, &name)) {
                    name.insert_str(0, "your_");
                }
            }
            push_text(&mut line, &name);
        }
        line + &ANSWER_COLUMNS.join(",") + "\n"
    }

    /// Numbers keep their spelling, so that a bit pattern stays one. They were parsed, so they need no quotes.
    fn inputs(&self, cells: &Cells, formula: &Formula) -> String {
        let mut line = String::with_capacity(96);
        for &index in &self.inputs {
            match (formula, index) {
                (Formula::Fog(fog), 0) => line.push_str(fog.mode.name()),
                (Formula::Fog(fog), 5) => line.push_str(fog.stage.name()),
                _ if cells[index].is_ascii() => line.push_str(&cells[index]),
                _ => line.push_str(&cells[index].replace(TYPESET_MINUS, "-")),
            }
            line.push(',');
        }
        line
    }
}

/// Appends a cell of any text, and its comma, so that it stays text in a terminal and in a spreadsheet.
fn push_text(line: &mut String, text: &str) {
    let text = if parse_number(text).is_ok() { text.into() } else { cell(text) };
    // Where a comma is the decimal mark, a spreadsheet splits at a semicolon.
    let style = if text.contains(';') { QuoteStyle::Always } else { QuoteStyle::Necessary };
    let mut writer = WriterBuilder::new().quote_style(style).buffer_capacity(64).from_writer(Vec::new());
    writer.write_field(text).and_then(|()| writer.write_field("")).expect("writing to memory cannot fail");
    let quoted = String::from_utf8(writer.into_inner().expect("as above")).expect("it was text");
    line.push_str(&quoted[..=quoted.rfind(',').expect("a comma parts the two cells")]);
}

/// Where each value of a row comes from.
struct Layout<'a> {
    kind: FormulaKind,
    columns: Columns,
    flags: &'a Flags,
    shown: Shown,
    /// The columns that are left out, as they have no name and began without a value.
    padding: Vec<Column>,
    device: Option<OlderDevice>,
}

impl<'a> Layout<'a> {
    fn open(kind: FormulaKind, flags: &'a Flags, file: &Path, oracle: Oracle) -> anyhow::Result<(Table<'a>, Self)> {
        let (source, name) = fogcheck_files::input::open(file)?;
        let unflagged = kind.required_columns().iter().zip(flags).filter(|(_, flag)| flag.is_none());
        let mut table = match &unflagged.map(|(&name, _)| name).collect::<Vec<_>>()[..] {
            [] => Table::with_any_of(source, &name, kind.columns())?,
            required => Table::new(source, &name, required)?,
        };
        let columns = Columns::find(kind, &table);
        let places = columns.places();
        for ((place, flag), column) in places.iter().zip(flags).zip(kind.columns()) {
            ensure!(place.is_none() || flag.is_none(), "{column} is both a flag and a column of {name}; drop one");
        }
        // A whole set of earlier answers is replaced, so that the output can be fed back in.
        let answers: Vec<_> =
            ANSWER_COLUMNS.iter().map(|name| table.column(name)).collect::<Option<_>>().unwrap_or_default();
        table.expect_labels_unless_first(kind.columns());
        let all = || (0..table.header().len()).map(Column);
        let padding: Vec<_> = all().filter(|&column| table.is_padding(column)).collect();
        let is_other = |column: &Column| {
            !places.contains(&Some(*column)) && !answers.contains(column) && !padding.contains(column)
        };
        let shown = Shown {
            inputs: (0..flags.len()).filter(|&index| places[index].is_some() || flags[index].is_some()).collect(),
            others: all().filter(is_other).collect(),
        };
        Ok((table, Self { kind, columns, flags, shown, padding, device: oracle.device }))
    }

    /// Adds the next rows, and tells whether more follow.
    fn read(&self, table: &mut Table, rows: &mut Vec<Row>) -> anyhow::Result<bool> {
        while rows.len() < ROWS_AT_ONCE {
            let Some(record) = table.next_row()? else { return Ok(false) };
            rows.push(self.row(&record)?);
        }
        Ok(true)
    }

    fn row(&self, row: &Record) -> anyhow::Result<Row> {
        if let Some(Column(index)) = self.padding.iter().find(|&&column| !row.get(column).is_empty()) {
            bail!(row.error(format!("column {} has a value and no name: give it one in the header", index + 1)));
        }
        let mut cells = self.columns.cells(row)?;
        fill_in(&mut cells, self.flags);
        let (formula, input) = parse_row(self.kind, &cells).map_err(|bad| match &self.flags[bad.index] {
            Some(flag) => bad_flag(self.kind, bad.index, flag, bad.problem),
            None => self.columns.error(row, &bad).into(),
        })?;
        check_support(self.device, &formula).map_err(|problem| row.error(problem))?;
        let mut text = self.shown.inputs(&cells, &formula);
        self.shown.others.iter().for_each(|&column| push_text(&mut text, row.text(column)));
        Ok(Row { text, formula, input, line: row.line() })
    }
}

/// A row that waits for its answer.
struct Row {
    /// The start of its output.
    text: String,
    formula: Formula,
    input: f32,
    line: u64,
}

impl Row {
    /// Its line of output, and what its interval leaves open.
    fn answered(self, Oracle { profile, device }: Oracle) -> (String, Option<String>) {
        let Self { mut text, formula, input, .. } = self;
        let (value, accepted) = match device {
            Some(device) => (device.reference(&formula, input), device.accepted(&formula, input, profile)),
            None => (formula.reference(input), formula.accepted(input, profile).hull()),
        };
        push_answer(&mut text, value, accepted);
        let is_any_factor = matches!(formula, Formula::Fog(_)) && accepted.low <= 0.0 && accepted.high >= 1.0;
        let caveat = match formula.leans_on(input) {
            Some(rule) if accepted != Range::ANYTHING => Some(format!("leans on the unsettled {}", rule.id)),
            _ => (accepted == Range::ANYTHING || is_any_factor)
                .then(|| format!("accepts anything, as {}", formula.why_undecided(input))),
        };
        (text + "\n", caveat)
    }
}
