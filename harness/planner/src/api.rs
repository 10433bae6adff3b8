//! What the planner has to know of one version of Direct3D.

use fogcheck_oracle::Scene;
use fogcheck_oracle::scene::Light;

use crate::Call;

#[derive(Debug)]
pub struct Api {
    /// The first calls on a new device: the states that no scene changes.
    pub setup: &'static [Call],
    /// The call that sets each state but the lights, always in the same order; `None` for one that is not known.
    pub(crate) states: fn(&Scene, Known) -> Vec<Option<Call>>,
    /// The [`Call::Light`] for an index, with its `then_enable`.
    pub(crate) light: fn(u32, &Light, bool) -> Call,
    /// The calls that draw a scene whose states are set, and leave them so.
    pub(crate) draw: fn(&Scene) -> Vec<Call>,
}

/// Which of a scene's states are wanted.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Known {
    All,
    /// Those that matter to the scene.
    ForScene,
    /// Those whose default a new device is sure to have.
    Documented,
}
