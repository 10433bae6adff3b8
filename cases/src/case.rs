//! A named check.

use std::borrow::Cow;

use fogcheck_oracle::{Expectation, Formula, Grade, Rule, Scene, Setting, Source};

use crate::dice::Dice;
use crate::lay_out;

/// One formula, and the inputs to evaluate it at.
#[derive(Clone, Debug)]
pub struct Curve {
    pub formula: Formula,
    pub inputs: Vec<f32>,
}

/// What a backend has to do for a case.
#[derive(Clone, Debug)]
pub enum Work<'a> {
    /// Draw these, in order, at their places.
    Scenes(Cow<'a, [Scene]>),
    /// Evaluate these, which are all the same kind of formula.
    Curves(Vec<Curve>),
}

type Maker = Box<dyn Fn(&mut Dice) -> Work<'static> + Send + Sync>;

pub(crate) enum Body {
    /// The suite's cases make their work when it is needed.
    Made(Maker),
    Given(Vec<Scene>),
}

pub struct Case {
    /// Stable and dotted, from the general to the particular.
    pub name: String,
    /// A sentence on what it checks.
    pub description: String,
    /// The rule that it is about. If that is unsettled, the case only records an answer.
    pub rule: Rule,
    pub(crate) body: Body,
}

/// The settled rule that a scene is first of all about.
pub(crate) fn main_rule(scene: &Scene) -> Rule {
    match Source::of(scene) {
        Source::Disabled if scene.is_lit() => Rule::LitColor,
        Source::Unwritten => Rule::Blend,
        source => source.rule(),
    }
}

impl Case {
    pub(crate) fn new(name: String, rule: Rule, description: String, make: Maker) -> Self {
        Self { name, description, rule, body: Body::Made(make) }
    }

    /// A case of the user's own scenes, which stay where they are. There must be one at least, and all must be valid.
    pub fn of_scenes(name: String, description: String, scenes: Vec<Scene>) -> Self {
        let open_rule =
            |scene| Expectation::new(scene, Setting::default()).rules().iter().find(|rule| rule.grade == Grade::Open);
        let open_rules = scenes.iter().map(open_rule).collect::<Option<Vec<_>>>();
        let rule = open_rules.map_or(main_rule(&scenes[0]), |open_rules| open_rules[0]);
        Self { name, description, rule, body: Body::Given(scenes) }
    }

    /// Makes it a case of these scenes, about the same rule.
    pub fn replace_scenes(&mut self, scenes: Vec<Scene>) {
        self.body = Body::Given(scenes);
    }

    /// The case's inputs. They depend on nothing but the case.
    pub fn work(&self) -> Work<'_> {
        match &self.body {
            Body::Made(make) => make(&mut Dice::for_name(&self.name)),
            Body::Given(scenes) => Work::Scenes(scenes.into()),
        }
    }

    /// The curves to evaluate; none in a case of scenes.
    pub fn curves(&self) -> Vec<Curve> {
        if let Work::Curves(curves) = self.work() { curves } else { Vec::new() }
    }

    /// The scenes to draw; none in a case of single formulas.
    pub fn scenes(&self) -> Cow<'_, [Scene]> {
        self.work().scenes()
    }
}

impl<'a> Work<'a> {
    pub fn scenes(self) -> Cow<'a, [Scene]> {
        match self {
            Self::Scenes(scenes) => scenes,
            Self::Curves(_) => Cow::default(),
        }
    }

    /// Scenes that are still at the target's corner, each moved to a place of its own.
    pub(crate) fn laid_out(scenes: impl IntoIterator<Item = Scene>) -> Self {
        let mut scenes = Vec::from_iter(scenes);
        lay_out(&mut scenes);
        Self::Scenes(scenes.into())
    }
}
