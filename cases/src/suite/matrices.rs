//! `matrix.*`: world matrices that mirror, shear or collapse, several of them blended, and tweening.

use fogcheck_oracle::scene::{IDENTITY, LightType, Matrix, Path, Route};
use fogcheck_oracle::{FogMode, Rule, Scene};

use super::builder::Suite;
use crate::dice::Dice;
use crate::geometry::{Point, Pose, along, product, scaled, solved, tilted};
use crate::stage::{Camera, Feed, Recipe, Stage};
use crate::subjects::lit;

/// What sees the transformed vertex, and its lights.
const WATCHERS: [(Recipe, &[LightType]); 6] = [
    (Recipe::vertex(FogMode::Linear), &[]),
    (Recipe { range: true, ..Recipe::vertex(FogMode::Exp) }, &[]),
    (Recipe::table(FogMode::Exp2).seen(Camera::Ortho), &[]),
    (Recipe::PLAIN, &[LightType::Directional]),
    (Recipe::PLAIN, &[LightType::Point]),
    (Recipe::vertex(FogMode::Linear), &[LightType::Spot]),
];

pub fn add(suite: &mut Suite) {
    let mut add = |name: &str, rule, description: &str, alter: fn(&mut Stage, &mut Dice)| {
        suite.add_scenes(&format!("matrix.{name}"), rule, description, move |dice| {
            WATCHERS.into_iter().cycle().take(18).map(|watcher| watched(watcher, alter, dice)).collect()
        });
    };
    add("mirror.world", Rule::LightSpace, "The world matrix mirrors and stretches.", |stage, dice| {
        let stretch = [dice.between(-2.0, -0.5), 1.0, dice.between(1.0, 2.5)];
        deform(stage, Pose { stretch, ..Pose::STILL }.matrix());
    });
    add("mirror.view", Rule::LightSpace, "The view matrix mirrors, as for a reflection.", |stage, _| {
        mirror_view(stage)
    });
    add("scale", Rule::LightSpace, "The world matrix scales evenly, and the normals with it.", |stage, dice| {
        deform(stage, Pose { stretch: [dice.pick(&[0.5, 2.0, 3.0]); 3], ..Pose::STILL }.matrix());
        stage.each_vertex(|vertex| vertex.normal = vertex.normal.map(|normal| scaled(normal, 0.7)));
    });
    add("shear", Rule::LightSpace, "The world matrix shears.", |stage, dice| {
        let mut shear = IDENTITY;
        (shear[0][2], shear[1][0], shear[2][1]) =
            (dice.between(0.3, 0.9), dice.between(-0.8, -0.2), dice.between(0.1, 0.5));
        deform(stage, shear);
    });
    add("blend.1-weight", Rule::VertexBlend, "Two world matrices that turn apart.", |stage, dice| {
        blend(stage, 1, false, dice)
    });
    add("blend.2-weights", Rule::VertexBlend, "Three world matrices that turn apart.", |stage, dice| {
        blend(stage, 2, false, dice)
    });
    add("blend.3-weights", Rule::VertexBlend, "Four world matrices that turn apart.", |stage, dice| {
        blend(stage, 3, false, dice)
    });
    add(
        "blend.indexed",
        Rule::VertexBlend,
        "Indices choose among four matrices, with 0 to 3 weights.",
        |stage, dice| {
            blend(stage, dice.pick(&[0, 1, 2, 3]), true, dice);
        },
    );
    add("tween", Rule::Tweening, "The vertices lie between two positions and two normals.", tween);

    let description = "The world matrix flattens z, and the light's ambient term and the emissive colour stay.";
    suite.add_scenes("matrix.singular", Rule::Singular, description, |dice| {
        [LightType::Directional, LightType::Point].map(|kind| glowing(kind, flatten, dice)).into()
    });
    let description = "The normal is zero, and the light's ambient term and the emissive colour stay.";
    suite.add_scenes("matrix.zero-normal", Rule::LitColor, description, |dice| {
        let zero = |stage: &mut Stage| stage.each_vertex(|vertex| vertex.normal = Some([0.0; 3]));
        let scenes = [LightType::Directional, LightType::Point].map(|kind| glowing(kind, zero, dice));
        let normalized = scenes.clone().map(|scene| scene.with(|it| it.state.lighting.normalize_normals = true));
        [scenes, normalized].concat()
    });
    for (name, is_tweened) in [("second-world", false), ("tween-factor", true)] {
        let description = format!("Only the {name} changes between draws in one viewport.");
        suite.add_scenes(&format!("alone.{name}"), Rule::CurrentState, &description, move |dice| {
            WATCHERS.into_iter().flat_map(|(recipe, kinds)| moved_along_z(recipe, kinds, is_tweened, dice)).collect()
        });
    }
}

pub fn watched((recipe, kinds): (Recipe, &[LightType]), alter: fn(&mut Stage, &mut Dice), dice: &mut Dice) -> Scene {
    let mut stage = Recipe { size: [0.5, 50.0], ..recipe }.stage(dice);
    if !kinds.is_empty() {
        lit(&mut stage, kinds, dice);
        if dice.one_in(2) {
            stage.add_highlight(dice);
        }
    }
    alter(&mut stage, dice);
    stage.scene
}

/// Puts `first` before the world matrix, and gives each vertex the position and the normal that make up for it.
fn deform(stage: &mut Stage, first: Matrix) {
    stage.transforms().world = product(&first, &stage.transforms().world);
    stage.each_vertex(|vertex| {
        vertex.position = solved(&first, vertex.position);
        // Normals take the inverse transpose, so the transpose makes up for it.
        let transposed = |normal: Point| [0, 1, 2].map(|row| (0..3).map(|i| first[row][i] * normal[i]).sum());
        vertex.normal = vertex.normal.map(transposed);
    });
}

/// Mirrors the world with its lights, and has the view matrix mirror it back.
fn mirror_view(stage: &mut Stage) {
    let mirror = Pose { stretch: [1.0, -1.0, 1.0], ..Pose::STILL }.matrix();
    let transforms = stage.transforms();
    (transforms.world, transforms.view) = (product(&transforms.world, &mirror), product(&mirror, &transforms.view));
    for light in &mut stage.lighting().lights {
        (light.position[1], light.direction[1]) = (-light.position[1], -light.direction[1]);
    }
}

/// Gives the stage world matrices that each turn and shift in their own way, and vertices that blend to where they were.
pub fn blend(stage: &mut Stage, weights: usize, is_indexed: bool, dice: &mut Dice) {
    let (world, size) = (stage.transforms().world, stage.size);
    let count = if is_indexed { 4 } else { weights + 1 };
    let turns: Vec<_> = (0..count).map(|_| Pose::turned(dice, size / 8.0).matrix()).collect();
    let mut worlds = turns.iter().map(|turn| product(turn, &world));
    let transforms = stage.transforms();
    (transforms.world, transforms.second_world) = (worlds.next().unwrap_or(world), worlds.next());
    transforms.more_worlds = worlds.collect();
    stage.each_vertex(|vertex| {
        let shares = [(); 3].map(|()| dice.between(0.4, 1.2) / (weights + 1) as f32);
        [vertex.weight, vertex.second_weight, vertex.third_weight] =
            [0, 1, 2].map(|i| (i < weights).then_some(shares[i]));
        vertex.indices = is_indexed.then(|| dice.pick(&[[3, 1, 0, 2], [2, 3, 1, 0], [1, 0, 3, 3]]));
        let last = 1.0 - vertex.weights().sum::<f32>();
        let mut mean = [[0.0; 4]; 4];
        for (slot, share) in vertex.weights().chain([last]).enumerate() {
            let turn = turns[vertex.indices.map_or(slot, |indices| indices[slot].into())];
            mean.as_flattened_mut().iter_mut().zip(turn.as_flattened()).for_each(|(sum, entry)| *sum += share * entry);
        }
        vertex.position = solved(&mean, vertex.position);
    });
}

pub fn tween(stage: &mut Stage, dice: &mut Dice) {
    let (factor, size) = (dice.between(0.15, 0.85), stage.size);
    stage.transforms().tween_factor = Some(factor);
    stage.each_vertex(|vertex| {
        let step = scaled(tilted([0.0, 0.0, 1.0], dice.between(-0.9, 0.9), dice), size / 3.0);
        vertex.second_position = Some(along(vertex.position, step, 1.0 - factor));
        vertex.position = along(vertex.position, step, -factor);
        vertex.second_normal = vertex.normal.map(|normal| tilted(normal, 0.7, dice));
    });
}

/// A lit scene whose light has no diffuse colour, so that the pixel is settled whatever becomes of the normal.
fn glowing(kind: LightType, alter: fn(&mut Stage), dice: &mut Dice) -> Scene {
    let mut stage = Recipe::PLAIN.seen(Camera::Identity).stage(dice);
    lit(&mut stage, &[kind], dice);
    stage.add_ambient(dice);
    (stage.light().diffuse, stage.lighting().material.emissive) = ([0.0; 4], dice.channels(0.1, 0.4));
    alter(&mut stage);
    stage.scene
}

fn flatten(stage: &mut Stage) {
    (stage.transforms().world[2][2], stage.transforms().world[3][2]) = (0.0, 0.5);
}

/// A blended or a tweened triangle, which then moves along z by its second matrix or its factor, and back.
fn moved_along_z(recipe: Recipe, kinds: &[LightType], is_tweened: bool, dice: &mut Dice) -> [Scene; 3] {
    let feed = if is_tweened { Feed::Fixed } else { Feed::Blended };
    let mut scene = watched((recipe.seen(Camera::Identity).fed(feed), kinds), |_, _| (), dice);
    scene.route = Route::EMPTY.with(Path::Alone);
    let mut moved = scene.clone();
    if is_tweened {
        for vertex in &mut scene.geometry.vertices {
            let [x, y, z] = vertex.position;
            (vertex.second_position, vertex.second_normal) = (Some([x, y, z / 4.0]), vertex.normal);
        }
        moved = scene.clone().with(|it| it.state.transforms.tween_factor = Some(0.8));
        scene.state.transforms.tween_factor = Some(0.1);
    } else {
        moved.state.transforms.second_world.iter_mut().for_each(|world| world[3][2] -= 0.12);
    }
    [scene.clone(), moved, scene]
}
