//! What a fogcheck run found, and the files and pages that show it.

mod run;

pub use run::*;
