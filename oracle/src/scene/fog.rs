//! The fog states of a scene.

use serde::{Deserialize, Serialize};

use super::Argb;
use super::file_form::{self, is_default};
use crate::{Fog, FogMode, FogStage};

/// The fog render states.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FogState {
    /// `D3DRS_FOGENABLE`.
    pub enable: bool,
    /// `D3DRS_FOGCOLOR`.
    pub color: Argb,
    /// `D3DRS_FOGTABLEMODE`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub table_mode: Option<FogMode>,
    /// `D3DRS_FOGVERTEXMODE`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub vertex_mode: Option<FogMode>,
    /// `D3DRS_FOGSTART`.
    #[serde(with = "file_form")]
    pub start: f32,
    /// `D3DRS_FOGEND`.
    #[serde(with = "file_form")]
    pub end: f32,
    /// `D3DRS_FOGDENSITY`.
    #[serde(with = "file_form")]
    pub density: f32,
    /// `D3DRS_RANGEFOGENABLE`.
    #[serde(skip_serializing_if = "is_default")]
    pub range: bool,
}

impl Default for FogState {
    fn default() -> Self {
        Self {
            enable: false,
            color: Argb(0),
            table_mode: None,
            vertex_mode: None,
            start: 0.0,
            end: 1.0,
            density: 1.0,
            range: false,
        }
    }
}

impl FogState {
    /// The formula of `mode` at `stage`, with these states as its parameters.
    pub fn formula(&self, stage: FogStage, mode: FogMode) -> Fog {
        Fog { mode, stage, start: self.start, end: self.end, density: self.density }
    }
}
