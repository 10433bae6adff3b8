//! Where the fog factor comes from.

use crate::scene::{Draw, FogState, LightType, PixelShader, VertexType};
use crate::shader::Semantic;
use crate::{FogMode, FormulaKind, Rule, Scene};

/// Where a scene's fog factor comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// Fog is off.
    Disabled,
    /// Fog is left to a ps_3_0 shader.
    ShaderModel3,
    /// A formula at each pixel.
    Table(FogMode),
    /// The specular alpha of pre-transformed vertices.
    Pretransformed,
    /// The vertex shader's `oFog`.
    OFog,
    /// The alpha of the vertex shader's `oD1`.
    OD1,
    /// The vertex shader writes neither.
    Unwritten,
    /// A formula at each vertex.
    Vertex(FogMode),
    /// The specular alpha of fixed-function vertices.
    SpecularAlpha,
}

impl Source {
    /// The source in a valid scene.
    pub fn of(scene: &Scene) -> Self {
        scene.draw().source()
    }

    /// Whether Direct3D blends fog into the pixels.
    pub(crate) fn is_fogged(self) -> bool {
        !matches!(self, Self::Disabled | Self::ShaderModel3)
    }

    /// The formula that makes the factor, if one does.
    pub fn mode(self) -> Option<FogMode> {
        match self {
            Self::Table(mode) | Self::Vertex(mode) => Some(mode),
            _ => None,
        }
    }

    /// The rule that chose this source.
    pub fn rule(self) -> Rule {
        match self {
            Self::Disabled => Rule::Disabled,
            Self::ShaderModel3 => Rule::ShaderModel3,
            Self::Table(_) => Rule::Table,
            Self::Pretransformed => Rule::Pretransformed,
            Self::OFog => Rule::OFog,
            Self::OD1 => Rule::OD1,
            Self::Unwritten => Rule::Unwritten,
            Self::Vertex(_) => Rule::Vertex,
            Self::SpecularAlpha => Rule::SpecularAlpha,
        }
    }
}

impl Draw<'_> {
    /// The first arm that applies.
    pub fn source(self) -> Source {
        let FogState { enable, color: _, table_mode, vertex_mode, start: _, end: _, density: _, range: _ } =
            self.state.fog;
        match (table_mode, self.programs.vertex_shader, vertex_mode) {
            _ if !enable => Source::Disabled,
            _ if self.programs.pixel_shader == Some(PixelShader::Ps30) => Source::ShaderModel3,
            (Some(mode), _, _) => Source::Table(mode),
            _ if self.is_pretransformed() => Source::Pretransformed,
            (_, Some(_), _) if self.shader_writes(Semantic::FOG) => Source::OFog,
            (_, Some(_), _) if self.shader_writes(Semantic::SPECULAR) => Source::OD1,
            (_, Some(_), _) => Source::Unwritten,
            (_, _, Some(mode)) => Source::Vertex(mode),
            (None, None, None) => Source::SpecularAlpha,
        }
    }

    /// Whether the vertex shader has an instruction for `oFog` or `oD1`.
    fn shader_writes(self, output: Semantic) -> bool {
        match &self.programs.vertex_program {
            Some(program) => program.code.writes(output),
            None if output == Semantic::FOG => self.geometry.vertices[0].o_fog.is_some(),
            None => self.geometry.vertices[0].o_d1.is_some(),
        }
    }

    pub fn is_pretransformed(self) -> bool {
        self.geometry.vertex_type == VertexType::XyzRhw
    }

    pub fn is_fixed_function(self) -> bool {
        self.programs.vertex_shader.is_none() && !self.is_pretransformed()
    }

    /// Whether a vertex shader is bound, and the vertices don't bypass it.
    pub fn runs_vertex_shader(self) -> bool {
        self.programs.vertex_shader.is_some() && !self.is_pretransformed()
    }

    pub fn is_lit(self) -> bool {
        self.state.lighting.enable && self.is_fixed_function()
    }

    /// Whether the primitive is drawn at any depth.
    pub fn escapes_clipping(self) -> bool {
        self.is_pretransformed() && !self.state.raster.clipping && !self.state.raster.z_enable
    }
}

impl Scene {
    /// Whether fixed function transforms and lights the vertices.
    pub fn is_fixed_function(&self) -> bool {
        self.draw().is_fixed_function()
    }

    /// Whether lighting replaces the vertices' colours.
    pub fn is_lit(&self) -> bool {
        self.draw().is_lit()
    }

    /// Whether a light of this type shines on the vertices.
    pub fn has_light(&self, kind: LightType) -> bool {
        self.is_lit() && self.state.lighting.lights.iter().any(|light| light.kind == kind)
    }

    /// Whether the scene tests fog or a light, as against their absence.
    pub fn has_fog_or_light(&self) -> bool {
        Source::of(self).is_fogged() || (self.is_lit() && !self.state.lighting.lights.is_empty())
    }

    /// Whether this formula is on the way to the scene's pixels.
    pub fn uses(&self, formula: FormulaKind) -> bool {
        match formula {
            FormulaKind::Fog => Source::of(self).mode().is_some(),
            FormulaKind::Attenuation => self.has_light(LightType::Point) || self.has_light(LightType::Spot),
            FormulaKind::Spot => self.has_light(LightType::Spot),
            FormulaKind::Blend => Source::of(self).is_fogged(),
        }
    }
}
