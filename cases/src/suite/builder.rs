//! How a group adds its cases to the suite.

use fogcheck_oracle::{Rule, Scene, TargetFormat};

use crate::dice::Dice;
use crate::stage::{Recipe, Shape, Stage};
use crate::{Case, Work};

/// How many scenes of each shape an ordinary case has.
const LEVELS: usize = 20;
const SLOPES: usize = 10;

pub struct Suite(pub Vec<Case>);

/// What a case does to each scene that its recipe gives.
pub trait Alter: Fn(&mut Stage, &mut Dice) + Copy + Send + Sync + 'static {}

impl<T: Fn(&mut Stage, &mut Dice) + Copy + Send + Sync + 'static> Alter for T {}

pub fn unaltered(_: &mut Stage, _: &mut Dice) {}

impl Suite {
    /// Adds a case on an 8-bit target, and the same on a float target as `NAME.float`.
    pub fn add(&mut self, name: &str, rule: Rule, description: &str, recipe: Recipe, alter: impl Alter) {
        self.add_one(name, rule, description, recipe, alter);
        let recipe = Recipe { target: TargetFormat::A32B32G32R32F, ..recipe };
        self.add_one(&format!("{name}.float"), rule, description, recipe, alter);
    }

    /// Adds a case on the recipe's target. Unless the recipe names another shape, it has both levels and slopes.
    pub fn add_one(&mut self, name: &str, rule: Rule, description: &str, recipe: Recipe, alter: impl Alter) {
        self.add_scenes(name, rule, description, move |dice| {
            let shapes = match recipe.shape {
                Shape::Level => [[Shape::Level; LEVELS].as_slice(), &[Shape::Slope; SLOPES]].concat(),
                shape => vec![shape; SLOPES],
            };
            let scene = |shape| {
                let mut stage = Recipe { shape, ..recipe }.stage(dice);
                alter(&mut stage, dice);
                stage.scene
            };
            shapes.into_iter().map(scene).collect()
        });
    }

    /// Adds a case that makes its own sequence of scenes.
    pub fn add_scenes(
        &mut self,
        name: &str,
        rule: Rule,
        description: &str,
        scenes: impl Fn(&mut Dice) -> Vec<Scene> + Send + Sync + 'static,
    ) {
        let body = move |dice: &mut Dice| Work::laid_out(scenes(dice));
        self.0.push(Case::new(name.into(), rule, description.into(), Box::new(body)));
    }
}
