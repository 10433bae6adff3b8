//! Judges the values of single formulas.

use fogcheck_cases::Curve;
use fogcheck_oracle::{Outcome, Profile, Range};
use fogcheck_reports::{Kind, Status};

use crate::{Evidence, FAILURES_KEPT, Failure, Judgement, Reading, Undecided};

/// `values` has the bits of each curve's values.
pub fn judge(curves: &[Curve], values: &[Vec<u32>], profile: Profile) -> Judgement {
    let mut judgement = Judgement::new(Status::Skip, None);
    let (mut wrong, mut right) = (Vec::new(), Vec::new());
    for (scene, (&Curve { formula, ref inputs }, values)) in curves.iter().zip(values).enumerate() {
        for (position, (&input, &bits)) in (0..).zip(inputs.iter().zip(values)) {
            let (value, reference, accepted) =
                (f32::from_bits(bits), formula.reference(input), formula.accepted(input, profile));
            let (reading, error) = (Reading { formula, input, value }, Range::exactly(reference).excess(value));
            if accepted.is_undecided() {
                judgement.count(Outcome::Undecided, error);
                judgement.undecided.get_or_insert_with(|| Undecided::Formula(formula.why_undecided(input)));
            } else if accepted.contains(value) {
                judgement.count(Outcome::Pass, error);
                judgement.leans_on =
                    formula.leans_on(input).map_or(judgement.leans_on, |it| judgement.leans_on.with(it));
                right.push(reading);
            } else {
                judgement.count(Outcome::Fail, error);
                let is_of_precision =
                    Profile::ALL.into_iter().any(|other| formula.accepted(input, other).contains(value));
                let kind = if is_of_precision { Kind::Precision } else { Kind::Rule };
                judgement.kind = judgement.kind.max(Some(kind));
                let (at, accepted, actual) = ([position, 0], accepted.hull(), Some(value));
                wrong.push((error, reading, Failure { scene, at, channel: 0, reference, accepted, actual, kind }));
            }
        }
    }
    wrong.sort_by(|a, b| b.0.total_cmp(&a.0));
    judgement.failures = wrong.iter().take(FAILURES_KEPT).map(|&(.., failure)| failure).collect();
    judgement.evidence = judgement.failures.first().map(|&Failure { scene, .. }| Evidence::Values {
        wrong: wrong.iter().map(|&(_, reading, _)| reading).collect(),
        right,
        worst_curve: (curves[scene].clone(), values[scene].iter().copied().map(f32::from_bits).collect()),
    });
    judgement
}
