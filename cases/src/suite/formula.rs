//! `formula.*`: single formulas, for implementations that have no rasteriser, and as vectors for other projects.

use fogcheck_oracle::{Attenuation, Blend, Fog, FogMode, FogStage, Formula, Rule, Spot};

use super::builder::Suite;
use crate::dice::Dice;
use crate::geometry::half_cosine;
use crate::{Case, Curve, Work};

const CURVES: usize = 24;
const INPUTS: usize = 40;

/// A formula, the stretch of inputs to sweep, and the inputs at which it changes its form.
struct Sweep {
    formula: Formula,
    over: [f32; 2],
    edges: Vec<f32>,
}

impl Suite {
    fn add_sweeps(
        &mut self,
        name: &str,
        rule: Rule,
        description: &str,
        sweep: impl Fn(&mut Dice) -> Sweep + Send + Sync + 'static,
    ) {
        let curve = move |dice: &mut Dice| {
            let Sweep { formula, over, edges } = sweep(dice);
            let mut inputs: Vec<_> = (0..INPUTS).map(|_| dice.between(over[0], over[1])).collect();
            inputs.extend(edges.into_iter().flat_map(|edge| [edge, edge * 0.9995, edge * 1.0005]));
            inputs.sort_by(f32::total_cmp);
            inputs.dedup();
            Curve { formula, inputs }
        };
        let body = move |dice: &mut Dice| Work::Curves((0..CURVES).map(|_| curve(dice)).collect());
        self.0.push(Case::new(format!("formula.{name}"), rule, description.into(), Box::new(body)));
    }
}

fn fog(stage: FogStage, mode: FogMode, dice: &mut Dice) -> Fog {
    let end = dice.magnitude(1e-2, 1e5);
    Fog { mode, stage, start: end * dice.between(0.0, 0.8), end, density: dice.between(1.0, 3.0) / end }
}

fn fog_sweep(fog: Fog) -> Sweep {
    Sweep {
        formula: Formula::Fog(fog),
        over: [0.0, 1.5 * fog.start.max(fog.end)],
        edges: vec![0.0, fog.start, fog.end],
    }
}

pub fn add(suite: &mut Suite) {
    for (stage, equal) in [(FogStage::Table, Rule::EqualTable), (FogStage::Vertex, Rule::EqualVertex)] {
        let name = |what: &str| format!("fog.{}.{what}", stage.name());
        for (mode, rule) in FogMode::ALL.into_iter().zip([Rule::Linear, Rule::Exp, Rule::Exp2]) {
            let description = format!("The {} fog factor alone.", mode.name());
            suite.add_sweeps(&name(mode.name()), rule, &description, move |dice| fog_sweep(fog(stage, mode, dice)));
        }
        suite.add_sweeps(&name("equal"), equal, "The linear fog factor alone, with start = end.", move |dice| {
            let fog = fog(stage, FogMode::Linear, dice);
            fog_sweep(Fog { start: fog.end, ..fog })
        });
    }
    let description = "The linear fog factor alone, with start > end.";
    suite.add_sweeps("fog.vertex.reversed", Rule::ReversedVertex, description, |dice| {
        let fog = fog(FogStage::Vertex, FogMode::Linear, dice);
        fog_sweep(Fog { start: fog.end, end: fog.start, ..fog })
    });
    let description = "A light's attenuation alone, up to and past its range.";
    suite.add_sweeps("attenuation", Rule::Attenuation, description, |dice| {
        let range = dice.magnitude(1e-2, 1e5);
        let [att0, att1, att2] =
            [1.0, 3.0 / range, 9.0 / (range * range)].map(|scale| scale * dice.magnitude(0.05, 2.0));
        Sweep {
            formula: Formula::Attenuation(Attenuation { range, att0, att1, att2 }),
            over: [0.0, 1.2 * range],
            edges: vec![range],
        }
    });
    suite.add_sweeps("spot", Rule::Cone, "The spot factor alone, across both cones.", |dice| {
        let theta = dice.between(0.1, 1.5);
        let falloff = if dice.one_in(4) { dice.pick(&[0.0, 1.0]) } else { dice.magnitude(0.2, 10.0) };
        let spot = Spot { theta, phi: theta + dice.between(0.2, 1.6), falloff };
        let edges = [spot.theta, spot.phi].map(half_cosine);
        Sweep { formula: Formula::Spot(spot), over: [edges[1] - 0.05, 1.0], edges: edges.into() }
    });
    suite.add_sweeps("blend", Rule::Blend, "One channel of the fog blend alone.", |dice| {
        let blend = Blend { color: dice.between(0.0, 1.0), fog_color: dice.between(0.0, 1.0) };
        Sweep { formula: Formula::Blend(blend), over: [0.0, 1.0], edges: vec![0.0] }
    });
}
