//! `fogcheck repro`: a case's failing scene as a C program.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, bail, ensure};
use fogcheck_cases::Case;
use fogcheck_oracle::{Expectation, Profile, Scene, Setting};
use fogcheck_reports::{Row, Run, Status, write_atomically};

use super::print;
use super::run::DEFAULT_OUT;
use crate::backend::Options;
use crate::fuzz::shortest_sequence;
use crate::repro::Repro;
use crate::runner::{Runner, STALE_DETAIL, stored_setting};
use crate::selection::one_case;

/// Write a small C program that draws a case's failing scene, and prints the expected and the actual pixel
///
/// The failing scene is taken from a stored run or, if a backend is named, found by running the case on it.
#[derive(clap::Args)]
pub struct Args {
    /// The name of a case, or a scene file
    case: String,
    /// The folder of the run that the case failed in [default: fogcheck-out]
    #[arg(long, value_name = "DIR")]
    from: Option<PathBuf>,
    /// Write the program here and not to standard output
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// The error to allow [default: the stored run's, or fp32]
    #[arg(long, value_name = "NAME")]
    profile: Option<Profile>,
    #[command(flatten)]
    backend: Options,
}

/// What to draw and where to look.
struct Failure {
    /// The pixel belongs to the last.
    scenes: Vec<Scene>,
    pixel: [u32; 2],
    setting: Setting,
    row: Row,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let case = one_case(&args.case)?;
    let scenes = case.scenes();
    ensure!(!scenes.is_empty(), "{} draws nothing: its inputs are in failures.csv, for `fogcheck eval`", case.name);
    let failure = match (&args.from, args.backend.command_words().is_empty()) {
        (Some(_), false) => bail!("give --from or a backend, not both"),
        (Some(folder), true) => stored(&case, &scenes, folder)?,
        (None, true) if Path::new(DEFAULT_OUT).is_dir() => stored(&case, &scenes, DEFAULT_OUT.as_ref())?,
        (None, true) => None,
        (None, false) => live(&case, &scenes, &args)?,
    };
    let mut comment = format!("fogcheck case {}\n{}\n", case.name, case.description);
    comment += &format!("Rule {} ({}): {}", case.rule.id, case.rule.grade.name(), case.rule.statement);
    let (scenes, pixel, setting) = match failure {
        Some(Failure { scenes, pixel, setting, row }) => {
            comment.extend(
                (!row.fault.is_empty()).then(|| format!("\nFaults that would give this result: {}", row.fault)),
            );
            (scenes, pixel, setting)
        }
        None => {
            eprintln!("fogcheck: no failure of {} is known, so this is its first scene", case.name);
            let area = scenes[0].sample_area();
            (scenes[..1].into(), [area.x, area.y], Setting::default())
        }
    };
    let setting = Setting { profile: args.profile.unwrap_or(setting.profile), ..setting };
    let expected: Vec<_> = Expectation::new(&scenes[scenes.len() - 1], setting).samples(pixel).collect();
    let program = Repro {
        comment: &comment,
        scenes: &scenes,
        pixel,
        expected: &expected,
        adapter: args.backend.adapter.and_then(|adapter| adapter.parse().ok()).unwrap_or(0),
        software_vertex_processing: args.backend.software_vertex_processing,
    };
    match &args.out {
        Some(path) => write_atomically(path, program.to_c()?.as_bytes())?,
        None => print(program.to_c()?)?,
    }
    Ok(ExitCode::SUCCESS)
}

fn stored(case: &Case, scenes: &[Scene], folder: &Path) -> anyhow::Result<Option<Failure>> {
    let run = Run::read_merged(folder)?;
    let (Some(row), Some(worst)) = (run.row(&case.name), run.worst_samples(&case.name).first()) else {
        return Ok(None);
    };
    let pixel = [worst.x, worst.y];
    let is_sampled = |scene: &&Scene| scene.sample_area().pixels().any(|at| at == pixel);
    scenes.get(worst.scene).filter(is_sampled).context("the case has changed since that run: run it again")?;
    let setting = stored_setting(&run.setup)?;
    let first = if row.detail == STALE_DETAIL { 0 } else { worst.scene };
    Ok(Some(Failure { scenes: scenes[first..=worst.scene].into(), pixel, setting, row: row.clone() }))
}

fn live(case: &Case, scenes: &[Scene], args: &Args) -> anyhow::Result<Option<Failure>> {
    let backend = args.backend.open()?;
    let runner = Runner::start(&*backend, args.profile.unwrap_or_default())?;
    let checked = runner.check(case)?;
    let Some(worst) = checked.failures.first() else { return Ok(None) };
    let last_fails = |scenes: &[Scene]| {
        runner.check_each(scenes).map(|checked| checked[scenes.len() - 1].row.status == Status::Fail)
    };
    let scenes = shortest_sequence(&scenes[..=worst.scene], last_fails)?.into();
    Ok(Some(Failure { scenes, pixel: [worst.x, worst.y], setting: runner.setting, row: checked.row }))
}
