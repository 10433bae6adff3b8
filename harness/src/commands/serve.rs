//! `fogcheck serve`: the program's side of the protocol, on any backend.

use std::io;
use std::process::ExitCode;

use anyhow::Context;
use fogcheck_backends::{Backend, DriverError};
use fogcheck_protocol::{Reply, Request, VERSION, check_request, parse_formula, read_message, write_message};

use super::backend_flags::BackendFlags;

/// Offer a backend on standard input and output, for another fogcheck's `--backend exec`
#[derive(clap::Args)]
pub struct Args {
    // With this, it is the child process that holds the gpu backend's driver.
    #[arg(long, hide = true)]
    in_process: bool,
    #[command(flatten)]
    backend: BackendFlags,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let (mut requests, mut replies) = (io::stdin().lock(), io::stdout().lock());
    let backend = match if args.in_process { args.backend.open_in_process() } else { args.backend.open() } {
        Err(error) if args.in_process => {
            write_message(&mut replies, &Reply::Error(format!("{error:#}")))?;
            return Ok(ExitCode::from(2));
        }
        backend => backend?,
    };
    write_message(&mut replies, &Reply::Hello { protocol: VERSION, device: backend.device().clone() })?;
    while let Some(request) = read_message(&mut requests).context("can't read a request")? {
        let reply = match answer(&*backend, &request) {
            Ok(reply) => reply,
            Err(DriverError::Refused(reason)) => Reply::Error(reason),
            // An `error` reply would pass for a refusal, which answers an unsettled question.
            Err(error) => return Err(error.into()),
        };
        write_message(&mut replies, &reply)?;
        if matches!(reply, Reply::Error(_)) {
            return Ok(ExitCode::from(2));
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn answer(backend: &dyn Backend, request: &Request) -> Result<Reply, DriverError> {
    match request {
        Request::Draw(scenes) => {
            check_request(scenes).map_err(DriverError::Refused)?;
            backend.draw(scenes).map(Reply::Pixels)
        }
        Request::Evaluate { formula: name, parameters, inputs } => {
            let formula =
                parse_formula(name, parameters).filter(|_| backend.device().formulas.contains(name)).ok_or_else(
                    || DriverError::Refused(format!("the device has no formula {name:?} with these parameters")),
                )?;
            let inputs: Vec<_> = inputs.iter().map(|&bits| f32::from_bits(bits)).collect();
            Ok(Reply::Values(backend.evaluate(&formula, &inputs)?.into_iter().map(f32::to_bits).collect()))
        }
    }
}
