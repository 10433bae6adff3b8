//! The files that users name on the command line: scene files, tables of formulas, and any other input or output.

pub mod formula_table;
pub mod input;
pub mod output;
pub mod scene_file;
