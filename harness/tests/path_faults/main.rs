//! The suite against a proxy over Wine's d3d9.dll, which plants one fault on one path through Direct3D at a time.
//!
//! `PATH_FAULTS` narrows the test to some faults, or to those of some files: `PATH_FAULTS="known light-index-8-dark"`.
#![cfg(target_os = "linux")]

#[path = "../support/cli.rs"]
mod cli;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use fogcheck_cases::suite;
use fogcheck_reports::{Run, Status};
use rayon::prelude::*;

/// After how many cases the search for one that catches a fault looks at what it has.
const ROUNDS: [usize; 3] = [12, 96, usize::MAX];

const TWO_DEVICES: &str = "the probe never has two devices at once, which DXVK on lavapipe does not always survive";

/// The faults that no judged case can catch, with the reasons.
const OUT_OF_REACH: [(&str, &str); 3] = [
    ("second-device-black-fog", TWO_DEVICES),
    ("density-shared-by-devices", TWO_DEVICES),
    ("light-enable-low-bit", "no evidence says that LightEnable takes other values than 1 for true"),
];

struct Fault {
    file: String,
    name: String,
    /// Its name and its description.
    text: String,
}

fn sources() -> Vec<PathBuf> {
    let folder = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/path_faults")).unwrap();
    let paths = folder.map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|extension| extension == "c")).collect()
}

/// A row of a table of faults begins with its two strings.
fn faults() -> Vec<Fault> {
    let mut faults = Vec::new();
    for path in sources() {
        for row in fs::read_to_string(&path).unwrap().split("\n    {\"").skip(1) {
            let strings = Vec::from_iter(row.split('"').take(3));
            let file = path.file_stem().unwrap().to_str().unwrap().to_owned();
            faults.push(Fault { file, name: strings[0].into(), text: strings.join(" ") });
        }
    }
    faults
}

fn words(text: &str) -> BTreeSet<String> {
    let words = text.split(|letter: char| !letter.is_ascii_alphanumeric());
    words.map(|word| word.to_lowercase().replace("colour", "color").chars().take(5).collect()).collect()
}

/// The cases that share rare words with the fault come first. The order only saves time: in the end all are tried.
fn likeliest_first<'a>(fault: &Fault, cases: &'a BTreeMap<String, BTreeSet<String>>) -> Vec<&'a str> {
    let rarity =
        |word: &String| 1.0 / (cases.values().filter(|words| words.contains(word)).count() as f32 + 1.0).sqrt();
    let weights = Vec::from_iter(words(&fault.text).into_iter().map(|word| (rarity(&word), word)));
    let score =
        |words: &BTreeSet<String>| weights.iter().filter(|(_, it)| words.contains(it)).map(|(weight, _)| weight).sum();
    let mut scored: Vec<(f32, &str)> = cases.iter().map(|(name, words)| (score(words), name.as_str())).collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    scored.into_iter().map(|(_, name)| name).collect()
}

fn run(folder: &Path, fault: &str, options: &[&str]) -> Run {
    let mut command = cli::fogcheck(folder, &format!("run --backend d3d9 --dll d3d9.dll --out out-{fault}"));
    let output = command.args(options).env("PATH_FAULT", fault).output().unwrap();
    assert!(matches!(output.status.code(), Some(0 | 1)), "{fault}: {}", String::from_utf8_lossy(&output.stderr));
    Run::read(&folder.join(format!("out-{fault}"))).unwrap()
}

/// A case that fails with the fault, and has no failing sample or fewer without it.
fn catcher(folder: &Path, fault: &Fault, sound: &Run, order: &[&str]) -> Option<String> {
    let before = BTreeMap::from_iter(sound.rows.iter().map(|row| (&row.case, row.failed_samples)));
    let mut tried = 0;
    for end in ROUNDS.map(|end| end.min(order.len())) {
        let filters = order[tried..end].iter().flat_map(|name| ["--filter", name]);
        let run = run(folder, &fault.name, &Vec::from_iter(["--jobs", "1"].into_iter().chain(filters)));
        // A call that is refused, such as the making of a shader, counts as a crash.
        let worse = run.rows.iter().filter(|row| {
            row.status == Status::Crash || row.status == Status::Fail && row.failed_samples > before[&row.case]
        });
        if let Some(row) = worse.min_by_key(|row| (row.status == Status::Crash, before[&row.case])) {
            return Some(format!("{} ({:?}, {} samples failed before)", row.case, row.status, before[&row.case]));
        }
        tried = end;
    }
    None
}

#[test]
#[ignore = "needs Wine, mingw-w64 and `cargo xtask probe`, and takes half an hour; .ci/full does it"]
fn every_planted_fault_makes_a_case_worse() {
    let folder = tempfile::tempdir().unwrap();
    let mut compiler = Command::new("x86_64-w64-mingw32-gcc");
    compiler.args("-shared -O1 -Wall -Wextra -Werror -o d3d9.dll".split(' ')).args(sources()).current_dir(&folder);
    assert!(compiler.status().unwrap().success());
    let sound = run(folder.path(), "", &[]);
    assert_eq!(sound.count(Status::Crash) + sound.count(Status::Flaky), 0);

    let judged = suite().into_iter().filter(|case| case.rule.grade.is_settled() && !case.name.starts_with("formula."));
    let cases = judged.map(|case| (case.name.clone(), words(&format!("{} {}", case.name, case.description)))).collect();
    let chosen = std::env::var("PATH_FAULTS").ok();
    let mut faults = faults();
    faults.retain(|it| chosen.as_ref().is_none_or(|all| all.split(' ').any(|one| one == it.file || one == it.name)));
    for (name, reason) in OUT_OF_REACH {
        if faults.extract_if(.., |fault| fault.name == name).next().is_some() {
            println!("{name}: SKIPPED, as {reason}");
        }
    }
    let is_missed = |fault: &&Fault| {
        let catcher = catcher(folder.path(), fault, &sound, &likeliest_first(fault, &cases));
        println!("{}: {}", fault.name, catcher.as_deref().unwrap_or("MISSED"));
        catcher.is_none()
    };
    let missed = faults.iter().par_bridge().filter(is_missed).map(|fault| &fault.name).collect::<Vec<_>>();
    println!("{} of {} faults are caught", faults.len() - missed.len(), faults.len());
    assert!(!faults.is_empty() && missed.is_empty(), "{missed:?}");
}
