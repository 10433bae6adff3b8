//! What one run through the pipeline assumes, and which rules and quirks it meets on the way.

use crate::bounds::Bounds;
use crate::number::Number;
use crate::{Limitation, Quirk, Quirks, Rule, Set, Setting, Undefined};

pub struct Trail {
    pub bounds: &'static Bounds,
    setting: Setting,
    /// Whether the vertices are transformed and lit by `ProcessVertices` or by software vertex processing.
    pub is_on_cpu: bool,
    pub asked: Quirks,
    pub rules: Set<Rule>,
    /// The unsettled rules that widened an interval, in place of offering candidates.
    pub widened_by: Set<Rule>,
    /// What left the scene without a defined result, where no rule alone tells.
    pub undefined: Option<Undefined>,
}

impl Trail {
    pub fn new(bounds: &'static Bounds, setting: Setting) -> Self {
        let (asked, rules, widened_by) = (Set::EMPTY, Set::EMPTY, Set::EMPTY);
        let is_on_cpu = setting.limitations.has(Limitation::SoftwareVertexProcessing);
        Self { bounds, setting, is_on_cpu, asked, rules, widened_by, undefined: None }
    }

    pub fn has_w_fog(&self) -> bool {
        self.setting.has_w_fog
    }

    pub fn is_limited(&self, limitation: Limitation) -> bool {
        self.setting.limitations.has(limitation)
    }

    /// Notes that `rule` bears on the scene if `applies`, and returns `applies`.
    pub fn when(&mut self, applies: bool, rule: Rule) -> bool {
        if applies {
            self.meet(rule);
        }
        applies
    }

    pub fn meet(&mut self, rule: Rule) {
        self.rules = self.rules.with(rule);
    }

    /// Whether this run has `quirk`. The run without it, or with it, is then a candidate too.
    pub fn has(&mut self, quirk: Quirk) -> bool {
        self.meet(quirk.rule);
        self.asked = self.asked.with(quirk);
        self.setting.quirks.has(quirk)
    }

    pub fn quirks_in_effect(&self) -> Quirks {
        self.asked.iter().filter(|&quirk| self.setting.quirks.has(quirk)).collect()
    }

    /// `value`, or anything from there to `other`, because `rule` is unsettled.
    pub fn widen<N: Number>(&mut self, value: N, other: N, rule: Rule) -> N {
        self.meet(rule);
        self.widened_by = self.widened_by.with(rule);
        value.or(other)
    }

    /// `value`, or anything from 0 to 1, because `rule` is unsettled.
    pub fn or_any_share<N: Number>(&mut self, value: N, rule: Rule) -> N {
        self.widen(value.or(value.like(0.0)), value.like(1.0), rule)
    }

    /// A colour or a factor as it leaves the vertex stage. Software vertex processing may hand it on as a byte.
    pub fn handed_on<N: Number>(&mut self, value: N) -> N {
        let is_software = self.is_limited(Limitation::SoftwareVertexProcessing);
        if self.when(is_software, Rule::ProcessVertices) { value.or(value.to_byte()) } else { value }
    }

    /// Notes that the scene has no defined result, as `field` has this `problem`.
    pub fn give_up(&mut self, field: &str, problem: &'static str) {
        self.meet(Rule::Degenerate);
        self.undefined.get_or_insert_with(|| Undefined::new(field, problem));
    }

    /// Gives up unless `values` are finite. A clamp would turn a NaN into an answer that no rule supports.
    pub fn expect_finite<N: Number>(&mut self, values: &[N], field: &str, problem: &'static str) {
        if !values.iter().all(|value| value.middle().is_finite()) {
            self.give_up(field, problem);
        }
    }
}
