//! Draws seeded random scenes in batches, and shrinks those that fail.

mod causes;
mod fuzzer;
mod shrink;
#[cfg(test)]
mod tests;

pub use causes::{Cause, Causes};
pub use fuzzer::Fuzzer;
pub use shrink::shortest_sequence;
