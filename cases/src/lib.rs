//! The named cases of the fogcheck suite.
