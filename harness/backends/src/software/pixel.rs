//! The pixel stage.

use std::array::from_fn;
use std::borrow::Cow;

use fogcheck_oracle::scene::{AlphaBlend, BACKGROUND, BlendState, PixelShader, Shape, VertexType};
use fogcheck_oracle::shader::Semantic;
use fogcheck_oracle::{Encoding, FogStage, Pixel, Quirk, Scene, TargetFormat};

use super::fogging::{Depth, Fogging};
use super::math::{Vec3, Vec4, floats, mix, saturate, to_byte};
use super::primitive::Primitive;
use super::shader::{self, Outputs};
use super::{Driver, Fault};

/// A scene whose vertices have been shaded.
pub struct Draw<'a> {
    pub(super) driver: &'a Driver,
    pub(super) scene: Cow<'a, Scene>,
    pub(super) fogging: Fogging,
    pub(super) primitives: Vec<Primitive>,
    /// What a vertex program wrote for each vertex.
    pub(super) outputs: Vec<Outputs>,
}

impl Draw<'_> {
    pub fn pixel(&self, at: [u32; 2]) -> Pixel {
        let at = at.map(|coordinate| coordinate as f32);
        self.store(if self.covers(at) { self.color(at) } else { floats(BACKGROUND) })
    }

    /// Whether a primitive is drawn at a point of the screen.
    pub fn covers(&self, at: [f32; 2]) -> bool {
        !self.is_lost() && self.primitives.iter().any(|it| it.covers(at, self.scene.state.raster.clipping))
    }

    fn is_lost(&self) -> bool {
        let (programs, has) = (&self.scene.programs, |fault| self.driver.has(fault));
        let is_model_1 = matches!(programs.pixel_shader, Some(PixelShader::Ps11 | PixelShader::Ps14));
        (programs.process_vertices && has(Fault::ProcessedNotDrawn))
            || (is_model_1 && has(Fault::Ps1NotDrawn))
            || (programs.programs().any(shader::has_m4x4) && has(Fault::M4x4NotDrawn))
            || (programs.programs().any(shader::has_vector_for_fog) && has(Fault::ExppNotDrawn))
    }

    /// The last primitive that covers a point, or else the nearest.
    fn shown(&self, at: [f32; 2]) -> &Primitive {
        if let [only] = &self.primitives[..] {
            return only;
        }
        let covering = self.primitives.iter().rfind(|it| it.covers(at, self.scene.state.raster.clipping));
        let nearest = || self.primitives.iter().min_by(|a, b| a.remoteness(at).total_cmp(&b.remoteness(at)));
        covering.or_else(nearest).expect("a scene has a primitive")
    }

    /// Converts a colour to the target's format.
    pub fn store(&self, color: Vec4) -> Pixel {
        let channels = self.scene.state.target.channels();
        from_fn(|i| match channels.get(i) {
            Some(&Encoding::Unorm(max)) => self.to_code(saturate(color[i]), max),
            Some(Encoding::Half) => half::f16::from_f32(color[i]).to_bits().into(),
            Some(Encoding::Single) => color[i].to_bits(),
            None => 0,
        })
    }

    fn to_code(&self, value: f32, max: u32) -> u32 {
        let round = |value: f32, max: u32| (value * max as f32 + 0.5) as u32;
        match self.scene.state.target {
            _ if self.driver.has(Fault::Truncation) => (value * max as f32) as u32,
            TargetFormat::R5G6B5 if self.driver.has(Fault::RoundedTwice) => round(to_byte(value), max),
            TargetFormat::R5G6B5 if self.driver.has(Fault::FiveBitsCutOff) => {
                round(value, 255) >> (8 - max.count_ones())
            }
            _ if max == 1023 && self.driver.has(Fault::TenBitsCutOff) => round(value, 0xffff) >> 6,
            _ => round(value, max),
        }
    }

    /// The colour that a point of the screen gets, covered or not, before its conversion.
    pub fn color(&self, at: [f32; 2]) -> Vec4 {
        let (driver, scene) = (self.driver, &*self.scene);
        let BlendState { texture, specular_enable, alpha_blend, srgb_write } = scene.state.blend;
        let primitive = self.shown(at);
        let on_screen = primitive.shares(at);
        let rhw = primitive.interpolate(on_screen, |corner| corner.rhw);
        let in_space = if rhw == 0.0 { on_screen } else { from_fn(|i| on_screen[i] * primitive.corners[i].rhw / rhw) };
        // A clipper would have made new corners, and any value between the old ones is right.
        let is_whole = primitive.corners.iter().all(|corner| corner.rhw >= 0.0);
        let shares_unless = |quirk| if driver.quirks.has(quirk) && is_whole { on_screen } else { in_space };

        let factor = self.factor(primitive, on_screen, shares_unless(Quirk::AffineFactor), rhw);
        let mut pending_factor =
            factor.map(|factor| if driver.has(Fault::ByteFactor) { to_byte(factor) } else { factor });
        let mut fog = |color| pending_factor.take().map_or(color, |factor| self.fogged(color, factor));

        let shares = shares_unless(Quirk::AffineColor);
        let mut color: Vec4 = from_fn(|i| primitive.interpolate(shares, |corner| corner.diffuse[i]));
        let specular = |i: usize| primitive.interpolate(shares, |corner| corner.specular[i]);
        if let Some(program) = &scene.programs.pixel_program {
            let input = |input| match input {
                Semantic::DIFFUSE => color,
                Semantic::SPECULAR => from_fn(specular),
                _ => from_fn(|i| primitive.interpolate(in_space, |corner| self.written(corner.index, input)[i])),
            };
            color = shader::run(driver, program, input, texture.map_or([0.0; 4], floats))[&Semantic::DIFFUSE];
            color = if program.code.version().is_ps_1_x() { color.map(saturate) } else { color };
        } else if let Some(texel) = texture.map(floats) {
            color = if driver.has(Fault::FogBeforeTexture) { fog(color) } else { color };
            color = from_fn(|i| color[i] * texel[i]);
        }
        if scene.programs.show_specular_alpha {
            color = [specular(3); 4];
        }
        if specular_enable {
            color = if driver.quirks.has(Quirk::FogBeforeSpecular) { fog(color) } else { color };
            let limit = if driver.quirks.has(Quirk::UnclampedSum) { 2.0 } else { 1.0 };
            (0..3).for_each(|i| color[i] = (color[i] + specular(i)).min(limit));
        }
        if let Some(mode) = alpha_blend {
            color = if driver.has(Fault::FogAfterFrameBlend) { color } else { fog(color) };
            if let Encoding::Unorm(_) = scene.state.target.channels()[0] {
                color = color.map(saturate);
            }
            let background = floats(BACKGROUND);
            color = match mode {
                AlphaBlend::Over => mix(background, color, color[3]),
                AlphaBlend::Add => from_fn(|i| color[i] + background[i]),
                AlphaBlend::Multiply => from_fn(|i| color[i] * background[i]),
            };
        }
        color = fog(color);
        if srgb_write {
            let encode = |c: f32| if c < 0.003_130_8 { 12.92 * c } else { 1.055 * c.powf(1.0 / 2.4) - 0.055 };
            (0..3).for_each(|i| color[i] = encode(color[i]));
        }
        color
    }

    fn written(&self, vertex: usize, output: Semantic) -> Vec4 {
        self.outputs.get(vertex).and_then(|outputs| outputs.get(&output)).copied().unwrap_or_default()
    }

    fn factor(&self, primitive: &Primitive, on_screen: Vec3, fog_shares: Vec3, rhw: f32) -> Option<f32> {
        let driver = self.driver;
        let from_vertices = || primitive.interpolate(fog_shares, |corner| corner.fog);
        let (fog, distance) = match self.fogging {
            Fogging::Off => return None,
            Fogging::Factor(mode) => return Some(driver.clamp_factor(mode, from_vertices())),
            Fogging::Distance(fog, _) => (fog, from_vertices()),
            Fogging::Table(fog, kind) => {
                let [near, far] = self.scene.state.raster.depth_range;
                let depth = primitive.interpolate(on_screen, |corner| corner.depth);
                let is_placed = self.scene.geometry.vertex_type == VertexType::XyzRhw;
                let depth = if is_placed && kind != Depth::TimesW { depth } else { near + depth * (far - near) };
                let bias = if primitive.shape == Shape::Triangle { self.scene.state.raster.depth_bias } else { 0.0 };
                let mut biased =
                    depth + if bias != 0.0 && driver.has(Fault::DepthBiasDoubled) { 2.0 * bias } else { bias };
                if biased > 1.0 && driver.has(Fault::DepthCapped) {
                    biased = 1.0;
                }
                let distance = match kind {
                    Depth::W => 1.0 / rhw,
                    Depth::Device => biased,
                    Depth::Unbiased => depth,
                    Depth::TimesW if rhw == 0.0 => biased,
                    Depth::TimesW => biased / rhw,
                };
                (fog, distance)
            }
        };
        let is_absolute = fog.stage == FogStage::Table && driver.quirks.has(Quirk::AbsoluteDepth);
        let distance = if is_absolute { distance.abs() } else { distance };
        Some(driver.clamp_factor(fog.mode, driver.fog_curve(&fog, distance)))
    }

    fn fogged(&self, color: Vec4, factor: f32) -> Vec4 {
        let is_black =
            self.scene.state.blend.alpha_blend == Some(AlphaBlend::Add) && self.driver.has(Fault::BlackAdditiveFog);
        let mut fog_color = if is_black { [0.0; 4] } else { floats(self.scene.state.fog.color) };
        if self.driver.has(Fault::FogColorSwapped) {
            fog_color.swap(0, 2);
        }
        let channels = if self.driver.has(Fault::FoggedAlpha) { 4 } else { 3 };
        from_fn(|i| if i < channels { self.driver.fog_blend(factor, color[i], fog_color[i]) } else { color[i] })
    }
}
