//! The implementations that can be put under test.

mod answer;
pub mod capture;
pub mod d3d9;
pub mod exec;
#[cfg(feature = "gpu")]
mod gpu;
mod options;
mod process;
pub mod software;
mod twins;
pub mod vectors;

use fogcheck_oracle::{Formula, Pixel, Scene};
pub use fogcheck_protocol::Device;
pub use options::{Kind, Options};

/// An implementation under test.
pub trait Backend: Send + Sync {
    fn device(&self) -> &Device;

    /// Resets every state and draws `scenes` in order. Returns the samples of all of them, each scene's row by row.
    fn draw(&self, scenes: &[Scene]) -> Result<Vec<Pixel>, Mishap>;

    /// The value of `formula` at each input. Only called for the formulas that the device lists.
    fn evaluate(&self, formula: &Formula, inputs: &[f32]) -> Result<Vec<f32>, Mishap>;

    /// Whether calls can run side by side. If not, the runner makes them one at a time, in a fixed order.
    fn is_parallel(&self) -> bool {
        false
    }
}

/// Why a backend gave no answer.
#[derive(Debug, thiserror::Error)]
pub enum Mishap {
    /// The driver died or lost its device. That costs one case, and the next call restarts it.
    #[error("{0}")]
    Crash(String),
    /// The driver hung. That costs one case, and the next call restarts it.
    #[error("{0}")]
    Timeout(String),
    /// The run can't go on.
    #[error(transparent)]
    Fatal(#[from] anyhow::Error),
}
