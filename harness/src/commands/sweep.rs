//! `fogcheck sweep`: one formula at every binary32 input in a range, against the reference.

mod flags;
mod summary;

use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, ensure};
use fogcheck_files::formula_table::parse_number;
use fogcheck_oracle::{FormulaKind, Profile};
use indicatif::{ProgressBar, ProgressStyle};

use super::backend_flags::{BackendFlags, Kind};
use super::terminal::one_of;
use crate::sweep::errors::Judge;
use crate::sweep::inputs::Inputs;
use crate::sweep::{check_offered, sweep, watch};

/// Check one formula at every binary32 input in a range, and report its error in ULP
#[derive(clap::Args)]
#[command(after_help = "Example: fogcheck sweep fog --mode exp2 --density 0.25 --from 0 --to 100")]
pub struct Args {
    #[arg(value_parser = one_of(&FormulaKind::ALL, FormulaKind::name))]
    formula: FormulaKind,
    /// The first input [default: 0; for spot -1]
    #[arg(long, value_name = "NUMBER", value_parser = parse_end, allow_hyphen_values = true)]
    from: Option<f32>,
    /// The last input [default: the largest float; for spot and blend 1]
    #[arg(long, value_name = "NUMBER", value_parser = parse_end, allow_hyphen_values = true)]
    to: Option<f32>,
    /// All 2^32 bit patterns
    #[arg(long, conflicts_with_all = ["from", "to"])]
    all: bool,
    /// How much error to accept: exact, fp32, fp16 or legacy
    #[arg(long, value_name = "NAME", default_value = "fp32")]
    profile: Profile,
    #[command(flatten)]
    parameters: flags::Parameters,
    #[command(flatten)]
    backend: BackendFlags,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let judge = Judge { formula: args.parameters.formula(args.formula)?, profile: args.profile };
    ensure!(
        judge.can_reject(),
        "Direct3D does not define the formula for these parameters, so any value would pass: \
         use --profile exact to compare with the reference"
    );
    let inputs = args.inputs()?;
    let backend = args.backend.open_in_process()?;
    check_offered(&*backend, &judge.formula)?;
    let device = backend.device().clone();

    let style = ProgressStyle::with_template("{wide_bar} {percent:>3}% of {human_len} inputs, {elapsed}")?;
    let progress = ProgressBar::new(inputs.count()).with_style(style);
    // A program has a time limit of its own, and the software backend can't hang.
    let patience = if args.backend.backend == Kind::Gpu { args.backend.timeout() } else { Duration::MAX };
    let errors = watch(&progress, patience, move |progress| sweep(&*backend, &judge, inputs, progress));
    let time = progress.elapsed();
    progress.finish_and_clear();
    let errors = errors?;
    ensure!(errors.undecided < inputs.count(), "nothing was checked: Direct3D defines no value from {inputs}");
    super::terminal::print(summary::text(&judge, inputs, &device, &errors, time))?;
    Ok(ExitCode::from(u8::from(errors.rejected != 0)))
}

impl Args {
    fn inputs(&self) -> anyhow::Result<Inputs> {
        if self.all {
            return Ok(Inputs::ALL);
        }
        let (from, to) = match self.formula {
            FormulaKind::Fog | FormulaKind::Attenuation => (0.0, f32::MAX),
            FormulaKind::Spot => (-1.0, 1.0),
            FormulaKind::Blend => (0.0, 1.0),
        };
        let (from, to) = (self.from.unwrap_or(from), self.to.unwrap_or(to));
        Inputs::between(from, to).with_context(|| format!("the range is empty: --from {from:?} is above --to {to:?}"))
    }
}

fn parse_end(text: &str) -> Result<f32, String> {
    let number = parse_number(text).map_err(|problem| format!("it {problem}"))?;
    if number.is_nan() { Err("a range can't end at a NaN; --all includes them".into()) } else { Ok(number) }
}
