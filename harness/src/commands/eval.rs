//! `fogcheck eval`: the oracle's answers for single formulas and for whole scenes.

mod plot;
mod rows;
mod scene;

use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{anyhow, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use fogcheck_oracle::{Formula, FormulaKind, OlderDevice, Profile};

use crate::formula_table::{Cells, parse_row};

/// Print the reference value and the accepted interval of a formula, or the way to a scene's pixel
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    stage: Stage,
    /// The error that the interval allows: exact, fp32, fp16 or legacy
    #[arg(long, global = true, default_value = "fp32", value_name = "NAME", display_order = 100)]
    profile: Profile,
}

#[derive(clap::Subcommand)]
enum Stage {
    /// The fog factor at a distance, clamped to 0..1
    Fog {
        /// linear, exp or exp2; a D3DFOG_ name or its value works too
        #[arg(long, value_delimiter = ',')]
        mode: Vec<String>,
        /// The distance; with --plot, the furthest one
        #[arg(long, value_delimiter = ',', allow_hyphen_values = true)]
        distance: Vec<String>,
        /// Where linear fog begins
        #[arg(long, value_delimiter = ',', allow_hyphen_values = true)]
        start: Vec<String>,
        /// Where linear fog is total
        #[arg(long, value_delimiter = ',', allow_hyphen_values = true)]
        end: Vec<String>,
        /// The density of exp and exp2 fog
        #[arg(long, value_delimiter = ',', allow_hyphen_values = true)]
        density: Vec<String>,
        /// table (the default) or vertex
        #[arg(long, value_delimiter = ',')]
        stage: Vec<String>,
        /// Draw factor against distance. --mode, --start, --end and --density then take lists, such as 0.1,0.5
        #[arg(long, value_name = "FILE.svg", conflicts_with = "file")]
        plot: Option<PathBuf>,
        #[command(flatten)]
        source: Source,
    },
    /// A light's attenuation at a distance
    Attenuation {
        /// From the vertex to the light
        #[arg(long, allow_hyphen_values = true)]
        distance: Option<String>,
        /// The distance beyond which the light has no effect
        #[arg(long, allow_hyphen_values = true)]
        range: Option<String>,
        /// The constant term of the denominator
        #[arg(long, allow_hyphen_values = true)]
        att0: Option<String>,
        /// The term in d
        #[arg(long, allow_hyphen_values = true)]
        att1: Option<String>,
        /// The term in d squared
        #[arg(long, allow_hyphen_values = true)]
        att2: Option<String>,
        #[command(flatten)]
        source: Source,
    },
    /// A spot light's cone factor
    Spot {
        /// The cosine of the angle off the light's axis
        #[arg(long, allow_hyphen_values = true)]
        rho: Option<String>,
        /// The full angle of the inner cone, in radians
        #[arg(long, allow_hyphen_values = true)]
        theta: Option<String>,
        /// The full angle of the outer cone, in radians
        #[arg(long, allow_hyphen_values = true)]
        phi: Option<String>,
        /// The exponent of the ramp between the cones
        #[arg(long, allow_hyphen_values = true)]
        falloff: Option<String>,
        #[command(flatten)]
        source: Source,
    },
    /// One channel's fog blend
    Blend {
        /// 1 keeps the surface's colour, 0 gives the fog's
        #[arg(long, allow_hyphen_values = true)]
        factor: Option<String>,
        /// The surface's colour
        #[arg(long, allow_hyphen_values = true)]
        color: Option<String>,
        /// The fog's colour
        #[arg(long, alias = "fog_color", allow_hyphen_values = true)]
        fog_color: Option<String>,
        #[command(flatten)]
        source: Source,
    },
    Scene(scene::Args),
}

#[derive(clap::Args)]
struct Source {
    /// CSV with a column for each value that no flag gives; - is standard input. Numbers are decimal or 0x bit patterns
    #[arg(value_name = "FILE.csv")]
    file: Option<PathBuf>,
    /// Follow a device from before Direct3D 9
    #[arg(long, value_name = "NAME", value_parser = device_parser())]
    device: Option<OlderDevice>,
}

fn device_parser() -> impl TypedValueParser<Value = OlderDevice> {
    let named =
        |name: String| OlderDevice::ALL.into_iter().find(|device| device.name() == name).ok_or("no such device");
    PossibleValuesParser::new(OlderDevice::ALL.map(OlderDevice::name)).try_map(named)
}

pub fn run(Args { stage, profile }: Args) -> anyhow::Result<ExitCode> {
    let rows = |kind, flags: &[Option<String>], source: Source| {
        rows::print(kind, flags, source.file.as_deref(), rows::Oracle { profile, device: source.device })
    };
    let printed = match stage {
        Stage::Fog { mode, distance, start, end, density, stage, plot: Some(path), source } => {
            plot::write(&path, [mode, distance, start, end, density, stage], source.device)
        }
        Stage::Fog { mode, distance, start, end, density, stage, plot: None, source } => {
            let lists = [mode, distance, start, end, density, stage];
            for (name, list) in FormulaKind::Fog.columns().iter().zip(&lists) {
                ensure!(list.len() <= 1, "--{name} takes a list only with --plot; write a decimal with a point");
            }
            rows(FormulaKind::Fog, &lists.map(|mut list| list.pop()), source)
        }
        Stage::Attenuation { distance, range, att0, att1, att2, source } => {
            rows(FormulaKind::Attenuation, &[distance, range, att0, att1, att2], source)
        }
        Stage::Spot { rho, theta, phi, falloff, source } => {
            rows(FormulaKind::Spot, &[rho, theta, phi, falloff], source)
        }
        Stage::Blend { factor, color, fog_color, source } => {
            rows(FormulaKind::Blend, &[factor, color, fog_color], source)
        }
        Stage::Scene(args) => scene::print(&args, profile),
    };
    match printed {
        // A reader such as `head` has seen enough.
        Err(error) if error.downcast_ref().map(io::Error::kind) == Some(ErrorKind::BrokenPipe) => Ok(ExitCode::SUCCESS),
        printed => printed.map(|()| ExitCode::SUCCESS),
    }
}

/// The formula and the input that flags describe.
fn parse_flags(kind: FormulaKind, cells: &Cells, device: Option<OlderDevice>) -> anyhow::Result<(Formula, f32)> {
    let (formula, input) =
        parse_row(kind, cells).map_err(|bad| bad_flag(kind, bad.index, &cells[bad.index], bad.problem))?;
    check_support(device, &formula).map_err(|problem| anyhow!(problem))?;
    Ok((formula, input))
}

fn bad_flag(kind: FormulaKind, index: usize, text: &str, problem: &str) -> anyhow::Error {
    let flag = kind.columns()[index].replace('_', "-");
    if text.is_empty() { anyhow!("--{flag} is needed") } else { anyhow!("--{flag}: {text:?} {problem}") }
}

fn check_support(device: Option<OlderDevice>, formula: &Formula) -> Result<(), &'static str> {
    let is_supported = device.is_none_or(|device| device.supports(formula));
    if is_supported { Ok(()) } else { Err("exp and exp2 are unsupported at the vertex stage of this --device") }
}
