//! `fogcheck serve`: the program's side of the protocol, on any backend.

use std::io;
use std::process::ExitCode;

use anyhow::Context;
use fogcheck_protocol::{
    Reply, Request, VERSION, check_request, encode, parse_formula, read_message, sha256, write_message,
};

use crate::backend::{Backend, Mishap, Options};

/// Offer a backend on standard input and output, for another fogcheck's `--backend exec`
#[derive(clap::Args)]
pub struct Args {
    // These make it a driver that misbehaves, for tests. Each takes the SHA-256 of a request's line.
    #[arg(long, hide = true)]
    crash_on: Vec<String>,
    #[arg(long, hide = true)]
    hang_on: Vec<String>,
    // With this, it is the child process that holds the gpu backend's driver.
    #[arg(long, hide = true)]
    in_process: bool,
    #[command(flatten)]
    backend: Options,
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
        anyhow::ensure!(!is_among(&request, &args.crash_on), "crashing on demand");
        while is_among(&request, &args.hang_on) {
            std::thread::park();
        }
        let reply = match answer(&*backend, &request) {
            Ok(reply) => reply,
            Err(Mishap::Refused(reason)) => Reply::Error(reason),
            // An `error` reply would pass for a refusal, which answers an unsettled question.
            Err(mishap) => return Err(mishap.into()),
        };
        write_message(&mut replies, &reply)?;
        if matches!(reply, Reply::Error(_)) {
            return Ok(ExitCode::from(2));
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn is_among(request: &Request, hashes: &[String]) -> bool {
    !hashes.is_empty() && encode(request).is_ok_and(|line| hashes.contains(&sha256(&line)))
}

fn answer(backend: &dyn Backend, request: &Request) -> Result<Reply, Mishap> {
    match request {
        Request::Draw(scenes) => {
            check_request(scenes).map_err(Mishap::Refused)?;
            backend.draw(scenes).map(Reply::Pixels)
        }
        Request::Evaluate { formula: name, parameters, inputs } => {
            let formula = parse_formula(name, parameters)
                .filter(|_| backend.device().formulas.contains(name))
                .ok_or_else(|| Mishap::Refused(format!("the device has no formula {name:?} with these parameters")))?;
            let inputs: Vec<_> = inputs.iter().map(|&bits| f32::from_bits(bits)).collect();
            Ok(Reply::Values(backend.evaluate(&formula, &inputs)?.into_iter().map(f32::to_bits).collect()))
        }
    }
}
