//! The states that a draw ends up with, when a driver mishandles blocks, `MultiplyTransform` or `Reset`.
//!
//! What is left over is what the call planner sets on these paths.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use fogcheck_oracle::Scene;
use fogcheck_oracle::scene::{Group, IDENTITY, Light, Matrix, Path};
use fogcheck_planner::decoy::{SHIFTED, idle_light, lights_before_reset};

use super::{Driver, Fault};

const ACTIVE_LIGHTS: usize = 8;

fn light_count(scene: &Scene) -> usize {
    scene.state.lighting.lights.len()
}

fn is_recorded(scene: &Scene) -> bool {
    [Path::RecordedBlock, Path::BlockEach, Path::RecapturedBlock].into_iter().any(|path| scene.route.has(path))
}

impl Driver {
    /// `scene` is the last of `scenes`, as the driver sees it so far.
    pub(super) fn mishandle_paths(&self, scenes: &[Scene], scene: &mut Cow<Scene>) {
        if !scene.is_fixed_function() {
            return;
        }
        if scene.state.lighting.enable && scenes.iter().any(is_recorded) && self.has(Fault::BlockKeepsLight) {
            keep_lights(scenes, scene.to_mut());
        }
        if scenes.iter().any(|scene| scene.route.of_group(Group::Multiply).is_some()) {
            self.miss_multiplication(scenes, scene);
        }
        let resets = || scenes.iter().filter(|scene| scene.route.has(Path::Reset));
        if resets().next().is_none() {
            return;
        }
        let room = ACTIVE_LIGHTS.saturating_sub(resets().map(lights_before_reset).sum());
        if light_count(scene) > room && self.has(Fault::ResetLeaksLights) {
            scene.to_mut().state.lighting.lights.truncate(room);
        }
        if self.has(Fault::ResetKeepsState) {
            keep_states(scenes, scene.to_mut());
        }
    }

    fn miss_multiplication(&self, scenes: &[Scene], scene: &mut Cow<Scene>) {
        let matrices =
            |Scene { state, .. }: &Scene| Vec::from_iter(state.transforms.worlds().chain([state.transforms.view]));
        let mut alike = scenes.iter().rev().take_while(|earlier| matrices(earlier) == matrices(scene));
        let path = alike.find_map(|it| it.route.of_group(Group::Multiply).or(it.route.of_group(Group::Setting)));
        if let Some(path @ (Path::MultipliedWorld | Path::MultipliedView)) = path
            && self.has(Fault::MultiplyUnnoticed)
        {
            let transforms = &mut scene.to_mut().state.transforms;
            if path == Path::MultipliedWorld {
                transforms.world[2] = transforms.world[2].map(|entry| entry / 2.0);
            } else {
                // The lights do get the new view, so the old one's scale goes into the worlds.
                let others = transforms.second_world.iter_mut().chain(&mut transforms.more_worlds);
                others.chain([&mut transforms.world]).flatten().for_each(|row| row[2] /= 2.0);
            }
        }
    }
}

/// A light that a block fails to switch off stays on, until a later scene has a use for its index.
fn keep_lights(scenes: &[Scene], scene: &mut Scene) {
    let (mut enabled, mut known) = (BTreeMap::new(), 0);
    for earlier in scenes {
        let (lights, unwanted) = (&earlier.state.lighting.lights, light_count(earlier)..known);
        let sets_a_light = lights.iter().enumerate().any(|(index, light)| enabled.get(&index) != Some(light));
        if earlier.route.has(Path::RecordedBlock) && sets_a_light {
            // The block holds the default light for each index that it was to switch off.
            enabled.extend(unwanted.map(|index| (index, Light::default())));
        } else if !earlier.route.has(Path::RecordedBlock) && !earlier.route.has(Path::BlockEach) {
            enabled.retain(|index, _| !unwanted.contains(index));
        }
        enabled.extend(lights.iter().copied().enumerate());
        known = light_count(earlier);
    }
    let lights = &mut scene.state.lighting.lights;
    // Nor can Capture take in what the block did not record. The last of several lights was off in it.
    if known > 1 && scene.route.has(Path::RecapturedBlock) && !scene.route.has(Path::Relit) {
        lights.pop();
    }
    lights.extend(enabled.range(known..).map(|(_, light)| light));
}

/// A default is not set after a reset, so the decoy's value stays.
fn keep_states(scenes: &[Scene], scene: &mut Scene) {
    let is_left = |matrix: fn(&Scene) -> Matrix| {
        scenes.iter().rev().take_while(|it| matrix(it) == IDENTITY).any(|it| it.route.has(Path::Reset))
    };
    if is_left(|it| it.state.transforms.world) {
        scene.state.transforms.world = SHIFTED;
    }
    if is_left(|it| it.state.transforms.view) {
        scene.state.transforms.view = SHIFTED;
    }
    let (mut enabled, mut known) = (BTreeSet::new(), 0);
    for earlier in scenes {
        let count = if earlier.route.has(Path::Reset) { lights_before_reset(earlier) } else { light_count(earlier) };
        enabled.retain(|index| !(count..known).contains(index));
        enabled.extend(0..count);
        known = light_count(earlier);
    }
    scene.state.lighting.lights.extend(enabled.range(known..).map(|_| idle_light()));
}
