//! `fogcheck verify`: judges the results that came back for exported files.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, ensure};
use fogcheck_cases::{Case, Part, Work};
use fogcheck_oracle::Scene;
use fogcheck_reports::{Setup, USERS_PREFIX};

use super::judging::{Job, Judging};
use crate::backend::Backend;
use crate::backend::capture::Capture;
use crate::backend::vectors::{Vectors, is_table};
use crate::runner::{CALIBRATION_PREFIX, calibration_requests};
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
    judging.begin()?;
    let mut known = selection.known_cases()?;
    let (mut absent, mut is_truncated) = (HashSet::new(), false);
    let (name, backend): (_, Box<dyn Backend>) = if results.is_dir() || is_table(&results) {
        let curves = known.iter().flat_map(|case| match case.work() {
            Work::Curves(curves) => curves,
            Work::Scenes(_) => Vec::new(),
        });
        ("vectors", Box::new(Vectors::open(&results, curves)?))
    } else {
        let mut capture = open_capture(&results, &known)?;
        is_truncated = !capture.is_whole;
        absent = suite_cases_absent_from(&capture, &known);
        take_captured_cases(&mut capture, &mut known)?;
        if selection.filters.is_empty() {
            selection.filters = capture.origin.filters.clone();
        }
        selection.shard = selection.shard.or(capture.origin.shard.as_deref().map(str::parse).transpose()?);
        ("capture", Box::new(capture))
    };
    // A capture that breaks off may lack the scene file that one of its filters names.
    let mut cases = if is_truncated { selection.matching(&known) } else { selection.pick(&known)? };
    cases.retain(|case| !absent.contains(&case.name));
    ensure!(!cases.is_empty(), "the capture was made without these scenes: it holds none of the selected cases");

    let files = std::iter::once(&results).chain(&selection.files).map(|path| path.display().to_string());
    let command = ["fogcheck", "verify", "--profile", judging.profile.name()].map(String::from);
    let setup = Setup { backend: name.into(), command: command.into_iter().chain(files).collect(), ..Setup::default() };
    // The probe has left out what was likely to hang, and its answers cost no time.
    judging.check(Job { known: &known, selection: &selection, cases, setup, keeps_going: true, is_truncated }, |_| {
        Ok(vec![backend])
    })
}

fn open_capture(path: &Path, known: &[Case]) -> anyhow::Result<Capture> {
    let calibration: HashMap<_, _> = calibration_requests().collect();
    let parts: HashMap<_, _> = known.iter().flat_map(Case::parts).map(|part| (part.name(), part)).collect();
    let scenes_of_part = |name: &str| parts.get(name).map(|part: &Part| part.work().scenes().into());
    Capture::open(path, |name| calibration.get(name).cloned().or_else(|| scenes_of_part(name)))
}

/// The suite's cases with scenes that a whole capture was made without, as one from an earlier release is.
fn suite_cases_absent_from(capture: &Capture, known: &[Case]) -> HashSet<String> {
    let is_absent = |case: &&Case| {
        capture.is_whole
            && !case.name.starts_with(USERS_PREFIX)
            && !capture.requests.contains_key(&case.name)
            && !case.scenes().is_empty()
    };
    known.iter().filter(is_absent).map(|case| case.name.clone()).collect()
}

/// Gives each case the scenes that the capture holds for it, and adds the cases that this release doesn't know.
fn take_captured_cases(capture: &mut Capture, known: &mut Vec<Case>) -> anyhow::Result<()> {
    // Each part of a long case is named after the position of its first scene.
    let mut parts: BTreeMap<(String, usize), Vec<Scene>> = BTreeMap::new();
    for (name, scenes) in capture.requests.iter_mut().filter(|(name, _)| !name.starts_with(CALIBRATION_PREFIX)) {
        let (case, first) = name.split_once('@').unwrap_or((name, "0"));
        let first = first.parse().with_context(|| format!("the capture is damaged at {name}"))?;
        parts.extend(scenes.take().map(|scenes| ((case.to_owned(), first), scenes)));
    }
    let mut captured: BTreeMap<String, Vec<Scene>> = BTreeMap::new();
    for ((name, first), part) in parts {
        let scenes = captured.entry(name.clone()).or_default();
        ensure!(first <= scenes.len(), "the capture is damaged: it lacks a part of {name}");
        scenes.truncate(first);
        scenes.extend(part);
    }
    for case in known.iter_mut() {
        // A scene file that the user names again stays, so that it is an error if it was not the one drawn.
        if let Some(scenes) = captured.remove(&case.name).filter(|_| !case.name.starts_with(USERS_PREFIX)) {
            case.replace_scenes(scenes);
        }
    }
    known.extend(
        captured.into_iter().map(|(name, scenes)| Case::of_scenes(name, "The scenes in the capture.".into(), scenes)),
    );
    known.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(())
}
