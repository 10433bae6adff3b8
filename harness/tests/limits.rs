//! Small inputs that ask for much memory or time, and a standard error that takes nothing.
#![cfg(target_os = "linux")]

#[path = "support/cli.rs"]
mod cli;

use std::fs::{self, File};
use std::process::Command;

use cli::{FOGCHECK, expect, fogcheck};
use fogcheck_backends::Device;
use fogcheck_oracle::scene::{Lighting, Rect, Vertex};
use fogcheck_oracle::{Capabilities, FogMode, Scene};
use fogcheck_protocol::{Answer, CaptureWriter, Drawn, NamedScenes, Origin, Request, encode};
use fogcheck_reports::{Run, Status};
use fogcheck_runner::calibration_requests;
use tempfile::{TempDir, tempdir};

/// Runs a shell command, in which `$0` is fogcheck, with 400 MiB of data at most.
fn with_little_memory(folder: &TempDir, script: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", &format!("ulimit -d 409600; {script}"), FOGCHECK]).current_dir(folder);
    command.env("RAYON_NUM_THREADS", "2");
    command
}

/// A white triangle with a million samples.
fn large_scene() -> Scene {
    let corners = [[-4.0, -2.0, 0.5], [0.0, 6.0, 0.5], [4.0, -2.0, 0.5]];
    let area = Rect { x: 0, y: 0, width: 1024, height: 1024 };
    let vertices = corners.map(|position| Vertex { position, ..Vertex::default() });
    Scene::of(vertices).with(|it| {
        it.state.viewport = area;
        it.samples = Some(area);
        it.state.lighting = Lighting::off();
    })
}

#[test]
fn serve_refuses_a_short_request_for_too_much() {
    let folder = tempdir().unwrap();
    let many_samples = encode(&Request::Draw(vec![large_scene(); 500].into())).unwrap();
    let many_scenes = format!("{{\"draw\":[{}{{}}]}}\n", "{},".repeat(5_000_000)).into_bytes();
    let as_arrays = format!("{{\"draw\":[{}[]]}}\n", "[ ],".repeat(5_000_000)).into_bytes();
    for request in [many_samples, many_scenes, as_arrays] {
        fs::write(folder.path().join("request"), request).unwrap();
        expect(&mut with_little_memory(&folder, r#"exec "$0" serve < request"#), 2, "which is the limit");
    }
}

#[test]
fn a_captures_pixels_are_not_held_in_memory() {
    let (folder, device) = (tempdir().unwrap(), Device { capabilities: Capabilities::full(), ..Device::default() });
    let mut capture = CaptureWriter::create(&folder.path().join("capture.gz"), Origin::default(), &device).unwrap();
    // Together they have 512 MiB of pixels.
    for number in 0..32 {
        let mut scene = large_scene();
        (scene.state.fog.enable, scene.state.fog.table_mode, scene.state.fog.end) =
            (true, Some(FogMode::Linear), 0.1 + number as f32 / 100.0);
        let request = NamedScenes { name: format!("file.{number}").into(), scenes: vec![scene].into() };
        capture.write(Answer::new(&request, Drawn::Pixels(vec![[0, 0, 0, 255]; 1 << 20]))).unwrap();
    }
    for (name, scenes) in calibration_requests() {
        let request = NamedScenes { name: name.into(), scenes: scenes.into() };
        capture.write(Answer::new(&request, Drawn::NotDrawn("it was left out".into()))).unwrap();
    }
    capture.finish().unwrap();
    expect(&mut with_little_memory(&folder, r#"exec "$0" verify capture.gz --filter file.31"#), 0, "1 pass");
}

#[test]
fn a_baseline_that_a_spreadsheet_padded_takes_little_memory() {
    let folder = tempdir().unwrap();
    let rows: String = (0..30_000).map(|number| format!("file.{number},pass\n")).collect();
    let header = format!("case,status,kind,error_ceiling,failed_samples_ceiling{}", ",".repeat(16_000));
    fs::write(folder.path().join("known.csv"), format!("{header}\n{rows}")).unwrap();
    let script = r#"exec "$0" run --filter formula.blend --baseline known.csv --update-baseline"#;
    expect(&mut with_little_memory(&folder, script), 0, "Updated");
}

#[test]
fn a_driver_that_hangs_on_all_table_fog_is_given_up_on_early() {
    let folder = tempdir().unwrap();
    let script = r#"while read -r line; do
        case $line in *table_mode*) echo >> hangs; sleep 1000;; esac; printf '%s\n' "$line"; done | "$0" serve"#;
    let cases = "--filter fog.table.* --filter fog.vertex.range.linear.perspective";
    let mut run = fogcheck(&folder, &format!("run {cases} --out . --backend exec --timeout 3 -- sh -c"));
    let printed = expect(run.args([script, FOGCHECK]), 1, "the driver hung on every request with table fog");
    assert!(printed.contains("The driver hung in calibration"), "{printed}");
    assert!(fs::read(folder.path().join("hangs")).unwrap().len() <= 9);
    assert_eq!(Run::read(folder.path()).unwrap().count(Status::Pass), 1);
}

#[test]
fn a_closed_or_full_standard_error_changes_no_status() {
    let folder = tempdir().unwrap();
    for (words, status) in [
        ("run --filter no.such.case", 2),
        ("run --no-such-flag", 2),
        ("eval fog --mode exp --distance 1 --density -1", 0),
        ("repro light.sum.clamped", 0),
        ("run --filter formula.fog.* --fault exp-base-2", 1),
    ] {
        let (reader, closed) = std::io::pipe().unwrap();
        drop(reader);
        expect(fogcheck(&folder, words).stderr(closed), status, "");
        expect(fogcheck(&folder, words).stderr(File::create("/dev/full").unwrap()), status, "");
    }
}
