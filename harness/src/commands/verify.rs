//! `fogcheck verify`: judges the results that came back for exported files.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use fogcheck_cases::{Case, Part, Work};
use fogcheck_reports::Setup;

use super::judging::Judging;
use crate::backend::Backend;
use crate::backend::capture::Capture;
use crate::backend::vectors::Vectors;
use crate::runner::calibration_requests;
use crate::selection::Selection;

/// Judge a capture, or vectors with your results in a column `actual`, as `run` would have
#[derive(clap::Args)]
pub struct Args {
    /// A capture, a .csv file of vectors, or a folder of such .csv files
    #[arg(value_name = "RESULTS")]
    results: PathBuf,
    #[command(flatten)]
    judging: Judging,
    #[command(flatten)]
    selection: Selection,
}

pub fn run(Args { results, judging, mut selection }: Args) -> anyhow::Result<ExitCode> {
    let mut known = selection.known_cases()?;
    let (name, backend): (_, Box<dyn Backend>) = if holds_vectors(&results) {
        let curves = known.iter().flat_map(|case| match case.work() {
            Work::Curves(curves) => curves,
            Work::Scenes(_) => Vec::new(),
        });
        ("vectors", Box::new(Vectors::open(&results, curves)?))
    } else {
        let capture = open_capture(&results, &known)?;
        // Release 0.1.0 exported even a long case in one piece.
        known.iter_mut().for_each(|case| case.stays_whole = capture.names.contains(&case.name));
        if selection.filters.is_empty() {
            selection.filters = capture.origin.filters.clone();
        }
        selection.shard = selection.shard.or(capture.origin.shard.as_deref().map(str::parse).transpose()?);
        ("capture", Box::new(capture))
    };
    let files = std::iter::once(&results).chain(&selection.files).map(|path| path.display().to_string());
    let command = ["fogcheck", "verify", "--profile", judging.profile.name()].map(String::from);
    let setup = Setup { backend: name.into(), command: command.into_iter().chain(files).collect(), ..Setup::default() };
    judging.check(&known, &selection, setup, |_| Ok(vec![backend]))
}

fn holds_vectors(path: &Path) -> bool {
    let is_table =
        |extension: &std::ffi::OsStr| ["csv", "tsv", "txt"].iter().any(|it| extension.eq_ignore_ascii_case(it));
    path.is_dir() || path.extension().is_some_and(is_table)
}

fn open_capture(path: &Path, known: &[Case]) -> anyhow::Result<Capture> {
    let calibration: HashMap<_, _> = calibration_requests().collect();
    let cases: HashMap<_, _> = known.iter().map(|case| (case.name.as_str(), case)).collect();
    let parts: HashMap<_, _> = known.iter().flat_map(Case::parts).map(|part| (part.name(), part)).collect();
    let work_of = |name: &str| parts.get(name).map(Part::work).or_else(|| Some(cases.get(name)?.work()));
    Capture::open(path, |name| calibration.get(name).cloned().or_else(|| Some(work_of(name)?.scenes().into())))
}
