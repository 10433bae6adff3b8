//! A formula and its input as a row of CSV: the columns that `eval`, `export` and `verify` share.

use std::borrow::Cow;
use std::fmt::Write;

use fogcheck_oracle::{Attenuation, Blend, Fog, FogMode, FogStage, Formula, FormulaKind, Range, Spot};
use fogcheck_reports::table::{Column, Record, Table};
use fogcheck_reports::{Error, Result};

/// The columns that [`push_answer`] fills.
pub const ANSWER_COLUMNS: [&str; 4] = ["value", "bits", "low", "high"];

/// The minus sign of typeset pages, which is read as a hyphen.
pub const TYPESET_MINUS: char = '\u{2212}';

/// A row's text, in the order of [`FormulaKind::columns`]. A cell that is absent is empty.
pub type Cells<'a> = [Cow<'a, str>; 6];

/// A cell that can't be used.
#[derive(Debug)]
pub struct BadCell {
    /// Its place in [`FormulaKind::columns`].
    pub index: usize,
    /// Reads on from the cell's text: "is not a number".
    pub problem: &'static str,
}

/// The formula and the input that a row describes.
pub fn parse_row(kind: FormulaKind, cells: &Cells) -> Result<(Formula, f32), BadCell> {
    let at = |index: usize| parse_number(&cells[index]).map_err(|problem| BadCell { index, problem });
    let formula = match kind {
        FormulaKind::Fog => {
            let mode = parse_mode(&cells[0]).map_err(|problem| BadCell { index: 0, problem })?;
            let stage = parse_stage(&cells[5]).map_err(|problem| BadCell { index: 5, problem })?;
            let (usual, is_linear) = (Fog::new(mode), mode == FogMode::Linear);
            let parameter = |index: usize, is_used: bool, usual: f32| {
                if is_used || !cells[index].is_empty() { at(index) } else { Ok(usual) }
            };
            let distance = at(1)?;
            let (start, end) = (parameter(2, is_linear, usual.start)?, parameter(3, is_linear, usual.end)?);
            let density = parameter(4, !is_linear, usual.density)?;
            return Ok((Formula::Fog(Fog { mode, stage, start, end, density }), distance));
        }
        FormulaKind::Attenuation => {
            Formula::Attenuation(Attenuation { range: at(1)?, att0: at(2)?, att1: at(3)?, att2: at(4)? })
        }
        FormulaKind::Spot => Formula::Spot(Spot { theta: at(1)?, phi: at(2)?, falloff: at(3)? }),
        FormulaKind::Blend => Formula::Blend(Blend { color: at(1)?, fog_color: at(2)? }),
    };
    Ok((formula, at(0)?))
}

/// Where a file keeps a formula's columns.
pub struct Columns {
    kind: FormulaKind,
    places: Vec<Option<Column>>,
}

impl Columns {
    pub fn find(kind: FormulaKind, table: &Table) -> Self {
        Self { kind, places: kind.columns().iter().map(|name| table.column(name)).collect() }
    }

    /// The place of each of [`FormulaKind::columns`].
    pub fn places(&self) -> &[Option<Column>] {
        &self.places
    }

    /// The formula and the input that a row describes.
    pub fn read(&self, row: &Record) -> Result<(Formula, f32)> {
        parse_row(self.kind, &self.cells(row)?).map_err(|bad| self.error(row, &bad))
    }

    /// A row's cells, with decimal commas turned into points.
    pub fn cells<'a>(&self, row: &Record<'a>) -> Result<Cells<'a>> {
        let mut cells = Cells::default();
        for (cell, place) in cells.iter_mut().zip(&self.places) {
            if let Some(column) = *place {
                *cell = row.decimal(column)?;
            }
        }
        Ok(cells)
    }

    /// An error that names the file, the line and the column.
    pub fn error(&self, row: &Record, bad: &BadCell) -> Error {
        match self.places[bad.index] {
            Some(column) => row.bad_cell(column, bad.problem),
            None => row.error(format!("this row needs a column {}", self.kind.columns()[bad.index])),
        }
    }
}

/// Any cell as a number, by [`parse_number`].
pub fn read_number(row: &Record, column: Column) -> Result<f32> {
    parse_number(&row.decimal(column)?).map_err(|problem| row.bad_cell(column, problem))
}

/// A decimal, rounded once to binary32, or a `0x` bit pattern.
pub fn parse_number(text: &str) -> Result<f32, &'static str> {
    if let Some(digits) = without_prefix(text, "0x") {
        let bits = u32::from_str_radix(digits, 16).ok().filter(|_| digits.len() <= 8 && !digits.starts_with('+'));
        return bits.map(f32::from_bits).ok_or("is not a binary32 bit pattern: 0x and at most eight hex digits");
    }
    // The second try is for numbers pasted from C or from a typeset page.
    text.parse().or_else(|_| text.strip_suffix(['f', 'F']).unwrap_or(text).replace(TYPESET_MINUS, "-").parse()).map_err(
        |_| {
            if text.is_empty() {
                "is empty, and a number is needed"
            } else {
                "is not a number such as 0.25, 1e-3 or 0x3f800000"
            }
        },
    )
}

/// A mode's name, with or without `D3DFOG_`, or its `D3DFOGMODE` value.
fn parse_mode(text: &str) -> Result<FogMode, &'static str> {
    let name = without_prefix(text, "D3DFOG_").unwrap_or(text);
    let by_value = || {
        let value = without_prefix(text, "0x").unwrap_or(text).parse::<f32>().ok()?;
        FogMode::from_code(value as u32).filter(|_| value.fract() == 0.0)
    };
    let by_name = FogMode::ALL.into_iter().find(|mode| mode.name().eq_ignore_ascii_case(name));
    by_name.or_else(by_value).ok_or("is not a fog formula: choose linear, exp or exp2")
}

fn parse_stage(text: &str) -> Result<FogStage, &'static str> {
    if text.is_empty() || text.eq_ignore_ascii_case("pixel") {
        return Ok(FogStage::Table);
    }
    let by_name = FogStage::ALL.into_iter().find(|stage| stage.name().eq_ignore_ascii_case(text));
    by_name.ok_or("is not a stage: choose table or vertex")
}

fn without_prefix<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    text.split_at_checked(prefix.len()).filter(|(head, _)| head.eq_ignore_ascii_case(prefix)).map(|(_, rest)| rest)
}

/// The cells for all of [`FormulaKind::columns`].
pub fn input_cells(formula: &Formula, input: f32) -> Vec<String> {
    let numbers = match *formula {
        Formula::Fog(fog) => vec![input, fog.start, fog.end, fog.density],
        Formula::Attenuation(light) => vec![input, light.range, light.att0, light.att1, light.att2],
        Formula::Spot(spot) => vec![input, spot.theta, spot.phi, spot.falloff],
        Formula::Blend(blend) => vec![input, blend.color, blend.fog_color],
    };
    // Only its bits tell one NaN from another.
    let cell = |number: f32| match number.is_nan() {
        true => format!("{:#010x}", number.to_bits()),
        false => zmij::Buffer::new().format(number).to_owned(),
    };
    let cells = numbers.into_iter().map(cell).collect();
    match formula {
        Formula::Fog(fog) => [vec![fog.mode.name().into()], cells, vec![fog.stage.name().into()]].concat(),
        _ => cells,
    }
}

/// Appends the [`ANSWER_COLUMNS`], with nothing after the last. Each is the shortest decimal that reads back as it.
pub fn push_answer(line: &mut String, value: f32, accepted: Range) {
    let [mut a, mut b, mut c] = [(); 3].map(|()| zmij::Buffer::new());
    _ = write!(
        line,
        "{},{:#010x},{},{}",
        a.format(value),
        value.to_bits(),
        b.format(accepted.low),
        c.format(accepted.high)
    );
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_read_back_as_written() {
        let formulas = [
            Formula::Fog(Fog { mode: FogMode::Exp2, stage: FogStage::Vertex, start: -1.5, end: 1e30, density: 1e-45 }),
            Formula::Attenuation(Attenuation { range: f32::INFINITY, att0: 0.1, att1: 0.2, att2: 0.3 }),
            Formula::Spot(Spot { theta: 0.5, phi: 1.0, falloff: 2.0 }),
            Formula::Blend(Blend { color: 0.25, fog_color: 0.75 }),
        ];
        for (formula, bits) in formulas.into_iter().zip([0xffc1_2345, 0x8000_0000, 0x15ae_43fd, 0x7f7f_ffff]) {
            let kind = formula.kind();
            let text = kind.columns().join(",") + "\n" + &input_cells(&formula, f32::from_bits(bits)).join(",");
            let mut table = Table::new(text.as_bytes(), "rows", kind.required_columns()).unwrap();
            let columns = Columns::find(kind, &table);
            let (read, input) = columns.read(&table.next_row().unwrap().unwrap()).unwrap();
            assert_eq!((read, input.to_bits()), (formula, bits));
        }
    }

    #[test]
    fn decimals_are_rounded_once() {
        // Just above a tie: binary64 rounds it to the tie, which then goes down to even.
        assert_eq!(parse_number("1.00000005960464477539062500001").map(f32::to_bits), Ok(0x3f80_0001));
    }

    #[test]
    fn near_misses_are_not_numbers() {
        for text in ["", "0x", "0x+1", "-0x1", "0x1p-3", "0x000000001", "1ff", "f", "1 000", "50%"] {
            assert!(parse_number(text).is_err(), "{text}");
        }
    }
}
