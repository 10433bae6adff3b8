//! Why a case can't be put to a backend, or would show nothing of it.

use anyhow::Context;
use fogcheck_backends::Device;
use fogcheck_cases::{Part, Work};
use fogcheck_oracle::{Expectation, FormulaKind, Member, Profile, Rule, Scene, Set, Setting};

#[derive(Clone, Copy)]
pub struct Skips<'a> {
    device: &'a Device,
    setting: Setting,
    /// The rules that the backend breaks on purpose.
    departures: Set<Rule>,
}

impl<'a> Skips<'a> {
    pub fn new(device: &'a Device, setting: Setting) -> anyhow::Result<Self> {
        let mut departures = Set::EMPTY;
        for id in &device.departs_from {
            let unknown = || format!("the backend departs from {id:?}, which is no rule; see `fogcheck list --rules`");
            departures = departures.with(*Rule::ALL.iter().find(|rule| rule.id == id).with_context(unknown)?);
        }
        Ok(Self { device, setting, departures })
    }

    pub fn of_scene(&self, scene: &Scene) -> Option<String> {
        self.obstacle(scene).or_else(|| self.misses_users_code(|formula| scene.uses(formula)))
    }

    pub fn of_part(&self, part: Part, work: &Work) -> Option<String> {
        self.departure(part.case.rule).or_else(|| match work {
            Work::Scenes(scenes) => {
                // Another part of the case may call the user's code.
                let uses = |formula| part.case.scenes().iter().any(|scene| scene.uses(formula));
                scenes.iter().find_map(|scene| self.obstacle(scene)).or_else(|| self.misses_users_code(uses))
            }
            Work::Curves(curves) => {
                let (offered, name) = (&self.device.formulas, curves[0].formula.kind().name());
                let what = if offered.is_empty() { "single formulas".into() } else { format!("the {name} formula") };
                offered.iter().all(|offered| offered != name).then(|| format!("the backend does not evaluate {what}"))
            }
        })
    }

    /// With a user's functions in fogcheck's own pipeline, scenes that call none of them would test only fogcheck.
    fn misses_users_code(&self, uses: impl Fn(FormulaKind) -> bool) -> Option<String> {
        let names = &self.device.under_test;
        let misses = !names.is_empty() && !names.iter().filter_map(|name| FormulaKind::named(name)).any(uses);
        misses.then(|| format!("it calls none of your code, which has only these formulas: {}", names.join(", ")))
    }

    fn obstacle(&self, scene: &Scene) -> Option<String> {
        let capabilities = &self.device.capabilities;
        if self.setting.profile == Profile::Exact {
            Some("the exact profile is for single formulas, not for rasterised scenes".into())
        } else if capabilities.targets.is_empty() {
            Some("the backend draws no scenes".into())
        } else if let Some(missing) = scene.missing_capability(capabilities) {
            Some(format!("the device lacks {missing}"))
        } else if self.departures == Set::EMPTY {
            None
        } else {
            let rules = Expectation::new(scene, Setting { profile: Profile::Exact, ..self.setting }).rules();
            rules.iter().find_map(|rule| self.departure(rule))
        }
    }

    fn departure(&self, rule: Rule) -> Option<String> {
        self.departures.has(rule).then(|| format!("the backend departs from {} on purpose", rule.id))
    }
}
