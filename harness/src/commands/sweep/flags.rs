//! The flags of all four formulas, of which a sweep takes one's.

use anyhow::bail;
use fogcheck_files::formula_table::Cells;
use fogcheck_oracle::{Formula, FormulaKind};

use crate::commands::formula_flags::{self, AttenuationFlags, BlendFlags, Flags, FogFlags, SpotFlags, flag_name};

#[derive(clap::Args)]
pub struct Parameters {
    #[command(flatten, next_help_heading = "Parameters of fog")]
    fog: FogFlags,
    #[command(flatten, next_help_heading = "Parameters of attenuation")]
    attenuation: AttenuationFlags,
    #[command(flatten, next_help_heading = "Parameters of spot")]
    spot: SpotFlags,
    #[command(flatten, next_help_heading = "Parameters of blend")]
    blend: BlendFlags,
}

impl Parameters {
    pub fn formula(&self, kind: FormulaKind) -> anyhow::Result<Formula> {
        for other in FormulaKind::ALL.into_iter().filter(|&other| other != kind) {
            if let Some(index) = self.flags(other, None).iter().position(Option::is_some) {
                bail!("{} is not a parameter of this formula", flag_name(other, index));
            }
        }
        // The sweep supplies the input.
        let flags = self.flags(kind, Some("0".into()));
        let mut cells = Cells::default();
        formula_flags::fill_in(&mut cells, &flags);
        Ok(formula_flags::parse(kind, &cells, None)?.0)
    }

    fn flags(&self, kind: FormulaKind, input: Option<String>) -> Flags {
        match kind {
            FormulaKind::Fog => self.fog.with_input(input.as_slice()),
            FormulaKind::Attenuation => self.attenuation.with_input(input),
            FormulaKind::Spot => self.spot.with_input(input),
            FormulaKind::Blend => self.blend.with_input(input),
        }
    }
}
