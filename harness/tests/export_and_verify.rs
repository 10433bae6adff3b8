//! Results that come back as files are judged as a live run's are.

#[path = "support/cli.rs"]
mod cli;

use std::fs;
use std::process::Command;

use cli::{FOGCHECK, assert_same_rows, expect, fogcheck};
use fogcheck::selection::one_case;
use fogcheck_backends::software::Software;
use fogcheck_backends::{Backend, DriverError};
use fogcheck_exec::record_capture;
use fogcheck_files::formula_table::Columns;
use fogcheck_files::scene_file;
use fogcheck_oracle::scene::{Light, LightType};
use fogcheck_oracle::{FogMode, FormulaKind, Scene};
use fogcheck_reports::table::Table;
use fogcheck_reports::{Run, Status};
use tempfile::TempDir;

fn software(fault: &str) -> Software {
    Software::with_faults(&[fault.into()]).unwrap()
}

#[test]
fn a_capture_gives_the_rows_of_a_live_run() {
    const CASES: &str = "--filter fog.table.w.* --filter state.* --shard 1/4";
    for fault in ["clip-z-for-w", "stale-state"] {
        let (folder, backend) = (tempfile::tempdir().unwrap(), software(fault));
        expect(&mut fogcheck(&folder, &format!("run --out live --fault {fault} {CASES}")), 1, fault);
        expect(&mut fogcheck(&folder, &format!("export --out . {CASES}")), 0, "fogcheck-scenes.jsonl");
        let [scenes, capture] = ["fogcheck-scenes.jsonl", "capture.gz"].map(|name| folder.path().join(name));
        record_capture(&scenes, &capture, backend.device(), |scenes| backend.draw(scenes)).unwrap();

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
fn vectors_are_known_by_their_columns_whatever_the_file_is_called() {
    let (folder, text) = fog_vectors_with_results();
    fs::create_dir(folder.path().join("back")).unwrap();
    for (name, given) in
        [("back/Fog.csv", "back"), ("back/Fog.csv", "back/Fog.csv"), ("my results.CSV", "my results.CSV")]
    {
        fs::write(folder.path().join(name), &text).unwrap();
        expect(fogcheck(&folder, "verify --filter formula.*").arg(given), 1, "exp-base-2");
    }
}

#[test]
fn a_capture_outlives_crashes_and_hangs_and_what_there_is_of_one_is_judged() {
    const CASES: &str = "--filter fog.table.w.exp* --filter fog.vertex.*.linear.* --filter light.spot.cone.*";
    let (folder, backend) = (tempfile::tempdir().unwrap(), software("range-ignored"));
    expect(&mut fogcheck(&folder, &format!("export --out . {CASES}")), 0, "");
    let [scenes, capture] = ["fogcheck-scenes.jsonl", "capture.gz"].map(|name| folder.path().join(name));
    let draw = |scenes: &[Scene]| match scenes[0].state.fog.table_mode {
        Some(FogMode::Exp) => Err(DriverError::Crash("it fell over".into())),
        Some(FogMode::Exp2) => Err(DriverError::Timeout("it hung".into())),
        _ => backend.draw(scenes),
    };
    record_capture(&scenes, &capture, backend.device(), draw).unwrap();
    let rows = |status| Run::read(&folder.path().join("fogcheck-out")).unwrap().count(status);

    expect(&mut fogcheck(&folder, "verify capture.gz"), 1, "hung on every request with table fog and the EXP2 formula");
    let passes = rows(Status::Pass);
    assert!(passes > 10 && rows(Status::Crash) > 10 && rows(Status::Timeout) == 3);

    let bytes = fs::read(&capture).unwrap();
    fs::write(&capture, &bytes[..bytes.len() * 9 / 10]).unwrap();
    expect(&mut fogcheck(&folder, "verify capture.gz"), 1, "the capture is truncated");
    assert!((1..passes).contains(&rows(Status::Pass)));
    expect(&mut fogcheck(&folder, "verify capture.gz --filter light.*"), 2, "the capture is truncated");
}

#[test]
fn a_refusal_of_one_odd_scene_excuses_no_other() {
    let (folder, faulty) = (tempfile::tempdir().unwrap(), software("fog-ignored"));
    let plain = one_case("fog.table.w.exp.perspective").unwrap().scenes()[0].clone();
    let mut odd = plain.clone();
    odd.state.lighting.lights = vec![Light { kind: LightType::Point, range: f32::MAX, att0: 1.0, ..Light::default() }];
    scene_file::write(&folder.path().join("mixed.json"), &[odd.clone(), plain]).unwrap();
    scene_file::write(&folder.path().join("odd.json"), &[odd]).unwrap();
    expect(&mut fogcheck(&folder, "export mixed.json odd.json --filter file.* --out ."), 0, "");

    let [scenes, capture] = ["fogcheck-scenes.jsonl", "capture"].map(|name| folder.path().join(name));
    for (refuses_all, status) in [(false, Status::Fail), (true, Status::Crash)] {
        let draw = |scenes: &[Scene]| match refuses_all
            || scenes.iter().any(|scene| !scene.state.lighting.lights.is_empty())
        {
            true => Err(DriverError::Refused("D3DERR_INVALIDCALL".into())),
            false => faulty.draw(scenes),
        };
        record_capture(&scenes, &capture, faulty.device(), draw).unwrap();
        expect(&mut fogcheck(&folder, "verify capture --out ."), 1, "");
        let rows = Run::read(folder.path()).unwrap().rows;
        assert_eq!([rows[0].status, rows[1].status], [status, Status::Info]);
    }
}

/// Commit 694aba5 made the file, on Wine 8.0.
#[test]
fn a_version_1_capture_opens() {
    let folder = tempfile::tempdir().unwrap();
    let capture = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/version-1/capture.jsonl.gz");
    let printed =
        expect(fogcheck(&folder, "verify --out .").arg(capture), 0, "5 cases: 2 pass, 0 fail, 2 info, 1 skip");
    assert!(printed.contains("Wine 8.0") && printed.contains("clip-z=yes"), "{printed}");
}

/// A capture of version 1 has only the names of its scenes and a digest, so they have to stay as they are. This one is of
/// the whole suite, with an error in place of each answer.
#[test]
fn the_scenes_of_suite_version_1_are_unchanged() {
    let folder = tempfile::tempdir().unwrap();
    let capture = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/version-1/names.jsonl.gz");
    expect(fogcheck(&folder, "verify --out .").arg(capture), 1, "left out");
    assert!(Run::read(folder.path()).unwrap().count(Status::Crash) > 1000);
}

#[test]
fn export_replaces_its_own_vectors_and_nothing_else() {
    let (folder, text) = fog_vectors_with_results();
    let (mut export, path) = (fogcheck(&folder, "export --out . --filter formula.*"), folder.path().join("fog.csv"));
    expect(&mut export, 0, "fog.csv");
    let exported = fs::read_to_string(&path).unwrap();
    let edited = [format!("{exported}# My note\n"), exported.replacen(",1.0,0x3f800000,", ",0.9,0x3f800000,", 1)];
    for text in
        [",actual", ",mine", ",actual,actual", ""].map(|name| text.replace(",actual", name)).into_iter().chain(edited)
    {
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
        let printed = fogcheck(&folder, &format!("eval {name} inputs.csv --profile fp16")).output().unwrap().stdout;
        assert_eq!(String::from_utf8(printed).unwrap(), exported);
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
