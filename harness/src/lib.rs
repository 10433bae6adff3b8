//! The fogcheck harness: backends, the runner, diagnosis and the command line.

pub mod backend;
pub mod commands;
mod diagnosis;
pub mod formula_table;
mod fuzz;
mod input;
mod poll;
pub mod repro;
pub mod runner;
pub mod scene_file;
pub mod selection;
