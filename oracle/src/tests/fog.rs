//! Scenes whose fog can be worked out on paper.

use super::{CENTRE, assert_red, point, translation, wall};
use crate::FogMode::{Exp, Exp2, Linear};
use crate::scene::{AlphaBlend, Argb, PixelShader, VertexShader};
use crate::{Expectation, Quirk, Rule, Scene, Setting, Source};

#[test]
fn the_first_source_that_applies_gives_the_factor() {
    let is = |scene: &Scene, source: Source, rule, factor| {
        assert_eq!((Source::of(scene), source.rule()), (source, rule));
        assert_red(scene, &[], factor);
    };
    let plain = wall(0.25).each(|vertex, _| vertex.specular = Some(Argb(0x3300_0000)));
    is(&plain, Source::SpecularAlpha, Rule::SpecularAlpha, 0.2);
    let plain = plain.vertex_fog(Linear);
    is(&plain, Source::Vertex(Linear), Rule::Vertex, 0.75);
    let shaded = plain.through_shader();
    is(&shaded, Source::Unwritten, Rule::Unwritten, 0.0);
    let shaded = shaded.each(|vertex, _| vertex.o_d1 = Some([0.1, 0.1, 0.1, 0.3]));
    is(&shaded, Source::OD1, Rule::OD1, 0.3);
    let shaded = shaded.each(|vertex, _| vertex.o_fog = Some(0.4));
    is(&shaded, Source::OFog, Rule::OFog, 0.4);
    is(&shaded.clone().pretransformed(), Source::Pretransformed, Rule::Pretransformed, 0.2);
    let mut tabled = shaded.table_fog(Exp);
    is(&tabled, Source::Table(Exp), Rule::Table, 0.7788);
    (tabled.programs.vertex_shader, tabled.programs.pixel_shader) = (Some(VertexShader::Vs30), Some(PixelShader::Ps30));
    is(&tabled, Source::ShaderModel3, Rule::ShaderModel3, 1.0);
    tabled.state.fog.enable = false;
    is(&tabled, Source::Disabled, Rule::Disabled, 1.0);
}

#[test]
fn each_mode_has_its_formula() {
    assert_red(&wall(0.5).table_fog(Linear).between(0.25, 1.25), &[], 0.75);
    assert_red(&wall(0.5).table_fog(Exp).density(0.66), &[], 0.7189);
    assert_red(&wall(0.5).table_fog(Exp2).density(0.66), &[], 0.8968);
}

#[test]
fn the_stages_differ_where_start_equals_end() {
    assert_red(&wall(0.25).table_fog(Linear).between(0.5, 0.5), &[], 1.0);
    assert_red(&wall(0.5005).table_fog(Linear).between(0.5, 0.5), &[], 0.0);
    assert_red(&wall(0.25).vertex_fog(Linear).between(0.5, 0.5), &[], 0.0);
}

#[test]
fn the_projection_chooses_between_z_and_w() {
    let far = wall(4.0).in_perspective().table_fog(Linear).between(0.0, 10.0);
    assert_red(&far, &[], 0.6);
    let without_w_fog = Expectation::new(&far, Setting { has_w_fog: false, ..Setting::default() });
    assert_eq!(without_w_fog.steps(CENTRE).distance.unwrap().reference, 0.625);

    let on_screen = point([32.0, 32.0, 0.25]).pretransformed().each(|vertex, _| vertex.w = 0.25);
    let on_screen = on_screen.table_fog(Linear).between(0.0, 10.0);
    assert_red(&on_screen, &[], 0.975);
    assert_red(&on_screen.in_perspective(), &[], 0.6);
}

#[test]
fn only_an_odd_projection_leaves_the_choice_open() {
    for ([m14, m34, m44], is_odd) in [
        ([0.0, 1.0, 0.0], false),
        ([0.0, 1.0, 1.0], false),
        ([0.0, 0.0, 1.01], false),
        ([0.0, -1.0, 3.0], true),
        ([0.1, 0.0, 1.0], true),
    ] {
        let mut scene = wall(0.5).table_fog(Linear);
        [
            scene.state.transforms.projection[0][3],
            scene.state.transforms.projection[2][3],
            scene.state.transforms.projection[3][3],
        ] = [m14, m34, m44];
        let rules = Expectation::new(&scene, Setting::default()).rules();
        assert!(rules.has(Rule::WDistance) && rules.has(Rule::OddProjection) == is_odd, "{m14} {m34} {m44}");
    }
}

#[test]
fn z_fog_has_three_variants() {
    let biased = wall(0.5).through_shader().each(|vertex, _| vertex.w = 2.0).table_fog(Linear);
    let biased = biased.with(|it| it.state.raster.depth_bias = 0.125);
    assert_red(&biased, &[], 0.625);
    assert_red(&biased, &[Quirk::ClipZ], 0.5);

    let behind = point([32.0, 32.0, -0.5]).pretransformed().table_fog(Linear).between(-1.0, 1.0);
    assert_red(&behind, &[], 0.75);
    assert_red(&behind, &[Quirk::AbsoluteDepth], 0.25);
    assert_red(&behind, &[Quirk::ClampedBounds], 1.0);
}

#[test]
fn vertex_fog_measures_in_eye_space() {
    let off_axis = point([3.0, 0.0, 4.0]).in_perspective().vertex_fog(Linear).between(0.0, 8.0);
    assert_red(&off_axis, &[], 0.5);
    assert_red(&off_axis.clone().with(|scene| scene.state.fog.range = true), &[], 0.375);
    assert_red(&off_axis.with(|it| it.state.transforms.view = translation([0.0, 0.0, -6.0])), &[], 0.75);
}

#[test]
fn vertex_fog_interpolates_the_factor_even_when_shading_is_flat() {
    let slope = wall(0.0).each(|vertex, index| vertex.position[2] = [0.0, 1.0, 0.0][index]).vertex_fog(Exp);
    assert_red(&slope, &[], 0.6839);
    assert_red(&slope.with(|it| it.state.raster.flat_shading = true), &[], 0.6839);
}

#[test]
fn the_clamp_comes_before_interpolation_unless_a_quirk_delays_it() {
    let written = wall(0.5).through_shader().each(|vertex, index| vertex.o_fog = Some([0.0, 1.5, 0.0][index]));
    assert_red(&written, &[], 0.5);
    assert_red(&written, &[Quirk::LateOFogClamp], 0.75);

    let computed = wall(0.0).each(|vertex, index| vertex.position[2] = [1.0, 0.25, 1.0][index]);
    let computed = computed.vertex_fog(Linear).between(0.5, 1.0);
    assert_red(&computed, &[], 0.5);
    assert_red(&computed, &[Quirk::LateFactorClamp], 0.75);
}

#[test]
fn a_negative_density_exceeds_one_only_where_the_factor_is_unclamped() {
    for scene in [wall(0.5).table_fog(Exp).density(-1.0), wall(0.5).vertex_fog(Exp).density(-1.0)] {
        assert_red(&scene, &[], 1.0);
        assert_red(&scene, &[Quirk::UnclampedFactor], 1.6487);
    }
    assert_red(&wall(-0.5).table_fog(Exp).density(-1.0), &[Quirk::UnclampedFactor], 0.6065);
}

#[test]
fn fog_comes_after_the_texture_and_before_the_frame_buffer() {
    let mut scene = wall(0.75).table_fog(Linear).with(|it| it.state.blend.texture = Some(Argb(0x3300_0000)));
    scene.state.fog.color = Argb(0xffff_ffff);
    assert_red(&scene, &[], 0.75);
    // A fifth of that, over the background's full red.
    assert_red(&scene.with(|it| it.state.blend.alpha_blend = Some(AlphaBlend::Over)), &[], 0.95);
}

#[test]
fn an_srgb_write_encodes_the_fogged_colour() {
    for (factor, code) in [(0.5, 188), (0.002, 7)] {
        let scene = wall(1.0 - factor).table_fog(Linear);
        let scene = scene.with(|it| {
            it.state.target = crate::TargetFormat::A8R8G8B8;
            it.state.blend.srgb_write = true;
        });
        assert_eq!(Expectation::new(&scene, Setting::default()).sample(CENTRE).reference, [code, code, code, 255]);
    }
}
