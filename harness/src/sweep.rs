//! One formula at every binary32 input in a range, against the reference.

pub mod errors;
pub mod inputs;

use std::sync::Mutex;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use fogcheck_backends::Backend;
use fogcheck_exec::Deadline;
use fogcheck_oracle::Formula;
use indicatif::ProgressBar;
use rayon::prelude::*;

use self::errors::{Errors, Judge};
use self::inputs::Inputs;

pub fn check_offered(backend: &dyn Backend, formula: &Formula) -> anyhow::Result<()> {
    let (name, device) = (formula.kind().name(), backend.device());
    let offered = if device.formulas.is_empty() { "none".into() } else { device.formulas.join(", ") };
    ensure!(
        device.formulas.iter().any(|offered| offered == name),
        "this backend or shader has no {name} formula to sweep; it has: {offered}"
    );
    Ok(())
}

/// Gives up on `work` if it stops making progress. Its thread is left behind, as a hung driver can't be interrupted.
pub fn watch(
    progress: &ProgressBar,
    patience: Duration,
    work: impl FnOnce(&ProgressBar) -> anyhow::Result<Errors> + Send + 'static,
) -> anyhow::Result<Errors> {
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

pub fn sweep(backend: &dyn Backend, judge: &Judge, inputs: Inputs, progress: &ProgressBar) -> anyhow::Result<Errors> {
    let one_at_a_time = (!backend.is_parallel()).then(|| Mutex::new(()));
    let check = |batch: Inputs| {
        let inputs = batch.values();
        let turn = one_at_a_time.as_ref().map(Mutex::lock);
        let values = backend.evaluate(&judge.formula, &inputs).with_context(|| format!("no values for {batch}"))?;
        drop(turn);
        let errors = judge.errors(&inputs, &values);
        progress.inc(batch.count());
        Ok(errors)
    };
    // Nearly all the work lies in a few binades, so each batch is a job of its own.
    inputs.batches().with_max_len(1).map(check).try_reduce(Errors::default, |left, right| Ok(left.then(right)))
}
