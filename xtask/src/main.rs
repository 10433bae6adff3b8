//! The build steps that plain cargo lacks. Run them with `cargo xtask`.

mod dist;
mod shell;
mod windows;

use std::process::ExitCode;

use clap::Parser;

use crate::windows::{Bits, Toolchain};

/// Builds fogcheck's Windows programs and its archives.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Build the Windows probes into the target folder's `probe`.
    Probe {
        /// Build only this one.
        #[arg(long)]
        bits: Option<Bits>,
    },
    /// Lint the code that only compiles for Windows.
    ClippyWindows,
    /// Make the Linux and the Windows archive in the target folder's `dist`.
    Dist {
        /// Leave out the gpu backend.
        #[arg(long)]
        no_default_features: bool,
    },
}

impl Task {
    fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Probe { bits } => {
                for bits in bits.map_or(Bits::BOTH.into(), |bits| vec![bits]) {
                    println!("{}", Toolchain::find(bits)?.build_probe()?.display());
                }
            }
            Self::ClippyWindows => Toolchain::find(Bits::B64)?.clippy()?,
            Self::Dist { no_default_features } => {
                for archive in dist::build(no_default_features.then_some("--no-default-features").as_slice())? {
                    println!("{}", archive.display());
                }
            }
        }
        Ok(())
    }
}

fn main() -> ExitCode {
    Task::parse().run().map_or_else(
        |error| {
            eprintln!("xtask: {error:#}");
            ExitCode::from(2)
        },
        |()| ExitCode::SUCCESS,
    )
}
