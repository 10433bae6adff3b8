//! A run's output folder: `results.csv`, `failures.csv`, `run.json` and `junit.xml`.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use crate::files::{read_file, write_together};
use crate::manifest::{FAILURES, FORMAT, JUNIT, MANIFEST, Manifest, RESULTS, UNFINISHED, digest};
use crate::rows_csv::{parse_failures, parse_rows};
use crate::{Comparison, Error, Result, Run, junit};

impl Run {
    /// Writes the run's files into `dir`, which is created if need be. Given a baseline's check, `junit.xml` fails its
    /// regressions and skips known failures.
    pub fn write(&self, dir: &Path, check: Option<&Comparison>) -> Result<()> {
        self.write_files(dir, check, false)
    }

    /// Like [`Run::write`], for a report's copy of a stored run. A later report may replace it.
    pub fn write_copy(&self, dir: &Path, check: Option<&Comparison>) -> Result<()> {
        self.write_files(dir, check, true)
    }

    fn write_files(&self, dir: &Path, check: Option<&Comparison>, is_copy: bool) -> Result<()> {
        fs::create_dir_all(dir).map_err(|cause| Error::OutputFolder { path: dir.to_owned(), cause })?;
        let (results, failures) = (self.results_csv(), self.failures_csv());
        // The setup is laid out for reading. The notes stay on one line, or each pixel would get its own.
        let notes = serde_json::value::to_raw_value(&self.notes).expect("every key is a string");
        let (results_digest, failures_digest, setup) = (digest(&results), digest(&failures), self.setup.clone());
        let manifest = Manifest { format: FORMAT, is_copy, results_digest, failures_digest, setup, notes };
        let manifest = serde_json::to_string_pretty(&manifest).expect("every key is a string") + "\n";
        write_together(&[
            (dir.join(MANIFEST), manifest.as_bytes()),
            (dir.join(FAILURES), &failures),
            (dir.join(JUNIT), junit([self], check).as_bytes()),
            (dir.join(RESULTS), &results),
        ])?;
        let marker = dir.join(UNFINISHED);
        if marker.exists() { fs::remove_file(&marker).map_err(Error::writing(&marker)) } else { Ok(()) }
    }

    /// Reads a run's folder, or a results file.
    ///
    /// Results that were moved away from the other files, edited, or written by another run than those, are read on
    /// their own: see [`Run::is_bare`].
    pub fn read(path: &Path) -> Result<Run> {
        let results_path = if path.is_dir() { path.join(RESULTS) } else { path.to_owned() };
        let marker = results_path.with_file_name(UNFINISHED);
        if results_path.ends_with(RESULTS) && marker.exists() {
            return Err(Error::Unfinished { marker });
        }
        let results = read_file(&results_path)?;
        let mut run = Run { rows: parse_rows(&results, &results_path)?, ..Run::default() };

        let [manifest_path, failures_path] = [MANIFEST, FAILURES].map(|name| results_path.with_file_name(name));
        let manifest = read_if_there(&manifest_path)?.map(|text| Manifest::parse(&text, &manifest_path)).transpose()?;
        if let Some(mut manifest) = manifest.filter(|manifest| manifest.results_digest == digest(&results)) {
            manifest.migrate(&run.rows);
            (run.setup, run.notes) = (manifest.setup, manifest.notes);
            if let Some(failures) = read_if_there(&failures_path)? {
                if digest(&failures) != manifest.failures_digest {
                    let path = failures_path.display();
                    return Err(Error::Invalid(format!(
                        "{path} was edited, or is from another run than {RESULTS}. Run again, or move it away"
                    )));
                }
                run.failures = parse_failures(&failures, &failures_path)?;
            }
        }
        run.sort().map_err(|case| Error::Invalid(format!("{}: two rows for {case}", results_path.display())))?;
        run.rank_faults();
        Ok(run)
    }
}

fn read_if_there(path: &Path) -> Result<Option<Vec<u8>>> {
    match read_file(path) {
        Err(Error::Read { cause, .. }) if cause.kind() == ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}
