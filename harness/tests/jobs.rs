//! Runs that several processes share.
#![cfg(unix)]

#[path = "support/cli.rs"]
mod cli;

use std::fs;
use std::process::Stdio;

use cli::{FOGCHECK, assert_same_rows, expect, fogcheck};
use tempfile::TempDir;

const CASES: &str = "--filter fog.table.w.* --filter state.fog.* --filter formula.*";

/// Runs the cases on three processes of a faulty driver, each after the shell's `prelude`. They keep their requests.
fn run_three(prelude: &str, status: i32, text: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    expect(&mut fogcheck(&folder, &format!("run {CASES} --out one --fault exp-base-2")), 1, "");
    let script = format!(r#"{prelude}; tee requests.$$ | "$0" serve --fault ${{fault:-exp-base-2}}"#);
    let mut run = fogcheck(&folder, &format!("run {CASES} --out three --jobs 3 --backend exec -- sh -c"));
    expect(run.args([&script, FOGCHECK]), status, text);
    folder
}

/// What each process was sent, in no particular order of the processes.
fn requests(folder: &TempDir) -> Vec<String> {
    let files = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut requests: Vec<_> = files
        .filter(|path| path.file_stem().unwrap() == "requests")
        .map(|path| fs::read_to_string(path).unwrap())
        .collect();
    requests.sort();
    requests
}

#[test]
fn three_processes_give_the_rows_of_one_and_get_the_same_requests_every_time() {
    let [folder, again] = [(); 2].map(|()| run_three("true", 1, ""));
    assert_same_rows(&folder, "one", "three");
    let sent = requests(&folder);
    assert!(sent.len() == 3 && sent.iter().all(|requests| requests.lines().count() > 10));
    assert!(sent == requests(&again));
}

#[test]
fn a_driver_that_runs_only_once_at_a_time_gets_every_case() {
    let folder = run_three("mkdir taken || exit", 1, "Going on with 1 of 3 processes");
    assert_same_rows(&folder, "one", "three");
}

#[test]
fn processes_that_are_not_the_same_driver_are_refused() {
    run_three("mkdir taken || fault=fog-ignored", 2, "different devices");
}

#[test]
fn one_process_that_breaks_the_protocol_ends_the_others_shares() {
    let slow = r#"while read -r line; do printf '%s\n' "$line"; sleep 0.05; done"#;
    // Calibration takes fewer requests than this, so the run has begun.
    let breaks = r#""$0" serve | { mkdir taken && sed -u '20s/.*/nonsense/' || cat; }"#;
    let folder = tempfile::tempdir().unwrap();
    let mut run = fogcheck(&folder, "run --jobs 2 --backend exec -- sh -c");
    expect(run.args([&format!("{slow} | tee requests.$$ | {breaks}"), FOGCHECK]), 2, "broke the protocol");
    assert!(requests(&folder).iter().all(|sent| sent.lines().count() < 300));
}

#[test]
fn jobs_are_refused_where_they_would_be_ignored_or_muddle_a_log() {
    let folder = tempfile::tempdir().unwrap();
    expect(&mut fogcheck(&folder, "run --jobs 2"), 2, "would ignore `--jobs`");
    expect(&mut fogcheck(&folder, "run --backend d3d9 --jobs 2 --driver-log log"), 2, "--driver-log");
}

#[test]
fn shards_that_update_one_baseline_together_keep_each_others_rows() {
    let folder = tempfile::tempdir().unwrap();
    let update = |words: &str| fogcheck(&folder, &format!("run {CASES} --update-baseline {words}"));
    expect(&mut update("--baseline whole.csv"), 0, "");
    let start = |k| update(&format!("--baseline shared.csv --shard {k}/4 --out {k}")).stdout(Stdio::null()).spawn();
    for shard in [1, 2, 3, 4].map(start) {
        assert!(shard.unwrap().wait().unwrap().success());
    }
    let [whole, shared] = ["whole.csv", "shared.csv"].map(|name| fs::read_to_string(folder.path().join(name)).unwrap());
    assert_eq!(shared, whole);
}
