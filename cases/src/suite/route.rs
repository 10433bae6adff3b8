//! `route.*`: settled scenes along each path through Direct3D, and beside each bystander.

use fogcheck_oracle::scene::{FogState, Group, Light, LightType, Lighting, Material, Path};
use fogcheck_oracle::{Feature, FogMode, Member, Rule, Scene, TargetFormat};

use super::builder::Suite;
use crate::dice::Dice;
use crate::stage::{Camera, Recipe, Shape};
use crate::subjects::{FACTORS, FAMILIES, LIGHTS, RARE_SOURCES, Subject, lit};

/// How many cases send scenes along several paths at once.
const MIXTURES: usize = 18;

pub fn add(suite: &mut Suite) {
    let settled = || Path::ALL.iter().copied().filter(|path| path.rule.grade.is_settled());
    for (path, family) in settled().flat_map(|path| FAMILIES.map(|family| (path, family))) {
        // Direct3D instances no fixed function, and generates coordinates for nothing else.
        let is_impossible = match path {
            Path::Instanced => ["w", "light"].contains(&family.name),
            Path::LongNormals => family.name == "program",
            _ if path.generates_coordinates() => ["given-w", "program"].contains(&family.name),
            _ => false,
        };
        if is_impossible {
            continue;
        }
        let description = format!("{} With {}.", path.description, family.words);
        suite.add_scenes(&format!("route.{}.{}", path.name, family.name), path.rule, &description, move |dice| {
            let mut scenes: Vec<_> = family.subjects.iter().filter_map(|&subject| along(path, subject, dice)).collect();
            // The path must leave nothing behind either.
            scenes.push(family.subjects[0].stage(dice).scene);
            scenes
        });
    }
    // One case for each capability, since a device that lacks one skips the whole case.
    for needs in [None].into_iter().chain(Feature::ALL.map(Some)).filter(|&it| settled().any(|path| path.needs == it)) {
        let name = format!("route.every.od1.{}", needs.map_or("plain", Feature::name).replace('_', "-"));
        let description = "A shader that writes oD1 alone, or no factor at all, along each path.";
        suite.add_scenes(&name, Rule::OD1, description, move |dice| {
            let paths = settled().filter(|path| path.needs == needs);
            let pairs: Vec<_> = paths.flat_map(|path| RARE_SOURCES.map(|subject| (path, subject))).collect();
            pairs.into_iter().filter_map(|(path, subject)| along(path, subject, dice)).collect()
        });
    }
    for (number, family) in (1..=MIXTURES).zip(FAMILIES.into_iter().cycle()) {
        let description = format!("Several paths at once, with {}.", family.words);
        suite.add_scenes(&format!("route.mixed-{number}.{}", family.name), Rule::Route, &description, move |dice| {
            let subjects = family.subjects.iter().cycle().take(16);
            let mut scenes =
                Vec::from_iter(subjects.map(|subject| with_random_paths(subject.stage(dice).scene, 6, dice)));
            // What a faulty Reset leaves behind would hide the faults of all later scenes.
            scenes.iter_mut().for_each(|it| it.route = it.route.iter().filter(|&path| path != Path::Reset).collect());
            scenes
        });
    }
    lights_in_blocks(suite);
    defaults(suite);
    let description = "Range fog and the lighting states are switched on with 0x80.";
    suite.add_scenes("open.other-truths", Rule::OtherTruths, description, |dice| {
        let subjects = [LIGHTS.subjects[1], LIGHTS.subjects[4], FACTORS.subjects[3]];
        subjects.into_iter().filter_map(|subject| along(Path::OtherTruths, subject, dice)).collect()
    });
}

/// The subject on the first target, and in the first shape, with which it can take the path.
fn along(path: Path, Subject(recipe, finish): Subject, dice: &mut Dice) -> Option<Scene> {
    let level = if recipe.shape == Shape::Slope { Shape::Level } else { recipe.shape };
    for shape in [recipe.shape, level] {
        let mut scene = Subject(Recipe { shape, ..recipe }, finish).stage(dice).scene;
        scene.route = scene.route.with(path);
        scene.programs.software_processing = path == Path::SoftwareDevice;
        // Both windings, for the paths that tell them apart.
        if scene.geometry.vertices.len() == 3 && dice.one_in(2) {
            scene.geometry.vertices.swap(1, 2);
        }
        if path.group == Group::Texture {
            scene.state.blend.texture = None;
        }
        for target in [TargetFormat::A8R8G8B8, TargetFormat::X8R8G8B8, TargetFormat::A32B32G32R32F] {
            scene.state.target = target;
            if scene.check().is_ok() {
                return Some(scene);
            }
        }
    }
    None
}

/// The scene with those of `tries` random paths that it can take together. They need no more than shader model 3.
pub fn with_random_paths(mut scene: Scene, tries: usize, dice: &mut Dice) -> Scene {
    for _ in 0..tries {
        let (path, earlier) = (dice.pick(Path::ALL), scene.route);
        scene.route = earlier.with(path);
        let is_common = path.needs.is_none_or(|feature| feature < Feature::Routes);
        if !is_common || !path.rule.grade.is_settled() || scene.check().is_err() {
            scene.route = earlier;
        }
    }
    scene
}

/// A block has to remember each light's index, which a plain call need not.
fn lights_in_blocks(suite: &mut Suite) {
    let of_group = |group| Path::ALL.iter().copied().filter(move |path| path.group == group && *path != Path::Reset);
    for indexing in of_group(Group::Lights) {
        let description = format!("{} They are set in each way.", indexing.description);
        suite.add_scenes(&format!("route.{}.blocks", indexing.name), Rule::LightIndex, &description, move |dice| {
            let scene = |setting| {
                along(indexing, LIGHTS.subjects[3], dice).map(|it| it.with(|it| it.route = it.route.with(setting)))
            };
            of_group(Group::Setting).filter_map(scene).collect()
        });
    }
}

/// What a device has when nothing was set, which only shows where a scene leaves a state at its default.
fn defaults(suite: &mut Suite) {
    let description = "After Reset, fog has its default colour, modes, start, end and density, and is off.";
    suite.add_scenes("route.reset.defaults.fog", Rule::Reset, description, |dice| {
        let modes =
            [(None, None), (None, Some(FogMode::Linear)), (None, Some(FogMode::Exp)), (Some(FogMode::Linear), None)];
        let states = modes.map(|(table_mode, vertex_mode)| FogState {
            enable: true,
            table_mode,
            vertex_mode,
            ..FogState::default()
        });
        let scene = |fog| {
            let scene = Recipe::PLAIN.seen(Camera::Identity).stage(dice).scene;
            scene.with(|it| (it.state.fog, it.route) = (fog, it.route.with(Path::Reset)))
        };
        states.into_iter().chain([FogState::default()]).map(scene).collect()
    });
    let description = "After Reset, lighting and the local viewer are on, and the earlier lights are gone.";
    suite.add_scenes("route.reset.defaults.light", Rule::Reset, description, |dice| {
        let scene = |specular_enable| {
            let mut stage = Recipe::PLAIN.seen(Camera::Identity).stage(dice);
            lit(&mut stage, &[LightType::Point], dice);
            stage.add_highlight(dice);
            stage.add_ambient(dice);
            let Lighting { lights, material, .. } = stage.lighting().clone();
            *stage.lighting() = Lighting { lights, material, ..Lighting::default() };
            stage
                .scene
                .with(|it| (it.state.blend.specular_enable, it.route) = (specular_enable, it.route.with(Path::Reset)))
        };
        [false, true].map(scene).into()
    });
    let description = "LightEnable on an index that was never set gives a white directional light along +z.";
    suite.add_scenes("light.default", Rule::LightIndex, description, |dice| {
        let scene = |has_highlight| {
            let mut stage = Recipe::PLAIN.seen(Camera::Identity).stage(dice);
            lit(&mut stage, &[], dice);
            stage.each_vertex(|vertex| vertex.normal = Some([0.6, 0.0, -0.8]));
            // The default light has no ambient or specular colour for these to show.
            let material = stage.lighting().material;
            stage.lighting().material = Material { ambient: [0.5; 4], specular: [0.5; 4], power: 2.0, ..material };
            stage.lighting().lights.push(Light::default());
            stage.scene.with(|it| {
                (it.state.blend.specular_enable, it.route) = (has_highlight, it.route.with(Path::EnabledFirst))
            })
        };
        [false, true, false].map(scene).into()
    });
}
