//! A scene's way to its pixels, written once over a [`Number`].

mod color;
mod coverage;
mod curve;
mod factor;
mod lighting;
mod normal;
mod raster;
mod trail;
mod transform;

use color::Colors;
pub(crate) use curve::{note_formula, table_factor, vertex_factor};
use factor::Factor;
use raster::Raster;
pub(crate) use raster::Weights;
pub(crate) use trail::Trail;
use transform::Placed;

use crate::forks::Forks;
use crate::number::Number;
use crate::profile::{Bounds, FRAME_BLEND_STEPS};
use crate::scene::{AlphaBlend, Argb, BACKGROUND, PixelShader, StateRoute, VertexType};
use crate::{Encoding, Quirk, Quirks, Rule, Scene};

/// A scene after its vertex stage.
pub(crate) struct Pipeline<'a, N> {
    scene: &'a Scene,
    pub bounds: &'static Bounds,
    raster: Raster,
    depths: [N; 3],
    colors: Colors<N>,
    factor: Option<Factor<N>>,
    texture: Option<[N; 4]>,
    fog_color: [N; 4],
    quirks: Quirks,
}

/// The values on the way to one pixel.
pub(crate) struct Shaded<N> {
    pub distance: Option<N>,
    pub factor: Option<N>,
    pub unfogged: [N; 4],
    pub color: [N; 4],
}

/// The three corners of a primitive. A point or a line repeats its last vertex.
fn corners<T: Copy>(per_vertex: &[T]) -> [T; 3] {
    [0, 1, 2].map(|corner| per_vertex[corner.min(per_vertex.len() - 1)])
}

/// A `D3DCOLOR`, divided by 255 or multiplied by its reciprocal.
fn unpack<N: Number>(color: Argb, like: N) -> [N; 4] {
    color.rgba().map(|byte| {
        let byte = f32::from(byte);
        like.like(byte / 255.0).or(like.like(byte) * like.like(1.0 / 255.0)).saturate()
    })
}

impl<'a, N: Number> Pipeline<'a, N> {
    pub fn new(scene: &'a Scene, trail: &mut Trail, forks: &mut Forks) -> Self {
        trail.start(scene);
        let placed: Vec<Placed<N>> = transform::place(scene, trail);
        let colors = Colors::new(scene, &placed, trail, forks);
        let factor = Factor::new(scene, &placed, &colors, trail);
        note_pixel_stage(scene, factor.is_some(), trail);
        if placed.iter().all(|vertex| vertex.rhw.middle() == 0.0) && varies(scene, &colors, factor.as_ref()) {
            trail.give_up("w", "is 0 at every vertex, so their colours or factors can't be interpolated");
        }
        if let Err(cause) = scene.check_finite(trail.rules) {
            trail.meet(Rule::NonFinite);
            trail.undefined = Some(cause);
        }
        let zero = N::new(0.0, trail.bounds.pixel);
        Self {
            scene,
            bounds: trail.bounds,
            raster: Raster::new(&placed, trail.bounds),
            depths: corners(&placed).map(|vertex| vertex.depth),
            colors,
            factor,
            texture: scene.texture.map(|texel| unpack(texel, zero)),
            fog_color: unpack(scene.fog.color, zero),
            // The pixel stage may rely only on what the trail knows about.
            quirks: trail.quirks_in_effect(),
        }
    }

    pub fn shade(&self, at: [u32; 2]) -> Shaded<N> {
        let corrected = self.raster.corrected_weights(at);
        let on_screen = || self.raster.screen_weights(at);
        let (distance, factor) = match &self.factor {
            Some(factor) => {
                let (distance, factor) = factor.at(&corrected, on_screen, self.bounds, self.quirks);
                (distance, Some(factor))
            }
            None => (None, None),
        };
        let weights = if self.quirks.has(Quirk::AffineColor) { on_screen() } else { corrected };
        let input = |corners| N::interpolate(corners, &weights).on(self.bounds.pixel).give_or_take(self.bounds.color);

        let mut unfogged = self.colors.diffuse.map(input);
        if let Some(texel) = self.texture {
            unfogged = std::array::from_fn(|channel| unfogged[channel] * texel[channel]);
        }
        if self.scene.show_specular_alpha {
            unfogged = [self.v1_alpha(input(self.colors.specular[3]), factor); 4];
        }
        let mut color = unfogged;
        for channel in 0..3 {
            let specular = self.scene.specular_enable.then(|| input(self.colors.specular[channel]));
            // A compiler may do the blend for each vertex where the factor is constant, and interpolate its result.
            let fog_color =
                self.fog_color[channel].give_or_take(self.fog_color[channel].middle() * corrected.rounding());
            let fog = |value| if let Some(f) = factor { f.blend(value, fog_color) } else { value };
            let add = |value: N| specular.map_or(value, |specular| self.add_specular(value, specular));
            let encode = |value| if self.scene.srgb_write { to_srgb(value) } else { value };
            unfogged[channel] = add(color[channel]);
            color[channel] = if self.quirks.has(Quirk::FogBeforeSpecular) {
                encode(add(fog(color[channel])))
            } else if self.quirks.has(Quirk::FogAfterSrgb) {
                fog(encode(unfogged[channel]))
            } else {
                encode(fog(unfogged[channel]))
            };
        }
        if self.scene.pixel_shader < Some(PixelShader::Ps20) {
            color = color.map(|value| value.give_or_take(self.bounds.combiner));
        }
        Shaded { distance, factor, unfogged, color: self.blend_with_target(color) }
    }

    /// Whether rounding or clipping can keep a correct rasteriser from drawing the pixel.
    pub fn may_miss(&self, at: [u32; 2]) -> bool {
        let is_outside = |depth: N| depth.ends()[0] < 0.0 || depth.ends()[1] > 1.0;
        let may_be_clipped = !self.scene.escapes_clipping()
            && self.depths.into_iter().any(is_outside)
            && is_outside(N::interpolate(self.depths, &self.raster.screen_weights(at)));
        may_be_clipped || self.raster.may_miss(self.scene.vertex_type == VertexType::XyzRhw)
    }

    fn add_specular(&self, color: N, specular: N) -> N {
        if self.quirks.has(Quirk::UnclampedSum) { color + specular } else { (color + specular).saturate() }
    }

    fn v1_alpha(&self, specular_alpha: N, factor: Option<N>) -> N {
        match factor {
            Some(factor) if self.quirks.has(Quirk::FactorInV1) => factor,
            _ if self.quirks.has(Quirk::ZeroInV1) => specular_alpha.like(0.0),
            _ => specular_alpha,
        }
    }

    fn blend_with_target(&self, color: [N; 4]) -> [N; 4] {
        let Some(mode) = self.scene.alpha_blend else { return color };
        let (background, alpha) = (unpack(BACKGROUND, color[3]), color[3]);
        // An integer target clamps a colour before it blends it.
        let (color, step) = match self.scene.target.channels()[0] {
            Encoding::Unorm(max) => (color.map(N::saturate), 1.0 / f64::from(max)),
            Encoding::Half => (color, half::f16::EPSILON.into()),
            Encoding::Single => (color, f32::EPSILON.into()),
        };
        std::array::from_fn(|channel| {
            let blended = match mode {
                AlphaBlend::Over => alpha.blend(color[channel], background[channel]),
                AlphaBlend::Add => color[channel] + background[channel],
                AlphaBlend::Multiply => color[channel] * background[channel],
            };
            blended.give_or_take(FRAME_BLEND_STEPS * step)
        })
    }
}

/// Whether something that is interpolated with perspective, and reaches the pixel, differs between the vertices.
fn varies<N: Number>(scene: &Scene, colors: &Colors<N>, factor: Option<&Factor<N>>) -> bool {
    let differ = |values: &[N; 3]| values.iter().any(|value| value.ends() != values[0].ends());
    colors.diffuse.iter().any(differ)
        || (scene.specular_enable && colors.specular[..3].iter().any(differ))
        || matches!(factor, Some(Factor::PerVertex { factors, .. }) if differ(factors))
}

/// Notes the rules, and asks about the quirks, that [`Pipeline::shade`] will meet.
fn note_pixel_stage(scene: &Scene, is_fogged: bool, trail: &mut Trail) {
    trail.when(scene.set_by != StateRoute::Calls, Rule::CurrentState);
    let mut ask = |applies: bool, quirk| applies && trail.has(quirk);
    ask(true, Quirk::AffineColor);
    ask(scene.specular_enable, Quirk::UnclampedSum);
    ask(scene.specular_enable && is_fogged, Quirk::FogBeforeSpecular);
    ask(scene.srgb_write, Quirk::FogAfterSrgb);
    ask(scene.show_specular_alpha, Quirk::FactorInV1);
    ask(scene.show_specular_alpha, Quirk::ZeroInV1);
    if trail.when(is_fogged, Rule::Blend) {
        trail.meet(Rule::Alpha);
        trail.when(scene.pixel_shader.is_some(), Rule::AfterShader);
        trail.when(scene.texture.is_some(), Rule::AfterTexture);
        trail.when(scene.alpha_blend.is_some(), Rule::BeforeFrameBlend);
        trail.when(scene.second_target, Rule::FirstTarget);
        trail.when(scene.vertices.len() < 3, Rule::Lines);
    }
}

fn to_srgb<N: Number>(linear: N) -> N {
    let linear = linear.saturate();
    if linear.middle() <= 0.003_130_8 {
        linear * linear.like(12.92)
    } else {
        linear.pow(1.0 / 2.4) * linear.like(1.055) - linear.like(0.055)
    }
}
