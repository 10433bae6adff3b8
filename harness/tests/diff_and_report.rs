//! `fogcheck diff` and `fogcheck report`, from the command line.

#[path = "support/cli.rs"]
mod cli;

use std::fs;
use std::path::Path;

use cli::{expect, fogcheck};
use fogcheck_reports::{Run, Shard, Status};
use tempfile::TempDir;

/// A folder with the runs `old`, `worse` and, in `shards`, `old` in two parts.
fn runs() -> TempDir {
    let dir = tempfile::tempdir().unwrap();
    let old = Run::read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../reports/tests/version-1/run")).unwrap();
    old.write(&dir.path().join("old"), None).unwrap();

    let mut worse = old.clone();
    worse.rows.iter_mut().filter(|row| row.status == Status::Pass).for_each(|row| row.status = Status::Crash);
    worse.setup.profile = "fp16".into();
    worse.write(&dir.path().join("worse"), None).unwrap();

    for index in 1..=2 {
        let (mut part, shard) = (old.clone(), format!("{index}/2").parse::<Shard>().unwrap());
        part.rows.retain(|row| shard.contains(&row.case));
        part.failures.retain(|sample| shard.contains(&sample.case));
        part.setup.shard = Some(shard);
        part.write(&dir.path().join(format!("shards/{index}")), None).unwrap();
    }
    dir
}

#[test]
fn diff_exits_with_1_only_on_a_regression() {
    let dir = runs();
    expect(&mut fogcheck(&dir, "diff old worse"), 1, "fog.linear  new failure: pass -> crash");
    expect(&mut fogcheck(&dir, "diff worse/results.csv old"), 0, "1 fixed");
    expect(&mut fogcheck(&dir, "diff old shards"), 0, "0 regressions, 0 fixed, 0 other changes");
    expect(&mut fogcheck(&dir, "diff old nowhere"), 2, "can't read nowhere");
    expect(&mut fogcheck(&dir, "diff old ."), 2, "holds several runs");
}

#[test]
fn diff_warns_of_another_profile_in_every_format() {
    let dir = runs();
    for format in ["text", "csv", "markdown"] {
        expect(
            &mut fogcheck(&dir, &format!("diff old worse --format {format}")),
            1,
            "differ in profile: fp32 before, fp16 now",
        );
    }
}

#[test]
fn report_merges_shards_into_the_unsharded_files() {
    let dir = runs();
    for shards in ["shards", "shards/2 shards/1"] {
        expect(&mut fogcheck(&dir, &format!("report {shards} --out merged")), 0, "report.html");
        assert_eq!(Run::read(&dir.path().join("merged")).unwrap(), Run::read(&dir.path().join("old")).unwrap());
        for file in ["results.csv", "failures.csv", "junit.xml"] {
            let read = |run| fs::read_to_string(dir.path().join(run).join(file)).unwrap();
            assert_eq!(read("merged"), read("old"));
        }
    }
}

#[test]
fn a_missing_shard_is_an_error() {
    let dir = runs();
    fs::remove_dir_all(dir.path().join("shards/2")).unwrap();
    expect(&mut fogcheck(&dir, "diff old shards"), 2, "shard 2/2 is missing");
    expect(&mut fogcheck(&dir, "report shards"), 2, "shard 2/2 is missing");
    expect(&mut fogcheck(&dir, "report shards --no-merge"), 0, "report.html");
}

#[test]
fn report_puts_runs_side_by_side_and_replaces_none_of_them() {
    let dir = runs();
    let suites =
        |run| fs::read_to_string(dir.path().join(run).join("junit.xml")).unwrap().matches("<testsuite ").count();
    expect(&mut fogcheck(&dir, "report old worse"), 0, "report.html");
    expect(&mut fogcheck(&dir, "report old worse --out old"), 0, "stays as it is");
    assert_eq!((suites("fogcheck-report"), suites("old")), (2, 1));
}
