//! Draws the fog factor against distance, as SVG.

use std::path::Path;

use anyhow::ensure;
use fogcheck_files::formula_table::Cells;
use fogcheck_oracle::{Fog, FogMode, Formula, FormulaKind, OlderDevice};
use fogcheck_reports::{check_replaceable, number, write_atomically};
use plotters::element::DashedPathElement;
use plotters::prelude::*;

use crate::commands::formula_flags;

/// Okabe and Ito's colours, which stay apart for colour-blind readers. Later curves repeat them with dashes.
const COLORS: [[u8; 3]; 6] = [[0, 114, 178], [213, 94, 0], [0, 158, 115], [204, 121, 167], [230, 159, 0], [34; 3]];
/// The length of a dash, in pixels. The first is longer than any curve.
const DASHES: [u32; 3] = [10_000, 8, 2];
const MAX_CURVES: usize = COLORS.len() * DASHES.len();
const TITLE: &str = "Fog factor against distance";
const POINTS: u32 = 1200;

/// Draws a curve for each combination of the comma-separated `lists`, which are in the order of [`FormulaKind::columns`].
pub fn write(path: &Path, lists: &[Option<String>], device: Option<OlderDevice>) -> anyhow::Result<()> {
    let is_csv = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("csv"));
    ensure!(!is_csv, "--plot takes the SVG file to write, not a CSV file: give the curves by flags");
    check_replaceable(path, &format!("<title>{TITLE}"))?;
    let has_distance = lists[1].is_some();
    let (mut curves, mut furthest) = (Vec::new(), 0.0f64);
    for cells in combinations(with_defaults(lists))? {
        let (Formula::Fog(fog), distance) = formula_flags::parse(FormulaKind::Fog, &cells, device)? else { continue };
        let is_finite = [distance, fog.start, fog.end, fog.density].into_iter().all(f32::is_finite);
        ensure!(is_finite && distance > 0.0, "a plot needs finite numbers, and a --distance above 0");
        furthest = furthest.max(if has_distance { distance.into() } else { reach(&fog) });
        if !curves.iter().any(|earlier| label(earlier) == label(&fog)) {
            curves.push(fog);
        }
        ensure!(curves.len() <= MAX_CURVES, "a plot holds at most {MAX_CURVES} curves; shorten the lists");
    }
    Ok(write_atomically(path, svg(&curves, if furthest > 0.0 { furthest } else { 1.0 }, device)?.as_bytes())?)
}

/// Fills in Direct3D's defaults, and the modes that use the parameters that were given.
fn with_defaults(lists: &[Option<String>]) -> [Vec<&str>; 6] {
    let modes = match (lists[2].is_none() && lists[3].is_none(), lists[4].is_none()) {
        (true, false) => "exp,exp2",
        (false, true) => "linear",
        _ => "linear,exp,exp2",
    };
    let usual = [modes, "1", "0", "1", "1", "table"];
    std::array::from_fn(|index| lists[index].as_deref().unwrap_or(usual[index]).split(',').collect())
}

fn combinations(lists: [Vec<&str>; 6]) -> anyhow::Result<Vec<Cells<'_>>> {
    let mut rows = vec![Cells::default()];
    for (index, list) in lists.iter().enumerate() {
        ensure!(rows.len() * list.len() <= 10_000, "a plot holds at most {MAX_CURVES} curves; shorten the lists");
        rows = rows.iter().flat_map(|row| std::iter::repeat_n(row.clone(), list.len())).collect();
        rows.iter_mut().zip(list.iter().cycle()).for_each(|(row, &value)| row[index] = value.trim().into());
    }
    Ok(rows)
}

/// The distance by which a curve has all but levelled off.
fn reach(fog: &Fog) -> f64 {
    match fog.mode {
        FogMode::Linear => 1.2 * f64::from(fog.start.max(fog.end)),
        _ if fog.density == 0.0 => 0.0,
        FogMode::Exp => 4.0 / f64::from(fog.density.abs()),
        FogMode::Exp2 => 2.4 / f64::from(fog.density.abs()),
    }
}

fn label(fog: &Fog) -> String {
    match fog.mode {
        FogMode::Linear if fog.start == fog.end => format!("linear, {} fog at {}", fog.stage.name(), number(fog.end)),
        FogMode::Linear => format!("linear, {} to {}", number(fog.start), number(fog.end)),
        mode => format!("{}, density {}", mode.name(), number(fog.density)),
    }
}

fn svg(curves: &[Fog], furthest: f64, device: Option<OlderDevice>) -> anyhow::Result<String> {
    let title = format!("{TITLE}{}", device.map_or(String::new(), |it| format!(" ({})", it.name())));
    let mut text = String::new();
    let page = SVGBackend::with_string(&mut text, (900, 460)).into_drawing_area();
    page.fill(&WHITE)?;
    let mut layout = ChartBuilder::on(&page);
    layout.caption(&title, ("sans-serif", 20)).margin(16).margin_right(240).set_left_and_bottom_label_area_size(48);
    let mut chart = layout.build_cartesian_2d(0.0..furthest, 0.0..1.0)?;
    let (mut mesh, tick) = (chart.configure_mesh(), |at: &f64| number(*at as f32));
    mesh.x_desc("distance").y_desc("factor (1 is clear, 0 is all fog)").label_style(("sans-serif", 16));
    mesh.x_label_formatter(&tick).y_label_formatter(&tick).max_light_lines(0).draw()?;
    for (index, &fog) in curves.iter().enumerate() {
        let point = move |step| {
            let (formula, distance) = (Formula::Fog(fog), furthest * f64::from(step) / f64::from(POINTS));
            let input = (distance as f32).min(f32::MAX);
            let factor = device.map_or_else(|| formula.reference(input), |device| device.reference(&formula, input));
            (distance, f64::from(factor))
        };
        let ([red, green, blue], dash) = (COLORS[index % COLORS.len()], DASHES[index / COLORS.len()]);
        let (pen, y) = (RGBColor(red, green, blue).stroke_width(2), 56 + 20 * index as i32);
        chart.draw_series(DashedLineSeries::new((0..=POINTS).map(point), dash, 4, pen))?;
        // The legend stands beside the axes, where it hides no curve.
        page.draw(&DashedPathElement::new([(678, y), (706, y)], dash, 4, pen))?;
        page.draw(&Text::new(label(&fog), (714, y - 6), ("sans-serif", 16)))?;
    }
    drop((chart, page));
    // The title is for screen readers, and marks the file as one that may be replaced.
    Ok(text.replacen('>', &format!(r#" role="img"><title>{title}</title>"#), 1))
}
