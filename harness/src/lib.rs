//! The fogcheck harness: backends, the runner, diagnosis and the command line.

pub mod backend;
pub mod commands;
pub mod formula_table;
pub mod input;
pub mod repro;
pub mod scene_file;
