//! Whose files lie in an output folder, and whether they are those of the last run into it.

use std::fs;
use std::path::Path;

use serde::de::IgnoredAny;

use crate::files::{holds_data, read_file};
use crate::manifest::{FAILURES, JUNIT, MANIFEST, Manifest, RESULTS, UNFINISHED, digest};
use crate::{Error, Result, Run, check_replaceable, write_atomically};

/// The files that a run writes.
pub const RUN_FILES: [&str; 4] = [RESULTS, FAILURES, MANIFEST, JUNIT];

/// The page that a report writes.
pub const PAGE: &str = "report.html";

const JUNIT_MARK: &str = "<testsuites name=\"fogcheck\"";
const PAGE_MARK: &str = "<title>fogcheck report</title>";

/// Notes that a run into `dir` has begun. Until it ends, nothing takes the run that is there for it.
pub fn mark_unfinished(dir: &Path) -> Result<()> {
    let Some(manifest) = Manifest::head(dir) else { return Ok(()) };
    // The files are replaced one by one. After a kill between two, these digests show that the rest are ours.
    let digests: Vec<_> = [RESULTS, FAILURES].iter().filter_map(|name| own_digest(dir, name, &manifest)).collect();
    let text = format!("The last run into this folder did not finish. These files are older: {}\n", digests.join(" "));
    write_atomically(&dir.join(UNFINISHED), text.as_bytes())
}

/// The digest of one of the CSV files, if it is as a run wrote it.
fn own_digest(dir: &Path, name: &str, manifest: &Manifest<IgnoredAny>) -> Option<String> {
    let path = dir.join(name);
    let digest = digest(&holds_data(&path).then(|| read_file(&path))?.ok()?);
    let is_listed = [&manifest.results_digest, &manifest.failures_digest].contains(&&digest)
        || fs::read_to_string(dir.join(UNFINISHED)).is_ok_and(|text| text.contains(&digest));
    is_listed.then_some(digest)
}

/// Refuses a folder in which a run would replace a file that no run wrote, or that was edited since.
pub fn check_room_for_run(dir: &Path) -> Result<()> {
    let manifest = Manifest::head(dir);
    let is_ours =
        |name| manifest.as_ref().is_some_and(|manifest| name == MANIFEST || own_digest(dir, name, manifest).is_some());
    match [MANIFEST, RESULTS, FAILURES].into_iter().find(|name| holds_data(&dir.join(name)) && !is_ours(name)) {
        Some(name) => Err(Error::NotOurs { path: dir.join(name) }),
        None => check_replaceable(&dir.join(JUNIT), JUNIT_MARK),
    }
}

/// Refuses a folder in which a report's page would replace someone else's.
pub fn check_room_for_page(dir: &Path) -> Result<()> {
    check_replaceable(&dir.join(PAGE), PAGE_MARK)
}

/// Refuses a folder in which a report's copy of `run` would replace anything but an earlier report, or that very run.
/// A report of several runs copies none, and writes only `junit.xml`.
pub fn check_room_for_copy(dir: &Path, run: Option<&Run>) -> Result<()> {
    let is_the_same = || run.is_some_and(|run| Run::read(dir).is_ok_and(|held| held == *run));
    if holds_original(dir) && !is_the_same() {
        let dir = dir.display();
        return Err(Error::Invalid(format!("{dir} holds another run, which would be replaced: choose another --out")));
    }
    if run.is_some() { check_room_for_run(dir) } else { check_replaceable(&dir.join(JUNIT), JUNIT_MARK) }
}

/// Removes what an earlier report wrote for others to publish. `report` can make it again from the run.
pub fn withdraw_report(dir: &Path) {
    if check_room_for_page(dir).is_ok() && holds_data(&dir.join(PAGE)) {
        _ = fs::remove_file(dir.join(PAGE));
    }
    if !holds_original(dir) && check_replaceable(&dir.join(JUNIT), JUNIT_MARK).is_ok() && holds_data(&dir.join(JUNIT)) {
        _ = fs::remove_file(dir.join(JUNIT));
    }
}

/// Removes an earlier report's copy of a run, which would pass for that of a report that has none.
pub fn remove_copy(dir: &Path) -> Result<()> {
    if holds_copy(dir) {
        check_room_for_run(dir)?;
        for path in [RESULTS, FAILURES, MANIFEST].map(|name| dir.join(name)).iter().filter(|path| path.exists()) {
            fs::remove_file(path).map_err(Error::writing(path))?;
        }
    }
    Ok(())
}

/// Whether the run in `dir` was put there by `report`.
pub(crate) fn holds_copy(dir: &Path) -> bool {
    Manifest::head(dir).is_some_and(|manifest| manifest.is_copy)
}

fn holds_original(dir: &Path) -> bool {
    dir.join(RESULTS).exists() && Manifest::head(dir).is_some_and(|manifest| !manifest.is_copy)
}
