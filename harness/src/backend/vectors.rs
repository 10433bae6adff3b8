//! A backend that answers from exported vectors, to which another project has added its own results.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};
use fogcheck_cases::Curve;
use fogcheck_oracle::{Formula, FormulaKind, Pixel, Scene};
use fogcheck_reports::table::Table;

use super::{Backend, Device, Mishap};
use crate::formula_table::{Columns, push_inputs, read_number};

/// The column that holds the other project's results.
const ACTUAL_COLUMN: &str = "actual";

pub struct Vectors {
    device: Device,
    /// Each result, by the [`key`] of its inputs.
    results: HashMap<String, f32>,
}

/// The name of the file that holds a formula's vectors.
pub fn file_name(kind: FormulaKind) -> String {
    format!("{}.csv", kind.name())
}

/// The row's inputs as they were exported. No two formulas have the same number of cells.
fn key(formula: &Formula, input: f32) -> String {
    let mut cells = String::new();
    push_inputs(&mut cells, formula, input);
    cells
}

impl Vectors {
    /// Reads a file, or the exported files in a folder. Each row must belong to one of `curves`.
    pub fn open(path: &Path, curves: impl Iterator<Item = Curve>) -> anyhow::Result<Self> {
        let keys = |Curve { formula, inputs }| inputs.into_iter().map(move |input| key(&formula, input));
        let exported: HashSet<_> = curves.flat_map(keys).collect();
        let device = Device { name: "exported vectors".into(), ..Device::default() };
        let mut vectors = Self { device, results: HashMap::new() };
        for file in files(path)? {
            vectors.read(&file, &exported)?;
        }
        Ok(vectors)
    }

    fn read(&mut self, path: &Path, exported: &HashSet<String>) -> anyhow::Result<()> {
        let mut table = Table::open(path, &[ACTUAL_COLUMN])?;
        let has_columns = |kind: &FormulaKind| kind.required_columns().iter().all(|name| table.column(name).is_some());
        let kind = FormulaKind::ALL.into_iter().find(has_columns).with_context(|| {
            format!("{} lacks input columns: keep those that `fogcheck export` wrote", path.display())
        })?;
        let (columns, actual) = (Columns::find(kind, &table), table.require(ACTUAL_COLUMN)?);
        while let Some(row) = table.next_row()? {
            let (formula, input) = columns.read(&row)?;
            let (key, result) = (key(&formula, input), read_number(&row, actual)?);
            ensure!(
                exported.contains(&key),
                row.error(
                    "these inputs are not in this release's vectors: keep every digit that `fogcheck export` wrote"
                )
            );
            let earlier = self.results.insert(key, result).unwrap_or(result);
            ensure!(
                earlier.to_bits() == result.to_bits(),
                row.error("an earlier row gives these inputs another result")
            );
        }
        self.device.formulas.push(kind.name().into());
        Ok(())
    }
}

fn files(path: &Path) -> anyhow::Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let names = FormulaKind::ALL.map(file_name);
    let files: Vec<_> = names.iter().map(|name| path.join(name)).filter(|file| file.exists()).collect();
    ensure!(!files.is_empty(), "{} holds none of {}", path.display(), names.join(", "));
    Ok(files)
}

impl Backend for Vectors {
    fn device(&self) -> &Device {
        &self.device
    }

    fn draw(&self, _: &[Scene]) -> Result<Vec<Pixel>, Mishap> {
        Err(anyhow!("vectors hold no pixels").into())
    }

    fn evaluate(&self, formula: &Formula, inputs: &[f32]) -> Result<Vec<f32>, Mishap> {
        let result = |&input: &f32| {
            let key = key(formula, input);
            self.results.get(&key).copied().with_context(|| {
                format!("no row starts with {key} so the file is truncated, or needs the --filter that exported it")
            })
        };
        Ok(inputs.iter().map(result).collect::<Result<_, _>>()?)
    }
}
