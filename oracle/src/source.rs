//! Where the fog factor comes from, and what a scene needs of a device.

use crate::scene::{IDENTITY, LightType, PixelShader, VertexShader, VertexType};
use crate::{Capabilities, Feature, FogMode, Rule, Scene};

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
    /// The vertex shader writes neither, so the factor is 0.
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

    /// Whether lighting replaces the vertices' colours.
    pub fn is_lit(&self) -> bool {
        self.lighting.enable && self.is_fixed_function()
    }

    /// Whether the projection's fourth column is (0, 0, 0, 1).
    pub(crate) fn has_affine_projection(&self) -> bool {
        self.projection.map(|row| row[3]) == IDENTITY[3]
    }

    /// The first thing that this valid scene needs and the device lacks, in words.
    pub fn missing_capability(&self, device: &Capabilities) -> Option<String> {
        let needs_blending = self.alpha_blend.is_some() || matches!(Source::of(self), Source::Table(_));
        if !device.targets.contains(&self.target) {
            Some(format!("the target format {:?}", self.target))
        } else if needs_blending && !device.blendable_targets.contains(&self.target) {
            Some(format!("post-pixel-shader blending on {:?}", self.target))
        } else if self.is_lit() && self.lighting.lights.len() > device.max_lights as usize {
            Some(format!("more than {} active lights", device.max_lights))
        } else {
            let missing = self.features(device).find(|&feature| !device.has(feature));
            missing.map(|feature| format!("the capability {feature:?}"))
        }
    }

    fn features(&self, device: &Capabilities) -> impl Iterator<Item = Feature> {
        let source = Source::of(self);
        let is_fogged = !matches!(source, Source::Disabled | Source::ShaderModel3);
        let (is_table, is_vertex) = (matches!(source, Source::Table(_)), matches!(source, Source::Vertex(_)));
        let takes_z = self.has_affine_projection() || !device.has(Feature::WFog);
        let has_light = |kind| self.is_lit() && self.lighting.lights.iter().any(|light| light.kind == kind);
        let needs = [
            (Feature::FogTable, is_table),
            (Feature::ZFog, is_table && takes_z),
            (Feature::FogVertex, is_vertex),
            (Feature::FogRange, is_vertex && self.fog.range),
            (Feature::FogGouraud, is_fogged && !is_table),
            (Feature::LineFog, is_fogged && self.vertices.len() == 2),
            (Feature::PointsAndLines, self.vertices.len() < 3),
            (Feature::FogInFvf, self.vertices[0].fog_element.is_some()),
            (Feature::DepthBias, self.depth_bias != 0.0),
            (Feature::PositionalLights, has_light(LightType::Point) || has_light(LightType::Spot)),
            (Feature::DirectionalLights, has_light(LightType::Directional)),
            (Feature::LocalViewer, self.is_lit() && self.specular_enable && self.lighting.local_viewer),
            (Feature::VertexBlending, self.second_world.is_some()),
            (Feature::SecondTarget, self.second_target),
            (Feature::SrgbWrite, self.srgb_write),
            (Feature::ProcessVertices, self.process_vertices),
            (Feature::Vs11, self.vertex_shader == Some(VertexShader::Vs11)),
            (Feature::Vs20, self.vertex_shader == Some(VertexShader::Vs20)),
            (Feature::Vs30, self.vertex_shader == Some(VertexShader::Vs30)),
            (Feature::Ps11, self.pixel_shader == Some(PixelShader::Ps11)),
            (Feature::Ps14, self.pixel_shader == Some(PixelShader::Ps14)),
            (Feature::Ps20, self.pixel_shader == Some(PixelShader::Ps20)),
            (Feature::Ps30, self.pixel_shader == Some(PixelShader::Ps30)),
        ];
        needs.into_iter().filter_map(|(feature, is_needed)| is_needed.then_some(feature))
    }
}
