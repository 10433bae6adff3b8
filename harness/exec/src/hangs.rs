//! What the requests that hang a driver have in common. Each hang costs the whole time limit, so their like is left out.

use std::collections::HashSet;
use std::sync::Mutex;

use fogcheck_oracle::scene::{Group, LightType, Path, Shape, VertexType};
use fogcheck_oracle::{FogMode, Scene, Source, TargetFormat};

use crate::DriverError;

/// After this many hangs, whatever their cause, nothing more is drawn.
const MOST_HANGS: usize = 12;

type Trait = (&'static str, fn(&Scene) -> bool);

/// What a driver may have a path of its own for.
const TRAITS: [Trait; 31] = [
    ("table fog", |scene| matches!(Source::of(scene), Source::Table(_))),
    ("vertex fog", |scene| matches!(Source::of(scene), Source::Vertex(_))),
    ("fog", |scene| scene.state.fog.enable),
    ("the LINEAR formula", |scene| Source::of(scene).mode() == Some(FogMode::Linear)),
    ("the EXP formula", |scene| Source::of(scene).mode() == Some(FogMode::Exp)),
    ("the EXP2 formula", |scene| Source::of(scene).mode() == Some(FogMode::Exp2)),
    ("range fog", |scene| scene.state.fog.range),
    ("lighting", Scene::is_lit),
    ("a point light", |scene| scene.has_light(LightType::Point)),
    ("a spot light", |scene| scene.has_light(LightType::Spot)),
    ("a directional light", |scene| scene.has_light(LightType::Directional)),
    ("SPECULARENABLE", |scene| scene.state.blend.specular_enable),
    ("XYZRHW vertices", |scene| scene.geometry.vertex_type == VertexType::XyzRhw),
    ("vertex blending", |scene| scene.state.transforms.second_world.is_some()),
    ("ProcessVertices", |scene| scene.programs.process_vertices),
    ("a vertex shader", |scene| scene.programs.vertex_shader.is_some()),
    ("a pixel shader", |scene| scene.programs.pixel_shader.is_some()),
    ("a shader that computes", |scene| scene.programs.programs().next().is_some()),
    ("a texture", |scene| scene.state.blend.texture.is_some()),
    ("frame-buffer blending", |scene| scene.state.blend.alpha_blend.is_some()),
    ("flat shading", |scene| scene.state.raster.flat_shading),
    ("a depth bias", |scene| scene.state.raster.depth_bias != 0.0),
    ("points or lines", |scene| scene.shape() != Shape::Triangle),
    ("a state block", |scene| scene.route.iter().any(|path| (Path::RecordedBlock..=Path::BlockEach).contains(&path))),
    ("a vertex buffer", |scene| scene.route.iter().any(Path::uses_buffers)),
    ("indices", |scene| !scene.geometry.indices.is_empty() || scene.route.iter().any(Path::uses_indices)),
    ("another kind of target", |scene| scene.route.of_group(Group::Target).is_some()),
    ("another kind of device", |scene| scene.route.of_group(Group::Device).is_some()),
    ("Reset", |scene| scene.route.has(Path::Reset)),
    ("Present", |scene| scene.route.has(Path::AfterPresent)),
    ("a float target", |scene| matches!(scene.state.target, TargetFormat::A16B16G16R16F | TargetFormat::A32B32G32R32F)),
];

/// A bit for each of [`TRAITS`].
type Traits = u32;

fn traits_of(scenes: &[Scene]) -> Traits {
    let mut traits = 0;
    for (bit, (_, has)) in TRAITS.iter().enumerate() {
        traits |= Traits::from(scenes.iter().any(has)) << bit;
    }
    traits
}

/// Keeps a driver, in all of its processes, from the like of what it has hung on.
#[derive(Default)]
pub struct Hangs(Mutex<History>);

impl Hangs {
    /// Makes the `call` that draws `scenes`, unless it is likely to hang. A call for single formulas has no scenes.
    pub fn guard<T>(&self, scenes: &[Scene], call: impl FnOnce() -> Result<T, DriverError>) -> Result<T, DriverError> {
        let (history, traits) = (|| self.0.lock().expect("no holder panics"), traits_of(scenes));
        if let Some(reason) = history().reason_to_leave_out(traits) {
            return Err(DriverError::NotDrawn(reason));
        }
        let answer = call();
        match answer {
            Ok(_) => _ = history().answered.insert(traits),
            Err(DriverError::Timeout(_)) => history().hung.push(traits),
            Err(_) => {}
        }
        answer
    }
}

#[derive(Default)]
struct History {
    hung: Vec<Traits>,
    answered: HashSet<Traits>,
}

impl History {
    fn reason_to_leave_out(&self, traits: Traits) -> Option<String> {
        if let Some(pattern) = self.patterns().into_iter().find(|pattern| traits & pattern == *pattern) {
            return Some(format!("not drawn, as the driver hung on every request with {}", names(pattern)));
        }
        (self.hung.len() >= MOST_HANGS).then(|| format!("not drawn, as the driver had hung {MOST_HANGS} times"))
    }

    /// For each three hangs, all that they share, unless the driver has answered a request with all of it. Fewer have too
    /// much in common by chance. The most general come first.
    fn patterns(&self) -> Vec<Traits> {
        let mut patterns = Vec::new();
        for (third, c) in self.hung.iter().enumerate() {
            for (second, b) in self.hung[..third].iter().enumerate() {
                patterns.extend(self.hung[..second].iter().map(|a| a & b & c));
            }
        }
        patterns.retain(|&pattern| pattern != 0 && self.answered.iter().all(|traits| traits & pattern != pattern));
        patterns.sort_by_key(|pattern| pattern.count_ones());
        patterns
    }
}

fn names(traits: Traits) -> String {
    let mut names: Vec<_> = (0..TRAITS.len()).filter(|bit| traits >> bit & 1 == 1).map(|bit| TRAITS[bit].0).collect();
    if names[0].ends_with(" fog") {
        names.retain(|&name| name != "fog");
    }
    names.join(" and ")
}
