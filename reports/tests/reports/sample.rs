//! Made-up runs.

use std::path::{Path, PathBuf};

use fogcheck_reports::{FailedSample, FaultNames, FaultNote, Kind, Plot, Row, RuleNote, Run, SceneNote, Setup, Status};

/// Markup, a formula, a format string and a terminal's escape sequence in one.
pub const HOSTILE: &str = "=1+1</script><img src=x onerror=\"window.injected=1\">]]>&amp;`|*{data}*\u{1b}[2J\nnext";

pub fn version_1(file: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/version-1").join(file)
}

pub fn row(case: &str, status: Status) -> Row {
    let measured = matches!(status, Status::Fail | Status::Flaky);
    Row {
        case: case.to_owned(),
        status,
        samples: if status == Status::Skip { 0 } else { 256 },
        failed_samples: if measured { 10 } else { 0 },
        max_error: if measured { 0.123_456_7 } else { 0.0 },
        kind: measured.then_some(Kind::Rule),
        rule: "table-distance".to_owned(),
        fault: FaultNames::default(),
        grade: "documented".to_owned(),
        undecided_samples: 0,
        detail: String::new(),
    }
}

pub fn failing(case: &str, fault: &str) -> Row {
    Row { fault: FaultNames::from_cell(fault), ..row(case, Status::Fail) }
}

pub fn detailed(case: &str, status: Status, detail: &str) -> Row {
    Row { detail: detail.to_owned(), ..row(case, status) }
}

/// A run with these rows, and the samples and notes that go with them.
pub fn run(mut rows: Vec<Row>) -> Run {
    rows.sort_by(|a, b| a.case.cmp(&b.case));
    let setup = Setup {
        suite_version: "0.1.0".to_owned(),
        backend: "d3d9".to_owned(),
        device: "Example GPU".to_owned(),
        driver: "example.dll 1.0".to_owned(),
        profile: "fp32".to_owned(),
        variants: [("pixel-centre".to_owned(), "integer".to_owned())].into(),
        command: ["fogcheck", "run", "--dll", "my build/d3d9.dll"].map(String::from).to_vec(),
        ..Setup::default()
    };
    let mut run = Run { setup, ..Run::default() };
    for row in &rows {
        run.notes.cases.insert(row.case.clone(), "Checks the factor along a receding plane.".to_owned());
        let (statement, evidence) =
            ("Table fog uses eye distance.".to_owned(), "See https://example.com/fog.".to_owned());
        let sources = vec![("The fog page".to_owned(), "https://example.com/page".to_owned())];
        run.notes.rules.insert(
            row.rule.clone(),
            RuleNote { statement, grade: row.grade.clone(), evidence, sources, contrary: None },
        );
        for fault in row.fault.iter() {
            let cause = format!("The driver has {fault}.");
            let (rule, source, refuted_by) = (row.rule.clone(), None, None);
            let note = FaultNote { cause, rule, is_of_precision: false, cause_beneath: None, source, refuted_by };
            run.notes.faults.insert(fault.to_owned(), note);
        }
        if row.status == Status::Fail {
            run.failures.extend([Some(0.75), None].map(|actual| failed_sample(&row.case, actual)));
            run.notes.scenes.insert(row.case.clone(), scene(row.samples.isqrt() as u32));
        }
    }
    run.rows = rows;
    run.rank_faults();
    run
}

/// A run with every status, kind and sort of finding.
pub fn mixed() -> Run {
    run(vec![
        row("fog.linear", Status::Pass),
        row("fog.vertex", Status::Pass),
        failing("fog.table.exp", "z-for-w"),
        Row { samples: 16, ..failing("fog.table.exp2", "z-for-w|w-inverted") },
        failing("fog.table.both", "z-for-w+no-clamp|late-clamp"),
        Row { kind: Some(Kind::Precision), max_error: 1.5e-7, ..failing("light.range", "half-floats") },
        Row { rule: "spot-cone".to_owned(), max_error: f32::INFINITY, ..failing("light.spot", "") },
        Row {
            fault: FaultNames::from_cell("abs-distance"),
            ..detailed("fog.behind", Status::Info, "uses the absolute value")
        },
        detailed("fog.float", Status::Skip, "no float targets"),
        detailed("fog.points", Status::Crash, "the driver exited with status 5"),
        detailed("fog.lines", Status::Timeout, "no answer in 30 s"),
        detailed("fog.state", Status::Flaky, "the pixels changed on a second draw"),
    ])
}

/// A run in which all text that a driver or user supplies is hostile.
pub fn hostile() -> Run {
    let mut run = run(vec![failing(HOSTILE, ""), detailed("skipped", Status::Skip, HOSTILE)]);
    run.setup.device = HOSTILE.to_owned();
    run.setup.variants.insert("point".to_owned(), HOSTILE.to_owned());
    run.notes.cases.insert(HOSTILE.to_owned(), HOSTILE.to_owned());
    run.failures[0].inputs = HOSTILE.to_owned();
    run
}

fn failed_sample(case: &str, actual: Option<f32>) -> FailedSample {
    FailedSample {
        case: case.to_owned(),
        scene: 1,
        x: 3,
        y: 2,
        channel: "red".to_owned(),
        inputs: "mode=exp density=0.02 distance=34.7".to_owned(),
        reference: 0.5,
        low: 0.498,
        high: 0.502,
        actual,
        kind: Kind::Rule,
    }
}

/// Exponential fog that the driver stops thickening half way.
fn scene(side: u32) -> SceneNote {
    let factor = |distance: f32| 1.0 / (1.0 + distance * 0.02).powi(2);
    let distances = (0..side * side).map(|index| 100.0 * index as f32 / (side * side) as f32);
    let points: Vec<_> = distances.map(|x| [x, factor(x) - 0.002, factor(x) + 0.002, factor(x.min(50.0))]).collect();
    let colour = |factor: f32| 0x10000 * (factor * 255.0) as u32 + 0x101 * ((1.0 - factor) * 200.0) as u32;
    SceneNote {
        width: side,
        height: side,
        expected: points.iter().map(|point| colour(factor(point[0]))).collect(),
        actual: points.iter().map(|point| colour(point[3])).collect(),
        excess: points.iter().map(|point| (point[3] - point[2]).max(0.0)).collect(),
        plot: Plot { x_label: "distance".to_owned(), y_label: "fog factor".to_owned(), points },
    }
}
