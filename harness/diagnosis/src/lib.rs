//! Names the causes of a run's failures: the catalogued faults with which the software rasteriser goes wrong in the
//! same way, and which of them the passing cases rule out. It decides no status.

mod diagnosis;
mod imitation;
mod prediction;
mod ruling_out;
mod search;
mod suspects;

pub use diagnosis::{Diagnosis, diagnose, suspects_of};
pub use suspects::Suspects;
