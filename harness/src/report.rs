//! The last step of a run, and the only one that makes text: its results and their diagnosis, as they are stored.

mod inputs;
mod picture;
mod row;
mod variants;

use fogcheck_backends::Device;
use fogcheck_backends::software::{Fault, Faults};
use fogcheck_cases::{Case, SEED, SUITE_VERSION};
use fogcheck_diagnosis::Diagnosis;
use fogcheck_oracle::{Rule, Setting};
use fogcheck_reports::{FaultNames, FaultNote, RuleNote, Run, Setup, SuspectsNote};
use fogcheck_runner::CaseResult;
pub use inputs::{CHANNELS, scene_inputs};
use rayon::prelude::*;
pub use variants::stored_setting;

/// Completes `setup`, which says how a run was started, with what was found of its driver.
pub fn describe_driver(setup: Setup, device: &Device, setting: Setting) -> Setup {
    Setup {
        suite_version: SUITE_VERSION.into(),
        device: device.name.clone(),
        driver: device.driver.clone(),
        dll_sha256: device.dll_sha256.clone(),
        profile: setting.profile.name().into(),
        variants: variants::variants(device, setting),
        dll: setup.dll.or(device.dll.clone()),
        configuration: device.configuration.clone(),
        seed: SEED,
        ..setup
    }
}

pub fn report(setup: Setup, results: &[CaseResult], diagnosis: &Diagnosis, setting: Setting) -> Run {
    let mut run = Run { setup, ..Run::default() };
    let notes = &mut run.notes;
    let shown: Vec<_> = results.par_iter().map(|it| (row::failures(it, setting), picture::of(it, setting))).collect();
    for ((result, suspects), (failures, picture)) in results.iter().zip(&diagnosis.suspects).zip(shown) {
        let Case { name, description, rule, .. } = result.case;
        run.rows.push(row::row(result));
        run.failures.extend(failures);
        notes.cases.insert(name.clone(), description.clone());
        notes.scenes.extend(picture.map(|picture| (name.clone(), picture)));
        notes.stale.extend(result.gravest().is_stale().then(|| name.clone()));
        for rule in suspects.faults().map(|fault| fault.rule).chain([*rule]) {
            notes.rules.entry(rule.id.into()).or_insert_with(|| rule_note(rule));
        }
        if !suspects.is_empty() {
            let names = |alternatives: &Faults| alternatives.iter().map(|fault| fault.name.into()).collect();
            let faults = FaultNames(suspects.0.iter().map(names).collect());
            notes.suspects.insert(name.clone(), SuspectsNote { rule: rule.id.into(), faults });
        }
    }
    for fault in diagnosis.suspects.iter().flat_map(|it| it.faults()).chain(diagnosis.ruled_out.keys().copied()) {
        notes.faults.entry(fault.name.into()).or_insert_with(|| fault_note(fault, diagnosis));
    }
    run.rank_faults();
    run
}

fn fault_note(fault: Fault, diagnosis: &Diagnosis) -> FaultNote {
    FaultNote {
        cause: fault.cause.into(),
        rule: fault.rule.id.into(),
        is_of_precision: fault.is_of_precision(),
        cause_beneath: fault.cause_beneath().map(String::from),
        source: fault.source.map(String::from),
        refuted_by: diagnosis.ruled_out.get(&fault).map(|case| case.name.clone()),
    }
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
