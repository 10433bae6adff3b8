//! The HTML report: one file that works offline. The runs go in as JSON, which the script shows only as text.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::{FailedSample, Plot, Row, Run, SceneNote, Status, StoredRun, number, plain};

/// More points than this would only cover each other, and make the page large.
const PLOT_POINTS: usize = 256;

/// The page for these runs, side by side.
pub fn page(runs: &[StoredRun]) -> String {
    let descriptions: BTreeMap<_, _> = runs.iter().flat_map(|stored| &stored.run.notes.cases).collect();
    let runs: Vec<_> = runs.iter().map(|stored| run_data(&stored.run, &name(stored, runs))).collect();
    // With no `<` left, no text can end the script element. JSON has that character only inside strings.
    let data = json!({ "descriptions": descriptions, "runs": runs }).to_string().replace('<', "\\u003c");
    format!(
        include_str!("page/page.html"),
        style = include_str!("page/page.css"),
        data = data,
        script =
            concat!(include_str!("page/elements.js"), include_str!("page/figures.js"), include_str!("page/page.js")),
    )
}

/// A short name for a column. An adapter's name will not do: Wine gives the same one for every GPU.
fn name(stored: &StoredRun, all: &[StoredRun]) -> String {
    let unique = all.iter().filter(|other| other.path.file_name() == stored.path.file_name()).count() == 1;
    match stored.path.file_name() {
        Some(name) if unique => name.to_string_lossy().into_owned(),
        Some(_) if all.iter().filter(|other| other.path == stored.path).count() == 1 => {
            stored.path.display().to_string()
        }
        _ => stored.run.label(),
    }
}

fn run_data(run: &Run, name: &str) -> Value {
    let fault_data = |name: &String| {
        let note = run.notes.faults.get(name);
        let (source, beneath) = (note.map(|note| &note.source), note.map(|note| &note.cause_beneath));
        json!({ "name": name, "cause": run.cause_of(name), "source": source, "beneath": beneath })
    };
    let findings = run.findings.iter().map(|finding| {
        json!({
            "faults": finding.faults.iter().map(fault_data).collect::<Vec<_>>(), "resembles": finding.resembles,
            "rule": finding.rule, "kind": finding.kind, "cases": finding.cases, "example": finding.example,
            "sample": run.worst_samples(&finding.example).first().map(FailedSample::describe),
        })
    });
    let files = [("DLL", &run.setup.dll), ("shader", &run.setup.shader)]
        .map(|(name, path)| (name, path.clone().unwrap_or_default()));
    let setup = run.setup.identity().into_iter().chain(files).filter(|(_, value)| !value.is_empty() && !run.is_bare());
    let shard = run.setup.shard.map(|shard| format!("only shard {shard}"));
    let bare = run.is_bare().then(|| "no run.json belongs to these results, so only their rows are shown".to_owned());
    json!({
        "name": plain(name),
        "label": plain(&run.label()),
        "profile": run.setup.profile,
        "caveat": run.setup.shortfall.as_deref().map(plain).or(shard).or(bare),
        "setup": setup.map(|(name, value)| (name, plain(&value))).collect::<Vec<_>>(),
        "rules": run.notes.rules,
        "findings": findings.collect::<Vec<_>>(),
        "rows": run.rows.iter().map(|row| row_data(run, row)).collect::<Vec<_>>(),
    })
}

fn row_data(run: &Run, row: &Row) -> Value {
    let rerun = (row.status != Status::Pass).then(|| rerun_command(run, &row.case)).flatten();
    json!({
        "case": row.case, "status": row.status, "kind": row.kind, "rule": row.rule, "fault": row.fault.to_string(),
        "samples": row.samples, "failed": row.failed_samples, "error": number(row.max_error),
        "detail": plain(&row.detail),
        "worst": run.worst_samples(&row.case).iter().map(sample_data).collect::<Vec<_>>(),
        "scene": run.notes.scenes.get(&row.case).map(scene_data),
        "rerun": rerun,
    })
}

/// It writes to a folder of its own, so that the run being read is not replaced.
fn rerun_command(run: &Run, case: &str) -> Option<String> {
    let mut words: Vec<_> = run.setup.command.iter().map(|word| plain(word)).collect();
    // What follows `--` is the command of the `exec` backend's program.
    let end = words.iter().position(|word| word == "--").unwrap_or(words.len());
    words.splice(end..end, ["--filter", case, "--out", "fogcheck-rerun"].map(plain));
    shlex::try_join(words.iter().map(String::as_str)).ok().filter(|_| !run.setup.command.is_empty())
}

fn sample_data(sample: &FailedSample) -> [String; 6] {
    [
        format!("scene {}, ({}, {}), {}", sample.scene, sample.x, sample.y, sample.channel),
        number(sample.reference),
        number(sample.low),
        number(sample.high),
        sample.actual_text(),
        plain(&sample.inputs),
    ]
}

/// Pictures and points go as Base64, which the browser need not take apart until a case is opened.
fn scene_data(scene: &SceneNote) -> Value {
    let rgb = |pixels: &[u32]| encode(pixels.iter().flat_map(|pixel| pixel.to_be_bytes().into_iter().skip(1)));
    let worst = scene.excess.iter().copied().fold(0.0, f32::max);
    // Rounded up, so that the slightest failure still shows.
    let excess = scene.excess.iter().map(|excess| (excess / worst * 255.0).ceil() as u8);
    json!({
        "width": scene.width, "height": scene.height,
        "expected": rgb(&scene.expected), "actual": rgb(&scene.actual),
        "excess": encode(excess), "worstExcess": worst,
        "xLabel": scene.plot.x_label, "yLabel": scene.plot.y_label,
        "points": encode(thinned(&scene.plot).flatten().flat_map(f32::to_le_bytes)),
    })
}

/// Of each stretch of neighbouring points, the one farthest outside the band.
fn thinned(plot: &Plot) -> impl Iterator<Item = [f32; 4]> {
    let outside = |[_, low, high, actual]: &[f32; 4]| (low - actual).max(actual - high);
    let stretches = plot.points.chunks(plot.points.len().div_ceil(PLOT_POINTS).max(1));
    stretches.filter_map(move |points| points.iter().copied().max_by(|a, b| outside(a).total_cmp(&outside(b))))
}

fn encode(bytes: impl Iterator<Item = u8>) -> String {
    BASE64_STANDARD.encode(bytes.collect::<Vec<_>>())
}
