//! The faults that explain one case. A stored run may name some that this release doesn't know.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Faults that together reproduce a case's result. Each list holds alternatives that the case can't tell apart.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FaultNames(pub Vec<Vec<String>>);

impl FaultNames {
    /// Reads the `fault` cell of a `results.csv`.
    pub fn from_cell(cell: &str) -> Self {
        let names =
            |part: &str| part.split('|').map(str::trim).filter(|name| !name.is_empty()).map(String::from).collect();
        Self(cell.split('+').map(names).filter(|names: &Vec<_>| !names.is_empty()).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = &String> {
        self.0.iter().flatten()
    }
}

/// `a|b+c`: a or b, together with c.
impl fmt::Display for FaultNames {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0.iter().map(|alternatives| alternatives.join("|")).collect::<Vec<_>>().join("+"))
    }
}
