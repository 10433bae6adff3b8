//! Scenes whose states a path sets on its way, and which must leave no trace.

use fogcheck_oracle::scene::*;
use fogcheck_oracle::shader::Constants;
use fogcheck_oracle::{FogMode, Scene};

pub const SHIFTED: Matrix = [[0.5, 0.0, 0.0, 0.0], [0.0, 0.5, 0.0, 0.0], [0.0, 0.0, 0.25, 0.0], [0.1, 0.2, 0.5, 1.0]];
const PERSPECTIVE: Matrix = [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 1.0], [0.0, 0.0, -0.1, 0.0]];

/// The same vertices, with every state of fog and lighting changed. Where the scene has a default, the decoy has none.
pub fn decoy(scene: &Scene) -> Scene {
    let mut decoy = scene.clone();
    let State { transforms, fog, lighting, raster, blend, .. } = &mut decoy.state;
    let other_mode = |mode| if mode == Some(FogMode::Exp) { Some(FogMode::Linear) } else { Some(FogMode::Exp) };
    let other_number = |number: f32| if number.is_finite() { number * 0.4 + 0.1 } else { 0.5 };
    *fog = FogState {
        enable: !fog.enable,
        color: Argb(!fog.color.0),
        table_mode: other_mode(fog.table_mode),
        vertex_mode: other_mode(fog.vertex_mode),
        start: other_number(fog.start),
        end: other_number(fog.end) * 5.0,
        density: other_number(fog.density).abs(),
        range: !fog.range,
    };
    let other_source = |source| if source == ColorSource::Color1 { ColorSource::Color2 } else { ColorSource::Color1 };
    let other_color = |color: [f32; 4]| color.map(other_number);
    let Material { diffuse, ambient, specular, emissive, power } = lighting.material;
    let [diffuse, ambient, specular, emissive] = [diffuse, ambient, specular, emissive].map(other_color);
    *lighting = Lighting {
        enable: !lighting.enable,
        // The last of several is switched off, so that a block has to bring that back too.
        lights: vec![idle_light(); lighting.lights.len() - usize::from(lighting.lights.len() > 1)],
        material: Material { diffuse, ambient, specular, emissive, power: other_number(power).abs() },
        ambient: Argb(lighting.ambient.0 ^ 0x0060_6060),
        local_viewer: !lighting.local_viewer,
        normalize_normals: !lighting.normalize_normals,
        color_vertex: !lighting.color_vertex,
        diffuse_source: other_source(lighting.diffuse_source),
        specular_source: other_source(lighting.specular_source),
        ambient_source: other_source(lighting.ambient_source),
        emissive_source: other_source(lighting.emissive_source),
    };
    (transforms.world, transforms.view) = (SHIFTED, SHIFTED);
    let is_affine = transforms.projection.map(|row| row[3]) == IDENTITY[3];
    transforms.projection = if is_affine { PERSPECTIVE } else { SHIFTED };
    (raster.flat_shading, blend.specular_enable) = (!raster.flat_shading, !blend.specular_enable);
    raster.depth_bias += 0.05;
    let programs = &mut decoy.programs;
    for program in programs.vertex_program.iter_mut().chain(&mut programs.pixel_program) {
        program.constants = Constants::default();
    }
    // A shader of model 3 can't do without its partner, nor can a program's vertices without it.
    if programs.pixel_shader != Some(PixelShader::Ps30) && !scene.state.second_target {
        (programs.pixel_shader, programs.pixel_program) = (None, None);
        programs.vertex_shader = programs.vertex_shader.filter(|_| programs.vertex_program.is_some());
    }
    decoy
}

/// The scene with another matrix, and what `MultiplyTransform` has to be given to bring the scene's own back exactly.
pub fn before_multiplying(scene: &Scene, path: Path) -> (Scene, Matrix) {
    let (mut before, mut factor) = (scene.clone(), IDENTITY);
    let transforms = &mut before.state.transforms;
    if path == Path::MultipliedProjection {
        // This turns an affine projection into a perspective one, and back.
        transforms.projection.swap(2, 3);
        factor.swap(2, 3);
    } else {
        let matrix = if path == Path::MultipliedWorld { &mut transforms.world } else { &mut transforms.view };
        (matrix[2], factor[2][2]) = (matrix[2].map(|entry| entry / 2.0), 2.0);
    }
    (before, factor)
}

/// How many idle lights are on when the device is reset: one more than the scene has, which must not outlive it.
pub fn lights_before_reset(scene: &Scene) -> usize {
    scene.state.lighting.lights.len().min(7) + 1
}

/// A light that would show on any surface.
pub fn idle_light() -> Light {
    let color = [0.9, 0.1, 0.5, 1.0];
    Light { diffuse: color, specular: color, ambient: color, direction: [0.3, 0.1, 1.0], ..Light::default() }
}

/// `base` with the states that a vertex block surely holds, from `other`. Where the documentation and Windows' tests
/// differ, a state is in none of these lists.
pub fn with_vertex_states(base: &Scene, other: &Scene) -> Scene {
    base.clone().with(|it| {
        it.state.fog = FogState { enable: base.state.fog.enable, ..other.state.fog };
        let Lighting { material, normalize_normals, .. } = base.state.lighting;
        it.state.lighting = Lighting { material, normalize_normals, ..other.state.lighting.clone() };
        take_vertex_shader(it, other);
    })
}

/// The same for those that it surely lacks.
pub fn with_states_beside_vertex_block(base: &Scene, other: &Scene) -> Scene {
    with_states_beside_both(base, other).with(|it| {
        it.state.raster.depth_bias = other.state.raster.depth_bias;
        take_pixel_shader(it, other);
    })
}

pub fn with_pixel_states(base: &Scene, other: &Scene) -> Scene {
    base.clone().with(|it| {
        let FogState { start, end, density, .. } = other.state.fog;
        it.state.fog = FogState { start, end, density, ..base.state.fog };
        (it.state.raster.flat_shading, it.state.raster.depth_bias) =
            (other.state.raster.flat_shading, other.state.raster.depth_bias);
        take_pixel_shader(it, other);
    })
}

pub fn with_states_beside_pixel_block(base: &Scene, other: &Scene) -> Scene {
    with_states_beside_both(base, other).with(|it| {
        let FogState { start, end, density, .. } = base.state.fog;
        it.state.fog = FogState { start, end, density, ..other.state.fog };
        let (ours, theirs) = (&mut it.state.lighting, &other.state.lighting);
        (ours.enable, ours.ambient, ours.color_vertex) = (theirs.enable, theirs.ambient, theirs.color_vertex);
        (ours.normalize_normals, ours.lights) = (theirs.normalize_normals, theirs.lights.clone());
        take_vertex_shader(it, other);
    })
}

fn take_vertex_shader(scene: &mut Scene, other: &Scene) {
    scene.programs.vertex_shader = other.programs.vertex_shader;
    scene.programs.vertex_program.clone_from(&other.programs.vertex_program);
}

fn take_pixel_shader(scene: &mut Scene, other: &Scene) {
    scene.programs.pixel_shader = other.programs.pixel_shader;
    scene.programs.pixel_program.clone_from(&other.programs.pixel_program);
}

fn with_states_beside_both(base: &Scene, other: &Scene) -> Scene {
    base.clone().with(|it| {
        it.state.transforms = other.state.transforms.clone();
        it.state.lighting.material = other.state.lighting.material;
    })
}

/// A plain triangle in the scene's place, under the scene's fog and lights.
pub fn stand_in(scene: &Scene) -> Scene {
    let Rect { x, y, .. } = scene.state.viewport;
    let corner =
        |[right, down]: [f32; 2]| Vertex { position: [x as f32 + right, y as f32 + down, 0.5], ..Vertex::default() };
    Scene::of([[0.0, 0.0], [2.0, 0.0], [0.0, 2.0]].map(corner)).with(|it| {
        it.state = scene.state.clone();
        let transforms = &mut it.state.transforms;
        (transforms.second_world, transforms.more_worlds, transforms.tween_factor) = (None, Vec::new(), None);
    })
}

/// Scenes that any device can draw, and that show most of what a faulty path could leave behind in one.
pub fn witnesses() -> Vec<Scene> {
    let corner =
        |[x, y]: [f32; 2]| Vertex { position: [x, y, 0.5], normal: Some([0.0, 0.0, -1.0]), ..Vertex::default() };
    let light = Light { diffuse: [0.1; 4], ..Light::default() };
    let (linear, exp) = (Some(FogMode::Linear), Some(FogMode::Exp));
    let mut scenes = Vec::new();
    for (x, lights, table_mode, vertex_mode) in [(0, 8, None, linear), (8, 1, exp, None)] {
        let mut scene = Scene::of([[-1.0, -1.0], [0.0, 1.0], [1.0, -1.0]].map(corner));
        let state = &mut scene.state;
        state.viewport = Rect { x, y: 0, width: 8, height: 8 };
        state.fog = FogState { enable: true, color: Argb(0x20_40ff), table_mode, vertex_mode, end: 2.0, ..state.fog };
        (state.lighting.lights, state.lighting.material.diffuse) = (vec![light; lights], [1.0; 4]);
        scenes.push(scene);
    }
    scenes
}
