//! What the planner has to know of one version of Direct3D.

use fogcheck_oracle::Scene;
use fogcheck_oracle::scene::{Light, Path};

use crate::{Call, Command, Constant, Recorder};

#[derive(Debug)]
pub struct Api {
    /// The first commands on a new device: the states that no scene changes.
    pub setup: &'static [Command],
    /// The commands that set the states which every scene has, but for the lights.
    pub(crate) states: fn(&Scene, Known) -> Vec<Command>,
    /// Those for the states that only some scenes and paths set. They overrule the former.
    pub(crate) extras: fn(&Scene) -> Vec<Command>,
    /// The command that undoes one of those.
    pub(crate) undo: fn(&Command) -> Command,
    /// The [`Command::Light`] for an index, and whether `LightEnable` follows.
    pub(crate) light: fn(u32, &Light, bool) -> Command,
    /// The commands that draw a scene whose states are set, and leave them so.
    pub(crate) draw: fn(&Scene) -> Vec<Command>,
    /// The same with all that the scene's route puts around its draw.
    pub(crate) last_draw: fn(&Scene) -> Vec<Command>,
    /// The name of the matrix that a path of `Group::Multiply` makes.
    pub(crate) multiplied: fn(Path) -> Constant,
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
