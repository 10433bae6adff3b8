//! The names of a run's files, and `run.json`, which ties them together.

use std::path::Path;

use fogcheck_oracle::Limitation;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use crate::files::{holds_data, read_file};
use crate::shard::stable_hash;
use crate::{Error, Notes, Result, Row, Setup};

pub const RESULTS: &str = "results.csv";
pub const FAILURES: &str = "failures.csv";
pub const MANIFEST: &str = "run.json";
pub const JUNIT: &str = "junit.xml";
/// Lies beside an earlier run from the start of a new one until its results are written.
pub const UNFINISHED: &str = "fogcheck-unfinished.txt";
pub const FORMAT: u32 = 2;

/// Its digests tie it to the two CSV files, since three files cannot be replaced in one step.
#[derive(Serialize, Deserialize)]
pub struct Manifest<N> {
    pub format: u32,
    /// Whether `report` wrote the files, from a run that is stored elsewhere.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_copy: bool,
    pub results_digest: String,
    pub failures_digest: String,
    pub setup: Setup,
    pub notes: N,
}

impl Manifest<IgnoredAny> {
    /// The manifest in `dir` without its notes, if there is one.
    pub fn head(dir: &Path) -> Option<Self> {
        let path = Some(dir.join(MANIFEST)).filter(|path| holds_data(path))?;
        serde_json::from_slice(&read_file(&path).ok()?).ok()
    }
}

impl Manifest<Notes> {
    pub fn parse(contents: &[u8], path: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            format: u32,
        }
        let name = path.display();
        let parsed = serde_json::from_slice::<Self>(contents);
        let format = parsed.as_ref().map(|manifest| manifest.format).ok();
        match format.or_else(|| serde_json::from_slice(contents).ok().map(|file: Versioned| file.format)) {
            Some(format) if format > FORMAT => Err(Error::Invalid(format!(
                "{name} has format {format}, and this fogcheck reads up to {FORMAT}; use a newer release"
            ))),
            _ => parsed.map_err(|error| Error::Invalid(format!("{name} is damaged: {error}"))),
        }
    }

    /// Format 1 has these facts only in the words of its command and its rows.
    pub fn migrate(&mut self, rows: &[Row]) {
        if self.format > 1 {
            return;
        }
        let Setup { backend, command, adapter, variants, .. } = &mut self.setup;
        if backend == "d3d9" {
            *adapter = command.iter().skip_while(|&word| word != "--adapter").nth(1).and_then(|it| it.parse().ok());
            if command.iter().any(|word| word == "--software-vertex-processing") {
                variants.insert(Limitation::SoftwareVertexProcessing.name.into(), "yes".into());
            }
        }
        let stale = rows.iter().filter(|row| row.detail.ends_with("so state is stale"));
        self.notes.stale = stale.map(|row| row.case.clone()).collect();
    }
}

/// Blind to carriage returns, which Git adds on Windows.
pub fn digest(contents: &[u8]) -> String {
    format!("{:016x}", stable_hash(contents.iter().copied().filter(|&byte| byte != b'\r')))
}
