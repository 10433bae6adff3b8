//! A file that the user names on the command line, where `-` is standard input.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::Context;

/// The input's bytes, and its name in messages.
pub fn open(path: &Path) -> anyhow::Result<(Box<dyn Read + Send>, String)> {
    if path == Path::new("-") {
        return Ok((Box::new(std::io::stdin()), "standard input".to_owned()));
    }
    let name = fogcheck_reports::plain(&path.display().to_string());
    let file = File::open(path).with_context(|| format!("cannot read {name}"))?;
    Ok((Box::new(file), name))
}
