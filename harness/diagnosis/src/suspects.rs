//! The faults that one result suggests.

use fogcheck_backends::software::{Fault, Faults};

/// Faults that together reproduce a case's result. Each set holds alternatives that the case can't tell apart.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Suspects(pub Vec<Faults>);

impl Suspects {
    pub fn of(fault: Fault) -> Self {
        Self(vec![Faults::EMPTY.with(fault)])
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn faults(&self) -> impl Iterator<Item = Fault> {
        self.0.iter().flat_map(|alternatives| alternatives.iter())
    }

    /// The faults that reproduce two results: those of both, and none unless both are explained.
    pub fn joined(&self, other: &Self) -> Self {
        if self.is_empty() || other.is_empty() {
            return Self::default();
        }
        let mut joined = self.0.clone();
        for &theirs in &other.0 {
            let common = |ours: Faults| ours.iter().filter(|&fault| theirs.has(fault)).collect::<Faults>();
            match joined.iter_mut().find(|ours| common(**ours) != Faults::EMPTY) {
                Some(ours) => *ours = common(*ours),
                None => joined.push(theirs),
            }
        }
        Self(joined)
    }

    /// Only the faults that are `wanted`.
    pub(crate) fn only(&self, wanted: impl Fn(&Fault) -> bool) -> Self {
        let kept = self.0.iter().map(|alternatives| alternatives.iter().filter(&wanted).collect());
        Self(kept.filter(|&alternatives| alternatives != Faults::EMPTY).collect())
    }
}
