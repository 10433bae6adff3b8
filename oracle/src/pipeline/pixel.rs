//! The pixel stage: from a primitive's interpolated values to the colour that is stored.

use super::assembly::Primitive;
use super::curve::table_factor;
use super::factor::{Measure, TableFog};
use super::program;
use super::trail::Trail;
use crate::bounds::{Bounds, FRAME_BLEND_STEPS};
use crate::number::Number;
use crate::scene::{AlphaBlend, BACKGROUND, BlendState, Draw, PixelShader, Programs, Shape};
use crate::shader::Semantic;
use crate::weights::Weights;
use crate::{Encoding, Quirk, Quirks, Rule};

/// A draw whose primitives are ready for their pixels.
pub struct PixelStage<'a, N> {
    draw: Draw<'a>,
    pub bounds: &'static Bounds,
    primitives: Vec<Primitive<N>>,
    table: Option<TableFog<N>>,
    texture: Option<[N; 4]>,
    fog_color: [N; 4],
    quirks: Quirks,
}

/// The values on the way to one pixel.
pub struct Shaded<N> {
    pub distance: Option<N>,
    pub factor: Option<N>,
    pub unfogged: [N; 4],
    pub color: [N; 4],
}

impl<'a, N: Number> PixelStage<'a, N> {
    /// Notes the rules, and asks about the quirks, that [`Self::shade`] will meet. It may rely on no others.
    pub fn new(draw: Draw<'a>, primitives: Vec<Primitive<N>>, table: Option<TableFog<N>>, trail: &mut Trail) -> Self {
        let BlendState { texture, specular_enable, alpha_blend, srgb_write } = draw.state.blend;
        #[rustfmt::skip]
        let Programs { vertex_shader: _, vertex_program: _, process_vertices: _, software_processing: _, pixel_shader,
            pixel_program: _, show_specular_alpha, o_depth: _ } = *draw.programs;
        let is_fogged = primitives[0].fog.is_some();
        let mut ask = |applies: bool, quirk| applies && trail.has(quirk);
        ask(true, Quirk::AffineColor);
        ask(specular_enable, Quirk::UnclampedSum);
        ask(specular_enable && is_fogged, Quirk::FogBeforeSpecular);
        ask(srgb_write, Quirk::FogAfterSrgb);
        ask(show_specular_alpha, Quirk::FactorInV1);
        ask(show_specular_alpha, Quirk::ZeroInV1);
        if trail.when(is_fogged, Rule::Blend) {
            trail.meet(Rule::Alpha);
            trail.when(pixel_shader.is_some(), Rule::AfterShader);
            trail.when(texture.is_some(), Rule::AfterTexture);
            trail.when(alpha_blend.is_some(), Rule::BeforeFrameBlend);
            trail.when(draw.state.second_target, Rule::FirstTarget);
            trail.when(draw.shape() != Shape::Triangle, Rule::Lines);
        }
        let zero = N::new(0.0, trail.bounds.pixel);
        let (texture, fog_color) = (texture.map(|texel| zero.unpack(texel)), zero.unpack(draw.state.fog.color));
        Self { draw, bounds: trail.bounds, primitives, table, texture, fog_color, quirks: trail.quirks_in_effect() }
    }

    /// The pixel, if it shows the primitive with this index.
    pub fn shade(&self, index: usize, at: [u32; 2]) -> Shaded<N> {
        let (primitive, blend) = (&self.primitives[index], self.draw.state.blend);
        let corrected = primitive.raster.corrected_weights(at);
        let (distance, factor) = self.fog(primitive, at, &corrected);
        let is_affine = self.quirks.has(Quirk::AffineColor);
        let input = |corners| {
            let value = if is_affine { primitive.affine(corners, at) } else { N::interpolate(corners, &corrected) };
            value.on(self.bounds.pixel).give_or_take(self.bounds.color)
        };

        let mut unfogged = primitive.diffuse.map(input);
        if let Some(program) = &self.draw.programs.pixel_program {
            let colors = [unfogged, primitive.specular.map(input)];
            let input = |semantic| self.program_input(primitive, colors, &corrected, semantic);
            unfogged = program::run_on_pixel(program, input, self.texture, self.bounds.pixel);
        } else if let Some(texel) = self.texture {
            unfogged = std::array::from_fn(|channel| unfogged[channel] * texel[channel]);
        }
        if self.draw.programs.show_specular_alpha {
            unfogged = [self.v1_alpha(input(primitive.specular[3]), factor); 4];
        }
        let mut color = unfogged;
        for channel in 0..3 {
            let specular = blend.specular_enable.then(|| input(primitive.specular[channel]));
            // A compiler may do the blend for each vertex where the factor is constant, and interpolate its result.
            let fog_color =
                self.fog_color[channel].give_or_take(self.fog_color[channel].middle() * corrected.rounding());
            let fog = |value| if let Some(f) = factor { f.blend(value, fog_color) } else { value };
            let add = |value: N| specular.map_or(value, |specular| self.add_specular(value, specular));
            let encode = |value| if blend.srgb_write { to_srgb(value) } else { value };
            unfogged[channel] = add(color[channel]);
            color[channel] = if self.quirks.has(Quirk::FogBeforeSpecular) {
                encode(add(fog(color[channel])))
            } else if self.quirks.has(Quirk::FogAfterSrgb) {
                fog(encode(unfogged[channel]))
            } else {
                encode(fog(unfogged[channel]))
            };
        }
        if self.draw.programs.pixel_shader < Some(PixelShader::Ps20) {
            color = color.map(|value| value.give_or_take(self.bounds.combiner));
        }
        Shaded { distance, factor, unfogged, color: self.blend_with_target(color) }
    }

    /// What no vertex shader has written may be anything.
    fn program_input(&self, primitive: &Primitive<N>, colors: [[N; 4]; 2], at: &Weights, input: Semantic) -> [N; 4] {
        let unknown = N::new(f32::NAN, self.bounds.pixel);
        if input == Semantic::DIFFUSE || input == Semantic::SPECULAR {
            let known = program::known_colors(self.draw, input);
            return std::array::from_fn(|i| if known[i] { colors[usize::from(input.index)][i] } else { unknown });
        }
        match primitive.varyings.iter().find(|(semantic, _)| *semantic == input) {
            Some((_, components)) => components.map(|corners| N::interpolate(corners, at).on(self.bounds.pixel)),
            None => [unknown; 4],
        }
    }

    /// The distance, if there is one, and the factor, if there is fog.
    fn fog(&self, primitive: &Primitive<N>, at: [u32; 2], corrected: &Weights) -> (Option<N>, Option<N>) {
        let Self { bounds, quirks, .. } = self;
        let Some(values) = primitive.fog else { return (None, None) };
        let Some(TableFog { fog, measure }) = &self.table else {
            let is_affine = quirks.has(Quirk::AffineFactor);
            let here =
                |values| if is_affine { primitive.affine(values, at) } else { N::interpolate(values, corrected) };
            let factor = here(values).on(bounds.pixel).give_or_take(bounds.factor);
            let factor = if quirks.has(Quirk::UnclampedFactor) { factor } else { factor.saturate() };
            return (primitive.distances.map(here), Some(factor));
        };
        let signed = match *measure {
            Measure::Space => N::interpolate(values, corrected),
            Measure::Affine => primitive.affine(values, at).give_or_take(bounds.depth),
            Measure::Screen { bias } => {
                (N::interpolate(values, &primitive.raster.screen_weights(at)) + bias).give_or_take(bounds.depth)
            }
        };
        let signed = if quirks.has(Quirk::CappedBias) { signed.limit(f32::MIN, 1.0) } else { signed };
        let distance = match signed {
            _ if quirks.has(Quirk::RaisedDepth) => signed.limit(0.0, f32::INFINITY),
            _ if quirks.has(Quirk::AbsoluteDepth) => signed.abs(),
            _ => signed,
        };
        let distance = distance.on(bounds.pixel);
        (Some(distance), Some(table_factor(fog, distance, bounds, *quirks)))
    }

    /// Whether rounding or clipping can keep a correct rasteriser from drawing the pixel.
    pub fn may_miss(&self, index: usize, at: [u32; 2]) -> bool {
        let Primitive { raster, depths, .. } = &self.primitives[index];
        let is_outside = |depth: N| depth.ends()[0] < 0.0 || depth.ends()[1] > 1.0;
        let may_be_clipped = !self.draw.escapes_clipping()
            && depths.iter().copied().any(is_outside)
            && is_outside(N::interpolate(*depths, &raster.screen_weights(at)));
        may_be_clipped || raster.may_miss(self.draw.is_pretransformed())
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
        let Some(mode) = self.draw.state.blend.alpha_blend else { return color };
        let (background, alpha) = (color[3].unpack(BACKGROUND), color[3]);
        // An integer target clamps a colour before it blends it.
        let (color, step) = match self.draw.state.target.channels()[0] {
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

fn to_srgb<N: Number>(linear: N) -> N {
    let linear = linear.saturate();
    if linear.middle() <= 0.003_130_8 {
        linear * linear.like(12.92)
    } else {
        linear.pow(1.0 / 2.4) * linear.like(1.055) - linear.like(0.055)
    }
}
