//! No command replaces a file that it did not write, or lets an earlier run pass for a later one.

#[path = "support/cli.rs"]
mod cli;

use std::fs;

use cli::{expect, fogcheck};
use tempfile::{TempDir, tempdir};

const RUN: &str = "run --filter fog.table.w.exp.*";

fn read(folder: &TempDir, name: &str) -> String {
    fs::read_to_string(folder.path().join(name)).unwrap()
}

/// Checks that the command is refused, and leaves the file as it is.
#[track_caller]
fn assert_spares(folder: &TempDir, name: &str, words: &str) {
    let before = read(folder, name);
    expect(&mut fogcheck(folder, words), 2, name.split('/').next().unwrap());
    assert_eq!(read(folder, name), before);
}

fn with_scene() -> TempDir {
    let folder = tempdir().unwrap();
    let scene = expect(&mut fogcheck(&folder, "explain fog.table.w.exp.perspective --scene 3"), 0, "");
    fs::write(folder.path().join("s.json"), scene).unwrap();
    folder
}

#[test]
fn a_users_own_file_is_never_replaced() {
    let (run, plot) = (format!("{RUN} --out ."), "eval fog --mode exp --density 1 --plot mine.svg");
    for (name, words) in [
        ("results.csv", &*run),
        ("failures.csv", &run),
        ("run.json", &run),
        ("junit.xml", &run),
        ("results.csv", "report fogcheck-out --out ."),
        ("report.html", "report fogcheck-out --out ."),
        ("mine.c", "repro fog.table.w.exp.perspective --out mine.c"),
        ("mine.svg", plot),
        ("fogcheck-scenes.jsonl", "export --out . --filter light.sum.*"),
    ] {
        let folder = tempdir().unwrap();
        expect(&mut fogcheck(&folder, RUN), 0, "");
        for _ in 0..2 {
            expect(&mut fogcheck(&folder, words), 0, "");
        }
        fs::write(folder.path().join(name), "my own work\n").unwrap();
        assert_spares(&folder, name, words);
    }
}

#[test]
fn an_input_is_never_an_output() {
    let folder = with_scene();
    assert_spares(&folder, "s.json", "repro s.json --out s.json");
    assert_spares(&folder, "s.json", "run s.json --backend exec --driver-log s.json -- none");
    assert_spares(&folder, "s.json", "run . --backend exec --driver-log s.json -- none");
    assert_spares(&folder, "s.json", "repro s.json --backend exec --driver-log s.json -- none");
    assert_spares(&folder, "s.json", "deqp --deqp-case=a --deqp-log-filename=s.json --backend exec -- cat s.json");
    assert_spares(&folder, "s.json", "deqp --deqp-caselist-file=s.json --deqp-log-filename=s.json");
    expect(&mut fogcheck(&folder, &format!("{RUN} --baseline known.csv --update-baseline")), 0, "");
    fs::copy(folder.path().join("known.csv"), folder.path().join("results.csv")).unwrap();
    assert_spares(&folder, "results.csv", &format!("{RUN} --baseline results.csv --out ."));
    let both = format!("{RUN} --baseline new/results.csv --update-baseline --out new");
    expect(&mut fogcheck(&folder, &both), 2, "one would replace the other");
}

#[test]
fn a_report_replaces_an_earlier_report_but_no_run() {
    let folder = tempdir().unwrap();
    expect(&mut fogcheck(&folder, &format!("{RUN} --out a")), 0, "");
    expect(&mut fogcheck(&folder, &format!("{RUN} --out b --fault z-for-w")), 1, "");
    assert_spares(&folder, "b/results.csv", "report a --out b");
    for run in ["a", "b"] {
        expect(&mut fogcheck(&folder, &format!("report {run} --out c")), 0, "");
        assert_eq!(read(&folder, "c/results.csv"), read(&folder, &format!("{run}/results.csv")));
    }
}

#[test]
fn a_report_leaves_nothing_of_an_earlier_one_to_publish() {
    let folder = tempdir().unwrap();
    let files = || fs::read_dir(folder.path().join("page")).unwrap().count();
    expect(&mut fogcheck(&folder, &format!("{RUN} --out a")), 0, "");
    expect(&mut fogcheck(&folder, &format!("{RUN} --out b --fault z-for-w")), 1, "");
    expect(&mut fogcheck(&folder, "report a --out page"), 0, "");
    assert_eq!(files(), 5);
    expect(&mut fogcheck(&folder, "report a b --out page"), 0, "");
    assert_eq!(files(), 2);
    expect(&mut fogcheck(&folder, "report absent --out page"), 2, "absent");
    assert_eq!(files(), 0);
}

#[test]
fn an_update_without_the_scene_files_keeps_their_rows() {
    let folder = with_scene();
    let update = "--fault z-for-w --baseline known.csv --update-baseline";
    expect(&mut fogcheck(&folder, &format!("run s.json --filter file.* {update}")), 0, "");
    let row = read(&folder, "known.csv").lines().last().unwrap().to_owned();
    assert!(row.starts_with("file.s,fail,"), "{row}");
    expect(&mut fogcheck(&folder, &format!("run --shard 1/1 {update}")), 0, "");
    assert!(read(&folder, "known.csv").contains(&row));
}

#[test]
fn an_earlier_green_run_is_not_published_after_a_run_that_could_not_start() {
    for mistake in ["--backend exec -- ./absent", "--filter no.such.case", "--profile fp33", "--no-such-flag"] {
        let folder = tempdir().unwrap();
        expect(&mut fogcheck(&folder, &format!("{RUN} --out results")), 0, "");
        expect(&mut fogcheck(&folder, "report results --out results"), 0, "");
        let earlier = read(&folder, "results/results.csv");

        expect(&mut fogcheck(&folder, &format!("{RUN} --out results {mistake}")), 2, "");
        for words in ["report results --out results", "diff results results"] {
            expect(&mut fogcheck(&folder, words), 2, "did not finish");
        }
        assert!(!folder.path().join("results/report.html").exists());
        assert_eq!(read(&folder, "results/results.csv"), earlier);

        expect(&mut fogcheck(&folder, &format!("{RUN} --out results")), 0, "");
        expect(&mut fogcheck(&folder, "report results --out results"), 0, "");
    }
}

#[test]
fn a_merged_report_hides_no_newer_shard() {
    let folder = tempdir().unwrap();
    expect(&mut fogcheck(&folder, &format!("{RUN} --out old")), 0, "");
    let run_shards = |words: &str, status| {
        for part in 1..=2 {
            expect(&mut fogcheck(&folder, &format!("{RUN} --shard {part}/2 --out shards/{part}{words}")), status, "");
        }
    };
    run_shards("", 0);
    expect(&mut fogcheck(&folder, "report shards --out shards"), 0, "");
    expect(&mut fogcheck(&folder, "diff old shards"), 0, "");
    run_shards(" --fault z-for-w", 1);
    expect(&mut fogcheck(&folder, "diff old shards"), 1, "z-for-w");
    expect(&mut fogcheck(&folder, "report shards --out shards"), 0, "");
    assert!(read(&folder, "shards/results.csv").contains("z-for-w"));

    // The first release did not mark a report's copy.
    fs::write(
        folder.path().join("shards/run.json"),
        read(&folder, "shards/run.json").replace(r#""is_copy": true,"#, ""),
    )
    .unwrap();
    run_shards("", 0);
    expect(&mut fogcheck(&folder, "diff old shards"), 2, "delete shards/results.csv");
    fs::remove_file(folder.path().join("shards/results.csv")).unwrap();
    expect(&mut fogcheck(&folder, "report shards --out shards"), 0, "");
}

#[test]
fn a_baseline_gates_only_runs_like_its_own() {
    let folder = tempdir().unwrap();
    let run = format!("{RUN} --baseline known.csv");
    expect(&mut fogcheck(&folder, &format!("{run} --filter light.sum.* --update-baseline")), 0, "");
    expect(&mut fogcheck(&folder, &format!("{run} --fault truncation")), 1, "of the baseline");
    for update in ["", " --update-baseline"] {
        assert_spares(&folder, "known.csv", &format!("{run} --fault truncation --profile legacy{update}"));
    }
    expect(&mut fogcheck(&folder, &format!("{RUN} --profile legacy")), 0, "");
    expect(&mut fogcheck(&folder, "report fogcheck-out --baseline known.csv"), 2, "its profile is fp32");
}
