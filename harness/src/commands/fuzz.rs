//! `fogcheck fuzz`: random scenes against a backend, with each kind of failure shrunk to a small scene file.

use std::cmp::Reverse;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::ensure;
use fogcheck_files::scene_file;
use fogcheck_oracle::{Profile, Scene};
use fogcheck_reports::{Status, plain, plain_path, prepare_output};
use fogcheck_runner::Runner;

use super::backend_flags::BackendFlags;
use super::terminal::{print, progress_bar};
use crate::fuzz::{Cause, Causes, Fuzzer};

/// Draw random scenes, and shrink each kind of failure to a small scene file that `run` accepts
///
/// If a scene fails, the suite is run to find the driver's catalogued faults. Failures that those do not reproduce are
/// news, and are listed first.
#[derive(clap::Args)]
pub struct Args {
    /// How many scenes to draw
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = clap::value_parser!(u32).range(1..))]
    count: u32,
    /// The same seed gives the same scenes
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// The error to allow: fp32, fp16 or legacy
    #[arg(long, value_name = "NAME", default_value = "fp32")]
    profile: Profile,
    /// The folder for the scene files
    #[arg(long, value_name = "DIR", default_value = "fogcheck-fuzz")]
    out: PathBuf,
    /// d3d9, gpu, exec: draw every scene, even after the driver has hung on several like it
    #[arg(long)]
    keep_going: bool,
    #[command(flatten)]
    backend: BackendFlags,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    args.backend.check()?;
    prepare_output(&args.out)?;
    let backend = args.backend.open()?;
    let mut runner = Runner::start(&*backend, args.profile)?;
    runner.keep_going(args.keep_going);
    let mut fuzzer = Fuzzer { runner, seed: args.seed, count: args.count, known_faults: None };
    let bar = progress_bar(args.count.into());
    let found = fuzzer.run(|scenes| bar.inc(scenes));
    bar.finish_and_clear();
    let Causes { statuses, groups, sequences, skip_reason, has_judged_fog_or_light } = found?;
    let has_failed = statuses.keys().chain(sequences.keys()).any(|status| status.is_failure());
    let has_skipped = statuses.contains_key(&Status::Skip);
    ensure!(
        has_failed || has_judged_fog_or_light || !has_skipped,
        "nothing was checked of fog or light: {skip_reason}"
    );
    if let Some(reason) = fuzzer.runner.left_out() {
        ensure!(has_failed, "the run is incomplete, with scenes that were skipped for this reason: {reason}");
        print(format!("Some scenes were {}.\n", plain(reason)))?;
    }

    for (status, (count, first)) in &sequences {
        let label = format!("sequence-{}", status.name());
        let path = keep(&args.out, &format!("{label}-{}", args.seed), &first.scenes)?;
        let (detail, path) = (plain(&first.reason), plain_path(&path));
        let sentence =
            format!("It came with {} scenes drawn together, and with neither half of them", first.scenes.len());
        print(format!("{label}: {count} of the requests\n   {sentence}: {detail}\n   Example: {path}\n"))?;
    }
    let mut causes = Vec::from_iter(groups);
    causes.sort_by_key(|(cause, group)| (matches!(cause, Cause::Fault(_)), Reverse(group.scenes)));
    for (cause, group) in causes {
        let (label, sentence) = match cause {
            Cause::NoAnswer(status) => (status.name().into(), plain(&group.reason)),
            Cause::Unexplained(rule) => {
                (format!("unexplained-{}", rule.id), "No fault that the suite found reproduces this.".into())
            }
            Cause::Fault(fault) => (fault.name.into(), format!("{} Rule: {}", fault.cause, fault.rule.id)),
        };
        let stem = format!("{label}-{}-{}", args.seed, group.example);
        let path = keep(&args.out, &stem, &fuzzer.shrink(group.example, cause)?)?;
        let path = plain_path(&path);
        print(format!("{label}: {} of the scenes\n   {sentence}\n   Example: {path}\n", group.scenes))?;
    }
    let mut words: Vec<_> = statuses.iter().map(|(status, count)| format!("{count} {}", status.name())).collect();
    words.extend(sequences.iter().map(|(status, (count, _))| format!("{count} sequence-{}", status.name())));
    print(format!("Seed {}, count {}: {}.\n", args.seed, args.count, words.join(", ")))?;
    Ok(ExitCode::from(u8::from(has_failed)))
}

/// Writes a scene file named after `stem`. A file of that name from another driver, or one that was edited, stays.
fn keep(folder: &Path, stem: &str, scenes: &[Scene]) -> anyhow::Result<PathBuf> {
    let text = scene_file::to_text(scenes);
    let mut path = folder.join(format!("{stem}.json"));
    for number in 2.. {
        if !path.exists() || fs::read(&path).is_ok_and(|held| held == text.as_bytes()) {
            break;
        }
        path = folder.join(format!("{stem}-{number}.json"));
    }
    scene_file::write(&path, scenes)?;
    Ok(path)
}
