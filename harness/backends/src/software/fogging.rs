//! The choice of how a draw is fogged: where the factor comes from, and which distance is measured.

use fogcheck_oracle::scene::{FogState, Matrix, PixelShader, VertexType};
use fogcheck_oracle::shader::Semantic;
use fogcheck_oracle::{Fog, FogMode, FogStage, Quirk, Scene};

use super::{Driver, Fault};

/// How the pixel stage comes by its factor.
#[derive(Clone, Copy)]
pub enum Fogging {
    Off,
    /// The vertices bring the factor. The mode is that of the formula that made it.
    Factor(FogMode),
    /// The vertices bring a distance for this formula.
    Distance(Fog, Measure),
    /// The formula takes a distance from the rasteriser.
    Table(Fog, Depth),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Depth {
    W,
    Device,
    Unbiased,
    TimesW,
}

/// The distance that a vertex passes on.
#[derive(Clone, Copy)]
pub enum Measure {
    /// That of vertex fog: eye z, or the range.
    Eye,
    EyeZ,
    /// For a pre-transformed vertex, its z.
    ClipZ,
    GlDepth,
}

impl Driver {
    /// How to fog a scene. `projection` chooses between Z and W.
    pub(super) fn fogging(&self, scene: &Scene, projection: &Matrix) -> Fogging {
        let states @ FogState { enable, color: _, table_mode, vertex_mode, start: _, end: _, density: _, range } =
            scene.state.fog;
        let is_off = (!enable && !self.has(Fault::EnableIgnored))
            || self.has(Fault::FogIgnored)
            || match scene.programs.pixel_shader {
                Some(PixelShader::Ps30) => !self.has(Fault::Sm3Fogged),
                Some(_) => self.has(Fault::PixelShaderUnfogged),
                None => false,
            };
        if is_off {
            return Fogging::Off;
        }
        let is_fixed = scene.is_fixed_function();
        let vertex_mode = vertex_mode.filter(|_| is_fixed);
        let writes_o_fog = match &scene.programs.vertex_program {
            Some(program) => program.code.writes(Semantic::FOG),
            None => scene.geometry.vertices[0].o_fog.is_some() && scene.geometry.vertex_type != VertexType::XyzRhw,
        };
        let loses_table = || {
            (vertex_mode.is_some() && self.has(Fault::VertexBeatsTable))
                || (writes_o_fog && self.has(Fault::OFogBeatsTable))
        };
        match (table_mode.filter(|_| !loses_table()), vertex_mode) {
            (Some(mode), _) if is_fixed && range && self.has(Fault::RangeInTable) => {
                Fogging::Distance(states.formula(FogStage::Table, mode), Measure::Eye)
            }
            (Some(mode), _) => self.table_fogging(scene, projection, states.formula(FogStage::Table, mode)),
            (None, Some(mode)) if !scene.programs.process_vertices && self.has(Fault::DistanceInterpolated) => {
                Fogging::Distance(states.formula(FogStage::Vertex, mode), Measure::Eye)
            }
            (None, mode) => Fogging::Factor(mode.unwrap_or(FogMode::Linear)),
        }
    }

    fn table_fogging(&self, scene: &Scene, projection: &Matrix, mut fog: Fog) -> Fogging {
        let is_pretransformed = scene.geometry.vertex_type == VertexType::XyzRhw || scene.programs.process_vertices;
        let is_shaded = !is_pretransformed && scene.programs.vertex_shader.is_some();
        let is_fixed = !is_pretransformed && !is_shaded;
        let is_affine = projection.map(|row| row[3]) == [0.0, 0.0, 0.0, 1.0] || !self.has_w_fog;
        let takes_w = if is_affine {
            self.has(Fault::WForZ)
                || (is_pretransformed && self.has(Fault::RhwAlwaysW))
                || (is_shaded && self.has(Fault::VsAlwaysW))
        } else {
            !(self.has(Fault::ZForW)
                || (scene.programs.pixel_shader.is_some() && self.has(Fault::ZForWWithPixelShader))
                || (projection[2][2] == projection[2][3] && self.has(Fault::InfiniteProjectionAsZ))
                || (is_pretransformed && self.has(Fault::RhwZForW)))
        };
        if !takes_w && self.quirks.has(Quirk::ClampedBounds) {
            let most = if self.quirks.has(Quirk::LoweredBounds) { 1.0 } else { f32::INFINITY };
            (fog.start, fog.end) = (fog.start.clamp(0.0, most), fog.end.clamp(0.0, most));
        }
        match takes_w {
            _ if self.has(Fault::ClipZForW) => Fogging::Table(fog, Depth::TimesW),
            true if is_shaded && self.has(Fault::VsClipZForW) => Fogging::Distance(fog, Measure::ClipZ),
            true if is_fixed && self.has(Fault::EyeZForW) => Fogging::Distance(fog, Measure::EyeZ),
            true => Fogging::Table(fog, Depth::W),
            false if is_fixed && self.has(Fault::GlDepthRange) => Fogging::Distance(fog, Measure::GlDepth),
            false if self.quirks.has(Quirk::ClipZ) => Fogging::Distance(fog, Measure::ClipZ),
            false if scene.state.raster.depth_bias != 0.0 && self.has(Fault::DepthBiasIgnored) => {
                Fogging::Table(fog, Depth::Unbiased)
            }
            false => Fogging::Table(fog, Depth::Device),
        }
    }
}
