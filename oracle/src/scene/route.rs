//! How a scene reaches the device.

use serde::{Deserialize, Serialize};

/// The calls that a scene is drawn by. No route changes the right pixel. The default is the plainest.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Route {
    /// How the states that differ from the previous scene's are set.
    pub set_by: StateRoute,
}

/// How a scene's changed states reach the device.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StateRoute {
    /// `SetRenderState` and its kin.
    #[default]
    Calls,
    /// The same calls between `BeginStateBlock` and `EndStateBlock`, then `Apply`.
    RecordedBlock,
    /// The calls, `CreateStateBlock(D3DSBT_ALL)`, calls that bring the previous states back, then `Apply`.
    CapturedBlock,
}
