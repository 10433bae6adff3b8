//! The two answers for a single formula: its reference, and the values that a profile accepts.

use crate::bounds::Bounds;
use crate::forks::Forks;
use crate::interval::Interval;
use crate::number::Number;
use crate::pipeline::{Trail, note_formula, table_factor, vertex_factor};
use crate::quirk::other_answers;
use crate::reference::batch;
use crate::{Fog, FogMode, FogStage, Formula, Profile, Quirks, Range, Rule, Set, Setting, reference};

/// The values that a profile accepts: one range, or one for each side of a branch that rounding can send either way.
#[derive(Clone, Debug, PartialEq)]
pub struct Accepted(Vec<Range>);

impl Accepted {
    /// Whether `value` is accepted.
    pub fn contains(&self, value: f32) -> bool {
        self.0.iter().any(|range| range.contains(value))
    }

    /// The range from the least accepted value to the greatest.
    pub fn hull(&self) -> Range {
        self.0.iter().copied().fold(self.0[0], Range::hull)
    }

    /// Whether any value would be accepted, because Direct3D leaves the inputs undefined.
    pub fn is_undecided(&self) -> bool {
        self.hull() == Range::ANYTHING
    }
}

impl Formula {
    /// The exact value at `input`, rounded once.
    pub fn reference(&self, input: f32) -> f32 {
        match self {
            Self::Fog(fog) => reference::fog_factor(fog, input),
            Self::Attenuation(light) => reference::attenuation(light, input),
            Self::Spot(spot) => reference::spot_factor(spot, input),
            Self::Blend(blend) => reference::blend(input, blend.color, blend.fog_color),
        }
    }

    /// The reference at each input, on SIMD.
    ///
    /// # Panics
    /// If the slices differ in length.
    pub fn references(&self, inputs: &[f32], out: &mut [f32]) {
        match self {
            Self::Fog(fog) => batch::fog_factors(fog, inputs, out),
            Self::Attenuation(light) => batch::attenuations(light, inputs, out),
            Self::Spot(spot) => batch::spot_factors(spot, inputs, out),
            Self::Blend(blend) => batch::blends(inputs, &vec![blend.color; inputs.len()], blend.fog_color, out),
        }
    }

    /// What an implementation may compute at `input`.
    ///
    /// ```
    /// use fogcheck_oracle::{Fog, FogMode, Formula, Profile};
    ///
    /// let formula = Formula::Fog(Fog { density: 0.66, ..Fog::new(FogMode::Exp) });
    /// let accepted = formula.accepted(0.5, Profile::Fp32);
    /// assert!(accepted.contains((-0.5f32 * 0.66).exp()));
    /// assert!(!accepted.contains((-0.5f32 * 0.66).exp2()));
    /// ```
    pub fn accepted(&self, input: f32, profile: Profile) -> Accepted {
        let Some(bounds) = profile.bounds() else { return Accepted(vec![Range::exactly(self.reference(input))]) };
        if self.check_at(input).is_err() {
            return Accepted(vec![Range::ANYTHING]);
        }
        let at_vertex = Interval::new(input, bounds.vertex);
        let intervals = match self {
            Self::Fog(fog) => Some(fog_factors(fog, input, bounds)),
            Self::Attenuation(light) => Forks::outcomes(|forks| at_vertex.attenuation(light, forks)),
            Self::Spot(spot) => Forks::outcomes(|forks| at_vertex.spot_factor(spot, forks)),
            Self::Blend(blend) => {
                let [factor, color, fog] =
                    [input, blend.color, blend.fog_color].map(|x| Interval::new(x, bounds.pixel));
                let blended = factor.give_or_take(bounds.factor).blend(color.give_or_take(bounds.color), fog);
                Some(vec![blended.give_or_take(bounds.combiner)])
            }
        };
        Accepted(intervals.expect("a formula has at most two branches").into_iter().map(Range::of).collect())
    }

    /// The unsettled question whose answer decides the value at `input`, if one does.
    ///
    /// ```
    /// use fogcheck_oracle::{Fog, FogMode, Formula, Rule};
    ///
    /// let reversed = Formula::Fog(Fog { start: 1.0, end: 0.0, ..Fog::new(FogMode::Linear) });
    /// assert_eq!(reversed.leans_on(0.5), Some(Rule::ReversedTable));
    /// ```
    pub fn leans_on(&self, input: f32) -> Option<Rule> {
        match *self {
            Self::Fog(Fog { mode: FogMode::Linear, stage: FogStage::Table, start, end, .. }) if start > end => {
                Some(Rule::ReversedTable)
            }
            Self::Fog(Fog { mode: FogMode::Linear, stage: FogStage::Table, start, end, .. }) => {
                (start == end && input == end).then_some(Rule::AtEqual)
            }
            _ => None,
        }
    }
}

/// The factor under each candidate of the unsettled questions that the formula raises.
fn fog_factors(fog: &Fog, distance: f32, bounds: &'static Bounds) -> Vec<Interval> {
    let run = |quirks: Quirks| {
        let mut trail = Trail::new(bounds, Setting { quirks, ..Setting::PLAIN });
        let factor = match fog.stage {
            FogStage::Table => {
                note_formula(fog, &mut trail);
                table_factor(fog, Interval::new(distance, bounds.pixel), bounds, quirks)
            }
            FogStage::Vertex => {
                let factor = vertex_factor(fog, Interval::new(distance, bounds.vertex), &mut trail);
                factor.give_or_take(bounds.factor).saturate()
            }
        };
        (factor, trail.asked)
    };
    let (usual, asked) = run(Set::EMPTY);
    let mut factors = other_answers(Set::EMPTY, asked, run);
    factors.push(usual);
    factors
}
