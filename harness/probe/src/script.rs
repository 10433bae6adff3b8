//! The calls that draw a sequence of scenes on one device, setting only what changes.

use fogcheck_oracle::Scene;
use fogcheck_oracle::scene::{Light, StateRoute, Vertex};
use fogcheck_protocol::Page;

use crate::state::{self, State};
use crate::{Call, Constant, Fvf, Layout, Primitive, Target, Value};

/// The first calls on a new device: the states that no scene changes. Dithering is off by default.
pub const SETUP: [Call; 3] = [
    Call::RenderState(Constant("D3DRS_CULLMODE", 22), Value::Constant(Constant("D3DCULL_NONE", 1))),
    Call::RenderState(Constant("D3DRS_ZFUNC", 23), Value::Constant(Constant("D3DCMP_ALWAYS", 8))),
    Call::RenderState(Constant("D3DRS_SCISSORTESTENABLE", 174), Value::Bool(true)),
];

/// Follows one device's state. The device must make every call that the script returns.
#[derive(Debug)]
pub struct Script {
    state: State,
    target: Option<Target>,
    /// How many light indices have been set since the last reset.
    lights_used: u32,
}

impl Script {
    /// The script of a device that has made only the [`SETUP`] calls.
    pub fn for_new_device() -> Self {
        Self { state: State::of_new_device(), target: None, lights_used: 0 }
    }

    /// The calls that bring every state to its default before `page`, whatever the device holds.
    pub fn reset(&mut self, page: &Page) -> Vec<Call> {
        let mut calls = Vec::new();
        self.bind(page, &mut calls);
        for index in (0..std::mem::take(&mut self.lights_used)).rev() {
            calls.extend([state::light(index, &Light::default()), Call::DisableLight(index)]);
        }
        self.state = State::unknown();
        self.state.change_to(State::defaults(), &mut calls);
        // Drivers take in state when they draw. Without this, a stale value could come from an earlier request.
        let corners = [[0.0, 0.0, 0.0], [0.1, 0.0, 0.0], [0.0, 0.1, 0.0]];
        let vertices = corners.map(|position| Vertex { position, ..Vertex::default() });
        calls.push(Call::Draw(Primitive::of(&Scene::of(vertices))));
        calls
    }

    /// The calls that clear a page and draw its scenes.
    pub fn page(&mut self, page: &Page) -> Vec<Call> {
        let mut calls = Vec::new();
        self.bind(page, &mut calls);
        calls.extend([Call::Viewport(Target::of(page).rect()), Call::Clear]);
        self.state.forget_viewport();
        for scene in page.scenes {
            self.set_states(scene, &mut calls);
            if scene.programs.process_vertices {
                calls.push(Call::ProcessAndDraw(Primitive::of(scene), Fvf::of_processed(scene)));
                calls.push(Call::Declaration(Layout::of(scene)));
            } else {
                calls.push(Call::Draw(Primitive::of(scene)));
            }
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
        self.lights_used = self.lights_used.max(scene.state.lighting.lights.len() as u32);
        let wanted = State::of(scene);
        match scene.route.set_by {
            StateRoute::RecordedBlock => {
                calls.push(Call::BeginStateBlock);
                self.state.change_to(wanted, calls);
                calls.extend([Call::EndStateBlock, Call::ApplyStateBlock]);
            }
            // Applying a block of all states would set the projection.
            StateRoute::CapturedBlock if !scene.state.transforms.projection_never_set => {
                let previous = self.state.clone();
                self.state.change_to(wanted, calls);
                calls.push(Call::CaptureStateBlock);
                self.state.clone().change_to(previous, calls);
                calls.push(Call::ApplyStateBlock);
            }
            StateRoute::Calls | StateRoute::CapturedBlock => self.state.change_to(wanted, calls),
        }
    }
}
