//! What a run tested, and how.

use std::collections::BTreeMap;

use fogcheck_oracle::Limitation;
use serde::{Deserialize, Serialize};

use crate::Shard;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    pub suite_version: String,
    pub backend: String,
    pub device: String,
    pub driver: String,
    pub dll_sha256: Option<String>,
    /// The path of the DLL that was loaded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dll: Option<String>,
    /// The number of the Direct3D adapter, if one was chosen.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub adapter: Option<u32>,
    /// The path of the user's shader that was under test.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shader: Option<String>,
    /// The settings that reached the driver, such as environment variables, by name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub configuration: BTreeMap<String, String>,
    /// Why the run is no pass even if nothing in it fails.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shortfall: Option<String>,
    pub profile: String,
    /// The variant that the driver follows, for each point on which Windows drivers differ.
    pub variants: BTreeMap<String, String>,
    /// The seed of the suite's parameter sweeps.
    pub seed: u64,
    /// The globs that selected the cases; empty for all of them.
    pub filters: Vec<String>,
    pub shard: Option<Shard>,
    /// The words of a command that repeats the run, without its filters, shard, baseline and output folder.
    pub command: Vec<String>,
}

impl Setup {
    /// What the shards of one run have in common, each with its name.
    pub(crate) fn identity(&self) -> [(&'static str, String); 11] {
        [
            ("suite version", self.suite_version.clone()),
            ("backend", self.backend.clone()),
            ("device", self.device.clone()),
            ("driver", self.driver.clone()),
            ("DLL hash", self.dll_sha256.clone().unwrap_or_default()),
            ("configuration", self.configuration_list()),
            ("profile", self.profile.clone()),
            ("variants", self.variant_list()),
            ("seed", self.seed.to_string()),
            ("filters", self.filters.join(" ")),
            ("number of shards", self.shard.map_or(1, |shard| shard.count).to_string()),
        ]
    }

    pub(crate) fn variant_list(&self) -> String {
        self.variants.iter().map(|(point, variant)| format!("{point}={variant}")).collect::<Vec<_>>().join(", ")
    }

    pub(crate) fn configuration_list(&self) -> String {
        self.configuration.iter().map(|(name, value)| format!("{name}={value:?}")).collect::<Vec<_>>().join(", ")
    }

    /// The backend, with the options that change what is tested or how strictly. The DLL is free to change.
    pub(crate) fn tested(&self) -> String {
        // A capture is the probe's run on another machine.
        let backend = if self.backend == "capture" { "d3d9" } else { &self.backend };
        let shader = if self.shader.is_some() { " with a shader" } else { "" };
        let is_software = self.variants.contains_key(Limitation::SoftwareVertexProcessing.name);
        format!("{backend}{shader}{}", if is_software { " with software vertex processing" } else { "" })
    }
}
