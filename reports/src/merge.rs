//! Puts the shards of a run together again.

use std::collections::BTreeSet;

use crate::text::some_of;
use crate::{Error, Result, Run, Setup};

impl Run {
    /// Joins all the shards of one run, in any order, into what the unsharded run would have given.
    pub fn merge(mut shards: Vec<Run>) -> Result<Run> {
        shards.sort_by_key(|shard| shard.setup.shard);
        check_complete(&shards).map_err(|problem| Error::Invalid(format!("cannot merge the shards: {problem}")))?;

        let mut merged = Run { setup: Setup { shard: None, ..shards[0].setup.clone() }, ..Run::default() };
        for Run { setup, rows, failures, notes, findings: _ } in shards {
            merged.setup.shortfall = merged.setup.shortfall.or(setup.shortfall);
            merged.rows.extend(rows);
            merged.failures.extend(failures);
            merged.notes.cases.extend(notes.cases);
            merged.notes.rules.extend(notes.rules);
            merged.notes.scenes.extend(notes.scenes);
            merged.notes.suspects.extend(notes.suspects);
            merged.notes.stale.extend(notes.stale);
            for (name, note) in notes.faults {
                // A case that refutes a fault in one shard refutes it in all.
                let kept = merged.notes.faults.entry(name).or_insert_with(|| note.clone());
                kept.refuted_by = kept.refuted_by.take().into_iter().chain(note.refuted_by).min();
            }
        }
        merged.sort().map_err(|case| Error::Invalid(format!("cannot merge the shards: two of them hold {case}")))?;
        merged.rank_faults();
        Ok(merged)
    }
}

fn check_complete(shards: &[Run]) -> Result<(), String> {
    let first = &shards.first().ok_or("there are none")?.setup;
    let mut present = BTreeSet::new();
    for Run { setup, .. } in shards {
        if let Some(((name, ours), (_, theirs))) =
            first.identity().into_iter().zip(setup.identity()).find(|(a, b)| a != b)
        {
            let (one, other) = (shard_name(first), shard_name(setup));
            return Err(format!("they differ in {name}: {ours:?} in {one}, and {theirs:?} in {other}"));
        }
        if !present.insert(setup.shard.map_or(1, |shard| shard.index)) {
            return Err(format!("{} is there twice", shard_name(setup)));
        }
    }
    let count = first.shard.map_or(1, |shard| shard.count);
    let missing: Vec<_> = (1..=count).filter(|k| !present.contains(k)).map(|k| format!("{k}/{count}")).collect();
    match missing.len() {
        0 => Ok(()),
        1 => Err(format!("shard {} is missing", missing[0])),
        _ => Err(format!("shards {} are missing", some_of(missing.iter().map(String::as_str)))),
    }
}

fn shard_name(setup: &Setup) -> String {
    setup.shard.map_or("an unsharded run".to_owned(), |shard| format!("shard {shard}"))
}
