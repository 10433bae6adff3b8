//! The probes and the programs that `repro` writes, run under Wine.
#![cfg(unix)]

#[rustfmt::skip]
mod scenes;

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use fogcheck_backends::{Backend, d3d9};
use fogcheck_oracle::scene::{Light, LightType, Path as DrawPath, Route};
use fogcheck_oracle::{Expectation, Outcome, Pixel, Profile, Sample, Scene, Setting};
use fogcheck_planner::Repro;
use fogcheck_protocol::DeviceKind;

fn probe(name: &str) -> impl Backend {
    let probe = Some(Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("probe").join(name));
    let timeout = Duration::from_secs(120);
    let (dll, wine, adapter, log) = (None, None, None, None);
    d3d9::prepare(d3d9::Settings { dll, wine, probe, adapter, software_vertex_processing: false, timeout, log })
        .unwrap()()
    .unwrap()
}

fn first_sample(scene: &Scene) -> [u32; 2] {
    let area = scene.sample_area();
    [area.x, area.y]
}

fn draw_alone(backend: &impl Backend, scene: &Scene) -> Pixel {
    backend.draw(std::slice::from_ref(scene)).unwrap()[0]
}

fn draws_every_scene_right(backend: &impl Backend) {
    let setting = Setting::new(Profile::Fp32, &backend.device().capabilities);
    let routed = scenes::along_each_path().into_iter().map(|it| (it.route.iter().next().unwrap().name, it));
    let scenes = scenes::all().into_iter().chain(routed);
    let wrong = scenes.filter_map(|(name, scene)| {
        let pixel = draw_alone(backend, &scene);
        let verdict = Expectation::new(&scene, setting).judge(first_sample(&scene), pixel);
        // An undecided sample accepts anything, even the background.
        (verdict.outcome == Outcome::Fail || pixel == scene.state.target.background()).then_some((name, pixel, verdict))
    });
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "{wrong:?}");
}

#[test]
#[ignore = "needs Wine and `cargo xtask probe`"]
fn the_64_bit_probe_draws_every_field() {
    draws_every_scene_right(&probe("fogcheck-probe64.exe"));
}

#[test]
#[ignore = "needs 32-bit Wine and `cargo xtask probe`"]
fn the_32_bit_probe_draws_every_field() {
    draws_every_scene_right(&probe("fogcheck-probe32.exe"));
}

#[test]
#[ignore = "needs Wine and `cargo xtask probe`"]
fn no_scene_changes_the_next_by_any_route() {
    let backend = probe("fogcheck-probe64.exe");
    let scenes: Vec<_> =
        scenes::all().into_iter().filter(|(_, scene)| !scene.state.transforms.projection_never_set).collect();
    let mut changed = Vec::new();
    for (name, scene) in &scenes {
        let alone = draw_alone(&backend, scene);
        for (earlier_name, earlier) in &scenes {
            for set_by in [None, Some(DrawPath::RecordedBlock), Some(DrawPath::CapturedBlock)] {
                let pixel = backend
                    .draw(&[earlier.clone(), scene.clone().with(|it| it.route = Route::from_iter(set_by))])
                    .unwrap()[1];
                changed.extend((pixel != alone).then_some((earlier_name, name, set_by, pixel, alone)));
            }
        }
    }
    assert!(changed.is_empty(), "{changed:?}");
}

#[test]
#[ignore = "needs Wine and `cargo xtask probe`"]
fn a_refused_light_is_disabled_until_it_is_set_again() {
    let with_light = |light| {
        let mut scene = scenes::all().into_iter().find(|(name, _)| *name == "material_only").unwrap().1;
        scene.state.lighting.lights = Vec::from_iter::<Option<Light>>(light);
        scene.with(|it| it.route = Route::EMPTY)
    };
    let (good, refused) = (Light::default(), Light { kind: LightType::Invalid, ..Light::default() });
    let pixels =
        probe("fogcheck-probe64.exe").draw(&[Some(good), Some(refused), Some(good), None].map(with_light)).unwrap();
    assert_ne!(pixels[0], pixels[3]);
    assert_eq!([pixels[1], pixels[2]], [pixels[3], pixels[0]]);
}

#[test]
#[ignore = "needs mingw-w64, Wine and xvfb-run"]
fn repro_programs_compile_and_judge_their_pixel() {
    let folder = tempfile::tempdir().unwrap();
    let mut programs = Vec::new();
    let mut compile = |name: &str, scenes: &[Scene], judged_as: &Scene, status: &'static str| {
        let pixel = first_sample(judged_as);
        let expected: &Vec<Sample> = &Expectation::new(judged_as, Setting::default()).samples(pixel).collect();
        let comment = "*/ #error /* ??/\n*\\\n/ #error \u{202e}";
        let repro = Repro { comment, scenes, pixel, expected, adapter: 0, software_vertex_processing: false };
        let source = folder.path().join(name).with_extension("c");
        fs::write(&source, repro.to_c()).unwrap();
        let mut gcc = Command::new("x86_64-w64-mingw32-gcc");
        gcc.args(["-Wall", "-Wextra", "-Werror"])
            .arg(&source)
            .arg("-o")
            .arg(source.with_extension("exe"))
            .arg("-ld3d9");
        assert!(gcc.status().unwrap().success(), "{name}");
        programs.push((source.with_extension("exe.txt"), status));
    };
    let (names, mut scenes): (Vec<_>, Vec<_>) = scenes::all().into_iter().unzip();
    for (name, scene) in names.iter().zip(&scenes) {
        compile(name, std::slice::from_ref(scene), scene, "is right\nstatus 0");
    }
    scenes.retain(|scene| !scene.state.transforms.projection_never_set);
    scenes.reverse();
    let last = scenes.last().unwrap();
    compile("sequence", &scenes, last, "is right\nstatus 0");
    let mut denser = last.clone();
    denser.state.fog.density *= 1.001;
    compile("wrong", &[denser], last, "is WRONG\nstatus 1");

    // One program for each kind of device takes all the paths that it can.
    let routed = scenes::along_each_path();
    for kind in BTreeSet::from_iter(routed.iter().map(DeviceKind::of)) {
        let scenes = Vec::from_iter(routed.iter().filter(|scene| DeviceKind::of(scene) == kind).cloned());
        compile(&format!("paths-{kind:?}"), &scenes, scenes.last().unwrap(), "is right\nstatus 0");
    }

    let script = r#"for program in *.exe; do { wine $program; echo "status $?"; } | tr -d '\r' > $program.txt; done"#;
    let mut run = Command::new("xvfb-run");
    run.args(["--auto-servernum", "sh", "-c", script]).current_dir(&folder);
    run.env("WINEPREFIX", Path::new(env!("CARGO_TARGET_TMPDIR")).join("repro-prefix")).env("WINEDEBUG", "-all");
    assert!(run.env("WINEDLLOVERRIDES", "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=").status().unwrap().success());
    for (output, ending) in programs {
        let text = fs::read_to_string(&output).unwrap();
        assert!(text.starts_with("expected RGBA") && text.trim().ends_with(ending), "{}: {text}", output.display());
    }
}
