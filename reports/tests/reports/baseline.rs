//! Gating a run. Each kind of regression is checked against a stored baseline and in a diff, which must agree.

use std::fs;

use fogcheck_reports::{Baseline, Change, Comparison, Kind, Result, Row, Run, Setup, Status, junit, plain};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tempfile::NamedTempFile;

use crate::sample::{HOSTILE, detailed, failing, mixed, row, run, version_1};

const HEADER: &str = "case,status,kind,error_ceiling,failed_samples_ceiling,reason";
/// The lines that say what the sample runs are of.
const SUBJECT: &str = "# fogcheck backend: d3d9\n# fogcheck profile: fp32\n# fogcheck variants: pixel-centre=integer\n";

fn parse(contents: impl AsRef<[u8]>) -> Result<Baseline> {
    let file = NamedTempFile::new().unwrap();
    fs::write(&file, contents).unwrap();
    Baseline::read(file.path())
}

fn updated(mut baseline: Baseline, run: &Run, selected: fn(&str) -> bool) -> String {
    let path = NamedTempFile::new().unwrap().into_temp_path();
    baseline.update(run, selected, &run.rows.iter().map(|row| row.case.as_str()).collect());
    baseline.write(&path).unwrap();
    fs::read_to_string(&path).unwrap()
}

fn recorded(run: &Run) -> Baseline {
    parse(updated(Baseline::default(), run, |_| true)).unwrap()
}

fn check(baseline: &Baseline, run: &Run) -> Comparison {
    baseline.check(run, |_| true, &run.rows.iter().map(|row| row.case.as_str()).collect())
}

/// The change of one case, and whether it turns CI red.
fn judge(old: impl Into<Option<Row>>, new: impl Into<Option<Row>>) -> (Change, bool) {
    let (old, new) = (run(Vec::from_iter(old.into())), run(Vec::from_iter(new.into())));
    let [gate, diff] = [check(&recorded(&old), &new), Comparison::between(&old, &new)]
        .map(|comparison| (comparison.changes[0].change, comparison.has_regressions()));
    assert_eq!(gate, diff);
    gate
}

fn case(status: Status) -> Row {
    row("a", status)
}

#[test]
fn a_new_failure_is_a_regression() {
    for now in [Status::Fail, Status::Flaky, Status::Crash, Status::Timeout] {
        for before in [Some(Status::Pass), Some(Status::Info), Some(Status::Skip), None] {
            assert_eq!(judge(before.map(case), case(now)), (Change::NewFailure, true));
        }
    }
}

#[test]
fn a_larger_error_is_a_regression() {
    for max_error in [0.125, f32::INFINITY, f32::NAN] {
        let larger = Row { max_error, failed_samples: 1, ..case(Status::Fail) };
        assert_eq!(judge(case(Status::Fail), larger), (Change::Grew, true));
    }
}

#[test]
fn more_failed_samples_are_a_regression() {
    assert_eq!(judge(case(Status::Fail), Row { failed_samples: 11, ..case(Status::Fail) }), (Change::Grew, true));
}

#[test]
fn one_more_failed_sample_in_500_is_noise() {
    let with = |failed_samples| Row { failed_samples, ..case(Status::Fail) };
    for now in [1000, 1002] {
        assert_eq!(check(&recorded(&run(vec![with(1000)])), &run(vec![with(now)])).changes.len(), 0);
    }
    assert_eq!(judge(with(1000), with(1003)), (Change::Grew, true));
}

#[test]
fn a_precision_failure_that_now_breaks_a_rule_is_a_regression() {
    assert_eq!(
        judge(Row { kind: Some(Kind::Precision), ..case(Status::Fail) }, case(Status::Fail)),
        (Change::Grew, true)
    );
}

#[test]
fn a_failure_that_now_crashes_hangs_or_flakes_is_a_regression() {
    for now in [Status::Crash, Status::Timeout, Status::Flaky] {
        assert_eq!(judge(case(Status::Fail), case(now)), (Change::Grew, true));
    }
}

#[test]
fn a_pass_or_a_known_failure_that_became_a_skip_is_a_regression() {
    for before in [Status::Pass, Status::Fail, Status::Flaky, Status::Crash, Status::Timeout] {
        assert_eq!(judge(case(before), case(Status::Skip)), (Change::Skipped, true));
    }
}

#[test]
fn a_scene_file_that_is_no_longer_judged_is_a_regression_and_a_regraded_case_is_not() {
    for before in [Status::Pass, Status::Fail] {
        assert_eq!(judge(row("file.a", before), row("file.a", Status::Info)), (Change::Skipped, true));
        assert_eq!(judge(case(before), case(Status::Info)), (Change::Changed, false));
    }
}

#[test]
fn a_case_that_went_missing_is_a_regression() {
    assert_eq!(judge(case(Status::Pass), None), (Change::Missing, true));
}

#[test]
fn what_got_no_worse_is_reported_and_stays_green() {
    assert_eq!(judge(case(Status::Fail), case(Status::Pass)), (Change::Fixed, false));
    assert_eq!(judge(case(Status::Fail), Row { max_error: 0.1, ..case(Status::Fail) }), (Change::Shrank, false));
    assert_eq!(judge(case(Status::Crash), case(Status::Fail)), (Change::Shrank, false));
    assert_eq!(judge(case(Status::Crash), case(Status::Timeout)), (Change::Changed, false));
    assert_eq!(judge(case(Status::Flaky), case(Status::Fail)), (Change::Changed, false));
    assert_eq!(judge(case(Status::Info), case(Status::Skip)), (Change::Changed, false));
    assert_eq!(judge(None, case(Status::Pass)), (Change::Added, false));
}

#[test]
fn a_run_matches_its_own_baseline() {
    assert_eq!(check(&recorded(&mixed()), &mixed()), Comparison::default());
    let hostile = run(vec![failing(&plain(HOSTILE), HOSTILE)]);
    assert_eq!(check(&recorded(&hostile), &hostile), Comparison::default());
}

#[test]
fn a_version_1_baseline_opens() {
    let (baseline, mut run) =
        (Baseline::read(&version_1("baseline.csv")).unwrap(), Run::read(&version_1("run")).unwrap());
    let Comparison { changes, warnings, .. } = check(&baseline, &run);
    assert!(changes.is_empty() && warnings[0].contains("does not say which backend"), "{changes:?} {warnings:?}");
    baseline.check_subject(&run.setup, "old.csv".as_ref()).unwrap();
    run.rows.iter_mut().for_each(|row| row.max_error = 0.125);
    assert_eq!(check(&baseline, &run).changes.len(), 2);
}

#[test]
fn unselected_cases_are_counted_and_unknown_ones_are_named() {
    let baseline = parse(format!("{SUBJECT}{HEADER}\na,pass\nb,pass\ntypo,crash")).unwrap();
    let check = baseline.check(&run(vec![case(Status::Pass)]), |case| case == "a", &["a", "b"].into());
    assert_eq!((check.changes.len(), check.unchecked), (0, 2));
    assert!(check.text(5).contains("2 rows"), "{}", check.text(5));
    assert!(check.warnings[0].contains("1 unknown case") && check.warnings[0].ends_with("typo"));
}

#[test]
fn a_run_of_another_backend_or_profile_is_refused() {
    let refusal = |change: fn(&mut Setup)| {
        let mut setup = mixed().setup;
        change(&mut setup);
        recorded(&mixed()).check_subject(&setup, "known.csv".as_ref()).err().map(|error| error.to_string())
    };
    assert!(
        refusal(|setup| setup.profile = "legacy".into()).unwrap().contains("profile is fp32, and this run's is legacy")
    );
    assert!(refusal(|setup| setup.backend = "software".into()).unwrap().contains("its backend is d3d9"));
    assert!(refusal(|setup| setup.shader = Some("fog.wgsl".into())).unwrap().contains("with a shader"));
    let on_cpu = |setup: &mut Setup| _ = setup.variants.insert("software-vertex-processing".into(), "yes".into());
    assert!(refusal(on_cpu).unwrap().contains("with software vertex processing"));
    assert_eq!(refusal(|setup| (setup.backend, setup.driver) = ("capture".into(), "a later build".into())), None);
}

#[test]
fn a_changed_variant_or_answer_is_listed_and_stays_green() {
    let seeing = |answer| run(vec![detailed("open", Status::Info, answer)]);
    let mut now = seeing("seen: no fog");
    now.setup.variants.insert("clip-z".into(), "yes".into());
    let check = check(&recorded(&seeing("seen: total fog")), &now);
    let text = check.text(5);
    assert!(text.contains("seen: total fog -> seen: no fog") && text.contains("the variant clip-z changed"), "{text}");
    assert!(!check.has_regressions());
}

#[test]
fn an_update_keeps_what_the_user_wrote() {
    let before = format!(
        "# Our driver\nOwner,{HEADER}\nAda,gone,pass\nDi,file.mine,crash,,,,My scene\nBo,kept,fail,rule,0.5,99,\"Bug 12, \"\"slow\"\"\"\n\
         # Not run here\nCy,unselected,crash,,,,'=why\n,fixed,fail,rule,1,1,diagnosed: x\n,lifted,fail,rule,,,\n"
    );
    let now = run(vec![failing("kept", "x"), failing("new", "y"), failing("lifted", ""), row("fixed", Status::Pass)]);
    let expected = format!(
        "# Our driver\n{SUBJECT}{HEADER},unsettled_answer,Owner\n\
         file.mine,crash,,,,My scene,,Di\nfixed,pass,,,,,,\nkept,fail,rule,0.124,10,\"Bug 12, \"\"slow\"\"\",,Bo\n\
         lifted,fail,rule,,,unexplained: table-distance,,\nnew,fail,rule,0.124,10,diagnosed: y,,\n\
         # Not run here\nunselected,crash,,,,'=why,,Cy\n"
    );
    assert_eq!(updated(parse(before).unwrap(), &now, |case| case != "unselected"), expected);
}

#[test]
fn comments_outlive_the_case_below_them() {
    let before = parse(format!("{HEADER}\n# One\na,pass\n# Two\nb,pass\n# Three\nc,pass\n# End\n")).unwrap();
    let after = updated(before, &run(vec![row("b", Status::Pass)]), |_| true);
    assert_eq!(after, format!("{SUBJECT}{HEADER},unsettled_answer\n# One\n# Two\nb,pass,,,,,\n# Three\n# End\n"));
}

#[test]
fn a_baseline_from_a_spreadsheet_reads_the_same() {
    let clean = parse(format!("# fogcheck profile: fp16\n{HEADER}\na,fail,rule,1.24e-7,10,é\nb,pass,,,,\n")).unwrap();
    let saved = "sep=;\r\n\"# fogcheck\u{a0}profile:  fp16\";;;;\r\nStatus;Case;Kind;Error Ceiling;Failed samples ceiling;Reason;;\r\n\
                 Pass;b \r\n;;;;;\r\nFAIL;a;rule;1,24E-07;10,00;é\r\n";
    assert_eq!(parse(format!("\u{feff}{saved}")).unwrap(), clean);
    let utf16: Vec<u8> =
        format!("\u{feff}{}", saved.replace(';', "\t")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(parse(utf16).unwrap(), clean);
}

#[test]
fn a_faulty_baseline_is_refused_with_its_cause() {
    for (rows, cause) in [
        ("a,pass\nb,pass\na,pass", "line 4: duplicate case a, which is on line 2"),
        ("a,failed", "line 2, column status: \"failed\" is not one of pass, fail"),
        ("a,fail,rule,NaN", "column error_ceiling"),
        ("a,fail,rule,0,5,10,why", "7 cells for 6 columns"),
        (",pass", "names no case"),
        ("a,fail", "line 2: the row ends before its ceilings"),
        ("a,flaky,rule,0.5", "the row ends before its ceilings"),
        ("<<<<<<< HEAD", "merge conflict"),
    ] {
        let message = parse(format!("{HEADER}\n{rows}\n")).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    assert!(parse(HEADER.replace("error_", "eror_")).unwrap_err().to_string().contains("lacks error_ceiling"));
}

#[test]
fn junit_fails_only_regressions_once_there_is_a_baseline() {
    let old = run(vec![failing("known", ""), row("gone", Status::Pass), row("new", Status::Pass)]);
    let new = run(vec![failing("known", ""), failing("new", "")]);
    let xml = junit([&new], Some(&check(&recorded(&old), &new)));
    assert!(xml.contains(r#"tests="3" skipped="1" errors="0" failures="2""#), "{xml}");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 64, ..Default::default() })]

    #[test]
    fn a_ceiling_admits_its_error_and_not_two_percent_more(bits in 0x0080_0000_u32..0x7f00_0000) {
        let with = |max_error| run(vec![Row { max_error, samples: 1, ..case(Status::Fail) }]);
        let error = f32::from_bits(bits);
        let baseline = recorded(&with(error));
        prop_assert_eq!(check(&baseline, &with(error)), Comparison::default());
        prop_assert!(check(&baseline, &with(error * 1.02)).has_regressions());
    }
}
