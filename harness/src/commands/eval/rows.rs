//! Evaluates rows of CSV as a stream: one thread reads the next blocks while the others work out these.

use std::collections::BTreeMap;
use std::io::{self, IsTerminal, Write};
use std::path::Path;

use anyhow::{Context, bail, ensure};
use fogcheck_exec::tell;
use fogcheck_files::formula_table::{
    ANSWER_COLUMNS, Cells, Columns, TYPESET_MINUS, parse_number, parse_row, push_answer,
};
use fogcheck_oracle::{Formula, FormulaKind, OlderDevice, Profile, Range};
use fogcheck_reports::plain;
use fogcheck_reports::table::{Column, Record, Table, same_name, text_cell};
use rayon::prelude::*;

use crate::commands::formula_flags::{self, bad_flag, check_support, fill_in};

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
            let (formula, input) = formula_flags::parse(kind, &cells, oracle.device)?;
            let shown =
                Shown { inputs: (0..flags.len()).filter(|&i| flags[i].is_some()).collect(), others: Vec::new() };
            let mut block = Block::default();
            shown.push_inputs(&mut block.text, &cells, &formula);
            block.end_row(formula, input, 0);
            let (line, caveats) = block.answered(oracle);
            write(&[shown.header(kind, &[]), line])?;
            caveats.0.keys().for_each(|caveat| tell(format!("note: this row {caveat}")));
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

fn print_file(kind: FormulaKind, flags: &[Option<String>], file: &Path, oracle: Oracle) -> anyhow::Result<()> {
    let mut reader = Reader::open(kind, flags, file, oracle.device)?;
    let (mut blocks, mut has_more) = reader.next_blocks();
    write(&[reader.layout.shown.header(kind, reader.table.header())])?;
    let mut caveats = Caveats::default();
    let mut answer = |blocks: &[Block]| {
        let (lines, more): (Vec<_>, Vec<_>) = blocks.par_iter().map(|block| block.answered(oracle)).unzip();
        more.into_iter().for_each(|more| caveats.join(more));
        write(&lines)
    };
    while matches!(has_more, Ok(true)) {
        let (next, written) = rayon::join(|| reader.next_blocks(), || answer(&blocks));
        written?;
        (blocks, has_more) = next;
    }
    // The rows above a bad one are printed first, so that the output doesn't depend on where a block ends.
    answer(&blocks)?;
    for (caveat, (line, count)) in caveats.0 {
        let more = if count > 1 { format!(" (and so do {} more)", count - 1) } else { String::new() };
        tell(format!("note: the row on line {line} {caveat}{more}"));
    }
    has_more.map(drop)
}

/// What some rows' intervals leave open. Each sentence has the first line that it holds for, and a count of rows.
#[derive(Default)]
struct Caveats(BTreeMap<String, (u64, u64)>);

impl Caveats {
    fn add(&mut self, caveat: String, line: u64, count: u64) {
        self.0.entry(caveat).or_insert((line, 0)).1 += count;
    }

    fn join(&mut self, later: Self) {
        later.0.into_iter().for_each(|(caveat, (line, count))| self.add(caveat, line, count));
    }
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
    /// The columns that are left out, as they have no name and began without a value.
    padding: Vec<Column>,
    device: Option<OlderDevice>,
}

impl<'a> Reader<'a> {
    fn open(
        kind: FormulaKind,
        flags: &'a [Option<String>],
        file: &Path,
        device: Option<OlderDevice>,
    ) -> anyhow::Result<Self> {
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
        Ok(Self { table, layout: Layout { kind, columns, flags, shown, padding, device } })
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
        self.shown.push_inputs(&mut block.text, &cells, &formula);
        self.shown.others.iter().for_each(|&column| push_text(&mut block.text, row.text(column)));
        block.end_row(formula, input, row.line());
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
    /// The line of the file that each row was on.
    lines: Vec<u64>,
}

impl Block {
    fn end_row(&mut self, formula: Formula, input: f32, line: u64) {
        self.lines.push(line);
        self.ends.push(self.text.len());
        self.formulas.push(formula);
        self.inputs.push(input);
    }

    /// The rows' lines of output, and what their intervals leave open.
    fn answered(&self, Oracle { profile, device }: Oracle) -> (String, Caveats) {
        let mut caveats = Caveats::default();
        let mut lines = String::with_capacity(self.text.len() + 56 * self.ends.len());
        let mut start = 0;
        for (row, value) in self.references(device).into_iter().enumerate() {
            let (formula, input) = (&self.formulas[row], self.inputs[row]);
            let accepted = match device {
                _ if profile == Profile::Exact => Range::exactly(value),
                Some(device) => device.accepted(formula, input, profile),
                None => formula.accepted(input, profile).hull(),
            };
            let is_any_factor = matches!(formula, Formula::Fog(_)) && accepted.low <= 0.0 && accepted.high >= 1.0;
            match formula.leans_on(input) {
                Some(rule) if accepted != Range::ANYTHING => {
                    caveats.add(format!("leans on the unsettled {}", rule.id), self.lines[row], 1);
                }
                _ if accepted == Range::ANYTHING || is_any_factor => {
                    caveats.add(format!("accepts anything, as {}", formula.why_undecided(input)), self.lines[row], 1);
                }
                _ => {}
            }
            lines.push_str(&self.text[start..self.ends[row]]);
            push_answer(&mut lines, value, accepted);
            lines.push('\n');
            start = self.ends[row];
        }
        (lines, caveats)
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
