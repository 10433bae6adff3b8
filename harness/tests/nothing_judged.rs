//! A run that has judged no fog and no light is no pass, and odd values switch no judging off.

#[path = "support/cli.rs"]
mod cli;

use std::fs;

use cli::{FOGCHECK, expect, fogcheck};
use fogcheck_reports::{Run, Status};
use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};

const RUN: &str = "run s.json --filter file.s --out .";

/// A folder with s.json, a triangle at this depth with these further fields.
fn with_scene(z: f32, mut scene: Value) -> TempDir {
    let corners = [[-8.0, -8.0, z], [0.0, 8.0, z], [8.0, -8.0, z]];
    scene["vertices"] = corners.map(|position| json!({"position": position, "normal": [0, 0, -1]})).into();
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("s.json"), scene.to_string()).unwrap();
    folder
}

fn lit_by(light: &Value) -> TempDir {
    with_scene(0.5, json!({"lighting": {"lights": [light], "material": {"diffuse": [1, 1, 1, 1]}}}))
}

/// A shell script that runs `fogcheck serve`, which is `$0`, under another description.
#[cfg(unix)]
fn serving(device: &str) -> String {
    format!(r#"echo '{{"hello":{{"protocol":1,"device":{device}}}}}'; "$0" serve | (read -r hello; exec cat)"#)
}

#[test]
#[cfg(unix)]
fn a_device_without_capabilities_passes_in_no_shard() {
    let script = serving(r#"{"capabilities":{"targets":["A8R8G8B8","X8R8G8B8"]}}"#);
    for words in ["", "--shard 1/2 ", "--shard 2/2 ", "--baseline known.csv --update-baseline "] {
        let folder = tempdir().unwrap();
        let mut run = fogcheck(&folder, &format!("run {words}--backend exec -- sh -c"));
        expect(run.args([&script, FOGCHECK]), 2, "nothing was checked of fog or light");
        assert!(!folder.path().join("known.csv").exists());
        expect(&mut fogcheck(&folder, "report fogcheck-out --no-merge --out ."), 0, "");
        for name in ["junit.xml", "report.html"] {
            assert!(fs::read_to_string(folder.path().join(name)).unwrap().contains("nothing was checked"));
        }
    }
}

#[test]
#[cfg(unix)]
fn a_shard_may_skip_everything_only_if_another_does_not() {
    let (folder, script) = (tempdir().unwrap(), serving(r#"{"formulas":["blend"]}"#));
    for shard in ["1/2", "2/2"] {
        for (cases, status) in [("light.sum.*", 2), ("light.sum.* --filter formula.blend", 0)] {
            let mut run = fogcheck(&folder, &format!("run --shard {shard} --filter {cases} --backend exec -- sh -c"));
            expect(run.args([&script, FOGCHECK]), status, " skip");
        }
    }
}

#[test]
fn a_cone_in_degrees_is_named() {
    let light = json!({"type": "spot", "position": [0, 0, -9], "range": 99, "att0": 1, "theta": 30, "phi": 60});
    let folder = lit_by(&light);
    for (words, status) in [(RUN, 2), ("eval scene s.json", 0)] {
        expect(&mut fogcheck(&folder, words), status, "lighting.lights[0].phi is above pi: angles are in radians");
    }
}

#[test]
fn an_unused_infinity_and_the_largest_range_leave_judging_on() {
    let fog = json!({"enable": true, "table_mode": "linear", "density": "0x7f800000"});
    let fogged = with_scene(0.5, json!({"fog": fog, "lighting": {"enable": false}}));
    let lit = lit_by(&json!({"type": "point", "position": [0, 0, -9], "range": f32::MAX, "att0": 1, "att1": 0.1}));
    for (folder, fault) in [(fogged, "fog-ignored"), (lit, "attenuation-terms-swapped")] {
        expect(&mut fogcheck(&folder, RUN), 0, "1 pass");
        expect(&mut fogcheck(&folder, &format!("{RUN} --fault {fault}")), 1, "1 fail");
    }
}

#[test]
fn a_pass_that_leans_on_an_unsettled_point_says_so() {
    let projection = [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, -1.25, -1.0], [0.0, 0.0, -2.5, 0.0]];
    let fog = json!({"enable": true, "table_mode": "linear", "end": 8});
    let folder = with_scene(-4.0, json!({"projection": projection, "fog": fog, "lighting": {"enable": false}}));
    expect(&mut fogcheck(&folder, RUN), 0, "Passes that leave a point open");
    let row = Run::read(folder.path()).unwrap().rows.remove(0);
    assert!(row.status == Status::Pass && row.detail.contains("distance.odd-projection"), "{row:?}");
}

#[test]
fn a_triangle_with_vertices_at_1e8_is_judged() {
    let folder =
        with_scene(0.25, json!({"fog": {"enable": true, "table_mode": "linear"}, "lighting": {"enable": false}}));
    let path = folder.path().join("s.json");
    fs::write(&path, fs::read_to_string(&path).unwrap().replace("8.0", "1e8")).unwrap();
    expect(&mut fogcheck(&folder, RUN), 0, "1 pass");
    expect(&mut fogcheck(&folder, &format!("{RUN} --fault fog-ignored")), 1, "1 fail");
}
