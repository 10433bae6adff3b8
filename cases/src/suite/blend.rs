//! `fog.blend.*`: the blend, the target formats, and fog's place among the pixel stages.

use fogcheck_oracle::scene::{AlphaBlend, Argb, PixelShader};
use fogcheck_oracle::{FogMode, Rule, TargetFormat};

use super::builder::{Suite, unaltered};
use crate::stage::{Feed, Recipe};

pub const PIXEL_SHADERS: [(&str, Option<PixelShader>); 4] = [
    ("fixed", None),
    ("ps11", Some(PixelShader::Ps11)),
    ("ps14", Some(PixelShader::Ps14)),
    ("ps20", Some(PixelShader::Ps20)),
];

pub fn add(suite: &mut Suite) {
    let sources = [
        ("table", Recipe::table(FogMode::Linear)),
        ("vertex", Recipe::vertex(FogMode::Linear)),
        ("ofog", Recipe::PLAIN.fed(Feed::VS)),
    ];
    for (source, recipe) in sources {
        let name = |what: &str| format!("fog.blend.{what}.{source}");
        for target in TargetFormat::ALL {
            let description = format!("The fogged colour is stored in {target:?}.");
            let name = name(&format!("format.{target:?}").to_lowercase());
            suite.add_one(&name, Rule::Blend, &description, Recipe { target, ..recipe }, unaltered);
        }
        suite.add(&name("extremes"), Rule::Blend, "Every channel is 0 or 255.", recipe, |stage, dice| {
            let color = u32::from_be_bytes([255, dice.pick(&[0, 255]), 255, dice.pick(&[0, 255])]);
            stage.each_vertex(|vertex| vertex.diffuse = Some(Argb(color)));
            stage.fog().color = Argb(!color);
        });
        suite.add(&name("alpha"), Rule::Alpha, "Only the alphas of surface and fog differ.", recipe, |stage, _| {
            let color = stage.scene.geometry.vertices[0].diffuse;
            stage.each_vertex(|vertex| vertex.diffuse = color);
            stage.fog().color = Argb(color.unwrap_or_default().0 ^ 0x8000_0000);
        });
        for (shader, pixel_shader) in PIXEL_SHADERS {
            let recipe = Recipe { pixel_shader, ..recipe };
            if pixel_shader.is_some() {
                suite.add(&name(shader), Rule::AfterShader, "Fog follows the pixel shader.", recipe, unaltered);
            }
            let description = "The fog colour is not modulated by the texture.";
            suite.add_one(
                &name(&format!("texture.{shader}")),
                Rule::AfterTexture,
                description,
                recipe,
                |stage, dice| {
                    stage.scene.state.blend.texture = Some(dice.color());
                },
            );
        }
        for (mode_name, mode) in
            [("over", AlphaBlend::Over), ("multiply", AlphaBlend::Multiply), ("add", AlphaBlend::Add)]
        {
            let description = "The fogged colour is what blends with the target.";
            suite.add(
                &name(&format!("frame.{mode_name}")),
                Rule::BeforeFrameBlend,
                description,
                recipe,
                move |stage, _| {
                    stage.scene.state.blend.alpha_blend = Some(mode);
                },
            );
        }
        let recipe = Recipe { pixel_shader: Some(PixelShader::Ps20), ..recipe };
        let description = "The first of two targets is fogged.";
        suite.add_one(&name("two-targets"), Rule::FirstTarget, description, recipe, |stage, _| {
            stage.scene.state.second_target = true;
        });
    }
}
