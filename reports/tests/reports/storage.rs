//! A run's files.

use std::fs;

use fogcheck_reports::{Run, Status, junit, plain, prepare_output, summary};
use tempfile::{TempDir, tempdir};

use crate::sample::{HOSTILE, detailed, hostile, mixed, row, run, version_1};

fn written(run: &Run) -> TempDir {
    let dir = tempdir().unwrap();
    run.write(dir.path(), None).unwrap();
    dir
}

#[test]
fn a_run_reads_back_from_its_folder_or_its_results_file() {
    let dir = written(&mixed());
    assert_eq!(Run::read(dir.path()).unwrap(), mixed());
    assert_eq!(Run::read(&dir.path().join("results.csv")).unwrap(), mixed());
    assert!(fs::read_to_string(dir.path().join("failures.csv")).unwrap().contains(",not drawn,"));
    assert_eq!(fs::read_dir(dir.path()).unwrap().count(), 4, "no temporary file is left");
}

#[test]
fn a_version_1_run_opens() {
    let run = Run::read(&version_1("run")).unwrap();
    assert_eq!((run.rows.len(), run.count(Status::Fail), run.failures.len()), (4, 2, 4));
    assert_eq!(run.setup.device, "Example GPU");
    assert_eq!(run.row("fog.table.exp").unwrap().max_error, 0.123_456_7);
    assert_eq!(run.notes.scenes["fog.table.exp"].expected.len(), 4);
}

#[test]
fn version_1_gives_up_the_facts_that_it_had_only_in_words() {
    let stale = "the worst scene is right when it is drawn alone, so state is stale";
    let mut old = run(vec![detailed("a", Status::Fail, stale), row("b", Status::Fail)]);
    old.setup.command.extend(["--adapter", "2", "--software-vertex-processing"].map(String::from));
    let dir = written(&old);
    assert_eq!(Run::read(dir.path()).unwrap(), old, "format 2 takes no words for facts");
    let path = dir.path().join("run.json");
    fs::write(&path, fs::read_to_string(&path).unwrap().replace(r#""format": 2"#, r#""format": 1"#)).unwrap();
    let Run { setup, notes, .. } = Run::read(dir.path()).unwrap();
    assert_eq!((setup.adapter, &*setup.variants["software-vertex-processing"]), (Some(2), "yes"));
    assert_eq!(Vec::from_iter(notes.stale), ["a"]);
}

#[test]
fn a_later_format_is_named() {
    let dir = written(&mixed());
    fs::write(dir.path().join("run.json"), r#"{"format": 3}"#).unwrap();
    assert!(Run::read(dir.path()).unwrap_err().to_string().contains("has format 3"));
}

#[test]
fn files_of_two_runs_are_never_read_as_one() {
    let other = run(vec![row("fog.other", Status::Fail)]);
    let (dir, other_dir) = (written(&mixed()), written(&other));
    let replace = |file| fs::copy(other_dir.path().join(file), dir.path().join(file)).unwrap();

    replace("failures.csv");
    assert!(Run::read(dir.path()).unwrap_err().to_string().contains("from another run"));
    replace("results.csv");
    let read = Run::read(dir.path()).unwrap();
    assert!(read.is_bare());
    assert_eq!(read, Run { rows: other.rows, findings: other.findings, ..Run::default() });
}

#[test]
fn carriage_returns_from_git_change_nothing() {
    let dir = written(&mixed());
    for path in ["results.csv", "failures.csv", "run.json"].map(|file| dir.path().join(file)) {
        fs::write(&path, fs::read_to_string(&path).unwrap().replace('\n', "\r\n")).unwrap();
    }
    assert_eq!(Run::read(dir.path()).unwrap(), mixed());
}

#[test]
fn hostile_text_stays_text() {
    let dir = written(&hostile());
    for file in ["results.csv", "failures.csv"] {
        for record in csv::Reader::from_path(dir.path().join(file)).unwrap().records() {
            assert!(record.unwrap().iter().all(|cell| !cell.starts_with('=') && !cell.contains(char::is_control)));
        }
    }
    let read = Run::read(dir.path()).unwrap();
    assert_eq!(read.row("skipped").unwrap().detail, plain(HOSTILE));
    assert_eq!(read.results_csv(), hostile().results_csv());

    let xml = junit([&hostile()], None);
    assert!(xml.contains("&lt;img") && !xml.contains("<img") && !xml.contains('\u{1b}'));
    assert!(summary(&hostile()).lines().all(|line| !line.contains(char::is_control) && !line.starts_with("next")));
}

#[test]
fn junit_counts_each_status() {
    assert!(junit([&mixed()], None).contains(r#"tests="12" skipped="1" errors="2" failures="6""#));
}

#[test]
fn an_unusable_output_folder_is_refused_with_a_remedy() {
    let dir = written(&mixed());
    let message = prepare_output(&dir.path().join("results.csv/inside")).unwrap_err().to_string();
    assert!(message.contains("results.csv") && message.contains("--out"), "{message}");
}

#[test]
fn a_write_that_fails_replaces_no_file() {
    let dir = written(&mixed());
    fs::remove_file(dir.path().join("junit.xml")).unwrap();
    fs::create_dir(dir.path().join("junit.xml")).unwrap();
    assert!(hostile().write(dir.path(), None).unwrap_err().to_string().contains("junit.xml"));
    assert_eq!(Run::read(dir.path()).unwrap(), mixed());
    assert_eq!(fs::read_dir(dir.path()).unwrap().count(), 4);
}

#[test]
#[cfg(unix)]
fn files_get_ordinary_permissions_and_links_stay() {
    let dir = written(&mixed());
    let [results, ordinary, link] = ["results.csv", "ordinary", "link"].map(|file| dir.path().join(file));
    fs::write(&ordinary, "").unwrap();
    assert_eq!(results.metadata().unwrap().permissions(), ordinary.metadata().unwrap().permissions());

    std::os::unix::fs::symlink(&ordinary, &link).unwrap();
    fogcheck_reports::write_atomically(&link, b"new").unwrap();
    assert!(link.is_symlink());
    assert_eq!(fs::read(&ordinary).unwrap(), b"new");
}
