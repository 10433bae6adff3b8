//! Text on its way to the user.

use std::fmt::Display;
use std::io::{self, Write};

const QUOTED_CHARACTERS: usize = 400;

/// A driver's text as one short line.
pub fn printable(text: &str) -> String {
    text.trim().chars().take(QUOTED_CHARACTERS).map(|c| if c.is_control() { ' ' } else { c }).collect()
}

/// Writes a line to standard error. If that is closed or full, the line is lost and the work goes on.
pub fn tell(line: impl Display) {
    _ = writeln!(io::stderr(), "{line}");
}
