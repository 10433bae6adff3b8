//! The implementations that can be put under test. They give what they drew, and know no verdict.

mod backend;
pub mod capture;
pub mod d3d9;
#[cfg(feature = "gpu")]
pub mod gpu;
pub mod pool;
pub mod software;
pub mod vectors;

pub use backend::Backend;
pub use fogcheck_exec::{DriverError, Exec};
pub use fogcheck_protocol::Device;
