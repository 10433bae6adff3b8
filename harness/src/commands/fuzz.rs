//! `fogcheck fuzz`: random scenes against a backend, with each kind of failure shrunk to a small scene file.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::ensure;
use fogcheck_oracle::Profile;
use fogcheck_reports::{Row, Setup, Status, findings, plain, prepare_output};

use super::print;
use super::run::progress_bar;
use crate::backend::Options;
use crate::fuzz::{Fuzzer, Tally};
use crate::runner::Runner;
use crate::{results, scene_file};

/// Draw random scenes, and shrink each kind of failure to a small scene file that `run` accepts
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
    let runner = Runner::start(&*backend, args.profile)?;
    let fuzzer = Fuzzer { runner: &runner, seed: args.seed, count: args.count };
    let bar = progress_bar(args.count.into());
    let tally = fuzzer.run(|scenes| bar.inc(scenes));
    bar.finish_and_clear();
    let Tally { cases, checked, counts, skip_reason } = tally?;
    ensure!(!checked.is_empty(), "nothing was checked: {}", plain(&skip_reason.unwrap_or_default()));

    let run = results::gather(Setup::default(), backend.device(), runner.setting, &Vec::from_iter(&cases), checked);
    let found = findings(&run);
    let stands = |fault: &str| run.notes.faults.get(fault).is_some_and(|note| note.refuted_by.is_none());
    let report = |label: &str, text: String, example: &Row, is_alike: &dyn Fn(&Row) -> bool| {
        // The seed and the scene's number keep one run's files from replacing another's.
        let path = args.out.join(format!("{label}-{}-{}.json", args.seed, example.case));
        scene_file::write(&path, &fuzzer.shrink(example, is_alike)?)?;
        anyhow::Ok(print(format!("{text}\n   Example: {}\n", plain(&path.display().to_string())))?)
    };
    for finding in &found.diagnosed {
        let (names, count, fault) = (finding.faults.join(" or "), finding.cases.len(), finding.faults[0]);
        let text = format!("{names}: explains {count} scenes\n   {}\n   Rule: {}", finding.causes[0], finding.rule);
        let names_it_alone = |row: &Row| row.fault.split('+').count() <= finding.example.fault.split('+').count();
        report(fault, text, finding.example, &|row| {
            names_it_alone(row) && row.fault.split(['+', '|']).any(|name| name == fault)
        })?;
    }
    for group in &found.unexplained {
        let text =
            format!("unexplained, under rule {}: {} scenes ({})", group.rule, group.cases.len(), group.kind.name());
        let resembles = group.resembles.iter().take(3);
        let text = resembles.fold(text, |text, (fault, scene)| {
            format!("{text}\n   It resembles {fault}, which would also fail scene {scene}")
        });
        report("unexplained", text, group.example, &|row| {
            !row.fault.split('+').all(|part| part.split('|').any(stands))
        })?;
    }
    for status in [Status::Crash, Status::Timeout] {
        if let Some(row) = run.rows.iter().find(|row| row.status == status) {
            report(status.name(), format!("{}: {}", status.name(), plain(&row.detail)), row, &|_| true)?;
        }
    }
    let words: Vec<_> = counts.iter().map(|(status, count)| format!("{count} {}", status.name())).collect();
    print(format!("{} scenes with seed {}: {}.\n", args.count, args.seed, words.join(", ")))?;
    Ok(ExitCode::from(u8::from(counts.keys().any(|status| status.is_failure()))))
}
