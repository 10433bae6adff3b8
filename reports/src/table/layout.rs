//! Finds a table's header, and with it the way in which the file was saved.

use std::collections::HashSet;
use std::fmt::Display;

use crate::{Error, Result};

const DELIMITERS: [u8; 4] = *b",;\t|";

pub struct Layout {
    pub name: String,
    pub titles: Vec<String>,
    pub header: Vec<String>,
    pub delimiter: u8,
    /// Whether the first column is one in which a value may begin with `#`.
    pub has_labels_first: bool,
}

/// What makes a line the header.
#[derive(Clone, Copy, PartialEq)]
pub enum Naming {
    All,
    Any,
}

/// A column's position, from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Column(pub usize);

impl Layout {
    /// Finds the header in the start of a file. Also returns the offset of what follows it.
    pub fn find(start: &[u8], newline: u8, name: &str, required: &[&str], naming: Naming) -> Result<(Self, usize)> {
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
                    return Ok((layout.with_distinct_names()?, end));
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

    fn with_distinct_names(self) -> Result<Self> {
        let mut seen = HashSet::new();
        match self.header.iter().find(|name| !name.is_empty() && !seen.insert(significant(name).collect::<String>())) {
            Some(name) => Err(self.error(self.line(), format!("there are two columns named {name}"))),
            None => Ok(self),
        }
    }

    /// The header's line, from 1.
    pub fn line(&self) -> u64 {
        self.titles.len() as u64 + 1
    }

    pub fn error(&self, line: u64, problem: impl Display) -> Error {
        Error::Invalid(format!("{}, line {line}: {problem}", self.name))
    }
}

pub fn dialect(delimiter: u8, newline: u8) -> csv::ReaderBuilder {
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
