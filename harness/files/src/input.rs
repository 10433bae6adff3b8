//! A file that the user names on the command line, where `-` is standard input.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;

/// The input's bytes, and its name in messages.
pub fn open(path: &Path) -> anyhow::Result<(Box<dyn Read + Send>, String)> {
    if path == Path::new("-") {
        return Ok((Box::new(std::io::stdin()), "standard input".to_owned()));
    }
    let name = fogcheck_reports::plain_path(path);
    let file = File::open(path).with_context(|| format!("can't read {name}"))?;
    Ok((Box::new(file), name))
}

/// The input's text, and its name in messages. It is UTF-8, or UTF-16 with a byte order mark; other bytes become
/// U+FFFD. `limit` is a whole number of MiB, in bytes of UTF-8.
pub fn read_text(path: &Path, limit: usize) -> anyhow::Result<(String, String)> {
    let (source, name) = open(path)?;
    let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source);
    let mut bytes = Vec::new();
    decoded.take(limit as u64 + 1).read_to_end(&mut bytes).with_context(|| format!("can't read {name}"))?;
    ensure!(bytes.len() <= limit, "{name} is larger than {} MiB, which is the limit", limit >> 20);
    Ok((String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into()), name))
}

/// What lies directly in a folder, in no particular order.
pub fn files_in(folder: &Path) -> anyhow::Result<Vec<PathBuf>> {
    let paths = folder.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    paths.with_context(|| format!("can't read {}", folder.display()))
}
