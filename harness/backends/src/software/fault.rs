//! The catalogue of faults. `docs/faults.md` is made from this table.
//!
//! To add one, give it a row here and ask for it where the rasteriser would go wrong.

use fogcheck_oracle::{Rule, Set, table};

pub type Faults = Set<Fault>;

#[derive(Debug)]
pub struct FaultRow {
    pub name: &'static str,
    /// The rule that it breaks. If that is unsettled, the fault is reported and fails nobody.
    pub rule: Rule,
    pub cause: &'static str,
    /// Where it was shipped or reported: a GitHub issue, pull request or commit, or a release.
    pub source: Option<&'static str>,
}

table! {
    /// A mistake that an implementation may make. It dereferences to its [`FaultRow`].
    Fault: FaultRow { name, rule, cause, source }

    // Where the factor comes from
    FogIgnored("fog-ignored", Rule::Blend,
        "No fog is applied at all.", Some("Wine 10.0, Vulkan renderer")),
    EnableIgnored("enable-ignored", Rule::Disabled,
        "Fog is applied although FOGENABLE is off.", Some("Cxbx-Reloaded 399baccad")),
    Sm3Fogged("sm3-fogged", Rule::ShaderModel3,
        "Fog is added after a ps_3_0 shader, which is meant to do its own.", Some("athei/mtld3d 705")),
    VertexBeatsTable("vertex-beats-table", Rule::Table,
        "With both modes set, the vertex mode is used.", None),
    OFogBeatsTable("ofog-beats-table", Rule::Table,
        "After a vertex shader that writes oFog, the table mode is ignored.", None),
    RangeInTable("range-in-table", Rule::Table,
        "RANGEFOGENABLE changes the distance of table fog too.", None),
    SpecularIgnored("specular-ignored", Rule::SpecularAlpha,
        "Where the specular alpha should be the factor, there is no fog.", Some("doitsujin/dxvk 1771")),
    RhwVertexFormula("rhw-vertex-formula", Rule::Pretransformed,
        "The vertex mode's formula is run on the z of XYZRHW vertices.", Some("doitsujin/dxvk 1771")),
    OFogThroughFormula("ofog-through-formula", Rule::OFog,
        "oFog is taken for a distance and put through the vertex mode's formula.", None),
    ExtraAbs("extra-abs", Rule::Clamp,
        "A negative oFog loses its sign where it should be clamped to 0.", Some("Cxbx-Reloaded c03b2ed15")),
    OD1AlphaIgnored("od1-alpha-ignored", Rule::OD1,
        "Without oFog the factor is 0, although the shader writes oD1.", Some("Wine 8.0, DXVK 2.6")),
    NoOFogUnfogged("no-ofog-unfogged", Rule::Unwritten,
        "A vertex shader that writes no fog output gets no fog; Windows seems to give it all.", Some("DXVK 3.0")),
    ProcessedUnfogged("processed-unfogged", Rule::ProcessVertices,
        "ProcessVertices copies the specular alpha and does not work out vertex fog.", None),
    ProcessedNotDrawn("processed-not-drawn", Rule::ProcessVertices,
        "ProcessVertices writes no usable XYZRHW position, so nothing appears.", Some("doitsujin/dxvk 5656")),
    NoSpecularUnfogged("no-specular-unfogged", Rule::MissingSpecular,
        "A vertex without a specular colour gets no fog; Windows seems to give it all.", Some("doitsujin/dxvk 5470")),

    // Distance
    ClipZForW("clip-z-for-w", Rule::WDistance,
        "Table fog takes clip z, the depth times w, whatever the projection.", Some("doitsujin/dxvk 5717")),
    ZForW("z-for-w", Rule::WDistance,
        "Table fog takes the device depth under a perspective projection.", Some("iXit/Mesa-3D 315")),
    ZForWWithPixelShader("z-for-w-with-pixel-shader", Rule::WDistance,
        "Table fog takes the device depth for W, but only while a pixel shader is bound.", Some("iXit/Mesa-3D 315")),
    RhwZForW("rhw-z-for-w", Rule::WDistance,
        "For XYZRHW vertices table fog takes z, without a look at the projection.", Some("Wine 8.0")),
    VsClipZForW("vs-clip-z-for-w", Rule::WDistance,
        "After a vertex shader table fog takes clip z, without a look at the projection.", Some("Wine 8.0")),
    EyeZForW("eye-z-for-w", Rule::WDistance,
        "Fixed-function table fog takes eye z for W, which holds only for the usual perspective.", Some("Wine 8.0")),
    InfiniteProjectionAsZ("infinite-projection-as-z", Rule::WDistance,
        "A projection with _33 = _34, as one without a far plane has, is taken for affine.", Some("DXVK 3.0")),
    WForZ("w-for-z", Rule::ZDistance,
        "Table fog takes W under an affine projection.", None),
    RhwAlwaysW("rhw-always-w", Rule::ZDistance,
        "For XYZRHW vertices table fog takes 1/rhw, without a look at the projection.", Some("doitsujin/dxvk 5723")),
    VsAlwaysW("vs-always-w", Rule::ZDistance,
        "After a vertex shader table fog takes W, without a look at the projection.", Some("DXVK 3.0")),
    GlDepthRange("gl-depth-range", Rule::ZDistance,
        "Fixed-function Z fog maps OpenGL's clip z back to 0..1 as if w were 1.", Some("Wine 8.0")),
    RhwZDropped("rhw-z-dropped", Rule::ZDistance,
        "Without ZENABLE, XYZRHW vertices are given a depth of 0.", Some("DXVK 2.6")),
    DepthBiasIgnored("depth-bias-ignored", Rule::DepthBias,
        "Z fog takes the device depth without DEPTHBIAS.", None),
    DepthBiasDoubled("depth-bias-doubled", Rule::DepthBias,
        "DEPTHBIAS is scaled to twice its value on its way to the rasteriser.", Some("DXVK 2.6 on lavapipe")),
    DepthCapped("depth-capped", Rule::DepthBias,
        "Z fog caps the biased depth at 1.", Some("DXVK 2.6")),
    VertexClipSpace("vertex-clip-space", Rule::EyeDistance,
        "Vertex fog takes z after the projection.", Some("google/swiftshader a36f3f9a6")),
    VertexSignedZ("vertex-signed-z", Rule::EyeDistance,
        "Vertex fog takes eye z with its sign.", None),
    VertexDividedByW("vertex-divided-by-w", Rule::EyeDistance,
        "The eye-space position is divided by its w before fog and lights measure from it.", Some("Wine 8.0")),
    RangeIgnored("range-ignored", Rule::RangeDistance,
        "Vertex fog takes eye z although RANGEFOGENABLE is on.", Some("athei/mtld3d 698")),
    InputWUsed("input-w-used", Rule::InputW,
        "Fixed function multiplies the matrices by the position's own w.", Some("Wine 8.0, DXVK 2.6")),
    VertexBlendIgnored("vertex-blend-ignored", Rule::VertexBlend,
        "Fog and lights see the vertex under the first world matrix alone.", None),

    // Formulas
    EqualTableFull("equal-table-full", Rule::EqualTable,
        "With start = end, table fog is total at every distance, as vertex fog is.", Some("Wine 10.0; doitsujin/dxvk 1404")),
    EqualVertexStep("equal-vertex-step", Rule::EqualVertex,
        "With start = end, vertex fog is a step, as table fog is.", Some("doitsujin/dxvk 5805")),
    ProcessedEqualStep("processed-equal-step", Rule::EqualOnCpu,
        "With start = end, the vertex fog of ProcessVertices is a step.", Some("Wine 8.0")),
    EqualEpsilon("equal-epsilon", Rule::EqualTable,
        "With start = end, end is nudged up to avoid the division, which blurs the step.", Some("SwiftShader")),
    BoundsSorted("bounds-sorted", Rule::ReversedVertex,
        "Start and end are swapped when start is the greater.", None),
    ExpAsLinear("exp-as-linear", Rule::Exp,
        "Vertex fog is linear whatever the mode.", Some("google/swiftshader a36f3f9a6")),
    ExpBase2("exp-base-2", Rule::Exp,
        "EXP uses the exp instruction's base of 2, without the factor log2(e).", None),
    Exp2Base2("exp2-base-2", Rule::Exp2,
        "EXP2 uses the exp instruction's base of 2, without the factor log2(e).", None),
    Exp2DistanceUnsquared("exp2-distance-unsquared", Rule::Exp2,
        "EXP2 squares the density but not the distance.", None),
    Exp2DensityUnsquared("exp2-density-unsquared", Rule::Exp2,
        "EXP2 squares the distance but not the density.", None),
    Exp2ResultSquared("exp2-result-squared", Rule::Exp2,
        "EXP2 squares the result of EXP, not its exponent.", None),
    DensityCapped("density-capped", Rule::Exp,
        "The density is capped at 1.", None),
    NoClamp("no-clamp", Rule::NegativeDensity,
        "An exponential factor is not clamped, so a negative density takes it past 1.", Some("doitsujin/dxvk 5635")),
    NonFinite("non-finite", Rule::NonFinite,
        "An oFog of NaN or minus infinity gives no fog, where a clamp gives all.", Some("xemu-project/xemu 2485")),

    // Interpolation and blend
    DistanceInterpolated("distance-interpolated", Rule::InterpolateFactor,
        "Vertex fog interpolates the distance, and runs its formula for each pixel.", Some("Wine 8.0")),
    HalfPixelOff("half-pixel-off", Rule::ColorPerspective,
        "Pixel centres lie at half coordinates, as in later APIs, so every gradient is shifted.", Some("Wine 10.0, Vulkan renderer")),
    FlatFog("flat-fog", Rule::FlatShading,
        "Flat shading flattens the factor too.", None),
    FlatLastVertex("flat-last-vertex", Rule::FlatShading,
        "Flat shading takes the last vertex's colours, as OpenGL does.", None),
    FlatIgnored("flat-ignored", Rule::FlatShading,
        "Colours are interpolated under flat shading.", Some("Wine 10.0, Vulkan renderer")),
    Sm3FlatIgnored("sm3-flat-ignored", Rule::FlatShading,
        "With model 3 shaders the diffuse colour is interpolated under flat shading.", Some("Wine 8.0")),
    ClampOrder("clamp-order", Rule::OFogClampOrder,
        "oFog is clamped after interpolation, on a device that claims FOGVERTEXCLAMPED.", Some("iXit/Mesa-3D 9fb58a74a04")),
    ByteFactor("byte-factor", Rule::FactorBits,
        "The factor is rounded to 8 bits before the blend.", None),
    BlendInverted("blend-inverted", Rule::Blend,
        "The surface and the fog colour have changed places in the blend.", Some("Cxbx-Reloaded fe6de7c62")),
    FogColorSwapped("fog-color-swapped", Rule::Blend,
        "FOGCOLOR is read with red and blue exchanged.", None),
    Truncation("truncation", Rule::Blend,
        "The result is cut off, not rounded, on its way to an integer target.", None),
    RoundedTwice("rounded-twice", Rule::Blend,
        "A channel of fewer than 8 bits is rounded to 8 bits first, and then again.", Some("Mesa llvmpipe")),
    FiveBitsCutOff("five-bits-cut-off", Rule::Blend,
        "R5G6B5 is rounded to 8 bits a channel, and the low bits are then dropped.", Some("Mesa lavapipe")),
    TenBitsCutOff("ten-bits-cut-off", Rule::Blend,
        "A 10-bit channel is rounded to 16 bits, and the low bits are then dropped.", Some("Mesa llvmpipe, lavapipe")),
    FoggedAlpha("fogged-alpha", Rule::Alpha,
        "Alpha is blended with FOGCOLOR's alpha.", None),
    FogBeforeTexture("fog-before-texture", Rule::AfterTexture,
        "Fog is applied before the texture, which then tints the fog.", Some("iXit/Mesa-3D 117")),
    FogAfterFrameBlend("fog-after-frame-blend", Rule::BeforeFrameBlend,
        "Fog is applied after frame-buffer blending.", None),
    BlackAdditiveFog("black-additive-fog", Rule::BeforeFrameBlend,
        "Under additive blending the fog is made black, which is the application's job.", None),
    Ps1NotDrawn("ps1-not-drawn", Rule::AfterShader,
        "Nothing is drawn with a 1.x pixel shader, although the device claims to run them.", Some("Wine 10.0, Vulkan renderer")),
    PixelShaderUnfogged("pixel-shader-unfogged", Rule::AfterShader,
        "No fog is applied after a 1.x or 2.x pixel shader.", None),

    // Lights
    AttenuationCapped("attenuation-capped", Rule::Attenuation,
        "The attenuation is capped at 1.", None),
    AttenuationTermsSwapped("attenuation-terms-swapped", Rule::Attenuation,
        "The linear and the quadratic coefficient have changed places.", None),
    CoarseReciprocal("coarse-reciprocal", Rule::Attenuation,
        "The attenuation comes from a 12-bit estimate of the reciprocal.", Some("SwiftShader")),
    LightRangeIgnored("light-range-ignored", Rule::LightRange,
        "A light reaches past its range, as in OpenGL.", None),
    LightRangeExclusive("light-range-exclusive", Rule::LightRange,
        "A vertex exactly at the range is left dark.", Some("Mesa Nine")),
    SpotGlForm("spot-gl-form", Rule::Cone,
        "The spot factor is OpenGL's rho^falloff, not the ramp between the cones.", Some("d9vk 87a36de66")),
    SpotAsPoint("spot-as-point", Rule::Cone,
        "A spot light has no cone.", Some("xemu-project/xemu 275")),
    FullConeAngles("full-cone-angles", Rule::Cone,
        "Theta and phi are not halved.", None),
    FalloffIgnored("falloff-ignored", Rule::Cone,
        "The ramp between the cones is not raised to the falloff.", None),
    DirectionNotUnit("direction-not-unit", Rule::LightSpace,
        "A light's direction is used without being normalised.", Some("d9vk c1760daf3")),
    LightSpace("light-space", Rule::LightSpace,
        "Lights stay in world space while vertices are in eye space.", Some("d9vk 69ebe3448")),
    NormalLikePosition("normal-like-position", Rule::LightSpace,
        "Normals take world * view, not its inverse transpose.", None),
    SingularUnlit("singular-unlit", Rule::Singular,
        "A world * view without an inverse makes the normals NaN, so no diffuse light arrives.", Some("doitsujin/dxvk 2480")),
    DiffuseCapped("diffuse-capped", Rule::LongNormal,
        "N.L is capped at 1, so a normal longer than 1 does not brighten the light in full.", Some("Wine 8.0, DXVK 2.6")),
    AmbientUnattenuated("ambient-unattenuated", Rule::LightAmbient,
        "A light's ambient term is not scaled by attenuation and cone.", None),
    SpecularUnattenuated("specular-unattenuated", Rule::Specular,
        "A light's specular term is not scaled by attenuation and cone.", None),
    SpecularFromBehind("specular-from-behind", Rule::Specular,
        "A light behind the surface still gives a highlight.", None),

    // State
    StaleState("stale-state", Rule::CurrentState,
        "A draw uses an earlier draw's state: a change of fog state alone marks nothing dirty.", Some("doitsujin/dxvk 6589966fc")),
    StaleProjection("stale-projection", Rule::CurrentState,
        "The choice between Z and W is not made again when only the projection changes.", None),
    StaleBypass("stale-bypass", Rule::CurrentState,
        "Once XYZRHW vertices have bypassed a vertex shader, it stays bypassed until another one is set.", Some("Wine 10.0")),
    StaleLight("stale-light", Rule::CurrentState,
        "A change to a light alone does not reach the shader.", None),
    BlockDropsFog("block-drops-fog", Rule::CurrentState,
        "Applying a state block leaves the fog states as they were.", None),
    BlockKeepsLight("block-keeps-light", Rule::CurrentState,
        "A state block does not record that a light is switched off.", Some("DXVK 2.6")),
    MultiplyUnnoticed("multiply-unnoticed", Rule::MultiplyTransform,
        "After MultiplyTransform on the world or the view, draws use the matrix as it was.", Some("Wine 10.0")),
    ResetKeepsState("reset-keeps-state", Rule::Reset,
        "Reset leaves the matrices as they were, and the lights on.", Some("DXVK 2.6")),
    ResetLeaksLights("reset-leaks-lights", Rule::Reset,
        "Each light that is on at a Reset takes one of the eight active lights away for good.", Some("Wine 8.0")),

    // Shaders
    CallIgnored("call-ignored", Rule::Shader,
        "A shader's call, callnz and ret do nothing.", Some("DXVK 2.6")),
    M4x4NotDrawn("m4x4-not-drawn", Rule::Shader,
        "Nothing is drawn with a shader that holds m4x4.", Some("Wine 10.0, Vulkan renderer")),
    ExppNotDrawn("expp-not-drawn", Rule::Shader,
        "Nothing is drawn with a vs_1_1 shader whose expp writes oFog.", Some("Wine 8.0")),
    PredicateIgnored("predicate-ignored", Rule::Shader,
        "An instruction with a predicate is carried out whatever that holds.", Some("Wine 8.0")),
}

impl Fault {
    /// What lies beneath a Direct3D layer and is known to cause it, so that the layer itself is not to be accused.
    pub fn cause_beneath(self) -> Option<&'static str> {
        (self == Self::DepthBiasDoubled).then_some("Mesa's llvmpipe and lavapipe count each step of a depth bias twice")
    }

    /// Whether a looser profile accepts it, so that it exceeds this project's policy and breaks no rule of Direct3D.
    pub fn is_of_precision(self) -> bool {
        matches!(
            self,
            Self::EqualEpsilon
                | Self::ByteFactor
                | Self::Truncation
                | Self::RoundedTwice
                | Self::FiveBitsCutOff
                | Self::TenBitsCutOff
                | Self::CoarseReciprocal
                | Self::LightRangeExclusive
        )
    }
}
