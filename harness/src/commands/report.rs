//! `fogcheck report`: one HTML page for one or more runs, with their JUnit XML and merged results.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::ensure;
use fogcheck_exec::tell;
use fogcheck_reports::{
    Baseline, Comparison, PAGE, Run, StoredRun, check_room_for_copy, check_room_for_page, find_runs, junit,
    merge_shards, page, plain_path, prepare_output, remove_copy, withdraw_report, write_atomically,
};

use super::terminal::print;
use crate::gate::Gate;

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
    /// Let junit.xml fail only what is worse than in this list of known results, as `run` does
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    // The next step of a CI job would publish an earlier run's page.
    let (runs, out_holds_an_input) = read_runs(&args).inspect_err(|_| withdraw_report(&args.out))?;
    if args.baseline.is_some() {
        ensure!(runs.len() == 1, "a baseline judges one run, or its merged shards, and these are {} runs", runs.len());
        ensure!(
            !out_holds_an_input,
            "--baseline would replace the junit.xml of the run in --out: choose another folder"
        );
    }
    let comparison = args.baseline.map(|path| judge(&runs[0].run, &path)).transpose()?;

    prepare_output(&args.out)?;
    check_room_for_page(&args.out)?;
    if !out_holds_an_input {
        check_room_for_copy(&args.out, if let [only] = &runs[..] { Some(&only.run) } else { None })?;
    }
    let page_path = args.out.join(PAGE);
    write_atomically(&page_path, page(&runs).as_bytes())?;
    let beside = match &runs[..] {
        _ if out_holds_an_input => "nothing else, so that the run in that folder stays as it is",
        [only] => {
            only.run.write_copy(&args.out, comparison.as_ref())?;
            "junit.xml, results.csv, failures.csv and run.json beside it"
        }
        several => {
            remove_copy(&args.out)?;
            let xml = junit(several.iter().map(|stored| &stored.run), None);
            write_atomically(&args.out.join("junit.xml"), xml.as_bytes())?;
            "junit.xml beside it"
        }
    };
    print(format!("Wrote {}, and {beside}.\n", plain_path(&page_path)))?;
    Ok(ExitCode::SUCCESS)
}

/// The runs to show, and whether one of them was read from `--out`.
fn read_runs(args: &Args) -> fogcheck_reports::Result<(Vec<StoredRun>, bool)> {
    let mut runs = Vec::new();
    for path in &args.runs {
        runs.extend(find_runs(path)?);
    }
    for StoredRun { path, .. } in runs.iter().filter(|stored| stored.run.is_bare()) {
        let path = plain_path(path);
        tell(format!("warning: no run.json belongs to the results in {path}, so only their rows are shown"));
    }
    let out_holds_an_input = runs.iter().any(|stored| is_stored_in(&stored.path, &args.out));
    Ok((if args.no_merge { runs } else { merge_shards(runs)? }, out_holds_an_input))
}

fn judge(run: &Run, path: &Path) -> anyhow::Result<Comparison> {
    let gate = Gate { path, baseline: Baseline::read(path)? };
    gate.baseline.check_subject(&run.setup, path)?;
    // The known cases serve a warning, which junit.xml leaves out.
    Ok(gate.compare(run, &[]))
}

/// Whether `run`, a folder or a results file, has its files in `dir`.
fn is_stored_in(run: &Path, dir: &Path) -> bool {
    let paths = fs::canonicalize(run).ok().zip(fs::canonicalize(dir).ok());
    paths.is_some_and(|(run, dir)| run == dir || run == dir.join("results.csv"))
}
