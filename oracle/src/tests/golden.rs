//! Snapshots of every bit that the oracle gives for a few awkward inputs, so that no bound moves unnoticed.
//!
//! They show that a value has not changed. That it is right is for the other tests to show.

pub mod scenes;

use std::fmt::{Debug, Write};

use super::with_quirks;
use crate::FogMode::{Exp, Exp2, Linear};
use crate::scene::Path;
use crate::{
    Attenuation, Blend, Expectation, Fog, FogStage, Formula, Limitation, Member, Profile, Quirk, Rule, Scene, Set,
    Setting, Spot,
};

/// FNV-1a of the debug text, which spells out every float.
fn digest(value: &impl Debug) -> u32 {
    format!("{value:?}").bytes().fold(0x811c_9dc5, |state, byte| (state ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

/// Devices that less evidence reaches: each has one limitation, and raises negative bounds.
fn limited() -> impl Iterator<Item = Setting> {
    let with =
        |&limitation| Setting { limitations: Set::EMPTY.with(limitation), ..with_quirks(&[Quirk::ClampedBounds]) };
    Limitation::ALL.iter().map(with)
}

/// The scene's red, and a digest of its answers under each profile, each limitation, and each quirk that bears on it.
fn summary(scene: &Scene) -> String {
    let at = scene.sample_area().pixels().next().unwrap();
    let usual = Expectation::new(scene, Setting::default());
    let profiles = Profile::ALL.map(|profile| Setting { profile, ..Setting::default() });
    let quirks = Quirk::ALL.iter().filter(|quirk| usual.rules().has(quirk.rule)).map(|&quirk| with_quirks(&[quirk]));
    let answers = |setting| {
        let expected = Expectation::new(scene, setting);
        let rules: Vec<_> = expected.rules().iter().map(|rule| rule.id).collect();
        (rules, expected.sample(at), expected.steps(at))
    };
    let answers: Vec<_> = profiles.into_iter().chain(limited()).chain(quirks).map(answers).collect();
    let sample = usual.sample(at);
    let (red, accepted) = (scene.state.target.decode(sample.reference)[0], sample.accepted[0]);
    format!("{red:?} in {:?}..={:?}, {:08x}", accepted.low, accepted.high, digest(&answers))
}

#[test]
fn scenes() {
    let lines = scenes::all().into_iter().map(|(name, scene)| {
        assert_eq!(scene.validate(), Ok(()), "{name}");
        format!("{name}: {}\n", summary(&scene))
    });
    insta::assert_snapshot!(lines.collect::<String>());
}

#[test]
fn the_scenes_meet_every_rule() {
    let mut met = Vec::new();
    for (_, scene) in scenes::all() {
        met.extend(
            limited()
                .chain([Setting::default(), with_quirks(&[Quirk::ClipZ])])
                .map(|setting| Expectation::new(&scene, setting).rules()),
        );
    }
    met.push(Path::ALL.iter().map(|path| path.rule).collect());
    let unmet: Vec<_> = Rule::ALL.iter().filter(|&&rule| !met.iter().any(|rules| rules.has(rule))).collect();
    assert!(unmet.is_empty(), "{unmet:?}");
}

#[test]
fn formulas() {
    let fog = |mode, start, end, density| Formula::Fog(Fog { start, end, density, ..Fog::new(mode) });
    let vertex_fog = |mode, start, end| Formula::Fog(Fog { stage: FogStage::Vertex, start, end, ..Fog::new(mode) });
    let light = |range, [att0, att1, att2]: [f32; 3]| Formula::Attenuation(Attenuation { range, att0, att1, att2 });
    let spot = |theta, phi, falloff| Formula::Spot(Spot { theta, phi, falloff });
    let blend = |color, fog_color| Formula::Blend(Blend { color, fog_color });
    let inputs = [0.37, -0.3, 0.0, 1e-20, 0.11, 0.5, 0.7, 0.83, libm::cosf(0.45), 0.97, 1.0, 2.9, 41.3, 1e30];
    let mut lines = String::new();
    for (name, formula) in [
        ("linear", fog(Linear, -0.7, 3.1, 1.0)),
        ("linear, narrow", fog(Linear, 0.3, 0.71, 1.0)),
        ("linear, a step", fog(Linear, 0.7, 0.7, 1.0)),
        ("linear, reversed", fog(Linear, 0.9, 0.5, 1.0)),
        ("exp", fog(Exp, 0.0, 1.0, 1.7)),
        ("exp2", fog(Exp2, 0.0, 1.0, 1.7)),
        ("exp2, thin", fog(Exp2, 0.0, 1.0, 0.003)),
        ("vertex linear", vertex_fog(Linear, 0.2, 3.1)),
        ("vertex linear, start = end", vertex_fog(Linear, 0.7, 0.7)),
        ("vertex exp", vertex_fog(Exp, 0.0, 1.0)),
        ("attenuation", light(2.9, [0.3, 0.7, 1.9])),
        ("attenuation, quadratic", light(1e19, [0.0, 0.0, 0.013])),
        ("spot", spot(0.9, 2.8, 2.7)),
        ("spot, narrow", spot(0.3, 0.9, 0.4)),
        ("spot, no falloff", spot(0.9, 2.8, 0.0)),
        ("spot, hard edge", spot(0.9, 0.9, 1.0)),
        ("blend", blend(0.83, 0.21)),
        ("blend, beyond 0..1", blend(-0.4, 5.3)),
    ] {
        let mut references = inputs;
        formula.references(&inputs, &mut references);
        assert_eq!(references, inputs.map(|input| formula.reference(input)));
        let accepted = inputs.map(|input| Profile::ALL.map(|profile| formula.accepted(input, profile)));
        let (value, range) = (references[0], accepted[0][1].hull());
        writeln!(lines, "{name}: {value:?} in {:?}..={:?}, {:08x}", range.low, range.high, digest(&accepted)).unwrap();
    }
    insta::assert_snapshot!(lines);
}
