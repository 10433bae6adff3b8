//! A backend that answers from exported vectors, to which another project has added its own results.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};
use fogcheck_cases::Curve;
use fogcheck_oracle::{Formula, FormulaKind, Pixel, Scene};
use fogcheck_reports::table::Table;

use crate::{Backend, Device, DriverError};
use fogcheck_files::formula_table::{Columns, input_cells, read_number};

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
    input_cells(formula, input).join(",") + ","
}

impl Vectors {
    /// Reads a file, or the files of vectors in a folder, whatever their names. Each row must belong to one of `curves`.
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
        let kind = kind_of(&table).with_context(|| {
            format!("{} lacks input columns: keep those that `fogcheck export` wrote", path.display())
        })?;
        table.expect_labels_unless_first(kind.columns());
        let (columns, actual) = (Columns::find(kind, &table), table.require(ACTUAL_COLUMN)?);
        while let Some(row) = table.next_row()? {
            let (formula, input) = columns.read(&row)?;
            let (key, result) = (key(&formula, input), read_number(&row, actual)?);
            let unknown =
                "these inputs are not in this release's vectors: keep every digit that `fogcheck export` wrote";
            ensure!(exported.contains(&key), row.error(unknown));
            let earlier = self.results.insert(key, result).unwrap_or(result).to_bits();
            ensure!(earlier == result.to_bits(), row.error("an earlier row gives these inputs another result"));
        }
        self.device.formulas.push(kind.name().into());
        Ok(())
    }
}

fn kind_of(table: &Table) -> Option<FormulaKind> {
    FormulaKind::ALL.into_iter().find(|kind| kind.required_columns().iter().all(|name| table.column(name).is_some()))
}

/// Whether the name is one that a spreadsheet gives to a table of text.
pub fn is_table(path: &Path) -> bool {
    path.extension().is_some_and(|extension| ["csv", "tsv", "txt"].iter().any(|it| extension.eq_ignore_ascii_case(it)))
}

/// The file itself, or those in a folder that hold results. A formula whose vectors are there without any gets their
/// file, so that it is an error and no skip.
fn files(path: &Path) -> anyhow::Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let mut tables = fogcheck_files::input::files_in(path)?;
    tables.retain(|file| is_table(file));
    tables.sort();
    let mut files = Vec::new();
    for kind in FormulaKind::ALL {
        let holds =
            |file: &Path, columns: &[&str]| Table::open(file, columns).is_ok_and(|it| kind_of(&it) == Some(kind));
        let is_named = |file: &Path| file.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(kind.name()));
        let with_results: Vec<_> = tables.iter().filter(|file| holds(file, &[ACTUAL_COLUMN])).collect();
        if with_results.is_empty() {
            files.extend(tables.iter().find(|file| is_named(file) || holds(file, kind.required_columns())));
        }
        files.extend(with_results);
    }
    ensure!(!files.is_empty(), "{} holds none of {}", path.display(), FormulaKind::ALL.map(file_name).join(", "));
    Ok(files.into_iter().cloned().collect())
}

impl Backend for Vectors {
    fn device(&self) -> &Device {
        &self.device
    }

    fn draw(&self, _: &[Scene]) -> Result<Vec<Pixel>, DriverError> {
        Err(anyhow!("vectors hold no pixels").into())
    }

    fn evaluate(&self, formula: &Formula, inputs: &[f32]) -> Result<Vec<f32>, DriverError> {
        let result = |&input: &f32| {
            let key = key(formula, input);
            self.results.get(&key).copied().with_context(|| {
                format!("no row starts with {key} so the file is truncated, or needs the --filter that exported it")
            })
        };
        Ok(inputs.iter().map(result).collect::<Result<_, _>>()?)
    }
}
