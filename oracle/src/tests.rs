//! The unit tests of everything but the reference formulas, and the small scenes that they share.
//!
//! `cargo mutants` runs them unoptimised for each mutant, so they have to stay quick.

mod arithmetic;
mod devices;
mod files;
mod fog;
mod golden;
mod lights;
mod meshes;
mod paths;
mod programs;
mod reach;
mod refusals;
mod undefined;
mod verdicts;

use crate::scene::{IDENTITY, Matrix, Vertex, VertexShader, VertexType};
use crate::{Expectation, FogMode, Quirk, Scene, Setting, TargetFormat};

/// The default sample, which lies on the eye's axis.
const CENTRE: [u32; 2] = [32, 32];

/// Takes an eye z of 4 to a clip z of 2.5, a w of 4 and a depth of 0.625.
const PERSPECTIVE: Matrix = [IDENTITY[0], IDENTITY[1], [0.0, 0.0, 1.25, 1.0], [0.0, 0.0, -2.5, 0.0]];

/// A white point in black fog on a float target, so that its pixel is the fog factor.
fn point(position: [f32; 3]) -> Scene {
    primitive(&[position])
}

/// The same as [`point`], with these vertices.
fn primitive(positions: &[[f32; 3]]) -> Scene {
    let mut scene =
        Scene::of(Vec::from_iter(positions.iter().map(|&position| Vertex { position, ..Vertex::default() })));
    scene.state.target = TargetFormat::A32B32G32R32F;
    scene.state.fog.enable = true;
    scene.state.lighting.enable = false;
    scene
}

/// A triangle that faces the eye, with [`CENTRE`] halfway between its second vertex and the opposite edge.
fn wall(z: f32) -> Scene {
    primitive(&[[-2.0, -2.0, z], [0.0, 2.0, z], [2.0, -2.0, z]])
}

fn translation([x, y, z]: [f32; 3]) -> Matrix {
    [IDENTITY[0], IDENTITY[1], IDENTITY[2], [x, y, z, 1.0]]
}

fn with_quirks(quirks: &[Quirk]) -> Setting {
    Setting { quirks: quirks.iter().copied().collect(), ..Setting::default() }
}

/// Asserts that the reference's red at [`CENTRE`] is about `expected` on a device with these quirks, and that the
/// accepted range lies closely around it.
#[track_caller]
fn assert_red(scene: &Scene, quirks: &[Quirk], expected: f32) {
    assert_eq!(scene.validate(), Ok(()));
    let sample = Expectation::new(scene, with_quirks(quirks)).sample(CENTRE);
    let (red, accepted) = (scene.state.target.decode(sample.reference)[0], sample.accepted[0]);
    assert!((red - expected).abs() < 1e-4, "{red} is not {expected}");
    assert!(accepted.contains(red) && accepted.high - accepted.low < 0.01, "{accepted:?} is not around {red}");
}

/// Short ways to vary a scene.
impl Scene {
    fn each(mut self, change: impl Fn(&mut Vertex, usize)) -> Self {
        self.geometry.vertices.iter_mut().enumerate().for_each(|(index, vertex)| change(vertex, index));
        self
    }

    fn table_fog(self, mode: FogMode) -> Self {
        self.with(|scene| scene.state.fog.table_mode = Some(mode))
    }

    fn vertex_fog(self, mode: FogMode) -> Self {
        self.with(|scene| scene.state.fog.vertex_mode = Some(mode))
    }

    fn between(self, start: f32, end: f32) -> Self {
        self.with(|scene| (scene.state.fog.start, scene.state.fog.end) = (start, end))
    }

    fn density(self, density: f32) -> Self {
        self.with(|scene| scene.state.fog.density = density)
    }

    fn in_perspective(self) -> Self {
        self.with(|scene| scene.state.transforms.projection = PERSPECTIVE)
    }

    fn through_shader(self) -> Self {
        self.with(|scene| scene.programs.vertex_shader = Some(VertexShader::Vs11))
            .with(|scene| scene.geometry.vertex_type = VertexType::Xyzw)
    }

    fn pretransformed(self) -> Self {
        self.with(|scene| scene.geometry.vertex_type = VertexType::XyzRhw)
    }
}
