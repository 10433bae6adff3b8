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

mod layout;
mod record;

use std::fs::File;
use std::io::{Cursor, Read, Take};
use std::path::Path;

use csv::StringRecord;
use encoding_rs_io::DecodeReaderBytesBuilder;

pub use self::layout::{Column, same_name};
use self::layout::{Layout, Naming, dialect};
pub use self::record::{Record, cell, text_cell, unguarded};
use crate::{Error, Result};

/// The header must end within this many bytes of the start.
pub const MAX_HEADER_BYTES: u64 = 64 << 10;
/// The longest row that is sure to be read.
pub const MAX_ROW_BYTES: u64 = 1 << 20;
/// The most columns, apart from a spreadsheet's padding after them.
pub const MAX_COLUMNS: usize = 1024;
const BUFFER_BYTES: usize = 64 << 10;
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
        let unnamed_in_use = unnamed_in_use(&layout, &start[header_end..], newline);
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

    /// The position of each of `names`. One that the file lacks lies past every row's end, so it reads as empty.
    pub fn columns<const N: usize>(&self, names: [&str; N]) -> [Column; N] {
        names.map(|name| self.column(name).unwrap_or(Column(usize::MAX)))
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
            if !all.trim().is_empty() {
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

/// The columns without a name that hold a value in `rows`, as the index that pandas writes does.
fn unnamed_in_use(layout: &Layout, rows: &[u8], newline: u8) -> Vec<Column> {
    let mut unused: Vec<_> = (0..layout.header.len()).filter(|&index| layout.header[index].is_empty()).collect();
    let mut in_use = Vec::new();
    for row in dialect(layout.delimiter, newline).from_reader(rows).into_records().flatten() {
        if unused.is_empty() {
            break;
        }
        let record = Record { cells: &row, layout, line: 0 };
        let has_value = |index: &mut usize| !record.is_comment() && !record.get(Column(*index)).is_empty();
        in_use.extend(unused.extract_if(.., has_value).map(Column));
    }
    in_use
}

/// Rows of cells as the text of a CSV file.
pub(crate) fn to_csv<R: IntoIterator<Item: AsRef<[u8]>>>(rows: impl IntoIterator<Item = R>) -> Vec<u8> {
    let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
    for row in rows {
        writer.write_record(row).expect("writing to memory cannot fail");
    }
    writer.into_inner().expect("writing to memory cannot fail")
}
