//! What Direct3D 9 does with fog and light attenuation.
//!
//! The oracle gives two answers. The **reference** is the exact value of a formula, rounded once, with the same bits
//! on every CPU. The **accepted range** holds everything that a correct implementation may compute under a
//! [`Profile`] of allowed errors.
//!
//! - For one formula, see [`Formula`], or [`reference`](mod@reference) for the plain functions and their batch forms.
//! - For the pixels of a draw, describe it as a [`Scene`] and see [`Expectation`].
//! - [`Rule`] lists what Direct3D does, with the evidence, and [`Quirk`] where correct drivers differ.
//!
//! ```
//! use fogcheck_oracle::{Fog, FogMode, Formula, Profile};
//!
//! let my_fog = |distance: f32| (-(distance * 0.25f32).powi(2)).exp();
//!
//! let formula = Formula::Fog(Fog { density: 0.25, ..Fog::new(FogMode::Exp2) });
//! assert_eq!(formula.reference(4.0), 0.367_879_45);
//! assert!(formula.accepted(3.0, Profile::Fp32).contains(my_fog(3.0)));
//! ```

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod accepted;
pub mod bounds;
mod capabilities;
mod citation;
mod expectation;
mod feature;
mod file_form;
mod forks;
mod format;
mod formula;
mod interval;
mod limitation;
mod number;
mod obstacle;
mod older;
mod pipeline;
mod profile;
mod quirk;
mod range;
pub mod reference;
mod refusal;
mod rule;
pub mod scene;
mod set;
mod setting;
pub mod shader;
mod source;
#[cfg(test)]
mod tests;
mod undefined;
mod weights;

pub use accepted::Accepted;
pub use capabilities::Capabilities;
pub use citation::Citation;
pub use expectation::{Expectation, Outcome, Sample, Step, Steps, Verdict};
pub use feature::Feature;
pub use format::{Encoding, Pixel, TargetFormat};
pub use formula::{Attenuation, Blend, Fog, FogMode, FogStage, Formula, FormulaKind, Spot};
pub use limitation::{Limitation, LimitationRow};
pub use older::OlderDevice;
pub use profile::Profile;
pub use quirk::{Quirk, QuirkRow, Quirks};
pub use range::Range;
pub use rule::{Grade, Rule, RuleRow};
pub use scene::Scene;
pub use set::{Member, Set};
pub use setting::Setting;
pub use source::Source;
pub use undefined::Undefined;
