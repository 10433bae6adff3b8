//! A fault that fits one case may be a coincidence. A driver can't have one that would fail what it passed.

use std::collections::BTreeMap;

use fogcheck_backends::software::{Driver, Fault, Faults};
use fogcheck_cases::{Case, Curve, Part, Work};
use fogcheck_oracle::bounds::IMITATION_SHIFT;
use fogcheck_oracle::{Expectation, Range, Scene, Setting};
use rayon::prelude::*;

use crate::prediction::{around, driver, predict};

/// Most suspects fall early, and later rounds need not try them again.
const PARTS_A_ROUND: usize = 32;

/// For each suspect, the first case among the `passed` parts that it would clearly have failed.
pub fn rule_out<'a>(suspects: Faults, passed: &[Part<'a>], setting: Setting) -> BTreeMap<Fault, &'a Case> {
    let mut ruled_out = BTreeMap::new();
    for round in passed.chunks(PARTS_A_ROUND) {
        let left: Faults = suspects.iter().filter(|fault| !ruled_out.contains_key(fault)).collect();
        if left == Faults::EMPTY {
            break;
        }
        let failing: Vec<_> = round.par_iter().map(|&part| faults_failing(part, left, setting)).collect();
        for (part, faults) in round.iter().zip(failing) {
            faults.iter().for_each(|fault| _ = ruled_out.entry(fault).or_insert(part.case));
        }
    }
    ruled_out
}

fn faults_failing(part: Part, suspects: Faults, setting: Setting) -> Faults {
    let mut failing = Faults::EMPTY;
    // `result` is cheap, and spares `fails` the faults that change nothing.
    let mut try_suspects = |result: &dyn Fn(&Driver) -> [u32; 4], fails: &dyn Fn(&Driver) -> bool| {
        let faultless = driver(Faults::EMPTY, setting);
        let usual = result(&faultless);
        for fault in faultless.faults_in_question().iter().filter(|&fault| suspects.has(fault)) {
            let faulty = driver(Faults::EMPTY.with(fault), setting);
            if !failing.has(fault) && result(&faulty) != usual && fails(&faulty) {
                failing = failing.with(fault);
            }
        }
    };
    match part.work() {
        Work::Scenes(scenes) => {
            for index in part.repeated..scenes.len() {
                let pixel =
                    |driver: &Driver| driver.prepare(&scenes, index).pixel(scenes[index].sample_area().centre());
                try_suspects(&pixel, &|driver| clearly_fails(driver, &scenes, index, setting));
            }
        }
        Work::Curves(curves) => {
            for Curve { formula, inputs } in &curves {
                for &input in inputs {
                    let value = |driver: &Driver| driver.evaluate(formula, input);
                    let fails = |driver: &Driver| !formula.accepted(input, setting.profile).contains(value(driver));
                    try_suspects(&|driver| [value(driver).to_bits(); 4], &fails);
                }
            }
        }
    }
    failing
}

/// Whether every driver with these faults fails the middle sample of the scene at `index`.
fn clearly_fails(driver: &Driver, scenes: &[Scene], index: usize, setting: Setting) -> bool {
    let (scene, draw) = (&scenes[index], driver.prepare(scenes, index));
    let (expectation, at) = (Expectation::new(scene, setting), scene.sample_area().centre());
    let predicted = predict(&draw, scene, &expectation.steps(at).color, at);
    let is_lost = around(at, IMITATION_SHIFT).into_iter().all(|at| !draw.covers(at));
    let is_apart = |a: Range, b: Range| a.high < b.low || b.high < a.low;
    !expectation.is_open()
        && expectation.samples(at).all(|way| is_lost || (0..4).any(|i| is_apart(way.accepted[i], predicted[i])))
}
