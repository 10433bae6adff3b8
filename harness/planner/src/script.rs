//! The commands that draw a sequence of scenes on one device, setting only what changes, each by its route.

use fogcheck_oracle::Scene;
use fogcheck_oracle::scene::{FULL_DEPTH, Geometry, Group, Light, Path, PixelShader, Vertex, VertexShader, VertexType};
use fogcheck_protocol::Page;

use crate::api::Known;
use crate::command::Slot;
use crate::decoy::{self, decoy, idle_light, stand_in};
use crate::device_state::{DeviceState, Wanted};
use crate::{Api, BlockType, Command, Float, Target};

/// No other path uses a light index from here on.
const FIRST_FRESH_INDEX: u32 = 400;

/// Follows one device's state. The device must follow every command that the script returns.
#[derive(Debug)]
pub struct Script {
    api: &'static Api,
    device: DeviceState,
    target: Option<Target>,
    /// The indices of the current scene's lights.
    indices: Vec<u32>,
    fresh_index: u32,
    commands: Vec<Command>,
}

impl Script {
    /// The script of a device that has had only the API's `setup` commands.
    pub fn for_new_device(api: &'static Api) -> Self {
        let (indices, commands) = (Vec::new(), Vec::new());
        Self { api, device: DeviceState::new(api), target: None, indices, fresh_index: FIRST_FRESH_INDEX, commands }
    }

    /// The commands that bring every state to its default before `page`, whatever the device holds.
    pub fn reset(&mut self, page: &Page) -> Vec<Command> {
        self.bind(page);
        for index in std::mem::take(&mut self.device.used_indices).into_iter().rev() {
            let set = (self.api.light)(index, &Light::default(), true);
            self.commands.extend([set, Command::EnableLight(index, false.into())]);
        }
        self.device.forget_lights();
        self.device.forget_all_but_lights();
        let wanted = self.device.wanted(&Scene::default(), Known::All, &[]);
        self.commands.extend(self.device.change_to(wanted, false));
        // Drivers take in state when they draw. Without this, a stale value could come from an earlier request.
        let corners = [[0.0, 0.0, 0.0], [0.1, 0.0, 0.0], [0.0, 0.1, 0.0]];
        self.draw(&Scene::of(corners.map(|position| Vertex { position, ..Vertex::default() })));
        std::mem::take(&mut self.commands)
    }

    /// The commands that clear a page and draw its scenes.
    pub fn page(&mut self, page: &Page) -> Vec<Command> {
        self.bind(page);
        if page.scenes[0].route.has(Path::Reset) {
            self.reset_device(page);
        }
        self.commands.extend([Command::Viewport(Target::of(page).rect(), FULL_DEPTH.map(Float)), Command::Clear]);
        self.device.forget(Slot::Viewport);
        for (index, scene) in page.scenes.iter().enumerate() {
            if scene.route.has(Path::Alone) && index > 0 {
                self.draw_again(&page.scenes[index - 1], scene);
            }
            self.scene(scene);
        }
        std::mem::take(&mut self.commands)
    }

    fn bind(&mut self, page: &Page) {
        let target = Target::of(page);
        if self.target.replace(target) != Some(target) {
            self.commands.push(Command::Target(target));
            self.device.forget(Slot::Viewport);
        }
    }

    fn reset_device(&mut self, page: &Page) {
        let mut other = decoy(&page.scenes[0]);
        other.state.lighting.lights = vec![idle_light(); decoy::lights_before_reset(&page.scenes[0])];
        self.indices = (0..8).collect();
        self.set_and_draw(&other);
        self.commands.extend([&[Command::End, Command::Reset], self.api.setup, &[Command::Begin]].concat());
        (self.device, self.target) = (DeviceState::new(self.api), None);
        self.bind(page);
    }

    /// Draws the `earlier` scene in this one's place, so that no change of the viewport hides a stale state.
    fn draw_again(&mut self, earlier: &Scene, scene: &Scene) {
        if !earlier.route.has(Path::NoScissor) {
            let viewport = Command::Viewport(scene.state.viewport, earlier.state.raster.depth_range.map(Float));
            self.change_to(Wanted { states: vec![viewport], ..self.device.held() });
            self.draw(earlier);
        }
    }

    fn scene(&mut self, scene: &Scene) {
        let is_software = scene.programs.software_processing && !scene.route.has(Path::SoftwareDevice);
        self.commands.extend(is_software.then_some(Command::SoftwareProcessing(true)));
        self.place_lights(scene);
        self.set_by_route(scene);
        if let Some(path) = scene.route.of_group(Group::Multiply) {
            self.multiply(scene, path);
        }
        for path in scene.route.iter() {
            self.before_draw(scene, path);
        }
        self.commands.extend((self.api.last_draw)(scene));
        self.commands.extend(is_software.then_some(Command::SoftwareProcessing(false)));
        self.device.tidy();
    }

    fn wanted(&mut self, scene: &Scene) -> Wanted {
        self.device.wanted(scene, Known::ForScene, &self.indices)
    }

    fn change_to(&mut self, wanted: Wanted) {
        self.commands.extend(self.device.change_to(wanted, false));
    }

    fn set(&mut self, scene: &Scene) {
        let wanted = self.wanted(scene);
        self.change_to(wanted);
    }

    fn draw(&mut self, scene: &Scene) {
        self.commands.extend((self.api.draw)(scene));
    }

    fn set_and_draw(&mut self, scene: &Scene) {
        self.set(scene);
        self.draw(scene);
    }

    /// Records the change to a scene, and gives what the device will hold once the block is applied.
    fn record(&mut self, scene: &Scene) -> DeviceState {
        let wanted = self.wanted(scene);
        let mut applied = self.device.clone();
        self.commands.push(Command::BeginStateBlock);
        self.commands.extend(applied.change_to(wanted, true));
        self.commands.push(Command::EndStateBlock);
        applied
    }

    /// Applies and releases a block, after which the device holds the states of `scene`.
    fn apply(&mut self, scene: &Scene) {
        self.commands.extend([Command::Apply, Command::ReleaseStateBlock]);
        self.assume(scene);
    }

    /// Notes that the device now holds the states of `scene`.
    fn assume(&mut self, scene: &Scene) {
        let wanted = self.wanted(scene);
        self.device.change_to(wanted, false);
    }

    /// The commands for all of a scene's states and lights, whatever the device holds.
    fn every_state(&mut self, scene: &Scene, is_recording: bool) -> Vec<Command> {
        let wanted = self.wanted(scene);
        let mut blank = self.device.clone();
        blank.forget_all_but_lights();
        blank.forget_lights();
        blank.change_to(wanted, is_recording)
    }

    /// Chooses the lights' indices, and does what has to come before the lights are set.
    fn place_lights(&mut self, scene: &Scene) {
        let (path, numbers) = (scene.route.of_group(Group::Lights), 0..scene.state.lighting.lights.len() as u32);
        let index = |number| match path {
            Some(Path::SparseLights) => 5 + 3 * number,
            Some(Path::HighLights) => 340 - number,
            Some(Path::IdleLights) => 1 + 2 * number,
            Some(Path::EnabledFirst) => self.fresh_index + number,
            _ => number,
        };
        self.indices = numbers.clone().map(index).collect();
        let none = || Wanted { states: Vec::new(), lights: Vec::new() };
        if path == Some(Path::EnabledFirst) {
            self.fresh_index += numbers.end;
            self.change_to(none());
            self.commands.extend(self.indices.iter().map(|&index| Command::EnableLight(index, true.into())));
            let lights = self.indices.iter().map(|&index| (index, Light::default())).collect();
            self.device.change_to(Wanted { lights, ..none() }, false);
        } else if path == Some(Path::IdleLights) {
            // One at a time, as a device may have room for only a few.
            for number in 0..=numbers.end {
                self.change_to(Wanted { lights: vec![(2 * number, idle_light())], ..none() });
            }
        }
    }

    fn set_by_route(&mut self, scene: &Scene) {
        let Some(path) = scene.route.of_group(Group::Setting) else { return self.set(scene) };
        match path {
            Path::RecordedBlock => {
                self.record(scene);
                self.apply(scene);
            }
            // Applying a block of all states would set the projection.
            Path::CapturedBlock if !scene.state.transforms.projection_never_set => {
                let wanted = self.wanted(scene);
                let earlier = self.device.held();
                self.change_to(wanted);
                let captured = self.device.clone();
                self.commands.push(Command::CreateStateBlock(BlockType::All));
                self.change_to(earlier);
                self.commands.extend([Command::Apply, Command::ReleaseStateBlock]);
                self.device = captured;
            }
            Path::VertexBlock | Path::PixelBlock => self.set_by_typed_block(scene, path),
            Path::RecapturedBlock | Path::RecapturedAll | Path::ReusedBlock => self.set_by_kept_block(scene, path),
            Path::WholeBlock => {
                self.set(scene);
                let every_state = self.every_state(scene, true);
                self.commands
                    .extend([vec![Command::BeginStateBlock], every_state, vec![Command::EndStateBlock]].concat());
                self.set_and_draw(&decoy(scene));
                self.apply(scene);
            }
            Path::BlockEach => {
                let wanted = self.wanted(scene);
                for command in self.device.change_to(wanted, true) {
                    let rest = [Command::EndStateBlock, Command::Apply, Command::ReleaseStateBlock];
                    self.commands.extend([Command::BeginStateBlock, command].into_iter().chain(rest));
                }
            }
            Path::SetTwice => {
                self.set(&decoy(scene));
                self.set(scene);
            }
            Path::OutsideScene => {
                self.set_and_draw(&decoy(scene));
                self.commands.push(Command::End);
                self.set(scene);
                self.commands.push(Command::Begin);
            }
            Path::SetAgain => {
                self.change_to(Wanted { states: Vec::new(), lights: Vec::new() });
                let every_state = self.every_state(scene, false);
                self.commands.extend(every_state.into_iter().rev());
                self.assume(scene);
            }
            _ => self.set(scene),
        }
    }

    /// The states that the block lacks are wrong when it is made, and those that it holds when it is applied.
    fn set_by_typed_block(&mut self, scene: &Scene, path: Path) {
        let other = decoy(scene);
        let (kind, at_first, later) = if path == Path::VertexBlock {
            let at_first = decoy::with_states_beside_vertex_block(scene, &other);
            (BlockType::Vertex, at_first, decoy::with_vertex_states(scene, &other))
        } else {
            let at_first = decoy::with_states_beside_pixel_block(scene, &other);
            (BlockType::Pixel, at_first, decoy::with_pixel_states(scene, &other))
        };
        self.set(&at_first);
        self.commands.push(Command::CreateStateBlock(kind));
        self.set(scene);
        self.set_and_draw(&later);
        self.apply(scene);
    }

    fn set_by_kept_block(&mut self, scene: &Scene, path: Path) {
        let other = decoy(scene);
        // A block can't capture a light that is younger than it is.
        self.set(scene);
        if path == Path::RecapturedBlock {
            self.record(&other);
            self.commands.extend([Command::Capture, Command::Capture]);
        } else if path == Path::RecapturedAll {
            self.set(&other);
            self.commands.extend([Command::CreateStateBlock(BlockType::All), Command::Capture]);
            self.set(scene);
            self.commands.push(Command::Capture);
        } else {
            self.set(&other);
            self.device = self.record(scene);
            self.commands.push(Command::Apply);
            self.draw(scene);
        }
        self.set_and_draw(&other);
        self.apply(scene);
    }

    fn multiply(&mut self, scene: &Scene, path: Path) {
        let (before, factor) = decoy::before_multiplying(scene, path);
        self.set_and_draw(&before);
        self.commands.push(Command::MultiplyTransform((self.api.multiplied)(path), factor.map(|row| row.map(Float))));
        self.assume(scene);
    }

    /// What a path does once the scene's states are set. They are set again afterwards.
    fn before_draw(&mut self, scene: &Scene, path: Path) {
        let shaded = |vertex_shader, pixel_shader| {
            stand_in(scene)
                .with(|it| (it.programs.vertex_shader, it.programs.pixel_shader) = (vertex_shader, pixel_shader))
        };
        match path {
            Path::Redrawn => self.draw(scene),
            Path::Relit => {
                self.commands.extend(self.indices.iter().map(|&index| Command::EnableLight(index, false.into())));
                self.draw(scene);
                self.commands.extend(self.indices.iter().map(|&index| Command::EnableLight(index, true.into())));
            }
            Path::OtherTruths => {
                self.commands.extend(self.indices.iter().map(|&index| Command::EnableLight(index, 0x80.into())));
            }
            Path::AfterUnfogged => self.set_and_draw(&scene.clone().with(|it| it.state.fog.enable ^= true)),
            Path::AfterUnlit => self.set_and_draw(&scene.clone().with(|it| it.state.lighting.enable ^= true)),
            Path::AfterPretransformed => {
                self.set_and_draw(&stand_in(scene).with(|it| it.geometry.vertex_type = VertexType::XyzRhw));
            }
            Path::AfterLines => {
                for count in [1, 2] {
                    self.set_and_draw(
                        &stand_in(scene).with(|it| it.geometry = Geometry::of(&it.geometry.vertices[..count])),
                    );
                }
            }
            Path::AfterShaders => self.set_and_draw(&shaded(Some(VertexShader::Vs20), Some(PixelShader::Ps20))),
            Path::AfterModel3 => self.set_and_draw(&shaded(Some(VertexShader::Vs30), Some(PixelShader::Ps30))),
            Path::AfterBuffers => {
                self.set_and_draw(&stand_in(scene).with(|it| it.route = it.route.with(Path::Indexed)))
            }
            Path::AfterInstancing => {
                self.set_and_draw(
                    &shaded(Some(VertexShader::Vs20), None).with(|it| it.route = it.route.with(Path::Instanced)),
                );
            }
            Path::AfterProcessing => {
                self.set_and_draw(&stand_in(scene).with(|it| it.programs.process_vertices = true));
                self.commands.push(Command::Interlude(path));
            }
            Path::AfterSoftware => {
                self.commands.push(Command::SoftwareProcessing(true));
                self.set_and_draw(&stand_in(scene));
                self.commands.push(Command::SoftwareProcessing(false));
            }
            Path::AfterRecording => {
                self.record(&decoy(scene));
                self.commands.push(Command::ReleaseStateBlock);
            }
            // Constants that overwrite a state of fixed function would otherwise be overwritten in turn.
            Path::IdleConstants => {
                let held = self.device.held().states;
                self.commands.extend(held.into_iter().filter(|state| matches!(state, Command::Constant(..))));
            }
            Path::ReadAndSet => self.commands.push(Command::ReadAndSet(self.indices.clone())),
            Path::AfterOtherTarget | Path::AfterResetEx => {
                self.commands.push(Command::Interlude(path));
                self.device.forget(Slot::Viewport);
            }
            _ if (Path::AfterOtherBlock..=Path::AfterUpkeep).contains(&path) => {
                self.commands.push(Command::Interlude(path))
            }
            _ => return,
        }
        self.set(scene);
    }
}
