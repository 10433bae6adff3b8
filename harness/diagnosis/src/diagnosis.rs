//! The diagnosis of a whole run, once all of it is judged.

use std::collections::BTreeMap;

use fogcheck_backends::software::{Fault, Faults};
use fogcheck_cases::Case;
use fogcheck_oracle::{Member, Scene, Setting};
use fogcheck_reports::Status;
use fogcheck_runner::{CaseResult, Evidence, Judgement};
use rayon::prelude::*;

use crate::Suspects;
use crate::imitation::{of_pixels, of_values};
use crate::ruling_out::rule_out;

pub struct Diagnosis<'a> {
    /// What each of the results suggests on its own.
    pub suspects: Vec<Suspects>,
    /// The faults that the driver can't have, each with the first case that passes where the fault would fail.
    pub ruled_out: BTreeMap<Fault, &'a Case>,
}

pub fn diagnose<'a>(results: &[CaseResult<'a>], setting: Setting, is_shard: bool) -> Diagnosis<'a> {
    let suspects: Vec<_> = results.par_iter().map(|result| of_case(result, setting)).collect();
    // Another shard may name any fault, and this one may hold the case that rules it out.
    let mut doubted: Faults = match is_shard {
        true => Fault::ALL.iter().copied().collect(),
        false => suspects.iter().flat_map(Suspects::faults).collect(),
    };
    let mut passed = Vec::new();
    for (result, suspects) in results.iter().zip(&suspects) {
        for (part, judgement) in &result.parts {
            passed.extend((judgement.status == Status::Pass).then_some(*part));
            // It was seen for a fact, whether or not it is the kind that the rasteriser imitates.
            if judgement.is_stale() && suspects.0.contains(&Faults::EMPTY.with(Fault::StaleState)) {
                doubted = doubted.iter().filter(|&fault| fault != Fault::StaleState).collect();
            }
        }
    }
    Diagnosis { suspects, ruled_out: rule_out(doubted, &passed, setting) }
}

fn of_case(result: &CaseResult, setting: Setting) -> Suspects {
    let (part, gravest) = &result.parts[0];
    match (gravest.status, &gravest.evidence) {
        (Status::Fail, _) => {
            let failing = result.parts.par_iter().filter(|(_, judgement)| judgement.status == Status::Fail);
            let each = failing.map(|(part, judgement)| suspects_of(&part.work().scenes(), judgement, setting, None));
            each.collect::<Vec<_>>().into_iter().reduce(|all, more| all.joined(&more)).unwrap_or_default()
        }
        (_, &Some(Evidence::Unusual(observation, usual))) => {
            let suspects = of_pixels(&part.work().scenes(), usual, setting, None, &[observation], &[]);
            suspects.only(|fault| fault.rule == result.case.rule)
        }
        _ => Suspects::default(),
    }
}

/// The faults that reproduce a failure in `scenes`: any in the catalogue, or those among the `known` that matter here.
pub fn suspects_of(scenes: &[Scene], judgement: &Judgement, setting: Setting, known: Option<Faults>) -> Suspects {
    let suspects = match &judgement.evidence {
        // A fault that only answers an unsettled question can't be why a scene fails.
        Some(Evidence::Pixels { worst, middling, right, .. }) => {
            let wrong = [&worst[..], middling].concat();
            of_pixels(scenes, setting, setting, known, &wrong, right).only(|fault| fault.rule.grade.is_settled())
        }
        Some(Evidence::Values { wrong, right, .. }) => of_values(setting, wrong, right),
        Some(Evidence::Unusual(..)) | None => Suspects::default(),
    };
    if suspects.is_empty() && judgement.is_stale() { Suspects::of(Fault::StaleState) } else { suspects }
}
