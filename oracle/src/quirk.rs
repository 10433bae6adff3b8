//! The points on which correct implementations differ, or may differ.
//!
//! A quirk of a settled rule is a *variant*: a driver has it or not, throughout. A quirk of an unsettled rule is a
//! *candidate*: every sample is accepted with it and without it.

use crate::{Capabilities, Feature, Rule, Set};

/// A set of quirks. The empty set is the behaviour that the evidence favours.
pub type Quirks = Set<Quirk>;

/// What is known of a [`Quirk`].
#[derive(Debug)]
pub struct QuirkRow {
    /// The stable name.
    pub name: &'static str,
    /// The rule that it belongs to.
    pub rule: Rule,
    /// A capability by which a device promises not to have the quirk.
    pub ruled_out_by: Option<Feature>,
    /// What an implementation does without the quirk.
    pub usual: &'static str,
    /// What it does with it.
    pub effect: &'static str,
}

crate::table! {
    /// One departure from the usual behaviour that breaks no rule. It dereferences to its [`QuirkRow`].
    Quirk: QuirkRow { name, rule, ruled_out_by, usual, effect }

    ClipZ("clip-z", Rule::ZDistance, None,
        "device depth with bias", "clip z without bias, as NVIDIA"),
    AbsoluteDepth("absolute-depth", Rule::NegativeDepth, None,
        "signed depth", "absolute depth, as GeForce 8 and later"),
    ClampedBounds("clamped-bounds", Rule::NegativeBounds, None,
        "start and end as given", "a negative start or end raised to 0, as Radeon R200"),
    LateOFogClamp("late-ofog-clamp", Rule::OFogClampOrder, Some(Feature::FogVertexClamped),
        "oFog clamped at each vertex", "oFog clamped at each pixel"),
    AffineColor("affine-color", Rule::ColorPerspective, Some(Feature::ColorPerspective),
        "colours corrected for perspective", "colours linear on the screen"),
    ByteVertexFactor("byte-vertex-factor", Rule::FactorBits, Some(Feature::FogAndSpecularAlpha),
        "a float factor from vertex fog", "an 8-bit factor from vertex fog"),
    ByteShaderFactor("byte-shader-factor", Rule::FactorBits, Some(Feature::FogAndSpecularAlpha),
        "a float factor from shaders", "an 8-bit factor from shaders"),

    ClearAtEqual("clear-at-equal", Rule::AtEqual, None, "total fog", "no fog"),
    ReversedStep("reversed-step", Rule::ReversedTable, None, "the formula", "a step at end"),
    EqualStep("equal-step", Rule::EqualOnCpu, None, "total fog", "a step at end"),
    EqualClear("equal-clear", Rule::EqualOnCpu, None, "total fog", "no fog"),
    StepAtEnd("step-at-end", Rule::ReversedOnCpu, None, "the formula", "a step at end"),
    StepAtStart("step-at-start", Rule::ReversedOnCpu, None, "the formula", "a step at start"),
    LoweredBounds("lowered-bounds", Rule::ClampReach, None, "as given", "bounds above 1 lowered to 1"),
    RaisedWBounds("raised-w-bounds", Rule::ClampReach, None, "as given", "negative bounds raised to 0 in W fog"),
    UnclampedFactor("unclamped-factor", Rule::NegativeDensity, None, "a factor of 1", "a factor above 1"),
    ClearUnwritten("clear-unwritten", Rule::Unwritten, None, "a factor of 0", "a factor of 1"),
    DroppedOD1("dropped-od1", Rule::SoftwareOD1, None, "oD1's alpha", "a factor of 0"),
    ClearWithoutSpecular("clear-without-specular", Rule::MissingSpecular, None, "a factor of 0", "a factor of 1"),
    LitAlpha("lit-alpha", Rule::LitSpecularAlpha, None, "the vertex's alpha", "the lit alpha"),
    ElementFactor("element-factor", Rule::FogElement, None, "ignored", "a factor"),
    ElementDistance("element-distance", Rule::FogElement, None, "ignored", "a distance"),
    FactorInV1("factor-in-v1", Rule::SpecularInput, None, "the specular alpha", "the fog factor"),
    ZeroInV1("zero-in-v1", Rule::SpecularInput, None, "the specular alpha", "0"),
    OddProjectionZ("odd-projection-z", Rule::OddProjection, None, "W", "Z"),
    UnsetProjectionW("unset-projection-w", Rule::UnsetProjection, None, "Z", "W"),
    UnsetProjectionOne("unset-projection-one", Rule::UnsetProjection, None, "Z", "a distance of 1"),
    RangedClipZ("ranged-clip-z", Rule::RangedClipZ, None, "clip z as it is", "the depth within the range, times w"),
    BiasedLines("biased-lines", Rule::LineBias, None, "no bias", "the bias"),
    DroppedBias("dropped-bias", Rule::UntestedBias, None, "the bias", "no bias"),
    CappedBias("capped-bias", Rule::UntestedBias, None, "the bias", "the bias, up to a depth of 1"),
    RaisedDepth("raised-depth", Rule::BelowZero, None, "neither", "a depth of 0"),
    UnclampedExp("unclamped-exp", Rule::BelowZero, None, "neither", "a factor above 1"),
    RangeUnheeded("range-unheeded", Rule::RangeOnCpu, None, "the range", "eye z"),
    SignedEyeZ("signed-eye-z", Rule::OlderEyeZ, None, "the absolute value", "the signed value"),
    WrittenDepth("written-depth", Rule::DepthOutput, None, "the interpolated depth", "the written depth"),
    DividedEye("divided-eye", Rule::ProjectiveEye, None, "at xyz", "at xyz divided by w"),
    LateFactorClamp("late-factor-clamp", Rule::FactorClampOrder, None, "before interpolation", "after interpolation"),
    AffineFactor("affine-factor", Rule::FactorPerspective, None, "corrected", "linear on the screen"),
    SmoothSpecular("smooth-specular", Rule::FlatSpecular, None, "flat", "interpolated"),
    ClearSprite("clear-sprite", Rule::PointSprite, None, "fogged", "not fogged"),
    FogBeforeSpecular("fog-before-specular", Rule::SpecularOrder, None, "fog after the add", "fog before the add"),
    UnclampedSum("unclamped-sum", Rule::SpecularOverflow, None, "clamped", "not clamped"),
    FogAfterSrgb("fog-after-srgb", Rule::SrgbOrder, None, "fog before the conversion", "fog after the conversion"),
    DarkSingular("dark-singular", Rule::SingularNormal, None, "the cofactors", "a zero normal, on the CPU"),
    PlainSingular("plain-singular", Rule::SingularNormal, None, "the cofactors", "the matrix itself"),
    TransposedSingular("transposed-singular", Rule::SingularNormal, None, "the cofactors", "the matrix's transpose"),
    UnmovedSingular("unmoved-singular", Rule::SingularNormal, None, "the cofactors", "nothing"),
    CappedDiffuse("capped-diffuse", Rule::LongNormal, None, "no cap", "N.L capped"),
    CappedSpecular("capped-specular", Rule::LongNormal, None, "no cap", "N.H capped"),
    PlainBlend("plain-blend", Rule::BlendedNormal, None, "the inverse transpose", "the matrix itself"),
    WorldUnits("world-units", Rule::ScaledView, None, "eye units", "world units"),
    IgnoredFarLight("ignored-far-light", Rule::FarRange, None, "it has no limit", "it has no effect"),
    IgnoredLight("ignored-light", Rule::InvalidLight, None, "the formulas apply", "the light has no effect"),
}

impl Quirk {
    /// Whether a driver must keep to one answer, as against an unsettled question.
    pub fn is_variant(self) -> bool {
        self.rule.grade.is_settled()
    }

    /// Whether a device with these capabilities may have the quirk.
    pub fn is_allowed(self, capabilities: &Capabilities) -> bool {
        !self.ruled_out_by.is_some_and(|feature| capabilities.has(feature))
    }
}

/// Calls `run` with every other way to answer the unsettled questions that come up. `asked` came up with `usual`, and
/// `run` returns those that come up in its turn.
pub(crate) fn other_answers<T>(usual: Quirks, asked: Quirks, mut run: impl FnMut(Quirks) -> (T, Quirks)) -> Vec<T> {
    let (mut tried, mut pending, mut results) = (vec![usual], vec![(usual, asked)], Vec::new());
    while let Some((quirks, asked)) = pending.pop() {
        for other in asked.iter().filter(|&quirk| !Quirk::is_variant(quirk)).map(|quirk| quirks.toggled(quirk)) {
            if !tried.contains(&other) {
                let (result, asked) = run(other);
                tried.push(other);
                pending.push((other, asked));
                results.push(result);
            }
        }
    }
    results
}
