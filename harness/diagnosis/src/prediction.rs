//! What a driver would draw if it had the faults of the software rasteriser, whose rounding it need not share.

use std::array::from_fn;

use fogcheck_backends::software::{Draw, Driver, Faults};
use fogcheck_oracle::bounds::{
    IMITATION_CONVERSION, IMITATION_NOISE, IMITATION_SHARE, IMITATION_SHIFT, IMITATION_SLIDE,
};
use fogcheck_oracle::scene::Shape;
use fogcheck_oracle::{Encoding, Range, Scene, Setting, Step};

pub fn driver(faults: Faults, setting: Setting) -> Driver {
    Driver::new(faults, setting.quirks, setting.has_w_fog)
}

/// How far two implementations of the same mistake may differ: rounding, and a little of the mistake's own size.
pub fn leeway(value: f32, reference: f32, accepted: Range) -> f32 {
    let width = Some(accepted.high - accepted.low).filter(|width| width.is_finite()).unwrap_or(0.0);
    width / 2.0 + IMITATION_NOISE + IMITATION_SHARE * (value - reference).abs().min(1.0)
}

pub fn shift(scene: &Scene) -> f32 {
    if scene.shape() == Shape::Line { IMITATION_SLIDE } else { IMITATION_SHIFT }
}

/// The middle and the corners of the patch that a driver may have shown at a pixel.
pub fn around([x, y]: [u32; 2], shift: f32) -> [[f32; 2]; 5] {
    [[-shift, -shift], [-shift, shift], [0.0, 0.0], [shift, -shift], [shift, shift]]
        .map(|[dx, dy]| [x as f32 + dx, y as f32 + dy])
}

/// The values that each stored channel may have, were the driver's faults those of `draw`.
pub fn predict(draw: &Draw, scene: &Scene, steps: &[Step; 4], at: [u32; 2]) -> [Range; 4] {
    let colors = around(at, shift(scene)).map(|at| draw.color(at));
    let ranges: [Range; 4] = from_fn(|i| {
        let Range { low, high } =
            colors.iter().map(|color| Range::exactly(color[i])).fold(Range::exactly(colors[0][i]), Range::hull);
        let conversion = match scene.state.target.channels().get(i) {
            Some(&Encoding::Unorm(max)) => IMITATION_CONVERSION / max as f32,
            Some(Encoding::Half) => high.abs() * half::f16::EPSILON.to_f32(),
            _ => 0.0,
        };
        let leeway = conversion + leeway(low, steps[i].reference, steps[i].accepted);
        Range { low: low - leeway, high: high + leeway }
    });
    let [low, high] = [ranges.map(|range| range.low), ranges.map(|range| range.high)]
        .map(|end| scene.state.target.decode(draw.store(end)));
    from_fn(|i| Range { low: low[i], high: high[i] })
}
