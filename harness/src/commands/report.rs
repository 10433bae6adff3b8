//! `fogcheck report`: one HTML page for one or more runs, with their JUnit XML and merged results.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use fogcheck_reports::{StoredRun, find_runs, junit, merge_shards, page, prepare_output, write_atomically};

/// Write an HTML page and JUnit XML for one or more runs, merging shards
#[derive(clap::Args)]
pub struct Args {
    /// A run's folder, its results.csv, or a folder of such folders. Different runs stand side by side
    #[arg(required = true, value_name = "DIR")]
    runs: Vec<PathBuf>,
    /// The folder for report.html, junit.xml and the merged results
    #[arg(long, value_name = "DIR", default_value = "fogcheck-report")]
    out: PathBuf,
    /// Show each shard on its own, even if others are missing
    #[arg(long)]
    no_merge: bool,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let mut runs = Vec::new();
    for path in &args.runs {
        runs.extend(find_runs(path)?);
    }
    for StoredRun { path, .. } in runs.iter().filter(|stored| stored.run.is_bare()) {
        eprintln!("warning: no run.json belongs to the results in {}, so only their rows are shown", path.display());
    }
    let out_holds_an_input = runs.iter().any(|stored| is_stored_in(&stored.path, &args.out));
    if !args.no_merge {
        runs = merge_shards(runs)?;
    }

    prepare_output(&args.out)?;
    let page_path = args.out.join("report.html");
    write_atomically(&page_path, page(&runs).as_bytes())?;
    let beside = match &runs[..] {
        _ if out_holds_an_input => "nothing else, so that the run in that folder stays as it is",
        [only] => {
            only.run.write(&args.out)?;
            "junit.xml, results.csv, failures.csv and run.json beside it"
        }
        several => {
            let xml = junit(several.iter().map(|stored| &stored.run), None);
            write_atomically(&args.out.join("junit.xml"), xml.as_bytes())?;
            "junit.xml beside it"
        }
    };
    println!("Wrote {}, and {beside}.", page_path.display());
    Ok(ExitCode::SUCCESS)
}

/// Whether `run`, a folder or a results file, has its files in `dir`.
fn is_stored_in(run: &Path, dir: &Path) -> bool {
    let paths = fs::canonicalize(run).ok().zip(fs::canonicalize(dir).ok());
    paths.is_some_and(|(run, dir)| run == dir || run == dir.join("results.csv"))
}
