//! Draws the fog factor against distance, as SVG.

use std::path::Path;

use anyhow::ensure;
use fogcheck_oracle::{Fog, FogMode, Formula, FormulaKind, OlderDevice};
use fogcheck_reports::{check_replaceable, number, write_atomically};

use super::parse_flags;
use crate::formula_table::Cells;

/// Okabe and Ito's colours, which stay apart for colour-blind readers. Later curves repeat them with dashes.
const COLORS: [&str; 6] = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#222222"];
const DASHES: [&str; 3] = ["none", "8 4", "2 4"];
const MAX_CURVES: usize = COLORS.len() * DASHES.len();
/// The area inside the axes, in pixels.
const LEFT: f64 = 64.0;
const TOP: f64 = 44.0;
const WIDTH: f64 = 600.0;
const HEIGHT: f64 = 360.0;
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
        let (Formula::Fog(fog), distance) = parse_flags(FormulaKind::Fog, &cells, device)? else { continue };
        let is_finite = [distance, fog.start, fog.end, fog.density].into_iter().all(f32::is_finite);
        ensure!(is_finite && distance > 0.0, "a plot needs finite numbers, and a --distance above 0");
        furthest = furthest.max(if has_distance { distance.into() } else { reach(&fog) });
        if !curves.iter().any(|earlier| label(earlier) == label(&fog)) {
            curves.push(fog);
        }
        ensure!(curves.len() <= MAX_CURVES, "a plot holds at most {MAX_CURVES} curves; shorten the lists");
    }
    Ok(write_atomically(path, svg(&curves, if furthest > 0.0 { furthest } else { 1.0 }, device).as_bytes())?)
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

/// 1, 2 or 5 times a power of ten that cuts `length` into at most ten parts.
fn tick_spacing(length: f64) -> f64 {
    let power = 10f64.powf((length / 10.0).log10().floor());
    [1.0, 2.0, 5.0].into_iter().map(|step| step * power).find(|step| length / step <= 10.001).unwrap_or(10.0 * power)
}

fn svg(curves: &[Fog], furthest: f64, device: Option<OlderDevice>) -> String {
    let x = |distance: f64| LEFT + WIDTH * distance / furthest;
    let y = |factor: f64| TOP + HEIGHT * (1.0 - factor);
    let (right, bottom) = (LEFT + WIDTH, TOP + HEIGHT);
    let text = |x: f64, y: f64, anchor: &str, words: &str| {
        format!(r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}">{words}</text>"#)
    };
    let rule = |path: String, color: &str| format!(r#"<path d="{path}" fill="none" stroke="{color}"/>"#);
    let title = format!("{TITLE}{}", device.map_or(String::new(), |it| format!(" ({})", it.name())));
    let (width, height) = (right + 240.0, bottom + 56.0);
    let mut parts = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}""#
        ),
        format!(r#"  role="img" font-family="sans-serif" font-size="13"><title>{title}</title>"#),
        r#"<rect width="100%" height="100%" fill="white"/>"#.to_owned(),
        format!(r#"<g font-size="16">{}</g>"#, text(LEFT, TOP - 18.0, "start", &title)),
        text(LEFT + WIDTH / 2.0, bottom + 42.0, "middle", "distance"),
        format!(
            r#"<g transform="rotate(-90)">{}</g>"#,
            text(-y(0.5), 22.0, "middle", "factor (1 is clear, 0 is all fog)")
        ),
    ];
    for factor in (0..=5).map(|fifths| f64::from(fifths) / 5.0) {
        parts.push(rule(format!("M{LEFT} {:.1}H{right}", y(factor)), "#ddd"));
        parts.push(text(LEFT - 8.0, y(factor) + 4.0, "end", &number(factor as f32)));
    }
    let spacing = tick_spacing(furthest);
    for distance in (0..=10).map(|tick| f64::from(tick) * spacing).filter(|&at| at <= furthest * 1.0001) {
        parts.push(rule(format!("M{:.1} {TOP}V{bottom}", x(distance)), "#ddd"));
        parts.push(text(x(distance), bottom + 20.0, "middle", &number(distance as f32)));
    }
    parts.push(rule(format!("M{LEFT} {TOP}V{bottom}H{right}"), "#555"));
    for (index, &fog) in curves.iter().enumerate() {
        let point = |step| {
            let (formula, distance) = (Formula::Fog(fog), furthest * f64::from(step) / f64::from(POINTS));
            let input = (distance as f32).min(f32::MAX);
            let factor = device.map_or_else(|| formula.reference(input), |device| device.reference(&formula, input));
            format!("{:.1},{:.1}", x(distance), y(factor.into()))
        };
        let (color, dashes) = (COLORS[index % COLORS.len()], DASHES[index / COLORS.len()]);
        let pen = format!(r#"fill="none" stroke="{color}" stroke-width="2" stroke-dasharray="{dashes}""#);
        let points: Vec<_> = (0..=POINTS).map(point).collect();
        parts.push(format!(r#"<polyline {pen} points="{}"/>"#, points.join(" ")));
        let line = TOP + 8.0 + 20.0 * index as f64;
        parts.push(format!(r#"<path {pen} d="M{} {line}h28"/>"#, right + 18.0));
        parts.push(text(right + 54.0, line + 4.0, "start", &label(&fog)));
    }
    parts.join("\n") + "\n</svg>\n"
}
