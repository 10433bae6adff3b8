//! The fog states of a scene.

use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use super::Argb;
use crate::file_form::{self, is_default};
use crate::{Fog, FogMode, FogStage};

/// The fog render states.
#[serde_with::apply(f32 => #[serde(with = "file_form")], Option => #[serde(skip_serializing_if = "Option::is_none")])]
#[derive(Clone, Copy, Debug, PartialEq, SmartDefault, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FogState {
    /// `D3DRS_FOGENABLE`.
    pub enable: bool,
    /// `D3DRS_FOGCOLOR`.
    pub color: Argb,
    /// `D3DRS_FOGTABLEMODE`.
    pub table_mode: Option<FogMode>,
    /// `D3DRS_FOGVERTEXMODE`.
    pub vertex_mode: Option<FogMode>,
    /// `D3DRS_FOGSTART`.
    pub start: f32,
    /// `D3DRS_FOGEND`.
    #[default(1.0)]
    pub end: f32,
    /// `D3DRS_FOGDENSITY`.
    #[default(1.0)]
    pub density: f32,
    /// `D3DRS_RANGEFOGENABLE`.
    #[serde(skip_serializing_if = "is_default")]
    pub range: bool,
}

impl FogState {
    /// The formula of `mode` at `stage`, with these states as its parameters.
    pub fn formula(&self, stage: FogStage, mode: FogMode) -> Fog {
        Fog { mode, stage, start: self.start, end: self.end, density: self.density }
    }
}
