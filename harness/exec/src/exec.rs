//! Any program that speaks the protocol, restarted when it dies.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::process::Command;
use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Context, anyhow, ensure};
use fogcheck_oracle::scene::Vertex;
use fogcheck_oracle::{Attenuation, Blend, Fog, FogMode, Formula, Pixel, Scene, Spot};
use fogcheck_protocol::{Device, Reply, Request};

use crate::connection::{Connection, breach};
use crate::process::{Process, SpawnOptions};
use crate::{DriverError, check_pixels};

/// How long a driver may take over one request, unless the user says otherwise.
pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);

/// The probe's first start compiles shaders and fills caches, so a short time limit for draws does not apply to it.
pub const LEAST_START_TIME: Duration = Duration::from_secs(30);

/// After this many errors in a row, the program has to show that it can still do anything.
const ERRORS_BEFORE_DOUBT: u32 = 3;

/// How to start a program, and how long to wait for it.
pub struct Launcher {
    pub spawn: Box<dyn Fn() -> anyhow::Result<Process> + Send + Sync>,
    pub start_timeout: Duration,
    pub timeout: Duration,
}

pub struct Exec {
    device: Device,
    // Declared before the launcher, which may own a display that has to outlast the program.
    state: Mutex<State>,
    launcher: Launcher,
}

struct State {
    connection: Option<Connection>,
    /// How many more errors it takes to doubt the program. One that has never answered is doubted at once.
    credit: u32,
}

impl Exec {
    /// Starts `program`, which gets `timeout` for its greeting and for each answer. `log` gets its standard error.
    pub fn start(program: &OsStr, args: &[OsString], timeout: Duration, log: Option<File>) -> anyhow::Result<Self> {
        let (program, args) = (program.to_owned(), args.to_owned());
        let spawn = Box::new(move || {
            let mut command = Command::new(&program);
            command.args(&args);
            Process::spawn(command, SpawnOptions { log: log.as_ref(), ..SpawnOptions::default() })
                .with_context(|| format!("can't run the program {}", program.display()))
        });
        Self::launch(Launcher { spawn, start_timeout: timeout, timeout })
    }

    pub fn launch(launcher: Launcher) -> anyhow::Result<Self> {
        let (connection, device) = Connection::open((launcher.spawn)()?, launcher.start_timeout)?;
        Ok(Self { device, state: Mutex::new(State { connection: Some(connection), credit: 0 }), launcher })
    }

    pub fn device(&self) -> &Device {
        &self.device
    }

    pub fn draw(&self, scenes: &[Scene]) -> Result<Vec<Pixel>, DriverError> {
        let Reply::Pixels(pixels) = self.ask(&Request::Draw(scenes.into()))? else {
            return Err(breach(anyhow!("it did not answer `draw` with `pixels`")));
        };
        check_pixels(scenes, &pixels).map_err(breach)?;
        Ok(pixels)
    }

    pub fn evaluate(&self, formula: &Formula, inputs: &[f32]) -> Result<Vec<f32>, DriverError> {
        match self.ask(&Request::evaluate(formula, inputs))? {
            Reply::Values(bits) if bits.len() == inputs.len() => Ok(bits.into_iter().map(f32::from_bits).collect()),
            Reply::Values(bits) => Err(breach(anyhow!("it gave {} values for {} inputs", bits.len(), inputs.len()))),
            _ => Err(breach(anyhow!("it did not answer `evaluate` with `values`"))),
        }
    }

    fn ask(&self, request: &Request) -> Result<Reply, DriverError> {
        let mut state = self.state.lock().expect("no holder panics");
        let reply = self.ask_once(&mut state.connection, request);
        match reply {
            Ok(_) => state.credit = ERRORS_BEFORE_DOUBT,
            Err(DriverError::Fatal(_)) => {}
            Err(_) if state.credit > 1 => state.credit -= 1,
            Err(_) => {
                self.prove_alive(&mut state.connection)?;
                state.credit = ERRORS_BEFORE_DOUBT;
            }
        }
        reply
    }

    /// Leaves `slot` empty after an error, so that the next call starts the program again.
    fn ask_once(&self, slot: &mut Option<Connection>, request: &Request) -> Result<Reply, DriverError> {
        let mut connection = match slot.take() {
            Some(connection) => connection,
            // A driver that has just crashed may well stumble once more.
            None => self.restart().or_else(|_| self.restart())?,
        };
        let reply = connection.ask(request, self.launcher.timeout)?;
        *slot = Some(connection);
        Ok(reply)
    }

    fn restart(&self) -> anyhow::Result<Connection> {
        let (connection, device) = Connection::open((self.launcher.spawn)()?, self.launcher.start_timeout)
            .context("the driver had to be restarted")?;
        let is_the_same = device.name == self.device.name && device.capabilities == self.device.capabilities;
        ensure!(is_the_same, "the driver came back from a restart as another device: {}", device.name);
        Ok(connection)
    }

    /// Ends the run if even the simplest request fails, rather than blame every case in turn.
    fn prove_alive(&self, slot: &mut Option<Connection>) -> anyhow::Result<()> {
        let (request, task) = simplest_request(&self.device);
        let reply = match self.ask_once(slot, &request) {
            // A crash is quick, so a driver that crashes now and then gets a second chance.
            Err(DriverError::Crash(_) | DriverError::Refused(_)) => self.ask_once(slot, &request),
            reply => reply,
        };
        reply.map(drop).with_context(|| format!("the driver can't {task}"))
    }
}

fn simplest_request(device: &Device) -> (Request<'static>, &'static str) {
    if let Some(&target) = device.capabilities.targets.first() {
        let corners = [[-1.0, -1.0, 0.5], [0.0, 1.0, 0.5], [1.0, -1.0, 0.5]];
        let vertices = corners.map(|position| Vertex { position, ..Vertex::default() });
        let scene = Scene::of(vertices).with(|scene| scene.state.target = target);
        (Request::Draw(vec![scene].into()), "draw even a plain triangle")
    } else {
        let formula = match device.formulas[0].as_str() {
            "fog" => Formula::Fog(Fog::new(FogMode::Linear)),
            "attenuation" => Formula::Attenuation(Attenuation { range: 1.0, att0: 1.0, att1: 0.0, att2: 0.0 }),
            "spot" => Formula::Spot(Spot { theta: 1.0, phi: 2.0, falloff: 1.0 }),
            _ => Formula::Blend(Blend { color: 1.0, fog_color: 0.0 }),
        };
        (Request::evaluate(&formula, &[0.5]), "evaluate even a plain formula")
    }
}
