//! The fogcheck program as a library: what each command does, apart from its flags and its printing in [`commands`].

// These macros panic when the stream is closed or full.
#![deny(clippy::print_stdout, clippy::print_stderr)]

pub mod check;
pub mod commands;
mod export;
mod fuzz;
mod gate;
mod nothing_judged;
pub mod report;
mod repro;
pub mod selection;
mod sweep;
mod verify;
