//! A case's lines in `results.csv` and `failures.csv`.

use fogcheck_cases::Work;
use fogcheck_oracle::{Expectation, Rule, Set, Setting};
use fogcheck_reports::{FailedSample, FaultNames, Row, Status};
use fogcheck_runner::{CaseResult, FAILURES_KEPT, Failure, Judgement, Remark, Seen, Undecided};

use super::inputs::{CHANNELS, formula_inputs, scene_inputs};

/// It names the case's own rule and no fault, until the run's faults are ranked.
pub fn row(result: &CaseResult) -> Row {
    let (case, gravest) = (result.case, result.gravest());
    let parts = || result.parts.iter().map(|(_, judgement)| judgement);
    let total = |count: fn(&Judgement) -> u64| parts().map(count).sum();
    let failing = parts().filter(|judgement| judgement.failed_samples > 0);
    Row {
        case: case.name.clone(),
        status: gravest.status,
        samples: total(|judgement| judgement.samples),
        failed_samples: total(|judgement| judgement.failed_samples),
        max_error: failing.fold(gravest.max_error, |most, judgement| most.max(judgement.max_error)),
        kind: parts().filter_map(|judgement| judgement.kind).max(),
        rule: case.rule.id.into(),
        fault: FaultNames::default(),
        grade: case.rule.grade.name().into(),
        undecided_samples: total(|judgement| judgement.undecided_samples),
        detail: detail(result),
    }
}

/// The gravest part's remark, and what the verdict leaves open.
fn detail(result: &CaseResult) -> String {
    let (gravest, mut clauses) = (result.gravest(), Vec::new());
    let undecided = result.parts.iter().find_map(|(part, it)| Some((part.first_scene, it.undecided.as_ref()?)));
    if let Some((first_scene, undecided)) = undecided.filter(|_| !gravest.status.is_failure()) {
        let cause = match undecided {
            Undecided::Scene(scene, cause) => format!("in scene {}, {cause}", first_scene + scene),
            Undecided::Refused(scene, reason) => {
                format!("scene {} has an undocumented value, and a call was refused: {reason}", first_scene + scene)
            }
            Undecided::Formula(cause) => cause.to_string(),
        };
        let samples = if result.parts.iter().all(|(_, it)| it.samples == 0) { "every sample" } else { "some samples" };
        clauses.push(format!("{samples} would accept anything: {cause}"));
    }
    clauses.extend(gravest.remark.as_ref().map(remark));
    let leans_on: Set<Rule> = result.parts.iter().flat_map(|(_, judgement)| judgement.leans_on.iter()).collect();
    if gravest.status == Status::Pass && leans_on != Set::EMPTY {
        let ids: Vec<_> = leans_on.iter().map(|rule| rule.id).collect();
        clauses.push(format!("leans on the unsettled {}", ids.join(", ")));
    }
    clauses.join("; ")
}

fn remark(remark: &Remark) -> String {
    match remark {
        Remark::NoAnswer(reason) => reason.clone(),
        Remark::Refused(reason) => format!("seen: a refusal: {reason}"),
        Remark::Seen(Seen::Without(quirk)) => format!("seen: {}", quirk.usual),
        Remark::Seen(Seen::With(quirk)) => format!("seen: {}", quirk.effect),
        Remark::Seen(Seen::Reference { red }) => format!("seen: red at {red}, as the reference has it"),
        Remark::Seen(Seen::Other { red, reference }) => {
            format!("seen: red at {red}, where the reference has {reference}")
        }
        Remark::Seen(Seen::NothingDrawn) => "seen: nothing drawn".into(),
        Remark::PixelsNotDrawn => "some pixels were not drawn".into(),
        Remark::StaleState => "the worst scene is right when it is drawn alone, so state is stale".into(),
        Remark::Changed => "it failed, and gave another result when it was run again".into(),
        Remark::NotRepeated(reason) => format!("it failed, and gave no result when it was run again: {reason}"),
    }
}

/// The worst samples of all the case's parts.
pub fn failures(result: &CaseResult, setting: Setting) -> Vec<FailedSample> {
    let mut worst = Vec::new();
    for (part, judgement) in &result.parts {
        worst.extend(judgement.failures.iter().map(|&it| Failure { scene: part.first_scene + it.scene, ..it }));
    }
    if worst.is_empty() {
        return Vec::new();
    } else if worst.len() > result.gravest().failures.len() {
        worst.sort_by(|a, b| b.excess().total_cmp(&a.excess()));
    }
    let work = result.case.work();
    let sample = |Failure { scene, at: at @ [x, y], channel, reference, accepted, actual, kind }| {
        let (channel, inputs) = match &work {
            Work::Scenes(scenes) => {
                let expectation = Expectation::new(&scenes[scene], setting);
                (CHANNELS[channel].into(), scene_inputs(&scenes[scene], &expectation, at, channel))
            }
            Work::Curves(curves) => {
                ("value".into(), formula_inputs(&curves[scene].formula, curves[scene].inputs[x as usize]))
            }
        };
        let (case, low, high) = (result.case.name.clone(), accepted.low, accepted.high);
        FailedSample { case, scene, x, y, channel, inputs, reference, low, high, actual, kind }
    };
    worst.into_iter().take(FAILURES_KEPT).map(sample).collect()
}
