//! The implementations that can be put under test.

pub mod capture;
pub mod d3d9;
#[cfg(feature = "gpu")]
mod gpu;
mod options;
pub mod software;
mod twins;
pub mod vectors;

pub use fogcheck_exec::{Exec, Mishap};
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

/// The `exec` backend: any program that speaks the protocol.
impl Backend for Exec {
    fn device(&self) -> &Device {
        self.device()
    }

    fn draw(&self, scenes: &[Scene]) -> Result<Vec<Pixel>, Mishap> {
        self.draw(scenes)
    }

    fn evaluate(&self, formula: &Formula, inputs: &[f32]) -> Result<Vec<f32>, Mishap> {
        self.evaluate(formula, inputs)
    }
}
