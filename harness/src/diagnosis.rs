//! Names the cause of a failure: the catalogued faults with which the software rasteriser goes wrong in the same way.

mod imitation;
mod search;

use std::fmt;

use fogcheck_oracle::Rule;
pub use imitation::{Clue, Reading, faults_failing, is_rejected, of_pixels, of_values};

use crate::backend::software::{Fault, Faults};

/// Faults that together reproduce a case's result. Each set holds alternatives that the case can't tell apart.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Diagnosis(Vec<Faults>);

impl Diagnosis {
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

    /// The same without the `refuted` faults. If one of them had no alternative, nothing is explained.
    pub fn without(&self, refuted: Faults) -> Self {
        let left = |alternatives: &Faults| alternatives.iter().filter(|&fault| !refuted.has(fault)).collect();
        let left: Vec<Faults> = self.0.iter().map(left).collect();
        if left.contains(&Faults::EMPTY) { Self::default() } else { Self(left) }
    }

    /// Only the faults that break `rule`.
    pub fn about(&self, rule: Rule) -> Self {
        let parts = self.0.iter().map(|alternatives| alternatives.iter().filter(|fault| fault.rule == rule).collect());
        Self(parts.filter(|&alternatives| alternatives != Faults::EMPTY).collect())
    }

    /// The same without the faults that only answer an unsettled question. They can't be why a case fails.
    pub fn settled(&self) -> Self {
        let settled =
            |alternatives: &Faults| alternatives.iter().filter(|fault| fault.rule.grade.is_settled()).collect();
        Self(self.0.iter().map(settled).filter(|&alternatives| alternatives != Faults::EMPTY).collect())
    }

    /// The rule that the faults agree on breaking, unless one of them breaks the case's own.
    pub fn broken_rule(&self, own: Rule) -> Rule {
        let agreed = self.0.iter().find_map(|alternatives| {
            let rule = alternatives.iter().next()?.rule;
            alternatives.iter().all(|fault| fault.rule == rule).then_some(rule)
        });
        agreed.filter(|_| self.about(own).is_empty()).unwrap_or(own)
    }
}

/// `a|b+c`: a or b, together with c.
impl fmt::Display for Diagnosis {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let part = |alternatives: &Faults| alternatives.iter().map(|fault| fault.name).collect::<Vec<_>>().join("|");
        formatter.write_str(&self.0.iter().map(part).collect::<Vec<_>>().join("+"))
    }
}
