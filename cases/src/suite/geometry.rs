//! `geometry.*`: meshes, clipped triangles, depth ranges and large targets.

use fogcheck_oracle::scene::{AlphaBlend, FillMode, Path, PixelShader, Rect, Route, Topology};
use fogcheck_oracle::{Rule, Scene, TargetFormat};

use super::builder::Suite;
use crate::dice::Dice;
use crate::stage::{Camera, Feed, Recipe, Shape, Stage};
use crate::subjects::{FAMILIES, Family, Subject};
use crate::{Case, Work};

/// A name, its words, and a state of the rasteriser or the target that every subject has to meet.
type State = (&'static str, &'static str, fn(&mut Scene));

const STATES: [State; 5] = [
    ("z-disabled", "D3DRS_ZENABLE is off", |scene| scene.state.raster.z_enable = false),
    ("unclipped", "D3DRS_CLIPPING is off", |scene| scene.state.raster.clipping = false),
    ("half-float", "The target is A16B16G16R16F", |scene| {
        scene.state.target = TargetFormat::A16B16G16R16F;
    }),
    ("blended", "The pixels are blended over the target", |scene| {
        scene.state.blend.alpha_blend = Some(AlphaBlend::Over);
    }),
    ("pixel-shader", "A pixel shader is bound", |scene| {
        _ = scene.programs.pixel_shader.get_or_insert(PixelShader::Ps20);
    }),
];

pub fn add(suite: &mut Suite) {
    for family in FAMILIES {
        for topology in Topology::ALL {
            meshes(suite, topology, family);
        }
        for fill_mode in [FillMode::Wireframe, FillMode::Point] {
            let description = format!("A mesh in the fill mode {}, with {}.", fill_mode.name(), family.words);
            let name = format!("geometry.fill-{}.{}", fill_mode.name(), family.name);
            suite.add_scenes(&name, Rule::Lines, &description, move |dice| {
                family.subjects.iter().flat_map(|&subject| outline(subject, fill_mode, dice)).collect()
            });
        }
        for (name, words, cut) in CUTS {
            let description = format!("A triangle {words}, with {}.", family.words);
            suite.add_scenes(&format!("geometry.{name}.{}", family.name), Rule::Clipping, &description, move |dice| {
                let subjects = family.subjects.iter().cycle().take(3 * family.subjects.len());
                subjects.filter_map(|&subject| clipped(subject, cut, dice)).collect()
            });
        }
        let description = format!("The viewport has a depth range, with {}.", family.words);
        suite.add_scenes(
            &format!("geometry.depth-range.{}", family.name),
            Rule::DepthRange,
            &description,
            move |dice| family.subjects.iter().flat_map(|&subject| in_depth_ranges(subject, dice)).collect(),
        );
        for (name, words, set) in STATES {
            let description = format!("{words}, with {}.", family.words);
            suite.add_scenes(
                &format!("geometry.{name}.{}", family.name),
                Rule::CurrentState,
                &description,
                move |dice| {
                    let scenes = family.subjects.iter().map(|subject| subject.stage(dice).scene.with(set));
                    scenes.filter(|scene| scene.check().is_ok()).collect()
                },
            );
        }
        let description = format!("A mixed device has software vertex processing on, with {}.", family.words);
        suite.add_scenes(
            &format!("geometry.software.{}", family.name),
            Rule::ProcessVertices,
            &description,
            move |dice| {
                let scenes = family.subjects.iter().map(|subject| subject.stage(dice).scene);
                let in_software = |scene: Scene| {
                    let from_buffer = Route::EMPTY.with(Path::VertexBuffer);
                    let scene = scene.with(|it| it.programs.software_processing = true);
                    [Scene { route: from_buffer, ..scene.clone() }, scene]
                };
                scenes.flat_map(in_software).collect()
            },
        );
        let description = format!("A target of 3840 x 2160, with {}.", family.words);
        let body = Box::new(|dice: &mut Dice| Work::Scenes(on_large_target(family, dice).into()));
        suite.0.push(Case::new(format!("geometry.large-target.{}", family.name), Rule::Route, description, body));
    }
}

/// The subject's stage in a viewport of 32 pixels, once `reshape` has given it other corners.
fn reshaped<T>(
    Subject(recipe, finish): Subject,
    dice: &mut Dice,
    reshape: impl FnOnce(&mut Stage, &mut Dice) -> T,
) -> (Stage, T) {
    // A level recipe looks through a narrow lens, so that even a range is nearly the same at every corner.
    let shape = if recipe.shape == Shape::Slope { Shape::Slope } else { Shape::Level };
    let mut stage = Recipe { shape, ..recipe }.stage(dice);
    stage.scene.state.viewport = Rect { x: 0, y: 0, width: 32, height: 32 };
    let made = reshape(&mut stage, dice);
    stage.feed(recipe.feed, dice);
    stage.fit_fog(dice);
    finish(&mut stage, dice);
    (stage, made)
}

/// A mesh of the subject, once for each of some of its primitives.
pub fn mesh(subject: Subject, topology: Topology, is_indexed: bool, dice: &mut Dice) -> Vec<Scene> {
    let is_level = subject.0.vertex.is_some() && subject.0.table.is_none();
    let (stage, middles) = reshaped(subject, dice, |stage, dice| {
        let middles = stage.make_mesh(topology, is_indexed, is_level, dice);
        stage.scene.samples = Some(middles[1]);
        middles
    });
    let later = dice.pick(&middles[2..]);
    [middles[1], later].map(|samples| Scene { samples: Some(samples), ..stage.scene.clone() }).into()
}

fn meshes(suite: &mut Suite, topology: Topology, family: &'static Family) {
    let (name, words) = (topology.name().replace('_', "-"), topology.name().replace('_', " "));
    let description =
        format!("A {words} of many primitives, smooth and flat, by each draw call, with {}.", family.words);
    suite.add_scenes(&format!("geometry.{name}.{}", family.name), Rule::Assembly, &description, move |dice| {
        let mut scenes = Vec::new();
        for (number, &subject) in family.subjects.iter().cycle().take(16).enumerate() {
            let is_indexed = number % 2 == 1 && topology != Topology::PointList;
            let buffers = if is_indexed { Path::Indexed } else { Path::VertexBuffer };
            let route = Route::from_iter((number % 4 >= 2).then_some(buffers));
            let is_flat = number % 3 == 1 && topology.shape() == fogcheck_oracle::scene::Shape::Triangle;
            for scene in mesh(subject, topology, is_indexed, dice) {
                scenes.push(Scene { route, ..scene }.with(|it| it.state.raster.flat_shading = is_flat));
            }
        }
        scenes
    });
}

/// A strip whose outer edges, or whose vertices, pass through the samples.
fn outline(subject: Subject, fill_mode: FillMode, dice: &mut Dice) -> Vec<Scene> {
    let mut scenes = mesh(subject, Topology::TriangleStrip, false, dice);
    let places = if fill_mode == FillMode::Point { [[2, 4], [23, 28]] } else { [[2, 16], [23, 12]] };
    for (scene, [x, y]) in scenes.iter_mut().zip(places) {
        (scene.state.raster.fill_mode, scene.samples) = (fill_mode, Some(Rect { x, y, width: 1, height: 1 }));
    }
    scenes
}

/// A name, its words, and the depth that a triangle's last corner gets, as a share of the stage's size.
pub const CUTS: [(&str, &str, [f32; 2]); 3] = [
    ("near-plane", "crosses the near plane", [0.005, 0.025]),
    ("far-plane", "crosses the far plane", [2.5, 6.0]),
    ("behind-eye", "reaches behind the eye, as a ground plane does", [-3.0, -0.2]),
];

/// The subject's triangle with one edge drawn out until its end has a depth in `cut`. Pre-transformed vertices have none.
pub fn clipped(Subject(recipe, finish): Subject, cut: [f32; 2], dice: &mut Dice) -> Option<Scene> {
    // Only in perspective is there a behind, and only where fog is linear does it not matter what is interpolated.
    let camera = if cut[1] < 0.0 && recipe.table.is_none() { Camera::Perspective } else { recipe.camera };
    let is_curved = recipe.table.is_none() && recipe.vertex.is_some() && recipe.feed != Feed::VS;
    let recipe = Recipe { shape: Shape::Slope, camera, ..recipe };
    if recipe.feed == Feed::Rhw || (is_curved && !matches!(recipe.feed, Feed::Shader(..))) && cut[1] < 0.0 {
        return None;
    }
    let (stage, ()) = reshaped(Subject(recipe, finish), dice, |stage, dice| {
        let (depth, end) = (dice.between(0.45, 0.6), dice.between(cut[0], cut[1]));
        let step = if end < depth { -0.2 } else { 0.3 };
        let places = [([-0.95, 0.91], depth), ([0.93, 0.96], depth + 0.05), ([-0.92, -0.94], depth + step)];
        stage.place_corners(places, dice);
        stage.stretch_edge((end - depth) / step);
        stage.scene.samples = Some(Rect { x: 5, y: 6, width: 4, height: 6 });
    });
    Some(stage.scene)
}

/// The subject in two depth ranges, with nothing else changed, and then in the full one.
fn in_depth_ranges(subject: Subject, dice: &mut Dice) -> Vec<Scene> {
    let scene = subject.stage(dice).scene;
    let is_placed = subject.0.feed == Feed::Rhw;
    let ranges = if is_placed {
        [[0.01, 1.0], [0.0, 0.99]]
    } else {
        [[0.0, dice.between(0.3, 0.7)], [dice.between(0.2, 0.5), 0.9]]
    };
    let route = Route::EMPTY.with(Path::Alone);
    let in_range = |range| Scene { route, ..scene.clone() }.with(|it| it.state.raster.depth_range = range);
    [ranges[0], ranges[1], [0.0, 1.0]].map(in_range).into()
}

/// Each subject in a small viewport at the far corner, and the first in one that nearly fills the target.
fn on_large_target(family: &Family, dice: &mut Dice) -> Vec<Scene> {
    let mut scenes = Vec::new();
    for (number, subject) in (0..).zip(family.subjects) {
        let mut scene = subject.stage(dice).scene;
        scene.route = Route::from_iter((number % 2 == 1).then_some(Path::VertexBuffer));
        scene.shift(3790, 2110 - 50 * number);
        scenes.push(scene);
    }
    let mut scene = family.subjects[0].stage(dice).scene;
    scene.state.viewport = Rect { x: 0, y: 0, width: 3780, height: 2160 };
    scene.samples = Some(Rect { x: 2100, y: 400, width: 2, height: 2 });
    scenes.push(scene);
    scenes
}
