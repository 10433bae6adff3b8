//! A baseline's file, which a run is held to or rewrites.

use std::fs::{File, TryLockError};
use std::path::Path;
use std::time::Duration;

use anyhow::ensure;
use fogcheck_cases::Case;
use fogcheck_exec::poll;
use fogcheck_reports::{Baseline, Comparison, Run};

use crate::selection::Selection;

pub struct Gate<'a> {
    pub path: &'a Path,
    pub baseline: Baseline,
}

impl<'a> Gate<'a> {
    /// A file that `is_to_be_updated` need not exist yet.
    pub fn open(path: &'a Path, is_to_be_updated: bool) -> anyhow::Result<Self> {
        if path.exists() {
            return Ok(Self { path, baseline: Baseline::read(path)? });
        }
        ensure!(is_to_be_updated, "the baseline {} does not exist: add --update-baseline to create it", path.display());
        ensure!(folder_of(path).is_dir(), "the folder of the baseline {} does not exist", path.display());
        Ok(Self { path, baseline: Baseline::default() })
    }

    /// How a run differs from the baseline, among the cases that it selected.
    pub fn compare(&self, run: &Run, known: &[Case]) -> Comparison {
        let names = known.iter().map(|case| case.name.as_str()).collect();
        self.baseline.check(run, Selection::of_run(&run.setup).matcher(), &names)
    }

    pub fn update(&self, run: &Run, known: &[Case]) -> anyhow::Result<()> {
        // The file may have been edited meanwhile, or by another shard.
        let _turn = take_turn(folder_of(self.path));
        let mut baseline = Self::open(self.path, true)?.baseline;
        baseline.check_subject(&run.setup, self.path)?;
        let names = known.iter().map(|case| case.name.as_str()).collect();
        baseline.update(run, Selection::of_run(&run.setup).matcher(), &names);
        Ok(baseline.write(self.path)?)
    }
}

/// Locks a folder, where the system can. An update takes a moment, so a lock that lasts is the user's own, around this run.
fn take_turn(folder: &Path) -> Option<File> {
    let folder = File::open(folder).ok()?;
    let is_held = || matches!(folder.try_lock(), Err(TryLockError::WouldBlock));
    poll(Duration::from_secs(2), || (!is_held()).then_some(()));
    Some(folder)
}

fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(".".as_ref())
}
