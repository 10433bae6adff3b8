//! The program greets with a [`Reply::Hello`], then answers each [`Request`] with one [`Reply`].

use std::borrow::Cow;

use fogcheck_oracle::{Capabilities, Pixel, Scene};
use serde::{Deserialize, Serialize};

pub const VERSION: u32 = 1;

/// An implementation under test, as it describes itself.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Device {
    pub name: String,
    pub driver: String,
    pub dll_sha256: Option<String>,
    /// What it can draw. Without targets it draws nothing.
    pub capabilities: Capabilities,
    /// The single formulas that it can evaluate: `fog`, `attenuation`, `spot`, `blend`.
    pub formulas: Vec<String>,
    /// The ids of the rules that it departs from on purpose.
    pub departs_from: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Request<'a> {
    /// Reset every state, then draw these scenes in order, setting only the states that change between them.
    Draw(Cow<'a, [Scene]>),
    /// Evaluate one formula at each input. Floats travel as their bits.
    Evaluate { formula: String, parameters: Vec<u32>, inputs: Vec<u32> },
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reply {
    Hello {
        protocol: u32,
        device: Device,
    },
    /// The samples of all scenes in order, each scene's row by row.
    Pixels(Vec<Pixel>),
    /// The bits of the formula's value at each input.
    Values(Vec<u32>),
    /// Why the program can't start, or can't go on. It exits after this.
    Error(String),
}
