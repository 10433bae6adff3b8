//! Observes and judges: gets a backend's answers to cases, whatever it does, and holds them against the oracle.
//!
//! A case's result depends on that case alone. Nothing here knows of faults.

mod calibration;
mod case_result;
mod curves;
mod judgement;
mod observer;
mod question;
mod runner;
mod scenes;
mod schedule;
mod skips;

pub use calibration::{CALIBRATION_PREFIX, calibration_requests};
pub use case_result::CaseResult;
pub use judgement::{
    Evidence, FAILURES_KEPT, Failure, Judgement, Observation, Patch, Reading, Remark, Seen, Undecided,
};
pub use observer::NoAnswer;
pub use runner::Runner;
pub use scenes::is_rejected;
pub use skips::Skips;
