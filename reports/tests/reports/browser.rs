//! The HTML page, used in headless Chromium. Set `CHROMIUM` if the program is not `chromium` on the path.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use fogcheck_reports::{Run, Status, StoredRun, page};

use crate::sample::{HOSTILE, failing, hostile, mixed, run};

/// Opens the page for `runs`, calls a function of `browser.js` in it, and fails unless that returns.
fn use_page(runs: Vec<Run>, call: &str) {
    let dir = tempfile::tempdir().unwrap();
    let runs: Vec<_> =
        runs.into_iter().zip(1..).map(|(run, n)| StoredRun { path: format!("run-{n}").into(), run }).collect();
    let file = dir.path().join("report.html");
    let steps = format!("<script>{{{}\nreportOn(() => {call});}}</script>", include_str!("browser.js"));
    fs::write(&file, page(&runs) + &steps).unwrap();

    let output = Command::new(env::var_os("CHROMIUM").unwrap_or("chromium".into()))
        .args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"])
        .args(["--disable-background-networking", "--disable-component-update", "--dump-dom"])
        .args(is_root(dir.path()).then_some("--no-sandbox"))
        .arg(format!("--user-data-dir={}", dir.path().join("profile").display()))
        .arg(file)
        .output()
        .expect("Chromium should start");
    let dom = String::from_utf8_lossy(&output.stdout);
    let outcome = dom.split_once("<title>").and_then(|(_, rest)| rest.split_once("</title>")).map(|(title, _)| title);
    assert_eq!(outcome, Some("passed"), "{}", String::from_utf8_lossy(&output.stderr));
}

/// Chromium starts as root only without its sandbox.
#[cfg(unix)]
fn is_root(own_file: &Path) -> bool {
    std::os::unix::fs::MetadataExt::uid(&own_file.metadata().unwrap()) == 0
}

#[cfg(not(unix))]
fn is_root(_: &Path) -> bool {
    false
}

#[test]
fn no_text_can_end_the_data_and_nothing_is_fetched() {
    let page = page(&[StoredRun { path: "run".into(), run: hostile() }]);
    assert_eq!(page.matches("</script").count(), 2);
    assert!(page.contains("default-src 'none'") && !page.contains("<img") && !page.contains("<link"));
}

#[test]
fn the_rerun_command_keeps_its_options_from_the_program_under_test() {
    let mut run = run(vec![failing("a", "")]);
    run.setup.command = ["fogcheck", "run", "--", "./driver"].map(String::from).to_vec();
    let page = page(&[StoredRun { path: "run".into(), run }]);
    assert!(page.contains("fogcheck run --filter a --out fogcheck-rerun -- ./driver"));
}

#[test]
#[ignore = "needs Chromium"]
fn search_and_filters_narrow_the_list() {
    use_page(vec![mixed()], "searchAndFilter()");
}

#[test]
#[ignore = "needs Chromium"]
fn a_failing_case_opens_with_its_pictures_plot_rule_and_command() {
    use_page(vec![mixed()], "openFailingCase()");
}

#[test]
#[ignore = "needs Chromium"]
fn drivers_stand_side_by_side() {
    let mut other = mixed();
    other.rows.retain(|row| row.case != "fog.vertex");
    other.rows.iter_mut().filter(|row| row.case == "light.spot").for_each(|row| row.status = Status::Pass);
    use_page(vec![mixed(), other], "compareDrivers()");
}

#[test]
#[ignore = "needs Chromium"]
fn hostile_text_stays_text() {
    let text = serde_json::to_string(HOSTILE).unwrap().replace('<', "\\u003c");
    let mut run = hostile();
    for rule in run.notes.rules.values_mut() {
        rule.contrary = Some(HOSTILE.to_owned());
        rule.sources.push((HOSTILE.to_owned(), "javascript:window.injected=1".to_owned()));
    }
    use_page(vec![run], &format!("showHostileText({text})"));
}

#[test]
#[ignore = "needs Chromium"]
fn a_whole_failing_suite_is_drawn_a_part_at_a_time() {
    let rows = (0..1500).map(|n| failing(&format!("fog.case.{n:04}"), &format!("fault-{}", n % 50)));
    use_page(vec![run(rows.collect())], "browseWholeSuite()");
}
