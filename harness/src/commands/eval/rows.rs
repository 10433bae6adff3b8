//! Evaluates rows of CSV as a stream: one thread reads the next blocks while the others work out these.

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use anyhow::{Context, bail, ensure};
use fogcheck_oracle::{Formula, FormulaKind, OlderDevice, Profile, Range};
use fogcheck_reports::plain;
use fogcheck_reports::table::{Column, Record, Table, text_cell};
use rayon::prelude::*;

use super::{check_support, parse_flags};
use crate::commands::formula_flags::{bad_flag, fill_in};
use crate::formula_table::{ANSWER_COLUMNS, Cells, Columns, TYPESET_MINUS, parse_number, parse_row, push_answer};

/// A block is one thread's piece of work. It is full at this much text.
const BLOCK_BYTES: usize = 16 << 10;
const BLOCKS_AT_ONCE: usize = 32;
/// Fewer rows with the same parameters than this gain nothing from SIMD.
const SHORTEST_BATCH: usize = 8;

/// Whose answers are wanted.
#[derive(Clone, Copy)]
pub struct Oracle {
    pub profile: Profile,
    pub device: Option<OlderDevice>,
}

/// Prints a row for each row of `file`, or one for the `flags`, which are in the order of [`FormulaKind::columns`].
pub fn print(kind: FormulaKind, flags: &[Option<String>], file: Option<&Path>, oracle: Oracle) -> anyhow::Result<()> {
    let has_flags = flags.iter().any(Option::is_some);
    match file {
        Some(file) => print_file(kind, flags, file, oracle),
        None if has_flags => {
            let mut cells = Cells::default();
            fill_in(&mut cells, flags);
            let (formula, input) = parse_flags(kind, &cells, oracle.device)?;
            let shown =
                Shown { inputs: (0..flags.len()).filter(|&i| flags[i].is_some()).collect(), others: Vec::new() };
            let mut block = Block::default();
            shown.push_inputs(&mut block.text, &cells, &formula);
            block.end_row(formula, input);
            write(&[shown.header(kind, &[]), block.answered(oracle)])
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

fn print_file(kind: FormulaKind, flags: &[Option<String>], file: &Path, oracle: Oracle) -> anyhow::Result<()> {
    let mut reader = Reader::open(kind, flags, file, oracle.device)?;
    let (mut blocks, mut has_more) = reader.next_blocks();
    write(&[reader.layout.shown.header(kind, reader.table.header())])?;
    let answer = |blocks: &[Block]| write(&blocks.par_iter().map(|block| block.answered(oracle)).collect::<Vec<_>>());
    while matches!(has_more, Ok(true)) {
        let (next, written) = rayon::join(|| reader.next_blocks(), || answer(&blocks));
        written?;
        (blocks, has_more) = next;
    }
    // The rows above a bad one are printed first, so that the output doesn't depend on where a block ends.
    answer(&blocks)?;
    has_more.map(drop)
}

fn write(texts: &[String]) -> anyhow::Result<()> {
    let mut out = io::stdout().lock();
    texts.iter().try_for_each(|text| out.write_all(text.as_bytes())).context("can't write the output")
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
        self.others.iter().for_each(|column| push_text(&mut line, &file_header[column.0]));
        line + &ANSWER_COLUMNS.join(",") + "\n"
    }

    /// Numbers keep their spelling, so that a bit pattern stays one. They were parsed, so they need no quotes.
    fn push_inputs(&self, line: &mut String, cells: &Cells, formula: &Formula) {
        for &index in &self.inputs {
            match (formula, index) {
                (Formula::Fog(fog), 0) => line.push_str(fog.mode.name()),
                (Formula::Fog(fog), 5) => line.push_str(fog.stage.name()),
                _ if cells[index].is_ascii() => line.push_str(&cells[index]),
                _ => line.push_str(&cells[index].replace(TYPESET_MINUS, "-")),
            }
            line.push(',');
        }
    }
}

/// Appends a cell of any text, and its comma, so that it stays text in a terminal and in a spreadsheet.
fn push_text(line: &mut String, text: &str) {
    if parse_number(text).is_ok() {
        line.push_str(text);
    } else {
        let text = plain(text);
        let quote = if text.contains([',', '"', ';']) { "\"" } else { "" };
        line.extend([quote, &text_cell(&text).replace('"', "\"\""), quote]);
    }
    line.push(',');
}

struct Reader<'a> {
    table: Table<'static>,
    layout: Layout<'a>,
}

/// Where each value of a row comes from.
struct Layout<'a> {
    kind: FormulaKind,
    columns: Columns,
    flags: &'a [Option<String>],
    shown: Shown,
    device: Option<OlderDevice>,
}

impl<'a> Reader<'a> {
    fn open(
        kind: FormulaKind,
        flags: &'a [Option<String>],
        file: &Path,
        device: Option<OlderDevice>,
    ) -> anyhow::Result<Self> {
        let (source, name) = crate::input::open(file)?;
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
        // Earlier answers are replaced, so that the output can be fed back in.
        let answers = ANSWER_COLUMNS.map(|name| table.column(name));
        let is_ours = |column: Column| places.iter().chain(&answers).any(|&known| known == Some(column));
        if !is_ours(Column(0)) {
            table.expect_labels_first();
        }
        let is_other = |&column: &Column| !table.header()[column.0].is_empty() && !is_ours(column);
        let shown = Shown {
            inputs: (0..flags.len()).filter(|&index| places[index].is_some() || flags[index].is_some()).collect(),
            others: (0..table.header().len()).map(Column).filter(is_other).collect(),
        };
        Ok(Self { table, layout: Layout { kind, columns, flags, shown, device } })
    }

    /// The next rows, and whether more follow or what is wrong with the row that does.
    fn next_blocks(&mut self) -> (Vec<Block>, anyhow::Result<bool>) {
        let mut blocks = Vec::new();
        loop {
            let mut block = Block::default();
            let has_more = self.fill(&mut block);
            blocks.push(block);
            if blocks.len() == BLOCKS_AT_ONCE || !matches!(has_more, Ok(true)) {
                return (blocks, has_more);
            }
        }
    }

    fn fill(&mut self, block: &mut Block) -> anyhow::Result<bool> {
        while block.text.len() < BLOCK_BYTES {
            let Some(row) = self.table.next_row()? else { return Ok(false) };
            self.layout.add(&row, block)?;
        }
        Ok(true)
    }
}

impl Layout<'_> {
    fn add(&self, row: &Record, block: &mut Block) -> anyhow::Result<()> {
        let mut cells = self.columns.cells(row)?;
        fill_in(&mut cells, self.flags);
        let (formula, input) = parse_row(self.kind, &cells).map_err(|bad| match &self.flags[bad.index] {
            Some(flag) => bad_flag(self.kind, bad.index, flag, bad.problem),
            None => self.columns.error(row, &bad).into(),
        })?;
        check_support(self.device, &formula).map_err(|problem| row.error(problem))?;
        self.shown.push_inputs(&mut block.text, &cells, &formula);
        self.shown.others.iter().for_each(|&column| push_text(&mut block.text, row.text(column)));
        block.end_row(formula, input);
        Ok(())
    }
}

/// Rows that wait for their answers.
#[derive(Default)]
struct Block {
    /// The start of each row's output, one after another.
    text: String,
    /// Where each row's part of the text ends.
    ends: Vec<usize>,
    formulas: Vec<Formula>,
    inputs: Vec<f32>,
}

impl Block {
    fn end_row(&mut self, formula: Formula, input: f32) {
        self.ends.push(self.text.len());
        self.formulas.push(formula);
        self.inputs.push(input);
    }

    /// The rows' lines of output.
    fn answered(&self, Oracle { profile, device }: Oracle) -> String {
        let mut lines = String::with_capacity(self.text.len() + 56 * self.ends.len());
        let mut start = 0;
        for (row, value) in self.references(device).into_iter().enumerate() {
            let (formula, input) = (&self.formulas[row], self.inputs[row]);
            let accepted = match device {
                _ if profile == Profile::Exact => Range::exactly(value),
                Some(device) => device.accepted(formula, input, profile),
                None => formula.accepted(input, profile).hull(),
            };
            lines.push_str(&self.text[start..self.ends[row]]);
            push_answer(&mut lines, value, accepted);
            lines.push('\n');
            start = self.ends[row];
        }
        lines
    }

    fn references(&self, device: Option<OlderDevice>) -> Vec<f32> {
        let mut values = Vec::with_capacity(self.inputs.len());
        for alike in self.formulas.chunk_by(Formula::eq) {
            let (formula, first) = (&alike[0], values.len());
            let inputs = &self.inputs[first..first + alike.len()];
            if let Some(device) = device {
                values.extend(inputs.iter().map(|&input| device.reference(formula, input)));
            } else if alike.len() < SHORTEST_BATCH {
                values.extend(inputs.iter().map(|&input| formula.reference(input)));
            } else {
                values.resize(first + alike.len(), 0.0);
                formula.references(inputs, &mut values[first..]);
            }
        }
        values
    }
}
