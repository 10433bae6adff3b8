//! Makes a failing scene as small as it can be while it still fails in the same way.

use std::collections::BTreeSet;

use fogcheck_oracle::Scene;
use fogcheck_oracle::scene::Rect;
use proptest::strategy::ValueTree;
use serde_json::Value;

use super::fuzzer::choices;
use super::{Cause, Fuzzer};

/// Each step draws once. A step that crashes restarts the driver, so those get fewer.
const STEPS: usize = 2500;
const CRASHING_STEPS: usize = 12;

impl Fuzzer<'_> {
    /// A minimal scene that fails for the same cause as scene `number`, and for no further one. If that scene fails
    /// only after others, those come with it and nothing is shrunk.
    pub fn shrink(&self, number: u32, cause: Cause) -> anyhow::Result<Vec<Scene>> {
        let causes_of_last = |scenes: &[Scene]| anyhow::Ok(self.check_last(scenes)?.1);
        let mut choices = choices(self.seed, number);
        let mut scene = self.current_scene(&choices);
        let at_first = causes_of_last(std::slice::from_ref(&scene))?;
        if !at_first.contains(&cause) {
            let batch = self.batch(number);
            let end = batch.numbers.iter().position(|&other| other == number).expect("a scene is in its own batch");
            let fails = |scenes: &[Scene]| causes_of_last(scenes).map(|causes| causes.contains(&cause));
            return Ok(shortest_sequence(&batch.scenes[..=end], fails)?.into());
        }
        let fails = |scene: &Scene| {
            if scene.check().is_err() || self.runner.skips.of_scene(scene).is_some() {
                return anyhow::Ok(false);
            }
            let causes = causes_of_last(std::slice::from_ref(scene))?;
            Ok(causes.contains(&cause) && causes.len() <= at_first.len())
        };

        let has_no_answer = matches!(cause, Cause::NoAnswer(_));
        let mut has_moved = choices.simplify();
        for _ in 0..if has_no_answer { CRASHING_STEPS } else { STEPS } {
            if !has_moved {
                break;
            }
            let simpler = self.current_scene(&choices);
            has_moved = if simpler == scene || fails(&simpler)? {
                scene = simpler;
                choices.simplify()
            } else {
                choices.complicate()
            };
        }
        if has_no_answer {
            return Ok(vec![scene]);
        }

        let (judgement, _) = self.check_last(std::slice::from_ref(&scene))?;
        let one_sample = judgement.failures.first().map(|it| Rect { x: it.at[0], y: it.at[1], width: 1, height: 1 });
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

/// The fewest scenes from the end of `scenes` that still show a fault: the last one alone, unless state goes stale.
pub fn shortest_sequence<E>(
    scenes: &[Scene],
    mut fails: impl FnMut(&[Scene]) -> Result<bool, E>,
) -> Result<&[Scene], E> {
    for start in (1..scenes.len()).rev() {
        if fails(&scenes[start..])? {
            return Ok(&scenes[start..]);
        }
    }
    Ok(scenes)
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
