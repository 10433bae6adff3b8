//! The d3d9 backend under Wine: which DLL it tests, and what it leaves behind.
#![cfg(target_os = "linux")]

#[path = "support/cli.rs"]
mod cli;
#[path = "support/kill.rs"]
mod kill;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::thread;

use cli::{assert_same_rows, expect, fogcheck};
use fogcheck_backends::{Backend, d3d9};
use fogcheck_exec::DEFAULT_TIMEOUT;
use fogcheck_oracle::scene::{Argb, Lighting, Vertex};
use fogcheck_oracle::{Pixel, Scene};
use fogcheck_protocol::sha256;
use fogcheck_reports::{Run, Status};
use tempfile::TempDir;

fn folder() -> TempDir {
    tempfile::Builder::new().prefix("my drivers, é ").tempdir().unwrap()
}

/// Builds `support/proxy.c` as d3d9.dll, with `config` in a dxvk.conf beside it.
fn proxy(folder: &Path, arch: &str, config: &str, options: &[&str]) -> PathBuf {
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/support/proxy.c");
    let mut compiler = Command::new(format!("{arch}-w64-mingw32-gcc"));
    compiler.args(["-shared", "-Wl,--kill-at", "-o", "d3d9.dll", source]).args(options).current_dir(folder);
    assert!(compiler.status().unwrap().success());
    fs::write(folder.join("dxvk.conf"), config).unwrap();
    folder.join("d3d9.dll")
}

fn start(dll: Option<&Path>) -> anyhow::Result<Box<dyn Backend>> {
    let log = dll.map(|dll| fs::File::create(dll.with_file_name("log")).unwrap());
    let settings = d3d9::Settings {
        dll: dll.map(Path::to_owned),
        wine: None,
        probe: None,
        adapter: None,
        software_vertex_processing: false,
        timeout: DEFAULT_TIMEOUT,
        log,
    };
    Ok(Box::new(d3d9::prepare(settings)?()?))
}

fn open(dll: &Path) -> anyhow::Result<Box<dyn Backend>> {
    start(Some(dll))
}

fn refusal(dll: &Path) -> String {
    format!("{:#}", open(dll).err().expect("the backend started"))
}

fn draw_triangle(backend: &dyn Backend) -> Vec<Pixel> {
    let vertex = |position| Vertex { position, diffuse: Some(Argb(0xff10_2030)), ..Vertex::default() };
    let vertices = [[-1.0, -1.0, 0.5], [0.0, 1.0, 0.5], [1.0, -1.0, 0.5]].map(vertex);
    let lighting = Lighting { enable: false, ..Lighting::default() };
    backend.draw(&[Scene::of(vertices).with(|it| it.state.lighting = lighting)]).unwrap()
}

const TRIANGLE: [Pixel; 1] = [[0x10, 0x20, 0x30, 0xff]];

#[test]
#[ignore = "needs 32- and 64-bit Wine, mingw-w64 and `cargo xtask probe`"]
fn a_dll_that_forwards_to_the_systems_is_the_one_tested() {
    for (arch, bits) in [("x86_64", 64), ("i686", 32)] {
        let folder = folder();
        let dll = proxy(folder.path(), arch, "my setting", &[]);
        let backend = open(&dll).unwrap();
        assert_eq!(backend.device().dll_sha256, Some(sha256(&fs::read(&dll).unwrap())));
        assert_eq!(draw_triangle(&*backend), TRIANGLE);
        let log = fs::read_to_string(folder.path().join("log")).unwrap();
        assert!(log.contains(&format!("{bits}-bit proxy with my setting")), "{log}");
    }
}

#[test]
#[ignore = "needs Wine, mingw-w64 and `cargo xtask probe`"]
fn a_dll_may_open_a_console_and_reopen_the_standard_streams() {
    let folder = folder();
    let backend = open(&proxy(folder.path(), "x86_64", "console", &[])).unwrap();
    assert_eq!([draw_triangle(&*backend), draw_triangle(&*backend)], [TRIANGLE; 2]);
}

#[test]
#[ignore = "needs Wine, mingw-w64 and `cargo xtask probe`"]
fn a_driver_is_tested_as_it_is_configured_and_the_summary_says_how() {
    let folder = folder();
    proxy(folder.path(), "x86_64", "my setting", &[]);
    let run = || fogcheck(&folder, "run --backend d3d9 --dll d3d9.dll --driver-log log --filter light.sum.clamped");
    let printed = expect(run().env_remove("WINE_D3D_CONFIG"), 0, r#"dxvk.conf="my setting""#);
    assert!(printed.contains("DLL: d3d9.dll, SHA-256 "), "{printed}");
    assert!(fs::read_to_string(folder.path().join("log")).unwrap().contains("WINE_D3D_CONFIG is not set"));

    let printed =
        expect(run().env("WINE_D3D_CONFIG", "csmt=0").env("DXVK_CONFIG", "a = b"), 0, r#"DXVK_CONFIG="a = b""#);
    assert!(printed.contains(r#"WINE_D3D_CONFIG="csmt=0""#), "{printed}");
}

#[test]
#[ignore = "needs Wine, mingw-w64 and `cargo xtask probe`"]
fn a_dll_that_wine_built_leaves_no_copy() {
    let (folder, cache) = (folder(), tempfile::tempdir().unwrap());
    let dll = proxy(folder.path(), "x86_64", "", &[]);
    let mut image = fs::read(&dll).unwrap();
    image[64..96].copy_from_slice(b"Wine builtin DLL\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0");
    fs::write(&dll, image).unwrap();
    for (config, status) in [("sound", 0), ("crash", 2)] {
        fs::write(folder.path().join("dxvk.conf"), config).unwrap();
        let mut run =
            fogcheck(&folder, "run --backend d3d9 --dll d3d9.dll --driver-log log --filter light.sum.clamped");
        expect(run.env("XDG_CACHE_HOME", cache.path()), status, "");
        assert!(fs::read_to_string(folder.path().join("log")).unwrap().contains(&format!("proxy with {config}")));
        assert_eq!(expect(Command::new("find").arg(cache.path()).args(["-name", "fogcheck-*.dll"]), 0, ""), "");
    }
}

#[test]
#[ignore = "needs Wine, mingw-w64 and `cargo xtask probe`"]
fn a_dll_that_cannot_load_is_never_replaced_by_another() {
    let folder = folder();
    fs::write(folder.path().join("absent.def"), "LIBRARY absent.dll\nEXPORTS\nabsent\n").unwrap();
    let mut import_library = Command::new("x86_64-w64-mingw32-dlltool");
    assert!(
        import_library.args(["-d", "absent.def", "-l", "absent.a"]).current_dir(&folder).status().unwrap().success()
    );
    let reason = refusal(&proxy(folder.path(), "x86_64", "", &["-DNEEDS_ABSENT_DLL", "absent.a"]));
    assert!(reason.contains("can't load") && reason.contains("absent.dll"), "{reason}");
}

#[test]
#[ignore = "needs Wine, mingw-w64 and `cargo xtask probe`"]
fn a_crash_opens_no_debugger_and_spares_another_run() {
    let (sound, unsound) = (folder(), folder());
    let bystander = open(&proxy(sound.path(), "x86_64", "", &[])).unwrap();
    let reason = refusal(&proxy(unsound.path(), "x86_64", "crash", &[]));
    assert!(reason.contains("the driver did not start") && !reason.contains("no answer within"), "{reason}");
    assert_eq!(draw_triangle(&*bystander), TRIANGLE);
}

#[test]
#[ignore = "needs Wine and `cargo xtask probe`"]
fn runs_that_start_together_outlive_each_other() {
    let open = || start(None).unwrap();
    let mut backends: Vec<_> =
        thread::scope(|scope| [(); 3].map(|()| scope.spawn(open)).map(|run| run.join().unwrap()).into());
    while !backends.is_empty() {
        for backend in &backends {
            assert_eq!(draw_triangle(&**backend), TRIANGLE);
        }
        backends.remove(0);
    }
}

#[test]
#[ignore = "needs Wine, mingw-w64 and `cargo xtask probe`"]
fn a_signal_ends_a_hung_driver_with_its_server_and_display() {
    let folder = folder();
    proxy(folder.path(), "x86_64", "hang", &[]);
    kill::assert_signals_end_everything(folder.path(), &["--backend", "d3d9", "--dll", "d3d9.dll"], "proxy with hang");
}

#[test]
#[ignore = "needs Wine and `cargo xtask probe`"]
fn the_users_prefix_is_left_alone_and_a_half_made_one_is_made_again() {
    let folder = folder();
    let run = || {
        let mut command = fogcheck(&folder, "run --backend d3d9 --filter fog.table.w.linear.perspective");
        command.env("XDG_CACHE_HOME", folder.path()).env("WINEPREFIX", folder.path().join("mine"));
        command
    };
    let mut interrupted = run().spawn().unwrap();
    let has_begun = |version: fs::DirEntry| version.path().join("template/drive_c/windows/system32").exists();
    kill::wait_until("wineboot runs", || {
        fs::read_dir(folder.path().join("fogcheck")).into_iter().flatten().flatten().any(has_begun)
    });
    interrupted.kill().unwrap();
    interrupted.wait().unwrap();
    expect(&mut run(), 0, "Creating a Wine prefix");
    assert!(!expect(&mut run(), 0, "").contains("Creating a Wine prefix"));
    assert!(!folder.path().join("mine").exists());
}

/// Runs the probe on the scenes that were exported to `folder`, as on a machine without fogcheck.
fn capture_alone(folder: &TempDir, options: &str) {
    let probe = Path::new(cli::FOGCHECK).ancestors().nth(2).unwrap().join("probe/fogcheck-probe64.exe");
    let script = format!(r#"wine "$0" {options} fogcheck-scenes.jsonl && wineserver -w"#);
    let mut alone = Command::new("xvfb-run");
    alone.args(["-a", "sh", "-c", &script]).arg(probe);
    alone
        .env("WINEPREFIX", folder.path().join("prefix"))
        .env("WINEDLLOVERRIDES", "mscoree,mshtml,winemenubuilder.exe=");
    expect(alone.current_dir(folder), 0, "fogcheck-capture.jsonl.gz");
}

#[test]
#[ignore = "needs Wine, mingw-w64, xvfb-run and `cargo xtask probe`"]
fn a_refusal_a_crash_and_a_hang_each_cost_one_case_live_and_in_a_capture() {
    let expected = [
        ("fog.table.w.exp2.perspective", Status::Timeout),
        ("fog.vertex.range.linear.perspective", Status::Crash),
        ("light.sum.clamped", Status::Pass),
        ("open.negative-density.table", Status::Info),
    ];
    let cases = expected.map(|(case, _)| format!("--filter {case}")).join(" ");
    let folder = tempfile::tempdir().unwrap();
    proxy(folder.path(), "x86_64", "moody", &[]);
    expect(
        &mut fogcheck(&folder, &format!("run --backend d3d9 --dll d3d9.dll --timeout 10 --out live {cases}")),
        1,
        "",
    );
    expect(&mut fogcheck(&folder, &format!("export --out . {cases}")), 0, "");
    capture_alone(&folder, "--dll d3d9.dll --timeout 10");
    expect(&mut fogcheck(&folder, "verify fogcheck-capture.jsonl.gz --out far"), 1, "");
    for run in ["live", "far"] {
        let rows = Run::read(&folder.path().join(run)).unwrap().rows;
        assert_eq!(Vec::from_iter(rows.iter().map(|row| (&*row.case, row.status))), expected);
        assert!(rows[3].detail.starts_with("seen: a refusal"), "{rows:?}");
    }
}

#[test]
#[ignore = "needs Wine, xvfb-run and `cargo xtask probe`"]
fn the_probe_alone_gives_the_rows_of_a_live_run() {
    const CASES: &str = "--filter * --shard 1/10";
    let folder = tempfile::tempdir().unwrap();
    let live = fogcheck(&folder, &format!("run --backend d3d9 --out live {CASES}")).output().unwrap().status;
    expect(&mut fogcheck(&folder, &format!("export --out . {CASES}")), 0, "");

    capture_alone(&folder, "");
    expect(
        &mut fogcheck(&folder, "verify fogcheck-capture.jsonl.gz --out far"),
        live.code().unwrap(),
        "Results are in",
    );
    assert_same_rows(&folder, "live", "far");
}
