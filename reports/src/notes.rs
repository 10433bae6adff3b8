//! What a reader needs beside a run's rows, stored so that a report needs no other source.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Notes {
    /// What each case checks, by name.
    pub cases: BTreeMap<String, String>,
    /// The rules that the rows name, by id.
    pub rules: BTreeMap<String, RuleNote>,
    /// The faults that the rows name.
    pub faults: BTreeMap<String, FaultNote>,
    /// The worst scene of each failing case, by the case's name.
    pub scenes: BTreeMap<String, SceneNote>,
    /// What each case suggests on its own, before the rest of the run rules faults out.
    #[serde(default)]
    pub suspects: BTreeMap<String, SuspectsNote>,
    /// The cases whose worst scene is right when it is drawn alone.
    #[serde(default)]
    pub stale: BTreeSet<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SuspectsNote {
    /// The id of the rule that the case checks.
    pub rule: String,
    pub faults: FaultNames,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RuleNote {
    pub statement: String,
    pub grade: String,
    pub evidence: String,
    /// The title and the address of each source.
    #[serde(default)]
    pub sources: Vec<(String, String)>,
    /// What speaks against the rule.
    #[serde(default)]
    pub contrary: Option<String>,
}

impl RuleNote {
    /// The statement, and after it any evidence to the contrary.
    pub fn with_contrary(&self) -> String {
        match &self.contrary {
            Some(contrary) => format!("{} Against it: {contrary}", self.statement),
            None => self.statement.clone(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FaultNote {
    /// A sentence on the cause.
    pub cause: String,
    /// The id of the rule that the fault breaks.
    pub rule: String,
    /// Whether it only exceeds the precision policy, even where it meets a graver fault in one case.
    #[serde(default)]
    pub is_of_precision: bool,
    /// What is known to cause it from beneath a Direct3D layer, which is then not accused of breaking the rule.
    #[serde(default)]
    pub cause_beneath: Option<String>,
    /// Where the fault was reported in public.
    pub source: Option<String>,
    /// A case that the driver passes and that this fault would fail. Such a fault is no diagnosis.
    pub refuted_by: Option<String>,
}

/// Pictures of a scene's samples, and a plot of its case.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SceneNote {
    pub width: u32,
    pub height: u32,
    /// 0xRRGGBB for each sample, row by row.
    pub expected: Vec<u32>,
    pub actual: Vec<u32>,
    /// For each sample, how far its worst channel lies outside the accepted interval; finite, and 0 where it passes.
    pub excess: Vec<f32>,
    pub plot: Plot,
}

/// The accepted band and the driver's values, usually as fog factor against distance.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plot {
    pub x_label: String,
    pub y_label: String,
    /// Finite `[x, low, high, actual]`, sorted by x.
    pub points: Vec<[f32; 4]>,
}

/// Faults that together reproduce a case's result. Each list holds alternatives that the case can't tell apart.
/// A stored run may name some that this release doesn't know. As text, `a|b+c` is a or b, together with c.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, derive_more::Display)]
#[display("{}", _0.iter().map(|alternatives| alternatives.join("|")).collect::<Vec<_>>().join("+"))]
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
