//! Results that come back as files are judged as a live run's are.

#[path = "support/cli.rs"]
mod cli;

use std::fs;
use std::process::Command;

use cli::{FOGCHECK, assert_same_rows, expect, fogcheck};
use fogcheck::backend::Options;
use fogcheck::formula_table::Columns;
use fogcheck_oracle::FormulaKind;
use fogcheck_protocol::capture_file;
use fogcheck_reports::table::Table;
use fogcheck_reports::{Run, Status};
use tempfile::TempDir;

fn software(fault: &str) -> Box<dyn fogcheck::backend::Backend> {
    Options { faults: vec![fault.into()], ..Options::default() }.open().unwrap()
}

#[test]
fn a_capture_gives_the_rows_of_a_live_run() {
    const CASES: &str = "--filter fog.table.w.* --filter state.* --shard 1/4";
    for fault in ["clip-z-for-w", "stale-state"] {
        let (folder, backend) = (tempfile::tempdir().unwrap(), software(fault));
        expect(&mut fogcheck(&folder, &format!("run --out live --fault {fault} {CASES}")), 1, fault);
        expect(&mut fogcheck(&folder, &format!("export --out . {CASES}")), 0, "fogcheck-scenes.jsonl");
        let [scenes, capture] = ["fogcheck-scenes.jsonl", "capture.gz"].map(|name| folder.path().join(name));
        capture_file(&scenes, &capture, backend.device(), |scenes| backend.draw(scenes)).unwrap();

        expect(&mut fogcheck(&folder, "verify capture.gz --out far"), 1, fault);
        assert_same_rows(&folder, "live", "far");
        expect(&mut fogcheck(&folder, "verify capture.gz --filter light.*"), 2, "made without these scenes");
        expect(&mut fogcheck(&folder, "verify fogcheck-scenes.jsonl"), 2, "not a fogcheck capture");
    }
}

/// A folder in which fog.csv was exported, and its text with a faulty driver's results added.
fn fog_vectors_with_results() -> (TempDir, String) {
    let (folder, backend) = (tempfile::tempdir().unwrap(), software("exp-base-2"));
    expect(&mut fogcheck(&folder, "export --out . --filter formula.*"), 0, "fog.csv");
    let exported = fs::read_to_string(folder.path().join("fog.csv")).unwrap();
    let mut table = Table::new(exported.as_bytes(), "fog.csv", &["mode"]).unwrap();
    let columns = Columns::find(FormulaKind::Fog, &table);
    let result = |line: &str| {
        let (formula, input) = columns.read(&table.next_row().unwrap().unwrap()).unwrap();
        format!("{line},{}\n", backend.evaluate(&formula, &[input]).unwrap()[0])
    };
    let (header, rows) = exported.split_once('\n').unwrap();
    let text = format!("{header},actual\n{}", rows.lines().map(result).collect::<String>());
    (folder, text)
}

#[test]
fn vectors_give_the_rows_of_a_live_run_also_from_a_spreadsheet() {
    let (folder, text) = fog_vectors_with_results();
    expect(&mut fogcheck(&folder, "run --out live --fault exp-base-2 --filter formula.fog.*"), 1, "");
    let from_spreadsheet = format!("\u{feff}{}", text.replace(',', ";").replace('.', ",").replace('\n', "\r\n"));
    for text in [text, from_spreadsheet] {
        fs::write(folder.path().join("fog.csv"), text).unwrap();
        expect(&mut fogcheck(&folder, "verify fog.csv --out far --filter formula.fog.*"), 1, "exp-base-2");
        assert_same_rows(&folder, "live", "far");
    }
}

#[test]
fn export_replaces_its_own_vectors_and_nothing_else() {
    let (folder, text) = fog_vectors_with_results();
    let (mut export, path) = (fogcheck(&folder, "export --out . --filter formula.*"), folder.path().join("fog.csv"));
    expect(&mut export, 0, "fog.csv");
    for name in [",actual", ",mine", ",actual,actual", ""] {
        let text = text.replace(",actual", name);
        fs::write(&path, &text).unwrap();
        expect(&mut export, 2, "may hold your results");
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }
}

#[test]
fn incomplete_or_altered_vectors_are_refused() {
    let (folder, text) = fog_vectors_with_results();
    let (without_last_row, last_row) = text.trim_end().rsplit_once('\n').unwrap();
    let (last_inputs, _) = last_row.rsplit_once(',').unwrap();
    for (text, reason) in [
        (without_last_row.into(), "the file is truncated"),
        (format!("{without_last_row}\n{last_inputs},\n"), "column actual"),
        (format!("{text}{last_inputs},7\n"), "an earlier row gives these inputs another result"),
        (format!("{text}exp,1,2,3,4,table,,,,,0.5\n"), "not in this release's vectors"),
        (text.replace("actual", "mine"), "actual"),
    ] {
        fs::write(folder.path().join("fog.csv"), text).unwrap();
        expect(&mut fogcheck(&folder, "verify fog.csv"), 2, reason);
    }
}

#[test]
fn exported_vectors_are_what_eval_prints() {
    let folder = tempfile::tempdir().unwrap();
    expect(&mut fogcheck(&folder, "export --out . --profile fp16 --filter formula.*"), 0, "");
    for name in FormulaKind::ALL.map(FormulaKind::name) {
        let exported = fs::read_to_string(folder.path().join(name).with_extension("csv")).unwrap();
        let inputs: Vec<_> = exported.lines().map(|line| line.rsplitn(5, ',').last().unwrap()).collect();
        fs::write(folder.path().join("inputs.csv"), inputs.join("\n")).unwrap();
        assert_eq!(expect(&mut fogcheck(&folder, &format!("eval {name} inputs.csv --profile fp16")), 0, ""), exported);
    }
}

#[test]
fn the_protocol_changes_no_row() {
    const CASES: &str = "--filter formula.* --filter fog.table.w.*";
    let folder = tempfile::tempdir().unwrap();
    expect(&mut fogcheck(&folder, &format!("run --out live {CASES} --fault exp-base-2")), 1, "");
    let mut served = fogcheck(&folder, &format!("run --out far {CASES} --backend exec --"));
    expect(served.args([FOGCHECK, "serve", "--fault", "exp-base-2"]), 1, "");
    assert_same_rows(&folder, "live", "far");
}

#[test]
#[cfg_attr(not(unix), ignore = "needs cc")]
fn the_c_example_passes_every_formula_and_skips_the_scenes() {
    let folder = tempfile::tempdir().unwrap();
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/formulas.c");
    expect(
        Command::new("cc").args(["-O2", "-Wall", "-Werror", source, "-o", "formulas", "-lm"]).current_dir(&folder),
        0,
        "",
    );
    expect(&mut fogcheck(&folder, "run --out . --backend exec -- ./formulas"), 0, "formulas.c");
    for row in Run::read(folder.path()).unwrap().rows {
        assert_eq!(row.status, if row.case.starts_with("formula.") { Status::Pass } else { Status::Skip }, "{row:?}");
    }
}
