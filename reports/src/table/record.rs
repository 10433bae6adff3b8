//! One row of a table, and the spellings of its cells.

use std::borrow::Cow;
use std::fmt::Display;
use std::str::FromStr;

use csv::StringRecord;

use super::layout::{Column, Layout};
use crate::{Error, Kind, Result, Status, plain};

/// One row of a [`Table`].
#[derive(Clone, Copy)]
pub struct Record<'a> {
    pub(super) cells: &'a StringRecord,
    pub(super) layout: &'a Layout,
    pub(super) line: u64,
}

impl<'a> Record<'a> {
    /// The row's line in the file, from 1.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// A cell without the spaces around it; empty if the row stops short of it.
    pub fn get(&self, column: Column) -> &'a str {
        self.cells.get(column.0).unwrap_or_default().trim()
    }

    /// Whether the row was cut off before this cell. An empty cell at the end of a short row may be such a cut too.
    pub fn ends_before(&self, column: Column) -> bool {
        let is_last = column.0 + 1 == self.cells.len() && self.cells.len() < self.layout.header.len();
        column.0 >= self.cells.len() || (is_last && self.get(column).is_empty())
    }

    /// A cell that [`text_cell`] may have written.
    pub fn text(&self, column: Column) -> &'a str {
        unguarded(self.get(column))
    }

    /// `None` for an empty cell.
    pub fn optional<T>(&self, column: Column, read: impl Fn(&Self, Column) -> Result<T>) -> Result<Option<T>> {
        (!self.get(column).is_empty()).then(|| read(self, column)).transpose()
    }

    pub(crate) fn status(&self, column: Column) -> Result<Status> {
        self.one_of(column, &Status::ALL, Status::name)
    }

    pub(crate) fn kind(&self, column: Column) -> Result<Kind> {
        self.one_of(column, &Kind::ALL, Kind::name)
    }

    fn one_of<T: Copy>(&self, column: Column, choices: &[T], name: fn(T) -> &'static str) -> Result<T> {
        let names = || choices.iter().copied().map(name).collect::<Vec<_>>().join(", ");
        let found = choices.iter().copied().find(|&choice| name(choice).eq_ignore_ascii_case(self.get(column)));
        found.ok_or_else(|| self.bad_cell(column, format!("is not one of {}", names())))
    }

    /// A cell that holds a number, with a decimal comma turned into a point.
    pub fn decimal(&self, column: Column) -> Result<Cow<'a, str>> {
        let cell = self.get(column);
        let Some((whole, fraction)) = cell.split_once(',') else { return Ok(cell.into()) };
        let digits = whole.trim_start_matches(['+', '-']);
        let could_be_thousands = fraction.len() == 3 && (1..=3).contains(&digits.len()) && !digits.starts_with('0');
        // Spreadsheets separate cells with semicolons exactly where the comma is the decimal mark.
        if could_be_thousands && self.layout.delimiter != b';' {
            return Err(self.bad_cell(column, format!("is ambiguous; write {whole}{fraction} or {whole}.{fraction}")));
        }
        Ok(format!("{whole}.{fraction}").into())
    }

    /// A cell as a floating-point number.
    pub fn number<T: FromStr>(&self, column: Column) -> Result<T> {
        self.decimal(column)?.parse().map_err(|_| self.bad_cell(column, "is not a number such as 0.25 or 1e-3"))
    }

    /// A cell as a count, however a spreadsheet shows it: `2048`, `2,048`, `2 048`, `2048.00` or `2.048E+03`.
    pub fn count<T: TryFrom<u64>>(&self, column: Column) -> Result<T> {
        let count = whole_number(self.get(column)).and_then(|count| count.try_into().ok());
        count.ok_or_else(|| self.bad_cell(column, "is not clearly a whole number; write plain digits, such as 1024"))
    }

    /// An error that names the file, line and column and quotes the cell; `problem` reads on from it: "is not a mode".
    pub fn bad_cell(&self, column: Column, problem: impl Display) -> Error {
        let name = self.layout.header.get(column.0).map_or("", String::as_str);
        let cell: String = self.get(column).chars().take(80).collect();
        Error::Invalid(format!("{}, line {}, column {name}: {cell:?} {problem}", self.layout.name, self.line))
    }

    /// An error that names the file and line.
    pub fn error(&self, problem: impl Display) -> Error {
        self.layout.error(self.line, problem)
    }

    /// The row's text, if it is a comment.
    pub fn comment(&self) -> Option<String> {
        let cells = || self.cells.iter().collect::<Vec<_>>().join(",");
        self.is_comment().then(|| cells().trim().trim_end_matches(',').to_owned())
    }

    pub(super) fn is_comment(&self) -> bool {
        // "#N/A", "#REF!" and "#NAME?" are a spreadsheet's broken values, and must not vanish.
        let first = self.get(Column(0));
        first.starts_with('#')
            && first != "#N/A"
            && (first.contains(' ') || !first.ends_with(['!', '?']))
            && !self.is_labelled()
    }

    /// Whether the first cell is a label such as `#1` or `#red` before data, as against a comment with commas in it.
    fn is_labelled(&self) -> bool {
        let values = || (1..self.cells.len()).map(|at| self.get(Column(at)));
        let fits =
            values().rposition(|value| !value.is_empty()).is_some_and(|last| last + 1 < self.layout.header.len());
        let label = self.get(Column(0));
        let is_numbered = label[1..].starts_with(|c: char| c.is_ascii_digit());
        let has_number =
            values().any(|value| value.starts_with("0x") || value.replace(',', ".").parse::<f32>().is_ok());
        let has_status =
            values().any(|value| Status::ALL.iter().any(|status| value.eq_ignore_ascii_case(status.name())));
        self.layout.has_labels_first && fits && (is_numbered || (!label.contains(' ') && (has_number || has_status)))
    }

    pub(super) fn check_width(&self) -> Result<()> {
        let (cells, columns) = (self.cells.len(), self.layout.header.len());
        if cells <= columns || self.is_comment() || (columns..cells).all(|at| self.get(Column(at)).is_empty()) {
            return Ok(());
        }
        let delimiter = self.layout.delimiter as char;
        Err(self.error(format!("{cells} cells for {columns} columns; put a cell that holds {delimiter:?} in quotes")))
    }
}

/// `text` as a cell that no spreadsheet takes for a formula. [`Record::text`] reads it back.
pub fn text_cell(text: &str) -> Cow<'_, str> {
    let text = text.trim();
    if needs_guard(text) { format!("'{text}").into() } else { text.into() }
}

/// The same on one line, whatever the text holds.
pub fn cell(text: &str) -> String {
    text_cell(&plain(text)).into_owned()
}

/// The text that [`text_cell`] was given.
pub fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| needs_guard(text)).unwrap_or(cell)
}

fn needs_guard(text: &str) -> bool {
    text.trim_start_matches('\'').starts_with(['=', '+', '-', '@', '#'])
}

fn whole_number(cell: &str) -> Option<u64> {
    if let Ok(count) = cell.parse() {
        return Some(count);
    }
    let groups: Vec<&str> = cell.split([',', '.', ' ', '\u{a0}', '\u{202f}']).collect();
    match groups[..] {
        // Twelve, or twelve thousand?
        [first, "000"] if first.len() <= 3 && !cell.contains(char::is_whitespace) => None,
        [first, ref rest @ ..]
            if !first.starts_with('0')
                && (1..=3).contains(&first.len())
                && rest.iter().all(|group| group.len() == 3) =>
        {
            groups.concat().parse().ok()
        }
        _ => cell
            .replace(',', ".")
            .parse()
            .ok()
            .filter(|count: &f64| *count >= 0.0 && count.fract() == 0.0)
            .map(|count| count as u64),
    }
}
