//! `fogcheck repro`: a case's failing scene as a C program.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, bail, ensure};
use fogcheck_cases::Case;
use fogcheck_exec::tell;
use fogcheck_oracle::{Expectation, Profile, Range, Scene, Setting};
use fogcheck_reports::{Row, Run, Status, check_replaceable, write_atomically};

use super::DEFAULT_OUT;
use super::explain::is_judged;
use super::print;
use crate::backend::Options;
use crate::fuzz::shortest_sequence;
use crate::repro::Repro;
use crate::runner::{Runner, STALE_DETAIL, rule_note, stored_setting};
use crate::selection::one_case;

/// Stands in every program's opening comment.
const PROGRAM_MARK: &str = " * Written by fogcheck.";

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
    backend: Option<Options>,
}

/// What a run showed of the case.
#[derive(Default)]
struct Evidence {
    setting: Setting,
    /// The words of the run's command, if it drew on a Direct3D device.
    d3d9_words: Vec<String>,
    failure: Option<Failure>,
}

/// What to draw and where to look.
struct Failure {
    /// The pixel belongs to the last.
    scenes: Vec<Scene>,
    pixel: [u32; 2],
    /// A line for the program's comment.
    remark: Option<String>,
}

impl Failure {
    fn of_sample(row: &Row, scenes: &[Scene], pixel: [u32; 2]) -> Self {
        let remark = (!row.fault.is_empty()).then(|| format!("Faults that would give this result: {}", row.fault));
        Self { scenes: scenes.into(), pixel, remark }
    }

    /// A crash or a hang has no sample, and may come from any of the scenes.
    fn of_mishap(row: &Row, scenes: &[Scene]) -> Option<Self> {
        let remark = format!("The case ended in a {}, so all of its scenes are drawn.", row.status.name());
        matches!(row.status, Status::Crash | Status::Timeout).then(|| Self::at_first_sample(scenes, Some(remark)))
    }

    fn at_first_sample(scenes: &[Scene], remark: Option<String>) -> Self {
        let area = scenes[scenes.len() - 1].sample_area();
        Self { scenes: scenes.into(), pixel: [area.x, area.y], remark }
    }
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    if let Some(path) = &args.out {
        check_replaceable(path, PROGRAM_MARK)?;
    }
    if let Some(options) = &args.backend {
        options.check_log_apart_from([Path::new(&args.case)].into_iter().chain(args.out.as_deref()))?;
    }
    let case = one_case(&args.case)?;
    let scenes = case.scenes();
    ensure!(!scenes.is_empty(), "{} draws nothing: its inputs are in failures.csv, for `fogcheck eval`", case.name);
    let Evidence { setting, d3d9_words, failure } = match (&args.from, &args.backend) {
        (Some(_), Some(_)) => bail!("give --from or a backend, not both"),
        (Some(folder), None) => stored(&case, &scenes, folder)?,
        (None, None) if Path::new(DEFAULT_OUT).is_dir() => stored(&case, &scenes, DEFAULT_OUT.as_ref())?,
        (None, None) => Evidence::default(),
        (None, Some(options)) => live(&case, &scenes, options, args.profile.unwrap_or_default())?,
    };
    let Failure { scenes, pixel, remark } = failure.unwrap_or_else(|| {
        tell(format!("fogcheck: no failure of {} is known, so this is its first scene", case.name));
        Failure::at_first_sample(&scenes[..1], None)
    });
    let mut comment = format!("fogcheck case {}\n{}\n", case.name, case.description);
    comment += &format!("Rule {} ({}): {}", case.rule.id, case.rule.grade.name(), rule_note(case.rule).with_contrary());
    comment.extend(remark.map(|remark| format!("\n{remark}")));

    let setting = Setting { profile: args.profile.unwrap_or(setting.profile), ..setting };
    let expectation = Expectation::new(&scenes[scenes.len() - 1], setting);
    let mut expected: Vec<_> = expectation.samples(pixel).collect();
    if !is_judged(&case, &expectation, pixel) {
        expected.iter_mut().for_each(|sample| sample.accepted = [Range::ANYTHING; 4]);
        comment += "\nA run does not judge this pixel, so the program accepts any value.";
    }
    let adapter = d3d9_words.iter().skip_while(|&word| word != "--adapter").nth(1);
    let program = Repro {
        comment: &comment,
        scenes: &scenes,
        pixel,
        expected: &expected,
        adapter: adapter.and_then(|adapter| adapter.parse().ok()).unwrap_or(0),
        software_vertex_processing: d3d9_words.iter().any(|word| word == "--software-vertex-processing"),
    };
    match &args.out {
        Some(path) => write_atomically(path, program.to_c()?.as_bytes())?,
        None => print(program.to_c()?)?,
    }
    Ok(ExitCode::SUCCESS)
}

/// Another backend's adapter is none of Direct3D's.
fn d3d9_words(backend: &str, words: Vec<String>) -> Vec<String> {
    if backend == "d3d9" { words } else { Vec::new() }
}

/// The scene at which a run last reset every state, before it drew the one at `index`.
fn last_reset(case: &Case, index: usize) -> usize {
    case.parts().iter().rfind(|part| part.first_scene + part.repeated <= index).map_or(0, |part| part.first_scene)
}

fn stored(case: &Case, scenes: &[Scene], folder: &Path) -> anyhow::Result<Evidence> {
    let run = Run::read_merged(folder)?;
    let Some(row) = run.row(&case.name).filter(|row| row.status != Status::Skip) else {
        return Ok(Evidence::default());
    };
    let failure = match run.worst_samples(&case.name).first() {
        Some(worst) => {
            let pixel = [worst.x, worst.y];
            let is_sampled = |scene: &&Scene| scene.sample_area().pixels().any(|at| at == pixel);
            scenes.get(worst.scene).filter(is_sampled).context("the case has changed since that run: run it again")?;
            let first = if row.detail == STALE_DETAIL { last_reset(case, worst.scene) } else { worst.scene };
            Some(Failure::of_sample(row, &scenes[first..=worst.scene], pixel))
        }
        None => Failure::of_mishap(row, scenes),
    };
    let setting = if run.is_bare() { Setting::default() } else { stored_setting(&run.setup)? };
    Ok(Evidence { setting, d3d9_words: d3d9_words(&run.setup.backend, run.setup.command), failure })
}

fn live(case: &Case, scenes: &[Scene], options: &Options, profile: Profile) -> anyhow::Result<Evidence> {
    let backend = options.open()?;
    let runner = Runner::start(&*backend, profile)?;
    let checked = runner.check(case)?;
    let last_fails = |scenes: &[Scene]| {
        runner.check_each(scenes).map(|checked| checked[scenes.len() - 1].row.status == Status::Fail)
    };
    let failure = match checked.failures.first() {
        Some(worst) => {
            let scenes = shortest_sequence(&scenes[last_reset(case, worst.scene)..=worst.scene], last_fails)?;
            Some(Failure::of_sample(&checked.row, scenes, [worst.x, worst.y]))
        }
        None => Failure::of_mishap(&checked.row, scenes),
    };
    Ok(Evidence { setting: runner.setting, d3d9_words: d3d9_words(options.name(), options.command_words()), failure })
}
