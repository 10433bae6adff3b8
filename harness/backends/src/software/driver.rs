//! The switches that every stage of the rasteriser asks.

use std::cell::Cell;

use fogcheck_oracle::Quirks;

use super::fault::{Fault, Faults};

/// The rasteriser with some faults and quirks.
pub struct Driver {
    faults: Faults,
    pub(super) quirks: Quirks,
    pub(super) has_w_fog: bool,
    asked: Cell<Faults>,
}

impl Driver {
    pub fn new(faults: Faults, quirks: Quirks, has_w_fog: bool) -> Self {
        Self { faults, quirks, has_w_fog, asked: Cell::new(Faults::EMPTY) }
    }

    /// The faults that came into question so far. Switching on any other one would have changed nothing.
    pub fn faults_in_question(&self) -> Faults {
        self.asked.get()
    }

    pub(super) fn has(&self, fault: Fault) -> bool {
        self.asked.set(self.asked.get().with(fault));
        self.faults.has(fault)
    }
}
