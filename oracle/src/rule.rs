//! The rules of Direct3D 9's fog and lighting, each with its evidence. `docs/rules.md` is made from this table.
//!
//! Quoted titles are pages of Microsoft's Direct3D 9 documentation. D3D9On12 is Microsoft's own implementation.
//! Names such as `test_fog` are tests that the Wine project holds to pass on Windows.

use Grade::{Documented, Observed, Open, Unsettled};

/// How well a rule is established.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grade {
    /// Microsoft's documentation or Microsoft's own code says so.
    Documented,
    /// Windows drivers were seen to do so.
    Observed,
    /// The evidence leaves a few candidates. Each is accepted.
    Unsettled,
    /// Unsettled, with no list of candidates to trust. Any result is accepted.
    Open,
}

impl Grade {
    /// Whether a rule of this grade can fail a driver.
    pub fn is_settled(self) -> bool {
        matches!(self, Documented | Observed)
    }

    /// The word in reports.
    pub fn name(self) -> &'static str {
        match self {
            Documented => "documented",
            Observed => "observed",
            Unsettled | Open => "unsettled",
        }
    }
}

/// What is known of a [`Rule`].
#[derive(Debug)]
pub struct RuleRow {
    /// The stable name.
    pub id: &'static str,
    /// How well it is established.
    pub grade: Grade,
    /// What Direct3D does, or the question.
    pub statement: &'static str,
    /// How we know.
    pub evidence: &'static str,
}

crate::table! {
    /// One thing that Direct3D 9 does. It dereferences to its [`RuleRow`].
    Rule: RuleRow { id, grade, statement, evidence }

    Linear("formula.linear", Documented,
        "LINEAR fog is f = (end - d) / (end - start).",
        "\"Fog Formulas\"; fog_test"),
    Exp("formula.exp", Documented,
        "EXP fog is f = e^-(d * density), also for a density above 1.",
        "\"Fog Formulas\"; test_fog, test_fog_interpolation"),
    Exp2("formula.exp2", Documented,
        "EXP2 fog is f = e^-((d * density)^2).",
        "\"Fog Formulas\"; D3D9On12; test_fog at density 1"),
    Clamp("formula.clamp", Documented,
        "The factor that reaches the blend lies in 0..1, whatever a formula or a shader gave.",
        "D3D9On12; fog_with_shader_test"),
    EqualTable("formula.equal-table", Documented,
        "With start = end, linear table fog is a step: no fog nearer than that, full fog beyond.",
        "D3D9On12; fog_special_test"),
    EqualVertex("formula.equal-vertex", Observed,
        "With start = end, linear vertex fog is total at any distance.",
        "fog_test, fog_special_test"),
    ReversedVertex("formula.reversed-vertex", Observed,
        "With start > end, vertex fog keeps its formula, so it clears as the distance grows.",
        "fog_test"),
    NegativeBounds("formula.negative-bounds", Observed,
        "Start and end may be negative. Some drivers clamp both to 0..1 in Z fog.",
        "test_negative_fixedfunction_fog"),
    AtEqual("formula.at-equal", Unsettled,
        "Is table fog clear or total exactly at d = start = end?",
        "D3D9On12 fogs it; nothing is known of other drivers"),
    ReversedTable("formula.reversed-table", Unsettled,
        "With start > end, does table fog keep its formula or become a step at end?",
        "\"Fog Formulas\" gives the formula, D3D9On12 the step"),
    NegativeDensity("formula.negative-density", Open,
        "What does a negative density do?",
        "the documented range is 0..1"),
    NonFinite("formula.non-finite", Open,
        "What do NaN and the infinities do?",
        "no source says"),

    Disabled("source.disabled", Documented,
        "Without FOGENABLE there is no fog.",
        "\"D3DRENDERSTATETYPE\""),
    ShaderModel3("source.shader-model-3", Documented,
        "No fog is applied after a ps_3_0 shader.",
        "\"Shader Model 3\"; D3D9On12"),
    Table("source.table", Observed,
        "A table mode wins over every other source: the vertex mode, range fog, oFog and specular alpha.",
        "test_fog; the documentation says both yes and no to table fog after a vertex shader"),
    Pretransformed("source.pretransformed", Documented,
        "XYZRHW vertices bring their factor in specular alpha, even with a vertex mode or a vertex shader set.",
        "\"Vertex Fog\"; fog_test, test_fog"),
    OFog("source.ofog", Documented,
        "What a vertex shader writes to oFog is the factor itself: no formula is applied to it.",
        "\"Vertex Fog\"; fog_with_shader_test"),
    OD1("source.od1", Documented,
        "If a vertex shader writes oD1 but not oFog, the factor is oD1's alpha.",
        "D3D9On12; test_fog"),
    Unwritten("source.unwritten", Documented,
        "If a vertex shader writes neither oFog nor oD1, the factor is 0.",
        "D3D9On12; fog_with_shader_test"),
    Vertex("source.vertex", Documented,
        "With a vertex mode and fixed-function vertices, the formula runs at each vertex.",
        "\"Vertex Fog\"; fog_test"),
    SpecularAlpha("source.specular-alpha", Documented,
        "With neither mode set, the factor is the specular alpha, whether or not SPECULARENABLE is on.",
        "\"Vertex Fog\"; fog_test"),
    ProcessVertices("source.process-vertices", Documented,
        "ProcessVertices applies lighting and vertex fog, and leaves the factor in the specular colour that it writes.",
        "\"Fixed Function Vertex Processing\", \"Vertex Fog\""),
    MissingSpecular("source.missing-specular", Unsettled,
        "What is the factor when it should come from a specular colour that the vertex lacks?",
        "one public report has 0 on Windows"),
    LitSpecularAlpha("source.lit-specular-alpha", Open,
        "With lighting on, is the factor the vertex's specular alpha or the lit one?",
        "no source says"),
    FogElement("source.fog-element", Open,
        "Is a FOG vertex element a factor, a distance, or ignored?",
        "the documentation has a factor; DXVK takes a distance"),
    SpecularInput("source.v1-alpha", Open,
        "What does a pixel shader read in v1.w while fog is on?",
        "the documentation ties it to FOGANDSPECULARALPHA; applications expect oD1.w"),

    WDistance("distance.w", Documented,
        "Unless the projection's fourth column is (0, 0, 0, 1), table fog takes clip w, or 1/rhw, with no depth bias. \
         The projection decides for XYZRHW vertices and vertex shaders too. A device without WFOG takes Z.",
        "\"Pixel Fog\"; test_fog"),
    ZDistance("distance.z", Documented,
        "If the projection's fourth column is (0, 0, 0, 1), table fog takes the device depth, whatever rhw and ZENABLE \
         are, for XYZRHW vertices and vertex shaders too. Some drivers take clip z, undivided.",
        "\"Pixel Fog\"; test_fog, test_table_fog_zw"),
    DepthBias("distance.depth-bias", Observed,
        "Z fog includes DEPTHBIAS, even past a depth of 1. The drivers that take clip z leave it out.",
        "test_fog"),
    NegativeDepth("distance.negative-depth", Observed,
        "A negative depth keeps its sign in table fog. Some drivers take its absolute value.",
        "test_negative_fixedfunction_fog"),
    EyeDistance("distance.eye-z", Documented,
        "Vertex fog takes |z| in eye space: before the projection, and not divided by eye w.",
        "\"Vertex Fog\"; test_fog, test_negative_fixedfunction_fog"),
    RangeDistance("distance.range", Documented,
        "With RANGEFOGENABLE, fixed-function vertex fog takes the length of the eye-space position.",
        "\"Vertex Fog\"; fog_test"),
    InputW("distance.input-w", Observed,
        "Fixed function reads a position's fourth component as 1.",
        "test_fog"),
    VertexBlend("distance.vertex-blend", Documented,
        "Fog and lighting see the position and the normal after vertex blending.",
        "\"Geometry Blending\""),
    OddProjection("distance.odd-projection", Unsettled,
        "Z or W, when _34 is neither 0 nor 1, or only _14 or _24 departs from an affine projection?",
        "the documentation gives three different tests"),
    UnsetProjection("distance.unset-projection", Open,
        "Which distance does table fog take if the projection was never set?",
        "some Radeons are reported to take 1"),
    LineBias("distance.line-bias", Unsettled,
        "Does Z fog include DEPTHBIAS on points and lines?",
        "test_fog draws triangles only"),
    DepthOutput("distance.odepth", Open,
        "Does table fog see a depth that the pixel shader wrote?",
        "no source says"),
    ProjectiveEye("distance.projective-eye", Open,
        "Where is a vertex, for lights and range fog, when its eye w is not 1?",
        "no source says"),

    InterpolateFactor("interpolation.factor", Documented,
        "Vertex fog interpolates the factor, not the distance.",
        "\"Vertex Fog\"; test_fog_interpolation"),
    FlatShading("interpolation.flat", Documented,
        "Flat shading takes the first vertex's diffuse colour, but still interpolates the factor, even from specular alpha.",
        "\"Shading Modes\"; D3D9On12; test_fog_interpolation"),
    OFogClampOrder("interpolation.ofog-clamp", Documented,
        "A device with FOGVERTEXCLAMPED clamps oFog at each vertex. Others may clamp after interpolation instead.",
        "\"D3DPMISCCAPS\"; D3D9On12"),
    ColorPerspective("interpolation.color", Documented,
        "Values are taken at pixel centres, which lie on whole coordinates. A device with COLORPERSPECTIVE corrects \
         colours for perspective.",
        "\"Rasterization Rules\", \"D3DCAPS9\""),
    FactorBits("interpolation.factor-bits", Observed,
        "A device with FOGANDSPECULARALPHA keeps more than 8 bits of a vertex's factor. Others may pass it in a byte.",
        "test_fog; \"D3DPMISCCAPS\""),
    Lines("interpolation.points-and-lines", Documented,
        "Points, and lines on a device with D3DLINECAPS_FOG, are fogged as triangles are.",
        "\"D3DCAPS9\"; D3D9On12"),
    FactorClampOrder("interpolation.factor-clamp", Unsettled,
        "Is a fixed-function factor clamped before or after interpolation?",
        "no source says"),
    FactorPerspective("interpolation.factor-perspective", Unsettled,
        "Is the factor corrected for perspective, and clip z on the drivers that take it?",
        "D3D9On12 corrects the factor; the documentation is silent"),
    FlatSpecular("interpolation.flat-specular", Unsettled,
        "Does flat shading flatten the specular colour too?",
        "\"Shading Modes\" says so, but D3D9On12 interpolates it"),
    PointSprite("interpolation.point-sprite", Open,
        "Are point sprites fogged?",
        "no source says"),

    Blend("blend.formula", Documented,
        "The fogged colour is f * colour + (1 - f) * FOGCOLOR, stored as the target's nearest value.",
        "\"Fog Blending\"; D3D9On12; fog_test"),
    Alpha("blend.alpha", Documented,
        "Fog leaves alpha alone, and FOGCOLOR's alpha has no effect.",
        "D3D9On12; \"D3DRENDERSTATETYPE\""),
    AfterShader("blend.after-shader", Documented,
        "Fog is applied to the output of a 1.x or 2.x pixel shader, just as without one.",
        "D3D9On12; fog_with_shader_test"),
    AfterTexture("blend.after-texture", Documented,
        "Fog is applied after texturing.",
        "D3D9On12; the documented pixel pipeline"),
    BeforeFrameBlend("blend.before-frame-blend", Documented,
        "Fog is applied before frame-buffer blending.",
        "D3D9On12; the documented pixel pipeline"),
    FirstTarget("blend.first-target", Documented,
        "Of several render targets the first is fogged. The others are undefined.",
        "\"Multiple Render Targets\"; D3D9On12"),
    SpecularOrder("blend.specular-order", Unsettled,
        "Does fog come after the specular add?",
        "no source says; wined3d fogs the sum"),
    SpecularOverflow("blend.specular-overflow", Unsettled,
        "Is diffuse plus specular clamped to 1 before fog?",
        "no source says"),
    SrgbOrder("blend.srgb-order", Open,
        "Does fog come before the conversion for an sRGB write?",
        "no source says"),

    Attenuation("light.attenuation", Documented,
        "A point or spot light is scaled by 1 / (att0 + att1 * d + att2 * d^2), which may exceed 1.",
        "\"Attenuation and Spotlight Factor\"; test_lighting_matrices"),
    LightRange("light.range", Documented,
        "A light has its full effect up to and at its range, and none beyond.",
        "\"Attenuation and Spotlight Factor\"; test_specular_lighting"),
    Directional("light.directional", Documented,
        "A directional light has no attenuation, range or cone.",
        "\"Attenuation and Spotlight Factor\"; test_specular_lighting"),
    Cone("light.cone", Documented,
        "With rho the cosine between the light's unit direction and the ray to the vertex, the spot factor is 1 above \
         cos(theta/2), 0 at or below cos(phi/2), and between them the linear ramp raised to the falloff.",
        "\"Attenuation and Spotlight Factor\"; test_specular_lighting at falloff 1"),
    LightAmbient("light.ambient", Documented,
        "A light's ambient term is scaled by its attenuation and spot factor.",
        "\"Ambient Lighting\""),
    LitColor("light.sum", Documented,
        "The lit colour is emissive plus ambient plus each light's diffuse times max(N.L, 0), clamped to 0..1, with \
         the diffuse material's alpha. A missing normal is zero.",
        "\"Mathematics of Lighting\"; lighting_test"),
    Specular("light.specular", Observed,
        "The specular term is (N.H)^power, attenuated like the others, and 0 unless N.L > 0. It is clamped on its own \
         and added only with SPECULARENABLE. Without LOCALVIEWER the viewer lies towards (0, 0, -1).",
        "test_specular_lighting, which overrides \"Specular Lighting\" on N.L and on the viewer"),
    LightSpace("light.space", Documented,
        "Only the view matrix moves a light. Normals take the inverse transpose of world * view, and are made unit \
         length only with NORMALIZENORMALS.",
        "\"Camera Space Transformations\"; test_lighting_matrices"),
    ColorSource("light.color-source", Documented,
        "With COLORVERTEX, a material colour comes from the vertex colour that its source names, if the vertex has it.",
        "\"D3DRENDERSTATETYPE\"; test_color_vertex"),
    InvalidLight("light.invalid", Open,
        "What does a light do whose type, attenuation, falloff, cone or range is outside the documented values?",
        "the documentation allows a negative falloff, yet promises a factor within 0..1"),

    CurrentState("draw.current-state", Documented,
        "A draw uses the states that are set when it is made, by calls or by a state block. A new device has fog \
         and range fog off, no modes, colour 0, start 0, end 1 and density 1; lighting and LOCALVIEWER on, and \
         SPECULARENABLE off.",
        "\"State Blocks Save and Restore State\", \"D3DRENDERSTATETYPE\""),
}
