//! What a scene needs of a device, and what a device's capabilities rule out.

use super::lights::{lamp, lit};
use super::{point, primitive, wall};
use crate::Feature::*;
use crate::FogMode::Linear;
use crate::scene::{AlphaBlend, IDENTITY, LightType, PixelShader, VertexShader, VertexType};
use crate::{Capabilities, Feature, FormulaKind, Member, Profile, Quirk, Scene, Setting, TargetFormat};

fn without(features: &[Feature]) -> Capabilities {
    let mut device = Capabilities::full();
    device.features.retain(|feature| !features.contains(feature));
    device
}

/// Asserts that a device needs just these features for the scene.
#[track_caller]
fn assert_needs(scene: &Scene, expected: &[Feature]) {
    let mut device = without(&Feature::ALL);
    device.features.insert(WFog);
    for feature in expected {
        assert_eq!(scene.missing_capability(&device), Some(format!("the capability {feature:?}")));
        device.features.insert(*feature);
    }
    assert_eq!(scene.missing_capability(&device), None);
}

fn clear(scene: Scene) -> Scene {
    scene.with(|scene| scene.state.fog.enable = false)
}

#[test]
fn fog_needs_the_capabilities_of_its_source() {
    let ranged = || wall(0.5).with(|scene| scene.state.fog.range = true);
    assert_needs(&clear(ranged()), &[]);
    assert_needs(&ranged(), &[FogGouraud]);
    assert_needs(&wall(0.5).vertex_fog(Linear), &[FogVertex, FogGouraud]);
    assert_needs(&ranged().vertex_fog(Linear), &[FogVertex, FogRange, FogGouraud]);
    assert_needs(&ranged().table_fog(Linear), &[FogTable, ZFog]);

    let in_w = wall(4.0).in_perspective().table_fog(Linear);
    assert_needs(&in_w, &[FogTable]);
    assert_eq!(in_w.missing_capability(&without(&[WFog, ZFog])).unwrap(), "the capability ZFog");

    let line = primitive(&[[0.0; 3], [1.0; 3]]);
    assert_needs(&line, &[FogGouraud, LineFog, PointsAndLines]);
    assert_needs(&clear(line), &[PointsAndLines]);
    assert_needs(&point([0.0; 3]), &[FogGouraud, PointsAndLines]);
}

#[test]
fn lights_need_capabilities_only_where_they_shine() {
    let [bulb, spot, sun] =
        [LightType::Point, LightType::Spot, LightType::Directional].map(|kind| lit(0.0, lamp(kind)));
    assert_needs(&bulb, &[PointsAndLines, PositionalLights]);
    assert_needs(&spot, &[PointsAndLines, PositionalLights]);
    let mut shiny = sun.with(|it| it.state.blend.specular_enable = true);
    assert_needs(&shiny, &[PointsAndLines, DirectionalLights, LocalViewer]);
    assert_needs(&shiny.clone().pretransformed(), &[PointsAndLines]);
    assert_needs(&shiny.clone().through_shader(), &[PointsAndLines, Vs11]);
    shiny.state.lighting.local_viewer = false;
    assert_needs(&shiny, &[PointsAndLines, DirectionalLights]);

    let with_lights = |max_lights| Capabilities { max_lights, ..Capabilities::full() };
    assert_eq!(bulb.missing_capability(&with_lights(0)).unwrap(), "more than 0 active lights");
    assert_eq!(bulb.missing_capability(&with_lights(1)), None);
}

#[test]
fn other_states_need_their_own_capabilities() {
    let plain = || clear(wall(0.5));
    let busy = plain().with(|it| {
        it.state.raster.depth_bias = 0.1;
        it.state.transforms.second_world = Some(IDENTITY);
        it.state.second_target = true;
        it.state.blend.srgb_write = true;
    });
    let busy = busy.each(|vertex, _| vertex.fog_element = Some(0.5)).with(|it| it.programs.process_vertices = true);
    assert_needs(&busy, &[FogInFvf, DepthBias, VertexBlending, SecondTarget, SrgbWrite, ProcessVertices]);
    for (vertex_shader, pixel_shader, needs) in [
        (VertexShader::Vs11, PixelShader::Ps11, [Vs11, Ps11]),
        (VertexShader::Vs11, PixelShader::Ps14, [Vs11, Ps14]),
        (VertexShader::Vs20, PixelShader::Ps20, [Vs20, Ps20]),
        (VertexShader::Vs30, PixelShader::Ps30, [Vs30, Ps30]),
    ] {
        assert_needs(
            &plain().with(|it| {
                it.programs.vertex_shader = Some(vertex_shader);
                it.programs.pixel_shader = Some(pixel_shader);
            }),
            &needs,
        );
    }
}

#[test]
fn fog_and_blending_need_a_target_that_blends() {
    assert_eq!(wall(0.5).missing_capability(&Capabilities::default()).unwrap(), "the target format A32B32G32R32F");
    let device = Capabilities { blendable_targets: [].into(), ..Capabilities::full() };
    assert_eq!(clear(wall(0.5)).missing_capability(&device), None);
    let blended = clear(wall(0.5)).with(|it| it.state.blend.alpha_blend = Some(AlphaBlend::Over));
    for scene in [wall(0.5), wall(0.5).vertex_fog(Linear), wall(0.5).table_fog(Linear), blended] {
        assert_eq!(scene.missing_capability(&device).unwrap(), "post-pixel-shader blending on A32B32G32R32F");
    }
    let on_display = wall(0.5).vertex_fog(Linear).with(|it| it.state.target = TargetFormat::X8R8G8B8);
    assert_eq!(on_display.missing_capability(&device), None);
}

#[test]
fn fixed_function_need_not_take_four_components_before_shader_model_3_or_on_the_cpu() {
    let scene = wall(0.5).with(|it| it.geometry.vertex_type = VertexType::Xyzw);
    let on_cpu = Capabilities { software_vertex_processing: true, ..Capabilities::full() };
    assert_eq!(scene.missing_capability(&Capabilities::full()), None);
    for device in [without(&[Ps30]), on_cpu] {
        assert!(scene.missing_capability(&device).unwrap().contains("a position's w"));
        assert_eq!(wall(0.5).missing_capability(&device), None);
        assert_eq!(wall(0.5).through_shader().missing_capability(&device), None);
    }
}

#[test]
fn w_fog_ends_at_the_largest_w_of_the_device() {
    let device = Capabilities { max_vertex_w: Some(4), ..Capabilities::full() };
    let missing = |scene: Scene| scene.in_perspective().missing_capability(&device);
    assert_eq!(missing(wall(4.0).table_fog(Linear)), None);
    assert_eq!(missing(wall(5.0).vertex_fog(Linear)), None);
    assert_eq!(missing(wall(0.5).pretransformed().each(|vertex, _| vertex.w = 0.0).table_fog(Linear)), None);
    assert_eq!(missing(wall(5.0).table_fog(Linear)).unwrap(), "W fog beyond its MaxVertexW of 4");
}

#[test]
fn capabilities_choose_among_variants() {
    assert_eq!(Quirk::ALL.iter().filter(|&&quirk| quirk.is_variant()).count(), 7);
    assert!(Quirk::ClipZ.is_allowed(&Capabilities::full()));
    assert!(!Quirk::LateOFogClamp.is_allowed(&Capabilities::full()));
    assert!(Quirk::LateOFogClamp.is_allowed(&without(&[FogVertexClamped])));
    assert!(!Setting::new(Profile::Fp32, &without(&[WFog])).has_w_fog);
}

#[test]
fn capabilities_show_which_evidence_does_not_reach_a_device() {
    let limitations = |device: Capabilities| {
        Vec::from_iter(Setting::new(Profile::Fp32, &device).limitations.iter().map(|limitation| limitation.name))
    };
    let full = Capabilities::full;
    assert_eq!(limitations(full()), [""; 0]);
    assert_eq!(
        limitations(Capabilities { software_vertex_processing: true, ..full() }),
        ["software-vertex-processing"]
    );
    assert_eq!(limitations(Capabilities { has_older_driver: true, ..full() }), ["older-driver"]);
    assert_eq!(limitations(without(&[Ps30])), ["no-shader-model-3"]);
    assert_eq!(limitations(without(&[Ps30, DepthBias])), [""; 0]);
}

#[test]
fn a_scene_knows_which_formulas_it_uses() {
    let uses = |scene: &Scene| (FormulaKind::ALL.map(|kind| scene.uses(kind)), scene.has_fog_or_light());
    let [bulb, spot, sun] =
        [LightType::Point, LightType::Spot, LightType::Directional].map(|kind| lit(0.0, lamp(kind)));
    assert_eq!(uses(&wall(0.5).table_fog(Linear)), ([true, false, false, true], true));
    assert_eq!(uses(&wall(0.5)), ([false, false, false, true], true));
    assert_eq!(uses(&bulb), ([false, true, false, false], true));
    assert_eq!(uses(&spot), ([false, true, true, false], true));
    assert_eq!(uses(&sun), ([false; 4], true));
    assert_eq!(uses(&spot.pretransformed()), ([false; 4], false));
    assert_eq!(uses(&sun.with(|scene| scene.state.lighting.lights.clear())), ([false; 4], false));
}
