//! Ranking faults, and the summary.

use fogcheck_reports::{FaultNames, Row, Run, Status, SuspectsNote, summary};

use crate::sample::{failing, mixed, row, run};

/// Each finding's faults and number of cases.
fn ranking(run: &Run) -> Vec<String> {
    let diagnosed = run.findings.iter().filter(|found| !found.faults.is_empty());
    diagnosed.map(|found| format!("{} {}", found.faults.join("|"), found.cases.len())).collect()
}

#[test]
fn the_fault_that_explains_most_comes_first_and_its_lookalike_goes() {
    let run = run(vec![failing("a", "narrow|wide"), failing("b", "wide"), failing("c", "other"), failing("d", "wide")]);
    assert_eq!(ranking(&run), ["wide 3", "other 1"]);
}

#[test]
fn faults_that_explain_the_same_cases_are_listed_together() {
    assert_eq!(ranking(&run(vec![failing("a", "x|y|z"), failing("b", "x|y")])), ["x|y 2"]);
}

#[test]
fn a_case_with_two_faults_counts_for_both_and_is_the_last_choice_of_example() {
    let run = run(vec![
        Row { samples: 4, ..failing("a", "x+y") },
        failing("b", "x"),
        Row { samples: 9, ..failing("c", "x") },
    ]);
    assert_eq!(ranking(&run), ["x 3", "y 1"]);
    assert_eq!(run.findings[0].example, "c");
}

#[test]
fn a_refuted_fault_explains_nothing() {
    let mut run =
        run(vec![failing("a", "wrong"), failing("b", "wrong|right"), failing("c", "right+wrong"), failing("d", "")]);
    run.notes.faults.get_mut("wrong").unwrap().refuted_by = Some("passing".into());
    run.rank_faults();
    assert_eq!(ranking(&run), ["right 1"]);
    assert_eq!(run.findings[1].cases.len(), 3);
    assert!(summary(&run).contains("resembles wrong, which would also fail passing"));
}

#[test]
fn a_row_loses_the_faults_that_are_ruled_out_and_its_rule_follows() {
    let row_without = |ruled_out: &[&str]| {
        let mut run = run(vec![failing("a", "x|y"), Row { rule: "own".into(), ..row("b", Status::Pass) }]);
        run.notes.faults.get_mut("y").unwrap().rule = "other".into();
        run.notes.rules.get_mut("own").unwrap().grade = "observed".into();
        run.notes.suspects.insert("a".into(), SuspectsNote { rule: "own".into(), faults: run.rows[0].fault.clone() });
        ruled_out.iter().for_each(|&fault| run.notes.faults.get_mut(fault).unwrap().refuted_by = Some("b".into()));
        run.rank_faults();
        format!("{},{},{}", run.rows[0].fault, run.rows[0].rule, run.rows[0].grade)
    };
    assert_eq!(row_without(&[]), "x|y,own,observed");
    assert_eq!(row_without(&["y"]), "x,table-distance,documented");
    assert_eq!(row_without(&["x", "y"]), ",own,observed");
}

#[test]
fn unsettled_findings_come_last_and_repeat_no_fault() {
    let info = |case, fault: &str| Row { fault: FaultNames::from_cell(fault), ..row(case, Status::Info) };
    let run = run(vec![info("a", "quirk"), info("b", "quirk"), info("c", "bug"), info("d", ""), failing("e", "bug")]);
    assert_eq!(ranking(&run), ["bug 1", "quirk 2"]);
    assert!(run.findings[1].kind.is_none() && run.findings.len() == 2);
}

#[test]
fn a_rule_is_shown_with_what_speaks_against_it() {
    for fault in ["x", ""] {
        let mut run = run(vec![failing("a", fault)]);
        run.notes.rules.get_mut("table-distance").unwrap().contrary = Some("One layer differs.".into());
        assert!(summary(&run).contains("Against it: One layer differs."), "{}", summary(&run));
    }
}

#[test]
fn a_fault_that_is_known_to_come_from_beneath_accuses_no_layer() {
    let mut run = run(vec![failing("a", "x")]);
    assert!(summary(&run).contains("Breaks rule"));
    run.notes.faults.get_mut("x").unwrap().cause_beneath = Some("a rasteriser does it".into());
    assert!(!summary(&run).contains("Breaks rule") && summary(&run).contains("a rasteriser does it"));
}

#[test]
fn the_summary_leads_with_causes() {
    insta::assert_snapshot!(summary(&mixed()));
}
