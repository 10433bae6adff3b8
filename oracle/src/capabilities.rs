//! What a device says that it can do, and what a scene needs of it.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::scene::*;
use crate::{Feature, FormulaKind, Source, TargetFormat};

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
        } else if has_input_w
            && (device.software_vertex_processing || self.programs.software_processing || !device.has(Feature::Ps30))
        {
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
        let Scene { state, programs, geometry, route, samples: _ } = self;
        #[rustfmt::skip]
        let Transforms { world: _, second_world, more_worlds, tween_factor, view: _, projection: _,
            projection_never_set: _ } = &state.transforms;
        #[rustfmt::skip]
        let RasterState { flat_shading: _, z_enable: _, depth_bias, clipping: _, point_sprite: _, fill_mode,
            depth_range } = state.raster;
        let BlendState { texture: _, specular_enable, alpha_blend: _, srgb_write } = state.blend;
        #[rustfmt::skip]
        let Programs { vertex_shader, ref vertex_program, process_vertices, software_processing, pixel_shader,
            ref pixel_program, show_specular_alpha: _, o_depth: _ } = *programs;
        let Geometry { topology: _, vertex_type: _, vertices, indices: _ } = geometry;
        let (source, is_fogged) = (Source::of(self), Source::of(self).is_fogged());
        let (is_table, is_vertex) = (matches!(source, Source::Table(_)), matches!(source, Source::Vertex(_)));
        let takes_z = state.transforms.has_affine_projection() || !device.has(Feature::WFog);
        let needs = [
            (Feature::FogTable, is_table),
            (Feature::ZFog, is_table && takes_z),
            (Feature::FogVertex, is_vertex),
            (Feature::FogRange, is_vertex && state.fog.range),
            (Feature::FogGouraud, is_fogged && !is_table),
            (Feature::LineFog, is_fogged && self.shape() == Shape::Line),
            (Feature::PointsAndLines, self.shape() != Shape::Triangle),
            (Feature::FogInFvf, vertices[0].fog_element.is_some() && vertex_program.is_none()),
            (Feature::DepthBias, depth_bias != 0.0),
            (Feature::PositionalLights, self.uses(FormulaKind::Attenuation)),
            (Feature::DirectionalLights, self.has_light(LightType::Directional)),
            (Feature::LocalViewer, self.is_lit() && specular_enable && state.lighting.local_viewer),
            (Feature::VertexBlending, second_world.is_some()),
            (Feature::SecondTarget, state.second_target),
            (Feature::SrgbWrite, srgb_write),
            (Feature::ProcessVertices, process_vertices),
            (Feature::Routes, route.iter().any(|path| !path.is_known_to_all())),
            (Feature::Programs, vertex_program.is_some() || pixel_program.is_some()),
            // Only such a device is sure to have more than 96 constants.
            (Feature::Vs20, vertex_program.as_ref().is_some_and(|program| program.float_count() > 96)),
            (Feature::Meshes, !geometry.is_plain() || fill_mode != FillMode::Solid),
            (Feature::BehindEye, !device.has(Feature::BehindEye) && self.reaches_behind_eye()),
            (Feature::DepthRange, depth_range != FULL_DEPTH),
            (Feature::LargeTargets, state.viewport.right().max(state.viewport.bottom()) > LARGEST_SQUARE_TARGET),
            (Feature::FourMatrices, !more_worlds.is_empty()),
            (Feature::IndexedBlending, vertices[0].indices.is_some() && vertex_program.is_none()),
            (Feature::Tweening, tween_factor.is_some()),
            (Feature::MixedDevice, software_processing),
        ];
        // Each shader model is a feature of the same name.
        let models = [vertex_shader.map(VertexShader::name), pixel_shader.map(PixelShader::name)];
        let shaders = Feature::ALL.into_iter().filter(move |feature| models.contains(&Some(feature.name())));
        let of_paths = route.iter().filter_map(|path| path.needs);
        needs.into_iter().filter_map(|(feature, is_needed)| is_needed.then_some(feature)).chain(shaders).chain(of_paths)
    }
}
