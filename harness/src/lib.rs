//! The fogcheck harness: backends, the runner, diagnosis and the command line.

// These macros panic when the stream is closed or full.
#![deny(clippy::print_stdout, clippy::print_stderr)]

pub mod backend;
pub mod commands;
mod diagnosis;
pub mod formula_table;
mod fuzz;
mod input;
mod output;
pub mod repro;
pub mod runner;
pub mod scene_file;
pub mod selection;
