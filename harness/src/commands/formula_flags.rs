//! The formulas' parameters as flags, for `eval` and `sweep`. They are named after their columns in a table.

use anyhow::anyhow;
use fogcheck_files::formula_table::{Cells, parse_row};
use fogcheck_oracle::{Formula, FormulaKind, OlderDevice};

/// The text of a flag for each of [`FormulaKind::columns`], if it was given.
pub type Flags = Vec<Option<String>>;

#[derive(clap::Args)]
pub struct FogFlags {
    /// linear, exp or exp2; a D3DFOG_ name or its value works too
    #[arg(long)]
    mode: Vec<String>,
    /// Where linear fog begins
    #[arg(long, allow_hyphen_values = true)]
    start: Vec<String>,
    /// Where linear fog is total
    #[arg(long, allow_hyphen_values = true)]
    end: Vec<String>,
    /// The density of exp and exp2 fog
    #[arg(long, allow_hyphen_values = true)]
    density: Vec<String>,
    /// table (the default) or vertex
    #[arg(long)]
    stage: Vec<String>,
}

impl FogFlags {
    /// A flag that is repeated becomes a list with commas, which only a plot can use.
    pub fn with_input(&self, distance: &[String]) -> Flags {
        let lists: [&[String]; 6] = [&self.mode, distance, &self.start, &self.end, &self.density, &self.stage];
        lists.map(|list| (!list.is_empty()).then(|| list.join(","))).into()
    }
}

#[derive(clap::Args)]
pub struct AttenuationFlags {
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
}

impl AttenuationFlags {
    pub fn with_input(&self, distance: Option<String>) -> Flags {
        [&distance, &self.range, &self.att0, &self.att1, &self.att2].map(Option::clone).into()
    }
}

#[derive(clap::Args)]
pub struct SpotFlags {
    /// The full angle of the inner cone, in radians
    #[arg(long, allow_hyphen_values = true)]
    theta: Option<String>,
    /// The full angle of the outer cone, in radians
    #[arg(long, allow_hyphen_values = true)]
    phi: Option<String>,
    /// The exponent of the ramp between the cones
    #[arg(long, allow_hyphen_values = true)]
    falloff: Option<String>,
}

impl SpotFlags {
    pub fn with_input(&self, rho: Option<String>) -> Flags {
        [&rho, &self.theta, &self.phi, &self.falloff].map(Option::clone).into()
    }
}

#[derive(clap::Args)]
pub struct BlendFlags {
    /// One channel of the surface's colour
    #[arg(long, allow_hyphen_values = true)]
    color: Option<String>,
    /// The same channel of the fog's colour
    #[arg(long, alias = "fog_color", allow_hyphen_values = true)]
    fog_color: Option<String>,
}

impl BlendFlags {
    pub fn with_input(&self, factor: Option<String>) -> Flags {
        [&factor, &self.color, &self.fog_color].map(Option::clone).into()
    }
}

/// Puts each flag that was given into its cell.
pub fn fill_in<'a>(cells: &mut Cells<'a>, flags: &'a [Option<String>]) {
    for (cell, flag) in cells.iter_mut().zip(flags) {
        if let Some(flag) = flag {
            *cell = flag.trim().into();
        }
    }
}

/// The formula and the input that cells from flags describe.
pub fn parse(kind: FormulaKind, cells: &Cells, device: Option<OlderDevice>) -> anyhow::Result<(Formula, f32)> {
    let parsed = parse_row(kind, cells).map_err(|bad| bad_flag(kind, bad.index, &cells[bad.index], bad.problem))?;
    check_support(device, &parsed.0).map_err(anyhow::Error::msg)?;
    Ok(parsed)
}

pub fn check_support(device: Option<OlderDevice>, formula: &Formula) -> Result<(), &'static str> {
    let is_supported = device.is_none_or(|device| device.supports(formula));
    if is_supported { Ok(()) } else { Err("exp and exp2 are unsupported at the vertex stage of this --device") }
}

pub fn bad_flag(kind: FormulaKind, index: usize, text: &str, problem: &str) -> anyhow::Error {
    let flag = flag_name(kind, index);
    if text.is_empty() { anyhow!("{flag} is needed") } else { anyhow!("{flag}: {text:?} {problem}") }
}

/// The flag for a place in [`FormulaKind::columns`].
pub fn flag_name(kind: FormulaKind, index: usize) -> String {
    format!("--{}", kind.columns()[index].replace('_', "-"))
}
