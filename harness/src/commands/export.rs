//! `fogcheck export`: the suite as files, for a machine or a project that fogcheck doesn't run in.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::ensure;
use fogcheck_cases::{Case, Curve, SUITE_VERSION, Work};
use fogcheck_oracle::{FormulaKind, Profile};
use fogcheck_protocol::{
    MOST_SCENES_AND_LIGHTS, NamedScenes, Origin, SCENES_FILE_NAME, digest, scenes_and_lights, write_scenes,
};
use fogcheck_reports::{check_replaceable, plain, prepare_output, write_atomically};

use super::print;
use crate::backend::vectors::file_name;
use crate::formula_table::{ANSWER_COLUMNS, push_answer, push_inputs};
use crate::runner::calibration_requests;
use crate::selection::Selection;

/// Write the scenes as a file for the probe, and the single formulas as CSV vectors
#[derive(clap::Args)]
pub struct Args {
    /// The error that the vectors' intervals allow: exact, fp32, fp16 or legacy
    #[arg(long, value_name = "NAME", default_value = "fp32")]
    profile: Profile,
    /// The folder for the files
    #[arg(long, value_name = "DIR", default_value = "fogcheck-export")]
    out: PathBuf,
    #[command(flatten)]
    selection: Selection,
}

pub fn run(Args { profile, out, selection }: Args) -> anyhow::Result<ExitCode> {
    let known = selection.known_cases()?;
    let (mut requests, mut curves) = (Vec::new(), Vec::new());
    for part in selection.pick(&known)?.into_iter().flat_map(Case::parts) {
        match part.work() {
            Work::Scenes(scenes) => requests.push((part.name(), scenes)),
            Work::Curves(more) => curves.extend(more),
        }
    }
    prepare_output(&out)?;
    for kind in FormulaKind::ALL {
        let of_kind: Vec<_> = curves.iter().filter(|curve| curve.formula.kind() == kind).collect();
        if !of_kind.is_empty() {
            let path = out.join(file_name(kind));
            ensure!(
                !path.exists() || is_as_exported(&path, kind, &known),
                "{} is not as it was exported, and may hold your results: move it, or choose another --out",
                plain(&path.display().to_string())
            );
            let count: usize = of_kind.iter().map(|curve| curve.inputs.len()).sum();
            write(&path, vectors(kind, &of_kind, profile).as_bytes(), &format!("{count} vectors"))?;
        }
    }
    if !requests.is_empty() {
        let count: usize = requests.iter().map(|(_, scenes)| scenes.len()).sum();
        let requests = calibration_requests().map(|(name, scenes)| (name, scenes.into())).chain(requests);
        let requests: Vec<_> = requests.map(|(name, scenes)| NamedScenes { name: name.into(), scenes }).collect();
        let size: usize = requests.iter().map(|request| scenes_and_lights(&request.scenes)).sum();
        ensure!(
            size <= MOST_SCENES_AND_LIGHTS,
            "these are {size} scenes and lights, and a capture may hold {MOST_SCENES_AND_LIGHTS}: export them in shards"
        );
        check_replaceable(&out.join(SCENES_FILE_NAME), r#"{"fogcheck_scenes":"#)?;
        let origin = Origin {
            suite_version: SUITE_VERSION.into(),
            digest: digest(&requests),
            filters: selection.filters,
            shard: selection.shard.map(|shard| shard.to_string()),
        };
        let mut text = Vec::new();
        write_scenes(&mut text, origin, &requests)?;
        write(&out.join(SCENES_FILE_NAME), &text, &format!("{count} scenes"))?;
    }
    Ok(ExitCode::SUCCESS)
}

fn header(kind: FormulaKind) -> Vec<&'static str> {
    [kind.columns(), &ANSWER_COLUMNS].concat()
}

/// Whether the file holds exported vectors alone. Their intervals may be of any profile or release.
fn is_as_exported(path: &Path, kind: FormulaKind, known: &[Case]) -> bool {
    fn without_interval(line: &str) -> Option<&str> {
        line.rsplitn(3, ',').last()
    }
    let mut curves = Vec::new();
    for case in known.iter().filter(|case| case.name.starts_with("formula.")) {
        if let Work::Curves(more) = case.work() {
            curves.extend(more.into_iter().filter(|curve| curve.formula.kind() == kind));
        }
    }
    let all = vectors(kind, &Vec::from_iter(&curves), Profile::Exact);
    let exported: HashSet<_> = all.lines().map(without_interval).collect();
    fs::read_to_string(path).is_ok_and(|text| text.lines().all(|line| exported.contains(&without_interval(line))))
}

fn write(path: &Path, contents: &[u8], what: &str) -> anyhow::Result<()> {
    write_atomically(path, contents)?;
    Ok(print(format!("Wrote {what} to {}\n", plain(&path.display().to_string())))?)
}

/// The table that `fogcheck eval` prints for the curves' inputs.
fn vectors(kind: FormulaKind, curves: &[&Curve], profile: Profile) -> String {
    let mut text = header(kind).join(",") + "\n";
    for Curve { formula, inputs } in curves {
        for &input in inputs {
            push_inputs(&mut text, formula, input);
            push_answer(&mut text, formula.reference(input), formula.accepted(input, profile).hull());
            text.push('\n');
        }
    }
    text
}
