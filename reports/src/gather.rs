//! Finds the runs behind the paths that a user names, and merges those that are shards of one.

use std::fs;
use std::path::{Path, PathBuf};

use crate::folder::holds_copy;
use crate::manifest::{Manifest, RESULTS};
use crate::{Error, Result, Run};

/// A run and where it was found: for merged shards, the folder around the first.
#[derive(Clone, Debug, PartialEq)]
pub struct StoredRun {
    pub path: PathBuf,
    pub run: Run,
}

impl Run {
    /// Reads a run's folder, a results file, or a folder that holds a folder for each shard of one run.
    pub fn read_merged(path: &Path) -> Result<Run> {
        let mut runs = find_runs(path)?;
        if runs[0].path == path {
            return Ok(runs.remove(0).run);
        }
        if let Some(whole) = runs.iter().find(|stored| stored.run.setup.shard.is_none()).filter(|_| runs.len() > 1) {
            let (path, whole) = (path.display(), whole.path.display());
            return Err(Error::Invalid(format!("{path} holds several runs, and {whole} is no shard; name one run")));
        }
        Run::merge(runs.into_iter().map(|stored| stored.run).collect()).map_err(|error| in_path(path, &error))
    }
}

/// The run at `path` or, if it is a folder of runs, each of those.
pub fn find_runs(path: &Path) -> Result<Vec<StoredRun>> {
    let read = |path: &Path| Ok(StoredRun { run: Run::read(path)?, path: path.to_owned() });
    if !path.is_dir() {
        return Ok(vec![read(path)?]);
    }
    let entries = fs::read_dir(path).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut inner: Vec<PathBuf> = entries.map_err(Error::reading(path))?;
    inner.retain(|path| path.join(RESULTS).exists());
    inner.sort();

    // A report's copy of the runs in this folder is out of date as soon as one of them is run again.
    if path.join(RESULTS).exists() && (inner.is_empty() || !holds_copy(path)) {
        let own = read(path)?;
        check_not_hiding(&own, &inner)?;
        return Ok(vec![own]);
    }
    if inner.is_empty() {
        let path = path.display();
        return Err(Error::Invalid(format!("there is no {RESULTS} in {path}, nor in a folder directly inside it")));
    }
    inner.iter().map(|path| read(path)).collect()
}

/// Refuses a folder whose own run differs from the shards in its `inner` folders, as either may be the one meant.
fn check_not_hiding(own: &StoredRun, inner: &[PathBuf]) -> Result<()> {
    for folder in inner.iter().filter(|folder| Manifest::head(folder).is_some_and(|head| head.setup.shard.is_some())) {
        if Run::read(folder)?.rows.iter().any(|row| own.run.row(&row.case) != Some(row)) {
            let (path, folder) = (own.path.display(), folder.display());
            return Err(Error::Invalid(format!(
                "{path} holds a run, and in {folder} a shard of another: if the shards are newer, delete {path}/{RESULTS}"
            )));
        }
    }
    Ok(())
}

/// Merges the shards that belong together, and leaves the other runs as they are. A missing shard is an error.
pub fn merge_shards(runs: Vec<StoredRun>) -> Result<Vec<StoredRun>> {
    let mut groups: Vec<Vec<StoredRun>> = Vec::new();
    for stored in runs {
        match groups.iter_mut().find(|group| belongs(&stored, group)) {
            Some(group) => group.push(stored),
            None => groups.push(vec![stored]),
        }
    }
    // Shards that were meant as one run, yet differ, would otherwise only be reported as missing each other.
    if let [one, other, ..] = groups.iter().filter(|group| lacks_shards(group)).collect::<Vec<_>>()[..]
        && one.iter().all(|stored| stored.run.setup.shard != other[0].run.setup.shard)
    {
        Run::merge(vec![one[0].run.clone(), other[0].run.clone()]).map_err(|error| in_path(&other[0].path, &error))?;
    }
    groups.into_iter().map(merge_group).collect()
}

fn belongs(stored: &StoredRun, group: &[StoredRun]) -> bool {
    let (setup, first) = (&stored.run.setup, &group[0].run.setup);
    // Once a group is complete, a like shard from another folder starts a second run of the same driver.
    let has_room = lacks_shards(group) || stored.path.parent() == group[0].path.parent();
    setup.shard.is_some() && first.shard.is_some() && setup.identity() == first.identity() && has_room
}

fn lacks_shards(group: &[StoredRun]) -> bool {
    group[0].run.setup.shard.is_some_and(|shard| group.len() < shard.count as usize)
}

fn merge_group(mut group: Vec<StoredRun>) -> Result<StoredRun> {
    if group[0].run.setup.shard.is_none() {
        return Ok(group.remove(0));
    }
    let first = group[0].path.clone();
    let run =
        Run::merge(group.into_iter().map(|stored| stored.run).collect()).map_err(|error| in_path(&first, &error))?;
    Ok(StoredRun { path: first.parent().unwrap_or(&first).to_owned(), run })
}

fn in_path(path: &Path, error: &Error) -> Error {
    Error::Invalid(format!("{}: {error}", path.display()))
}
