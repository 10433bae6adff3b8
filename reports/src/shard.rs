//! Splits the suite into shards.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{Error, Result};

const MAX_SHARDS: u32 = 10_000;

/// Part K of N, with K from 1 to N.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, derive_more::Display, derive_more::Into,
)]
#[display("{index}/{count}")]
#[serde(into = "(u32, u32)", try_from = "(u32, u32)")]
pub struct Shard {
    pub(crate) index: u32,
    pub(crate) count: u32,
}

impl Shard {
    /// Whether the case belongs to this shard. That depends on its name alone, so adding cases moves no others.
    pub fn contains(self, case: &str) -> bool {
        stable_hash(case.bytes()) % u64::from(self.count) == u64::from(self.index - 1)
    }
}

impl TryFrom<(u32, u32)> for Shard {
    type Error = String;

    fn try_from((index, count): (u32, u32)) -> Result<Self, String> {
        let is_valid = (1..=count).contains(&index) && count <= MAX_SHARDS;
        let rule = || format!("a shard is K/N, such as 2/3, with K from 1 to N and N at most {MAX_SHARDS}");
        is_valid.then_some(Self { index, count }).ok_or_else(rule)
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let numbers = text.split_once('/').and_then(|(k, n)| k.trim().parse().ok().zip(n.trim().parse().ok()));
        Self::try_from(numbers.unwrap_or((0, 0))).map_err(|rule| Error::Invalid(format!("{rule}, not {text:?}")))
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
