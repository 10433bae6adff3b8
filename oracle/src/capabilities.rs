//! What a device says that it can do, and what a scene needs of it.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::scene::*;
use crate::{FormulaKind, Source, TargetFormat};

/// One capability of a device.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Feature {
    /// `D3DPRASTERCAPS_FOGVERTEX`.
    FogVertex,
    /// `D3DPRASTERCAPS_FOGTABLE`.
    FogTable,
    /// `D3DPRASTERCAPS_FOGRANGE`.
    FogRange,
    /// `D3DPRASTERCAPS_ZFOG`.
    ZFog,
    /// `D3DPRASTERCAPS_WFOG`.
    WFog,
    /// `D3DPRASTERCAPS_COLORPERSPECTIVE`.
    ColorPerspective,
    /// `D3DPRASTERCAPS_DEPTHBIAS`.
    DepthBias,
    /// `D3DPSHADECAPS_FOGGOURAUD`.
    FogGouraud,
    /// `D3DLINECAPS_FOG`.
    LineFog,
    /// `D3DPMISCCAPS_FOGINFVF`.
    FogInFvf,
    /// `D3DPMISCCAPS_FOGANDSPECULARALPHA`.
    FogAndSpecularAlpha,
    /// `D3DPMISCCAPS_FOGVERTEXCLAMPED`.
    FogVertexClamped,
    /// `D3DVTXPCAPS_POSITIONALLIGHTS`.
    PositionalLights,
    /// `D3DVTXPCAPS_DIRECTIONALLIGHTS`.
    DirectionalLights,
    /// `D3DVTXPCAPS_LOCALVIEWER`.
    LocalViewer,
    /// `MaxVertexBlendMatrices` is at least 2.
    VertexBlending,
    /// `NumSimultaneousRTs` is at least 2, with `D3DPMISCCAPS_MRTPOSTPIXELSHADERBLENDING`.
    SecondTarget,
    /// `D3DUSAGE_QUERY_SRGBWRITE` for A8R8G8B8.
    SrgbWrite,
    /// Points, lines and point sprites, which every Direct3D device has.
    PointsAndLines,
    /// `ProcessVertices`, which every Direct3D device has.
    ProcessVertices,
    /// Vertex shader 1.1.
    #[serde(rename = "vs_1_1")]
    Vs11,
    /// Vertex shader 2.0.
    #[serde(rename = "vs_2_0")]
    Vs20,
    /// Vertex shader 3.0.
    #[serde(rename = "vs_3_0")]
    Vs30,
    /// Pixel shader 1.1.
    #[serde(rename = "ps_1_1")]
    Ps11,
    /// Pixel shader 1.4.
    #[serde(rename = "ps_1_4")]
    Ps14,
    /// Pixel shader 2.0.
    #[serde(rename = "ps_2_0")]
    Ps20,
    /// Pixel shader 3.0.
    #[serde(rename = "ps_3_0")]
    Ps30,
}

impl Feature {
    /// Every feature.
    #[rustfmt::skip]
    pub const ALL: [Self; 27] = [
        Self::FogVertex, Self::FogTable, Self::FogRange, Self::ZFog, Self::WFog, Self::ColorPerspective,
        Self::DepthBias, Self::FogGouraud, Self::LineFog, Self::FogInFvf, Self::FogAndSpecularAlpha,
        Self::FogVertexClamped, Self::PositionalLights, Self::DirectionalLights, Self::LocalViewer,
        Self::VertexBlending, Self::SecondTarget, Self::SrgbWrite, Self::PointsAndLines, Self::ProcessVertices,
        Self::Vs11, Self::Vs20, Self::Vs30, Self::Ps11, Self::Ps14, Self::Ps20, Self::Ps30,
    ];
}

/// A device's capabilities. They choose among behaviours, or make a case skip.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Capabilities {
    /// The features that it has.
    pub features: BTreeSet<Feature>,
    /// `MaxActiveLights`.
    pub max_lights: u32,
    /// The formats that it can draw in.
    pub targets: BTreeSet<TargetFormat>,
    /// Those of them with `D3DUSAGE_QUERY_POSTPIXELSHADER_BLENDING`.
    pub blendable_targets: BTreeSet<TargetFormat>,
    /// Whether it transforms and lights on the CPU, as with `D3DCREATE_SOFTWARE_VERTEXPROCESSING`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub software_vertex_processing: bool,
    /// Whether its driver was written before Direct3D 9, which shows as a lack of `D3DDEVCAPS2_STREAMOFFSET`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub has_older_driver: bool,
    /// `MaxVertexW`, if it has such a limit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_vertex_w: Option<u64>,
}

impl Capabilities {
    /// A device that can do everything.
    pub fn full() -> Self {
        let targets = BTreeSet::from(TargetFormat::ALL);
        Self {
            features: Feature::ALL.into(),
            max_lights: 32,
            blendable_targets: targets.clone(),
            targets,
            ..Self::default()
        }
    }

    /// Whether the device has `feature`.
    pub fn has(&self, feature: Feature) -> bool {
        self.features.contains(&feature)
    }
}

impl Scene {
    /// The first thing that this valid scene needs and the device lacks, in words.
    pub fn missing_capability(&self, device: &Capabilities) -> Option<String> {
        use TargetFormat::{A8R8G8B8, R5G6B5, X8R8G8B8};
        let State { target, second_target: _, viewport: _, transforms, fog: _, lighting, raster: _, blend } =
            &self.state;
        let source = Source::of(self);
        let is_table = matches!(source, Source::Table(_));
        // A device that claims vertex fog has it on the display's own formats at least.
        let is_display_format = matches!(target, A8R8G8B8 | X8R8G8B8 | R5G6B5);
        let needs_blending = blend.alpha_blend.is_some() || is_table || (source.is_fogged() && !is_display_format);
        let takes_w = is_table && !transforms.has_affine_projection() && device.has(Feature::WFog);
        let has_input_w = self.is_fixed_function() && self.geometry.vertex_type == VertexType::Xyzw;
        if !device.targets.contains(target) {
            Some(format!("the target format {target:?}"))
        } else if needs_blending && !device.blendable_targets.contains(target) {
            Some(format!("post-pixel-shader blending on {target:?}"))
        } else if self.is_lit() && lighting.lights.len() > device.max_lights as usize {
            Some(format!("more than {} active lights", device.max_lights))
        } else if has_input_w && (device.software_vertex_processing || !device.has(Feature::Ps30)) {
            Some(
                "ps_3_0 or hardware vertex processing, without which fixed function need not take a position's w"
                    .into(),
            )
        } else if let Some(most) = device.max_vertex_w.filter(|&most| takes_w && self.largest_w() > most as f32) {
            Some(format!("W fog beyond its MaxVertexW of {most}"))
        } else {
            let missing = self.features(device).find(|&feature| !device.has(feature));
            missing.map(|feature| format!("the capability {feature:?}"))
        }
    }

    fn features(&self, device: &Capabilities) -> impl Iterator<Item = Feature> {
        // A field that is passed over needs nothing of a device, or nothing that the others don't.
        let Scene { state, programs, geometry, route: Route { set_by: _ }, samples: _ } = self;
        let Transforms { world: _, second_world, view: _, projection: _, projection_never_set: _ } = state.transforms;
        let RasterState { flat_shading: _, z_enable: _, depth_bias, clipping: _, point_sprite: _ } = state.raster;
        let BlendState { texture: _, specular_enable, alpha_blend: _, srgb_write } = state.blend;
        let Programs { vertex_shader, process_vertices, pixel_shader, show_specular_alpha: _, o_depth: _ } = *programs;
        let Geometry { topology, vertex_type: _, vertices } = geometry;
        let (source, is_fogged) = (Source::of(self), Source::of(self).is_fogged());
        let (is_table, is_vertex) = (matches!(source, Source::Table(_)), matches!(source, Source::Vertex(_)));
        let takes_z = state.transforms.has_affine_projection() || !device.has(Feature::WFog);
        let needs = [
            (Feature::FogTable, is_table),
            (Feature::ZFog, is_table && takes_z),
            (Feature::FogVertex, is_vertex),
            (Feature::FogRange, is_vertex && state.fog.range),
            (Feature::FogGouraud, is_fogged && !is_table),
            (Feature::LineFog, is_fogged && *topology == Topology::LineList),
            (Feature::PointsAndLines, *topology != Topology::TriangleList),
            (Feature::FogInFvf, vertices[0].fog_element.is_some()),
            (Feature::DepthBias, depth_bias != 0.0),
            (Feature::PositionalLights, self.uses(FormulaKind::Attenuation)),
            (Feature::DirectionalLights, self.has_light(LightType::Directional)),
            (Feature::LocalViewer, self.is_lit() && specular_enable && state.lighting.local_viewer),
            (Feature::VertexBlending, second_world.is_some()),
            (Feature::SecondTarget, state.second_target),
            (Feature::SrgbWrite, srgb_write),
            (Feature::ProcessVertices, process_vertices),
            (Feature::Vs11, vertex_shader == Some(VertexShader::Vs11)),
            (Feature::Vs20, vertex_shader == Some(VertexShader::Vs20)),
            (Feature::Vs30, vertex_shader == Some(VertexShader::Vs30)),
            (Feature::Ps11, pixel_shader == Some(PixelShader::Ps11)),
            (Feature::Ps14, pixel_shader == Some(PixelShader::Ps14)),
            (Feature::Ps20, pixel_shader == Some(PixelShader::Ps20)),
            (Feature::Ps30, pixel_shader == Some(PixelShader::Ps30)),
        ];
        needs.into_iter().filter_map(|(feature, is_needed)| is_needed.then_some(feature))
    }
}
