//! What the planner has to know of one version of Direct3D.

use fogcheck_oracle::Scene;
use fogcheck_oracle::scene::Light;

use crate::{Call, Command, Recorder};

#[derive(Debug)]
pub struct Api {
    /// The first commands on a new device: the states that no scene changes.
    pub setup: &'static [Command],
    /// The command that sets each state but the lights, always in the same order; `None` for one that is not known.
    pub(crate) states: fn(&Scene, Known) -> Vec<Option<Command>>,
    /// The [`Command::Light`] for an index, and whether `LightEnable` follows.
    pub(crate) light: fn(u32, &Light, bool) -> Command,
    /// The commands that draw a scene whose states are set, and leave them so.
    pub(crate) draw: fn(&Scene) -> Vec<Command>,
    pub(crate) record: fn(&mut Recorder, Command),
}

impl Api {
    pub fn calls(&self, recorder: &mut Recorder, commands: Vec<Command>) -> Vec<Call> {
        commands.into_iter().for_each(|command| (self.record)(recorder, command));
        std::mem::take(&mut recorder.calls)
    }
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
