//! Makes a failing scene as small as it can be while it still fails in the same way.

use std::collections::BTreeSet;

use fogcheck_oracle::Scene;
use fogcheck_oracle::scene::Rect;
use fogcheck_reports::{Row, Status};
use proptest::strategy::ValueTree;
use serde_json::Value;

use super::{Fuzzer, choices, current_scene};
use crate::repro::shortest_sequence;

/// Each step draws once. A step that crashes restarts the driver, so those get fewer.
const STEPS: usize = 2500;
const CRASHING_STEPS: usize = 12;

impl Fuzzer<'_> {
    /// A minimal scene with the status of `example`, a row of the [`Tally`](super::Tally), and a result that `is_alike`
    /// accepts. If the scene fails only after others, those come with it and nothing is shrunk.
    pub fn shrink(&self, example: &Row, is_alike: &dyn Fn(&Row) -> bool) -> anyhow::Result<Vec<Scene>> {
        let number = example.case.parse()?;
        let last_fails = |scenes: &[Scene]| {
            let last = self.check(scenes)?.pop();
            anyhow::Ok(last.is_some_and(|last| last.row.status == example.status && is_alike(&last.row)))
        };
        let fails = |scene: &Scene| {
            let is_drawable = scene.check().is_ok() && self.runner.reason_to_skip(scene).is_none();
            anyhow::Ok(is_drawable && last_fails(std::slice::from_ref(scene))?)
        };

        let mut choices = choices(self.seed, number);
        let mut scene = current_scene(&choices);
        if !fails(&scene)? {
            let batch = self.batch(number);
            let end = batch.numbers.iter().position(|&other| other == number).expect("a scene is in its own batch");
            return Ok(shortest_sequence(&batch.scenes[..=end], last_fails)?.into());
        }
        let mut has_moved = choices.simplify();
        for _ in 0..if example.status == Status::Fail { STEPS } else { CRASHING_STEPS } {
            if !has_moved {
                break;
            }
            let simpler = current_scene(&choices);
            has_moved = if simpler == scene || fails(&simpler)? {
                scene = simpler;
                choices.simplify()
            } else {
                choices.complicate()
            };
        }
        if example.status != Status::Fail {
            return Ok(vec![scene]);
        }

        let worst =
            self.check(std::slice::from_ref(&scene))?.pop().and_then(|checked| checked.failures.into_iter().next());
        let one_sample = worst.map(|worst| Rect { x: worst.x, y: worst.y, width: 1, height: 1 });
        let narrowed = Scene { samples: one_sample, ..scene.clone() };
        if fails(&narrowed)? {
            scene = narrowed;
        }
        let mut paths = BTreeSet::new();
        collect_paths(&serde_json::to_value(&scene)?, &[], &mut paths);
        for path in paths {
            let mut fields = serde_json::to_value(&scene)?;
            remove(&mut fields, &path);
            if let Ok(simpler) = serde_json::from_value(fields)
                && fails(&simpler)?
            {
                scene = simpler;
            }
        }
        Ok(vec![scene])
    }
}

/// The keys that lead to each field. All elements of an array share a path, as all vertices have the same fields.
fn collect_paths(value: &Value, path: &[String], paths: &mut BTreeSet<Vec<String>>) {
    match value {
        Value::Array(elements) => elements.iter().for_each(|element| collect_paths(element, path, paths)),
        Value::Object(fields) => {
            for (key, field) in fields {
                let path = [path, std::slice::from_ref(key)].concat();
                collect_paths(field, &path, paths);
                paths.insert(path);
            }
        }
        _ => {}
    }
}

/// Leaves a field out, so that it takes its default.
fn remove(value: &mut Value, path: &[String]) {
    match (value, path) {
        (Value::Array(elements), _) => elements.iter_mut().for_each(|element| remove(element, path)),
        (Value::Object(fields), [key]) => _ = fields.remove(key),
        (Value::Object(fields), [key, rest @ ..]) => {
            fields.get_mut(key).into_iter().for_each(|field| remove(field, rest))
        }
        _ => {}
    }
}
