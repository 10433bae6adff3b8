//! Which cases a command works on: the suite and the user's scene files, narrowed by filters and a shard.

use std::path::{Path, PathBuf};

use anyhow::{bail, ensure};
use fogcheck_cases::{Case, suite};
use fogcheck_files::scene_file;
use fogcheck_reports::{Setup, Shard, USERS_PREFIX};
use rayon::prelude::*;
use wildmatch::WildMatch;

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Cases", about = None, long_about = None)]
pub struct Selection {
    /// Take only the cases whose whole name matches, with * and ? as wildcards; may be repeated
    #[arg(long = "filter", value_name = "GLOB")]
    pub filters: Vec<String>,
    /// Take only part K of N, from 1/N to N/N
    #[arg(long, value_name = "K/N")]
    pub shard: Option<Shard>,
    /// Scene files, or folders of them, to add as cases named file.NAME
    #[arg(value_name = "SCENES")]
    pub files: Vec<PathBuf>,
}

impl Selection {
    /// The filters and the shard of a run.
    pub fn of_run(setup: &Setup) -> Self {
        Self { filters: setup.filters.clone(), shard: setup.shard, files: Vec::new() }
    }

    /// The suite and the user's files, sorted by name.
    pub fn known_cases(&self) -> anyhow::Result<Vec<Case>> {
        let mut cases = suite();
        for path in &self.files {
            let is_a_case = !path.exists() && cases.iter().any(|case| Path::new(&case.name) == path);
            ensure!(!is_a_case, "{0} is a case, not a scene file: write --filter {0}", path.display());
            let read: Vec<_> = scene_files(path)?.par_iter().map(|file| file_case(file)).collect();
            cases.extend(read.into_iter().collect::<anyhow::Result<Vec<_>>>()?);
        }
        cases.sort_by(|a, b| a.name.cmp(&b.name));
        if let Some([first, second]) = cases.array_windows().find(|[a, b]| a.name == b.name) {
            bail!(
                "two files would both be the case {}: rename one. {} {}",
                first.name,
                first.description,
                second.description
            );
        }
        Ok(cases)
    }

    /// The user's scene files, those in folders too, as far as they can be listed.
    pub fn scene_files(&self) -> Vec<PathBuf> {
        self.files.iter().flat_map(|path| scene_files(path).unwrap_or_default()).collect()
    }

    /// The test that a selected name passes.
    pub fn matcher(&self) -> impl Fn(&str) -> bool {
        let globs: Vec<_> = self.filters.iter().map(|filter| WildMatch::new(filter)).collect();
        move |name| {
            (globs.is_empty() || globs.iter().any(|glob| glob.matches(name)))
                && self.shard.is_none_or(|shard| shard.contains(name))
        }
    }

    /// The cases among `known` that the filters select for any shard.
    pub fn of_all_shards<'a>(&self, known: &'a [Case]) -> Vec<&'a Case> {
        Self { shard: None, ..self.clone() }.matching(known)
    }

    /// The selected ones among `known`, however few.
    pub fn matching<'a>(&self, known: &'a [Case]) -> Vec<&'a Case> {
        let is_selected = self.matcher();
        known.iter().filter(|case| is_selected(&case.name)).collect()
    }

    /// The selected ones among `known`. A filter that selects nothing is a mistake, even beside others that do.
    pub fn pick<'a>(&self, known: &'a [Case]) -> anyhow::Result<Vec<&'a Case>> {
        for filter in &self.filters {
            let matches = |glob: &str| {
                let glob = WildMatch::new(glob);
                known.iter().any(|case| glob.matches(&case.name))
            };
            if !matches(filter) {
                let wider = [format!("{filter}*"), format!("*{filter}*")].into_iter().find(|glob| matches(glob));
                let advice =
                    wider.map_or("`fogcheck list` shows their names".into(), |glob| format!("try --filter '{glob}'"));
                bail!("no case matches the filter {filter:?}: {advice}");
            }
        }
        let picked = self.matching(known);
        ensure!(
            !picked.is_empty(),
            "none of the selected cases falls in this shard: use fewer shards, or a wider filter"
        );
        Ok(picked)
    }
}

fn scene_files(path: &Path) -> anyhow::Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let mut files = fogcheck_files::input::files_in(path)?;
    files.retain(|file| file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")));
    ensure!(!files.is_empty(), "{} holds no .json scene file", path.display());
    Ok(files)
}

fn file_case(path: &Path) -> anyhow::Result<Case> {
    let scenes = scene_file::read(path)?;
    // A name has to survive a CSV cell, a glob and a line of a case list.
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let stem = stem.replace(|letter: char| !letter.is_alphanumeric() && !"._-".contains(letter), "-");
    Ok(Case::of_scenes(format!("{USERS_PREFIX}{stem}"), format!("The scenes in {}.", path.display()), scenes))
}

/// The suite's case of this name, or the case of this scene file.
pub fn one_case(name: &str) -> anyhow::Result<Case> {
    match suite().into_iter().find(|case| case.name == name) {
        Some(case) => Ok(case),
        None if Path::new(name).is_file() => file_case(name.as_ref()),
        None => bail!("{name:?} is neither a case nor a scene file; `fogcheck list` shows the cases"),
    }
}
