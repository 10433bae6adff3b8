//! Builds a scene from a few named choices and random values, which a case may then alter.

use fogcheck_oracle::scene::{
    Argb, FogState, IDENTITY, Lighting, Matrix, PixelShader, Rect, State, Transforms, Vertex, VertexShader, VertexType,
};
use fogcheck_oracle::{Expectation, FogMode, Profile, Scene, Setting, TargetFormat};

use crate::dice::Dice;
use crate::geometry::{Point, Pose, along, transformed};

/// How vertices enter the pipeline.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Feed {
    Fixed,
    /// Fixed function, with a w that must be ignored.
    Xyzw,
    /// Fixed function, with vertex blending.
    Blended,
    /// Through `ProcessVertices`.
    Processed,
    Rhw,
    /// Pre-transformed, with a vertex shader that must be ignored.
    RhwPastShader,
    Shader(VertexShader, Writes),
}

/// What a vertex shader writes besides the position and the diffuse colour.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Writes {
    Nothing,
    OD1,
    OFog,
    Both,
}

impl Feed {
    /// The usual vertex shader.
    pub const VS: Self = Self::Shader(VertexShader::Vs11, Writes::Both);
}

fogcheck_oracle::named! {
    /// A kind of projection.
    pub enum Camera {
        Identity = "identity",
        Ortho = "ortho",
        /// Orthographic and right-handed: eye z is negative.
        Mirrored = "mirrored",
        /// Orthographic, but `_44` is not 1.
        Scaled = "scaled",
        Perspective = "perspective",
        /// Perspective without a far plane: `_33` = `_34` = 1.
        Infinite = "infinite",
        /// Perspective with depth 1 at the near plane.
        ReversedZ = "reversed-z",
        /// Perspective with `_34` = -1.
        RightHanded = "right-handed",
    }
}

impl Camera {
    fn is_perspective(self) -> bool {
        matches!(self, Self::Perspective | Self::Infinite | Self::ReversedZ | Self::RightHanded)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    /// A small triangle of one depth and colour, with one sample. It gives the tightest intervals.
    Level,
    /// A triangle whose vertices differ in everything, with a block of samples.
    Slope,
    Line,
    Point,
}

/// The side of a slope's viewport, and of its block of samples.
const SLOPE_SIZE: u32 = 48;
const SLOPE_SAMPLES: u32 = 20;

impl Shape {
    /// The viewport's side, the samples, and the vertices in normalised device coordinates.
    fn outline(self) -> (u32, Rect, &'static [[f32; 2]]) {
        const TRIANGLE: &[[f32; 2]] = &[[-0.95, 0.91], [0.93, 0.96], [-0.92, -0.94]];
        let block = |at, width, height| Rect { x: at, y: at, width, height };
        match self {
            Self::Level => (8, block(2, 1, 1), TRIANGLE),
            Self::Slope => (SLOPE_SIZE, block(3, SLOPE_SAMPLES, SLOPE_SAMPLES), TRIANGLE),
            Self::Line => (32, block(4, 24, 1), &[[-0.9375, 0.75], [0.9375, 0.75]]),
            Self::Point => (8, block(4, 1, 1), &[[0.0, 0.0]]),
        }
    }
}

/// The choices that a case makes. The dice make the rest.
#[derive(Clone, Copy, Debug)]
pub struct Recipe {
    pub target: TargetFormat,
    pub feed: Feed,
    pub camera: Camera,
    pub shape: Shape,
    pub table: Option<FogMode>,
    pub vertex: Option<FogMode>,
    pub range: bool,
    pub pixel_shader: Option<PixelShader>,
    /// The least and the greatest size of the view, in eye units.
    pub size: [f32; 2],
}

impl Recipe {
    /// Fog is on, with neither mode.
    pub const PLAIN: Self = Self {
        target: TargetFormat::A8R8G8B8,
        feed: Feed::Fixed,
        camera: Camera::Perspective,
        shape: Shape::Level,
        table: None,
        vertex: None,
        range: false,
        pixel_shader: None,
        size: [0.5, 5000.0],
    };

    pub const fn table(mode: FogMode) -> Self {
        Self { table: Some(mode), ..Self::PLAIN }
    }

    pub const fn vertex(mode: FogMode) -> Self {
        Self { vertex: Some(mode), ..Self::PLAIN }
    }

    pub const fn fed(self, feed: Feed) -> Self {
        Self { feed, ..self }
    }

    pub const fn seen(self, camera: Camera) -> Self {
        Self { camera, ..self }
    }

    pub fn stage(self, dice: &mut Dice) -> Stage {
        let (side, samples, outline) = self.shape.outline();
        let lens = Lens::new(self.camera, self.shape, dice.magnitude(self.size[0], self.size[1]), dice);
        let is_moved = self.camera != Camera::Identity && dice.one_in(2);
        let [world, view] = [(); 2].map(|()| if is_moved { Pose::rigid(dice, lens.size / 2.0) } else { Pose::STILL });
        let mut roll = || (dice.between(0.15, 0.95), dice.color(), dice.color(), dice.between(0.03, 0.97));
        let first = roll();
        let corner = |(index, &ndc)| {
            let (depth, diffuse, specular, o_fog) =
                if index == 0 || self.shape == Shape::Level { first } else { roll() };
            Corner { eye: lens.eye(ndc, depth), diffuse, specular, o_fog }
        };
        let corners = outline.iter().enumerate().map(corner).collect();
        let fog = FogState {
            enable: true,
            color: dice.color_unlike(first.1),
            table_mode: self.table,
            vertex_mode: self.vertex,
            range: self.range,
            ..FogState::default()
        };
        let mut scene = Scene { samples: Some(samples), ..Scene::of(vec![Vertex::default(); outline.len()]) };
        scene.programs.pixel_shader = self.pixel_shader;
        scene.state = State {
            target: self.target,
            viewport: Rect { x: 0, y: 0, width: side, height: side },
            transforms: Transforms { view: view.matrix(), projection: lens.projection(), ..Transforms::default() },
            fog,
            lighting: Lighting::off(),
            ..State::default()
        };
        let mut stage = Stage { scene, corners, world, view, size: lens.size, lens };
        stage.feed(self.feed, dice);
        stage.fit_fog(dice);
        stage
    }
}

/// A camera with its numbers.
#[derive(Clone)]
pub struct Lens {
    camera: Camera,
    size: f32,
    /// The direction of the viewport's centre and half its width, both as a share of the depth.
    aim: [f32; 2],
    spread: f32,
    near: f32,
    far: f32,
    /// `_44` of [`Camera::Scaled`].
    w: f32,
}

impl Lens {
    fn new(camera: Camera, shape: Shape, size: f32, dice: &mut Dice) -> Self {
        if camera == Camera::Identity {
            return Self { camera, size: 1.0, aim: [0.0; 2], spread: 1.0, near: 0.0, far: 1.0, w: 1.0 };
        }
        Self {
            camera,
            size,
            aim: [(); 2].map(|()| dice.sign() * dice.between(0.1, 0.8)),
            spread: if shape == Shape::Level { 0.02 } else { dice.between(0.2, 0.8) },
            near: size * dice.between(0.03, 0.12),
            far: size * dice.between(1.1, 2.0),
            w: if camera == Camera::Scaled { dice.pick(&[1.01, 0.75, 3.0]) } else { 1.0 },
        }
    }

    fn handedness(&self) -> f32 {
        if matches!(self.camera, Camera::Mirrored | Camera::RightHanded) { -1.0 } else { 1.0 }
    }

    /// The point at `depth` times the size that lands on `ndc`.
    pub fn eye(&self, ndc: [f32; 2], depth: f32) -> Point {
        let z = depth * self.size;
        let width = if self.camera.is_perspective() { z } else { self.size };
        let [x, y] = [0, 1].map(|axis| (self.aim[axis] + ndc[axis] * self.spread) * width);
        [x, y, z * self.handedness()]
    }

    fn projection(&self) -> Matrix {
        let Self { near, far, .. } = *self;
        let [x, y] = self.aim.map(|aim| -aim / self.spread);
        let [z_scale, z_shift] = match self.camera {
            Camera::Identity => return IDENTITY,
            Camera::Ortho | Camera::Mirrored | Camera::Scaled => [1.0 / (far - near), near / (near - far)],
            Camera::Perspective | Camera::RightHanded => [far / (far - near), near * far / (near - far)],
            Camera::Infinite => [1.0, -near],
            Camera::ReversedZ => [near / (near - far), near * far / (far - near)],
        };
        let (zoom, third, fourth) = match self.camera.is_perspective() {
            true => (1.0 / self.spread, [x, y, z_scale, 1.0], [0.0, 0.0, z_shift, 0.0]),
            false => (1.0 / (self.spread * self.size), [0.0, 0.0, z_scale, 0.0], [x, y, z_shift, 1.0]),
        };
        let rows = [[zoom, 0.0, 0.0, 0.0], [0.0, zoom, 0.0, 0.0], third.map(|v| v * self.handedness() + 0.0), fourth];
        rows.map(|row| row.map(|value| value * self.w))
    }
}

/// A vertex, whichever way it is fed.
#[derive(Clone, Copy)]
pub struct Corner {
    pub eye: Point,
    pub diffuse: Argb,
    pub specular: Argb,
    pub o_fog: f32,
}

/// A scene, with what is needed to alter it.
#[derive(Clone)]
pub struct Stage {
    pub scene: Scene,
    pub corners: Vec<Corner>,
    pub world: Pose,
    pub view: Pose,
    pub size: f32,
    pub lens: Lens,
}

impl Stage {
    /// Makes the scene's vertices, vertex shader and world matrices anew from the corners.
    pub fn feed(&mut self, feed: Feed, dice: &mut Dice) {
        let scene = &mut self.scene;
        // The second world differs by a shift, which each vertex undoes in advance by its share.
        let apart = [0.05, -0.03, 0.3].map(|share| share * self.size);
        scene.state.transforms.world = self.world.matrix();
        let second_world = Pose { shift: along(self.world.shift, apart, 1.0), ..self.world };
        scene.state.transforms.second_world = (feed == Feed::Blended).then(|| second_world.matrix());
        scene.programs.process_vertices = feed == Feed::Processed;
        (scene.geometry.vertex_type, scene.programs.vertex_shader) = match feed {
            Feed::Fixed | Feed::Blended | Feed::Processed => (VertexType::Xyz, None),
            Feed::Xyzw => (VertexType::Xyzw, None),
            Feed::Rhw => (VertexType::XyzRhw, None),
            Feed::RhwPastShader => (VertexType::XyzRhw, Some(VertexShader::Vs11)),
            Feed::Shader(model, _) => (VertexType::Xyzw, Some(model)),
        };
        if scene.programs.vertex_shader == Some(VertexShader::Vs30) {
            scene.programs.pixel_shader = Some(PixelShader::Ps30);
        }
        let half = scene.state.viewport.width as f32 / 2.0;
        let vertex = |corner: &Corner| {
            let weight = (feed == Feed::Blended).then(|| dice.between(0.1, 0.9));
            let in_world = along(self.view.point_before(corner.eye), apart, weight.map_or(0.0, |weight| weight - 1.0));
            let [x, y, z, w] = transformed(corner.eye, &scene.state.transforms.projection);
            let (position, w) = match feed {
                Feed::Fixed | Feed::Blended | Feed::Processed => (self.world.point_before(in_world), 1.0),
                // Near enough to 1 that a driver which uses it still covers the samples.
                Feed::Xyzw => (self.world.point_before(in_world), dice.between(1.002, 1.004)),
                Feed::Rhw | Feed::RhwPastShader => ([(1.0 + x / w) * half, (1.0 - y / w) * half, z / w], 1.0 / w),
                Feed::Shader(..) => ([x, y, z], w),
            };
            let writes = match feed {
                Feed::Shader(_, writes) => writes,
                Feed::RhwPastShader => Writes::OFog,
                _ => Writes::Nothing,
            };
            Vertex {
                position,
                w,
                diffuse: Some(corner.diffuse),
                specular: Some(corner.specular).filter(|_| !matches!(feed, Feed::Shader(..))),
                weight,
                o_fog: matches!(writes, Writes::OFog | Writes::Both).then_some(corner.o_fog),
                o_d1: matches!(writes, Writes::OD1 | Writes::Both)
                    .then(|| corner.specular.rgba().map(|byte| (f32::from(byte) + 0.4) / 255.0)),
                ..Vertex::default()
            }
        };
        scene.geometry.vertices = self.corners.iter().map(vertex).collect();
    }

    /// The distance that the scene's fog formula sees in the middle of its samples, or the size if there is none.
    pub fn distance(&self) -> f32 {
        let expectation = Expectation::new(&self.scene, Setting { profile: Profile::Exact, ..Setting::default() });
        let steps = expectation.steps(self.scene.sample_area().centre());
        steps.distance.map_or(self.size / 2.0, |distance| distance.reference)
    }

    /// Chooses start, end and density such that every mode leaves the scene partly fogged.
    pub fn fit_fog(&mut self, dice: &mut Dice) {
        let distance = self.distance();
        let factor = dice.between(0.08, 0.92);
        let fog = &mut self.scene.state.fog;
        fog.start = distance * dice.between(0.05, 0.75);
        fog.end = distance + (distance - fog.start) * factor / (1.0 - factor);
        fog.density = dice.between(0.25, 1.6) / distance.abs();
    }

    pub fn fog(&mut self) -> &mut FogState {
        &mut self.scene.state.fog
    }

    pub fn set_bounds(&mut self, start: f32, end: f32) {
        (self.fog().start, self.fog().end) = (start, end);
    }

    pub fn lighting(&mut self) -> &mut Lighting {
        &mut self.scene.state.lighting
    }

    pub fn transforms(&mut self) -> &mut Transforms {
        &mut self.scene.state.transforms
    }

    pub fn each_vertex(&mut self, alter: impl FnMut(&mut Vertex)) {
        self.scene.geometry.vertices.iter_mut().for_each(alter);
    }
}
