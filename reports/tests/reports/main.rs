//! Tests of the crate through its public interface, in one program so that it links once.

mod baseline;
mod browser;
mod diff;
mod findings;
mod sample;
mod shards;
mod storage;
mod table;
