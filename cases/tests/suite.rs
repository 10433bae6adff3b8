//! The suite as a whole: its size, its coverage, and snapshots of what it expects.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fmt::Write;

use fogcheck_cases::{CALIBRATED, Case, Work, calibration_scenes, random, suite};
use fogcheck_oracle::scene::{LightType, Path, Route};
use fogcheck_oracle::{
    Capabilities, Expectation, Feature, Grade, Limitation, Member, Outcome, Profile, Quirk, Quirks, Range, Rule, Scene,
    Set, Setting, Source, TargetFormat,
};
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;

fn exact(quirks: Quirks) -> Setting {
    Setting { profile: Profile::Exact, quirks, ..Setting::default() }
}

#[test]
fn names_are_unique_and_plain() {
    let suite = suite();
    assert!(suite.is_sorted_by(|a, b| a.name < b.name));
    for Case { name, description, .. } in &suite {
        assert!(name.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || ".-".contains(c)), "{name}");
        assert!(description.ends_with(['.', '?']), "{name}");
    }
}

#[test]
fn every_rule_has_a_case() {
    let covered: BTreeSet<_> = suite().iter().map(|case| case.rule).collect();
    let missing: Vec<_> = Rule::ALL.iter().filter(|rule| !covered.contains(rule)).collect();
    assert_eq!(missing, [] as [&Rule; 0]);
}

#[test]
fn scenes_are_drawable_and_bear_on_their_rule() {
    // Some questions come up only on such a device.
    let variants = exact(Quirks::EMPTY.with(Quirk::ClampedBounds).with(Quirk::ClipZ));
    let limited =
        Vec::from_iter(Limitation::ALL.iter().map(|&it| Setting { limitations: Set::EMPTY.with(it), ..variants }));
    for case in suite().iter().filter(|case| !case.scenes().is_empty()) {
        let mut is_on_topic = case.rule == Rule::CurrentState;
        for (index, scene) in case.scenes().iter().enumerate() {
            assert_eq!(scene.check(), Ok(()), "{} scene {index}", case.name);
            let rules = Expectation::new(scene, exact(Quirks::EMPTY)).rules();
            let open = rules.iter().find(|rule| rule.grade == Grade::Open && case.rule.grade != Grade::Open);
            assert_eq!(open, None, "{} scene {index} raises an open question", case.name);
            is_on_topic |=
                rules.has(case.rule) || limited.iter().any(|&it| Expectation::new(scene, it).rules().has(case.rule));
        }
        assert!(is_on_topic, "no scene of {} meets {}", case.name, case.rule.id);
    }
}

#[test]
fn the_suite_is_large_without_padding() {
    let mut scenes = HashSet::new();
    for scene in suite().iter().flat_map(|case| case.scenes().into_owned()) {
        let mut unplaced = scene.with(|it| {
            it.state.viewport = Scene::default().state.viewport;
            it.samples = None;
        });
        unplaced.geometry.vertices.iter_mut().for_each(|vertex| vertex.position[..2].fill(0.0));
        scenes.insert(serde_json::to_string(&unplaced).unwrap());
    }
    assert!(scenes.len() >= 30_000, "{} different scenes", scenes.len());
}

/// What every path has to meet: each source of the factor, each kind of distance and each type of light.
#[rustfmt::skip]
const SUBJECTS: [&str; 16] = [
    "Disabled", "ShaderModel3", "Table", "Pretransformed", "OFog", "OD1", "Unwritten", "Vertex", "SpecularAlpha",
    "distance.z", "distance.w", "distance.eye-z", "distance.range", "Point", "Spot", "Directional",
];

/// Direct3D instances no fixed function, and generates texture coordinates for nothing else.
fn is_impossible(path: Path, subject: &str) -> bool {
    let of_shaders = ["ShaderModel3", "OFog", "OD1", "Unwritten"].contains(&subject);
    match path {
        Path::Instanced => !of_shaders && !["Disabled", "Table", "distance.z", "distance.w"].contains(&subject),
        _ if path.generates_coordinates() => of_shaders || subject == "Pretransformed",
        _ => false,
    }
}

#[test]
fn every_path_meets_every_source_distance_and_light() {
    let mut met = BTreeSet::new();
    for case in suite().iter().filter(|case| case.rule.grade.is_settled()) {
        for scene in case.scenes().iter().filter(|scene| scene.route != Route::EMPTY) {
            let (expectation, at) = (Expectation::new(scene, Setting::default()), scene.sample_area().centre());
            if expectation.judge(at, expectation.sample(at).reference).outcome != Outcome::Pass {
                continue;
            }
            let lights = [LightType::Point, LightType::Spot, LightType::Directional];
            let mut subjects = vec![format!("{:?}", Source::of(scene)).split('(').next().unwrap().to_owned()];
            subjects.extend(expectation.rules().iter().map(|rule| rule.id.to_owned()));
            subjects.extend(lights.iter().filter(|&&kind| scene.has_light(kind)).map(|kind| format!("{kind:?}")));
            met.extend(scene.route.iter().flat_map(|path| subjects.iter().map(move |it| (path, it.clone()))));
        }
    }
    let paths = Path::ALL.iter().copied().filter(|path| path.rule.grade.is_settled());
    let pairs = Vec::from_iter(paths.flat_map(|path| SUBJECTS.map(|subject| (path, subject))));
    let (possible, impossible): (Vec<_>, Vec<_>) = pairs.into_iter().partition(|&(path, it)| !is_impossible(path, it));
    let is_met = |&(path, subject): &(Path, &str)| met.contains(&(path, subject.to_owned()));
    assert_eq!(Vec::from_iter(possible.iter().filter(|pair| !is_met(pair))), [] as [&(Path, &str); 0]);
    assert!(!impossible.iter().any(is_met));
    println!("{} pairs meet, and {} can't", possible.len(), impossible.len());
}

#[test]
fn every_pair_of_crossed_values_meets() {
    let axes = |case: &Case| {
        let (scene, words) = (&case.scenes()[0], Vec::from_iter(case.name.split('.').map(String::from)));
        let flags = [scene.state.raster.flat_shading, scene.state.fog.range, scene.state.blend.texture.is_some()]
            .map(|flag| flag.to_string());
        let modes = [scene.state.fog.table_mode, scene.state.fog.vertex_mode].map(|mode| format!("{mode:?}"));
        [&words[3..7], &flags, &modes].concat()
    };
    let rows: Vec<_> = suite().iter().filter(|case| case.name.starts_with("fog.cross.")).map(axes).collect();
    let values = |axis: usize| rows.iter().map(|row| row[axis].as_str()).collect::<BTreeSet<_>>();
    let mode_pairs: BTreeSet<_> = suite()
        .iter()
        .filter_map(|case| case.scenes().last().cloned())
        .map(|scene| format!("{:?}", [scene.state.fog.table_mode, scene.state.fog.vertex_mode]))
        .collect();
    assert_eq!(mode_pairs.len(), 16);
    for (a, b) in (0..7).flat_map(|a| (a + 1..9).map(move |b| (a, b))) {
        for (x, y) in values(a).into_iter().flat_map(|x| values(b).into_iter().map(move |y| (x, y))) {
            let is_impossible = (a, b) == (0, 1) && (x == "vs30") != (y == "ps30");
            assert!(is_impossible || rows.iter().any(|row| row[a] == x && row[b] == y), "{x} never meets {y}");
        }
    }
}

#[test]
fn calibration_shows_every_variant() {
    assert!(Quirk::ALL.iter().all(|quirk| !quirk.is_variant() || CALIBRATED.contains(quirk)));
    let scenes =
        |quirk| calibration_scenes(quirk, TargetFormat::A32B32G32R32F).into_iter().map(move |scene| (quirk, scene));
    assert!(CALIBRATED.into_iter().all(|quirk| scenes(quirk).count() > 0));
    for (quirk, ref scene) in CALIBRATED.into_iter().flat_map(scenes) {
        assert_eq!(scene.check(), Ok(()), "{}", quirk.name);
        let at = scene.sample_area().pixels().next().unwrap();
        let reference = |quirks| Expectation::new(scene, exact(quirks)).sample(at).reference;
        assert_ne!(reference(Quirks::EMPTY), reference(Quirks::EMPTY.with(quirk)), "{}", quirk.name);
    }
}

#[test]
fn the_reference_of_a_random_scene_passes_under_every_profile() {
    let mut runner = TestRunner::deterministic();
    let mut undecided = 0;
    for _ in 0..3000 {
        let [states, values] = random::choices().new_tree(&mut runner).unwrap().current();
        let scene = random::scene(states, values);
        assert_eq!(scene.check(), Ok(()), "{scene:#?}");
        let at = scene.sample_area().pixels().last().unwrap();
        for profile in Profile::ALL {
            let expectation = Expectation::new(&scene, Setting { profile, ..Setting::default() });
            let outcome = expectation.judge(at, expectation.sample(at).reference).outcome;
            assert!(matches!(outcome, Outcome::Pass | Outcome::Undecided), "{profile:?} {scene:#?}");
            undecided += usize::from(outcome == Outcome::Undecided && profile == Profile::Fp32);
        }
    }
    assert!(undecided < 30, "{undecided} scenes check nothing");
}

/// FNV-1a, which no Rust release will change.
fn digest(state: &mut u64, words: impl IntoIterator<Item = u32>) {
    words.into_iter().for_each(|word| *state = (*state ^ u64::from(word)).wrapping_mul(0x100_0000_01b3));
}

/// The case's first expected value, and a digest of all its inputs and expectations.
fn expectations(case: &Case) -> String {
    let (mut state, mut first, mut count) = (0xcbf2_9ce4_8422_2325, None, 0);
    let mut note = |reference: f32, accepted: Range| {
        digest(&mut state, [reference, accepted.low, accepted.high].map(f32::to_bits));
        first.get_or_insert((reference, accepted));
        count += 1;
    };
    let inputs = match case.work() {
        Work::Scenes(scenes) => {
            for scene in scenes.iter() {
                let expectation = Expectation::new(scene, Setting::default());
                for sample in scene.sample_area().pixels().map(|at| expectation.sample(at)) {
                    scene
                        .state
                        .target
                        .decode(sample.reference)
                        .into_iter()
                        .zip(sample.accepted)
                        .for_each(|(a, b)| note(a, b));
                }
            }
            serde_json::to_string(&scenes).unwrap()
        }
        Work::Curves(curves) => {
            for (formula, &input) in
                curves.iter().flat_map(|curve| curve.inputs.iter().rev().map(|x| (curve.formula, x)))
            {
                note(formula.reference(input), formula.accepted(input, Profile::Fp32).hull());
            }
            format!("{curves:?}")
        }
    };
    digest(&mut state, inputs.bytes().map(u32::from));
    let (reference, Range { low, high }) = first.unwrap();
    format!("{reference} in {low}..{high}, {count} values, digest {state:016x}")
}

/// If one of these changes, so does the meaning of stored results: raise `SUITE_VERSION`.
#[test]
fn expectations_match_their_snapshots() {
    let mut groups: BTreeMap<String, String> = BTreeMap::new();
    for case in suite() {
        let depth = if case.name.starts_with("fog.") { 2 } else { 1 };
        let group = case.name.split('.').take(depth).collect::<Vec<_>>().join(".");
        writeln!(groups.entry(group).or_default(), "{}: {}", case.name, expectations(&case)).unwrap();
    }
    for (group, lines) in groups {
        insta::assert_snapshot!(group, lines, "each case's first value, and a digest of all");
    }
}

/// A program that was written for version 1 of the protocol may refuse any other field.
#[test]
fn a_backend_gets_nothing_that_it_has_not_declared() {
    let mut device = Capabilities::full();
    device.features.retain(|&feature| feature < Feature::Routes);
    let later_fields = "route topology indices fill_mode depth_range more_worlds tween_factor software_processing \
        vertex_program pixel_program second_weight third_weight second_position second_normal texcoord";
    let mut runner = TestRunner::deterministic();
    let random = (0..2000).map(|_| random::choices().new_tree(&mut runner).unwrap().current());
    let scenes = suite().into_iter().flat_map(|case| case.scenes().into_owned());
    for scene in scenes.chain(random.map(|[states, values]| random::scene(states, values))) {
        if scene.missing_capability(&device).is_none() {
            let (text, viewport) = (serde_json::to_string(&scene).unwrap(), scene.state.viewport);
            assert!(later_fields.split(' ').all(|field| !text.contains(&format!("\"{field}\""))), "{text}");
            assert!(scene.geometry.vertices.len() <= 3 && viewport.right().max(viewport.bottom()) <= 1024, "{text}");
        }
    }
}
