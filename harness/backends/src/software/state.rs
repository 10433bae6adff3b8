//! The states that a draw ends up with, when a driver misses a change.

use std::borrow::Cow;

use fogcheck_oracle::Scene;
use fogcheck_oracle::scene::{Lighting, Matrix, Path, VertexType};

use super::{Driver, Fault};

/// The groups of states that a driver tracks. A change in one group is often what flushes another.
#[derive(Clone, Copy, PartialEq)]
enum Group {
    Fog,
    Projection,
    Lights,
    Other,
}

/// The one group in which two scenes differ, if there is just one.
fn sole_change(a: &Scene, b: &Scene) -> Option<Group> {
    let rest = |Scene { state, programs, geometry, .. }: &Scene| {
        let (shaders, transforms) = ((programs.vertex_shader, programs.pixel_shader), &state.transforms);
        let without_lights = Lighting { lights: Vec::new(), ..state.lighting };
        (transforms.world, transforms.view, geometry.vertex_type, shaders, without_lights)
    };
    let changes = [
        (Group::Fog, a.state.fog != b.state.fog),
        (Group::Projection, a.state.transforms.projection != b.state.transforms.projection),
        (Group::Lights, a.state.lighting.lights != b.state.lighting.lights),
        (Group::Other, rest(a) != rest(b)),
    ];
    let mut changed = changes.into_iter().filter(|&(_, differs)| differs).map(|(group, _)| group);
    changed.next().filter(|_| changed.next().is_none())
}

impl Driver {
    /// The scene at `index` as the driver sees it, and the projection that it chooses between Z and W by.
    pub(super) fn current_state<'a>(&self, scenes: &'a [Scene], index: usize) -> (Cow<'a, Scene>, &'a Matrix) {
        // The latest scene at which the driver took note of a group.
        let noted = |is_missed: &dyn Fn(&Scene, &Scene) -> bool| {
            (1..=index).rfind(|&i| !is_missed(&scenes[i - 1], &scenes[i])).unwrap_or(0)
        };
        let misses = |group, fault| move |a: &Scene, b: &Scene| sole_change(a, b) == Some(group) && self.has(fault);
        let misses_fog = |a: &Scene, b: &Scene| {
            misses(Group::Fog, Fault::StaleState)(a, b)
                || ((b.route.has(Path::RecordedBlock) || b.route.has(Path::CapturedBlock))
                    && self.has(Fault::BlockDropsFog))
        };
        let (fog_from, lights_from) = (noted(&misses_fog), noted(&misses(Group::Lights, Fault::StaleLight)));
        let mut scene = Cow::Borrowed(&scenes[index]);
        if fog_from != index {
            scene.to_mut().state.fog = scenes[fog_from].state.fog;
        }
        if lights_from != index {
            scene.to_mut().state.lighting.lights.clone_from(&scenes[lights_from].state.lighting.lights);
        }
        let shader = |Scene { programs, geometry, .. }: &Scene| {
            (programs.vertex_shader, geometry.vertices[0].o_fog.is_some(), geometry.vertices[0].o_d1.is_some())
        };
        let mut with_this_shader = scenes[..index].iter().rev().take_while(|earlier| shader(earlier) == shader(&scene));
        if scene.programs.vertex_shader.is_some()
            && self.has(Fault::StaleBypass)
            && with_this_shader.any(|earlier| earlier.geometry.vertex_type == VertexType::XyzRhw)
        {
            scene.to_mut().programs.vertex_shader = None;
        }
        self.mishandle_paths(&scenes[..=index], &mut scene);
        (scene, &scenes[noted(&misses(Group::Projection, Fault::StaleProjection))].state.transforms.projection)
    }
}
