//! The calls that draw a sequence of scenes on one device, setting only what changes.

use fogcheck_oracle::Scene;
use fogcheck_oracle::scene::{Light, Route, StateRoute, Vertex};
use fogcheck_protocol::Page;

use crate::api::Known;
use crate::{Api, Call, Target};

/// Follows one device's state. The device must make every call that the script returns.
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
    /// Each state as the call that sets it. `None` is unknown in a device, and of no matter in a scene.
    states: Vec<Option<Call>>,
    /// The enabled lights, from index 0.
    lights: Vec<Light>,
}

impl DeviceState {
    fn of(scene: &Scene, api: &Api, known: Known) -> Self {
        Self { states: (api.states)(scene, known), lights: scene.state.lighting.lights.clone() }
    }
}

impl Script {
    /// The script of a device that has made only the API's `setup` calls.
    pub fn for_new_device(api: &'static Api) -> Self {
        Self { api, held: DeviceState::of(&Scene::default(), api, Known::Documented), target: None, lights_used: 0 }
    }

    /// The calls that bring every state to its default before `page`, whatever the device holds.
    pub fn reset(&mut self, page: &Page) -> Vec<Call> {
        let mut calls = Vec::new();
        self.bind(page, &mut calls);
        for index in (0..std::mem::take(&mut self.lights_used)).rev() {
            calls.extend([(self.api.light)(index, &Light::default(), true), Call::DisableLight(index)]);
        }
        self.held = DeviceState::of(&Scene::default(), self.api, Known::All);
        calls.extend(self.held.states.iter().flatten().cloned());
        // Drivers take in state when they draw. Without this, a stale value could come from an earlier request.
        let corners = [[0.0, 0.0, 0.0], [0.1, 0.0, 0.0], [0.0, 0.1, 0.0]];
        calls.extend((self.api.draw)(&Scene::of(corners.map(|position| Vertex { position, ..Vertex::default() }))));
        calls
    }

    /// The calls that clear a page and draw its scenes.
    pub fn page(&mut self, page: &Page) -> Vec<Call> {
        let mut calls = Vec::new();
        self.bind(page, &mut calls);
        calls.extend([Call::Viewport(Target::of(page).rect()), Call::Clear]);
        for state in &mut self.held.states {
            state.take_if(|call| matches!(call, Call::Viewport(_)));
        }
        for scene in page.scenes {
            self.set_states(scene, &mut calls);
            calls.extend((self.api.draw)(scene));
        }
        calls
    }

    fn bind(&mut self, page: &Page, calls: &mut Vec<Call>) {
        let target = Target::of(page);
        if self.target.replace(target) != Some(target) {
            calls.push(Call::Target(target));
        }
    }

    fn set_states(&mut self, scene: &Scene, calls: &mut Vec<Call>) {
        let (Route { set_by }, wanted) = (scene.route, DeviceState::of(scene, self.api, Known::ForScene));
        self.lights_used = self.lights_used.max(wanted.lights.len() as u32);
        match set_by {
            StateRoute::RecordedBlock => {
                calls.push(Call::BeginStateBlock);
                self.change_to(wanted, true, calls);
                calls.extend([Call::EndStateBlock, Call::ApplyStateBlock]);
            }
            // Applying a block of all states would set the projection.
            StateRoute::CapturedBlock if !scene.state.transforms.projection_never_set => {
                let previous = self.held.clone();
                self.change_to(wanted, false, calls);
                let captured = self.held.clone();
                calls.push(Call::CaptureStateBlock);
                self.change_to(previous, false, calls);
                calls.push(Call::ApplyStateBlock);
                self.held = captured;
            }
            StateRoute::Calls | StateRoute::CapturedBlock => self.change_to(wanted, false, calls),
        }
    }

    /// Adds the calls for the states in which `wanted` differs from what the device holds.
    fn change_to(&mut self, wanted: DeviceState, is_recording: bool, calls: &mut Vec<Call>) {
        for (held, wanted) in self.held.states.iter_mut().zip(wanted.states) {
            if wanted.is_some() && wanted != *held {
                calls.extend(wanted.clone());
                *held = wanted;
            }
        }
        calls.extend((wanted.lights.len()..self.held.lights.len()).map(|index| Call::DisableLight(index as u32)));
        for (index, light) in (0..).zip(&wanted.lights) {
            let earlier = self.held.lights.get(index as usize);
            // A needless LightEnable could hide stale state, so there is none where the light is sure to be on before
            // and after. But what a recorded SetLight does without one is unknown.
            let stays_on = earlier.is_some_and(|earlier| !earlier.may_be_refused()) && !light.may_be_refused();
            let set = |light| (self.api.light)(index, light, is_recording || !stays_on);
            if earlier.map(set) != Some(set(light)) {
                calls.push(set(light));
            }
        }
        self.held.lights = wanted.lights;
    }
}
