//! `fogcheck fuzz`: random scenes against a backend, with each kind of failure shrunk to a small scene file.

use std::cmp::Reverse;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::ensure;
use fogcheck_oracle::Profile;
use fogcheck_reports::{Status, plain, prepare_output};

use super::print;
use super::progress_bar;
use crate::backend::Options;
use crate::fuzz::{Cause, Fuzzer, Tally};
use crate::runner::Runner;
use crate::scene_file;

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
    #[command(flatten)]
    backend: Options,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    args.backend.check()?;
    prepare_output(&args.out)?;
    let backend = args.backend.open()?;
    let mut fuzzer = Fuzzer { runner: Runner::start(&*backend, args.profile)?, seed: args.seed, count: args.count };
    let bar = progress_bar(args.count.into());
    let tally = fuzzer.run(|scenes| bar.inc(scenes));
    bar.finish_and_clear();
    let Tally { statuses, causes, sequences, skip_reason } = tally?;
    ensure!(statuses.keys().any(|&status| status != Status::Skip), "nothing was checked: {}", plain(&skip_reason));

    for (status, (count, first)) in &sequences {
        let label = format!("sequence-{}", status.name());
        let path = args.out.join(format!("{label}-{}.json", args.seed));
        scene_file::write(&path, &first.scenes)?;
        let (detail, path) = (plain(&first.detail), plain(&path.display().to_string()));
        let sentence =
            format!("It came with {} scenes drawn together, and with neither half of them", first.scenes.len());
        print(format!("{label}: {count} of the requests\n   {sentence}: {detail}\n   Example: {path}\n"))?;
    }
    let mut causes = Vec::from_iter(causes);
    causes.sort_by_key(|(cause, group)| (matches!(cause, Cause::Fault(_)), Reverse(group.scenes)));
    for (cause, group) in causes {
        let (label, sentence) = match cause {
            Cause::Mishap(status) => (status.name().into(), plain(&group.detail)),
            Cause::Unexplained(rule) => {
                (format!("unexplained-{}", rule.id), "No fault that the suite found reproduces this.".into())
            }
            Cause::Fault(fault) => (fault.name.into(), format!("{} Rule: {}", fault.cause, fault.rule.id)),
        };
        // Another seed gives other names. Another driver at the same seed may not, and needs an --out of its own.
        let path = args.out.join(format!("{label}-{}-{}.json", args.seed, group.example));
        scene_file::write(&path, &fuzzer.shrink(group.example, cause)?)?;
        let path = plain(&path.display().to_string());
        print(format!("{label}: {} of the scenes\n   {sentence}\n   Example: {path}\n", group.scenes))?;
    }
    let mut words: Vec<_> = statuses.iter().map(|(status, count)| format!("{count} {}", status.name())).collect();
    words.extend(sequences.iter().map(|(status, (count, _))| format!("{count} sequence-{}", status.name())));
    print(format!("Seed {}, count {}: {}.\n", args.seed, args.count, words.join(", ")))?;
    Ok(ExitCode::from(u8::from(statuses.keys().chain(sequences.keys()).any(|status| status.is_failure()))))
}
