//! A formula's parameters as flags, which are named after its columns in a table.

use anyhow::{anyhow, bail};
use fogcheck_oracle::{Formula, FormulaKind};

use crate::formula_table::{Cells, parse_row};

#[derive(clap::Args)]
#[command(next_help_heading = "Parameters", about = None, long_about = None)]
pub struct Parameters {
    /// fog: linear, exp or exp2
    #[arg(long)]
    mode: Option<String>,
    /// fog: table or vertex [default: table]
    #[arg(long)]
    stage: Option<String>,
    /// linear fog
    #[arg(long, allow_hyphen_values = true)]
    start: Option<String>,
    /// linear fog
    #[arg(long, allow_hyphen_values = true)]
    end: Option<String>,
    /// exp and exp2 fog
    #[arg(long, allow_hyphen_values = true)]
    density: Option<String>,
    /// attenuation
    #[arg(long, allow_hyphen_values = true)]
    range: Option<String>,
    /// attenuation
    #[arg(long, allow_hyphen_values = true)]
    att0: Option<String>,
    /// attenuation
    #[arg(long, allow_hyphen_values = true)]
    att1: Option<String>,
    /// attenuation
    #[arg(long, allow_hyphen_values = true)]
    att2: Option<String>,
    /// spot: the inner cone's full angle, in radians
    #[arg(long, allow_hyphen_values = true)]
    theta: Option<String>,
    /// spot: the outer cone's full angle, in radians
    #[arg(long, allow_hyphen_values = true)]
    phi: Option<String>,
    /// spot
    #[arg(long, allow_hyphen_values = true)]
    falloff: Option<String>,
    /// blend: one channel of the surface's colour
    #[arg(long, allow_hyphen_values = true)]
    color: Option<String>,
    /// blend: the same channel of the fog's colour
    #[arg(long, alias = "fog_color", allow_hyphen_values = true)]
    fog_color: Option<String>,
}

impl Parameters {
    pub fn formula(&self, kind: FormulaKind) -> anyhow::Result<Formula> {
        let flag = |column: &str| format!("--{}", column.replace('_', "-"));
        let mut cells = Cells::default();
        // The sweep supplies the input.
        cells[usize::from(kind == FormulaKind::Fog)] = "0".into();
        for (name, text) in self.given() {
            let Some(index) = kind.columns().iter().position(|&column| column == name) else {
                bail!("{} is not a parameter of this formula", flag(name));
            };
            cells[index] = text.into();
        }
        let (formula, _) =
            parse_row(kind, &cells).map_err(|bad| match (flag(kind.columns()[bad.index]), &cells[bad.index]) {
                (flag, text) if text.is_empty() => anyhow!("this formula needs {flag}"),
                (flag, text) => anyhow!("{flag} {text:?} {}", bad.problem),
            })?;
        Ok(formula)
    }

    fn given(&self) -> impl Iterator<Item = (&'static str, &str)> {
        #[rustfmt::skip]
        let all = [
            ("mode", &self.mode), ("stage", &self.stage), ("start", &self.start), ("end", &self.end),
            ("density", &self.density), ("range", &self.range), ("att0", &self.att0), ("att1", &self.att1),
            ("att2", &self.att2), ("theta", &self.theta), ("phi", &self.phi), ("falloff", &self.falloff),
            ("color", &self.color), ("fog_color", &self.fog_color),
        ];
        all.into_iter().filter_map(|(name, text)| Some((name, text.as_deref()?)))
    }
}
