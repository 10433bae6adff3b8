//! What a device holds, and the commands that take it from there to another state.

use std::collections::{BTreeMap, BTreeSet};

use fogcheck_oracle::Scene;
use fogcheck_oracle::scene::Light;

use crate::api::Known;
use crate::command::Slot;
use crate::{Api, Command};

/// States that a device is to have.
#[derive(Clone, Debug)]
pub struct Wanted {
    pub states: Vec<Command>,
    /// The enabled lights, with their indices.
    pub lights: Vec<(u32, Light)>,
}

#[derive(Clone, Debug)]
pub struct DeviceState {
    api: &'static Api,
    /// Each state that is known, as the command that set it.
    states: BTreeMap<Slot, Command>,
    /// The commands that undo the extra states which may be set.
    undoing: BTreeMap<Slot, Command>,
    lights: BTreeMap<u32, Light>,
    /// The light indices that have been set since the last reset.
    pub used_indices: BTreeSet<u32>,
}

impl DeviceState {
    /// That of a device which has had only the API's `setup` commands.
    pub fn new(api: &'static Api) -> Self {
        let states = (api.states)(&Scene::default(), Known::Documented).into_iter().map(|it| (it.slot(), it)).collect();
        Self { api, states, undoing: BTreeMap::new(), lights: BTreeMap::new(), used_indices: BTreeSet::new() }
    }

    /// The states of a scene whose lights get these `indices`, and none of another scene's extras.
    pub fn wanted(&mut self, scene: &Scene, known: Known, indices: &[u32]) -> Wanted {
        let mut states = (self.api.states)(scene, known);
        let mut extras = BTreeMap::new();
        for extra in (self.api.extras)(scene) {
            let slot = extra.slot();
            if let Some(usual) = states.iter_mut().find(|usual| usual.slot() == slot) {
                *usual = extra;
            } else {
                let undo = (self.api.undo)(&extra);
                self.states.entry(slot).or_insert_with(|| undo.clone());
                self.undoing.insert(slot, undo);
                extras.insert(slot, extra);
            }
        }
        states.extend(self.undoing.iter().map(|(slot, undo)| extras.get(slot).unwrap_or(undo).clone()));
        Wanted { states, lights: indices.iter().copied().zip(scene.state.lighting.lights.iter().copied()).collect() }
    }

    /// All that is known of the device.
    pub fn held(&self) -> Wanted {
        Wanted { states: self.states.values().cloned().collect(), lights: self.lights.clone().into_iter().collect() }
    }

    /// Stops looking after the extra states that are undone.
    pub fn tidy(&mut self) {
        self.undoing.retain(|slot, undo| self.states.get(slot) != Some(undo));
    }

    pub fn forget(&mut self, slot: Slot) {
        self.states.remove(&slot);
    }

    pub fn forget_all_but_lights(&mut self) {
        self.states.clear();
    }

    pub fn forget_lights(&mut self) {
        self.lights.clear();
    }

    /// The commands for the states in which `wanted` differs from what the device holds, which then holds those.
    pub fn change_to(&mut self, wanted: Wanted, is_recording: bool) -> Vec<Command> {
        let mut commands = Vec::new();
        for state in wanted.states {
            if self.states.get(&state.slot()) != Some(&state) {
                self.states.insert(state.slot(), state.clone());
                commands.push(state);
            }
        }
        let unwanted = self.lights.keys().filter(|&&index| wanted.lights.iter().all(|&(other, _)| other != index));
        commands.extend(unwanted.map(|&index| Command::EnableLight(index, false.into())));
        for (index, light) in &wanted.lights {
            let earlier = self.lights.get(index);
            // A needless LightEnable could hide stale state, so there is none where the light is sure to be on before
            // and after. But what a recorded SetLight does without one is unknown.
            let stays_on = earlier.is_some_and(|earlier| !earlier.may_be_refused()) && !light.may_be_refused();
            let set = |light| (self.api.light)(*index, light, is_recording || !stays_on);
            if earlier.map(set) != Some(set(light)) {
                commands.push(set(light));
            }
            self.used_indices.insert(*index);
        }
        self.lights = wanted.lights.into_iter().collect();
        commands
    }
}
