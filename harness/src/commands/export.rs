//! `fogcheck export`: writes the selected cases as files.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::ensure;
use fogcheck_backends::vectors::file_name;
use fogcheck_cases::{Case, Work};
use fogcheck_oracle::{FormulaKind, Profile};
use fogcheck_protocol::{NamedScenes, SCENES_FILE_NAME};
use fogcheck_reports::{check_replaceable, plain_path, prepare_output, write_atomically};

use super::terminal::print;
use crate::export::{is_as_exported, scenes_file, vectors};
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
            Work::Scenes(scenes) => requests.push(NamedScenes { name: part.name().into(), scenes }),
            Work::Curves(more) => curves.extend(more),
        }
    }
    prepare_output(&out)?;
    for kind in FormulaKind::ALL {
        let count: usize = curves.iter().filter(|it| it.formula.kind() == kind).map(|it| it.inputs.len()).sum();
        if count > 0 {
            let path = out.join(file_name(kind));
            ensure!(
                !path.exists() || is_as_exported(&path, kind, &known),
                "{} is not as it was exported, and may hold your results: move it, or choose another --out",
                path.display()
            );
            write(&path, vectors(kind, &curves, profile).as_bytes(), &format!("{count} vectors"))?;
        }
    }
    if !requests.is_empty() {
        let count: usize = requests.iter().map(|request| request.scenes.len()).sum();
        let (path, text) = (out.join(SCENES_FILE_NAME), scenes_file(requests, &selection)?);
        check_replaceable(&path, r#"{"fogcheck_scenes":"#)?;
        write(&path, &text, &format!("{count} scenes"))?;
    }
    Ok(ExitCode::SUCCESS)
}

fn write(path: &Path, contents: &[u8], what: &str) -> anyhow::Result<()> {
    write_atomically(path, contents)?;
    Ok(print(format!("Wrote {what} to {}\n", plain_path(path)))?)
}
