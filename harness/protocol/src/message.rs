//! The program greets with a [`Reply::Hello`], then answers each [`Request`] with one [`Reply`].

use std::borrow::Cow;
use std::collections::BTreeMap;

use fogcheck_oracle::{Capabilities, Pixel, Scene};
use serde::{Deserialize, Serialize};

pub const VERSION: u32 = 1;

/// The environment variable that names a folder for the probe's temporary files, in place of the system's.
pub const TEMP_VARIABLE: &str = "FOGCHECK_TEMP";

/// The most samples in one `draw` request. Their pixels take 64 MiB, and no longer reply would fit on a line.
const MOST_SAMPLES: usize = 1 << 22;

/// An implementation under test, as it describes itself.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Device {
    pub name: String,
    pub driver: String,
    pub dll_sha256: Option<String>,
    /// The path of the DLL that it loaded.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dll: Option<String>,
    /// The settings that reached the driver, such as environment variables, by name.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub configuration: BTreeMap<String, String>,
    /// What it can draw. Without targets it draws nothing.
    pub capabilities: Capabilities,
    /// The single formulas that it can evaluate: `fog`, `attenuation`, `spot`, `blend`.
    pub formulas: Vec<String>,
    /// If any are named, only these formulas are the user's code, and a scene that uses none of them shows nothing.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub under_test: Vec<String>,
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
#[expect(clippy::large_enum_variant, reason = "replies come one at a time")]
pub enum Reply {
    Hello {
        protocol: u32,
        device: Device,
    },
    /// The samples of all scenes in order, each scene's row by row.
    Pixels(Vec<Pixel>),
    /// The bits of the formula's value at each input.
    Values(Vec<u32>),
    /// Why the program can't start, or which call was refused. It exits after this.
    Error(String),
}

/// Checks that `scenes` can be drawn as one request.
pub fn check_request(scenes: &[Scene]) -> Result<(), String> {
    let mut samples = 0;
    for (number, scene) in (1..).zip(scenes) {
        scene.validate().map_err(|error| format!("scene {number} can't be drawn: {error}"))?;
        samples += scene.sample_area().area();
        if samples > MOST_SAMPLES {
            return Err(format!("the request has more than {MOST_SAMPLES} samples, which is the limit: split it"));
        }
    }
    Ok(())
}

/// Pairs each scene with its share of `pixels`, for as long as they last.
pub fn pixels_by_scene<'a>(
    scenes: &'a [Scene],
    mut pixels: &'a [Pixel],
) -> impl Iterator<Item = (&'a Scene, &'a [Pixel])> {
    scenes.iter().map_while(move |scene| Some((scene, pixels.split_off(..scene.sample_area().area())?)))
}
