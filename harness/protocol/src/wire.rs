//! One JSON message a line, for pipes and files alike.

use std::io::{self, BufRead, Read, Write};

use serde::Serialize;
use serde::de::DeserializeOwned;

/// The longest line that is read. The largest scene's pixels take 46 MiB.
pub const MAX_LINE_BYTES: usize = 64 << 20;

/// The most JSON objects on a line. `{}` is a whole scene, so the line's length alone does not bound its memory. `[]`
/// is one too, so every array counts that does not begin with a number.
const MOST_OBJECTS: usize = 1 << 18;

/// How much of a bad line an error quotes.
const QUOTED_CHARACTERS: usize = 60;

/// Why a line holds no message.
#[derive(Debug, thiserror::Error)]
pub enum WireError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("a line is longer than the limit of {} MiB", MAX_LINE_BYTES >> 20)]
    TooLong,
    #[error("a line holds more than {MOST_OBJECTS} JSON objects, which is the limit")]
    TooManyObjects,
    #[error("the last line is cut short")]
    CutShort,
    #[error("the line that starts with {start:?} is not a valid message: {reason}")]
    Malformed { start: String, reason: String },
}

/// Writes `message` as one line, and flushes it.
pub fn write_message(writer: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    writer.write_all(&encode(message)?)?;
    writer.flush()
}

/// The line that stands for `message`, with its line feed.
pub fn encode(message: &impl Serialize) -> io::Result<Vec<u8>> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    Ok(line)
}

/// Reads the next message, or `None` at the end of the input. Blank lines and a byte order mark are passed over.
pub fn read_message<T: DeserializeOwned>(reader: &mut impl BufRead) -> Result<Option<T>, WireError> {
    // Blank lines count towards the limit, so that an endless run of them ends too.
    let mut reader = reader.take(MAX_LINE_BYTES as u64);
    let mut line = Vec::new();
    while reader.read_until(b'\n', &mut line)? != 0 {
        let is_whole = line.ends_with(b"\n");
        if !is_whole && reader.limit() == 0 {
            break;
        }
        let text = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii();
        if count_objects(text) > MOST_OBJECTS {
            return Err(WireError::TooManyObjects);
        }
        if !text.is_empty() {
            return match serde_json::from_slice(text) {
                Ok(message) => Ok(Some(message)),
                Err(error) if !is_whole && error.column() >= text.len() => Err(WireError::CutShort),
                Err(error) => Err(malformed(text, &error)),
            };
        }
        line.clear();
    }
    if reader.limit() == 0 { Err(WireError::TooLong) } else { Ok(None) }
}

fn count_objects(text: &[u8]) -> usize {
    let is_numbers = |array: &[u8]| matches!(array.trim_ascii_start().first(), Some(b'0'..=b'9' | b'-'));
    let starts_object = |&at: &usize| text[at] == b'{' || (text[at] == b'[' && !is_numbers(&text[at + 1..]));
    (0..text.len()).filter(starts_object).count()
}

fn malformed(line: &[u8], error: &serde_json::Error) -> WireError {
    let start = String::from_utf8_lossy(line).chars().take(QUOTED_CHARACTERS).collect();
    WireError::Malformed { start, reason: reason(error) }
}

/// The parser's message, which can quote any field or string, as one short line.
pub(crate) fn reason(error: &serde_json::Error) -> String {
    error.to_string().chars().filter(|c| !c.is_control()).take(8 * QUOTED_CHARACTERS).collect()
}
