//! Gathers checked cases into a run that can be stored, and weighs each suspected fault against the cases that passed.

use std::collections::BTreeMap;

use fogcheck_cases::{Case, Part, SEED, SUITE_VERSION};
use fogcheck_oracle::{Feature, Limitation, Member, Quirk, Rule, Setting};
use fogcheck_reports::{FaultNote, RuleNote, Run, Setup, Status};
use rayon::prelude::*;

use super::Checked;
use crate::backend::Device;
use crate::backend::software::{Fault, Faults};
use crate::diagnosis::faults_failing;

/// The variant of a device that has table fog but not `D3DPRASTERCAPS_WFOG`.
const NO_W_FOG: &str = "no-w-fog";

/// What a stored run assumed of its driver, as far as that bears on which pixels are accepted.
pub fn stored_setting(setup: &Setup) -> anyhow::Result<Setting> {
    let is_followed = |name: &str| setup.variants.get(name).is_some_and(|answer| answer == "yes");
    Ok(Setting {
        profile: setup.profile.parse().map_err(anyhow::Error::msg)?,
        quirks: Quirk::ALL.iter().copied().filter(|quirk| is_followed(quirk.name)).collect(),
        has_w_fog: !is_followed(NO_W_FOG),
        limitations: Limitation::ALL.iter().copied().filter(|limitation| is_followed(limitation.name)).collect(),
    })
}

/// What a run assumes of its driver, by name. [`stored_setting`] reads it back.
pub fn variants(device: &Device, setting: Setting) -> BTreeMap<String, String> {
    let mut variants = BTreeMap::new();
    for quirk in Quirk::ALL.iter().filter(|quirk| quirk.is_variant() && quirk.is_allowed(&device.capabilities)) {
        variants.insert(quirk.name.into(), if setting.quirks.has(*quirk) { "yes" } else { "no" }.into());
    }
    if !setting.has_w_fog && device.capabilities.has(Feature::FogTable) {
        variants.insert(NO_W_FOG.into(), "yes".into());
    }
    variants.extend(setting.limitations.iter().map(|limitation| (limitation.name.into(), "yes".into())));
    variants
}

/// Completes `setup`, which says how the run was started, and stores each case's result with it.
pub fn gather(setup: Setup, device: &Device, setting: Setting, cases: &[&Case], checked: Vec<Checked>) -> Run {
    let setup = Setup {
        suite_version: SUITE_VERSION.into(),
        device: device.name.clone(),
        driver: device.driver.clone(),
        dll_sha256: device.dll_sha256.clone(),
        profile: setting.profile.name().into(),
        variants: variants(device, setting),
        dll: setup.dll.or(device.dll.clone()),
        configuration: device.configuration.clone(),
        seed: SEED,
        ..setup
    };

    let named: Faults = checked.iter().flat_map(|checked| checked.diagnosis.faults()).collect();
    // Another shard may name any fault, and this one may hold the case that refutes it.
    let suspects = if setup.shard.is_some() { Fault::ALL.iter().copied().collect() } else { named };
    let passing = cases.iter().zip(&checked).filter(|(_, checked)| checked.row.status == Status::Pass);
    let passing: Vec<_> = passing.flat_map(|(case, _)| case.parts()).collect();
    let mut refuted = refutations(suspects, setting, &passing);
    if checked.iter().any(|checked| checked.is_stale) {
        // Stale state was seen for a fact, whether or not it is the kind that the rasteriser imitates.
        refuted.remove(&Fault::StaleState);
    }

    let mut run = Run { setup, ..Run::default() };
    for fault in named.iter().chain(refuted.keys().copied()) {
        let refuted_by = refuted.get(&fault).map(|case| case.name.clone());
        let (cause, rule, source) = (fault.cause.into(), fault.rule.id.into(), fault.source.map(String::from));
        run.notes.faults.insert(
            fault.name.into(),
            FaultNote {
                cause,
                rule,
                is_of_precision: fault.is_of_precision(),
                cause_beneath: fault.cause_beneath().map(String::from),
                source,
                refuted_by,
            },
        );
    }
    let rules = cases.iter().map(|case| case.rule).chain(named.iter().map(|fault| fault.rule));
    run.notes.rules = rules.map(|rule| (rule.id.into(), rule_note(rule))).collect();
    for (case, checked) in cases.iter().zip(checked) {
        run.notes.cases.insert(case.name.clone(), case.description.clone());
        run.notes.scenes.extend(checked.picture.map(|picture| (case.name.clone(), picture)));
        run.failures.extend(checked.failures);
        run.rows.push(checked.row);
    }
    run
}

pub fn rule_note(rule: Rule) -> RuleNote {
    RuleNote {
        statement: rule.statement.into(),
        grade: rule.grade.name().into(),
        evidence: rule.evidence.into(),
        sources: rule.sources.iter().map(|source| (source.title.into(), source.url.into())).collect(),
        contrary: rule.contrary.map(String::from),
    }
}

/// For each suspect, the first of the `passing` cases that it would have failed.
fn refutations<'a>(suspects: Faults, setting: Setting, passing: &[Part<'a>]) -> BTreeMap<Fault, &'a Case> {
    /// Most suspects fall early, and later rounds need not try them again.
    const PARTS_A_ROUND: usize = 32;
    let mut refuted = BTreeMap::new();
    for round in passing.chunks(PARTS_A_ROUND) {
        let left: Faults = suspects.iter().filter(|fault| !refuted.contains_key(fault)).collect();
        if left == Faults::EMPTY {
            break;
        }
        let failing: Vec<_> = round.par_iter().map(|part| faults_failing(&part.work(), setting, left)).collect();
        for (part, faults) in round.iter().zip(failing) {
            faults.iter().for_each(|fault| _ = refuted.entry(fault).or_insert(part.case));
        }
    }
    refuted
}
