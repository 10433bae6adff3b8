//! A scene file that is drawn in several parts is still one case.

#[path = "support/cli.rs"]
mod cli;

use std::fs;
use std::sync::atomic::{AtomicU32, Ordering};

use cli::{FOGCHECK, assert_same_rows, expect, fogcheck};
use fogcheck_backends::software::Software;
use fogcheck_backends::{Backend, Device, DriverError};
use fogcheck_cases::{Case, lay_out};
use fogcheck_exec::record_capture;
use fogcheck_files::scene_file;
use fogcheck_oracle::scene::{Argb, FogState, Lighting, PixelShader, Rect, Vertex};
use fogcheck_oracle::{FogMode, Formula, Pixel, Profile, Scene, TargetFormat};
use fogcheck_protocol::pages;
use fogcheck_reports::{Run, Setup, Status};
use fogcheck_runner::Runner;

const COUNT: usize = 5000;
const RUN: &str = "long.json --filter file.long";

/// All are fogged. The one at `exp` and the one at `exp2` have those modes, and the others are linear.
fn scenes(exp: usize, exp2: usize) -> Vec<Scene> {
    let corners = [[-1.0, -1.0, 0.5], [0.0, 1.0, 0.5], [1.0, -1.0, 0.5]];
    let scene = |index: usize| {
        let mode = [(exp, FogMode::Exp), (exp2, FogMode::Exp2)].into_iter().find(|&(at, _)| at == index);
        let table_mode = Some(mode.map_or(FogMode::Linear, |(_, mode)| mode));
        Scene::of(corners.map(|position| Vertex { position, ..Vertex::default() })).with(|it| {
            it.state.viewport = Rect { x: 0, y: 0, width: 4, height: 4 };
            it.state.lighting = Lighting::off();
            it.state.fog = FogState { enable: true, table_mode, end: 0.6 + index as f32 / 1e4, ..FogState::default() };
        })
    };
    let mut scenes: Vec<_> = (0..COUNT).map(scene).collect();
    lay_out(&mut scenes);
    scenes
}

fn software(faults: &[&str]) -> Software {
    Software::with_faults(&Vec::from_iter(faults.iter().map(|&fault| fault.into()))).unwrap()
}

fn check(backend: &dyn Backend, scenes: Vec<Scene>) -> Run {
    let case = Case::of_scenes("long".into(), String::new(), scenes);
    assert_eq!(case.parts().len(), 3);
    fogcheck::check::check(&Runner::start(backend, Profile::Fp32).unwrap(), Setup::default(), &[&case], || ()).unwrap()
}

#[test]
fn parts_overlap_by_a_scene_unless_that_has_too_many_samples() {
    let spans = |scenes: Vec<Scene>| {
        let case = Case::of_scenes("long".into(), String::new(), scenes);
        Vec::from_iter(case.parts().iter().map(|part| (part.first_scene, part.repeated, part.work().scenes().len())))
    };
    let scenes = scenes(0, 1);
    let of_height = |height| Scene { samples: Some(Rect { x: 0, y: 0, width: 1024, height }), ..scenes[0].clone() };
    assert_eq!(spans([512, 512, 1, 1024, 1].map(of_height).into()), [(0, 0, 2), (1, 1, 2), (3, 0, 1), (4, 0, 1)]);
    assert_eq!(spans(scenes), [(0, 0, 2048), (2047, 1, 2048), (4094, 1, 906)]);
}

#[test]
fn state_that_goes_stale_between_two_parts_is_caught() {
    let mut scenes = scenes(0, 0);
    for (index, scene) in scenes.iter_mut().enumerate() {
        scene.state.fog = FogState {
            table_mode: Some(FogMode::Linear),
            end: if index == 2048 { 2.0 } else { 1.0 },
            ..scene.state.fog
        };
    }
    let Run { rows, failures, notes, .. } = check(&software(&["stale-state"]), scenes);
    assert_eq!((rows[0].failed_samples, failures[0].scene, notes.stale.contains("long")), (1, 2048, true));
}

#[test]
fn the_worst_samples_of_all_parts_are_kept_and_a_passing_part_rules_faults_out() {
    let mut scenes = scenes(COUNT, COUNT);
    for (index, end) in [(1, 0.7), (2, 5.0), (3, 6.0), (4, 7.0), (5, 8.0), (3000, 1.0), (4500, 0.6)] {
        scenes[index].state.fog.end = end;
    }
    let mut shaded = scenes.clone();
    for index in [1, 2, 3, 4, 5, 3000, 4500] {
        shaded[index].programs.pixel_shader = Some(PixelShader::Ps20);
    }
    let backend = software(&["pixel-shader-unfogged"]);
    assert_eq!(
        Vec::from_iter(check(&backend, shaded).failures.iter().map(|failure| failure.scene)),
        [4500, 1, 3000, 2, 3]
    );
    scenes[..2048].iter_mut().for_each(|scene| scene.programs.pixel_shader = Some(PixelShader::Ps20));
    assert_eq!(check(&backend, scenes).rows[0].fault.to_string(), "pixel-shader-unfogged");
}

#[test]
fn an_unusual_answer_in_a_later_part_is_the_one_recorded() {
    let mut scenes = scenes(0, 0);
    for (index, scene) in scenes.iter_mut().enumerate() {
        let density = if index < 4500 { -1e-6 } else { -0.5 };
        scene.state.fog = FogState { table_mode: Some(FogMode::Exp), density, ..scene.state.fog };
        scene.geometry.vertices.iter_mut().for_each(|vertex| vertex.diffuse = Some(Argb(0xff40_4040)));
    }
    let row = &check(&software(&["no-clamp"]), scenes).rows[0];
    assert_eq!((row.status, &*row.fault.to_string(), row.undecided_samples), (Status::Info, "no-clamp", COUNT as u64));
}

#[test]
fn a_page_ends_where_a_viewport_meets_an_earlier_one() {
    let lengths = |places: &[[u32; 4]]| {
        let at = |&[x, y, width, height]: &[u32; 4]| {
            Scene::default().with(|it| it.state.viewport = Rect { x, y, width, height })
        };
        Vec::from_iter(pages(&Vec::from_iter(places.iter().map(at))).map(|page| page.scenes.len()))
    };
    assert_eq!(lengths(&[[0, 0, 33, 33], [33, 0, 5, 40], [0, 33, 33, 1]]), [3]);
    assert_eq!(lengths(&[[0, 0, 33, 33], [500, 500, 8, 8], [32, 32, 90, 90], [0, 0, 32, 32]]), [2, 2]);
}

#[test]
fn the_parts_counts_failures_and_faults_add_up() {
    let right = &check(&software(&[]), scenes(100, 4500)).rows[0];
    assert_eq!((right.status, right.samples), (Status::Pass, COUNT as u64));

    let faults = ["exp-base-2", "exp2-base-2"];
    let wrong = check(&software(&faults), scenes(100, 4500));
    assert_eq!(
        (wrong.rows[0].status, wrong.rows[0].samples, wrong.rows[0].failed_samples),
        (Status::Fail, COUNT as u64, 2)
    );
    assert!(
        wrong.rows[0].fault.to_string().split('+').zip(faults).filter(|(named, fault)| named.contains(fault)).count()
            == 2,
        "{:?}",
        wrong.rows[0]
    );
    assert_eq!(Vec::from_iter(wrong.failures.iter().map(|failure| failure.scene)), [100, 4500]);
}

/// A right driver without one format, until `spoil` has had its answer.
struct Spoiled<F> {
    device: Device,
    spoil: F,
}

impl<F: Fn(&[Scene], Vec<Pixel>) -> Result<Vec<Pixel>, DriverError> + Send + Sync> Backend for Spoiled<F> {
    fn device(&self) -> &Device {
        &self.device
    }

    fn draw(&self, scenes: &[Scene]) -> Result<Vec<Pixel>, DriverError> {
        (self.spoil)(scenes, software(&[]).draw(scenes)?)
    }

    fn evaluate(&self, formula: &Formula, inputs: &[f32]) -> Result<Vec<f32>, DriverError> {
        software(&[]).evaluate(formula, inputs)
    }
}

#[test]
fn one_part_that_crashes_or_is_skipped_speaks_for_the_case() {
    let mut device = software(&[]).device().clone();
    device.capabilities.targets.retain(|&target| target != TargetFormat::R5G6B5);
    let crashes = AtomicU32::new(0);
    let spoil = |scenes: &[Scene], pixels| match scenes.len() {
        2048 => Err(DriverError::Crash(format!("crash {}", crashes.fetch_add(1, Ordering::Relaxed)))),
        _ => Ok(pixels),
    };
    let (backend, mut scenes) = (Spoiled { device, spoil }, scenes(0, 1));
    let row = &check(&backend, scenes.clone()).rows[0];
    assert_eq!((row.status, row.samples, &*row.detail), (Status::Crash, 0, "crash 0"));
    assert_eq!(crashes.load(Ordering::Relaxed), 1);
    scenes[3000].state.target = TargetFormat::R5G6B5;
    assert_eq!(check(&backend, scenes).rows[0].status, Status::Skip);
}

#[test]
fn the_protocol_and_a_capture_with_or_without_the_scene_file_give_the_same_rows() {
    let (folder, scenes, backend) = (tempfile::tempdir().unwrap(), scenes(100, 4500), software(&["exp-base-2"]));
    scene_file::write(&folder.path().join("long.json"), &scenes).unwrap();
    expect(&mut fogcheck(&folder, &format!("run {RUN} --out live --fault exp-base-2")), 1, "");
    let mut served = fogcheck(&folder, &format!("run {RUN} --out far --jobs 2 --backend exec --"));
    expect(served.args([FOGCHECK, "serve", "--fault", "exp-base-2"]), 1, "");
    assert_same_rows(&folder, "live", "far");

    expect(&mut fogcheck(&folder, &format!("export {RUN} --out .")), 0, "");
    let [exported, capture] = ["fogcheck-scenes.jsonl", "capture"].map(|name| folder.path().join(name));
    assert!(fs::read_to_string(&exported).unwrap().contains("file.long@4094"));
    record_capture(&exported, &capture, backend.device(), |scenes| backend.draw(scenes)).unwrap();
    for words in ["", RUN] {
        expect(&mut fogcheck(&folder, format!("verify capture --out verified {words}").trim()), 1, "");
        assert_same_rows(&folder, "live", "verified");
    }
}
