//! How the runner treats drivers that lack something, depart on purpose, forget state or change their mind.

use std::sync::atomic::{AtomicU32, Ordering};

use fogcheck::check::check;
use fogcheck::report::stored_setting;
use fogcheck::selection::one_case;
use fogcheck_backends::software::{Faults, Software};
use fogcheck_backends::{Backend, Device, DriverError};
use fogcheck_oracle::{Feature, Formula, Pixel, Profile, Quirks, Scene};
use fogcheck_reports::{Kind, Row, Setup, Status};
use fogcheck_runner::Runner;

const CASE: &str = "fog.table.w.linear.perspective";

/// The software backend with another description, and with its pixels altered.
struct Double<F> {
    device: Device,
    alter: F,
}

fn faultless() -> Software {
    Software::new(Faults::EMPTY, Quirks::EMPTY)
}

impl<F: Fn(&[Scene], &mut [Pixel]) + Send + Sync> Backend for Double<F> {
    fn device(&self) -> &Device {
        &self.device
    }

    fn draw(&self, scenes: &[Scene]) -> Result<Vec<Pixel>, DriverError> {
        let mut pixels = faultless().draw(scenes)?;
        (self.alter)(scenes, &mut pixels);
        Ok(pixels)
    }

    fn evaluate(&self, formula: &Formula, inputs: &[f32]) -> Result<Vec<f32>, DriverError> {
        faultless().evaluate(formula, inputs)
    }
}

fn row(case: &str, describe: impl Fn(&mut Device), alter: impl Fn(&[Scene], &mut [Pixel]) + Send + Sync) -> Row {
    let mut backend = Double { device: faultless().device().clone(), alter };
    describe(&mut backend.device);
    let runner = Runner::start(&backend, Profile::Fp32).unwrap();
    check(&runner, Setup::default(), &[&one_case(case).unwrap()], || ()).unwrap().rows.remove(0)
}

#[test]
fn a_missing_capability_or_a_departure_skips_with_its_reason() {
    let lacking = row(CASE, |device| _ = device.capabilities.features.remove(&Feature::FogTable), |_, _| ());
    assert_eq!((lacking.status, &*lacking.detail), (Status::Skip, "the device lacks the capability FogTable"));
    let few_lights = row("light.several.5", |device| device.capabilities.max_lights = 4, |_, _| ());
    assert_eq!((few_lights.status, &*few_lights.detail), (Status::Skip, "the device lacks more than 4 active lights"));

    let depart = |device: &mut Device| device.departs_from = vec!["formula.linear".into()];
    assert_eq!(row(CASE, depart, |_, _| ()).detail, "the backend departs from formula.linear on purpose");
    assert_eq!(row("fog.table.w.exp.perspective", depart, |_, _| ()).status, Status::Pass);
}

#[test]
fn a_device_without_w_fog_is_held_to_z_fog() {
    let row = row(CASE, |device| _ = device.capabilities.features.remove(&Feature::WFog), |_, _| ());
    assert_eq!(row.status, Status::Fail);
    assert!(row.fault.iter().any(|fault| fault == "w-for-z"), "{row:?}");
}

#[test]
fn a_stored_run_remembers_that_the_device_lacked_w_fog() {
    let mut backend = Double { device: faultless().device().clone(), alter: |_: &[Scene], _: &mut [Pixel]| () };
    backend.device.capabilities.features.remove(&Feature::WFog);
    let run = check(&Runner::start(&backend, Profile::Legacy).unwrap(), Setup::default(), &[], || ()).unwrap();
    let setting = stored_setting(&run.setup).unwrap();
    assert_eq!((setting.has_w_fog, setting.profile), (false, Profile::Legacy));
}

#[test]
fn a_pixel_that_was_not_drawn_is_reported_as_such() {
    let row = row(CASE, |_| (), |scenes, pixels| pixels.fill(scenes[0].state.target.background()));
    assert_eq!((row.status, row.kind, &*row.detail), (Status::Fail, Some(Kind::Rule), "some pixels were not drawn"));
}

#[test]
fn a_result_that_changes_is_flaky() {
    let draws = AtomicU32::new(0);
    let spoil_once = |scenes: &[Scene], pixels: &mut [Pixel]| {
        if scenes.len() > 1 && draws.fetch_add(1, Ordering::Relaxed) == 0 {
            pixels[0][0] ^= 0x80;
        }
    };
    let row = row(CASE, |_| (), spoil_once);
    assert_eq!((row.status, row.failed_samples), (Status::Flaky, 1));
}

#[test]
fn a_failure_that_changes_in_its_last_bits_is_not_flaky() {
    let draws = AtomicU32::new(0);
    let darken = |_: &[Scene], pixels: &mut [Pixel]| {
        let noise = draws.fetch_add(1, Ordering::Relaxed) % 2;
        pixels.iter_mut().for_each(|pixel| pixel[0] = (f32::from_bits(pixel[0]) / 2.0).to_bits() + noise);
    };
    assert_eq!(row(&format!("{CASE}.float"), |_| (), darken).status, Status::Fail);
}

#[test]
fn a_scene_that_is_right_alone_means_stale_state() {
    let repeat_the_first = |scenes: &[Scene], pixels: &mut [Pixel]| {
        if scenes.len() > 1 {
            pixels[1] = pixels[0];
        }
    };
    let row = row(CASE, |_| (), repeat_the_first);
    assert_eq!((&*row.fault.to_string(), &*row.rule), ("stale-state", "draw.current-state"));
    assert_eq!(row.detail, "the worst scene is right when it is drawn alone, so state is stale");
}
