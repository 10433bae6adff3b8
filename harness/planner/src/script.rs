//! The commands that draw a sequence of scenes on one device, setting only what changes.

use fogcheck_oracle::Scene;
use fogcheck_oracle::scene::{Light, Route, StateRoute, Vertex};
use fogcheck_protocol::Page;

use crate::api::Known;
use crate::{Api, Command, Target};

/// Follows one device's state. The device must follow every command that the script returns.
#[derive(Debug)]
pub struct Script {
    api: &'static Api,
    held: DeviceState,
    target: Option<Target>,
    /// How many light indices have been set since the last reset.
    lights_used: u32,
}

#[derive(Clone, Debug)]
struct DeviceState {
    /// Each state as the command that sets it. `None` is unknown in a device, and of no matter in a scene.
    states: Vec<Option<Command>>,
    /// The enabled lights, from index 0.
    lights: Vec<Light>,
}

impl DeviceState {
    fn of(scene: &Scene, api: &Api, known: Known) -> Self {
        Self { states: (api.states)(scene, known), lights: scene.state.lighting.lights.clone() }
    }
}

impl Script {
    /// The script of a device that has had only the API's `setup` commands.
    pub fn for_new_device(api: &'static Api) -> Self {
        Self { api, held: DeviceState::of(&Scene::default(), api, Known::Documented), target: None, lights_used: 0 }
    }

    /// The commands that bring every state to its default before `page`, whatever the device holds.
    pub fn reset(&mut self, page: &Page) -> Vec<Command> {
        let mut commands = Vec::new();
        self.bind(page, &mut commands);
        for index in (0..std::mem::take(&mut self.lights_used)).rev() {
            commands.extend([(self.api.light)(index, &Light::default(), true), Command::DisableLight(index)]);
        }
        self.held = DeviceState::of(&Scene::default(), self.api, Known::All);
        commands.extend(self.held.states.iter().flatten().cloned());
        // Drivers take in state when they draw. Without this, a stale value could come from an earlier request.
        let corners = [[0.0, 0.0, 0.0], [0.1, 0.0, 0.0], [0.0, 0.1, 0.0]];
        commands.extend((self.api.draw)(&Scene::of(corners.map(|position| Vertex { position, ..Vertex::default() }))));
        commands
    }

    /// The commands that clear a page and draw its scenes.
    pub fn page(&mut self, page: &Page) -> Vec<Command> {
        let mut commands = Vec::new();
        self.bind(page, &mut commands);
        commands.extend([Command::Viewport(Target::of(page).rect()), Command::Clear]);
        for state in &mut self.held.states {
            state.take_if(|command| matches!(command, Command::Viewport(_)));
        }
        for scene in page.scenes {
            self.set_states(scene, &mut commands);
            commands.extend((self.api.draw)(scene));
        }
        commands
    }

    fn bind(&mut self, page: &Page, commands: &mut Vec<Command>) {
        let target = Target::of(page);
        if self.target.replace(target) != Some(target) {
            commands.push(Command::Target(target));
        }
    }

    fn set_states(&mut self, scene: &Scene, commands: &mut Vec<Command>) {
        let (Route { set_by }, wanted) = (scene.route, DeviceState::of(scene, self.api, Known::ForScene));
        self.lights_used = self.lights_used.max(wanted.lights.len() as u32);
        match set_by {
            StateRoute::RecordedBlock => {
                commands.push(Command::BeginStateBlock);
                self.change_to(wanted, true, commands);
                commands.extend([Command::EndStateBlock, Command::ApplyStateBlock]);
            }
            // Applying a block of all states would set the projection.
            StateRoute::CapturedBlock if !scene.state.transforms.projection_never_set => {
                let previous = self.held.clone();
                self.change_to(wanted, false, commands);
                let captured = self.held.clone();
                commands.push(Command::CaptureStateBlock);
                self.change_to(previous, false, commands);
                commands.push(Command::ApplyStateBlock);
                self.held = captured;
            }
            StateRoute::Calls | StateRoute::CapturedBlock => self.change_to(wanted, false, commands),
        }
    }

    /// Adds the commands for the states in which `wanted` differs from what the device holds.
    fn change_to(&mut self, wanted: DeviceState, is_recording: bool, commands: &mut Vec<Command>) {
        for (held, wanted) in self.held.states.iter_mut().zip(wanted.states) {
            if wanted.is_some() && wanted != *held {
                commands.extend(wanted.clone());
                *held = wanted;
            }
        }
        commands.extend((wanted.lights.len()..self.held.lights.len()).map(|index| Command::DisableLight(index as u32)));
        for (index, light) in (0..).zip(&wanted.lights) {
            let earlier = self.held.lights.get(index as usize);
            // A needless LightEnable could hide stale state, so there is none where the light is sure to be on before
            // and after. But what a recorded SetLight does without one is unknown.
            let stays_on = earlier.is_some_and(|earlier| !earlier.may_be_refused()) && !light.may_be_refused();
            let set = |light| (self.api.light)(index, light, is_recording || !stays_on);
            if earlier.map(set) != Some(set(light)) {
                commands.push(set(light));
            }
        }
        self.held.lights = wanted.lights;
    }
}
