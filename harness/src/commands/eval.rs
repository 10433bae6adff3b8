//! `fogcheck eval`: the oracle's answers for single formulas and for whole scenes.

mod plot;
mod rows;
mod scene;

use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::ensure;
use fogcheck_oracle::{FormulaKind, OlderDevice, Profile};

use super::formula_flags::{AttenuationFlags, BlendFlags, Flags, FogFlags, SpotFlags};
use super::terminal::one_of;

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
        /// The distance; with --plot, the furthest one
        #[arg(long, allow_hyphen_values = true)]
        distance: Vec<String>,
        #[command(flatten)]
        parameters: FogFlags,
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
        #[command(flatten)]
        parameters: AttenuationFlags,
        #[command(flatten)]
        source: Source,
    },
    /// A spot light's cone factor
    Spot {
        /// The cosine of the angle off the light's axis
        #[arg(long, allow_hyphen_values = true)]
        rho: Option<String>,
        #[command(flatten)]
        parameters: SpotFlags,
        #[command(flatten)]
        source: Source,
    },
    /// One channel's fog blend
    Blend {
        /// 1 keeps the surface's colour, 0 gives the fog's
        #[arg(long, allow_hyphen_values = true)]
        factor: Option<String>,
        #[command(flatten)]
        parameters: BlendFlags,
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
    #[arg(long, value_name = "NAME", value_parser = one_of(&OlderDevice::ALL, OlderDevice::name))]
    device: Option<OlderDevice>,
}

pub fn run(Args { stage, profile }: Args) -> anyhow::Result<ExitCode> {
    let rows = |kind, flags: &Flags, source: Source| {
        rows::print(kind, flags, source.file.as_deref(), rows::Oracle { profile, device: source.device })
    };
    let printed = match stage {
        Stage::Fog { distance, parameters, plot: Some(path), source } => {
            plot::write(&path, &parameters.with_input(&distance), source.device)
        }
        Stage::Fog { distance, parameters, plot: None, source } => {
            let flags = parameters.with_input(&distance);
            for (name, flag) in FormulaKind::Fog.columns().iter().zip(&flags) {
                let is_list = flag.as_ref().is_some_and(|flag| flag.contains(','));
                ensure!(!is_list, "--{name} takes a list only with --plot; write a decimal with a point");
            }
            rows(FormulaKind::Fog, &flags, source)
        }
        Stage::Attenuation { distance, parameters, source } => {
            rows(FormulaKind::Attenuation, &parameters.with_input(distance), source)
        }
        Stage::Spot { rho, parameters, source } => rows(FormulaKind::Spot, &parameters.with_input(rho), source),
        Stage::Blend { factor, parameters, source } => rows(FormulaKind::Blend, &parameters.with_input(factor), source),
        Stage::Scene(args) => scene::print(&args, profile),
    };
    match printed {
        // A reader such as `head` has seen enough.
        Err(error) if error.downcast_ref().map(io::Error::kind) == Some(ErrorKind::BrokenPipe) => Ok(ExitCode::SUCCESS),
        printed => printed.map(|()| ExitCode::SUCCESS),
    }
}
