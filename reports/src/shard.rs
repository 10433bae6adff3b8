//! Splits the suite into shards, and puts their runs together again.

use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use crate::text::some_of;
use crate::{Error, Result, Run, Setup};

const MAX_SHARDS: u32 = 10_000;

/// Part K of N, with K from 1 to N.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: u32,
    count: u32,
}

impl Shard {
    /// Whether the case belongs to this shard. That depends on its name alone, so adding cases moves no others.
    pub fn contains(self, case: &str) -> bool {
        stable_hash(case.bytes()) % u64::from(self.count) == u64::from(self.index - 1)
    }
}

impl From<Shard> for (u32, u32) {
    fn from(shard: Shard) -> Self {
        (shard.index, shard.count)
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let numbers = text.split_once('/').and_then(|(k, n)| k.trim().parse().ok().zip(n.trim().parse().ok()));
        match numbers {
            Some((index, count)) if (1..=count).contains(&index) && count <= MAX_SHARDS => Ok(Self { index, count }),
            _ => Err(Error::Invalid(format!(
                "a shard is K/N, such as 2/3, with K from 1 to N and N at most {MAX_SHARDS}, not {text:?}"
            ))),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

/// FNV-1a, then SplitMix64's finisher to spread it over the low bits. Shards and stored runs rely on it never changing.
pub(crate) fn stable_hash(bytes: impl Iterator<Item = u8>) -> u64 {
    let hash =
        bytes.fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    let hash = (hash ^ (hash >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let hash = (hash ^ (hash >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    hash ^ (hash >> 31)
}

impl Setup {
    /// What the shards of one run have in common, each with its name.
    pub(crate) fn identity(&self) -> [(&'static str, String); 11] {
        [
            ("suite version", self.suite_version.clone()),
            ("backend", self.backend.clone()),
            ("device", self.device.clone()),
            ("driver", self.driver.clone()),
            ("DLL hash", self.dll_sha256.clone().unwrap_or_default()),
            ("configuration", self.configuration_list()),
            ("profile", self.profile.clone()),
            ("variants", self.variant_list()),
            ("seed", self.seed.to_string()),
            ("filters", self.filters.join(" ")),
            ("number of shards", self.shard.map_or(1, |(_, count)| count).to_string()),
        ]
    }

    pub(crate) fn variant_list(&self) -> String {
        self.variants.iter().map(|(point, variant)| format!("{point}={variant}")).collect::<Vec<_>>().join(", ")
    }

    pub(crate) fn configuration_list(&self) -> String {
        self.configuration.iter().map(|(name, value)| format!("{name}={value:?}")).collect::<Vec<_>>().join(", ")
    }

    fn shard_name(&self) -> String {
        self.shard.map_or("an unsharded run".to_owned(), |(index, count)| format!("shard {index}/{count}"))
    }
}

impl Run {
    /// Joins all the shards of one run, in any order, into what the unsharded run would have given.
    pub fn merge(mut shards: Vec<Run>) -> Result<Run> {
        shards.sort_by_key(|shard| shard.setup.shard);
        check_complete(&shards).map_err(|problem| Error::Invalid(format!("cannot merge the shards: {problem}")))?;

        let mut merged = Run { setup: Setup { shard: None, ..shards[0].setup.clone() }, ..Run::default() };
        for Run { setup, rows, failures, notes } in shards {
            merged.setup.shortfall = merged.setup.shortfall.or(setup.shortfall);
            merged.rows.extend(rows);
            merged.failures.extend(failures);
            merged.notes.cases.extend(notes.cases);
            merged.notes.rules.extend(notes.rules);
            merged.notes.scenes.extend(notes.scenes);
            for (name, note) in notes.faults {
                // A case that refutes a fault in one shard refutes it in all.
                let kept = merged.notes.faults.entry(name).or_insert_with(|| note.clone());
                kept.refuted_by = kept.refuted_by.take().into_iter().chain(note.refuted_by).min();
            }
        }
        merged.sort().map_err(|case| Error::Invalid(format!("cannot merge the shards: two of them hold {case}")))?;
        Ok(merged)
    }

    /// Puts rows and failures in the order of their cases' names. The error is a case that has two rows.
    pub(crate) fn sort(&mut self) -> Result<(), String> {
        self.rows.sort_by(|a, b| a.case.cmp(&b.case));
        self.failures.sort_by(|a, b| a.case.cmp(&b.case));
        self.rows.windows(2).find(|pair| pair[0].case == pair[1].case).map_or(Ok(()), |pair| Err(pair[0].case.clone()))
    }
}

fn check_complete(shards: &[Run]) -> Result<(), String> {
    let first = &shards.first().ok_or("there are none")?.setup;
    let mut present = BTreeSet::new();
    for Run { setup, .. } in shards {
        if let Some(((name, ours), (_, theirs))) =
            first.identity().into_iter().zip(setup.identity()).find(|(a, b)| a != b)
        {
            let (one, other) = (first.shard_name(), setup.shard_name());
            return Err(format!("they differ in {name}: {ours:?} in {one}, and {theirs:?} in {other}"));
        }
        if !present.insert(setup.shard.map_or(1, |(index, _)| index)) {
            return Err(format!("{} is there twice", setup.shard_name()));
        }
    }
    let count = first.shard.map_or(1, |(_, count)| count.min(MAX_SHARDS));
    let missing: Vec<_> = (1..=count).filter(|k| !present.contains(k)).map(|k| format!("{k}/{count}")).collect();
    match missing.len() {
        0 => Ok(()),
        1 => Err(format!("shard {} is missing", missing[0])),
        _ => Err(format!("shards {} are missing", some_of(missing.iter().map(String::as_str)))),
    }
}
