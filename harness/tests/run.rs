//! `run`, `list`, `explain`, `fuzz`, `repro` and `deqp`, as users call them on the software backend.

#[path = "support/cli.rs"]
mod cli;

use std::fs;

use cli::{FOGCHECK, assert_same_rows, expect, fogcheck};
use fogcheck::selection::one_case;
use fogcheck_reports::{Run, Status};
use tempfile::{TempDir, tempdir};

const SOME: &str = "--filter fog.table.w.* --filter open.*";

fn read(folder: &TempDir, name: &str) -> String {
    fs::read_to_string(folder.path().join(name)).unwrap()
}

#[test]
fn a_failure_is_summarised_by_cause_and_written_to_both_files() {
    let folder = tempdir().unwrap();
    let printed = expect(&mut fogcheck(&folder, &format!("run --fault z-for-w {SOME}")), 1, "Breaks rule distance.w");
    assert!(printed.starts_with("Diagnosed faults\n  1. z-for-w: explains "), "{printed}");
    assert!(
        read(&folder, "fogcheck-out/results.csv")
            .starts_with("case,status,samples,failed_samples,max_error,kind,rule,fault,")
    );
    let run = Run::read(&folder.path().join("fogcheck-out")).unwrap();
    let worst = &run.worst_samples("fog.table.w.exp2.perspective")[0];
    assert!(worst.inputs.starts_with("source=table mode=exp2 density="), "{worst:?}");
    assert!((worst.low..=worst.high).contains(&worst.reference));
    assert!(!(worst.low..=worst.high).contains(&worst.actual.unwrap()));
}

#[test]
fn three_shards_merge_into_the_unsharded_files() {
    let folder = tempdir().unwrap();
    let run = "run --fault range-ignored --fault truncation --filter fog.vertex.* --filter open.*";
    expect(&mut fogcheck(&folder, &format!("{run} --out whole")), 1, "range-ignored");
    for part in 1..=3 {
        expect(&mut fogcheck(&folder, &format!("{run} --shard {part}/3 --out shards/{part}")), 1, "range-ignored");
    }
    expect(&mut fogcheck(&folder, "report shards --out merged"), 0, "");
    assert_same_rows(&folder, "whole", "merged");
}

#[test]
fn a_baseline_judges_merged_shards_as_it_does_the_whole_run() {
    let folder = tempdir().unwrap();
    let run = "run --baseline known.csv --fault exp-base-2 --filter fog.table.w.*";
    expect(&mut fogcheck(&folder, &format!("{run} --filter open.* --update-baseline")), 0, "");
    for words in ["--out whole", "--shard 1/2 --out shards/1", "--shard 2/2 --out shards/2"] {
        expect(&mut fogcheck(&folder, &format!("{run} --fault exp2-base-2 {words}")), 1, "");
    }
    for (given, judged) in [("shards", "whole"), ("shards/1 --no-merge", "shards/1")] {
        expect(&mut fogcheck(&folder, &format!("report {given} --baseline known.csv --out report")), 0, "");
        assert_eq!(read(&folder, "report/junit.xml"), read(&folder, &format!("{judged}/junit.xml")));
    }
    assert!(read(&folder, "whole/junit.xml").contains("known failure"));
    expect(&mut fogcheck(&folder, "report shards whole --baseline known.csv"), 2, "judges one run");
    expect(&mut fogcheck(&folder, "report whole --out whole --baseline known.csv"), 2, "choose another folder");
}

#[test]
fn a_baseline_passes_known_failures_and_fails_new_ones() {
    let folder = tempdir().unwrap();
    let run = |words: &str, status, text| {
        expect(&mut fogcheck(&folder, &format!("run {SOME} --baseline known.csv {words}")), status, text)
    };
    run("--fault exp-base-2", 2, "--update-baseline");
    expect(&mut fogcheck(&folder, "run --baseline no/known.csv --update-baseline"), 2, "folder of the baseline");
    run("--fault exp-base-2 --update-baseline", 0, "Updated known.csv");
    assert!(read(&folder, "known.csv").contains("exp-base-2"));
    run("--fault exp-base-2", 0, "Against the baseline");
    run("--fault exp-base-2 --fault exp2-base-2", 1, "fog.table.w.exp2.");
    run("--out fixed", 0, "fog.table.w.exp.");
}

#[test]
fn a_precision_failure_passes_under_a_looser_profile() {
    let folder = tempdir().unwrap();
    let run = "run --fault byte-factor --filter fog.blend.format.*";
    expect(&mut fogcheck(&folder, run), 1, "breaks no rule of Direct3D");
    expect(&mut fogcheck(&folder, &format!("{run} --profile legacy")), 0, " 0 fail");
    expect(&mut fogcheck(&folder, &format!("{run} --profile exact")), 2, "nothing was checked");
}

#[test]
fn list_and_explain_know_cases_rules_and_faults() {
    let folder = tempdir().unwrap();
    let names = expect(&mut fogcheck(&folder, "list"), 0, "fog.table.w.exp2.perspective\n");
    assert_eq!(names.lines().count(), fogcheck_cases::suite().len());
    expect(&mut fogcheck(&folder, "list --filter light.spot"), 2, "try --filter 'light.spot*'");
    expect(&mut fogcheck(&folder, "run light.sum.clamped"), 2, "write --filter light.sum.clamped");
    expect(&mut fogcheck(&folder, "list --faults"), 0, "z-for-w\tdistance.w\t");
    expect(&mut fogcheck(&folder, "explain fog.table.w.exp2.perspective"), 0, "Rule distance.w (documented)");
    expect(&mut fogcheck(&folder, "explain distance.z"), 0, "Variant clip-z");
    for words in ["explain distance.z", "list --rules", "run --fault vs-always-w --filter fog.table.z.*"] {
        let status = i32::from(words.starts_with("run"));
        expect(&mut fogcheck(&folder, words), status, "DXVK 3 always takes W");
    }
    expect(&mut fogcheck(&folder, "explain distance.z"), 0, "https://github.com/doitsujin/dxvk/pull/5717");
    expect(&mut fogcheck(&folder, "explain z-for-w"), 0, "iXit/Mesa-3D 315");
    expect(&mut fogcheck(&folder, "explain nothing"), 2, "neither a case nor a scene file");
    expect(&mut fogcheck(&folder, "completions bash"), 0, "--update-baseline");

    let scene = expect(&mut fogcheck(&folder, "explain light.spot.cone.falloff.soft --scene 25"), 0, "\"falloff\"");
    fs::write(folder.path().join("my, spot.json"), scene).unwrap();
    let mut run = fogcheck(&folder, "run --filter file.* --fault spot-gl-form");
    expect(run.arg("my, spot.json"), 1, "file.my--spot");
    let printed = expect(fogcheck(&folder, "explain").arg("my, spot.json"), 0, "explain 'my, spot.json' --scene 0");
    assert!(printed.contains("fogcheck run 'my, spot.json' --filter file.my--spot\n"), "{printed}");
}

#[test]
fn fuzzing_shrinks_a_failure_to_a_scene_that_run_accepts() {
    let folder = tempdir().unwrap();
    expect(&mut fogcheck(&folder, "fuzz --count 3000 --seed 7"), 0, "3000 pass.");
    let fuzz = "fuzz --count 1500 --seed 7 --fault range-ignored --out found";
    let printed = expect(&mut fogcheck(&folder, fuzz), 1, "range-ignored: ");
    assert_eq!(printed, expect(&mut fogcheck(&folder, fuzz), 1, ""));

    let files: Vec<_> = folder.path().join("found").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    let [file] = &files[..] else { panic!("{files:?}") };
    let scenes = fogcheck_files::scene_file::read(file).unwrap();
    let [scene] = &scenes[..] else { panic!("{scenes:?}") };
    assert!(
        scene.state.fog.range && scene.sample_area().area() == 1 && scene.geometry.vertices[0].specular.is_none(),
        "{scene:#?}"
    );
    assert!(
        scene.state.blend.texture.is_none()
            && scene.programs.pixel_shader.is_none()
            && scene.state.lighting.lights.is_empty(),
        "{scene:#?}"
    );
    expect(&mut fogcheck(&folder, "run found --filter file.* --fault range-ignored"), 1, "1 fail");
    expect(&mut fogcheck(&folder, "run found --filter file.*"), 0, "1 pass");
}

#[test]
fn repro_draws_the_failing_scene_and_what_came_before_only_if_that_matters() {
    let folder = tempdir().unwrap();
    let draws =
        |words: &str| expect(&mut fogcheck(&folder, words), 0, "int main(void)").matches("DrawPrimitive").count();
    assert_eq!(draws("repro fog.table.w.exp.perspective --fault z-for-w"), 1);
    assert_eq!(draws("repro state.fog.color.fixed --fault stale-state"), 2);

    expect(&mut fogcheck(&folder, &format!("run --fault z-for-w {SOME}")), 1, "");
    let run = Run::read(&folder.path().join("fogcheck-out")).unwrap();
    let worst = &run.worst_samples("fog.table.w.exp.perspective")[0];
    let pixel = format!("PIXEL_X = {}, PIXEL_Y = {}", worst.x, worst.y);
    expect(&mut fogcheck(&folder, "repro fog.table.w.exp.perspective"), 0, &pixel);
    expect(&mut fogcheck(&folder, "repro light.sum.clamped"), 0, "no failure of light.sum.clamped is known");
    expect(&mut fogcheck(&folder, "repro fog.table.w.exp.perspective --backend software"), 0, "no failure of");
    expect(&mut fogcheck(&folder, "repro open.at-equal --backend software --from ."), 2, "not both");
}

#[test]
fn repro_of_a_stored_crash_draws_every_scene_as_the_run_did() {
    const CASE: &str = "fog.table.w.exp.perspective";
    let folder = tempdir().unwrap();
    expect(&mut fogcheck(&folder, &format!("run --filter {CASE} --profile legacy --out .")), 0, "");
    let mut run = Run::read(folder.path()).unwrap();
    run.rows[0].status = Status::Crash;
    run.setup.adapter = Some(2);
    run.setup.variants.insert(fogcheck_oracle::Limitation::SoftwareVertexProcessing.name.into(), "yes".into());
    run.write(folder.path(), None).unwrap();

    let repro = |words| expect(&mut fogcheck(&folder, &format!("repro {CASE} --from .{words}")), 0, "ended in a crash");
    let (program, scenes) = (repro(""), one_case(CASE).unwrap().scenes().len());
    assert!(scenes > 1 && program.matches("DrawPrimitive").count() == scenes, "{program}");
    assert!(program.contains("(direct3d, 2,") && program.contains("D3DCREATE_SOFTWARE_"), "{program}");
    assert!(program == repro(" --profile legacy") && program != repro(" --profile fp32"));
}

#[test]
fn repro_and_explain_demand_nothing_where_a_run_does_not() {
    let folder = tempdir().unwrap();
    let anything = format!("{{{}}},", ["{-INFINITY, INFINITY}"; 4].join(", "));
    for (case, is_open) in [("open.at-equal", true), ("light.sum.clamped", false)] {
        let printed = |command| expect(&mut fogcheck(&folder, &format!("{command} {case}")), 0, "");
        assert_eq!(printed("repro").contains(&anything), is_open);
        assert_eq!(printed("explain").contains("fp32 accepts"), !is_open);
    }
}

#[test]
fn deqp_flags_select_the_protocol_wherever_they_stand() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("cases"), "fog.table.w.exp.perspective\nopen.at-equal\nlight.sum.clamped\n").unwrap();
    let mut command = fogcheck(&folder, "--backend exec --");
    command.args([FOGCHECK, "serve", "--fault", "z-for-w"]);
    command.args(["--deqp-caselist-file=cases", "--deqp-log-filename=log", "--deqp-log-flush=disable"]);
    let printed = expect(&mut command, 1, "Test case 'fog.table.w.exp.perspective'..\n  Fail (fail: ");
    assert!(printed.contains("Test case 'open.at-equal'..\n  Pass (info: seen: total fog)\n"), "{printed}");
    assert!(printed.contains("Test case 'light.sum.clamped'..\n  Pass (pass)\n"), "{printed}");

    expect(&mut fogcheck(&folder, "--deqp-case=fog.info.renderer,fog.info.version --deqp-log-filename=log"), 0, "");
    assert!(read(&folder, "log").contains("<Text>fogcheck&apos;s software rasteriser</Text>"));
}

#[test]
fn deqp_takes_a_value_after_a_space_and_a_list_from_notepad_but_no_empty_one() {
    let folder = tempdir().unwrap();
    let passed = "Test case 'light.sum.clamped'..\n  Pass (pass";
    expect(&mut fogcheck(&folder, "deqp --deqp-case light.sum.clamped --profile fp16"), 0, passed);
    let list = "\u{feff}light.sum.clamped\r\n";
    let utf16 = list.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (list, status, text) in [(Vec::from(list), 0, passed), (utf16, 0, passed), ("\r\n".into(), 2, "is empty")] {
        fs::write(folder.path().join("cases"), list).unwrap();
        expect(&mut fogcheck(&folder, "--deqp-caselist-file cases"), status, text);
    }
}
