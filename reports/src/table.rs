//! Reads CSV as people and spreadsheets save it, one row at a time, and writes text that stays text in a spreadsheet.
//!
//! The text is UTF-8, or UTF-16 with a byte order mark. Cells are separated by commas, semicolons, tabs or bars. Titles
//! may stand above the header, whose names may come in any order and case. Blank rows and `#` comments are passed over.
//!
//! ```
//! use fogcheck_reports::table::Table;
//!
//! let mut table = Table::new("Density ; Mode\r\n0,25;exp\r\n".as_bytes(), "fog.csv", &["mode", "density"])?;
//! let density = table.require("density")?;
//! while let Some(row) = table.next_row()? {
//!     assert_eq!(row.number::<f32>(density)?, 0.25);
//! }
//! # Ok::<(), fogcheck_reports::Error>(())
//! ```

mod record;

use std::collections::HashSet;
use std::fmt::Display;
use std::fs::File;
use std::io::{Cursor, Read, Take};
use std::path::Path;

use csv::StringRecord;
use encoding_rs_io::DecodeReaderBytesBuilder;

use self::record::trim;
pub use self::record::{Record, text_cell};
use crate::{Error, Result};

/// The header must end within this many bytes of the start.
pub const MAX_HEADER_BYTES: u64 = 64 << 10;
/// The longest row that is sure to be read.
pub const MAX_ROW_BYTES: u64 = 1 << 20;
/// The most columns, apart from a spreadsheet's padding after them.
pub const MAX_COLUMNS: usize = 1024;
const BUFFER_BYTES: usize = 64 << 10;
const DELIMITERS: [u8; 4] = *b",;\t|";
/// Read after the input as a row of its own. If it turns up inside a cell, a quote was left open.
const END_MARK: &str = "\0end\0";

/// A CSV file whose header has been read.
pub struct Table<'a> {
    reader: csv::Reader<Take<Box<dyn Read + Send + 'a>>>,
    record: StringRecord,
    layout: Layout,
    /// The columns without a name that hold a value within [`MAX_HEADER_BYTES`].
    unnamed_in_use: Vec<Column>,
}

struct Layout {
    name: String,
    titles: Vec<String>,
    header: Vec<String>,
    delimiter: u8,
    /// Whether the first column is one in which a value may begin with `#`.
    has_labels_first: bool,
}

/// What makes a line the header.
#[derive(Clone, Copy, PartialEq)]
enum Naming {
    All,
    Any,
}

/// A column's position, from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Column(pub usize);

impl<'a> Table<'a> {
    /// Opens a file. Its header is the first line that names every `required` column.
    pub fn open(path: &Path, required: &[&str]) -> Result<Self> {
        Self::new(File::open(path).map_err(Error::reading(path))?, &path.display().to_string(), required)
    }

    /// Like [`Table::open`], for any source; `name` stands for it in messages.
    pub fn new(source: impl Read + Send + 'a, name: &str, required: &[&str]) -> Result<Self> {
        Self::with_header(source, name, required, Naming::All)
    }

    /// Like [`Table::new`], where no column is required: the header is the first line that names one of `known`.
    pub fn with_any_of(source: impl Read + Send + 'a, name: &str, known: &[&str]) -> Result<Self> {
        Self::with_header(source, name, known, Naming::Any)
    }

    fn with_header(source: impl Read + Send + 'a, name: &str, columns: &[&str], naming: Naming) -> Result<Self> {
        let mut source = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source);
        let mut start = Vec::new();
        source.by_ref().take(MAX_HEADER_BYTES).read_to_end(&mut start).map_err(Error::reading(name.as_ref()))?;
        let newline = if start.contains(&b'\n') { b'\n' } else { b'\r' };
        let (mut layout, header_end) = Layout::find(&start, newline, name, columns, naming)?;

        if layout.header.iter().skip(MAX_COLUMNS).any(|name| !name.is_empty()) {
            return Err(
                layout.error(layout.line(), format!("there are more than {MAX_COLUMNS} columns, which is the limit"))
            );
        }
        layout.header.truncate(MAX_COLUMNS);
        let unnamed_in_use = layout.unnamed_in_use(&start[header_end..], newline);
        let rest = Cursor::new(start.split_off(header_end)).chain(source);
        let end = Cursor::new([&[newline], END_MARK.as_bytes(), &[newline]].concat());
        let source: Box<dyn Read + Send> = Box::new(rest.chain(end));
        let reader = dialect(layout.delimiter, newline).buffer_capacity(BUFFER_BYTES).from_reader(source.take(0));
        Ok(Self { reader, record: StringRecord::new(), layout, unnamed_in_use })
    }

    /// The columns' names as the file spells them.
    pub fn header(&self) -> &[String] {
        &self.layout.header
    }

    /// The lines above the header.
    pub fn titles(&self) -> &[String] {
        &self.layout.titles
    }

    /// The column with this name, whatever its case, spaces, hyphens and underscores.
    pub fn column(&self, name: &str) -> Option<Column> {
        self.header().iter().position(|cell| same_name(cell, name)).map(Column)
    }

    /// Like [`Table::column`], with an error if there is none.
    pub fn require(&self, name: &str) -> Result<Column> {
        self.column(name).ok_or_else(|| self.layout.error(self.layout.line(), format!("there is no column {name}")))
    }

    /// Takes the first column for the user's own text, unless it is one of `known`. A row of data that begins like `#1` or
    /// `#ff8000` is then data.
    pub fn expect_labels_unless_first(&mut self, known: &[&str]) {
        self.layout.has_labels_first = known.iter().all(|name| self.column(name) != Some(Column(0)));
    }

    /// Whether a column is only a spreadsheet's padding: it has no name, and no value near the start of the file.
    pub fn is_padding(&self, column: Column) -> bool {
        self.header()[column.0].is_empty() && !self.unnamed_in_use.contains(&column)
    }

    /// The next row of data, or `None` at the end.
    pub fn next_row(&mut self) -> Result<Option<Record<'_>>> {
        while let Some(line) = self.advance()? {
            if !self.record_at(line).is_comment() {
                return Ok(Some(self.record_at(line)));
            }
        }
        Ok(None)
    }

    /// Like [`Table::next_row`], for a reader that keeps comments.
    pub fn next_row_or_comment(&mut self) -> Result<Option<Record<'_>>> {
        Ok(self.advance()?.map(|line| self.record_at(line)))
    }

    fn record_at(&self, line: u64) -> Record<'_> {
        Record { cells: &self.record, layout: &self.layout, line }
    }

    /// Reads the next row that is not blank, and returns the number of its last line.
    fn advance(&mut self) -> Result<Option<u64>> {
        loop {
            let first_line = self.lines_read() + 1;
            self.reader.get_mut().set_limit(MAX_ROW_BYTES + BUFFER_BYTES as u64);
            let read = self.reader.read_record(&mut self.record);
            if self.reader.get_ref().limit() == 0 {
                let problem = format!("the row is longer than {} MiB, or a quote is left open", MAX_ROW_BYTES >> 20);
                return Err(self.layout.error(first_line, problem));
            }
            let line = self.lines_read();
            let found = read.map_err(|error| match error.kind() {
                csv::ErrorKind::Utf8 { .. } => {
                    self.layout.error(line, "the text is not UTF-8; save it as \"CSV UTF-8\"")
                }
                _ => Error::reading(self.layout.name.as_ref())(error.into()),
            })?;
            let all = self.record.as_slice();
            if !found || all == END_MARK {
                return Ok(None);
            }
            if all.strip_suffix(['\n', '\r']).is_some_and(|all| all.ends_with(END_MARK)) {
                return Err(self.layout.error(first_line, "a quote (\") is opened and never closed"));
            }
            if !trim(all).is_empty() {
                return self.record_at(line).check_width().map(|()| Some(line));
            }
        }
    }

    fn lines_read(&self) -> u64 {
        // The reader counts line feeds, so in a file without them its count of rows has to do.
        let position = self.reader.position();
        self.layout.line() + (position.line() - 1).max(position.record())
    }
}

impl Layout {
    /// Finds the header in the start of a file. Also returns the offset of what follows it.
    fn find(start: &[u8], newline: u8, name: &str, required: &[&str], naming: Naming) -> Result<(Self, usize)> {
        let mut titles = Vec::new();
        let mut end = 0;
        let mut nearest: Option<(usize, Vec<&str>)> = None;
        for line in start.split_inclusive(|&byte| byte == newline) {
            end += line.len();
            let line = String::from_utf8_lossy(line);
            let squeezed: String = significant(&line).collect();
            // Splitting is slow, and most lines of a file without a header name no column.
            let names_any = required.iter().any(|name| squeezed.contains(&significant(name).collect::<String>()));
            for delimiter in DELIMITERS.into_iter().filter(|_| names_any) {
                let header = split(&line, delimiter, newline);
                let mut missing = required.to_vec();
                missing.retain(|name| !header.iter().any(|cell| same_name(cell, name)));
                if missing.is_empty() || (naming == Naming::Any && missing.len() < required.len()) {
                    let layout = Self { name: name.to_owned(), titles, header, delimiter, has_labels_first: false };
                    return Ok((layout.without_twins()?, end));
                }
                if missing.len() < nearest.as_ref().map_or(required.len(), |(_, fewest)| fewest.len()) {
                    nearest = Some((titles.len() + 1, missing));
                }
            }
            titles.push(line.trim_end().to_owned());
        }
        let wanted = required.join(if naming == Naming::Any { " or " } else { ", " });
        Err(Error::Invalid(match nearest {
            Some((line, missing)) => {
                format!("{name}, line {line}: the header lacks {}; it needs {wanted}", missing.join(", "))
            }
            None if start.trim_ascii().is_empty() => format!("{name} is empty; it needs a header with {wanted}"),
            None => format!("{name} has no header with the columns {wanted}; it must be a CSV file, saved as UTF-8"),
        }))
    }

    /// The columns without a name that hold a value in `rows`, as the index that pandas writes does.
    fn unnamed_in_use(&self, rows: &[u8], newline: u8) -> Vec<Column> {
        let mut unused: Vec<_> = (0..self.header.len()).filter(|&index| self.header[index].is_empty()).collect();
        let mut in_use = Vec::new();
        for row in dialect(self.delimiter, newline).from_reader(rows).into_records().flatten() {
            if unused.is_empty() {
                break;
            }
            let record = Record { cells: &row, layout: self, line: 0 };
            let has_value = |index: &mut usize| !record.is_comment() && !record.get(Column(*index)).is_empty();
            in_use.extend(unused.extract_if(.., has_value).map(Column));
        }
        in_use
    }

    fn without_twins(self) -> Result<Self> {
        let mut seen = HashSet::new();
        match self.header.iter().find(|name| !name.is_empty() && !seen.insert(significant(name).collect::<String>())) {
            Some(name) => Err(self.error(self.line(), format!("there are two columns named {name}"))),
            None => Ok(self),
        }
    }

    /// The header's line, from 1.
    fn line(&self) -> u64 {
        self.titles.len() as u64 + 1
    }

    fn error(&self, line: u64, problem: impl Display) -> Error {
        Error::Invalid(format!("{}, line {line}: {problem}", self.name))
    }
}

/// Rows of cells as the text of a CSV file.
pub(crate) fn to_csv<R: IntoIterator<Item: AsRef<[u8]>>>(rows: impl IntoIterator<Item = R>) -> Vec<u8> {
    let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
    for row in rows {
        writer.write_record(row).expect("writing to memory cannot fail");
    }
    writer.into_inner().expect("writing to memory cannot fail")
}

fn dialect(delimiter: u8, newline: u8) -> csv::ReaderBuilder {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(delimiter).terminator(csv::Terminator::Any(newline));
    builder
}

fn split(line: &str, delimiter: u8, newline: u8) -> Vec<String> {
    let record = dialect(delimiter, newline).from_reader(line.as_bytes()).into_records().flatten().next();
    record.iter().flatten().map(|cell| cell.trim().to_owned()).collect()
}

/// The characters of a column's name that tell it from others.
fn significant(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|&c| !c.is_whitespace() && !"_-\"".contains(c)).flat_map(char::to_lowercase)
}

/// Whether two names stand for the same column.
pub fn same_name(a: &str, b: &str) -> bool {
    significant(a).eq(significant(b))
}
