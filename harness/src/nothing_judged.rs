//! Whether a run has judged any fog or light. One that has not must not look like a pass.

use fogcheck_cases::{Case, Work};
use fogcheck_oracle::Scene;
use fogcheck_reports::{Run, Status, USERS_PREFIX};
use fogcheck_runner::Skips;

/// What a case can show. A run has to get an answer of the best sort that it asked for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Worth {
    /// That there is no fog where there should be none, say.
    Absence,
    Question,
    FogOrLight,
}

/// Whether the case is a scene file that would accept anything, although its user means it to be judged.
fn is_open_file(case: &Case) -> bool {
    !case.rule.grade.is_settled() && case.name.starts_with(USERS_PREFIX)
}

fn worth(case: &Case) -> Worth {
    if !case.rule.grade.is_settled() {
        return if is_open_file(case) { Worth::FogOrLight } else { Worth::Question };
    }
    match case.work() {
        Work::Scenes(scenes) if !scenes.iter().any(Scene::has_fog_or_light) => Worth::Absence,
        _ => Worth::FogOrLight,
    }
}

/// The reason, if `run` shows nothing and its other shards won't either. `cases` are those of all the shards.
pub fn why_nothing_was_judged(skips: &Skips, run: &Run, cases: &[&Case]) -> Option<String> {
    // The best worth so far, and why no case of that worth is judged.
    let mut best: Option<(Worth, Option<String>)> = None;
    for case in cases {
        let (worth, reason) = (worth(case), why_unjudged(skips, run, case));
        match &best {
            _ if worth == Worth::FogOrLight && reason.is_none() => return None,
            Some((best_worth, _)) if *best_worth > worth || (*best_worth == worth && reason.is_some()) => {}
            _ => best = Some((worth, reason.map(|reason| format!("{}: {reason}", case.name)))),
        }
    }
    best?.1
}

fn why_unjudged(skips: &Skips, run: &Run, case: &Case) -> Option<String> {
    match run.row(&case.name) {
        Some(row) => {
            (row.status == Status::Skip || row.status.is_unjudged_file(&case.name)).then(|| row.detail.clone())
        }
        None if is_open_file(case) => Some("it accepts anything".into()),
        None => case.parts().into_iter().find_map(|part| skips.of_part(part, &part.work())),
    }
}
