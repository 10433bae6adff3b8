//! The answers that came back for exported files, as a backend, and the cases that they belong to.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use anyhow::{Context, ensure};
use fogcheck_backends::Backend;
use fogcheck_backends::capture::Capture;
use fogcheck_backends::vectors::{Vectors, is_table};
use fogcheck_cases::{Case, Part};
use fogcheck_oracle::Scene;
use fogcheck_reports::USERS_PREFIX;
use fogcheck_runner::{CALIBRATION_PREFIX, calibration_requests};

use crate::selection::Selection;

pub struct Answers {
    pub name: &'static str,
    pub backend: Box<dyn Backend>,
    pub is_truncated: bool,
    /// The suite's cases with scenes that a whole capture was made without, as one from an earlier release is.
    pub absent: HashSet<String>,
}

impl Answers {
    /// A capture brings its own scenes to the `known` cases, and its filters and shard to the `selection`.
    pub fn open(path: &Path, known: &mut Vec<Case>, selection: &mut Selection) -> anyhow::Result<Self> {
        if path.is_dir() || is_table(path) {
            let backend = Box::new(Vectors::open(path, known.iter().flat_map(Case::curves))?);
            return Ok(Self { name: "vectors", backend, is_truncated: false, absent: HashSet::new() });
        }
        let mut capture = open_capture(path, known)?;
        let is_lacking = |name: &String| !name.starts_with(USERS_PREFIX) && !capture.requests.contains_key(name);
        let absent =
            known.iter().filter(|case| capture.is_whole && is_lacking(&case.name) && !case.scenes().is_empty());
        let absent = absent.map(|case| case.name.clone()).collect();
        take_captured_cases(&mut capture, known)?;
        if selection.filters.is_empty() {
            selection.filters = capture.origin.filters.clone();
        }
        selection.shard = selection.shard.or(capture.origin.shard.as_deref().map(str::parse).transpose()?);
        Ok(Self { name: "capture", is_truncated: !capture.is_whole, backend: Box::new(capture), absent })
    }
}

fn open_capture(path: &Path, known: &[Case]) -> anyhow::Result<Capture> {
    let calibration: HashMap<_, _> = calibration_requests().collect();
    let parts: HashMap<_, _> = known.iter().flat_map(Case::parts).map(|part| (part.name(), part)).collect();
    let scenes_of_part = |name: &str| parts.get(name).map(|part: &Part| part.work().scenes().into());
    Capture::open(path, |name| calibration.get(name).cloned().or_else(|| scenes_of_part(name)))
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
