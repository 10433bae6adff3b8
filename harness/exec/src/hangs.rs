//! What the requests that hang a driver have in common. Each hang costs the whole time limit, so their like is left out.

use std::collections::HashSet;

use fogcheck_oracle::scene::{LightType, StateRoute, VertexType};
use fogcheck_oracle::{FogMode, Scene, Source, TargetFormat};

/// Fewer hangs than this have too much in common by chance.
const HANGS_FOR_A_PATTERN: usize = 3;
/// After this many hangs, whatever their cause, nothing more is drawn.
const MOST_HANGS: usize = 12;

type Trait = (&'static str, fn(&Scene) -> bool);

/// What a driver may have a path of its own for.
const TRAITS: [Trait; 24] = [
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
    ("a texture", |scene| scene.state.blend.texture.is_some()),
    ("frame-buffer blending", |scene| scene.state.blend.alpha_blend.is_some()),
    ("flat shading", |scene| scene.state.raster.flat_shading),
    ("a depth bias", |scene| scene.state.raster.depth_bias != 0.0),
    ("points or lines", |scene| scene.geometry.vertices.len() < 3),
    ("a state block", |scene| scene.route.set_by != StateRoute::Calls),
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

/// The requests that a driver has answered and hung on so far. One for single formulas has no scenes.
#[derive(Default)]
pub struct Hangs {
    hung: Vec<Traits>,
    answered: HashSet<Traits>,
}

impl Hangs {
    pub fn note_answer(&mut self, scenes: &[Scene]) {
        self.answered.insert(traits_of(scenes));
    }

    pub fn note_hang(&mut self, scenes: &[Scene]) {
        self.hung.push(traits_of(scenes));
    }

    /// Why the driver should not be given these scenes.
    pub fn reason_to_leave_out(&self, scenes: &[Scene]) -> Option<String> {
        if self.hung.len() < HANGS_FOR_A_PATTERN {
            return None;
        }
        let traits = traits_of(scenes);
        if let Some(pattern) = self.patterns().into_iter().find(|pattern| traits & pattern == *pattern) {
            return Some(format!("not drawn, as the driver hung on every request with {}", names(pattern)));
        }
        (self.hung.len() >= MOST_HANGS).then(|| format!("not drawn, as the driver had hung {MOST_HANGS} times"))
    }

    /// For each three hangs, all that they share, unless the driver has answered a request with all of it. The most
    /// general come first.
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
