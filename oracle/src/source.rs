//! Where the fog factor comes from.

use crate::scene::{IDENTITY, LightType, PixelShader, VertexType};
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
    /// The source in a valid scene: the first arm that applies.
    pub fn of(scene: &Scene) -> Self {
        let vertex = &scene.vertices[0];
        match (scene.fog.table_mode, scene.vertex_shader, scene.fog.vertex_mode) {
            _ if !scene.fog.enable => Self::Disabled,
            _ if scene.pixel_shader == Some(PixelShader::Ps30) => Self::ShaderModel3,
            (Some(mode), _, _) => Self::Table(mode),
            _ if scene.vertex_type == VertexType::XyzRhw => Self::Pretransformed,
            (_, Some(_), _) if vertex.o_fog.is_some() => Self::OFog,
            (_, Some(_), _) if vertex.o_d1.is_some() => Self::OD1,
            (_, Some(_), _) => Self::Unwritten,
            (_, _, Some(mode)) => Self::Vertex(mode),
            (None, None, None) => Self::SpecularAlpha,
        }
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

impl Scene {
    /// Whether fixed function transforms and lights the vertices.
    pub fn is_fixed_function(&self) -> bool {
        self.vertex_shader.is_none() && self.vertex_type != VertexType::XyzRhw
    }

    /// Whether a vertex shader is bound, and the vertices don't bypass it.
    pub(crate) fn runs_vertex_shader(&self) -> bool {
        self.vertex_shader.is_some() && self.vertex_type != VertexType::XyzRhw
    }

    /// Whether lighting replaces the vertices' colours.
    pub fn is_lit(&self) -> bool {
        self.lighting.enable && self.is_fixed_function()
    }

    /// Whether Direct3D blends fog into the pixels.
    pub fn is_fogged(&self) -> bool {
        !matches!(Source::of(self), Source::Disabled | Source::ShaderModel3)
    }

    /// Whether a light of this type shines on the vertices.
    pub fn has_light(&self, kind: LightType) -> bool {
        self.is_lit() && self.lighting.lights.iter().any(|light| light.kind == kind)
    }

    /// Whether the scene tests fog or a light, as against their absence.
    pub fn has_fog_or_light(&self) -> bool {
        self.is_fogged() || (self.is_lit() && !self.lighting.lights.is_empty())
    }

    /// Whether this formula is on the way to the scene's pixels.
    pub fn uses(&self, formula: FormulaKind) -> bool {
        match formula {
            FormulaKind::Fog => Source::of(self).mode().is_some(),
            FormulaKind::Attenuation => self.has_light(LightType::Point) || self.has_light(LightType::Spot),
            FormulaKind::Spot => self.has_light(LightType::Spot),
            FormulaKind::Blend => self.is_fogged(),
        }
    }

    /// Whether the projection's fourth column is (0, 0, 0, 1).
    pub(crate) fn has_affine_projection(&self) -> bool {
        self.projection.map(|row| row[3]) == IDENTITY[3]
    }
}
