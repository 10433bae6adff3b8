//! `fogcheck sweep`: one formula at every binary32 input in a range, against the reference.

mod flags;
mod inputs;
mod summary;
mod tally;

use std::process::ExitCode;
use std::sync::Mutex;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use fogcheck_exec::Deadline;
use fogcheck_oracle::{Formula, FormulaKind, Profile};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

use crate::backend::{self, Backend};
use crate::formula_table::parse_number;
use inputs::Inputs;
use tally::{Judge, Tally};

/// Check one formula at every binary32 input in a range, and report its error in ULP
#[derive(clap::Args)]
#[command(after_help = "Example: fogcheck sweep fog --mode exp2 --density 0.25 --from 0 --to 100")]
pub struct Args {
    #[arg(value_parser = kind_parser())]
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
    backend: backend::Options,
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
    let patience = if args.backend.backend == backend::Kind::Gpu { args.backend.timeout() } else { Duration::MAX };
    let tally = watch(&progress, patience, move |progress| sweep(&*backend, &judge, inputs, progress));
    let time = progress.elapsed();
    progress.finish_and_clear();
    let tally = tally?;
    ensure!(tally.undecided < inputs.count(), "nothing was checked: Direct3D defines no value from {inputs}");
    super::print(summary::text(&judge, inputs, &device, &tally, time))?;
    Ok(ExitCode::from(u8::from(tally.rejected != 0)))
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

fn kind_parser() -> impl TypedValueParser<Value = FormulaKind> {
    let names = PossibleValuesParser::new(FormulaKind::ALL.map(FormulaKind::name));
    names.try_map(|name| FormulaKind::named(&name).ok_or("no such formula"))
}

fn parse_end(text: &str) -> Result<f32, String> {
    let number = parse_number(text).map_err(|problem| format!("it {problem}"))?;
    if number.is_nan() { Err("a range can't end at a NaN; --all includes them".into()) } else { Ok(number) }
}

fn check_offered(backend: &dyn Backend, formula: &Formula) -> anyhow::Result<()> {
    let (name, device) = (formula.kind().name(), backend.device());
    let offered = if device.formulas.is_empty() { "none".into() } else { device.formulas.join(", ") };
    ensure!(
        device.formulas.iter().any(|offered| offered == name),
        "this backend or shader has no {name} formula to sweep; it has: {offered}"
    );
    Ok(())
}

/// Gives up on `work` if it stops making progress. Its thread is left behind, as a hung driver can't be interrupted.
fn watch(
    progress: &ProgressBar,
    patience: Duration,
    work: impl FnOnce(&ProgressBar) -> anyhow::Result<Tally> + Send + 'static,
) -> anyhow::Result<Tally> {
    let ((sender, outcome), shared) = (mpsc::channel(), progress.clone());
    thread::spawn(move || _ = sender.send(work(&shared)));
    let (mut done, mut deadline) = (0, Deadline::after(patience));
    loop {
        match outcome.recv_timeout(Deadline::STEP) {
            Err(RecvTimeoutError::Timeout) if progress.position() > done => {
                (done, deadline) = (progress.position(), Deadline::after(patience));
            }
            Err(RecvTimeoutError::Timeout) if deadline.has_passed() => {
                bail!("the GPU gave no answer within {} s (see --timeout)", patience.as_secs_f64())
            }
            Err(RecvTimeoutError::Timeout) => {}
            outcome => return outcome.context("the sweep broke off")?,
        }
    }
}

fn sweep(backend: &dyn Backend, judge: &Judge, inputs: Inputs, progress: &ProgressBar) -> anyhow::Result<Tally> {
    let one_at_a_time = (!backend.is_parallel()).then(|| Mutex::new(()));
    let check = |batch: Inputs| {
        let inputs = batch.values();
        let turn = one_at_a_time.as_ref().map(Mutex::lock);
        let values = backend.evaluate(&judge.formula, &inputs).with_context(|| format!("no values for {batch}"))?;
        drop(turn);
        let tally = judge.tally(&inputs, &values);
        progress.inc(batch.count());
        Ok(tally)
    };
    // Nearly all the work lies in a few binades, so each batch is a job of its own.
    inputs.batches().with_max_len(1).map(check).try_reduce(Tally::default, |left, right| Ok(left.then(right)))
}
