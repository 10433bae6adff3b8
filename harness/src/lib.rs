//! The fogcheck harness: backends, the runner, diagnosis and the command line.

pub mod backend;
pub mod commands;
