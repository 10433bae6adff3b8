//! The gpu backend and users' shaders, through the command line.
#![cfg(feature = "gpu")]

#[path = "support/cli.rs"]
mod cli;

use std::fs;

use cli::{expect, fogcheck};
use fogcheck_reports::{Row, Run, Status};
use tempfile::TempDir;

const WGSL: &str = include_str!("../examples/fog.wgsl");
const GLSL: &str = include_str!("../examples/fog.glsl");
const SWEEP: &str = "sweep fog --mode exp --density 0.66 --from 1 --to 1.01 --backend gpu";

/// A folder to run fogcheck in.
struct Desk(TempDir);

impl Desk {
    fn with(name: &str, shader: impl AsRef<[u8]>) -> Self {
        let desk = Self(TempDir::new().unwrap());
        fs::write(desk.0.path().join(name), shader).unwrap();
        desk
    }

    #[track_caller]
    fn expect(&self, words: &str, status: i32, text: &str) {
        expect(&mut fogcheck(&self.0, words), status, text);
    }

    fn results(&self) -> Run {
        Run::read_merged(&self.0.path().join("out")).unwrap()
    }
}

#[test]
fn a_bad_shader_is_refused_at_its_line() {
    let deep = format!("x = {}0{};", "(".repeat(50_000), ")".repeat(50_000));
    let long = format!("x = {}0;", "x + ".repeat(50_000));
    let negated = format!("bool b = {}true;", "!".repeat(100_000));
    for (name, good, bad, message) in [
        ("f.wgsl", "distance * density", "distance * densty", "f.wgsl:12:24: no definition in scope"),
        (
            "f.wgsl",
            "mode: u32",
            "mode: u32, extra: f32",
            "f.wgsl:11:1: the signature must be `fn fog_factor(mode: u32,",
        ),
        ("f.wgsl", "return clamp(factor, 0.0, 1.0);", "", "f.wgsl:11:1: every path must return a value"),
        ("f.wgsl", "distance * density", "dpdx(distance)", "f.wgsl:11:1: this function must be able to run in any"),
        ("f.wgsl", "const LOG2_E = 1.442695041", "override LOG2_E: f32", "f.wgsl:8:1: nothing sets this override"),
        ("f.wgsl", "let x = distance * density;", &long, "f.wgsl:12: brackets and operators nest deeper"),
        ("f.glsl", "distance * density", "distance * densty", "f.glsl:12:26: Unknown variable: densty"),
        ("f.glsl", "uint mode", "int mode", "f.glsl:11:1: the signature must be `float fog_factor(uint mode,"),
        ("f.glsl", "#define D3DFOG_EXP 1u", "flat in uint D3DFOG_EXP;", "f.glsl:11:1: this function uses `D3DFOG_EXP`"),
        ("f.glsl", "float x = distance * density;", &deep, "f.glsl:12: brackets and operators nest deeper"),
        ("f.glsl", "float x = distance * density;", &negated, "f.glsl:12: brackets and operators nest deeper"),
        ("f.glsl", GLSL, "float fog(float d) { return d; }", "f.glsl defines none of the functions fog_factor,"),
        ("f.hlsl", "", "", "cannot tell the language of f.hlsl"),
    ] {
        let text = if name == "f.wgsl" { WGSL } else { GLSL }.replacen(good, bad, 1);
        // As Notepad saves it.
        let desk = Desk::with(name, format!("\u{feff}{}", text.replace('\n', "\r\n")));
        desk.expect(&format!("{SWEEP} --shader {name}"), 2, message);
        desk.expect(&format!("run --backend gpu --shader {name}"), 2, message);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn without_an_adapter_nothing_runs() {
    let desk = Desk::with("no-driver.json", "");
    for words in [SWEEP, "run --backend gpu"] {
        let mut command = fogcheck(&desk.0, words);
        command.envs(["VK_DRIVER_FILES", "VK_ICD_FILENAMES"].map(|name| (name, "no-driver.json")));
        expect(&mut command, 2, "found no GPU adapter");
    }
}

#[test]
#[ignore = "needs a GPU adapter, such as lavapipe"]
fn the_whole_suite_passes() {
    for shader in ["", " --shader f.glsl"] {
        let desk = Desk::with("f.glsl", GLSL);
        desk.expect(&format!("run --backend gpu --profile fp32 --out out{shader}"), 0, "");
        let run = desk.results();
        // The backend makes no calls of Direct3D, runs none of its shaders, and draws one primitive a scene.
        let by_design = ["none of your code", "Routes", "Programs", "Meshes"];
        let lacks_something =
            |row: &&Row| row.status == Status::Skip && !by_design.iter().any(|reason| row.detail.contains(reason));
        assert!(run.rows.iter().filter(lacks_something).count() * 10 < run.count(Status::Pass), "too many skips");
    }
}

#[test]
#[ignore = "needs a GPU adapter, such as lavapipe"]
fn a_case_that_never_calls_the_users_code_is_no_pass() {
    let desk = Desk::with("f.wgsl", WGSL.replace("fn fog_factor", "fn fogfactor"));
    let run = "run --backend gpu --shader f.wgsl --out out";
    desk.expect(&format!("{run} --filter fog.table.*"), 2, "it calls none of your code");
    assert_eq!(desk.results().count(Status::Pass), 0);
    desk.expect(&format!("{run} --filter light.point.* --baseline known.csv --update-baseline"), 0, " pass, 0 fail. ");
    desk.expect("run --filter light.point.* --baseline known.csv", 2, "its backend is gpu with a shader");
}

#[test]
#[ignore = "needs a GPU adapter, such as lavapipe"]
fn a_long_comment_is_not_code() {
    let banner = "// - a line (of a long comment, with [brackets + operators\n".repeat(2000);
    for (name, text) in [("f.wgsl", WGSL), ("f.glsl", GLSL)] {
        let desk = Desk::with(name, format!("{text}{banner}/* {} */\n", "(-".repeat(2000)));
        desk.expect(&format!("{SWEEP} --shader {name}"), 0, "with your fog");
    }
}

#[test]
#[ignore = "needs a GPU adapter, such as lavapipe"]
fn random_scenes_pass() {
    let folder = TempDir::new().unwrap();
    let printed = expect(&mut fogcheck(&folder, "fuzz --backend gpu --count 5000 --timeout 300"), 0, " pass");
    let passes: u32 = printed.split(" pass").next().unwrap().rsplit(' ').next().unwrap().parse().unwrap();
    assert!(passes > 2500, "too many scenes were skipped: {printed}");
}

#[test]
#[ignore = "needs a GPU adapter, such as lavapipe"]
fn a_planted_fault_is_found_and_named() {
    for (name, text, fault) in [
        ("f.wgsl", WGSL.replace("1.442695041", "1.0"), "base-2"),
        ("f.glsl", GLSL.replace("!per_vertex && ", ""), "equal-vertex-step"),
    ] {
        let desk = Desk::with(name, text);
        desk.expect(&format!("run --backend gpu --shader {name} --out out"), 1, fault);
        for row in desk.results().rows.iter().filter(|row| row.status.is_failure()) {
            let names_it = |alternatives: &Vec<String>| alternatives.iter().any(|name| name.ends_with(fault));
            assert!(row.fault.0.iter().all(names_it), "{row:?}");
        }
    }
}

#[test]
#[ignore = "needs a GPU adapter, such as lavapipe"]
fn a_sweep_runs_the_users_function_and_no_other() {
    let desk = Desk::with("f.wgsl", WGSL);
    desk.expect(&format!("{SWEEP} --shader f.wgsl"), 0, "rejected by fp32: 0\n");
    desk.expect("sweep blend --color 1 --fog-color 0 --backend gpu --shader f.wgsl", 2, "no blend formula");

    let one_bad_input = WGSL.replace("distance * density", "select(distance, 1.006, distance == 1.005) * density");
    let found = "rejected by fp32: 1\n  first at 1.005 ";
    Desk::with("f.wgsl", one_bad_input).expect(&format!("{SWEEP} --shader f.wgsl"), 1, found);
}

#[test]
#[ignore = "needs a GPU adapter, such as lavapipe"]
fn a_whole_shader_may_reuse_our_names() {
    let rest = "
        struct Parameters { scale: f32 }
        @group(0) @binding(0) var<uniform> values: Parameters;
        fn value_at(x: f32) -> f32 { return x * values.scale; }
        @fragment fn evaluate() -> @location(0) vec4f { return vec4f(value_at(1.0)); }";
    Desk::with("f.wgsl", [WGSL, rest].concat()).expect(&format!("{SWEEP} --shader f.wgsl"), 0, "with your fog");
}

#[test]
#[ignore = "needs a GPU adapter, such as lavapipe"]
fn an_adapter_is_chosen_by_number_or_name() {
    let desk = Desk::with("unused", "");
    desk.expect("run --backend gpu --adapter 0 --filter *exp2* --out out", 0, "");
    let name = desk.results().setup.device;
    let part = name.split(' ').next().unwrap().to_uppercase();
    desk.expect(&format!("{SWEEP} --adapter {part}"), 0, &name);
    desk.expect(&format!("{SWEEP} --adapter abacus"), 2, &format!("matches none of the adapters: 0: {name}"));
}

#[test]
#[ignore = "needs lavapipe: it would hang a real GPU"]
fn a_shader_that_never_ends_is_timed_out() {
    let endless = "var x = distance; while x != 77 { x = sin(sin(sin(x))) + 1; }";
    let desk = Desk::with("f.wgsl", WGSL.replace("let x = distance * density;", endless));
    let options = "--backend gpu --adapter llvmpipe --shader f.wgsl --timeout 2";
    desk.expect(&format!("sweep fog --mode exp --density 1 {options}"), 2, "no answer within 2 s");
}
