//! What a fogcheck run found, and the files and pages that show it.

mod baseline;
mod cause;
mod change;
mod comparison;
mod error;
mod files;
mod folder;
mod gather;
mod junit;
mod manifest;
mod merge;
mod notes;
mod page;
mod ranking;
mod rows_csv;
mod run;
mod setup;
mod shard;
mod store;
mod subject;
mod summary;
pub mod table;
mod text;

pub use baseline::Baseline;
pub use change::{Change, Outcome, Trend};
pub use comparison::{CaseChange, Comparison};
pub use error::{Error, Result};
pub use files::{check_replaceable, prepare_output, write_atomically};
pub use folder::{
    PAGE, RUN_FILES, check_room_for_copy, check_room_for_page, check_room_for_run, mark_unfinished, remove_copy,
    withdraw_report,
};
pub use gather::{StoredRun, find_runs, merge_shards};
pub use junit::junit;
pub use notes::{FaultNames, FaultNote, Notes, Plot, RuleNote, SceneNote, SuspectsNote};
pub use page::page;
pub use run::{FailedSample, Finding, Kind, Row, Run, Status, USERS_PREFIX};
pub use setup::Setup;
pub use shard::Shard;
pub use summary::summary;
pub use text::{number, plain, plain_path};
