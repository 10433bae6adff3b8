//! Whole runs whose driver crashes or hangs, that are killed, or whose disk is full.
#![cfg(target_os = "linux")]

#[path = "support/cli.rs"]
mod cli;
#[path = "support/kill.rs"]
mod kill;

use std::process::Command;
use std::{fs, thread};

use cli::{FOGCHECK, expect, fogcheck};
use fogcheck_cases::{Case, suite};
use fogcheck_protocol::{Request, encode};
use fogcheck_reports::{Row, Run, Status};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

const CASES: usize = 8;
/// A right driver, but for the requests that two files list.
const UNSOUND: &str = r#"while head -n 1 > request && [ -s request ]; do
    grep -qxFf crashes request && exit; grep -qxFf hangs request && sleep 1000; cat request; done | "$0" serve"#;

fn some_cases() -> Vec<Case> {
    suite().into_iter().filter(|case| case.name.starts_with("fog.table.")).take(CASES).collect()
}

/// Runs `cases` on a driver that crashes or hangs in those with that status in `plan`.
fn run_with(cases: &[Case], plan: &[Status]) -> Vec<Row> {
    let folder = tempfile::tempdir().unwrap();
    let mut command = fogcheck(&folder, "run --out . --backend exec --timeout 3 --keep-going");
    command.args(cases.iter().flat_map(|case| ["--filter", &case.name])).args(["--", "sh", "-c", UNSOUND, FOGCHECK]);
    for (file, status) in [("crashes", Status::Crash), ("hangs", Status::Timeout)] {
        let chosen = cases.iter().zip(plan).filter(|(_, planned)| **planned == status);
        let lines = chosen.flat_map(|(case, _)| encode(&Request::Draw(case.scenes())).unwrap());
        fs::write(folder.path().join(file), Vec::from_iter(lines)).unwrap();
    }
    expect(&mut command, plan.iter().any(|status| status.is_failure()).into(), "");
    Run::read(folder.path()).unwrap().rows
}

#[test]
fn a_hundred_runs_with_random_crashes_and_hangs_lose_no_case_and_blame_the_right_ones() {
    let cases = some_cases();
    let undisturbed = run_with(&cases, &[]);
    assert_eq!(undisturbed.len(), CASES);
    let status = prop_oneof![20 => Just(Status::Pass), 9 => Just(Status::Crash), 1 => Just(Status::Timeout)];
    let plans = prop::collection::vec([(); CASES].map(|()| status.clone()), 100);
    let plans = plans.new_tree(&mut TestRunner::deterministic()).unwrap().current();
    assert!(plans.iter().filter(|plan| plan.contains(&Status::Timeout)).count() >= 10);

    let check = |plan: &[Status; CASES]| {
        let rows = run_with(&cases, plan);
        assert_eq!(rows.len(), CASES);
        for ((row, usual), &status) in rows.iter().zip(&undisturbed).zip(plan) {
            if status == Status::Pass {
                assert_eq!(row, usual);
            } else {
                assert_eq!((&row.case, row.status), (&usual.case, status));
            }
        }
    };
    // The threads mostly wait for hangs.
    thread::scope(|scope| plans.chunks(13).for_each(|plans| _ = scope.spawn(|| plans.iter().for_each(check))));
}

#[test]
fn a_signal_ends_a_hung_driver_with_its_children_and_keeps_the_earlier_report() {
    let folder = tempfile::tempdir().unwrap();
    expect(&mut fogcheck(&folder, "run --filter formula.blend --baseline known.csv --update-baseline"), 0, "");
    let files = || ["fogcheck-out/results.csv", "known.csv"].map(|name| fs::read(folder.path().join(name)).unwrap());
    let earlier = files();
    let stubborn = r#"trap '' INT TERM HUP; (sleep 1000 &); echo '{"hello":{"protocol":1,"device":{"formulas":["fog"]}}}'
        read -r line; echo hanging >&2; sleep 1000"#;
    // `timeout` moves to a process group of its own.
    for wrapper in [&["env"][..], &["timeout", "1000"]] {
        let run = ["--baseline", "known.csv", "--update-baseline", "--backend", "exec", "--"];
        let args = [&run, wrapper, &["sh", "-c", stubborn]].concat();
        kill::assert_signals_end_everything(folder.path(), &args, "hanging");
    }
    assert_eq!(files(), earlier);
}

#[test]
fn time_does_not_run_out_while_the_run_is_suspended() {
    let folder = tempfile::tempdir().unwrap();
    // The driver stops fogcheck as Ctrl-Z would, and answers only once that is running again.
    let script = r#"run=$PPID; (read -r line; kill -STOP $run; sleep 4; kill -CONT $run; sleep 0.3
        printf '%s\n' "$line"; exec cat) | "$0" serve"#;
    let mut run = fogcheck(&folder, "run --filter formula.blend --backend exec --timeout 3 -- sh -c");
    assert!(!expect(run.args([script, FOGCHECK]), 0, "1 pass").contains("hung"));
}

#[test]
fn a_run_that_is_killed_while_it_writes_leaves_no_temporary_file() {
    let folder = tempfile::tempdir().unwrap();
    // The system kills a process whose file outgrows this limit.
    let script = r#"ulimit -c 0; ulimit -f 1; exec "$0" run --out . --filter 'formula.*'"#;
    let status = Command::new("sh").args(["-c", script, FOGCHECK]).current_dir(&folder).status().unwrap();
    assert_eq!((status.code(), fs::read_dir(&folder).unwrap().count()), (None, 0));
}

#[test]
fn a_full_disk_is_an_error_and_keeps_the_earlier_report() {
    let folder = tempfile::tempdir().unwrap();
    let results = folder.path().join("results.csv");
    expect(&mut fogcheck(&folder, "run --out . --filter formula.blend"), 0, "");
    let earlier = fs::read(&results).unwrap();
    // A limit on the size of files makes writes fail part of the way, as a full disk does.
    let script = r#"trap '' XFSZ; ulimit -f 1; exec "$0" run --out . --filter 'formula.*'"#;
    expect(Command::new("sh").args(["-c", script, FOGCHECK]).current_dir(&folder), 2, "File too large");
    assert_eq!(fs::read(&results).unwrap(), earlier);

    fs::remove_file(&results).unwrap();
    std::os::unix::fs::symlink("/dev/full", &results).unwrap();
    expect(&mut fogcheck(&folder, "run --out . --filter formula.blend"), 2, "No space left");
}
