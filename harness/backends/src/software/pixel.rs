//! Rasterisation and the pixel stage.

use std::array::from_fn;
use std::borrow::Cow;

use fogcheck_oracle::scene::{
    AlphaBlend, BACKGROUND, BlendState, Geometry, PixelShader, Programs, RasterState, State, Topology,
};
use fogcheck_oracle::{Encoding, FogStage, Pixel, Quirk, Scene, TargetFormat};

use super::fogging::{Depth, Fogging};
use super::math::{Vec3, Vec4, dot, floats, mix, saturate, to_byte};
use super::vertex::Output;
use super::{Driver, Fault};

/// A scene whose vertices have been shaded.
pub struct Draw<'a> {
    driver: &'a Driver,
    scene: Cow<'a, Scene>,
    fogging: Fogging,
    /// A point or a line repeats its last vertex.
    corners: [Output; 3],
}

impl Driver {
    /// Runs the vertex stage for the scene at `index` of a sequence.
    pub fn prepare<'a>(&'a self, scenes: &'a [Scene], index: usize) -> Draw<'a> {
        let (scene, projection) = self.current_state(scenes, index);
        let fogging = self.fogging(&scene, projection);
        // No stage of this rasteriser has a use for a second target, point sprites or the depth that a shader writes.
        let State { target: _, second_target: _, viewport: _, transforms: _, fog: _, lighting: _, raster, blend: _ } =
            &scene.state;
        let RasterState { flat_shading, z_enable: _, depth_bias: _, clipping: _, point_sprite: _ } = *raster;
        let Programs { vertex_shader: _, process_vertices: _, pixel_shader, show_specular_alpha: _, o_depth: _ } =
            scene.programs;
        let Geometry { topology: _, vertex_type: _, vertices } = &scene.geometry;
        let mut corners = from_fn(|i| self.shade_vertex(&scene, &vertices[i.min(vertices.len() - 1)], fogging));
        if self.has(Fault::HalfPixelOff) {
            corners = corners.map(|corner: Output| Output { x: corner.x - 0.5, y: corner.y - 0.5, ..corner });
        }
        let is_model_3 = pixel_shader == Some(PixelShader::Ps30);
        if flat_shading && !self.has(Fault::FlatIgnored) && !(is_model_3 && self.has(Fault::Sm3FlatIgnored)) {
            let first = corners[if self.has(Fault::FlatLastVertex) { 2 } else { 0 }];
            for corner in &mut corners {
                (corner.diffuse, corner.specular) = (first.diffuse, first.specular);
                if self.has(Fault::FlatFog) {
                    corner.fog = first.fog;
                }
            }
        }
        Draw { driver: self, scene, fogging, corners }
    }
}

impl Draw<'_> {
    pub fn pixel(&self, at: [u32; 2]) -> Pixel {
        let at = at.map(|coordinate| coordinate as f32);
        self.store(if self.covers(at) { self.color(at) } else { floats(BACKGROUND) })
    }

    /// Whether the primitive is drawn at a point of the screen.
    pub fn covers(&self, at: [f32; 2]) -> bool {
        let shares = self.shares(at);
        let is_clipped =
            self.scene.state.raster.clipping && !(0.0..=1.0).contains(&self.interpolate(shares, |corner| corner.depth));
        let is_model_1 = matches!(self.scene.programs.pixel_shader, Some(PixelShader::Ps11 | PixelShader::Ps14));
        let is_lost = (self.scene.programs.process_vertices && self.driver.has(Fault::ProcessedNotDrawn))
            || (is_model_1 && self.driver.has(Fault::Ps1NotDrawn));
        // A line or a point covers what lies within half a pixel of it.
        let is_near = self.is_triangle() || {
            let nearest = [self.interpolate(shares, |corner| corner.x), self.interpolate(shares, |corner| corner.y)];
            (nearest[0] - at[0]).abs() < 0.5 && (nearest[1] - at[1]).abs() < 0.5
        };
        shares.iter().all(|&share| share >= 0.0) && is_near && !is_clipped && !is_lost
    }

    fn is_triangle(&self) -> bool {
        self.scene.geometry.topology == Topology::TriangleList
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

    /// Barycentric coordinates on the screen. Binary64 stands in for a clipper, as a large triangle's area overflows.
    fn shares(&self, at: [f32; 2]) -> Vec3 {
        let [a, b, c] = self.corners.each_ref().map(|corner| [corner.x, corner.y].map(f64::from));
        let [[bx, by], [cx, cy], [x, y]] = [b, c, at.map(f64::from)].map(|[x, y]| [x - a[0], y - a[1]]);
        let [to_b, to_c] = match self.scene.geometry.topology {
            Topology::PointList => [0.0; 2],
            Topology::LineList => [(x * bx + y * by) / (bx * bx + by * by), 0.0],
            Topology::TriangleList => [x * cy - y * cx, bx * y - by * x].map(|area| area / (bx * cy - by * cx)),
        };
        [1.0 - to_b - to_c, to_b, to_c].map(|share| share as f32)
    }

    fn interpolate(&self, shares: Vec3, value: impl Fn(&Output) -> f32) -> f32 {
        let [a, b, c] = self.corners.each_ref().map(value);
        if a == b && a == c { a } else { dot(shares, [a, b, c]) }
    }

    /// The colour that a point of the screen gets, covered or not, before its conversion.
    pub fn color(&self, at: [f32; 2]) -> Vec4 {
        let (driver, scene) = (self.driver, &*self.scene);
        let BlendState { texture, specular_enable, alpha_blend, srgb_write } = scene.state.blend;
        let on_screen = self.shares(at);
        let rhw = self.interpolate(on_screen, |corner| corner.rhw);
        let in_space = if rhw == 0.0 { on_screen } else { from_fn(|i| on_screen[i] * self.corners[i].rhw / rhw) };
        let shares_unless = |quirk| if driver.quirks.has(quirk) { on_screen } else { in_space };

        let factor = self.factor(on_screen, shares_unless(Quirk::AffineFactor), rhw);
        let mut pending_factor =
            factor.map(|factor| if driver.has(Fault::ByteFactor) { to_byte(factor) } else { factor });
        let mut fog = |color| pending_factor.take().map_or(color, |factor| self.fogged(color, factor));

        let shares = shares_unless(Quirk::AffineColor);
        let mut color: Vec4 = from_fn(|i| self.interpolate(shares, |corner| corner.diffuse[i]));
        let specular = |i: usize| self.interpolate(shares, |corner| corner.specular[i]);
        if let Some(texel) = texture.map(floats) {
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

    fn factor(&self, on_screen: Vec3, fog_shares: Vec3, rhw: f32) -> Option<f32> {
        let driver = self.driver;
        let from_vertices = || self.interpolate(fog_shares, |corner| corner.fog);
        let (fog, distance) = match self.fogging {
            Fogging::Off => return None,
            Fogging::Factor(mode) => return Some(driver.clamp_factor(mode, from_vertices())),
            Fogging::Distance(fog, _) => (fog, from_vertices()),
            Fogging::Table(fog, kind) => {
                let depth = self.interpolate(on_screen, |corner| corner.depth);
                let bias = if self.is_triangle() { self.scene.state.raster.depth_bias } else { 0.0 };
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
