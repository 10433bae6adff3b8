//! The suite against the software backend: faultless, with each variant, and with each catalogued fault.

use std::sync::LazyLock;

use fogcheck::check::check;
use fogcheck_backends::software::{Fault, Faults, Software};
use fogcheck_backends::{Backend, Device, DriverError};
use fogcheck_cases::{CALIBRATED, Case, Work, suite};
use fogcheck_oracle::{Formula, Member, Pixel, Profile, Quirk, Quirks, Rule, Scene};
use fogcheck_reports::{Finding, Kind, Run, Setup, Status};
use fogcheck_runner::Runner;
use rayon::prelude::*;

/// Every case, with a few samples of each scene, which makes a run for each fault affordable.
static THINNED: LazyLock<Vec<Case>> = LazyLock::new(|| {
    let thin = |mut case: Case| {
        if let Work::Scenes(scenes) = case.work() {
            let mut scenes = scenes.into_owned();
            for samples in scenes.iter_mut().filter_map(|scene| scene.samples.as_mut()) {
                (samples.x, samples.y) = (samples.x + samples.width / 3, samples.y + samples.height / 3);
                (samples.width, samples.height) = (samples.width.min(2), 1);
            }
            let rule = case.rule;
            case = Case::of_scenes(case.name, case.description, scenes);
            case.rule = rule;
        }
        case
    };
    suite().into_par_iter().map(thin).collect()
});

fn run(backend: &dyn Backend, cases: &[Case]) -> Run {
    check(&Runner::start(backend, Profile::Fp32).unwrap(), Setup::default(), &Vec::from_iter(cases), || ()).unwrap()
}

fn with(faults: &[Fault]) -> Software {
    Software::new(faults.iter().copied().collect(), Quirks::EMPTY)
}

/// The diagnosed ones, and the unexplained.
fn findings(run: &Run) -> (Vec<&Finding>, Vec<&Finding>) {
    run.findings.iter().partition(|finding| !finding.faults.is_empty())
}

fn failing(run: &Run) -> Vec<&str> {
    run.rows.iter().filter(|row| row.status.is_failure()).map(|row| row.case.as_str()).collect()
}

#[test]
fn the_faultless_rasteriser_passes_every_case() {
    let run = run(&with(&[]), &suite());
    assert_eq!(run.count(Status::Pass) + run.count(Status::Info), run.rows.len(), "{:?}", failing(&run));
    assert!(run.rows.iter().all(|row| row.fault.is_empty()));
    assert!(run.rows.iter().all(|row| row.status == Status::Info || row.undecided_samples == 0));
}

#[test]
fn a_rasteriser_with_any_quirk_passes_and_its_variant_is_named() {
    let singles = CALIBRATED.map(|quirk| Quirks::EMPTY.with(quirk));
    // A factor that travels in a byte is clamped on the way.
    let together = CALIBRATED.into_iter().filter(|&quirk| quirk != Quirk::LateOFogClamp).collect();
    for quirks in singles.into_iter().chain([together]) {
        let run = run(&Software::new(Faults::EMPTY, quirks), &THINNED);
        let names: Vec<_> = quirks.iter().map(|quirk| quirk.name).collect();
        assert_eq!(failing(&run), [""; 0], "with {names:?}");
        let mut variants: Vec<_> = quirks.iter().filter(|quirk| quirk.is_variant()).map(|quirk| quirk.name).collect();
        variants.sort_unstable();
        let named = run.setup.variants.iter().filter(|(_, answer)| *answer == "yes").map(|(name, _)| name.as_str());
        assert_eq!(named.collect::<Vec<_>>(), variants);
    }
}

/// What is wrong with the diagnosis of a run that has just this fault.
fn misdiagnosis(fault: Fault, cases: &[Case]) -> Option<String> {
    let run = run(&with(&[fault]), cases);
    let (diagnosed, unexplained) = findings(&run);
    let kind = match fault {
        _ if !fault.rule.grade.is_settled() => None,
        _ if fault.is_of_precision() => Some(Kind::Precision),
        _ => Some(Kind::Rule),
    };
    let named: Vec<_> = diagnosed.iter().map(|finding| (finding.faults.join("|"), finding.kind)).collect();
    let others_are_unsettled = named.iter().skip(1).all(|(_, kind)| kind.is_none());
    let unexplained: Vec<_> = unexplained.iter().flat_map(|group| &group.cases).collect();
    let gravest = run.rows.iter().filter_map(|row| row.kind).max();
    let is_right = gravest == kind
        && named.first() == Some(&(fault.name.into(), kind))
        && others_are_unsettled
        && unexplained.is_empty();
    (!is_right).then(|| format!("{}: named {named:?}, unexplained {unexplained:?}", fault.name))
}

fn assert_each_fault_is_named(cases: &[Case]) {
    let wrong: Vec<_> = Fault::ALL.iter().filter_map(|&fault| misdiagnosis(fault, cases)).collect();
    assert!(Fault::ALL.len() >= 50 && wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn each_fault_is_caught_and_named_first() {
    assert_each_fault_is_named(&THINNED);
}

#[test]
#[ignore = "runs the whole suite once for each fault; .ci/full does it"]
fn each_fault_is_caught_and_named_first_on_all_samples() {
    assert_each_fault_is_named(&suite());
}

#[test]
fn several_faults_at_once_are_all_named() {
    let faults = [Fault::ZForW, Fault::ExpBase2, Fault::FoggedAlpha, Fault::SpotGlForm];
    let run = run(&with(&faults), &THINNED);
    let (diagnosed, unexplained) = findings(&run);
    let mut named: Vec<_> = diagnosed.iter().flat_map(|finding| finding.faults.clone()).collect();
    named.sort_unstable();
    assert_eq!(named, ["exp-base-2", "fogged-alpha", "spot-gl-form", "z-for-w"]);
    assert!(run.rows.iter().any(|row| row.fault.0.len() == 3));
    assert_eq!(Vec::from_iter(unexplained.iter().flat_map(|group| &group.cases)), [""; 0]);
}

/// A driver with a fault that is in no list: it alters each scene before it draws it.
struct Tampering(Software, fn(&mut Scene, f32), f32);

impl Backend for Tampering {
    fn device(&self) -> &Device {
        self.0.device()
    }

    fn draw(&self, scenes: &[Scene]) -> Result<Vec<Pixel>, DriverError> {
        let mut scenes = scenes.to_vec();
        scenes.iter_mut().for_each(|scene| self.1(scene, self.2));
        self.0.draw(&scenes)
    }

    fn evaluate(&self, formula: &Formula, inputs: &[f32]) -> Result<Vec<f32>, DriverError> {
        self.0.evaluate(formula, inputs)
    }

    fn is_parallel(&self) -> bool {
        true
    }
}

#[test]
fn an_error_of_a_thousandth_in_any_parameter_fails_and_is_not_forced_into_a_match() {
    let alterations: [fn(&mut Scene, f32); 12] = [
        |scene, by| scene.state.fog.start *= by,
        |scene, by| scene.state.fog.end *= by,
        |scene, by| scene.state.fog.density *= by,
        |scene, by| {
            scene.geometry.vertices.iter_mut().for_each(|vertex| vertex.o_fog = vertex.o_fog.map(|fog| fog * by))
        },
        |scene, by| scene.state.raster.depth_bias *= by,
        |scene, by| scene.state.lighting.lights.iter_mut().for_each(|light| light.att0 *= by),
        |scene, by| scene.state.lighting.lights.iter_mut().for_each(|light| light.att1 *= by),
        |scene, by| scene.state.lighting.lights.iter_mut().for_each(|light| light.att2 *= by),
        |scene, by| scene.state.lighting.lights.iter_mut().for_each(|light| light.range *= by),
        |scene, by| scene.state.lighting.lights.iter_mut().for_each(|light| light.theta *= by),
        |scene, by| scene.state.lighting.lights.iter_mut().for_each(|light| light.phi *= by),
        |scene, by| scene.state.lighting.lights.iter_mut().for_each(|light| light.falloff *= by),
    ];
    for (number, alter) in alterations.into_iter().enumerate() {
        for by in [0.999, 1.001] {
            let run = run(&Tampering(with(&[]), alter, by), &THINNED);
            let (diagnosed, unexplained) = findings(&run);
            // Parting start from an equal end does turn vertex fog into a step, and it is right to say so.
            let is_forced = |finding: &&&Finding| finding.kind.is_some() && finding.rule != Rule::EqualVertex.id;
            let named: Vec<_> = diagnosed.iter().filter(is_forced).map(|finding| &finding.faults).collect();
            assert!(!unexplained.is_empty(), "alteration {number} by {by} went unseen");
            assert!(named.is_empty(), "alteration {number} by {by} was put down to {named:?}");
        }
    }
}
