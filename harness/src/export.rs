//! The suite as files, for a machine or a project that fogcheck doesn't run in.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use anyhow::ensure;
use fogcheck_cases::{Case, Curve, SUITE_VERSION};
use fogcheck_files::formula_table::{ANSWER_COLUMNS, input_cells, push_answer};
use fogcheck_oracle::{FormulaKind, Profile};
use fogcheck_protocol::{MOST_SCENES_AND_LIGHTS, NamedScenes, Origin, digest, scenes_and_lights, write_scenes};
use fogcheck_runner::calibration_requests;

use crate::selection::Selection;

/// The file from which the probe makes a capture of the `requests`.
pub fn scenes_file(requests: Vec<NamedScenes>, selection: &Selection) -> anyhow::Result<Vec<u8>> {
    let calibration = calibration_requests().map(|(name, it)| NamedScenes { name: name.into(), scenes: it.into() });
    let requests: Vec<_> = calibration.chain(requests).collect();
    let size: usize = requests.iter().map(|request| scenes_and_lights(&request.scenes)).sum();
    ensure!(
        size <= MOST_SCENES_AND_LIGHTS,
        "these are {size} scenes and lights, and a capture may hold {MOST_SCENES_AND_LIGHTS}: export them in shards"
    );
    let (filters, shard) = (selection.filters.clone(), selection.shard.map(|shard| shard.to_string()));
    let origin = Origin { suite_version: SUITE_VERSION.into(), digest: digest(&requests), filters, shard };
    let mut text = Vec::new();
    write_scenes(&mut text, origin, &requests)?;
    Ok(text)
}

/// The table that `fogcheck eval` prints for the inputs of those `curves` that are of this kind.
pub fn vectors(kind: FormulaKind, curves: &[Curve], profile: Profile) -> String {
    let mut text = [kind.columns(), &ANSWER_COLUMNS].concat().join(",") + "\n";
    for Curve { formula, inputs } in curves.iter().filter(|curve| curve.formula.kind() == kind) {
        for &input in inputs {
            text += &(input_cells(formula, input).join(",") + ",");
            push_answer(&mut text, formula.reference(input), formula.accepted(input, profile).hull());
            text.push('\n');
        }
    }
    text
}

/// Whether the file holds exported vectors alone. Their intervals may be of any profile or release.
pub fn is_as_exported(path: &Path, kind: FormulaKind, known: &[Case]) -> bool {
    fn without_interval(line: &str) -> Option<&str> {
        line.rsplitn(3, ',').last()
    }
    let curves = known.iter().filter(|case| case.name.starts_with("formula.")).flat_map(Case::curves);
    let all = vectors(kind, &Vec::from_iter(curves), Profile::Exact);
    let exported: HashSet<_> = all.lines().map(without_interval).collect();
    fs::read_to_string(path).is_ok_and(|text| text.lines().all(|line| exported.contains(&without_interval(line))))
}
