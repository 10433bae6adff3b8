//! What a sweep prints.

use std::time::Duration;

use fogcheck_backends::Device;
use indicatif::HumanCount;

use crate::sweep::errors::{Errors, Judge, Miss};
use crate::sweep::inputs::Inputs;

pub fn text(judge: &Judge, inputs: Inputs, device: &Device, errors: &Errors, time: Duration) -> String {
    let mut lines = vec![
        format!("device: {}", [device.name.as_str(), &device.driver].join(", ").trim_end_matches(", ")),
        format!("inputs: {} ({inputs}) in {:.2} s", HumanCount(inputs.count()), time.as_secs_f64()),
        String::new(),
    ];
    lines.extend(histogram(errors));
    lines.push(String::new());
    if let Some((relative, absolute)) = errors.most_ulps.zip(errors.most_absolute) {
        lines.push(format!("largest error: {} ULP {}", HumanCount(relative.ulps().into()), place(relative)));
        lines.push(format!("largest absolute error: {:.2e} {}", absolute.absolute_error(), place(absolute)));
    } else if errors.exact != 0 {
        lines.push("largest error: 0 ULP".into());
    }
    lines.push(format!("rejected by {}: {}", judge.profile.name(), HumanCount(errors.rejected)));
    for (which, miss) in [("first", errors.first_rejected), ("last", errors.last_rejected)] {
        lines.extend(miss.map(|miss| {
            let accepted = judge.formula.accepted(miss.input, judge.profile).hull();
            format!("  {which} {}, accepted {:?} to {:?}", place(miss), accepted.low, accepted.high)
        }));
    }
    lines.join("\n") + "\n"
}

fn place(Miss { input, value, reference }: Miss) -> String {
    format!("at {input:?} ({:#010x}): {value:?} for {reference:?}", input.to_bits())
}

/// The rows that count anything. The bars are logarithmic, since the rare rows matter most.
fn histogram(errors: &Errors) -> impl Iterator<Item = String> {
    let label = |row: u32| match row {
        0 | 1 => format!("{row} ULP"),
        2..=10 => format!("{}-{} ULP", 1 << (row - 1), (1 << row) - 1),
        _ => format!("2^{}-2^{row} ULP", row - 1),
    };
    let others =
        [("flushed to zero", errors.flushed), ("NaN on one side", errors.wrongly_nan), ("undecided", errors.undecided)];
    let rows = (0..)
        .map(label)
        .zip([errors.exact].into_iter().chain(errors.histogram))
        .chain(others.map(|(label, count)| (label.into(), count)));
    rows.filter(|&(_, count)| count != 0).map(|(label, count)| {
        format!("{label:>15} {:>14}  {}", HumanCount(count).to_string(), "#".repeat(count.ilog2() as usize + 1))
    })
}
