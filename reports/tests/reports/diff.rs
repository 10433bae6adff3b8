//! How a comparison of two runs reads.

use fogcheck_reports::{Comparison, Row, Run, Status};

use crate::sample::{detailed, failing, hostile, row, run};

fn comparison() -> Comparison {
    let passing = |case| row(case, Status::Pass);
    let old = run(vec![
        passing("fog.equal.a"),
        passing("fog.equal.b"),
        passing("fog.float"),
        passing("fog.gone"),
        failing("fog.range", "no-range"),
        failing("light.spot", ""),
        detailed("fog.behind", Status::Info, "signed"),
    ]);
    let mut new = run(vec![
        failing("fog.equal.a", "start-equals-end"),
        failing("fog.equal.b", "start-equals-end"),
        detailed("fog.float", Status::Skip, "no float targets"),
        passing("fog.range"),
        Row { max_error: 0.123_5, ..failing("light.spot", "") },
        detailed("fog.behind", Status::Info, "absolute"),
    ]);
    (new.setup.profile, new.setup.suite_version) = ("fp16".into(), "0.2.0".into());
    Comparison::between(&old, &new)
}

#[test]
fn as_text() {
    insta::assert_snapshot!(comparison().text(usize::MAX));
}

#[test]
fn as_csv() {
    insta::assert_snapshot!(String::from_utf8(comparison().csv()).unwrap());
}

#[test]
fn as_markdown() {
    insta::assert_snapshot!(comparison().markdown());
}

#[test]
fn bare_results_get_a_warning() {
    let new = run(vec![row("a", Status::Pass)]);
    let comparison = Comparison::between(&Run { rows: new.rows.clone(), ..Run::default() }, &new);
    assert!(comparison.changes.is_empty() && comparison.warnings[0].contains("old results"));
}

#[test]
fn hostile_text_stays_text() {
    let comparison = Comparison::between(&run(vec![row("skipped", Status::Pass)]), &hostile());
    assert!(!comparison.text(9).contains('\u{1b}'));
    assert!(String::from_utf8(comparison.csv()).unwrap().contains("\"'=1+1"));

    let markdown = comparison.markdown();
    assert!(markdown.contains("<img"));
    for line in markdown.lines() {
        let outside_code: String = line.split('`').step_by(2).collect();
        assert!(!outside_code.contains(['<', '&', '{']), "{line}");
        assert!(!line.starts_with('|') || line.replace("\\|", "").matches('|').count() == 5, "{line}");
    }
}

#[test]
fn markdown_fits_a_comment_when_everything_fails() {
    let new = run((0..1500)
        .map(|n| Row { samples: 1, ..failing(&format!("fog.case.{n}"), &format!("f{}", n / 10)) })
        .collect());
    let markdown = Comparison::between(&run(Vec::new()), &new).markdown();
    assert!(markdown.len() < 65_536 && markdown.contains("1500 regressions") && markdown.contains("more causes"));
}
