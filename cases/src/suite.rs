//! The suite: one module a group of cases.

mod blend;
mod cross;
mod distance;
mod edge;
mod formula;
mod interpolation;
mod light;
mod open;
mod open_light;
mod source;
mod state;

use fogcheck_oracle::{Rule, Scene, TargetFormat};

use crate::dice::Dice;
use crate::stage::{Recipe, Shape, Stage};
use crate::{Case, Work};

/// The parts of cases that calibration and fuzzing use too.
pub mod shared {
    pub use super::blend::PIXEL_SHADERS;
    pub use super::cross::FEEDS;
    pub use super::distance::scale_eye_w;
    pub use super::edge::{below_zero, reverse};
    pub use super::interpolation::straddle_clamp;
    pub use super::open::{add_specular, at_equal, overflow_specular, question, straddle_bounds, vary_depth};
}

/// How many scenes of each shape an ordinary case has.
const LEVELS: usize = 20;
const SLOPES: usize = 10;

/// Every case, sorted by name. A case builds its scenes only when asked.
pub fn suite() -> Vec<Case> {
    let mut suite = Suite(Vec::new());
    let groups = [
        blend::add,
        cross::add,
        distance::add,
        edge::add,
        formula::add,
        interpolation::add,
        light::add,
        open::add,
        open_light::add,
        source::add,
        state::add,
    ];
    groups.into_iter().for_each(|add| add(&mut suite));
    suite.0.sort_by(|a, b| a.name.cmp(&b.name));
    suite.0
}

struct Suite(Vec<Case>);

/// What a case does to each scene that its recipe gives.
pub trait Alter: Fn(&mut Stage, &mut Dice) + Copy + Send + Sync + 'static {}

impl<T: Fn(&mut Stage, &mut Dice) + Copy + Send + Sync + 'static> Alter for T {}

fn unaltered(_: &mut Stage, _: &mut Dice) {}

impl Suite {
    /// Adds a case on an 8-bit target, and its twin `NAME.float`.
    fn add(&mut self, name: &str, rule: Rule, description: &str, recipe: Recipe, alter: impl Alter) {
        self.add_one(name, rule, description, recipe, alter);
        let recipe = Recipe { target: TargetFormat::A32B32G32R32F, ..recipe };
        self.add_one(&format!("{name}.float"), rule, description, recipe, alter);
    }

    /// Adds a case on the recipe's target. Unless the recipe names another shape, it has both levels and slopes.
    fn add_one(&mut self, name: &str, rule: Rule, description: &str, recipe: Recipe, alter: impl Alter) {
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
    fn add_scenes(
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
