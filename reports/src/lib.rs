//! What a fogcheck run found, and the files and pages that show it.

mod baseline;
mod change;
mod comparison;
mod error;
mod files;
mod findings;
mod folder;
mod gather;
mod junit;
mod page;
mod run;
mod shard;
mod store;
mod subject;
mod summary;
pub mod table;
mod text;

pub use baseline::Baseline;
pub use change::{Change, Outcome, Verdict};
pub use comparison::{CaseChange, Comparison};
pub use error::{Error, Result};
pub use files::{check_replaceable, prepare_output, write_atomically};
pub use findings::{Finding, Findings, Unexplained, findings};
pub use folder::{
    PAGE, RUN_FILES, check_room_for_copy, check_room_for_page, check_room_for_run, mark_unfinished, remove_copy,
    withdraw_report,
};
pub use gather::{StoredRun, find_runs, merge_shards};
pub use junit::junit;
pub use page::page;
pub use run::*;
pub use shard::Shard;
pub use store::number;
pub use summary::summary;
pub use text::plain;
